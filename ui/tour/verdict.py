"""The last three steps: what an attacker still manages, what the researcher gets, and what is left to decide."""

import streamlit as st

from core.charts.lessons import Axis, Bar, bars
from core.charts.theme import MUTED, RAW, SYNTHETIC
from core.data.simulator.people import DIAGNOSIS_BPM
from core.evaluation.attacks import wording
from core.evaluation.attacks.results import AttackResult
from core.privacy.guarantee import guesses_text
from core.questions.planner import typical
from core.questions.wording import amount

from ..shell.navigation import page_file
from ..widgets.charts import draw
from ..widgets.guarantee_view import guarantee_details
from ..widgets.slides import slide
from ..widgets.text import text_table
from .plan import CHART_HEIGHT, DIAGNOSIS, EPSILON, Tour

_CHOICES = (0.5, 1.0, EPSILON, 3.0)


def attack(tour: Tour) -> None:
    noisy, new = map(tour.report, tour.attacks)
    _, right = slide(
        "We tried to find people",
        f"**Plain noise.** {wording.headline(noisy.lead)}\n\n**New people.** {wording.summary(new)}",
    )
    with right:
        _attack_bars("Plain noise", noisy.lead, MUTED, f"Picked out among {noisy.people} people")
        _attack_bars("New people", new.lead, SYNTHETIC, f"Told who took part, among {new.people}")
        st.caption(wording.CAVEAT)


def _attack_bars(name: str, result: AttackResult, colour: str, title: str) -> None:
    rows = [
        Bar("Raw data", result.raw, f"{result.raw:.0%}", RAW, (result.raw_low, result.raw_high)),
        Bar(name, result.success, f"{result.success:.0%}", colour, (result.low, result.high)),
    ]
    chart = bars(rows, Axis(title, (0, 1), "%"), mark=(result.chance, "guessing"), height=CHART_HEIGHT // 2 + 10)
    draw(chart, alt=f"{title}: raw data against {name.lower()}")


def answer(tour: Tour) -> None:
    estimates, (control, ill) = tour.synthesis(tour.patients).estimates, DIAGNOSIS.values
    found = next(each for each in estimates if each.statistic == "difference")
    value, low, high = -(found.value or 0), -found.high, -found.low
    _, right = slide(
        "The researcher still gets the answer" if low > 0 else "The researcher gets an honest interval",
        f"*Is the resting rate higher with {ill.lower()}?* The release says by **{value:.1f} bpm**, with a 95% "
        f"interval of {low:.1f} to {high:.1f} that covers noise and sampling. The simulator's true difference is "
        f"{DIAGNOSIS_BPM:g}.\n\n**The cost:** a wider interval, and all that was not asked for is invented.",
    )
    rows = [
        Bar("The simulated truth", DIAGNOSIS_BPM, f"{DIAGNOSIS_BPM:g} bpm", RAW),
        Bar("From the release", value, f"{value:.1f} bpm", SYNTHETIC, (low, high)),
    ]
    across = Axis(f"Resting rate: {ill} minus {control} (bpm)", (min(low, 0), max(high, DIAGNOSIS_BPM) + 2))
    with right:
        draw(bars(rows, across, height=CHART_HEIGHT - 120), alt="The true difference, and the released one")
        questions = tour.patients.setting.request
        assert questions
        detectable = typical(questions, len(tour.group.people), EPSILON)[-1]["detectable"]
        st.caption(f"This is one trial. At ε = {EPSILON:g}, four in five find a difference of {detectable:.1f} bpm.")


def decision(tour: Tour) -> None:
    setting, people = tour.patients.setting, len(tour.group.people)
    assert setting.request
    left, right = slide(
        "What a board decides",
        "1. **Is this question all that the study needs?**\n"
        "2. **Which ε** answers it well enough?\n"
        "3. **Are those odds acceptable,** for these recipients?\n"
        "4. **How much ε in all?** Every release adds to it.\n\nThen approve, set conditions, or reject.",
    )
    with left, st.container(horizontal=True):
        for name, label in (("explore", "Try it"), ("request", "Start a release"), ("learn", "Learn more")):
            st.page_link(page_file(name), label=label, icon=":material/arrow_forward:")
    planned = {epsilon: typical(setting.request, people, epsilon)[-1] for epsilon in _CHOICES}
    with right:
        text_table(
            ["ε for one whole person", "Each group's resting rate", "Right guesses in 100 on who took part"],
            (
                [f"{e:g}", f"±{amount(each['within'], 'bpm')}" if each["within"] else "no figure", guesses_text(e)]
                for e, each in planned.items()
            ),
        )
        st.caption("A coin gets 50.")
        with st.expander("What is not protected"):
            guarantee_details(setting, setting.guarantee(people))
