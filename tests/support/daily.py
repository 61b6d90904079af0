"""A made-up table of days."""

import numpy as np
import pandas as pd


def daily_table(people, days=14):
    """Mood goes with steps, and every fifth person's device reports no sleep."""
    rng, person = np.random.default_rng(0), np.repeat(np.arange(people), days)
    level = rng.standard_normal(people)[person]
    sleep = rng.normal(400, 40, people)[person] + rng.normal(0, 50, len(person))
    return pd.DataFrame(
        {
            "id": [f"p{number}" for number in person],
            "day": np.tile(np.arange(1, days + 1), people),
            "steps": np.maximum(9000 + 2000 * level + rng.normal(0, 3000, len(person)), 1).astype(int),
            "sleep_minutes": np.where(person % 5, sleep.round(), np.nan),
            "mood": np.clip(5 + level + rng.normal(0, 0.6, people)[person], 0, 10).round(),
            "sex": np.where(person % 2, "F", "M"),
        }
    )
