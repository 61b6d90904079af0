"""What remains of a file's or folder's name without the words and dates that exports put there."""

import re
from functools import lru_cache

_EXTENSION = re.compile(r"(?:\.(?:csv|tsv|txt|dat|tab|gz|zip|xlsx|xlsm|parquet|pq|n?d?jsonl?|xml|fit|tcx|gpx))+$", re.I)
_COUNTED = (
    "activity|activities|day|week|month|part|session|visit|run|ride|walk|workout|sheet|tabelle|export|file|batch"
    "|wear|period|phase|timepoint|recording"
)
_GROUPS = "group|site|arm|cohort|wave|centre|center"
_WORDS = (
    "heart|rate|heartrate|hr|bpm|pulse|puls|herzfrequenz|seconds?|[0-9]{1,2}(?:min|sec)|minutes?|intraday|merged|auto|raw"
    "|data|daten|readings|exports?|exportar|exportación|exportacion|exportação|esportazione|eksport|vienti|экспорт|导出|輸出"
    "|書き出したデータ|내보내기|takeout|global|google(?:data)?|physical|user-site|myfitbitdata|fitbit|fitabase|apple|health|healthkit"
    "|garmin|(?:di.)?connect|fitness|uploaded|files|uploadedfiles|polar|sense|flow|oura|withings|zepp|empatica(?:.e4)?"
    "|(?:com.)?samsung(?:health)?|shealth|tracker|sleep-monitor|monitor|watch|fhir|observations?|bundle|omh|csv|json|fit|tcx|gpx"
    "|workouts|routes|clinical|records|training|morning|afternoon|evening|night|lunch|copy"
    "|applewatch|iphone|pedometer|whoop|actigraph|actilife|baseline|follow.?up"
    "|monday|tuesday|wednesday|thursday|friday|saturday|sunday"
)
_DATE = (
    r"(?:19|20)\d\d[-_.][01]\d(?:[-_.][0-3]\d(?:[T_ -]\d\d[-_.:]\d\d(?:[-_.:]\d\d)?Z?)?)?"
    r"|20[0-3]\d[01]\d[0-3]\d(?:[T_-]?\d{6}Z?(?:-\d{3})?|[T_-]?[0-2]\d[0-5]\d)?"
)
_NOBODY = (
    rf"(?:{_DATE}|\d\d[-_.]\d\d[-_.]20\d\d|\d{{13,}}|(?:{_COUNTED})[-_ ]?\d*|(?:{_GROUPS})(?:[-_ ]?\d+|[-_ ][a-z])?"
    rf"|\d{{9,}}_activity|{_WORDS}|\(\d+\)|[(\[](?:{_DATE})[)\]])"
)
_FIXED_BY_EXPORTS = re.compile(r"bp|raw_bed_hr|247ohr_.*|(?:raw|derived)_com\.google\..*|All [dD]ata")
SURELY_AN_ID = re.compile(r"(?:p|pt|id|pid|sub|subj|subject|participant|patient|person|user)[-_ ]?\d+", re.I)
_ACTIVITY = re.compile(
    r"(?<![^\W_])(?:minute)?(?:steps?(?:[-_ ]?counts?)?|schritte|mets?|intensity|intensities)(?:narrow)?(?![^\W_])"
    r"|(?<=[-_ ])st(?=\.|$)",
    re.I,
)
_ACTILIFE = re.compile(r" ?\(\d{4}-\d\d-\d\d\) ?(?:\d+sec|RAW).*|(?:60|30|15|10|5|1)secDataTable$", re.I)
_GAP = r"[-_. ]+"
_LEADING = re.compile(rf"^{_NOBODY}(?:{_GAP}|$)", re.I)
_TRAILING = re.compile(rf"{_GAP}{_NOBODY}$", re.I)


def stem(component: str) -> str:
    return _EXTENSION.sub("", component[:300])


@lru_cache(maxsize=4096)
def own_name(component: str) -> str:
    """'P01_heartrate_seconds_20160401_20160501.csv' gives 'P01'; 'heart_rate-2024-01-31.json' gives nothing."""
    name, previous = _ACTILIFE.sub("", stem(component)).rstrip("-_ "), None
    if _FIXED_BY_EXPORTS.fullmatch(name):
        return ""
    while name != previous:
        name, previous = _TRAILING.sub("", _LEADING.sub("", name, 1), 1), name
    return name.strip("-_. ")


def without_activity(component: str) -> str:
    """The name that a file or folder of steps would have if it held heart rates: `P01_steps` gives `P01_hr`."""
    return _ACTIVITY.sub("hr", component)


def without_dates(component: str) -> str:
    undated = re.sub(
        r"(?<=^247ohr)_.*|(?<=com\.google\.heart_rate)\..*|^(?:raw|derived)_(?=com\.)", "", stem(component)
    )
    return re.sub(rf"{_GAP}(?:{_DATE})|^(?:{_DATE})", "", undated).strip("-_. ")
