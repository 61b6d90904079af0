"""`pulseveil release`"""

import argparse
from pathlib import Path

from ...errors import InputError
from ..arguments import (
    Subparsers,
    add_command,
    add_device,
    add_files,
    add_json,
    add_selection,
    add_setting,
    comma_list,
    setting_from,
)
from ..output import note, print_json, progress_bar
from ..study_arguments import add_spending, intake_from, note_cost, open_study


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "release", "make synthetic data for recipients, and charge a study's budget", run)
    add_files(parser)
    add_selection(parser)
    add_setting(parser)
    add_spending(parser)
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder for recipients' two files")
    parser.add_argument(
        "--not-for",
        type=comma_list,
        default=(),
        metavar="A,B",
        help="further analyses to mark as not kept: minutes, ranking, mean_rate, resting_rate, episodes, "
        "episode_length, night_day",
    )
    add_device(parser)
    add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    from ...studies.ledger.history import history_of
    from ...studies.ledger.rules import check_setting, default_recipients
    from ...studies.release.bundle import DATA_FILE, GUARANTEE_FILE
    from ...studies.release.fetching import check_folder, fetch_to_folder
    from ...studies.release.releasing import Order, check_order, release
    from ...studies.summary import charge_json, scores_sentence

    setting = setting_from(arguments)
    ledger, study = open_study(arguments.study)
    check_setting(study, setting)
    check_folder(ledger, arguments.out)
    intake, history = intake_from(arguments, ledger, study), history_of(ledger, study)
    order = Order(
        study=study,
        intake=intake,
        setting=setting,
        recipients=arguments.recipients.strip() or default_recipients(history),
        not_for=arguments.not_for,
        ids_confirmed=arguments.confirm_ids,
    )
    check_order(history, order)
    note(*filter(None, [setting.advice(len(order.intake.people))]))
    note_cost(ledger, history, order.intake.people, order.cost)
    if arguments.dry_run:
        note("This was a dry run: the release would be allowed, and nothing was charged.")
        if arguments.json:
            print_json({"people": list(order.intake.people), "unit": study.unit.value, **order.cost.to_json()})
        return
    with progress_bar(setting.generator.name) as advance:
        charge = release(ledger, order, device=arguments.device, progress=advance)
    again = f"'pulseveil study fetch' gives release {charge.number} again, for free."
    try:
        fetch_to_folder(ledger, charge, arguments.out)
    except (OSError, InputError) as error:
        raise InputError(f"The release was charged, but its files could not be written ({error}). {again}") from error
    note(f"For you only: {scores_sentence(charge.scores)} A poor draw stays charged.", again)
    if arguments.json:
        print_json(charge_json(charge))
        return
    print(f"Release {charge.number}: wrote {arguments.out / DATA_FILE} and {arguments.out / GUARANTEE_FILE}.")
    print(charge.published["note"])
