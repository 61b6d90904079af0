"""Small simulated studies, and short ways to act on them."""

import gzip
import io
import tempfile
import zipfile
from functools import cache
from pathlib import Path
from unittest.mock import patch

from pypdf import PdfReader

from core.data.readings import Readings
from core.data.selection import DayChoice
from core.data.simulator import simulate
from core.data.storage import write_csv
from core.evaluation.criteria import Criteria
from core.generators.setting import Setting
from core.privacy.units import Unit
from core.runs.jobs import Priority
from core.runs.service import Runs
from core.studies.catalogue import create_study
from core.studies.chosen_data import LoadedData, choose_data
from core.studies.ledger.charging import Order
from core.studies.ledger.contents import Terms
from core.studies.ledger.database import Ledger
from core.studies.ledger.history import history_of
from core.studies.proposal.deciding import decide
from core.studies.proposal.evidence import TRIALS, gather_evidence
from core.studies.proposal.proposing import propose
from core.studies.release import releasing
from core.studies.release.fetching import fetch_as_zip
from core.workspace import Workspace

from .comparisons import work

IDS = ("zq-anna", "zq-bert", "zq-cleo", "zq-dora", "zq-emil", "zq-finn")
TERMS = Terms(
    purpose="Count tachycardia",
    recipients="The cardiology group",
    legal_basis="Consent",
    analyses="Minutes a day",
    criteria=Criteria(min_tu=0.5),
)


@cache
def group(seed=1, days=2):
    """Six people from 2024-03-04 on. Another seed gives other people under the same ids."""
    return renamed(simulate(people=len(IDS), days=days, seed=seed, per_minute=True), IDS)


def renamed(readings, ids):
    return Readings.of(list(ids), readings.person, readings.second, readings.rate)


def timeblind(epsilon=1.0, **options):
    return Setting.of("timeblind", epsilon, options=options)


def patients(epsilon=1.0):
    return Setting.of("patients", epsilon, options={"days": 1, "people": 6})


def new_study(ledger, name="trial", *, unit=Unit.MINUTE, epsilon=1.0, terms=TERMS, **rules):
    return create_study(ledger, name, unit=unit, epsilon=epsilon, terms=terms, **rules)


def chosen(ledger, study, readings=None, *, from_file_names=(), **request):
    if study.unit is not Unit.PERSON:
        request.setdefault("study_day", 1)
    readings = group() if readings is None else readings
    source = LoadedData(readings=readings, name="readings.csv", ids_from_file_names=from_file_names)
    return choose_data(ledger, study, source, DayChoice(**request))


def release(ledger, study, setting, taken=None, not_for=(), **order):
    return releasing.release(ledger, Order(study, taken or chosen(ledger, study), **order), setting, not_for=not_for)


@cache
def evidence_of(setting):
    """Trials take a second. These are of `group()`, in a workspace of their own, whichever test asks first."""
    with tempfile.TemporaryDirectory() as folder:
        ledger = Ledger(Workspace.open(Path(folder)))
        data = chosen(ledger, new_study(ledger, unit=setting.unit))
        return gather_evidence(Runs(ledger.workspace), data, setting, Terms(), TRIALS, lambda _: None)


def approved(ledger, study, setting):
    with patch("core.studies.proposal.proposing.gather_evidence", return_value=evidence_of(setting)):
        propose(ledger, study, chosen(ledger, study), setting)
    return decide(ledger, study, board="The ethics board", reference="EB-7")


def spent(ledger, study):
    return {person: float(cost.epsilon) for person, cost in history_of(ledger, study).spent.items()}


def as_csv(readings, path):
    with path.open("w", newline="") as file:
        write_csv(readings, file)
    return str(path)


def pages(pdf):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(pdf)).pages]


def unpacked(files):
    return {name: gzip.decompress(packed) for name, packed in files.items()}


def files_of(ledger, made):
    with zipfile.ZipFile(io.BytesIO(fetch_as_zip(ledger, made))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def complete_in_process(runs, tasks, **_):
    """Stands in for `Runs.complete`, whose worker processes take seconds to start."""
    runs.want("test", tasks, Priority.SOON, retry=True)
    work(runs)
    return runs.jobs(tasks)
