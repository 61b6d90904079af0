"""What the documents for recipients are made from: noisy figures and public settings, and nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

from ...data.selection import DayChoice
from ...generators.setting import Setting
from ...questions.estimates import Estimate
from ...questions.request import Request
from ..ledger.contents import Description


@dataclass(frozen=True, kw_only=True)
class Results:
    setting: Setting
    description: Description
    estimates: Sequence[Estimate]
    days: DayChoice  # recipients are never told its date or its ids
    has_file: bool  # False where the estimates go out without new people

    @property
    def request(self) -> Request:
        assert self.setting.request
        return self.setting.request

    @property
    def subject(self) -> str:
        return "heart-rate" if self.setting.needs_readings else "daily"


def filled_in(template: str, **values: object) -> bytes:
    """Render a template. HTML escapes its values; for a script, the caller must quote any text that was typed."""
    import jinja2

    source = files(__package__).joinpath("templates", f"{template}.jinja").read_text(encoding="utf-8")
    environment = jinja2.Environment(
        autoescape=template.endswith(".html"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.from_string(source).render(values).encode()
