"""How many new people to make, and how many days for each."""

from ... import limits
from ...errors import InputError
from ..base import Parameters
from ..options import Option

_WEEK = 7

SIZE_OPTIONS = (
    Option(
        "people",
        "People to make",
        0,
        "0 makes about as many as the data has, by a noisy count. More people do not make the data more accurate.",
        0,
        limits.MAX_MADE_DAILY_ROWS,
    ),
    Option(
        "days",
        "Days to make for each",
        0,
        "0 makes a week, in which people miss days as real wearers do. Any other number gives everyone exactly that "
        "many. Unrelated to how many days the real people have.",
        0,
        90,
    ),
)


def days_to_make(params: Parameters) -> int:
    """The most days that a new person has."""
    return int(params.options["days"]) or _WEEK


def makes_every_day(params: Parameters) -> bool:
    return bool(params.options["days"])


def check_size(params: Parameters) -> None:
    if params.options["people"] > _most(params):
        raise InputError(
            f"{params.options['people']:,} people with {days_to_make(params)} days each exceed the limit of "
            f"{_most_days(params):,} person-days. Ask for at most {_most(params):,} people, or for fewer days."
        )


def people_to_make(noisy_count: float, params: Parameters) -> tuple[int, tuple[str, ...]]:
    """The number, and a note if it is fewer than were counted. Both may go out, since the count is a noisy one."""
    counted, asked = max(round(noisy_count), 1), int(params.options["people"])
    made = min(asked or counted, _most(params))
    if made >= counted:
        return made, ()
    why = "as was asked" if asked else f"the most that fit with {days_to_make(params)} days each"
    return made, (f"Fewer people were made than were counted: {made:,}, {why}. The estimates are of everyone.",)


def _most(params: Parameters) -> int:
    return _most_days(params) // days_to_make(params)


def _most_days(params: Parameters) -> int:
    daily_alone = params.request and not params.request.needs_readings
    return limits.MAX_MADE_DAILY_ROWS if daily_alone else limits.MAX_MADE_PERSON_DAYS
