"""What each subcommand of `pulseveil study` does, and `report`."""

from argparse import Namespace

from ..data.datasets import Dataset, Datasets
from ..errors import InputError
from ..outputs import writing_out
from ..questions.wording import answered_sentence
from ..studies import catalogue, summary
from ..studies.ledger.contents import HASH_SHOWN, DataFacts
from ..studies.ledger.database import Ledger
from ..studies.ledger.history import History, history_of
from ..studies.ledger.records import Proposal, Ruling
from ..studies.ledger.rules import check_setting
from ..studies.proposal import proposing
from ..studies.proposal.deciding import decide
from ..studies.proposal.evidence import add_missing_evidence, check_trials
from ..studies.release.fetching import fetch_to_folder
from ..studies.withdrawal.before_budget import stand_in
from ..studies.withdrawal.withdrawing import not_recorded, withdraw
from ..text import counted, listed
from ..workspace import Workspace
from .inputs import keep_columns
from .output import note, print_json, print_rows, print_table, progress_bar
from .study_spending import data_from, open_study, stated_setting
from .study_terms import print_study


def run_list(arguments: Namespace) -> None:
    ledger = Ledger(Workspace.open())
    found, drafts = catalogue.all_studies(ledger), [each.name for each in catalogue.all_drafts(ledger)]
    if drafts:
        note(f"Requests that have no budget yet: {listed(drafts)}.")
    if arguments.json:
        rows = [{"name": each.name, "unit": each.unit.value, "budget": float(each.budget.epsilon)} for each in found]
        print_json({"studies": rows, "requests": drafts})
    else:
        print_table(["Study", "Budget"], ([each.name, each.budget.text(each.unit)] for each in found))


def run_show(arguments: Namespace) -> None:
    ledger, study = open_study(arguments.name)
    history = history_of(ledger, study)
    if arguments.json:
        print_json(summary.study_json(history))
    else:
        print_study(ledger, study)
        _print_history(history)
    note(summary.BY_ID_ONLY)
    with ledger.reading() as db:
        if history.lost_entries or ledger.lost_entries(db):
            note("Warning: the ledger has lost entries, so people may have spent more than is shown.")
    if unfinished := [each.person for each in history.withdrawals.values() if not each.erased]:
        note(f"Warning: the erasure of {listed(unfinished)} is not finished. Run 'pulseveil study withdraw' again.")


def run_propose(arguments: Namespace) -> None:
    setting = stated_setting(arguments)
    ledger, study = open_study(arguments.name)
    if setting:
        check_setting(study, setting)
    check_trials(arguments.trials)
    planned, setting = not setting, setting or proposing.planned_setting(study)
    keep_columns(arguments, setting.request)
    data = data_from(arguments, ledger, study)
    note(*filter(None, [setting.advice(len(data.people))]))
    with progress_bar("Trials and attacks") as advance:
        proposal = proposing.propose(
            ledger, study, data, setting, trials=arguments.trials, held_to_limit=planned, progress=advance
        )
    _print_proposal(proposal, arguments)


def run_renew(arguments: Namespace) -> None:
    ledger, study = open_study(arguments.name)
    with progress_bar("Trials and attacks") as advance:
        proposal = proposing.renew(ledger, study, arguments.proposal, advance)
    _print_proposal(proposal, arguments)


def _print_proposal(proposal: Proposal, arguments: Namespace) -> None:
    if arguments.json:
        print_json(summary.proposal_json(proposal))
        return
    people = counted(proposal.included, "person", "people")
    print(f"Proposal {proposal.number}: {proposal.setting.today().title}, {people}.")
    print(*(f"- {each.word}: {each.sentence} ({each.detail})." for each in proposal.verdicts), sep="\n")
    if proposal.evidence.checks:
        print(answered_sentence(proposal.evidence.checks))
    print(f"{summary.trials_sentence(proposal)} Hash: {proposal.hash}")
    note("Nothing was charged. 'pulseveil report' writes the proposal for the board.")


def run_approve(arguments: Namespace) -> None:
    _decide(arguments, Ruling.QUESTIONS_ALONE if arguments.questions_alone else Ruling.APPROVED)


def run_reject(arguments: Namespace) -> None:
    _decide(arguments, Ruling.REJECTED)


def _decide(arguments: Namespace, ruling: Ruling) -> None:
    given = {name: getattr(arguments, name) for name in ("conditions", "board", "reference", "correct")}
    proposal = decide(*open_study(arguments.name), ruling, day=arguments.date, number=arguments.proposal, **given)
    print(f"Recorded that proposal {proposal.number} is {proposal.status}. Its hash is {proposal.hash}.")


def run_withdraw(arguments: Namespace) -> None:
    with not_recorded():
        ledger = Ledger(Workspace.open())
        if draft := catalogue.find_draft(ledger, arguments.name):
            study = stand_in(ledger, draft)
        else:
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
    note(*(f"Warning: {each}" for each in summary.fetch_warnings(history, release)))
    print(f"Wrote release {release.number} to {arguments.out}. Nothing was charged.")


def run_report(arguments: Namespace) -> None:
    from ..studies.report import dossier_of, report_pdf  # Typst loads only when a report is asked for

    out = arguments.out
    if out.is_dir() or out.suffix.lower() != ".pdf":
        raise InputError(f"'{out}' is not the name of a PDF. Give --out a name such as report.pdf.")
    if not out.parent.is_dir():
        raise InputError(f"The folder '{out.parent}' does not exist. Create it, or choose another --out.")
    ledger, study = open_study(arguments.study)
    history = history_of(ledger, study)
    dossier = dossier_of(history, proposal=arguments.proposal, release=arguments.release)
    if dossier.release and not dossier.evidence and not arguments.no_trials:
        note("This release had no proposal, so its trials and attacks run now. --no-trials skips them.")
        try:
            with progress_bar("Trials and attacks") as advance:
                add_missing_evidence(ledger, history, dossier.release, advance)
        except InputError as error:
            note(f"{error} The report marks the attacks as not tested.")
        history = history_of(ledger, study)
        dossier = dossier_of(history, release=dossier.release.number)
    with writing_out(out) as file:
        file.write(report_pdf(history, dossier))
    print(f"Wrote {out} ({dossier.title}). It is computed from raw data: for the board only.")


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


def _dataset(ledger: Ledger, name: str) -> Dataset:
    stored = Datasets(ledger.workspace).all()
    found = [each for each in stored if name == each.name or (len(name) >= 8 and each.hash.startswith(name))]
    if len(found) != 1:
        known = listed(f"{each.hash[:HASH_SHOWN]} ('{each.name}')" for each in stored) or "none is stored"
        raise InputError(f"'{name}' does not name exactly one stored dataset. Give one of these hashes: {known}.")
    return found[0]


def _print_history(history: History) -> None:
    print()
    for each in history.proposals:
        print(
            f"Proposal {each.number}, on {each.facts.label()}: {summary.standing(each)}.", summary.trials_sentence(each)
        )
    print_rows(summary.charge_rows(history, DataFacts.label))
    print("" if history.charges else "Nothing has been charged.")
    print_rows(summary.people_rows(history))
    print(summary.elsewhere_sentence(history, history.people))
