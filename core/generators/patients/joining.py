"""Giving new people their facts, so that figures across groups match too. Post-processing: no reading is seen here.

Each cell's people match its own figures already. Slopes, everyone's quartiles and the groups of a second table depend
on all people at once. So in each round a person is offered some variants of themselves, with another candidate's days
or with one fact changed, and takes the one that best cancels the others' misses.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...questions.bounds import Scale
from ...questions.columns import Column
from ...questions.estimates import PEOPLE, of_group
from ...questions.estimating import Findings
from ...questions.groups import EVERYONE, group_name
from ...questions.request import Request
from ...questions.respondents import Respondents
from ...questions.variables import name_of
from .fitting import Fitted, guides

_ROUNDS, _PLAIN_ROUNDS = 16, 8  # after the plain ones, what stays missed is eased, so that it harms no other figure
_VARIANTS, _MOST_VARIED = 8, 1500  # for each person, and people in a round
_STEP = 0.7  # by which a number is varied, in deviations between people
_CLOSE = 0.2  # a miss that is as good as none, in standard errors
_EVERYONE_WEIGHT = 2.0  # against a group


@dataclass(frozen=True, eq=False)
class _People:
    candidate: Ints  # a place in all cells' pools, one after the other
    facts: Respondents

    def where(self, rows: Ints) -> "_People":
        return _People(self.candidate[rows], self.facts.where(rows))


class Joining:
    def __init__(self, request: Request, findings: Findings, cells: Sequence[Fitted], rng: np.random.Generator) -> None:
        self._request, self._findings, self._cells, self._rng = request, findings, cells, rng
        self._figures = {group: of_group(findings.estimates, group) for group in request.grouping.reported}
        self._starts = np.cumsum([0, *(len(cell.pool) for cell in cells)])
        self._lived = {name: np.concatenate([cell.values[name] for cell in cells]) for name in cells[0].values}
        self._numbers = {name_of(each): each for each in request.covariate_columns if each.range}
        self._free = [each for each in request.columns if each not in request.grouping.tables[0].columns]

    def people(self, groups: Sequence[Mapping[str, str]]) -> tuple[list[Ints], list[dict[str, str]]]:
        """Who is taken from each cell's pool, and everyone's facts. `groups` is each person's cell."""
        people = self._first(groups)
        if self._free or self._numbers or not all(each.shares_sum for each in self._request.statistics):
            for done in range(_ROUNDS):
                people, is_close = self._improved(people, easing=done >= _PLAIN_ROUNDS)
                if is_close:
                    break
        cell = self._cell_of(people.candidate)
        chosen = [people.candidate[cell == place] - start for place, start in enumerate(self._starts[:-1])]
        return chosen, [self._about(people.facts, person) for person in range(len(groups))]

    def _first(self, groups: Sequence[Mapping[str, str]]) -> _People:
        rng, size = self._rng, len(groups)
        categories = {
            column.name: np.array([column.categories.index(own[column.name]) for own in groups])
            for column in self._request.grouping.tables[0].columns
        }
        for column in self._free:
            ends = np.rint(np.cumsum(self._shares(column)) * size)
            categories[column.name] = rng.permutation(np.searchsorted(ends, np.arange(size), "right"))
        values = {name: rng.normal(self._scale(name).mean, self._scale(name).deviation, size) for name in self._numbers}
        candidate = np.concatenate(
            [cell.chosen + start for cell, start in zip(self._cells, self._starts, strict=False)]
        )
        return _People(candidate, self._possible(Respondents(values, categories)))

    def _shares(self, column: Column) -> Floats:
        """Of each category: by its noisy count or share, and else as declared."""
        counts = (self._figures.get(group_name({column.name: each}), {}) for each in column.categories)
        told = [
            own.get((PEOPLE, "count")) or self._figures[EVERYONE].get((f"{name_of(column)}={category}", "share"))
            for own, category in zip(counts, column.categories, strict=True)
        ]
        shares = np.array([each.value or 0.0 if each and not each.vague else 0.0 for each in told])
        if column not in self._request.grouping.columns and (untold := [each is None for each in told[:-1]]):
            shares[:-1][untold] = max(1 - shares.sum(), 0) / max(sum(untold), 1)
        return shares / shares.sum() if shares.any() else np.array(self._request.category_shares(column))

    def _scale(self, name: str) -> Scale:
        return self._findings.scales.get(name) or Scale.expected(self._request.variables.measures[name])

    def _possible(self, facts: Respondents) -> Respondents:
        """Numbers as they are written: rounded, inside their range, and inside the person's group of that column."""
        values = {}
        for name, column in self._numbers.items():
            assert column.range
            low, high = column.range.low, column.range.high
            digits = max(math.ceil(math.log10(50 / (high - low))), 0)
            value = np.round(facts.values[name], digits)
            for cut in (each for each in self._request.columns if each.is_named(column.name)):
                place, value = facts.categories[cut.name], np.where(np.isnan(value), self._scale(name).mean, value)
                lowest = np.array([cut.range.low if cut.range else low, *cut.cuts, np.nan])
                highest = np.array([*np.subtract(cut.cuts, 0.1**digits), cut.range.high if cut.range else high, np.nan])
                value = np.clip(value, lowest[place], np.maximum(highest, lowest)[place])
            values[name] = np.clip(value, low, high)
        return Respondents(values, facts.categories)

    def _cell_of(self, candidate: Ints) -> Ints:
        return np.searchsorted(self._starts, candidate, "right") - 1

    def _with_variants(self, people: _People, varied: Ints) -> _People:
        """Everyone as they are, and then _VARIANTS of each of `varied`."""
        rng, size = self._rng, len(people.candidate)
        rows = people.where(np.concatenate([np.arange(size), np.repeat(varied, _VARIANTS)]))
        what = rng.integers(1 + len(self._numbers) + len(self._free), size=len(rows.candidate))
        what[:size] = -1
        cell = self._cell_of(rows.candidate)
        for place, (own, start) in enumerate(zip(self._cells, self._starts, strict=False)):
            some = (what == 0) & (cell == place)
            rows.candidate[some] = start + rng.choice(len(own.pool), some.sum(), p=own.weights)
        for place, name in enumerate(self._numbers, 1):
            rows.facts.values[name][what == place] += rng.normal(
                0, _STEP * self._scale(name).deviation, np.sum(what == place)
            )
        for place, column in enumerate(self._free, 1 + len(self._numbers)):
            drawn = rng.choice(len(column.categories), np.sum(what == place), p=self._shares(column))
            rows.facts.categories[column.name][what == place] = drawn
        return _People(rows.candidate, self._possible(rows.facts))

    def _misses(self, rows: _People, size: int) -> Floats:
        """By row and figure, so that a column's total over `size` people is a miss in standard errors."""
        lived = {name: values[rows.candidate] for name, values in self._lived.items()}
        table = Respondents({**lived, **rows.facts.values}, rows.facts.categories)
        columns = [np.zeros(len(rows.candidate))]
        for group, figures in self._figures.items():
            inside = self._request.grouping.members(group, table)
            if people := int(inside[:size].sum()):
                own = [one for each in self._request.statistics for one in each.misses(table, figures, people)]
                weight = (_EVERYONE_WEIGHT if group == EVERYONE else 1) / math.sqrt(people)
                columns += [weight * np.where(inside, each, 0) for each in own]
        rough = guides(table.values, self._findings.scales, self._figures[EVERYONE])
        for column in self._free:
            rough += [
                2 * ((table.categories[column.name] == place) - share)
                for place, share in enumerate(self._shares(column))
            ]
        return np.nan_to_num(np.column_stack([*columns, *(each / math.sqrt(size) for each in rough)]))

    def _improved(self, people: _People, *, easing: bool) -> tuple[_People, bool]:
        size = len(people.candidate)
        varied = self._rng.permutation(size)[:_MOST_VARIED]
        rows = self._with_variants(people, varied)
        misses = self._misses(rows, size)
        left = np.abs(misses[:size].sum(axis=0))
        if left.max() < _CLOSE:
            return people, True
        if easing:
            misses /= np.sqrt(np.maximum(left / _CLOSE, 1))
        chosen, total, cost = np.arange(size), misses[:size].sum(axis=0), (misses**2).sum(axis=1)
        taken = np.zeros(self._starts[-1], bool)
        taken[people.candidate] = True
        for place, person in enumerate(varied.tolist()):
            offered = np.array([person, *range(size + place * _VARIANTS, size + (place + 1) * _VARIANTS)])
            total -= misses[person]
            taken[people.candidate[person]] = False
            offered = offered[~taken[rows.candidate[offered]]]
            chosen[person] = offered[np.argmin(2 * (misses[offered] @ total) + cost[offered])]
            taken[rows.candidate[chosen[person]]] = True
            total += misses[chosen[person]]
        return rows.where(chosen), False

    def _about(self, facts: Respondents, person: int) -> dict[str, str]:
        about = {each.name: each.categories[facts.categories[each.name][person]] for each in self._request.columns}
        numbers = {column.name: facts.values[name][person] for name, column in self._numbers.items()}
        return about | {name: f"{value:.12g}" for name, value in numbers.items() if not np.isnan(value)}
