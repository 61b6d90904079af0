"""An audit as one cached background job. It uses made-up tables, so it belongs to no dataset."""

from ..evaluation.audit.game import DEFAULT_TRIALS, Audit, checked_trials
from ..generators.setting import Setting
from ..version import VERSION
from .service import Runs
from .task import Task


def audit_task(setting: Setting, trials: int = DEFAULT_TRIALS) -> Task:
    # An audit speaks of the code that ran, so no release of Pulseveil reuses another's.
    return Task("audit", {"version": VERSION, "setting": setting.to_json(), "trials": checked_trials(trials)})


def cached_audit(runs: Runs, task: Task) -> Audit | None:
    return runs.cache.result(task, Audit.from_json)
