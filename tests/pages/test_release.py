"""The Release page under AppTest. The whole path, with its errands, is in test_journey.py."""

import psutil

from core.privacy.guarantee import Unit
from core.runs.jobs import State
from core.runs.service import Runs
from core.studies.background.actions import DIED, Errand, Errands
from core.studies.catalogue import find_study
from core.studies.ledger.history import history_of
from tests.support.browser import wait_until
from tests.support.pages import run_until, text_of
from tests.support.studies import IDS, approved, group, intake, new_study, release, renamed, spent, timeblind


def named(widgets, label):
    return next(widget for widget in widgets if widget.label.replace("\\", "").startswith(label))


def ended(errands):
    return wait_until(lambda: (errand := errands.current()) and not errand.running and errand)


def test_a_new_study_needs_approval_by_default_and_its_text_stays_text(open_page, ledger):
    app = open_page("release")
    named(app.button, "Create study").click().run()
    assert "name is missing" in text_of(app)
    named(app.text_input, "Name").input("![x](y)")
    named(app.text_input, "Purpose").input("Counting")
    named(app.button, "Create study").click().run()
    study = find_study(ledger, "![x](y)")
    assert (study.unit, study.needs_approval, study.terms.purpose) == (Unit.PERSON, True, "Counting")
    assert named(app.selectbox, "Generator").options == ["New people (cohort)"]

    app = open_page("release", stage="terms")
    named(app.text_input, "Recipients").input("The lab")
    named(app.button, "Save").click().run()
    assert find_study(ledger, study.name).terms.recipients == "The lab"
    assert "once the board has approved" in text_of(open_page("release", stage="ask"))


def test_the_propose_step_keeps_to_the_studys_unit_and_budget(open_page, ledger):
    new_study(ledger)
    assert "cannot be released here" in text_of(open_page("release", generator="laplace"))
    app = open_page("release", generator="mwem", epsilon=2)
    assert "sim-4 by ε = 1 per minute" in text_of(app)
    assert "Make proposal" not in [button.label for button in app.button]


def test_a_release_needs_every_confirmation_and_presenter_mode_names_nobody(open_page, ledger):
    study = new_study(ledger, epsilon=2)
    release(ledger, study, timeblind(), intake(ledger, study, renamed(group(), [f"zq-{n}" for n in range(6)])))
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
            app = open_page("release", stage=stage, present=1)  # the chosen dataset is the simulated sample
            assert not app.error
            assert "zq" not in repr([each.proto for each in app.main if hasattr(each, "proto")])
    assert "would overdraw" in text_of(open_page("release", stage="release", present=1))
    assert list(open_page("release", stage="ledger").dataframe[1].value["Id"])[-6:] == list(IDS)


def test_a_question_is_confirmed_answered_and_compared(open_page, ledger):
    study = new_study(ledger)
    dataset = Runs(ledger.workspace).datasets.add(group(), "six")
    app = open_page("release", stage="ask", data=dataset.hash[:12])
    named(app.checkbox, "I confirm").check().run()
    named(app.button, "Ask and charge").click().run()
    run_until(app, "from synthetic data (timeblind, 20 trials)")
    assert "with a 95% error bar" in text_of(app)
    assert named(app.button, "Ask and charge").disabled
    assert spent(ledger, study) == dict.fromkeys(IDS, 0.5)


def test_an_errand_runs_alone_cannot_charge_twice_and_shows_when_it_died(ledger):
    study = new_study(ledger, epsilon=5)
    approved(ledger, study, timeblind())
    errands = Errands(ledger.workspace, study.id)
    click = {"proposal": 1, "not_for": [], "ids_confirmed": True, "charges_seen": 0}

    before = set(psutil.Process().children())
    assert errands.start("release", study.name, "someone@example.org", **click)
    (child,) = set(psutil.Process().children()) - before
    child.suspend()
    assert not errands.start("release", study.name, "someone@example.org", **click)
    child.kill()
    assert ended(errands) == Errand("release", State.FAILED, message=DIED)

    for expected in (State.DONE, State.FAILED):
        assert errands.start("release", study.name, "someone@example.org", **click)
        assert ended(errands).state == expected
    assert [each.created_by for each in history_of(ledger, study).charges] == ["someone@example.org"]
    errands.dismiss()
    assert errands.current() is None


def test_a_cancelled_errand_leaves_nothing(ledger):
    study = new_study(ledger)
    dataset = Runs(ledger.workspace).datasets.add(group(), "six")
    errands = Errands(ledger.workspace, study.id)
    chosen = {"dataset": dataset.hash, "people": [], "day": None, "study_day": 1, "min_minutes": 600}
    errands.start("propose", study.name, "steward", setting=timeblind().to_json(), **chosen)
    errands.stop()
    assert ended(errands).state == State.CANCELLED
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
