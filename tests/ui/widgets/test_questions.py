import pytest
from streamlit.testing.v1 import AppTest

from tests.support.pages import text_of


def script(activity, people):
    from types import SimpleNamespace

    import streamlit as st

    from core.questions.groups import declared_text
    from ui.shell import choices
    from ui.widgets.planner_view import planner_panel
    from ui.widgets.question_controls import choose_questions, question_controls

    choices.read_url()
    declared = declared_text(["Sex=F,M", "Diagnosis=Rare,None", "Age=18:90", "Start=date:"])
    dataset = SimpleNamespace(
        groups=declared, has_activity=activity, has_readings=True, daily=None, clock_unknown=False
    )
    questions = st.session_state["questions"] = question_controls(dataset)
    planner_panel(questions, people, 3.0)
    st.button("Choose", on_click=choose_questions, args=(questions,))
    choices.write_url()


def opened(*, activity=False, people=200, **link):
    app = AppTest.from_function(script, args=(activity, people), default_timeout=60)
    app.query_params.update(link)
    assert not app.run().exception
    return app


def box(app, words):
    return next(each for each in app.checkbox if words in each.label)


def labelled(widgets, label):
    return next(each for each in widgets if each.label == label)


def test_ticks_reach_the_link_without_any_category_and_come_back_from_it():
    app = opened()
    box(app, "Mean rate").uncheck().run()
    box(app, "Shape of the day").check().run()
    box(app, "Sex").uncheck().run()
    next(each for each in app.text_input if "tachycardia" in each.label).set_value("0 to 600").run()
    labelled(app.multiselect, "Pairs whose correlation is kept").select("minutes:resting_rate").run()
    asked = app.session_state["questions"]
    assert {name: text for name, text in asked.options.items() if text} == {
        "keep": "minutes,resting_rate,night_rate,morning_rate,afternoon_rate,evening_rate",
        "pairs": "minutes:resting_rate",
        "bounds": "minutes:0:600",
        "groups": '["Diagnosis=Rare,None"]',
    }
    labelled(app.button, "Choose").click().run()
    assert "Rare" not in str(app.query_params)
    assert opened(**app.query_params).session_state["questions"] == asked


@pytest.mark.parametrize(("activity", "names"), [(False, ["minutes"]), (True, ["minutes", "rest_minutes"])])
def test_a_link_keeps_only_what_makes_sense_for_the_data(activity, names):
    app = opened(activity=activity, keep="minutes,rest_minutes,x", pairs="minutes:x", bounds="minutes:9:1", within="x")
    assert app.session_state["questions"].names == names
    assert box(app, "minutes at rest").disabled != activity


def test_sentences_become_questions_that_no_link_names():
    app = opened(groups="none")
    assert app.button("add_shares").click().run().error  # it has no limit yet
    labelled(app.number_input, "Limit").set_value(75).run()
    labelled(app.multiselect, "Allowing for").select("Diagnosis").run()
    for option in ("shares", "quartiles", "model", "changes", "keep"):
        assert not app.button(f"add_{option}").click().run().error
    asked = app.session_state["questions"]
    assert {name: text for name, text in asked.options.items() if text} == {
        "keep": "minutes,mean_rate,resting_rate,Age,resting_rate_change",
        "shares": "resting_rate>75",
        "quartiles": "minutes",
        "model": "resting_rate~Age+Diagnosis",
        "changes": "resting_rate:-14..-1:0..13",
        "covariates": '["Age=18:90", "Diagnosis=Rare,None"]',
        "event": "Start",
    }
    assert labelled(app.button, "Choose").click().run().session_state["questions"] == asked
    assert not any(name in str(app.query_params) for name in ("Age", "Diagnosis", "Start"))
    assert not labelled(app.button, "Remove").click().run().session_state["questions"].options["changes"]


def test_the_planner_answers_both_ways():
    assert "too few people" in text_of(opened(people=8))
    assert "too few people" not in text_of(opened(groups="none"))
