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
ARMS = "Arm=A,B"


@cache
def population(kind):
    """Everyone is in the arm A or B. In "two arms", A are athletes and B have POTS; "mixed" has 5% with POTS."""
    rng = np.random.default_rng(list(map(ord, kind)))
    arm = rng.integers(2, size=SIZE)
    if kind in ("two arms", "mixed"):
        first, second = population("athletes" if kind == "two arms" else "adults"), population("pots")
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
