"""A request that has no study, and so no budget, yet."""
