"""Where a synthetic file departs from its own estimates. It sees the file alone, so recipients may be told."""

from collections.abc import Sequence

from ...questions.estimates import Estimate, of_group
from ...questions.request import Request
from ...questions.respondents import Respondents


def matches(request: Request, estimates: Sequence[Estimate], made: Respondents) -> dict[Estimate, bool]:
    """Whether the new people give each figure that is not lost in noise. A group with nobody in it never does."""
    found = {}
    for group in request.grouping.reported:
        figures, people = of_group(estimates, group), made.where(request.grouping.members(group, made))
        for statistic in request.statistics:
            for key, plain in statistic.plain(people).items():
                if (estimate := figures.get(key)) and estimate.value is not None and not estimate.vague:
                    found[estimate] = abs(plain - estimate.value) <= statistic.tolerance(estimate, figures)
    return found
