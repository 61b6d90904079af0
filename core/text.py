"""Small pieces of wording that messages share."""

import os
from collections.abc import Iterable

# Set by the app, and so inherited by every process that works for its pages.
PAGES_VARIABLE = "PULSEVEIL_SPEAKS_TO_PAGES"


def remedy(*, command: str, page: str) -> str:
    """The part of a message that says what to do: with a flag in a terminal, with a control on a page."""
    return page if os.environ.get(PAGES_VARIABLE) else command


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], most: int = 12, between: str = ", ") -> str:
    """Join, and cut a long list short."""
    names = [str(item) for item in items]
    rest = len(names) - most
    return between.join(names[:most]) + (f" and {rest:,} more" if rest > 0 else "")


def duration(seconds: float) -> str:
    """A rounded wait, as one would say it."""
    if seconds < 90:
        return counted(max(1, round(seconds)), "second")
    if seconds < 90 * 60:
        return counted(round(seconds / 60), "minute")
    return counted(round(seconds / 3600), "hour")
