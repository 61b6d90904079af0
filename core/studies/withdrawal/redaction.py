"""Taking someone who withdrew out of stored proposals and scores.

A group's mean with the person, less its mean without them, is the person. A score gives the mean back too, since the
file that was scored is at hand or can be made again from its seed. So only what is listed here stays: verdicts.
"""

from collections.abc import Collection
from sqlite3 import Connection

from ...evaluation.analyses import Finding
from ...evaluation.criteria import Tested
from ...evaluation.outcomes import TrialScores
from ...questions.checks import Check
from ..identity.spelling import roster
from ..ledger.contents import TrialEvidence
from ..ledger.database import Ledger, as_json, insert
from ..ledger.history import History
from ..ledger.records import Proposal, Release

_KEPT = ("people", "threshold", "attacks", "attacks_untested", "versions", "least_epsilon", "spent")


def forget(
    db: Connection, ledger: Ledger, history: History, people: Collection[str], datasets: Collection[str] | None = None
) -> None:
    """Remove these people from a study's proposals and scores: all, or those that were made from `datasets`."""
    gone = roster(people)
    for proposal in (each for each in history.proposals if datasets is None or each.facts.dataset in datasets):
        for person in (person for person in proposal.days if person in gone):
            db.execute("DELETE FROM proposed WHERE proposal = ? AND person = ?", (proposal.id, person))
            db.execute("UPDATE proposals SET evidence = ? WHERE id = ?", (as_json(_evidence(proposal)), proposal.id))
            if not (proposal.released_as or (proposal.answered_as and proposal.bars_file)):
                insert(db, "amendments", proposal=proposal.id, created=ledger.stamp()["created"])
    for release in (each for each in history.releases if datasets is None or each.facts.dataset in datasets):
        if any(person in release.charged for person in people):
            kept = as_json(release.scores and _verdicts(release, release.scores)), as_json(_evidence(release))
            db.execute("UPDATE charges SET scores = ?, evidence = ? WHERE id = ?", (*kept, release.id))


def _evidence(of: Proposal | Release) -> TrialEvidence | None:
    if not (evidence := of.evidence):
        return None
    return TrialEvidence(
        trials=[_verdicts(of, trial) for trial in evidence.trials],
        analyses=[
            Finding(name=each.name, label=each.label, unit=each.unit, kept=each.kept, reason=each.reason)
            for each in evidence.analyses
        ],
        checks=list(map(_verdict_alone, evidence.checks)),
        **{name: getattr(evidence, name) for name in _KEPT},
    )


def _verdict_alone(check: Check) -> Check:
    kept: Check = {**check, "within": None}
    kept.pop("detectable", None)
    kept.pop("raw", None)
    kept.pop("sampling", None)
    return kept


def _verdicts(of: Proposal | Release, scores: TrialScores) -> TrialScores:
    held = of.terms.criteria.held(Tested(of.setting.unit, of.setting.epsilon, [scores]))
    return TrialScores(met={name: met for name, (met,) in held.items()})
