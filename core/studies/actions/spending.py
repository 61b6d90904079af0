"""The two things that spend a budget. Pages and commands both preview one, and then carry it out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ...generators.setting import Setting
from ..ask.asking import Asked, as_payable, ask, check_question, is_about, standing_answer
from ..ask.tallies import Tally
from ..chosen_data import ChosenData, Progress, SeenData
from ..ledger.charging import Order
from ..ledger.contents import StoredSetting
from ..ledger.cost import Cost
from ..ledger.database import Ledger
from ..ledger.history import read_history
from ..ledger.records import Answer, Release
from ..release.releasing import check_release, release
from ..summary import cost_sentences


@dataclass(frozen=True, kw_only=True)
class MakeRelease:
    kind: Literal["release"] = "release"
    setting: StoredSetting
    proposal: int | None = None
    not_for: Sequence[str] = ()
    device: str | None = None

    def preview(self, ledger: Ledger, order: Order[SeenData]) -> list[str]:
        """Refuses as the release would, or says what it costs."""
        with ledger.reading() as db:
            ledger.check_whole(db)  # or what is said to remain would be false
            check_release(db, order, self.setting.today(), self.not_for, self.proposal)
            return cost_sentences(read_history(db, order.study), order.data.people, self.setting.cost)

    def carry_out(self, ledger: Ledger, order: Order[ChosenData], progress: Progress) -> Release:
        setting, not_for = self.setting.today(), self.not_for
        return release(
            ledger, order, setting, not_for=not_for, proposal=self.proposal, device=self.device, progress=progress
        )


@dataclass(frozen=True, kw_only=True)
class Ask:
    kind: Literal["ask"] = "ask"
    question: StoredSetting | Tally
    proposal: int | None = None  # the number of the proposal that asks these questions
    again: bool = False
    held_to_limit: bool = False

    @staticmethod
    def stored(asked: Asked) -> StoredSetting | Tally:
        return StoredSetting.of(asked) if isinstance(asked, Setting) else asked

    @property
    def asked(self) -> Asked:
        return self.question.today() if isinstance(self.question, StoredSetting) else self.question

    def standing(self, ledger: Ledger, order: Order[SeenData]) -> str | None:
        """What to tell the steward, if a stored answer serves for free."""
        with ledger.reading() as db:
            earlier = None if self.again else standing_answer(read_history(db, order.study), order, self.asked)
        if not earlier:
            return None
        said = f"This was asked before, as answer {earlier.number}. The answer is the same, and free."
        if is_about(earlier, order.data.digests):
            return said
        return f"{said} Warning: that answer came from other readings than these."

    def preview(self, ledger: Ledger, order: Order[SeenData]) -> list[str]:
        """Refuses as a new answer would, or says what it costs."""
        asked = as_payable(self.asked, order.study, self.proposal)
        with ledger.reading() as db:
            ledger.check_whole(db)
            history = read_history(db, order.study)
            check_question(db, history, order, asked, self.proposal, held_to_limit=self.held_to_limit)
            return cost_sentences(history, order.data.people, Cost.of(asked.epsilon, asked.delta))

    def carry_out(self, ledger: Ledger, order: Order[ChosenData], progress: Progress) -> Answer:
        held = self.held_to_limit
        return ask(ledger, order, self.asked, again=self.again, proposal=self.proposal, held_to_limit=held)[0]
