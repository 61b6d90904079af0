"""An open tab of someone who is taken off the list."""

import re

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg

from core.studies.ledger.history import history_of
from tests.support.browser import running_app, wait_until
from tests.support.sign_in import provider, sign_in, sign_out
from tests.support.studies import new_study, release, timeblind

pytestmark = pytest.mark.browser


def without_polls(socket):
    """A poll would turn the tab away before the click."""
    server = socket.connect_to_server()
    socket.on_message(lambda message: BackMsg.FromString(message).rerun_script.is_auto_rerun or server.send(message))


def test_neither_a_download_nor_a_callback_outlasts_the_list(tab, home, ledger, tmp_path):
    study = new_study(ledger, epsilon=2)
    release(ledger, study, timeblind())
    downloads, secrets = [], tmp_path / "secrets.toml"
    with provider(tmp_path) as environment, running_app(home, env=environment) as app:
        listed = secrets.read_text()
        tab.open(f"{app.url}/release")
        sign_in(tab, "listed")
        pages = [tab.page.context.new_page() for _ in range(2)]
        for page in pages:
            page.route_web_socket(re.compile("_stcore/stream"), without_polls)
        buttons = [
            page.get_by_role("button", name=name)
            for page, name in zip(pages, ("Download the files", "Run trials and attacks"), strict=True)
        ]
        for page, button in zip(pages, buttons, strict=True):
            page.on("download", lambda download: downloads.append(download))
            page.goto(f"{app.url}/release")
            expect(button).to_be_visible(timeout=60_000)

        secrets.write_text(listed.replace("steward@", "another@"))

        def turned_away():
            tab.open(f"{app.url}/learn")
            return tab.page.get_by_text("You are not on the list").is_visible()

        wait_until(turned_away)
        for page, button in zip(pages, buttons, strict=True):
            button.click()
            expect(page.get_by_role("heading", level=1)).to_have_text(["You are not on the list"], timeout=60_000)
        tab.page = pages[1]
        sign_out(tab)
        expect(tab.page.get_by_role("heading", level=1)).to_have_text(["Sign in to Pulseveil"])
    assert not downloads
    assert not list(home.glob("actions/*.json"))
    assert not history_of(ledger, study).release().evidence
