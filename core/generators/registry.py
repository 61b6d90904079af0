"""Every generator, in the order that lists show them."""

from importlib.util import find_spec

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
_SUPERSEDED = {"cohort"}  # it works as ever when it is named, but patients does its job better
ENOUGH_PEOPLE = 30  # with fewer, noise for a whole person drowns the usual questions at any customary ε

GENERATORS = {generator.name: generator for generator in _ALL if all(map(find_spec, generator.needs))}
_MISSING = [generator.name for generator in _ALL if generator.name not in GENERATORS]


def default_generator(people: int) -> Generator:
    return GENERATORS["patients" if people >= ENOUGH_PEOPLE else "timeblind"]


def offered_generators(*, reference: bool = False) -> list[Generator]:
    """What pages list. `reference` adds those that cannot be released."""
    current = (each for each in GENERATORS.values() if each.name not in _SUPERSEDED)
    return [each for each in current if reference or not each.release_refusal]


def missing_generators() -> str | None:
    """Which ones this computer lacks, and why."""
    if not _MISSING:
        return None
    return (
        f"Not on this computer: {', '.join(_MISSING)}. They need libraries such as PyTorch, which are not installed, "
        "and are not made for Intel Macs or for Windows on ARM. All generators that protect a whole person are here."
    )


def find_generator(name: str) -> Generator:
    if name not in GENERATORS:
        cause = missing_generators() if name in _MISSING else f"There is no generator '{name}'."
        raise InputError(f"{cause} Choose from: {', '.join(GENERATORS)}.")
    return GENERATORS[name]
