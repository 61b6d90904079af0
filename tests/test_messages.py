"""A message that can reach a page names a control there, never a flag."""

import ast
import re
from pathlib import Path

import pytest

from core.errors import InputError
from core.importing.importer import read_files
from core.text import for_command, for_page

ROOT = Path(__file__).resolve().parents[1]
FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]*(?![\w=-])")


def flags_in(node):
    """All but those in docstrings and in what is given as `command=`, which is `remedy`'s part for a terminal."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if isinstance(node, ast.keyword) and node.arg == "command":
        return
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield from ((node.lineno, flag) for flag in FLAG.findall(node.value))
    for child in ast.iter_child_nodes(node):
        yield from flags_in(child)


def test_the_scan_tells_a_bare_flag_from_a_remedy():
    code = """raise InputError(f"Use --day {n}. " + remedy(command="Add --again.", page="Tick --this."))"""
    assert [flag for _, flag in flags_in(ast.parse(code))] == ["--day", "--this"]


def test_no_message_outside_the_command_line_names_a_flag():
    files = [path for folder in ("core", "ui", "pages") for path in (ROOT / folder).rglob("*.py")]
    found = [
        f"{path.relative_to(ROOT)}:{line} {flag}"
        for path in files
        if not path.is_relative_to(ROOT / "core" / "cli")
        for line, flag in flags_in(ast.parse(path.read_text()))
    ]
    assert found == []


def test_an_error_passed_on_by_the_importer_keeps_both_remedies(tmp_path):
    (tmp_path / "a.csv").write_text("Id,Time,Rate\n1,03/04/2024 10:00,70\n")
    with pytest.raises(InputError) as refusal:
        read_files([tmp_path / "a.csv"])
    assert "--date-order" in str(refusal.value)
    assert "Data page" not in str(refusal.value)
    assert for_page(refusal.value.message).endswith("Answer that on the Data page.")


def test_a_stored_note_can_be_shown_in_either_place(tmp_path):
    (tmp_path / "a.csv").write_text("Id,Time,Rate\n1,2024-04-03T10:00:00Z,70\n")
    [note] = [note for note in read_files([tmp_path / "a.csv"]).notes if "UTC" in note]
    assert for_command(note).endswith("zone (--timezone).")
    assert for_page(note).endswith("zone (under Time zone and ids).")
