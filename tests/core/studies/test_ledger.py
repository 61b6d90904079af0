import shutil
import sqlite3
from fractions import Fraction

import numpy as np
import pytest

from core.data.curves import minute_means
from core.data.readings import Readings
from core.errors import BudgetError, InputError
from core.evaluation.criteria import Criteria
from core.generators.registry import GENERATORS
from core.generators.setting import Setting
from core.privacy.units import Unit
from core.runs.service import Runs
from core.studies.catalogue import create_study, find_study
from core.studies.identity.fingerprints import fingerprint
from core.studies.ledger.contents import Terms
from core.studies.ledger.cost import Cost
from core.studies.ledger.database import Ledger
from core.studies.ledger.history import history_of
from core.studies.ledger.rules import check_budget
from core.studies.release.fetching import fetch_as_zip
from core.studies.summary import study_json
from core.workspace import Workspace
from tests.support.studies import IDS, chosen, group, new_study, patients, release, renamed, spent, timeblind


@pytest.mark.parametrize(("step", "times", "budget"), [(0.1, 10, 1.0), (0.1, 3, 0.3)])
def test_sums_are_exact(ledger, step, times, budget):
    study = new_study(ledger, epsilon=budget)
    taken = chosen(ledger, study, people=IDS[:1])
    for _ in range(times):
        release(ledger, study, timeblind(step), taken)
    assert history_of(ledger, study).remaining(IDS[0]).epsilon == 0
    with pytest.raises(BudgetError):
        release(ledger, study, timeblind(0.001), taken)


def test_a_refusal_says_who_and_by_how_much_and_charges_nobody(ledger):
    study = new_study(ledger)
    release(ledger, study, timeblind(0.7), chosen(ledger, study, people=IDS[:2]))
    release(ledger, study, timeblind(0.2), chosen(ledger, study, people=IDS[1:3]))
    with pytest.raises(BudgetError, match=r"zq-anna by ε = 0\.2 per minute; zq-bert by ε = 0\.4 per minute\.") as error:
        release(ledger, study, timeblind(0.5))
    assert "zq-cleo" not in str(error.value)
    assert spent(ledger, study) == {"zq-anna": 0.7, "zq-bert": 0.9, "zq-cleo": 0.2}


def test_delta_is_charged_as_asked_and_has_a_budget_of_its_own(ledger):
    study = new_study(ledger, epsilon=10, delta=1e-6)
    untrained = Setting.of("dpctgan", 1, unit="minute", options={"steps": 0})  # spends a tenth of ε, and no δ
    made = release(ledger, study, untrained, chosen(ledger, study, people=IDS[:1]))
    assert made.cost == Cost(Fraction(1), Fraction(1, 10**6))
    assert (made.published["epsilon"], made.published["delta"]) == (1, 1e-6)
    with pytest.raises(BudgetError, match="δ = 1e-06"):
        release(ledger, study, untrained)
    check_budget(history_of(ledger, study), IDS, Cost.of(1))


def test_everyone_in_the_input_pays_although_the_output_has_other_people(ledger):
    study = new_study(ledger, unit=Unit.PERSON)
    release(ledger, study, Setting.of("patients", 0.5, options={"people": 2, "days": 1}))
    assert spent(ledger, study) == dict.fromkeys(IDS, 0.5)


def test_the_budget_outlives_the_data_the_cache_and_the_studys_name(ledger):
    study = new_study(ledger)
    release(ledger, study, timeblind())
    runs = Runs(ledger.workspace)
    runs.delete_dataset(group().content_hash)
    runs.cache.clear()
    reopened = Ledger(Workspace.open())
    with pytest.raises(InputError, match="cannot be reset"):
        new_study(reopened, " TRIAL ", epsilon=5)
    with pytest.raises(BudgetError):
        release(reopened, study, timeblind(), chosen(reopened, study, group(days=3), study_day=3))
    for statement in ("DELETE FROM charged", "UPDATE charges SET epsilon = '0'", "UPDATE studies SET epsilon = '9'"):
        with pytest.raises(sqlite3.IntegrityError, match="permanent"), reopened.writing() as db:
            db.execute(statement)


def test_another_unit_is_refused_by_the_budget(ledger):
    with pytest.raises(BudgetError, match=r"per minute.*per person"):
        release(ledger, new_study(ledger), patients())


@pytest.mark.parametrize("name", [name for name in GENERATORS if name == "laplace" or name.startswith("smartnoise")])
def test_baselines_and_references_are_refused_with_the_reason(ledger, name):
    study = new_study(ledger, unit=Unit.READING)
    with pytest.raises(InputError, match="cannot be released") as error:
        release(ledger, study, Setting.of(name, 1))
    assert GENERATORS[name].release_refusal in str(error.value)
    assert history_of(ledger, study).attempts == 0


def test_a_confirmation_counts_once(ledger):
    study = new_study(ledger)
    release(ledger, study, timeblind(0.1), charges_seen=0)
    with pytest.raises(InputError, match="changed since you confirmed"):
        release(ledger, study, timeblind(0.1), charges_seen=0)
    assert set(spent(ledger, study).values()) == {0.1}


def test_the_same_readings_under_a_new_id_are_noticed_on_any_date_and_in_part(ledger):
    study = new_study(ledger)
    release(ledger, study, timeblind())
    second_day = group().where(group().day > group().day.min())
    copies = renamed(second_day.shifted(400), [f"new-{number}" for number in range(6)])
    id_warnings = chosen(ledger, study, copies).id_warnings
    assert id_warnings.matches == {f"new-{number}": [person] for number, person in enumerate(IDS)}
    assert "new-0 matches zq-anna" in id_warnings.match_refusal()
    assert not chosen(ledger, study).id_warnings.matches
    assert not chosen(ledger, study, renamed(group(seed=2), "abcdef")).id_warnings.matches


def test_one_person_twice_in_one_input_is_noticed(ledger):
    twice = Readings.concat([group(), renamed(group().only(IDS[:1]), ["twin"])])
    taken = chosen(ledger, new_study(ledger, unit=Unit.PERSON), twice)
    assert taken.id_warnings.matches == {"twin": ["zq-anna"], "zq-anna": ["twin"]}
    assert taken.facts.matching_ids == 2


def test_fingerprints_ignore_the_format_depend_on_the_key_and_skip_what_could_be_guessed():
    readings = group()
    by_second = Readings.of(readings.ids, readings.person, readings.second + 17, readings.rate)
    assert fingerprint(by_second, b"one") == fingerprint(minute_means(readings), b"one")
    assert fingerprint(readings, b"one").every[IDS[0]].isdisjoint(fingerprint(readings, b"two").every[IDS[0]])
    minutes = np.arange(1440)
    plain = Readings.from_columns(["a"] * 1440, minutes * 60, 70 + minutes // 60)
    assert fingerprint(plain, b"one").every == {"a": frozenset()}


def test_ids_from_file_names_are_confirmed_once(ledger):
    study = new_study(ledger)
    with pytest.raises(InputError, match=r"files.*: zq-anna\..*--confirm-ids"):
        release(ledger, study, timeblind(0.5), chosen(ledger, study, from_file_names=IDS[:1]))
    release(ledger, study, timeblind(0.5), chosen(ledger, study, from_file_names=IDS[:1]), ids_confirmed=True)
    release(ledger, study, timeblind(0.5), chosen(ledger, study, from_file_names=IDS[:1]))
    assert set(spent(ledger, study).values()) == {1}


def test_spending_in_other_studies_is_shown_unit_by_unit(ledger):
    for name, unit, setting in [("a", Unit.MINUTE, timeblind(0.1)), ("b", Unit.MINUTE, timeblind(0.2))]:
        release(ledger, new_study(ledger, name, unit=unit), setting)
    release(ledger, new_study(ledger, "c", unit=Unit.PERSON), patients(0.5))
    study = new_study(ledger)
    release(ledger, study, timeblind())
    person = study_json(history_of(ledger, study))["people"][0]
    assert (person["spent"], person["remaining"]) == (1, 0)
    assert person["other_studies"] == {"minute": {"epsilon": 0.3, "delta": 0}, "person": {"epsilon": 0.5, "delta": 0}}


def test_a_backup_restores_the_charges_and_the_files(ledger, tmp_path):
    study = new_study(ledger)
    made = release(ledger, study, timeblind())
    ledger.backup(tmp_path / "copy.sqlite")
    assert (tmp_path / "copy.sqlite").stat().st_mode & 0o077 == 0
    for place in (tmp_path / "copy.sqlite", ledger.path.with_name("inside.sqlite"), tmp_path / "no" / "folder"):
        with pytest.raises(InputError):
            ledger.backup(place)
    from_file, from_page = Workspace.open(tmp_path / "one"), Workspace.open(tmp_path / "two")
    shutil.copy(tmp_path / "copy.sqlite", from_file.root / "ledger.sqlite")
    (from_page.root / "ledger.sqlite").write_bytes(ledger.backup_bytes())
    for restored in map(Ledger, (from_file, from_page)):
        assert spent(restored, find_study(restored, "trial")) == dict.fromkeys(IDS, 1)
        assert fetch_as_zip(restored, made) == fetch_as_zip(ledger, made)


@pytest.mark.parametrize("emptied", [False, True])
def test_an_older_ledger_charges_nothing_until_its_loss_is_on_record(ledger, emptied):
    study = new_study(ledger)
    older = ledger.backup_bytes()
    release(ledger, study, timeblind())
    ledger.path.write_bytes(b"" if emptied else older)
    ledger = Ledger(ledger.workspace)
    study = new_study(ledger) if emptied else study
    with pytest.raises(BudgetError, match="lacks 1 entry"):
        release(ledger, study, timeblind())
    assert history_of(ledger, study).lost_entries == 1  # so a report says it even now
    assert (ledger.accept_loss(), ledger.accept_loss()) == (1, 0)
    release(ledger, study, timeblind())
    assert history_of(ledger, study).lost_entries == 1


def test_names_and_ids_that_differ_only_in_spelling_are_noticed(ledger):
    study = new_study(ledger, "Ärzte")
    assert find_study(ledger, "äRZTE") == study
    release(ledger, study, timeblind(), chosen(ledger, study, renamed(group(), ["P007", "10", *"abcd"])))
    others = renamed(group(seed=2), ["p7", "1", *"efgh"])
    assert chosen(ledger, study, others).id_warnings.matches == {"p7": ["P007"]}


def test_a_damaged_or_newer_ledger_is_refused_and_left_alone(ledger):
    with ledger.writing() as db:
        db.execute("PRAGMA user_version = 99")
    for content, message in [(ledger.path.read_bytes(), "newer Pulseveil"), (b"not a database" * 99, "backup")]:
        ledger.path.write_bytes(content)
        with pytest.raises(InputError, match=message):
            Ledger(ledger.workspace)
        assert ledger.path.read_bytes() == content


@pytest.mark.parametrize(
    "wrong",
    [
        {"name": " \n"},
        {"name": "x" * 81},
        {"epsilon": 0},
        {"epsilon": float("nan")},
        {"epsilon": float("inf")},
        {"delta": -1e-6},
        {"delta": 0.5},
        {"terms": Terms(purpose="x" * 2001)},
        {"terms": Terms(criteria=Criteria(min_worst_tu=0.5))},
    ],
)
def test_a_bad_study_is_refused(ledger, wrong):
    with pytest.raises(InputError):
        create_study(ledger, **{"name": "fine", "unit": Unit.PERSON, "epsilon": 1} | wrong)
