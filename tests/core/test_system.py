import os
import subprocess
import sys
from contextlib import nullcontext
from unittest.mock import Mock

import pytest
from packaging.requirements import Requirement

from benchmarks.common import ROOT
from core import system
from core.data.sample import SAMPLE_FILE
from core.workspace import Database, write_json


def test_commands_speak_utf_8_where_the_code_page_has_no_epsilon():
    command = [sys.executable, "-m", "core", "plan", "--count=45", "--epsilon=2"]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True)
    assert "ε = 2" in done.stdout.decode()


@pytest.mark.parametrize(("refusals", "stored"), [(3, '"new"'), (99, '"old"')])
def test_on_windows_a_file_that_is_open_elsewhere_is_waited_for_and_never_half_written(
    tmp_path, monkeypatch, refusals, stored
):
    path, left, replace = tmp_path / "files" / "a.json", iter(range(refusals)), os.replace
    path.parent.mkdir()
    write_json(path, "old")

    def in_use(*paths):
        if next(left, None) is not None:
            raise PermissionError
        replace(*paths)

    monkeypatch.setattr(system, "WINDOWS", True)
    monkeypatch.setattr(system.time, "sleep", lambda seconds: None)
    monkeypatch.setattr(os, "replace", in_use)
    with pytest.raises(PermissionError) if refusals == 99 else nullcontext():
        write_json(path, "new")
    assert [each.read_text() for each in path.parent.iterdir()] == [stored]


def test_on_windows_the_workspace_is_granted_to_the_user_whoever_owns_it(tmp_path, monkeypatch):
    run = Mock(return_value=Mock(stdout=b'"pc\\S-1-2 x","S-1-5-21-7-8-9-1001"\r\n', returncode=0))
    monkeypatch.setattr(system, "WINDOWS", True)
    monkeypatch.setattr(subprocess, "run", run)
    system.keep_to_owner(tmp_path)
    assert run.call_args.args[0][-2:] == ["*S-1-5-21-7-8-9-1001:(OI)(CI)F", "*S-1-5-18:(OI)(CI)F"]


def test_the_parents_pipe_is_no_longer_standard_input():
    script = (
        "import os; from core.system import parent_pipe; pipe = parent_pipe(); print(os.read(0, 9), os.read(pipe, 9))"
    )
    assert subprocess.run([sys.executable, "-c", script], input=b"x", capture_output=True).stdout.split() == [
        b"b''",
        b"b'x'",
    ]


def test_a_durable_database_flushes_the_disks_own_cache(tmp_path):
    with Database(tmp_path / "ledger.sqlite", [], durable=True).reading() as db:
        assert db.execute("PRAGMA fullfsync").fetchone()[0] == 1


@pytest.mark.parametrize(
    ("platform", "machine", "has_torch"),
    [
        ("linux", "x86_64", True),
        ("win32", "AMD64", True),
        ("darwin", "arm64", True),
        ("darwin", "x86_64", False),
        ("win32", "ARM64", False),
    ],
)
def test_the_lock_meets_the_requirements_on_every_system(platform, machine, has_torch):
    def needed(name):
        lines = (line for line in (ROOT / name).read_text().splitlines() if not line.startswith("#"))
        system = {"sys_platform": platform, "platform_machine": machine, "python_full_version": "3.11.9"}
        return {
            each.name: each.specifier
            for each in map(Requirement, lines)
            if not each.marker or each.marker.evaluate(system)
        }

    locked = {name: next(iter(pin)).version for name, pin in needed("requirements.lock").items()}
    assert [
        name
        for name, allowed in needed("requirements.txt").items()
        if name not in locked or locked[name] not in allowed
    ] == []
    assert ("torch" in locked, "jax" in locked) == (has_torch, has_torch)
    light = needed("requirements-light.lock")
    assert light.items() <= needed("requirements.lock").items()
    assert needed("requirements.txt").keys() - light.keys() <= {"torch", "opacus", "smartnoise-synth"}
    assert ("dp-accounting" in light, "torch" in light) == (True, False)


WITHOUT_TORCH = """
import sys
from importlib.machinery import PathFinder

find, absent = PathFinder.find_spec, ("torch", "jax", "snsynth")
PathFinder.find_spec = lambda name, *rest: None if name in absent else find(name, *rest)
from core.cli import main

sys.exit(main())
"""


def test_without_torch_the_whole_person_generators_run_and_the_others_say_why_not(tmp_path):
    def synth(generator):
        arguments = [str(SAMPLE_FILE), f"--generator={generator}", "--epsilon=1", f"--out={tmp_path / 'trial.csv'}"]
        return subprocess.run(
            [sys.executable, "-c", WITHOUT_TORCH, "synth", *arguments], capture_output=True, text=True
        )

    assert synth("patients").returncode == 0
    refused = synth("dpctgan")
    assert (refused.returncode, "PyTorch" in refused.stderr) == (2, True)
