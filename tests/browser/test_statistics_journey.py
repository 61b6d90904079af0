"""A typical request of six parts, on 1,000 simulated people, from two files to the recipients' zip in Chromium."""

import json
import re

import numpy as np
import pandas as pd
import pytest

from core.data.simulator.people import BPM_A_BMI, BPM_A_YEAR, DIAGNOSES
from core.privacy.randomness import SeededRandomness
from core.questions.checks import check, resolved
from core.questions.planner import answer
from core.studies.catalogue import all_studies
from core.studies.chosen_data import frozen_data
from core.studies.ledger.database import Ledger
from core.studies.ledger.history import history_of
from tests.support.browser import running_app

from .test_release_journey import Steward, simulated_files

pytestmark = pytest.mark.browser


def type_in(steward, label, text):
    steward.clicks += 1
    steward.page.get_by_label(label, exact=True).click()
    steward.page.keyboard.press("ControlOrMeta+a")
    steward.page.keyboard.type(text)
    steward.page.keyboard.press("Enter")
    steward.tab.settle()


def add(steward, sentence):
    steward.clicks += 1
    steward.page.locator(f".st-key-add_{sentence} button").first.click()
    steward.tab.settle()


def test_six_parts_are_answered_within_30_clicks(tab, home, workspace, tmp_path):
    steward, (readings, people) = Steward(tab), simulated_files(tmp_path, 1000, days=1)
    with running_app(home, env={"PULSEVEIL_WORKERS": "1"}) as app:
        tab.open(f"{app.url}/data")
        steward.upload(readings)
        steward.click(re.compile("^Load$"))
        steward.sees("readings of")
        steward.upload(people)
        steward.sees("people have a row")
        declared = {
            "Diagnosis": ", ".join(DIAGNOSES),
            "Sex": "F, M",
            "Age: possible": "18:80",
            "BMI: possible": "15:50",
        }
        steward.fill(declared)
        steward.click("Keep these")
        steward.sees("Who gets data on")
        steward.fill({"Recipients": "The cardiology group", "Purpose": "A paper", "Responsible officer": "The officer"})
        type_in(steward, "About how many people?", "1000")
        steward.tick(re.compile("^Mean rate:"))
        steward.tick("Shares, medians")
        type_in(steward, "Limit", "75")
        add(steward, "shares")
        add(steward, "quartiles")
        for name in ("BMI", "Sex"):
            steward.clicks += 2
            tab.choose("Allowing for", name)
            tab.page.keyboard.press("Escape")
        add(steward, "model")
        steward.tick("Criteria and reserve")
        type_in(steward, "Reserve for later questions (ε)", "0.25")
        steward.click("Save and see")
        steward.to_the_approval()
        files = steward.to_the_zip()
    assert steward.clicks <= 30

    ledger = Ledger(workspace)
    (study,) = all_studies(ledger)
    (proposal,) = history_of(ledger, study).proposals
    assert proposal.terms.reserve == 0.25
    setting = proposal.setting.today()
    real = frozen_data(ledger, study, proposal).respondents(setting)
    runs = (answer(setting.request, real, setting.epsilon, SeededRandomness(n), setting.delta) for n in range(200))
    assert np.mean([all(each["answered"] for each in check(setting.request, run)) for run in runs]) >= 0.9
    questions = json.loads(files.read("guarantee.json"))["questions"]
    assert {(each["measure"], each["column"]) for each in questions} >= {
        *((measure, column) for measure in ("minutes", "resting_rate") for column in ("Diagnosis", "Sex")),
        *((measure, "") for measure in ("resting_rate>75", "resting_rate~Age", "resting_rate~BMI")),
    }
    assert any("median" in each["label"] for each in questions)
    # A release's noise is fresh, and misses a question narrowly about 3 times in 100.
    assert all(resolved(each) < 1.5 * each["needed"] for each in questions)
    estimates, table = (pd.read_csv(files.open(name)) for name in ("estimates.csv", "people.csv"))
    slopes = estimates[estimates.statistic == "slope"].set_index("measure")
    x = np.column_stack([table.Age, table.BMI, table.Sex == "M", np.ones(len(table))])
    for name, scripted, truth in zip(
        ("Age", "BMI"), np.linalg.lstsq(x, table.resting_rate)[0], (BPM_A_YEAR, BPM_A_BMI), strict=False
    ):
        slope = slopes.loc[f"resting_rate~{name}"]
        assert scripted == pytest.approx(slope.value, abs=(slope.high - slope.low) / 4)
        assert truth == pytest.approx(slope.value, abs=slope.high - slope.low)  # twice its margin: the noise is fresh
