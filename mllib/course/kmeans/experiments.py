"""What k-means finds: from different starts, with different K, and on data that defeats it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from mllib import datasets
from mllib.arrays import Bools, Floats, Ints
from mllib.cache import cached
from mllib.course.common.pairing import best_pairing, contingency_table, share_placed
from mllib.course.common.sweep import Sweep, sweep
from mllib.course.kmeans import one_run
from mllib.preprocessing import StandardScaler
from mllib.unsupervised import KMeans, silhouette_samples
from mllib.unsupervised.kmeans import kmeans_plus_plus, lloyd

BOUNDS = ((-6, 6), (-6, 6))  # every made-up sample here is drawn to fit
PENGUIN_BOUNDS = ((30, 62), (2500, 6500))
STARTS = {
    "spread": "Spread out",
    "corner": "In a corner",
    "random": "Random points",
    "plus": "k-means++",
}
GRAMS_PER_UNIT = (1, 3, 10, 30, 50, 100, 150, 200, 300, 500, 1000, 10_000)
TRANSPORT = ("bike", "bus", "car")


@cached(64)
def sample(shape: str, groups: int, spread: float, n: int = 300, seed: int = 0) -> Floats:
    """Points without labels: round "blobs", two "moons", or an "even" scatter with no groups."""
    if shape == "moons":
        return 3 * (datasets.moons(n, spread / 7, seed).X - [0.5, 0.25])
    if shape == "even":
        return 10 * datasets.diagonal(n, seed=seed).X - 5
    return datasets.blobs(n, spread, seed, groups=groups).X


def place(X: Floats, K: int, start: str, seed: int = 0, runs: int = 1) -> Floats:
    """Starting centres of shape (runs, K, 2), by one of the rules in STARTS."""
    rng = np.random.default_rng(seed)
    if start == "corner":
        return rng.uniform(-5.5, -3, (runs, K, 2))
    if start == "plus":
        return kmeans_plus_plus(X, np.ones(len(X)), K, runs, rng)
    drawn = X[rng.random((runs, len(X))).argsort(axis=1)[:, :K]]
    return farthest_first(X, drawn[:, 0], K) if start == "spread" else drawn


def farthest_first(X: Floats, first: Floats, K: int) -> Floats:
    """Put each new centre on the point that is farthest from all the centres so far."""
    centres, D2 = [first], np.full((len(first), len(X)), np.inf)
    for _ in range(K - 1):
        D2 = np.minimum(D2, ((X - centres[-1][:, None]) ** 2).sum(axis=2))
        centres.append(X[D2.argmax(axis=1)])
    return np.stack(centres, axis=1)


def sse(X: Floats, labels: Ints) -> float:
    """Σᵢ ‖xᵢ − μ_c(i)‖², with each centre at the mean of its group."""
    centres = one_run.move(X, labels, np.zeros((labels.max() + 1, X.shape[1])))
    return float(((X - centres[labels]) ** 2).sum())


def sse_of_groups(X: Floats, groups: Ints) -> float:
    """The SSE of the true groups. Outliers, marked −1, all join the group where they cost least."""
    return min(sse(X, np.where(groups < 0, k, groups)) for k in range(groups.max() + 1))


def near_lowest(sse: Floats) -> Bools:
    """Whether each run ends within 1% of the lowest SSE that any run found."""
    return sse <= 1.01 * sse.min()


@cached()
def restarts(K: int, spread: float, runs: int, seed: int = 0) -> Iterator[Sweep]:
    """On K blobs, the final SSE of many runs of Lloyd's algorithm from each kind of start."""
    X = sample("blobs", K, spread, seed=seed)

    def final_sse(start: str) -> list[float]:
        centres = place(X, K, start, seed, runs)
        return [run.sse for run in lloyd(X, np.ones(len(X)), centres, 300, tol=0)]

    return sweep(final_sse, STARTS)


@cached(64)
def best_of_ten(
    shape: str, groups: int, spread: float, K: int, seed: int = 0
) -> tuple[KMeans, Floats]:
    """The best of ten restarts, and each point's silhouette. One cluster has none, so NaN."""
    X = sample(shape, groups, spread, seed=seed)
    model = KMeans(K, n_init=10, random_state=seed).fit(X)
    return model, silhouette_samples(X, model.labels_) if K > 1 else np.full(len(X), np.nan)


def sweep_K(shape: str, groups: int, spread: float, most: int, seed: int = 0) -> Iterator[Sweep]:
    """The SSE and the mean silhouette of `best_of_ten`, for K = 1, 2, ..."""

    def measure(K: int) -> tuple[float, float]:
        model, silhouettes = best_of_ten(shape, groups, spread, K, seed)
        return model.inertia_, silhouettes.mean()

    return sweep(measure, range(1, most + 1))


def hard_case(case: str, strength: float, seed: int = 0) -> tuple[Floats, Ints]:
    """Points and their true groups: easy at strength 0, and hard at 1. Outliers have group −1."""
    if case == "moons":
        X, groups = sample("moons", 2, 0.5, 200, seed), np.arange(200) % 2
        apart = (1 - strength) * np.array([-0.8, 2.2])
        return X + np.where(groups[:, None] == 0, apart, -apart), groups
    noise = np.random.default_rng(seed).standard_normal((200, 2))
    if case == "outliers":
        groups = np.r_[np.arange(196) % 2, [-1] * 4]
        centres = np.array([[-4.6, -3.3], [-3.3, -4.6], [-2.5 + 7.3 * strength] * 2])
        return centres[groups] + 0.3 * noise, groups
    groups = np.maximum(np.arange(200) % 5 - 2, 0)
    centres, sd = np.array([[-1, 0], [4, 1], [4, -1]]), np.array([0.3 + 1.2 * strength, 0.3, 0.3])
    return centres[groups] + sd[groups, None] * noise, groups


@dataclass(frozen=True)
class Match:
    """A clustering, renumbered to agree with known groups as well as it can."""

    labels: Ints
    centres: Floats
    share: float  # of the points that have a group, those whose cluster is that group


def match(model: KMeans, groups: Ints) -> Match:
    names, share = best_pairing(model.labels_, groups), share_placed(model.labels_, groups)
    return Match(names[model.labels_], model.cluster_centers_[names.argsort()], share)


@cached(1)
def penguins() -> datasets.Dataset:
    return datasets.penguins(("bill_length_mm", "body_mass_g"))


@cached()
def in_units(grams: float | None) -> tuple[Floats, Match]:
    """Cluster penguins with mass counted in units of so many grams or, with None, standardised.

    Also gives what each feature was divided by.
    """
    X, species = penguins()
    units = StandardScaler().fit(X).scale_ if grams is None else np.array([1.0, grams])
    return units, match(KMeans(3, n_init=10, random_state=0).fit(X / units), species)


def shares_by_unit() -> Iterator[Sweep]:
    """The share of penguins placed with their species, for each of `GRAMS_PER_UNIT`."""
    return sweep(lambda grams: in_units(grams)[1].share, GRAMS_PER_UNIT)


def shares_of_distance(X: Floats) -> Floats:
    """Each feature's share of the squared distances between rows: its share of the variance."""
    return X.var(axis=0) / X.var(axis=0).sum()


def commuters(seed: int = 0) -> tuple[Floats, Ints]:
    """Made-up journeys: their length in hours, and the position of their means in TRANSPORT."""
    means = np.arange(90) % 3
    return np.random.default_rng(seed).normal(np.array([0.3, 0.6, 0.7])[means], 0.07), means


def category_codes(coding: str) -> Floats:
    """A row for each of TRANSPORT: three 0/1 columns, or its place in a list: "bus-car-bike"."""
    if coding == "onehot":
        return np.eye(3)
    return np.array([[coding.split("-").index(name) + 1.0] for name in TRANSPORT])


def category_distances(codes: Floats) -> dict[str, float]:
    return {
        f"{TRANSPORT[a]} and {TRANSPORT[b]}": float(np.linalg.norm(codes[a] - codes[b]))
        for a, b in combinations(range(3), 2)
    }


def grouped_together(labels: Ints, means: Ints) -> str:
    """The means of transport that share the larger cluster, each counted where most of it is."""
    home = contingency_table(means, labels).argmax(axis=1)
    return " and ".join(np.array(TRANSPORT)[home == np.bincount(home).argmax()])
