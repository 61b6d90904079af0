"""The controls for a setting and for scoring. Their choices are shared by every page."""

from collections.abc import Sequence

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
_MODE_LABELS = {"worn": "Minutes worn", "all": "All 1,440, as in the paper"}


def generator_control(generators: Sequence[Generator] | None = None) -> Generator:
    offered = {generator.name: generator for generator in generators or GENERATORS.values()}
    name = choices.chosen(
        "generator", list(offered), DEFAULT_GENERATOR if DEFAULT_GENERATOR in offered else next(iter(offered))
    )
    st.selectbox(
        "Generator",
        offered,
        format_func=lambda name: offered[name].label,
        help=offered[name].summary,
        **choices.bound("generator", name),
    )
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
    unit = chosen_unit(generator)
    st.selectbox(
        "Unit: what ε protects",
        generator.units,
        format_func=lambda unit: unit.phrase.capitalize(),
        disabled=len(generator.units) == 1,
        **choices.bound("unit", unit),
    )
    delta = None
    if generator.uses_delta:
        delta = choices.chosen_number("delta", DEFAULT_DELTA, limits.MIN_DELTA, limits.MAX_DELTA)
        st.selectbox(
            "Chance that the guarantee fails (δ)",
            sorted({*_DELTAS, delta}),
            format_func=lambda delta: f"1 in {1 / delta:,.0f}",
            **choices.bound("delta", delta),
        )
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
    default = Scoring()
    return Scoring(
        pif=choices.chosen_number("pif", default.pif, 0.5, 10),
        weight=choices.chosen_number("weight", default.weight, 0, 1),
        threshold=choices.chosen_number("threshold", default.threshold, 40, 220),
        minutes=choices.chosen("minutes", MINUTE_MODES, default.minutes),
    )


def pif_control(*, disabled: bool = False) -> None:
    st.slider(
        "Privacy impact factor (PIF)",
        min_value=0.5,
        max_value=10.0,
        step=0.5,
        format="%g",
        disabled=disabled,
        help="How far a synthetic slope must differ from the raw one to count as fully private; the paper uses 3. "
        "It changes the score, not the data or its protection.",
        **choices.bound("pif", chosen_scoring().pif),
    )


def weight_control() -> None:
    st.slider(
        "Weight of privacy in the ratio",
        min_value=0.0,
        max_value=1.0,
        step=0.05,
        **choices.bound("weight", chosen_scoring().weight),
    )


def scoring_details() -> None:
    scoring = chosen_scoring()
    weight_control()
    st.number_input(
        "Tachycardia is above (bpm)",
        min_value=40.0,
        max_value=220.0,
        step=5.0,
        format="%g",
        **choices.bound("threshold", scoring.threshold),
    )
    st.radio(
        "Minutes that TP covers",
        MINUTE_MODES,
        format_func=_MODE_LABELS.__getitem__,
        help="With all 1,440, hours without data count as if they were protected.",
        **choices.bound("minutes", scoring.minutes),
    )
