"""Random forests: bagged trees in which each node may choose among only m random features."""

from dataclasses import KW_ONLY, dataclass, fields
from typing import Any

from mllib.ensembles.averaging import AveragingClassifier, AveragingRegressor
from mllib.trees import DecisionTreeClassifier, DecisionTreeRegressor
from mllib.trees.settings import TreeSettings


@dataclass(eq=False, repr=False)
class Forest(TreeSettings):
    n_estimators: int = 100
    _: KW_ONLY
    criterion: str = "squared_error"
    ccp_alpha: float = 0.0

    def _tree_settings(self) -> dict[str, Any]:
        names = [field.name for field in fields(DecisionTreeRegressor)]
        return {name: getattr(self, name) for name in names if name != "random_state"}


@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestClassifier(Forest, AveragingClassifier):
    """Averages the class shares of B trees. `max_features` is m, by default √d."""

    criterion: str = "gini"
    max_features: int | float | str | None = "sqrt"

    def _member(self) -> DecisionTreeClassifier:
        return DecisionTreeClassifier(**self._tree_settings())


@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestRegressor(Forest, AveragingRegressor):
    """Averages the predictions of B trees. `max_features` is m, by default all d features."""

    max_features: int | float | str | None = 1.0

    def _member(self) -> DecisionTreeRegressor:
        return DecisionTreeRegressor(**self._tree_settings())
