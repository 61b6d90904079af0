"""The ledger knows people only by id. These are the reasons to suspect that one id is not one person."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from ...text import listed, remedy
from .fingerprints import Fingerprints, Marks, lookalike_ids, matching_ids, mostly

Pairs = Mapping[str, list[str]]


@dataclass(frozen=True)
class IdWarnings:
    matches: Pairs  # ids that resemble a charged id, or another id of the input
    same_readings: Pairs  # those of them that share a stretch of readings
    duplicates: Pairs  # those that share most of theirs, and so are surely one person
    like_withdrawn: Pairs  # ids that resemble someone who withdrew, too little to be left out unasked
    unconfirmed: tuple[str, ...]  # ids that came from file names, and have not been charged before

    def match_refusal(self, confirm: str = "") -> str:
        """The refusal's text. `confirm` says how to state that these are different people; duplicates never are."""
        alike, how = "the same readings", remedy(command="add --merge-ids", page="click Merge them")
        if not self.duplicates:
            alike = "some of the same readings" if self.same_readings else "nearly the same spelling"
            how = "give them one id in the files"
        pairs = _pairs(self.duplicates or self.same_readings or self.matches)
        otherwise = f" If they are different people, {confirm}." if confirm and not self.duplicates else ""
        return (
            f"Some ids have {alike}: {pairs}. One person under two ids would pay "
            f"ε twice, so nothing can go out. To make one person of them, {how}.{otherwise}"
        )

    @property
    def withdrawn_warning(self) -> str | None:
        if not self.like_withdrawn:
            return None
        return f"Some readings, or an id's spelling, point to someone who withdrew: {_pairs(self.like_withdrawn)}."


def find_id_warnings(
    people: Collection[str], prints: Fingerprints, *, charged: Marks, withdrawn: Marks, from_file_names: Collection[str]
) -> IdWarnings:
    own = {person: prints.every[person] for person in people}
    known = {**charged, **{person: prints.kept[person] | charged.get(person, frozenset()) for person in people}}
    same = matching_ids(own, known)

    def is_duplicate(person: str, other: str) -> bool:
        return mostly(known[other], own[person]) or mostly(prints.kept[person], known[other])

    duplicates = {person: [each for each in others if is_duplicate(person, each)] for person, others in same.items()}
    return IdWarnings(
        matches=lookalike_ids(people, known) | same,
        same_readings=same,
        duplicates={person: others for person, others in duplicates.items() if others},
        like_withdrawn=lookalike_ids(people, withdrawn) | matching_ids(own, withdrawn),
        unconfirmed=tuple(person for person in people if person in from_file_names and person not in charged),
    )


def who_withdrew(prints: Fingerprints, withdrawn: Marks) -> dict[str, str]:
    """Each id that stands for someone who withdrew, with the id that they withdrew under."""
    aliases = {
        person: other
        for person, others in matching_ids(prints.kept, withdrawn).items()
        for other in others
        if mostly(prints.kept[person], withdrawn[other])
    }
    return aliases | {person: person for person in prints.kept if person in withdrawn}


def _pairs(pairs: Pairs) -> str:
    return listed(f"{person} matches {listed(others, 3)}" for person, others in pairs.items())
