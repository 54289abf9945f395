"""Transformers and a model, fitted as one, so that no step learns from the test rows."""

from dataclasses import dataclass
from typing import Any, Self

from mllib.arrays import Data
from mllib.base import Estimator, is_model
from mllib.wrapper import Wrapper


@dataclass(eq=False, repr=False)
class Pipeline(Wrapper):
    """Each step transforms X for the next, and the last one predicts or transforms.

    Parameters
    ----------
    steps : a list of (name, model) pairs. "passthrough" in the place of a model skips that step.
        A step's parameter is called `name__parameter`. The models are fitted in place.

    Examples
    --------
    >>> from mllib import Ridge, StandardScaler
    >>> model = Pipeline([("scale", StandardScaler()), ("ridge", Ridge())])
    >>> model.set_params(ridge__alpha=2).fit([[0], [10]], [0, 4]).predict([[10]]).round(2)
    array([3.])
    """

    steps: list[tuple[str, Any]]

    def fit(self, X: Data, y: Data = None, **params: Any) -> Self:
        """`params` go to the steps' own `fit`, as in `ridge__sample_weight=w`."""
        X, last_params = self._fit_all_but_last(X, y, params)
        self._inner().fit(X, y, **last_params)
        return self

    def fit_transform(self, X: Data, y: Data = None, **params: Any) -> Data:
        X, last_params = self._fit_all_but_last(X, y, params)
        return _fit_transform(self._inner(), X, y, last_params)

    def score(self, X: Data, y: Data = None, **params: Any) -> float:
        """The last step's own score."""
        return float(self._inner().score(self._prepare(X), y, **params))

    def get_feature_names_out(self, input_features: Data = None) -> Data:
        for _, step in self._active():
            input_features = step.get_feature_names_out(input_features)
        return input_features

    @property
    def named_steps(self) -> dict[str, Any]:
        steps = self.steps if isinstance(self.steps, list | tuple) else []
        if not steps or not all(isinstance(s, list | tuple) and len(s) == 2 for s in steps):
            raise ValueError(
                "steps must be a list of (name, model) pairs. make_pipeline adds names."
            )
        names = [name for name, _ in steps]
        for name in names:
            if not isinstance(name, str) or "__" in name or ["steps", *names].count(name) > 1:
                raise ValueError(
                    f"Rename the step {name!r}. Each name must be different, "
                    "must not contain '__', and must not be 'steps'."
                )
        return dict(steps)

    def __getitem__(self, key: int | str | slice) -> Any:
        """A step by position or by name, or a slice as a pipeline that shares these steps."""
        if isinstance(key, slice):
            return Pipeline(self.steps[key])
        return self.named_steps[key] if isinstance(key, str) else self.steps[key][1]

    def __len__(self) -> int:
        return len(self.steps)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params: dict[str, Any] = {"steps": self.steps}
        for name, step in self.named_steps.items() if deep else ():
            params[name] = step
            if is_model(step):
                params |= {f"{name}__{key}": value for key, value in step.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        self.steps = params.pop("steps", self.steps)
        steps = self.named_steps
        for key in sorted(params):  # a step is replaced before its parameters are set
            name, _, inner = key.partition("__")
            if name not in steps or (inner and not is_model(steps[name])):
                raise ValueError(
                    f"This Pipeline has no parameter {key!r}. Write step__parameter, "
                    f"where the steps are {', '.join(steps)}."
                )
            if inner:
                steps[name].set_params(**{inner: params[key]})
            else:
                steps[name] = params[key]
                self.steps = list(steps.items())
        return self

    def _fit_all_but_last(
        self, X: Data, y: Data, params: dict[str, Any]
    ) -> tuple[Data, dict[str, Any]]:
        """X as the last step gets it, and that step's share of the parameters."""
        *transformers, (last, _) = self._active()
        given: dict[str, dict[str, Any]] = {name: {} for name, _ in self.steps}
        for key, value in params.items():
            name, _, inner = key.partition("__")
            if name not in given or not inner:
                raise ValueError(f"Say which step takes {key}, as in {last}__{inner or key}.")
            given[name][inner] = value
        for name, step in transformers:
            X = _fit_transform(step, X, y, given[name])
        return X, given[last]

    def _active(self) -> list[tuple[str, Any]]:
        """The steps that are not skipped."""
        steps = [pair for pair in self.named_steps.items() if pair[1] not in (None, "passthrough")]
        if not steps:
            raise ValueError("Every step is 'passthrough', so there is nothing to fit.")
        for name, step in steps:
            if isinstance(step, type) or not hasattr(step, "fit"):
                raise ValueError(
                    f"The step {name!r} must be a model, such as Ridge(); got {step!r}."
                )
            if name != steps[-1][0] and not hasattr(step, "transform"):
                raise ValueError(f"The step {name!r} has no transform, so it can only come last.")
        return steps

    def _inner(self) -> Any:
        return self._active()[-1][1]

    def _reader(self) -> Any:
        return self._active()[0][1]

    def _prepare(self, X: Data) -> Data:
        for _, step in self._active()[:-1]:
            X = step.transform(X)
        return X

    def _changed_by_fit(self) -> list[Any]:
        models: list[Any] = [self]
        for _, step in self._active():
            models += step._changed_by_fit() if isinstance(step, Estimator) else [step]
        return models

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self._inner(), "n_features_in_")


def make_pipeline(*steps: Any) -> Pipeline:
    """A `Pipeline` whose steps are named for their classes, in lower case.

    >>> from mllib import PCA, Ridge
    >>> list(make_pipeline(PCA(), PCA(), Ridge()).named_steps)
    ['pca-1', 'pca-2', 'ridge']
    """
    kinds = [step if isinstance(step, str) else type(step).__name__.lower() for step in steps]
    names = [
        f"{kind}-{kinds[: i + 1].count(kind)}" if kinds.count(kind) > 1 else kind
        for i, kind in enumerate(kinds)
    ]
    return Pipeline(list(zip(names, steps, strict=True)))


def _fit_transform(step: Any, X: Data, y: Data, params: dict[str, Any]) -> Data:
    if hasattr(step, "fit_transform"):  # which for some steps is more than fit, then transform
        return step.fit_transform(X, y, **params)
    return step.fit(X, y, **params).transform(X)
