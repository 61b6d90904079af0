"""Numbers and dates in the table of people."""

import json

import pandas as pd
import pytest

from core.cli import main
from core.data.datasets import Datasets
from core.errors import InputError
from core.importing.importer import Upload, add_people
from core.questions.groups import Groups, stated_columns
from tests.support.daily import daily_table
from tests.support.exports import load, notes


def with_column(cells, *, covariate=None, mark=None, order=None):
    imported = load("id,day,steps\n" + "".join(f"p{place},1,9\n" for place in range(len(cells))))
    table = "id;X;Secret\n" + "".join(f"p{place};{cell};s\n" for place, cell in enumerate(cells))
    columns = stated_columns((), [covariate] if covariate else (), None if covariate else "X")
    imported = add_people(imported, Upload("people.csv", table.encode()), columns, None, mark, date_order=order)
    return imported, [own for _, own in sorted(imported.readings.about.items())]


def test_dates_in_any_spelling_are_stored_in_one():
    imported, about = with_column(["13/02/2024", "01/03/2024 10:30", "2 Mar 2024", "45354", "-3", "unknown"])
    assert about == [{"X": each} for each in ("2024-02-13", "2024-03-01", "2024-03-02", "2024-03-03", "-3")]
    assert any("no date" in note and "p5" in note for note in imported.notes)
    assert any("day first" in each for each in imported.reading_choices)


def test_dates_that_fit_both_orders_are_a_question():
    with pytest.raises(InputError, match="--date-order"):
        with_column(["01/02/2024"])
    assert with_column(["01/02/2024"], order="month-first")[1] == [{"X": "2024-01-02"}]


def test_a_number_is_settled_counted_and_makes_no_groups():
    with pytest.raises(InputError, match="--decimal-mark"):
        with_column(["7.500"], covariate="X=0:50000")
    imported, about = with_column(["7.500", "99999", ""], covariate="X=0:50000", mark="comma")
    assert about == [{"X": "7500"}, {"X": "99999"}]
    assert "with a value: 1; missing: 2" in notes(imported)
    assert any("'99999'" in note and "range" in note for note in imported.notes)
    assert Groups.among(imported.groups) == Groups()


def test_a_study_declares_its_covariate_and_event_once_and_stores_nothing_else(workspace, tmp_path, capsys):
    days, file, about = daily_table(80), tmp_path / "days.csv", tmp_path / "people.csv"
    age = 20 + days["id"].str[1:].astype(int) // 2
    start = pd.Timestamp("2024-02-10") + pd.to_timedelta(age % 5, "D")
    date = (start + pd.to_timedelta(days["day"] - 8, "D")).dt.strftime("%Y-%m-%d")
    days.assign(date=date, steps=9000 + 100 * age + 2000 * (days["day"] >= 8))[["id", "date", "steps"]].to_csv(
        file, index=False
    )
    people = days.assign(Age=age, Start=start.dt.strftime("%d/%m/%Y"), Name="Secret")
    people[["id", "Age", "Start", "Name"]].drop_duplicates().to_csv(about, index=False)
    asked = ["--model", "steps~Age", "--changes", "steps:-7..-1:0..6", "--covariate", "Age=18:90", "--event", "Start"]
    assert main(["plan", "--count", "80", "--epsilon", "3", *asked]) == 0
    assert main(["study", "create", "s", "--unit", "person", "--budget", "200", *asked]) == 0
    capsys.readouterr()
    assert main(["ask", str(file), "--about", str(about), "--study", "s", "--epsilon", "100", *asked, "--json"]) == 0
    found = {
        (each["measure"], each["statistic"]): each["value"] for each in json.loads(capsys.readouterr().out)["estimates"]
    }
    assert (found["steps_change", "mean"], found["steps~Age", "slope"]) == pytest.approx((2000, 100), rel=0.1)
    assert main(["study", "withdraw", "s", "p1"]) == 0
    (dataset,) = Datasets(workspace).all()
    assert (dataset.about["p0"], "p1" in dataset.about) == ({"Age": "20", "Start": "2024-02-10"}, False)
