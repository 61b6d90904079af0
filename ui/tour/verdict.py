"""The last three steps: what an attacker still manages, what the protection costs, and what is left to decide."""

import streamlit as st

from core.charts.lessons import Axis, Bar, bars
from core.charts.theme import MUTED, RAW, SYNTHETIC
from core.evaluation.attacks import wording
from core.evaluation.attacks.results import AttackResult
from core.privacy.guarantee import odds_sentence

from ..shell.navigation import page_file
from ..widgets.charts import draw
from ..widgets.slides import slide
from ..widgets.text import bullets, plain
from .plan import CHART_HEIGHT, COST_EPSILONS, EPSILON, TRIALS, Tour


def attack(tour: Tour) -> None:
    noisy, synthetic = map(tour.report, tour.attacks)
    lead = synthetic.lead
    left, right = slide(
        "We tried to pick people out",
        f"An attacker knows the routines of {synthetic.people} simulated people from their other days, and is handed "
        "one new day of each, without names. Whose is which?",
    )
    with left:
        st.markdown(f"On synthetic days, this attack is **{wording.finding(lead).lower()}**.")
        if stronger := wording.stronger_attack(synthetic):
            st.warning(f"{stronger} That count is what we share, and in so small a group the resting rate shows too.")
    rows = [
        Bar("Raw days", lead.raw, wording.times_in(lead.raw), RAW, (lead.raw_low, lead.raw_high)),
        _success(f"Plain noise, ε = {EPSILON:g} for one reading", noisy.lead, MUTED),
        _success(f"Synthetic days, ε = {EPSILON:g} for one minute", lead, SYNTHETIC),
    ]
    across = Axis("Picked out by their routine, with a 95% interval", (0, 1), "%")
    with right:
        chart = bars(rows, across, mark=(lead.chance, "guessing"), height=CHART_HEIGHT - 20)
        draw(chart, alt="How often the attacker picks people out of raw, noisy and synthetic days")
        st.caption(wording.CAVEAT)


def _success(name: str, result: AttackResult, colour: str) -> Bar:
    return Bar(name, result.success, wording.times_in(result.success), colour, (result.low, result.high))


def cost(tour: Tour) -> None:
    errors = {epsilon: tour.count_error(epsilon) for epsilon in COST_EPSILONS}
    _, right = slide(
        "This is what it costs",
        f"**Some accuracy.** The true count is {tour.raw.tachycardia_minutes()} minutes. At ε = {EPSILON:g} for one "
        f"minute, the synthetic count is off by {errors[EPSILON]:.1f} on average. A smaller ε protects more, and blurs "
        "the count more.\n\n**Every other question.** The times of day are made up. No one can study sleep, "
        "exercise or the length of episodes in this data, and recipients must be told so.",
    )
    rows = [
        Bar(f"ε = {epsilon:g} for one minute", error, f"off by {error:.1f}", SYNTHETIC if epsilon == EPSILON else MUTED)
        for epsilon, error in errors.items()
    ]
    with right:
        chart = bars(rows, Axis("Error in the day's tachycardia minutes"), height=CHART_HEIGHT - 20)
        draw(chart, alt="The error of the synthetic count at each ε")
        st.caption(f"Each bar is the average of {TRIALS} trials of the Time-blind generator on the same simulated day.")


def decision(tour: Tour) -> None:
    guarantee = tour.synthetic()[0].setting.guarantee(len(tour.selection.people))
    left, right = slide(
        "What a board decides",
        "1. **Is this count all that the study needs?**\n"
        "2. **Is the unit enough?** To cover whole people takes the New people generator, and a far larger group.\n"
        "3. **Is what stays exposed acceptable,** for these recipients?\n"
        "4. **How much ε in all,** for that unit? Every release adds to it.",
    )
    with left, st.container(horizontal=True):
        for name, label in (("explore", "Try it"), ("release", "Set a budget"), ("learn", "Learn more")):
            st.page_link(page_file(name), label=label, icon=":material/arrow_forward:")
    with right, st.container(border=True, gap="xsmall"):
        st.markdown(
            f"**Promised: {guarantee.headline}.** {odds_sentence(guarantee.epsilon, guarantee.unit, guarantee.delta)}"
        )
        st.markdown("**Not protected:**\n" + bullets(map(plain, guarantee.unprotected)))
