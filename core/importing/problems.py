"""The ways in which reading a file can end without readings. The importer treats each differently."""

from dataclasses import dataclass

from ..errors import InputError


class NoReadingsError(InputError):
    """The layout was recognised, but it has no rows."""


class LimitError(InputError):
    """Past a limit on the import as a whole. This stops it, where other errors cost one file."""


@dataclass(frozen=True)
class Question:
    """Something that a file leaves open, and the field of `ReadOptions` that settles it."""

    option: str
    text: str
    choices: dict[str, str]  # each answer, with its label
    preview: tuple[tuple[str, ...], ...] = ()  # the header and the first rows; for the screen, never for a message

    @property
    def flag(self) -> str:
        return "--" + self.option.replace("_", "-")


class AmbiguityError(InputError):
    """The import stops until the question is answered, since a guess could be a silent misread."""

    def __init__(self, question: Question, file: str = "") -> None:
        answers = " or ".join(f'{question.flag} "{answer}"' for answer in list(question.choices)[:8])
        super().__init__(f"{file}{': ' if file else ''}{question.text} Settle it with {answers}.")
        self.question = question
        self.file = file


class OtherDataError(InputError):
    """The file holds something else, as most files of a device export do.

    The message is shown only if no file loads, so it may name columns. So is the question, if there is one.
    """

    def __init__(self, message: str, question: Question | None = None) -> None:
        super().__init__(message)
        self.question = question


def quoted(cell: str) -> str:
    """A cell or a column name, short and printable enough for a message."""
    text = "".join(character if character.isprintable() else " " for character in cell[:40])
    return f"'{text}{'…' if len(cell) > 40 else ''}'"
