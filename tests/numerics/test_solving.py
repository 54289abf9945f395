import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from mllib.linear.newton import newton_step
from mllib.numerics.solving import conjugate_gradients

A = np.random.default_rng(0).normal(size=(20, 6))
H, X = A.T @ A, np.arange(1.0, 7)


@given(st.lists(st.integers(-100, 100), min_size=6, max_size=6))
def test_solving_does_not_depend_on_units(exponents):
    units = 10.0 ** np.array(exponents)
    assert_allclose(newton_step(H * units * units[:, None], -H @ X * units) * units, X)


def test_conjugate_gradients_solve_or_say_that_they_did_not():
    x, solved = conjugate_gradients(H.dot, lambda r: r / H.diagonal(), H @ X, 1e-20, 8)
    assert solved
    assert_allclose(x, X)
    assert not conjugate_gradients(H.dot, np.copy, H @ X, 1e-20, 2)[1]
