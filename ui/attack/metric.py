"""TP against attack success, for the settings attacked so far and a few quick ones that make the point."""

from collections.abc import Iterator
from dataclasses import replace

import streamlit as st

from core.charts.attack_results import Attacked, tp_against_attack
from core.evaluation.attacks.wording import times_in
from core.evaluation.scores import UNRELATED_DAY_TP
from core.generators.registry import GENERATORS
from core.generators.setting import Setting
from core.runs.attacks import AttackSpec
from core.runs.jobs import Job, Priority, share_ended

from ..shell.session import Session
from ..widgets.charts import draw
from ..widgets.jobs import live
from .requests import SLOW_SECONDS, takes_longer_than

_REFERENCES: tuple[tuple[str, float, dict[str, float]], ...] = (
    ("laplace", 1, {"sensitivity": 1}),
    ("laplace", 10, {}),
    ("laplace", 0.1, {}),
    ("timeblind", 1, {}),
)
_LOOKED_UP_AT = (1, 5)  # other generators appear at these ε once somebody has attacked them


def request_references(session: Session, spec: AttackSpec | None) -> list[AttackSpec]:
    """Ask for the reference attacks, or withdraw them if `spec` is None."""
    settings = (Setting.of(name, epsilon, options=options) for name, epsilon, options in _REFERENCES)
    references = [replace(spec, setting=setting) for setting in settings] if spec else []
    quick = [each for each in references if not takes_longer_than(each, SLOW_SECONDS)]
    session.runs.want(session.owner("attack-references"), [each.task for each in quick], Priority.SOON)
    return references


def show_metric(session: Session, spec: AttackSpec, references: list[AttackSpec]) -> None:
    specs = {each.setting: each for each in (spec, *references, *_others(spec))}.values()

    def show(jobs: list[Job]) -> None:
        if any(job.active for job in jobs):
            st.progress(share_ended(jobs), text="Attacking a few quick settings for comparison")
        found = [
            Attacked(each.setting.generator.name, _label(each.setting, chosen=each.setting == spec.setting), report)
            for each in specs
            if (report := each.report(session.runs))
        ]
        if found:
            st.markdown(_lesson(found))
            draw(tp_against_attack(found), alt="TP against the routine attack's success, one point a setting.")
            st.caption("TP is the mean over the attacked days, at PIF 3. Vertical lines are 95% intervals.")

    live(session, [each.task for each in references], show, every=1.0)


def _others(spec: AttackSpec) -> Iterator[AttackSpec]:
    for generator in GENERATORS.values():
        if not generator.makes_new_people:
            yield from (replace(spec, setting=Setting.of(generator, epsilon)) for epsilon in _LOOKED_UP_AT)


def _label(setting: Setting, *, chosen: bool) -> str:
    options = dict(setting.options)
    changed = [
        f", {each.name} {options[each.name]:g}"
        for each in setting.generator.options
        if options[each.name] != each.default
    ]
    text = f"{setting.generator.name}, ε = {setting.epsilon:g} per {setting.unit}{''.join(changed)}"
    return f"{text} (chosen)" if chosen else text


def _lesson(found: list[Attacked]) -> str:
    opening = "If TP measured protection, the points would fall from the upper left to the lower right."
    misleading = [
        each for each in found if (each.report.tp or 0) >= UNRELATED_DAY_TP and each.report["routine"].beats_chance
    ]
    if not misleading:
        return f"{opening} No setting here has both a high TP and a routine that is shown to give people away."
    worst = max(misleading, key=lambda each: each.report["routine"].success)
    return (
        f"{opening} **Here it misleads:** {worst.label} scores TP {worst.report.tp:.2f}, yet people are picked out "
        f"{times_in(worst.report['routine'].success)}. TP rewards jitter, and jitter leaves the routine in place."
    )
