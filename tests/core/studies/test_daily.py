"""Daily figures on their way through a study."""

import io
import json
import re
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

from core.cli import main
from core.data.datasets import Datasets
from core.errors import InputError
from core.generators.setting import Setting
from core.generators.synthesis import respondents_of, synthesise
from core.privacy.randomness import SeededRandomness
from core.questions.request import Request
from core.studies.identity.daily_marks import daily_marks
from core.studies.identity.fingerprints import matching_ids
from tests.support.daily import daily_table
from tests.support.exports import load, load_all
from tests.support.real_data import REAL_DATA, needs_real_data

OWN = "mood=mood:0:10"


def marks(table, **options):
    return daily_marks(load(table.to_csv(index=False), **options).readings.daily, b"key")


def test_new_peoples_days_vary_and_match_the_estimates_of_known_and_own_measures():
    readings = load(daily_table(300).to_csv(index=False), daily=(OWN,)).readings
    options = {"keep": "steps,sleep_minutes,mood", "pairs": "steps:mood", "daily": "mood:0:10"}
    made = synthesise(readings, setting := Setting.of("patients", 5, options=options), SeededRandomness(0))
    told = {(each.measure, each.statistic): each for each in made.estimates}
    real, new = (respondents_of(each, setting).values for each in (readings, made.readings))
    for name in ("steps", "sleep_minutes", "mood"):
        mean, spread = told[name, "mean"], told[name, "sd"].value
        assert mean.low < np.nanmean(real[name]) < mean.high
        assert new[name].mean() == pytest.approx(mean.value, abs=0.1 * spread)
        assert new[name].std() == pytest.approx(spread, rel=0.15)
    assert np.corrcoef(new["steps"], new["mood"])[0, 1] == pytest.approx(
        told["steps:mood", "correlation"].value, abs=0.1
    )
    days = made.readings.daily
    assert 2500 < np.median(days.deviation(days["steps"])) < 4500
    assert days["steps"].min() > 0
    assert not made.readings.has_readings


def test_only_a_request_across_sources_counts_each_measure_by_itself():
    def counted(keep):
        return [each.may_be_undefined for each in Request(keep=keep).measures]

    assert (counted("steps"), counted("minutes,mean_rate")) == ([False], [False, False])
    assert counted("minutes,steps") == [True, True]


def test_the_same_days_are_known_under_another_id_date_and_name_but_plain_days_get_no_mark():
    table = daily_table(20, days=60)
    later = table[(table["id"] == "p3") & (table["day"] > 12)].assign(id="x", day=lambda rows: rows["day"] + 100)
    again = marks(later[["id", "day", "steps"]].rename(columns={"steps": "n"}), daily=("walked=n:0:99999",))
    assert matching_ids(again, marks(table)) == {"x": ["p3"]}
    assert matching_ids(marks(table), marks(table)) == {}
    assert not any(marks(daily_table(20, days=3)).values())
    assert not any(marks(table[["id", "day"]].assign(steps=np.where(table["day"] % 2, 10_000, 1237))).values())


@needs_real_data
def test_nobody_in_the_survey_is_taken_for_someone_else():
    found = marks(pd.read_csv(REAL_DATA / "nhanes" / "days.csv.gz"), daily=("mvpa=mvpaMinutes:0:600",))
    assert matching_ids(found, found) == {}


def test_a_proposal_a_withdrawal_and_a_release_of_days(workspace, tmp_path, capsys):
    table, file, out = daily_table(40), tmp_path / "daily.csv", tmp_path / "out"
    table.loc[table["id"] != "p1", "steps"] = 5000  # all but one are too plain for a fingerprint
    table[["id", "day", "steps", "mood", "sex"]].to_csv(file, index=False)
    request = ["--keep", "steps,mood", "--group", "sex=F,M", "--daily", OWN]
    assert main(["study", "create", "s", "--unit", "person", "--budget", "3", "--needs-approval", *request]) == 0
    assert main(["study", "propose", "s", str(file), "--daily", OWN]) == 0
    assert main(["report", "--study", "s", "--out", str(tmp_path / "report.pdf")]) == 0
    assert main(["study", "withdraw", "s", "p1"]) == 0
    (dataset,) = Datasets(workspace).all()
    assert (len(dataset.people), "p1" in dataset.readings().daily.ids) == (39, False)
    assert main(["study", "approve", "s", "--board", "B", "--reference", "R"]) == 0
    table.replace({"id": {"p1": "back"}}).to_csv(file, index=False)
    assert (
        main(
            [
                "release",
                str(file),
                "--daily",
                OWN,
                "--daily",
                "sleep_minutes=none",
                "--study",
                "s",
                "--proposal",
                "1",
                "--out",
                str(out),
            ]
        )
        == 0
    )
    assert "back (the readings of p1)" in capsys.readouterr().err
    assert {each.name for each in out.iterdir()} == {
        "days.csv",
        "estimates.csv",
        "people.csv",
        "results.html",
        "data-card.pdf",
        "datapackage.json",
        "recompute.py",
        "recompute.R",
        "guarantee.json",
    }
    days = pd.read_csv(out / "days.csv")
    assert (list(days), days["Day"].min(), days["Day"].max()) == (["Id", "Day", "steps", "mood"], 1, 7)
    assert set(days["Id"]) == set(pd.read_csv(out / "people.csv")["Id"])
    report, card = (
        " ".join(" ".join(page.extract_text() for page in PdfReader(io.BytesIO(path.read_bytes())).pages).split())
        for path in (tmp_path / "report.pdf", out / "data-card.pdf")
    )
    assert re.search(r"\b39 people[^.]*fingerprint", report)
    assert "achycardia" not in report + card + (out / "results.html").read_text() + json.dumps(
        json.loads((out / "guarantee.json").read_text())
    )
    assert main(["study", "create", "t", "--unit", "person", "--budget", "3"]) == 0
    assert main(["ask", str(file), "--study", "t", "--question", "histogram", "--epsilon", "0.1"]) == 2
    assert "needs heart-rate readings" in capsys.readouterr().err


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(b"cut short")])
def test_damaged_daily_figures_are_reported_and_mended_by_loading_them_again(workspace, harm):
    datasets, imported = Datasets(workspace), load(daily_table(3).to_csv(index=False))
    harm(imported.store(datasets, "Days").folder / "readings.daily.parquet")
    assert (datasets.all(), len(datasets.damaged())) == ([], 1)
    assert len(imported.store(datasets, "Days").daily) == 42


def test_a_study_with_no_request_judges_daily_figures_by_their_own_questions(workspace, tmp_path, capsys):
    daily_table(12).to_csv(file := tmp_path / "daily.csv", index=False)
    assert main(["study", "create", "s", "--unit", "person", "--budget", "3"]) == 0
    capsys.readouterr()
    setting = ["--generator", "patients", "--epsilon", "1", "--option", "keep=steps"]
    assert main(["release", str(file), "--study", "s", *setting, "--out", str(tmp_path / "out")]) == 0
    assert main(["report", "--study", "s", "--no-trials", "--out", str(tmp_path / "report.pdf")]) == 0
    report = " ".join(page.extract_text() for page in PdfReader(tmp_path / "report.pdf").pages)
    assert "of the questions are answered" in report
    assert "achycardia" not in report + "".join(capsys.readouterr())


@pytest.mark.parametrize("measure", ["steps", "mean_rate"])
@pytest.mark.parametrize(("event", "fits"), [("2024-03-02", True), ("2", False)])
def test_an_event_on_another_calendar_than_the_days_is_refused(measure, event, fits):
    files = {
        "days.csv": "id,date,steps\na,2024-03-01,100\na,2024-03-02,200",
        "rates.csv": "id,time,hr\na,2024-03-01 10:00,70\na,2024-03-02 10:00,72",
    }
    readings = replace(load_all(files).readings, about={"a": {"Start": event}})
    setting = Setting.of("patients", 1, options={"changes": f"{measure}:-7..-1:0..6", "event": "Start"})
    with nullcontext() if fits else pytest.raises(InputError, match="Start must hold dates where"):
        setting.check_data(readings, clock_unknown=False)
    assert any("both windows" in each for each in setting.guarantee(0).unprotected)


def test_a_later_question_needs_only_its_own_columns_and_shows_each_figure_in_its_unit(workspace, tmp_path, capsys):
    table = daily_table(40, days=2)
    table.assign(age=20 + table.index // 2, start=2).to_csv(file := tmp_path / "daily.csv", index=False)
    study = ["s", "--unit", "person", "--budget", "100", "--needs-approval", "--reserve", "90"]
    assert main(["study", "create", *study]) == 0
    setting = ["--generator", "patients", "--epsilon", "1", "--option", "changes=steps:-1..-1:0..0"]
    columns = ["--option", "keep=age", "--covariate", "age=18:90", "--event", "start", "--group", "sex=F,M"]
    assert main(["study", "propose", "s", str(file), *setting, *columns]) == 0
    assert main(["study", "approve", "s", "--board", "B", "--reference", "R"]) == 0
    capsys.readouterr()
    question = ["--shares", "steps>1", "--model", "age~steps", "--covariate", "age=18:90"]
    assert main(["ask", str(file), "--study", "s", "--epsilon", "90", *question]) == 0
    printed = capsys.readouterr().out
    assert re.search(r"share +[\d.]+% \(", printed)
    assert re.search(r"per unit of Steps +-?0\.\d{4}", printed)
