"""Simulated populations unlike the sample, as tables of people's measures. Their true figures are known."""

from functools import cache

import numpy as np

from core.questions.respondents import Respondents

SIZE = 200_000
# The mean and deviation of resting rate and of mean rate; and of tachycardia minutes, with their shape.
KINDS = {
    "adults": ((62, 8), (78, 8), ("gamma", 100, 100)),
    "children": ((78, 9), (98, 9), ("normal", 560, 190)),
    "athletes": ((44, 5), (62, 6), ("gamma", 70, 45)),
    "pots": ((72, 9), (95, 9), ("normal", 520, 180)),
    "beta blockers": ((53, 6), (63, 6), ("gamma", 6, 12)),
    "long tail": ((64, 10), (80, 11), ("lognormal", 100, 140)),
}
MIXED = {"adults, some with POTS": "adults", "beta blockers, some with POTS": "beta blockers"}
ARMS = "Arm=A,B"


@cache
def population(kind):
    """Everyone is in the arm A or B. In "two arms", A are athletes and B have POTS; in MIXED, 5% have POTS."""
    rng = np.random.default_rng(list(map(ord, kind)))
    arm = rng.integers(2, size=SIZE)
    if kind in ("two arms", *MIXED):
        first, second = population(MIXED.get(kind, "athletes")), population("pots")
        ill = arm == 1 if kind == "two arms" else rng.random(SIZE) < 0.05
        values = {name: np.where(ill, second.values[name], first.values[name]) for name in first.values}
        return Respondents(values, {"Arm": arm})
    from scipy.stats import gamma, norm

    resting, mean, (shape, centre, spread) = KINDS[kind]
    latent = 0.8 * rng.standard_normal(SIZE) + 0.6 * rng.standard_normal((3, SIZE))
    sigma = np.sqrt(np.log1p((spread / centre) ** 2))
    minutes = {
        "normal": lambda: centre + spread * latent[2],
        "gamma": lambda: gamma.ppf(norm.cdf(latent[2]), (centre / spread) ** 2) * spread**2 / centre,
        "lognormal": lambda: centre * np.exp(sigma * latent[2] - sigma**2 / 2),
    }[shape]()
    if shape == "lognormal":
        latent[:2] = (np.exp(0.5 * latent[:2]) - 1.133) / 0.604
    values = {
        "minutes": np.clip(minutes, 0, 1440),
        "mean_rate": np.clip(mean[0] + mean[1] * latent[1], 30, 220),
        "resting_rate": np.clip(resting[0] + resting[1] * latent[0], 30, 220),
    }
    return Respondents(values, {"Arm": arm})


COVARIATES = '["Age=18:90", "BMI=12:70", "Sex=F,M"]'
DESIGNS = ("plain", "skewed outcome", "unequal variances", "correlated predictors", "rare category", "no effect")


@cache
def with_covariates(design):
    """Adults with an age, a BMI, a sex and an arm, whose resting rate or minutes depend on the first three."""
    rng = np.random.default_rng(list(map(ord, design)))
    shared = 0.75 if design == "correlated predictors" else 0.15
    latent = np.sqrt(shared) * rng.standard_normal(SIZE) + np.sqrt(1 - shared) * rng.standard_normal((3, SIZE))
    age, bmi = np.clip(np.round(48 + 14 * latent[0]), 18, 90), np.clip(27 * np.exp(0.18 * latent[1]), 12, 70)
    sex = (latent[2] > (1.2 if design == "rare category" else 0)).astype(np.int64)
    effect = 0 if design == "no effect" else 0.25 * latent[0] + 0.3 * latent[1] - 0.4 * sex
    spread = np.exp(0.35 * latent[0]) * (0.6 + 0.8 * sex) if design == "unequal variances" else 1
    own = effect + 0.9 * spread * rng.standard_normal(SIZE)
    resting = 45 + 15 * np.exp(0.55 * own) if design == "skewed outcome" else 62 + 8 * own
    values = {"resting_rate": resting.clip(30, 220), "minutes": np.minimum(65 * np.exp(0.9 * own), 1440)}
    values |= {"resting_rate_change": 3 * rng.standard_normal(SIZE), "Age": age, "BMI": bmi}
    return Respondents(values, {"Sex": sex, "Arm": rng.integers(2, size=SIZE)})


def sample(people, size, seed):
    return people.where(np.random.default_rng(seed).integers(len(people), size=size))


def true_figures(request, people):
    """By measure, statistic and group."""
    found = {
        (*key, group): value
        for group in request.grouping.reported
        for each in request.statistics
        for key, value in each.plain(people.where(request.grouping.members(group, people))).items()
    }
    for (measure, statistic, group), value in list(found.items()):
        if group == "Arm=A" and statistic in ("mean", "share"):
            found[measure, "difference", "Arm=A - Arm=B"] = value - found[measure, statistic, "Arm=B"]
    return {key: value for key, value in found.items() if not np.isnan(value)}


def by_key(estimates):
    return {(each.measure, each.statistic, each.group): each for each in estimates}
