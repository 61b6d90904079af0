"""The controls for what recipients need to learn."""

from collections.abc import Callable, Sequence
from itertools import combinations

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.data.datasets import Dataset
from core.evaluation.request import StudyRequest
from core.measures.registry import MEASURES
from core.questions.groups import Column, Groups

from ...widgets.text import plain

_COMMON = ("minutes", "resting_rate", "mean_rate", "peak_rate")


def groups_input(offered: Sequence[Column], chosen: Sequence[Column], scope: str) -> str:
    """A tick for each column. Categories are declared on the Data page."""
    ticked = [
        each for each in offered if st.checkbox(f"By {plain(each.name)}", each in chosen, f"by_{each.text}_{scope}")
    ]
    return Groups.of(each.text for each in ticked).text


def request_inputs(
    before: StudyRequest | None, dataset: Dataset, scope: str, more: DeltaGenerator
) -> Callable[[], StudyRequest | None]:
    """The request is made, and so checked, only when it is saved. With no measure there is none."""
    kept = before.questions.names if before else []
    measures, groups = st.columns([3, 2], gap="large")
    with measures:
        st.markdown("**What do they need to learn?**")
        halves, keep = st.columns(2), []
        for place, name in enumerate(_COMMON):
            each = MEASURES[name]
            if halves[place % 2].checkbox(each.label, name in kept, f"keep_{name}_{scope}", help=each.question):
                keep.append(name)
        others = [
            name
            for name, each in MEASURES.items()
            if name not in _COMMON and (name in kept or dataset.has_activity or not each.needs_activity)
        ]
        keep += st.multiselect(
            "Other measures",
            others,
            [name for name in kept if name in others],
            format_func=lambda name: MEASURES[name].label,
            placeholder="Other measures",
            label_visibility="collapsed",
            key=f"others_{scope}",
        )
    with groups:
        st.markdown("**In which groups?**")
        declared = Groups.parse(dataset.groups).columns
        asked = before.questions.groups.columns if before else ()
        # A request made on the command line may have categories of its own.
        own = [each for each in asked if any(map(each.is_named, {n for row in dataset.about.values() for n in row}))]
        offered = [*own, *(each for each in declared if not any(other.is_named(each.name) for other in own))]
        by = groups_input(offered, asked, scope)
        if not offered:
            st.caption("Everyone together. For groups, add a table of people on the Data page.")
    with more:
        return _details(before or StudyRequest(keep=_COMMON[0]), [name for name in MEASURES if name in keep], by, scope)


def _details(before: StudyRequest, keep: list[str], groups: str, scope: str) -> Callable[[], StudyRequest | None]:
    within, bounds = {}, []
    earlier = {each.name: each for each in before.questions.measures}
    for name in keep:
        measure, key = earlier.get(name, MEASURES[name]), f"{name}_{scope}"
        wish, least, most = st.columns([2, 1, 1])
        label = f"{measure.label}: needed within ± ({measure.unit})"
        given = float(before.within[name]) if name in before.within else None
        if needed := wish.number_input(label, 0.0, None, given, 1.0, "%g", f"within_{key}", placeholder="As usual"):
            within[name] = needed
        low = least.number_input("Counted from", value=float(measure.bounds[0]), format="%g", key=f"low_{key}")
        high = most.number_input("Counted up to", value=float(measure.bounds[1]), format="%g", key=f"high_{key}")
        if (low, high) != MEASURES[name].bounds:
            bounds.append(f"{name}:{low:.12g}:{high:.12g}")
    possible = {f"{a}:{b}": f"{MEASURES[a].label} and {MEASURES[b].label.lower()}" for a, b in combinations(keep, 2)}
    named = [pair for pair in before.questions.to_options()["pairs"].split(",") if pair in possible]
    left, right = st.columns([3, 1])
    pairs = left.multiselect("Correlations", possible, named, format_func=possible.__getitem__, key=f"pairs_{scope}")
    threshold = right.number_input(
        "Tachycardia is above (bpm)", value=float(before.threshold), step=5.0, format="%g", key=f"threshold_{scope}"
    )
    no_file = st.checkbox("Estimates alone, with no synthetic file", before.no_file, f"no_file_{scope}")

    def made() -> StudyRequest | None:
        texts = {"keep": ",".join(keep), "pairs": ",".join(pairs), "bounds": ",".join(bounds), "groups": groups}
        return StudyRequest(**texts, threshold=threshold, within=within, no_file=no_file) if keep else None

    return made
