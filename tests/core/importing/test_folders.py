from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.importing.importer import Upload, read_files
from tests.support.exports import DEVICES, load, load_all, notes, zipped

ONE = "time,hr\n2024-01-31 10:00:05,70\n"
TAKEOUT = "Takeout/Fitbit/Global Export Data/heart_rate-2024-01-3"


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content)
    return root


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        (["007.csv", "008.csv"], ("007", "008")),
        (["alice.csv", "bob/hr.csv"], ("alice", "bob")),
        (["P01_hr_2024-01-30.csv", "P01_hr_2024-01-31 (1).csv", "heart_rate_P02.csv"], ("P01", "P02")),
        (["P01/day1.csv", "P01/day2.csv", "P02/day1.csv"], ("P01", "P02")),
        (["P01/chest.csv", "P01/wrist.csv", "P02/chest.csv"], ("P01", "P02")),
        (["site A/P01.csv", "site A/P02.csv", "north/P03.csv"], ("P01", "P02", "P03")),
        ([f"P01/{TAKEOUT}0.json", f"P01/{TAKEOUT}1.json", f"P02/{TAKEOUT}0.json"], ("P01", "P02")),
        (["2022484408_heartrate_seconds_20160401_20160501.csv"], ("2022484408",)),
        (["march/11_heartrate_1min.csv", "march/12_heartrate_1min.csv", "may/11_heartrate_1min.csv"], ("11", "12")),
        (["baseline/P01/hr.csv", "baseline/P02/hr.csv", "later/P01/hr.csv"], ("P01", "P02")),
        (["ann/misc/hr.csv", "bo/misc/hr.csv"], ("ann", "bo")),
        (["ann/chest/hr.csv", "ann/wrist/hr.csv", "bo/chest/hr.csv"], ("ann", "bo")),
        (["north/ann/hr.csv", "north/bo/hr.csv", "south/cy/hr.csv", "south/al/hr.csv"], ("al", "ann", "bo", "cy")),
        (["A7/MyFitbitData/JoExample/Physical Activity_GoogleData/heart_rate.csv", "B8/hr.csv"], ("A7", "B8")),
        (["P01/chest.csv", "P01/wrist.csv"], ("P01",)),
        (["HR.csv"], ("study",)),
    ],
)
def test_people_are_named_alike_in_a_folder_and_in_its_zip(tmp_path, names, ids):
    files = dict.fromkeys(names, ONE)
    for imported in (read_files([write(tmp_path / "study", files)]), load(zipped(files), "study.zip")):
        assert imported.readings.ids == imported.ids_from_file_names == ids


def test_files_given_one_by_one_are_named_as_in_their_folder(tmp_path):
    names = ["ann/HR.csv", "bo/apple_health_export/Ausfuhr.xml", "cy.csv"]
    folder = write(tmp_path / "study", dict.fromkeys(names, ONE))
    assert read_files([folder / name for name in names[:2]]).readings.ids == ("ann", "bo")
    assert read_files([folder / name for name in names]).readings.ids == ("ann", "bo", "cy")
    assert read_files([folder / names[0]]).readings.ids == ("ann",)


def test_a_workouts_name_is_not_a_person():
    files = dict.fromkeys(("study/ann/A1.tcx", "study/ann/A2.tcx", "study/bo/B7.tcx"), DEVICES["tcx"])
    assert load_all(files).readings.ids == ("ann", "bo")
    serials = dict.fromkeys(("ann/activities/1234567890.fit", "ann/activities/9A3F1234.FIT"), DEVICES["fit"])
    assert load_all(serials).readings.ids == ("ann",)


def test_the_steward_can_overrule_the_naming():
    files = dict.fromkeys(["north/ann.csv", "north/bo.csv", "south/cy.csv"], ONE)
    assert load_all(files, id_from="file").readings.ids == ("ann", "bo", "cy")
    assert load_all(files, id_from="folder").readings.ids == ("north", "south")
    named = load_all(files, person_id="007")
    assert (named.readings.ids, named.ids_from_file_names) == (("007",), ())


def test_loose_uploads():
    daily = {f"heart_rate-2024-01-{day}.json": DEVICES["fitbit export"] for day in (30, 31)}
    assert load_all(daily).readings.ids == ("heart_rate",)
    namesakes = [Upload("HR.csv", content.encode()) for content in (ONE, ONE.replace("70", "80"), ONE)]
    assert read_files(namesakes).readings.ids == ("HR", "HR (2)")


def test_a_bad_file_is_named_and_the_rest_load(tmp_path):
    folder = write(tmp_path / "study", {"P1.csv": ONE, "P2.csv": "", "P3.json": '{"resourceType": ', ".hidden": "x"})
    (folder / "P4.zip").write_bytes(zipped({"hr.csv": ONE})[:-30])
    (folder / "P5.csv").symlink_to(folder / "gone.csv")
    (folder / "loop").symlink_to(folder)
    imported = read_files([folder])
    assert imported.readings.ids == ("P1",)
    failed = [note.split()[2] for note in imported.notes if note.startswith("Not read")]
    assert failed == ["study/P2.csv.", "study/P3.json.", "study/P4.zip.", "study/P5.csv."]


def test_nothing_to_read(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read_files([tmp_path / "missing.csv"])
    with pytest.raises(InputError, match="folder is empty"):
        read_files([tmp_path])
    with pytest.raises(InputError, match=r"2 files.*\na\.csv: .*empty"):
        load_all({"a.csv": "", "b.txt": "Dear steward"})


entries = st.lists(
    st.tuples(st.sampled_from("ab"), st.sampled_from([0, 0, 0, 60, 60, 7]), st.integers(70, 71)), min_size=1
)


@given(st.lists(entries, min_size=1, max_size=4))
def test_repeats_against_a_slow_obvious_count(files):
    expected = Counter()
    for file in files:
        for own in ([row for row in file if row[0] == name] for name in "ab"):
            expected |= Counter(own if all(second % 60 == 0 for _, second, _ in own) else set(own))
    tables = ("id,time,hr\n" + "".join(f"{n},{1_706_709_900 + s},{r}\n" for n, s, r in file) for file in files)
    imported = load_all({f"{number}.csv": table for number, table in enumerate(tables)})
    read = imported.readings
    found = zip((read.ids[person] for person in read.person), read.second - 1_706_709_900, read.rate, strict=True)
    assert Counter(found) == expected
    assert sum(file.dropped.total() for file in imported.files) == sum(map(len, files)) - expected.total()


def test_an_export_with_an_offset_repeats_one_without():
    imported = load_all({"P1/a.csv": ONE, "P1/b.csv": ONE.replace(":05", ":05+01:00")}, id_from="folder")
    assert "1 that repeat" in notes(imported)


def test_progress_rises_and_can_cancel(monkeypatch):
    ticks = iter(range(10**6))
    monkeypatch.setattr("core.importing.meter.monotonic", lambda: next(ticks))
    files = [Upload(f"P{number}.csv", (ONE + ONE[8:] * 9000).encode()) for number in range(3)]
    shares = []
    read_files(files, progress=lambda share, file: shares.append(share))
    assert shares == sorted(shares)
    assert shares[0] < 0.4
    assert shares[-1] == 1

    def cancel(share, file):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        read_files(files, progress=cancel)
