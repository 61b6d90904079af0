"""Real worker processes."""

import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from core.data.selection import DayChoice, select
from core.data.simulator import simulate
from core.generators.setting import Setting
from core.generators.synthesis import synthesise
from core.privacy.randomness import SeededRandomness
from core.runs import pool
from core.runs.jobs import Priority, State
from core.runs.service import Runs
from core.runs.spec import RunSpec
from core.runs.task import Task
from core.runs.worker import failure_message
from tests.support.browser import ROOT, wait_until
from tests.support.workers import LONG_RUN, worker_process


@pytest.fixture
def runs(workspace):
    return Runs(workspace)


@pytest.fixture
def spec_of(runs):
    dataset = runs.datasets.add(simulate(people=2, days=1, seed=1), "simulated")
    return lambda setting: RunSpec(dataset.hash, select(dataset.days, DayChoice()), setting, seed=4)


def running(runs, spec):
    return wait_until(lambda: (job := runs.job(spec.task)).state is State.RUNNING and job)


def test_a_worker_gives_what_a_direct_call_gives_and_one_failure_stops_nothing(runs, spec_of):
    good = spec_of(Setting.of("laplace", 1))
    bad = Task("no-such-kind", {})
    failed, done = runs.complete([bad, good.task], workers=1)
    direct = synthesise(runs.datasets.get(good.dataset).readings(good.selection), good.setting, SeededRandomness(4))
    assert (failed.state, done.state) == (State.FAILED, State.DONE)
    assert "failed unexpectedly" in failed.message
    cached = runs.cache.synthesis(good)
    assert (cached.readings.content_hash, cached.guarantee) == (direct.readings.content_hash, direct.guarantee)


def test_a_job_shows_previews_and_outlives_the_app_and_its_workers_do_not(runs, spec_of):
    spec = spec_of(LONG_RUN)
    runs.want("tab", [spec.task], Priority.NOW)
    program = "from core.runs.pool import *; Pool(Workspace.open(), slots=1); input()"
    with subprocess.Popen([sys.executable, "-c", program], cwd=ROOT, stdin=subprocess.PIPE) as app:
        worker = running(runs, spec).worker
        assert wait_until(lambda: runs.cache.preview(spec.task, worker)).ids == spec.selection.people
        children = psutil.Process(app.pid).children()
        app.kill()

    def ended(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    wait_until(lambda: all(map(ended, children)))
    assert runs.job(spec.task).state is State.QUEUED


def test_a_killed_worker_fails_its_job_and_a_retry_gets_a_new_one(runs, spec_of, workspace):
    spec, quick = spec_of(LONG_RUN), spec_of(Setting.of("laplace", 1))
    runs.want("tab", [spec.task], Priority.NOW)
    with pool.Pool(workspace, slots=1, owner="tab"):
        first = running(runs, spec).worker
        worker_process(first).kill()
        wait_until(lambda: runs.job(spec.task).state is State.FAILED)
        assert runs.job(spec.task).message == pool.DIED
        runs.want("tab", [spec.task], Priority.NOW, retry=True)
        assert running(runs, spec).worker != first
        runs.want("tab", [quick.task], Priority.NOW)  # the only worker must drop the long job for this
        wait_until(lambda: runs.job(quick.task).state is State.DONE)
    assert [path.name for path in runs.cache.folder(quick.task).parent.iterdir()] == [quick.task.key]


def test_an_idle_worker_of_the_app_loads_torch_before_any_job_asks(workspace, monkeypatch):
    monkeypatch.delenv("PULSEVEIL_WARM_UP")
    with pool.Pool(workspace, slots=1):
        worker = worker_process(wait_until(lambda: next(workspace.folder("workers").glob("*.lock"), None)).stem)
        assert wait_until(lambda: any("libtorch" in mapped.path for mapped in worker.memory_maps()))


def test_workers_that_cannot_start_fail_the_jobs_and_do_not_hang(runs, spec_of, monkeypatch):
    monkeypatch.setattr(pool, "child_command", lambda module: (["false"], {}))
    (job,) = runs.complete([spec_of(Setting.of("laplace", 1)).task])
    assert job.message == pool.CANNOT_START


def test_workers_take_the_gpus_in_turn(workspace, monkeypatch, tmp_path):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3,5")
    script = f'echo "$CUDA_VISIBLE_DEVICES" >> {tmp_path}/seen; cat'
    monkeypatch.setattr(pool, "child_command", lambda module: (["sh", "-c", script], {}))
    pool.Pool(workspace, slots=3, owner="command", most=3).close()
    assert sorted((tmp_path / "seen").read_text().split()) == ["3", "3", "5"]


def test_another_librarys_message_is_neither_shown_nor_logged(capsys):
    assert "187" not in failure_message(ValueError("rate 187")) + capsys.readouterr().err
