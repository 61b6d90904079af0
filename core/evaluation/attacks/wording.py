"""Attack results in plain words, the same on the page, in the terminal and in the board report."""

import math
from dataclasses import dataclass

from scipy.special import betaincinv

from ...privacy.guarantee import percent_up
from ...text import counted
from .intervals import TAIL
from .results import AttackReport, AttackResult

CAVEAT = "These are the attacks that we tried. One that fails proves nothing: a better-informed attacker may succeed."


@dataclass(frozen=True)
class Attacker:
    label: str
    method: str
    who: str  # the subject of a headline


ATTACKERS = {
    "routine": Attacker(
        "Daily routine",
        "Matches the shape of the day, with the overall level removed.",
        "Someone who knows a participant's routine",
    ),
    "habits": Attacker(
        "Usual times",
        "Knows only when each person usually wakes, goes to sleep and works out.",
        "Someone who knows a participant's usual wake, sleep and workout times",
    ),
    "level": Attacker(
        "Resting rate",
        "Matches the resting rate and the spread of rates, whatever the time of day.",
        "Someone who knows a participant's resting rate and range",
    ),
    "count": Attacker(
        "Tachycardia minutes",
        "Matches the number of tachycardia minutes alone: the very figure that is meant to be shared.",
        "Someone who knows a participant's usual tachycardia minutes",
    ),
    "wear": Attacker(
        "Hours worn",
        "Matches when, and for how long, the device was worn.",
        "Someone who knows when a participant wears the device",
    ),
    "combined": Attacker(
        "Everything combined",
        "Learns which of all these clues, and of the curve's fine texture, survive the generator.",
        "Someone who combines every clue about a participant",
    ),
    "inference": Attacker(
        "Reading off times",
        "Is told whose day it is, and reads the wake time and workout time off it. Right means within 30 minutes.",
        "Someone who knows which day is a participant's",
    ),
    "membership": Attacker(
        "Who took part",
        "Holds each candidate's real days, and tells those who were in the data from those who were held out.",
        "Someone who holds a person's real days",
    ),
    "informed": Attacker(
        "Knowing everyone else",
        "Holds everyone's real days, knows who else took part, and reads every noisy sum. This is whom ε bounds.",
        "Someone who knows all the other participants",
    ),
    "singling_out": Attacker(
        "Singling out",
        "Describes each new person narrowly, and counts the real people who alone fit such a description.",
        "Someone who searches by a new person's figures",
    ),
    "attribute": Attacker(
        "Guessing a group",
        "Knows a person's measures and other groups, and guesses the remaining one, such as a diagnosis.",
        "Someone who knows a participant's other facts",
    ),
}


def times_in(share: float) -> str:
    """A success rate in words, never rounded to 'never' or 'always'."""
    count = round(share * 100) if share in (0, 1) else min(99, max(1, round(share * 100)))
    return f"{counted(count, 'time')} in 100"


def interval_text(low: float, high: float) -> str:
    """Rounded outwards, so that it is never shown as narrower than it is."""
    return f"{math.floor(low * 100 + 1e-9)}% to {percent_up(high)}"


def headline(result: AttackResult) -> str:
    who, often = ATTACKERS[result.name].who, times_in(result.success)
    if result.name == "inference":
        guessing = times_in(result.chance)
        return f"{who} reads a wake or workout time off it {often}; guessing from others would manage {guessing}."
    if result.as_guess:
        deed = f"guesses their {result.about or 'group'}" if result.name == "attribute" else "singles a participant out"
        return f"{who} {deed} {times_in(result.success)}; for people who took no part, {times_in(result.chance)}."
    deed = "tells whether they took part" if result.name in ("membership", "informed") else "picks them out"
    return f"{who} {deed} {often}; guessing would manage {times_in(result.chance)}."


def best_success(report: AttackReport) -> float:
    """Of the attacks that identify someone, all on one scale."""
    return max(found[0] for each in report.attacks if (found := each.identifying))


def worst_harm(report: AttackReport) -> str | None:
    """What could be learnt about a participant beyond their taking part, where that is the worst finding.

    The attacker who knows everyone else is set aside: that one stands for the guarantee.
    """
    tried = [each for each in report.attacks if each.identifying and each.name != "informed"]
    worst = max(tried, key=lambda each: each.success - each.chance)
    telling = [
        each
        for each in tried
        if each.name == "attribute" and _stands_out(each) and (each is worst or each.beats_chance)
    ]
    return headline(telling[0]) if telling else None


def most_exposed(report: AttackReport) -> str | None:
    """The top score on one person. Its lower bound holds for all people at once, as one comes top by luck."""
    if not (attack := report.strongest).people:
        return None
    person, trials = attack.people[0], report.rounds
    hits = person.success * trials
    least = min(betaincinv(hits, trials - hits + 1, TAIL / report.people), person.low) if hits else 0
    top, average, surely = round(100 * person.success), round(100 * attack.success), math.floor(100 * least)
    if surely <= average:  # told as a risk, a lucky top score would seem to break the guarantee
        return f"Our attack averages {average}. Its top score on one person, {top}, may be luck alone."
    return (
        f"On the most exposed person our attack scores {top} "
        f"(at least {surely}, allowing for luck), against {average} on average."
    )


def summary(report: AttackReport) -> str:
    """All the attacks in one sentence, on one scale."""
    deed = "told who took part" if report.is_membership else "picked a participant out"
    return (
        f"The best of {counted(len(report.attacks), 'attack')} {deed} {times_in(best_success(report))} "
        f"(at most {percent_up(report.ceiling)[:-1]}, allowing for luck); "
        f"guessing manages {report.lead.chance * 100:.0f}."
    )


def finding(result: AttackResult) -> str:
    """Say in words where the result lies between chance and raw data, or that its interval is too wide to tell."""
    if result.as_guess:
        return f"{'Better' if result.beats_chance else 'No better'} than on people who took no part"
    if result.beats_chance:
        return "About as good as on raw data" if result.success >= 0.9 * result.raw else "Better than guessing"
    return "Above guessing, with a wide interval" if _stands_out(result) else "Not shown to beat guessing"


def stronger_attack(report: AttackReport) -> str | None:
    """A second sentence, where the lead attack would understate what another one achieves."""
    strongest = report.strongest
    if not _stands_out(strongest) or strongest.success <= report.lead.success + 0.02:
        return None
    doubt = "" if strongest.beats_chance else ", with a wide interval"
    return f"{ATTACKERS[strongest.name].who} does better, and is right {strongest.success:.0%} of the time{doubt}."


def _stands_out(result: AttackResult) -> bool:
    return result.beats_chance or result.success > result.chance + 0.08
