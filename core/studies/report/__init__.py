"""The board report: a proposal before a release, a record after. It names no one and shows no one's curve."""

from ..ledger.history import History
from ..pdf import pdf_of
from .details import details
from .dossier import Dossier, dossier_of
from .front_page import front_page
from .impact import assessment

BANNER = "For the board only, never for recipients"


def report_pdf(history: History, dossier: Dossier) -> bytes:
    rest = [*details(history, dossier), *assessment(history, dossier)]
    return pdf_of(dossier.title, front_page(history, dossier), rest, banner=BANNER)


__all__ = ["Dossier", "dossier_of", "report_pdf"]
