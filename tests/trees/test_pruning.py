import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import tree as reference

from mllib.trees import DecisionTreeClassifier, DecisionTreeRegressor


@pytest.mark.parametrize("seed", range(3))
def test_the_path_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.random((100, 3)), rng.normal(size=100)
    ours = DecisionTreeRegressor().cost_complexity_pruning_path(X, y)
    theirs = reference.DecisionTreeRegressor().cost_complexity_pruning_path(X, y)
    np.testing.assert_allclose(ours.ccp_alphas, theirs.ccp_alphas, atol=1e-12)
    np.testing.assert_allclose(ours.impurities, theirs.impurities, atol=1e-12)


@given(st.integers(0, 1000), st.sampled_from([1, 4]))
def test_each_subtree_minimises_error_plus_alpha_times_leaves(seed, leaf):
    rng = np.random.default_rng(seed)
    X, y = rng.random((80, 2)), rng.integers(3, size=80)
    params = {"ccp_measure": "misclassification", "min_samples_leaf": leaf}
    model = DecisionTreeClassifier(**params).fit(X, y)
    tree, path = model.tree_, model.pruning_path()

    def least(node, alpha):
        as_leaf = tree.n_node_samples[node] * (1 - tree.value[node].max()) / 80 + alpha
        if tree.children_left[node] < 0:
            return as_leaf
        below = least(tree.children_left[node], alpha) + least(tree.children_right[node], alpha)
        return min(as_leaf, below)

    assert (path.n_leaves[0], path.n_leaves[-1]) == (model.get_n_leaves(), 1)
    for alpha, error, leaves in zip(*path, strict=True):
        pruned = model.pruned(alpha)
        assert (pruned.get_n_leaves(), 1 - pruned.score(X, y)) == pytest.approx((leaves, error))
        assert error + alpha * leaves == pytest.approx(least(0, alpha))
    alpha = path.ccp_alphas[len(path.ccp_alphas) // 2]
    refitted = DecisionTreeClassifier(ccp_alpha=alpha, **params).fit(X, y)
    np.testing.assert_array_equal(refitted.apply(X), model.pruned(alpha).apply(X))
