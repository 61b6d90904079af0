"""Small pieces of wording that messages share."""

import re
from collections.abc import Iterable

_REMEDY = re.compile("⟦(?P<command>[^⟦⟧]*)‖(?P<page>[^⟦⟧]*)⟧")


def remedy(*, command: str, page: str) -> str:
    """The part of a message that says what to do: with a flag in a terminal, with a control on a page.

    The message keeps both, because a stored note or a shared job can be shown in either place.
    Whoever shows it picks one, with `for_command` or `for_page`.
    """
    return f"⟦{command}‖{page}⟧"


def for_command(message: str) -> str:
    return _REMEDY.sub(r"\g<command>", message)


def for_page(message: str) -> str:
    return _REMEDY.sub(r"\g<page>", message)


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
