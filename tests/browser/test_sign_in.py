import pytest
from playwright.sync_api import expect

from tests.support.browser import running_app
from tests.support.sign_in import provider, sign_in, sign_out
from ui.shell.navigation import LANDING, ROOT

pytestmark = pytest.mark.browser


def headings(tab):
    return tab.page.get_by_role("heading", level=1)


def visit(tab, app, names, heading):
    """Each page by a deep link. Returns all that the server sent."""
    tab.received.clear()
    for name in names:
        tab.page.goto(f"{app.url}/{'' if name == LANDING else name}")
        expect(headings(tab)).to_have_text([heading])
    tab.settle()
    return b"".join(tab.received)


def test_only_someone_listed_sees_any_page(tab, home, tmp_path):
    """tests/ui/shell/test_access.py turns a stranger away from each page; here the sign-in itself is real."""
    with provider(tmp_path) as environment, running_app(home, env=environment) as app:
        every_page = sorted(path.stem for path in (ROOT / "pages").glob("*.py"))
        assert b"simulated" not in visit(tab, app, every_page, "Sign in to Pulseveil")

        sign_in(tab, "stranger")
        assert b"simulated" not in visit(tab, app, ["data"], "You are not on the list")
        sign_out(tab)

        sign_in(tab, "pretender")
        expect(tab.page.get_by_text("no verified e-mail address")).to_be_visible()
        sign_out(tab)
        assert not list(home.glob("datasets/*"))  # the guard adds the sample for the first visitor that it admits

        sign_in(tab, "listed")
        assert b"simulated" in visit(tab, app, ["data"], "Data")
        tab.page.get_by_role("button", name="Account").click()
        expect(tab.page.get_by_text("Signed in as")).to_contain_text("steward@")
        sign_out(tab)
        expect(headings(tab)).to_have_text(["Sign in to Pulseveil"])


def test_a_forwarded_request_is_refused_where_no_sign_in_is_set_up(tab, home):
    with running_app(home) as app:
        tab.page.set_extra_http_headers({"X-Forwarded-For": "127.0.0.1"})
        tab.open(f"{app.url}/learn")
        expect(tab.page.get_by_role("alert")).to_contain_text("This request came through a proxy")
