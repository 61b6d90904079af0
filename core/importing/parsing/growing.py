"""Columns that grow batch by batch. Joining a list of batches at the end would need twice the memory."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .times import Times


class Growing:
    def __init__(self, dtype: DTypeLike) -> None:
        self._dtype = np.dtype(dtype)
        self._bytes = bytearray()

    def add(self, values: NDArray[Any]) -> None:
        self._bytes += np.ascontiguousarray(values, self._dtype).data

    def done(self) -> NDArray[Any]:
        """The column, which is handed over and not copied."""
        column, self._bytes = np.frombuffer(self._bytes, self._dtype), bytearray()
        return column


class GrowingTimes:
    def __init__(self) -> None:
        self._second, self._offset = Growing(np.int64), Growing(np.int32)
        self._day_first: Growing | None = None
        self._has_fixed_order = self._has_am_pm = False

    def add(self, times: Times) -> None:
        if times.day_first is not None and self._day_first is None:
            earlier, self._day_first = self._second.done(), Growing(np.int64)
            self._second.add(earlier)
            self._day_first.add(earlier)
        self._second.add(times.second)
        self._offset.add(times.offset)
        if self._day_first is not None:
            self._day_first.add(times.second if times.day_first is None else times.day_first)
        self._has_fixed_order |= times.has_fixed_order
        self._has_am_pm |= times.has_am_pm

    def done(self) -> Times:
        day_first = self._day_first.done() if self._day_first else None
        return Times(self._second.done(), self._offset.done(), day_first, self._has_fixed_order, self._has_am_pm)
