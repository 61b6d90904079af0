"""One person's known routine over their synthetic day, and the line-up that lets a room play the attacker."""

import math

import numpy as np
import streamlit as st

from core.charts.attack_days import day_panel, evidence_chart, half_hour_means
from core.data.clock import time_text
from core.errors import SynthesisError
from core.evaluation.attacks.results import AttackReport
from core.evaluation.attacks.times import NEAR_MINUTES, is_near
from core.runs.attack_evidence import ROUNDS_KEPT, Evidence, load_evidence
from core.runs.attacks import AttackSpec

from ..shell import choices
from ..shell.data_in_use import sample_dataset
from ..shell.session import Session, choose_dataset
from ..widgets.charts import draw
from ..widgets.text import bullets

_QUESTIONS = ("Wake time", "Workout")
_LETTERS = "ABCD"
_PUZZLE, _PICKS = "lineup_puzzle", "lineup_picks"


def show_evidence(session: Session, spec: AttackSpec, report: AttackReport) -> None:
    chart, side = st.columns([3, 1], gap="large")
    with side:
        labels = {session.codes[person.id]: session.label(person.id) for person in report.lead.people}
        code = choices.pick("Person", "person", labels)
        shown = range(1, min(ROUNDS_KEPT, report.rounds) + 1)
        number = choices.chosen("round", shown, 1)
        st.segmented_control("Round", shown, required=True, **choices.bound("round", number, keyword="default"))
        evidence = _load(session, spec, session.ids[code], number - 1)
        withheld = session.conceals_curve(evidence.routine_similarity)
        lines = _findings(evidence, with_times=not withheld, with_truth=not session.concealing)
        st.markdown(bullets(lines))
        if not report["inference"].beats_chance:
            st.caption("Over all rounds, times were not read better than by guessing, so a right one here may be luck.")
    with chart:
        if withheld:
            st.info("This synthetic day follows the real one so closely that presenter mode hides it too.")
            return
        read = {f"{question} read as": minute for question, minute, _ in _asked(evidence)}
        figure = evidence_chart(None if session.concealing else evidence.routine, evidence.synthetic, read)
        draw(figure, alt="One person's synthetic day, with the times that the attacker read off it.")
        if session.concealing:
            st.caption("The known routine is raw data, so presenter mode hides it.")


def _load(session: Session, spec: AttackSpec, person_id: str, number: int) -> Evidence:
    if (evidence := load_evidence(session.runs, spec, person_id, number)) is None:
        raise SynthesisError("This attack's days have left the cache. Reload the page, or clear the cache in Explore.")
    return evidence


def _asked(evidence: Evidence) -> list[tuple[str, float, float]]:
    answers = zip(_QUESTIONS, evidence.read_times, evidence.true_times, strict=True)
    return [answer for answer in answers if not math.isnan(answer[2])]


def _findings(evidence: Evidence, *, with_times: bool, with_truth: bool) -> list[str]:
    lines = [_routine_attack_did(evidence)]
    for question, read, true in _asked(evidence):
        mark = "right" if is_near(np.array(read), np.array(true)) else f"over {NEAR_MINUTES} minutes out"
        truth = f" The real day shows {time_text(true)}." if with_truth else ""
        answer = f" read as {time_text(read)}" if with_times else ""
        lines.append(f"{question}{answer}: **{mark}**.{truth}")
    return lines


def _routine_attack_did(evidence: Evidence) -> str:
    picked = evidence.picked_by_routine
    deed = "found this day" if picked == 1 else "picked another day" if picked == 0 else "could not choose"
    return f"The routine attack **{deed}**."


def show_lineup(session: Session, spec: AttackSpec, report: AttackReport) -> None:
    if session.concealing:
        st.info("A line-up shows someone's real routine, so presenter mode plays it on simulated people only.")
        st.button("Use the simulated sample", on_click=lambda: choose_dataset(sample_dataset(session.runs)))
        return
    puzzle: int = st.session_state.get(_PUZZLE, 0)
    picks: dict[int, tuple[int, bool]] = st.session_state.setdefault(f"{_PICKS}_{spec.task.key}", {})
    cases = np.random.default_rng(0).permutation(min(ROUNDS_KEPT, report.rounds) * report.people)
    number, person = divmod(int(cases[puzzle % len(cases)]), report.people)
    evidence = _load(session, spec, spec.rounds.people[person], number)
    days = [half_hour_means(curve) for curve in evidence.lineup]
    rates = np.concatenate([evidence.routine, *days])
    span = (math.floor(np.nanmin(rates) / 10) * 10, math.ceil(np.nanmax(rates) / 10) * 10)

    st.markdown("You know this person's usual day. **Which of the synthetic days was made from theirs?**")
    known, *suspects = st.columns(1 + len(days))
    with known:
        draw(day_panel(evidence.routine, known=True, span=span), alt="The known routine.")
        st.markdown("**The known routine** (bpm)", text_alignment="center")
    for place, (column, day) in enumerate(zip(suspects, days, strict=True)):
        right, letter = place == evidence.answer, _LETTERS[place]
        with column:
            draw(day_panel(day, known=False, span=span), alt=f"Synthetic day {letter}.")
            if puzzle in picks:
                mark = f":green-badge[{letter} is theirs]" if right else f"{letter} is someone else's"
                st.markdown(mark, text_alignment="center")
            else:
                st.button(f"Pick {letter}", width="stretch", on_click=picks.update, args=({puzzle: (place, right)},))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Next line-up", icon=":material/shuffle:", on_click=st.session_state.update, args=({_PUZZLE: puzzle + 1},)
        )
        if puzzle in picks:
            place, right = picks[puzzle]
            st.markdown(
                f"You picked {_LETTERS[place]}: **{'right' if right else 'wrong'}**. "
                f"So far {sum(hit for _, hit in picks.values())} of {len(picks)}; guessing manages 1 in {len(days)}. "
                f"{_routine_attack_did(evidence)} It chose among all {report.people}."
            )
