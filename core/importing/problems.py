"""The ways in which reading a file can end without readings. The importer treats each differently."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ..errors import InputError
from ..text import remedy


class NoReadingsError(InputError):
    """The layout was recognised, but it has no rows."""


class RefusalError(InputError):
    """Stops the whole import, as when a limit is passed. Any other `InputError` only skips its file."""

    file = ""

    @property
    def message(self) -> str:
        return f"{self.file}: {super().message}" if self.file else super().message


@contextmanager
def stopping() -> Iterator[None]:
    """Make any input error stop the import. Skipping a shared file for one person's fault would lose the others."""
    try:
        yield
    except RefusalError:
        raise
    except InputError as error:
        raise RefusalError(error.message) from None


@dataclass(frozen=True)
class Ambiguity:
    """Something that a file leaves open, and the field of `ReadOptions` that settles it."""

    option: str
    text: str
    choices: dict[str, str]  # each answer, with its label
    preview: tuple[tuple[str, ...], ...] = ()  # the header and the first rows; for the screen, never for a message


class AmbiguityError(RefusalError):
    """The import stops until the steward settles it, since a guess could be a silent misread."""

    def __init__(self, ambiguity: Ambiguity, file: str = "") -> None:
        flag = "--" + ambiguity.option.replace("_", "-")
        answers = " or ".join(f'{flag} "{answer}"' for answer in list(ambiguity.choices)[:8])
        what_to_do = remedy(command=f"Settle it with {answers}.", page="Answer that on the Data page.")
        super().__init__(f"{ambiguity.text} {what_to_do}")
        self.ambiguity, self.file = ambiguity, file


class OtherDataError(InputError):
    """The file holds something else, as most files of a device export do.

    The message is shown only if no file loads, so it may name columns. So is the ambiguity, if there is one.
    """

    def __init__(self, message: str, ambiguity: Ambiguity | None = None) -> None:
        super().__init__(message)
        self.ambiguity = ambiguity


def quoted(cell: str) -> str:
    """A cell or a column name, short and printable enough for a message."""
    text = "".join(character if character.isprintable() else " " for character in cell[:40])
    return f"'{text}{'…' if len(cell) > 40 else ''}'"
