import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Workbench")

with app.setup:
    from dataclasses import replace
    from functools import partial

    import marimo as mo

    from mllib import tables
    from mllib.course.workbench import menus, practice, tuning, upload
    from mllib.course.workbench.background import Background
    from mllib.course.workbench.choices import Choices
    from mllib.course.workbench.download import Download
    from mllib.course.workbench.pictures.board import (
        board_frame,
        board_panels,
        components_frame,
        refusal_frame,
    )
    from mllib.course.workbench.pictures.clusters import cluster_panels, clusters_frame
    from mllib.course.workbench.pictures.columns import column_panels, columns_frame
    from mllib.course.workbench.pictures.listings import looks_frame, rules_frame, script_frame
    from mllib.course.workbench.pictures.mistakes import mistake_panels, mistakes_frame
    from mllib.course.workbench.pictures.reliance import (
        reliance_frame,
        reliance_panels,
        surface_frame,
        surface_panel,
    )
    from mllib.course.workbench.pictures.tuning import tuning_frame, tuning_panels
    from mllib.course.workbench.reading_options import reading_options
    from mllib.datasets import PENGUINS_CSV
    from mllib.lesson import Follow, Page, derive, practice_questions
    from mllib.tables import Choice, Study, comparison, explain, structure
    from mllib.tables.reading.limits import MAX_BYTES
    from mllib.viz import Listing


@app.cell
def heading():
    page = Page(
        "workbench",
        "Which model suits your own data, and what has it learned?",
        title="Workbench",
        part="In practice",
        summary="Try every model on a file of your own.",
    )
    page
    return (page,)


@app.cell
def upload_button(page):
    # Only a file that can be read becomes the source, so a bad one disturbs nothing below.
    get_source, set_source = mo.state(upload.Source.example())
    get_outcome, set_outcome = mo.state(None)
    lost = upload.forget_lost_upload(page)
    button = mo.ui.file(label="Upload a file", max_size=MAX_BYTES)
    reader, splitter, choices = Background(), Background(), Choices(page)
    upload.upload_bar(page, button)
    return (
        button,
        choices,
        get_outcome,
        get_source,
        lost,
        reader,
        set_outcome,
        set_source,
        splitter,
    )


@app.cell
def reading_controls(button):
    uploaded = button.value[0] if button.value else None
    options = reading_options()  # unset again for each file
    return options, uploaded


@app.cell
def read_upload(options, reader, set_outcome, set_source, uploaded):
    def _finish(outcome):
        set_outcome(outcome)
        if isinstance(outcome, upload.Source):
            set_source(outcome)

    if uploaded:
        set_outcome(None)
        reader.run(
            partial(upload.attempt, uploaded.name, uploaded.contents, options.value), _finish
        )


@app.cell
def reading_report(get_outcome, options, uploaded):
    upload.report(uploaded.name, get_outcome(), options) if uploaded else None


@app.cell
def current_table(choices, get_source, lost):
    source = get_source()
    table = source.table
    names = table.columns
    choices.move_to(source)
    upload.whereabouts(source, lost)
    return names, source, table


@app.cell
def board_figure(names, page, source, table):
    _guess = tables.suggest_target(table, source.usable)
    target = menus.column_menu(page, "target", "Target", source, [None, *names], _guess)
    task = page.menu(
        "task",
        "Task",
        {"inferred": None, "classification": "classification", "regression": "regression"},
        None,
    )
    # Every metric is listed, so that a choice outlasts a target that it does not suit.
    _metrics = {each.label: name for name, each in tables.METRICS.items()}
    metric = page.menu("metric", "Metric", {"automatic": None, **_metrics}, None)
    split = page.menu(
        "split",
        "Split the rows",
        {"inferred": None, "shuffled": "shuffled", "by group": "group", "by time": "time"},
        None,
    )
    split_by = menus.column_menu(
        page, "split_by", "Id or time", source, [None, *names], None, blank="inferred"
    )
    full = page.switch("full", "Fit on every row (slower)")
    board = page.figure(
        "board",
        board_panels(),
        controls=[target, task, metric, split, split_by, full],
        description="Each model's score on each fold, beside a count of the rows that were used and set aside.",
        source=[tables.cross_validate, tables.TableModel.fit, comparison.score_fold],
        sklearn="""
            from sklearn.compose import make_column_transformer
            from sklearn.impute import SimpleImputer
            from sklearn.linear_model import LogisticRegression
            from sklearn.model_selection import cross_val_score
            from sklearn.pipeline import make_pipeline
            from sklearn.preprocessing import OneHotEncoder, StandardScaler

            prepare = make_column_transformer(
                (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numbers),
                (OneHotEncoder(handle_unknown="ignore"), categories),
            )
            model = make_pipeline(prepare, LogisticRegression())
            # By group, cv=GroupKFold() and groups=ids. By time, cv=TimeSeriesSplit().
            cross_val_score(model, X, y, scoring="balanced_accuracy")
        """,
    )
    board
    return board, full, metric, split, split_by, target, task


@app.cell
def pose_problem(
    choices,
    names,
    source,
    split,
    split_by,
    splitter,
    table,
    target,
    task,
):
    choices.remember()
    _by = split_by.value if split.value in ("group", "time") else None
    _pose = partial(
        Study,
        table,
        source.usable,
        None if target.value is None else names[target.value],
        task.value,
        choices.looks,
        split=split.value,
        split_by=None if _by is None else names[_by],
    )
    get_usual = splitter.state(_pose, is_slow=source.is_large)
    return (get_usual,)


@app.cell
def usual_study(get_usual, table):
    usual = get_usual()
    mo.stop(usual is None, upload.notes([f"Splitting {len(table):,} rows…"]))
    return (usual,)


@app.cell
def choose_columns(choices, features, source, splitter, usual):
    choices.remember()
    _changed = set(features.value) != set(usual.features)
    _pose = partial(usual.using, features.value, keep=choices.added)
    get_study = splitter.state(_pose, is_slow=source.is_large and _changed)
    choices.ticks_for_links()
    return (get_study,)


@app.cell
def current_study(get_study, table):
    study = get_study()
    mo.stop(study is None, upload.notes([f"Splitting {len(table):,} rows…"]))
    return (study,)


@app.cell
def board_notes(metric, split, study):
    menus.study_notes(study, split.value, metric.value)


@app.cell
def board_draw(board, full, metric, study):
    @board.live
    def _():
        if study.error or not study.features:
            reason = study.error or "No column is in use. Choose some under “Columns in use”."
            return refusal_frame(study, str(reason))
        if study.target is None:
            return Follow(
                lambda found: components_frame(study, found, full.value),
                study.structure(full.value),
            )
        chosen = menus.suitable(study, metric.value)
        names = tables.leaderboard_models(study.problem)
        models = [Choice(name, full=full.value, metric=chosen) for name in names]
        return Follow(lambda rows: board_frame(study, rows, models[0]), study.standings(models))

    return


@app.cell(hide_code=True)
def overview(page):
    page.overview(
        goals=[
            "prepare a table, and split its rows so that the scores are fair",
            "compare models by cross-validation, and tune one with a validation curve",
            "find a model's worst errors, and the columns that it uses",
        ],
        needs=[
            "[training, validation and test sets](compare.py#reveal)",
            "[cross-validation](generalization.py)",
            "[precision and recall](evaluation.py)",
        ],
    )


@app.cell(hide_code=True)
def scores_text():
    mo.md(r"""
    The **target** is the column to predict. A fifth of the rows is held back as the test set, and
    the rest is split into five **folds**. Each model is scored on each fold, after it is fitted to
    other rows. This is **cross-validation**. The leaderboard shows the mean score ± the standard
    deviation over the folds. The **baseline** always predicts the most common class, or the mean.

    A score is fair only if the scored rows are really new to the model. So copies of a row stay
    together, and so do the rows of one person. A time series is split by time.

    For $K$ classes, the default score is **balanced accuracy**. Class $k$ has $n_k$ rows, and the
    model gets $r_k$ of them right. A rare class counts as much as a common one, so the baseline
    scores $1/K$:

    <!-- formula: Balanced accuracy | 平衡准确率 -->
    $$
    \text{balanced accuracy} = \frac1K \sum_{k=1}^K \frac{r_k}{n_k}
    $$

    For a number, the default is $R^2$, the **coefficient of determination**. It compares the
    predictions $\hat y_i$ with the mean $\bar y$ of the scored rows. It is 1 for perfect
    predictions, and negative for predictions that are worse than $\bar y$:

    <!-- formula: Coefficient of determination | 决定系数 -->
    $$
    R^2 = 1 - \frac{\sum_i (y_i - \hat y_i)^2}{\sum_i (y_i - \bar y)^2}
    $$
    """)


@app.cell(hide_code=True)
def baseline_derivation():
    derive(
        "Why the baseline's R² is never above 0",
        r"The baseline predicts one number $c$ for every row: the mean of its training rows. "
        r"The $n$ scored rows have their own mean, $\bar y$.",
        (
            r"\sum_i (y_i - c)^2 = \sum_i \big((y_i - \bar y) + (\bar y - c)\big)^2",
            r"Subtract $\bar y$, and add it again.",
        ),
        (
            r"= \sum_i (y_i - \bar y)^2 + 2\,(\bar y - c) \sum_i (y_i - \bar y) + n\,(\bar y - c)^2",
            r"Multiply out the square. The factor $\bar y - c$ is the same in all $n$ terms.",
        ),
        (
            r"= \sum_i (y_i - \bar y)^2 + n\,(\bar y - c)^2",
            r"The middle term is 0, because $\sum_i y_i = n\bar y$.",
        ),
        (
            r"R^2 = 1 - \frac{\sum_i (y_i - \bar y)^2 + n\,(\bar y - c)^2}{\sum_i (y_i - \bar y)^2}",
            "Put this into the definition of $R^2$.",
        ),
        (
            r"= -\frac{n\,(\bar y - c)^2}{\sum_i (y_i - \bar y)^2} \le 0",
            "The first part of the fraction is 1, and cancels. So $R^2 = 0$ only if the two means are equal.",
        ),
    )


@app.cell(hide_code=True)
def columns_text():
    mo.md(r"""
    ## What was read

    Check this before you trust a score. Is each type right? And will you really know every column
    when you make a prediction? A column that contains the answer makes any model look perfect.
    That is data leakage: remove the column from *Columns in use*.

    The columns are prepared again for each fit, from its training rows only. A missing number is
    replaced by the median, which is called **imputation**. Labels are turned into numbers. Models
    that depend on [units](regression.py#units) get standardised numbers.
    """)


@app.cell
def columns_figure(choices, names, page, source, usual):
    features = choices.column_picker(usual)
    shown = menus.column_menu(page, "shown", "Column on show", source, names, names[0])
    columns = page.figure(
        "columns",
        *column_panels(),
        controls=[menus.Unlinked("Columns in use", [features], wide=True), shown],
        description="Each column's type, missing values, part and distribution, and the table's first rows.",
    )
    columns
    return columns, features, shown


@app.cell
def columns_draw(columns, shown, source, study):
    @columns.live
    def _():
        return columns_frame(study, source.columns, shown.value)

    return


@app.cell
def needs_a_target(study):
    # The cells that use `problem` show nothing until there is one.
    mo.stop(not study.is_supervised)
    problem = study.problem
    return (problem,)


@app.cell(hide_code=True)
def tuning_text(problem):
    mo.md(rf"""
    ## Tune one model

    Each slider sets a hyperparameter. The **validation curve** tries every value of the first one.
    Where both lines are poor, the model underfits. Where the training line is much better than the
    validation line, it overfits. While a new curve is computed, the last one stays as a faint line.

    {
        "The **confusion matrix** counts the rows for each actual class and predicted class."
        if problem.task == "classification"
        else "A **residual** here is the actual value minus the prediction. Look for a curve, or a changing spread."
    } Each row is predicted by a model that was not fitted to it. {
        "[QDA](generative.py) and the [SVM](svm.py) can be slow, so they are here but not on the leaderboard. "
        "The SVM has an RBF kernel, and gets its probabilities by **Platt scaling**."
        if problem.task == "classification"
        else ""
    }
    """)


@app.cell
def tuning_figure(page, problem, study):
    tuner = tuning.Tuner(page, study)
    tune = page.figure(
        "tune",
        tuning_panels(problem),
        controls=[tuner.controls, "full"],
        description="Training and validation scores along one setting, beside the chosen model's errors.",
        source=[tables.make_model],
    )
    mistakes = page.figure(
        "mistakes",
        mistake_panels(problem),
        controls=[tuner.elements["threshold"]],
        description="The chosen model's largest errors and, for two classes, its precision and recall at each threshold.",
        source=[explain.worst_rows],
    )
    tune
    return mistakes, tune, tuner


@app.cell
def choose_model(full, metric, tuner):
    choice = tuner.choice(full.value, metric.value)
    menus.hidden(tuner.idle)
    return (choice,)


@app.cell
def tuning_draw(choice, study, tune, tuner):
    @tune.live
    def _():
        return Follow(lambda curve: tuning_frame(study, choice, curve), tuner.curves(choice))

    return


@app.cell
def fit_model(choice, study):
    # For cells of your own: add one, and look at `table`, `problem` or `model`.
    # A large table's model is fitted to its sample. `study.fitted(choice).wait()` obeys "Fit on every row".
    mo.stop(mo.app_meta().mode == "run")
    model = study.fitted(replace(choice, full=False)).wait()  # noqa: F841


@app.cell(hide_code=True)
def mistakes_text(problem):
    mo.md(rf"""
    ## Where does it go wrong?

    Read the rows with the largest errors. They often show a mistake in the file, or a column that
    the model needs and does not have. Row 1 is the first row of data. {
        "*P(actual)* is the probability that the model gave to the actual class."
        if problem.task == "classification"
        else ""
    } {
        "The model predicts the positive class when its probability is above the **threshold**. "
        "A lower threshold finds more of that class (higher **recall**), but gives more false positives (usually "
        "lower **precision**). The curve above, the test set and the downloads all use your threshold."
        if problem.positive is not None
        else ""
    }
    """)


@app.cell
def mistakes_figure(mistakes):
    mistakes


@app.cell
def mistakes_draw(choice, mistakes, study):
    @mistakes.live
    def _():
        return Follow(lambda row: mistakes_frame(study, choice, row), study.standing(choice))

    return


@app.cell(hide_code=True)
def reliance_text(study):
    mo.stop(not study.is_supervised)
    mo.md(r"""
    ## Which columns does it use?

    [**Permutation importance**](forests.py#importance) shuffles one column among a fold's held-out
    rows, and measures how much worse the score becomes. Two columns with the same information can
    both look unimportant, because the model can use the other one.

    **Partial dependence** sets column $j$ to the same value $v$ in all $n$ rows, and averages the
    predictions of the model $h$. Each row keeps its other columns, written $x_{i,-j}$:

    <!-- formula: Partial dependence | 部分依赖 -->
    $$
    \text{PD}_j(v) = \frac1n \sum_{i=1}^n h(v,\, x_{i,-j})
    $$

    Both describe the model that you chose above. Neither shows that a column causes the target.
    """)


@app.cell(hide_code=True)
def shuffle_derivation(study):
    mo.stop(not study.is_supervised)
    derive(
        "What a shuffle costs a linear model",
        r"A correct linear model gives a column $x$ the weight $\theta$. Its error is only the noise "
        r"$\epsilon$, with mean 0 and variance $\sigma^2$. A shuffle replaces $x$ by $z$, the value "
        r"in another random row. The error becomes $\epsilon + \theta\,(x - z)$.",
        (
            r"\mathbb{E}[(x - z)^2] = \mathbb{E}[x^2] - 2\,\mathbb{E}[x]\,\mathbb{E}[z] + \mathbb{E}[z^2]",
            r"Multiply out. The two rows are independent, so $\mathbb{E}[xz] = \mathbb{E}[x]\,\mathbb{E}[z]$.",
        ),
        (
            r"= 2\,\big(\mathbb{E}[x^2] - (\mathbb{E}[x])^2\big) = 2 \operatorname{Var}(x)",
            "$z$ comes from the same column, so it has the same distribution as $x$.",
        ),
        (
            r"\text{MSE} := \mathbb{E}\big[(\epsilon + \theta\,(x - z))^2\big]",
            "This is the mean squared error after the shuffle.",
        ),
        (
            r"= \mathbb{E}[\epsilon^2] + 2\theta\,\mathbb{E}[\epsilon]\,\mathbb{E}[x - z] + \theta^2\,\mathbb{E}[(x - z)^2]",
            "Multiply out. The noise is independent of $x$ and $z$.",
        ),
        (
            r"= \sigma^2 + 2\theta^2 \operatorname{Var}(x)",
            r"Use $\mathbb{E}[\epsilon] = 0$, and the second line. Before the shuffle, the MSE was $\sigma^2$. "
            "So a column's importance depends on both its weight and its spread.",
        ),
    )


@app.cell
def reliance_figure(page, problem, source):
    axes = menus.most_varied(source, problem.X.columns)
    along = menus.column_menu(page, "along", "Dependence on", source, problem.X.columns, axes[0])
    reliance = page.figure(
        "reliance",
        reliance_panels(),
        controls=[along],
        description="How far the score falls when each column is shuffled, and the mean prediction along one column.",
        source=[explain.shuffle_costs, explain.column_dependence],
    )
    reliance
    return along, axes, reliance


@app.cell
def reliance_draw(along, choice, names, reliance, study):
    @reliance.live
    def _():
        span = study.span(names[along.value], choice.full)
        return Follow(
            lambda curve, falls: reliance_frame(study, choice, falls, span, *curve),
            study.dependence(choice, span),
            study.importance(choice),
        )

    return


@app.cell(hide_code=True)
def surface_text(problem):
    mo.md(rf"""
    ## Two columns at a time

    A picture has room for two columns. So here the model is fitted again, with the same settings,
    to only those two. The shading shows its predictions, and the points show the actual
    {"classes" if problem.task == "classification" else "values, as above or below their mean"}.
    """)


@app.cell
def surface_figure(axes, page, problem, source):
    across = menus.column_menu(page, "across", "Across", source, problem.X.columns, axes[0])
    up = menus.column_menu(page, "up", "Up", source, problem.X.columns, axes[:2][-1])
    surface = page.figure(
        "surface",
        surface_panel(),
        controls=[across, up],
        description="The chosen model's predictions over two columns, under the training rows.",
        source=[explain.surface],
    )
    surface
    return across, surface, up


@app.cell
def surface_draw(across, choice, names, study, surface, up):
    @surface.live
    def _():
        if across.value == up.value:
            raise ValueError("A surface takes two different columns.")
        pair = replace(choice, columns=(names[across.value], names[up.value]))
        spans = [study.span(name, choice.full) for name in pair.columns]
        return Follow(
            lambda values, rows: surface_frame(study, choice, spans, values, rows),
            study.surface(pair, *spans),
            study.standings([pair, choice]),
        )

    return


@app.cell(hide_code=True)
def rules_text(problem):
    mo.md(rf"""
    ## A model that you can read

    Whichever model wins, also try a shallow [tree](trees.py). If its score is close to the best, you
    can explain your {problem.task} in a few lines.
    """)


@app.cell
def rules_figure(page, problem):
    depth = page.slider("depth", "Depth", range(1, 6), 2)
    rules = page.figure(
        "rules",
        Listing("rules", f"Rules for {problem.task}", code=True, height=200),
        controls=[depth],
        description="A shallow tree's rules, in the table's own column names.",
    )
    rules
    return depth, rules


@app.cell
def rules_draw(depth, full, metric, rules, study):
    @rules.live
    def _():
        shallow = Choice(
            "tree",
            {"max_depth": depth.value},
            full.value,
            metric=menus.suitable(study, metric.value),
        )
        return Follow(
            lambda tree, folds: rules_frame(study, tree, folds, shallow),
            study.fitted(shallow),
            study.standings([shallow]),
        )

    return


@app.cell(hide_code=True)
def holdout_text(problem):
    mo.md(rf"""
    ## The test set

    You chose the model and its settings by their scores on the folds, so those scores are
    [too high on average](compare.py#curse). The {len(problem.test):,} held-back rows took no part in any fit.
    Choose a model first, and then test it once. If you tune it again afterwards, the test is no longer fair.
    """)


@app.cell
def holdout_figure(page, problem):
    ask = mo.ui.run_button(label="Score my model on the test set", disabled=not page.runner.visitor)
    holdout = page.figure(
        "holdout",
        Listing("looks", f"Looks at the {len(problem.test):,} test rows", height=120),
        controls=[menus.Unlinked("", [ask])],
        description="Each model that has been scored on the test set, beside its cross-validated score.",
    )
    holdout
    return ask, holdout


@app.cell
def holdout_draw(ask, holdout, page, study):
    if ask.value:
        study.look(tuning.chosen(page, study))

    @holdout.live
    def _():
        return Follow(lambda looks: looks_frame(study, looks), tuning.judged_looks(study))


@app.cell(hide_code=True)
def downloads_text(problem):
    mo.md(rf"""
    ## Download the results

    The predictions file has all {len(problem.table):,} rows in their original order, and says how each
    row was used. Rows with no target are predicted too, so leave the target empty where you want a
    prediction. The file includes the test rows, so download it last. The script prints your model's
    cross-validated score again. Run it in the folder that holds your file.
    """)


@app.cell
def downloads_figure(page, problem, source, study):
    def _predictions():
        choice = tuning.chosen(page, study)
        fitted = study.fitted(choice).wait()
        return tables.safe_csv(tables.predictions(problem, fitted, full=choice.full))

    def _script():
        return tuning.script(study, source, tuning.chosen(page, study)).encode()

    files = [
        Download(page, "Predictions", "predictions.csv", _predictions),
        Download(page, "Script", "score.py", _script),
    ]
    if source.is_example:
        files.append(Download(page, "The penguins", source.name, PENGUINS_CSV.read_bytes))
    script = page.figure(
        "script",
        Listing("score", code=True, height=470),
        controls=[menus.Unlinked("Download", files)],
        description="A short Python script that reproduces the chosen model's cross-validated score.",
    )
    script
    return (script,)


@app.cell
def downloads_draw(choice, script, source, study):
    @script.live
    def _():
        code = tuning.script(study, source, choice)
        return Follow(
            lambda row: script_frame(study, choice, row, code) if row.done else None,
            study.standing(choice),
        )

    return


@app.cell(hide_code=True)
def clusters_text():
    mo.md(r"""
    ## Without a target

    The [**principal components**](pca.py) are the directions in which the rows vary most.
    [**k-means**](kmeans.py) splits the rows into $K$ clusters of similar rows. Both get the columns
    in use, with standardised numbers. They never get the target or the held-back rows.

    k-means always finds $K$ clusters, even if the data has none. To
    [choose $K$](kmeans.py#choose), look for an elbow (a sharp bend) in the variance line, and for a
    peak in the silhouette line.
    """)


@app.cell
def clusters_figure(board, page):
    K = page.slider("K", "Clusters, K", range(2, structure.MAX_CLUSTERS + 1), 3)
    *_, _full = board.controls  # to read `full` itself would run this cell again whenever it moves
    clusters = page.figure(
        "clusters",
        *cluster_panels(),
        controls=[K, _full],
        description="The rows along two principal components, coloured by cluster, and how well each K fits.",
        source=[structure.find_structure],
    )
    clusters
    return K, clusters


@app.cell
def clusters_draw(K, clusters, full, study):
    @clusters.live
    def _():
        return Follow(
            lambda found: clusters_frame(study, found, K.value, full.value),
            study.structure(full.value),
        )

    return


@app.cell
def clusters_download(page, study):
    def _labelled():
        found = study.structure(page.controls["full"].value).wait()
        return tables.safe_csv(found.labelled(study.table, page.controls["K"].value))

    labels_file = Download(page, "Each row's cluster", "clusters.csv", _labelled)
    mo.Html(f"<div class='ml-toolbar'>{menus.Unlinked('Download', [labels_file]).html()}</div>")


@app.cell(hide_code=True)
def practice_text():
    mo.md(r"""
    ## Practice

    These questions do not use your table. Work them on paper. **Another one** gives the same
    question with new numbers.
    """)


@app.cell(hide_code=True)
def practice_problems():
    practice_questions(*practice.QUESTIONS)


@app.cell
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
