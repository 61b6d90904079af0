"""The kinds of content that layout.typ can set."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ...charts.figure import Figure

Block = dict[str, object]  # as JSON for the template, which alone reads it


def heading(text: str) -> Block:
    return {"kind": "heading", "text": text}


def paragraph(*sentences: str | None) -> Block:
    return {"kind": "paragraph", "text": " ".join(filter(None, sentences))}


def key_point(text: str) -> Block:
    return {"kind": "key_point", "text": text}


def together(*blocks: Block) -> Block:
    """Never split between pages."""
    return {"kind": "together", "blocks": blocks}


def notice(text: str) -> Block:
    return {"kind": "notice", "text": text}


def bullets(items: Iterable[str]) -> Block:
    return {"kind": "bullets", "items": list(items)}


def facts(rows: Iterable[tuple[str, str]]) -> Block:
    return {"kind": "facts", "rows": list(rows)}


def table(header: Sequence[str], rows: Iterable[Sequence[object]], *, wide: Mapping[int, int]) -> Block:
    """The columns in `wide` share the room that the others leave, by these weights."""
    widths = [wide.get(column, 0) for column in range(len(header))]
    return {"kind": "table", "header": list(header), "rows": [list(map(str, row)) for row in rows], "widths": widths}


def chart(figure: "Figure", caption: str, **size: int) -> Block:
    from ...charts.still import datasets, svg_of  # a JavaScript engine, which a data card does not need

    spec = figure.layout | {"width": 560, **size, "datasets": datasets(figure)}
    return {"kind": "chart", "svg": svg_of(spec, font="Libertinus Serif"), "caption": caption}


def signatures(roles: Iterable[str]) -> Block:
    return {"kind": "signatures", "roles": list(roles)}


def scale(least: float, marks: Sequence[tuple[float, str]]) -> Block:
    """A bar from `least` to 100, with three marks: guessing, what was found if anything, and the limit."""
    return {"kind": "scale", "least": least, "marks": marks}


def ballot(choices: Sequence[str], blanks: Sequence[str]) -> Block:
    return {"kind": "ballot", "choices": choices, "blanks": blanks}


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"
