import numpy as np
import pytest

from mllib import datasets
from mllib.course.adaboost import lab
from mllib.course.adaboost.experiments import fit_stump, signs
from tests.labs.solutions.adaboost import adaboost


@pytest.mark.parametrize("seed", range(3))
def test_a_learners_loop_gives_the_estimators_scores(seed):
    data, queries = datasets.circle(150, 0, seed), datasets.circle(50, seed=9).X
    given = data.X, signs(data), queries, 60, fit_stump
    np.testing.assert_allclose(adaboost(*given), lab.adaboost(*given), atol=1e-9)
