"""The board report: a proposal before a release, a record after. It names no one and shows no one's curve."""

from ..ledger.history import History
from ..pdf import pdf_of
from .details import details
from .front import front_page
from .impact import assessment
from .subject import Subject, subject_of

BANNER = "For the board only, never for recipients"


def report_pdf(history: History, subject: Subject) -> bytes:
    rest = [*details(history, subject), *assessment(history, subject)]
    return pdf_of(subject.title, front_page(history, subject), rest, banner=BANNER)


__all__ = ["Subject", "report_pdf", "subject_of"]
