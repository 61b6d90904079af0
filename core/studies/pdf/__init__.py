"""Setting blocks as a PDF."""

import json
from collections.abc import Sequence
from importlib.resources import files

import typst

from .blocks import Block


def pdf_of(
    title: str, front: Sequence[Block], rest: Sequence[Block] = (), *, banner: str = "", pages: int = 1
) -> bytes:
    """Typeset blocks, with `front` fitted to `pages`. Text reaches Typst as JSON, so it is never run as markup."""
    content = {"title": title, "banner": banner, "front": front, "rest": rest, "pages": pages}
    template = files(__package__).joinpath("layout.typ").read_bytes()
    pdf = typst.compile(template, sys_inputs={"content": json.dumps(content)})
    assert isinstance(pdf, bytes)
    return pdf
