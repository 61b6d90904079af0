"""Every generator, in the order that lists show them."""

from ..errors import InputError
from .base import Generator
from .cohort import Cohort
from .dpctgan import DpCtgan
from .laplace import Laplace
from .mwem import Mwem
from .patectgan import PateCtgan
from .patients import Patients
from .smartnoise import SMARTNOISE
from .timeblind import Timeblind

_ALL: tuple[Generator, ...] = (
    Patients(),
    Timeblind(),
    Cohort(),
    DpCtgan(),
    PateCtgan(),
    Mwem(),
    Laplace(),
    *SMARTNOISE,
)
DEFAULT_GENERATOR = "timeblind"

GENERATORS = {generator.name: generator for generator in _ALL}


def find_generator(name: str) -> Generator:
    if name not in GENERATORS:
        raise InputError(f"There is no generator '{name}'. Choose from: {', '.join(GENERATORS)}.")
    return GENERATORS[name]
