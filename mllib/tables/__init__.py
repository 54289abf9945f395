"""A learner's own table: reading it, describing it, and comparing models on it."""

from mllib.tables.reading import Reading, read_table, read_with_notes
from mllib.tables.reading.limits import LIMITS, TableError

__all__ = ["LIMITS", "Reading", "TableError", "read_table", "read_with_notes"]
