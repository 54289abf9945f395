"""The lessons' experiments: seeded, pure functions that return typed records."""

HELD_OUT_SEED = 1000  # for validation and test points: far from any seed that a learner can pick
