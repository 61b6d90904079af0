"""The two or three ways forward that a steward and a board choose between. Like the plan, they read no data."""

from dataclasses import dataclass, replace

from .. import limits
from ..privacy.guarantee import guesses_text
from .checks import Check
from .offers import HIGHEST_OFFERED, narrower
from .planner import Plan, plan, promised
from .request import Request
from .wording import check_label


@dataclass(frozen=True)
class Option:
    title: str
    request: Request
    epsilon: float
    above_limit: bool = False

    @property
    def checks(self) -> list[Check]:
        return promised(self.request, self.request.count, self.epsilon) if self.request.count else []

    def learnt(self, asked: Request) -> str:
        """What recipients would learn, out of all that they asked."""
        if not asked.count:
            return "Trials will tell"
        total = len(promised(asked, asked.count, self.epsilon))
        answered = sum(each["answered"] for each in self.checks)
        return "Every answer" if answered == total else f"{answered} of {total} answers"

    @property
    def risked(self) -> str:
        """Right guesses in 100 on whether a person took part."""
        return guesses_text(self.epsilon)


def options(request: Request, limit: float) -> list[Option]:
    """The least ε that answers, the most that the limit allows, and a narrower request, as far as each exists."""
    if limit < limits.MIN_EPSILON:
        return []
    found, planned = [], plan(request, limit)
    least = planned.epsilon or plan(request, HIGHEST_OFFERED).epsilon
    if request.count and least and least != limit:
        found.append(Option("The least that answers", request, least, above_limit=least > limit))
    found.append(Option("The most allowed", request, limit))
    if smaller := _narrower(planned):
        found.append(smaller)
    return found


def _narrower(planned: Plan) -> Option | None:
    """Always within the limit. Where dropping one thing is not enough: what can be answered for everyone."""
    if offer := next(iter(narrower(planned)), None):
        assert offer.plan.epsilon
        return Option(
            offer.text.rpartition(" (")[0].replace("Do without", "Without"), offer.plan.request, offer.plan.epsilon
        )
    if planned.epsilon or not planned.request.count:
        return None
    whole = planned.request.by(())
    missed = {each["measure"] for each in replace(planned, request=whole).checks if not each["answered"]}
    kept = [each for each in whole.statistics if missed.isdisjoint(one.measure for one in each.questions({}))]
    kept = [each for each in kept if all(other in kept for other in each.needs)]
    if kept and (smaller := plan(whole.only(kept), planned.limit)).epsilon:
        labels = " and ".join(dict.fromkeys(check_label(each).lower() for each in smaller.checks))
        return Option(f"Only {labels}, for everyone", smaller.request, smaller.epsilon)
    return None
