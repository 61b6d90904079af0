"""Step 3: what a setting buys and risks, before the budget is fixed."""
