"""The queue and the cache, with the test in the place of the workers."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from core.data.selection import Selection
from core.errors import InputError
from core.generators.setting import Setting
from core.runs.jobs import Job, Priority, State
from core.runs.queue_schema import MIGRATIONS
from core.runs.service import TAB_OWNER, Runs
from core.runs.spec import RunSpec
from core.runs.task import Task
from core.workspace import Database
from tests.support.tables import worn

READINGS = worn("a-source-id", 0, 9)
DATA = READINGS.content_hash
A, B, C, D = (Task("synthesis", {"name": name}, DATA) for name in "abcd")


@pytest.fixture
def runs(workspace):
    runs = Runs(workspace)
    runs.datasets.add(READINGS, "data")
    return runs


def claim(runs, worker="pool-0", slots=1, owner=None):
    claimed = runs.queue.claim(worker, slots=slots, owner=owner)
    return claimed and claimed[0].payload["name"]


def finish(runs, task, worker="pool-0", size=0):
    runs.finish(task, worker, {"filler": "x" * size}, {"table": b"a-source-id"})


def states(runs, *tasks):
    return [job.state for job in runs.jobs(tasks)]


def test_every_part_of_a_spec_is_in_its_key():
    spec = RunSpec("data", Selection((("a", 1),)), Setting.of("dpctgan", 1))
    others = [
        replace(spec, dataset="other"),
        replace(spec, seed=1),
        replace(spec, selection=Selection((("a", 2),))),
        replace(spec, selection=Selection((("a", 1),), aligned=True)),
        replace(spec, setting=Setting.of("dpctgan", 2)),
        replace(spec, setting=Setting.of("patectgan", 1)),
        replace(spec, setting=Setting.of("dpctgan", 1, unit="minute")),
        replace(spec, setting=Setting.of("dpctgan", 1, delta=1e-7)),
        replace(spec, setting=Setting.of("dpctgan", 1, options={"max_bpm": 200})),
    ]
    assert len({other.task.key for other in [spec, *others]}) == len(others) + 1
    assert RunSpec.from_json(spec.to_json()).task.key == spec.task.key


def test_two_requests_share_one_job_which_lasts_while_either_wants_it(runs):
    runs.want("one", [A], Priority.NOW)
    runs.want("two", [A], Priority.NOW)
    assert [claim(runs), claim(runs, "pool-1")] == ["a", None]
    runs.queue.drop_owner("one")
    assert runs.queue.report("pool-0", 0.5) is Priority.NOW
    runs.queue.drop_owner("two")
    assert runs.queue.report("pool-0", 0.6) is None


def test_dragging_leaves_only_the_last_request(runs):
    for task in (A, B, C):
        runs.want("tab", [task], Priority.NOW)
    assert states(runs, A, B, C) == [State.ABSENT, State.ABSENT, State.QUEUED]


def test_explore_goes_ahead_of_a_comparison_and_needs_no_free_slot(runs):
    runs.want("comparison", [A, B], Priority.STUDY)
    assert [claim(runs), claim(runs, "pool-1")] == ["a", None]
    runs.want("tab", [C], Priority.NOW)
    assert claim(runs, "pool-1", slots=5) == "c"
    runs.want("tab 2", [D], Priority.NOW)
    assert claim(runs, "pool-2") == "d"


def test_slow_runs_all_stay_listed_and_never_hold_up_what_is_on_screen(runs, workspace):
    for task in (A, B):
        runs.start(task, f"Run {task.payload['name']}", Priority.SLOW_RUN)
    assert [claim(runs), claim(runs, "pool-1")] == ["a", None]
    runs.want("tab-1", [C, D], Priority.SOON)
    assert [claim(runs, "pool-1"), claim(runs, "pool-2")] == ["c", None]
    runs.want("tab-2", [D], Priority.NOW)
    assert claim(runs, "pool-2") == "d"
    runs.queue.report("pool-0", 0.25)

    restarted = Runs(workspace)
    restarted.queue.drop_owner(TAB_OWNER)
    assert states(restarted, C, D) == [State.ABSENT] * 2
    first, second = restarted.queue.work()
    assert (first.title, first.state, first.progress) == ("Run a", State.RUNNING, 0.25)
    assert (second.title, second.state, second.progress) == ("Run b", State.QUEUED, 0)
    restarted.queue.drop_owner(second.owner)
    restarted.queue.fail("pool-0", "why")
    assert [(work.state, work.message) for work in restarted.queue.work()] == [(State.FAILED, "why")]


def test_work_counts_its_finished_jobs_and_leaves_the_list_when_done(runs):
    runs.want("comparison", [A, B], Priority.STUDY, title="Two")
    for task, left in ((A, [0.5]), (B, [])):
        claim(runs)
        finish(runs, task)
        assert [work.progress for work in runs.queue.work()] == left


def test_slow_runs_in_a_queue_of_the_first_format_are_listed_and_give_way(workspace):
    with Database(workspace.root / "queue.sqlite", MIGRATIONS[:1], durable=False).writing() as db:
        for task, owner, priority in ((A, "tab-1-slow", 0), (B, "tab-2-slow", 0), (C, "comparison-0123456789ab", 2)):
            row = (task.key, task.kind, json.dumps(task.payload), DATA)
            db.execute("INSERT INTO jobs (key, kind, payload, dataset) VALUES (?, ?, ?, ?)", row)
            db.execute("INSERT INTO wants VALUES (?, ?, ?)", (task.key, owner, priority))
    runs = Runs(workspace)
    runs.queue.drop_owner(TAB_OWNER)
    assert sorted(work.title for work in runs.queue.work()) == [
        "A comparison started earlier",
        *["A run started earlier"] * 2,
    ]
    assert [claim(runs), claim(runs, "pool-1")] == ["a", None]


def test_one_visitors_cancel_does_not_stop_the_next(runs):
    runs.want("tab", [A], Priority.NOW)
    runs.queue.cancel([A])
    runs.want("another tab", [A], Priority.NOW)
    assert states(runs, A) == [State.QUEUED]


def test_guesses_run_only_while_nothing_else_does(runs):
    runs.want("ahead", [B], Priority.IDLE)
    runs.want("tab", [A], Priority.NOW)
    assert [claim(runs, slots=4), claim(runs, "pool-1", slots=4)] == ["a", None]
    finish(runs, A)
    assert runs.queue.claim("pool-0", slots=4, guesses=False) is None
    assert claim(runs) == "b"


def test_a_commands_workers_leave_other_jobs_alone(runs):
    runs.want("comparison", [A], Priority.SOON)
    runs.want("command", [B], Priority.STUDY)
    assert claim(runs, owner="command") == "b"


def test_a_task_waits_for_what_it_needs(runs):
    runs.want("tab", [replace(C, needs=(A, B))], Priority.SOON)
    assert [claim(runs, f"pool-{n}", slots=9) for n in range(3)] == ["a", "b", None]
    finish(runs, A)
    runs.queue.fail("pool-1", "why")
    assert claim(runs) == "c"


def test_a_cancelled_job_stays_so_until_retried_and_leaves_no_result(runs):
    runs.want("tab", [A], Priority.NOW)
    claim(runs)
    runs.queue.cancel([A])
    finish(runs, A)
    runs.want("tab", [A], Priority.NOW)
    assert states(runs, A) == [State.CANCELLED]
    runs.want("tab", [A], Priority.NOW, retry=True)
    assert states(runs, A) == [State.QUEUED]


def test_a_cached_task_is_not_run_again_and_clearing_keeps_the_count_of_trials(runs):
    for expected in ("a", None):
        runs.want("tab", [A], Priority.NOW)
        assert claim(runs) == expected
        if expected:
            finish(runs, A)
    assert runs.trials.count(DATA) == 0, "made, but not seen"
    runs.trials.record(A, A)
    runs.cache.clear()
    assert (states(runs, A), runs.cache.usage(), runs.trials.count(DATA)) == ([State.ABSENT], (0, 0), 1)


def test_the_least_recently_used_result_goes_first(runs):
    runs.want("comparison", [A, B, C], Priority.STUDY)
    for age, task in enumerate((A, B, C)):
        claim(runs)
        finish(runs, task, size=1000)
        os.utime(runs.cache.folder(task), (age, age))
    runs.cache.result(A, dict)
    runs.cache.trim(2500)
    assert states(runs, A, B, C) == [State.DONE, State.ABSENT, State.DONE]


@pytest.mark.parametrize("damage", ["", "{}", "[1]"])
def test_a_damaged_result_is_made_again(runs, damage):
    runs.want("tab", [A], Priority.NOW)
    claim(runs)
    finish(runs, A)
    (runs.cache.folder(A) / "result.json").write_text(damage)
    assert runs.cache.result(A, lambda result: result["filler"]) is None
    assert states(runs, A) == [State.ABSENT]


def test_deleting_a_dataset_erases_results_and_jobs_even_those_running(runs, home):
    named = Task("synthesis", {"name": "a-source-id"}, DATA)
    runs.want("comparison", [A, named], Priority.STUDY)
    claim(runs)
    finish(runs, A)
    claim(runs)
    runs.delete_dataset(DATA)
    finish(runs, named)
    with pytest.raises(InputError, match="no longer in the workspace"):
        runs.want("a tab that has not noticed", [named], Priority.NOW)
    assert states(runs, A, named) == [State.ABSENT, State.ABSENT]
    assert not any(b"a-source-id" in path.read_bytes() for path in home.rglob("*") if path.is_file())


@pytest.mark.parametrize("erasure", [lambda runs: runs.cache.clear(), lambda runs: runs.delete_dataset(DATA)])
def test_an_erasure_that_fails_says_so_and_can_be_tried_again(runs, home, monkeypatch, erasure):
    runs.want("tab", [A], Priority.NOW)
    claim(runs)
    finish(runs, A)
    with monkeypatch.context() as stuck:
        stuck.setattr(shutil, "rmtree", lambda *_, **__: None)
        with pytest.raises(InputError, match=r"cache.* could not be erased"):
            erasure(runs)
    assert runs.datasets.find(DATA)
    erasure(runs)
    assert not [path for path in (home / "cache").rglob("*") if path.is_file()]


def test_ids_that_a_reader_holds_in_the_queues_log_are_not_called_erased(runs, home, monkeypatch):
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda path, **options: connect(path, **options | {"timeout": 0}))
    with closing(connect(home / "queue.sqlite")) as reader:
        reader.executescript("BEGIN; SELECT * FROM jobs")
        runs.want("tab", [A], Priority.NOW)
        with pytest.raises(InputError, match=r"queue\.sqlite could not be wiped"):
            runs.delete_dataset(DATA)


@pytest.mark.parametrize("name", ["queue.sqlite", "trials.sqlite"])
@pytest.mark.parametrize("kept", [50, 5000])
def test_a_damaged_database_is_named_and_deleting_it_is_a_way_on(runs, workspace, name, kept):
    def use():
        again = Runs(workspace)
        again.want("tab", [A], Priority.NOW)
        again.trials.record(A)

    use()
    os.truncate(workspace.root / name, kept)
    with pytest.raises(InputError, match=f"{name}.*damaged.*delete"):
        use()
    (workspace.root / name).unlink()
    use()


def test_the_expected_wait_follows_the_pace_shown(monkeypatch):
    monkeypatch.setattr("time.time", lambda: 130.0)
    assert Job(State.QUEUED).seconds_left(50) == 50
    assert Job(State.RUNNING, progress=0.25, started=100).seconds_left(50) == pytest.approx(90)
