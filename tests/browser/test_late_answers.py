"""A steward who acts again before the server's last answer has arrived."""

import re
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.support.browser import running_app, wait_until

pytestmark = pytest.mark.browser


class SlowLine:
    """Explore, with nothing left to compute, behind a connection that can hold the server's messages back."""

    def __init__(self, tab, url):
        self.tab, self.page, self.held = tab, tab.page, None
        self.page.route_web_socket(re.compile("_stcore/stream"), self._connect)
        tab.open(f"{url}/?generator=laplace&epsilon=20&pif=2&rounds=6")
        self.epsilon, self.pif = (self.page.get_by_role("slider", name=f"Privacy {it}") for it in ("budget", "impact"))
        expect(self.page.get_by_text("Our best attack")).to_be_visible()
        tab.settle()

    def _connect(self, socket):
        self.socket = socket
        socket.connect_to_server().on_message(self._pass_on_or_hold)

    def _pass_on_or_hold(self, message):
        (self.socket.send if self.held is None else self.held.append)(message)

    @contextmanager
    def holding(self):
        self.held = []
        yield
        messages, self.held = self.held, None
        for message in [*messages, ForwardMsg(page_config_changed={"title": "Caught up"}).SerializeToString()]:
            self.socket.send(message)
        expect(self.page).to_have_title("Caught up")
        self.tab.settle()

    def press(self, control, key):
        """Returns once the server has answered, though the browser has heard nothing."""
        earlier = len(self.held)
        control.press(key)

        def answered():
            self.page.wait_for_function("true")  # the call lets messages in
            ends = (end for end in map(ForwardMsg.FromString, self.held[earlier:]) if end.HasField("script_finished"))
            return any(end.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY for end in ends)

        wait_until(answered)

    def agrees_on(self, epsilon, pif):
        """The sliders and the URL, which the page's own run writes."""
        assert [slider.get_attribute("aria-valuetext") for slider in (self.epsilon, self.pif)] == [epsilon, pif]
        assert dict(parse_qsl(urlsplit(self.page.url).query)).items() >= {"epsilon": epsilon, "pif": pif}.items()


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with running_app(tmp_path_factory.mktemp("late") / "home") as app:
        yield app.url


@pytest.fixture
def line(tab, url):
    return SlowLine(tab, url)


def test_the_answer_to_one_change_does_not_undo_the_next(line):
    with line.holding():
        line.press(line.epsilon, "Home")
        line.press(line.pif, "Home")
    line.agrees_on("0.1", "0.5")


def test_a_change_that_is_taken_back_leaves_no_trace(line):
    with line.holding():
        line.press(line.pif, "ArrowRight")
        line.press(line.pif, "ArrowLeft")
    line.agrees_on("20", "2")


def test_returning_to_an_earlier_view_does_not_cut_the_connection(line):
    """By default the server would refer to a chart that the browser has dropped from its cache meanwhile."""
    with line.holding():
        for key in ["ArrowRight"] * 3 + ["ArrowLeft"] * 3:
            line.press(line.pif, key)
    line.agrees_on("20", "2")


def test_a_click_that_brings_the_old_url_does_not_undo_the_change_before_it(line):
    with line.holding():
        line.press(line.pif, "Home")
        line.page.get_by_role("button", name="More").click()
        line.press(line.page.get_by_role("button", name="Clear the cache"), "Enter")
    line.page.keyboard.press("Escape")
    line.agrees_on("20", "0.5")


def test_a_poll_from_the_page_that_was_left_does_not_blank_the_next(line):
    with line.holding():
        line.press(line.page.get_by_role("button", name="Start a release"), "Enter")
        line.page.wait_for_timeout(2500)  # the browser still shows Explore, and polls
    expect(line.page.get_by_role("heading", level=1)).to_have_text("Request")
    expect(line.page.get_by_role("textbox", name="Recipients")).to_be_visible()
