"""How well each attack did, and how little TP says about it."""

from collections.abc import Sequence
from dataclasses import dataclass

import altair as alt
import pandas as pd

from ..evaluation.attacks.results import AttackReport
from ..evaluation.attacks.wording import ATTACKERS, finding
from .figure import Figure, layout, table
from .theme import INK, MUTED, RAW, SYNTHETIC, TRACK, coloured, generator_colour, tooltips, wrapped

_ROW_HEIGHT = 34


def attack_bars(report: AttackReport) -> Figure:
    """A bar for each attack's success, between guessing and the raw data. It holds no id and no curve."""
    rows = [
        {
            "attack": ATTACKERS[attack.name].label,
            "method": ATTACKERS[attack.name].method,
            "finding": finding(attack),
            **{name: getattr(attack, name) for name in ("success", "low", "high", "raw", "chance")},
        }
        for attack in report.attacks
    ]
    return Figure(
        _bars_layout(len(rows), any(attack.as_guess for attack in report.attacks)), {"attacks": pd.DataFrame(rows)}
    )


def _share(field: str) -> alt.X:
    axis = alt.Axis(format="%", values=[0, 0.25, 0.5, 0.75, 1], grid=False)
    return alt.X(f"{field}:Q", title="How often the attacker is right", scale=alt.Scale(domain=[0, 1]), axis=axis)


@layout
def _bars_layout(attacks: int, controlled: bool) -> alt.TopLevelMixin:
    floor = "Guessing, or people who took no part" if controlled else "Guessing"
    marks = {"Synthetic data, with 95% interval": SYNTHETIC, floor: MUTED, "Raw data": RAW}
    shares = {
        "success": "Synthetic data",
        "low": "At least",
        "high": "At most",
        "raw": "Raw data",
        "chance": floor,
    }
    base = table("attacks").encode(
        alt.Y("attack:N", title=None, sort=None, axis=alt.Axis(ticks=False, domain=False, labelLimit=220)),
        tooltip=[
            *tooltips(method="The attacker", finding="Finding"),
            *(alt.Tooltip(f"{name}:Q", title=title, format=".0%") for name, title in shares.items()),
        ],
    )
    scale = alt.Scale(domain=list(marks), range=list(marks.values()))
    legend = alt.Legend(orient="top", title=None, symbolType="square", labelLimit=320, offset=6)
    synthetic, guessing, raw = (alt.ColorDatum(name, scale=scale, legend=legend) for name in marks)
    return alt.layer(
        base.mark_bar(size=26, color=TRACK).encode(_share("chance"), x2="raw:Q"),
        base.mark_bar(size=14).encode(_share("success"), color=synthetic),
        base.mark_tick(size=28, thickness=4, opacity=1).encode(_share("chance"), color=guessing),
        base.mark_tick(size=28, thickness=4, opacity=1).encode(_share("raw"), color=raw),
        base.mark_rule(color=INK, strokeWidth=1.5).encode(_share("low"), x2="high:Q"),
        *(base.mark_tick(size=8, thickness=1.5, color=INK).encode(_share(end)) for end in ("low", "high")),
        base.mark_text(x="width", dx=48, align="right", fontSize=14, fontWeight="bold", color=INK).encode(
            text=alt.Text("success:Q", format=".0%")
        ),
    ).properties(height=110 + _ROW_HEIGHT * attacks)


@dataclass(frozen=True)
class Attacked:
    generator: str
    label: str
    report: AttackReport


def tp_against_attack(settings: Sequence[Attacked]) -> Figure:
    """A point for each setting. If TP measured protection, they would fall from upper left to lower right."""
    first = settings[0].report["routine"]
    raw = {"label": "Raw data", "tp": 0.0, "success": first.raw, "low": first.raw_low, "high": first.raw_high}
    rows = [raw | {"colour": RAW}] + [
        {"label": each.label, "tp": each.report.tp, "colour": generator_colour(each.generator)}
        | {name: getattr(each.report["routine"], name) for name in ("success", "low", "high")}
        for each in settings
    ]
    points = pd.DataFrame(rows).sort_values("tp", kind="stable", ignore_index=True)
    points["number"] = points.index + 1
    points["key"] = points["number"].astype(str) + "  " + points["label"]
    layout_ = _tp_layout(tuple(points["key"]), tuple(points.pop("colour")))
    return Figure(layout_, {"points": points, "floor": pd.DataFrame({"success": [first.chance]})})


@layout
def _tp_layout(keys: tuple[str, ...], colours: tuple[str, ...]) -> alt.TopLevelMixin:
    unit = alt.Scale(domain=[0, 1], padding=14, nice=False)
    x = alt.X("tp:Q", title="Privacy score (TP): higher claims more protection", scale=unit, axis=alt.Axis(tickCount=5))
    axis = alt.Axis(format="%", values=[0, 0.25, 0.5, 0.75, 1])
    y = alt.Y("success:Q", title="Picked out by routine", scale=unit, axis=axis)
    colour = coloured("key", dict(zip(keys, colours, strict=True)))
    colour = colour.legend(orient="bottom", symbolType="circle", symbolSize=140, **wrapped(keys))
    tooltip = [
        alt.Tooltip("label:N", title="Setting"),
        alt.Tooltip("tp:Q", title="TP", format=".2f"),
        alt.Tooltip("success:Q", title="Picked out", format=".0%"),
    ]
    points, floor = table("points").encode(x, tooltip=tooltip), table("floor").encode(y)
    return alt.layer(
        floor.mark_rule(strokeDash=[5, 4], color=INK, opacity=0.7),
        floor.mark_text(text="Guessing", align="left", x=4, dy=-9, color=INK, fontSize=13),
        points.mark_rule(strokeWidth=2).encode(alt.Y("low:Q"), y2="high:Q", color=colour),
        points.mark_circle(size=420, opacity=1).encode(y, color=colour),
        points.mark_text(color="white", fontWeight="bold", fontSize=12).encode(y, text="number:N"),
    ).properties(height=360)
