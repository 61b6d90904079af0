import json

import pytest

from core.cli import main
from core.data.datasets import Datasets
from core.data.simulator import simulate
from core.studies.catalogue import find_draft, save_draft
from core.studies.ledger.contents import Terms
from tests.support.studies import IDS, as_csv, group, renamed

SETTING = ("--generator", "timeblind", "--epsilon", "0.6")


@pytest.fixture
def run(ledger, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    as_csv(group(days=1), tmp_path / "day.csv")

    def run(*arguments, status=0):
        found = main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert found == status, err
        return json.loads(out) if "--json" in arguments and not status else out + err

    return run


def test_a_study_and_a_release_need_nothing_more_and_the_second_is_refused(run, tmp_path):
    run("study", "create", "s", "--unit", "minute", "--budget", "1")
    assert "nothing was charged" in run("release", "day.csv", *SETTING, "--study", "s", "--out", "dry", "--dry-run")
    said = run("release", "day.csv", *SETTING, "--study", "s", "--out", "a/b")
    assert "each has ε = 0.4 per minute" in said
    assert sorted(path.name for path in (tmp_path / "a" / "b").iterdir()) == ["guarantee.json", "synthetic.csv"]
    assert "zq-finn by ε = 0.2" in run("release", "day.csv", *SETTING, "--study", "s", "--out", "second", status=3)
    assert not (tmp_path / "second").exists()
    assert not (tmp_path / "dry").exists()

    shown = run("study", "show", "s", "--json")
    assert (shown["unit"], shown["budget"], len(shown["releases"])) == ("minute", 1, 1)
    assert [(each["id"], each["spent"], each["remaining"]) for each in shown["people"]] == [(i, 0.6, 0.4) for i in IDS]
    assert "only by id" in run("study", "show", "s")
    assert run("study", "list", "--json")["studies"] == [{"name": "s", "unit": "minute", "budget": 1}]

    run("study", "fetch", "s", "--out", "again")
    assert (tmp_path / "again" / "synthetic.csv").read_bytes() == (tmp_path / "a/b/synthetic.csv").read_bytes()
    run("report", "--study", "s", "--out", "r.pdf")
    assert (tmp_path / "r.pdf").read_bytes().startswith(b"%PDF")
    run("study", "backup", "--out", "copy.sqlite")
    assert (tmp_path / "copy.sqlite").read_bytes().startswith(b"SQLite")

    as_csv(renamed(group(days=1), "abcdef"), tmp_path / "renamed.csv")
    assert "a matches zq-anna" in run("release", "renamed.csv", *SETTING, "--study", "s", "--out", "third", status=2)
    run("release", "renamed.csv", *SETTING, "--study", "s", "--out", "third", "--merge-ids", status=3)


def test_from_proposal_to_release_with_a_withdrawal(run):
    run("study", "create", "s", "--unit", "minute", "--budget", "2", "--needs-approval", "--recipients", "Lab")
    assert "TU at least 0.1" in run("study", "edit", "s", "--purpose", "Counting", "--min-tu", "0.1")
    proposal = run("study", "propose", "s", "day.csv", *SETTING, "--json")
    assert (proposal["trials"], proposal["share_met"]) == (20, 1)
    run("release", "day.csv", *SETTING, "--study", "s", "--out", "out", status=2)
    assert proposal["hash"] in run("study", "approve", "s", "--board", "Board", "--reference", "7")
    assert run("study", "withdraw", "s", IDS[0], "--json")["amended"] == [1]
    made = run("release", "day.csv", *SETTING, "--study", "s", "--out", "out", "--json")
    assert (made["people"], made["recipients"], made["proposal"]) == (list(IDS[1:]), "Lab", 1)
    assert "which went to Lab" in run("study", "withdraw", "s", IDS[1])
    assert "has since withdrawn" in run("study", "fetch", "s", "--out", "out")
    assert run("study", "show", "s", "--json")["purpose"] == "Counting"


def test_ask_prints_only_what_may_leave_and_repeats_itself(run):
    run("study", "create", "s", "--unit", "person", "--budget", "1")
    question = ("ask", "day.csv", "--study", "s", "--question", "histogram", "--epsilon", "1")
    first = run(*question, "--json")
    assert set(first) == {"format", "question", "epsilon", "delta", "unit", "measured_in", "note", "answers"}
    assert run(*question, "--json") == first
    run(*question[:-1], "0.5", status=3)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (("release", "day.csv", *SETTING, "--study", "nope", "--out", "o"), 2, "Choose from: s."),
        (("release", "day.csv", *SETTING, "--study", "s", "--out", "day.csv"), 2, "is a file"),
        (("release", "day.csv", "--generator", "laplace", "--epsilon", "1", "--study", "s", "--out", "o"), 2, "time"),
        (
            ("release", "day.csv", "--generator", "mwem", "--epsilon", "1", "--study", "s", "--out", "o"),
            3,
            "--unit minute",
        ),
        (("ask", "day.csv", "--study", "s", "--question", "who", "--epsilon", "1"), 2, "mean-rate"),
        (("ask", "day.csv", "--study", "s", "--question", "mean-rate", "--epsilon", "-1"), 2, "above 0"),
        (("report", "--study", "s", "--out", "day.csv"), 2, "PDF"),
        (("report", "--study", "s", "--out", "r.pdf", "--release", "1"), 2, "no release yet"),
        (("study", "withdraw", "s", "x", "--dataset", "nope"), 2, "stored dataset"),
        (("study",), 2, "ACTION"),
    ],
)
def test_bad_requests_are_explained_and_cost_nothing(run, arguments, status, message):
    run("study", "create", "s", "--unit", "minute", "--budget", "1")
    assert message in run(*arguments, status=status)
    assert run("study", "show", "s", "--json")["people"] == []


def test_an_id_from_a_files_name_must_be_confirmed(run, tmp_path):
    rows = (f"2024-03-04 08:{minute:02d}:00,{70 + minute}" for minute in range(60))
    (tmp_path / "P07.csv").write_text("\n".join(["time,heart_rate", *rows]))
    run("study", "create", "s", "--unit", "minute", "--budget", "1")
    assert "P07" in run("release", "P07.csv", *SETTING, "--study", "s", "--out", "o", status=2)
    assert run("release", "P07.csv", *SETTING, "--study", "s", "--out", "o", "--confirm-ids", "--json")["people"] == [
        "P07"
    ]


def test_a_request_leads_from_the_plan_to_its_estimates(run, tmp_path):
    as_csv(simulate(people=30, days=1, seed=1, per_minute=True), tmp_path / "thirty.csv")
    (tmp_path / "who.csv").write_text("id,Sex\n" + "".join(f"sim-{n + 1},{'FM'[n % 2]}\n" for n in range(30)))
    wanted, data = ("--keep", "resting_rate", "--group", "Sex=F,M"), ("thirty.csv", "--about", "who.csv")
    assert run("study", "request", "s", "--count", 30, *wanted, "--within", "resting_rate=1", "--json")["offers"]
    plan = run(
        "study",
        "request",
        "s",
        "--count",
        30,
        *wanted,
        "--within",
        "resting_rate=50",
        "--officer",
        "The officer",
        "--json",
    )
    assert run("study", "list", "--json") == {"studies": [], "requests": ["s"]}
    run("study", "create", "s", "--unit", "person", "--budget", plan["suggested_budget"], "--needs-approval")
    proposal = run("study", "propose", "s", *data, "--json")
    assert (proposal["epsilon"], proposal["status"], proposal["created_by"]) == (
        plan["epsilon"],
        "waiting",
        "The officer",
    )
    decision = ("s", "--board", "B", "--reference", "7")
    run("study", "approve", *decision, "--questions-alone")
    run("release", *data, "--study", "s", "--out", "out", status=2)
    assert len(run("ask", *data, "--study", "s", "--proposal", 1, "--json")["questions"]) == 2
    run("study", "approve", *decision, "--correct")
    run("release", *data, "--study", "s", "--out", "out", status=3)  # the approval has paid for the answer
    run("study", "reject", *decision, "--correct", "--reasons", "Entered wrongly")
    shown = run("study", "show", "s", "--json")
    assert (shown["spent_in_all_studies"], shown["proposals"][0]["status"]) == (plan["epsilon"], "rejected")


def test_a_withdrawal_is_heeded_in_a_later_study_and_a_doubt_is_never_silent(run, workspace, tmp_path):
    ask = ("--question", "mean-rate", "--epsilon", "0.1", "--confirm-ids", "--study")
    run("study", "create", "first", "--unit", "minute", "--budget", "1")
    run("ask", "day.csv", *ask, "first")
    run("study", "withdraw", "first", IDS[0])
    run("study", "create", "later", "--unit", "minute", "--budget", "1")
    assert f"another study: {IDS[0]} ('first')" in run("ask", "day.csv", *ask, "later")
    assert [each["id"] for each in run("study", "show", "later", "--json")["people"]] == list(IDS[1:])
    assert not any(IDS[0] in dataset.people for dataset in Datasets(workspace).all())
    run("ask", "day.csv", *ask, "later", "--people", IDS[0])
    assert len(run("study", "show", "later", "--json")["people"]) == len(IDS)

    as_csv(renamed(group(seed=2, days=1), map(str.upper, IDS)), tmp_path / "upper.csv")
    assert "point to someone who withdrew" in run("ask", "upper.csv", *ask, "first", "--again")
    assert run("study", "show", "later", "--json")["spent_in_all_studies"] == 0.3


def test_fetching_warns_once_the_decision_is_corrected(run):
    board = ("--board", "Board", "--reference", "7")
    run("study", "create", "s", "--unit", "minute", "--budget", "2", "--needs-approval")
    run("study", "propose", "s", "day.csv", *SETTING)
    run("study", "approve", "s", *board)
    run("release", "day.csv", "--study", "s", "--out", "out")
    assert "Warning" not in run("study", "fetch", "s", "--out", "out")
    run("study", "reject", "s", *board, "--correct")
    assert "corrected to: rejected" in run("study", "fetch", "s", "--out", "out")


def test_a_study_of_daily_figures_is_shown_no_criterion_on_tachycardia(run, tmp_path):
    (tmp_path / "days.csv").write_text("id,date,steps\na,2024-03-01,100\nb,2024-03-01,200")
    created = run("study", "create", "s", "--unit", "person", "--budget", "1")
    assert all("if heart rates" in line for line in created.splitlines() if "Tachycardia" in line)
    run("ask", "days.csv", "--study", "s", "--question", "steps", "--epsilon", "1")
    shown = run("study", "show", "s")
    assert "Tachycardia" not in shown
    assert "Criterion: 100% of the questions" in shown


def test_no_flag_of_a_request_or_a_setting_is_silently_ignored(run):
    run("study", "create", "s", "--unit", "person", "--budget", "3", "--keep", "minutes")
    run("study", "edit", "s", "--threshold", "90", status=2)
    run("study", "propose", "s", "day.csv", "--delta", "0", status=2)
    assert run("study", "show", "s", "--json")["proposals"] == []


def test_changing_a_request_keeps_its_dataset(run, ledger):
    dataset = Datasets(ledger.workspace).add(group(days=1), "Six")
    save_draft(ledger, "s", Terms(), dataset.hash)
    run("study", "request", "s", "--keep", "minutes")
    assert find_draft(ledger, "s").dataset == dataset.hash
