"""Worn minutes come in stretches. Post-processing: nothing here sees private data."""

import numpy as np

from ..arrays import Floats, Ints

_DENSE = 0.6  # rows in a typical worn minute; a device that records every other minute has 0.5
_REACH_MINUTES = 30


def in_stretches(scattered: Ints, expected: Floats) -> Ints:
    """As many worn minutes (1 or 0), gathered where most are expected. A sparse device's day is left as it is.

    Scattered one-minute holes would be read as a device that skips minutes, and be filled.
    """
    expected = np.minimum(expected, 1)
    if expected @ expected <= _DENSE * expected.sum():
        return scattered
    kernel = np.bartlett(2 * _REACH_MINUTES + 1)
    nearby = np.convolve(np.pad(expected, _REACH_MINUTES, mode="edge"), kernel, mode="valid")
    ranks = np.argsort(np.argsort(-nearby.round(6), kind="stable"))
    return (ranks < scattered.sum()).astype(np.int64)
