"""A message that can reach a page names a control there, never a flag."""

import ast
import re
from pathlib import Path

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
