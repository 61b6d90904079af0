"""Every signal. A new one is one entry. What is usual comes from the physiology of adults, and from no dataset."""

from .activity import ACTIVITY
from .glucose import GLUCOSE
from .heart import HEART_RATE
from .signal import MinuteSignal
from .summaries import SUMMARIES

SIGNALS = (HEART_RATE, ACTIVITY, *SUMMARIES, GLUCOSE)

SIGNAL_OF = {measure.name: signal for signal in SIGNALS for measure in signal.measures}
MEASURES = {measure.name: measure for signal in SIGNALS for measure in signal.measures}
# Those that are computed from heart-rate readings. All others were loaded by the day.
MINUTE_MEASURES = {name: each for name, each in MEASURES.items() if isinstance(SIGNAL_OF[name], MinuteSignal)}
DAILY_MEASURES = {name: each for name, each in MEASURES.items() if name not in MINUTE_MEASURES}
MINUTE_FIGURES = {
    name: figure for signal in SIGNALS if isinstance(signal, MinuteSignal) for name, figure in signal.figures.items()
}
