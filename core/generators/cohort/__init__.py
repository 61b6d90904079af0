"""Makes new people, who correspond to no one, from a few noisy statistics of a group.

Privacy: pure ε-DP (δ = 0), by the discrete Laplace mechanism and basic composition; no accountant is needed.
- Neighbours: one whole person, with all their days, added or removed.
- Measured, in measure.py, which alone reads the data: five sums over people. What a person adds to each is computed
  from their own rows, public settings and the noisy count of the first sum, then cut to whole numbers with an L1
  norm of at most 1,000. That is the sensitivity of each sum, however many days the person has.
- Budget: 0.40 ε for the mean of daily tachycardia minutes together with the number of people, 0.12 ε for how those
  minutes are spread across people, 0.13 ε for the mean rate up to the threshold, 0.12 ε for the histogram of rates,
  and 0.23 ε for the shape of the average day.
- All else is post-processing. Every divisor is the noisy number of people, and so is the size of the output unless
  an option sets it. The number of days is an option. No id, date or wear time is measured.
"""

import math
from types import MappingProxyType

import numpy as np

from ... import limits
from ...privacy.guarantee import epsilon_text
from ...privacy.randomness import Randomness
from ...privacy.units import Unit
from ...text import counted
from ..base import EPISODE_ANALYSES, Generator, Output, Plan, Progress, Rows
from ..invented.constraints import LARGEST_STEP
from ..invented.size import SIZE_OPTIONS, check_size, days_to_make, people_to_make
from ..options import THRESHOLD, Option
from .estimate import estimate
from .layout import Layout
from .measure import SHARES, measure
from .people import make_people

TOLERABLE_NOISE = 10.0  # minutes a day, as a standard deviation of the group's mean


class Cohort(Generator):
    name = "cohort"
    label = "New people (cohort)"
    summary = "Makes new people from a few noisy statistics of the group. Its ε covers a whole person."
    version = 2
    units = (Unit.PERSON,)
    options = (
        *SIZE_OPTIONS,
        THRESHOLD,
        LARGEST_STEP,
        Option(
            "minutes_cap",
            "Most tachycardia minutes counted",
            400,
            "A person whose daily average is higher counts as this many. A higher cap needs more noise. "
            "Choose it from what is known of such patients, not by looking at the data.",
            10,
            1440,
        ),
    )
    quick_options = MappingProxyType({"days": 1})

    def check(self, plan: Plan) -> None:
        check_size(plan)

    def generate(self, rows: Rows, plan: Plan, randomness: Randomness, progress: Progress) -> Output:
        layout = Layout.of(plan)
        group = estimate(measure(rows, layout, plan, randomness), layout)
        people, notes = people_to_make(group.people, plan)
        rates = make_people(people, group, layout, plan, randomness.public("new people"), progress)
        person, day, minute = np.indices(rates.shape, np.int32).reshape(3, -1)
        return Output(rows=Rows(person, day, minute, rates.ravel()), epsilon=plan.epsilon, notes=notes)

    def expected_seconds(self, plan: Plan, rows: int) -> float:
        made = plan.options["people"] * days_to_make(plan) * plan.domain.minutes or rows
        return 0.01 + rows * 5e-8 + min(made, limits.MAX_MADE_PERSON_DAYS * plan.domain.minutes) * 4e-7

    def invents(self, plan: Plan) -> set[str]:
        return {*EPISODE_ANALYSES, "peak_rate", "slow_minutes", "minute_variation", "day_variation"}

    def cautions(self, plan: Plan) -> list[str]:
        return [
            "These people are invented: no row is a real person's. Only the group's tachycardia minutes, its rates "
            "and the broad shape of its average day come from the data.",
            "Episodes, differences between days, and how a person's level relates to their tachycardia come from a "
            "fixed model and must not be analysed.",
            f"Counts of minutes above {plan.options['threshold']:g} bpm are for the time that devices were worn, not "
            f"for 24 hours. A daily average above {plan.options['minutes_cap']} minutes was counted as that many.",
            "The noise does not shrink with the number of synthetic people, so ordinary confidence intervals are too "
            "narrow. With few real people or a small ε, rates and the day's shape lean towards a generic adult's.",
        ]

    def advice(self, plan: Plan, people: int) -> str | None:
        needed = math.ceil(minutes_noise(plan, 1) / TOLERABLE_NOISE)
        if people >= needed:
            return None
        noise = minutes_noise(plan, max(people, 1))
        effect = "swamp the mean" if noise > plan.options["minutes_cap"] / 4 else f"add about ±{noise:.0f} to the mean"
        return (
            f"Too few people for ε = {epsilon_text(plan.epsilon)} for one whole person: with "
            f"{counted(people, 'person', 'people')}, noise will {effect} tachycardia minutes a day. "
            f"It takes about {needed:,} people to bring the noise down to ±{TOLERABLE_NOISE:g} minutes."
        )


def minutes_noise(plan: Plan, people: int) -> float:
    """The standard deviation of the noise in the group's mean minutes a day, where that is a quarter of the cap."""
    each_part = math.sqrt(2) * plan.options["minutes_cap"] / (SHARES["minutes"] * plan.epsilon * people)
    return each_part * math.hypot(0.25, 0.75)
