import sqlite3
from contextlib import closing

import pytest

from core.data.datasets import Datasets
from core.data.days import summarise_days
from core.data.selection import DayChoice, select
from core.data.simulator import simulate
from core.errors import InputError
from core.workspace import Database, Workspace, replacing
from tests.support.tables import worn


def test_only_its_owner_can_read_the_workspace(home):
    home.mkdir(mode=0o755)
    assert Workspace.open().root.stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize(("marker", "message"), [('{"format": 99}', "newer Pulseveil"), ("{", "damaged")])
def test_a_workspace_that_cannot_be_read_is_left_alone(home, marker, message):
    home.mkdir()
    (home / "workspace.json").write_text(marker)
    with pytest.raises(InputError, match=message):
        Workspace.open()
    assert [(path.name, path.read_text()) for path in home.iterdir()] == [("workspace.json", marker)]


def test_a_database_is_migrated_forwards_and_refused_backwards(tmp_path):
    path, steps = tmp_path / "a.sqlite", ["CREATE TABLE t (a)", "ALTER TABLE t ADD b DEFAULT 2"]
    with Database(path, steps[:1], durable=True).writing() as db:
        db.execute("INSERT INTO t VALUES (1)")
    Database(path, steps, durable=True)
    before = path.read_bytes()
    with pytest.raises(InputError, match="newer Pulseveil"):
        Database(path, steps[:1], durable=True)
    assert path.read_bytes() == before
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("SELECT * FROM t").fetchall() == [(1, 2)]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "file"
    path.write_text("old")

    def write_half():
        with replacing(path) as temporary:
            temporary.write_text("half")
            raise OSError

    with pytest.raises(OSError, match=r"^$"):
        write_half()
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("file", "old")]


@pytest.mark.parametrize("study_day", [1, 2, 3])
def test_reading_part_of_a_dataset_equals_selecting_from_all_of_it(workspace, study_day):
    readings = simulate(people=5, days=3, seed=1)
    dataset = Datasets(workspace).add(readings, "simulated")
    selection = select(
        summarise_days(readings), DayChoice(study_day=study_day, people=readings.ids[1::3], min_minutes=0)
    )
    assert dataset.readings(selection).content_hash == selection.take(readings).content_hash
    assert dataset.readings().content_hash == dataset.hash


def test_the_same_content_is_the_same_dataset(workspace):
    datasets = Datasets(workspace)
    first = datasets.add(worn("007", 0, 3), "first")
    assert datasets.add(worn("007", 0, 3), "again").name == "first"
    datasets.rename(first.hash, " renamed ")
    assert [(dataset.name, dataset.people) for dataset in datasets.all()] == [("renamed", ("007",))]
    datasets.remove(first.hash)
    assert datasets.all() == []
    with pytest.raises(InputError, match="Load it again"):
        first.readings()
