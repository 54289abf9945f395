"""What every estimator shares: parameters, input checks, scoring and scikit-learn's protocol.

An estimator is a dataclass of its parameters. `fit` checks them, and stores what it learns in
attributes whose names end in an underscore. It replaces attributes and never changes one in place,
so that a fit that fails can be undone.
"""

import copy
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from typing import Any, Self

import numpy as np

from mllib.arrays import Array, Data, Floats, Ints
from mllib.errors import NotFittedError
from mllib.metrics import accuracy_score, r2_score
from mllib.validation import as_matrix, encode_labels


def all_or_nothing(fit: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a `fit` so that, if it fails or is interrupted, the model is as it was before."""

    @wraps(fit)
    def guarded(self: "Estimator", *args: Any, **kwargs: Any) -> Any:
        before = [(model, vars(model).copy()) for model in self._changed_by_fit()]
        try:
            return fit(self, *args, **kwargs)
        except BaseException:
            for model, attributes in before:
                model.__dict__ = attributes
            raise

    return guarded


@dataclass(eq=False, repr=False)
class Estimator:
    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name in vars(cls).keys() & {"fit", "partial_fit", "fit_transform"}:
            setattr(cls, name, all_or_nothing(vars(cls)[name]))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters by name; with `deep`, an inner model's too, as `estimator__max_depth`."""
        params = {field.name: getattr(self, field.name) for field in fields(self) if field.init}
        for outer, value in list(params.items()):
            if deep and is_model(value):
                params |= {f"{outer}__{name}": v for name, v in value.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        own = self.get_params(deep=False)
        for key in sorted(params):  # an inner model is replaced before its parameters are set
            name, _, inner = key.partition("__")
            if name not in own or (inner and not is_model(getattr(self, name))):
                raise ValueError(f"{self!r} has no parameter {key!r}; it has {', '.join(own)}.")
            if inner:
                getattr(self, name).set_params(**{inner: params[key]})
            else:
                setattr(self, name, params[key])
        return self

    def __repr__(self) -> str:
        changed = [
            f"{field.name}={getattr(self, field.name)!r}"
            for field in fields(self)
            if field.init and repr(getattr(self, field.name)) != repr(field.default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def _changed_by_fit(self) -> list[Any]:
        return [self]

    def _kind(self) -> str | None:
        return None

    def _remember_columns(self, X: Data) -> None:
        """The last step of `fit`, given X as the user passed it. It marks the model as fitted."""
        self.n_features_in_: int = np.shape(X)[1]
        vars(self).pop("feature_names_in_", None)
        if hasattr(X, "columns") and (names := _column_names(X)):
            self.feature_names_in_: Array = np.array(names, dtype=object)

    def _require_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")

    def _check_query(self, X: Data) -> Floats:
        """The first step of `predict`: X as a matrix, if it has the columns that `fit` saw."""
        self._require_fitted()
        matrix = as_matrix(X)
        if matrix.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {matrix.shape[1]} features, but this {type(self).__name__} "
                f"was fitted on {self.n_features_in_}."
            )
        if hasattr(X, "columns") and hasattr(self, "feature_names_in_"):
            names, fitted = _column_names(X), list(self.feature_names_in_)
            if names and names != fitted:
                raise ValueError(f"X has the columns {names}, but fit saw {fitted}, in that order.")
        return matrix

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_features_in_")

    def __sklearn_tags__(self) -> Any:
        from sklearn import utils  # only scikit-learn calls this method, so it is installed

        classifies, regresses = self._kind() == "classifier", self._kind() == "regressor"
        return utils.Tags(
            estimator_type=self._kind(),
            target_tags=utils.TargetTags(required=classifies or regresses),
            classifier_tags=utils.ClassifierTags() if classifies else None,
            regressor_tags=utils.RegressorTags() if regresses else None,
            transformer_tags=utils.TransformerTags() if hasattr(self, "transform") else None,
        )


class Regressor(Estimator):
    def predict(self, X: Data) -> Floats:
        raise NotImplementedError

    def score(self, X: Data, y: Data, sample_weight: Data = None) -> float:
        """R² of the predictions."""
        return r2_score(y, self.predict(X), sample_weight=sample_weight)

    def _kind(self) -> str:
        return "regressor"


class Classifier(Estimator):
    classes_: Array

    def predict(self, X: Data) -> Array:
        raise NotImplementedError

    def score(self, X: Data, y: Data, sample_weight: Data = None) -> float:
        """The share of rows that are classified correctly."""
        return accuracy_score(y, self.predict(X), sample_weight=sample_weight)

    def _kind(self) -> str:
        return "classifier"

    def _learn_classes(self, y: Data, n: int) -> Ints:
        """Set `classes_`, and return each row's position in it."""
        self.classes_, codes = encode_labels(y, n)
        return codes


def clone(model: Any) -> Any:
    """An unfitted model with the same parameters."""
    if isinstance(model, list | tuple) and type(model) in (list, tuple):  # a pipeline's steps
        return type(model)(map(clone, model))
    if not is_model(model):
        return copy.deepcopy(model)
    params = model.get_params(deep=False)
    return type(model)(**{name: clone(value) for name, value in params.items()})


def model_kind(model: Any) -> str | None:
    """Whether it is a "classifier" or a "regressor". The model may be one of scikit-learn's."""
    if isinstance(model, Estimator):
        return model._kind()
    return model.__sklearn_tags__().estimator_type if hasattr(model, "__sklearn_tags__") else None


def is_model(value: object) -> bool:
    return hasattr(value, "get_params") and not isinstance(value, type)


def _column_names(X: Data) -> list[str]:
    names = list(X.columns)
    return names if all(isinstance(name, str) for name in names) else []
