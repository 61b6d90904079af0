import json
from dataclasses import replace

import numpy as np
import pytest

import core
from core.api import _table
from core.cli import main
from core.data.activity import ACTIVE, AT_REST, activity_of
from core.data.curves import day_curves
from core.data.readings import Readings
from core.data.simulator import simulate
from core.data.storage import read_parquet, write_parquet
from core.errors import InputError
from core.evaluation.groups import score_groups
from core.evaluation.scores import Scoring
from core.generators.setting import Setting
from core.generators.synthesis import synthesise
from core.privacy.randomness import SeededRandomness
from core.signals.people import measure_people
from tests.support.noise_tape import privacy_loss
from tests.support.tables import saved, worn

PLAIN = simulate(people=60, days=2, seed=3, per_minute=True)
GROUP = replace(
    PLAIN,
    activity=activity_of(PLAIN.person.astype(np.int64) * 10**8 + PLAIN.unix_minute, PLAIN.rate > 92),
    about={name: {"Ward": "AB"[place % 2]} for place, name in enumerate(PLAIN.ids)},
)
EIGHT = "minutes,mean_rate,resting_rate,peak_rate,night_day,episodes,minute_variation,day_variation"


def setting(epsilon=3, **options):
    return Setting.of("patients", epsilon, options={"days": 2} | options)


def made(epsilon=3, readings=GROUP, seed=0, **options):
    return synthesise(readings, setting(epsilon, **options), SeededRandomness(seed))


def estimates(result, group="all"):
    return {(each.measure, each.statistic): each.value for each in result.estimates if each.group == group}


@pytest.mark.parametrize("rate", [20, 70, 250])
@pytest.mark.parametrize("options", [{}, {"keep": "episode_length,rest_minutes", "groups": "Ward=A,B"}])
def test_any_one_person_costs_exactly_epsilon_and_reaches_the_output_through_the_sum_alone(rate, options):
    few = GROUP.only(GROUP.ids[:6])
    newcomer = replace(Readings.concat([worn("x", day, 1440, rate) for day in range(9)]), about={"x": {"Ward": "rare"}})
    assert privacy_loss(Readings.concat([few, newcomer]), few, setting(0.7, **options)) == pytest.approx(0.7)


def test_the_file_matches_its_estimates_and_moves_like_a_heart():
    result = made(30, keep=EIGHT, pairs="minutes:resting_rate", days=4)
    people, told = day_curves(result.readings), estimates(result)
    found = measure_people(people)
    for name in EIGHT.split(","):
        assert found.mean(name) == pytest.approx(told[name, "mean"], abs=0.1 * told[name, "sd"]), name
        assert np.nanstd(found[name], ddof=1) == pytest.approx(told[name, "sd"], rel=0.15), name
    correlation = np.corrcoef(found["minutes"], found["resting_rate"])[0, 1]
    assert correlation == pytest.approx(told["minutes:resting_rate", "correlation"], abs=0.1)
    assert score_groups(day_curves(GROUP), people, Scoring()).realism.realistic


def test_what_was_not_asked_for_is_named_as_invented_and_stays_plausible():
    found = measure_people(day_curves(made(keep="minutes").readings))
    assert 100 < found.mean("peak_rate") < 130
    assert 5 < found.mean("night_day") < 25
    assert found.mean("slow_minutes") < 40
    chosen = setting(keep="minutes")
    assert "peak_rate" in chosen.generator.invents(chosen.parameters(people=0))


def test_each_group_gets_its_own_people():
    faster = replace(GROUP, rate=GROUP.rate + 10 * (GROUP.person % 2))
    result = made(100, faster, keep="mean_rate", groups="Ward=A,B,C")
    for ward in "AB":
        own = result.readings.only(name for name, facts in result.readings.about.items() if facts == {"Ward": ward})
        assert len(own.ids) == 30
        real = measure_people(day_curves(faster.only(faster.ids["AB".index(ward) :: 2]))).mean("mean_rate")
        assert measure_people(day_curves(own)).mean("mean_rate") == pytest.approx(real, abs=0.5)


def test_a_category_that_one_person_has_is_listed_or_not_by_the_declaration_alone():
    rare = replace(GROUP, about={**GROUP.about, GROUP.ids[0]: {"Ward": "Fabry"}})
    for declared, listed in (("Ward=A,B", False), ("Ward=A,B,Fabry", True)):
        with_them, without = (made(1, each, groups=declared, people=4) for each in (rare, rare.only(rare.ids[1:])))
        assert [each.group for each in with_them.estimates] == [each.group for each in without.estimates]
        assert ("Fabry" in repr(with_them)) is listed


def test_activity_goes_out_only_where_it_was_asked_for_and_agrees_with_the_rate():
    assert made().readings.activity is None
    result = made(30, keep="active_minutes,still_rate")
    output, told = result.readings, estimates(result)
    assert output.rate[output.activity == ACTIVE].mean() > output.rate[output.activity == AT_REST].mean() + 10
    found = measure_people(day_curves(output))
    for name in ("active_minutes", "still_rate"):
        assert found.mean(name) == pytest.approx(told[name, "mean"], abs=0.1 * told[name, "sd"])


def test_facts_and_activity_are_stored_hashed_and_erased_with_their_person(tmp_path):
    write_parquet(GROUP, tmp_path / "stored")
    assert read_parquet(tmp_path / "stored").content_hash == GROUP.content_hash
    assert (
        len({each.content_hash for each in (PLAIN, GROUP, replace(GROUP, about={}), replace(GROUP, activity=None))})
        == 4
    )
    assert GROUP.ids[0] not in GROUP.only(GROUP.ids[1:]).about


@pytest.mark.parametrize(
    ("options", "message"), [({"keep": "rest_minutes"}, "Add steps"), ({"groups": "Sex=F,M"}, "--about")]
)
def test_the_steward_is_told_what_the_data_lacks(options, message):
    with pytest.raises(InputError, match=message):
        setting(**options).check_data(PLAIN, clock_unknown=False)


def test_the_guarantee_admits_what_that_check_gives_away():
    def admitted(**options):
        listed = Setting.of("patients", 1, options=options).guarantee(0).unprotected
        return "".join(each for each in listed if "checked without noise" in each)

    assert admitted() == ""
    assert "activity" in admitted(keep="rest_minutes")
    assert "column" in admitted(groups="Sex=F,M")


def test_other_generators_refuse_groups():
    with pytest.raises(InputError, match="cannot keep groups"):
        Setting.of("timeblind", 1, options={"groups": "Sex=F,M"})


def test_the_commands_plan_and_estimate(tmp_path, capsys):
    assert main(["plan", "--count=60", "--keep=resting_rate", "--within=resting_rate=3.5", "--json"]) == 0
    plan = json.loads(capsys.readouterr().out)
    assert plan["measures"][0]["sampling_alone"] < plan["measures"][0]["within"] <= 3.5
    command = [
        "synth",
        str(saved(PLAIN, tmp_path / "raw.csv")),
        f"--out={tmp_path / 'trial.csv'}",
        "--seed=0",
        "--json",
    ]
    assert main([*command, "--generator=patients", f"--epsilon={plan['epsilon']}", "--option=keep=resting_rate"]) == 0
    _, mean, _ = json.loads(capsys.readouterr().out)["estimates"]
    assert (mean["measure"], mean["statistic"], mean["group"]) == ("resting_rate", "mean", "all")
    assert mean["low"] < measure_people(day_curves(PLAIN)).mean("resting_rate") < mean["high"] < mean["low"] + 7
    assert main(["plan", "--count=10", "--within=resting_rate=1", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["epsilon"] is None


def test_a_python_table_carries_facts_and_activity():
    table, _ = core.synthesise(
        _table(GROUP),
        generator="patients",
        epsilon=50,
        seed=0,
        options={"keep": "active_minutes", "groups": "Ward=A,B", "days": 1},
    )
    assert {own["Ward"] for own in table.attrs["about"].values()} == {"A", "B"}
    assert table["Active"].sum() / len(table.attrs["about"]) == pytest.approx(
        measure_people(day_curves(GROUP)).mean("active_minutes"), rel=0.1
    )
