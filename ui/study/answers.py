"""An answer that has been paid for, and its files."""

import json
from collections.abc import Callable

import streamlit as st

from core.charts.answers import answer_bars
from core.questions.wording import answered_sentence
from core.studies.ask.tallies import HISTOGRAM
from core.studies.ledger.records import Answer
from core.studies.release.fetching import fetch_as_zip, stored_files
from core.studies.release.tables import estimates_csv
from core.studies.summary import answer_figures, fetch_warnings, is_success

from ..widgets.charts import draw
from ..widgets.text import plain, text_table
from .budgeted import BudgetedStudy
from .findings import show_conditions


def show_answer(budgeted: BudgetedStudy, answer: Answer) -> None:
    published = answer.published
    with st.container(border=True):
        badge = f":{'green' if is_success(answer) else 'orange'}-badge[Answer {answer.number}]"
        st.markdown(f"{badge} At {answer.cost.text(budgeted.study.unit)}, on {answer.created[:10]}.")
        if not is_success(answer):
            st.warning(plain(answered_sentence(published["questions"], most=3)))
        if "estimates" in published:
            with st.expander("The figures"):
                text_table(
                    ["Figure", "Value (95% interval)"], (list(map(plain, row)) for row in answer_figures(published))
                )
        elif published["question"] == HISTOGRAM:
            draw(answer_bars(published["answers"]), alt="A histogram of rates, with error bars")
        else:
            (only,) = published["answers"]
            st.markdown(
                f"{only['label']}: **{only['value']:z.1f} {published['measured_in']}**, "
                f"with a 95% error bar from {only['low']:z.1f} to {only['high']:z.1f}."
            )
        st.caption(
            budgeted.said(f"Only for: {answer.recipients or 'recipients who were not recorded'}.")
            + f" From {plain(budgeted.data_of(answer.facts))}."
        )
        if proposal := budgeted.history.proposal_behind(answer):
            show_conditions(budgeted, proposal)
        for warning in fetch_warnings(budgeted.history, answer):
            st.warning(warning)
        if "estimates" in published and stored_files(budgeted.ledger, answer):  # earlier versions stored none
            _download(answer, "Download for recipients", "estimates.zip", lambda: fetch_as_zip(budgeted.ledger, answer))
            return
        with st.container(horizontal=True):
            _download(
                answer, "Download for recipients", "answer.json", json.dumps(published, indent=2, ensure_ascii=False)
            )
            if "estimates" in published:
                _download(answer, "The estimates as a table", "estimates.csv", estimates_csv(published["estimates"]))


def _download(answer: Answer, label: str, file: str, content: str | bytes | Callable[[], bytes]) -> None:
    st.download_button(
        label,
        content if callable(content) else lambda: content,
        file_name=f"simulated-{file}" if answer.facts.simulated else file,
        icon=":material/download:",
        on_click="ignore",
        key=f"{file}_{answer.id}",
    )
