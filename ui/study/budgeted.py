"""A study whose budget is fixed, as its pages work with it: its ledger, its history, and its running action."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import streamlit as st

from core.errors import BudgetError, PulseveilError
from core.studies.actions.kinds import Action
from core.studies.actions.running import ActionRunner, Status
from core.studies.ledger.contents import DataFacts
from core.studies.ledger.cost import Cost
from core.studies.ledger.database import Ledger
from core.studies.ledger.history import History
from core.studies.ledger.records import Study
from core.studies.ledger.rules import shortfall

from ..shell.session import HIDDEN, Session
from ..widgets.text import plain

_OVERDRAWN = "Refused: this would overdraw the budget, which does not refresh. Presenter mode hides whose."


@dataclass(frozen=True, eq=False)
class BudgetedStudy:
    session: Session
    ledger: Ledger
    history: History
    actions: ActionRunner
    action: Status | None

    @property
    def study(self) -> Study:
        return self.history.study

    @property
    def busy(self) -> bool:
        return bool(self.action and self.action.running)

    @cached_property
    def concealing(self) -> bool:
        """Whether ids must be hidden. A study can hold real ids even while the chosen dataset is simulated."""
        simulated = all(facts.simulated for facts in self.history.sources) and not self.history.withdrawals
        return self.session.concealing or (self.session.presenting and not simulated)

    def key(self, name: str) -> str:
        """A widget key that changes with the study's ledger, so that a confirmation starts afresh."""
        history = self.history
        return f"{name}_{self.study.id}_{len(history.charges)}_{len(history.proposals)}_{len(history.withdrawals)}"

    def start(self, action: Action) -> None:
        self.actions.start(action, self.study.name, self.ledger.user)

    def data_of(self, facts: DataFacts) -> str:
        """What a proposal or a charge was made from. Presenter mode names no real dataset."""
        return facts.label(named=facts.simulated or not self.session.presenting)

    def affords(self, people: Collection[str], cost: Cost, advice: str) -> bool:
        """Whether the budget allows the cost. If not, a notice says why, followed by `advice`."""
        if reason := shortfall(self.history, people, cost):
            st.info(f"{plain(reason)} {advice}", icon=":material/payments:")
        return not reason

    def said(self, message: str) -> str:
        """A message as Markdown, or withheld where it could name someone who must not be named."""
        if self.concealing:
            for name in {*self.history.people, *self.session.dataset.people}:
                if name in message and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", message):
                    return HIDDEN
        return plain(message)

    @contextmanager
    def refusals(self) -> Iterator[None]:
        try:
            yield
        except BudgetError as error:
            st.warning(_OVERDRAWN if self.concealing else plain(error.message), icon=":material/block:")
        except PulseveilError as error:
            st.warning(self.said(error.message), icon=":material/block:")
