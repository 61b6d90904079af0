import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from core.studies.ledger.contents import Terms
from core.studies.ledger.database import Ledger
from core.studies.ledger.history import history_of
from tests.support.pages import text_of
from tests.support.studies import approved, new_study, timeblind
from ui.shell.access_rules import SIGN_IN_VARIABLE, admitted_as, setup_fault, why_sign_in
from ui.shell.navigation import ROOT

AUTH = {
    "redirect_uri": "https://pulseveil.example.org/oauth2callback",
    "cookie_secret": "0123456789abcdef" * 4,
    "client_id": "pulseveil",
    "client_secret": "hush-hush",
    "server_metadata_url": "https://id.example.org/.well-known/openid-configuration",
}
SECRETS = {
    "auth": AUTH,
    "pulseveil": {"allow": ["Desk@Example.org", "*@ethics.example.org"], "subjects": {"a1B2": "auditor"}},
}
LISTED = {"is_logged_in": True, "sub": "1", "email": "desk@example.org", "email_verified": True}
DIRECT = {"Host": "127.0.0.1:8501", "Origin": "http://localhost:8501"}


def reason(address="127.0.0.1", variable=None, secrets=None, **headers):
    return why_sign_in(address=address, variable=variable, secrets=secrets or {}, headers=DIRECT | headers)


@pytest.mark.parametrize("address", ["127.0.0.1", "127.0.0.2", "::1", "localhost"])
def test_loopback_needs_no_sign_in(address):
    assert reason(address) is None
    assert reason(address, variable="0", secrets={"auth": AUTH}, Host="[::1]:8501") is None


@pytest.mark.parametrize("address", [None, "", "0.0.0.0", "::", "192.0.2.7", "localhost.example.org", "unix://socket"])
def test_any_other_address_needs_it(address):
    assert "other machines" in reason(address)
    assert "other machines" in reason(address, variable="0")


@pytest.mark.parametrize("variable", ["1", "true", "yes", "ture"])
def test_the_setting_requires_it_on_loopback_however_it_is_spelled(variable):
    assert SIGN_IN_VARIABLE in reason(variable=variable)


def test_an_allow_list_holds_on_loopback_too():
    assert "[pulseveil]" in reason(secrets=SECRETS)


@pytest.mark.parametrize(
    "headers",
    [
        {"X-Forwarded-For": "127.0.0.1"},
        {"x-forwarded-proto": "https"},
        {"Forwarded": "for=192.0.2.7"},
        {"X-Real-Ip": "192.0.2.7"},
        {"Via": "1.1 proxy"},
        {"Host": "pulseveil.example.org"},
        {"Origin": "https://pulseveil.example.org"},
        {"Origin": "null"},
        {"Host": "[broken"},
    ],
)
def test_a_request_through_a_proxy_needs_it(headers):
    assert "proxy" in reason(**headers)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"auth": {}}, "redirect_uri, cookie_secret, client_id"),
        ({"auth": "yes"}, "[auth]"),
        ({"auth": AUTH | {"client_secret": " "}}, "client_secret"),
        ({"auth": AUTH | {"cookie_secret": "hush-hush"}}, "32 random"),
        ({"auth": AUTH | {"redirect_uri": "https://pulseveil.example.org"}}, "/oauth2callback"),
        ({"pulseveil": {}}, "needs allow"),
        ({"pulseveil": {"allow": []}}, "needs allow"),
        ({"pulseveil": {"alow": ["desk@example.org"]}}, "only allow and subjects"),
        ({"pulseveil": {"allow": "desk@example.org"}}, "must be a list"),
        ({"pulseveil": {"allow": ["*"]}}, "must be a list"),
        ({"pulseveil": {"allow": ["*@*"]}}, "must be a list"),
        ({"pulseveil": {"subjects": ["a1B2"]}}, "a name in quotes"),
    ],
)
def test_a_faulty_set_up_is_named_without_quoting_secrets(change, named):
    assert setup_fault(SECRETS) is None
    assert named in setup_fault(SECRETS | change)
    assert "hush" not in setup_fault(SECRETS | change)


@pytest.mark.parametrize(
    ("claims", "name"),
    [
        ({}, "desk@example.org"),
        ({"email": "DESK@example.ORG"}, "desk@example.org"),
        ({"email_verified": "true"}, "desk@example.org"),
        ({"email": "chair@ethics.example.org"}, "chair@ethics.example.org"),
        ({"sub": "a1B2", "email_verified": None}, "auditor"),
        ({"sub": "a1b2", "email_verified": None}, None),
        ({"email_verified": False}, None),
        ({"email_verified": "false"}, None),
        ({"email_verified": None}, None),
        ({"email": None}, None),
        ({"email": "des\N{KELVIN SIGN}@example.org"}, None),
        ({"email": "other@example.org"}, None),
        ({"email": "chair@notethics.example.org"}, None),
        ({"email": "chair@sub.ethics.example.org"}, None),
        ({"email": "chair@example.com@ethics.example.org"}, None),
    ],
)
def test_who_is_on_the_list(claims, name):
    assert admitted_as(LISTED | claims, SECRETS) == name


@pytest.fixture
def visit(open_page):
    """Only Streamlit's option changes: nothing listens on that address."""

    def visit(name, *, address="192.0.2.7", secrets=None, user=None):
        st.config.set_option("server.address", address)
        app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
        app.secrets.update(secrets or {"unrelated": {}})
        app.user = user or {}
        assert not app.switch_page(f"pages/{name}.py").run().exception
        return app

    yield visit
    st.config.set_option("server.address", "127.0.0.1")


@pytest.mark.parametrize("name", sorted(path.stem for path in (ROOT / "pages").glob("*.py")))
def test_on_another_address_no_page_shows_anything_or_opens_the_workspace(visit, home, name):
    assert [title.value for title in visit(name, user=LISTED).title] == ["Closed until sign-in is set up"]
    assert [title.value for title in visit(name, secrets=SECRETS).title] == ["Sign in to Pulseveil"]
    stranger = visit(name, secrets=SECRETS, user=LISTED | {"email": "other@example.org"})
    assert [title.value for title in stranger.title] == ["You are not on the list"]
    assert [button.label for button in stranger.button] == ["Sign out"]
    assert not home.exists()


def test_someone_listed_enters_and_can_sign_out(visit):
    app = visit("learn", secrets=SECRETS, user=LISTED)
    assert "Signed in as **desk@example.org**" in text_of(app)
    next(button for button in app.button if button.label == "Sign out").click().run()
    assert [title.value for title in app.title] == ["Sign in to Pulseveil"]


def test_the_ledger_records_who_signed_in(visit, workspace):
    ledger = Ledger(workspace)
    study = new_study(ledger, terms=Terms(officer="Someone else"))
    approved(ledger, study, timeblind())
    app = visit("board", secrets=SECRETS, user=LISTED | {"email": "DESK@example.org"})
    next(button for button in app.button if button.label == "Record the correction").click().run()
    assert history_of(ledger, study).proposal().decision.recorded_by == "desk@example.org"


def test_an_unverified_address_is_told_what_to_do(visit):
    app = visit("learn", secrets=SECRETS, user=LISTED | {"email_verified": False, "sub": "id-77"})
    assert "no verified e-mail address" in text_of(app)
    assert "id-77" in text_of(app)


def test_the_setting_closes_loopback_when_the_secrets_are_missing(visit, monkeypatch):
    monkeypatch.setenv(SIGN_IN_VARIABLE, "1")
    assert "[auth] needs redirect_uri" in text_of(visit("learn", address="127.0.0.1"))


def test_an_identity_from_headers_is_refused(visit):
    st.config.set_option("server.trustedUserHeaders", {"X-Email": "email"})
    try:
        assert "trustedUserHeaders" in text_of(visit("learn", secrets=SECRETS, user=LISTED))
    finally:
        st.config.set_option("server.trustedUserHeaders", {})


def test_a_damaged_secrets_file_closes_even_loopback(open_page, tmp_path, monkeypatch):
    (tmp_path / "secrets.toml").write_text('[pulseveil]\nallow = ["hush@example.org"')
    files = st.get_option("secrets.files")
    monkeypatch.setattr(st, "secrets", type(st.secrets)())
    st.config.set_option("secrets.files", [str(tmp_path / "secrets.toml")])
    try:
        said = text_of(open_page("learn"))
    finally:
        st.config.set_option("secrets.files", files)
    assert "secrets.toml cannot be read" in said
    assert "hush" not in said
