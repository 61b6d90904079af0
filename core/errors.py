"""The errors that a steward is meant to read. Each message names the cause and the remedy."""

from .text import for_command


class PulseveilError(Exception):
    """Shown as it is, with no traceback. Holds no readings beyond the offending cell."""

    exit_status = 2

    @property
    def message(self) -> str:
        """With both forms of its remedy. Use this to store it, pass it on or show it on a page."""
        return super().__str__()

    def __str__(self) -> str:
        return for_command(self.message)


class InputError(PulseveilError):
    """A file, selection or setting that cannot be used."""


class SynthesisError(PulseveilError):
    """A run that could not finish."""


class BudgetError(PulseveilError):
    """A study's privacy budget refuses the request."""

    exit_status = 3
