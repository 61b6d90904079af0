import json

import pytest

import core
from core.cli import main
from core.data.datasets import Datasets
from core.errors import InputError
from core.importing.importer import Upload
from core.importing.people.match import id_column, match_people
from core.importing.people.table import read_people
from core.questions.columns import Column
from tests.support.exports import as_bytes, workbook

PEOPLE = ("001", "002", "003")
ABOUT = {"001": {"Sex": "F"}, "002": {"Sex": "M"}}
PLAIN = "subject,Sex,Name\n1,F,Secret\n2,M,Hidden\n9,F,Gone\n"
TABLES = {
    "plain": PLAIN,
    "semicolons in UTF-16": PLAIN.replace(",", ";").encode("utf-16"),
    "titles and blank rows": "Baseline,exported from the registry\n\n" + PLAIN.replace("\n2", "\n,,\n2"),
    "a spreadsheet's numbers": PLAIN.replace("1,", "1.0,").replace(",M,", ", M ,"),
    "ids under an unknown name, not first": "Sex,Lfd\nF,001\nM,002\n",
    "a blank cell": PLAIN + "3,,\n",
    "rows that agree": PLAIN + "1,F,Other\n2,,\n",
    "a note of several lines": PLAIN.replace("Secret", '"Seen twice,\nin May, and in June"'),
    "a workbook": workbook(Notes=[["Read", "me"], ["first", "please"]], B=[["Patient ID", "Sex"], [1, "F"], [2, "M"]]),
}


def matched(content, people=PEOPLE, kept=("Sex",)):
    table = read_people(Upload("people.dat", as_bytes(content)))
    return match_people(table, people, id_column(table, people), kept)


@pytest.mark.parametrize("name", TABLES)
def test_a_table_as_it_really_comes(name):
    assert matched(TABLES[name]).about == ABOUT


def test_both_sides_of_a_match_are_told():
    match = matched(PLAIN + ",M,\n1,F,\n")
    assert (match.without_row, match.unused_ids, match.rows_without_id) == (("003",), ("9",), 1)
    assert (match.respelled, match.repeated) == ({"001": "1", "002": "2"}, ("001",))
    assert match.sizes(Column.parse("sex=F,X")) == {"F": 1, "X": 0, "other": 2}


def test_a_category_of_a_handful_and_cells_that_fit_none_are_warned_against():
    people = tuple(map(str, range(11)))
    match = matched("id,Sex\n" + "".join(f"{name},{'FM'[int(name) % 2]}\n" for name in people), people)
    (unfit,), (few,) = (list(match.warnings(Column.parse(text))) for text in ("Sex=F", "Sex=F,M"))
    assert "5 filled cells in 'other': 'M'" in unfit
    assert "or fewer in 'M'." in few


def test_ids_that_are_alike_match_only_where_both_sides_spell_them_out():
    assert matched("id,Sex\n1,F\n01,M\n", ("1", "01")).about == {"1": {"Sex": "F"}, "01": {"Sex": "M"}}
    for content, people in (("id,Sex\n1,F\n", ("1", "01")), ("id,Sex\n1,F\n01,M\n", ("001",))):
        with pytest.raises(InputError, match="cannot be told apart"):
            matched(content, people)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (PLAIN + "1,M,\n", "'001'.*several rows.*'Sex'"),
        (PLAIN + "3,Smith,Jo,F\n", "'003' has more cells"),
        ('subject,Sex,Name\n9,F,"a\n1,F,b\n8,M,c"\n2,M,d\n', "hides the row of '1'"),
        (PLAIN.replace("Secret", '"Secret'), "quotation mark"),
        ("subject,Sex\n7,F\n", "'subject'.*--about-id"),
        ("Nr,Lfd,Sex\n1,2,F\n", "--about-id"),
        ("subject,Sex\n", "no rows"),
        (b"", "not a table of people"),
        (b"\xff\xd8\xff\xe0" + bytes(range(32)) * 9, "not a table of people"),
    ],
)
def test_what_could_be_misread_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        matched(content)


@pytest.fixture
def files(tmp_path):
    rows = (f"{name},2024-01-0{day} 10:00,70\n" for name in (*PEOPLE, "004") for day in (1, 2))
    (tmp_path / "hr.csv").write_text("id,time,hr\n" + "".join(rows))
    (tmp_path / "people.csv").write_text(PLAIN)
    return str(tmp_path / "hr.csv"), str(tmp_path / "people.csv")


def test_inspect_and_python_tell_the_match(files, capsys):
    assert main(["inspect", files[0], "--about", files[1], "--group", "sex=F,M", "--json"]) == 0
    about = json.loads(capsys.readouterr().out)["about"]
    assert (about["groups"], about["unused_ids"]) == ({"sex": {"F": 1, "M": 1, "other": 2}}, ["9"])
    assert core.read(files[0], about=files[1], group="Sex=F,M").attrs["about"] == ABOUT
    assert core.read(files[0], about=files[1]).attrs["about"]["001"] == {"Sex": "F", "Name": "Secret"}
    assert main(["inspect", files[0], "--about", files[1], "--group", "Age=cut:40"]) == 2
    assert main(["inspect", files[0], "--group", "Sex=F,M"]) == 2


def test_a_command_stores_the_named_columns_and_their_groups_and_nothing_else(files, ledger, workspace):
    assert main(["study", "create", "s", "--unit", "person", "--budget", "1"]) == 0
    question = ["--study", "s", "--question", "mean-rate", "--epsilon", "1", "--min-minutes", "0"]
    assert main(["ask", files[0], "--about", files[1], "--group", "Sex=F,M", *question]) == 0
    (dataset,) = Datasets(workspace).all()
    assert (dataset.about, dataset.groups) == (ABOUT, '["Sex=F,M"]')
    stored = b"".join(path.read_bytes() for path in workspace.root.rglob("*") if path.is_file())
    assert [word for word in (b"Secret", b"Hidden", b"Gone") if word in stored] == []

    assert main(["study", "withdraw", "s", "001"]) == 0
    (rest,) = Datasets(workspace).all()
    assert (rest.about, rest.groups) == ({"002": ABOUT["002"]}, dataset.groups)


def grouped(cells, declared, decimal_mark=None):
    text = "id;X\n" + "".join(f"p{place};{cell}\n" for place, cell in enumerate(cells))
    people, column = [f"p{place}" for place in range(len(cells))], Column.parse(declared)
    match = match_people(read_people(Upload("a.csv", text.encode())), people, "id", ["X"])
    match = match.settled([column], decimal_mark)
    return match, column, list(match.sizes(column).values())


@pytest.mark.parametrize(
    ("cells", "mark"), [(["7,500", "12,000", "900"], "point"), (["7.500", "12.000", "900"], "comma")]
)
def test_a_mark_that_may_group_thousands_is_a_question(cells, mark):
    with pytest.raises(InputError, match=r'7500 or 7\.5.*--decimal-mark "point"'):
        grouped(cells, "X=cut:5000,10000")
    match, _, sizes = grouped(cells, "X=cut:5000,10000", mark)
    assert sizes == [1, 1, 1, 0]
    assert mark in match.choices[-1]
    assert grouped(["5,6", "23.456"], "X=cut:5.7")[2] == [1, 1, 0]


def test_codes_are_pointed_out_and_missing_outside_a_declared_range():
    ages = ["25", "47", "71", "99", "999", "−99"]
    match, column, _ = grouped(ages, "X=cut:40,60")
    assert "holds -99, 999," in match.codes(column).replace(" and", ",")
    match, column, sizes = grouped(ages, "X=18:110,cut:40,60")
    assert (sizes, match.codes(column), Column.parse(column.text)) == ([1, 1, 2, 2], "", column)
    match, column, _ = grouped(["3000", "9999", "14000"], "X=cut:5000")
    assert not match.codes(column)


def test_cut_points_that_may_be_one_decimal_show_their_groups():
    match, column, _ = grouped(["5,2", "6,1"], "X=cut:5,7")
    assert any("under 5; 5 to under 7; 7 or more" in warning for warning in match.warnings(column))
    with pytest.raises(InputError, match="only separates"):
        Column.parse("X=cut:5,000")
