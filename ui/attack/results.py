"""The headline, the bars, and the people most at risk."""

import pandas as pd
import streamlit as st

from core.charts.attack_results import attack_bars
from core.evaluation.attacks.results import AttackReport, AttackResult
from core.evaluation.attacks.wording import ATTACKERS, CAVEAT, headline, interval_text, summary
from core.text import counted

from ..shell import choices
from ..shell.session import Session
from ..widgets.charts import draw
from ..widgets.text import bullets, plain

_ROWS_SHOWN = 5
_TABLE_HEIGHT = 215  # cuts the next row in half, to show that the table scrolls


def show_results(session: Session, report: AttackReport) -> None:
    st.subheader(summary(report), anchor=False)
    draw(attack_bars(report), alt=" ".join(headline(attack) for attack in report.attacks))
    st.caption(CAVEAT)
    with st.expander("What each attacker knows, and managed"):
        st.markdown(_MEMBERSHIP if report.is_membership else _LINKING)
        told = ((ATTACKERS[attack.name], headline(attack)) for attack in report.attacks)
        st.markdown(bullets(f"**{attacker.label}.** {attacker.method} {result}" for attacker, result in told))
        notes = " ".join(plain(session.screened(note)) for note in report.notes)
        st.caption(f"{counted(report.people, 'person', 'people')}, {report.rounds} rounds. {notes}")
    with st.expander("People most at risk"):
        _people_at_risk(session, report)


_MEMBERSHIP = (
    "These synthetic people match no real person, so there is nobody to pick out. Each round holds some people out "
    "of the data instead. They are the control: only doing better on those who took part gives anything away."
)
_LINKING = (
    "Each round synthesises one day of every person. The attacker gets those days with the ids removed, knows who "
    "took part, and holds everyone's *other* real days. It must say which synthetic day is whose."
)


def _people_at_risk(session: Session, report: AttackReport) -> None:
    # How often a person's group is guessed says which group they are in.
    shown = [attack.name for attack in report.attacks if attack.name != "attribute" or not session.concealing]
    labels = {name: ATTACKERS[name].label for name in shown}
    name = choices.pick("Under the attack", "attack", labels, report.strongest.name)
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
