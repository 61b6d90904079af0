"""Slips of the hand, kills and full disks."""

import errno
import os
import sqlite3
import subprocess
import sys

import pytest

from core import outputs
from core.cli import main
from core.errors import InputError
from core.runs.trial_log import TrialLog
from core.studies.ledger.database import Ledger
from tests.support.studies import as_csv, group

RELEASE = ["release", "raw", "--generator=timeblind", "--epsilon=0.5", "--study=s"]


@pytest.fixture
def run(ledger, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "raw" / "site").mkdir(parents=True)
    as_csv(group(days=1), tmp_path / "raw" / "site" / "day.csv")
    main(["study", "create", "s", "--unit=minute", "--budget=5"])
    return lambda *arguments: (main(arguments), capsys.readouterr().err)


def test_recipients_get_no_source_files_and_a_repeat_is_paid_only_on_purpose(run, ledger):
    for folder in ("raw", ".", "raw/site"):
        status, said = run(*RELEASE, f"--out={folder}")
        assert (status, "would hold source data" in said) == (2, True)
    assert [run(*RELEASE, "--out=raw/out", *more)[0] for more in ([], [], ["--again"])] == [0, 2, 0]
    assert run("study", "fetch", "s", "--out=raw/site")[0] == 2
    with ledger.reading() as db:
        assert db.execute("SELECT count(*) FROM charges").fetchone()[0] == 2


def disk_is_full(*_, **__):
    error = sqlite3.OperationalError("disk I/O error")
    error.sqlite_errorcode = sqlite3.SQLITE_IOERR_SHMSIZE
    raise error


def test_a_full_disk_is_no_damage_and_stops_a_withdrawal_aloud(run, ledger, monkeypatch):
    monkeypatch.setattr(sqlite3, "connect", disk_is_full)
    for store in (TrialLog, Ledger):
        with pytest.raises(InputError, match="on the disk") as raised:
            store(ledger.workspace)
        assert not any(word in str(raised.value) for word in ("damaged", "delete", "backup"))
    assert "NOT recorded" in run("study", "withdraw", "s", "zq-anna")[1]


@pytest.mark.parametrize("nameless", [True, False])
def test_a_backup_to_a_full_drive_blames_the_drive_and_leaves_nothing(ledger, tmp_path, monkeypatch, nameless):
    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (drive := tmp_path / "drive").mkdir()
    (abandoned := drive / f".{'a' * 32}.tmp").touch()
    os.utime(abandoned, (0, 0))
    if not nameless:
        monkeypatch.setattr(outputs, "_open_nameless", lambda *_: None)
    ledger.backup(drive / "first")
    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(InputError, match=r"No backup was made: .*drive.second.*No space"):
        ledger.backup(drive / "second")
    assert [(each.name, each.stat().st_mode & 0o077) for each in drive.iterdir()] == [("first", 0)]


def test_a_killed_write_leaves_nothing(tmp_path):
    (folder := tmp_path / "out").mkdir()
    if (probe := outputs._open_nameless(folder, 0o600)) is None:
        pytest.skip("this file system has no nameless files")
    os.close(probe)
    script = (
        "import os, pathlib, sys; from core.outputs import writing_out\n"
        "with writing_out(pathlib.Path(sys.argv[1])) as file: file.write(bytes(99_999)); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, folder / "a.csv"]).returncode == 9
    assert list(folder.iterdir()) == []
