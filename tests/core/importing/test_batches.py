"""A large import goes through the disk, some people at a time. Here the batches are tiny, and nothing may change."""

import errno
import hashlib
import json

import numpy as np
import pytest

from core import limits
from core.data.datasets import Datasets
from core.importing.importer import AmbiguityError
from core.importing.problems import RefusalError
from core.workspace import TEMPORARY_FOLDER
from tests.support.exports import load, load_all, rows
from tests.support.sizes import in_tiny_batches

PEOPLE = ["P10", "P2", "007", "P1", "anna"]
READINGS = [
    (name, day, minute, 60 + (7 * minute + 3 * day + place) % 50)
    for place, name in enumerate(PEOPLE)
    for day in (1, 2)
    for minute in range(20 + 5 * place)
]


def table(readings, column="hr", date="2024-02-{:02d}"):
    lines = (f"{name},{date.format(day)} 10:{minute:02d}:07,{value}\n" for name, day, minute, value in readings)
    return f"id,time,{column}\n{''.join(lines)}"


def shuffled(readings):
    return [readings[place] for place in np.random.default_rng(1).permutation(len(readings))]


def test_shuffled_files_with_repeats_and_steps_read_as_they_do_in_memory(monkeypatch, workspace):
    steps = [(name.lstrip("0"), day, minute, 9 * (minute < 3)) for name, day, minute, _ in READINGS if name != "P2"]
    files = {
        "a.csv": table(shuffled([*READINGS, ("", 1, 1, 70), ("P1", 1, 59, 999), ("anna", 1, 59, 999)])),
        "b.csv": table(READINGS[::3]),
        "steps.csv": table(shuffled(steps), "steps"),
    }
    whole = load_all(files)
    in_tiny_batches(monkeypatch)
    spilled = load_all(files)
    assert len(list(spilled.batched.batches())) == len(PEOPLE)
    assert rows(spilled) == rows(whole) == rows(load(table(READINGS)))
    assert spilled.notes == whole.notes
    assert spilled.activity.without == ("P2",)
    assert [file.readings for file in spilled.files] == [len(READINGS), 0]
    assert not list((workspace.root / TEMPORARY_FOLDER).iterdir())  # the rows are on disk, under no name

    readings, stored = whole.readings, spilled.store(Datasets(workspace), "large")
    columns = [readings.person.astype("<i4"), readings.second.astype("<i8"), readings.rate.astype("<f8")]
    content = [json.dumps(readings.ids).encode(), *map(np.ndarray.tobytes, columns), b"activity", readings.activity]
    assert stored.hash == hashlib.sha256(b"".join(content)).hexdigest() == stored.readings().content_hash
    assert stored.batched.only(["P2", "anna"]).content_hash == readings.only(["P2", "anna"]).content_hash


def test_one_late_row_settles_the_order_of_dates_for_every_batch(monkeypatch):
    in_tiny_batches(monkeypatch)
    with pytest.raises(AmbiguityError) as question:
        load(table(READINGS, date="{:02d}/02/2024"))
    assert question.value.ambiguity.choices["month-first"] == "Month first: 2024-01-02 to 2024-02-02"
    more = [*READINGS, ("anna", 13, 0, 70)]
    assert rows(load(table(more, date="{:02d}/02/2024"))) == rows(load(table(more)))


def test_two_people_under_one_id_are_noticed_in_a_later_batch(monkeypatch):
    in_tiny_batches(monkeypatch)
    other = [(name, day, minute, rate + 5) for name, day, minute, rate in READINGS if name == "anna"]
    with pytest.raises(AmbiguityError, match=r"same times.*--person-column"):
        load(table([*READINGS, *other]))


def test_a_full_disk_stops_the_import_and_costs_no_file(monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    in_tiny_batches(monkeypatch)
    monkeypatch.setattr("tempfile.TemporaryFile", full)
    with pytest.raises(RefusalError, match=r"No space left on device.*MB free"):
        load(table(READINGS))


def test_the_limit_on_one_person_holds_across_files(monkeypatch):
    files = {"a.csv": table(READINGS), "b.csv": table([("anna", 3, 0, 70)])}
    monkeypatch.setattr(limits, "ROWS_AT_ONCE", 81)
    assert len(load_all(files).batched) == len(READINGS) + 1
    monkeypatch.setattr(limits, "ROWS_AT_ONCE", 80)
    with pytest.raises(RefusalError, match="One person has over 80 rows"):
        load_all(files)


def test_storing_that_is_cancelled_leaves_nothing(monkeypatch, workspace):
    in_tiny_batches(monkeypatch)
    datasets = Datasets(workspace)

    def cancel(share):
        if list(workspace.folder("datasets").iterdir()):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        datasets.add(load(table(READINGS)).batched.watched(cancel, 1), "large")
    assert not list(workspace.folder("datasets").iterdir())
