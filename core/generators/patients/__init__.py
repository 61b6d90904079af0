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
from ..base import Generator, Output, Parameters, RunProgress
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

    def check(self, params: Parameters) -> None:
        check_size(params)
        Calendar.of(_request(params), days_to_make(params))
        if "day_variation" in _request(params).names and params.options["days"] == 1:
            raise InputError("Day-to-day variation needs at least two days for each new person. Ask for more days.")

    def first_step(self, params: Parameters) -> tuple[int, float] | None:
        located = [measure for each in _request(params).statistics for measure in each.located]
        return (1 + len(rounds(located, 0)), (COUNT_SHARE + MOST_SHARE) * params.epsilon) if located else None

    def warm_up(self) -> None:
        import_module(".people", __name__)

    def generate(self, rows: PersonDays, params: Parameters, randomness: Randomness, progress: RunProgress) -> Output:
        from .people import cell_counts, make_people  # loads SciPy, which listing the generators must not

        request = _request(params)
        found = findings(request, respondents(request, rows), params.epsilon, randomness, params.delta)
        made, estimates = (
            make_people(request, found, params, randomness.public("new people"), progress),
            found.estimates,
        )
        _, notes = people_to_make(cell_counts(request.grouping.tables[0], estimates).sum(), params)
        return Output(rows=made, epsilon=params.epsilon, delta=params.delta, notes=notes, estimates=tuple(estimates))

    def expected_seconds(self, params: Parameters, rows: int) -> float:
        made = params.options["people"] * days_to_make(params) * params.domain.minutes or rows
        fitting = 0.15 * len(_request(params).measures) * len(_request(params).grouping.tables[0].cells) ** 0.5
        if not _request(params).needs_readings:
            return fitting
        return fitting + rows * 1e-7 + min(made, limits.MAX_MADE_PERSON_DAYS * params.domain.minutes) * 3e-7

    def invents(self, params: Parameters) -> set[str]:
        return set(MINUTE_MEASURES) - set(_request(params).names)

    def unprotected(self, params: Parameters) -> list[str]:
        request = _request(params)
        by_group = ["What is true of each declared category as a whole."] if request.grouping.columns else []
        return by_group + checked_without_noise(request)

    def cautions(self, params: Parameters) -> list[str]:
        request = _request(params)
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

    def advice(self, params: Parameters, people: int) -> str | None:
        missed = [each for each in typical(_request(params), max(people, 1), params.epsilon) if not each["answered"]]
        return f"To expect: {shortfall(missed[0])}" if missed else None


def _request(params: Parameters) -> Request:
    assert params.request
    return params.request
