import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Reference")

with app.setup:
    import marimo as mo

    from mllib.course.reference import sections
    from mllib.lesson import Page
    from mllib.lesson.course import current_course


@app.cell
def heading():
    page = Page(
        "reference",
        "The course's terms, formulas and symbols, with links to the figures that show them.",
        title="Reference",
    )
    page
    return (page,)


@app.cell
def contents():
    course = current_course()
    sections.jump_links(
        "On this page",
        {
            "Glossary": "glossary",
            "Formula sheet": "formula-sheet",
            "Notation": "notation-ours-and-cs229s",
            "CS229 lectures": "from-cs229s-lectures-to-our-lessons",
        },
    )
    return (course,)


@app.cell(hide_code=True)
def glossary_text():
    mo.md(r"""
    ## Glossary

    In a lesson, a term with a dotted line under it shows its definition when you point at it or tap
    it. To find one, use **Search** at the top of any page, in English or Chinese.

    The Chinese that comes with mllib is model-translated, so check it against your own textbook.<br>
    <span lang="zh-Hans">mllib 自带的中文译名由模型翻译，请以你的教材为准。</span>
    """)


@app.cell
def glossary(course):
    sections.glossary_list(course)


@app.cell(hide_code=True)
def formulas_text():
    mo.md(r"""
    ## Formula sheet

    The main formulas, in the order of the lessons. Each name links to its figure, and the text
    beside that figure explains the symbols.
    """)


@app.cell
def formulas(course):
    sections.formula_sheet(course)


@app.cell(hide_code=True)
def notation_text():
    mo.md(r"""
    ## Notation, ours and CS229's

    One set of letters serves the whole course. Where the field uses a letter twice, as with
    $\sigma$, $\lambda$, $h$, $g$ and $P$, the lesson says which it means.

    The last column follows Stanford's CS229 of Autumn 2018. **Take care with $n$ and $m$.** That
    year, $m$ counts the examples and $n$ counts the features. Its later notes use $n$ and $d$, as we do.

    | Meaning | Here | CS229 |
    |:--|:--|:--|
    | [Number of examples](regression.py#opening) | $n$ | $m$ |
    | [Number of features](regression.py#normal) | $d$ | $n$ |
    | [Example number $i$](regression.py#opening) | $x_i,\ y_i$ | $x^{(i)},\ y^{(i)}$ |
    | [Inputs, one example in each row, and targets](regression.py#normal) | $X,\ y$ | $X,\ \vec y$ |
    | [Hypothesis, with parameters $\theta$](regression.py#opening) | $h(x)$ | $h_\theta(x)$ |
    | [Cost $J(\theta)$: our mean, their sum](regression.py#opening) | $\frac1{2n}\sum_i(\dots)^2$ | $\frac12\sum_i(\dots)^2$ |
    | [Step size, or learning rate](regression.py#descent) | $\alpha$ | $\alpha$ |
    | ["Becomes", in an update](regression.py#descent) | $\leftarrow$ | $:=$ |
    | [Strength of a penalty](regression.py#curve) | $\lambda$ | $\lambda$ |
    | [Likelihood, and its logarithm](regression.py#squares) | $L,\ \log L$ | $L,\ \ell$ |
    | [Local weight, and bandwidth](regression.py#local) | $w_i,\ \tau$ | $w^{(i)},\ \tau$ |
    | [Sigmoid](classification.py#opening) | $\sigma(z)$ | $g(z)$ |
    | [Fitting a classifier](classification.py#opening) | minimise $J$ | maximise $\ell$ |
    | [Number of classes, or of clusters](classification.py#classes) | $K$ | $k$ |
    | [Exponential family](glm.py#families) | $\eta,\ T,\ a,\ b$ | $\eta,\ T,\ a,\ b$ |
    | [Number of hypotheses](generalization.py#bound) | $M$ | $k$ |
    | [True and measured error](generalization.py#bound) | $\varepsilon,\ \hat\varepsilon$ | $\varepsilon(h),\ \hat\varepsilon(h)$ |
    | [A prior's standard deviation](generalization.py#priors) | $s$ | $\tau$ |
    | [A word's probability in class 1](generative.py#words) | $\phi_{j \mid 1}$ | $\phi_{j \mid y = 1}$ |
    | [Functional and geometric margin](svm.py#margins) | $M_i,\ D_i$ | $\hat\gamma^{(i)},\ \gamma^{(i)}$ |
    | [Kernel](svm.py#lift) | $k(x, z)$ | $K(x, z)$ |
    | [Width of the RBF kernel](svm.py#rbf) | $\gamma$ | $1/(2\sigma^2)$ |
    | [Impurity of a node](trees.py#split) | $I$ | $L(R)$ |
    | [Share of a class in a node](trees.py#split) | $p_k$ | $\hat p_c$ |
    | [Gain of a split](trees.py#split), or [of starting weights](initialization.py#opening) | $g$ | |
    | [Number of models in an ensemble](forests.py#formula) | $B$ | $M$ |
    | [Features that a split may try](forests.py#sweep) | $m$ | |
    | [A weak learner, and its vote](adaboost.py#step) (theirs is twice ours) | $h_t,\ \alpha_t$ | $G_m,\ \alpha_m$ |
    | [Shrinkage in boosting](boosting.py#shrinkage) | $\nu$ | |
    | [One layer](backprop.py#trip) (their examples are columns) | $Z = AW + b$ | $Z = WA + b$ |
    | [Shape of $W$](backprop.py#trip) | fan-in × fan-out | fan-out × fan-in |
    | [Weights of layer $l$](backprop.py#trip) | $W_l$ | $W^{[l]}$ |
    | [Activation function](networks.py#bend) | $f$ | $g$ |
    | [A point's cluster](kmeans.py#opening) | $c(i)$ | $c^{(i)}$ |
    | [The cost of k-means](kmeans.py#opening) | SSE | $J(c, \mu)$ |
    | [Responsibility](mixtures.py#opening) | $r_{ik}$ | $w_j^{(i)}$ |
    | [The distribution in the ELBO](mixtures.py#jensen) | $Q_k$ | $Q_i(z^{(i)})$ |
    | [Principal direction, and its eigenvalue](pca.py#eigen) | $v,\ \lambda$ | $u,\ \lambda$ |
    | [Divisor of the covariance matrix](pca.py#eigen) | $n - 1$ | $m$ |
    | [Density of a source](ica.py#likelihood) | $\sigma'(s)$ | $g'(s)$ |

    ## From CS229's lectures to our lessons

    The numbers are those of the 20 recorded lectures of Autumn 2018. The written syllabus of that
    year, and other years, number them differently. This course is not connected with Stanford.
    """)


@app.cell(hide_code=True)
def lectures(course):
    sections.lecture_map(
        course,
        [
            ("1", "Supervised and unsupervised learning", ["regression", "kmeans"], ""),
            (
                "2",
                "Linear regression, gradient descent, the normal equation",
                ["regression/descent"],
                "",
            ),
            (
                "3",
                "Locally weighted regression, maximum likelihood, logistic regression, Newton's method",
                ["regression/local", "classification"],
                "",
            ),
            (
                "4",
                "The perceptron, exponential families, GLMs, softmax",
                ["classification/perceptron", "glm"],
                "",
            ),
            ("5", "Gaussian discriminant analysis, naive Bayes", ["generative"], ""),
            ("6", "Laplace smoothing, event models, margins", ["generative", "svm"], ""),
            ("7", "Support vector machines, kernels", ["svm"], ""),
            (
                "8",
                "Bias and variance, regularisation, data splits, cross-validation",
                ["regression/curve", "generalization", "compare/reveal"],
                "forward search for features",
            ),
            (
                "9",
                "Learning theory: empirical risk, uniform convergence, VC dimension",
                ["generalization"],
                "",
            ),
            (
                "10",
                "Decision trees, bagging, boosting",
                ["trees", "forests", "adaboost", "boosting"],
                "",
            ),
            ("11", "Neural networks", ["networks"], ""),
            (
                "12",
                "Backpropagation, and training networks well",
                ["backprop", "initialization", "optimizers"],
                "",
            ),
            (
                "13",
                "Debugging a model, error analysis",
                ["generalization", "evaluation", "workbench/mistakes"],
                "error analysis of a pipeline, and ablation",
            ),
            ("14", "k-means, mixtures of Gaussians, EM", ["kmeans", "mixtures"], ""),
            ("15", "More on EM, factor analysis", ["mixtures"], "factor analysis"),
            (
                "16",
                "Independent component analysis; the start of reinforcement learning",
                ["ica"],
                "reinforcement learning",
            ),
            (
                "17–20",
                "Reinforcement learning: MDPs, value and policy iteration, continuous states, linear control",
                [],
                "",
            ),
            ("Notes", "Principal component analysis", ["pca"], ""),
            ("Section", "Evaluation metrics", ["evaluation"], ""),
        ],
    )


@app.cell
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
