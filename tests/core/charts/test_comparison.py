import numpy as np
import pytest

from core.charts.comparison import FIGURES
from core.charts.comparison.export import render
from core.charts.comparison.view import PICK, View, picked
from core.comparisons.recommendation import recommend
from core.comparisons.scoring import Results
from core.evaluation.criteria import Criteria
from core.evaluation.scores import Scoring
from core.privacy.units import Unit
from tests.support.comparisons import attack_report, outcome


def panels(name, *outcomes, **view):
    return FIGURES[name].panels(View(results=Results(outcomes=list(outcomes), raw={}, scoring=Scoring()), **view))


@pytest.mark.parametrize(
    ("name", "table"), [("tu-boxes", "boxes"), ("tu-scatter", "runs"), ("ratio", "means"), ("runtime", "means")]
)
def test_units_never_share_an_axis_of_epsilon(name, table):
    by_minute = [outcome("timeblind", 1, [90]), outcome("mwem", 1, [90], unit="minute")]
    drawn = panels(name, *by_minute, outcome("dpctgan", 1, [90]))
    assert [set(panel.figure.tables[table]["series"]) for panel in drawn] == [{"Time-blind", "MWEM"}, {"DP-CTGAN"}]
    assert ["ε per minute" in str(panel.figure.layout) for panel in drawn] == [True, False]


def test_boxes_of_an_individual_leave_outliers_beyond_the_whiskers():
    runs = [[100, each, 100] for each in (10, 80, 84, 88, 92)]
    (panel,) = panels("tu-boxes", outcome("timeblind", 0.5, runs), individuals={1: "Bert"})
    (box,) = panel.figure.tables["boxes"][["least", "lower", "median", "upper", "most"]].to_numpy()
    assert box == pytest.approx([0.8, 0.8, 0.84, 0.88, 0.92])
    assert (panel.title, panel.column) == ("Bert", 1)
    assert picked(panel.figure.tables["runs"][PICK][3]) == ("timeblind", 0.5, 3)


def test_the_optimum_of_the_ratio_is_marked():
    (panel,) = panels("ratio", *(outcome("timeblind", e, [m, m + 2]) for e, m in ((1, 50), (2, 95), (5, 70))))
    assert panel.figure.tables["best"][["epsilon", "value"]].to_numpy() == pytest.approx(np.array([[2, 0.73]]))


def test_the_frontier_joins_undominated_settings_and_keeps_groups_apart():
    def attacked(name, epsilon, minutes, success):
        return outcome(name, epsilon, [minutes] * 5, attack=attack_report(combined=(success, success + 0.1)))

    outcomes = [attacked("timeblind", 1, 85, 0.3), attacked("timeblind", 2, 95, 0.4), attacked("mwem", 3, 90, 0.9)]
    outcomes += [outcome("timeblind", 5, [100] * 5), attacked("patients", 1, 99, 0.5)]
    advice = recommend(outcomes, Unit.MINUTE, Criteria(min_tu=0.8))
    people, group = (panel.figure.tables for panel in panels("frontier-attack", *outcomes, recommendation=advice))
    assert [people[name]["epsilon"].tolist() for name in ("marks", "front", "chosen")] == [[1, 2, 3], [1, 2], [1]]
    assert group["marks"]["series"].tolist() == ["New people who answer your questions, ε per person"]


def test_an_id_stays_text_in_the_svg():
    drawn = panels("tu-boxes", outcome("timeblind", 1, [90]), individuals={0: "<script>&\x07"})
    svg, png = render("Title", "Caption", drawn, 1)
    assert "&lt;script&gt;&amp;?" in svg
    assert png.startswith(b"\x89PNG")
