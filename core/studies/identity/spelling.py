"""One id, however it was stored. Version 0.1.0 kept the ending of `101.0` in some files and dropped it in others."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import TypeVar

from ...importing.matching import loose_id
from ...importing.parsing.cells import clean_id

V = TypeVar("V")


@lru_cache(maxsize=2**16)
def id_key(person: str) -> str:
    """The id as an import would read it today. Ids with one key are one person."""
    return clean_id(person)


def likeness(person: str) -> str:
    """The same for ids that differ only in case or in leading zeros. They may be one person."""
    return loose_id(id_key(person))


class ById(Mapping[str, V]):
    """Finds a person under any spelling of their id, and lists them under the first that it was given."""

    def __init__(self, items: Iterable[tuple[str, V]] = ()) -> None:
        self._items: dict[str, tuple[str, V]] = {}
        for person, value in items:
            self[person] = value

    def __setitem__(self, person: str, value: V) -> None:
        self._items[id_key(person)] = (self.spelling(person), value)

    def __getitem__(self, person: str) -> V:
        return self._items[id_key(person)][1]

    def __iter__(self) -> Iterator[str]:
        return (person for person, _ in self._items.values())

    def __len__(self) -> int:
        return len(self._items)

    def spelling(self, person: str) -> str:
        """As it is listed here or, for a stranger, as given."""
        return self._items.get(id_key(person), (person,))[0]


def roster(people: Iterable[str]) -> ById[None]:
    return ById((person, None) for person in people)
