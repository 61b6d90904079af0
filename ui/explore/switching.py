"""Curves and gauges that follow ε, PIF and the individual at once, without waiting for the page's next run.

For each of the three controls, the scenes at its other values are sent ahead. `switching.js` watches the controls and
hands the charts their rows. The page's next run then draws the same, with the sentences that go with it.
"""

import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd
import pyarrow as pa
import streamlit as st

from core.charts.figure import Spec
from core.charts.overlay import HOVER_TABLE
from core.data.readings import Readings
from core.runs.jobs import Job, State
from core.runs.spec import RunSpec
from core.runs.task import Task

from ..shell import choices
from ..shell.session import Session
from ..widgets.jobs import live
from ..widgets.setting_controls import PIF_STOPS
from .controls import View
from .group import group_scene
from .person import PersonDay
from .requests import other_stops
from .scene import Made, Scene, table_address

RESULT = "explore_result"  # the key of the container whose words fade while the charts are ahead of them
NEAREST_PEOPLE = 24  # further down a long list, the charts wait for the page
_SENT = "trials_sent_ahead"
_SCRIPT = Path(__file__).with_name("switching.js").read_text(encoding="utf-8")
_STYLE = f"""
.st-key-{RESULT}[data-ahead] :is([data-testid=stMarkdown], [data-testid=stTable]) {{
    opacity: 0.2; transition: opacity 0.1s 0.4s
}}
.st-key-switching {{ display: none }}
"""


@dataclass(frozen=True)
class Packed:
    """Scenes by a control's value, with like tables joined: a table each would take longer to send than to draw."""

    tables: dict[str, pa.Table]
    rows: dict[str, dict[str, tuple[int, int]]]  # by value and by table: where its rows start and end
    name: str = field(default_factory=lambda: uuid.uuid4().hex)


def send_other_scenes(session: Session, view: View, shown: Scene, made: Made | None, pinned: Made | None) -> None:
    """Goes last on the page, which is on screen by then. `made` is the controls' own trial, once it is finished."""
    others = other_stops(view.spec) if made else []
    on_screen = _pack(session, shown, {"": shown})

    def send(jobs: list[Job]) -> None:
        done = [spec for spec, job in zip(others, jobs, strict=True) if job.state is State.DONE]
        ahead = _packs(session, view, shown, made, pinned, done) if made else {}
        packs = {"shown": on_screen, **ahead}
        values = {  # as the controls show them; an empty one is not watched
            "epsilon": _label(view.spec),
            "pif": f"{view.scoring.pif:g}" if view.scoring.pif in PIF_STOPS else "",
            "person": session.label(view.person) if view.person else "",
        }
        sent: dict[str, Task] = st.session_state.setdefault(_SENT, {})
        sent |= {spec.task.key: spec.task for spec in done}
        data = {
            "values": values,
            "rows": {control: pack.rows for control, pack in packs.items()},
            # By its name, the script tells whether a pack is still the one that it drew from.
            "packs": {control: pack.name for control, pack in ahead.items()},
            "trials": {_label(spec): spec.task.key for spec in (view.spec, *done)},
        }
        tables = {f"{name}/{address}": t for name, pack in packs.items() for address, t in pack.tables.items()}
        mount = st.components.v2.component("switching", js=_SCRIPT, css=_STYLE, isolate_styles=False)
        seen = mount(data=data | tables, key="switching", on_seen_change=lambda: None).get("seen")
        if seen:  # the board is told of every trial that was on screen, if only during a drag
            session.runs.trials.record(*(sent[key] for key in seen if key in sent))

    live(session, [spec.task for spec in others], send, every=1.0)


def _label(spec: RunSpec) -> str:
    return f"{spec.setting.epsilon:g}"


def _packs(
    session: Session, view: View, shown: Scene, made: Made, pinned: Made | None, done: list[RunSpec]
) -> dict[str, Packed]:
    as_group = view.spec.setting.generator.makes_new_people

    def compared(trial: Made) -> Readings | None:
        return pinned.synthesis.readings if pinned and pinned.spec != trial.spec else None

    def day(person: str, trial: Made) -> PersonDay:
        return PersonDay.of(session, view, person, trial.synthesis.readings, compared(trial))

    def scene(person: str | None, trial: Made) -> Scene:
        if person and not as_group:
            return day(person, trial).scene()
        return group_scene(session, replace(view, person=person), trial)

    def by_epsilon() -> dict[str, Scene]:
        found = ((spec, session.runs.cache.synthesis(spec)) for spec in (view.spec, *done))
        return {_label(spec): scene(view.person, Made(spec, synthesis)) for spec, synthesis in found if synthesis}

    def by_pif() -> dict[str, Scene]:
        own = day(view.person, made) if view.person and not as_group else None
        scenes = {f"{pif:g}": own.at_pif(pif).scored() for pif in PIF_STOPS} if own else {}
        return {pif: Scene({**shown.charts, **scene.charts}, scene.gauges) for pif, scene in scenes.items()}

    def by_person() -> dict[str, Scene]:
        return {session.label(person): scene(person, made) for person in _nearest_people(session, view)}

    trial, stops = made.spec.task.key, sorted(spec.task.key for spec in (view.spec, *done))
    common = (session.scope, pinned and pinned.spec.task.key, choices.get("show"), _layouts(shown))
    families = {
        "epsilon": (by_epsilon, (stops, view.person, view.scoring, pinned and trial)),
        "pif": (by_pif, (trial, view.person, replace(view.scoring, pif=1))),
        "person": (by_person, (trial, _nearest_people(session, view), view.scoring)),
    }
    return {
        name: _cached(repr((name, key, common)), session, shown, scenes) for name, (scenes, key) in families.items()
    }


def _nearest_people(session: Session, view: View) -> list[str]:
    if not view.person:
        return []
    selected = set(view.spec.selection.people)
    people = [name for name in session.ids.values() if name in selected]
    first = max(0, people.index(view.person) - NEAREST_PEOPLE // 2)
    return people[first : first + NEAREST_PEOPLE]


@st.cache_resource(max_entries=128, ttl="15m", show_spinner=False)
def _cached(key: str, _session: Session, _shown: Scene, _scenes: Callable[[], Mapping[str, Scene]]) -> Packed:
    return _pack(_session, _shown, _scenes())


def _pack(session: Session, shown: Scene, scenes: Mapping[str, Scene]) -> Packed:
    """A scene is left out unless it has the figures and the layouts that are on screen."""
    parts: dict[str, list[pd.DataFrame]] = {}
    rows: dict[str, dict[str, tuple[int, int]]] = {}
    for value, scene in scenes.items():
        if _layouts(scene) != _layouts(shown):
            continue
        rows[value] = {}
        for name, figure in scene.figures.items():
            for table, frame in figure.tables.items():
                if table == HOVER_TABLE:  # the pointer is on a control, so this can wait for the page
                    continue
                address = table_address(session, name, table)
                earlier = parts.setdefault(address, [])
                # The same rows are neither sent nor drawn again.
                if not earlier or not (frame is earlier[-1] or frame.equals(earlier[-1])):
                    earlier.append(frame)
                end = sum(map(len, earlier))
                rows[value][address] = (end - len(frame), end)
    return Packed({address: _joined(frames) for address, frames in parts.items()}, rows)


def _layouts(scene: Scene) -> dict[str, Spec]:
    return {name: figure.layout for name, figure in scene.figures.items()}


def _joined(frames: list[pd.DataFrame]) -> pa.Table:
    table = pd.concat(frames, ignore_index=True)
    kinds = dict.fromkeys(table.select_dtypes(exclude="number"), "category")
    kinds |= dict.fromkeys(table.select_dtypes("int64"), "int32")  # JavaScript cannot mix 64-bit integers with numbers
    return pa.Table.from_pandas(table.astype(kinds), preserve_index=False)
