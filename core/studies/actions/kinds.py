"""The slow work that a page can start. Each `run` returns notes for the steward."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ...data.datasets import Datasets
from ...data.selection import DayChoice
from ...errors import InputError
from ..chosen_data import ChosenData, LoadedData, Progress, choose_data, frozen_data
from ..ledger.charging import Order
from ..ledger.contents import StoredSetting
from ..ledger.database import Ledger
from ..ledger.history import history_of
from ..ledger.records import Study
from ..proposal.evidence import add_missing_evidence
from ..proposal.proposing import propose, renew
from ..study_data import study_dataset
from ..withdrawal.withdrawing import withdraw
from .spending import Ask, MakeRelease


@dataclass(frozen=True)
class DataChoice:
    """People and days from the study's dataset, whose hash the page saw."""

    dataset: str
    days: DayChoice

    def load(self, ledger: Ledger, study: Study, progress: Progress) -> ChosenData:
        dataset = study_dataset(ledger, study)
        if not dataset or dataset.hash != self.dataset:
            raise InputError(
                "The study's data has changed since this page was drawn, so nothing was done. Check it again."
            )
        return choose_data(ledger, study, LoadedData.of(dataset), self.days, progress)


@dataclass(frozen=True, kw_only=True)
class Propose:
    kind: Literal["propose"] = "propose"
    data: DataChoice
    setting: StoredSetting

    def run(self, ledger: Ledger, study: Study, progress: Progress) -> list[str]:
        data = self.data.load(ledger, study, lambda _: progress(0))  # so that it can be cancelled
        propose(ledger, study, data, self.setting.today(), held_to_limit=True, progress=progress)
        return []


@dataclass(frozen=True, kw_only=True)
class Renew:
    kind: Literal["renew"] = "renew"
    proposal: int

    def run(self, ledger: Ledger, study: Study, progress: Progress) -> list[str]:
        renew(ledger, study, self.proposal, progress)
        return []


@dataclass(frozen=True, kw_only=True)
class AddEvidence:
    kind: Literal["measure"] = "measure"
    release: int

    def run(self, ledger: Ledger, study: Study, progress: Progress) -> list[str]:
        history = history_of(ledger, study)
        add_missing_evidence(ledger, history, history.release(self.release), progress)
        return []


@dataclass(frozen=True, kw_only=True)
class Withdraw:
    kind: Literal["withdraw"] = "withdraw"
    person: str
    also: Sequence[str] = ()  # further datasets in which that id is that person

    def run(self, ledger: Ledger, study: Study, progress: Progress) -> list[str]:
        also = [Datasets(ledger.workspace).get(dataset) for dataset in self.also]
        return withdraw(ledger, study, self.person, also=also).sentences()


@dataclass(frozen=True, kw_only=True)
class Spend:
    """A release or an answer whose cost and ids the steward has confirmed."""

    what: MakeRelease | Ask
    data: DataChoice | int  # or the number of the proposal whose data it is
    recipients: str
    charges_seen: int  # so that a confirmation counts once

    @property
    def kind(self) -> str:
        return "answer" if isinstance(self.what, Ask) and self.what.proposal else self.what.kind

    def run(self, ledger: Ledger, study: Study, progress: Progress) -> list[str]:
        if isinstance(self.data, DataChoice):
            data = self.data.load(ledger, study, lambda _: progress(0))
        else:
            data = frozen_data(ledger, study, history_of(ledger, study).proposal(self.data), lambda _: progress(0))
        self.what.carry_out(ledger, Order(study, data, self.recipients, True, self.charges_seen), progress)
        return []


Action = Propose | Renew | AddEvidence | Withdraw | Spend
