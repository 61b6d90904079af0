"""What recipients ask, of about how many people, and how precisely. All of it is public, and typed by the steward."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from .. import limits
from ..data.curves import TACHYCARDIA_BPM
from ..data.numbers import number
from ..errors import InputError
from ..signals.measure import Measure, figures_read
from ..signals.own import own_text
from ..signals.registry import MEASURES, MINUTE_FIGURES
from ..text import remedy
from .columns import Column
from .groups import Groups, declarations, declared_text
from .statistics import STATISTICS
from .statistics.base import Question, Statistic
from .variables import Variables, entries_of, name_of

USUAL_MEASURES = "minutes,mean_rate,resting_rate"
QUESTIONS = (*STATISTICS, "changes")  # the options that ask for something
OPTIONS = (
    *QUESTIONS,
    "daily",
    "bounds",
    "covariates",
    "event",
    "groups",
    "within",
    "count",
    "split",
)  # as a generator takes them, in text


def round_figure(count: int) -> int:
    """To the nearest 5 under 100, the nearest 50 under 1,000, and so on."""
    step = 5 * 10 ** max(len(str(count)) - 2, 0)
    return max((count + step // 2) // step * step, step)


@dataclass(frozen=True, eq=False, kw_only=True)
class Request:
    """Two are equal if they ask the same, however it was typed."""

    keep: str = ""  # each of these five is a statistic's option
    pairs: str = ""
    shares: str = ""
    quartiles: str = ""
    model: str = ""
    changes: str = ""  # such as resting_rate:-14..-1:0..13. Each is a measure, and is kept
    covariates: str = ""  # declared as groups are
    event: str = ""  # the column of dates from which windows count
    daily: str = ""  # the steward's own daily measures, such as mvpa:0:600
    bounds: str = ""  # such as minutes:0:600
    groups: str = ""  # as `Groups.parse` takes them
    threshold: float = TACHYCARDIA_BPM
    within: Mapping[str, float] = field(default_factory=dict)  # the steward's own smallest differences that matter
    count: int | None = None  # the size that the steward declares. The true one is private, and is never put here
    split: str = ""  # rough shares of a column's categories, such as Sex=60,40; even where none are given
    no_file: bool = False  # estimates alone

    def __post_init__(self) -> None:
        if not self.statistics:
            raise InputError(f"No measure was chosen. Choose at least one of: {', '.join(self.variables.measures)}.")
        kept = {each.measure for each in self.questions if each.statistics == ("mean",)}
        needed = [other.text for each in self.statistics for other in each.needs]
        if lacking := [name for name in (*needed, *self.variables.bounds) if name not in kept]:
            raise InputError(f"{lacking[0]} has a pair or bounds, but is not among the measures to keep. Add it.")
        shares = {each.measure.partition("~")[0] for each in self.questions if each.unit == "points"}
        for name, wish in self.within.items():
            if name not in {*self.names, *(each.measure for each in self.questions)}:
                raise InputError(f"A precision was asked for {name}, which is not among the measures. Add it.")
            if not 0 < wish < math.inf:
                raise InputError("A precision must be a number above 0, such as 2 for ±2 bpm.")
            if wish >= 1 and name in shares:
                how = remedy(command="Write 15 points as 0.15.", page="Type fewer.")
                raise InputError(f"Shares of {name} cannot differ by {100 * wish:g} points. {how}")
        if self.count is not None and not 1 <= self.count <= limits.PLANNED_PEOPLE:
            raise InputError(f"A plan cannot be for {self.count:,} people. Give 1 to {limits.PLANNED_PEOPLE:,}.")
        if not 20 <= self.threshold <= 250:
            raise InputError(f"The threshold cannot be {self.threshold:g}. Choose from 20 to 250 bpm.")
        assert self.options  # reads the groups and their shares

    @classmethod
    def of(cls, options: Mapping[str, object], **more: Any) -> "Request":
        """From OPTIONS in text. Where no statistic is named, the usual measures are kept."""
        texts = {name: str(options[name]) for name in OPTIONS if options.get(name) is not None}
        if "keep" not in texts and not any(texts.get(name) for name in QUESTIONS if name != "pairs"):
            texts["keep"] = USUAL_MEASURES
        wishes = (entry.rpartition("=") for entry in entries_of(texts.pop("within", "")))
        within = {(name or wish).strip(): number(wish) for name, _, wish in wishes}
        if (count := texts.pop("count", "")) and not number(count).is_integer():
            raise InputError(f"The number of people cannot be '{count}'. Give a round figure, such as 200.")
        fields: dict[str, Any] = {**texts, "within": within, "count": int(number(count)) if count else None}
        return cls(**fields | more)

    @cached_property
    def options(self) -> dict[str, str]:
        """The argument of `of`, spelt in one way."""
        bounds, asked = self.variables.bounds, self.statistics
        return {
            **{name: ",".join(each.text for each in asked if each.option == name) for name in STATISTICS},
            "daily": ",".join(sorted(own_text(each) for each in self.daily_measures if each.name not in MEASURES)),
            "bounds": ",".join(f"{name}:{low:.12g}:{high:.12g}" for name, (low, high) in sorted(bounds.items())),
            "changes": ",".join(each.text for each in self.variables.changes),
            "covariates": declared_text(each.text for each in self.covariate_columns),
            "event": self.event,
            "groups": Groups.parse(self.groups).text,
            "within": ",".join(f"{name}={wish:.12g}" for name, wish in sorted(self.within.items())),
            "count": str(self.count or ""),
            "split": declared_text(
                f"{column.name}={','.join(f'{part:.12g}' for part in parts)}" for column, parts in self._split.items()
            ),
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Request) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @cached_property
    def _identity(self) -> tuple[object, ...]:
        return *self.options.values(), float(self.threshold), self.no_file

    def asks_the_same(self, other: "Request") -> bool:
        """The same figures, whatever the size and precision that each was planned for."""
        plain = [replace(each, within={}, count=None, split="", no_file=False) for each in (self, other)]
        return plain[0] == plain[1]

    @cached_property
    def variables(self) -> Variables:
        declared = ("daily", "bounds", "groups", "covariates", "changes", "event")
        plain = Variables.of(**{name: getattr(self, name) for name in declared})
        return plain.for_sources_of(measure for each in self._parsed(plain) for measure in each.measures)

    @cached_property
    def statistics(self) -> tuple[Statistic, ...]:
        return self._parsed(self.variables)

    def _parsed(self, variables: Variables) -> tuple[Statistic, ...]:
        entries = {name: entries_of(getattr(self, name)) for name in STATISTICS}
        # To keep a column of categories is to ask for their shares.
        entries["shares"] += [each for each in entries["keep"] if variables.column(each)]
        entries["keep"] = [each for each in entries["keep"] if not variables.column(each)]
        entries["keep"] += [each.measure.name for each in variables.changes]
        return tuple(each for name, kind in STATISTICS.items() for each in kind.parse(entries[name], variables))

    @cached_property
    def questions(self) -> list[Question]:
        return [question for each in self.statistics for question in each.questions(self.within)]

    @cached_property
    def measures(self) -> tuple[Measure, ...]:
        return tuple({measure.name: measure for each in self.statistics for measure in each.measures}.values())

    @property
    def names(self) -> list[str]:
        return [measure.name for measure in self.measures]

    @cached_property
    def daily_measures(self) -> tuple[Measure, ...]:
        """One for each figure that it reads and that was loaded by the day."""
        return tuple(
            self.variables.measures[name] for name in figures_read(self.measures) if name not in MINUTE_FIGURES
        )

    @cached_property
    def needs_readings(self) -> bool:
        """Whether any measure comes from heart-rate readings."""
        return any(name in MINUTE_FIGURES for name in figures_read(self.measures))

    @property
    def needs_activity(self) -> bool:
        return any(measure.needs_activity for measure in self.measures)

    @cached_property
    def grouping(self) -> Groups:
        """The groups to report by. With models alone there are none, and the columns serve only as predictors."""
        return Groups.parse(self.groups if any(each.by_group for each in self.statistics) else "")

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        """All whose categories are read."""
        return tuple(
            dict.fromkeys([*self.grouping.columns, *(one for each in self.statistics for one in each.columns)])
        )

    @cached_property
    def covariate_columns(self) -> tuple[Column, ...]:
        """Those that a question uses, and that `groups` does not declare already. No other goes out."""
        used = (each for each in self.variables.covariates if each in self.columns or name_of(each) in self.names)
        return tuple(each for each in used if each not in Groups.parse(self.groups).columns)

    @cached_property
    def facts(self) -> tuple[Column, ...]:
        """The columns that it reads from the table of people."""
        dates = (each.event for each in self.variables.changes if each.event)
        return tuple(dict.fromkeys([*self.columns, *self.covariate_columns, *dates]))

    @property
    def would_use_delta(self) -> bool:
        return any(each.would_use_delta for each in self.statistics)

    def category_shares(self, column: Column) -> list[float]:
        """Of each category, `other` last, as declared."""
        parts = self._split.get(column, [1.0] * (len(column.categories) - 1))
        return [*(part / sum(parts) for part in parts), 0.0]

    @cached_property
    def _split(self) -> dict[Column, list[float]]:
        found, declared = {}, Groups.parse(self.groups).columns
        for name, _, listed in (text.rpartition("=") for text in declarations(self.split)):
            column = next((each for each in declared if each.is_named(name)), None)
            parts = [number(part.strip(" %")) for part in listed.split(",")]
            if not column or len(parts) != len(column.categories) - 1 or not all(0 < part < math.inf for part in parts):
                raise InputError(
                    f"'{name}={listed}' does not split a column that has groups. Give a share above 0 for each of its "
                    "categories, as in Sex=60,40."
                )
            found[column] = parts
        return {column: found[column] for column in self.grouping.columns if column in found}

    def only(self, statistics: Iterable[Statistic]) -> "Request":
        """The request for just these statistics, with the bounds, wishes and changes that they use."""
        wanted = list(statistics)
        kept = [each for each in wanted if all(other in wanted for other in each.needs)]
        asked = {question.measure for each in kept for question in each.questions({})}
        named = asked | {measure.name for each in kept for measure in each.measures}
        options: dict[str, Any] = {
            name: ",".join(each.text for each in kept if each.option == name) for name in STATISTICS
        }
        means = entries_of(options["keep"])
        bounds = ",".join(each for each in entries_of(self.options["bounds"]) if each.partition(":")[0] in means)
        within = {name: wish for name, wish in self.within.items() if name in named}
        changes = ",".join(each.text for each in self.variables.changes if each.measure.name in named)
        return replace(self, **options, bounds=bounds, within=within, changes=changes, event=changes and self.event)

    def by(self, columns: Iterable[Column]) -> "Request":
        """With groups by these columns alone."""
        wanted = set(columns)
        kept = Groups(tuple(each for each in self.grouping.columns if each in wanted))
        split = (
            text
            for text in declarations(self.options["split"])
            if any(column.is_named(text.rpartition("=")[0]) for column in kept.columns)
        )
        # A column that a question reads stays declared, as a covariate.
        read = (one for each in self.statistics for one in each.columns if one.values and one not in wanted)
        covariates = declared_text(each.text for each in dict.fromkeys([*self.variables.covariates, *read]))
        wanted |= {one for each in self.statistics for one in each.columns if one.cuts}
        groups = declared_text(each.text for each in Groups.parse(self.groups).columns if each in wanted)
        return replace(self, groups=groups, covariates=covariates, split=declared_text(split))
