"""The simulated data that comes with the product."""

from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from .readings import Readings
from .simulator import simulate

SAMPLE_FILE = Path(__file__).resolve().parents[2] / "sample_data" / "simulated_heartrate_seconds.csv.gz"
SAMPLE_NAME = "Sample: 4 simulated people"
COHORT_NAME = "Cohort: 200 simulated people"
# Arguments for `simulate`, and for `simulated_people` where the true routines are wanted.
SAMPLE = {"people": 4, "days": 7, "seed": 20}
COHORT = {"people": 200, "days": 7, "seed": 2022}


@cache
def sample_readings() -> Readings:
    """Four people over a week, as shipped."""
    columns = {"Id": pa.dictionary(pa.int32(), pa.string()), "Time": pa.timestamp("s"), "Value": pa.float64()}
    options = csv.ConvertOptions(column_types=columns, timestamp_parsers=["%m/%d/%Y %I:%M:%S %p"])
    table = csv.read_csv(SAMPLE_FILE, convert_options=options)
    person = table["Id"].combine_chunks()
    second = table["Time"].to_numpy().astype(np.int64)
    return Readings.of(person.dictionary.to_pylist(), person.indices.to_numpy(), second, table["Value"].to_numpy())


def simulated_cohort() -> Readings:
    """200 people over a week, one reading a minute: enough for a guarantee that covers a whole person."""
    return simulate(**COHORT, per_minute=True)
