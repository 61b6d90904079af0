import re

from core.data.curves import single_day_curves
from core.data.sample import SAMPLE
from core.data.simulator import simulate, simulated_people
from core.data.simulator.people import DIAGNOSIS_BPM
from core.evaluation.scores import Scoring, score_curves
from core.generators.synthesis import synthesise
from core.privacy.guarantee import best_guess_rate
from core.privacy.randomness import SeededRandomness
from core.runs.service import Runs
from tests.support.browser import wait_until
from tests.support.pages import run_until, text_of
from ui.shell.data_in_use import sample_dataset
from ui.tour.guide import STEPS
from ui.tour.plan import EPSILON, NOISE_EPSILONS, WEARER, Tour


def press(app, label):
    assert not next(button for button in app.button if button.label == label).click().run().exception
    return text_of(app)


def test_the_tour_is_made_during_its_first_step_and_its_claims_are_true(open_page, workspace):
    runs = Runs(workspace)
    real = runs.datasets.add(simulate(people=2, days=1, seed=1, per_minute=True), "Chosen data")
    app = open_page("tour", data=real.hash[:12], present=1)
    assert "A raw day gives away a routine" in text_of(app)
    tour = Tour(runs, sample_dataset(runs))
    wait_until(lambda: all(runs.cache.has(task) for step in STEPS.values() for task in step.tasks(tour)), 240)

    press(app, "Next")
    spec = tour.noisy(NOISE_EPSILONS[1])
    made = synthesise(tour.sample.readings(spec.selection), spec.setting, SeededRandomness(spec.seed)).readings
    score = score_curves(tour.raw, single_day_curves(made)[WEARER], Scoring())
    assert [metric.value for metric in app.metric] == [
        f"{score.routine_similarity:.2f}",
        f"{score.raw_minutes} → {score.synthetic_minutes}",
    ]
    assert score.routine_similarity > 0.9
    noisiest = tour.trial(tour.noisy(min(NOISE_EPSILONS)))
    day = simulated_people(**SAMPLE)[WEARER].days[0]
    busiest = max(range(0, 1440, 30), key=lambda start: noisiest.curve.whole_day()[start : start + 30].mean())
    assert noisiest.score.tu == 0
    assert abs(busiest - day.workout) < 30

    assert "New people do hide it" in press(app, "Next")
    shown = app.get("vega_lite_chart")[0].proto.datasets
    press(app, "Show another new person")
    assert app.get("vega_lite_chart")[0].proto.datasets != shown

    said = press(app, "Next")
    noisy, new = map(tour.report, tour.attacks)
    assert f"The best of {len(new.attacks)} attacks" in said
    assert noisy.lead.beats_chance
    assert new.ceiling < best_guess_rate(EPSILON)

    low, high = map(float, re.search(r"interval of (\S+) to (\S+) that", press(app, "Next")).groups())
    assert 0 < low < DIAGNOSIS_BPM < high
    assert "at most 73.2" in press(app, "Next")
    assert "still gets the answer" in press(app, "Back")


def test_a_step_that_was_cancelled_can_be_made_again(open_page, workspace, monkeypatch):
    runs = Runs(workspace)
    tasks = Tour(runs, sample_dataset(runs)).noise_tasks()
    with monkeypatch.context() as held:
        held.setattr("core.runs.pool.Pool._tend", lambda pool: None)  # no worker starts
        app = open_page("tour", step="Plain noise")
        runs.queue.cancel(tasks)
    assert "were stopped" in text_of(app.run())
    press(app, "Retry")
    run_until(app, "Plain noise does not hide it")
