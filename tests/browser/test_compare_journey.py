from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from core.comparisons import store
from core.data.pseudonyms import person_codes
from core.runs.service import Runs
from tests.support.browser import running_app
from tests.support.comparisons import small_comparison, work


@pytest.mark.browser
def test_a_comparison_goes_on_after_a_restart_and_a_click_opens_its_run(tab, home, workspace):
    runs = Runs(workspace)
    comparison = store.save(small_comparison(runs, generators=["timeblind"], epsilons=(0.3, 5), repeats=5))
    comparison.start(runs)
    work(runs, most=3)  # and then the app was stopped
    code = person_codes(comparison.dataset.hash, comparison.dataset.people)["zq-cleo"]

    with running_app(home, env={"PULSEVEIL_WORKERS": "1"}) as app:
        tab.open(f"{app.url}/compare?data={comparison.dataset.hash[:12]}&comparison={comparison.key}&individual={code}")
        expect(tab.page.get_by_role("heading", name="Use Time-blind at ε")).to_be_visible()
        expect(tab.page.get_by_text("Provisional")).to_have_count(0)

        tab.page.get_by_text("Figures", exact=True).click()
        tab.settle()
        tab.choose("Figure", "TU against continuous ε")
        points = tab.chart("TU against continuous ε").locator(".mark-symbol.role-mark path")
        expect(points).to_have_count(10)
        tab.settle()
        points.last.click(force=True)

        expect(tab.page.get_by_role("heading", name="Explore", level=1)).to_be_visible()
        expect(tab.page.get_by_text("Trial made")).to_be_visible()
        opened = parse_qs(urlsplit(tab.page.url).query)
        assert [opened[name] for name in ("epsilon", "seed", "person")] == [["5"], ["4"], [code]]
