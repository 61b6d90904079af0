"""Ids for files that name nobody, from the names of the files and their folders.

Exports bury a person's files under paths such as `P01/Takeout/Fitbit/heart_rate-2024-01-31.json`, so the id is
sought among the parts of the path that say something of their own. In doubt a folder wins over a file: splitting one
person in two would weaken a guarantee that is given for each person.

A name such as P01 is an id whatever lies beside it. No single path tells whether 'ann/chest' or 'north/ann' is meant,
so there the layout of all the files proposes, and the steward sees and corrects the result. What they
state, a level of folders or each file's person, no other path can change.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from os.path import commonprefix

from ... import limits
from ...text import listed
from ..options import ReadOptions
from ..parsing.cells import clean_id
from ..problems import RefusalError
from .file_names import SURELY_AN_ID, own_name, stem, without_activity, without_dates

_LIKE_AN_ID = re.compile(r"[^\W\d_]{0,12}[-_ ]?\d{1,12}")
_FITABASE = re.compile(r".+_heartrate_(?:seconds|\d+min)", re.I)
_SERIAL = re.compile(r"(?:.+@.+_)?\d{8,}|(?=.*\d)[A-Z\d]{8}")
_TAKEOUTS = [("Takeout", product) for product in ("Fitbit", "Fit", "Google Health")]
Chain = tuple[str, ...]


@dataclass(frozen=True)
class Nameless:
    above: tuple[str, ...]
    path: tuple[str, ...]  # ends with the sheet, in a workbook of several
    named_by_device: bool

    @property
    def folders(self) -> Chain:
        """The names of its folders that could be a person's id."""
        folders = (*self.above, *self.path[:-1])
        return _own_names(folders[: self._in_takeout])

    @property
    def _in_takeout(self) -> int | None:
        """Where the folders of a Google Takeout begin. All of it is one account, whatever they are called."""
        pairs = list(pairwise((*self.above, *self.path)))
        return next((pairs.index(pair) for pair in pairs if pair in _TAKEOUTS), None)

    @property
    def marked_folder(self) -> str:
        """The outermost folder, inside what was given, that is called like P01."""
        return next(filter(SURELY_AN_ID.fullmatch, _own_names(self.path[1:-1])), "")

    @property
    def own(self) -> str:
        """The file's own name. Apple's translated export.xml and a workout's serial number say nothing."""
        name = own_name(self.path[-1])
        translated = "apple_health_export" in (*self.above[-1:], *self.path)
        return (
            ""
            if translated or self._in_takeout is not None or (self.named_by_device and _SERIAL.fullmatch(name))
            else name
        )


def name_people(files: Sequence[Nameless], options: ReadOptions) -> list[str]:
    if options.person_id:
        return [clean_id(options.person_id)] * len(files)
    if level := (options.id_from or "").partition(":")[2]:
        return [_at_level(file, int(level)) for file in files]
    # The folders that all files share tell nobody apart.
    shared = len(commonprefix([file.folders for file in files]))  # noqa: RUF071 - of tuples, so by whole names
    # Of the folders above what was given, only the nearest counts: the others are this machine's own.
    folders = _personal_folders([file.folders[max(shared, len(_own_names(file.above)) - 1) :] for file in files])
    homes: defaultdict[str, set[str]] = defaultdict(set)
    for file, folder in zip(files, folders, strict=True):
        homes[file.own].add(folder)
    names = []
    for file, folder in zip(files, folders, strict=True):
        if options.id_from == "file":
            name = file.own or stem(file.path[-1])
        elif file.marked_folder and (options.id_from or not _marked(file)):
            name = file.marked_folder
        elif options.id_from is None and file.own and _file_names_person(file, folder, len(homes[file.own])):
            name = file.own
        else:
            # A loose upload has no folder. Its name without dates keeps one person's daily files together.
            name = folder or _innermost(file.folders) or without_dates(file.path[0])
        names.append(clean_id(name[: limits.ID_LENGTH]) or "unnamed")
    return names


def name_activity(files: Sequence[Nameless], rates: Sequence[tuple[Nameless, str]], options: ReadOptions) -> list[str]:
    """Give each activity file the person of the heart rates in the same file, or in a file with a like path."""
    in_same_file, alike = dict(rates), defaultdict[tuple[Chain, str], set[str]](set)
    for file, person in rates:
        plain = _as_rates(file)
        alike[plain.folders, plain.own].add(person)

    def person_of(file: Nameless) -> str:
        plain = _as_rates(file)
        people = {in_same_file[file]} if file in in_same_file else alike[plain.folders, plain.own]
        if len(people) > 1:
            raise RefusalError(
                f"{'/'.join(file.path)}: This activity could be that of {listed(sorted(people))}. "
                "Give each person's files a folder of their own."
            )
        return next(iter(people), None) or name_people([plain], options)[0]

    return list(map(person_of, files))


def _as_rates(file: Nameless) -> Nameless:
    return replace(file, path=tuple(map(without_activity, file.path)))


def _at_level(file: Nameless, level: int) -> str:
    if level >= len(file.path):
        raise RefusalError(f"{'/'.join(file.path)} lies in fewer than {level} folders. Move it, or name another level.")
    folder = file.path[level - 1]
    return clean_id((own_name(folder) or stem(folder))[: limits.ID_LENGTH]) or "unnamed"


def _own_names(components: Sequence[str]) -> Chain:
    return tuple(filter(None, map(own_name, components)))


def _innermost(chain: Chain) -> str:
    return next(filter(SURELY_AN_ID.fullmatch, reversed(chain[-2:])), chain[-1] if chain else "")


def _marked(file: Nameless) -> bool:
    return bool(file.own and (SURELY_AN_ID.fullmatch(file.own) or _FITABASE.match(file.path[-1])))


def _file_names_person(file: Nameless, folder: str, folders_with_that_name: int) -> bool:
    if _marked(file):
        return True
    if not folder:  # the files lie side by side
        return not (file.folders and SURELY_AN_ID.fullmatch(file.folders[-1]))
    like_an_id = _LIKE_AN_ID.fullmatch(file.own) and not _LIKE_AN_ID.fullmatch(folder)
    return bool(like_an_id) and folders_with_that_name == 1 and not file.named_by_device


def _personal_folders(chains: Sequence[Chain]) -> list[str]:
    """The outermost folder of each chain that is not a collection of people.

    A collection has several subfolders, with names that no other folder uses: 'north/ann' and 'north/bo' are two
    people, while 'ann/chest', 'ann/wrist' and 'bo/chest' are two as well.
    """
    children: defaultdict[Chain, set[str]] = defaultdict(set)
    parents: defaultdict[str, set[Chain]] = defaultdict(set)
    for chain in set(chains):
        for depth in range(1, len(chain)):
            children[chain[:depth]].add(chain[depth])
            parents[chain[depth]].add(chain[:depth])
    collections = {
        folder for folder, names in children.items() if len(names) > 1 and all(len(parents[n]) == 1 for n in names)
    }

    def personal(chain: Chain) -> str:
        outermost = (name for depth, name in enumerate(chain, 1) if chain[:depth] not in collections)
        return next(filter(SURELY_AN_ID.fullmatch, chain), None) or next(outermost, chain[-1] if chain else "")

    return [personal(chain) for chain in chains]
