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
    "time timestamp date limit range pressure ox oximeter velocity context flag valid accuracy type minutes duration"
)
_VAGUE_RATE_NAMES = _set("value values val wert valeur valor valore waarde qty quantity reading measurement")
_PERSON_WORDS = _set(
    "participant subject patient person user individual wearer volunteer respondent athlete member subj pid uid sid "
    "ppt usubjid subjid teilnehmer teilnehmerin proband probandin sujet participante paciente sujeto deelnemer"
)
_ID_WORDS = _set("id ids identifier code no nr num number key full study unique pseudonym kennung nummer")
_TIME_WORDS = _set(
    "time timestamp datetime date ts t dt epoch unix unixtime unixmin start day when zeit datum uhrzeit zeitstempel "
    "zeitpunkt heure horodatage fecha hora data ora tijd tid recorded measured at"
)
_SECONDARY_TIME_WORDS = _set(
    "end stop create created creation update updated modified sync synced upload uploaded export exported received "
    "birth dob enrolled enrolment enrollment consent"
)
_ZONE_NAMES = _set("timeoffset utcoffset tzoffset zoneoffset timezoneoffset offset timezone tz zeitzone")
_MEASURE_NAMES = _set("type datatype measure measurement measurementtype metric variable parameter vital signal")
_OTHER_MEASURES = _set(
    "steps step calories spo oxygen temperature temp weight glucose hrv variability distance altitude elevation "
    "respiratory respiration breathing stress score pressure mets intensity eda resting"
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


def might_name_person(name: str) -> bool:
    found = words(name)
    return bool(found) and found[-1] in ("id", "name", "code", "who", "initials", "email", "case")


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


def is_heart_rate(measure: str) -> bool:
    return names_rate(measure.replace("HKQuantityTypeIdentifier", "")) or measure.strip() == "8867-4"


def file_of_other_measure(file_name: str) -> bool:
    return bool(set(words(file_name)) & _OTHER_MEASURES)


def file_of_summaries(file_name: str) -> bool:
    """Exports that have the very columns of a heart-rate file, and hold no readings."""
    return bool(re.search("resting(heartrate|hr)|heartrate(variability|zones)|binningdata", compact(file_name)))
