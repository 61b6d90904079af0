"""The Release page under AppTest. The whole path, with its actions, is in the browser's journey."""

import psutil

from core.data.selection import Request
from core.evaluation.criteria import Criteria
from core.generators.registry import GENERATORS
from core.privacy.units import Unit
from core.runs.jobs import State
from core.runs.service import Runs
from core.studies.ask.asking import ask
from core.studies.ask.queries import MINUTES, Query
from core.studies.background.actions import DIED, Action, Actions, Details
from core.studies.catalogue import edit_study, find_study
from core.studies.ledger.charging import Order
from core.studies.ledger.contents import StoredSetting, Terms
from core.studies.ledger.history import history_of
from core.studies.study_data import study_dataset, use_dataset
from core.studies.withdrawal.withdrawing import withdraw
from tests.pages.test_compare import finished
from tests.support.browser import wait_until
from tests.support.pages import run_until, text_of
from tests.support.studies import IDS, approved, chosen, group, new_study, release, renamed, spent, timeblind


def named(widgets, label):
    return next(widget for widget in widgets if widget.label.replace("\\", "").startswith(label))


def ended(actions):
    return wait_until(lambda: (action := actions.current()) and not action.running and action)


def test_a_new_study_needs_approval_by_default_and_its_text_stays_text(open_page, ledger):
    app = open_page("release")
    named(app.button, "Create study").click().run()
    assert "name is missing" in text_of(app)
    named(app.text_input, "Name").input("![x](y)")
    named(app.text_input, "Purpose").input("Counting")
    named(app.button, "Create study").click().run()
    study = find_study(ledger, "![x](y)")
    assert (study.unit, study.needs_approval, study.terms.purpose) == (Unit.PERSON, True, "Counting")
    assert named(app.selectbox, "Generator").options == [GENERATORS[name].label for name in ("patients", "cohort")]

    app = open_page("release", stage="terms")
    named(app.text_input, "Recipients").input("The lab")
    named(app.button, "Save").click().run()
    assert find_study(ledger, study.name).terms.recipients == "The lab"
    assert "once the board has approved" in text_of(open_page("release", stage="ask"))


def test_the_propose_step_keeps_to_the_studys_unit_and_budget(open_page, ledger):
    use_dataset(ledger, new_study(ledger), Runs(ledger.workspace).datasets.add(group(), "six"))
    assert "cannot be released here" in text_of(open_page("release", generator="laplace"))
    app = open_page("release", generator="mwem", epsilon=2)
    assert "The most that all can pay is ε = 1 per minute" in text_of(app)
    assert "Make proposal" not in [button.label for button in app.button]


def test_a_release_needs_every_confirmation_and_presenter_mode_names_nobody(open_page, ledger):
    study = new_study(ledger, epsilon=2)
    release(ledger, study, timeblind(), chosen(ledger, study, renamed(group(), [f"zq-{n}" for n in range(6)])))
    Runs(ledger.workspace).datasets.add(group(), "zq-files", ids_from_file_names=IDS)
    approved(ledger, study, timeblind())

    app = open_page("release", stage="release")
    assert "zq-anna matches zq-0" in text_of(app)
    assert "Afterwards each has ε = 1 per minute" in text_of(app)
    assert len(app.checkbox) == 3
    for place in range(3):
        assert named(app.button, "Release and charge").disabled
        app.checkbox[place].check().run()
    assert not named(app.button, "Release and charge").disabled

    for _ in range(2):
        release(ledger, study, timeblind(0.75), ids_confirmed=True)
        for stage in ("propose", "board", "release", "ask", "withdraw", "ledger"):
            app = open_page("release", stage=stage, present=1)
            assert not app.error
            assert "zq" not in repr([each.proto for each in app.main if hasattr(each, "proto")])
    assert "too little budget left" in text_of(open_page("release", stage="release", present=1))
    app = open_page("release", stage="ledger").toggle[0].set_value(False).run()
    assert list(app.dataframe[1].value["Id"])[-6:] == list(IDS)


def test_a_question_is_confirmed_answered_and_compared(open_page, ledger):
    study = new_study(ledger)
    dataset = Runs(ledger.workspace).datasets.add(group(), "six")
    use_dataset(ledger, study, dataset)
    app = open_page("release", stage="ask", data=dataset.hash[:12])
    named(app.checkbox, "I confirm").check().run()
    named(app.button, "Ask and charge").click().run()
    run_until(app, "from synthetic data (timeblind, 20 trials)")
    assert "with a 95% error bar" in text_of(app)
    assert named(app.button, "Ask and charge").disabled
    assert spent(ledger, study) == dict.fromkeys(IDS, 0.5)


def test_an_action_runs_alone_cannot_charge_twice_and_shows_when_it_died(ledger):
    study = new_study(ledger, epsilon=5)
    approved(ledger, study, timeblind())
    actions = Actions(ledger.workspace, study.id)
    click = Details(proposal=1, charges_seen=0)

    before = set(psutil.Process().children())
    assert actions.start("release", study.name, "someone@example.org", click)
    (child,) = set(psutil.Process().children()) - before
    child.suspend()
    assert not actions.start("release", study.name, "someone@example.org", click)
    child.kill()
    assert ended(actions) == Action("release", State.FAILED, message=DIED)

    for expected in (State.DONE, State.FAILED):
        assert actions.start("release", study.name, "someone@example.org", click)
        assert ended(actions).state == expected
    assert [each.created_by for each in history_of(ledger, study).charges] == ["someone@example.org"]
    actions.dismiss()
    assert actions.current() is None


def test_a_cancelled_action_leaves_nothing(ledger):
    study = new_study(ledger)
    dataset = Runs(ledger.workspace).datasets.add(group(), "six")
    use_dataset(ledger, study, dataset)
    actions = Actions(ledger.workspace, study.id)
    details = Details(dataset=dataset.hash, request=Request(study_day=1), setting=StoredSetting.of(timeblind()))
    actions.start("propose", study.name, "steward", details)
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
    app = open_page("release")
    assert "This study has no data" in text_of(app)
    assert "Make proposal" not in [button.label for button in app.button]

    use_dataset(ledger, study, datasets.add(group(), "six"))
    app = open_page("release")
    assert "6 people from six." in text_of(app)
    withdraw(ledger, study, IDS[0])
    assert "5 people from six (after withdrawal). Left out, because they withdrew: 1 person" in text_of(app.run())
    datasets.add(group(), "six")
    assert "5 people from six (after" in text_of(open_page("release", data=group().content_hash[:12]))

    other = datasets.add(group(seed=2), "others")
    for stage in ("ask", "propose"):
        app = open_page("release", data=other.hash[:12], stage=stage)
        assert "This study uses **six (after withdrawal)**" in text_of(app)
        assert not {"Make proposal", "Ask and charge"} & {button.label for button in app.button}
    named(app.button, "Use others").click().run()
    assert study_dataset(ledger, study).hash == other.hash
    assert "Left out, because they withdrew: 1 person" in text_of(app)


def test_a_proposal_keeps_its_recipients_and_its_release_is_shown_as_a_success(open_page, ledger):
    study = new_study(ledger, epsilon=3, needs_approval=True, terms=Terms())
    approved(ledger, study, timeblind(2))
    edit_study(ledger, study, Terms(recipients="Filled in later"))
    app = open_page("release", stage="release")
    named(app.checkbox, "I confirm").check().run()
    named(app.button, "Release and charge").click().run()
    run_until(app, "Release 1 is made")
    assert not app.warning
    assert "zq-" not in text_of(app)
    assert "'readings.csv' (dataset " in text_of(app)


def test_an_answer_for_other_recipients_is_not_offered_as_free(open_page, ledger):
    study = new_study(ledger)
    question = Query(name=MINUTES, epsilon=0.5, unit=study.unit)
    ask(ledger, Order(study, chosen(ledger, study)), question)
    assert "is free to fetch again" in text_of(open_page("release", stage="ask"))
    edit_study(ledger, study, Terms(recipients="Another lab"))
    said = text_of(open_page("release", stage="ask"))
    assert "for other recipients. Answer 1 is for them alone" in said
    assert "free to fetch" not in said


def test_an_approval_is_corrected_on_the_page(open_page, ledger):
    study = new_study(ledger)
    approved(ledger, study, timeblind())
    app = open_page("release", stage="board")
    named(app.text_input, "Its reference").input("EB-8")
    named(app.button, "Record the correction").click().run()
    assert "(EB-8)" in text_of(app)
    assert history_of(ledger, study).proposal().corrected[0].reference == "EB-7"


def test_a_setting_from_compare_opens_step_one_in_a_study_that_has_released(open_page, ledger):
    release(ledger, new_study(ledger, epsilon=9), timeblind())
    data = finished(Runs(ledger.workspace), generators=["timeblind"], epsilons=[5], repeats=5)
    app = run_until(open_page("compare", data=data, stage="release"), "Use Time-blind at ε = 5")
    named(app.number_input, "Least usefulness").set_value(0.7).run()
    named(run_until(app, "Use Time-blind at ε = 5").button, "Take it to Release").click().run()
    assert [app.session_state["choices"][name] for name in ("stage", "epsilon")] == ["propose", "5"]
    named(
        open_page("release", stage="propose", criteria=app.session_state["choices"]["criteria"]).button, "Make them"
    ).click().run()
    assert find_study(ledger, "trial").terms.criteria == Criteria(min_tu=0.7, max_epsilon=10)
