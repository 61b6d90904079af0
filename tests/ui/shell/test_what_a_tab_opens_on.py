"""The dataset and presenter mode outlive a tab."""

import pytest

from core.data.sample import SAMPLE_NAME
from core.runs.pool import Pool
from core.runs.service import Runs
from core.studies.withdrawal.withdrawing import withdraw
from tests.support.pages import text_of
from tests.support.studies import IDS, group, new_study
from ui.shell.visitor import Visitor

SAMPLE_SHOWN = "The simulated sample is shown"


@pytest.fixture
def mine(workspace, monkeypatch):
    monkeypatch.setattr(Pool, "_tend", lambda pool: None)  # no worker starts
    return Runs(workspace).datasets.add(group(), SAMPLE_NAME, simulated=True)  # a name proves nothing


def shown(app):
    return next(box.value for box in app.selectbox if box.label == "Dataset")


def test_a_new_tab_opens_on_that_users_last_data_and_an_open_tab_keeps_its_own(open_page, workspace, mine):
    first = open_page("compare")
    assert SAMPLE_SHOWN in text_of(first)
    open_page("compare", data=mine.hash[:12])
    later = open_page("compare")
    assert shown(later) == mine.hash[:12] != shown(first.run())
    assert SAMPLE_SHOWN not in text_of(later)
    assert Visitor.of(workspace, "someone else").last("dataset") is None


def test_tabs_follow_a_withdrawal_and_say_so(open_page, ledger, mine):
    app = open_page("compare", data=mine.hash[:12])
    rest = withdraw(ledger, new_study(ledger), IDS[0], also=[mine]).rewritten[mine.hash]
    for tab in (open_page("compare"), app.run(), open_page("compare", data=mine.hash[:12])):
        assert shown(tab) == rest[:12]
        assert "Someone has withdrawn" in text_of(tab)


def test_the_sample_never_stands_in_silently(open_page, workspace, mine):
    app = open_page("compare", data=mine.hash[:12])
    Runs(workspace).delete_dataset(mine.hash)
    for tab in (app.run().run(), open_page("compare")):
        assert f"no longer in the workspace. {SAMPLE_SHOWN}" in text_of(tab)


def test_presenter_mode_reaches_new_tabs_and_switching_it_off_spares_the_projector(open_page, mine):
    earlier, projector = open_page("learn"), open_page("learn", present=1)
    laptop = open_page("learn")
    assert laptop.toggle[0].value
    assert not laptop.toggle[0].set_value(False).run().toggle[0].value
    assert projector.run().toggle[0].value
    assert not open_page("learn").toggle[0].value
    open_page("learn", present=1)
    assert earlier.run().toggle[0].value


@pytest.mark.parametrize(
    "file", ["queue.sqlite", "visitors/*/dataset.json", "datasets/*/dataset.json", "datasets/*/comparisons/a.json"]
)
def test_a_damaged_file_is_named_on_the_page(open_page, workspace, mine, file):
    open_page("compare", data=mine.hash[:12])
    (mine.folder / "comparisons").mkdir()
    (mine.folder / "comparisons" / "a.json").touch()
    (path,) = workspace.root.glob(file)
    path.write_text('{"cut short')
    assert str(path) in text_of(open_page("compare"))
