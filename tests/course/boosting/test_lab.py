import numpy as np
import pytest

from mllib import GradientBoostingClassifier, datasets
from mllib.course.boosting.plain_loop import boost, tree_fitter


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_the_plain_loop_gives_the_estimators_scores(depth):
    data, queries = datasets.moons(120, seed=depth), datasets.moons(50, seed=9).X
    model = GradientBoostingClassifier(n_estimators=10, learning_rate=0.3, max_depth=depth)
    F = boost(*data, queries, 10, 0.3, tree_fitter(depth))
    np.testing.assert_allclose(F, model.fit(*data).decision_function(queries), atol=1e-9)
