import pytest
from playwright.sync_api import expect

from core.data.datasets import Datasets
from tests.support.browser import new_tab, running_app
from tests.support.exports import as_bytes, zipped

MINUTES = "".join(f"13/02/2024 {hour}:{minute:02d};70;80\n" for hour in range(12) for minute in range(60))
TABLE = "time;HR chest;HR wrist\n" + MINUTES


@pytest.mark.browser
def test_upload_answer_present_rename_and_delete(browser, tab, workspace):
    page = tab.page
    archive = zipped({"wearer-x/hr.csv": TABLE, "wearer-y/hr.csv": TABLE, "wearer-z/hr.csv": ""})
    with running_app(workspace.root) as app:
        tab.open(f"{app.url}/data")
        page.locator("input[type=file]").set_input_files(
            {"name": "ward-nine.zip", "mimeType": "application/zip", "buffer": archive}
        )
        page.get_by_role("button", name="Load", exact=True).click()
        page.get_by_test_id("stRadio").get_by_text("HR wrist").click()
        page.get_by_role("button", name="Continue").click()
        expect(page.get_by_text("2 files of 2 people")).to_be_visible()
        tab.settle()
        page.get_by_role("button", name="Continue").click()
        expect(page.get_by_text("Read 1,440 readings of 2 people")).to_be_visible()
        page.get_by_text("Choose people and days").click()
        expect(page.get_by_test_id("stVegaLiteChart")).to_contain_text("wearer-y")

        with new_tab(browser) as audience:
            audience.open(f"{page.url}&present=1")
            audience.page.get_by_text("Choose people and days").click()
            expect(audience.page.get_by_test_id("stVegaLiteChart")).to_contain_text("Person ")
            sent = b"".join(map(as_bytes, audience.received))
            expect(page.get_by_test_id("stVegaLiteChart")).to_contain_text("Person ")  # the other tab follows
            for each in (audience.page, page):
                each.get_by_text("Presenter", exact=True).click()
                expect(each.get_by_test_id("stVegaLiteChart")).to_contain_text("wearer-y")
        assert b"2 people" in sent
        assert [secret for secret in (b"wearer", b"nine.zip") if secret in sent] == []

        page.get_by_role("button", name="Rename").click()
        page.get_by_role("textbox", name="Name").fill("Pilot")
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_role("dialog")).to_be_hidden()
        tab.settle()
        assert Datasets(workspace).all()[-1].name == "Pilot"

        page.get_by_role("button", name="Delete").click()
        expect(page.get_by_role("dialog")).to_contain_text("Pilot")
        assert len(Datasets(workspace).all()) == 2
        page.get_by_role("button", name="Delete for good").click()
        expect(page.get_by_text("Simulated · 4 people")).to_be_visible()
        assert [dataset.simulated for dataset in Datasets(workspace).all()] == [True]
