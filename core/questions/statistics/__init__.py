"""Every statistic, by the option that asks for it. A new one is one module and one line here."""

from .base import Statistic
from .correlation import Correlation
from .mean import Mean
from .model import Model
from .quartiles import Quartiles
from .share import Share

STATISTICS: dict[str, type[Statistic]] = {each.option: each for each in (Mean, Correlation, Share, Quartiles, Model)}
