"""What holds for everything that leaves: secret noise, a whole entry list, and an honest word on its source."""

import json
from dataclasses import replace

import pytest

from core.cli import main
from core.data.datasets import Datasets
from core.errors import SynthesisError
from core.privacy.randomness import SeededRandomness
from core.studies.actions.kinds import Spend
from core.studies.actions.spending import Ask, MakeRelease
from core.studies.ask.asking import question_of
from core.studies.ledger.contents import StoredSetting
from core.studies.ledger.history import history_of
from core.studies.release.fetching import fetch_as_zip
from core.studies.study_data import study_dataset
from tests.support.studies import approved, as_csv, group, new_study, release, timeblind

PATHS = ["release command", "ask command", "release page", "ask page"]


@pytest.fixture
def send(ledger, tmp_path):
    """Makes a study of the given name, sends one thing out by the given path, and returns what was published."""
    file = as_csv(group(), tmp_path / "six.csv")

    def send(path, name):
        study, (kind, by) = new_study(ledger, name), path.split()
        if by == "page":
            approved(ledger, study, timeblind())
            query = question_of("histogram", 1, study.unit, {})
            what = Ask(question=query) if kind == "ask" else MakeRelease(setting=StoredSetting.of(timeblind()))
            Spend(what=what, data=1, recipients=study.terms.recipients, charges_seen=0).run(ledger, study, lambda _: 0)
        else:
            own = {
                "release": ["--generator=timeblind", f"--out={tmp_path / name}"],
                "ask": ["--question=histogram"],
            }
            if main([kind, file, "--study", name, "--study-day=1", "--epsilon=1", *own[kind]]):
                raise SynthesisError("refused")
        return history_of(ledger, study).charges[0].published

    return send


@pytest.mark.parametrize("path", PATHS)
def test_the_same_request_never_gets_the_same_noise(send, path):
    first, second = send(path, "first"), send(path, "second")
    assert first != second
    assert "simulated" not in json.dumps(first)


@pytest.mark.parametrize("path", PATHS)
def test_seeded_noise_never_goes_out(send, ledger, monkeypatch, path):
    for module in ("ask.asking", "release.releasing"):
        monkeypatch.setattr(f"core.studies.{module}.SecureRandomness", lambda: SeededRandomness(0))
    with pytest.raises(SynthesisError, match=r"not secret|refused"):
        send(path, "seeded")
    with ledger.reading() as db:
        assert not db.execute("SELECT id FROM charges UNION SELECT charge FROM files").fetchall()


@pytest.mark.parametrize("path", PATHS)
def test_simulated_data_goes_out_as_simulated_and_the_study_remembers_it(send, ledger, path):
    dataset = Datasets(ledger.workspace).add(group(), "Made up", simulated=True)
    published = send(path, "first")
    assert published["simulated"] is True
    assert published["note"].startswith("The source data is simulated")
    assert study_dataset(ledger, replace(new_study(ledger), id=1)).hash == dataset.hash


def test_fetching_brings_the_entry_list_up_to_date(ledger):
    study, older = new_study(ledger), ledger.backup_bytes()
    made = release(ledger, study, timeblind())
    (ledger.workspace.root / "ledger-tally.json").unlink()  # as after a kill just behind the commit
    fetch_as_zip(ledger, made)
    ledger.path.write_bytes(older)
    assert history_of(ledger, study).lost_entries == 1


@pytest.mark.parametrize(
    ("damage", "command", "named"),
    [
        ('{"entr', "show", "ledger-tally.json"),
        ("[]", "show", "ledger-tally.json"),
        ("UPDATE studies SET terms = '{'", "show", "ledger.sqlite"),
        ("UPDATE charges SET scores = 'x'", "show", "ledger.sqlite"),
        ("UPDATE charges SET setting = '{}'", "show", "ledger.sqlite"),
        ("DROP TRIGGER files_no_change; UPDATE files SET gzip = substr(gzip, 1, 99)", "fetch", "ledger.sqlite"),
    ],
)
def test_a_damaged_file_is_named_and_nothing_is_written(ledger, capsys, tmp_path, damage, command, named):
    release(ledger, new_study(ledger), timeblind())
    if named == "ledger.sqlite":
        with ledger.reading() as db:
            db.executescript(damage)
    else:
        (ledger.workspace.root / named).write_text(damage)
    assert main(["study", command, "trial", *[f"--out={tmp_path / 'out'}"] * (command == "fetch")]) == 2
    assert named in capsys.readouterr().err
    assert not list(tmp_path.glob("out/*"))
