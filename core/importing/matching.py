"""Finding each person's rows in another table, whose ids may have lost their leading zeros or their case."""

import re
from collections.abc import Iterable

from .problems import RefusalError, quoted


def loose_id(name: str) -> str:
    return re.sub(r"(?<![0-9])0+(?=[0-9])", "", name.casefold())


class Matcher:
    """Matches ids loosely. Where an added person could change who owns a row, the import is refused."""

    def __init__(self, people: Iterable[str]) -> None:
        self._people = _by_loose_id(people)

    def knows(self, name: str) -> bool:
        return loose_id(name) in self._people

    def spellings(self, ids: Iterable[str]) -> dict[str, str]:
        """For each person who has rows among these ids, the id that the rows have."""
        found = {}
        for key, spellings in _by_loose_id(ids).items():
            people = self._people.get(key, [])
            for person in people:
                if person not in spellings and len(people) + len(spellings) > 2:
                    alike = " and ".join(map(quoted, dict.fromkeys([*people, *spellings])))
                    raise RefusalError(
                        f"The ids {alike} differ only in leading zeros or case, so their rows cannot be told apart. "
                        "Write each id the same way in all files."
                    )
                found[person] = person if person in spellings else spellings[0]
        return found


def _by_loose_id(ids: Iterable[str]) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for name in dict.fromkeys(ids):
        grouped.setdefault(loose_id(name), []).append(name)
    return grouped
