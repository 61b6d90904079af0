"""Long, ready-made series of minutes. A day is put together from windows on them, which is what makes it cheap."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...arrays import Floats, Ints
from ...data.clock import MINUTES_A_DAY
from .day_model import Constants

LOOP = 2**17  # minutes after which a random strip repeats: 91 days, one more than anyone is given
_REACH = 2 * MINUTES_A_DAY  # a ramp runs from this long before its event to this long after


@dataclass(frozen=True, eq=False, kw_only=True)
class Strips:
    # Ramps from 0 to 1, for `after`.
    rising: Floats
    settling: Floats
    warming: Floats
    cooling: Floats
    starting: Floats
    recovering: Floats
    # Loops with a mean of 0 and a variance of 1.
    short_bouts: Floats
    bouts: Floats
    long_bouts: Floats
    plateaus: Floats
    flutter: Floats
    drift: Floats
    day_swing: Floats
    # Loops of 0, with rare peaks of about 1.
    stirring: Floats
    surges: Floats
    # Loops of spells, each with a uniform value: those below a share take up that share of the time.
    breaks: Floats
    dropouts: Floats


def window(strip: Floats, start: Ints, minutes: int) -> Floats:
    """A row for each start."""
    # What `sliding_window_view` gives, without its checks, which take longer than the copying.
    return np.ndarray((len(strip) - minutes + 1, minutes), strip.dtype, strip, strides=2 * strip.strides)[start]


def after(ramp: Floats, event: Floats, minutes: int) -> Floats:
    """A row for each event, which is a minute of the day, or of the day before or after."""
    return window(ramp, _REACH - np.clip(event, -MINUTES_A_DAY, _REACH).astype(np.int64), minutes)


@lru_cache(maxsize=2)
def make_strips(constants: Constants) -> Strips:
    rng, since = np.random.default_rng(0), np.arange(-_REACH, _REACH + 1)

    def ramp(minutes: float, *, lead: float = 0) -> Floats:
        """`lead` is the share of it that comes before the event."""
        return (1 - np.cos(np.pi * np.clip(since / minutes + lead, 0, 1))) / 2

    def fading(minutes: float) -> Floats:
        return -np.expm1(-np.maximum(since, 0) / minutes)

    def spells(values: Floats, minutes: float, unevenness: float = 0.8) -> Floats:
        """Holds each value for a log-normal time with this median."""
        lengths = np.ceil(rng.lognormal(np.log(minutes), unevenness, int(LOOP / max(minutes, 1)))).astype(np.int64)
        return np.repeat(values[: len(lengths)], lengths)[:LOOP]

    def normal() -> Floats:
        return rng.standard_normal(LOOP)

    def bouts(minutes: float, slowness: float = 1) -> Floats:
        levels = np.exp(constants.bout_skew * normal())
        blurred = _blurred(spells(levels, minutes), slowness * constants.bout_lead, slowness * constants.bout_lag)
        return _standardised(blurred)

    def peaks(share: float, minutes: float) -> Floats:
        return spells(rng.exponential(size=LOOP) * (rng.random(LOOP) < share), minutes)

    gusts = np.exp(constants.flutter_gusts * _standardised(_blurred(normal(), 1, constants.gust_minutes)))
    jolts = gusts * _standardised(np.exp(constants.flutter_skew * normal()))
    ramps = {
        "rising": ramp(constants.rising_minutes),
        "settling": ramp(constants.settling_minutes, lead=0.5),
        "warming": ramp(constants.warming_minutes, lead=0.2),
        "cooling": ramp(constants.cooling_minutes, lead=0.5),
        "starting": fading(5),
        "recovering": 0.75 * fading(4) + 0.25 * fading(40),
    }
    loops = {
        "short_bouts": bouts(1),
        "bouts": bouts(4),
        "long_bouts": bouts(16, slowness=2),
        "plateaus": bouts(80, slowness=8),
        "flutter": _standardised(_blurred(jolts, constants.flutter_lead, constants.flutter_lag)),
        "drift": _standardised(_blurred(normal(), 10, 70)),
        "day_swing": _standardised(_blurred(normal(), 200, 700)),
        "stirring": _blurred(peaks(0.06, 0.6), constants.stirring_lead, constants.stirring_lag),
        "surges": _blurred(peaks(0.02, 4), 1, 1.5),
        "breaks": spells(rng.random(LOOP), 60, unevenness=1),
        "dropouts": spells(rng.random(LOOP), 3, unevenness=1.1),
    }
    # A window that starts near a loop's end runs on into its beginning.
    strips = ramps | {name: np.r_[loop, loop[:MINUTES_A_DAY]] for name, loop in loops.items()}
    return Strips(**{name: strip.astype(np.float32) for name, strip in strips.items()})


def _blurred(loop: Floats, lead: float, lag: float) -> Floats:
    """Lets each value build up and fade with these time constants, around the loop. Keeps the mean."""
    building, fading, later = np.exp(-1 / lead), np.exp(-1 / lag), _one_minute_later()
    response = (1 - building) * (1 - fading) / ((1 - building * later.conj()) * (1 - fading * later))
    return np.fft.irfft(np.fft.rfft(loop) * response)


@lru_cache(maxsize=1)
def _one_minute_later() -> np.ndarray:
    """What a delay of a minute multiplies each frequency by."""
    return np.exp(-2j * np.pi * np.fft.rfftfreq(LOOP))


def _standardised(values: Floats) -> Floats:
    return (values - values.mean()) / values.std()
