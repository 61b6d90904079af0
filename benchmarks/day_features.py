"""Figures that describe single days. In every table here a row is a day and a column a minute, NaN where not worn."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from core.arrays import Floats, Ints
from core.data.curves import day_curves
from core.data.days import VALID_DAY_MINUTES
from core.data.readings import Readings
from core.signals.minutes import count, known_mean

_FEWEST = 60  # minutes worn, for a figure of part of a day
_TINY = 0.5  # bpm; keeps a logarithm finite


def valid_days(readings: Readings) -> tuple[Floats, Ints]:
    """The days in whole bpm, so that decimals give no source away, and each day's person."""
    days = [
        (curve.whole_day(), person)
        for person, own in enumerate(day_curves(readings).values())
        for curve in own.values()
        if len(curve) >= VALID_DAY_MINUTES
    ]
    rates, people = zip(*days, strict=True)
    return np.rint(rates).astype(np.float32), np.array(people)


def shape_features(rates: Floats) -> pd.DataFrame:
    steps, night, day = np.diff(rates), _hours(rates, 0, 5), _hours(rates, 10, 20)
    sizes, day_mean, hourly = np.abs(steps), _mean(day), _blocks(rates, 60)
    percents = (0, 1, 5, 25, 50, 75, 95, 99, 100)
    levels = _percentiles(rates, percents)
    found = {"resting rate": levels[2], "skew": _skew(rates)}
    for percent, gap in zip(percents[1:], np.diff(levels, axis=0), strict=True):
        found[f"rise to percentile {percent}"] = np.log(gap + 2)
    for lag in (2, 5, 15, 60, 180):
        found[f"change in {lag} minutes"] = np.log(_mean(np.abs(rates[:, lag:] - rates[:, :-lag])) / _mean(sizes))
    for lag in (1, 2):
        found[f"steps {lag} apart"] = _correlation(steps[:, lag:], steps[:, :-lag])
    for lag in (1, 20):
        found[f"sizes of steps {lag} apart"] = _correlation(sizes[:, lag:], sizes[:, :-lag])
    found["size of step with rate"] = _correlation(sizes, rates[:, 1:] + rates[:, :-1])
    for name, part in (("night", night), ("day", day)):
        own_steps, (low, middle, high) = np.diff(part), _percentiles(part, (2, 50, 98))
        size = _mean(np.abs(own_steps))
        floors = np.fmin.reduce(part.reshape(len(part), -1, 30), axis=2)
        found |= {
            f"{name}: step": np.log(size + _TINY),
            f"{name}: unevenness of steps": np.log((_deviation(own_steps) + _TINY) / (size + _TINY)),
            f"{name}: skew of steps": _skew(own_steps),
            f"{name}: dips": np.log(middle - low + 2),
            f"{name}: peaks": np.log(high - middle + 2),
            f"{name}: wandering of the floor": np.log(_deviation(floors, fewest=4) + _TINY),
            f"{name}: plateaus": np.log(_deviation(_blocks(part, 60), fewest=3) + _TINY),
        }
    for first, last in ((0, 2), (3, 5), (6, 8), (8, 11), (17, 20), (20, 22), (22, 24)):
        found[f"{first} to {last} h against the day"] = _mean(_hours(rates, first, last)) - day_mean
    found["steepest rise in an hour"] = np.log(np.fmax.reduce(np.diff(hourly), axis=1, initial=0) + 2)
    found["steepest fall in an hour"] = np.log(np.fmax.reduce(-np.diff(hourly), axis=1, initial=0) + 2)
    floors = np.fmin.reduce(_hours(rates, 4, 11).reshape(len(rates), -1, 20), axis=2)
    found["waking step"] = np.log(np.fmax.reduce(np.diff(floors), axis=1, initial=0) + 2)
    return pd.DataFrame(found)


def outline_features(rates: Floats) -> pd.DataFrame:
    """Those of shape that do not rest on steps from minute to minute, which tell one device from another."""
    return shape_features(rates).filter(regex="^waking step|^(?!.*(step|change in))")


def wear_features(rates: Floats) -> pd.DataFrame:
    worn = ~np.isnan(rates)
    edges = np.flatnonzero(np.diff(~worn, prepend=False, append=False))
    day, length = edges[::2] // (rates.shape[1] + 1), edges[1::2] - edges[::2]
    found = {"minutes worn": count(worn)}
    for shortest, longest in ((1, 20), (21, 180)):
        gaps = np.bincount(day[(shortest <= length) & (length <= longest)], minlength=len(rates))
        found[f"gaps of up to {longest} minutes"] = np.log1p(gaps)
    for first, last in ((0, 5), (6, 9), (10, 19), (20, 22), (22, 24)):
        found[f"worn from {first} to {last} h"] = _hours(worn, first, last).mean(axis=1)
    return pd.DataFrame(found)


def _hours(table: np.ndarray, first: int, last: int) -> np.ndarray:
    return table[:, 60 * first : 60 * last]


def _mean(values: Floats, fewest: int = _FEWEST) -> Floats:
    return known_mean(values, fewest=fewest).astype(np.float32)


def _blocks(rates: Floats, minutes: int) -> Floats:
    return _mean(rates.reshape(len(rates), -1, minutes), minutes // 2)


def _centred(values: Floats, fewest: int = _FEWEST) -> Floats:
    return values - _mean(values, fewest)[:, None]


def _deviation(values: Floats, fewest: int = _FEWEST) -> Floats:
    return np.sqrt(_mean(_centred(values, fewest) ** 2, fewest))


def _skew(values: Floats) -> Floats:
    """On a scale that tames its long tails."""
    centred = _centred(values)
    squares = centred**2
    return np.arcsinh(_mean(squares * centred) / (_mean(squares) + 1e-6) ** 1.5)


def _correlation(first: Floats, second: Floats) -> Floats:
    first, second = _centred(first), _centred(second)
    return _mean(first * second) / np.sqrt(_mean(first**2) * _mean(second**2) + 1e-6)


def _percentiles(rates: Floats, percents: Iterable[int]) -> Floats:
    ascending, worn = np.sort(rates), count(~np.isnan(rates))
    found = [ascending[np.arange(len(rates)), (worn - 1) * percent // 100] for percent in percents]
    return np.where(worn >= _FEWEST, found, np.nan)
