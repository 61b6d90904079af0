"""When sign-in is needed, whether it is set up, and who is on the list. Every doubt ends in a refusal."""

import ipaddress
import re
import string
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

SIGN_IN_VARIABLE = "PULSEVEIL_REQUIRE_SIGN_IN"
SECTION = "pulseveil"  # of secrets.toml
SHORTEST_COOKIE_SECRET = 32  # whoever guesses it can sign in as anyone

_AUTH_KEYS = ("redirect_uri", "cookie_secret", "client_id", "client_secret", "server_metadata_url")
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip", "x-original-", "cf-connecting-ip", "true-client-ip")
_ENTRY = re.compile(r"(\*|[^@\s*]+)@[^@\s*]+")
# Not `str.lower`, which turns the Kelvin sign into a k and so makes two addresses one.
_LOWER_CASE = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)

Settings = Mapping[str, Any]


def why_sign_in(
    *, address: str | None, variable: str | None, secrets: Settings, headers: Mapping[str, str]
) -> str | None:
    """Why this visit needs sign-in, or None where it comes straight from this machine and nothing asks for it."""
    if not _is_loopback(address):
        return "Pulseveil listens on an address that other machines can reach."
    if (variable or "0") != "0":
        return f"{SIGN_IN_VARIABLE} is set."
    if SECTION in secrets:
        return f"secrets.toml has a [{SECTION}] section."
    if _came_through_proxy({name.lower(): value for name, value in headers.items()}):
        return "This request came through a proxy."
    return None


def setup_fault(secrets: Settings) -> str | None:
    """What the administrator has yet to do. Anyone may read it, so it quotes no value."""
    auth, section = _table(secrets, "auth"), _table(secrets, SECTION)
    if missing := [key for key in _AUTH_KEYS if not _is_text(auth.get(key))]:
        return f"In secrets.toml, [auth] needs {', '.join(missing)}."
    if len(auth["cookie_secret"]) < SHORTEST_COOKIE_SECRET:
        return f"In secrets.toml, cookie_secret needs at least {SHORTEST_COOKIE_SECRET} random characters."
    if not auth["redirect_uri"].endswith("/oauth2callback"):
        return "In secrets.toml, redirect_uri must end with /oauth2callback."
    if set(section) - {"allow", "subjects"}:
        return f"In secrets.toml, [{SECTION}] takes only allow and subjects."
    allow, subjects = section.get("allow", []), section.get("subjects", {})
    if not isinstance(allow, list) or not all(_is_text(entry) and _ENTRY.fullmatch(entry) for entry in allow):
        return "In secrets.toml, allow must be a list, and each entry an e-mail address or a * and an @ and a domain."
    if not isinstance(subjects, Mapping) or not all(map(_is_text, subjects.values())):
        return f"In secrets.toml, [{SECTION}.subjects] must give a name in quotes for each account id."
    if not allow and not subjects:
        return f"In secrets.toml, [{SECTION}] needs allow: the e-mail addresses of those who may enter."
    return None


def admitted_as(claims: Settings, secrets: Settings) -> str | None:
    """The name for the ledger if this signed-in person is on the list. `secrets` must have no `setup_fault`."""
    section = secrets[SECTION]
    if name := section.get("subjects", {}).get(claims.get("sub")):
        return name
    if email := verified_email(claims):
        allowed = {entry.translate(_LOWER_CASE) for entry in section.get("allow", [])}
        if allowed & {email, f"*@{email.partition('@')[2]}"}:
            return email
    return None


def verified_email(claims: Settings) -> str | None:
    """Many providers let people type in any address, so only one that the provider vouches for counts."""
    email, verified = claims.get("email"), claims.get("email_verified")
    if isinstance(email, str) and _ENTRY.fullmatch(email) and (verified is True or verified == "true"):
        return email.translate(_LOWER_CASE)
    return None


def _came_through_proxy(headers: Mapping[str, str]) -> bool:
    """A proxy that adds no header of its own still passes on the address that the browser asked for."""
    if any(name.startswith(_PROXY_HEADERS) for name in headers):
        return True
    asked_for = [f"{prefix}{headers[name]}" for name, prefix in (("host", "//"), ("origin", "")) if name in headers]
    try:
        return not all(_is_loopback(urlsplit(url).hostname) for url in asked_for)
    except ValueError:
        return True


def _is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def _table(settings: Settings, name: str) -> Settings:
    return table if isinstance(table := settings.get(name), Mapping) else {}


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())
