import json
from dataclasses import replace

import pytest

from core.comparisons import store
from core.comparisons.design import PRESETS, Design, generator_settings
from core.comparisons.scoring import Scorer
from core.data.curves import day_curves, single_day_curves
from core.errors import InputError
from core.evaluation.groups import score_groups
from core.evaluation.scores import Scoring, score_people
from core.generators.setting import Setting
from core.runs.jobs import Priority, State
from core.runs.service import Runs
from core.runs.spec import RunSpec
from tests.support.comparisons import small_sweep, work


@pytest.fixture
def runs(workspace):
    return Runs(workspace)


def finished(runs, **sizes):
    sweep = small_sweep(runs, **sizes)
    sweep.start(runs)
    work(runs)
    return sweep


def test_every_setting_runs_once_before_any_runs_twice(runs):
    sweep = small_sweep(runs, repeats=4, fine=8)
    specs = [RunSpec.from_json(task.payload) for task in sweep.tasks]
    assert len(specs) == sweep.design.size == 6 * 4 + 3 * 8
    assert {spec.setting for spec in specs[:6]} == set(sweep.design.settings)
    seeds = [spec.seed for spec in specs if spec.seed < 4]
    assert seeds == sorted(seeds)
    early = sorted({spec.setting.epsilon for spec in specs[: len(specs) // 2] if spec.seed >= 4})
    assert early == sweep.design.fine_epsilons[::2]


def test_a_cancelled_sweep_resumes_after_a_restart_and_repeats_nothing(runs, workspace):
    sweep = store.save(small_sweep(runs))
    sweep.start(runs)
    first = work(runs, most=5)
    sweep.cancel(runs)
    assert work(runs) == []

    restarted = Runs(workspace)
    (found,) = store.stored(restarted.datasets.get(sweep.dataset.hash))
    found.sweep.start(restarted)
    assert [task.key for task in first + work(restarted)] == [task.key for task in sweep.tasks]


def test_explore_shares_a_run_and_goes_first(runs):
    sweep = small_sweep(runs)
    sweep.start(runs)
    on_screen = RunSpec(sweep.dataset.hash, sweep.selections[False], Setting.of("timeblind", 5), seed=1)
    runs.want("tab", [on_screen.task], Priority.NOW)
    done = work(runs)
    assert (done[0].key, len(done)) == (on_screen.task.key, sweep.design.size)


def test_a_failed_run_is_listed_and_the_rest_go_on(runs):
    sweep = small_sweep(runs)
    sweep.start(runs)
    runs.queue.claim("doomed-0", slots=1)
    runs.queue.fail("doomed-0", "Out of memory.")
    work(runs)
    assert sweep.failures(runs.jobs(sweep.tasks)) == [(sweep.steps[0].title, "Out of memory.")]
    assert sum(len(each.trials) for each in Scorer(runs, sweep).results(Scoring()).outcomes) == sweep.design.size - 1
    sweep.start(runs)
    assert len(work(runs)) == 1


def test_scores_are_those_of_explore_at_any_scoring(runs):
    sweep = finished(runs, epsilons=(5,), repeats=1)
    scorer = Scorer(runs, sweep)
    for scoring in (Scoring(), Scoring(pif=7.5, weight=0.2), Scoring(pif=2.2), Scoring(threshold=90, minutes="all")):
        outcomes = scorer.results(scoring).outcomes
        assert len(outcomes) == 3
        for outcome in outcomes:
            spec = sweep.spec(outcome.setting, 0)
            raw, made = sweep.dataset.readings(spec.selection), runs.cache.synthesis(spec).readings
            if outcome.as_group:
                assert outcome.tu.tolist() == [
                    [pytest.approx(score_groups(day_curves(raw), day_curves(made), scoring).tu)]
                ]
                continue
            scores = score_people(single_day_curves(raw), single_day_curves(made), scoring)[0].values()
            for name in ("tp", "tu", "ratio"):
                assert getattr(outcome, name)[0] == pytest.approx([getattr(score, name) for score in scores])


def test_rescoring_reads_no_synthetic_table_and_a_backlog_can_wait(runs, monkeypatch):
    sweep = finished(runs, generators=["timeblind"])
    hurried = Scorer(runs, sweep).results(Scoring(), seconds=-1)
    assert (hurried.outcomes, hurried.unscored) == ([], 4)
    before = Scorer(runs, sweep).results(Scoring()).outcomes[0]
    monkeypatch.setattr(runs.cache, "synthesis", lambda spec: pytest.fail("read a table again"))
    after = Scorer(runs, sweep).results(Scoring(pif=1, weight=0.9)).outcomes[0]
    assert (after.tp > before.tp).all()


def test_damaged_scores_are_made_again(runs):
    sweep = finished(runs, generators=["timeblind"], epsilons=(1,), repeats=1)
    before = Scorer(runs, sweep).results(Scoring()).outcomes[0].tp
    kept = list(runs.cache.folder(sweep.tasks[0]).glob("scores-*"))
    for path, size in zip(kept, (0, 150), strict=True):
        path.write_bytes(path.read_bytes()[:size])
    assert (Scorer(runs, sweep).results(Scoring()).outcomes[0].tp == before).all()


def test_attacks_join_the_same_comparison(runs):
    sweep = store.save(small_sweep(runs, generators=["timeblind"]))
    store.save(sweep.attacking(sweep.design.settings[:1]))
    store.save(sweep).start(runs)  # asking again without attacks loses none
    work(runs)
    (found,) = store.stored(sweep.dataset)
    attacked, spared = Scorer(runs, found.sweep).results(Scoring()).outcomes
    assert (attacked.attack.rounds, spared.attack) == (20, None)


def test_data_that_allows_no_attack_says_why(runs):
    sweep = small_sweep(runs, generators=["timeblind"])
    alone = replace(sweep, request=replace(sweep.request, people=("zq-bert",))).with_cheap_attacks()
    assert not alone.attacked
    assert "needs a crowd" in alone.attacks[sweep.design.settings[0]]


def test_deleting_the_dataset_leaves_no_id_behind(runs, home):
    sweep = small_sweep(runs)
    sweep = store.save(replace(sweep, request=replace(sweep.request, people=("zq-bert", "zq-cleo"))))
    sweep.start(runs)
    work(runs, most=4)
    Scorer(runs, sweep).results(Scoring())

    def holders():
        return [path.name for path in home.rglob("*") if path.is_file() and b"zq-bert" in path.read_bytes()]

    assert f"{sweep.key}.json" in holders()
    runs.delete_dataset(sweep.dataset.hash)
    assert holders() == []
    with pytest.raises(InputError, match="deleted"):
        store.save(sweep)


def test_removal_ends_the_jobs_and_unreadable_files_are_left_alone(runs):
    sweep = store.save(small_sweep(runs))
    sweep.start(runs)
    folder = sweep.dataset.folder / "comparisons"
    (folder / "cut.json").write_text("{")
    (folder / "newer.json").write_text(json.dumps(sweep.to_json() | {"format": 99}))
    assert len(store.stored(sweep.dataset)) == 1
    store.remove(sweep, runs)
    assert sorted(path.name for path in folder.iterdir()) == ["cut.json", "newer.json"]
    assert {job.state for job in runs.jobs(sweep.tasks)} == {State.ABSENT}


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
