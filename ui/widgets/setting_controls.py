"""The controls for a setting and for scoring. Their choices are shared by every page."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from core import limits
from core.data.datasets import Dataset
from core.evaluation.scores import MINUTE_MODES, Scoring
from core.generators.base import Generator
from core.generators.options import BOUNDS, THRESHOLD, Option, OptionValue
from core.generators.registry import GENERATORS, default_generator, missing_generators, offered_generators
from core.generators.setting import Setting
from core.privacy.guarantee import DEFAULT_DELTA
from core.privacy.units import Unit
from core.questions.planner import typical
from core.text import counted

from ..shell import choices
from ..shell.session import Session
from .planner_view import planner_panel
from .question_controls import choose_questions, chosen_questions, question_controls

# Evenly spaced on a log scale, give or take, with the paper's 0.5, 1, 2, 5 and 10 among them.
EPSILON_STOPS = (0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0, 7.0, 10.0, 15.0, 20.0)
_DELTAS = (1e-9, 1e-8, 1e-7, 1e-6, 1e-5)
PIF_STOPS = tuple(halves / 2 for halves in range(1, 21))
_RANGES = {"pif": (PIF_STOPS[0], PIF_STOPS[-1]), "weight": (0.0, 1.0), "threshold": (40.0, 220.0)}
_MODE_LABELS = {"worn": "Minutes worn", "all": "All 1,440, as in the paper"}


def chosen_generator(session: Session | None, generators: Sequence[Generator] | None = None) -> Generator:
    """The tab's generator. The default protects a whole person, if there are enough people for that."""
    known = {generator.name: generator for generator in _suited(session, generators)}
    usual = default_generator(session.headcount if session else 0).name
    return known[choices.chosen("generator", list(known), usual if usual in known else next(iter(known)))]


def _suited(session: Session | None, generators: Sequence[Generator] | None) -> Sequence[Generator]:
    """The generators that suit the data. Without heart rates, only those that take questions do."""
    listed = generators or list(GENERATORS.values())
    return listed if _has_rates(session) else [each for each in listed if each.takes_questions] or listed


def _has_rates(session: Session | None) -> bool:
    return session is None or session.dataset.has_readings


def generator_control(session: Session | None, generators: Sequence[Generator] | None = None) -> Generator:
    """Draw the list of generators and return the chosen one. One that a link names is added to the list."""
    chosen, reference = chosen_generator(session, generators), choices.chosen_flag("reference")
    offered = offered_generators(reference=reference)
    labels = {each.name: each.label for each in _suited(session, generators) if each in offered or each is chosen}
    choices.pick("Generator", "generator", labels, chosen.name, help=chosen.summary)
    return chosen


def reference_switch() -> None:
    st.toggle(
        "Show the paper's reference",
        help="Lists the generators that cannot be released: plain noise, and SmartNoise as the paper ran it.",
        **choices.bound("reference", choices.chosen_flag("reference"), encode=lambda on: on or None),
    )
    if missing := missing_generators():
        st.caption(missing)


def chosen_unit(generator: Generator) -> Unit:
    return choices.chosen("unit", generator.units, generator.units[0])


def _usual_epsilon(generator: Generator, session: Session | None) -> float:
    """The default ε: 1, or a larger one within the usual limit if that should answer more questions."""
    if not (session and generator.takes_questions) or choices.get("epsilon"):
        return 1.0
    request, stops = (
        chosen_questions(session.dataset),
        (each for each in EPSILON_STOPS if 1 <= each <= limits.PERSON_EPSILON),
    )
    return max(stops, key=lambda stop: sum(each["answered"] for each in typical(request, session.headcount, stop)))


def epsilon_control(generator: Generator, session: Session | None) -> float:
    epsilon = choices.chosen_number(
        "epsilon", _usual_epsilon(generator, session), limits.MIN_EPSILON, limits.MAX_EPSILON
    )
    st.select_slider(
        f"Privacy budget ε, per {chosen_unit(generator)}",
        sorted({*EPSILON_STOPS, epsilon}),  # a link may bring an ε between the stops
        format_func="{:g}".format,
        help="Smaller means more noise and stronger protection.",
        **choices.bound("epsilon", epsilon),
    )
    return epsilon


def setting_details(generator: Generator, session: Session | None = None) -> tuple[float | None, Unit]:
    """Draw the controls for the unit, δ and the generator's options. Returns δ and the unit."""
    units = {unit: unit.phrase.capitalize() for unit in generator.units}
    unit = choices.pick("Unit: what ε protects", "unit", units, disabled=len(units) == 1)
    delta = None
    if generator.uses_delta:
        delta = choices.chosen_number("delta", DEFAULT_DELTA, limits.MIN_DELTA, limits.MAX_DELTA)
        deltas = {each: f"1 in {1 / each:,.0f}" for each in sorted({*_DELTAS, delta})}
        choices.pick("Chance that the guarantee fails (δ)", "delta", deltas, delta)
    for option in (*generator.options, *BOUNDS):
        if _has_rates(session) or option not in (THRESHOLD, *BOUNDS):
            _option_control(generator, option)
    return delta, unit


def questions_menu(session: Session | None, epsilon: float) -> None:
    """The questions beside the planner, behind one button."""
    dataset = session.dataset if session else None
    label = counted(len(chosen_questions(dataset).measures), "question")
    with st.popover(label, icon=":material/checklist:", key="questions"):
        asked, planned = st.container(width=860).columns(2, gap="medium")
        with asked:
            st.markdown("**What must the recipients learn?**")
            questions = question_controls(dataset)
        if session:
            with planned:
                planner_panel(questions, len(session.selection(all_days=True).people), epsilon)


def setting_controls(generators: Sequence[Generator] | None = None, *, session: Session | None = None) -> Setting:
    """Generator, ε, the questions with the planner, and a menu with the rest, in one row."""
    left, middle, asked, right = st.columns([4, 4, 2.4, 2], vertical_alignment="center")
    with left:
        generator = generator_control(session, generators)
    with middle:
        epsilon = epsilon_control(generator, session)
    if generator.takes_questions:
        with asked:
            questions_menu(session, epsilon)
    with right.popover("More", icon=":material/tune:", width="stretch"):
        if generators is None and _has_rates(session):
            reference_switch()
        delta, unit = setting_details(generator, session)
    options = chosen_options(generator, session.dataset if session else None)
    return Setting.of(generator, epsilon, delta=delta, unit=unit, options=options)


def choose_setting(setting: Setting, *, seed: int | None = None) -> None:
    """Make this the setting of every page; follow it with `go_to` to open it in Explore."""
    generator, given = setting.generator, dict(setting.options)
    if setting.request:
        choose_questions(setting.request)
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


def chosen_options(generator: Generator, dataset: Dataset | None = None) -> dict[str, OptionValue | str]:
    """The generator's options as this tab has set them, with the questions and groups if it takes any."""
    asked = chosen_questions(dataset).options if generator.takes_questions else {}
    return {**{option.name: _chosen_option(generator, option) for option in (*generator.options, *BOUNDS)}, **asked}


def _chosen_option(generator: Generator, option: Option) -> OptionValue:
    key = _option_key(generator, option)
    if isinstance(option.default, bool):
        return choices.chosen_flag(key, option.default)
    return choices.chosen_number(key, option.default, option.least, option.most)


def _option_control(generator: Generator, option: Option) -> None:
    key, value = _option_key(generator, option), _chosen_option(generator, option)
    if isinstance(option.default, bool):
        st.toggle(option.label, help=option.help, **choices.bound(key, value))
        return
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


def chosen_scoring() -> Scoring:
    numbers = {name: choices.chosen_number(name, getattr(Scoring, name), *span) for name, span in _RANGES.items()}
    return Scoring(**numbers, minutes=choices.chosen("minutes", MINUTE_MODES, Scoring.minutes))


def _scoring_number(label: str, name: str, **options: Any) -> None:
    choices.number(label, name, getattr(Scoring, name), *_RANGES[name], **options)


def pif_control() -> None:
    meaning = (
        "The privacy impact factor: how far a synthetic slope must differ from the raw one to count as fully "
        "private; the paper uses 3. It changes the score, not the data or its protection."
    )
    label = "Privacy impact (PIF)"
    _scoring_number(label, "pif", slider=True, step=PIF_STOPS[0], format="%g", help=meaning)


def weight_control() -> None:
    _scoring_number("Weight of privacy in the ratio", "weight", slider=True, step=0.05)


def scoring_details() -> None:
    weight_control()
    _scoring_number("Tachycardia is above (bpm)", "threshold", step=5.0, format="%g")
    meaning = "With all 1,440, hours without data count as if they were protected."
    choices.pick("Minutes that TP covers", "minutes", _MODE_LABELS, Scoring.minutes, widget=st.radio, help=meaning)
