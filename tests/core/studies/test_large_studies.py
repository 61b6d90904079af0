"""A study is chosen, measured and released some people at a time, with the results of all at once."""

import json
from dataclasses import replace

import numpy as np
import pytest

from core import limits
from core.data.batched import Batched
from core.data.days import summarise_days
from core.data.selection import DayChoice
from core.data.simulator import simulate
from core.generators.invented.size import people_to_make
from core.generators.setting import Setting
from core.generators.synthesis import person_days_of
from core.privacy.units import Unit
from core.studies.chosen_data import LoadedData, choose_data
from core.studies.identity.fingerprints import digests, fingerprint
from tests.support.sizes import in_tiny_batches
from tests.support.studies import chosen, files_of, new_study, pages, release

READINGS = simulate(people=6, days=3, seed=2, per_minute=True, activity=True)
SETTING = Setting.of("patients", 500, options={"keep": "minutes,rest_minutes", "days": 1})


@pytest.fixture
def study(ledger):
    return new_study(ledger, unit=Unit.PERSON, epsilon=1000)


def test_batches_give_the_same_digests_marks_and_table(ledger, study, monkeypatch):
    marks, days = fingerprint(READINGS, ledger.key()).kept, summarise_days(READINGS)
    in_tiny_batches(monkeypatch, 5_000)
    data = chosen(ledger, study, READINGS, people=READINGS.ids[::2], min_minutes=1_100)
    assert len(list(data.taken.batches())) > 1
    assert 3 < len(data.selection.person_days) < 9
    assert (data.dataset.hash, data.dataset.days, data.marks) == (READINGS.content_hash, days, marks)
    assert data.digests == digests(replace(data.selection, aligned=True).take(READINGS), ledger.key())
    table, expected = data.input_of(SETTING), person_days_of(data.selection.take(READINGS), SETTING)
    assert table.ids == expected.ids
    np.testing.assert_equal([table.person, table.day, table.figures], [expected.person, expected.day, expected.figures])


def test_a_large_release_is_scored_on_everyone_and_says_that_it_made_fewer(ledger, study, monkeypatch):
    in_tiny_batches(monkeypatch, 5_000)
    monkeypatch.setattr(limits, "MAX_MADE_PERSON_DAYS", 4)
    monkeypatch.setattr("core.studies.chosen_data._DAYS_SHOWN", 2)
    monkeypatch.setattr(Batched, "whole", lambda _: pytest.fail("all readings were loaded at once"))
    data = chosen(ledger, study, READINGS)
    made = release(ledger, study, SETTING, data)
    valid = [day for day in summarise_days(READINGS) if day.minutes >= 600]
    means = [np.mean([day.tachycardia_minutes for day in valid if day.id == name]) for name in data.people]
    assert made.scores.raw_minutes == pytest.approx(np.mean(means))
    files, said = files_of(ledger, made), "Fewer people were made than were counted: 4,"
    assert said in json.loads(files["guarantee.json"])["note"]
    assert said in " ".join(pages(files["data-card.pdf"])[0].split())


@pytest.mark.parametrize(
    ("noisy", "asked", "made", "said"),
    [
        (1_499.6, 0, 1_000, "1,000,"),
        (1_000.4, 0, 1_000, None),
        (80, 50, 50, "50,"),
        (80, 90, 90, None),
        (-3, 0, 1, None),
    ],
)
def test_the_note_follows_from_the_noisy_count(noisy, asked, made, said):
    count, notes = people_to_make(noisy, Setting.of("patients", 1, options={"people": asked}).parameters(people=0))
    assert (count, [note.split()[7] for note in notes]) == (made, [said] if said else [])


def test_choosing_reports_progress_and_a_cancel_stores_nothing(ledger, study, monkeypatch):
    def cancel(share):
        if share > 0.3:
            raise KeyboardInterrupt

    in_tiny_batches(monkeypatch, 5_000)
    source, shares = LoadedData(readings=READINGS, name="large"), []
    with pytest.raises(KeyboardInterrupt):
        choose_data(ledger, study, source, DayChoice(), cancel)
    assert not list(ledger.workspace.folder("datasets").iterdir())
    choose_data(ledger, study, source, DayChoice(), shares.append)
    assert shares == sorted(shares)
    assert shares[-1] > 0.8
