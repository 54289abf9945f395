import ast
import csv
import io
import runpy
import sys
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import compose, impute, linear_model, model_selection, pipeline, preprocessing

from mllib import datasets, tables
from mllib.tables import Preparer, TableError, make_model, make_problem
from mllib.tables import problem as problem_module
from mllib.tables.convert import as_table
from tests.contract import check_contract

PENGUINS = tables.read_table(datasets.PENGUINS_CSV.read_bytes())
AWKWARD = ["PT08.S1", "len [cm]", "a:b", "it's", "*", "^a.*$", '"""\n{x}\\', "=1+1"]


def last(steps):
    return list(steps)[-1]


def labelled(labels):
    return pl.DataFrame({"x": np.random.default_rng(0).normal(size=len(labels)), "y": labels})


def test_profiles():
    n = 40
    table = pl.DataFrame(
        {
            "n": range(1, n + 1),
            "userId": range(500, 500 + 7 * n, 7),
            "code": [f"A{i}" for i in range(n)],
            "remark": [f"seen on day {i}" for i in range(n)],
            "same": ["a"] * n,
            "blank": [None] * n,
            "paid": [i * i + 2 for i in range(n)],
            "flag": ["yes", None] * (n // 2),
            "x": [float("inf"), None, *np.linspace(-1, 1, n - 2) * 1e308],
            "day": [date(2024, 1, 1) + timedelta(i) for i in range(n)],
        }
    )
    found = {column.name: column for column in tables.profile(table)}
    reasons = [str(column.left_out).split(":")[0] for column in found.values()]
    assert reasons == ["an id"] * 3 + ["free text", "constant", "empty"] + ["None"] * 4
    assert tables.usable_columns(table) == ["paid", "flag", "x", "day"]
    assert (found["x"].missing, found["x"].distinct, found["day"].kind) == (2, 38, "date")
    for column in found.values():
        assert sum(bar.count for bar in column.distribution) == n - column.missing
        assert len(column.distribution) <= 20
    expected = np.histogram(table["paid"].to_numpy(), 20)[0].tolist()
    assert [bar.count for bar in found["paid"].distribution] == expected


@pytest.mark.parametrize(
    ("values", "task"),
    [
        (["a", "b", "c"], "classification"),
        ([True, False], "classification"),
        ([1.0, 2.0, 3.0] * 10, "classification"),
        ([0.5, 1.5, 2.5] * 10, "regression"),
        (list(range(30)) * 10, "regression"),
    ],
)
def test_task(values, task):
    assert tables.infer_task(pl.Series(values)) == task


def test_preparer_by_hand():
    train = pl.DataFrame({"x": [1, None, 3, 8], "c": ["b", "b", None, "a"]})
    new = pl.DataFrame(
        {"c": ["z", None, "a"], "extra": 0, "x": [None, 5, float("inf")]}, strict=False
    )
    preparer = Preparer(scale=False).fit(train)
    names = ["x", "x is missing", "c is b", "c is a", "c is missing"]
    assert preparer.get_feature_names_out().tolist() == names
    assert preparer.sources_ == ["x", "x", "c", "c", "c"]
    assert preparer.transform(new).tolist() == [[3, 1, 0, 0, 0], [5, 0, 0, 0, 1], [3, 1, 0, 1, 0]]
    assert preparer.unseen(new) == {"c": 1}
    rare = Preparer().fit_transform(pl.DataFrame({"c": [f"{k:02}" for k in range(32)]}))
    np.testing.assert_array_equal(rare, np.eye(32, 30))
    with pytest.raises(TableError, match="“x” was there"):
        preparer.transform(new.drop("x"))
    with pytest.raises(TableError, match="now text"):
        preparer.transform(new.with_columns(x=pl.lit("a")))


def test_every_parquet_type_can_be_modelled_and_saved():
    kinds = {
        "time": [time(1), time(2)],
        "span": [timedelta(1), timedelta(2)],
        "money": [Decimal("1.5"), Decimal("2.5")],
        "day": [date(2020, 1, 1), date(2021, 1, 1)],
        "flag": [True, False],
        "level": pl.Series(["a", "b"], dtype=pl.Categorical),
    }
    table = pl.concat([pl.DataFrame(kinds)] * 10)
    for target in kinds:
        problem = make_problem(table, target, keep=list(kinds))
        model = make_model(problem, "linear").fit(*problem.training_data())
        assert model.score(*problem.test_data()) == 1
        assert tables.safe_csv(tables.predictions(problem, model)).count(b"\n") == 21


def test_each_fold_prepares_from_its_training_rows_alone(monkeypatch):
    """Spoil one fold's held-out rows and the test set: what that fold learns must not change."""
    problem = make_problem(PENGUINS, "species")
    held_out = problem.train[next(problem.folds.split(*problem.training_data()))[1]]
    hidden = pl.int_range(pl.len()).is_in([*held_out.tolist(), *problem.test.tolist()])
    spoiled = problem.X.with_columns(
        body_mass_g=pl.when(hidden).then(10**9).otherwise("body_mass_g"),
        island=pl.when(hidden).then(pl.lit("Atlantis")).otherwise("island"),
    )
    learned, fit = [], Preparer.fit

    def spy(self, X, y):
        learned.append(fit(self, X, y).transform(PENGUINS))
        return self

    monkeypatch.setattr(Preparer, "fit", spy)
    model = make_model(problem, "linear")
    list(tables.cross_validate(problem, model))
    first, *_ = tables.cross_validate(replace(problem, X=spoiled), model)
    np.testing.assert_array_equal(learned[0], learned[5])
    assert not np.array_equal(learned[1], learned[6])  # the next fold does train on those rows
    assert first.unseen == len(held_out)


def test_scores_match_a_scikit_learn_pipeline():
    table = PENGUINS.drop_nulls("bill_length_mm").select("species", "sex", "year", "body_mass_g")
    problem = make_problem(table.with_columns(pl.col("sex").fill_null("?")), "body_mass_g")
    X, y = problem.training_data()
    steps = compose.make_column_transformer(
        (pipeline.make_pipeline(impute.SimpleImputer(), preprocessing.StandardScaler()), ["year"]),
        (preprocessing.OneHotEncoder(handle_unknown="ignore"), ["species", "sex"]),
    )
    theirs = pipeline.make_pipeline(steps, linear_model.Ridge())
    standing = last(tables.cross_validate(problem, make_model(problem, "linear")))
    expected = model_selection.cross_val_predict(theirs, X, y, cv=problem.folds)
    np.testing.assert_allclose(standing.predicted, expected)
    np.testing.assert_allclose(
        standing.scores, model_selection.cross_val_score(theirs, X, y, cv=problem.folds)
    )


def test_rows_are_set_aside_and_counted():
    problem = make_problem(labelled(["a", "b"] * 20 + ["c"] * 3 + ["d", "d", None]), "y")
    assert (problem.rare.tolist(), problem.no_target.tolist()) == ([43, 44], [45])
    assert sorted([*problem.train, *problem.test]) == list(range(43))
    assert len(problem.test) == 9
    assert problem.notes[0].endswith(": 1.")
    assert problem.notes[1].endswith(": 2 (“d”).")
    assert all(row.error is None for row in last(tables.leaderboard(problem)))


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        (["a", "b"] * 5, {}, "takes 15 rows"),
        ([None] * 20, {}, "takes 15 rows"),
        (["fine"] + [None] * 19, {}, "takes 15 rows with a target, not 1"),
        (["a", "b", "c"] * 10, {"metric": "roc_auc"}, "ROC AUC needs two classes"),
        ([1.5] * 20, {}, "never varies"),
        (["a"] * 20 + ["b"], {}, "Only one class"),
        (["a", "b"] * 10, {"task": "regression"}, "holds labels"),
        (np.arange(30) / 7, {"task": "classification"}, "too many.*Choose regression"),
        ([f"n{i}" for i in range(30)], {}, "too many.*Choose another target"),
        (["a", "b"] * 10, {"features": ["y"]}, "No column is left"),
        (["a", "b"] * 10, {"features": ["z"]}, "no column “z”"),
    ],
)
def test_problems_that_cannot_be_posed(labels, options, message):
    with pytest.raises(TableError, match=message):
        make_problem(labelled(labels), "y", **options)


def test_a_sample_keeps_small_classes_and_full_uses_every_row(monkeypatch):
    monkeypatch.setattr(problem_module, "SAMPLE_ROWS", (50, 100))
    problem = make_problem(labelled([0] * 1990 + [1] * 10), "y")
    assert problem.is_sampled
    assert set(problem.sample) < set(problem.train)
    assert problem.training_data()[1].sum() == 5
    model = make_model(problem, "baseline")
    assert 100 <= last(tables.cross_validate(problem, model)).rows <= 105
    assert last(tables.cross_validate(problem, model, full=True)).rows == 1600


@pytest.mark.parametrize(("target", "floor"), [("species", 0.9), ("body_mass_g", 0.75)])
def test_leaderboard(target, floor):
    boards = list(tables.leaderboard(problem := make_problem(PENGUINS, target)))
    names = (*tables.MODELS, *["bayes", "lda"] * (target == "species"))
    assert tuple(row.name for row in boards[-1]) == tables.leaderboard_models(problem) == names
    folds = [sum(len(row.scores) for row in board) for board in boards]
    assert folds == list(range(1, 5 * len(names) + 1))
    assert not boards[0][0].done
    baseline, *others = boards[-1]
    assert baseline.mean < 0.45
    assert all(row.done and row.mean > floor and row.spread < 0.1 for row in others)


def test_a_classifier_refuses_a_number():
    with pytest.raises(TableError, match="lda needs classes"):
        make_model(make_problem(PENGUINS, "body_mass_g"), "lda")


@pytest.mark.parametrize("name", ["neighbours", *tables.CLASSIFIERS])
def test_awkward_tables_give_a_score_or_a_reason(name):
    x = np.random.default_rng(0).normal(size=40)
    tiny_class = labelled(["a", "b"] * 6 + ["c"] * 3)
    wide = pl.DataFrame(np.random.default_rng(0).normal(size=(20, 60))).with_columns(
        y=np.arange(20) % 2
    )
    repeated = pl.DataFrame({"x": x, "again": x, "far": x + 1e12, "y": x**2 > 0.5})
    for table in (tiny_class, wide, repeated):
        problem = make_problem(table, "y", metric="log_loss")
        assert np.isfinite(last(tables.cross_validate(problem, make_model(problem, name))).mean)
    for wild in (1e100, 1e160, 1e300):
        table = repeated.with_columns(x=np.r_[wild, x[1:20], -wild, x[21:]]).drop("again")
        problem = make_problem(table[:20], "y", metric="log_loss")
        standing = last(tables.cross_validate(problem, make_model(problem, name)))
        assert standing.error or np.isfinite(standing.mean)


def test_a_failing_model_reports_why():
    problem = make_problem(PENGUINS, "species")
    (standing,) = tables.cross_validate(problem, make_model(problem, "tree", max_depth=-1))
    assert standing.done
    assert "max_depth" in standing.error


@pytest.mark.parametrize("kind", [tables.DummyClassifier, tables.DummyRegressor])
def test_baselines(kind):
    check_contract(kind())
    expected = 1 if kind is tables.DummyClassifier else 2
    assert kind().fit([[0], [1], [2]], [1, 4, 1]).predict([[9]]) == [expected]


def test_predictions_line_up_with_the_rows():
    x = np.random.default_rng(0).permutation(60) % 2
    labels = [None if i == 7 else "ab"[value] for i, value in enumerate(x)]
    table = pl.DataFrame({"part": x, "y": labels})
    problem = make_problem(table, "y")
    result = tables.predictions(problem, make_model(problem, "tree").fit(*problem.training_data()))
    assert result.select(table.columns).equals(table)
    assert result["predicted y"].to_list() == ["ab"[value] for value in x]
    assert result["probability of b"].to_list() == x.tolist()
    assert result["part_2"][7] == "no target"
    assert (result["part_2"] == "test").arg_true().to_list() == problem.test.tolist()


def test_no_cell_of_a_download_is_a_formula():
    words = ["=1+1", "+A1", "-A1", "@A1", "\t=A1", " =A1", "a;=A1", "-3", "a-b", 'é,"x"']
    data = tables.safe_csv(pl.DataFrame({"=name": words, "*": -1.5}))
    assert data.startswith(b"\xef\xbb\xbf")
    header, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig")))
    assert header == ["'=name", "*"]
    assert [row[0] for row in rows] == [f"'{w}" for w in words[:6]] + ["a;'=A1", *words[7:]]
    assert {row[1] for row in rows} == {"-1.5"}


@pytest.mark.parametrize(
    ("name", "target"),
    [(name, "*") for name in tables.MODELS + tables.CLASSIFIERS]
    + [(name, AWKWARD[6]) for name in tables.MODELS],
)
def test_the_script_reproduces_the_score(name, target, tmp_path, monkeypatch, capsys):
    table = PENGUINS[::4, [1, 2, 3, 4, 0, 6, 5, 7]]
    table.columns = AWKWARD
    path = tmp_path / "it's {mine}.parquet"
    table.write_parquet(path)
    problem = make_problem(tables.read_table(path), target, features=AWKWARD[1:], seed=3)
    model = make_model(problem, name, **({"max_depth": np.int64(2)} if name == "tree" else {}))
    source = tables.script(problem, model, str(path), read_options={"decimal": ",", "sheet": None})
    (tmp_path / "score.py").write_text(source, encoding="utf-8")
    monkeypatch.setattr(sys, "argv", ["score.py"])
    result = runpy.run_path(str(tmp_path / "score.py"))
    standing = last(tables.cross_validate(problem, model))
    assert tuple(result["scores"]) == standing.scores
    assert f"{standing.mean:.4f} +/- {standing.spread:.4f}" in capsys.readouterr().out
    literals = {n.value for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Constant)}
    assert set(AWKWARD[1:]) <= literals


def test_answers_fill_in_fold_by_fold():
    problem = make_problem(PENGUINS, "species", metric="accuracy")
    X, y = problem.training_data()
    first, *_, final = tables.cross_validate(problem, make_model(problem, "tree"))
    assert first.predicted is None
    assert set(np.flatnonzero(first.scored)) == set(next(problem.folds.split(X, y))[1])
    assert np.mean((first.answers == y)[first.scored]) == first.mean
    assert np.mean(final.predicted == y) == pytest.approx(final.mean)


@pytest.mark.parametrize(
    "last_column",
    [
        ["fine"] + [None] * 59,
        [1.5, 2.5] * 10 + [None] * 40,
        ["ok"] * 59 + ["late"],
        [date(2024, 1, 1) + timedelta(i) for i in range(60)],
        [1_700_000_000 + 60 * i for i in range(60)],
    ],
)
def test_a_last_column_that_is_no_target_is_not_suggested(last_column):
    table = labelled(["a", "b"] * 30).rename({"y": "kind"}).with_columns(z=pl.Series(last_column))
    assert tables.suggest_target(table, tables.usable_columns(table)) == "kind"


def test_a_pandas_frame_gives_the_same_scores_as_its_file():
    frame = pd.read_csv(datasets.PENGUINS_CSV)
    ours, theirs = make_problem(PENGUINS, "species"), make_problem(frame, "species")
    model = make_model(ours, "linear")
    assert (
        last(tables.cross_validate(theirs, model)).scores
        == last(tables.cross_validate(ours, model)).scores
    )
    fitted = model.fit(frame.drop(columns="species"), frame["species"])
    assert fitted.predict(frame).tolist() == fitted.predict(PENGUINS).tolist()
    np.testing.assert_array_equal(
        Preparer().fit_transform(frame), Preparer().fit_transform(PENGUINS)
    )
    assert tables.usable_columns(frame) == tables.Study(frame).features == PENGUINS.columns
    assert tables.infer_task(frame["body_mass_g"]) == "regression"
    numbered = frame.set_axis(range(8), axis=1)
    assert make_problem(numbered, 0, features=numbered.columns[2:4]).X.columns == ["2", "3"]
    with pytest.raises(TableError, match="polars or pandas DataFrame, not ndarray"):
        make_problem(frame.to_numpy(), "species")


def test_pandas_types_become_their_polars_equivalents():
    noon = pd.to_datetime(["2024-03-01 12:00", None])
    frame = pd.DataFrame(
        {
            0: pd.array([1, None], dtype="Int64"),
            "flag": pd.array([True, None], dtype="boolean"),
            "word": ["a", np.nan],
            "mixed": np.array([1, "b"], dtype=object),
            "numbers": np.array([1, 2.5], dtype=object),
            "level": pd.Categorical([3, None]),
            "bin": pd.cut([1, 9], [0.5, 5.5]),
            "zoned": noon.tz_localize("Asia/Tokyo"),
            "month": noon.to_period("M"),
            "span": pd.to_timedelta([1, None], unit="D"),
            "day": [date(2024, 3, 1), None],
        }
    ).rename_axis("who")
    table = as_table(frame)
    assert table.columns == ["who", "0", *frame.columns[1:]]
    assert table.row(0) == (
        *(
            0,
            1,
            True,
            "a",
            "1",
            1,
            "3",
            "(0.5, 5.5]",
            datetime(2024, 3, 1, 3),
            datetime(2024, 3, 1),
        ),
        *(timedelta(1), date(2024, 3, 1)),
    )
    assert table.row(1) == (1, None, None, None, "b", 2.5, *[None] * 6)
    assert "who" not in Preparer().fit(frame).sources_
