"""The flags and steps that the commands of a study share."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from ..workspace import Workspace
from .arguments import request_from
from .inputs import read_inputs
from .output import note

if TYPE_CHECKING:
    from ..studies.chosen_data import Intake
    from ..studies.ledger.cost import Cost
    from ..studies.ledger.database import Ledger
    from ..studies.ledger.history import History
    from ..studies.ledger.records import Study

STORED = "The readings stay in the workspace, for reports and withdrawals, until you delete them on the Data page."


def add_spending(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("study")
    group.add_argument("--study", required=True, metavar="NAME", help="the study whose budget pays")
    group.add_argument("--recipients", default="", metavar="TEXT", help="who gets it (default: the study's)")
    group.add_argument("--confirm-ids", action="store_true", help="the ids that are in doubt have been checked")
    group.add_argument("--dry-run", action="store_true", help="check everything and show the cost, but charge nothing")


def open_study(name: str) -> tuple[Ledger, Study]:
    from ..studies.catalogue import find_study
    from ..studies.ledger.database import Ledger

    ledger = Ledger(Workspace.open())
    return ledger, find_study(ledger, name)


def intake_from(arguments: argparse.Namespace, ledger: Ledger, study: Study) -> Intake:
    from ..studies.chosen_data import Source, take_in
    from ..studies.study_data import data_label, study_hashes

    request = request_from(arguments)
    imported = read_inputs(arguments.files, arguments)
    source = Source(
        readings=imported.readings,
        name=arguments.files[0].name,
        simulated=imported.simulated,
        reading_choices=imported.reading_choices,
        notes=imported.notes,
        ids_from_file_names=imported.ids_from_file_names,
    )
    intake = take_in(ledger, study, source, request)
    note(f"Data: {data_label(intake.facts, for_steward=True)}.", *intake.notes, STORED)
    if (own := study_hashes(ledger, study)) and intake.dataset.hash not in own:
        note("Warning: this is not the dataset that the study has used so far.")
    if warning := intake.doubts.match_warning:
        note(f"Warning: {warning}")
    return intake


def note_cost(ledger: Ledger, history: History, people: tuple[str, ...], cost: Cost) -> None:
    from ..studies.summary import cost_sentences

    with ledger.reading() as db:
        ledger.check_whole(db)  # or what is said to remain would be false
    note(*cost_sentences(history, people, cost))
