import argparse
import inspect

import pandas as pd
import pytest

import core
from core.cli.inputs import add_read_arguments


@pytest.mark.parametrize(
    ("table", "message"),
    [({"Id": [1], "Rate": [70]}, "no column Unix_Min"), ({"Id": [1], "Rate": [None], "Unix_Min": [5]}, "empty")],
)
def test_a_bad_table_raises_our_error(table, message):
    with pytest.raises(core.PulseveilError, match=message):
        core.score(pd.DataFrame(table), pd.DataFrame(table))


def test_read_takes_every_reading_flag_of_the_command(tmp_path):
    parser = argparse.ArgumentParser()
    add_read_arguments(parser)
    flags = set(vars(parser.parse_args([]))) - {"daily", "wear_column", "request_facts"}  # its table is of heart rates
    assert flags == set(inspect.signature(core.read).parameters) - {"paths"}
    (tmp_path / "a.csv").write_text("time,hr,pulse\n01/02/2024 00:00,70,80\n")
    table = core.read(tmp_path / "a.csv", date_order="day-first", rate_column="pulse", person_id="007")
    assert table.to_numpy().tolist() == [["007", 80, 19_754 * 1440]]


def test_a_frames_ids_read_as_a_files_do():
    table = pd.DataFrame({"Id": [101, 101], "Rate": [70, 80], "Unix_Min": [5, 6]})
    (person,) = core.score(table.astype(float), table, people=[101.0])["people"]
    assert (person["id"], person["tp"]) == ("101", 0)
