"""What recipients need to learn and how precisely, and whether some estimates tell them that."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from typing_extensions import TypedDict

from ..data.curves import TACHYCARDIA_BPM
from ..errors import InputError
from ..generators.setting import Setting
from ..measures.measure import Measure
from ..measures.registry import MEASURES
from ..questions.columns import Column
from ..questions.estimates import Estimate, is_noise
from ..questions.groups import EVERYONE, group_name
from ..questions.questions import Questions, pair_name
from ..questions.wording import margin_text

HEADROOM = 1.25  # real groups are uneven and intervals vary, so a plan aims this much finer than is needed
CORRELATION_WITHIN = 0.5


class Check(TypedDict):
    """One question of a request: a measure's mean, for everyone or in each category of a column; or a correlation."""

    measure: str
    column: str  # empty for everyone
    needed: float  # half the width of a 95% interval
    within: float | None  # the same as found, for the worst category; None where there is no usable figure
    answered: bool


@dataclass(frozen=True, kw_only=True)
class StudyRequest:
    """The texts are those that `Questions.of` takes."""

    keep: str
    pairs: str = ""
    bounds: str = ""
    groups: str = ""
    threshold: float = TACHYCARDIA_BPM
    within: Mapping[str, float] = field(default_factory=dict)  # wished precision, by measure
    no_file: bool = False  # estimates alone

    def __post_init__(self) -> None:
        for name, wish in self.within.items():
            if name not in self.questions.names:
                raise InputError(f"A precision was asked for {name}, which is not among the measures. Add it.")
            if not 0 < wish < math.inf:
                raise InputError("A precision must be a number above 0, such as 2 for ±2 bpm.")
        self.setting(1)  # refuses what cannot be measured

    @classmethod
    def of(cls, questions: Questions) -> "StudyRequest":
        """These questions, at the usual precision."""
        keep, pairs, bounds, groups = questions.to_options().values()
        return cls(keep=keep, pairs=pairs, bounds=bounds, groups=groups, threshold=questions.threshold)

    @cached_property
    def questions(self) -> Questions:
        return Questions.of(
            self.keep, pairs=self.pairs, bounds=self.bounds, groups=self.groups, threshold=self.threshold
        )

    def setting(self, epsilon: float) -> Setting:
        return Setting.of("patients", epsilon, options={**self.questions.to_options(), "threshold": self.threshold})

    def needed(self, measure: Measure) -> float:
        """Without a wish, a plan aims at half the usual spread between people, or in groups at all of it."""
        return self.within.get(measure.name, HEADROOM * measure.usual[1] * (1 if self.groups else 0.5))

    def checked(self, measure: Measure, column: Column | None, within: float | None) -> Check:
        return _check(measure.name, column.name if column else "", self.needed(measure), within)

    def checked_pair(self, pair: tuple[Measure, Measure], within: float | None) -> Check:
        return _check(pair_name(pair), "", CORRELATION_WITHIN, within)

    def check(self, measured: Questions | None, estimates: Iterable[Estimate]) -> list[Check]:
        """Against the estimates of what was `measured`. It sees no data, so recipients may be told."""
        found = {}
        if measured and measured.threshold == self.threshold:
            usable = (each for each in estimates if each.statistic in ("mean", "correlation"))
            found = {(each.measure, each.group): each.within for each in usable if not is_noise(each, measured)}

        def within(name: str, column: Column | None) -> float | None:
            if column and not (measured and column in measured.groups.columns):
                return None
            groups = [group_name({column.name: each}) for each in column.categories[:-1]] if column else [EVERYONE]
            widest = max(found.get((name, group), math.inf) for group in groups)
            return widest if widest < math.inf else None

        questions = self.questions
        return [
            *(
                self.checked(measure, column, within(measure.name, column))
                for measure in questions.measures
                for column in (None, *questions.groups.columns)
            ),
            *(self.checked_pair(pair, within(pair_name(pair), None)) for pair in questions.pairs),
        ]


def _check(measure: str, column: str, needed: float, within: float | None) -> Check:
    answered = within is not None and within <= needed
    return Check(measure=measure, column=column, needed=needed, within=within, answered=answered)


def request_for(setting: Setting, request: StudyRequest | None) -> StudyRequest | None:
    """What a setting is held to: the study's request or, without one, its own questions."""
    return request or (StudyRequest.of(setting.questions) if setting.questions else None)


def measure_label(check: Check) -> str:
    first, *second = (MEASURES[name].label for name in check["measure"].split(":"))
    return f"{first} against {second[0].lower()}" if second else first


def question_label(check: Check) -> str:
    return measure_label(check) + f" by {check['column']}" * bool(check["column"])


def margin(check: Check, within: float) -> str:
    measure = MEASURES.get(check["measure"])
    return margin_text(within, measure) if measure else f"±{math.ceil(within * 100 - 1e-9) / 100:g}"


def shortfalls(checks: Sequence[Check]) -> list[str]:
    """A sentence on each question that is not answered."""
    return [
        f"{question_label(each)}: "
        + (
            "no usable figure."
            if each["within"] is None
            else f"{margin(each, each['within'])}, where {margin(each, each['needed'])} is needed."
        )
        for each in checks
        if not each["answered"]
    ]


def answered_sentence(checks: Sequence[Check], most: int = 12) -> str:
    if not (missed := shortfalls(checks)):
        return "Every question is answered."
    return " ".join(
        [
            f"Not answered: {len(missed)} of {len(checks)} questions.",
            *missed[:most],
            *["And more."] * (len(missed) > most),
        ]
    )
