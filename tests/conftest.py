import os
import tempfile

import pytest
from hypothesis import settings

from core.workspace import HOME_VARIABLE, Workspace

# Tests run side by side; a library that takes every core would only slow them all.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Most tests never train a network, so their workers need not load torch.
os.environ.setdefault("PULSEVEIL_WARM_UP", "0")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("cuda"):
        import torch

        if not torch.cuda.is_available():
            pytest.skip("no CUDA device")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps every test out of the real workspace."""
    monkeypatch.setenv(HOME_VARIABLE, str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def workspace(home):
    return Workspace.open()


@pytest.fixture
def ledger(workspace, monkeypatch):
    """A ledger whose proposals run their trials in the test's own process."""
    from core.runs.service import Runs
    from core.studies.ledger.database import Ledger
    from tests.support.studies import complete_in_process

    monkeypatch.setattr(Runs, "complete", complete_in_process)
    return Ledger(workspace, "steward")


@pytest.fixture(autouse=True)
def own_temporary_folder(monkeypatch):
    """The app moves it into the workspace, for the whole process."""
    monkeypatch.setattr(tempfile, "tempdir", tempfile.gettempdir())


@pytest.fixture
def pretend_gpu(monkeypatch):
    import torch

    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch, "ones", lambda *shape, device=None: torch.zeros(shape) + 1)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda device: "Test card")
    monkeypatch.setattr(torch.cuda, "empty_cache", lambda: None)


@pytest.fixture
def open_page(home):
    from tests.support.pages import page_opener

    with page_opener() as opener:
        yield opener


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: while Playwright runs, its event loop is in the way of other tests."""
    from tests.support.browser import chromium

    with chromium() as browser:
        yield browser


@pytest.fixture
def tab(browser):
    from tests.support.browser import new_tab

    with new_tab(browser) as tab:
        yield tab
    assert tab.outside_requests == []
