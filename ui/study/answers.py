"""An answer that has been paid for, and its files."""

import json

import streamlit as st

from core.charts.answers import answer_bars
from core.questions.wording import answered_sentence
from core.studies.ask.tallies import HISTOGRAM
from core.studies.ledger.records import Answer
from core.studies.release.tables import estimates_csv
from core.studies.summary import is_success

from ..widgets.charts import draw
from ..widgets.text import plain
from .desk import Desk


def show_answer(desk: Desk, answer: Answer) -> None:
    published = answer.published
    with st.container(border=True):
        badge = f":{'green' if is_success(answer) else 'orange'}-badge[Answer {answer.number}]"
        st.markdown(f"{badge} At {answer.cost.text(desk.study.unit)}, on {answer.created[:10]}.")
        if not is_success(answer):
            st.warning(plain(answered_sentence(published["questions"], most=3)))
        if "estimates" in published:
            with st.expander("The figures"):
                st.dataframe(published["answers"], hide_index=True)
        elif published["question"] == HISTOGRAM:
            draw(answer_bars(published["answers"]), alt="A histogram of rates, with error bars")
        else:
            (only,) = published["answers"]
            st.markdown(
                f"{only['label']}: **{only['value']:.1f} {published['measured_in']}**, "
                f"with a 95% error bar from {only['low']:.1f} to {only['high']:.1f}."
            )
        st.caption(
            desk.said(f"Only for: {answer.recipients or 'recipients who were not recorded'}.")
            + f" From {plain(desk.data_of(answer.facts))}."
        )
        if any(person in desk.history.withdrawals for person in answer.people):
            st.warning("Someone in this answer has since withdrawn. Do not pass it on to anyone new.")
        with st.container(horizontal=True):
            _download(
                answer, "Download for recipients", "answer.json", json.dumps(published, indent=2, ensure_ascii=False)
            )
            if "estimates" in published:
                _download(answer, "The estimates as a table", "estimates.csv", estimates_csv(published["estimates"]))


def _download(answer: Answer, label: str, file: str, content: str | bytes) -> None:
    st.download_button(
        label,
        lambda: content,
        file_name=f"{'simulated-' * answer.facts.simulated}{file}",
        icon=":material/download:",
        on_click="ignore",
        key=f"{file}_{answer.id}",
    )
