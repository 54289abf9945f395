import threading
from collections import Counter

import numpy as np
import polars as pl
import pytest
from sklearn import decomposition, preprocessing

from mllib import tables
from mllib.tables import Choice, Preparer, Study, TableError, explain, make_model, make_problem
from mllib.tables.jobs import Jobs
from mllib.tables.structure import find_structure
from mllib.tables.words import number


def shop(n=200, seed=0):
    """price = 2·size + 10 in town b. `noise` plays no part."""
    rng = np.random.default_rng(seed)
    size, town = rng.uniform(0, 10, n), rng.choice(["a", "b", "c"], n)
    price = 2 * size + 10 * (town == "b")
    return pl.DataFrame({"*": size, "town": town, "noise": rng.normal(size=n), "price": price})


def study_of(table, target="price", **options):
    return Study(table, table.columns, target, **options)


def test_a_watcher_never_waits_for_a_step_and_work_stops_without_one():
    gate, steps = threading.Event(), []

    def work():
        for k in range(3):
            gate.wait()
            steps.append(k)
            yield k

    jobs = Jobs(2)
    job = jobs.get("a", work)
    assert next(iter(job)) is None
    gate.set()
    job._idle.wait()
    assert steps == [0]
    assert jobs.get("a", work).wait() == 2
    assert steps == [0, 1, 2]
    jobs.get("b", work), jobs.get("c", work)
    assert jobs.get("a", work) is not job


def test_a_failed_job_fails_for_every_watcher():
    job = Jobs(1).get("a", lambda: (1 / k for k in (1, 0)))
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            job.wait()


def test_results_are_shared_within_a_study_and_never_between_two():
    table = shop()
    mine, yours = study_of(table), study_of(table)
    job = mine.standing(Choice("tree"))
    assert mine.standing(Choice("tree", {"max_depth": 6}, full=True)) is job
    assert mine.standing(Choice("tree", {"max_depth": 2})) is not job
    *_, expected = tables.cross_validate(mine.problem, make_model(mine.problem, "tree"))
    *_, (standing,) = mine.standings([Choice("tree")])
    assert standing.scores == expected.scores
    assert np.mean(standing.training_scores) > standing.mean
    assert yours.standing(Choice("tree")).newest is None


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_shared_rounds_score_as_separate_fits_do(classes, monkeypatch):
    table = shop()
    if classes:
        table = table.with_columns(pl.col("price").cast(int) % classes)
    choices = [
        Choice("boosting", {"n_estimators": n, "learning_rate": 0.3}, threshold=0.3)
        for n in (1, 4, 9)
    ]
    *_, separate = study_of(table).standings(choices)
    study, fits, fit = study_of(table), [], tables.TableModel.fit
    monkeypatch.setattr(tables.TableModel, "fit", lambda *given: fits.append(1) or fit(*given))
    study.share_rounds(choices)
    *_, shared = study.standings(choices)
    assert study.standing(choices[1]).wait().scores == shared[1].scores
    assert len(fits) == 5
    for ours, theirs in zip(shared, separate, strict=True):
        assert (ours.scores, ours.training_scores) == (theirs.scores, theirs.training_scores)
        assert repr(ours.model) == repr(theirs.model)


def test_the_test_set_is_held_back_until_it_is_asked_for():
    tally, choice = Counter(), Choice("linear")
    study = study_of(shop(), tally=tally)
    with pytest.raises(TableError, match="held back"):
        study.verdict(choice)
    study.look(choice), study.look(choice)
    assert study.verdict(choice).wait().score > 0.99
    assert tally == {"price": 1}
    assert not set(study.rows(full=True)) & set(study.problem.test)


@pytest.mark.parametrize("seed", range(3))
def test_importance_and_dependence_recover_the_rule(seed):
    study, choice = study_of(shop(400, seed)), Choice("linear", {"alpha": 1e-9})
    falls = study.importance(choice).wait()
    # Shuffling an additive term costs twice its variance: 400/12 for size, and 200/9 for town.
    np.testing.assert_allclose(falls.mean(axis=0), [1.2, 0.8, 0], atol=0.2)
    at, means = study.dependence(choice, study.span("*", False)).wait()
    np.testing.assert_allclose(np.diff(means[:, 0]) / np.diff(at), 2, rtol=1e-6)
    towns = study.span("town", False)
    by_town = dict(zip(towns.labels, study.dependence(choice, towns).wait()[1][:, 0], strict=True))
    assert by_town["b"] - by_town["a"] == pytest.approx(10)


def test_a_surface_has_the_first_column_across():
    study = study_of(shop())
    across, up = study.span("*", False), study.span("town", False)
    values = study.surface(Choice("linear", {"alpha": 1e-9}, columns=("*", "town")), across, up)
    expected = 2 * across.steps(70) + 10 * np.equal(up.labels, "b")[:, None]
    np.testing.assert_allclose(values.wait()[..., 0], expected, atol=1e-6)


def test_rules_ask_about_labels_by_name():
    table = pl.DataFrame({"a is b": ["x", None] * 20, "y": ["yes", "no"] * 20})
    study = study_of(table, "y")
    assert [
        text for _, text, _ in explain.rules(study.problem, study.fitted(Choice("tree")).wait())
    ] == [
        "if a is b is not x",
        "→ no (100% of 16)",
        "if a is b is x",
        "→ yes (100% of 16)",
    ]
    assert number(1_700_000_001.5, 6) == "1700000001.5"
    assert number(1.23456e200) == "1.235e+200"


def test_ordered_categories_come_from_the_training_targets():
    X = pl.DataFrame({"c": ["a", "a", "a", "b", "b", "b"]})
    preparer = Preparer(ordered=True).fit(X, [0, 0, 0, 8, 8, 8])
    found = preparer.transform(pl.DataFrame({"c": ["a", "b", "new"]}))
    np.testing.assert_allclose(found[:, 0], [-3, 3, 0])  # ±4, drawn in by one average row
    with pytest.raises(TableError, match="a target for every row"):
        Preparer(ordered=True).fit(X)


def test_many_labels_are_ordered_without_leaking_and_the_script_says_so():
    rng = np.random.default_rng(0)
    table = pl.DataFrame({name: rng.integers(30, size=200).astype(str) for name in "abcde"})
    noise = make_problem(table.with_columns(y=rng.normal(size=200)), "y")
    odd = make_problem(table.with_columns(y=pl.col("a").cast(int) % 2), "y")
    scores = []
    for problem in (noise, odd):
        model = make_model(problem, "forest", n_estimators=10)
        assert "ordered=True" in tables.script(problem, model, "file")
        *_, standing = tables.cross_validate(problem, model)
        scores.append(standing.mean)
    assert scores[0] < 0.05
    assert scores[1] > 0.9


def test_structure_finds_the_groups_and_labels_every_row():
    group = np.arange(90) % 3
    X = np.random.default_rng(0).normal(size=(90, 3)) + 20 * np.eye(3)[group]
    table = pl.DataFrame(X * [1, 1000, 1], ["cluster", "b", "c"])
    *_, found = find_structure(table)
    theirs = decomposition.PCA().fit(preprocessing.scale(X))
    np.testing.assert_allclose(
        found.pca.explained_variance_ratio_, theirs.explained_variance_ratio_
    )
    assert np.nanargmax(found.silhouettes) + 1 == 3
    labels = found.labelled(table, 3)["cluster_2"].to_numpy()
    assert len(set(zip(labels, group, strict=True))) == 3
    assert found.traits(found.kmeans[2].cluster_centers_[labels[1] - 1]).startswith("high b, ")


def test_a_target_is_suggested():
    table = shop()
    assert tables.suggest_target(table, table.columns) == "price"
    assert tables.suggest_target(table.rename({"town": "Class"}), ["Class", "price"]) == "Class"
    assert tables.suggest_target(table, ["price"]) is None
