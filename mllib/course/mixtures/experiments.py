"""What EM finds: from different starts, with different covariances, and with different K."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

import numpy as np

from mllib import datasets
from mllib.arrays import Data, Floats, Ints
from mllib.cache import cached
from mllib.course.common.pairing import best_pairing, share_placed
from mllib.course.common.sweep import Sweep, sweep
from mllib.datasets.dataset import rotation
from mllib.numerics.special import one_hot
from mllib.unsupervised import GaussianMixture, KMeans
from mllib.unsupervised.kmeans import kmeans_plus_plus
from mllib.unsupervised.mixture import HalfStep, Mixture, e_step, em, log_joint, m_step

MStep = Callable[[Floats, Floats], Mixture]

FLOOR = 0.01  # of every variance, unless a figure sets its own
VARIANCES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5, 10)
MODELS = {"kmeans": "k-means", "spherical": "Spherical", "diag": "Diagonal", "full": "Full"}
MEANS = np.linspace(-6, 6, 121)  # where the log-likelihood of one mean is drawn
RUNS, MOST_COMPONENTS = 20, 6

# For each group: its points, its centre, its spread along and across, and its angle.
GROUPS: dict[str, list[tuple[int, Data, float, float, float]]] = {
    "tilted": [(60, (-2.2, 1.3), 1.3, 0.5, 55), (60, (1.6, 1.7), 1.3, 0.6, -30),
               (80, (0.2, -1.9), 1.6, 0.8, 10)],
    "cross": [(100, (0, 0), 2, 0.4, 40), (100, (0, 0), 2, 0.4, -40)],
    "long": [(100, (0, 1.1), 2, 0.35, 0), (100, (0, -1.1), 2, 0.35, 0)],
    "unequal": [(120, (-1, 0), 1.4, 1.4, 0), (40, (4, 1), 0.3, 0.3, 0), (40, (4, -1), 0.3, 0.3, 0)],
    "outliers": [(98, (-4.8, 0.8), 0.3, 0.3, 0), (98, (-4.8, -0.8), 0.3, 0.3, 0),
                 (4, (5, 0), 0.3, 0.3, 0)],
}  # fmt: skip


@cached(64)
def sample(shape: str, seed: int = 0, turn: float = 0) -> tuple[Floats, Ints]:
    """200 points, turned by so many degrees, and their true groups. An outlier's group is −1."""
    if shape == "moons":
        X, groups = datasets.moons(200, 0.07, seed)
        X = 3 * (X - [0.5, 0.25])
    elif shape == "blobs":
        X, groups = datasets.blobs(200, 1, seed, groups=4)
    else:
        rng, table = np.random.default_rng(seed), GROUPS[shape]
        X = np.vstack(
            [
                centre + rng.normal(0, [along, across], (n, 2)) @ rotation(angle).T
                for n, centre, along, across, angle in table
            ]
        )
        numbers = [0, 1, -1] if shape == "outliers" else range(len(table))
        groups = np.repeat(numbers, [n for n, *_ in table])
    return np.asfortranarray(X @ rotation(turn).T), groups  # numpy is slow along short rows


def random_points(X: Floats, K: int, seed: int) -> Floats:
    return X[np.random.default_rng(seed).permutation(len(X))[:K]]


def start_at(means: Floats, variance: float = 2) -> Mixture:
    """Round components with equal weights."""
    K, d = means.shape
    return Mixture(np.full(K, 1 / K), means, np.tile(variance * np.eye(d), (K, 1, 1)))


def m_step_with_floor(X: Floats, responsibilities: Floats, floor: float = FLOOR) -> Mixture:
    """The best mixture with a variance of at least `floor` in every direction.

    This is an exact M-step, so the likelihood never falls. With a large `reg_covar` it can.
    """
    weights, means, covariances = m_step(X, responsibilities)
    variances, V = np.linalg.eigh(covariances)
    return Mixture(weights, means, (V * np.maximum(variances, floor)[:, None]) @ V.mT)


def run_em(
    X: Floats,
    start: Mixture,
    maximise: MStep = m_step_with_floor,
    most: int = 40,
    tol: float = 1e-4,
) -> list[HalfStep]:
    """E, M, E, M, … until an M-step gains less than `tol`, or for `most` iterations."""
    history: list[HalfStep] = []
    for step in islice(em(X, start, maximise), 2 * most):
        history.append(step)
        if step.action == "M" and step.log_likelihood - history[-2].log_likelihood < tol:
            break
    return history


def bound_at_one_point(joint: Floats, q: Data) -> Floats:
    """The ELBO Σₖ Qₖ log(p(x, k) / Qₖ) of one point and two components, for each Q₁ in `q`."""
    Q = np.stack([q, 1 - np.asarray(q)], axis=-1)
    return np.sum(Q * np.log(joint / Q), axis=-1)


def two_groups(gap: float) -> Floats:
    """Sixty points on a line: twenty on the left, and forty on the right."""
    centres = np.repeat([-gap / 2, gap / 2], [20, 40])
    return np.random.default_rng(0).normal(centres, 0.7)[:, None]


def with_mean(mean: float) -> Mixture:
    """½ N(μ, 1) + ½ N(0, 9). The mean μ is its only free parameter."""
    return Mixture(np.array([0.5, 0.5]), np.array([[mean], [0]]), np.array([[1.0], [9]]))


def m_step_for_one_mean(X: Floats, responsibilities: Floats) -> Mixture:
    return with_mean(m_step(X, responsibilities).means[0, 0])


@cached()
def likelihood_by_mean(gap: float) -> Floats:
    X = two_groups(gap)
    return np.array([e_step(X, with_mean(mean))[1] for mean in MEANS])


def elbo(X: Floats, mixture: Mixture, responsibilities: Floats) -> float:
    """The mean of Σₖ rᵢₖ (log p(xᵢ, k) − log rᵢₖ), a lower bound on the mean log-likelihood."""
    shared = responsibilities > 0
    r = responsibilities[shared]
    return float(r @ (log_joint(X, mixture)[shared] - np.log(r))) / len(X)


def bound_by_mean(X: Floats, responsibilities: Floats) -> Floats:
    """The ELBO at each of MEANS. It is a parabola in μ, so three values fix it."""
    knots = [-1.0, 0.0, 1.0]
    heights = [elbo(X, with_mean(mean), responsibilities) for mean in knots]
    return np.polyval(np.polyfit(knots, heights, 2), MEANS)


@cached()
def hard_clusters(K: int, seed: int) -> tuple[Floats, KMeans]:
    """Starting centres for the round groups, and k-means from there."""
    X = sample("blobs", seed)[0]
    [centres] = kmeans_plus_plus(X, np.ones(len(X)), K, 1, np.random.default_rng(seed))
    return centres, KMeans(K, init=centres, tol=0).fit(X)


@cached(64)
def soft_clusters(variance: float, K: int, seed: int) -> HalfStep:
    """EM from the same centres. It learns only the means: the weights stay equal, and Σ = σ²I."""
    X, start = sample("blobs", seed)[0], hard_clusters(K, seed)[0]
    weights, diagonals = np.full(K, 1 / K), np.full((K, 2), variance)

    def maximise(X: Floats, r: Floats) -> Mixture:
        return Mixture(weights, m_step(X, r, diagonal=True).means, diagonals)

    return run_em(X, Mixture(weights, start, diagonals), maximise, tol=1e-6)[-1]


def likeness_to_kmeans(variance: float, K: int, seed: int) -> tuple[float, float]:
    """The mean of each point's largest responsibility, and the largest gap from mean to centre."""
    end, centres = soft_clusters(variance, K, seed), hard_clusters(K, seed)[1].cluster_centers_
    gaps = np.linalg.norm(end.mixture.means - centres, axis=1)
    return end.responsibilities.max(axis=1).mean(), gaps.max()


@cached(64)
def fit_shape(model: str, shape: str, turn: float, seed: int) -> tuple[Mixture, Floats]:
    """The best of ten restarts, and its responsibilities, with component k paired with group k.

    `model` is one of MODELS. The centres of k-means come as components with no spread.
    """
    X, groups = sample(shape, seed, turn)
    K = int(groups.max()) + 1
    if model == "kmeans":
        kmeans = KMeans(K, n_init=10, random_state=0).fit(X)
        mixture, r = start_at(kmeans.cluster_centers_, 0), one_hot(kmeans.labels_, K)
    else:
        gmm = GaussianMixture(K, init_params="random_from_data", n_init=10, random_state=0)
        gmm.set_params(covariance_type=model, reg_covar=FLOOR, max_iter=500).fit(X)
        mixture, r = mixture_of(gmm), gmm.predict_proba(X)
    order = best_pairing(groups, r.argmax(axis=1))
    return Mixture(*(part[order] for part in mixture)), r[:, order]


def mixture_of(model: GaussianMixture) -> Mixture:
    return Mixture(model.weights_, model.means_, model.covariances_)


def shares_by_model(shape: str, turn: float, seed: int) -> Iterator[Sweep]:
    def share(model: str) -> float:
        labels = fit_shape(model, shape, turn, seed)[1].argmax(axis=1)
        return share_placed(labels, sample(shape, seed, turn)[1])

    return sweep(share, MODELS)


def ring(groups: int, seed: int, n: int = 200, spread: float = 0.6) -> Floats:
    return datasets.blobs(n, spread, seed, groups=groups).X


@cached(5 * RUNS)
def one_run(K: int, seed: int, run: int) -> tuple[Floats, HalfStep]:
    """K of the points as starting means, and where EM ends from there."""
    X = ring(K, seed)
    means = random_points(X, K, run)
    return means, run_em(X, start_at(means, 1), most=100)[-1]


def restarts(K: int, seed: int) -> Iterator[Sweep]:
    return sweep(lambda run: one_run(K, seed, run)[1].log_likelihood, range(RUNS))


def near_an_outlier(mean: float, floor: float, seed: int) -> tuple[Floats, list[HalfStep]]:
    """Twenty points and an outlier at 5, and EM's state at the start and after each M-step.

    Component 2 starts at `mean`.
    """
    X = np.append(np.random.default_rng(seed).normal(size=20), 5)[:, None]
    start = start_at(np.array([[0.0], [mean]]), 1)
    history = run_em(X, start, partial(m_step_with_floor, floor=floor), tol=1e-9)
    return X, [history[0], *history[1::2]]


def train_and_held_out(groups: int, n: int, seed: int) -> tuple[Floats, Floats]:
    X = ring(groups, seed, n + 1000, 0.8)
    return X[:n], X[n:]


@cached(64)
def fit_K(K: int, groups: int, n: int, seed: int) -> GaussianMixture:
    model = GaussianMixture(K, n_init=3, reg_covar=FLOOR, max_iter=500, random_state=0)
    return model.fit(train_and_held_out(groups, n, seed)[0])


def scores_by_K(groups: int, n: int, seed: int) -> Iterator[Sweep]:
    """For K = 1, 2, …: the BIC, and the mean log-likelihood of training and of held-out points."""
    X, held_out = train_and_held_out(groups, n, seed)

    def scores(K: int) -> tuple[float, float, float]:
        model = fit_K(K, groups, n, seed)
        return model.bic(X), model.score(X), model.score(held_out)

    return sweep(scores, range(1, MOST_COMPONENTS + 1))
