"""What a column's name says about its content."""

import re
import unicodedata
from functools import lru_cache


def _set(names: str) -> frozenset[str]:
    return frozenset(names.split())


_RATE_NAMES = _set(
    "rate beatsperminute beatspermin beatsmin heartratebeatsmin heartratebeatspermin heartratebeatsperminute "
    "hrbeatsmin heartratecountmin frequencecardiaque frecuenciacardiaca frequenciacardiaca frequenzacardiaca"
)
_MEAN_OF_A_MINUTE = _set("heartrateavgcountmin avgcountmin")  # Health Auto Export, beside Min and Max
_RATE_WORDS = _set("hr bpm heartrate heartrates heartbeat pulse pulserate puls herzfrequenz hf fc hartslag pouls pulso")
_NOT_A_READING = _set(
    "resting rest max maximum min minimum lowest highest peak avg average mean median sd std variability hrv zone "
    "zones confidence quality status count recovery reserve target threshold baseline walking unit units source id "
    "time timestamp date limit range pressure ox oximeter velocity context flag valid accuracy type minutes duration "
    "start starting end ending initial final before after rhr deleted"
)
_VAGUE_RATE_NAMES = _set("value values val wert valeur valor valore waarde qty quantity reading measurement")
_PERSON_WORDS = _set(
    "participant subject patient person user individual wearer volunteer respondent athlete member subj pid uid sid "
    "ppt usubjid subjid teilnehmer teilnehmerin proband probandin sujet participante paciente sujeto deelnemer"
)
_KNOWN_IDS = _set("username userlogin login eid seqn mrn medicalrecordnumber nhsnumber healthcode")
_MAYBE_IDS = _set("id ids identifier name code who initials email case record account nickname alias token")
_ID_WORDS = _set("id ids identifier code no nr num number key full study unique pseudonym kennung nummer")
_TIME_WORDS = _set(
    "time timestamp datetime date ts t dt epoch unix unixtime unixmin start day when zeit datum uhrzeit zeitstempel "
    "zeitpunkt heure horodatage fecha hora data ora tijd tid recorded measured at"
)
_SECONDARY_TIME_WORDS = _set(
    "end stop create created creation update updated modified sync synced upload uploaded export exported received "
    "inserted birth dob enrolled enrolment enrollment consent"
)
_ZONE_NAMES = _set("timeoffset utcoffset tzoffset zoneoffset timezoneoffset offset timezone tz zeitzone")
_MEASURE_NAMES = _set("type datatype measure measurement measurementtype metric variable parameter vital signal")
_OTHER_MEASURES = _set(
    "steps step calories spo oxygen temperature temp weight glucose hrv variability distance altitude elevation "
    "respiratory respiration breathing stress score pressure mets intensity eda resting"
)
_ALSO_CONDITIONS = _set("stress score pressure intensity resting")  # a study may be named after these
_OF_ANY_EXPORT = _set("data merged narrow intraday minute minutes daily count raw export csv tsv txt json xlsx gz zip")
_OF_A_READING = _set(
    "activity activities sport exercise workout lap laps stage sleep state mode phase condition label tag event note "
    "notes comment comments position posture motion location device sensor model battery speed pace cadence power "
    "lat lon latitude longitude axis lux inclinometer magnitude rr ibi bbi level year month week weekday hour minute "
    "second seconds ms offset timezone version visit session"
)
_SAMSUNG = re.compile(r"^com[\W_]samsung(?:[\W_]health[\W_]heart[\W_]rate[\W_])?", re.I)


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """'com.samsung.health.heart_rate.start_time' gives start, time; 'HeartRate [bpm]' gives heartrate, bpm."""
    name = name[:200].strip()
    name = name.rpartition(".")[2] if name.lower().startswith("com.") else _SAMSUNG.sub("", name)
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().replace("SpO", "Spo")
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", plain).lower()
    return tuple(re.findall(r"[a-z]+|[0-9]+", re.sub(r"heart[\W_]*(rate|beat)", r"heart\1", spaced)))


def compact(name: str) -> str:
    return "".join(words(name))


def _without_unit(name: str) -> str:
    return re.sub(r"[(\[][^)\]]*[)\]]", " ", name[:200])


def names_rate(name: str) -> bool:
    if compact(name) in _MEAN_OF_A_MINUTE or re.fullmatch(r"heart rate \[avg\].*", name, re.I):
        return True
    bare = _without_unit(re.sub(r"[(\[] *min\.? *[)\]]", " min ", name[:200], flags=re.I))  # the least, not a unit
    if compact(bare) in _RATE_NAMES:
        return True
    found = set(words(bare)) | ({"bpm"} & set(words(name)))
    others = (set(words(name)) - {"min", "count"} | found) & (_NOT_A_READING | _OTHER_MEASURES)
    return bool(found & _RATE_WORDS) and not others


def might_name_rate(name: str) -> bool:
    return compact(_without_unit(name)) in _VAGUE_RATE_NAMES


def names_person(name: str) -> bool:
    found = {word.removesuffix("id") if word.removesuffix("id") in _PERSON_WORDS else word for word in words(name)}
    if compact(name) in ("id", "studyid", "pseudonym"):
        return True
    return bool(found & _PERSON_WORDS) and found <= _PERSON_WORDS | _ID_WORDS


def names_known_id(name: str) -> bool:
    """What well-known studies and platforms call a person's id."""
    return compact(name) in _KNOWN_IDS


def might_name_person(name: str) -> bool:
    found = words(name)
    if not found or found[-1] == "type":  # FreeStyle Libre has a `Record Type`
        return False
    return found[-1] in _MAYBE_IDS or found[0] == "record" or names_known_id(name)


def names_something_else(name: str) -> bool:
    """A column that is known to tell of the reading, and so to hold no ids."""
    known = _NOT_A_READING | _OTHER_MEASURES | _OF_A_READING | _RATE_WORDS | _TIME_WORDS
    return bool(set(words(name)) & known) and not set(words(name)) & _PERSON_WORDS


def names_time(name: str) -> bool:
    found = set(words(name))
    return not names_zone(name) and bool(found & _TIME_WORDS or re.search("time|date", compact(name)))


def names_secondary_time(name: str) -> bool:
    return bool(set(words(name)) & _SECONDARY_TIME_WORDS)


def names_unix_minutes(name: str) -> bool:
    return bool(re.fullmatch("(unix|epoch)min(ute)?s?", compact(name)))


def from_samsung(name: str) -> bool:
    return bool(_SAMSUNG.match(name))


def names_zone(name: str) -> bool:
    return compact(name) in _ZONE_NAMES


def names_measure(name: str) -> bool:
    """The column that says, in a table of many measurements, what each row's value is."""
    return compact(name) in _MEASURE_NAMES


def telling_name(path: tuple[str, ...]) -> str:
    """The file's name, after its folder's where that alone says what it holds, as in `steps/P01.csv`."""
    folder = set(words(path[-2])) if len(path) > 1 else set()
    tells = folder & _OTHER_MEASURES and folder <= _OTHER_MEASURES | _RATE_WORDS | _OF_ANY_EXPORT
    return f"{path[-2]} {path[-1]}" if tells and not set(words(path[-1])) & _RATE_WORDS else path[-1]


def file_of_steps(file_name: str) -> bool:
    found = [word for word in words(file_name) if word not in _OF_ANY_EXPORT]
    return bool({"steps", "step"} & set(found) or found[-1:] == ["st"]) and not set(found) & _RATE_WORDS


def surely_other_measure(file_name: str) -> bool:
    found = set(words(file_name))
    return file_of_steps(file_name) or bool(found & (_OTHER_MEASURES - _ALSO_CONDITIONS) and not found & _RATE_WORDS)


def file_of_other_measure(file_name: str) -> bool:
    return bool(set(words(file_name)) & _OTHER_MEASURES)


def names_summaries(name: str) -> bool:
    """Whether a file's name or a row's mark says that it holds summaries, such as resting rates, not readings."""
    rate = "(heartrate|hr|pulse)"
    summary = (
        f"resting{rate}|heartrate(resting|variability|zones|recovery)|walkingheartrate|ruhe(puls|herz)|binningdata"
    )
    return bool(re.search(summary, compact(name))) or "rhr" in words(name) or words(name)[:1] == ("manifest",)
