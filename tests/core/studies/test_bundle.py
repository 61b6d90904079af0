"""What recipients get."""

import csv
import hashlib
import io
import json
import zipfile
from collections import Counter

import numpy as np
import pytest

from core.data.clock import ALIGNED_DAY
from core.errors import InputError
from core.generators.setting import Setting
from core.importing.importer import read_files
from core.privacy.randomness import SecureRandomness, SeededRandomness
from core.privacy.units import Unit
from core.runs.service import Runs
from core.studies.ledger.history import history_of
from core.studies.release import releasing
from core.studies.release.bundle import file_names, with_fresh_ids
from core.studies.release.fetching import fetch_as_zip, fetch_to_folder
from tests.support.studies import IDS, chosen, group, new_study, pages, patients, release, spent, timeblind

ALLOWED = {"format", "note", "generator", "version", "pulseveil_version", "epsilon", "delta", "unit", "neighbours"}
ALLOWED |= {"unprotected", "not_for", "cautions", "sha256"}


def files_of(ledger, made):
    with zipfile.ZipFile(io.BytesIO(fetch_as_zip(ledger, made))) as archive:
        assert {entry.date_time for entry in archive.infolist()} == {(2000, 1, 1, 0, 0, 0)}
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize(
    "setting",
    [timeblind(), patients(), Setting.of("mwem", 1, options={"rounds": 1})],
    ids=lambda setting: setting.generator.name,
)
def test_recipients_get_no_source_id_real_date_seed_or_raw_hash(ledger, setting):
    study = new_study(ledger, unit=setting.unit)
    taken = chosen(ledger, study, day=int(group().day.min()), study_day=None, people=IDS[:3])
    made = release(ledger, study, setting, taken)
    files = files_of(ledger, made)
    assert list(files) == file_names(setting)
    texts = (" ".join(pages(each)) if name.endswith(".pdf") else each.decode() for name, each in files.items())
    everything = " ".join(texts)
    for secret in ("zq-", "2024-", "seed", "steward", "cardiology", taken.dataset.hash[:12], made.created[:10]):
        assert secret not in everything.replace(made.published["sha256"], "")

    guarantee = json.loads(files["guarantee.json"])
    assert set(guarantee) - {"questions", "size_note"} == ALLOWED
    assert guarantee["sha256"] == hashlib.sha256(files["synthetic.csv"]).hexdigest()
    assert ("no meaningful guarantee" in guarantee["note"]) == (setting.unit is not Unit.PERSON)
    assert all(use in " ".join(guarantee["not_for"]) for use in ("Diagnosis", "Joining", "exercise"))

    header, *rows = csv.reader(io.StringIO(files["synthetic.csv"].decode()))
    assert header == ["Id", "Rate", "Unix_Min"]
    content = [(int(name.removeprefix("synthetic-")), int(minute), float(rate)) for name, rate, minute in rows]
    assert content == sorted(content)  # so the order follows from the content
    assert {minute // 1440 for _, minute, _ in content} == {ALIGNED_DAY}


def test_analyses_are_marked_by_the_generator_and_by_the_steward(ledger):
    study = new_study(ledger, epsilon=2)
    marked = release(ledger, study, timeblind(), not_for=["ranking"]).published["not_for"]
    assert {"Ranking of people by tachycardia minutes: not kept.", "Night-day difference: not kept."} <= set(marked)
    assert "Tachycardia minutes a person: not kept." not in marked
    with pytest.raises(InputError, match="no analysis 'zq-anna'"):
        release(ledger, study, timeblind(), not_for=["zq-anna"])


def test_every_person_is_as_likely_to_get_each_fresh_id():
    three, randomness = group().only(IDS[:3]).where(slice(None, None, 500)), SeededRandomness(0)
    orders = Counter(tuple(with_fresh_ids(three, randomness)[1]) for _ in range(600))
    assert len(orders) == 6
    assert min(orders.values()) > 65
    fresh, stands_for = with_fresh_ids(three, randomness)
    for new, old in stands_for.items():
        assert np.array_equal(fresh.only([new]).rate, three.only([old]).rate)


def test_a_release_has_cryptographic_noise_and_leaves_no_job_trial_or_cache_entry(ledger, monkeypatch):
    sources, synthesise = [], releasing.synthesise

    def watched(readings, setting, randomness, **options):
        sources.append(type(randomness))
        return synthesise(readings, setting, randomness, **options)

    monkeypatch.setattr(releasing, "synthesise", watched)
    study = new_study(ledger, epsilon=2)
    first, second = (release(ledger, study, timeblind()) for _ in range(2))
    assert sources == [SecureRandomness] * 2
    assert first.published["sha256"] != second.published["sha256"]
    runs = Runs(ledger.workspace)
    assert (runs.cache.usage(), runs.trials.count(group().content_hash)) == ((0, 0), 0)


def test_the_released_file_itself_is_scored(ledger, tmp_path):
    study = new_study(ledger, epsilon=100)
    made = release(ledger, study, timeblind(100))
    fetch_to_folder(ledger, made, tmp_path / "out")
    released = read_files([tmp_path / "out" / "synthetic.csv"]).readings
    assert made.scores.synthetic_minutes == pytest.approx(np.count_nonzero(released.rate > 100) / len(IDS))
    assert made.scores.worst_tu == 1  # so each fresh id was scored against the right person


def test_a_failure_in_scoring_cannot_undo_a_draw_and_one_in_drawing_is_on_record(ledger, monkeypatch):
    def fail(*_, **__):
        raise MemoryError

    study = new_study(ledger)
    monkeypatch.setattr(releasing, "scored", fail)
    assert release(ledger, study, timeblind(0.5)).scores is None
    monkeypatch.setattr(releasing, "synthesise", fail)
    with pytest.raises(MemoryError):
        release(ledger, study, timeblind(0.5))
    assert set(spent(ledger, study).values()) == {0.5}
    assert history_of(ledger, study).unfinished_attempts == 1


def test_fetching_gives_the_same_bytes_for_free_and_overwrites_only_releases(ledger, tmp_path):
    study = new_study(ledger)
    first, second = (release(ledger, study, timeblind(0.5)) for _ in range(2))
    Runs(ledger.workspace).delete_dataset(group().content_hash)
    for made in (first, second, first):
        fetch_to_folder(ledger, made, tmp_path / "out")
        assert {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()} == files_of(ledger, made)
    assert set(spent(ledger, study).values()) == {1}
    (tmp_path / "out" / "synthetic.csv").write_text("someone's own work")
    for place in (tmp_path / "out", tmp_path / "out" / "synthetic.csv" / "below"):
        with pytest.raises(InputError, match="--out"):
            fetch_to_folder(ledger, first, place)
    assert (tmp_path / "out" / "synthetic.csv").read_text() == "someone's own work"
