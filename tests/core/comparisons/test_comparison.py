import json
from dataclasses import replace

import pytest

from core.comparisons import store
from core.comparisons.comparison import Comparison
from core.comparisons.design import PRESETS, Design, generator_settings
from core.comparisons.needs import usual_criteria
from core.comparisons.recommendation import recommend
from core.comparisons.scoring import Scorer
from core.data.curves import day_curves, single_day_curves
from core.data.selection import DayChoice
from core.data.simulator import simulate
from core.errors import InputError
from core.evaluation.groups import score_groups
from core.evaluation.scores import Scoring, score_people
from core.generators.setting import Setting
from core.privacy.units import Unit
from core.runs.jobs import Priority, State
from core.runs.service import Runs
from core.runs.spec import RunSpec
from tests.support.comparisons import small_comparison, work


@pytest.fixture
def runs(workspace):
    return Runs(workspace)


def finished(runs, **sizes):
    comparison = small_comparison(runs, **sizes)
    comparison.start(runs)
    work(runs)
    return comparison


def test_every_setting_runs_once_before_any_runs_twice(runs):
    comparison = small_comparison(runs, repeats=4, fine=8)
    specs = [RunSpec.from_json(task.payload) for task in comparison.tasks]
    assert len(specs) == comparison.design.size == 6 * 4 + 3 * 8
    assert {spec.setting for spec in specs[:6]} == set(comparison.design.settings)
    seeds = [spec.seed for spec in specs if spec.seed < 4]
    assert seeds == sorted(seeds)
    early = sorted({spec.setting.epsilon for spec in specs[: len(specs) // 2] if spec.seed >= 4})
    assert early == comparison.design.fine_epsilons[::2]


def test_a_cancelled_comparison_resumes_after_a_restart_and_repeats_nothing(runs, workspace):
    comparison = store.save(small_comparison(runs))
    comparison.start(runs)
    first = work(runs, most=5)
    comparison.cancel(runs)
    assert work(runs) == []

    restarted = Runs(workspace)
    (found,) = store.stored(restarted.datasets.get(comparison.dataset.hash))
    found.comparison.start(restarted)
    assert [task.key for task in first + work(restarted)] == [task.key for task in comparison.tasks]


def test_explore_shares_a_run_and_goes_first(runs):
    comparison = small_comparison(runs)
    comparison.start(runs)
    on_screen = RunSpec(comparison.dataset.hash, comparison.selections[False], Setting.of("timeblind", 5), seed=1)
    runs.want("tab", [on_screen.task], Priority.NOW)
    done = work(runs)
    assert (done[0].key, len(done)) == (on_screen.task.key, comparison.design.size)


def test_a_failed_run_is_listed_and_the_rest_go_on(runs):
    comparison = small_comparison(runs)
    comparison.start(runs)
    runs.queue.claim("doomed-0", slots=1)
    runs.queue.fail("doomed-0", "Out of memory.")
    work(runs)
    assert comparison.failures(runs.jobs(comparison.tasks)) == [(comparison.steps[0].title, "Out of memory.")]
    assert (
        sum(len(each.trials) for each in Scorer(runs, comparison).results(Scoring()).outcomes)
        == comparison.design.size - 1
    )
    comparison.start(runs)
    assert len(work(runs)) == 1


def test_scores_are_those_of_explore_at_any_scoring(runs):
    comparison = finished(runs, epsilons=(5,), repeats=1)
    scorer = Scorer(runs, comparison)
    for scoring in (Scoring(), Scoring(pif=7.5, weight=0.2), Scoring(pif=2.2), Scoring(threshold=90, minutes="all")):
        outcomes = scorer.results(scoring).outcomes
        assert len(outcomes) == 3
        for outcome in outcomes:
            spec = comparison.spec(outcome.setting, 0)
            raw, made = comparison.dataset.readings(spec.selection), runs.cache.synthesis(spec).readings
            if outcome.setting.generator.makes_new_people:
                assert outcome.tu.tolist() == [
                    [pytest.approx(score_groups(day_curves(raw), day_curves(made), scoring).tu)]
                ]
                continue
            scores = score_people(single_day_curves(raw), single_day_curves(made), scoring)[0].values()
            for name in ("tp", "tu", "ratio"):
                assert getattr(outcome, name)[0] == pytest.approx([getattr(score, name) for score in scores])


def test_rescoring_reads_no_synthetic_table_and_a_backlog_can_wait(runs, monkeypatch):
    comparison = finished(runs, generators=["timeblind"])
    hurried = Scorer(runs, comparison).results(Scoring(), seconds=-1)
    assert (hurried.outcomes, hurried.unscored) == ([], 4)
    before = Scorer(runs, comparison).results(Scoring()).outcomes[0]
    monkeypatch.setattr(runs.cache, "synthesis", lambda spec: pytest.fail("read a table again"))
    after = Scorer(runs, comparison).results(Scoring(pif=1, weight=0.9)).outcomes[0]
    assert (after.tp > before.tp).all()


def test_damaged_scores_are_made_again(runs):
    comparison = finished(runs, generators=["timeblind"], epsilons=(1,), repeats=1)
    before = Scorer(runs, comparison).results(Scoring()).outcomes[0].tp
    (path,) = runs.cache.folder(comparison.tasks[0]).glob("scores-*")
    for size in (0, 150):
        path.write_bytes(path.read_bytes()[:size])
        assert (Scorer(runs, comparison).results(Scoring()).outcomes[0].tp == before).all()


def test_attacks_join_the_same_comparison(runs):
    comparison = store.save(small_comparison(runs, generators=["timeblind"]))
    store.save(comparison.attacking(comparison.design.settings[:1]))
    store.save(comparison).start(runs)  # asking again without attacks loses none
    work(runs)
    (found,) = store.stored(comparison.dataset)
    attacked, spared = Scorer(runs, found.comparison).results(Scoring()).outcomes
    assert (attacked.attack.rounds, spared.attack) == (20, None)


def test_data_that_allows_no_attack_says_why(runs):
    comparison = small_comparison(runs, generators=["timeblind"])
    alone = replace(comparison, day_choice=replace(comparison.day_choice, people=("zq-bert",))).with_cheap_attacks()
    assert not alone.attacked
    assert "needs a crowd" in alone.attacks[comparison.design.settings[0]]


def test_deleting_the_dataset_leaves_no_id_behind(runs, home):
    comparison = small_comparison(runs)
    comparison = store.save(
        replace(comparison, day_choice=replace(comparison.day_choice, people=("zq-bert", "zq-cleo")))
    )
    comparison.start(runs)
    work(runs, most=4)
    Scorer(runs, comparison).results(Scoring())

    def holders():
        return [path.name for path in home.rglob("*") if path.is_file() and b"zq-bert" in path.read_bytes()]

    assert f"{comparison.key}.json" in holders()
    runs.delete_dataset(comparison.dataset.hash)
    assert holders() == []
    with pytest.raises(InputError, match="deleted"):
        store.save(comparison)


def test_removal_ends_the_jobs_and_unreadable_files_are_left_alone(runs):
    comparison = store.save(small_comparison(runs))
    comparison.start(runs)
    folder = comparison.dataset.folder / "comparisons"
    (folder / "cut.json").write_text("{")
    (folder / "newer.json").write_text(json.dumps(comparison.to_json() | {"format": 99}))
    assert len(store.stored(comparison.dataset)) == 1
    store.remove(comparison, runs)
    assert sorted(path.name for path in folder.iterdir()) == ["cut.json", "newer.json"]
    assert {job.state for job in runs.jobs(comparison.tasks)} == {State.ABSENT}


@pytest.mark.parametrize(("preset", "prefix"), [("paper", ""), ("paper-smartnoise", "smartnoise-")])
def test_the_papers_presets(preset, prefix):
    design = PRESETS[preset].design
    names = [prefix + name for name in ("mwem", "dpctgan", "patectgan")]
    assert [setting.generator.name for setting in design.generators] == [*names, "laplace"]
    assert (design.epsilons, design.runs) == ([0.5, 1, 2, 5, 10], 20)
    assert (design.fine_epsilons[0], design.fine_epsilons[-1]) == (0.25, 12)
    assert Design.from_json(json.loads(json.dumps(design.to_json()))) == design


def test_an_option_goes_to_the_generators_that_have_it():
    options = {"threshold": "110", "mwem.threshold": "120"}
    settings = generator_settings(["timeblind", "mwem", "laplace"], options=options)
    assert [dict(each.options).get("threshold") for each in settings] == [110, 120, None]
    with pytest.raises(InputError, match="treshold"):
        generator_settings(["timeblind"], options={"treshold": "110"})


def test_patients_is_judged_on_the_measures_that_it_keeps(runs):
    dataset = runs.datasets.add(simulate(people=30, days=1, seed=1, per_minute=True), "Thirty")
    settings = generator_settings(["patients"], options={"keep": "resting_rate", "days": 1})
    comparison = Comparison(dataset, Design.of(settings, (0.01, 20), 5), DayChoice(), DayChoice())
    comparison.start(runs)
    work(runs)
    advice = recommend(
        Scorer(runs, comparison).results(Scoring()).outcomes, Unit.PERSON, usual_criteria(comparison.design)
    )
    assert [each.obstacles for each in advice.assessments] == [("utility",), ("epsilon",)]  # useful, but too dear
