import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.data.curves import EMPTY_CURVE, Curve
from core.errors import InputError
from core.evaluation.scores import Scoring, score_curves, score_people


def curve(rates, start=0):
    return Curve(start + np.arange(len(rates)), np.array(rates, float))


curves = st.dictionaries(st.integers(0, 1439), st.integers(30, 220), min_size=1, max_size=40).map(
    lambda points: Curve(np.array(sorted(points)), np.array([points[minute] for minute in sorted(points)], float))
)
scorings = st.builds(
    Scoring, pif=st.floats(0.01, 100), weight=st.floats(0, 1), minutes=st.sampled_from(["worn", "all"])
)


@given(curves, curves | st.just(EMPTY_CURVE), scorings)
def test_scores_lie_between_0_and_1(raw, synthetic, scoring):
    score = score_curves(raw, synthetic, scoring)
    assert all(0 <= value <= 1 for value in (score.tp, score.tu, score.ratio))


@given(curves, scorings)
def test_a_curve_against_itself_has_no_privacy_and_full_utility(raw, scoring):
    score = score_curves(raw, raw, scoring)
    assert (score.tp, score.tu) == (0, 1)


@given(curves, st.integers(-20, 20), scorings)
def test_a_constant_offset_leaves_tp_at_0(raw, offset, scoring):
    assert score_curves(raw, Curve(raw.minute, raw.rate + offset), scoring).tp == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(("slope", "pif", "tp"), [(-4, 3, 1 / 3), (2, 3, 2 / 3), (20, 3, 1), (-1, 1, 0.5)])
def test_tp_of_straight_lines(slope, pif, tp):
    minutes = np.arange(5)
    assert score_curves(curve(90 - 2 * minutes), curve(90 + slope * minutes), Scoring(pif=pif)).tp == pytest.approx(tp)


def test_any_slope_against_a_flat_curve_counts_in_full():
    assert score_curves(curve([70] * 4), curve([70, 71, 72, 73]), Scoring()).tp == 1


def test_the_synthetic_slope_is_0_outside_its_span_unless_all_minutes_count():
    raw, synthetic = curve([70, 71, 72, 73]), curve([70, 71])
    assert score_curves(raw, synthetic, Scoring()).tp == pytest.approx(2 / (4 * 3))
    assert score_curves(raw, synthetic, Scoring(minutes="all")).tp == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize(
    ("raw", "synthetic", "tu"), [(4, 3, 0.75), (4, 5, 0.75), (1, 2, 0), (1, 9, 0), (0, 0, 1), (0, 1, 0)]
)
def test_tu_of_counts(raw, synthetic, tu):
    score = score_curves(curve([100] + [101] * raw), curve([100] + [101] * synthetic), Scoring(weight=0.2))
    assert score.tu == tu
    assert score.ratio == pytest.approx(0.2 * score.tp + 0.8 * tu)


def test_routine_similarity_uses_the_half_hours_that_both_have():
    raw, mirrored = curve(np.repeat([200, 60, 70, 90], 30)), curve(np.repeat([90, 80, 60, 33], 30), start=30)
    assert score_curves(raw, mirrored, Scoring()).routine_similarity == pytest.approx(-1)
    assert score_curves(raw, curve([70] * 120), Scoring()).routine_similarity is None


def test_missing_and_quiet_people_get_notes():
    scores, notes = score_people({"a": curve([110, 111]), "b": curve([70, 70])}, {"b": curve([70, 70])}, Scoring())
    assert (scores["a"].tu, scores["a"].tp) == (0, pytest.approx(1 / 3))
    assert [(note.split()[0], note[-2]) for note in notes] == [("Missing", "a"), ("No", "b")]


@pytest.mark.parametrize("bad", [{"pif": 0}, {"pif": np.nan}, {"pif": np.inf}, {"weight": 1.1}, {"minutes": "some"}])
def test_bad_scoring_is_refused(bad):
    with pytest.raises(InputError, match="Choose"):
        Scoring(**bad)
