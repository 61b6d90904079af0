"""The study that a tab is on: one with a budget, a draft that has none yet, or a new one."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

import streamlit as st

from core.data.datasets import Dataset
from core.privacy.units import Unit
from core.studies.actions.running import ActionRunner
from core.studies.catalogue import all_drafts, all_studies, edit_study, save_draft
from core.studies.identity.successors import successor
from core.studies.ledger.contents import Terms
from core.studies.ledger.database import Ledger
from core.studies.ledger.history import history_of
from core.studies.ledger.records import Draft, Study
from core.studies.study_data import study_dataset, study_hashes, use_dataset

from ..shell import choices
from ..shell.session import Session
from .budgeted import BudgetedStudy

NEW = "0"
_LAST = "last_study"


@dataclass(frozen=True, eq=False)
class CurrentStudy:
    session: Session
    ledger: Ledger
    key: str  # as links name it
    names: Mapping[str, str]  # of every study and draft, by key
    budgeted: BudgetedStudy | None = None
    draft: Draft | None = None

    @property
    def name(self) -> str:
        return self.names.get(self.key, "")

    @property
    def terms(self) -> Terms:
        return self.budgeted.study.terms if self.budgeted else self.draft.terms if self.draft else Terms()

    @property
    def unit(self) -> Unit:
        return self.budgeted.study.unit if self.budgeted else Unit.PERSON

    def dataset(self) -> Dataset | None:
        """The study's dataset, without anyone who has withdrawn."""
        if self.budgeted:
            return study_dataset(self.ledger, self.budgeted.study)
        if not (self.draft and self.draft.dataset):
            return None
        runs = self.session.runs
        return runs.datasets.find(self.draft.dataset) or successor(runs.workspace, self.draft.dataset)

    def had(self, dataset: Dataset) -> bool:
        """Whether it is the study's dataset, now or before a withdrawal."""
        return bool(self.budgeted and dataset.hash in study_hashes(self.ledger, self.budgeted.study))

    def use(self, dataset: Dataset) -> None:
        if self.budgeted:
            use_dataset(self.ledger, self.budgeted.study, dataset)
        else:
            save_draft(self.ledger, self.name, self.terms, dataset.hash)

    def save(self, terms: Terms) -> None:
        if self.budgeted:
            edit_study(self.ledger, self.budgeted.study, terms)
        elif self.draft:
            save_draft(self.ledger, self.name, terms, self.draft.dataset)

    @property
    def done(self) -> dict[str, bool]:
        """Whether each step is done, by the name of its page. The last three go by the newest proposal."""
        history = self.budgeted and self.budgeted.history
        newest = history.proposals[-1] if history and history.proposals else None
        out = bool(newest.released_as or newest.answered_as) if newest else bool(history and history.releases)
        return {
            "data": self.key != NEW or not self.session.dataset.is_sample,
            "request": self.key != NEW,
            "setting": out or newest is not None,
            "board": bool(newest and newest.decision),
            "release": out,
        }


def draft_key(draft: Draft | Study) -> str:
    """A draft's key. For a study, the key that it had as a draft."""
    return f"draft-{hashlib.sha256(draft.name.casefold().encode()).hexdigest()[:8]}"


def current_study(session: Session) -> CurrentStudy:
    """The study that the URL names. If it names none: the only study there is, or else a new one."""
    ledger = Ledger(session.runs.workspace, session.user)
    studies = {str(study.id): study for study in all_studies(ledger)}
    drafts = {draft_key(draft): draft for draft in all_drafts(ledger)}
    names = {key: each.name for key, each in studies.items()} | {key: each.name for key, each in drafts.items()}
    key = choices.get("study") or (next(iter(names)) if len(names) == 1 else NEW)
    key = next((fixed for fixed, study in studies.items() if draft_key(study) == key), key)  # a draft became a study
    choices.put(study=key)
    if (own := studies.get(key) or drafts.get(key)) is None:
        return CurrentStudy(session, ledger, NEW, names)
    if st.session_state.get(_LAST) != key:
        st.session_state[_LAST] = key
        session.visitor.remember("study", key)
    ledger = Ledger(ledger.workspace, session.user or own.terms.officer)
    if isinstance(own, Draft):
        return CurrentStudy(session, ledger, key, names, draft=own)
    actions = ActionRunner(ledger.workspace, own.id)
    action = actions.current()  # read before the history, so that an action which ends in between is not missed
    return CurrentStudy(
        session, ledger, key, names, BudgetedStudy(session, ledger, history_of(ledger, own), actions, action)
    )


def choose_study(key: str) -> None:
    """Open a study in this tab, and forget the choices that belonged to the last one."""
    choices.put(study=key, proposal=None, own_setting=None, slides=None)
