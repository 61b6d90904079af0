import json

import numpy as np
import pytest

from core.data.curves import Curve, day_curves
from core.data.simulator import simulate
from core.evaluation.closest import DaySearch
from core.evaluation.groups import describe_group, score_groups
from core.evaluation.metrics import block_means, routine_similarity
from core.evaluation.scores import Scoring
from core.importing.importer import read_files
from tests.support.real_data import COHORT, needs_real_data


def day(level, fast_minutes=0, minutes=1440):
    return Curve(np.arange(minutes), np.where(np.arange(minutes) < fast_minutes, 120.0, level))


def test_minutes_are_averaged_within_each_person_and_then_over_people():
    raw = {"a": {0: day(60, 10), 1: day(60, 20), 2: day(60, 30)}, "b": {0: day(80, 100)}, "absent": {}}
    score = score_groups(raw, {"new": {0: day(70, 45)}}, Scoring())
    assert score.raw.person_minutes.tolist() == [20, 100]
    assert (score.raw.people, score.raw.days, score.raw.mean_minutes, score.tu) == (2, 4, 60, 0.75)
    assert score.raw.average_day[-1] == 70
    assert score_groups(raw, raw, Scoring(threshold=130)).raw.mean_minutes == 0


def test_the_day_error_covers_the_blocks_that_both_groups_have():
    score = score_groups({"a": {0: day(60, minutes=60)}}, {"new": {0: day(64, 30)}}, Scoring())
    assert (score.day_error, score.largest_day_error) == (32, 60)


def test_the_closest_day_is_that_of_a_plain_search_among_days_that_cover_half():
    days = day_curves(simulate(people=12, days=3, seed=2, per_minute=True))
    search = DaySearch({name: own for name, own in days.items() if name != next(iter(days))})
    for raw in next(iter(days.values())).values():
        worn = ~np.isnan(block_means(raw))
        covering = [each for each in search.days if (worn & ~np.isnan(block_means(each))).sum() >= worn.sum() / 2]
        assert search.closest(raw) is max(covering, key=lambda each: routine_similarity(raw, each))
    assert len(DaySearch({}).closest(raw)) == 0


def test_an_empty_synthetic_group_scores_nothing_and_is_valid_json():
    value = json.loads(json.dumps(score_groups({"a": {0: day(60, 5)}}, {}, Scoring()).to_json(), allow_nan=False))
    assert (value["tu"], value["raw_minutes"], value["synthetic_people"], value["average_day_error"]) == (0, 5, 0, None)


@needs_real_data
def test_the_real_cohort_has_its_published_mean():
    group = describe_group(day_curves(read_files([COHORT]).readings), 100)
    assert (group.people, group.days) == (45, 488)
    assert group.mean_minutes == pytest.approx(97.7, abs=0.05)
