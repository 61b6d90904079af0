from collections import Counter

import numpy as np
import pytest

from core.errors import InputError
from core.privacy.randomness import SeededRandomness
from core.questions.columns import Column
from core.questions.estimates import answer, is_noise
from core.questions.groups import Groups
from core.questions.moments import Respondents
from core.questions.planner import forecast, least_epsilon, remedies
from core.questions.questions import Questions

LATENT = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], 50_000).T
POPULATION = {
    "minutes": np.exp(4.1 + LATENT[0]),
    "resting_rate": 61 + 8 * LATENT[1],
    "episode_length": np.where(LATENT[0] > -1, 3 + np.exp(LATENT[0]), np.nan),
}
EVERYTHING = Questions.of(",".join(POPULATION), pairs="minutes:resting_rate,minutes:episode_length")
BY_SEX = Questions.of("resting_rate", groups="Sex=F,M")


def sample(people, seed, cells=1):
    rng = np.random.default_rng(seed)
    return Respondents(POPULATION, np.arange(50_000) % cells).where(rng.integers(50_000, size=people))


def by_key(estimates):
    return {(each.measure, each.statistic, each.group): each for each in estimates}


def plain_figures(questions, values):
    clipped = {each.name: np.clip(values[each.name], *each.bounds) for each in questions.measures}
    found = {(name, "mean", "all"): np.nanmean(column) for name, column in clipped.items()}
    found |= {(name, "sd", "all"): np.nanstd(column, ddof=1) for name, column in clipped.items()}
    for first, second in questions.pairs:
        both = np.array([clipped[first.name], clipped[second.name]])
        found[f"{first.name}:{second.name}", "correlation", "all"] = np.corrcoef(both[:, ~np.isnan(both).any(0)])[0, 1]
    return found


def test_with_little_noise_the_estimates_are_the_plain_figures_of_the_clipped_values():
    people = sample(200, 0)
    found = by_key(answer(EVERYTHING, people, 1000, SeededRandomness(0)))
    for key, value in plain_figures(EVERYTHING, people.values).items():
        assert found[key].value == pytest.approx(value, rel=0.01), key
    assert found["people", "count", "all"].value == pytest.approx(200, abs=0.1)
    assert found["episode_length", "count", "all"].value == pytest.approx(
        np.sum(people.values["episode_length"] > 0), abs=0.1
    )


@pytest.mark.parametrize(("people", "epsilon"), [(15, 10), (45, 3), (45, 0.5), (1000, 1)])
def test_intervals_cover_the_populations_figures(people, epsilon):
    truth, covered = plain_figures(EVERYTHING, POPULATION), Counter()
    for seed in range(400):
        found = by_key(answer(EVERYTHING, sample(people, seed), epsilon, SeededRandomness(seed)))
        covered.update(key for key, value in truth.items() if found[key].low <= value <= found[key].high)
    assert min(covered[key] for key in truth) >= 0.93 * 400


@pytest.mark.parametrize("people", [0, 1, 2])
@pytest.mark.parametrize("epsilon", [0.001, 1, 1000])
def test_any_group_gets_finite_figures_inside_their_intervals(people, epsilon):
    for seed in range(20):
        for each in answer(EVERYTHING, sample(people, seed), epsilon, SeededRandomness(seed)):
            assert each.low <= each.value <= each.high < np.inf


def test_a_figure_that_is_lost_in_noise_has_its_bounds_as_its_interval():
    found = by_key(answer(EVERYTHING, sample(5, 0), 0.1, SeededRandomness(0)))["resting_rate", "mean", "all"]
    assert (found.low, found.high, is_noise(found, EVERYTHING)) == (40, 90, True)


@pytest.mark.parametrize(("gap", "least", "most"), [(0, 0, 0.06), (5, 0.9, 1)])
def test_a_difference_is_claimed_when_there_is_one_and_seldom_otherwise(gap, least, most):
    claimed = []
    for seed in range(300):
        people = sample(200, seed, cells=2)
        people.values["resting_rate"][people.cell == 0] += gap
        found = by_key(answer(BY_SEX, people, 3, SeededRandomness(seed)))["resting_rate", "difference", "Sex=F - Sex=M"]
        claimed.append(not found.low <= 0 <= found.high)
    assert least <= np.mean(claimed) <= most


def test_margins_and_the_total_are_sums_of_cells_and_an_empty_group_is_measured_too():
    questions = Questions.of("minutes", groups=Groups.of(["Sex=F,M", "Age=cut:40"]).text)
    facts = [{"sex": "f", "Age": "40"}] * 30 + [{"Sex": "M", "Age": "39,5"}] * 20 + [{"Sex": "X"}] * 10
    people = Respondents({"minutes": np.full(60, 80.0)}, np.array([questions.groups.cell_of(own) for own in facts]))
    found = answer(questions, people, 1000, SeededRandomness(0))
    counts = {each.group: round(each.value) for each in found if each.measure == "people"}
    assert len(counts) == 1 + 6 + 9
    assert {group: count for group, count in counts.items() if count} == {
        "all": 60,
        **dict.fromkeys(["Sex=F", "Age=40 or more", "Sex=F & Age=40 or more"], 30),
        **dict.fromkeys(["Sex=M", "Age=under 40", "Sex=M & Age=under 40"], 20),
        **dict.fromkeys(["Sex=other", "Age=other", "Sex=other & Age=other"], 10),
    }


def test_a_value_at_a_cut_goes_up():
    column = Column.parse("HbA1c = cut: 6.5, 5.7")
    found = [column.category({"HbA1c": cell}) for cell in ("5.6", "5.7", "6.5", "", "inf")]
    assert found == ["under 5.7", "5.7 to under 6.5", "6.5 or more", "other", "other"]


def test_equal_questions_are_equal_however_they_were_typed():
    typed = Questions.of(
        " Resting_rate,day_shape,minutes", pairs="resting_rate:minutes", bounds="minutes:0:600", groups="A=x, y"
    )
    assert Questions.of(**typed.to_options()) == typed
    assert typed.names == ["minutes", "resting_rate", "night_rate", "morning_rate", "afternoon_rate", "evening_rate"]
    assert typed.to_options()["pairs"] == "minutes:resting_rate"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"keep": ""}, "No measure"),
        ({"keep": "pulse"}, "no measure 'pulse'"),
        ({"pairs": "minutes:mean_rate"}, "not among the measures"),
        ({"pairs": "minutes:minutes"}, "two different"),
        ({"bounds": "minutes:9:1"}, "a lower and a higher"),
        ({"bounds": "minutes:0:nan"}, "a lower and a higher"),
        ({"groups": "Sex"}, "declares no groups"),
        ({"groups": "Sex=F,f"}, "once"),
        ({"groups": "Age=cut:old"}, "different numbers"),
        ({"groups": '["A=1,2,3,4", "B=1,2,3,4"]'}, "25 groups"),
    ],
)
def test_bad_questions_are_refused(typed, message):
    with pytest.raises(InputError, match=message):
        Questions.of(**{"keep": "minutes"} | typed)


@pytest.mark.parametrize(("people", "epsilon"), [(45, 2), (400, 0.5)])
def test_the_planner_foretells_the_width_of_the_intervals(people, epsilon):
    runs = [by_key(answer(BY_SEX, sample(people, seed, 2), epsilon, SeededRandomness(seed))) for seed in range(100)]
    everyone, by_sex = forecast(BY_SEX, people, epsilon)
    for planned, group in ((everyone, "all"), (by_sex, "Sex=F")):
        assert np.median([run["resting_rate", "mean", group].within for run in runs]) == pytest.approx(
            planned.within, rel=0.1
        )
    assert everyone.sampling_alone == pytest.approx(2 * 8 / people**0.5, rel=0.04)


def test_each_remedy_just_meets_the_wish_and_sampling_sets_a_limit():
    questions, wish = Questions.of("minutes,mean_rate,resting_rate"), {"resting_rate": 3.5}
    found = remedies(questions, 45, 2, wish)
    for people, epsilon in ((45, found.epsilon), (found.people, 2)):
        assert 3.3 < forecast(questions, people, epsilon)[2].within <= 3.5
    assert found.fewer_questions == 1
    assert least_epsilon(questions, 45, {"resting_rate": 2}) is None


def test_the_planner_advises_wider_bounds_only_where_clipping_outweighs_the_noise():
    small, large = (forecast(Questions.of("minutes"), people, 1)[0] for people in (45, 50_000))
    assert (small.clipping, large.clipping > large.within) == (None, True)
    assert forecast(Questions.of("minutes", bounds="minutes:0:1000"), 50_000, 1)[0].clipping is None


def test_a_category_may_hold_an_equals_sign():
    assert Column.parse("Age band=<65,>=65").category({"age band": ">=65"}) == ">=65"
