"""The wheel, installed into a folder of its own and run from another."""

import json
import os
import subprocess
import sys
import zipfile

import psutil
import pytest
from playwright.sync_api import expect

from core.data.sample import SAMPLE_FILE
from tests.support.browser import ROOT, running_app
from ui.shell.navigation import PAGES, SECTIONS, page_title


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture(scope="module")
def installed(wheel):
    """The command, and the environment in which it finds its package."""
    site = wheel.with_name("site")
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index", "-t", site, wheel], check=True
    )
    return (str(site / "bin" / "pulseveil"),), {"PYTHONPATH": str(site)}


def test_the_wheel_has_one_top_level_name_and_the_listed_requirements(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        metadata = archive.read(next(name for name in names if name.endswith("METADATA"))).decode()
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"pulseveil"}
    assert "Requires-Dist: torch==2.13.0" in metadata
    assert not [name for name in names if name.endswith((".pyc", "secrets.toml"))]


def test_commands_run_from_any_folder(installed, tmp_path):
    command, environment = installed

    def answer(*arguments):
        setting = ["--generator", "timeblind", "--epsilon", "1", "--json"]
        done = subprocess.run(
            [*command, *arguments, *setting], cwd=tmp_path, env=os.environ | environment, capture_output=True
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    assert answer("synth", SAMPLE_FILE, "--study-day", "1", "--out", "trial.csv")["unit"] == "minute"
    assert len((tmp_path / "trial.csv").read_text().splitlines()) == 1 + 4 * 1440
    assert answer("attack", SAMPLE_FILE, "--rounds", "2")["attacks"][0]["name"] == "routine"  # through workers


@pytest.mark.browser
@pytest.mark.parametrize("name", PAGES)
def test_each_page_opens_cold(installed, tab, home, tmp_path, name):
    """A new server each time: only the first visit after a start skips app.py."""
    command, environment = installed
    with running_app(home, command=command, cwd=tmp_path, env=environment) as app:
        tab.open(f"{app.url}/{name}")
        expect(tab.page.get_by_role("heading", level=1)).to_have_text(name.capitalize())
        expect(tab.page.get_by_test_id("stTopNavLink")).to_have_text(list(map(page_title, SECTIONS[""])))
        if name == "explore":
            expect(tab.page.get_by_text("Trial made on")).to_be_visible()
        tab.settle()
        assert len(tab.visible_words()) <= 150
        assert tab.serious_faults() == []
        assert tab.page.get_by_role("dialog").count() == 0
        listening = [c.laddr.ip for c in psutil.Process(app.process.pid).net_connections() if c.status == "LISTEN"]
        assert listening == ["127.0.0.1"]
    assert "Traceback" not in app.log.read_text()
