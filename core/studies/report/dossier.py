"""What a report is about: a proposal, or a release with the proposal that it carried out."""

from dataclasses import dataclass, replace

from ...evaluation.attacks.results import AttackReport
from ...evaluation.outcomes import TrialScores
from ..ledger.contents import DataFacts, Description, StoredSetting, Terms, TrialEvidence
from ..ledger.history import History
from ..ledger.records import Proposal, Release, Ruling

NOT_STATED = "Not stated."


@dataclass(frozen=True, eq=False)
class Dossier:
    title: str
    terms: Terms
    setting: StoredSetting
    description: Description  # what recipients are told
    facts: DataFacts
    people: tuple[str, ...]
    evidence: TrialEvidence | None
    proposal: Proposal | None
    release: Release | None = None

    @property
    def shows_figures(self) -> bool:
        """Figures are shown only for simulated people, and not once erased. For real people a report gives verdicts.

        A mean in one report, less that in another which lacks one person, is that person. The same goes for a score,
        and for a trial's figures, whose noise is the same in both.
        """
        scored = filter(None, [self.scores, *self.trials])
        return self.facts.simulated and all(each.raw_minutes is not None for each in scored)

    @property
    def has_gone_out(self) -> bool:
        return not self.proposal or bool(self.proposal.released_as or self.proposal.answered_as)

    @property
    def is_pending(self) -> bool:
        """Its cost is still to be paid."""
        return bool(self.proposal and not self.has_gone_out and self.proposal.status != Ruling.REJECTED)

    @property
    def without_file(self) -> bool:
        """Recipients get estimates alone: as asked, or as the board decided."""
        if self.release or (self.proposal and self.proposal.released_as):
            return False
        ruled = self.proposal and self.proposal.status == Ruling.QUESTIONS_ALONE
        return bool(ruled or (self.terms.request and self.terms.request.no_file))

    @property
    def shows_file(self) -> bool:
        """What the released file itself says may be shown where its noise hides a whole person."""
        return self.setting.unit.covers_person or self.facts.simulated

    @property
    def attacks(self) -> AttackReport | None:
        return self.evidence.attacks if self.evidence else None

    @property
    def why_no_attacks(self) -> str:
        return self.evidence.attacks_untested if self.evidence else "No trials were run for this release."

    @property
    def trials(self) -> list[TrialScores]:
        return list(self.evidence.trials) if self.evidence else []

    @property
    def scores(self) -> TrialScores | None:
        return self.release.scores if self.release else None


def dossier_of(history: History, *, proposal: int | None = None, release: int | None = None) -> Dossier:
    """With no number: the newest release, unless a newer proposal is waiting."""
    newest = history.releases[-1].created if history.releases else None
    waiting = any(not each.released_as and each.created >= (newest or "") for each in history.proposals[-1:])
    if release is not None or (proposal is None and newest and not waiting):
        made = history.release(release)
        terms, title = replace(made.terms, recipients=made.recipients), f"Record of release {made.number}"
        carried = history.proposal(made.proposal) if made.proposal else None
        return Dossier(
            title, terms, made.setting, made.published, made.facts, made.people, made.evidence, carried, made
        )
    frozen = history.proposal(proposal)
    people = charge.people if (charge := history.outcome_of(frozen)) else tuple(frozen.days)
    gone_before = frozen.facts.included - len(people)
    facts = replace(frozen.facts, withdrawn=frozen.facts.withdrawn + gone_before, included=len(people))
    title = f"Proposal {frozen.number}: sharing {'wearable' if facts.daily else 'heart-rate'} data"
    return Dossier(title, frozen.terms, frozen.setting, frozen.description, facts, people, frozen.evidence, frozen)
