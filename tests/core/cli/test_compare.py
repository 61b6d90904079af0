import csv
import json

import pytest

from core.charts.comparison import FIGURES
from core.cli import main
from core.data.storage import write_csv
from core.runs.service import Runs
from tests.support.comparisons import IDS, study_readings

SMALL = ["--study-day", "1", "--generators", "timeblind", "--epsilons", "1", "--runs", "1"]


@pytest.fixture
def compare(tmp_path):
    with (tmp_path / "ward.csv").open("w", newline="") as file:
        write_csv(study_readings(), file)
    return lambda *flags: main(["compare", str(tmp_path / "ward.csv"), "--out", str(tmp_path / "out"), *flags])


def rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_tables_figures_and_a_recommendation(compare, tmp_path, capsys, workspace):
    flags = [*SMALL, "--generators", "timeblind,patients,laplace", "--epsilons", "5", "--runs", "5", "--workers", "1"]
    assert compare(*flags, "--fine", "2", "--max-attack", "1", "--json") == 0
    out, printed = tmp_path / "out", capsys.readouterr()

    results = rows(out / "results.csv")
    assert list(results[0]) == ["generator", "epsilon", "unit", "run", "id", "tp", "tu", "ratio", "seconds"]
    own = [row for row in results if row["generator"] == "timeblind"]
    assert [(row["run"], row["id"]) for row in own[:4]] == [("0", name) for name in ("'=SUM(A1)", *IDS[1:])]
    assert len(own) == 5 * 4
    assert all(float(row["ratio"]) == pytest.approx((float(row["tp"]) + float(row["tu"])) / 2) for row in own)
    groups = [(row["unit"], row["id"], row["tp"]) for row in results if row["generator"] == "patients"]
    assert groups == [("person", "", "")] * 5
    assert (len(rows(out / "fine.csv")), len(rows(out / "analyses.csv"))) == (2 * (4 + 1 + 4), 3 * 7)
    for name, kind in FIGURES.items():
        assert kind.label in (out / f"{name}.svg").read_text(encoding="utf-8")
        assert (out / f"{name}.png").read_bytes().startswith(b"\x89PNG")

    summary = json.loads(printed.out)
    assert summary == json.loads((out / "comparison.json").read_bytes())
    advice = {each["unit"]: each for each in summary["recommendations"]}
    assert (advice["minute"]["best"]["generator"], advice["reading"]["obstacles"]) == ("timeblind", ["release"])

    runs = Runs(workspace)
    trials = runs.trials.count(runs.datasets.all()[0].hash)
    assert compare(*flags, "--weight", "1", "--no-figures") == 0
    printed = capsys.readouterr()
    assert "are in the cache" in printed.err
    assert "Use Time-blind at ε = 5 per minute." in printed.out
    assert runs.trials.count(runs.datasets.all()[0].hash) == trials
    assert all(row["ratio"] == row["tp"] for row in rows(out / "results.csv"))
    assert not (out / "fine.csv").exists()
    assert trials == 3 * 5 + 3 * 2, "the runs that were written out, and no round of an attack"

    before = len(rows(out / "results.csv"))
    for table in (workspace.root / "cache").glob("*/*/result.json"):
        if "guarantee" in table.read_text():
            table.write_text("{")
    assert compare(*flags, "--no-figures") == 0
    assert len(rows(out / "results.csv")) == before


def test_a_failing_generator_is_listed_and_the_rest_go_on(compare, tmp_path, capsys):
    no_activity = [
        "--generators",
        "patients,timeblind",
        "--option",
        "keep=still_rate",
        "--workers",
        "1",
        "--no-figures",
    ]
    assert compare(*SMALL, *no_activity) == 0
    assert "needs activity" in capsys.readouterr().err
    assert {row["generator"] for row in rows(tmp_path / "out" / "results.csv")} == {"timeblind"}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--epsilons", "1,x"], "not a list of numbers"),
        (["--epsilons", "0"], "must be above 0"),
        (["--epsilons", "nan"], "cannot be nan"),
        (["--generators", "magic"], "no generator 'magic'"),
        (["--unit", "person"], "cannot protect the unit"),
        (["--runs", "0"], "cannot be run 0 times"),
        (["--fine", "999999999999"], "at most 10,000"),
        (["--workers", "0"], "0 workers"),
        (["--preset", "quick"], "--preset fixes"),
        (["--min-tu", "0.5", "--within-minutes", "5"], "Give one form"),
        (["--scheduler", "nowhere"], "not a scheduler's address"),
        (["--study-day", "9"], "Nobody has 9 days"),
    ],
)
def test_bad_options_are_refused_before_anything_is_kept(compare, tmp_path, capsys, workspace, flags, message):
    assert compare(*SMALL, *flags) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
    assert Runs(workspace).datasets.all() == []


def test_the_raw_data_is_never_overwritten(tmp_path, capsys):
    (tmp_path / "results.csv").write_text("Id,Rate,Unix_Min\n")
    assert main(["compare", str(tmp_path / "results.csv"), *SMALL, "--out", str(tmp_path)]) == 2
    assert "overwrite the raw data" in capsys.readouterr().err
