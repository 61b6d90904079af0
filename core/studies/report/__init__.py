"""The board report: a proposal before a release, a record after. It names no one and shows no one's curve."""

import json
from importlib.resources import files

import typst

from ..ledger.history import History
from .details import details
from .front import front_page
from .impact import assessment
from .subject import Subject, subject_of

BANNER = "Computed from raw data. For the board only: do not pass it to recipients."


def report_pdf(history: History, subject: Subject) -> bytes:
    """Everything reaches the template as strings in JSON, which Typst prints and never interprets."""
    content = {
        "title": subject.title,
        "study": history.study.name,
        "banner": BANNER + " The data is simulated." * subject.facts.simulated,
        "front": front_page(history, subject),
        "rest": [*details(history, subject), *assessment(history, subject)],
    }
    template = files(__package__).joinpath("report.typ").read_bytes()
    pdf = typst.compile(template, sys_inputs={"content": json.dumps(content)})
    assert isinstance(pdf, bytes)
    return pdf


__all__ = ["Subject", "report_pdf", "subject_of"]
