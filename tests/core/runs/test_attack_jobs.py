import json
import re

import numpy as np
import pytest

from core.cli import main
from core.data.curves import day_curves, single_day_curves
from core.data.simulator import simulate
from core.data.storage import write_csv
from core.evaluation.attacks.suite import run_attacks
from core.generators.setting import Setting
from core.runs.attack_evidence import load_evidence
from core.runs.attacks import AttackSpec
from core.runs.jobs import State
from core.runs.service import Runs
from tests.support.daily import daily_table

READINGS = simulate(people=5, days=4, seed=3, per_minute=True)
LAPLACE = ["--generator", "laplace", "--epsilon", "1"]
NEARLY_A_COPY = Setting.of("laplace", 100, options={"sensitivity": 1})


@pytest.fixture
def runs(workspace):
    return Runs(workspace)


@pytest.fixture
def dataset(runs):
    return runs.datasets.add(READINGS, "Five")


def csv_of(readings, folder):
    with (folder / "rates.csv").open("w", newline="") as file:
        write_csv(readings, file)
    return str(folder / "rates.csv")


def test_the_job_attacks_the_cached_trials_and_keeps_evidence(runs, dataset):
    spec = AttackSpec.of(dataset, NEARLY_A_COPY, rounds=4)
    assert spec.status(runs).state is State.ABSENT
    runs.complete([spec.task], workers=1)
    made = [single_day_curves(runs.cache.synthesis(trial).readings) for trial in spec.trials]
    assert spec.status(runs).report == run_attacks(day_curves(READINGS), spec.rounds, made)

    evidence = [load_evidence(runs, spec, name, 1) for name in spec.rounds.people]
    for name, each in zip(spec.rounds.people, evidence, strict=True):
        assert len(each.lineup) == 4
        assert np.array_equal(each.synthetic.rate, made[1][name].rate)
        assert abs(each.read_times[0] - each.true_times[0]) <= 30
    assert len({each.answer for each in evidence}) > 1
    runs.delete_dataset(dataset.hash)
    assert load_evidence(runs, spec, "sim-1", 0) is None


def test_equal_requests_are_one_job_and_different_ones_are_not(dataset):
    def key(setting=NEARLY_A_COPY, **options):
        return AttackSpec.of(dataset, setting, **options).task.key

    assert key() == key(people=dataset.people[::-1], threshold=100)
    others = [key(rounds=6), key(people=dataset.people[:3]), key(threshold=90), key(Setting.of("laplace", 1))]
    assert len({key(), key(min_minutes=5), *others}) == 6


def test_cancelling_ends_every_round_and_starting_again_revives_them(runs, dataset):
    spec = AttackSpec.of(dataset, NEARLY_A_COPY)
    spec.start(runs)
    assert spec.status(runs).state is State.QUEUED
    spec.cancel(runs)
    assert {job.state for job in runs.jobs([spec.task, *spec.task.needs])} == {State.CANCELLED}
    spec.start(runs)
    assert all(job.active for job in runs.jobs([spec.task, *spec.task.needs]))


def test_a_failed_round_fails_the_attack_with_its_own_reason(runs, dataset):
    spec = AttackSpec.of(dataset, NEARLY_A_COPY, rounds=2)
    spec.start(runs)
    for message in ("Out of memory.", "Out of memory.", "Round 1 failed."):
        runs.queue.claim("pool-1", slots=1)
        runs.queue.fail("pool-1", message)
    assert (spec.status(runs).state, spec.status(runs).message) == (State.FAILED, "Out of memory.")


def test_the_attack_command_prints_json_alone_and_then_answers_from_the_cache(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("PULSEVEIL_WORKERS", "1")
    command = ["attack", csv_of(READINGS, tmp_path), *LAPLACE, "--option", "sensitivity=1", "--rounds", "4"]
    assert main([*command, "--json"]) == 0
    attacks = {attack["name"]: attack for attack in json.loads(capsys.readouterr().out)["attacks"]}
    assert list(attacks) == ["routine", "habits", "level", "count", "wear", "combined", "inference"]
    assert attacks["combined"]["chance"] == 0.2 < attacks["combined"]["low"] < attacks["combined"]["high"]
    assert attacks["routine"]["success"] == pytest.approx(attacks["routine"]["raw"], abs=0.06)

    assert main(command) == 0
    printed = capsys.readouterr()
    assert re.search(r"guessing\D+20 times in 100", printed.out)
    assert "for one reading" in printed.out
    assert "Attacking" not in printed.err


def test_a_generator_that_makes_new_people_gets_the_membership_attack(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("PULSEVEIL_WORKERS", "1")
    cohort = ["--generator", "patients", "--epsilon", "1", "--rounds", "2", "--json"]
    assert main(["attack", csv_of(READINGS, tmp_path), *cohort]) == 0
    attack, _, singling_out = json.loads(capsys.readouterr().out)["attacks"]
    assert singling_out["name"] == "singling_out"
    assert singling_out["raw"] == 1
    assert (attack["name"], attack["raw"]) == ("membership", 1)


def test_the_attacks_read_the_sums_of_every_statistic(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("PULSEVEIL_WORKERS", "1")
    daily_table(30).to_csv(file := tmp_path / "daily.csv", index=False)
    options = ["shares=steps>9000", "quartiles=steps", "model=steps~sleep_minutes+mood+sex", "changes=steps:0..2:3..5"]
    command = ["attack", str(file), "--generator", "patients", "--epsilon", "1000", "--rounds", "2", "--json"]
    command += ["--daily", "mood=mood:0:10", "--group", "sex=F,M", *(f"--option={each}" for each in options)]
    assert main(command) == 0
    attacks = {each["name"]: each["success"] for each in json.loads(capsys.readouterr().out)["attacks"]}
    assert list(attacks) == ["membership", "informed", "singling_out", "attribute"]
    assert attacks["informed"] == 1


def test_one_day_of_data_is_refused_with_what_can_still_be_done(tmp_path, capsys, runs):
    one_day = READINGS.where(READINGS.day == READINGS.day.min())
    assert main(["attack", csv_of(one_day, tmp_path), *LAPLACE]) == 2
    message = capsys.readouterr().err
    assert "second day" in message
    assert "audit" in message


def test_the_audit_command(capsys):
    assert main(["audit", *LAPLACE, "--trials", "1000", "--json"]) == 0
    printed = capsys.readouterr()
    result = json.loads(printed.out)
    assert (result["claimed_epsilon"], result["violated"], result["unit"]) == (1, False, "reading")
    assert 0.2 < result["lower_bound"] < 1
    assert "could at most have shown" in printed.err
    assert main(["audit", *LAPLACE, "--trials", "0"]) == 2
