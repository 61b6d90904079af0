"""Setting up a comparison: from the needs, a preset or a free choice, and the time that it will take."""

from dataclasses import replace

import streamlit as st

from core import limits
from core.comparisons.cluster import configured_scheduler
from core.comparisons.comparison import Comparison
from core.comparisons.design import PRESETS, Design
from core.comparisons.needs import USUAL_CRITERIA, Needs, design_for_request, design_for_unit, usual_criteria
from core.evaluation.outcomes import epsilon_basis
from core.generators.registry import GENERATORS, missing_generators, offered_generators
from core.generators.setting import Setting
from core.privacy.units import Unit
from core.questions.planner import plan, serves
from core.runs.jobs import State
from core.runs.pool import default_slots
from core.studies.ledger.contents import Terms
from core.text import counted, duration, listed

from ..shell import choices
from ..shell.navigation import page_file
from ..shell.session import Session
from ..widgets.question_controls import chosen_questions
from ..widgets.setting_controls import EPSILON_STOPS, chosen_options
from ..widgets.text import plain
from .chooser import comparison_list, covers
from .criteria import carried_criteria, carry
from .needs import needs_inputs, open_study, show_study_needs, study_needs
from .progress import start

NEEDS, FREE = "needs", "free"
_LABELS = (
    {NEEDS: "What could meet the needs"}
    | {name: each.label for name, each in PRESETS.items()}
    | {FREE: "Choose freely"}
)


def nothing_to_compare() -> None:
    st.info("One generator works on daily figures, so there is nothing to compare. A setting shows what each ε buys.")
    st.page_link(page_file("setting"), label="Go to the setting", icon=":material/arrow_forward:")


def setup_form(session: Session) -> None:
    st.markdown("One run tells little. A comparison runs each setting several times, and recommends one.")
    left, right = st.columns([2, 3], gap="large")
    with left:
        preset = choices.pick("What to run", "preset", _LABELS, widget=st.radio)
        comparison_list(session)
    with right.container(border=True):
        if preset == NEEDS:
            _from_needs(session)
            return
        if missing := missing_generators():
            st.caption(missing)
        design = _free_design(session) if preset == FREE else PRESETS[preset].design
        if design is None:
            st.info("Choose at least one generator and one ε.")
            return
        if preset != FREE:
            st.markdown(PRESETS[preset].summary)
            _describe(design)
        _offer(session, _on_the_data(session, design), Needs(_unit_to_judge(session, design), usual_criteria(design)))


def _usual_unit(session: Session) -> Unit:
    """A whole person, unless there are too few people for that."""
    people = len(session.selection(all_days=True).people)
    served = serves(chosen_questions(session.dataset), people, limits.PERSON_EPSILON)
    return Unit.PERSON if served else Unit.MINUTE


def _unit_to_judge(session: Session, design: Design) -> Unit:
    units = [unit for unit in reversed(Unit) if any(each.unit is unit for each in design.settings)]
    return usual if (usual := _usual_unit(session)) in units else units[0]


def _keep_needs(needs: Needs) -> None:
    """Remember the needs in this tab, until the comparison is started and stored with them."""
    choices.put(needed_unit=needs.unit)
    carry(needs.criteria)


def _on_the_data(session: Session, design: Design) -> Comparison:
    return Comparison(
        session.dataset, design, session.day_choice(), session.day_choice(all_days=True)
    ).with_cheap_attacks()


def _from_needs(session: Session) -> None:
    people = len(session.selection(all_days=True).people)
    usual = chosen_questions(session.dataset)
    if study := open_study(session):
        needs = study_needs(study)
        show_study_needs(study)
    else:
        unit = choices.chosen("needed_unit", list(Unit), _usual_unit(session))
        criteria = Terms().with_request(usual).criteria if unit.covers_person else USUAL_CRITERIA
        needs = Needs(unit, carried_criteria() or criteria)
        needs_inputs(needs, _keep_needs, 2)
    if not needs.unit.covers_person:
        st.markdown(f":orange[{needs.unit.warning}]")
        _describe(curves := design_for_unit(needs.unit, needs.criteria))
        _offer(session, _on_the_data(session, curves), needs)
        return
    request = (study and study.terms.request) or usual
    least = plan(replace(request, count=request.count or people), limits.MAX_EPSILON).epsilon
    if not (design := design_for_request(request, needs.criteria, least)):
        st.info(
            f"With {counted(people, 'person', 'people')}, the planner expects no usual ε to answer the questions, so "
            "nothing is run. Load more people, or see the offers on the Setting page."
        )
        return
    asked = listed(each.label.lower() for each in request.statistics)
    st.markdown(f"For {asked}, the planner needs at least ε = {least:g}.")
    _describe(design)
    comparison = _on_the_data(session, design)
    if needs.criteria.max_attack is not None:
        comparison = comparison.attacking(design.settings)
    _offer(session, comparison, needs)


def _chosen_list(name: str, options: list[str], default: list[str]) -> list[str]:
    given = choices.get(name)
    return default if given is None else [item for item in dict.fromkeys(given.split(",")) if item in options]


def _free_design(session: Session) -> Design | None:
    names = _chosen_list("generators", list(GENERATORS), ["timeblind", "patients"])
    st.multiselect(
        "Generators",
        [name for name, each in GENERATORS.items() if name in names or each in offered_generators(reference=True)],
        format_func=lambda name: GENERATORS[name].label,
        help="Each runs with the options that it has in Explore, under More.",
        **choices.bound("generators", names, encode=",".join, keyword="default"),
    )
    stops = [f"{stop:g}" for stop in EPSILON_STOPS]
    epsilons = _chosen_list("epsilons", stops, ["0.5", "1", "2", "5", "10"])
    st.multiselect(
        "Privacy budgets ε, each per the generator's unit",
        stops,
        **choices.bound("epsilons", epsilons, encode=",".join, keyword="default"),
    )
    repeats, finer, units = st.columns(3)
    with repeats:
        runs = choices.number("Runs of each", "runs", 10, 1, limits.MAX_COMPARISON_REPEATS)
    with finer:
        fine = choices.number("Fine sweep", "fine", 0, 0, 200, step=12, help="Further values of ε, run once each.")
    with units:
        unit = choices.pick(
            "Unit, where there is a choice", "compared_unit", {"minute": "minute", "reading": "reading"}
        )
    generators = [
        Setting.of(each, 1, unit=unit if unit in each.units else None, options=chosen_options(each, session.dataset))
        for each in map(GENERATORS.__getitem__, names)
    ]
    return Design.of(generators, map(float, epsilons), runs, fine) if names and epsilons else None


def _describe(design: Design) -> None:
    by_unit: dict[str, list[str]] = {}
    for setting in design.generators:
        by_unit.setdefault(epsilon_basis(setting), []).append(setting.generator.label)
    fine = f", and {design.fine} more values of ε once each" if design.fine else ""
    st.markdown(
        f"**ε = {', '.join(f'{each:g}' for each in design.epsilons)}**, with **{design.runs} runs** each{fine}."
    )
    st.markdown("\n".join(f"- ε {unit}: {', '.join(labels)}" for unit, labels in by_unit.items()))


def _offer(session: Session, comparison: Comparison, needs: Needs) -> None:
    jobs, workers = session.runs.jobs(comparison.tasks), default_slots()
    done = sum(job.state is State.DONE for job in jobs)
    parts = [f"{counted(comparison.design.size, 'run')} on {covers(comparison)}"]
    if comparison.attacked:
        parts.append(f"attacks on {counted(len(comparison.attacked), 'setting')}")
    st.markdown(", and ".join(parts) + ".")
    if done == len(jobs):
        st.markdown("**Everything is in the cache**, so the results appear at once.")
    else:
        reused = sum(job.state is State.DONE for job in comparison.promised(jobs))
        cached = f" {counted(reused, 'finished run')} will be reused." if reused else ""
        wait = duration(comparison.seconds_left(jobs, workers))
        st.markdown(f"Expected time: **about {wait}** on {counted(workers, 'core')}.{cached}")
    if scheduler := configured_scheduler():
        st.info(
            f"The cluster at {plain(scheduler)} will shorten that. Its workers are sent the raw data.",
            icon=":material/lan:",
        )

    def begin() -> None:
        choices.put(needed_unit=None, criteria=None)
        start(session, comparison, needs)

    st.button("Start the comparison", type="primary", icon=":material/play_arrow:", on_click=begin)
    st.caption("It goes on if you close this tab, and after a restart. Trials spend no budget, and stay inside.")
    if notes := dict.fromkeys(note for selection in comparison.selections.values() for note in selection.notes):
        with st.expander("Days that are left out"):
            st.caption(" ".join(plain(session.screened(note)) for note in notes))
