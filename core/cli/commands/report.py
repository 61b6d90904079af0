"""`pulseveil report`"""

import argparse
from pathlib import Path

from ...errors import InputError
from ...workspace import replacing
from ..arguments import Subparsers, add_command
from ..output import note, progress_bar
from ..study_arguments import open_study


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "report", "write the board report: a proposal, or the record of a release", run)
    parser.add_argument("--study", required=True, metavar="NAME", help="the study")
    parser.add_argument("--out", required=True, type=Path, metavar="F.pdf", help="the PDF to write")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--proposal", type=int, metavar="N", help="this proposal (default: whichever came last)")
    which.add_argument("--release", type=int, metavar="N", help="this release")
    parser.add_argument(
        "--no-trials", action="store_true", help="for a release that had no proposal: mark the attacks as not tested"
    )


def run(arguments: argparse.Namespace) -> None:
    from ...studies.ledger.history import history_of
    from ...studies.proposal.evidence import add_missing_evidence
    from ...studies.report import report_pdf, subject_of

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
