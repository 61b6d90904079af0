"""Estimates and verdicts in plain words, the same on a page, in the terminal, in a report and on a data card."""

import math
from collections.abc import Sequence

from ..signals.registry import MEASURES
from .checks import Check, resolved
from .estimates import Estimate
from .groups import EVERYONE, Groups

LOST_IN_NOISE = "cannot be told from noise"
NO_SAFER = "Questions alone are no safer than the file: both come from the same noisy sums."
PLAN_ASSUMES = "This reads no data: it assumes usual adults, split evenly or as declared over any categories."


def amount(value: float, unit: str, significant: int = 2) -> str:
    """Rounded up. A share reads as percentage points."""
    value = 100 * value if unit == "points" else value
    digits = max(significant - 1 - math.floor(math.log10(max(value, 1e-6))), 0)
    return f"{math.ceil(value * 10**digits - 1e-9) / 10**digits:g} {unit}".strip()


def group_label(group: str, grouping: Groups) -> str:
    """`Sex=F - Sex=M` reads `Sex: F minus M`."""
    for column in grouping.columns:
        group = group.replace(f" - {column.name}=", " minus ").replace(f"{column.name}=", f"{column.name}: ")
    return "Everyone" if group == EVERYONE else group


def estimate_text(estimate: Estimate) -> str:
    """The value and its interval, whose ends are rounded outwards."""
    if estimate.value is None or (estimate.vague and estimate.statistic != "count"):
        return LOST_IN_NOISE
    times = 100 if estimate.unit == "points" else 1
    unit = "%" if estimate.statistic == "share" else f" {estimate.unit}".rstrip()
    nearer = times * min(estimate.value - estimate.low, estimate.high - estimate.value) or times * estimate.within
    most = {"count": 0, "slope": 12}.get(estimate.statistic, 3)  # a slope for each step is tiny
    digits = min(max(1 - math.floor(math.log10(max(nearer, 1e-12))), 0), most)
    scale = times * 10**digits
    ends = round(estimate.value * scale), math.floor(estimate.low * scale), math.ceil(estimate.high * scale)
    value, low, high = (f"{each / 10**digits:.{digits}f}" for each in ends)
    return f"{value}{unit} ({low} to {high})"


def check_label(check: Check) -> str:
    return check.get("label") or " against ".join(MEASURES[name].label for name in check["measure"].split(":"))


def check_unit(check: Check) -> str:
    return check.get("unit", MEASURES[check["measure"]].unit if check["measure"] in MEASURES else "")


def question_label(check: Check) -> str:
    return f"{check_label(check)} by {check['column']}" if check["column"] else check_label(check)


def precision(check: Check, finds: str = "finds", significant: int = 2) -> str:
    """Such as `±2.4 bpm` or, of a comparison, `finds 4.8 bpm`."""
    if (reached := resolved(check)) is None:
        return "no figure"
    figure = amount(reached, check_unit(check), significant)
    return f"{finds} {figure}" if "detectable" in check else f"±{figure}"


def shortfall(check: Check) -> str:
    """What is reached, what was needed, and what is in the way."""
    unit, reached, is_comparison = check_unit(check), resolved(check), "detectable" in check
    if check.get("obstacle") == "bounds":
        return f"{question_label(check)}: many people lie beyond the bounds. Leave them to be found."
    if check.get("obstacle") == "setting":
        return f"{question_label(check)}: this setting does not measure it."
    said, needed = "no usable figure", check["needed"]
    # A near miss gets more digits, so that it never reads "0.33, where 0.33 matters".
    digits = 4 if reached and needed and amount(reached, unit) == amount(needed, unit) else 2
    if reached is not None:
        said = precision(check, "could find only a difference of", digits)
    if needed:
        said += f", where {amount(needed, unit, digits)} matters"
    if check.get("guessed"):
        return f"{question_label(check)}: {said}. That is if people vary by a tenth of its range; trials will tell."
    if check.get("raw") == 0:
        return f"{question_label(check)}: {said}. The noise hides even the number of people."
    raw = ""
    if "raw" in check:
        raw = f" ({'it would find ' if is_comparison else '±'}{amount(check['raw'], unit)})"
    obstacles = {
        "people": f" There are too few people, even for the raw data{raw}.",
        "noise": f" The noise is in the way; the raw data would do{raw}.",
        "outliers": " Some people seem to lie far from all the others; bounds wide enough for them would help.",
    }
    return f"{question_label(check)}: {said}.{obstacles.get(check.get('obstacle', ''), '')}"


def shortfalls(checks: Sequence[Check]) -> list[str]:
    return [shortfall(each) for each in checks if not each["answered"]]


def answered_sentence(checks: Sequence[Check], most: int = 12) -> str:
    if missed := shortfalls(checks):
        more = " And more." if len(missed) > most else ""
        return f"Not answered: {len(missed)} of {len(checks)} questions. {' '.join(missed[:most])}{more}"
    if any(each["needed"] is None for each in checks):
        return "Every question has a figure. No verdict is given where no difference that matters was stated."
    return "Every question is answered."
