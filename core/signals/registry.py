"""Every signal. A new one is one entry. What is usual comes from the physiology of adults, and from no dataset."""

from .activity import ACTIVITY
from .heart import HEART_RATE

SIGNALS = (HEART_RATE, ACTIVITY)

MEASURES = {measure.name: measure for signal in SIGNALS for measure in signal.measures}
MINUTE_FIGURES = {name: figure for signal in SIGNALS for name, figure in signal.figures.items()}
