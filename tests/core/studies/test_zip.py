"""What recipients can do with the zip alone."""

import html
import io
import json
import re
import runpy
import shutil
import subprocess
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

from core.cli import main
from core.data.selection import DayChoice
from core.data.simulator import simulate
from core.data.storage import spreadsheet_text
from core.generators.setting import Setting
from core.generators.synthesis import respondents_of, synthesise
from core.privacy.randomness import SeededRandomness
from core.privacy.units import Unit
from core.questions.checks import check
from core.questions.estimates import Estimate
from core.questions.groups import compared, declared_text
from core.questions.planner import answer
from core.questions.request import Request
from core.questions.respondents import Respondents
from core.questions.statistics import STATISTICS
from core.signals.registry import MINUTE_FIGURES, MINUTE_MEASURES
from core.studies.release.bundle import describe, pack, with_checks
from core.studies.release.card import data_card
from core.studies.release.documents import Results
from core.studies.release.results_page import results_page
from core.studies.release.scripts import DAILY_FIGURES
from tests.support.studies import as_csv, group, new_study, unpacked

COLUMN = '=Ärm <b>"1"\\'
REQUEST = Request(
    keep=",".join([*MINUTE_MEASURES, "Age"]),
    pairs="minutes:mean_rate",
    shares="resting_rate>62,resting_rate_change<-0.5,Sex=F",
    quartiles="peak_rate",
    model="resting_rate~Age+Sex",
    changes="resting_rate:-1..-1:0..1",
    event="Start",
    bounds="mean_rate:70:80",
    covariates=declared_text(["Age=18:90", "Sex=F,M"]),
    groups=declared_text([f"\\{COLUMN} x=+1,NA"]),
    threshold=90,
)


@cache
def released():
    """Every statistic and every measure of heart rates, with names that a script or a page could take for code."""
    real = simulate(people=24, days=3, seed=1, per_minute=True, activity=True)
    facts = {
        name: {
            f"{COLUMN} x": ("+1", "NA")[n % 2],
            "Sex": "FM"[n // 2 % 2],
            "Age": str(20 + 2 * n),
            "Start": "2024-03-05",
        }
        for n, name in enumerate(real.ids)
    }
    setting = Setting.of("patients", 900, options={**REQUEST.options, "threshold": 90, "people": 12, "days": 3})
    made = synthesise(replace(real, about=facts), setting, SeededRandomness(1))
    description = with_checks(describe(setting, 0), check(REQUEST, made.estimates))
    files = pack(made.readings, description, setting, made.estimates, DayChoice(min_minutes=480))[1]
    return unpacked(files), respondents_of(made.readings, setting)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name, content in released()[0].items():
        (tmp_path / name).write_bytes(content)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def assert_as_our_own(table):
    people, ours = released()[1], {}
    for name in REQUEST.grouping.reported:
        members = people.where(REQUEST.grouping.members(name, people))
        ours["people", "count", name] = len(members)
        for statistic in REQUEST.statistics:
            ours |= {(*key, name): value for key, value in statistic.plain(members).items()}
        ours |= {(key, "count", name): np.isfinite(values).sum() for key, values in members.values.items()}
    ours[REQUEST.model, "count", "all"] = len(people)  # who all have an age and a sex
    for name, (first, second) in compared(*REQUEST.grouping.columns).items():
        for measure, statistic, _ in [key for key in ours if key[1:] in (("mean", first), ("share", first))]:
            ours[measure, "difference", name] = ours[measure, statistic, first] - ours[measure, statistic, second]
    ours = {tuple(map(spreadsheet_text, key)): value for key, value in ours.items()}
    expected = [ours[row.measure, row.statistic, row.group] for row in table.itertuples()]
    assert np.isfinite(expected).mean() > 0.7
    np.testing.assert_allclose(table["recomputed"].astype(float), expected, rtol=1e-6, atol=1e-6)


def test_the_python_script_recomputes_every_figure(folder, capsys):
    assert set(DAILY_FIGURES) == set(MINUTE_FIGURES)
    assert {each.option for each in REQUEST.statistics} == set(STATISTICS)
    days = pd.read_csv("days.csv")
    days.assign(resting_rate=0).to_csv("days.csv", index=False)  # it must start from the readings
    assert_as_our_own(runpy.run_path("recompute.py")["estimates"])
    assert "recomputed" in capsys.readouterr().out


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_the_r_script_recomputes_every_figure(folder):
    code = 'source("recompute.R"); writeLines(format(estimates$recomputed, digits = 12), "found.txt")'
    done = subprocess.run(["Rscript", "-e", code], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    found = pd.read_csv("found.txt", header=None, skipinitialspace=True)[0]
    assert_as_our_own(pd.read_csv("estimates.csv", keep_default_na=False).assign(recomputed=found))


def test_the_codebook_defines_every_column_and_measure():
    files = released()[0]
    package = json.loads(files["datapackage.json"])
    assert {each["path"] for each in package["resources"]} == {name for name in files if name.endswith(".csv")}
    for resource in package["resources"]:
        fields = resource["schema"]["fields"]
        assert [each["name"] for each in fields] == list(pd.read_csv(io.BytesIO(files[resource["path"]])))
        assert all(each["description"] for each in fields)
    measures = {each["name"]: each for each in package["measures"]}
    assert (measures["minutes"]["unit"], "above 90 bpm" in measures["minutes"]["description"]) == ("min", True)
    for said in ("at least 480 minutes", "5th percentile", "mean_rate to 70 to 80", "ε = 900"):
        assert said in package["description"]
    assert package["deployment"]["deployment_model"]["release_type"] == "One release"


def test_the_page_plots_every_question_asks_no_host_and_keeps_typed_text_as_text():
    page = released()[0]["results.html"].decode()
    assert [html.unescape(each) for each in re.findall("<h3>(.*)</h3>", page)] == [q.label for q in REQUEST.questions]
    assert not re.search(r"<b>|<script|src=|href=|url\(|http:|https:", page)
    assert f"By {COLUMN} x" in html.unescape(page)


@pytest.mark.parametrize(
    ("low", "high", "said"),
    [(-3, 7, "No difference was found. One of 7.2 bpm would be found"), (1, 3, "A difference was found")],
)
def test_no_difference_stands_beside_the_one_that_could_have_been_found(low, high, said):
    setting = Setting.of("patients", 1, options={"keep": "resting_rate", "groups": "Sex=F,M"})
    mean = Estimate(measure="resting_rate", statistic="mean", value=60, low=58, high=62, label="Rate", unit="bpm")
    estimates = [replace(mean, group=name) for name in ("all", "Sex=F", "Sex=M")]
    estimates.append(replace(mean, statistic="difference", group="Sex=F - Sex=M", value=2, low=low, high=high))
    told = with_checks(describe(setting, 0), check(setting.request, estimates))
    results = Results(setting=setting, description=told, estimates=estimates, days=DayChoice(), has_file=False)
    assert said in results_page(results).decode()


def test_estimates_alone_come_with_their_page_and_are_fetched_again_for_free(ledger, tmp_path, capsys):
    new_study(ledger, "s", unit=Unit.PERSON, epsilon=1)
    ask = [
        "ask",
        as_csv(group(), tmp_path / "raw.csv"),
        "--study=s",
        "--question=resting_rate",
        "--epsilon=1",
        "--json",
    ]
    assert main([*ask, f"--out={tmp_path}"]) == 2  # beside the source, and before anything is charged
    fetched = []
    for name in ("first", "again"):
        assert main([*ask, f"--out={tmp_path / name}"]) == 0
        fetched.append({path.name: path.read_text() for path in (tmp_path / name).iterdir()})
        assert json.loads(capsys.readouterr().out) == json.loads(fetched[-1]["answer.json"])
    assert fetched[0] == fetched[1]
    assert set(fetched[0]) == {"results.html", "estimates.csv", "datapackage.json", "answer.json"}
    assert not re.search("zq-|2024-|invented|ynthetic", fetched[0]["results.html"])


def test_long_labels_leave_the_cards_other_columns_room():
    options = {"model": "device_resting_rate>70~sleep_minutes+steps", "keep": "steps", "groups": "Sex=F,M"}
    setting, nobody = Setting.of("patients", 1, options=options), Respondents.nobody()
    estimates = answer(setting.request, nobody, 1, SeededRandomness(0))
    card, left = data_card(setting, describe(setting, 0), estimates, nobody), {}
    page = PdfReader(io.BytesIO(card)).pages[0]
    page.extract_text(visitor_text=lambda text, at, *_: left.setdefault(text.strip(), at[4]))
    assert left["Estimate (95% interval)"] - left["Group"] > 60
