"""Which person-days each round of an attack synthesises."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from ... import limits
from ...arrays import Flags
from ...data.days import VALID_DAY_MINUTES, DaySummary, days_by_person
from ...data.person_days import PersonDays
from ...data.selection import DayChoice, Selection, select
from ...errors import InputError
from ...text import counted, listed, remedy

DEFAULT_ROUNDS = 20
MIN_MEMBERSHIP_PEOPLE = 4

Days = dict[str, tuple[int, ...]]


class TooLittleDataError(InputError):
    """The data cannot support an attack. Pages show what can still be done in its place."""


@dataclass(frozen=True)
class Rounds:
    days: Days  # all that the attacker may know of each person
    selections: tuple[Selection, ...]  # what each round synthesises
    notes: tuple[str, ...] = ()
    daily: DayChoice | None = None  # as a selection has it

    @property
    def people(self) -> tuple[str, ...]:
        return tuple(self.days)

    @property
    def inside(self) -> Flags:
        """By round and person: who is synthesised."""
        return np.array([np.isin(self.people, selection.people) for selection in self.selections])

    @property
    def known(self) -> Selection:
        """Every day that the attack reads, on its real date."""
        return Selection(
            tuple((name, day) for name, days in self.days.items() for day in sorted(days)), daily=self.daily
        )


def linkage_rounds(
    summaries: list[DaySummary],
    *,
    people: tuple[str, ...] = (),
    rounds: int = DEFAULT_ROUNDS,
    min_minutes: int = VALID_DAY_MINUTES,
) -> Rounds:
    """One valid day of each person a round. More rounds extend fewer, so their cached runs are reused.

    Even rounds take the even positions of `days` and odd rounds the odd ones. The attacker can therefore
    practise on one half without ever meeting a day that it is tested on in the other.
    """
    days, notes = _valid_days(summaries, people, rounds, min_minutes, None)
    single = [name for name, own in days.items() if len(own) < 2]
    if len(days) - len(single) < 2:
        raise TooLittleDataError(_what_is_missing(len(days), len(days) - len(single), min_minutes))
    if single:
        notes.append(f"Left out, with no second day for the attacker to know: {listed(single)}.")
    days = {name: own for name, own in days.items() if len(own) > 1}

    def targets(number: int) -> Selection:
        halves = {name: own[number % 2 :: 2] for name, own in days.items()}
        return Selection(tuple((name, half[number // 2 % len(half)]) for name, half in halves.items()), aligned=True)

    return Rounds(days, tuple(map(targets, range(rounds))), tuple(notes))


def membership_rounds(
    summaries: list[DaySummary],
    *,
    people: tuple[str, ...] = (),
    rounds: int = DEFAULT_ROUNDS,
    min_minutes: int = VALID_DAY_MINUTES,
    daily: PersonDays | None = None,
) -> Rounds:
    """A random half of the people a round, with all their valid days. The others are held out."""
    everyone = people or (daily.ids if daily else tuple(days_by_person(summaries)))
    few = np.random.default_rng(4).permutation(len(everyone))[: limits.MAX_ATTACK_PEOPLE]
    days, notes = _valid_days(summaries, tuple(everyone[place] for place in few), rounds, min_minutes, daily)
    if len(few) < len(everyone):
        notes.append(
            f"A random {len(few)} of the {len(everyone):,} people were used: a smaller crowd is the harder test."
        )
    if len(days) < MIN_MEMBERSHIP_PEOPLE:
        raise TooLittleDataError(
            f"The membership attack holds half of the people out, so it needs at least {MIN_MEMBERSHIP_PEOPLE}; "
            f"there {'is' if len(days) == 1 else 'are'} {len(days)}. Choose or load more people. {_STILL_POSSIBLE}"
        )
    notes.append(f"Each round synthesises {len(days) // 2} of the {len(days)} people and holds the others out.")

    all_in = Rounds(days, (), tuple(notes), DayChoice(people=tuple(days), min_minutes=min_minutes) if daily else None)

    def members(number: int) -> Selection:
        inside = np.random.default_rng([1, number]).permutation(len(days)) < len(days) // 2
        return all_in.known.without({name for name, chosen in zip(days, inside, strict=True) if not chosen})

    return replace(all_in, selections=tuple(map(members, range(rounds))))


def _valid_days(
    summaries: list[DaySummary], people: tuple[str, ...], rounds: int, min_minutes: int, daily: PersonDays | None
) -> tuple[Days, list[str]]:
    """Each person's valid days in a shuffled order, so that a round is not everyone's first day or a Sunday."""
    if not limits.MIN_ATTACK_ROUNDS <= rounds <= limits.MAX_ATTACK_ROUNDS:
        raise InputError(
            f"An attack cannot have {rounds:,} rounds. "
            f"Choose from {limits.MIN_ATTACK_ROUNDS} to {limits.MAX_ATTACK_ROUNDS}."
        )
    valid = select(summaries, DayChoice(people=people, min_minutes=min_minutes), all_days=True, daily=daily)
    if len(valid.people) > limits.MAX_ATTACK_PEOPLE:
        raise InputError(
            f"An attack takes at most {limits.MAX_ATTACK_PEOPLE} people, and {len(valid.people):,} were chosen. "
            f"Choose fewer {remedy(command='with --people', page='under People, behind the dataset button')}; "
            "a smaller crowd is the harder test."
        )
    if len(valid.people) * rounds > limits.MAX_ATTACK_TARGETS:
        raise InputError(
            f"{rounds} rounds of {len(valid.people)} people are more than an attack can hold. "
            f"Choose at most {limits.MAX_ATTACK_TARGETS // len(valid.people)} rounds, or fewer people."
        )
    chosen = set(valid.person_days)
    days: Days = dict.fromkeys(valid.people, ())
    notes = list(valid.notes)
    for name, own in days_by_person([each for each in summaries if (each.id, each.day) in chosen]).items():
        order = np.random.default_rng([0, zlib.crc32(name.encode())]).permutation(len(own))
        days[name] = tuple(own[index].day for index in order[: limits.MAX_ATTACK_DAYS_A_PERSON])
    if sum(map(len, days.values())) < len(chosen):
        notes.append(f"Of each longer record, a random {limits.MAX_ATTACK_DAYS_A_PERSON} days were used.")
    return days, notes


_STILL_POSSIBLE = "The audit of ε needs no data, and can still be run."


def _what_is_missing(people: int, with_two_days: int, min_minutes: int) -> str:
    if people < 2:
        return (
            "Picking someone out needs a crowd, and there is one person. "
            f"Choose or load at least two people with two days each. {_STILL_POSSIBLE}"
        )
    found = f"only {counted(with_two_days, 'person')} has" if with_two_days else "nobody here has"
    return (
        "The attacker learns a person's routine from their other days, so it needs two people with at least two "
        f"days of {min_minutes} minutes each, and {found} a second day. Load more days of the same people. "
        f"{_STILL_POSSIBLE} So can scoring, whose routine similarity shows whether one day's shape survives."
    )
