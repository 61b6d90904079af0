"""Shares, quartiles, slopes and changes: coverage, width, power, the file against its estimates, and peers.

python -m benchmarks.statistics [--runs 1000] [coverage] [widths] [power] [files] [peers]

The populations are simulated tables of people, whose true figures are known, or the cohort resampled.
"""

import argparse
import contextlib
import io
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from core.generators.patients.people import make_people
from core.generators.setting import Setting
from core.generators.synthesis import as_new_people, respondents_of
from core.importing.importer import add_people, read_files
from core.privacy.guarantee import DEFAULT_DELTA
from core.privacy.randomness import SeededRandomness
from core.questions.planner import answer, findings
from core.questions.request import Request
from core.questions.respondents import Respondents
from tests.support.populations import ARMS, COVARIATES, by_key, sample, true_figures, with_covariates

from .common import COHORT, machine, print_table
from .coverage import CELLS, HEADS, Key, coverage, trials, worst

MODEL = "resting_rate~Age+BMI+Sex"
SLOPES = [(f"resting_rate~{name}", "slope", "all") for name in ("Age", "BMI", "Sex=M")]
SHARE, MEDIAN = ("resting_rate>75", "share", "all"), ("resting_rate", "median", "all")
CHANGE = "resting_rate:0..13:14..27"
BOUNDS = {"resting_rate": (30, 110), "Age": (18, 90), "BMI": (12, 70)}  # peers get them free
Found = dict[Key, tuple[float, float]]  # a value, and half its interval


def asking(**options: str) -> Request:
    return Request.of({"covariates": COVARIATES, **options})


@cache
def real() -> Respondents:
    """The cohort's people, each a hundred times."""
    request = Request(model="resting_rate~Age+BMI+Gender", covariates=COVARIATES.replace("Sex", "Gender"))
    imported = add_people(read_files([COHORT]), COHORT.with_name("people.csv"), request.facts, None)
    people = respondents_of(imported.readings, Setting.answering(request, 1))
    return Respondents(people.values, {"Sex": people.categories["Gender"]}).where(np.tile(np.arange(len(people)), 100))


def raw(people: Respondents) -> Found:
    """The usual analysis of a table: least squares, Wald's interval, and order statistics."""
    rate, size = people.values["resting_rate"], len(people)
    x = np.column_stack([people.values["Age"], people.values["BMI"], people.categories["Sex"], np.ones(size)])
    inverse = np.linalg.pinv(x.T @ x)
    slopes = inverse @ x.T @ rate
    margins = 1.97 * np.sqrt(np.diag(inverse) * np.sum((rate - x @ slopes) ** 2) / (size - 4))
    share, ends = np.mean(rate > 75), np.quantile(rate, 0.5 + np.array([-0.98, 0.98]) / size**0.5)
    return {
        **dict(zip(SLOPES, zip(slopes, margins, strict=True), strict=False)),
        SHARE: (share, 1.96 * (max(share * (1 - share), 1e-4) / size) ** 0.5),
        MEDIAN: (np.median(rate), np.ptp(ends) / 2),
    }


def coverages(runs: int) -> None:
    designs = ("plain", "skewed outcome", "unequal variances", "correlated predictors", "rare category")
    cases = {f"Slopes: {design}": (asking(model=MODEL), design, ["slope"]) for design in designs}
    shares = asking(shares="resting_rate>62,resting_rate>80", groups=ARMS)
    quartiles = asking(quartiles="minutes,resting_rate,Age")
    cases |= {
        "Slopes of a share": (asking(model="resting_rate>75~Age+Sex"), "plain", ["slope"]),
        "Shares of 40% and 1%, by arm / their difference": (shares, "plain", ["share", "difference"]),
        "Lower quartile / median / upper, one skewed": (quartiles, "plain", ["q25", "median", "q75"]),
        "A change, by arm / its difference": (asking(changes=CHANGE, groups=ARMS), "plain", ["mean", "difference"]),
        "Slopes: no true effect": (asking(model=MODEL), "no effect", ["slope"]),
    }
    rows = [
        [name, *(worst(coverage(request, with_covariates(design), *cell, runs), *statistics) for cell in CELLS)]
        for name, (request, design, statistics) in cases.items()
    ]
    print("Per cent covered: the worst figure of each kind.\n")
    print_table(["People", *HEADS], rows)


def widths(runs: int) -> None:
    cases = [
        ("Slopes on age / BMI / sex", asking(model=MODEL), 200, SLOPES),
        ("Slopes on age / BMI / sex", asking(model=MODEL), 600, SLOPES),
        ("A share", asking(shares=SHARE[0]), 200, [SHARE]),
        ("A median", asking(quartiles=MEDIAN[0]), 200, [MEDIAN]),
        ("Both in one request", asking(shares=SHARE[0], quartiles=MEDIAN[0]), 200, [SHARE, MEDIAN]),
    ]
    rows = []
    for name, request, size, keys in cases:
        rows.append([name, size])
        for everyone in (real(), with_covariates("plain")):
            own = [
                [(found[key].within, raw(people)[key][1]) for key in keys]
                for people, found in trials(request, everyone, size, 3, runs)
            ]
            rows[-1].append(" / ".join(f"{ours / theirs:.2f}" for ours, theirs in np.median(own, axis=0)))
    print("ε = 3. The median interval over the raw data's own.\n")
    print_table(["Figure", "People", "The cohort, resampled", "Simulated"], rows)


def power(runs: int) -> None:
    request, found = asking(changes=CHANGE, groups=ARMS), defaultdict(list)
    for seed in range(runs):
        for change in (3, 0):
            people = replace(sample(with_covariates("plain"), 120, seed), categories={"Arm": np.arange(120) % 2})
            people.values["resting_rate_change"][::2] += change
            told = by_key(answer(request, people, 3, SeededRandomness(seed)))
            difference = told["resting_rate_change", "difference", "Arm=A - Arm=B"]
            found[change].append(not difference.low <= 0 <= difference.high)
    rows = [[f"{change} bpm", f"{np.mean(claimed):.1%}"] for change, claimed in found.items()]
    print_table(["Change in one of two arms of 60, SD 3, ε = 3", "The arms are found to differ"], rows)


def files(runs: int) -> None:
    requests = {
        "Slopes": asking(model=MODEL),
        "A share and quartiles": asking(shares=SHARE[0], quartiles="minutes"),
        "A change, by arm": asking(changes=CHANGE, groups=ARMS),
        "Means, a share, quartiles and slopes": asking(
            keep="resting_rate", shares=SHARE[0], quartiles="minutes", model=MODEL
        ),
    }
    rows = [[name, f"{np.mean(list(_matching(each, max(runs // 25, 1)))):.0%}"] for name, each in requests.items()]
    print_table(["200 people, ε = 3", f"Of {max(runs // 25, 1)} files: all within a quarter of the interval"], rows)


def _matching(request: Request, count: int) -> Iterator[bool]:
    setting = Setting.answering(request, 3)
    asked = {(each.measure, name) for each in request.questions for name in each.statistics}
    for seed in range(count):
        found = findings(request, sample(with_covariates("plain"), 200, seed), 3, SeededRandomness(seed), setting.delta)
        rows = make_people(request, found, setting.parameters(people=0), np.random.default_rng(seed), lambda *_: None)
        scripted = true_figures(request, respondents_of(as_new_people(rows), setting))
        told = {key: each for key, each in by_key(found.estimates).items() if key[:2] in asked and not each.vague}
        yield all(
            abs(scripted.get(key, np.inf) - each.value) <= each.within / 2
            for key, each in told.items()
            if "other" not in key[2]
        )


def ours(people: Respondents, seed: int) -> Found:
    request = asking(model=MODEL, quartiles=MEDIAN[0])
    found = by_key(answer(request, people, 3, SeededRandomness(seed), DEFAULT_DELTA))
    return {key: (np.nan if found[key].vague else found[key].value, found[key].within) for key in (*SLOPES, MEDIAN)}


def aim(people: Respondents, seed: int) -> Found:
    """The usual analysis of its synthetic rows. It is told the number of people."""
    from snsynth import Synthesizer
    from snsynth.transform import BinTransformer, LabelTransformer, TableTransformer

    table = pd.DataFrame({name: people.values[name].clip(*ends) for name, ends in BOUNDS.items()})
    bins = [BinTransformer(bins=12, lower=float(low), upper=float(high)) for low, high in BOUNDS.values()]
    np.random.seed(seed)
    with contextlib.redirect_stdout(io.StringIO()):
        model = Synthesizer.create("aim", epsilon=3, delta=DEFAULT_DELTA)
        model.fit(
            table.assign(Sex=people.categories["Sex"]),
            transformer=TableTransformer([*bins, LabelTransformer(nullable=False)]),
        )
        made = model.sample(len(table))
    return raw(Respondents({name: made[name].to_numpy(float) for name in BOUNDS}, {"Sex": made["Sex"].to_numpy(int)}))


def opendp(people: Respondents, seed: int) -> Found:
    """Its regression takes one predictor, so each slope is unadjusted. It gives no intervals. ε is split evenly."""
    import opendp.prelude as dp
    from opendp.extras.sklearn.linear_model import LinearRegression

    dp.enable_features("contrib", "floating-point", "honest-but-curious")
    rate, found = people.values["resting_rate"].clip(*BOUNDS["resting_rate"]), {}
    predictors = [(BOUNDS[name], people.values[name]) for name in ("Age", "BMI")]
    for key, (ends, values) in zip(SLOPES, [*predictors, ((0, 1), 1.0 * people.categories["Sex"])], strict=True):

        def regression(scale: float, ends: tuple[int, int] = ends) -> LinearRegression:
            return LinearRegression(dp.max_divergence(), [ends], BOUNDS["resting_rate"], scale)

        scale = dp.binary_search(lambda scale: regression(scale).measurement.map(1) <= 0.75, (0.01, 100.0))
        found[key] = float(np.ravel(regression(scale).fit(values[:, None], rate).coef_)[0]), np.nan
    space = dp.vector_domain(dp.atom_domain(T=float, nan=False)), dp.symmetric_distance(), dp.max_divergence()
    candidates = np.arange(*BOUNDS["resting_rate"], 0.25).tolist()
    median = dp.binary_search_chain(lambda scale: dp.m.make_private_quantile(*space, candidates, 0.5, scale), 1, 0.75)
    return found | {MEDIAN: (median(rate.tolist()), np.nan)}


def peers(runs: int) -> None:
    everyone, rows, count = with_covariates("plain"), [], max(runs // 50, 1)
    truth = raw(everyone)
    methods: dict[str, Callable[[Respondents, int], Found]] = {
        "The raw data, with no privacy": lambda people, _: raw(people),
        "`patients`": ours,
        "SmartNoise AIM's rows": aim,
        "OpenDP's own": opendp,
    }
    for name, method in methods.items():
        found = [method(sample(everyone, 600, seed), seed) for seed in range(count)]
        rows.append([name])
        for key in (*SLOPES, MEDIAN):
            errors, margins = np.array([(abs(each[key][0] - truth[key][0]), each[key][1]) for each in found]).T
            covered = "" if np.isnan(margins).all() else f" ({np.mean(errors <= margins):.0%})"
            rows[-1].append(f"{np.sqrt(np.mean(errors**2)):.3f}{covered}")
    print(f"600 simulated people, ε = 3, {count} runs. Root mean squared error (and coverage).\n")
    heads = [f"{name} ({truth[key][0]:.2f})" for name, key in zip(("Age", "BMI", "Sex"), SLOPES, strict=True)]
    print_table(["Slope (truth)", *heads, "Median"], rows)


if __name__ == "__main__":
    parts = {"coverage": coverages, "widths": widths, "power": power, "files": files, "peers": peers}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--runs", type=int, default=1000)
    arguments = parser.parse_args()
    print(f"{machine()}; {arguments.runs:,} runs\n")
    for name in arguments.parts:
        parts[name](arguments.runs)
