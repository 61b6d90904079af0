"""A row for each person and day, and a column for each daily figure. Every measure is computed from this table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from ..arrays import Flags, Floats, Ints, ratio


@dataclass(frozen=True, eq=False)
class PersonDays:
    """Ordered by person and day. `ids` is the roster: it may name people who have no row."""

    ids: tuple[str, ...]
    person: Ints  # index into ids
    day: Ints  # its real place in time, as `data.clock` counts. It is private, and never part of what goes out
    figures: Mapping[str, Floats]  # NaN where a day has none
    about: Sequence[Mapping[str, str]]  # the facts of each person on the roster
    declared: Mapping[str, str] = field(default_factory=dict)  # the steward's own figures, as `signals.own` writes them

    @classmethod
    def unnamed(cls, people: int, person: Ints, day: Ints, figures: Mapping[str, Floats]) -> "PersonDays":
        return cls(("",) * people, person, day, figures, [{}] * people)

    @classmethod
    def concat(cls, parts: Sequence["PersonDays"]) -> "PersonDays":
        """Stack tables that hold different people, in this order."""
        offsets = np.cumsum([0, *(part.people for part in parts)]).tolist()
        names = dict.fromkeys(name for part in parts for name in part.figures)
        return cls(
            tuple(name for part in parts for name in part.ids),
            np.concatenate([part.person + offset for part, offset in zip(parts, offsets, strict=False)]),
            np.concatenate([part.day for part in parts]),
            {name: np.concatenate([part.column(name) for part in parts]) for name in names},
            [own for part in parts for own in part.about],
        )

    @classmethod
    def joined(cls, ids: Sequence[str], parts: Sequence["PersonDays"]) -> "PersonDays":
        """Merge tables onto the roster `ids`, without facts. Where two have a value for one cell, the first wins."""
        place = {name: index for index, name in enumerate(ids)}

        def keys(part: PersonDays) -> Ints:
            return ((np.array([place[name] for name in part.ids], np.int64) << 32) + 2**31)[part.person] + part.day

        rows = np.zeros(0, np.int64)
        for part in parts:  # one at a time, since each may have millions of rows
            rows = np.append(rows, keys(part))
            rows.sort(kind="stable")
            rows = rows[np.diff(rows, prepend=-1) > 0]
        figures = {name: np.full(len(rows), np.nan) for part in parts for name in part.figures}
        for part in reversed(parts):
            row = np.searchsorted(rows, keys(part))
            for name, column in part.figures.items():
                known = ~np.isnan(column)
                figures[name][row[known]] = column[known]
        declared = {name: text for part in parts for name, text in part.declared.items()}
        return cls(tuple(ids), (rows >> 32).astype(np.int32), rows % 2**32 - 2**31, figures, [{}] * len(ids), declared)

    def __len__(self) -> int:
        return len(self.day)

    def __getitem__(self, figure: str) -> Floats:
        return self.figures[figure]

    def column(self, figure: str) -> Floats:
        """The figure's column, or all NaN if the table lacks it."""
        return self.figures[figure] if figure in self.figures else np.full(len(self), np.nan)

    @property
    def people(self) -> int:
        return len(self.ids)

    @property
    def present(self) -> tuple[str, ...]:
        """Those on the roster who have a row."""
        return tuple(self.ids[place] for place in np.flatnonzero(np.bincount(self.person)).tolist())

    def spans(self) -> list[slice]:
        """The rows of each person on the roster."""
        return [slice(*ends) for ends in pairwise(np.searchsorted(self.person, np.arange(self.people + 1)).tolist())]

    def where(self, keep: Flags | Ints | slice) -> "PersonDays":
        """Some of the rows, with the same roster."""
        figures = {name: column[keep] for name, column in self.figures.items()}
        return replace(self, person=self.person[keep], day=self.day[keep], figures=figures)

    def only(self, ids: Iterable[str]) -> "PersonDays":
        """These people alone. An id that is not on the roster is ignored."""
        wanted = set(ids)
        return self.of_people(np.array([name in wanted for name in self.ids], bool))

    def of_people(self, kept: Flags) -> "PersonDays":
        """Only some people. `kept` has a flag for each person on the roster."""
        rows, places = self.where(kept[self.person]), np.flatnonzero(kept).tolist()
        return replace(
            rows,
            ids=tuple(self.ids[place] for place in places),
            person=(np.cumsum(kept, dtype=np.int32) - 1)[rows.person],
            about=[self.about[place] for place in places],
        )

    # These take a value for each row and give one for each person. Days with NaN are left out.

    def total(self, daily: Floats | Ints | Flags) -> Floats:
        return np.bincount(self.person, np.nan_to_num(daily), self.people).astype(float)

    def mean(self, daily: Floats) -> Floats:
        return ratio(self.total(daily), self.total(~np.isnan(daily)))

    def deviation(self, daily: Floats) -> Floats:
        """Each person's standard deviation, or NaN with fewer than two days."""
        squares = (daily - self.mean(daily)[self.person]) ** 2
        return np.sqrt(ratio(self.total(squares), self.total(~np.isnan(daily)) - 1))
