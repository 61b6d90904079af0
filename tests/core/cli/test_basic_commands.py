import json
import subprocess
import sys

import pytest

from core.cli import main
from core.data.readings import Readings
from core.data.simulator import simulate
from tests.support.browser import ROOT
from tests.support.real_data import BENCHMARK_DAY, NEXT_DAY, REAL_DATA, needs_real_data
from tests.support.tables import saved, worn


@pytest.fixture
def run(capsys):
    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def answer(run):
    def answer(*arguments):
        status, out, err = run(*arguments, "--json")
        assert status == 0, err
        return json.loads(out)

    return answer


@pytest.fixture
def raw(tmp_path):
    return saved(simulate(people=3, days=2, seed=1, per_minute=True), tmp_path / "raw.csv")


@needs_real_data
def test_inspect_on_the_benchmark_day(answer):
    found = answer("inspect", BENCHMARK_DAY)
    assert found["readings"] == 32_307
    days = [(p["id"], d["day"], d["minutes"], d["tachycardia_minutes"]) for p in found["people"] for d in p["days"]]
    day = "2016-04-15"
    assert days == [("1", day, 1363, 64), ("2", day, 1423, 29), ("3", day, 905, 77), ("4", day, 721, 297)]


@needs_real_data
@pytest.mark.parametrize("mode", ["worn", "all"])
@pytest.mark.parametrize("pif", ["1", "3"])
def test_score_agrees_with_an_independent_implementation(answer, mode, pif):
    found = answer("score", BENCHMARK_DAY, NEXT_DAY, "--pif", pif, "--minutes", mode)["people"]
    for person, expected in zip(
        found, json.loads((REAL_DATA / "expected_scores.json").read_text())["people"], strict=True
    ):
        expected["tp"] = expected["tp"][mode][pif]
        assert {key: person[key] for key in expected} == pytest.approx(expected, abs=1e-6)


def test_a_trial_repeats_warns_and_scores(run, answer, raw, tmp_path):
    first, second = tmp_path / "first.csv", tmp_path / "second.csv"
    synth = ["synth", raw, "--study-day", 2, "--generator", "laplace", "--epsilon", 900]
    facts = answer(*synth, "--out", first)
    status, out, err = run(*synth, "--seed", facts["seed"], "--out", second)
    assert (status, facts["epsilon"], facts["delta"], facts["unit"], facts["device"]) == (0, 900, 0, "reading", "CPU")
    assert "not a release" in err
    assert "100%" in err
    assert "ε = 900 for one reading" in out
    assert first.read_bytes() == second.read_bytes()
    assert first.read_text().startswith("Id,Rate,Unix_Min\nsim-1,")
    assert all(p["routine_similarity"] > 0.99 for p in answer("score", raw, first, "--study-day", 2)["people"])
    assert "Routine similarity" in run("score", raw, first, "--study-day", 2)[1]


def test_new_people_are_scored_as_a_group(run, answer, raw, tmp_path):
    answer("synth", raw, "--generator", "patients", "--epsilon", 5, "--option", "people=6", "--out", tmp_path / "s.csv")
    report = answer("score", raw, tmp_path / "s.csv")
    assert (report["people"], report["cohort"]["raw_people"], report["cohort"]["synthetic_people"]) == ([], 3, 6)
    assert "Cohort TU" in run("score", raw, tmp_path / "s.csv")[1]


@pytest.mark.parametrize(("synthetic", "note"), [(Readings.concat([]), "Missing"), (worn("a", 1, 9), "2016-04-16")])
def test_a_synthetic_file_without_the_day_scores_as_empty(answer, tmp_path, synthetic, note):
    report = answer("score", saved(worn("a", 0, 9, 120), tmp_path / "r.csv"), saved(synthetic, tmp_path / "s.csv"))
    assert (report["people"][0]["tu"], report["people"][0]["routine_similarity"]) == (0, None)
    assert note in report["notes"][0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("--epsilon 0", "must be above 0"),
        ("--epsilon -1", "must be above 0"),
        ("--epsilon nan", "cannot be nan"),
        ("--epsilon inf", "cannot be inf"),
        ("--epsilon one", "--epsilon"),
        ("--generator magic", "no generator 'magic'. Choose from"),
        ("--unit person", "cannot protect the unit 'person'"),
        ("--generator dpctgan --delta 0", "δ (delta) cannot be 0"),
        ("--option sensitivity", "KEY=VALUE"),
        ("--option sensitivity=nan", "from 0 to 230"),
        ("--option colour=1", "no option 'colour'"),
        ("--option min_bpm=230", "below the upper bound"),
        ("--people nobody", "nobody with the id nobody"),
        ("--day 1999-01-01", "readings on 1999-01-01"),
        ("--day yesterday", "YYYY-MM-DD"),
        ("--seed -1", "seed cannot be -1"),
        ("--out {raw}", "overwrite the raw data"),
        ("--out {raw}/missing/out.csv", "does not exist"),
    ],
)
def test_bad_options_end_in_one_message(run, raw, tmp_path, change, message):
    out = tmp_path / "out.csv"
    good = ["synth", raw, "--day", "2024-03-04", "--generator", "laplace", "--epsilon", 1, "--out", out]
    status, stdout, stderr = run(*good, *change.format(raw=raw).split())
    assert (status, stdout, out.exists()) == (2, "", False)
    assert message in stderr.splitlines()[-1]


def test_help_loads_nothing_heavy():
    program = "import sys; from core.cli import build_parser; build_parser().format_help(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, check=True)
    assert not {"torch", "snsynth", "pandas", "scipy", "altair", "streamlit", "opendp"} & set(loaded.stdout.split())
