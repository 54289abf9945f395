import numpy as np
import pytest
from numpy.testing import assert_allclose

from mllib import datasets, nn
from mllib.course.common.shallow import train_shallow

X, y = datasets.circle(30)


@pytest.mark.parametrize("seed", [0, range(3)])
@pytest.mark.parametrize("activation", ["relu", "tanh"])
@pytest.mark.parametrize(("head", "outputs"), [("identity", 1), ("sigmoid", 1), ("softmax", 2)])
def test_it_takes_the_steps_of_backpropagation(head, outputs, activation, seed):
    net = nn.mlp([2, 5, outputs], activation, head)
    given = net, net.initialize(nn.he(), nn.normal(1), seed=seed), X, y, nn.Adam(0.1)
    for quick, plain in zip(train_shallow(*given, steps=9), nn.train(*given, 9), strict=True):
        assert_allclose(quick.loss, plain.loss)
        assert_allclose(quick.gradient, plain.gradient, atol=1e-9)


@pytest.mark.parametrize(
    "net", [nn.mlp([2, 3, 3, 1]), nn.mlp([2, 3, 1], "gelu"), nn.mlp([2, 3, 3], head="softmax")]
)
def test_other_networks_are_refused(net):
    with pytest.raises(ValueError, match="one hidden layer"):
        train_shallow(net, np.zeros(net.size), X, y, nn.SGD())
