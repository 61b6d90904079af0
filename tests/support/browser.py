"""A real app and a real browser, for tests and benchmarks."""

import os
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Page, expect, sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from core.workspace import HOME_VARIABLE
from ui.shell.navigation import SECTIONS

from .chromium import system_chromium

ROOT = Path(__file__).resolve().parents[2]
PATIENCE_MS = 90_000
SLOW_AGENT = "slow"
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Widgets hold a change back on a short timer before they send it.
_WATCH_TIMERS = """{
    const [set, clear, timers] = [window.setTimeout, window.clearTimeout, new Set()];
    window.setTimeout = (act, delay, ...rest) => {
        const id = set((...given) => { timers.delete(id); act(...given) }, delay, ...rest);
        if (!(delay > 250)) timers.add(id);
        return id;
    };
    window.clearTimeout = id => { timers.delete(id); clear(id) };
    window.changesSent = async () => {
        await new Promise(requestAnimationFrame);
        const due = [...timers];
        do await new Promise(requestAnimationFrame); while (due.some(id => timers.has(id)));
    };
}"""

_VISIBLE_TEXT = """() => {
    const walker = document.createTreeWalker(document.querySelector(".stMain"), NodeFilter.SHOW_TEXT), texts = [];
    const unread = "[data-testid=stIconMaterial], [role=img][translate=no], details:not([open]) > :not(summary)";
    while (walker.nextNode()) {
        const parent = walker.currentNode.parentElement;
        if (parent.checkVisibility({opacityProperty: true, visibilityProperty: true}) && !parent.closest(unread))
            if (!parent.closest("svg") || /\\p{L}/u.test(walker.currentNode.data)) texts.push(walker.currentNode.data);
    }
    for (const box of document.querySelectorAll(".stMain input"))
        if (box.checkVisibility()) texts.push(!box.value ? box.placeholder : box.role === "combobox" ? box.value : "");
    return texts.join(" ");
}"""

expect.set_options(timeout=PATIENCE_MS)


@dataclass
class App:
    url: str
    process: subprocess.Popen
    log: Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def running_app(home, *, command=(sys.executable, "-m", "core"), cwd=ROOT, env=None, port=None):
    """`pulseveil app` on a free loopback port, with its workspace in `home`."""
    port = port or free_port()
    log = Path(f"{home}.log")
    environment = {**os.environ, HOME_VARIABLE: str(home), "STREAMLIT_SERVER_HEADLESS": "true", **(env or {})}
    with log.open("a") as output:
        process = subprocess.Popen(
            [*command, "app", "--port", str(port)], cwd=cwd, env=environment, stdout=output, stderr=output
        )
    app = App(f"http://127.0.0.1:{port}", process, log)
    try:
        wait_until(lambda: process.poll() is not None or _healthy(app.url))
        assert process.poll() is None, log.read_text()
        yield app
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(10)
        process.kill()
        process.wait()


def running_slow_app(home):
    """Slow for the tabs that are opened with `SLOW_AGENT`."""
    return running_app(home, command=(sys.executable, "-m", "tests.support.slow_app"), env={"PULSEVEIL_WORKERS": "1"})


def _healthy(url):
    with suppress(OSError), urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{url}/_stcore/health"):
        return True
    return False


def wait_until(condition, seconds=PATIENCE_MS / 1000):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=system_chromium(), args=_QUIET)
        yield browser
        browser.close()


@dataclass
class Tab:
    """A page that records what it asks for and what the server sends it."""

    page: Page
    requests: list = field(default_factory=list)
    received: list = field(default_factory=list)
    awaited: str | None = None  # the server's next message about the run that the browser asked for

    def note_sent(self, frame):
        message = BackMsg.FromString(frame)
        if message.HasField("rerun_script") and not message.rerun_script.is_auto_rerun:
            self.awaited = "new_session"

    def note_received(self, frame):
        self.received.append(frame)
        message = ForwardMsg.FromString(frame)
        if message.WhichOneof("type") == self.awaited == "new_session":
            self.awaited = "script_finished"
        elif message.WhichOneof("type") == self.awaited:
            self.awaited = "new_session" if message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN else None

    @property
    def outside_requests(self):
        hosts = ("127.0.0.1", "localhost", None)
        return [url for url in self.requests if urlsplit(url).hostname not in hosts]

    def open(self, url):
        self.page.goto(url)
        self.page.get_by_role("heading").or_(self.page.get_by_role("alert")).first.wait_for()
        self.settle()

    def settle(self):
        """Wait for the run that the last action caused, if it caused one, and fail on an exception."""
        self.page.wait_for_function("async () => { await changesSent(); return true }")
        wait_until(lambda: self.page.wait_for_function("true") and not self.awaited)  # the call lets events in
        expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        # Each kind of element, our style sheet too, is drawn only once the browser has fetched the code for it.
        expect(self.page.get_by_test_id("stSkeleton")).to_have_count(0)
        assert self.page.get_by_test_id("stException").count() == 0

    def chart(self, label):
        """The drawing itself. The buttons of its toolbar bear its label too."""
        return self.page.get_by_label(label).locator("svg.marks")

    def visible_words(self):
        """Those of the page itself, before anything is opened. A chart's words count, and not its numbers."""
        return [word for word in self.page.evaluate(_VISIBLE_TEXT).split() if any(map(str.isalnum, word))]

    def serious_faults(self):
        """What axe-core finds serious or critical."""
        return [
            f"{fault['id']}: {node['html'][:200]} {node['failureSummary'][:200]}"
            for fault in Axe().run(self.page).response["violations"]
            if fault["impact"] in ("serious", "critical")
            for node in fault["nodes"]
        ]

    def choose(self, label, option):
        """Pick from a list box."""
        box = self.page.get_by_role("combobox", name=label)
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option).first.click()
        self.settle()

    def go(self, title):
        """Change page by the navigation bar."""
        if section := next((name for name, pages in SECTIONS.items() if title.lower() in pages), None):
            self.page.get_by_test_id("stTopNavSection").filter(has_text=section).first.click()
        link = "stTopNavDropdownLink" if section else "stTopNavLink"
        self.page.get_by_test_id(link).filter(has_text=title).first.click()
        expect(self.page.get_by_role("heading", name=title, level=1)).to_be_visible()
        self.settle()


@contextmanager
def new_tab(browser, *, color_scheme="light", width=1366, height=768, user_agent=None):
    context = browser.new_context(
        viewport={"width": width, "height": height}, color_scheme=color_scheme, user_agent=user_agent
    )
    context.set_default_timeout(PATIENCE_MS)
    context.add_init_script(_WATCH_TIMERS)
    tab = Tab(context.new_page())
    context.on("request", lambda request: tab.requests.append(request.url))

    def listen(websocket):
        tab.requests.append(websocket.url)
        websocket.on("framereceived", lambda frame: tab.note_received(frame))
        websocket.on("framesent", lambda frame: tab.note_sent(frame))

    tab.page.on("websocket", listen)
    try:
        yield tab
    finally:
        context.close()
