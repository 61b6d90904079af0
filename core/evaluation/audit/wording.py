"""An audit's result in plain words, the same on the page, in the terminal and in the board report."""

import math

from ...generators.setting import Setting
from ...privacy.guarantee import epsilon_text
from .canaries import TINY_DOMAIN
from .game import Audit


def bound_text(bound: float) -> str:
    """Rounded down: a lower bound is never shown as more than was proven."""
    return f"{math.floor(bound * 100) / 100:.2f}"


def verdict(audit: Audit, setting: Setting) -> str:
    claim = f"ε = {epsilon_text(audit.claimed_epsilon)} for {setting.unit.phrase}"
    found = f"with 95% confidence, the true ε is at least {bound_text(audit.lower_bound)}"
    if audit.assumes_gaussian:
        found += ", taking its Gaussian noise to be Gaussian in the tails too"
    if audit.lower_bound == 0:
        found = "it could not tell the two tables apart, so its lower bound on ε is 0"
    if (step := audit.first_step) and step.violated:
        return (
            f"The claim of {claim} does not hold: the step that finds bounds may spend "
            f"{epsilon_text(step.claimed_epsilon)}, and with 95% confidence spends at least "
            f"{bound_text(step.lower_bound)}."
        )
    if audit.violated:
        return f"The claim of {claim} does not hold: {found}."
    if not audit.could_refute:
        return f"Too few trials to test the claim of {claim}: not even a flawless test could have refuted it. Run more."
    return f"The audit found nothing against the claim of {claim}: {found}."


def details(audit: Audit, setting: Setting) -> list[str]:
    steps = ", ".join(f"{name} = {value:g}" for name, value in setting.generator.quick_options.items())
    return [
        f"{audit.trials:,} trials could at most have shown a lower bound of "
        f"{bound_text(audit.largest_possible_bound)}. An audit can refute a claim; it cannot prove one.",
        f"The generator's real code ran in one process on made-up tables with a day of {TINY_DOMAIN.minutes} minutes"
        f"{f', shortened to {steps}' if steps else ''}. The audit saw its noisy intermediate values as well as its "
        "table. A fault that needs a full-size run would be missed.",
        f"The most telling difference was {audit.canary}, judged by {audit.statistic}. That test was chosen on "
        f"separate trials, and then fired in {audit.hits:,} of {audit.counted_runs:,} runs on one table and in "
        f"{audit.false_alarms:,} on its neighbour."
        + (" The bound comes from how far those values moved on average." if audit.assumes_gaussian else ""),
    ]
