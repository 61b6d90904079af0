"""Telling the steward, before anything is spent, that the data lacks what a question needs. No mechanism calls this."""

from ..data.readings import Readings
from ..errors import InputError
from ..text import listed, remedy
from .questions import Questions


def check_answerable(questions: Questions, readings: Readings) -> None:
    if questions.needs_activity and not readings.has_activity:
        labels = listed(measure.label for measure in questions.measures if measure.needs_activity)
        where = remedy(command="among the files", page="on the Data page")
        raise InputError(f"{labels}: this needs activity, and the data has none. Add steps, METs or intensity {where}.")
    held = {column for own in readings.about.values() for column in own}
    for column in questions.groups.columns:
        if not any(map(column.is_named, held)):
            how = remedy(command="with --about", page="on the Data page")
            raise InputError(f"Nobody has a value for '{column.name}'. Add a table of people with that column {how}.")


def checked_without_noise(questions: Questions) -> list[str]:
    """What recipients learn from the fact that `check_answerable` let something out."""
    held = ["activity data"] * questions.needs_activity
    held += ["a value in each column that makes groups"] * bool(questions.groups.columns)
    return [f"That at least one person has {' and '.join(held)}: this is checked without noise."] * bool(held)
