"""The simulated data that comes with the product."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from .clock import SECONDS_A_DAY
from .datasets import Dataset, Datasets
from .readings import Readings
from .simulator import simulate
from .simulator.people import BPM_A_BMI, BPM_A_YEAR, DIAGNOSES, DIAGNOSIS_BPM, TREATMENT_BPM

SAMPLE_FILE = Path(__file__).resolve().parents[2] / "sample_data" / "simulated_heartrate_seconds.csv.gz"
SAMPLE_NAME = "Sample: 4 simulated people"
COHORT_NAME = "Cohort: 200 simulated people"
# Arguments for `simulate`, and for `simulated_people` where the true routines are wanted.
SAMPLE = {"people": 4, "days": 7, "seed": 20}
COHORT = {"people": 200, "days": 7, "seed": 2022}


@cache
def sample_readings() -> Readings:
    """Four people over a week, as shipped."""
    columns = {"Id": pa.dictionary(pa.int32(), pa.string()), "Time": pa.string(), "Value": pa.float64()}
    options = csv.ConvertOptions(column_types=columns)
    table = csv.read_csv(SAMPLE_FILE, convert_options=options)
    person = table["Id"].combine_chunks()
    # On Windows, Arrow cannot read AM and PM.
    clock = pc.strptime(pc.utf8_slice_codeunits(table["Time"], 0, -3), "%m/%d/%Y %H:%M:%S", "s")
    half_days = pc.ends_with(table["Time"], "PM").to_numpy().astype(np.int64) - (pc.hour(clock).to_numpy() == 12)
    second = clock.to_numpy().astype(np.int64) + half_days * SECONDS_A_DAY // 2
    return Readings.of(person.dictionary.to_pylist(), person.indices.to_numpy(), second, table["Value"].to_numpy())


def simulated_cohort() -> Readings:
    """200 people over a week, with activity, groups, ages and an event: enough to protect whole people."""
    return simulate(**COHORT, per_minute=True, groups=True, activity=True)


def add_cohort(datasets: Datasets) -> Dataset:
    """Sex is not declared: each further column of groups thins them."""
    groups = json.dumps([f"Diagnosis={','.join(DIAGNOSES)}", "Age=18:80", "BMI=15:50", "Start=date:"])
    notes = [
        f"Simulated: those with {DIAGNOSES[1]} have a rate {DIAGNOSIS_BPM:g} bpm higher, which changes by "
        f"{TREATMENT_BPM:g} at their Start. A year of age adds {BPM_A_YEAR:g} bpm, and a unit of BMI {BPM_A_BMI:g}. "
        "Sex makes no difference."
    ]
    return datasets.add(simulated_cohort(), COHORT_NAME, simulated=True, groups=groups, notes=notes)
