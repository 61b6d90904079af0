"""Fits the public model of a day to Fitabase, and writes its parameters beside the model. It takes some minutes.

    python -m scripts.fit_day_model

By simulated moments: the same candidates live their days under ever better parameters, until the features of those days
have the means, spreads and correlations of the real ones. Seven people have valid days, which is few, so every
parameter is also drawn towards a first guess. CGMacros tests the model, and must never be read here.
"""

import json

import numpy as np
import pandas as pd
from scipy.special import logit, ndtri
from scipy.stats import qmc

from benchmarks.common import FITABASE
from benchmarks.day_features import shape_features, valid_days, wear_features
from core.arrays import Floats, Ints
from core.data.clock import MINUTES_A_DAY
from core.data.curves import day_curves
from core.data.days import VALID_DAY_MINUTES
from core.data.readings import Readings
from core.generators.patients.candidates import TRAITS, Candidates, Lives
from core.generators.patients.day_model import MODEL_FILE, Constants, DayModel, Traits
from core.importing.importer import read_files

CREDIT = (
    "Fitted to: Furberg, Brinton, Keating and Ortiz, Crowd-sourced Fitbit datasets 03.12.2016-05.12.2016, "
    "doi:10.5281/zenodo.53894, CC BY 4.0. These are parameters of a model, and hold no reading."
)
# Each trait's median, and the spread of its logarithm.
GUESSED_TRAITS = {
    "floor": (31, 0.25),
    "response": (1, 0.15),
    "irregularity": (1, 0.35),
    "day_swing": (2.2, 0.2),
    "drift": (3, 0.2),
    "lift": (5, 0.45),
    "warming": (6, 0.55),
    "morning": (1.5, 0.8),
    "evening": (1.5, 0.8),
    "short_bouts": (0.8, 0.3),
    "long_bouts": (0.9, 0.3),
    "plateaus": (0.8, 0.3),
    "sway": (5.5, 0.3),
    "effort": (9, 0.35),
    "activeness": (1.5, 0.3),
    "stepping": (0.5, 0.4),
    "flutter": (3.5, 0.25),
    "night_flutter": (1.8, 0.3),
    "stirring": (10, 0.35),
    "surges": (5, 0.6),
    "blur": (0.25, 0.7),
    "wake": (420, 0.15),
    "sleep": (470, 0.12),
    "exercise_odds": (0.5, 1),
    "exercise_lateness": (0.8, 1),
    "exercise_minutes": (28, 0.4),
    "exercise_rise": (30, 0.4),
    "night_off_odds": (1.5, 3),
    "breaks": (0.05, 0.7),
    "dropouts": (0.015, 0.8),
}
GUESSED_CONSTANTS = Constants(
    bout_lead=1,
    bout_lag=1,
    bout_skew=0.25,
    flutter_lead=0.6,
    flutter_lag=0.5,
    flutter_skew=0.25,
    flutter_with_effort=0.2,
    flutter_gusts=0.3,
    gust_minutes=8,
    stirring_lead=0.6,
    stirring_lag=0.6,
    effort_limit=4,
    below_floor=0.6,
    night_sway=0.2,
    rising_minutes=15,
    settling_minutes=90,
    warming_minutes=300,
    cooling_minutes=420,
    wake_spread=40,
    bed_spread=50,
    activeness_spread=0.25,
    exercise_unsteadiness=0.1,
    off_before_bed=70,
    on_after_waking=25,
)
PEOPLE, DAYS, ROUNDS = 256, 3, 5
# Against a mean that is off by one standard deviation of days. A guess is off by 1 when it is off by a factor of e.
SPREAD_WEIGHT, CORRELATION_WEIGHT, GUESS_WEIGHT = 0.7, 0.15, 0.25
SPREAD_GUESS_WEIGHT = 0.5  # seven people say least about how people differ
NUDGE = 0.1  # of a parameter's logarithm, to find a slope; long enough to step over rounding


def attendance(readings: Readings) -> tuple[float, float]:
    """The median odds that a day between a person's first and last is valid, and the spread of their logarithm."""
    odds = []
    for days in day_curves(readings).values():
        if valid := sum(len(curve) >= VALID_DAY_MINUTES for curve in days.values()):
            odds.append(logit((valid + 0.5) / (max(days) - min(days) + 2)))
    return float(np.exp(np.mean(odds))), float(np.std(odds, ddof=1))


def active_minutes() -> Floats:
    """On each day with steps. They come from the daily summaries, since the readings have no activity."""
    days = pd.read_csv(FITABASE.with_name("dailyActivity_merged.csv")).query("TotalSteps > 0")
    return days[["LightlyActiveMinutes", "FairlyActiveMinutes", "VeryActiveMinutes"]].sum(axis=1).to_numpy()


def moments(rates: Floats, person: Ints) -> tuple[Floats, Floats, Floats, Floats]:
    """Of the features: means, spreads over all days and within people, and correlations."""
    table = pd.concat([shape_features(rates), wear_features(rates)], axis=1)
    within = np.sqrt(table.groupby(person).var().mean())
    correlations = table.corr().fillna(0).to_numpy()[np.triu_indices(table.shape[1], 1)]
    return table.mean().to_numpy(), table.std().to_numpy(), within.to_numpy(), correlations


def fit(readings: Readings) -> DayModel:
    means, spreads, within, correlations = moments(*valid_days(readings))
    active = active_minutes()
    usual, spread = np.transpose(Traits(**GUESSED_TRAITS, attendance_odds=attendance(readings)))
    guess = np.log([*usual, *spread, *GUESSED_CONSTANTS])
    trust = np.repeat([GUESS_WEIGHT, SPREAD_GUESS_WEIGHT, GUESS_WEIGHT], [TRAITS, TRAITS, len(GUESSED_CONSTANTS)])
    rng = np.random.default_rng(0)
    candidates = Candidates.of(ndtri(qmc.Sobol(TRAITS, rng=rng).random(PEOPLE)), DAYS, rng)

    def model(logarithms: Floats) -> DayModel:
        usual, spread, constants = np.split(np.exp(logarithms), [TRAITS, 2 * TRAITS])
        return DayModel(usual, spread, Constants(*constants.tolist()))

    def misses(logarithms: Floats) -> Floats:
        lives = Lives(candidates, model(logarithms), MINUTES_A_DAY, every_day=True)
        made = moments(np.where(lives.worn, lives.rates, np.nan), lives.person)
        moved = np.count_nonzero(lives.moving & lives.worn, axis=1)
        return np.r_[
            (moved.mean() - active.mean()) / active.std(),
            SPREAD_WEIGHT * np.log(moved.std() / active.std()),
            (made[0] - means) / spreads,
            SPREAD_WEIGHT * np.log(made[1] / spreads),
            SPREAD_WEIGHT * np.log(made[2] / within),
            CORRELATION_WEIGHT * (made[3] - correlations),
            trust * (logarithms - guess),
        ]

    # Gauss-Newton, with the best of several dampings. Nudges go up and down in turn, so that neither biases the end.
    best, missed = guess, misses(guess)
    for turn in range(ROUNDS):
        nudge = NUDGE * (-1) ** turn
        slopes = np.column_stack([(misses(best + nudge * one) - missed) / nudge for one in np.eye(len(best))])
        steps = (
            np.linalg.solve(slopes.T @ slopes + damping * np.eye(len(best)), slopes.T @ missed)
            for damping in (0, 0.2, 1, 5)
        )
        tried = [(best, missed), *((best - step, misses(best - step)) for step in steps)]
        best, missed = min(tried, key=lambda each: each[1] @ each[1])
        print(f"Round {turn + 1}: the squared misses add up to {missed @ missed:.2f}", flush=True)
    return model(best)


def write(model: DayModel) -> None:
    parts = {"usual": Traits(*model.usual), "spread": Traits(*model.spread), "constants": model.constants}
    rounded = {
        part: {name: float(f"{value:.3g}") for name, value in values._asdict().items()}
        for part, values in parts.items()
    }
    MODEL_FILE.write_text(json.dumps({"credit": CREDIT} | rounded, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    write(fit(read_files([FITABASE]).readings))
