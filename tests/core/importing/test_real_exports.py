import json

import pytest

from core.data.days import summarise_days
from core.errors import InputError
from core.importing.importer import read_files
from tests.support.real_data import BENCHMARK_DAY, COHORT, FITABASE, REAL_DATA, needs_real_data

pytestmark = needs_real_data
FORMATS = REAL_DATA / "formats"
MANIFEST = json.loads((FORMATS / "manifest.json").read_bytes()) if FORMATS.is_dir() else []
WITHOUT_TIME = {"garmin/compressed-speed-distance.fit", "fhir/observation-example-heart-rate.json"}


@pytest.mark.parametrize("entry", MANIFEST, ids=lambda entry: entry["file"])
def test_every_sample_of_the_manifest(entry):
    if entry["file"] in WITHOUT_TIME:
        with pytest.raises(InputError, match="no usable time"):
            read_files([FORMATS / entry["file"]])
        return
    readings = read_files([FORMATS / entry["file"]]).readings
    assert len(readings) == entry["readings"]
    assert readings.rate.mean() == pytest.approx(entry["mean_bpm"], abs=6e-4)


@pytest.mark.parametrize(
    ("path", "size", "mean", "people", "days"),
    [(FITABASE, 1_848_772, 79.696, 8, 225), (COHORT, 610_256, 78.831, 45, 488)],
)
def test_the_two_studies(path, size, mean, people, days):
    readings = read_files([path]).readings
    assert (len(readings), len(readings.ids), len(summarise_days(readings))) == (size, people, days)
    assert readings.rate.mean() == pytest.approx(mean, abs=6e-4)


def test_the_benchmark_day_loaded_twice_is_the_benchmark_day():
    readings = read_files([BENCHMARK_DAY, BENCHMARK_DAY]).readings
    assert len(readings) == 32_307
    assert [day.tachycardia_minutes for day in summarise_days(readings)] == [64, 29, 77, 297]
