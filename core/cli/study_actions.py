"""What each subcommand of `pulseveil study` does, and `report`."""

from argparse import Namespace
from dataclasses import replace

from ..data.datasets import Dataset, Datasets
from ..errors import InputError
from ..evaluation.criteria import Criteria
from ..privacy.units import Unit
from ..studies import catalogue, summary
from ..studies.ledger.contents import HASH_SHOWN, TEXTS, DataFacts, Terms
from ..studies.ledger.database import Ledger
from ..studies.ledger.history import History, history_of
from ..studies.ledger.records import Study
from ..studies.ledger.rules import check_setting
from ..studies.proposal import proposing
from ..studies.proposal.evidence import add_missing_evidence, check_trials
from ..studies.release.fetching import fetch_to_folder
from ..studies.withdrawal.withdrawing import withdraw
from ..text import counted, listed
from ..workspace import Workspace, replacing
from .arguments import setting_from
from .criteria_arguments import criteria_from
from .output import note, print_json, print_rows, print_table, progress_bar
from .study_spending import data_from, open_study


def run_create(arguments: Namespace) -> None:
    unit = Unit(arguments.unit)
    study = catalogue.create_study(
        Ledger(Workspace.open()),
        arguments.name,
        unit=unit,
        epsilon=arguments.budget,
        delta=catalogue.DEFAULT_DELTA_BUDGET if arguments.delta_budget is None else arguments.delta_budget,
        needs_approval=arguments.needs_approval,
        terms=_terms(arguments, Terms(criteria=Criteria.usual(unit))),
    )
    _print_study(study)
    note(summary.BY_ID_ONLY)


def run_edit(arguments: Namespace) -> None:
    ledger, study = open_study(arguments.name)
    _print_study(catalogue.edit_study(ledger, study, _terms(arguments, study.terms)))


def run_list(arguments: Namespace) -> None:
    found = catalogue.all_studies(Ledger(Workspace.open()))
    if arguments.json:
        rows = [{"name": each.name, "unit": each.unit.value, "budget": float(each.budget.epsilon)} for each in found]
        print_json({"studies": rows})
    else:
        print_table(["Study", "Budget"], ([each.name, each.budget.text(each.unit)] for each in found))


def run_show(arguments: Namespace) -> None:
    ledger, study = open_study(arguments.name)
    history = history_of(ledger, study)
    if arguments.json:
        print_json(summary.study_json(history))
    else:
        _print_study(history.study)
        _print_history(history)
    note(summary.BY_ID_ONLY)
    with ledger.reading() as db:
        if history.lost_entries or ledger.lost_entries(db):
            note("Warning: the ledger has lost entries, so people may have spent more than is shown.")
    if unfinished := [each.person for each in history.withdrawals.values() if not each.erased]:
        note(f"Warning: the erasure of {listed(unfinished)} is not finished. Run 'pulseveil study withdraw' again.")


def run_propose(arguments: Namespace) -> None:
    setting = setting_from(arguments)
    ledger, study = open_study(arguments.name)
    check_setting(study, setting)
    check_trials(arguments.trials)
    data = data_from(arguments, ledger, study)
    note(*filter(None, [setting.advice(len(data.people))]))
    with progress_bar("Trials and attacks") as advance:
        proposal = proposing.propose(ledger, study, data, setting, trials=arguments.trials, progress=advance)
    if arguments.json:
        print_json(summary.proposal_json(proposal))
        return
    print(f"Proposal {proposal.number}: {setting.title}, {counted(len(data.people), 'person', 'people')}.")
    print(*(f"- {each.word}: {each.sentence} ({each.detail})." for each in proposal.verdicts), sep="\n")
    print(f"{summary.trials_sentence(proposal)} Hash: {proposal.hash}")
    note("Nothing was charged. 'pulseveil report' writes the proposal for the board.")


def run_approve(arguments: Namespace) -> None:
    ledger, study = open_study(arguments.name)
    proposal = proposing.approve(
        ledger,
        study,
        board=arguments.board,
        reference=arguments.reference,
        day=arguments.date,
        number=arguments.proposal,
        correct=arguments.correct,
    )
    print(f"Recorded the approval of proposal {proposal.number}, whose hash is {proposal.hash}.")


def run_withdraw(arguments: Namespace) -> None:
    ledger, study = open_study(arguments.name)
    also = [_dataset(ledger, name) for name in arguments.dataset]
    receipt = withdraw(ledger, study, arguments.id, also=also, new_id=arguments.new_id)
    if not arguments.json:
        print_table([receipt.sentences()[0]], ([said] for said in receipt.sentences()[1:]))
        return
    note(*receipt.sentences())
    included = {
        f"{kind}s": [summary.charge_json(charge) for charge in receipt.included_in if charge.kind == kind]
        for kind in ("release", "answer")
    }
    elsewhere = {name: list(map(summary.charge_json, charges)) for name, charges in receipt.elsewhere.items()}
    done = {"id": receipt.person, "erased_datasets": len(receipt.rewritten), "amended": receipt.amended}
    print_json(done | included | {"other_studies": elsewhere})


def run_fetch(arguments: Namespace) -> None:
    ledger, study = open_study(arguments.name)
    history = history_of(ledger, study)
    release = history.release(arguments.release)
    fetch_to_folder(ledger, release, arguments.out)
    if withdrawn := [person for person in release.people if person in history.withdrawals]:
        note(f"Warning: this release was made before {listed(withdrawn)} withdrew. Do not pass it on to anyone new.")
    print(f"Wrote release {release.number} to {arguments.out}. Nothing was charged.")


def run_report(arguments: Namespace) -> None:
    from ..studies.report import report_pdf, subject_of  # Typst loads only when a report is asked for

    out = arguments.out
    if out.is_dir() or out.suffix.lower() != ".pdf":
        raise InputError(f"'{out}' is not the name of a PDF. Give --out a name such as report.pdf.")
    if not out.parent.is_dir():
        raise InputError(f"The folder '{out.parent}' does not exist. Create it, or choose another --out.")
    ledger, study = open_study(arguments.study)
    history = history_of(ledger, study)
    subject = subject_of(history, proposal=arguments.proposal, release=arguments.release)
    if subject.release and not subject.evidence and not arguments.no_trials:
        note("This release had no proposal, so its trials and attacks run now. --no-trials skips them.")
        try:
            with progress_bar("Trials and attacks") as advance:
                add_missing_evidence(ledger, history, subject.release, advance)
        except InputError as error:
            note(f"{error} The report marks the attacks as not tested.")
        history = history_of(ledger, study)
        subject = subject_of(history, release=subject.release.number)
    with replacing(out) as temporary:
        temporary.write_bytes(report_pdf(history, subject))
    print(f"Wrote {out} ({subject.title}). It is computed from raw data: for the board only.")


def run_backup(arguments: Namespace) -> None:
    ledger = Ledger(Workspace.open())
    ledger.backup(arguments.out)
    print(f"Copied the ledger to {arguments.out}. It holds source ids: keep it as you keep the raw data.")
    print(f"To restore it, stop Pulseveil and put it at {ledger.path}.")
    print("A restored ledger lacks all later charges and withdrawals, so back it up after each one.")


def run_accept_loss(arguments: Namespace) -> None:
    if lost := Ledger(Workspace.open()).accept_loss():
        print(f"Recorded the loss of {counted(lost, 'entry', 'entries')}. People may have spent more than is shown.")
    else:
        print("The ledger lacks nothing that this workspace has seen.")


def _terms(arguments: Namespace, terms: Terms) -> Terms:
    texts = {name: text for name in TEXTS if (text := getattr(arguments, name)) is not None}
    criteria = criteria_from(arguments)
    return replace(terms, **texts, criteria=terms.criteria if criteria == Criteria() else criteria)


def _dataset(ledger: Ledger, name: str) -> Dataset:
    stored = Datasets(ledger.workspace).all()
    found = [each for each in stored if name == each.name or (len(name) >= 8 and each.hash.startswith(name))]
    if len(found) != 1:
        known = listed(f"{each.hash[:HASH_SHOWN]} ('{each.name}')" for each in stored) or "none is stored"
        raise InputError(f"'{name}' does not name exactly one stored dataset. Give one of these hashes: {known}.")
    return found[0]


def _print_study(study: Study) -> None:
    terms = study.terms
    print(f"Study '{study.name}': each id may spend {study.budget.text(study.unit)}, once and for all.")
    facts = {
        "Caution": study.unit.warning,
        "Approval": "needed for every release" if study.needs_approval else "not needed",
        **{label: getattr(terms, name) for name, (label, _) in TEXTS.items()},
    }
    print(*(f"{label}: {text}" for label, text in facts.items() if text), sep="\n")
    for sentence in terms.criteria.sentences(study.unit).values():
        print(f"Criterion: {sentence}.")


def _print_history(history: History) -> None:
    print()
    for each in history.proposals:
        print(
            f"Proposal {each.number}, on {each.facts.label()}: {summary.standing(each)}.", summary.trials_sentence(each)
        )
    print_rows(summary.charge_rows(history, DataFacts.label))
    print("" if history.charges else "Nothing has been charged.")
    print_rows(summary.people_rows(history))
