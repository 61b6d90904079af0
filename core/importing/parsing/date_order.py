"""Whether the day or the month comes first. It is one choice for a whole file, so no row may quietly change it."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Ints
from ...data.clock import SECONDS_A_DAY, day_text
from ...text import remedy
from ..options import DAY_FIRST, MONTH_FIRST
from ..problems import Ambiguity, AmbiguityError, RefusalError
from .times import DATE_ONLY, Times


@dataclass(frozen=True)
class Ordered:
    times: Times
    order: str | None = None  # None where it made no difference
    stated: bool = False
    contradicted: bool = False  # some dates fit only the other order, and are now unusable

    @property
    def choices(self) -> list[str]:
        source = "stated" if self.stated else "proposed from the whole file"
        return [f"Dates were read {self.order.replace('-', ' ')}, as {source}."] if self.order else []

    @property
    def warnings(self) -> list[str]:
        return ["Dates that fit only the other order of day and month were dropped."] if self.contradicted else []


def in_order(
    times: Times,
    stated: str | None,
    *,
    usual: str | None = None,
    person: Ints | None = None,
    preview: tuple[tuple[str, ...], ...] = (),
) -> Ordered:
    """Settle the order: as stated, else as unambiguous dates show, else as is `usual`. Failing that, ask."""
    if times.day_first is None:
        return Ordered(times)
    orders = {MONTH_FIRST: Times(times.second, times.offset), DAY_FIRST: Times(times.day_first, times.offset)}
    month, day = orders[MONTH_FIRST].usable, orders[DAY_FIRST].usable
    proofs = {MONTH_FIRST: month & ~day, DAY_FIRST: day & ~month}
    shown = {order for order, rows in proofs.items() if rows.any()}
    if stated:
        if shown and stated not in shown:
            raise RefusalError(
                f"Some of its dates are not {stated.replace('-', ' ')}, as was stated, and none shows that order. "
                + remedy(command="Change or leave out --date-order", page="Press Load again and give the other answer")
                + ", or correct the dates."
            )
        return Ordered(orders[stated], stated, stated=True, contradicted=len(shown) > 1)
    open_rows = month & day & (times.second != times.day_first)
    if usual and usual not in shown and open_rows.any():
        people = np.zeros(len(day), np.int32) if person is None else person
        if not np.isin(people[open_rows], people[month != day]).all():  # alone, they would be read as usual
            shown.add(usual)
    if len(shown) == 1:
        return Ordered(orders[order := shown.pop()], order)
    if not shown and not open_rows.any():
        return Ordered(orders[MONTH_FIRST])
    labels = {order: f"{order.replace('-', ' ').capitalize()}: {_span(read)}" for order, read in orders.items()}
    cause = "Some dates suggest one order and some the other." if shown else "The dates fit both orders."
    question = f"{cause} Does the day or the month come first?"
    raise AmbiguityError(Ambiguity("date_order", question, dict(sorted(labels.items())), preview))


def deciding_rows(times: Times, person: Ints) -> Ints:
    """Some rows from which `in_order` decides as it would from all: one of each kind for each person, and the ends."""
    month, day = times.second, times.second if times.day_first is None else times.day_first
    kind = 8 * (person + 1) + 4 * (month > DATE_ONLY) + 2 * (day > DATE_ONLY) + (month != day)
    rows = np.full(kind.max(initial=0) + 1, -1)
    rows[kind] = np.arange(len(kind))
    usable = [(each, np.flatnonzero(each > DATE_ONLY)) for each in (month, day)]
    ends = [own[end(each[own])] for each, own in usable if len(own) for end in (np.argmin, np.argmax)]
    return np.append(rows[rows >= 0], np.array(ends, np.int64))


def _span(times: Times) -> str:
    days = times.second[times.usable] // SECONDS_A_DAY
    first, last = day_text(days.min()), day_text(days.max())
    return first if first == last else f"{first} to {last}"
