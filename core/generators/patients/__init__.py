"""Answers the recipients' questions by noisy sums, then makes new people who match the answers.

Privacy: pure ε-DP, by the K-norm and Laplace mechanisms; (ε, δ)-DP where a model takes Gaussian noise.
- Neighbours: one whole person, with all their days and facts, added or removed.
- Measured: `questions.measuring`, which states the argument. A small share of ε finds bounds, and the rest answers.
- All else is post-processing of those sums, the number of people included. The number of days is an option. No id
  or date is measured, and wear time only where it is a question.
"""

from importlib import import_module
from types import MappingProxyType

from ... import limits
from ...data.person_days import PersonDays
from ...errors import InputError
from ...privacy.randomness import Randomness
from ...privacy.units import Unit
from ...questions.answerable import checked_without_noise
from ...questions.bounds import COUNT_SHARE, MOST_SHARE, rounds
from ...questions.measuring import respondents
from ...questions.planner import findings, typical
from ...questions.request import Request
from ...questions.wording import shortfall
from ...signals.registry import MINUTE_MEASURES
from ..base import Generator, Output, Plan, Progress
from ..invented.size import SIZE_OPTIONS, check_size, days_to_make, people_to_make
from ..options import THRESHOLD
from .windows import Calendar


class Patients(Generator[PersonDays]):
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
        Calendar.of(_request(plan), days_to_make(plan))
        if "day_variation" in _request(plan).names and plan.options["days"] == 1:
            raise InputError("Day-to-day variation needs at least two days for each new person. Ask for more days.")

    def first_step(self, plan: Plan) -> tuple[int, float] | None:
        located = [measure for each in _request(plan).statistics for measure in each.located]
        return (1 + len(rounds(located, 0)), (COUNT_SHARE + MOST_SHARE) * plan.epsilon) if located else None

    def warm_up(self) -> None:
        import_module(".people", __name__)

    def generate(self, rows: PersonDays, plan: Plan, randomness: Randomness, progress: Progress) -> Output:
        from .people import cell_counts, make_people  # loads SciPy, which listing the generators must not

        request = _request(plan)
        found = findings(request, respondents(request, rows), plan.epsilon, randomness, plan.delta)
        made, estimates = make_people(request, found, plan, randomness.public("new people"), progress), found.estimates
        _, notes = people_to_make(cell_counts(request.grouping.tables[0], estimates).sum(), plan)
        return Output(rows=made, epsilon=plan.epsilon, delta=plan.delta, notes=notes, estimates=tuple(estimates))

    def expected_seconds(self, plan: Plan, rows: int) -> float:
        made = plan.options["people"] * days_to_make(plan) * plan.domain.minutes or rows
        fitting = 0.15 * len(_request(plan).measures) * len(_request(plan).grouping.tables[0].cells) ** 0.5
        if not _request(plan).needs_readings:
            return fitting
        return fitting + rows * 1e-7 + min(made, limits.MAX_MADE_PERSON_DAYS * plan.domain.minutes) * 3e-7

    def invents(self, plan: Plan) -> set[str]:
        return set(MINUTE_MEASURES) - set(_request(plan).names)

    def unprotected(self, plan: Plan) -> list[str]:
        request = _request(plan)
        by_group = ["What is true of each declared category as a whole."] if request.grouping.columns else []
        return by_group + checked_without_noise(request)

    def cautions(self, plan: Plan) -> list[str]:
        request = _request(plan)
        about_minutes = (
            f"Minutes and episodes are those above {request.threshold:g} bpm in the time that devices were worn, "
            "not in 24 hours. Synthetic days have gaps in wear too."
        )
        return [
            "These people are invented: no row is a real person's. Only numbers of people, the estimates on these, and "
            "the rough level and spread of their measures "
            f"come from the data: {'; '.join(each.label for each in request.statistics)}.",
            "All else comes from a fixed model and must not be analysed: other measures, times of day, single days, "
            "and any median, share or relation that is not among the estimates.",
            "Take figures and their intervals from the estimates. Intervals and tests computed on the synthetic people "
            "leave out the noise, so they are too narrow and find differences that are not there.",
            *([about_minutes] if request.needs_readings else []),
        ]

    def advice(self, plan: Plan, people: int) -> str | None:
        missed = [each for each in typical(_request(plan), max(people, 1), plan.epsilon) if not each["answered"]]
        return f"To expect: {shortfall(missed[0])}" if missed else None


def _request(plan: Plan) -> Request:
    assert plan.request
    return plan.request
