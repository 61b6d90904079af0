from dataclasses import replace

import pytest

from core.charts.comparison import FIGURES
from core.comparisons import store
from core.comparisons.needs import Needs
from core.data.simulator import simulate
from core.evaluation.criteria import Criteria
from core.generators.setting import Setting
from core.privacy.units import Unit
from core.questions.planner import promised
from core.questions.request import Request
from core.runs.service import Runs
from core.studies.catalogue import save_draft
from core.studies.ledger.contents import Terms
from core.studies.study_data import use_dataset
from tests.support.comparisons import IDS, small_comparison, work
from tests.support.pages import run_until, text_of
from tests.support.studies import new_study


@pytest.fixture
def runs(workspace, monkeypatch):
    """The page gets no workers: each test works the queue off itself, and so knows what has finished."""
    monkeypatch.setattr("ui.shell.standby.Pool", lambda workspace: None)
    return Runs(workspace)


def click(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception, app.exception


def finished(runs, needs=None, **sizes):
    """Returns its link."""
    comparison = store.save(small_comparison(runs, **sizes), needs)
    comparison.start(runs)
    work(runs)
    return {"data": comparison.dataset.hash[:12], "comparison": comparison.key}


def test_start_cancel_resume_and_recommend(open_page, runs):
    data = small_comparison(runs).dataset.hash[:12]
    app = open_page("compare", data=data, preset="quick")
    assert "150 runs on 4 people" in text_of(app)
    assert "Expected time" in text_of(app)

    app = open_page("compare", data=data, preset="free", generators="timeblind", epsilons="5", runs=5)
    click(app, "Start")
    work(runs, most=2)
    run_until(app, "Provisional")
    assert "fewer than 5 runs" in text_of(app)
    click(app, "Cancel")
    assert work(runs) == []

    app = open_page("compare", data=data)  # another tab
    click(app, "1 generator")
    assert "Stopped] 2 of 5 runs are done" in text_of(app)
    click(app, "Resume")
    work(runs)
    run_until(app, "Use Time-blind at ε = 5 per minute.")
    assert ":orange[**The best of" in text_of(app)
    assert "check_circle" not in text_of(app)
    assert "Provisional" not in text_of(app)

    click(app, "New")
    click(app, "Start")  # as a second comparison
    click(app, "Remove this")
    assert len(store.stored(small_comparison(runs).dataset)) == 2
    click(app, "Remove it")
    assert work(runs) == []
    click(app, "1 generator")
    click(app, "Propose it")
    assert (app.title[0].value, app.session_state["choices"]["epsilon"]) == ("Request", "5")


def test_needs_stay_with_their_comparison_and_an_open_study_overrules_them(open_page, runs, ledger):
    link = finished(runs, generators=["timeblind"], epsilons=[5], repeats=5)
    app = run_until(open_page("compare", **link), "Use Time-blind")
    next(box for box in app.selectbox if box.label == "What must be protected").set_value(Unit.READING).run()
    assert "No setting per reading" in text_of(run_until(open_page("compare", **link), "No setting"))
    study = new_study(ledger, terms=Terms(criteria=Criteria(max_epsilon=2)))
    use_dataset(ledger, study, small_comparison(runs).dataset)
    app = run_until(open_page("compare", **link, study=study.id), "In the way: ε too large")
    assert "What must be protected" not in [box.label for box in app.selectbox]


def test_quick_on_a_few_people_is_judged_by_a_unit_that_can_serve_them(open_page, runs):
    click(open_page("compare", preset="quick"), "Start")
    (stored,) = store.stored(runs.datasets.all()[0])
    assert stored.needs.unit is Unit.MINUTE


def test_an_attack_need_is_unmet_until_measured(open_page, runs):
    needs = Needs(Unit.MINUTE, Criteria(max_attack=0.95))
    app = open_page("compare", **finished(runs, needs, generators=["timeblind"], epsilons=[5], repeats=5))
    run_until(app, "In the way: attack not measured")
    click(app, "Measure the attacks on 1 setting")
    work(runs)
    run_until(app, "In the way: attack success not ruled out")


def test_outside_recipients_start_from_a_person_and_failures_are_listed(open_page, runs):
    comparison = store.save(small_comparison(runs))
    comparison.start(runs)
    runs.queue.claim("doomed-0", slots=1)
    runs.queue.fail("doomed-0", "Out of memory.")
    work(runs)
    app = run_until(
        open_page("compare", data=comparison.dataset.hash[:12], comparison=comparison.key), "No setting per person"
    )
    assert "Out of memory." in text_of(app)
    click(app, "Retry")
    assert len(work(runs)) == 1


def test_the_analyses_of_a_setting(open_page, runs):
    app = open_page(
        "compare",
        **finished(runs, generators=["timeblind"]),
        tab="Would a researcher be misled?",
        analysed="timeblind-5",
    )
    run_until(app, "5 of these 7 analyses are not kept")
    assert ["Not kept" in verdict for verdict in app.table[0].value["Verdict"]] == [False] * 2 + [True] * 5


def test_presenter_mode_sends_no_id_and_no_raw_curve(open_page, runs):
    def sent(app):
        return b"".join(node.proto.SerializeToString() for node in app.main if getattr(node, "proto", None))

    link = finished(runs, repeats=1)
    assert b"zq-bert" in sent(open_page("compare", **link, tab="Figures"))
    app = open_page("compare", **link, tab="Figures", individual="each", present=1)
    for name in FIGURES:
        app.selectbox(key="figure").set_value(name).run()
        assert not app.exception, app.exception
        assert bool(app.get("vega_lite_chart")) == (name not in ("raw-day", "frontier-attack")), name
        assert not any(person.encode() in sent(app) for person in IDS)


def test_a_comparison_starts_from_the_request_and_runs_only_what_could_answer_it(open_page, runs, ledger):
    dataset = runs.datasets.add(simulate(people=40, days=1, seed=3, per_minute=True), "forty")
    request = Request(keep="resting_rate", within={"resting_rate": 8})
    save_draft(ledger, "Resting", Terms(request=request, criteria=Criteria(min_answered=1)), dataset.hash)
    app = open_page("compare", data=dataset.hash[:12])
    assert "The needs of Resting" in text_of(app)
    click(app, "Start")
    (stored,) = store.stored(dataset)
    for setting in stored.comparison.design.settings:
        assert setting == Setting.answering(request, setting.epsilon)
        assert all(each["answered"] for each in promised(request, 40, setting.epsilon))
    assert f"0 of {stored.comparison.design.size} done" in app.get("progress")[-1].proto.text

    save_draft(ledger, "Resting", Terms(request=replace(request, within={"resting_rate": 0.1})), dataset.hash)
    app = open_page("compare", data=dataset.hash[:12])
    assert "nothing is run" in text_of(app)
    assert not [button for button in app.button if button.label.startswith("Start")]
