import re
import threading
from pathlib import Path

import pytest

from core import limits
from core.charts.wear import days_worn, hours_worn
from core.data.curves import single_day_curves
from core.data.datasets import Datasets
from core.data.days import DaySummary
from core.data.readings import Readings
from core.errors import InputError
from core.studies.withdrawal.withdrawing import withdraw
from tests.support.exports import DEVICES, as_bytes, load_all, zipped
from tests.support.pages import run_until, text_of
from tests.support.studies import IDS, as_csv, group, new_study, release, timeblind
from ui.shell import importing

TABLE = "participant,time,hr\n" + "".join(
    f"{name},2024-01-{day} 10:00:05,{rate}\n"
    for name, day, rate in [("wearer-x", 30, 70), ("wearer-x", 31, 71), ("wearer-y", 31, 72), ("wearer-y", 31, 300)]
)
KEEP = "Keep these groups and go on"


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception, app.exception
    return app


def upload(app, files):
    app.file_uploader[0].set_value([(name, as_bytes(content), "text/csv") for name, content in files.items()]).run()
    return press(app, "Load")


def control(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def import_of(app):
    return importing._JOBS[app.session_state["choices"]["loading"]]


def real(workspace):
    return [dataset for dataset in Datasets(workspace).all() if not dataset.simulated]


def test_an_upload_is_reported_chosen_and_not_kept(open_page, workspace):
    app = run_until(upload(open_page("data"), {"*study*.csv": TABLE, "bad.csv": b""}), "Read 3 readings of 2 people")
    assert "1 with an implausible rate" in text_of(app)
    assert "Not read: bad.csv. The file is empty" in text_of(app)
    assert r"\*study\*" in "".join(element.value for element in app.markdown)
    (dataset,) = real(workspace)
    assert control(app.selectbox, "Dataset").value == dataset.hash[:12]
    assert not app.file_uploader[0].value
    assert not [path for path in workspace.root.rglob("*") if path.is_file() and b"10:00:05" in path.read_bytes()]

    control(app.selectbox, "Day").select("2024-01-30").run()
    assert "one day of **1 person**" in text_of(app)
    assert re.search(r"Left out.*2024-01-30.*wearer-y", text_of(app))
    run_until(upload(app, {"again.csv": TABLE}), "already had these readings")


def test_questions_are_asked_with_a_preview_before_anything_is_stored(open_page, workspace):
    app = upload(open_page("data"), {"P1.csv": "time (UTC),hr\n01/02/2024 23:30,70\n"})
    run_until(app, "Does the day or the month come first?")
    assert app.dataframe[0].value.to_numpy().tolist() == [["01/02/2024 23:30", "70"]]
    app.radio[0].set_value("day-first").run()
    run_until(press(app, "Continue"), "Where did the wearers live?")
    assert real(workspace) == []
    app.selectbox(key="zone_answer").select("Europe/Berlin").run()
    run_until(press(app, "Continue"), "put on the clock of Europe/Berlin")
    assert real(workspace)[0].readings().second.tolist() == [1_706_833_800]  # 2024-02-02 00:30


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "The file is empty"), ("Id,Rate\n1,70\n", "The time column is missing")]
)
def test_bad_input_is_a_message_without_flags(open_page, workspace, content, cause):
    app = run_until(upload(open_page("data"), {"a.csv": content}), cause)
    assert "--" not in text_of(app)
    assert real(workspace) == []


def test_uploads_past_the_limit_are_refused(open_page, monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", limits.MEGABYTE)
    app = open_page("data")
    assert "the most for one upload" in text_of(upload(app, dict.fromkeys(["a.csv", "b.csv"], TABLE * 5000)))


def test_a_long_import_shows_progress_and_can_be_cancelled(open_page, workspace, monkeypatch):
    from ui.data import import_job

    read_files, go_on = import_job.read_files, threading.Event()
    monkeypatch.setattr(import_job, "read_files", lambda *arguments: go_on.wait(60) and read_files(*arguments))
    app = upload(open_page("data"), {"a.csv": TABLE})
    job = import_of(app)
    assert app.get("progress")
    press(app, "Cancel")
    go_on.set()
    job.wait(60)
    assert real(workspace) == []
    assert app.run().file_uploader


def test_a_path_is_offered_on_this_machine_alone(open_page, tmp_path, monkeypatch):
    (tmp_path / "P7").mkdir()
    (tmp_path / "P7" / "hr.csv").write_text(DEVICES["zepp"])
    app = open_page("data")
    app.button_group(key="way").set_value("Path").run()
    app.text_input[0].set_value(f'"{tmp_path / "P7"}"')
    run_until(press(app, "Load"), "named after the file or folder: P7")
    monkeypatch.setattr("ui.shell.guard.require_access", lambda: "steward@example.org")
    assert open_page("data").button_group(key="way").options == ["Files", "Folder"]


def test_the_simulated_cohort_is_one_click_away(open_page):
    assert "Simulated · 200 people" in text_of(press(open_page("data"), "Add 200 simulated people"))


def test_the_wear_charts_tell_chosen_valid_and_short_days_apart():
    days = [DaySummary("a", 19_000 + number, 1, minutes, 0) for number, minutes in ((0, 599), (2, 600), (3, 900))]
    table = days_worn({"A": days}, [("a", 19_003)], 600, dates=False).tables["days"]
    assert table[["day", "state"]].to_numpy().tolist() == [[1, "Too short"], [3, "Valid"], [4, "Chosen"]]
    curves = single_day_curves(Readings.from_columns("aaa", [600, 900, 6000], [70, 70, 70]))
    assert hours_worn(curves).tables["spells"][["minute", "end"]].to_numpy().tolist() == [[10, 16], [100, 101]]


def test_files_are_shown_with_their_people_before_anything_is_stored(open_page, workspace):
    files = {"anna.zip": zipped(dict.fromkeys(["sup.csv", "indoor.csv"], DEVICES["zepp"]))}
    app = run_until(upload(open_page("data"), files), "2 files of 2 people")
    assert real(workspace) == []
    run_until(press(app, "Continue"), "Read 4 readings of 2 people")
    corrected = (("anna.zip/sup.csv", "anna"), ("anna.zip/indoor.csv", "anna"))
    assert load_all(files, file_people=corrected).readings.ids == ("anna",)


def test_an_unfinished_import_keeps_its_corrections_through_a_reload_and_doubts_a_change_of_case(open_page, workspace):
    files = {"ward.zip": zipped(dict.fromkeys(["sup.csv", "indoor.csv"], DEVICES["zepp"]))}
    job = import_of(run_until(upload(open_page("data"), files), "2 files of 2 people"))
    job.corrected_people = dict(zip(job.file_people, ("anna", "Anna"), strict=True))
    app = open_page("data", loading=job.id)
    assert any("anna and Anna" in warning.value for warning in app.warning)
    assert control(app.button, "Continue").disabled
    job.corrected_people = dict.fromkeys(job.file_people, "anna")
    run_until(press(open_page("data", loading=job.id), "Continue"), "of 1 person")
    assert real(workspace)[0].people == ("anna",)
    assert "This tab's import is over" in text_of(app.run())


def test_a_table_of_people_among_the_readings_is_pointed_to_its_own_box(open_page):
    people = {"people.csv": "participant,Age,Sex\nwearer-x,39,F\nwearer-y,50,M\n"}
    run_until(upload(open_page("data"), people), "has its own box")
    run_until(upload(open_page("data"), people | {"a.csv": TABLE}), "add it in the box below")


def test_no_two_datasets_get_one_name(open_page, workspace):
    for table in (TABLE, TABLE.replace("70", "75")):
        run_until(upload(open_page("data"), {"a.csv": table}), "Read 3 readings")
    assert [each.name for each in real(workspace)] == ["a.csv", "a.csv (2)"]
    with pytest.raises(InputError, match="Another dataset is called"):
        Datasets(workspace).rename(real(workspace)[1].hash, "A.csv")


def test_another_page_waits_for_the_import_and_then_uses_it(open_page, workspace, monkeypatch):
    from ui.data import import_job

    read_files, go_on = import_job.read_files, threading.Event()
    monkeypatch.setattr(import_job, "read_files", lambda *arguments: go_on.wait(60) and read_files(*arguments))
    app = upload(open_page("data"), {"a.csv": TABLE})
    assert "still loading" in text_of(app.switch_page("pages/release.py").run())
    go_on.set()
    import_of(app).wait(60)
    assert "still loading" not in text_of(app.run())
    assert app.session_state["choices"]["data"] == real(workspace)[0].hash[:12]


def test_a_mistyped_path_stays_and_a_zone_is_found_by_its_city(open_page):
    app = open_page("data")
    assert "America/New York" in control(app.selectbox, "The wearers' time zone").options
    app.button_group(key="way").set_value("Path").run()
    app.text_input[0].set_value("/no/such/folder")
    assert run_until(press(app, "Load"), "does not exist").text_input[0].value == "/no/such/folder"


def test_a_damaged_dataset_is_named_and_can_be_deleted(open_page, workspace):
    folder = load_all({"a.csv": TABLE}).store(Datasets(workspace), "ward").folder
    (folder / "dataset.json").write_text("{")
    app = open_page("data")
    assert "dataset.json cannot be used" in text_of(app)
    press(app, "Delete for good")
    assert not folder.exists()


def test_someone_who_withdrew_is_pointed_out_and_left_out(open_page, ledger, tmp_path):
    study = new_study(ledger)
    release(ledger, study, timeblind())
    withdraw(ledger, study, IDS[0])
    original = Path(as_csv(group(), tmp_path / "a.csv")).read_bytes()
    app = run_until(upload(open_page("data"), {"a.csv": original}), f"**{IDS[0]}** withdrew from trial")
    run_until(press(app, "Leave them out"), "Stored 5 people, without 1 person who withdrew")
    assert {dataset.people for dataset in real(ledger.workspace)} == {IDS[1:]}


def test_doubtful_figures_must_be_settled_before_going_on(open_page, workspace):
    app = run_until(upload(open_page("data"), {"a.csv": TABLE}), "Read 3 readings")
    app.file_uploader[1].set_value(("people.csv", b"id;Steps\nwearer-x;7,500\nwearer-y;-99\n", "text/csv")).run()
    app.text_input[0].set_value("cut: 5000").run()
    assert "Answer that" in text_of(press(app, KEEP))
    app.radio[0].set_value("point").run()
    assert "Give the possible range of Steps" in text_of(press(app, KEEP))
    app.text_input[1].set_value("0:50000").run()
    press(app, KEEP)
    _, dataset = real(workspace)
    assert (dataset.groups, dataset.about["wearer-x"]) == ('["Steps=0:50000,cut:5000"]', {"Steps": "7500"})


def test_a_table_of_people_is_matched_declared_stored_changed_and_hidden(open_page, workspace):
    people = "Patient;Sex;Age;Name\nWEARER-X;Fem;39;Secret\nwearer-z;Mal;50;Gone\n"
    app = run_until(upload(open_page("data"), {"a.csv": TABLE}), "Read 3 readings")
    app.file_uploader[1].set_value(("people.csv", people.encode(), "text/csv")).run()
    assert "1 of 2 people have a row" in text_of(app)
    assert [box.value for box in app.text_input] == [""] * 3  # no category is ever read off the table
    assert "No groups are declared" in text_of(press(app, KEEP))
    app.text_input[0].set_value("Fem")
    app.text_input[1].set_value("cut: 40").run()
    assert "under 40 (1) · 40 or more (0) · other (1)" in text_of(app)
    assert len(real(workspace)) == 1

    assert press(app, KEEP).title[0].value == "Request"
    app.switch_page("pages/data.py").run()
    plain, dataset = real(workspace)
    assert (plain.about, dataset.about) == ({}, {"wearer-x": {"Sex": "Fem", "Age": "39"}})
    assert dataset.groups == '["Sex=Fem", "Age=cut:40"]'
    assert "Fem (1)" in text_of(app)
    stored = b"".join(path.read_bytes() for path in workspace.root.rglob("*") if path.is_file())
    assert [word for word in (b"Secret", b"wearer-z") if word in stored] == []

    press(app, "Change the groups").text_input[1].set_value("30, 60").run()
    press(app, KEEP).switch_page("pages/data.py").run()
    assert [each.groups for each in real(workspace)] == ["", '["Sex=Fem", "Age=cut:30,60"]']

    press(app, "Change the groups").toggle[0].set_value(True).run()
    assert not app.exception
    assert "Fem" not in text_of(app)
    assert [widget.label for widget in app.multiselect] == ["People"]


def test_a_daily_column_of_your_own_is_named_and_the_others_are_never_stored(open_page, workspace):
    table = b"id,day,Moving,Worn,Secret\na,1,20,700,31337\na,2,90,100,31337\n"
    app = run_until(upload(open_page("data"), {"a.csv": table}), "Which daily columns")
    next(box for box in app.multiselect if box.label == "Other measures").set_value(["Moving"])
    app.selectbox[0].set_value("Worn").run()
    for box, text in zip(app.text_input, ("mvpa", "0", "600", "min"), strict=False):
        box.set_value(text)
    run_until(press(app.run(), "Continue"), "20.0 min")
    (dataset,) = real(workspace)
    assert (dataset.daily.declared, list(dataset.daily.figures)) == ({"mvpa": "mvpa:0:600:min"}, ["mvpa", "mvpa worn"])


def test_a_number_and_the_dates_of_an_event_are_declared(open_page, workspace):
    people = "id;Age;Start\n" + "".join(
        f"wearer-{name};{30 + n};0{n + 1}/02/2024\n" for n, name in enumerate("xyabcdef")
    )
    app = run_until(upload(open_page("data"), {"a.csv": TABLE}), "Read 3 readings")
    app.file_uploader[1].set_value(("people.csv", people.encode(), "text/csv")).run()
    app.text_input[1].set_value("18:90")
    app.checkbox[0].check().run()
    app.radio[0].set_value("day-first").run()
    assert press(app, KEEP).title[0].value == "Request"
    _, dataset = real(workspace)
    assert (dataset.groups, dataset.about["wearer-x"]) == (
        '["Age=18:90", "Start=date:"]',
        {"Age": "30", "Start": "2024-02-01"},
    )
    assert not press(app.switch_page("pages/data.py").run(), "Change the groups").error
