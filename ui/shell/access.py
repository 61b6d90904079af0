"""Who may enter. docs/maintainers/server.md describes the set-up."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import streamlit as st
from streamlit.errors import StreamlitSecretNotFoundError

from ..widgets.text import plain
from .access_rules import SIGN_IN_VARIABLE, Settings, admitted_as, setup_fault, verified_email, why_sign_in
from .streamlit_internals import SIGN_OUT_KEY, keep_checking


def require_access() -> str | None:
    """Stops the page unless this visitor may enter. Returns who signed in, or None where no sign-in is needed."""
    secrets = _secrets()
    reason = why_sign_in(
        address=st.get_option("server.address"),
        variable=os.environ.get(SIGN_IN_VARIABLE),
        secrets=secrets,
        headers=st.context.headers,
    )
    if reason is None:
        keep_checking(None)
        return None
    if fault := setup_fault(secrets) or _server_fault():
        _closed(f"{reason} {fault}")
    claims = st.user.to_dict()
    if claims.get("is_logged_in") is not True:
        _ask_to_sign_in()
    user = admitted_as(claims, secrets) or _turn_away(claims)
    keep_checking(lambda: _still_listed(claims))
    return user


def _still_listed(claims: Settings) -> bool:
    try:
        secrets = st.secrets.to_dict()
    except (StreamlitSecretNotFoundError, OSError, ValueError):
        return False
    return not setup_fault(secrets) and admitted_as(claims, secrets) is not None


def account_menu(user: str | None) -> None:
    """For the heading: who is signed in, and the way out."""
    if user:
        with st.popover("Account", icon=":material/account_circle:", key="account_menu"):
            st.markdown(f"Signed in as **{plain(user)}**. Releases are recorded under this name.")
            _sign_out_button()


def _secrets() -> Settings:
    try:
        return st.secrets.to_dict()
    except (StreamlitSecretNotFoundError, OSError, ValueError) as error:
        # The file may be what asks for sign-in, so a slip in editing it must not open the door.
        if getattr(error, "error_id", None) != "no-secrets-found":
            _closed("secrets.toml cannot be read. Check its syntax and its permissions.")
        return {}


def _server_fault() -> str | None:
    if st.get_option("server.trustedUserHeaders"):
        return "Unset server.trustedUserHeaders, which lets a request overwrite who signed in."
    return None


def _closed(fault: str) -> NoReturn:
    with _door("Closed until sign-in is set up"):
        st.markdown("Pulseveil holds health data, so it shows nothing until it can tell who is looking.")
        st.error(
            f"For the administrator: {plain(fault)} The steps are in docs/maintainers/server.md.",
            icon=":material/lock:",
        )
    st.stop()


def _ask_to_sign_in() -> NoReturn:
    with _door("Sign in to Pulseveil"):
        st.markdown("This server holds health data. Sign in with your organisation's account to go on.")
        st.button("Sign in", type="primary", icon=":material/login:", on_click=st.login)
    st.stop()


def _turn_away(claims: Settings) -> NoReturn:
    with _door("You are not on the list"):
        if email := verified_email(claims):
            st.markdown(f"You signed in as **{plain(email)}**. Ask the administrator of this server to add you.")
        else:
            st.markdown(
                "Your account has no verified e-mail address. Verify it with your sign-in provider and sign in again, "
                f"or ask the administrator of this server to add your account id: **{plain(claims.get('sub'))}**"
            )
        _sign_out_button()
    st.stop()


def _sign_out_button() -> None:
    st.button("Sign out", icon=":material/logout:", on_click=st.logout, key=SIGN_OUT_KEY)


@contextmanager
def _door(title: str) -> Iterator[None]:
    with st.container(horizontal_alignment="center"), st.container(border=True, width=620):
        st.title(title, anchor=False)
        yield
