import pytest

from core.questions.columns import Column
from core.questions.groups import Groups


@pytest.mark.parametrize(
    ("name", "listed", "entries"),
    [
        ("Sex (1=M, 2=F)", "1, 2", ("1", "2")),
        ("Age", "<65, >=65", ("<65", ">=65")),
        ("a=b", "cut: 6.5, 4", ("4", "6.5")),
    ],
)
def test_an_equals_sign_in_a_heading_or_a_category_survives_storing(name, listed, entries):
    (column,) = Groups.of([Column.of(name, listed).text]).columns
    assert (column.name, column.entries) == (name, entries)
