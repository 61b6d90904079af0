"""JSON, as one document or as one document a line, and safe steps into it."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

from ... import limits
from ...errors import InputError
from ..files.source import CHUNK, Source
from ..problems import RefusalError

_DECODER = json.JSONDecoder(strict=False)  # control characters in a text do the readings no harm
_SPACE = re.compile(r"(?:[\s\ufeff\x1e]+|//.*\n|```[a-z]*)*+")  # with what copying and pasting leaves around it
_TEXT = re.compile(r'"(?:[^"\\]|\\.)*+"?')
_START = re.compile(_SPACE.pattern + r"(?:\{|\[\s*[{\[\]])")


def is_json(source: Source, *keys: str) -> bool:
    """Whether it begins as JSON does, and has all these keys in its head."""
    return bool(_START.match(source.head_text)) and all(re.search(rf'"{key}"\s*:', source.head_text) for key in keys)


def head_depth(source: Source) -> int:
    """How deeply the head is nested; 0 if it is no JSON."""
    brackets = re.findall(r"[][{}]", _TEXT.sub("", source.head_text)) if is_json(source) else []
    return max(accumulate(1 if bracket in "[{" else -1 for bracket in brackets), default=0)


def documents(source: Source) -> Iterator[Any]:
    """Each document in turn, so that NDJSON of any size streams."""
    with source.text() as stream:
        text, position, lines_done, ended = "", 0, 0, False
        while True:
            position = _SPACE.match(text, position).end()  # type: ignore[union-attr]
            if ended and position == len(text):
                return
            try:
                document, position = _DECODER.raw_decode(text, position)
            except json.JSONDecodeError as error:
                # An error well before the end of what has been read is no matter of reading more.
                if ended or (error.pos < len(text) - 100 and not error.msg.startswith("Unterminated")):
                    raise InputError(
                        f"The JSON is damaged or cut short at line {lines_done + error.lineno:,}. Export it again."
                    ) from None
                lines_done += text.count("\n", 0, position)
                text, position = text[position:], 0
                if len(text) > limits.DOCUMENT_BYTES:
                    raise InputError(
                        f"One JSON document is over {limits.DOCUMENT_BYTES // limits.MEGABYTE} MB. "
                        "Split it, or export it as NDJSON."
                    ) from None
                more = stream.read(max(CHUNK, min(3 * len(text), limits.DOCUMENT_BYTES + 1 - len(text))))
                text, ended = text + more, not more
            except RecursionError:
                raise InputError(f"The JSON is nested over {limits.DOCUMENT_DEPTH} deep. Export it again.") from None
            except ValueError:
                raise InputError("The JSON holds a number with thousands of digits. Export it again.") from None
            else:
                yield document


def records(source: Source) -> Iterator[Any]:
    """The documents, with each list among them opened."""
    for document in documents(source):
        yield from document if isinstance(document, list) else [document]


def one_account(found: Iterable[Any], key: str) -> Iterator[Any]:
    """Pass the records on, but refuse several accounts in one file, since its path names a single person."""
    accounts = set()
    for record in found:
        accounts.add(str(at(record, key)))
        if len(accounts - {"None"}) > 1:
            raise RefusalError(f"It holds several accounts ({key}). Give each person's export a folder of its own.")
        yield record


def at(value: Any, *keys: str) -> Any:
    """The value under these keys, or None where the document has another shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def items(value: Any, *keys: str) -> list[Any]:
    found = at(value, *keys)
    return found if isinstance(found, list) else []
