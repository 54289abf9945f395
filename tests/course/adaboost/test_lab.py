import numpy as np
import pytest

from mllib import AdaBoostClassifier, datasets
from mllib.course.adaboost.experiments import STUMP, signs
from mllib.course.adaboost.plain_loop import adaboost, fit_stump


@pytest.mark.parametrize("seed", range(3))
def test_the_plain_loop_gives_the_estimators_scores(seed):
    data, queries = datasets.circle(80, seed=seed), datasets.circle(50, seed=9).X
    model = AdaBoostClassifier(STUMP, n_estimators=20).fit(*data)
    F = adaboost(data.X, signs(data), queries, 20, fit_stump)
    np.testing.assert_allclose(F, model.staged_scores(queries)[-1], atol=1e-9)
