import re

import pytest

from tests.support.pages import text_of
from ui.learn.contents import LESSONS


def test_every_lesson_answers_to_each_slider_at_both_ends(open_page):
    app = open_page("learn")
    for name in LESSONS:
        app.selectbox[0].set_value(name).run()
        assert app.select_slider or app.pills
        for number in range(len(app.select_slider)):
            low, high = (slide(app, number, end) for end in (0, -1))
            assert low != high or name in ("groups", "pate"), (name, number)  # there, two ends can read alike
            assert not re.search(r"\b(nan|inf|anonymous|safe|compliant)\b|\de[+-]\d", low + high)


def slide(app, number, end):
    slider = app.select_slider[number]
    shown = slider.options[end]
    value = float(shown.replace(",", "").rstrip("%")) / (100 if "%" in shown else 1)
    assert not slider.set_value(type(slider.value)(value)).run().exception
    return text_of(app) + "".join(table.value.to_csv() for table in app.table)


@pytest.mark.parametrize(
    ("years", "age", "finding"),
    [
        (1, 31, "reads off the diagnosis: arrhythmia"),
        (10, 31, "k = 2, l = 1.** k-anonymity fails"),
        (20, 31, "k = 4, l = 3.** l-diversity fails"),
        (20, 69, "4 diagnoses fit"),
        (40, 31, "tell a researcher nothing"),
    ],
)
def test_each_way_in_which_a_blurred_table_fails(open_page, years, age, finding):
    app = open_page("learn", lesson="2. Hiding in groups")
    app.select_slider[0].set_value(years)
    assert finding in text_of(app.select_slider[1].set_value(age).run())


def test_the_budget_refuses_and_new_noise_changes_the_answers(open_page):
    app = open_page("learn", lesson="6. The budget")
    assert "**over 99%** sure" in text_of(app)
    limited = text_of(next(toggle for toggle in app.toggle if "Stop at" in toggle.label).set_value(True).run())
    assert "**refused** the other 96 questions" in limited
    assert text_of(app.button[0].click().run()) != limited


def test_an_identifier_singles_out_everyone(open_page):
    app = open_page("learn", lesson="no such lesson")
    assert "**no one**" in text_of(app)
    assert "**everyone**" in text_of(app.pills[0].set_value(["Patient number"]).run())


def test_an_impossible_share_is_explained(open_page):
    app = open_page("learn", lesson="3. A coin toss")
    assert "No real share" not in text_of(app)
    slide(app, 0, 0)
    assert "No real share" in slide(app, 1, 0)
