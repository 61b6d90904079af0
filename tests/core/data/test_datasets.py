import pytest

from core.data.datasets import SIMULATED_HASHES, Datasets
from core.data.readings import Readings
from core.data.sample import COHORT, SAMPLE_FILE, SAMPLE_NAME, sample_readings, simulated_cohort
from core.data.simulator import simulate
from core.data.storage import write_parquet
from core.errors import InputError
from core.importing.importer import read_files

WARD, OTHER = (Readings.from_columns("aab", [0, 60, 0], [rate, 71, 72]) for rate in (70, 60))


@pytest.fixture
def datasets(workspace):
    return Datasets(workspace)


@pytest.mark.parametrize("name", ["dataset.json", "days-worn.json", "readings.parquet"])
@pytest.mark.parametrize("damage", [lambda content: content[:20], lambda _: b"", lambda _: b"[]", lambda _: b"null"])
def test_a_damaged_dataset_is_named_locks_nobody_out_and_can_be_mended_or_deleted(datasets, name, damage):
    other, path = datasets.add(OTHER, "other"), datasets.add(WARD, "ward").folder / name
    path.write_bytes(damage(path.read_bytes()))
    assert datasets.all() == [other]
    assert [(found.hash, str(path) in found.message) for found in datasets.damaged()] == [(WARD.content_hash, True)]
    with pytest.raises(InputError, match=f"{name} cannot be used.*Load the same files again"):
        datasets.get(WARD.content_hash)

    mended = datasets.add(WARD, "again")
    assert (mended.name, len(mended.readings())) == ("again" if name == "dataset.json" else "ward", 3)
    path.write_bytes(damage(path.read_bytes()))
    datasets.remove(WARD.content_hash)
    assert not path.parent.exists()


def test_readings_that_are_not_the_stored_ones_are_refused(datasets):
    dataset = datasets.add(WARD, "ward")
    write_parquet(OTHER, dataset.folder / "readings.parquet")
    with pytest.raises(InputError, match=r"readings\.parquet cannot be used"):
        dataset.readings()
    assert datasets.add(WARD, "again").readings().rate[0] == 70


def test_a_deletion_that_fails_half_way_says_so_and_can_be_tried_again(datasets, monkeypatch):
    folder = datasets.add(WARD, "ward").folder

    def stuck(path):
        (path / "dataset.json").unlink(missing_ok=True)
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr("shutil.rmtree", stuck)
        with pytest.raises(InputError, match="could not be erased"):
            datasets.remove(WARD.content_hash)
    (left,) = datasets.damaged()
    datasets.remove(left.hash)
    assert not folder.exists()


def test_a_save_that_was_cut_off_is_listed_at_once_and_one_under_way_is_not(datasets, workspace, monkeypatch):
    def cut_off(*_):
        assert Datasets(workspace).damaged() == []
        raise KeyboardInterrupt

    monkeypatch.setattr("core.data.datasets._write_days", cut_off)
    with pytest.raises(KeyboardInterrupt):
        datasets.add(WARD, "ward")
    assert [found.hash for found in datasets.damaged()] == [WARD.content_hash]


def test_simulated_data_is_known_by_its_content_and_not_by_its_name(datasets):
    assert (sample_readings().content_hash, simulated_cohort().content_hash) == SIMULATED_HASHES[:2]
    assert simulate(**COHORT, per_minute=True).content_hash == SIMULATED_HASHES[2]
    imported = read_files([SAMPLE_FILE])
    sample, namesake = imported.store(datasets, "ward"), datasets.add(WARD, SAMPLE_NAME, simulated=True)
    assert (imported.simulated, sample.simulated, sample.is_sample, namesake.is_sample) == (True, True, True, False)
