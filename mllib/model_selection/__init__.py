"""Judge a model on rows that it was not fitted on."""

from mllib.model_selection.cross_validation import cross_val_score
from mllib.model_selection.curves import learning_curve, validation_curve
from mllib.model_selection.folds import (
    GroupKFold,
    KFold,
    LeaveOneOut,
    StratifiedKFold,
    TimeSeriesSplit,
)
from mllib.model_selection.holdout import train_test_split
from mllib.model_selection.rows import Split
from mllib.model_selection.scoring import SCORES
from mllib.model_selection.search import GridSearchCV

__all__ = [
    "SCORES",
    "GridSearchCV",
    "GroupKFold",
    "KFold",
    "LeaveOneOut",
    "Split",
    "StratifiedKFold",
    "TimeSeriesSplit",
    "cross_val_score",
    "learning_curve",
    "train_test_split",
    "validation_curve",
]
