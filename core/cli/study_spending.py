"""What `release` and `ask` do, and the steps that they share with other commands of a study."""

import argparse
from pathlib import Path

from ..data.datasets import Datasets
from ..errors import InputError
from ..generators.setting import Setting
from ..questions.request import QUESTIONS, Request
from ..studies.actions.spending import Ask, MakeRelease
from ..studies.ask.asking import Asked, proposed_question, published_query, question_of, request_of
from ..studies.catalogue import find_study
from ..studies.chosen_data import ChosenData, LoadedData, choose_data, with_ids_merged
from ..studies.identity.spelling import roster
from ..studies.ledger.charging import Order
from ..studies.ledger.contents import StoredSetting
from ..studies.ledger.database import Ledger
from ..studies.ledger.history import History, history_of
from ..studies.ledger.records import Answer, Study
from ..studies.ledger.rules import check_setting, default_recipients
from ..studies.release.bundle import ANSWER_FILES, file_names
from ..studies.release.fetching import check_folder, fetch_to_folder, release_in, stored_files
from ..studies.study_data import study_hashes
from ..studies.summary import answer_figures, charge_json, is_success, outcome_sentence
from ..studies.withdrawal.returning import find_withdrawn, store_without_withdrawn
from ..text import listed
from ..workspace import Workspace
from .arguments import day_choice_from, setting_from
from .inputs import QUIET_SECONDS, keep_columns, read_inputs
from .output import note, print_json, print_table, progress_bar
from .request_arguments import request_options

STORED = "The readings stay in the workspace, for reports and withdrawals, until you delete them on the Data page."


def open_study(name: str) -> tuple[Ledger, Study]:
    ledger = Ledger(Workspace.open())
    study = find_study(ledger, name)
    return Ledger(ledger.workspace, study.terms.officer), study


def stated_setting(arguments: argparse.Namespace) -> Setting | None:
    if arguments.generator and arguments.epsilon is not None:
        return setting_from(arguments)
    if arguments.generator or arguments.option or arguments.epsilon is not None or arguments.delta is not None:
        raise InputError("A setting needs both --generator and --epsilon. Give both, or no setting at all.")
    return None


def data_from(arguments: argparse.Namespace, ledger: Ledger, study: Study) -> ChosenData:
    choice, imported = day_choice_from(arguments), read_inputs(arguments.files, arguments)
    source = LoadedData.imported(imported, arguments.files[0].name)
    source = _without_returned(ledger, study, source, choice.people)
    if arguments.merge_ids:
        source = with_ids_merged(ledger, history_of(ledger, study), source)
    with progress_bar("Storing", quiet_seconds=QUIET_SECONDS) as advance:
        data = choose_data(ledger, study, source, choice, advance)
    note(f"Data: {data.facts.label()}.", *data.notes, STORED)
    if (own := study_hashes(ledger, study)) and data.dataset.hash not in own:
        note("Warning: this is not the dataset that the study has used so far.")
    if warning := data.id_warnings.withdrawn_warning:
        note(f"Warning: {warning}")
    return data


def _without_returned(ledger: Ledger, study: Study, source: LoadedData, named: tuple[str, ...]) -> LoadedData:
    """Whoever withdrew these readings from another study stays out, unless the steward has said otherwise."""
    if Datasets(ledger.workspace).find(source.readings.content_hash):  # kept on the Data page, which asks
        return source
    found = find_withdrawn(ledger, source.readings).items()
    back = {who: its for who, its in found if its.same_readings and its.study != study.id and who not in roster(named)}
    if not back:
        return source
    who = listed(f"{person} ('{its.study_name}')" for person, its in back.items())
    said = f"Left out, because they withdrew from another study: {who}. If they agreed anew, name them with --people."
    if not (rest := store_without_withdrawn(ledger, source, back)):
        raise InputError(said)
    note(said)
    return LoadedData.of(rest)


def order_from(arguments: argparse.Namespace, ledger: Ledger, study: Study) -> Order[ChosenData]:
    data = data_from(arguments, ledger, study)
    recipients = arguments.recipients.strip() or default_recipients(history_of(ledger, study))
    return Order(study, data, recipients, arguments.confirm_ids)


def run_release(arguments: argparse.Namespace) -> None:
    setting = stated_setting(arguments)
    ledger, study = open_study(arguments.study)
    if setting:
        setting = setting.held_to(study.terms.request)
    else:
        proposal = history_of(ledger, study).proposal(arguments.proposal)
        setting, arguments.proposal = proposal.setting.today(), proposal.number
        arguments.recipients = arguments.recipients or proposal.terms.recipients
    check_setting(study, setting)
    check_folder(ledger, arguments.out, names := file_names(setting), filter(None, [*arguments.files, arguments.about]))
    if arguments.proposal is None and not arguments.again:
        _refuse_repeat(history_of(ledger, study), setting, arguments.out)
    keep_columns(arguments, setting.request)
    order, stored = order_from(arguments, ledger, study), StoredSetting.of(setting)
    action = MakeRelease(
        setting=stored, proposal=arguments.proposal, not_for=arguments.not_for, device=arguments.device
    )
    cost = action.preview(ledger, order)
    note(*filter(None, [setting.advice(len(order.data.people))]), *cost)
    if arguments.dry_run:
        note("This was a dry run: the release would be allowed, and nothing was charged.")
        if arguments.json:
            print_json({"people": list(order.data.people), "unit": study.unit.value, **stored.cost.to_json()})
        return
    with progress_bar(setting.generator.name) as advance:
        charge = action.carry_out(ledger, order, advance)
    again = f"'pulseveil study fetch' gives release {charge.number} again, for free."
    try:
        fetch_to_folder(ledger, charge, arguments.out)
    except (OSError, InputError) as error:
        raise InputError(f"The release was charged, but its files could not be written ({error}). {again}") from error
    mark = "For you only" if is_success(charge) else "Warning"
    note(f"{mark}: {outcome_sentence(charge)} A poor release stays charged.", again)
    if arguments.json:
        print_json(charge_json(charge))
        return
    print(f"Release {charge.number}: wrote {listed(arguments.out / name for name in names)}.")
    print(charge.published["note"])


def _refuse_repeat(history: History, setting: Setting, out: Path) -> None:
    alike = (each for each in history.releases if each.setting == StoredSetting.of(setting))
    if earlier := release_in(out, alike):
        raise InputError(
            f"'{out}' already holds release {earlier.number}, which has this setting, so nothing was charged. "
            "'pulseveil study fetch' writes it again for free, and --again pays for a new one."
        )


def run_ask(arguments: argparse.Namespace) -> None:
    """Standard output holds what recipients may have, and nothing else."""
    ledger, study = open_study(arguments.study)
    query = _query(arguments, history_of(ledger, study))
    if arguments.out:
        check_folder(ledger, arguments.out, ANSWER_FILES, filter(None, [*arguments.files, arguments.about]))
    keep_columns(arguments, _request_to_read_by(request_of(query), history_of(ledger, study)))
    order = order_from(arguments, ledger, study)
    action = Ask(question=Ask.stored(query), proposal=arguments.proposal, again=arguments.again)
    if standing := action.standing(ledger, order):
        note(standing, "--again pays for a new one.")
    else:
        note(*action.preview(ledger, order))
    if arguments.dry_run:
        note("This was a dry run: the question would be allowed, and nothing was charged.")
        if arguments.json:
            print_json({**published_query(query), "answers": []})
        return
    answer = action.carry_out(ledger, order, lambda share: None)
    published = answer.published
    if arguments.out:
        _write_answer(ledger, answer, arguments.out)
    if arguments.json:
        print_json(published)
        return
    if "estimates" in published:
        print_table(["", "Answer (low to high)"], answer_figures(published))
    else:
        print_table(
            ["", f"Answer ({published['measured_in']})", "Low", "High"],
            ([each["label"], each["value"], each["low"], each["high"]] for each in published["answers"]),
        )
    print(f"\n{published['note']}")


def _request_to_read_by(request: Request | None, history: History) -> Request | None:
    """The request whose columns to keep on import. Data matches an approved proposal only with all its columns."""
    approved = [each for each in reversed(history.proposals) if history.study.needs_approval and each.allows_questions]
    needed = set(request.facts if request else ())
    fitting = [own for each in approved if (own := each.setting.today().request) and needed <= set(own.facts)]
    return min(fitting, key=lambda own: needed != set(own.facts), default=request)


def _write_answer(ledger: Ledger, answer: Answer, out: Path) -> None:
    if not (names := stored_files(ledger, answer)):
        note(f"Warning: answer {answer.number} is from an earlier version, which made no files. Use --json.")
        return
    try:
        fetch_to_folder(ledger, answer, out)
    except (OSError, InputError) as error:
        raise InputError(
            f"The answer's files could not be written ({error}). Asking the same again is free."
        ) from error
    note(f"Wrote {listed(out / name for name in names)}.")


def _query(arguments: argparse.Namespace, history: History) -> Asked:
    options = request_options(arguments)
    name = ",".join(filter(None, [arguments.question, str(options.pop("keep", ""))]))
    stated = [bool(name or options.keys() & QUESTIONS), arguments.epsilon is not None]
    if arguments.proposal is not None and not any(stated):
        proposal = history.proposal(arguments.proposal)
        arguments.recipients = arguments.recipients or proposal.terms.recipients
        return proposed_question(proposal)
    if arguments.proposal is not None or not all(stated):
        raise InputError("Say what to ask: --question and --epsilon, or --proposal alone.")
    return question_of(name, arguments.epsilon, history.study.unit, options | {"threshold": arguments.threshold})
