"""What each subcommand of `pulseveil study` does."""

from argparse import Namespace
from dataclasses import replace

from ..data.datasets import Dataset, Datasets
from ..errors import InputError
from ..privacy.units import Unit
from ..studies import catalogue, summary
from ..studies.ledger.cost import number
from ..studies.ledger.database import Ledger
from ..studies.ledger.history import History, history_of
from ..studies.ledger.records import Study, Terms
from ..studies.ledger.rules import check_setting
from ..studies.proposal import proposing
from ..studies.proposal.criteria import CRITERIA, Verdict, default_criteria, sentence
from ..studies.proposal.evidence import check_trials
from ..studies.release.fetching import fetch_to_folder
from ..studies.study_data import HASH_SHOWN, data_label
from ..studies.withdrawal.withdrawing import withdraw
from ..text import counted, listed
from ..workspace import Workspace
from .arguments import setting_from
from .output import note, print_json, print_table, progress_bar
from .study_arguments import intake_from, open_study


def run_create(arguments: Namespace) -> None:
    unit = Unit(arguments.unit)
    study = catalogue.create_study(
        Ledger(Workspace.open()),
        arguments.name,
        unit=unit,
        epsilon=arguments.budget,
        delta=catalogue.DEFAULT_DELTA_BUDGET if arguments.delta_budget is None else arguments.delta_budget,
        needs_approval=arguments.needs_approval,
        terms=_terms(arguments, Terms(criteria=default_criteria(unit))),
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
    intake = intake_from(arguments, ledger, study)
    note(*filter(None, [setting.advice(len(intake.people))]))
    with progress_bar("Trials and attacks") as advance:
        proposal = proposing.propose(ledger, study, intake, setting, trials=arguments.trials, progress=advance)
    if arguments.json:
        print_json(summary.proposal_json(study, proposal))
        return
    met, trials = proposing.trials_meeting_all(proposal)
    print(f"Proposal {proposal.number}: {setting.title}, {counted(len(intake.people), 'person', 'people')}.")
    print(*map(_verdict_line, proposing.verdicts(study, proposal)), sep="\n")
    print(f"Every criterion was met in {met} of {trials} trials ({met / trials:.0%}). Hash: {proposal.hash}")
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
    outcome = withdraw(ledger, study, arguments.id, also=also, new_id=arguments.new_id)
    if not arguments.json:
        print_table([outcome.sentences()[0]], ([said] for said in outcome.sentences()[1:]))
        return
    note(*outcome.sentences())
    included = {
        f"{kind}s": [summary.charge_json(charge) for charge in outcome.included_in if charge.kind == kind]
        for kind in ("release", "answer")
    }
    elsewhere = {name: list(map(summary.charge_json, charges)) for name, charges in outcome.elsewhere.items()}
    done = {"id": outcome.person, "erased_datasets": len(outcome.rewritten), "amended": outcome.amended}
    print_json(done | included | {"other_studies": elsewhere})


def run_fetch(arguments: Namespace) -> None:
    ledger, study = open_study(arguments.name)
    history = history_of(ledger, study)
    release = history.release(arguments.release)
    fetch_to_folder(ledger, release, arguments.out)
    if withdrawn := [person for person in release.people if person in history.withdrawals]:
        note(f"Warning: this release was made before {listed(withdrawn)} withdrew. Do not pass it on to anyone new.")
    print(f"Wrote release {release.number} to {arguments.out}. Nothing was charged.")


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
    def given(*names: str) -> dict[str, float]:
        return {name: getattr(arguments, name) for name in names if getattr(arguments, name) is not None}

    texts = given("purpose", "recipients", "legal_basis", "analyses")
    return replace(terms, **texts, criteria=given(*CRITERIA) or terms.criteria)  # type: ignore[arg-type]


def _dataset(ledger: Ledger, name: str) -> Dataset:
    stored = Datasets(ledger.workspace).all()
    found = [each for each in stored if name == each.name or (len(name) >= 8 and each.hash.startswith(name))]
    if len(found) != 1:
        known = listed(f"{each.hash[:HASH_SHOWN]} ('{each.name}')" for each in stored) or "none is stored"
        raise InputError(f"'{name}' does not name exactly one stored dataset. Give one of these hashes: {known}.")
    return found[0]


def _verdict_line(verdict: Verdict) -> str:
    return f"- {verdict.word}: {verdict.sentence} ({verdict.detail})."


def _print_study(study: Study) -> None:
    terms = study.terms
    print(f"Study '{study.name}': each id may spend {study.budget.text(study.unit)}, once and for all.")
    facts = {
        "Caution": study.unit.warning,
        "Approval": "needed for every release" if study.needs_approval else "not needed",
        "Purpose": terms.purpose,
        "Recipients": terms.recipients,
        "Legal basis": terms.legal_basis,
        "Analyses": terms.analyses,
    }
    print(*(f"{label}: {text}" for label, text in facts.items() if text), sep="\n")
    for name, limit in terms.criteria.items():
        print(f"Criterion: {sentence(name, limit, study.unit)}.")


def _print_history(history: History) -> None:
    study, unit = history.study, history.study.unit
    print()
    for proposal in history.proposals:
        met, trials = proposing.trials_meeting_all(proposal)
        print(
            f"Proposal {proposal.number}, on {data_label(proposal.source, for_steward=True)}: "
            f"{summary.standing(proposal)}; criteria met in {met} of {trials} trials."
        )
    for charge in history.charges:
        what = charge.setting.get("generator") or charge.setting["question"]
        print(
            f"{charge.kind.capitalize()} {charge.number}: {what} at {charge.cost.text(unit)}, on {charge.created[:10]} "
            f"by {charge.created_by}, from {data_label(charge.source, for_steward=True)}, "
            f"to {charge.recipients or 'recipients who were not recorded'}."
        )
    if not history.charges:
        print("Nothing has been charged.")
    if history.people:
        print()
        print_table(
            ["Id", f"Spent (ε per {unit})", "Remaining", "δ remaining", "Withdrawn", "In other studies"],
            (
                [
                    person,
                    number((study.budget - history.remaining(person)).epsilon),
                    number(history.remaining(person).epsilon),
                    number(history.remaining(person).delta),
                    "yes" if person in history.withdrawals else None,
                    summary.spent_elsewhere(history, person) or None,
                ]
                for person in history.people
            ),
        )
