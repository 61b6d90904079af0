import json
import socket
import subprocess
from contextlib import ExitStack, contextmanager

import numpy as np
import pytest

from core.comparisons import cluster, remote
from core.comparisons.running import complete
from core.comparisons.summarising import summarise_on_cluster
from core.data.batched import Taken
from core.data.selection import DayChoice, select
from core.errors import InputError
from core.generators.setting import Setting
from core.generators.synthesis import person_days_of
from core.runs.jobs import State
from core.runs.pool import child_command
from core.runs.service import Runs
from core.version import VERSION
from core.workspace import Workspace
from tests.support.browser import free_port
from tests.support.comparisons import small_comparison, work

pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def dask(program, folder, *flags):
    command, environment = child_command(f"distributed.cli.dask_{program}")
    with (folder / "dask.log").open("a") as log:
        environment |= {"DASK_TEMPORARY_DIRECTORY": str(folder), "TMPDIR": str(folder)}
        process = subprocess.Popen([*command, *flags, *LOOPBACK], env=environment, cwd=folder, stdout=log, stderr=log)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def assert_summarises_as_here(dataset, address, monkeypatch):
    taken = Taken(dataset.batched, select(dataset.days, DayChoice(), all_days=True))
    setting = Setting.of("patients", 1, options={"keep": "minutes,resting_rate,night_day", "threshold": 90})
    here = person_days_of(taken, setting)
    with monkeypatch.context() as patch:
        patch.setattr("core.data.batched.BATCH_READINGS", 1)
        there = summarise_on_cluster(taken, setting, address)
    assert (there.ids, there.about) == (here.ids, here.about)
    np.testing.assert_equal([there.person, there.day, there.figures], [here.person, here.day, here.figures])


def test_a_cluster_that_loses_a_worker_gives_the_local_results(workspace, tmp_path, monkeypatch):
    from distributed import Client

    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    runs, local = Runs(workspace), Runs(Workspace.open(tmp_path / "local"))
    sizes = {"generators": ("timeblind", "patients", "mwem"), "epsilons": (1, 5), "repeats": 4}
    comparison = small_comparison(runs, **sizes)
    with ExitStack() as stack:
        stack.enter_context(dask("scheduler", tmp_path, "--port", str(port)))
        flags = [address, "--nthreads", "1", "--no-nanny", "--name"]
        workers = {name: stack.enter_context(dask("worker", tmp_path, *flags, name)) for name in ("one", "two")}
        watcher = stack.enter_context(Client(address, timeout=90, set_as_default=False))
        watcher.wait_for_workers(2, timeout=90)
        killed, uploads, finish, pack = [], [], runs.finish, cluster._parquet

        def finish_and_kill(*result):
            """Once some runs are done, kills a worker that has runs in hand."""
            finish(*result)
            busy = [worker for worker, keys in watcher.processing().items() if keys]
            if busy and not killed and runs.cache.usage()[0] >= 3:
                killed.append(watcher.scheduler_info()["workers"][busy[0]]["name"])
                workers[killed[0]].kill()

        monkeypatch.setattr(runs, "finish", finish_and_kill)
        monkeypatch.setattr(cluster, "_parquet", lambda *needed: uploads.append(1) or pack(*needed))
        jobs = complete(comparison, runs, scheduler=address)
        assert (len(killed), len(uploads), len(watcher.nthreads())) == (1, 1, 1)
        assert_summarises_as_here(comparison.dataset, address, monkeypatch)
    assert {job.state for job in jobs} == {State.DONE}
    assert "zq-bert" not in (tmp_path / "dask.log").read_text()

    small_comparison(local, **sizes).start(local)
    work(local)
    for spec in (spec for specs in comparison.repeats.values() for spec in specs):
        there, here = runs.cache.synthesis(spec), local.cache.synthesis(spec)
        assert (there.readings.content_hash, there.guarantee) == (here.readings.content_hash, here.guarantee)


def test_a_scheduler_that_does_not_answer_leaves_no_jobs(workspace, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    runs = Runs(workspace)
    comparison = small_comparison(runs)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        with pytest.raises(InputError, match="Cannot reach a scheduler"):
            complete(comparison, runs, scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}")
    assert {job.state for job in runs.jobs(comparison.tasks)} == {State.ABSENT}


@pytest.mark.parametrize("other", [{"version": "0.0.0"}, {"key": "of another version of the generator"}])
def test_a_worker_with_other_code_refuses(workspace, other):
    task = small_comparison(Runs(workspace)).spec(Setting.of("timeblind", 1), 0).task
    report, table = remote.run(b"", json.dumps({"version": VERSION, "key": task.key, "spec": task.payload} | other))
    assert "another Pulseveil" in json.loads(report)["failure"]
    assert table == b""
