"""Step 2: who gets the data, to learn what. Until a budget is fixed, it is kept as a draft."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import limits
from core.data.datasets import Dataset
from core.errors import InputError
from core.evaluation.criteria import Criteria
from core.questions.columns import Column
from core.questions.groups import declared_text
from core.questions.planner import out_of_reach
from core.questions.request import Request, round_figure
from core.questions.wording import NO_SAFER, amount, shortfalls
from core.studies.catalogue import save_draft
from core.studies.ledger.contents import TEXTS, Terms
from core.studies.study_data import remember_choice
from core.text import counted

from ..compare.criteria import carried_criteria, criteria_inputs
from ..shell import choices
from ..shell.guard import messages
from ..shell.navigation import go_to
from ..widgets.question_controls import choose_questions, question_controls
from ..widgets.setting_controls import chosen_scoring
from ..widgets.text import plain
from .current import NEW, CurrentStudy, draft_key
from .data_choice import on_study_data
from .edits import forget_edits, request_edits

_ROWS = (("recipients", "purpose", "officer"), ("consent", "retention", "onward_sharing"))


def show_request(current: CurrentStudy) -> None:
    if current.key != NEW and not on_study_data(current):
        return
    dataset, saved = current.session.dataset, _start(current)
    edits = request_edits(current)
    scope = f"{edits.id}_{dataset.hash}_{hash(repr(saved))}"
    # Streamlit forgets a box when its page is left, so a missing one means that the page was just opened.
    if f"terms_purpose_{scope}" not in st.session_state:
        edits.begin_visit(saved)
        if edits.shown_at_first.request and current.key != NEW:
            choose_questions(edits.shown_at_first.request)
    before = edits.shown_at_first
    people = "simulated people" if dataset.simulated else "people"  # no count: it would get typed in as the size
    st.subheader(f"Who gets data on these {people}?", anchor=False)
    texts: dict[str, str] = {}
    for row in _ROWS:
        texts |= {name: _text(cell, name, before, scope) for name, cell in zip(row, st.columns([5, 5, 6]), strict=True)}
    left, right = st.columns([3, 2], gap="large") if current.unit.covers_person else (None, st.container())
    request = _request(left, right, before.request, dataset, scope) if left else None
    with right.expander("Name and other terms"):
        name = st.text_input(
            "Name of the study",
            current.name or edits.name,
            limits.STUDY_NAME_LENGTH,
            f"name_{scope}",
            placeholder="As its purpose",
            disabled=current.key != NEW,
        )
        texts |= {each: _text(st.container(), each, before, scope) for each in ("legal_basis", "analyses", "not_given")}
    with right.expander("Criteria and reserve"):
        criteria = criteria_inputs(
            before.criteria.with_limit(current.unit), current.unit, scope, 2, has_rates=dataset.has_readings
        )
        meaning = "Where a board must approve, only this ε can go on questions that are not in the proposal."
        reserve = st.number_input(
            "Reserve for later questions (ε)",
            0.0,
            limits.MAX_EPSILON,
            float(before.reserve),
            0.1,
            "%g",
            f"reserve_{scope}",
            meaning,
        )
    terms = Terms(**texts, request=request, reserve=reserve, criteria=criteria or before.criteria)
    edits.note(name, terms)
    with right, messages(current.session):
        _warn_if_out_of_reach(terms, current.session.headcount)
        if current.done["setting"]:
            st.caption("Existing proposals keep their own terms.")
        if st.button("Save and see what it takes", type="primary", icon=":material/arrow_forward:"):
            if not criteria:
                raise InputError("Nothing was saved. Correct the criteria first.")
            _save(current, name, terms)


def _warn_if_out_of_reach(terms: Terms, headcount: int) -> None:
    limit = terms.criteria.person_limit - terms.reserve
    if not terms.request or limit < limits.MIN_EPSILON:
        return
    if missed := shortfalls(out_of_reach(terms.request, terms.request.count or max(headcount, 1), limit)):
        with st.expander(f":orange[Too few people for {counted(len(missed), 'question')}]"):
            st.caption("  \n".join([f"Even at the limit, ε = {limit:g}:", *map(plain, missed)]))


def _request(
    left: DeltaGenerator, right: DeltaGenerator, before: Request | None, dataset: Dataset, scope: str
) -> Request | None:
    with left:
        if not before and dataset.has_readings and not st.toggle("State what they need to learn", key=f"asks_{scope}"):
            return None
        st.markdown("**What do they need to learn?**")
        asked = question_controls(dataset)
    before = before or asked
    count = right.number_input(
        "About how many people?",
        1,
        limits.PLANNED_PEOPLE,
        before.count,
        10,
        key=f"count_{scope}",
        placeholder="A round figure",
        help="The plan rests on it, so it becomes public. The true number is private, and is never filled in. "
        "Left empty, the whole limit on ε is spent.",
    )
    if count and count != round_figure(count):
        count = round_figure(count)
        right.caption(f"Taken as about {count:,}, since the exact number is private.")
    with right.expander("Precision needed"):
        st.caption("The smallest difference that matters.")
        within = _wishes(asked, before, scope)
        split = declared_text(filter(None, (_split(each, before, scope) for each in asked.grouping.columns)))
        usual = float(before.threshold)
        threshold = usual
        if asked.needs_readings:
            threshold = st.number_input(
                "Tachycardia is above (bpm)", 20.0, 250.0, usual, 5.0, "%g", f"threshold_{scope}"
            )
        no_file = st.checkbox("Estimates alone, with no file", before.no_file, f"no_file_{scope}", NO_SAFER)
    return replace(asked, threshold=threshold, within=within, count=count, split=split, no_file=no_file)


def _wishes(asked: Request, before: Request, scope: str) -> dict[str, float]:
    """Ask for the precision needed of each measure. An empty box leaves the measure's default."""
    wishes, first = {}, {each.measure: each for each in reversed(asked.questions)}
    with st.container(horizontal=True):
        # A measure's mean and its quartiles share one wish.
        for question in (each for each in asked.questions if each is first[each.measure]):
            times, stored = (100 if question.unit == "points" else 1), before.within.get(question.measure)
            if wish := st.number_input(
                plain(f"{question.label} ({question.unit})" if question.unit else question.label),
                min_value=0.0,
                value=stored and float(times * stored),
                step=1.0,
                format="%g",
                key=f"within_{question.measure}_{scope}",
                placeholder=amount(question.matters, question.unit) if question.matters else "No verdict",
                width=190,
            ):
                wishes[question.measure] = wish / times
    return wishes


def _split(column: Column, before: Request, scope: str) -> str | None:
    declared, shares = column.categories[:-1], before.category_shares(column)
    with st.container(horizontal=True):
        parts = [
            st.number_input(
                plain(f"{column.name}: {category} (about, %)"),
                1,
                100,
                max(round(100 * share), 1),
                5,
                key=f"split_{column.text}_{category}_{scope}",
                width=190,
            )
            for category, share in zip(declared, shares, strict=False)
        ]
    return f"{column.name}={','.join(map(str, parts))}" if len(set(parts)) > 1 else None


def _text(cell: DeltaGenerator, name: str, before: Terms, scope: str) -> str:
    label, hint = TEXTS[name]
    most, key = limits.STUDY_TEXT_LENGTH, f"terms_{name}_{scope}"
    return cell.text_input(label, getattr(before, name), most, key, placeholder=hint.capitalize())


def _start(current: CurrentStudy) -> Terms:
    """The terms that the form opens with: the saved ones or, if new, what was chosen on Explore and Compare."""
    if current.key != NEW:
        return current.terms
    request = Request(keep="minutes", threshold=chosen_scoring().threshold)  # the boxes replace `keep`
    criteria = carried_criteria() or Criteria()
    # Compare's limit on ε may have been for a smaller unit, so it never raises the limit for a whole person.
    criteria = replace(criteria, max_epsilon=criteria.max_epsilon and min(criteria.max_epsilon, limits.PERSON_EPSILON))
    if criteria.min_answered is None:
        criteria = replace(criteria, min_answered=1.0)
    return Terms(officer=current.session.user or "", request=request, criteria=criteria.for_unit(current.unit))


def _save(current: CurrentStudy, name: str, terms: Terms) -> None:
    if terms.request:
        if terms.criteria.min_answered is None:
            terms = replace(terms, criteria=replace(terms.criteria, min_answered=1.0))
    elif terms.criteria.min_answered is not None:  # with no questions, usefulness is judged on tachycardia minutes
        least = terms.criteria.min_tu or Criteria.usual(current.unit).min_tu
        terms = replace(terms, criteria=replace(terms.criteria, min_answered=None, min_tu=least))
    if current.key != NEW:
        current.save(terms)
    else:
        if missing := [TEXTS[each][0] for each in _ROWS[0] if not getattr(terms, each).strip()]:
            raise InputError(f"Fill in: {', '.join(missing)}. The board's report names them.")
        name = name.strip() or terms.purpose[: limits.STUDY_NAME_LENGTH]
        if " ".join(name.split()).casefold() in map(str.casefold, current.names.values()):
            raise InputError(
                f"There is a study '{name}' already. Choose it in the list above, or give this one another name "
                "under Name and other terms."
            )
        draft = save_draft(current.ledger, name, terms, current.session.dataset.hash)
        remember_choice(current.ledger, draft.name, current.session.dataset, current.session.day_choice(all_days=True))
        choices.put(study=draft_key(draft), proposal=None, criteria=None)
    forget_edits(current)
    go_to("setting")
