"""The lessons' experiments: seeded, pure functions that return typed records."""
