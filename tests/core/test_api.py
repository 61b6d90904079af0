import re

import pandas as pd
import pytest

import core
from tests.support.browser import ROOT


def test_the_documented_example_runs(monkeypatch, capsys):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "cli.md").read_text(), re.DOTALL)
    monkeypatch.chdir(ROOT)
    exec(example.replace("from pulseveil import core", "import core"), {})
    unit, *people = capsys.readouterr().out.splitlines()
    assert unit == "1.0 minute"
    assert [line.split()[0] for line in people] == ["sim-1", "sim-2", "sim-3", "sim-4"]
    assert all(float(line.split()[2]) > 0.7 for line in people)


@pytest.mark.parametrize(
    ("table", "message"),
    [({"Id": [1], "Rate": [70]}, "no column Unix_Min"), ({"Id": [1], "Rate": [None], "Unix_Min": [5]}, "empty")],
)
def test_a_bad_table_raises_our_error(table, message):
    with pytest.raises(core.PulseveilError, match=message):
        core.score(pd.DataFrame(table), pd.DataFrame(table))
