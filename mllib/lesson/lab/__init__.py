"""Labs: notebooks in which a learner writes the algorithm. docs/writing-labs.md has an example."""

from mllib.lesson.lab.comparing import LIBRARY, SERIES, YOURS, compare, scoreboard
from mllib.lesson.lab.exercise import Exercise, Function
from mllib.lesson.lab.sheet import Lab

__all__ = ["LIBRARY", "SERIES", "YOURS", "Exercise", "Function", "Lab", "compare", "scoreboard"]
