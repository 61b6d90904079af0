"""Every format. The first reader that recognises a file's content reads it, so the general ones come last."""

from importlib import import_module

from ... import limits
from ...errors import InputError
from ..files.source import Source
from ..options import ReadOptions
from ..parsing import json_documents, xml_documents
from ..problems import OtherDataError
from ..reader import Part, Reader
from . import delimited

_BINARY = ("excel", "parquet", "fit", "health_connect")
_XML = ("apple", "workouts")
_JSON = (
    "fhir",
    "fitbit_api",
    "fitbit_export",
    "google_fit",
    "garmin_connect",
    "garmin_health",
    "polar_all_day",
    "open_mhealth",
)
_TABLES = ("json_table", "empatica", "polar", "withings", "delimited")
READERS: list[Reader] = [import_module(f".{name}", __package__).READER for name in (*_BINARY, *_XML, *_JSON, *_TABLES)]

_NOT_SUPPORTED = {
    b"\xd0\xcf\x11\xe0": "It is an old or password-protected Excel file. Save it as xlsx or CSV, with no password.",
    b"7z\xbc\xaf": "It is a 7-Zip archive. Unpack it, or pack it as a zip.",
    b"Rar!": "It is a RAR archive. Unpack it, or pack it as a zip.",
}
_PROMISING_NAMES = (".fit", ".xlsx", ".xlsm", ".parquet", ".zip", ".tcx", ".gpx")


def read_source(source: Source, options: ReadOptions) -> list[Part]:
    if not source.head or source.head_text.isspace() or source.head in (b"\xef\xbb\xbf", b"\xff\xfe"):
        raise InputError("The file is empty. Export it again.")
    for start, advice in _NOT_SUPPORTED.items():
        if source.head.startswith(start):
            raise InputError(advice)
    reader = next((reader for reader in READERS if reader.recognises(source)), None)
    try:
        if reader is None:
            raise OtherDataError(
                "Its format is not one that can be read. Load a table (CSV, xlsx, Parquet) or a device's own export."
            )
        return reader.read(source, options)
    except OtherDataError as error:
        if max(json_documents.head_depth(source), xml_documents.head_depth(source)) > limits.DOCUMENT_DEPTH:
            raise InputError(
                f"It is nested over {limits.DOCUMENT_DEPTH} deep, the most that is read. Export it again."
            ) from None
        if (
            reader in (None, delimited.READER)
            and not error.ambiguity
            and source.name.lower().endswith(_PROMISING_NAMES)
        ):
            raise InputError("It is damaged: its content is not what its name says. Copy or export it again.") from None
        raise
