"""The docs' examples run, and their links lead somewhere. A `bash` block needs other machines, and is not run."""

import re
import shlex
from pathlib import Path

import pytest

from core.cli import main
from core.data.simulator import simulate
from core.data.storage import write_csv

ROOT = Path(__file__).resolve().parents[1]
PAGES = [
    ROOT / "README.md",
    *sorted((ROOT / "docs").glob("*/*.md")),
    ROOT / "docs/benchmarks.md",
    ROOT / "docs/glossary.md",
]


def examples(language):
    return [
        pytest.param(block, id=page.stem)
        for page in PAGES
        for block in re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)
        if "pulseveil" in block
    ]


@pytest.fixture
def files(tmp_path, monkeypatch):
    """What the examples name."""
    monkeypatch.chdir(tmp_path)
    Path("exports").mkdir()
    Path("people.csv").write_text("id,Sex,Age\nsim-1,F,35\nsim-2,M,62\n")
    with Path("exports/heart.csv").open("w") as file:
        write_csv(simulate(people=4, days=2, seed=1, per_minute=True), file)


@pytest.mark.parametrize("block", examples("sh"))
def test_the_commands_run(files, ledger, block, capsys):
    for line in block.replace("\\\n", "").splitlines():
        program, *arguments = shlex.split(line)
        assert (program, main(arguments)) == ("pulseveil", 0), capsys.readouterr().err


@pytest.mark.parametrize("block", examples("python"))
def test_the_python_runs(files, block, capsys):
    exec(block.replace("from pulseveil import core", "import core"), {})
    unit, *people = capsys.readouterr().out.splitlines()
    assert unit == "1.0 minute"
    assert {line.split()[0] for line in people if float(line.split()[2]) > 0.7} == {"sim-1", "sim-2", "sim-3", "sim-4"}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_and_every_path_named_in_the_source_exists():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!http)(.*?)\)", page.read_text())]
    for folder in ("core", "ui", "benchmarks"):
        for source in (ROOT / folder).rglob("*.py"):
            links += [(PAGES[0], link) for link in re.findall(r"docs/[\w/-]+\.md", source.read_text())]
    broken = []
    for page, link in links:
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append((page.name, link))
    assert len(links) > 50
    assert broken == []
