import gzip
import io
import zipfile
from datetime import datetime

import pytest

from core import limits
from core.errors import InputError
from core.importing.importer import read_files
from core.importing.problems import RefusalError
from tests.support import exports as made
from tests.support.exports import DEVICES, load, load_all, zipped

TABLE = "id,time,hr\n" + "".join(f"p{number % 5},2024-01-31 10:00:{number:02d},70\n" for number in range(20))


@pytest.mark.parametrize(
    ("limit", "enough", "content", "message"),
    [
        ("ROWS", 20, TABLE, "19 rows"),
        ("ROWS", 2, DEVICES["fitbit export"], "1 rows"),
        ("ROWS", 2, made.parquet({"time": ["2024-01-31 10:00"] * 2, "hr": [70, 70]}), "1 rows"),
        ("PEOPLE", 5, TABLE, "4 people"),
        ("PEOPLE", 2, zipped({"P2.csv": DEVICES["oura"], "P3.csv": DEVICES["oura"]}), "1 people"),
        ("FILES", 3, zipped({"a.csv": TABLE, "b.csv": TABLE}), "2 files"),
        ("COLUMNS", 3, TABLE, "2 columns"),
        ("UNPACKED_BYTES", len(TABLE), zipped({"a.csv": TABLE}), "unpack to over"),
        ("ARCHIVE_DEPTH", 3, zipped({"a.zip": zipped({"b.gz": gzip.compress(TABLE.encode())})}), "nested over 2"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_limit_admits_its_value_and_refuses_one_more(monkeypatch, limit, enough, content, message):
    monkeypatch.setattr(limits, limit, enough)
    assert len(load(content).readings)
    monkeypatch.setattr(limits, limit, enough - 1)
    with pytest.raises(InputError, match=message):
        load(content)


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: zipped({"a.csv": content})])
def test_a_bomb_is_refused_and_the_rest_load(monkeypatch, pack):
    monkeypatch.setattr(limits, "PACKING_RATIO_FROM_BYTES", limits.MEGABYTE)
    imported = load_all({"good.csv": TABLE, "bomb": pack(DEVICES["oura"].encode() + b"\n" * 3 * limits.MEGABYTE)})
    assert any(note.startswith("Not read: bomb") and "500 times" in note for note in imported.notes)


def test_a_limit_on_the_whole_import_never_gives_part_of_it(monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 30)
    with pytest.raises(RefusalError, match=r"b\.csv: There are over 30 rows"):
        load(zipped({"a.csv": TABLE, "b.csv": TABLE}))


def test_a_table_far_past_the_limit_is_refused_before_a_row_is_parsed(monkeypatch):
    long = TABLE + TABLE.partition("\n")[2] * 999
    monkeypatch.setattr(limits, "ROWS", 20_000)
    assert len(load(long).readings) == 20
    monkeypatch.setattr(limits, "ROWS", 9_000)
    monkeypatch.setattr("core.importing.formats.delimited.Delimited._regular", None)
    with pytest.raises(RefusalError, match="over 9,000 rows"):
        load(long)


def test_an_endless_line_or_document(monkeypatch):
    with pytest.raises(InputError, match="line is longer"):
        load(TABLE + "x" * 5 * limits.MEGABYTE)
    monkeypatch.setattr("core.importing.parsing.json_documents.CHUNK", 50)
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 100)
    with pytest.raises(InputError, match="JSON document"):
        load(DEVICES["fhir"])


def test_a_cell_in_a_sheets_far_corner_is_refused_before_it_is_allocated():
    book = made.workbook(A=[["time", "hr"], [datetime(2024, 1, 31, 9), 70]])
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        parts = {name: archive.read(name).replace(b'r="B2"', b'r="XFD1048576"') for name in archive.namelist()}
    with pytest.raises(InputError, match="stray cells"):
        load(zipped(parts))


@pytest.mark.parametrize("device", ["apple", "gpx"])
def test_entities_are_never_expanded(tmp_path, device):
    (tmp_path / "value").write_text("70")
    body = DEVICES[device].split("?>")[-1].replace("70", "&e;")
    for definition in ('"70"', f'SYSTEM "{(tmp_path / "value").as_uri()}"'):
        with pytest.raises(InputError, match="entities"):
            load(f"<!DOCTYPE x [<!ENTITY e {definition}>]>{body}")


@pytest.mark.parametrize("content", ["<gpx>" + "<a>" * 500, '{"resourceType":' + "[" * 100_000], ids=["xml", "json"])
def test_deep_nesting(content):
    with pytest.raises(InputError, match="nested"):
        load(content)


def test_a_zip_writes_nothing_to_the_paths_that_it_names(tmp_path, monkeypatch):
    folder = tmp_path / "inner"
    folder.mkdir()
    monkeypatch.chdir(folder)
    (folder / "a.zip").write_bytes(zipped({"../up.csv": TABLE, f"{tmp_path}/absolute.csv": TABLE}))
    assert len(read_files([folder / "a.zip"]).readings) == 20
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.zip", "inner"]
