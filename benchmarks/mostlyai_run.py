"""One run of `mostlyai-engine` with DP, in its own virtual environment: python mostlyai_run.py IN.csv OUT.csv ε δ seed.

A person's days are one sequence, so its ε covers a whole person. It imports nothing of ours.
"""

import sys
import tempfile

import pandas as pd
from mostlyai import engine
from mostlyai.engine.domain import DifferentialPrivacyConfig

source, target, epsilon, delta, seed = sys.argv[1:]
engine.set_random_state(int(seed))
# Its default noise spends a small budget within the first epoch, and then keeps no trained model.
privacy = DifferentialPrivacyConfig(
    max_epsilon=float(epsilon), delta=float(delta), value_protection_epsilon=float(epsilon) / 3, noise_multiplier=6
)
with tempfile.TemporaryDirectory() as folder:
    engine.split(pd.read_csv(source), tgt_context_key="person", model_type="TABULAR", workspace_dir=folder)
    engine.analyze(differential_privacy=privacy, workspace_dir=folder)
    engine.encode(workspace_dir=folder)
    engine.train(differential_privacy=privacy, max_training_time=1, device="cpu", workspace_dir=folder)
    engine.generate(device="cpu", workspace_dir=folder)
    pd.read_parquet(f"{folder}/SyntheticData").to_csv(target, index=False)
