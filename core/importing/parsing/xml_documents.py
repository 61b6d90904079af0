"""XML as exports really write it. The DTD is never parsed and no entity is ever expanded."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import IO, Any
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from ... import limits
from ...errors import InputError
from ..files.source import CHUNK, Source

_MARKUP = re.compile(r"<!--.*?(?:-->|\Z)|<(?:[\w.-]+:)?([A-Za-z][\w.-]*)(?=[\s/>])", re.S)
_TAG = re.compile(r"<(/?)[A-Za-z][^<>]*?(/?)>")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ENTITIES = "The XML declares entities, which no device writes and which are never expanded. Export it again."


def _root(source: Source) -> re.Match[str] | None:
    if not source.head_text.lstrip("\ufeff \t\n").startswith("<"):
        return None
    return next((match for match in _MARKUP.finditer(source.head_text) if match[1]), None)


def root_name(source: Source) -> str:
    root = _root(source)
    return root[1] if root else ""


def head_depth(source: Source) -> int:
    """How deeply the head is nested; 0 if it is no XML. HTML need not close its elements."""
    tags = _TAG.findall(source.head_text) if root_name(source).lower() not in ("", "html") else []
    return max(accumulate(-1 if closing else 1 - len(empty) for closing, empty in tags), default=0)


def skip_prolog(source: Source, stream: IO[str]) -> int:
    """Move to the root element, past leading spaces, the declaration and any DTD. Returns the lines passed."""
    root = _root(source)
    prolog = stream.read(root.start() if root else 0)
    if "<!ENTITY" in prolog:
        raise InputError(_ENTITIES)
    return prolog.count("\n")


def points(source: Source, names: set[str]) -> Iterator[dict[str, str]]:
    """For each element with one of these names, the texts inside it by their path, such as 'heartratebpm/value'.

    Names are in lower case and without their namespace.
    """
    target = _Points(names)
    parser = XMLParser(target=target, forbid_dtd=True)
    with source.text() as stream:
        lines = skip_prolog(source, stream)
        try:
            while text := stream.read(CHUNK):
                parser.feed(_CONTROLS.sub("", text))
                yield from target.found
                target.found.clear()
            parser.close()
        except ParseError as error:
            line = lines + error.position[0]
            raise InputError(f"The XML is damaged or cut short at line {line:,}. Export it again.") from None
        except DefusedXmlException:
            raise InputError(_ENTITIES) from None
    yield from target.found


class _Points:
    """A parser target that builds no tree."""

    def __init__(self, names: set[str]) -> None:
        self.found: list[dict[str, str]] = []
        self._names = names
        self._open: list[str] = []
        self._point: dict[str, str] = {}
        self._point_depth = 0
        self._text = ""

    def start(self, tag: str, attributes: Any) -> None:
        self._open.append(tag.rpartition("}")[2].lower())
        self._text = ""
        if len(self._open) > limits.DOCUMENT_DEPTH:
            raise InputError(f"The XML is nested over {limits.DOCUMENT_DEPTH} deep. Export it again.")
        if not self._point_depth and self._open[-1] in self._names:
            self._point, self._point_depth = {}, len(self._open)

    def data(self, text: str) -> None:
        self._text = (self._text + text).lstrip()[:200]

    def end(self, tag: str) -> None:
        if len(self._open) == self._point_depth:
            self.found.append(self._point)
            self._point_depth = 0
        elif self._point_depth:
            self._point["/".join(self._open[self._point_depth :])] = self._text.strip()
        self._open.pop()

    def close(self) -> None:
        pass
