"""Answers the recipients' questions in one noisy sum, then makes new people who match the answers.

Privacy: pure ε-DP (δ = 0), by the K-norm mechanism; no accountant is needed.
- Neighbours: one whole person, with all their days and facts, added or removed.
- Measured: `questions.moments`, which states the sensitivity, and spends all of ε.
- All else is post-processing of the estimates, the number of people included. The number of days is an option. No id
  or date is measured, and wear time only where it is a question.
"""

from importlib import import_module
from types import MappingProxyType

from ... import limits
from ...errors import InputError
from ...measures.registry import MEASURES
from ...privacy.randomness import Randomness
from ...privacy.units import Unit
from ...questions.answerable import checked_without_noise
from ...questions.estimates import answer
from ...questions.planner import forecast
from ...questions.questions import Questions
from ...questions.wording import precision_text
from ...text import listed
from ..base import Generator, Output, Plan, Progress, Rows
from ..invented.size import SIZE_OPTIONS, check_size, days_to_make, people_to_make
from ..options import THRESHOLD


class Patients(Generator):
    name = "patients"
    label = "New people who answer your questions"
    summary = "Answers chosen questions with error bars, and makes new people who match. Its ε covers a whole person."
    version = 2
    units = (Unit.PERSON,)
    options = (*SIZE_OPTIONS, THRESHOLD)
    takes_questions = True
    quick_options = MappingProxyType({"days": 2})

    def check(self, plan: Plan) -> None:
        check_size(plan)
        if "day_variation" in _questions(plan).names and plan.options["days"] == 1:
            raise InputError("Day-to-day variation needs at least two days for each new person. Ask for more days.")

    def warm_up(self) -> None:
        import_module(".people", __name__)

    def generate(self, rows: Rows, plan: Plan, randomness: Randomness, progress: Progress) -> Output:
        from .people import cell_counts, make_people  # loads SciPy, which listing the generators must not

        questions = _questions(plan)
        estimates = answer(questions, rows.respondents(questions), plan.epsilon, randomness)
        made = make_people(questions, estimates, plan, randomness.public("new people"), progress)
        _, notes = people_to_make(cell_counts(questions, estimates).sum(), plan)
        return Output(rows=made, epsilon=plan.epsilon, notes=notes, estimates=tuple(estimates))

    def expected_seconds(self, plan: Plan, rows: int) -> float:
        made = plan.options["people"] * days_to_make(plan) * plan.domain.minutes or rows
        fitting = 0.15 * len(_questions(plan).measures) * len(_questions(plan).groups.cells) ** 0.5
        return fitting + rows * 1e-7 + min(made, limits.MAX_MADE_PERSON_DAYS * plan.domain.minutes) * 3e-7

    def invents(self, plan: Plan) -> set[str]:
        return set(MEASURES) - set(_questions(plan).names)

    def unprotected(self, plan: Plan) -> list[str]:
        questions = _questions(plan)
        by_group = ["What is true of each declared category as a whole."] * bool(questions.groups.columns)
        return by_group + checked_without_noise(questions)

    def cautions(self, plan: Plan) -> list[str]:
        questions = _questions(plan)
        kept = (f"{each.label} ({each.bounds[0]:g} to {each.bounds[1]:g} {each.unit})" for each in questions.measures)
        return [
            "These people are invented: no row is a real person's. Only numbers of people, and the mean and the spread "
            "across people of these measures, come from the data, each clipped to its bounds: "
            f"{listed(kept, len(MEASURES))}.",
            "All else comes from a fixed model and must not be analysed: other measures, times of day, single days, "
            "and how any two measures relate, unless their correlation is among the estimates.",
            "Take figures and their intervals from the estimates. Intervals and tests computed on the synthetic people "
            "leave out the noise, so they are too narrow and find differences that are not there.",
            f"Minutes and episodes are those above {questions.threshold:g} bpm in the time that devices were worn, "
            "not in 24 hours. Synthetic days have gaps in wear too.",
        ]

    def advice(self, plan: Plan, people: int) -> str | None:
        lost = [each for each in forecast(_questions(plan), max(people, 1), plan.epsilon) if each.says_nothing]
        return f"{precision_text(lost[0])} Choose a larger ε, fewer questions or more people." if lost else None


def _questions(plan: Plan) -> Questions:
    assert plan.questions
    return plan.questions
