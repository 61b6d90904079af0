"""From one daily table to an approved release of steps and sleep by sex, in Chromium."""

import re

import pandas as pd
import pytest

from core.studies.release.bundle import ALL_FILES
from tests.browser.test_release_journey import Steward
from tests.support.browser import running_app
from tests.support.real_data import LIFESNAPS, needs_real_data

pytestmark = pytest.mark.browser


@needs_real_data
def test_lifesnaps_one_file_becomes_an_approved_release_of_steps_and_sleep_by_sex(tab, home):
    steward = Steward(tab, with_axe=True)
    with running_app(home, env={"PULSEVEIL_WORKERS": "1"}) as app:
        tab.open(f"{app.url}/data")
        steward.upload(LIFESNAPS)
        steward.click(re.compile("^Load$"))
        steward.reads("Which daily columns")
        tab.choose("Facts about people", "gender")
        tab.page.keyboard.press("Escape")
        steward.click("Continue")
        steward.reads("8,624 steps")
        steward.click("Declare the groups")
        steward.fill({"gender": "FEMALE, MALE"})
        steward.click("Keep these groups")
        steward.sees("Who gets data on")
        steward.fill(
            {"Recipients": "The sleep group", "Purpose": "Steps and sleep", "Responsible officer": "The officer"}
        )
        steward.tick(re.compile("^Heart-rate variability:"))
        steward.tick(re.compile("^Resting rate, as"))
        steward.click("Save and see")
        steward.click("Fix the budget and propose")
        steward.sees("3 matches 54")
        steward.click("Merge them")  # two people are in the file twice
        steward.sees("69 people")
        steward.click(re.compile("^Propose"))
        steward.reads("Proposal 1: waiting")
        steward.fill({"Name of the board": "The ethics board", "Its reference": "EB-7"})
        steward.click("Record the decision")
        steward.sees("This costs each of 69 people")
        files = steward.to_the_zip()
        tab.go("Explore")
        steward.reads("The synthetic person is new")
        assert "achycardia" not in tab.page.content()
    assert set(files.namelist()) == set(ALL_FILES) - {"synthetic.csv", "answer.json"}
    assert list(pd.read_csv(files.open("days.csv"))) == ["Id", "Day", "steps", "sleep_minutes"]
    estimates = pd.read_csv(files.open("estimates.csv")).query("statistic == 'difference'")
    assert set(estimates["measure"]) == {"steps", "sleep_minutes"}
