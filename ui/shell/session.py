"""What every page knows about this visit: the data, the people and day, and who is looking."""

import re
import uuid
from dataclasses import dataclass, replace
from functools import cached_property

import streamlit as st

from core.data.clock import day_text
from core.data.datasets import Dataset
from core.data.days import VALID_DAY_MINUTES, DaySummary, days_by_person
from core.data.pseudonyms import person_codes
from core.data.readings import Readings
from core.data.selection import DayChoice, Selection, last_study_day, select
from core.evaluation.scores import ROUTINE_SHOWS_FROM
from core.runs.service import TAB_OWNER, Runs

from . import choices
from .visitor import Visitor

HASH_IN_URL = 12  # characters
AUTOMATIC_DAY, EVERYONE = "auto", "all"  # stored explicitly: with no choice, a study's pages use the study's own
HIDDEN = "Details are hidden in presenter mode, because they name people."


@dataclass(frozen=True)
class Session:
    runs: Runs
    dataset: Dataset
    user: str | None  # who signed in; None on this machine alone
    visitor: Visitor

    @property
    def presenting(self) -> bool:
        return choices.chosen_flag("present")

    @property
    def concealing(self) -> bool:
        """Whether real data is being presented, so that no raw curve and no source id may reach the browser."""
        return self.presenting and not self.dataset.simulated

    def conceals_curve(self, routine_similarity: float | None) -> bool:
        """Whether a synthetic curve still shows the raw one's routine, and so must not be sent either."""
        return self.concealing and (routine_similarity or 0) >= ROUTINE_SHOWS_FROM

    @property
    def scope(self) -> str:
        """A suffix for the key of a widget whose labels name people, so that it is replaced when they change."""
        return f"_{self.dataset.hash[:HASH_IN_URL]}_{self.presenting}"

    def owner(self, purpose: str) -> str:
        """The name under which this tab asks `Runs.want` for jobs, one for each purpose."""
        return f"{TAB_OWNER}-{st.session_state.setdefault('tab', uuid.uuid4().hex)}-{purpose}"

    @property
    def codes(self) -> dict[str, str]:
        """Each id's stand-in. Links and widget values always use these, never an id."""
        return person_codes(self.dataset.hash, self.dataset.people)

    @cached_property
    def ids(self) -> dict[str, str]:
        """Each code's id, in the order that lists should show people."""
        return {self.codes[name]: name for name in (self.codes if self.concealing else self.dataset.people)}

    def label(self, person_id: str) -> str:
        """What to call someone on screen. Pass it through `plain` where Markdown is rendered."""
        return f"Person {self.codes[person_id]}" if self.concealing else person_id

    def dataset_label(self, dataset: Dataset) -> str:
        if self.presenting and not dataset.simulated:  # a name often comes from a file, and holds an id
            return f"Real data ({dataset.hash[:4]})"
        return dataset.name

    def screened(self, message: str) -> str:
        """A note or error as it may be shown: while concealing, one that could name someone is withheld."""
        if self.concealing:
            for name in self.dataset.people:
                if name in message and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", message):
                    return HIDDEN
        return message

    @cached_property
    def people(self) -> tuple[str, ...]:
        """The chosen ids; none means everyone."""
        return tuple(self.ids[code] for code in (choices.get("people") or "").split(",") if code in self.ids)

    @property
    def headcount(self) -> int:
        return len(self.people or self.dataset.people)

    @property
    def min_minutes(self) -> int:
        return choices.chosen_number("min_minutes", VALID_DAY_MINUTES, 0, 1440)

    @cached_property
    def days(self) -> dict[str, list[DaySummary]]:
        """The chosen people's days of heart-rate readings, if they have any."""
        everyone = days_by_person(self.dataset.days)
        return {name: everyone[name] for name in self.people if name in everyone} if self.people else everyone

    @cached_property
    def day_options(self) -> dict[str, tuple[int | None, int | None]]:
        """Each possible choice of day, with the date or the study day that it stands for."""
        dates = sorted({summary.day for days in self.days.values() for summary in days})
        study_days = range(1, last_study_day(self.days, self.min_minutes) + 1)
        return {
            AUTOMATIC_DAY: (None, None),
            **{str(number): (None, number) for number in study_days},
            **{day_text(day): (day, None) for day in dates},
        }

    @property
    def day_option(self) -> str:
        return choices.chosen("day", list(self.day_options), AUTOMATIC_DAY)

    def day_choice(self, *, all_days: bool = False) -> DayChoice:
        """The chosen people and day. With no day chosen: every valid day if `all_days`, else each one's first."""
        day, study_day = self.day_options[self.day_option]
        if self.day_option == AUTOMATIC_DAY and not all_days:
            dates = [day for day, _ in self.day_options.values() if day is not None]
            day, study_day = (dates[0], None) if len(dates) == 1 else (None, 1)
        return DayChoice(day=day, study_day=study_day, people=self.people, min_minutes=self.min_minutes)

    def selection(self, *, all_days: bool = False) -> Selection:
        return select(
            self.dataset.days, self.day_choice(all_days=all_days), all_days=all_days, daily=self.dataset.daily
        )

    def readings_of(self, person: str, selection: Selection) -> Readings:
        own = tuple(pair for pair in selection.person_days if pair[0] == person)
        return self.dataset.readings(replace(selection, person_days=own, daily=None))


def choose_dataset(dataset: Dataset) -> None:
    """Make this the dataset of every page. People and days chosen in another one mean nothing here."""
    choices.put(data=dataset.hash[:HASH_IN_URL], people=None, day=None, person=None)
