"""A proposal as five slides for the board, which end on the decision. It is shown in presenter mode alone."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from core.charts.story import day_story
from core.data.curves import single_day_curves
from core.evaluation.attacks.wording import most_exposed, summary, worst_harm
from core.evaluation.groups import first_curve
from core.generators.synthesis import Synthesis
from core.learn.units import WEARER
from core.privacy.guarantee import guesses_text
from core.questions.options import options
from core.runs.jobs import Job, Priority
from core.runs.spec import RunSpec
from core.studies.chosen_data import stored_dataset
from core.studies.ledger.contents import TEXTS
from core.studies.ledger.records import Proposal
from core.text import counted, listed

from ..shell import choices
from ..shell.data_in_use import sample_dataset
from ..tour.days import raw_day
from ..tour.plan import CHART_HEIGHT, Tour
from ..widgets.charts import draw
from ..widgets.estimates_view import estimates_view
from ..widgets.jobs import live, progress_row, start_row
from ..widgets.slides import chosen_step, slide
from ..widgets.text import bullets, plain, text_table
from .budgeted import BudgetedStudy
from .trade_off import show_options

SLIDES = dict(enumerate(("Request", "Routine", "In its place", "Answers", "Risk", "Decision"), start=1))
_TERMS = ("recipients", "consent", "retention", "onward_sharing", "officer")


def is_presented(presenting: bool) -> bool:
    return presenting and choices.chosen_flag("slides")


def present_button() -> None:
    def begin() -> None:
        choices.put(slides=True, present=True)
        st.session_state["step"] = 1

    st.button("Present this proposal", icon=":material/slideshow:", on_click=begin)


def show_slides(budgeted: BudgetedStudy, proposal: Proposal, decision: Callable[[], None]) -> None:
    slides = _Slides(budgeted, proposal, Tour(budgeted.session.runs, sample_dataset(budgeted.session.runs)))
    routine = partial(raw_day, slides.tour, moral="So no real day may go out.")
    steps = (slides.request, routine, slides.in_its_place, slides.answers, slides.risk, decision)
    number = chosen_step(SLIDES, close=lambda: choices.put(slides=None))
    with st.container(key=f"slide_{number}"):
        steps[number - 1]()


@dataclass(frozen=True)
class _Slides:
    budgeted: BudgetedStudy
    proposal: Proposal
    tour: Tour

    def request(self) -> None:
        terms, said = self.proposal.terms, self.budgeted.said
        people = counted(
            self.proposal.included,
            "simulated person" if self.proposal.facts.simulated else "person",
            "simulated people" if self.proposal.facts.simulated else "people",
        )
        left, right = slide(f"A request for data on {people}", said(terms.purpose), left_share=45)
        if request := terms.request:
            asked = list(dict.fromkeys(each.label for each in request.questions))
            columns = [each.name for each in request.grouping.columns]
            by = f"; by {listed(columns, 9)}" if columns else ""
            left.markdown(f"**They want to learn:** {plain(listed(asked, 9) + by)}.")
        with right:
            text_table(
                ["Terms", f"Proposal {self.proposal.number}"],
                ([TEXTS[name][0], said(getattr(terms, name) or "Not stated")] for name in _TERMS),
            )

    def in_its_place(self) -> None:
        setting, terms = self.proposal.setting.today(), self.proposal.terms
        if not setting.generator.makes_new_people:  # on real data, such a day could show its person's routine
            self._with_trial(RunSpec(self.tour.sample.hash, self.tour.selection, setting), self._own_day)
        elif (terms.request and terms.request.no_file) or not setting.needs_readings:
            slide(
                "No heart rates go out",
                "Recipients get figures about the whole group, with noise that covers one whole person.",
            )
        else:
            self._with_trial(self._trial(), self._new_day)

    def _new_day(self, trial: Synthesis) -> None:
        _, right = slide(
            "In its place go invented people",
            "Only figures about the whole group are taken from the data, with noise that covers **one whole person**. "
            "New people are then invented to match them.\n\nNobody's times of day are kept.",
        )
        day = first_curve(trial.readings.only(trial.readings.ids[:1]))
        with right:
            figure = day_story(
                {"The raw day, as before": self.tour.raw, "A new person": day}, {}, top_bpm=150, height=CHART_HEIGHT
            )
            draw(figure, alt="A new person's day, from a trial of this proposal")

    def _own_day(self, trial: Synthesis) -> None:
        unit = self.proposal.setting.unit
        _, right = slide("In its place goes an artificial day", f"Here it is for the simulated person. {unit.warning}")
        curves = {"Raw": self.tour.raw, "Synthetic": single_day_curves(trial.readings.only([WEARER]))[WEARER]}
        with right:
            draw(day_story(curves, {}, top_bpm=150, height=CHART_HEIGHT), alt="The simulated day, raw and synthetic")

    def answers(self) -> None:
        if not (request := self.proposal.setting.today().request):
            _, right = slide(
                "What the file can be used for", "It comes with no intervals. These are the trials' verdicts."
            )
            with right:
                findings = self.proposal.evidence.analyses
                text_table(
                    ["Analysis", "Verdict"], ([each.label, "Kept" if each.kept else "Not kept"] for each in findings)
                )
            return
        checks = self.proposal.evidence.checks

        def show(trial: Synthesis) -> None:
            st.header(
                f"{sum(each['answered'] for each in checks)} of {counted(len(checks), 'question')} answered in trials",
                anchor=False,
            )
            columns = request.grouping.columns
            if len(columns) > 1:
                names = {each.name: each.name for each in columns}
                name = choices.pick("Groups", "by", names, columns[0].name, label_visibility="collapsed")
                columns = tuple(each for each in columns if each.name == name)
            estimates_view(trial.estimates, request.by(columns))
            st.caption("This is one trial. The release draws new noise, so its figures will differ.")

        self._with_trial(self._trial(), show)

    def risk(self) -> None:
        setting, attacks, terms = self.proposal.setting, self.proposal.evidence.attacks, self.proposal.terms
        st.header(f"The risk at {setting.cost.text(setting.unit)}", anchor=False)
        found = [worst_harm(attacks), summary(attacks), most_exposed(attacks)] if attacks else ["No attack was tried."]
        guesses = guesses_text(setting.epsilon, setting.delta)
        guaranteed = setting.unit.warning or f"Guaranteed: {guesses} right guesses in 100 on who took part."
        st.markdown(bullets(map(plain, filter(None, [guaranteed, *found]))))
        if terms.request:
            limit = terms.plan(float(self.budgeted.study.budget.epsilon)).limit
            if offered := options(terms.request, limit):
                show_options(offered, terms.request, setting.epsilon, lambda _: None)

    def _trial(self) -> RunSpec:
        dataset = stored_dataset(self.budgeted.ledger, self.proposal.facts, self.proposal.days)
        return RunSpec(dataset.hash, self.proposal.selection, self.proposal.setting.today())

    def _with_trial(self, spec: RunSpec, show: Callable[[Synthesis], None]) -> None:
        session = self.budgeted.session
        runs, owner = session.runs, session.owner("slides")
        runs.want(owner, [spec.task], Priority.NOW)

        def follow(jobs: list[Job]) -> None:
            if trial := runs.cache.synthesis(spec):
                runs.trials.record(spec.task)
                show(trial)
            elif jobs[0].active:
                progress_row(jobs, "Running a trial", None, lambda: runs.queue.cancel([spec.task]), key="slides")
            else:
                stopped = "This trial was stopped."
                start_row(
                    session,
                    jobs[0],
                    lambda: runs.want(owner, [spec.task], Priority.NOW, retry=True),
                    cancelled=stopped,
                    waiting=stopped,
                    key="slides",
                )

        live(session, [spec.task], follow)
