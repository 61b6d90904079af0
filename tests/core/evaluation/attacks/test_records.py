import numpy as np
import pytest

from core.evaluation.attacks.records import Published, RecordAttacks
from core.privacy.guarantee import best_guess_rate
from core.privacy.randomness import SeededRandomness
from core.questions.moments import Respondents, noisy_moments
from core.questions.questions import Questions

QUESTIONS = Questions.of("mean_rate,resting_rate", groups="Diagnosis=A,B")
INSIDE = np.array([np.random.default_rng(seed).permutation(60) < 30 for seed in range(20)])


def population(people, seed):
    """The diagnosis shows in the mean rate, so it can be guessed for anyone."""
    rng = np.random.default_rng(seed)
    cell = rng.integers(2, size=people)
    return Respondents({"mean_rate": rng.normal(72 + 10 * cell, 6), "resting_rate": rng.normal(62, 7, people)}, cell)


REAL = population(60, 99)


def attack(publish):
    published = [publish(REAL.where(members), seed) for seed, members in enumerate(INSIDE)]
    attacks = RecordAttacks(list(map(str, range(60))), QUESTIONS, REAL, INSIDE, published)
    return attacks.membership(), attacks.singling_out(), attacks.attribute()


def test_all_succeed_on_a_generator_that_copies():
    for result in attack(lambda members, seed: Published(members)):
        assert result.success == result.raw == 1
        assert result.beats_chance


def test_knowledge_of_the_population_is_no_leak():
    membership, singling_out, attribute = attack(lambda members, seed: Published(population(30, seed)))
    assert attribute.success > 0.65
    for result in (membership, singling_out, attribute):
        assert not result.beats_chance
        assert result.success == pytest.approx(result.chance, abs=0.06)


def test_membership_reads_the_sums_as_far_as_epsilon_lets_it():
    def success(epsilon):
        def publish(members, seed):
            return Published(population(30, seed), noisy_moments(QUESTIONS, members, epsilon, SeededRandomness(seed)))

        return attack(publish)[0]

    assert success(1000).low > 0.55
    assert success(0.1).low < best_guess_rate(0.1)


def test_an_empty_output_gives_nothing_away():
    for result in attack(lambda members, seed: Published(population(0, 0))):
        assert not result.beats_chance
