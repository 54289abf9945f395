r"""Practice questions: one wording, many sets of numbers, and a worked solution for each.

A question is a function of a random generator. It returns a `Problem`, or None to draw again:

    def mean_of_two(rng):
        a, b = rng.integers(-5, 6, 2)
        mean = np.mean([a, b])
        return Problem("What is the mean of $@a$ and $@b$?", mean, "$(@a + @b)/2 = @mean$.",
                       a=a, b=b, mean=mean)

The page carries each wording once, and the numbers of every variant, so it needs no Python.
"""

import json
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from html import escape
from itertools import count
from typing import Any
from zlib import crc32

import marimo as mo
import numpy as np

from mllib.lesson.exercises import fingerprint, solution_fold
from mllib.lesson.source import button, markdown

VARIANTS = 16
PLACEHOLDER = re.compile(r"@(?:\{(\w+)\}|([A-Za-z]\w*))")
OPERATOR = re.compile(r"(?:[-+−×/]|\\times|\\cdot)\s*$")


class Problem:
    """One variant of a question. In its markdown, `@name` or `@{name}` stands for a keyword value.

    `answer` is a number, or a mapping from labels to numbers. It is wanted to `decimals` places.
    An error of one unit in the last place is allowed (with no decimals, half a unit), or `within`.
    A value is a number, a vector, a matrix, or text, which is put in as it is. A negative number
    gets brackets after an operator and before a power. Put vectors and matrices inside $…$.
    """

    def __init__(
        self,
        wording: str,
        answer: Any,
        solution: str,
        /,
        *,
        decimals: int = 2,
        within: float | None = None,
        **values: Any,
    ) -> None:
        answers = answer if isinstance(answer, Mapping) else {"": answer}
        self.answers = {label: float(value) for label, value in answers.items()}
        if not np.isfinite(list(self.answers.values())).all():
            raise ValueError(f"An answer is not a finite number: {self.answers}.")
        self.wording, self.solution = wording, solution
        self.values, self.decimals = values, decimals
        self.within = min(10.0**-decimals, 0.5) if within is None else within


Question = Callable[[np.random.Generator], Problem | None]


def written(value: Any) -> str:
    """A value as a solution shows it. A number has up to four decimals, or three figures."""
    if isinstance(value, str):
        return value
    if isinstance(value, int | float) or np.ndim(value) == 0:
        number = round(float(value), 12) + 0.0
        small = abs(number) < 0.01
        text = np.format_float_positional(number, 3 if small else 4, fractional=not small, trim="-")
        return text.replace("-", "−")
    if np.ndim(value) == 1:
        return f"({', '.join(map(written, value))})"
    rows = r" \\ ".join(" & ".join(map(written, row)) for row in value)
    return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"


def fill(text: str, values: Mapping[str, Any]) -> str:
    """`text` with its placeholders filled."""
    return PLACEHOLDER.sub(lambda match: _in_place(match, values), text)


def each(term: str, between: str = " + ", /, **columns: Any) -> str:
    """A term for each row of the columns: `each("@r^2", r=[1, -2])` is 1^2 + (−2)^2."""
    rows = zip(*columns.values(), strict=True)
    first, *rest = (dict(zip(columns, row, strict=True)) for row in rows)
    return fill(term, first) + "".join(fill(between + term, row) for row in rest)


def table(rows: Mapping[str, Any]) -> str:
    """A small table in LaTeX, with a row of values after each heading."""
    lines = [" & ".join([heading, *map(written, row)]) for heading, row in rows.items()]
    columns, body = "r" * lines[0].count("&"), r" \\ ".join(lines)
    return rf"\begin{{array}}{{c|{columns}}} {body} \end{{array}}"


def variants(question: Question) -> dict[str, Problem]:
    """Different problems, the same at every launch, each under the fingerprint of its wording."""
    rng, found = np.random.default_rng(crc32(question.__name__.encode())), {}
    for _ in range(20 * VARIANTS):
        if problem := question(rng):
            found[fingerprint(fill(problem.wording, problem.values))] = problem
        if len(found) == VARIANTS:
            break
    if not found:
        raise ValueError(f"{question.__name__} never returned a Problem.")
    return found


def practice_questions(*questions: Question) -> mo.Html:
    """Each question with "Another one". Progress is stored under its function's name."""
    names = [question.__name__ for question in questions]
    if len(set(names)) < len(names):
        raise ValueError(f"Each question needs a function with a name of its own, not {names}.")
    return mo.Html(f"<div class='ml-practice'>{''.join(map(_html, questions))}</div>")


@lru_cache(256)  # every visitor gets the same pool
def _html(question: Question) -> str:
    forms: dict[str, int] = {}
    pool = []
    for key, problem in variants(question).items():
        texts = (problem.wording, problem.solution, *problem.answers)
        form = forms.setdefault(_form(texts, problem.decimals, problem.within), len(forms))
        matches = [match for text in texts for match in PLACEHOLDER.finditer(text)]
        values = [escape(_in_place(match, problem.values), quote=False) for match in matches]
        pool.append([key, form, [float(f"{a:.12g}") for a in problem.answers.values()], values])
    data = json.dumps(
        {"forms": list(forms), "variants": pool}, ensure_ascii=False, separators=(",", ":")
    )
    data = data.replace("&", "&amp;").replace("'", "&#39;")
    name = escape(question.__name__)
    return f"<div class='ml-exercise' data-question='{name}' data-pool='{data}'></div>"


@lru_cache(256)
def _form(texts: tuple[str, ...], decimals: int, within: float) -> str:
    """A question's HTML, with ⟦0⟧, ⟦1⟧, … where a variant's values go."""
    slots = count()
    wording, solution, *labels = (
        markdown(PLACEHOLDER.sub(lambda _: f"⟦{next(slots)}⟧", text)) for text in texts
    )
    fields = "".join(
        f"<label>{label}<input type='text' autocomplete='off' placeholder='Your answer'></label>"
        for label in labels
    )
    wanted = {0: "a whole number", 1: "1 decimal place"}.get(decimals, f"{decimals} decimal places")
    return (
        f"{wording}<div class='ml-answer' data-within='{within}'>{fields}"
        f"{button('Check', 'check')}{button('Another one', 'anotherOne')}"
        f"<span class='ml-rounding'>Round to {wanted}.</span>"
        f"<span class='ml-verdict' role='status'></span></div>"
        f"{solution_fold('Worked solution', solution)}"
    )


def _in_place(match: re.Match[str], values: Mapping[str, Any]) -> str:
    name, text = match[1] or match[2], match.string
    if name not in values:
        raise ValueError(f"No value was given for @{name}. Before a subscript, write @{{name}}.")
    shown = written(values[name])
    if isinstance(values[name], str) or not shown.startswith("−"):
        return shown
    before = text[max(match.start() - 12, 0) : match.start()]
    return f"({shown})" if OPERATOR.search(before) or text.startswith("^", match.end()) else shown
