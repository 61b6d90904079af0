"""Which columns of a table hold which daily measure. The header and what the steward stated alone decide."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...signals.measure import Measure
from ...signals.own import stated_measures
from ...signals.registry import DAILY_MEASURES, SIGNAL_OF
from ...signals.signal import DailySignal
from ..options import NO_COLUMN
from ..tables import column_names as named
from ..tables.columns import stated_column

_OURA = {"averagehrv", "lowestrestingheartrate", "lowestheartrate", "totalbedtime"}
_OURA_SLEEP = ("totalsleepduration", "totalsleeptime")  # in seconds, which the names do not say


@dataclass(frozen=True)
class Chosen:
    measure: Measure
    index: int
    factor: float = 1.0

    @property
    def signal(self) -> DailySignal | None:
        signal = SIGNAL_OF.get(self.measure.name)
        return signal if isinstance(signal, DailySignal) else None


def chosen_columns(names: Sequence[str], declarations: Sequence[str]) -> list[Chosen]:
    """The columns that the steward stated and, for the other measures, those with well-known names."""
    stated = stated_measures(declarations)
    found: dict[str, tuple[Measure, int]] = {}
    for measure, column in stated:
        if column != NO_COLUMN and (index := stated_column(names, [column])) is not None:
            found.setdefault(measure.name, (measure, index))
    unwanted = {measure.name for measure, column in stated if column == NO_COLUMN}
    taken = {index for _, index in found.values()}
    compact = ["" if index in taken else named.compact(name) for index, name in enumerate(names)]
    oura = not _OURA.isdisjoint(map(named.compact, names))
    for name, measure in () if NO_COLUMN in declarations else DAILY_MEASURES.items():
        signal = SIGNAL_OF[name]
        known = signal.columns if isinstance(signal, DailySignal) else (named.compact(name),)
        known += _OURA_SLEEP if oura and name == "sleep_minutes" else ()
        if name not in unwanted and (column := next((each for each in known if each in compact), "")):
            found.setdefault(name, (measure, compact.index(column)))
    return [Chosen(measure, index, _factor(measure, names[index], oura)) for measure, index in found.values()]


def _factor(measure: Measure, column: str, oura: bool) -> float:
    signal = SIGNAL_OF.get(measure.name)
    words = ("seconds",) if oura and named.compact(column) in _OURA_SLEEP else named.words(column)
    units = signal.units if isinstance(signal, DailySignal) else {}
    return next((units[word] for word in words if word in units), 1.0)
