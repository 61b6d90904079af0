"""What a report is about: a proposal, or a release with the proposal that it carried out."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...evaluation.attacks.results import AttackReport
from ...privacy.units import Unit
from ..ledger.cost import Cost
from ..ledger.history import History
from ..ledger.records import Charge, Proposal, Terms
from ..proposal.evidence import attacks_of

NOT_STATED = "Not stated."


@dataclass(frozen=True, eq=False, kw_only=True)
class Subject:
    proposal: Proposal | None
    release: Charge | None
    terms: Terms
    recipients: str
    setting: Mapping[str, Any]
    description: Mapping[str, Any]  # what recipients are told
    facts: Mapping[str, Any]
    people: tuple[str, ...]
    evidence: Mapping[str, Any] | None

    @property
    def title(self) -> str:
        if self.release:
            return f"Record of release {self.release.number}"
        assert self.proposal
        return f"Proposal {self.proposal.number}: sharing synthetic heart-rate data"

    @property
    def cost(self) -> Cost:
        return Cost.of(self.setting["epsilon"], self.setting["delta"])

    @property
    def shows_figures(self) -> bool:
        """Only of simulated people. Of real ones, a report gives verdicts.

        A mean in one report, less that in another which lacks one person, is that person. The same goes for a score,
        and for a trial's figures, whose noise is the same in both.
        """
        scored = filter(None, [self.scores, *self.draws])
        return bool(self.facts["simulated"]) and all("raw_minutes" in each for each in scored)  # unless erased

    @property
    def file_figures(self) -> Mapping[str, Any]:
        """What the released file itself says, where its noise hides a whole person. A smaller unit's does not."""
        hidden = Unit(self.setting["unit"]).covers_person or self.facts["simulated"]
        return {name: value for name, value in (self.scores or {}).items() if hidden and name.startswith("synthetic_")}

    @property
    def attacks(self) -> AttackReport | None:
        return attacks_of(self.evidence)

    @property
    def why_no_attacks(self) -> str:
        return self.evidence["attacks_untested"] if self.evidence else "No trials were run for this release."

    @property
    def draws(self) -> list[Mapping[str, Any]]:
        return self.evidence["draws"] if self.evidence else []

    @property
    def analyses(self) -> list[Mapping[str, Any]]:
        return self.evidence["analyses"] if self.evidence else []

    @property
    def scores(self) -> Mapping[str, Any] | None:
        return self.release.scores if self.release else None


def subject_of(history: History, *, proposal: int | None = None, release: int | None = None) -> Subject:
    """With no number: the newest release, unless a newer proposal is waiting."""
    if proposal is None and history.releases:
        newest = history.proposals[-1] if history.proposals else None
        waiting = newest and not newest.released_as and newest.created >= history.releases[-1].created
        if release is not None or not waiting:
            return _of_release(history, history.release(release))
    if release is not None:
        history.release(release)  # says that there is none
    frozen = history.proposal(proposal)
    amended = {"withdrawn": frozen.source["withdrawn"] + len(frozen.amendments), "included": frozen.included}
    return Subject(
        proposal=frozen,
        release=None,
        terms=frozen.terms,
        recipients=frozen.terms.recipients,
        setting=frozen.setting,
        description=frozen.source["description"],
        facts={**frozen.source, **amended},
        people=history.release(frozen.released_as).people if frozen.released_as else tuple(frozen.days),
        evidence=frozen.evidence,
    )


def _of_release(history: History, release: Charge) -> Subject:
    return Subject(
        proposal=history.proposal(release.proposal) if release.proposal else None,
        release=release,
        terms=Terms(**release.source["terms"]),
        recipients=release.recipients,
        setting=release.setting,
        description=release.published,
        facts=release.source,
        people=release.people,
        evidence=release.evidence,
    )
