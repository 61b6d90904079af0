import argparse

import pytest

from core.cli.inputs import add_read_arguments, read_inputs
from core.errors import InputError
from tests.support.exports import rows

TABLE = "device_id,time_utc,ts,hr,pulse\nd1,01/02/2024 10:00,1706709909,70,80\nd2,01/02/2024 10:01,1706709919,71,81\n"


def read(path, *flags):
    parser = argparse.ArgumentParser()
    add_read_arguments(parser)
    return read_inputs([path], parser.parse_args(flags))


def test_each_message_names_a_flag_that_settles_it(tmp_path, capsys):
    (tmp_path / "a.csv").write_text(TABLE)
    answers = {"--rate-column": "pulse", "--time-column": "time_utc", "--date-order": "day-first"}
    flags = ["--timezone", "Europe/Berlin", "--person-id", "007"]
    for flag, answer in (answers | {"--person-column": "none"}).items():
        with pytest.raises(InputError, match=f'{flag} "{answer}"'):
            read(tmp_path / "a.csv", *flags)
        flags += [flag, answer]
    assert rows(read(tmp_path / "a.csv", *flags))[0] == ("007", "2024-02-01 11:00:00", 80)
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "Read 2 readings" in printed.err
    assert "Europe/Berlin" in printed.err
