"""The real data that tests read where it is present. None of it is in the repository."""

import pytest

from benchmarks.common import BENCHMARK_DAY, COHORT, FITABASE, REAL_DATA

__all__ = ["BENCHMARK_DAY", "COHORT", "FITABASE", "LIFESNAPS", "NEXT_DAY", "REAL_DATA", "needs_real_data"]

LIFESNAPS = REAL_DATA / "lifesnaps" / "daily.csv.gz"
NEXT_DAY = REAL_DATA / "fitabase" / "next_day.csv"
needs_real_data = pytest.mark.skipif(not REAL_DATA.is_dir(), reason="the real data is not in ../shared/data")
