"""Choosing files to load, and adding simulated people."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import streamlit as st

from core import limits
from core.data.sample import add_cohort
from core.errors import InputError
from core.importing.importer import ReadOptions, Upload

from ..shell.importing import keep_import
from ..shell.session import Session, choose_dataset
from ..shell.streamlit_internals import free_uploads
from .import_job import ImportJob
from .prompts import zone_control

# These count the imports: a new key is the only way to empty an uploader.
_FORM, _UPLOADER = "import_form", "import_uploader"
_TYPED = "import_path"  # Streamlit forgets a box while the progress bar stands in its place
_UPLOADS = "import_uploads"
_FILES, _FOLDER, _PATH = "Files", "Folder", "Path"
_ACTIVITY = "Whether each minute was active or still, from steps, METs or intensity beside heart rates."
_ID_SOURCES = {
    None: "Its folder or file, whichever fits",
    "folder": "Its folder",
    "file": "Its file",
    "one": "One id for all",
}


def import_form(session: Session) -> None:
    form = st.session_state.get(_FORM, 0)
    kept = st.session_state.get(_TYPED, "")
    # A path names a file of the server, which is not a signed-in visitor's to read.
    ways = [_FILES, _FOLDER, _PATH] if session.user is None else [_FILES, _FOLDER]
    way = st.segmented_control(
        "Add data from", ways, default=_PATH if kept and _PATH in ways else _FILES, required=True, key="way"
    )
    inputs: Sequence[Path | Upload]
    typed = ""
    if way == _PATH and session.user is None:
        typed = st.text_input(
            "A file, folder or zip on this machine",
            kept,
            key=f"path_{form}",
            help="Read where it lies, so it suits exports of many gigabytes.",
        )
        typed = typed.strip().strip("\"'")  # Windows' "Copy as path" adds quotes
        inputs = [Path(os.path.expanduser(typed))] if typed else []  # noqa: PTH111 - pathlib raises on an unknown ~user
    else:
        inputs = uploader(
            "A folder of exports, with a folder or a file for each person"
            if way == _FOLDER
            else "Heart rates, daily tables, glucose or a zip",
            way,
            accept_multiple_files="directory" if way == _FOLDER else True,
            help="CSV, TSV, xlsx and Parquet tables; exports of Fitbit, Fitabase, Apple Health, Garmin, Google Fit, "
            "Health Connect, Samsung, Polar, Oura, Withings, Zepp and Empatica; FHIR and Open mHealth.",
        )
    options = _options(form)
    # A typed path arrives only with the click, so its button cannot wait for it.
    if st.button("Load", type="primary", disabled=way != _PATH and not inputs, width="stretch", key="load"):
        if not inputs:
            raise InputError("There is no path. Type or paste the path of a file, a folder or a zip.")
        if sum(len(item.content) for item in inputs if isinstance(item, Upload)) > limits.UPLOAD_BYTES:
            raise InputError(
                f"The files come to over {limits.UPLOAD_BYTES // limits.GIGABYTE} GB, the most for one upload. "
                "Zip them, or load them by their path."
            )
        st.session_state[_TYPED] = typed if way == _PATH else ""
        start_import(session, inputs, _name(inputs), options())
    st.caption("Only ids, times and measurements are kept. The files themselves are not stored.")


def _options(form: int) -> Callable[[], ReadOptions]:
    """Draw the import's options. Returns a function that builds them, so that they are checked only on Load."""
    with st.expander("Time zone and ids"):
        zone = zone_control(f"zone_{form}", None, placeholder="Ask if a file needs it")
        source = st.selectbox(
            "A file without ids is named after", _ID_SOURCES, format_func=_ID_SOURCES.__getitem__, key=f"ids_{form}"
        )
        one_id = st.text_input("The person's id", key=f"one_id_{form}") if source == "one" else None
    activity = st.checkbox("Keep activity", True, key=f"activity_{form}", help=_ACTIVITY)
    id_from = None if source == "one" else source
    return partial(ReadOptions, timezone=zone, id_from=id_from, person_id=one_id, activity=activity)


def _name(inputs: Sequence[Path | Upload]) -> str:
    tops = list(dict.fromkeys(item.name.split("/")[0] for item in inputs))
    return tops[0] if len(tops) == 1 else f"{tops[0][:50]} and {len(tops) - 1:,} more"


def start_import(
    session: Session, inputs: Sequence[Path | Upload], name: str, options: ReadOptions, *, columns_chosen: bool = False
) -> None:
    job = ImportJob(inputs, name, options, session.runs.workspace, session.user, columns_chosen=columns_chosen)
    keep_import(job)
    job.wait(0.5)  # a small file needs no progress bar
    st.rerun()


def clear_form() -> None:
    st.session_state[_FORM], st.session_state[_TYPED] = st.session_state.get(_FORM, 0) + 1, ""
    drop_uploads()


def uploader(label: str, name: str, **options: Any) -> list[Upload]:
    """Draw a file uploader and return its files, which are noted so that `drop_uploads` can free them."""
    key, most = f"upload_{name}_{st.session_state.get(_UPLOADER, 0)}", limits.UPLOAD_BYTES // limits.MEGABYTE
    chosen = st.file_uploader(label, max_upload_size=most, key=key, **options) or []
    files = chosen if isinstance(chosen, list) else [chosen]
    st.session_state.setdefault(_UPLOADS, {})[name] = [file.file_id for file in files]
    return [Upload(file.name, file.getvalue()) for file in files]


def drop_uploads() -> None:
    """Empty every uploader, and free its files."""
    st.session_state[_UPLOADER] = st.session_state.get(_UPLOADER, 0) + 1
    free_uploads(chain.from_iterable(st.session_state.pop(_UPLOADS, {}).values()))


def cohort_button(session: Session) -> None:
    if st.button(
        "Add 200 simulated people",
        icon=":material/groups:",
        width="stretch",
        help="A simulated week with activity and two diagnoses: enough people for a guarantee that covers a person.",
    ):
        with st.spinner("Simulating"):
            choose_dataset(add_cohort(session.runs.datasets))
        st.rerun()
