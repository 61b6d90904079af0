"""Proposals, decisions, releases and answers that are led by questions."""

import csv
import io
import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from core import limits
from core.data.simulator import simulate
from core.errors import BudgetError, InputError
from core.generators.registry import GENERATORS
from core.generators.setting import Setting
from core.generators.synthesis import respondents_of
from core.privacy.randomness import SeededRandomness
from core.privacy.units import Unit
from core.questions.checks import check
from core.questions.groups import Groups
from core.questions.planner import answer
from core.questions.request import Request
from core.runs.attacks import AttackSpec
from core.runs.service import Runs
from core.signals.registry import MINUTE_MEASURES
from core.studies.ask.asking import ask, question_of
from core.studies.chosen_data import frozen_data
from core.studies.ledger.charging import Order
from core.studies.ledger.contents import Terms
from core.studies.ledger.history import history_of
from core.studies.ledger.records import Ruling
from core.studies.proposal.deciding import decide
from core.studies.proposal.proposing import propose, renew
from core.studies.release.bundle import ANSWER_FILES, describe, with_checks, with_fresh_ids
from core.studies.release.card import data_card
from core.studies.release.fetching import fetch_to_folder
from core.studies.release.matching import matches
from core.studies.report import dossier_of, report_pdf
from core.studies.summary import is_success, proposal_json
from core.studies.withdrawal.withdrawing import withdraw
from tests.support.studies import chosen, files_of, new_study, pages, patients, release, spent

COLUMN = "@#panic(1) *x*"
REQUEST = Request(keep="resting_rate", groups=f"{COLUMN}=+1,b", within={"resting_rate": 40})


@cache
def people():
    made = simulate(people=16, days=1, seed=3, per_minute=True, activity=True)
    return replace(
        made, about={name: {COLUMN: ("+1", "b", "zq-rare")[n % 2 + (n == 1)]} for n, name in enumerate(made.ids)}
    )


def setting(epsilon=50, request=REQUEST):
    return Setting.of("patients", epsilon, options={**request.options, "days": 1})


@pytest.fixture
def start(ledger, monkeypatch):
    """A study of the request, and its data. The attacks have tests of their own, and take seconds."""

    def refuse(*_, **__):
        raise InputError("Left out.")

    def start(name="trial", **rules):
        study = new_study(ledger, name, unit=Unit.PERSON, epsilon=200, terms=Terms().with_request(REQUEST), **rules)
        return study, chosen(ledger, study, people())

    monkeypatch.setattr(AttackSpec, "of", refuse)
    return start


def test_a_release_comes_with_its_estimates_people_and_card_and_typed_text_stays_text(ledger, start, tmp_path):
    study, data = start()
    made = release(ledger, study, setting(), data)
    files = files_of(ledger, made)
    assert list(files) == [
        "synthetic.csv",
        "days.csv",
        "estimates.csv",
        "people.csv",
        "results.html",
        "data-card.pdf",
        "datapackage.json",
        "recompute.py",
        "recompute.R",
        "guarantee.json",
    ]
    estimates, table = (list(csv.reader(io.StringIO(files[name].decode()))) for name in ("estimates.csv", "people.csv"))
    assert estimates[0] == ["measure", "statistic", "group", "value", "low", "high"]
    assert ["resting_rate", "mean", f"'{COLUMN}=+1"] in [row[:3] for row in estimates]
    assert table[0] == ["Id", f"'{COLUMN}", "resting_rate"]
    assert {"'+1", "b"} <= {row[1] for row in table[1:]} <= {"'+1", "b", "other"}
    card = " ".join(pages(files["data-card.pdf"]))
    assert (COLUMN in card, is_success(made)) == (True, True)
    assert made.created[:4].encode() not in files["data-card.pdf"].partition(b"xmpmeta")[2][:2000]
    assert b"zq-rare" not in ledger.path.read_bytes() + card.encode() + files["estimates.csv"]
    fetch_to_folder(ledger, made, tmp_path / "out")
    assert {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()} == files

    (tmp_path / "out" / "people.csv").write_text("the steward's own")
    with pytest.raises(InputError, match=r"people\.csv"):
        fetch_to_folder(ledger, made, tmp_path / "out")
    fetch_to_folder(ledger, ask(ledger, Order(study, data), patients())[0], tmp_path / "out")
    assert {path.name for path in (tmp_path / "out").iterdir()} == {*ANSWER_FILES, "people.csv"}
    assert (tmp_path / "out" / "people.csv").read_text() == "the steward's own"


def test_fresh_ids_carry_categories_and_activity_which_goes_out_only_where_it_is_kept(ledger, start):
    fresh, stands_for = with_fresh_ids(people(), SeededRandomness(0))
    for new, old in stands_for.items():
        assert fresh.about[new] == people().about[old]
        assert np.array_equal(fresh.only([new]).activity, people().only([old]).activity)
    study, data = start()
    for keep, active in (("active_minutes", True), ("minutes", False)):
        made = release(ledger, study, setting(request=Request(keep=keep)), data)
        assert files_of(ledger, made)["synthetic.csv"].startswith(b"Id,Rate,Unix_Min,Active") == active
        assert any("no activity" in each for each in made.published["not_for"]) != active


@pytest.mark.parametrize("weak", [setting(0.01), patients(), setting(request=Request(keep="resting_rate"))])
def test_what_cannot_answer_the_request_is_no_success_and_recipients_are_told(ledger, start, weak):
    study, data = start()
    made = release(ledger, study, weak, data)
    told = json.loads(files_of(ledger, made)["guarantee.json"])
    assert (is_success(made), told["questions"][1]["answered"]) == (False, False)
    assert told["note"].startswith("Not answered")


def test_the_card_notices_a_file_that_departs_and_keeps_to_two_pages():
    long = "many words " * 4
    groups = Groups.of([f"{long}=" + ",".join(f"{long}{n}" for n in range(5)), f"{long}2=a,b,c"]).text
    request = Request(keep=",".join(MINUTE_MEASURES), pairs="minutes:mean_rate", groups=groups)
    everything, questions = Setting.answering(request, 1000), request
    real = respondents_of(people(), everything)
    found = answer(questions, real, 1000, SeededRandomness(0))
    shifted = replace(real, values={**real.values, "mean_rate": real.values["mean_rate"] + 3})
    off = [
        {
            (each.measure, each.statistic, each.group)
            for each, same in matches(questions, found, made).items()
            if not same
        }
        for made in (real, shifted)
    ]
    assert [("mean_rate", "mean", "all") in each for each in off] == [False, True]
    description = with_checks(describe(everything, 0, simulated=True), check(request, found))
    assert len(pages(data_card(everything, description, found, shifted))) == 2


def test_trials_make_no_file_and_page_one_can_be_decided_on(ledger, start, monkeypatch):
    study, data = start()
    other, its_data = start("other")
    release(ledger, other, patients(1.5), its_data)
    sharp, blurred = (propose(ledger, study, data, setting(epsilon)) for epsilon in (50, 0.01))
    assert Runs(ledger.workspace).cache.usage() == (0, 0)
    assert [(each.verdicts[0].met, each.status) for each in (sharp, blurred)] == [(True, "waiting"), (False, "waiting")]
    history = history_of(ledger, study)
    assert history.spent_everywhere(data.people) == 1.5
    first, second = (pages(report_pdf(history, dossier_of(history, proposal=number)))[0] for number in (1, 2))
    assert ("Every question is answered" in first, "No question is answered" in second) == (True, True)
    assert all(words in first for words in ("150 of 200 will be left", "ε = 51.5", "waiting", "Reject"))
    assert (len(first.split()) <= limits.FRONT_PAGE_WORDS, "δ" in first) == (True, False)


@pytest.mark.parametrize("needs_approval", [True, False])
def test_each_ruling_lets_out_what_it_says_and_no_more(ledger, start, needs_approval):
    study, data = start(needs_approval=needs_approval)
    propose(ledger, study, data, setting())

    def rule(ruling, **more):
        return decide(ledger, study, ruling, board="B", reference="7", **more)

    def answered():
        return ask(ledger, Order(study, data), setting(), proposal=1)[0]

    assert proposal_json(rule(Ruling.REJECTED))["approval"] is None
    for refused in (lambda: release(ledger, study, setting(), data), answered):
        with pytest.raises(InputError, match=r"rejected|needs approval"):
            refused()
    rule(Ruling.QUESTIONS_ALONE, correct=True)
    with pytest.raises(InputError, match="questions alone"):
        release(ledger, study, setting(), data)
    assert spent(ledger, study) == {}
    assert [each["answered"] for each in answered().published["questions"]] == [True, True]
    assert history_of(ledger, study).proposal().answered_as == 1
    with pytest.raises(InputError, match="conditions is missing"):
        rule(Ruling.WITH_CONDITIONS, correct=True)
    assert rule(Ruling.APPROVED, conditions="Delete it in a year", correct=True).status == Ruling.WITH_CONDITIONS
    if needs_approval:  # what was approved has gone on the answer
        with pytest.raises(BudgetError, match="new proposal"):
            release(ledger, study, setting(), data)
    else:
        assert release(ledger, study, setting(), data).proposal == 1


def test_facts_and_activity_are_part_of_what_is_approved_and_go_with_a_withdrawal(ledger, start):
    study, data = start(needs_approval=True)
    propose(ledger, study, data, setting())
    decide(ledger, study, board="B", reference="7")
    for other in (
        replace(people(), about={**people().about, "sim-1": {COLUMN: "b"}}),
        replace(people(), activity=None),
    ):
        with pytest.raises(InputError, match="other facts, of sim-1"):
            release(ledger, study, setting(), chosen(ledger, study, other))
    with pytest.raises(InputError, match="needs approval"):
        ask(ledger, Order(study, data), question_of("minutes", 1, study.unit, {"groups": f"{COLUMN}=zq-rare"}))
    withdraw(ledger, study, "sim-2")
    assert not any(b"zq-rare" in path.read_bytes() for path in ledger.workspace.root.rglob("*") if path.is_file())
    proposal = history_of(ledger, study).proposal()
    assert {each["within"] for each in proposal.evidence.checks} == {None}
    assert len(release(ledger, study, setting(), frozen_data(ledger, study, proposal)).people) == 15


def test_activity_that_the_board_never_saw_bars_only_what_would_use_it(ledger, start):
    study, data = start(needs_approval=True)
    propose(ledger, study, chosen(ledger, study, replace(people(), activity=None)), setting())
    decide(ledger, study, board="B", reference="7")
    with pytest.raises(InputError, match="needs approval"):
        ask(ledger, Order(study, data), question_of("active_minutes", 1, study.unit, {}))
    assert release(ledger, study, setting(), data).proposal == 1


def test_a_proposal_for_an_earlier_generator_is_refused_and_renewed_in_one_step(ledger, start, monkeypatch):
    study, data = start(needs_approval=True)
    old = propose(ledger, study, data, setting())
    decide(ledger, study, board="B", reference="7")
    monkeypatch.setattr(GENERATORS["patients"], "version", old.setting.version + 1)
    with pytest.raises(InputError, match="study renew"):
        release(ledger, study, setting(), data)
    new = renew(ledger, study)
    assert (new.status, new.digests, new.terms, new.setting.outdated) == ("waiting", old.digests, old.terms, False)
    decide(ledger, study, board="B", reference="8")
    assert release(ledger, study, setting(), data).proposal == 2


def test_any_measure_is_asked_by_group_and_the_same_question_is_free(ledger, start):
    study, data = start()
    order, query = (
        Order(study, data),
        question_of("peak_rate, minutes", 150, study.unit, {"groups": REQUEST.groups}),
    )
    first, _ = ask(ledger, order, query)
    (mean,) = (
        each for each in first.published["estimates"] if tuple(each.values())[:3] == ("peak_rate", "mean", "all")
    )
    truth = data.respondents(query).values["peak_rate"].mean()
    assert mean["value"] == pytest.approx(truth, abs=2)
    assert ask(ledger, order, question_of("minutes,peak_rate", 150, study.unit, {"groups": REQUEST.groups})) == (
        first,
        False,
    )
    with pytest.raises(InputError, match="unit is person"):
        question_of("peak_rate", 1, Unit.MINUTE, {})
