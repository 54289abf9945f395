"""Multilayer perceptrons with scikit-learn's interface: its settings, epochs and early stopping."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import islice
from typing import Self

import numpy as np

from mllib.arrays import Array, Data, Floats, Ints, Seed
from mllib.base import Classifier, Estimator, Regressor
from mllib.errors import ConvergenceWarning, DivergenceError, warn
from mllib.metrics import r2_score
from mllib.nn.initializers import xavier
from mllib.nn.network import Network, mlp
from mllib.nn.optimizers import Adam, Momentum, Nesterov, Optimizer
from mllib.nn.training import BAD_ENDING, Batches, Step, TrainingLoss, divergence, iterate
from mllib.numerics.lbfgs import lbfgs
from mllib.numerics.special import logsumexp
from mllib.validation import (
    as_array,
    as_labels,
    as_matrix,
    as_rng,
    as_vector,
    as_weights,
    check_choice,
    check_int,
    check_number,
)


@dataclass(eq=False, repr=False)
class MLP(Estimator):
    """Hypothesis: dense layers and a head. Loss: the head's, with L2. Optimiser: `solver`.

    Parameters
    ----------
    hidden_layer_sizes : the number of units in each hidden layer.
    activation : "relu", "tanh", "logistic", "identity", "leaky_relu" or "gelu".
    solver : "adam", "sgd", or "lbfgs", which is often best on small data.
    alpha, dropout : the strength of the L2 penalty, and the share of hidden units to drop.
    batch_size, shuffle : the rows in each step ("auto" is 200), and whether their order changes.
    learning_rate_init : the step size α.
    learning_rate, power_t : for "sgd", how α changes: "constant", "invscaling" or "adaptive".
    momentum, nesterovs_momentum : for "sgd".
    beta_1, beta_2, epsilon : for "adam".
    max_iter : the most epochs, or the most steps of "lbfgs".
    tol, n_iter_no_change : stop after so many epochs in a row that gain less than tol.
    early_stopping, validation_fraction : judge that gain on a share of rows that is held out.
    warm_start : whether `fit` goes on from the last fit's weights.
    random_state : the seed for the starting weights, the batches and dropout.
    """

    hidden_layer_sizes: int | Sequence[int] = (100,)
    activation: str = "relu"
    _: KW_ONLY
    solver: str = "adam"
    alpha: float = 1e-4
    batch_size: int | str = "auto"
    learning_rate: str = "constant"
    learning_rate_init: float = 1e-3
    power_t: float = 0.5
    max_iter: int = 200
    shuffle: bool = True
    random_state: Seed = None
    tol: float = 1e-4
    warm_start: bool = False
    momentum: float = 0.9
    nesterovs_momentum: bool = True
    early_stopping: bool = False
    validation_fraction: float = 0.1
    beta_1: float = 0.9
    beta_2: float = 0.999
    epsilon: float = 1e-8
    n_iter_no_change: int = 10
    dropout: float = 0.0

    @property
    def coefs_(self) -> list[Floats]:
        self._require_fitted()
        return [W for W, _ in self.network_.weights(self.theta_).values()]

    @property
    def intercepts_(self) -> list[Floats]:
        self._require_fitted()
        return [b[0] for _, b in self.network_.weights(self.theta_).values()]

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        return self._fit(X, y, sample_weight, partial=False)

    def partial_fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """One more epoch, on these rows."""
        return self._fit(X, y, sample_weight, partial=True)

    def score(self, X: Data, y: Data, sample_weight: Data = None) -> float:
        raise NotImplementedError

    def _fit(self, X: Data, y: Data, sample_weight: Data, partial: bool) -> Self:
        self._check_settings(partial)
        resume = (self.warm_start or partial) and self.__sklearn_is_fitted__()
        inputs = self._check_query(X) if resume else as_matrix(X)
        y, targets, head, outputs = self._read_targets(y, len(inputs), resume or partial)
        w = as_weights(sample_weight, len(inputs))

        hidden = np.atleast_1d(self.hidden_layer_sizes).tolist()
        sizes = [inputs.shape[1], *(check_int("hidden_layer_sizes", h) for h in hidden), outputs]
        network = mlp(sizes, self.activation, head, dropout=self.dropout)
        if resume and network.sizes != self.network_.sizes:
            raise ValueError(f"Training cannot go on from sizes {self.network_.sizes} to {sizes}.")
        if not resume:
            self._start(network, np.float32 if np.asarray(X).dtype == np.float32 else np.float64)
        if not (resume and partial):  # only partial_fit keeps the optimiser's memory
            self._last: Step | None = None
        self.network_: Network = network
        self.loss_curve_: list[float] = self.loss_curve_.copy() if resume else []
        self._remember_columns(X)

        inputs = network.check_inputs(inputs, self.theta_)
        Y = network.check_targets(targets, inputs)
        rows: Ints | slice = slice(None) if w.all() else np.flatnonzero(w)
        held_out = None
        if self.early_stopping and self.solver != "lbfgs":
            rows, held = self._hold_out(np.flatnonzero(w), targets)
            held_out = inputs[held], y[held], w[held]
        w = w[rows]
        size = 200 if self.batch_size == "auto" else int(self.batch_size)
        size = len(w) if self.solver == "lbfgs" else min(len(w), size)
        batches = Batches(len(w), size, self.shuffle, int(self._rng.integers(2**31)))
        l2, weights = self.alpha / (size * float(w.mean())), None if sample_weight is None else w
        objective = TrainingLoss(network, inputs[rows], Y[rows], batches, l2, weights)
        self._unit = self._unit_of_loss(objective)

        if self.solver == "lbfgs":
            converged = self._run_lbfgs(objective)
        else:
            converged = self._run_epochs(objective, 1 if partial else self.max_iter, held_out)
        if not partial:
            self._warn_if_unfinished(objective, converged)
        return self

    def _start(self, network: Network, dtype: type[np.floating]) -> None:
        self._rng = as_rng(self.random_state)
        draw = xavier(1 / math.sqrt(3) if self.activation in ("logistic", "sigmoid") else 1)
        self.theta_: Floats = network.initialize(draw, draw, seed=self._rng, dtype=dtype)
        if network.head.name == "exp":  # the exponential of a random score can overflow
            self.theta_[network.mask(layers=[len(network.sizes) - 1])] = 0
        self.n_layers_, self.n_outputs_ = len(network.sizes), network.sizes[-1]
        self.out_activation_ = network.head.name.replace("sigmoid", "logistic")
        self.t_ = 0
        self.validation_scores_: list[float] | None = None
        self.best_validation_score_: float | None = None

    def _run_epochs(self, objective: TrainingLoss, epochs: int, held_out: Data) -> bool:
        """Train until patience runs out (True) or the epochs do (False)."""
        n, size = objective.batches.n, objective.batches.size
        shares = [min(size, n - start) / n for start in range(0, n, size)]
        policy = self.learning_rate if self.solver == "sgd" else "constant"
        tol = self.tol if held_out else self.tol * self._unit
        slowdown, converged, waited, best_score = 1.0, False, 0, -math.inf

        def schedule(t: int) -> float:
            return math.pow(self.t_ + 1, -self.power_t) if policy == "invscaling" else slowdown

        start = replace(self._last, t=0, theta=self.theta_) if self._last else self.theta_
        steps = iterate(objective, start, self._optimizer(), schedule=schedule)
        first = step = best = next(steps)
        scores = []
        for epoch in range(1, epochs + 1):
            self.n_iter_, self.loss_ = epoch, 0.0
            for share in shares:
                self.loss_ += share * float(step.loss + step.penalty)
                step = next(steps)
            self.t_, self.theta_ = self.t_ + n, step.theta
            self.loss_curve_.append(self.loss_)
            scores.append(self.score(*held_out) if held_out else -self.loss_)
            waited = waited + 1 if scores[-1] < best_score + tol else 0
            best = step if scores[-1] > best_score or not held_out else best
            best_score = max(scores[-1], best_score)
            # While the loss is far above a small y's variance, a pause in its fall is not the end.
            far_from_fit = self._unit < min(self.loss_, 1) and policy != "adaptive"
            if waited > self.n_iter_no_change and not far_from_fit:
                if converged := policy != "adaptive" or slowdown * self.learning_rate_init <= 1e-6:
                    break
                slowdown, waited = slowdown / 5, 0
        if objective.ends_badly(best.theta, best.loss, first.loss):
            raise divergence(best.t, float(best.loss))
        self._last, self.theta_ = best, best.theta
        self.best_loss_ = None if held_out else min(self.loss_curve_)
        if held_out:
            self.validation_scores_ = [*(self.validation_scores_ or []), *scores]
            self.best_validation_score_ = best_score
        return converged

    def _run_lbfgs(self, objective: TrainingLoss) -> bool:
        def f(theta: Floats) -> tuple[float, Floats]:
            loss, penalty, gradient = objective.evaluate(theta, 0)
            return float(loss + penalty), gradient

        with np.errstate(all="ignore"):  # a trial step that overflows is simply refused
            path = islice(lbfgs(f, self.theta_), self.max_iter + 1)
            for iteration, (theta, loss, g) in enumerate(path):
                self.n_iter_, self.theta_, self.loss_ = iteration, theta, loss
                if not math.isfinite(self.loss_):
                    raise DivergenceError("Training diverged at once: standardise X and y.")
                self.loss_curve_.append(self.loss_)
                if np.abs(g).max() <= self.tol * self._unit:
                    return True
        return self.n_iter_ < self.max_iter

    def _check_settings(self, partial: bool) -> None:
        check_choice("solver", self.solver, ["adam", "sgd", "lbfgs"])
        check_choice("learning_rate", self.learning_rate, ["constant", "invscaling", "adaptive"])
        for name in ("shuffle", "warm_start", "nesterovs_momentum", "early_stopping"):
            check_choice(name, getattr(self, name), [False, True])
        for name in ("alpha", "tol", "power_t"):
            check_number(name, getattr(self, name))
        for name in ("learning_rate_init", "epsilon"):
            check_number(name, getattr(self, name), ends="()")
        for name in ("beta_1", "beta_2", "dropout", "validation_fraction"):
            check_number(name, getattr(self, name), 0, 1)
        check_number("momentum", self.momentum, 0, 1, "[]")
        check_int("max_iter", self.max_iter)
        if self.n_iter_no_change != math.inf:
            check_int("n_iter_no_change", self.n_iter_no_change)
        if self.batch_size != "auto":
            check_int("batch_size", self.batch_size)
        if self.solver == "lbfgs" and (partial or self.dropout):
            raise ValueError('dropout and partial_fit need solver="adam" or "sgd".')
        if partial and self.early_stopping:
            raise ValueError("partial_fit runs one epoch, so it needs early_stopping=False.")

    def _hold_out(self, rows: Ints, y: Array) -> tuple[Ints, Ints]:
        """Rows to train on and to validate on. Each class keeps its share, and a row to learn."""
        rows = self._rng.permutation(rows)
        groups = y[rows] if isinstance(self, Classifier) else np.zeros(len(rows))
        members = [rows[groups == group] for group in np.unique(groups)]
        place = np.concatenate([np.arange(len(m), 0, -1) / len(m) for m in members])
        order = np.concatenate(members)[np.argsort(place, kind="stable")]
        held = min(math.ceil(self.validation_fraction * len(rows)), len(rows) - len(members))
        if held < 2:
            raise ValueError(
                f"early_stopping needs 2 or more validation rows, but validation_fraction="
                f"{self.validation_fraction} of {len(rows)} rows gives {held}."
            )
        return order[held:], order[:held]

    def _optimizer(self) -> Optimizer:
        if self.solver == "adam":
            return Adam(self.learning_rate_init, self.beta_1, self.beta_2, self.epsilon)
        kind = Nesterov if self.nesterovs_momentum else Momentum
        return kind(self.learning_rate_init, self.momentum)

    def _warn_if_unfinished(self, objective: TrainingLoss, converged: bool) -> None:
        if self.loss_ > BAD_ENDING * (self._unit if self._unit < 1 else objective.ordinary_loss):
            message = "The network is far worse than predicting a constant: standardise X."
        elif not converged:
            message = f"The loss was still falling after max_iter={self.max_iter} iterations."
        else:
            return
        warn(message, ConvergenceWarning)

    def _read_targets(self, y: Data, n: int, keep_classes: bool) -> tuple[Array, Array, str, int]:
        """y as an array, what the network must predict for it, its head and its outputs."""
        raise NotImplementedError

    def _unit_of_loss(self, objective: TrainingLoss) -> float:
        """What `tol` is a share of. A log loss has no units."""
        return 1.0

    def _scores(self, X: Data) -> Floats:
        inputs = self._check_query(X)
        return self.network_.scores(self.theta_, inputs)


class MLPClassifier(Classifier, MLP):
    """A network with a sigmoid head for two classes, and a softmax head for more.

    Parameters
    ----------
    hidden_layer_sizes : the number of units in each hidden layer.
    activation, solver, alpha and the settings of training : see `MLP`.

    Example
    -------
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    >>> MLPClassifier((8,), "tanh", solver="lbfgs", random_state=0).fit(X, y).predict(X)
    array([0, 1, 1, 0])
    """

    def partial_fit(
        self, X: Data, y: Data, sample_weight: Data = None, classes: Data = None
    ) -> Self:
        """One more epoch, on these rows. The first call must list all the `classes`."""
        if not self.__sklearn_is_fitted__():
            if classes is None:
                raise ValueError("The first call to partial_fit must list all the classes.")
            self._learn_classes(classes, len(classes))
        return super().partial_fit(X, y, sample_weight)

    def predict_proba(self, X: Data) -> Floats:
        Z = self._scores(X)
        return self.network_.head.predict(np.hstack([-Z, Z]) if self.n_outputs_ == 1 else Z)

    def predict_log_proba(self, X: Data) -> Floats:
        Z = self._scores(X)
        Z = np.hstack([np.zeros_like(Z), Z]) if self.n_outputs_ == 1 else Z
        return Z - logsumexp(Z)[:, None]

    def predict(self, X: Data) -> Array:
        inputs = self._check_query(X)
        return self.classes_[self.network_.classify(self.theta_, inputs)]

    def _read_targets(self, y: Data, n: int, keep_classes: bool) -> tuple[Array, Array, str, int]:
        labels = as_labels(y, n)
        if not keep_classes:
            self._learn_classes(y, n)
        if (K := len(self.classes_)) < 2:
            raise ValueError(f"y has only one class, {self.classes_[0]}; 2 or more are needed.")
        if (unknown := labels[~np.isin(labels, self.classes_)]).size:
            raise ValueError(f"y holds {unknown[0]}, which is not among {self.classes_.tolist()}.")
        codes = np.searchsorted(self.classes_, labels)
        return (labels, codes, "sigmoid", 1) if K == 2 else (labels, codes, "softmax", K)


@dataclass(eq=False, repr=False, kw_only=True)
class MLPRegressor(Regressor, MLP):
    """A network with an identity head, or an exponential one for counts. y may be a matrix.

    The starting weights and the step size suit a y of about unit size. Standardise any other y.

    Parameters
    ----------
    hidden_layer_sizes : the number of units in each hidden layer.
    loss : "squared_error", or "poisson" for counts.
    activation, solver, alpha and the settings of training : see `MLP`.

    Example
    -------
    >>> X = np.linspace(-1, 1, 20)[:, None]
    >>> model = MLPRegressor((8,), "tanh", solver="lbfgs", random_state=0).fit(X, X[:, 0] ** 2)
    >>> model.score(X, X[:, 0] ** 2) > 0.99
    True
    """

    loss: str = "squared_error"

    def predict(self, X: Data) -> Floats:
        Z = self._scores(X)
        return self.network_.head.predict(Z[:, 0] if self.n_outputs_ == 1 else Z)

    def score(self, X: Data, y: Data, sample_weight: Data = None) -> float:
        """R², averaged over the columns of y."""
        Z = self._scores(X)
        P, Y = self.network_.head.predict(Z), _columns(y, len(Z))
        if Y.shape != P.shape:
            raise ValueError(f"y has shape {Y.shape}, but the predictions have {P.shape}.")
        pairs = zip(Y.T, P.T, strict=True)
        return float(np.mean([r2_score(*pair, sample_weight=sample_weight) for pair in pairs]))

    def _read_targets(self, y: Data, n: int, keep_classes: bool) -> tuple[Array, Array, str, int]:
        check_choice("loss", self.loss, ["squared_error", "poisson"])
        Y = _columns(y, n)
        return Y, Y, "exp" if self.loss == "poisson" else "identity", Y.shape[1]

    def _warn_if_unfinished(self, objective: TrainingLoss, converged: bool) -> None:
        """If y is far from unit size and the fit is poor, its units are the likely cause."""
        X, Y = objective.X, objective.Y
        unusual = np.ptp(Y) > 0 and (np.ptp(Y) < 0.5 or np.abs(Y).mean() > 10)
        if self.loss == "poisson" or not unusual or (converged and self.score(X, Y) > 0.1):
            return super()._warn_if_unfinished(objective, converged)
        why = "The fit is poor" if converged else f"Training stopped at max_iter={self.max_iter}"
        warn(
            f"{why}. y runs from {Y.min():.3g} to {Y.max():.3g}, but the starting weights and the "
            "step size suit a y of about unit size: standardise X and y.",
            ConvergenceWarning,
        )

    def _unit_of_loss(self, objective: TrainingLoss) -> float:
        """Twice the loss of the best constant, which is Var(y) for squared error, up to 1.

        A larger unit would stop training at its start, where each epoch gains only a little.
        """
        head, Y = self.network_.head, objective.Y
        with np.errstate(all="ignore"):
            mean = (Y if objective.w is None else objective.w * Y).mean(axis=0)
            constant = np.broadcast_to(head.family.link(mean), Y.shape)
            unit = 2 * float(head.loss(constant, Y, objective.w))
        return unit if 0 < unit < 1 and np.ptp(Y, axis=0).any() else 1.0


def _columns(y: Data, n: int) -> Floats:
    return as_matrix(y, "y") if as_array(y).ndim == 2 else as_vector(y, n)[:, None]
