import numpy as np
import pytest

from core.evaluation.attacks.records import Published, RecordAttacks
from core.privacy.guarantee import best_guess_rate
from core.privacy.randomness import SeededRandomness
from core.questions.estimating import find
from core.questions.measuring import Measuring
from core.questions.planner import parts_of
from core.questions.request import Request
from core.questions.respondents import Respondents

REQUEST = Request(keep="mean_rate,resting_rate", groups="Diagnosis=A,B")
INSIDE = np.array([np.random.default_rng(seed).permutation(60) < 30 for seed in range(20)])


def population(people, seed):
    """The diagnosis shows in the mean rate, so it can be guessed for anyone."""
    rng = np.random.default_rng(seed)
    cell = rng.integers(2, size=people)
    return Respondents(
        {"mean_rate": rng.normal(72 + 10 * cell, 6), "resting_rate": rng.normal(62, 7, people)}, {"Diagnosis": cell}
    )


REAL = population(60, 99)


def attack(publish):
    published = [publish(REAL.where(members), seed) for seed, members in enumerate(INSIDE)]
    attacks = RecordAttacks(list(map(str, range(60))), REQUEST, REAL, INSIDE, published)
    return attacks.membership(), attacks.singling_out(), attacks.attribute()


def test_all_succeed_on_a_generator_that_copies():
    for result in attack(lambda members, seed: Published(members, [])):
        assert result.success == result.raw == 1
        assert result.beats_chance


def test_knowledge_of_the_population_is_no_leak():
    membership, singling_out, attribute = attack(lambda members, seed: Published(population(30, seed), []))
    assert attribute.success > 0.65
    for result in (membership, singling_out, attribute):
        assert not result.beats_chance
        assert result.success == pytest.approx(result.chance, abs=0.06)


def attacks_on_sums(epsilon):
    published = []
    for seed, members in enumerate(INSIDE):
        sums = Measuring(REAL.where(members), epsilon, SeededRandomness(seed))
        find(REQUEST, parts_of(REQUEST), epsilon, 0, sums)
        published.append(Published(population(30, seed), sums.published))
    return RecordAttacks(list(map(str, range(60))), REQUEST, REAL, INSIDE, published)


def test_membership_reads_the_sums_as_far_as_epsilon_lets_it():
    assert attacks_on_sums(1000).membership().low > 0.55
    assert attacks_on_sums(0.1).membership().low < best_guess_rate(0.1)


def test_someone_who_knows_everyone_else_does_far_better_and_still_within_the_guarantee():
    attacks = attacks_on_sums(2.3)
    assert attacks.membership().high < attacks.informed().success < best_guess_rate(2.3)
    assert attacks_on_sums(1000).informed().success == 1
    assert attacks_on_sums(0.1).informed().low < best_guess_rate(0.1)


def test_an_empty_output_gives_nothing_away():
    for result in attack(lambda members, seed: Published(population(0, 0), [])):
        assert not result.beats_chance
