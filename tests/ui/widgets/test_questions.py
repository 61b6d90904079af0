import pytest
from streamlit.testing.v1 import AppTest

from tests.support.pages import text_of


def script(activity, people):
    from types import SimpleNamespace

    import streamlit as st

    from core.questions.groups import Groups
    from ui.shell import choices
    from ui.widgets.planner_view import planner_panel
    from ui.widgets.question_controls import choose_questions, question_controls

    choices.read_url()
    dataset = SimpleNamespace(groups=Groups.of(["Sex=F,M", "Diagnosis=Rare,None"]).text, has_activity=activity)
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


def test_ticks_reach_the_link_without_any_category_and_come_back_from_it():
    app = opened()
    box(app, "Mean rate").uncheck().run()
    box(app, "Shape of the day").check().run()
    box(app, "Sex").uncheck().run()
    app.slider[0].set_value((0.0, 600.0)).run()
    app.multiselect[0].select("minutes:resting_rate").run()
    asked = app.session_state["questions"]
    assert asked.to_options() == {
        "keep": "minutes,resting_rate,night_rate,morning_rate,afternoon_rate,evening_rate",
        "pairs": "minutes:resting_rate",
        "bounds": "minutes:0:600",
        "groups": '["Diagnosis=Rare,None"]',
    }
    app.button[0].click().run()
    assert "Rare" not in str(app.query_params)
    assert opened(**app.query_params).session_state["questions"] == asked


@pytest.mark.parametrize(("activity", "names"), [(False, ["minutes"]), (True, ["minutes", "rest_minutes"])])
def test_a_link_keeps_only_what_makes_sense_for_the_data(activity, names):
    app = opened(activity=activity, keep="minutes,rest_minutes,x", pairs="minutes:x", bounds="minutes:9:1", within="x")
    assert app.session_state["questions"].names == names
    assert box(app, "minutes at rest").disabled != activity


def test_the_planner_answers_both_ways():
    assert "Too few people" in text_of(opened(people=8))
    app = opened(groups="none")
    assert "Too few people" not in text_of(app)
    app.number_input[2].set_value(0.1).run()
    assert "±0.1 bpm in resting rate is out of reach at any ε" in text_of(app)
