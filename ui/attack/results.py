"""The headline, the bars, and the people most at risk."""

import pandas as pd
import streamlit as st

from core.charts.attack_results import attack_bars
from core.evaluation.attacks.results import AttackReport, AttackResult
from core.evaluation.attacks.wording import ATTACKERS, CAVEAT, headline, interval_text, stronger_attack
from core.text import counted

from ..shell import choices
from ..shell.session import Session
from ..widgets.charts import draw
from ..widgets.text import bullets, plain

_ROWS_SHOWN = 5
_TABLE_HEIGHT = 215  # cuts the next row in half, to show that the table scrolls


def show_results(session: Session, report: AttackReport) -> None:
    with st.container(gap=None):
        st.header(headline(report.lead), anchor=False)
        if stronger := stronger_attack(report):
            st.markdown(f":orange[**{stronger}**]")
    bars, people = st.columns([3, 2], gap="large")
    with bars:
        draw(attack_bars(report), alt=" ".join(headline(attack) for attack in report.attacks))
        if report.is_membership:
            st.markdown(f"These synthetic people match no real person, so there is nobody to pick out. {_MEMBERSHIP}")
    with people:
        _people_at_risk(session, report)
    notes = " ".join(plain(session.screened(note)) for note in report.notes)
    st.caption(f"{CAVEAT} {counted(report.people, 'person', 'people')}, {report.rounds} rounds. {notes}")
    if not report.is_membership:
        with st.expander("What each attacker knows"):
            st.markdown(_LINKING)
            st.markdown(bullets(f"**{ATTACKERS[a.name].label}.** {ATTACKERS[a.name].method}" for a in report.attacks))


_MEMBERSHIP = (
    "The attacker is given every candidate's real days instead, and must tell those who were in the data from "
    "those who were held out."
)
_LINKING = (
    "Each round synthesises one day of every person. The attacker gets those days with the ids removed, knows who "
    "took part, and holds everyone's *other* real days. It must say which synthetic day is whose."
)


def _people_at_risk(session: Session, report: AttackReport) -> None:
    labels, name = {attack.name: ATTACKERS[attack.name].label for attack in report.attacks}, report.strongest.name
    if len(labels) == 1:
        st.markdown("People most at risk")
    else:
        name = choices.pick("People most at risk, under the attack", "attack", labels, name)
    result = report[name]
    if not result.people:
        st.info("None of these days shows a wake time or a workout, so there was nothing to ask.")
        return
    st.dataframe(
        _people_table(session, result),
        hide_index=True,
        height="content" if len(result.people) <= _ROWS_SHOWN else _TABLE_HEIGHT,
        column_config={"Right": st.column_config.ProgressColumn(format="%.0f%%", min_value=0, max_value=100)},
    )
    worst = result.people[0]
    luck = "" if worst.low > result.chance else " With so few trials a person, somebody comes top by luck alone."
    st.markdown(
        f"Worst off: **{plain(session.label(worst.id))}**, at {worst.success:.0%} against {result.success:.0%} "
        f"on average.{luck}"
    )


def _people_table(session: Session, result: AttackResult) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Person": session.label(person.id),
            "Right": 100 * person.success,
            "95% interval": interval_text(person.low, person.high),
            "Raw data": f"{person.raw:.0%}",
        }
        for person in result.people
    )
