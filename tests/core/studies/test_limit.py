"""What goes out follows from public things, stays under the limit on ε, and was approved."""

import json
from dataclasses import replace
from functools import cache

import pytest

from core.cli import main
from core.data.readings import Readings
from core.data.simulator import simulate
from core.errors import BudgetError, InputError
from core.evaluation.criteria import Criteria
from core.generators.setting import Setting
from core.privacy.units import Unit
from core.questions.request import Request, round_figure
from core.runs.attacks import AttackSpec
from core.studies.actions.spending import Ask
from core.studies.ask.asking import ask, proposed_question, question_of
from core.studies.catalogue import all_drafts, create_study, edit_study, save_draft
from core.studies.chosen_data import LoadedData, with_ids_merged
from core.studies.ledger.charging import Order
from core.studies.ledger.contents import Terms
from core.studies.ledger.cost import Cost
from core.studies.ledger.history import history_of
from core.studies.ledger.records import Ruling
from core.studies.ledger.rules import reserve_left
from core.studies.proposal.deciding import decide
from core.studies.proposal.evidence import add_missing_evidence
from core.studies.proposal.proposing import planned_setting, propose
from core.studies.report import dossier_of, report_pdf
from core.studies.study_data import study_dataset
from core.studies.withdrawal.withdrawing import withdraw
from tests.support.exports import load_all
from tests.support.studies import (
    approved,
    as_csv,
    chosen,
    files_of,
    new_study,
    pages,
    patients,
    release,
    renamed,
    spent,
    timeblind,
)

REQUEST = Request(keep="resting_rate", groups="Arm=A,B", count=10, within={"resting_rate": 500})


@cache
def people(seed=3):
    made = simulate(people=8, days=1, seed=seed, per_minute=True)
    return replace(made, about={name: {"Arm": "AB"[number % 2]} for number, name in enumerate(made.ids)})


@pytest.fixture
def start(ledger, monkeypatch):
    def refuse(*_, **__):
        raise InputError("Left out.")

    def start(name="trial", readings=None, request=None, reserve=0.0, **rules):
        terms = Terms(reserve=reserve).with_request(request or Request(keep="resting_rate"))
        study = new_study(ledger, name, unit=Unit.PERSON, epsilon=20, terms=terms, **rules)
        return study, chosen(ledger, study, people() if readings is None else readings)

    monkeypatch.setattr(AttackSpec, "of", refuse)  # attacks have tests of their own
    return start


def spend(ledger, study, data, epsilon, name="mean_rate"):
    return ask(ledger, Order(study, data), question_of(name, epsilon, Unit.PERSON, {}))[0]


def planned(ledger, study, data):
    return propose(ledger, study, data, planned_setting(study), held_to_limit=True)


def limit_verdict(proposal):
    return next(each for each in proposal.verdicts if each.name == "max_epsilon")


@pytest.mark.parametrize("request_", [replace(REQUEST, count=400, within={}), replace(REQUEST, count=None)])
def test_add_or_remove_any_person_and_all_that_goes_out_is_the_same_but_for_noisy_figures(ledger, start, request_):
    def public_part(name, readings):
        study, data = start(name, readings, request_)
        files = files_of(ledger, release(ledger, study, planned_setting(study), data))
        told = json.loads(files["guarantee.json"])
        answer = ask(ledger, Order(study, data), planned_setting(study))[0].published
        noisy = ("sha256", "note", "questions", "answers", "estimates")
        return (
            [{key: value for key, value in each.items() if key not in noisy} for each in (told, answer)],
            told["note"].partition("This heart-rate data")[2],
            [(each["measure"], each["column"], each["needed"]) for each in told["questions"]],
            [row.split(b",")[:3] for row in files["estimates.csv"].splitlines()],
            {name: content.partition(b"\n")[0] for name, content in files.items()},
        )

    everyone, ids = public_part("all", people()), people().ids
    for number, others in enumerate([ids[1:], ids[:-1], ids[::2], ids[:1]]):
        assert public_part(str(number), people().only(others)) == everyone


def test_a_draft_waits_for_its_budget_and_always_has_the_limit(ledger):
    draft = save_draft(ledger, "sleep", Terms(recipients="A lab").with_request(REQUEST))
    assert all_drafts(ledger) == [draft]
    with pytest.raises(InputError, match="unit person"):
        create_study(ledger, "Sleep", unit=Unit.MINUTE, epsilon=1)
    study = create_study(ledger, "Sleep", unit=Unit.PERSON, epsilon=1000)
    assert (study.terms.request, study.terms.criteria.min_answered, all_drafts(ledger)) == (REQUEST, 1, [])
    assert edit_study(ledger, study, Terms(criteria=Criteria(min_tu=0.5))).terms.criteria.max_epsilon == 3


def test_no_privacy_is_not_met_but_a_named_epsilon_still_runs_and_page_one_says_so_first(ledger, start):
    study, data = start()
    assert limit_verdict(propose(ledger, study, data, patients(9))).met is False
    assert release(ledger, study, patients(9), data).proposal == 1
    raised = edit_study(ledger, study, replace(study.terms, criteria=Criteria(max_epsilon=18)))
    assert limit_verdict(propose(ledger, raised, data, patients(9))).met
    history = history_of(ledger, study)
    first, second = (pages(report_pdf(history, dossier_of(history, proposal=number)))[0] for number in (1, 2))
    assert first.index("above the limit of 3") < first.index("Recipients")
    assert second.index("raised the limit") < second.index("Recipients")


@pytest.mark.parametrize(("other_people", "met"), [(renamed(people(), "abcdefgh"), False), (people(seed=4), True)])
def test_spending_elsewhere_counts_by_readings_and_not_by_id_and_never_changes_the_plan(
    ledger, start, other_people, met
):
    spend(ledger, *start("other", other_people), 0.5)
    study, data = start()
    proposal = planned(ledger, study, data)
    assert (proposal.setting.epsilon, limit_verdict(proposal).met) == (3, met)
    if met:
        release(ledger, study, proposal.setting.today(), data)
        return
    for going_out in (
        lambda: release(ledger, study, proposal.setting.today(), data),
        lambda: ask(ledger, Order(study, data), proposed_question(proposal), proposal=1),
    ):
        with pytest.raises(BudgetError, match=r"3\.5 per person"):
            going_out()
    assert spent(ledger, study) == {}


def test_a_release_under_a_smaller_unit_leaves_no_bound_on_a_person_which_only_a_board_can_accept(ledger, start):
    study, data = start()
    unaware = planned(ledger, study, data)
    decide(ledger, study, board="B", reference="7")
    by_minute = new_study(ledger, "minutes")
    release(ledger, by_minute, Setting.of("timeblind", 0.1), chosen(ledger, by_minute, people()))
    told, setting = planned(ledger, study, data), unaware.setting.today()
    assert limit_verdict(told).met is False
    for going_out in (
        lambda: release(ledger, study, setting, data),
        lambda: ask(ledger, Order(study, data), setting, proposal=2),
        lambda: ask(ledger, Order(study, data), patients(), held_to_limit=True),
    ):
        with pytest.raises(BudgetError, match="whole person"):
            going_out()
    assert spent(ledger, study) == {}
    decide(ledger, study, board="B", reference="8")
    assert release(ledger, study, setting, data).proposal == 2
    history = history_of(ledger, study)
    assert "that other release aside" in pages(report_pdf(history, dossier_of(history)))[0]


@pytest.mark.parametrize(("prefix", "total"), [("p", 1), ("q", 0)])
def test_people_without_a_fingerprint_are_followed_across_studies_by_id(ledger, start, prefix, total):
    def plain(prefix):
        return load_all({"days.csv": f"id,date,steps\n{prefix}1,2024-03-01,100\n{prefix}2,2024-03-01,200"}).readings

    spend(ledger, *start("other", plain("p")), 1, "steps")
    study, data = start(readings=plain(prefix))
    with ledger.reading() as db:
        assert (data.facts.known_by_id_alone, data.spending(db, study).epsilon) == (2, total)


def test_a_reserve_spends_no_delta_and_that_lifts_no_rejection(ledger, start):
    model = Request(model="resting_rate~minutes+mean_rate")
    study, data = start(request=model, needs_approval=True, reserve=2)
    first = planned(ledger, study, data)
    decide(ledger, study, board="B", reference="7")
    assert ask(ledger, Order(study, data), proposed_question(first), proposal=1)[0].cost == Cost.of(1, 1e-6)
    with pytest.raises(BudgetError, match="δ"):
        ask(ledger, Order(study, data), proposed_question(first), proposal=1, again=True)
    further = Setting.answering(model, 0.5)
    assert "δ = 1e-06" not in Ask(question=Ask.stored(further)).preview(ledger, Order(study, data))[0]
    answer, _ = ask(ledger, Order(study, data), further)
    assert (further.delta, answer.cost, answer.published["delta"]) == (1e-6, Cost.of(0.5), 0)

    rejected = propose(ledger, study, data, Setting.answering(model, 0.4))
    decide(ledger, study, Ruling.REJECTED, board="B", reference="8")
    with pytest.raises(InputError, match="rejected"):
        ask(ledger, Order(study, data), proposed_question(rejected))


def test_an_answer_with_bounds_says_that_its_interval_is_for_clipped_values(ledger, start):
    study, data = start()
    for options in ({}, {"bounds": "mean_rate:40:60"}):
        answer, _ = ask(ledger, Order(study, data), question_of("mean_rate", 1, Unit.PERSON, options))
        assert ("of the clipped values" in answer.published["note"]) == bool(options)


def test_where_a_board_must_approve_only_the_proposal_and_its_reserve_are_spent(ledger, start):
    study, data = start(needs_approval=True, reserve=0.5)
    proposal = planned(ledger, study, data)
    assert (proposal.setting.epsilon, proposal.tested.total) == (2.5, 3)
    decide(ledger, study, board="B", reference="7")
    ask(ledger, Order(study, data), proposed_question(proposal), proposal=1)
    spend(ledger, study, data, 0.3)
    for more in (
        lambda: spend(ledger, study, data, 0.3, "minutes"),
        lambda: ask(ledger, Order(study, data), proposed_question(proposal), proposal=1, again=True),
        lambda: release(ledger, study, proposal.setting.today(), data),
    ):
        with pytest.raises(BudgetError):
            more()
    spend(ledger, study, data, 0.2, "minutes")
    assert set(spent(ledger, study).values()) == {3}


def test_two_ids_with_the_same_readings_are_refused_until_they_are_merged(ledger, start):
    twice = Readings.concat([people(), renamed(people().only(people().ids[:1]), ["twin"])])
    study, data = start(readings=twice)
    with pytest.raises(InputError, match="merge-ids"):
        ask(ledger, Order(study, data, ids_confirmed=True), patients())
    merged = with_ids_merged(ledger, history_of(ledger, study), LoadedData(readings=twice, name="twice"))
    assert merged.readings.content_hash == people().content_hash
    spend(ledger, study, chosen(ledger, study, merged.readings), 1)
    # Someone who was charged keeps their budget under any later id.
    again = with_ids_merged(ledger, history_of(ledger, study), replace(merged, readings=renamed(people(), "abcdefgh")))
    assert again.readings.ids == people().ids


def with_twin(readings, *of, name="twin"):
    return Readings.concat([readings, *(renamed(readings.only([each]), [name]) for each in of)])


def merge(ledger, study, readings):
    return with_ids_merged(ledger, history_of(ledger, study), LoadedData(readings=readings, name="twice")).readings


def test_someone_who_was_merged_withdraws_under_their_old_id(ledger, start):
    study, _ = start()
    first = people().ids[0]
    spend(ledger, study, chosen(ledger, study, merge(ledger, study, with_twin(people(), first))), 1)
    assert withdraw(ledger, study, "twin").person == first
    assert set(history_of(ledger, study).withdrawals) == {first, "twin"}
    assert first not in study_dataset(ledger, study).people


def test_merging_never_takes_in_a_shared_hour_a_bridge_or_someone_who_withdrew(ledger, start):
    study, data = start()
    first, second = people().ids[:2]
    own = people().only([first])
    hours = renamed(own.where(own.second % 86_400 // 3_600 // 2 == 6), ["odd"])
    odd = Readings.concat([people(), hours, renamed(people(seed=4).only([first]), ["odd"]).shifted(1)])
    assert chosen(ledger, study, odd).id_warnings.same_readings
    assert merge(ledger, study, odd) is odd

    bridge = Readings.concat([with_twin(people(), first), renamed(people().only([second]), ["twin"]).shifted(1)])
    with pytest.raises(InputError, match=r"^twin .*both"):
        merge(ledger, study, bridge)

    spend(ledger, study, data, 1)
    withdraw(ledger, study, first)
    longer = Readings.concat(
        [with_twin(people(), first), renamed(people(seed=4).only(people().ids[:1]), ["twin"]).shifted(1)]
    )
    assert merge(ledger, study, longer) is longer


def test_a_reserve_and_a_page_are_held_to_the_limit(ledger, start):
    spend(ledger, *start("other"), 1)
    study, data = start(needs_approval=True, reserve=1)
    proposal = planned(ledger, study, data)
    decide(ledger, study, board="B", reference="7")
    ask(ledger, Order(study, data), proposed_question(proposal), proposal=1)
    with pytest.raises(BudgetError, match=r"3\.5 per person"):
        spend(ledger, study, data, 0.5)
    third, data = start("third")
    with pytest.raises(BudgetError, match="ε = 4 per person"):
        ask(ledger, Order(third, data), patients(), held_to_limit=True)
    assert spent(ledger, third) == {}


def test_spending_is_followed_through_data_that_the_study_charged_before(ledger, start):
    spend(ledger, *start("other", renamed(people(), "abcdefgh")), 1)
    study, data = start()
    spend(ledger, study, data, 0.5)
    later = chosen(ledger, study, people(seed=4))  # other days under the same ids
    with ledger.reading() as db:
        assert later.spending(db, study).epsilon == 1.5


def test_a_rejection_binds_questions_under_any_number(ledger, start):
    study, data = start()
    rejected = planned(ledger, study, data)
    decide(ledger, study, Ruling.REJECTED, board="B", reference="7")
    planned(ledger, study, data)
    for number in (2, None):
        with pytest.raises(InputError, match="rejected proposal 1"):
            ask(ledger, Order(study, data), proposed_question(rejected), proposal=number)
    decide(ledger, study, board="B", reference="8")
    with pytest.raises(InputError, match=r"differs.*proposal 2"):
        ask(ledger, Order(study, data), patients(), proposal=2)
    assert ask(ledger, Order(study, data), proposed_question(rejected), proposal=2)[1]


def test_a_decision_corrected_after_the_release_leaves_nothing_to_spend(ledger):
    study = new_study(ledger, epsilon=5, needs_approval=True)
    approved(ledger, study, timeblind())
    release(ledger, study, timeblind())
    proposal = decide(ledger, study, Ruling.QUESTIONS_ALONE, board="B", reference="7", correct=True)
    assert reserve_left(history_of(ledger, study), proposal) == 0


def test_page_one_counts_other_studies_and_earlier_reserves(ledger, start):
    spend(ledger, *start("other"), 2.5)
    study, data = start()
    made = release(ledger, study, patients(), data)
    add_missing_evidence(ledger, history_of(ledger, study), made, lambda _: None)
    history = history_of(ledger, study)
    first, *rest = pages(report_pdf(history, dossier_of(history)))
    assert "reaches 3.5" in first
    assert "at most 3 per person Not met it is 3.5" in " ".join(rest)

    study, data = start("board", people(seed=4), needs_approval=True, reserve=1)
    planned(ledger, study, data)
    decide(ledger, study, board="B", reference="7")
    planned(ledger, study, data)
    history = history_of(ledger, study)
    assert "reaches 4" in pages(report_pdf(history, dossier_of(history, proposal=2)))[0]


def test_neither_the_declared_size_nor_a_proposal_that_happens_to_match_shows_in_what_goes_out(ledger, start):
    study, data = start(request=REQUEST)
    setting = propose(ledger, study, data, Setting.answering(REQUEST, 3)).setting.today()
    study = edit_study(ledger, study, replace(study.terms, request=replace(REQUEST, within={"resting_rate": 400})))
    fewer = chosen(ledger, study, people().only(people().ids[1:]))
    made = [release(ledger, study, setting, each) for each in (data, fewer)]
    assert [(each.proposal, each.published["questions"][0]["needed"]) for each in made] == [(1, 400), (None, 400)]
    assert "count" not in ask(ledger, Order(study, data), setting)[0].published["options"]
    assert list(map(round_figure, (1, 44, 45, 47, 98, 124, 199, 1_249))) == [5, 45, 45, 45, 100, 100, 200, 1_000]


def test_one_wish_gets_one_epsilon_from_both_commands(capsys):
    wish = ["--count", "120", "--keep", "mean_rate,resting_rate", "--within", "resting_rate=3", "--json"]
    planned = []
    for command in (["plan"], ["study", "request", "s"]):
        assert main([*command, *wish]) == 0
        planned.append(json.loads(capsys.readouterr().out)["epsilon"])
    assert 0 < planned[0] == planned[1] < 3


def test_what_needs_the_wearers_clock_is_refused_until_the_zone_is_stated(tmp_path, capsys):
    rows = (f"a,2024-03-04T{minute // 60:02d}:{minute % 60:02d}:00Z,70" for minute in range(1440))
    (path := tmp_path / "utc.csv").write_text("\n".join(["Id,Time,HeartRate", *rows]))
    synth = [
        "synth",
        str(path),
        "--generator=patients",
        "--epsilon=1",
        "--option=days=1",
        f"--out={tmp_path / 'o.csv'}",
    ]
    assert main([*synth, "--option=keep=night_day"]) == 2
    assert "--timezone" in capsys.readouterr().err
    assert main([*synth, "--option=keep=night_day", "--timezone=Asia/Tokyo"]) == main(synth) == 0


def test_cohort_names_its_successor(tmp_path, capsys):
    synth = ["synth", as_csv(people(), tmp_path / "raw.csv"), "--epsilon=1", f"--out={tmp_path / 'o.csv'}"]
    assert main([*synth, "--generator=cohort"]) == 2
    assert "--generator patients" in capsys.readouterr().err
