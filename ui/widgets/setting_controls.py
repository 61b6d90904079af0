"""The controls for a setting and for scoring. Their choices are shared by every page."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from core import limits
from core.evaluation.scores import MINUTE_MODES, Scoring
from core.generators.base import Generator
from core.generators.options import BOUNDS, Option, OptionValue
from core.generators.registry import DEFAULT_GENERATOR, GENERATORS
from core.generators.setting import Setting
from core.privacy.guarantee import DEFAULT_DELTA
from core.privacy.units import Unit

from ..shell import choices

# Evenly spaced on a log scale, give or take, with the paper's 0.5, 1, 2, 5 and 10 among them.
EPSILON_STOPS = (0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0, 7.0, 10.0, 15.0, 20.0)
_DELTAS = (1e-9, 1e-8, 1e-7, 1e-6, 1e-5)
_RANGES = {"pif": (0.5, 10.0), "weight": (0.0, 1.0), "threshold": (40.0, 220.0)}
_MODE_LABELS = {"worn": "Minutes worn", "all": "All 1,440, as in the paper"}


def generator_control(generators: Sequence[Generator] | None = None) -> Generator:
    offered = {generator.name: generator for generator in generators or GENERATORS.values()}
    name = choices.chosen(
        "generator", list(offered), DEFAULT_GENERATOR if DEFAULT_GENERATOR in offered else next(iter(offered))
    )
    labels = {each: generator.label for each, generator in offered.items()}
    choices.pick("Generator", "generator", labels, name, help=offered[name].summary)
    return offered[name]


def chosen_unit(generator: Generator) -> Unit:
    return choices.chosen("unit", generator.units, generator.units[0])


def epsilon_control(generator: Generator) -> float:
    epsilon = choices.chosen_number("epsilon", 1.0, limits.MIN_EPSILON, limits.MAX_EPSILON)
    st.select_slider(
        f"Privacy budget ε, per {chosen_unit(generator)}",
        sorted({*EPSILON_STOPS, epsilon}),  # a link may bring an ε between the stops
        format_func="{:g}".format,
        help="Smaller means more noise and stronger protection. Up to 1 counts as very good, up to 10 as okay.",
        **choices.bound("epsilon", epsilon),
    )
    return epsilon


def setting_details(generator: Generator) -> tuple[float | None, Unit, dict[str, OptionValue]]:
    """Controls for δ, the unit and the generator's options. `Setting.of` takes what they return."""
    units = {unit: unit.phrase.capitalize() for unit in generator.units}
    unit = choices.pick("Unit: what ε protects", "unit", units, disabled=len(units) == 1)
    delta = None
    if generator.uses_delta:
        delta = choices.chosen_number("delta", DEFAULT_DELTA, limits.MIN_DELTA, limits.MAX_DELTA)
        deltas = {each: f"1 in {1 / each:,.0f}" for each in sorted({*_DELTAS, delta})}
        choices.pick("Chance that the guarantee fails (δ)", "delta", deltas, delta)
    return delta, unit, {option.name: _option_control(generator, option) for option in (*generator.options, *BOUNDS)}


def setting_controls(generators: Sequence[Generator] | None = None) -> Setting:
    """Generator, ε and a menu with the rest, in one row."""
    left, middle, right = st.columns([3, 4, 2], vertical_alignment="center", gap="medium")
    with left:
        generator = generator_control(generators)
    with middle:
        epsilon = epsilon_control(generator)
    with right.popover("More", icon=":material/tune:", width="stretch"):
        delta, unit, options = setting_details(generator)
    return Setting.of(generator, epsilon, delta=delta, unit=unit, options=options)


def choose_setting(setting: Setting, *, seed: int | None = None) -> None:
    """Make this the setting of every page; follow it with `st.switch_page` to open it in Explore."""
    generator, given = setting.generator, dict(setting.options)
    choices.put(
        generator=generator.name,
        epsilon=setting.epsilon,
        unit=setting.unit,
        delta=setting.delta if setting.delta not in (0, DEFAULT_DELTA) else None,
        seed=seed,
        **{
            _option_key(generator, option): None if given[option.name] == option.default else given[option.name]
            for option in (*generator.options, *BOUNDS)
        },
    )


def _option_key(generator: Generator, option: Option) -> str:
    return option.name if option in BOUNDS else f"{generator.name}.{option.name}"


def chosen_options(generator: Generator) -> dict[str, OptionValue]:
    return {option.name: _chosen_option(generator, option) for option in (*generator.options, *BOUNDS)}


def _chosen_option(generator: Generator, option: Option) -> OptionValue:
    key = _option_key(generator, option)
    if isinstance(option.default, bool):
        return choices.chosen_flag(key, option.default)
    return choices.chosen_number(key, option.default, option.least, option.most)


def _option_control(generator: Generator, option: Option) -> OptionValue:
    key, value = _option_key(generator, option), _chosen_option(generator, option)
    if isinstance(option.default, bool):
        st.toggle(option.label, help=option.help, **choices.bound(key, value))
        return value
    number = type(option.default)
    st.number_input(
        option.label,
        min_value=number(option.least),
        max_value=number(option.most),
        step=number(1) if option.most > 1 or number is int else 0.05,
        format="%g" if number is float else None,
        help=option.help,
        **choices.bound(key, value),
    )
    return value


def chosen_scoring() -> Scoring:
    numbers = {name: choices.chosen_number(name, getattr(Scoring, name), *span) for name, span in _RANGES.items()}
    return Scoring(**numbers, minutes=choices.chosen("minutes", MINUTE_MODES, Scoring.minutes))


def _scoring_number(label: str, name: str, **options: Any) -> None:
    choices.number(label, name, getattr(Scoring, name), *_RANGES[name], **options)


def pif_control(*, disabled: bool = False) -> None:
    meaning = (
        "How far a synthetic slope must differ from the raw one to count as fully private; the paper uses 3. "
        "It changes the score, not the data or its protection."
    )
    label = "Privacy impact factor (PIF)"
    _scoring_number(label, "pif", slider=True, step=0.5, format="%g", disabled=disabled, help=meaning)


def weight_control() -> None:
    _scoring_number("Weight of privacy in the ratio", "weight", slider=True, step=0.05)


def scoring_details() -> None:
    weight_control()
    _scoring_number("Tachycardia is above (bpm)", "threshold", step=5.0, format="%g")
    st.radio(
        "Minutes that TP covers",
        MINUTE_MODES,
        format_func=_MODE_LABELS.__getitem__,
        help="With all 1,440, hours without data count as if they were protected.",
        **choices.bound("minutes", chosen_scoring().minutes),
    )
