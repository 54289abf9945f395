"""A tree as printed rules."""

from collections.abc import Iterator, Sequence

from mllib.trees.estimators import DecisionTree
from mllib.validation import check_int


def rule_lines(
    model: DecisionTree,
    *,
    feature_names: Sequence[str] | None = None,
    class_names: Sequence[str] | None = None,
    decimals: int = 2,
) -> Iterator[tuple[int, int, str]]:
    """Each line of the rules as (node, indent, text). A condition carries the node it leads to."""
    model._require_fitted()
    check_int("decimals", decimals, low=0)
    tree, classes = model.tree_, getattr(model, "classes_", None)
    numbered = [f"feature_{j}" for j in range(model.n_features_in_)]
    features = _names("feature_names", feature_names, getattr(model, "feature_names_in_", numbered))
    labels = None if classes is None else _names("class_names", class_names, classes)
    parents, is_leaf = tree.parent, tree.is_leaf
    waiting = [0]
    while waiting:
        node = waiting.pop()
        depth, parent = int(tree.depth[node]), parents[node]
        if node > 0:
            sign = "<=" if node == tree.children_left[parent] else "> "
            name, threshold = features[tree.feature[parent]], tree.threshold[parent]
            yield node, depth - 1, f"{name} {sign} {threshold:.{decimals}f}"
        if not is_leaf[node]:
            waiting += [int(tree.children_left[node]) + 1, int(tree.children_left[node])]
        elif labels is None:
            yield node, depth, f"value: [{tree.value[node, 0]:.{decimals}f}]"
        else:
            yield node, depth, f"class: {labels[tree.value[node].argmax()]}"


def export_text(
    decision_tree: DecisionTree,
    *,
    feature_names: Sequence[str] | None = None,
    class_names: Sequence[str] | None = None,
    decimals: int = 2,
) -> str:
    """The tree's rules, one condition or prediction a line."""
    lines = rule_lines(
        decision_tree, feature_names=feature_names, class_names=class_names, decimals=decimals
    )
    return "".join(f"{'|   ' * indent}|--- {text}\n" for _, indent, text in lines)


def _names(what: str, given: Sequence[str] | None, default: Sequence[object]) -> list[object]:
    if given is not None and len(given) != len(default):
        raise ValueError(f"{what} must hold {len(default)} names; got {len(given)}.")
    return list(default if given is None else given)
