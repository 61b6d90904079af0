"""Every generator, in the order that lists show them."""

from importlib.util import find_spec

from ..errors import InputError
from ..text import remedy
from .base import Generator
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
    DpCtgan(),
    PateCtgan(),
    Mwem(),
    Laplace(),
    *SMARTNOISE,
)
SUCCESSORS = {"cohort": "patients"}  # of generators that are gone, and that stored studies may name
ENOUGH_PEOPLE = 30  # with fewer, noise for a whole person drowns the usual questions at any customary ε

GENERATORS = {generator.name: generator for generator in _ALL if all(map(find_spec, generator.needs))}
_MISSING = [generator.name for generator in _ALL if generator.name not in GENERATORS]


def default_generator(people: int) -> Generator:
    return GENERATORS["patients" if people >= ENOUGH_PEOPLE else "timeblind"]


def offered_generators(*, reference: bool = False) -> list[Generator]:
    """What pages list. `reference` adds those that cannot be released."""
    return [each for each in GENERATORS.values() if reference or not each.release_refusal]


def missing_generators() -> str | None:
    """Which ones this computer lacks, and why."""
    if not _MISSING:
        return None
    return (
        f"Not on this computer: {', '.join(_MISSING)}. They need libraries such as PyTorch, which are not installed, "
        "and are not made for Intel Macs or for Windows on ARM. All generators that protect a whole person are here."
    )


def find_generator(name: str) -> Generator:
    if name == "cohort":
        how = remedy(command="--generator patients --option keep=minutes,mean_rate,resting_rate", page=Patients.label)
        raise InputError(f"cohort is gone: it capped people's figures and gave no intervals. In its place, use {how}.")
    if name not in GENERATORS:
        cause = missing_generators() if name in _MISSING else f"There is no generator '{name}'."
        raise InputError(f"{cause} Choose from: {', '.join(GENERATORS)}.")
    return GENERATORS[name]
