"""The pages of a study under AppTest. The whole path, with its actions, is in the browser's journey."""

import re
import shutil
from dataclasses import replace

import psutil

from core.data.readings import Readings
from core.data.selection import DayChoice
from core.data.simulator import simulate
from core.data.simulator.people import DIAGNOSES
from core.evaluation.criteria import Criteria
from core.generators.setting import Setting
from core.privacy.units import Unit
from core.questions.request import Request
from core.runs.jobs import State
from core.runs.service import Runs
from core.studies.actions.kinds import DataChoice, Propose, Spend
from core.studies.actions.running import DIED, ActionRunner, Status
from core.studies.actions.spending import MakeRelease
from core.studies.ask.asking import ask, question_of
from core.studies.catalogue import all_studies, edit_study, find_draft, find_study, save_draft
from core.studies.ledger.charging import Order
from core.studies.ledger.contents import StoredSetting, Terms
from core.studies.ledger.database import Ledger
from core.studies.ledger.history import history_of
from core.studies.ledger.records import Ruling
from core.studies.proposal.deciding import decide
from core.studies.report.dossier import dossier_of
from core.studies.report.front_page import front_page
from core.studies.study_data import study_dataset, use_dataset
from core.studies.withdrawal.withdrawing import withdraw
from core.workspace import Workspace
from tests.pages.test_compare import finished
from tests.support.browser import wait_until
from tests.support.comparisons import small_comparison
from tests.support.pages import run_until, text_of
from tests.support.studies import IDS, approved, chosen, group, new_study, release, renamed, spent, timeblind
from ui.shell.navigation import PAGES, ROOT
from ui.study.current import draft_key


def included(app):
    """How many people Setting counts, and the dataset that the page's heading names."""
    people = re.search(r"^(\d+) people\.", text_of(app), re.MULTILINE)
    return int(people[1]), app.get("popover")[0].proto.popover.label.partition(" · ")[0]


def named(widgets, label):
    return next(widget for widget in widgets if widget.label.replace("\\", "").startswith(label))


def ended(actions):
    return wait_until(lambda: (action := actions.current()) and not action.running and action)


def ward(ledger, people=60):
    made = simulate(people=people, days=1, seed=3, per_minute=True, groups=True)
    return Runs(ledger.workspace).datasets.add(made, "ward", groups=f'["Diagnosis={",".join(DIAGNOSES)}"]')


def drafted(ledger, dataset, **asked):
    request = Request(keep="minutes,resting_rate", groups=dataset.groups, **asked)
    return save_draft(
        ledger, "Asked", Terms(recipients="The lab", officer="The officer").with_request(request), dataset.hash
    )


def test_a_request_is_kept_without_a_budget_and_opens_again_in_another_tab(open_page, ledger):
    dataset = ward(ledger)
    assert "There is no request yet" in text_of(open_page("release", data=dataset.hash[:12]))
    app = open_page("request")
    named(app.button, "Save").click().run()
    assert "Fill in: Recipients, Purpose, Responsible officer" in text_of(app)
    for label, text in {
        "Recipients": "The lab",
        "Purpose": "![x](y)",
        "Responsible": "Me",
        "Retention": "A year",
    }.items():
        named(app.text_input, label).input(text)
    named(app.checkbox, "**Mean rate").uncheck().run()
    named(app.number_input, "Resting rate (").set_value(9).run()
    assert named(app.number_input, "About how many").value is None  # never filled in from the data
    named(app.number_input, "About how many").set_value(49).run()
    assert named(app.button, "Save").click().run().title[0].value == "Setting"
    draft = find_draft(ledger, "![x](y)")
    assert (draft.dataset, draft.terms.retention, all_studies(ledger)) == (dataset.hash, "A year", [])
    assert draft.terms.request == Request(
        keep="minutes,resting_rate", groups=dataset.groups, within={"resting_rate": 9}, count=50
    )
    assert draft.terms.criteria == Criteria(min_answered=1, max_epsilon=3)

    app = open_page("request")
    named(app.checkbox, "By **Diagnosis").uncheck().run()
    named(app.button, "Save").click().run()
    assert find_draft(ledger, draft.name).terms == replace(draft.terms, request=replace(draft.terms.request, groups=""))
    named(open_page("studies").button, "Discard").click().run()
    assert find_draft(ledger, draft.name) is None


def test_where_nothing_can_serve_no_budget_is_offered_and_an_offer_can_be_taken(open_page, ledger):
    drafted(ledger, ward(ledger), within={"resting_rate": 1, "minutes": 300}, count=60)
    app = open_page("setting")
    assert "too few people" in text_of(app)
    assert not [each for each in app.button if each.label.startswith("Fix")]
    named(app.button, "Do without resting rate").click().run()
    assert find_draft(ledger, "Asked").terms.request.keep == "minutes"
    assert "should answer every question" in text_of(app)


def test_the_risk_and_other_studies_show_before_the_budget_and_estimates_go_out_alone(open_page, ledger):
    dataset = ward(ledger)
    earlier = new_study(ledger, unit=Unit.PERSON)
    ask(
        ledger,
        Order(earlier, chosen(ledger, earlier, dataset.readings())),
        question_of("mean-rate", 1, Unit.PERSON, {}),
    )
    terms = drafted(ledger, dataset, within={"resting_rate": 60, "minutes": 900}, count=60).terms
    save_draft(ledger, "Asked", replace(terms, criteria=replace(terms.criteria, max_attack=0.4)), dataset.hash)
    plan = terms.plan()
    app = open_page("setting", study=draft_key(find_draft(ledger, "Asked")))
    assert named(app.button, "Fix the budget").disabled
    run_until(app, "Above the limit of 40 in 100")
    assert f"will have spent up to ε = {1 + plan.epsilon:g} per person." in text_of(app)
    assert named(app.button, "Do without the groups by Diagnosis")
    named(app.text_input, "Permanent budget").input(str(plan.epsilon / 2))
    assert "nothing was fixed" in text_of(named(app.button, "Fix the budget").click().run())
    assert all_studies(ledger) == [earlier]
    named(app.text_input, "Permanent budget").input("3")
    named(app.button, "Fix the budget and propose anyway").click().run()
    study = find_study(ledger, "Asked")
    assert (float(study.budget.epsilon), study.needs_approval, study.created_by) == (
        3,
        True,
        "The officer",
    )

    app = run_until(open_page("board"), "Proposal 1: waiting")
    assert "Nothing goes out before the board has decided" in text_of(open_page("release"))
    app.radio[0].set_value(Ruling.QUESTIONS_ALONE)
    named(app.text_input, "Conditions").input("No sharing on")
    named(app.text_input, "Name of the board").input("The board")
    named(app.text_input, "Its reference").input("EB-1")
    named(app.button, "Record the decision").click().run()
    app = open_page("release")
    assert "Release and charge" not in [button.label for button in app.button]
    named(app.checkbox, "I confirm").check()
    named(app.button, "Answer the questions").click().run()
    run_until(app, "Answer 1")
    history = history_of(ledger, study)
    assert (history.proposal().answered_as, history.releases) == (1, [])
    assert "No sharing on" in text_of(app)
    assert re.search(r"Resting rate.* \| (\d[\d.]* bpm \(|cannot be told)", text_of(app))

    withdraw(ledger, study, dataset.people[0])
    history = history_of(ledger, study)
    first_page = str(front_page(history, dossier_of(history)))
    assert "Blurred figures on 60 people. No file." in first_page
    decide(ledger, study, Ruling.REJECTED, board="The board", reference="EB-1", correct=True)
    assert "corrected to: rejected. Do not pass it on" in text_of(app.run())


def test_no_budget_is_offered_for_groups_that_the_data_lacks(open_page, ledger):
    terms = drafted(ledger, ward(ledger, 6)).terms
    save_draft(ledger, "Asked", terms, Runs(ledger.workspace).datasets.add(group(), "six").hash)
    app = open_page("setting")
    assert "Nobody has a value for" in text_of(app)
    assert [button.label for button in app.button] == ["New study", "Change the request"]


def test_a_tab_stays_on_its_study_and_keeps_what_was_typed_but_not_saved(open_page, ledger):
    dataset = ward(ledger, 6)
    drafted(ledger, dataset)
    app = open_page("request")
    save_draft(ledger, "Newer", Terms(), dataset.hash)
    open_page("request", study=draft_key(find_draft(ledger, "Newer")))
    named(app.text_input, "Retention").input("A year").run()
    assert "do not count until you save them" in text_of(app.switch_page("pages/board.py").run())
    assert named(app.switch_page("pages/request.py").run().text_input, "Retention").value == "A year"
    assert "do not count" not in text_of(named(app.button, "Save").click().run())
    assert [find_draft(ledger, name).terms.retention for name in ("Asked", "Newer")] == ["A year", ""]


def test_a_request_keeps_its_people_and_the_criteria_that_came_with_it(open_page, ledger):
    dataset = ward(ledger, 12)
    app = open_page(
        "request", data=dataset.hash[:12], people="A,B,C,D,E", criteria="min_tu:0.9,max_attack:0.7,max_epsilon:10"
    )
    for label in ("Recipients", "Purpose", "Responsible"):
        named(app.text_input, label).input("Five")
    named(app.text_input, "Most success").input("")
    named(app.button, "Save").click().run()
    assert find_draft(ledger, "Five").terms.criteria == Criteria(min_answered=1, min_tu=0.9, max_epsilon=3)
    assert included(open_page("setting")) == (5, "ward")
    assert "This study uses **ward, 5 of 12 people**" in text_of(open_page("setting", people="all"))


def test_a_form_that_is_sent_after_its_study_has_changed_does_nothing(open_page, ledger):
    study = new_study(ledger, epsilon=2)
    use_dataset(ledger, study, Runs(ledger.workspace).datasets.add(group(), "six"))
    app = open_page("studies", manage="ask")
    edit_study(ledger, study, Terms(recipients="Another lab"))
    named(app.checkbox, "I confirm").check()
    assert "your click did nothing" in text_of(named(app.button, "Ask and charge").click().run())
    assert ActionRunner(ledger.workspace, study.id).current() is None


def test_someone_withdraws_from_a_draft(open_page, ledger):
    dataset = ward(ledger, 6)
    drafted(ledger, dataset)
    app = open_page("studies", manage="withdraw")
    named(app.selectbox, "Person who").select(dataset.people[0]).run()
    named(app.checkbox, "Erase").check()
    assert "has withdrawn" in text_of(named(app.button, "Withdraw and erase").click().run())
    assert included(open_page("setting")) == (5, "ward (after withdrawal)")


def test_a_release_that_misses_a_question_is_no_success(open_page, ledger):
    request = Request(keep="resting_rate", within={"resting_rate": 0.1})
    study = new_study(ledger, unit=Unit.PERSON, terms=Terms().with_request(request))
    release(ledger, study, Setting.answering(request, 1))
    app = open_page("release")
    assert "falls short" in app.warning[0].value
    assert not app.success


def test_a_setting_of_a_smaller_unit_makes_a_study_only_once_that_unit_is_picked_there(open_page, ledger):
    drafted(ledger, ward(ledger, 6))
    app = open_page("setting", own_setting=1, generator="timeblind", epsilon=2)
    assert named(app.text_input, "Permanent budget").label.endswith("per person")
    named(app.selectbox, "What must be protected").set_value(Unit.MINUTE).run()
    assert "questions are set aside" in text_of(app)
    wait_until(lambda: not named(app.run().button, "Fix the budget").disabled)
    named(app.button, "Fix the budget").click().run()
    study = find_study(ledger, "Asked")
    ended(ActionRunner(ledger.workspace, study.id))
    assert (study.unit, study.terms.request, study.terms.recipients) == (Unit.MINUTE, None, "The lab")
    assert history_of(ledger, study).proposal().setting.today() == timeblind(2)


def test_an_outdated_proposal_is_renewed_in_one_click(open_page, ledger):
    study = new_study(ledger)
    approved(ledger, study, timeblind())
    with ledger.writing() as db:
        db.execute("UPDATE proposals SET setting = json_set(setting, '$.version', 0)")
    named(open_page("release").button, "Propose anew").click().run()
    assert "Proposal 2: waiting" in text_of(run_until(open_page("board"), "Proposal 2"))


def test_the_propose_step_keeps_to_the_studys_unit_and_budget(open_page, ledger):
    use_dataset(ledger, new_study(ledger), Runs(ledger.workspace).datasets.add(group(), "six"))
    assert "cannot be released here" in text_of(open_page("setting", generator="laplace"))
    app = open_page("setting", generator="mwem", epsilon=2)
    assert re.search(r"can pay.* ε = 1 per minute", text_of(app))
    assert "Propose" not in [button.label for button in app.button]


def test_a_release_needs_every_confirmation_and_presenter_mode_names_nobody(open_page, ledger):
    study = new_study(ledger, epsilon=2)
    release(ledger, study, timeblind(), chosen(ledger, study, renamed(group(seed=2), [each.upper() for each in IDS])))
    Runs(ledger.workspace).datasets.add(group(), "zq-files", ids_from_file_names=IDS)
    approved(ledger, study, timeblind())

    app = open_page("release")
    assert "zq-anna matches ZQ-ANNA" in text_of(app)
    assert "Afterwards each has ε = 1 per minute" in text_of(app)
    assert len(app.checkbox) == 3
    for unticked in range(3):
        for number, box in enumerate(app.checkbox):
            box.set_value(number != unticked)
        assert "Tick each statement first" in text_of(named(app.button, "Release and charge").click().run())
    assert ActionRunner(ledger.workspace, study.id).current() is None

    for _ in range(2):
        release(ledger, study, timeblind(0.75), ids_confirmed=True)
        for page in ("request", "setting", "board", "release", "ask", "withdraw", "ledger"):
            app = open_page(page if page in PAGES else "studies", manage=page, present=1)
            assert not app.error
            assert "zq" not in repr([each.proto for each in app.main if hasattr(each, "proto")]).lower()
    assert "too little budget left" in text_of(open_page("release", present=1))
    app = open_page("studies", manage="ledger").toggle[0].set_value(False).run()
    assert set(app.dataframe[1].value["Id"]) > set(IDS)


def test_ids_with_the_same_readings_are_merged_in_one_click_before_anything_is_proposed(open_page, ledger):
    twice = Readings.concat([group(), renamed(group().only(IDS[:1]), ["zq-twin"])])
    study = new_study(ledger)
    use_dataset(ledger, study, Runs(ledger.workspace).datasets.add(twice, "seven"))
    app = open_page("setting")
    assert not [each for each in app.button if each.label.startswith("Propose")]
    named(app.button, "Merge them").click().run()
    assert study_dataset(ledger, study).people == IDS


def test_a_question_is_confirmed_and_answered(open_page, ledger):
    study = new_study(ledger)
    dataset = Runs(ledger.workspace).datasets.add(group(), "six")
    use_dataset(ledger, study, dataset)
    app = open_page("studies", manage="ask", data=dataset.hash[:12])
    named(app.checkbox, "I confirm").check()
    named(app.text_input, "Cost ε").input("0,1")
    named(app.button, "Ask and charge").click().run()
    ended(ActionRunner(ledger.workspace, study.id))
    assert "with a 95% error bar" in text_of(app.run())
    assert not named(app.checkbox, "I confirm").value
    assert spent(ledger, study) == dict.fromkeys(IDS, 0.1)


def test_an_action_runs_alone_cannot_charge_twice_and_shows_when_it_died(ledger):
    study = new_study(ledger, epsilon=5)
    approved(ledger, study, timeblind())
    actions = ActionRunner(ledger.workspace, study.id)
    what = MakeRelease(setting=StoredSetting.of(timeblind()), proposal=1)
    click = Spend(what=what, data=1, recipients=study.terms.recipients, charges_seen=0)

    before = set(psutil.Process().children())
    assert actions.start(click, study.name, "someone@example.org")
    (child,) = set(psutil.Process().children()) - before
    child.suspend()
    assert not actions.start(click, study.name, "someone@example.org")
    child.kill()
    assert ended(actions) == Status("release", State.FAILED, message=DIED)

    for expected in (State.DONE, State.FAILED):
        assert actions.start(click, study.name, "someone@example.org")
        assert ended(actions).state == expected
    assert [each.created_by for each in history_of(ledger, study).charges] == ["someone@example.org"]
    actions.dismiss()
    assert actions.current() is None


def test_a_cancelled_action_leaves_nothing(ledger):
    study = new_study(ledger)
    dataset = Runs(ledger.workspace).datasets.add(group(), "six")
    use_dataset(ledger, study, dataset)
    actions = ActionRunner(ledger.workspace, study.id)
    action = Propose(data=DataChoice(dataset.hash, DayChoice(study_day=1)), setting=StoredSetting.of(timeblind()))
    actions.start(action, study.name, "steward")
    actions.stop()
    assert ended(actions).state == State.CANCELLED
    assert not history_of(ledger, study).proposals


def test_a_ledger_that_is_behind_says_so_until_the_loss_is_accepted(open_page, ledger):
    study = new_study(ledger)
    older = ledger.backup_bytes()
    release(ledger, study, timeblind())
    ledger.path.write_bytes(older)
    app = open_page("release")
    assert "older than this workspace" in text_of(app)
    named(app.button, "Accept the loss").click().run()
    assert not app.error
    assert history_of(ledger, study).lost_entries == 1


def test_a_study_opens_on_its_own_data_through_withdrawals_and_changes_it_only_when_told(open_page, ledger):
    study, datasets = new_study(ledger), Runs(ledger.workspace).datasets
    app = open_page("setting")
    assert "This study has no data" in text_of(app)
    assert "Propose" not in [button.label for button in app.button]

    use_dataset(ledger, study, datasets.add(group(), "six"))
    app = open_page("setting")
    assert included(app) == (6, "six")
    withdraw(ledger, study, IDS[0])
    assert included(app.run()) == (5, "six (after withdrawal)")
    assert "withdrew: 1 person" in text_of(app)
    datasets.add(group(), "six")
    assert included(open_page("setting", data=group().content_hash[:12])) == (5, "six (after withdrawal)")

    other = datasets.add(group(seed=2), "others")
    for page in ("studies", "request", "setting"):
        app = open_page(page, data=other.hash[:12], manage="ask")
        assert "This study uses **six (after withdrawal)**" in text_of(app)
        assert not {"Propose", "Ask and charge"} & {button.label for button in app.button}
    named(app.button, "Use others").click().run()
    assert study_dataset(ledger, study).hash == other.hash
    assert "withdrew: 1 person" in text_of(app)


def test_a_proposal_keeps_its_recipients_and_its_release_is_shown_as_a_success(open_page, ledger):
    study = new_study(ledger, epsilon=3, needs_approval=True, terms=Terms())
    approved(ledger, study, timeblind(2))
    edit_study(ledger, study, Terms(recipients="Filled in later"))
    app = open_page("release")
    named(app.checkbox, "I confirm").check()
    named(app.button, "Release and charge").click().run()
    run_until(app, "Release 1 is made")
    assert not app.warning
    assert "zq-" not in text_of(app)
    assert "'readings.csv' (dataset " in text_of(app)


def test_an_answer_for_other_recipients_is_not_offered_as_free(open_page, ledger):
    study = new_study(ledger)
    question = question_of("mean-rate", 0.5, study.unit, {})
    ask(ledger, Order(study, chosen(ledger, study)), question)

    def asked_again():
        app = open_page("studies", manage="ask")
        named(app.checkbox, "I confirm").check()
        return text_of(named(app.button, "Ask and charge").click().run())

    assert "The answer is the same, and free" in asked_again()
    edit_study(ledger, study, Terms(recipients="Another lab"))
    said = asked_again()
    assert "as answer 1, for other recipients" in said
    assert "and free" not in said


def test_an_approval_is_corrected_on_the_page(open_page, ledger):
    study = new_study(ledger)
    approved(ledger, study, timeblind())
    app = open_page("board")
    app.radio[0].set_value(Ruling.REJECTED)
    named(app.text_input, "Conditions").input("Too few people")
    named(app.text_input, "Its reference").input("EB-8")
    named(app.button, "Record the correction").click().run()
    assert "rejected by The ethics board (EB-8)" in text_of(app)
    assert "Too few people" in text_of(app)
    assert [button.label for button in open_page("release").button] == ["New study", "Change the request"]
    assert history_of(ledger, study).proposal().corrected[0].reference == "EB-7"


def test_a_setting_from_compare_opens_the_setting_in_a_study_that_has_released(open_page, ledger):
    release(ledger, new_study(ledger, epsilon=9), timeblind())
    link = finished(Runs(ledger.workspace), generators=["timeblind"], epsilons=[5], repeats=5)
    use_dataset(ledger, find_study(ledger, "trial"), small_comparison(Runs(ledger.workspace)).dataset)
    app = run_until(open_page("compare", **link), "Use Time-blind at ε = 5")
    named(app.button, "Propose it").click().run()
    assert [app.session_state["choices"][name] for name in ("own_setting", "epsilon")] == ["1", "5"]


def test_every_page_opens_on_the_studies_of_the_first_version(open_page, home):
    shutil.unpack_archive(ROOT / "tests" / "fixtures" / "workspace-0.1.0.zip", home)
    ledger = Ledger(Workspace.open())
    for study in all_studies(ledger):
        for page in ("request", "setting", "board", "release", "studies"):
            assert not open_page(page, study=study.id).error
        named(open_page("request", study=study.id).button, "Save").click().run()
        limited = replace(study.terms, criteria=study.terms.criteria.with_limit(study.unit))
        assert find_study(ledger, study.name).terms == limited
    assert open_page("release", study=1).get("download_button")
