"""`pulseveil study`: its subcommands' flags. What they do is in `study_terms` and `study_actions`."""

import argparse
from pathlib import Path

from ..arguments import UNITS, Subparsers, add_command, add_files, add_json, add_selection, add_setting
from ..criteria_arguments import add_criteria
from ..inputs import add_daily, add_groups
from ..request_arguments import add_request
from ..study_arguments import add_merge_ids, lazily


def register(subparsers: Subparsers) -> None:
    summary = "keep a lasting privacy budget, with proposals, approvals and withdrawals"
    actions = subparsers.add_parser("study", help=summary, description=f"{summary.capitalize()}.").add_subparsers(
        metavar="ACTION", required=True
    )

    def add(action: str, summary: str, *, named: bool = True) -> argparse.ArgumentParser:
        module = "study_terms" if action in ("request", "create", "edit") else "study_actions"
        parser = add_command(actions, action, summary, lazily(module, f"run_{action.replace('-', '_')}"))
        if named:
            parser.add_argument("name", metavar="NAME", help="the study")
        return parser

    request = add("request", "store what recipients need, and see what it takes; before a budget is fixed, or after")
    _add_terms(request)
    add_json(request)

    create = add("create", "start a study, whose unit and budget are permanent")
    create.add_argument("--unit", required=True, choices=UNITS, help="what ε protects")
    create.add_argument("--budget", required=True, type=float, metavar="E", help="all the ε that one id may ever spend")
    create.add_argument("--delta-budget", type=float, metavar="D", help="the same for δ (default: 1e-5)")
    create.add_argument("--needs-approval", action="store_true", help="release approved proposals only")
    _add_terms(create)
    _add_terms(add("edit", "change a study's description or criteria, for proposals and releases to come"))
    add_json(add("list", "list the studies", named=False))
    add_json(add("show", "show what each person has spent, and on what"))

    propose = add("propose", "freeze data, selection and setting for the board, and measure them in trials")
    add_files(propose)
    add_selection(propose)
    add_setting(propose, required=False)
    propose.add_argument("--trials", type=int, default=20, metavar="N", help="20 to 500 (default: 20)")
    add_merge_ids(propose)
    add_json(propose)

    renew = add("renew", "propose the same again, as is needed once its generator has changed")
    renew.add_argument("--proposal", type=int, metavar="N", help="its number (default: the newest)")
    add_json(renew)

    approve = add("approve", "record a board's approval of a proposal")
    approve.add_argument("--conditions", default="", metavar="TEXT", help="that the board set")
    approve.add_argument("--questions-alone", action="store_true", help="estimates may go out, but no file")
    reject = add("reject", "record a board's rejection of a proposal")
    reject.add_argument("--reasons", dest="conditions", default="", metavar="TEXT", help="that the board gave")
    for decision in (approve, reject):
        decision.add_argument("--board", required=True, metavar="TEXT", help="who decided")
        decision.add_argument(
            "--reference", required=True, metavar="TEXT", help="the board's reference for its decision"
        )
        decision.add_argument("--date", metavar="YYYY-MM-DD", help="of the decision (default: today)")
        decision.add_argument("--proposal", type=int, metavar="N", help="its number (default: the newest)")
        decision.add_argument("--correct", action="store_true", help="replace a wrong record, which stays on file")

    withdraw = add("withdraw", "erase a person's readings, and keep them out of later releases")
    withdraw.add_argument("id", metavar="ID", help="the person")
    withdraw.add_argument(
        "--dataset",
        action="append",
        default=[],
        metavar="D",
        help="the name or hash of a further stored dataset in which this id is this person (repeatable)",
    )
    withdraw.add_argument("--new-id", action="store_true", help="the study has not met this person's data yet")
    add_json(withdraw)

    fetch = add("fetch", "write a charged release again: the same bytes, for free")
    fetch.add_argument("--release", type=int, metavar="N", help="its number (default: the newest)")
    fetch.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder for recipients' files")

    backup = add("backup", "copy the ledger of all studies, with their released files", named=False)
    backup.add_argument("--out", required=True, type=Path, metavar="F", help="a new file outside the workspace")
    add("accept-loss", "go on with a restored ledger that lacks later entries; reports will say so", named=False)


def _add_terms(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("for the board")
    group.add_argument("--purpose", metavar="TEXT", help="why the data is shared")
    group.add_argument("--recipients", metavar="TEXT", help="with whom")
    group.add_argument("--legal-basis", metavar="TEXT", help="such as the participants' consent")
    group.add_argument("--analyses", metavar="TEXT", help="what recipients intend to do")
    group.add_argument("--consent", metavar="TEXT", help="what the participants agreed to")
    group.add_argument("--retention", metavar="TEXT", help="how long the recipients may keep it")
    group.add_argument("--onward-sharing", metavar="TEXT", help="whether they may pass it on")
    group.add_argument("--not-given", metavar="TEXT", help="what was asked for and is not given; recipients read it")
    group.add_argument("--officer", metavar="NAME", help="who answers for the release")
    group.add_argument("--reserve", type=float, metavar="E", help="the ε to be approved for later questions")
    group = parser.add_argument_group("the request, which picks the setting and the criteria (it is replaced whole)")
    add_request(group)
    add_groups(group)
    add_daily(group)
    group.add_argument("--no-file", action="store_true", help="estimates alone")
    add_criteria(parser)
