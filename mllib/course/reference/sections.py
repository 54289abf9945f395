"""The parts of the reference that are gathered from the course's folder."""

from collections.abc import Mapping, Sequence
from html import escape
from itertools import combinations, groupby

import marimo as mo

from mllib.lesson.course import Course
from mllib.lesson.glossary import Term, glossary
from mllib.lesson.outline import outline, page_titles


def jump_links(label: str, targets: Mapping[str, str]) -> mo.Html:
    """`targets` maps the text of each link to an id on this page."""
    links = "".join(
        f"<a class='ml-button' href='#{escape(target)}'>{escape(text)}</a>"
        for text, target in targets.items()
    )
    return mo.Html(f"<nav class='ml-jump' aria-label='{escape(label)}'>{links}</nav>")


def glossary_list(course: Course) -> mo.Html:
    """Every term in alphabetical order, under whatever is wrong with the files."""
    titles = page_titles(course)
    terms = [term for term in glossary(course)[0] if term.lesson in titles]
    terms.sort(key=lambda term: term.name.casefold())
    sections, targets = [], {}
    for letter, group in groupby(terms, lambda term: term.name[0].upper()):
        targets[letter] = f"terms-{letter}"
        entries = "".join(_term(term, titles[term.lesson]) for term in group)
        sections.append(_section(letter, entries, targets[letter]))
    notes = "".join(f"<p class='ml-note'>{escape(problem)}</p>" for problem in problems(course))
    body = "".join([jump_links("Letters", targets).text, *sections]) if terms else _NO_TERMS
    return mo.Html(f"<div class='ml-reference ml-glossary'>{notes}{body}</div>")


def problems(course: Course) -> list[str]:
    """Files that cannot be read, terms whose figure is missing, and words with two meanings."""
    terms, found = glossary(course)
    figures = {
        (page, place.figure) for page in page_titles(course) for place in outline(course.path(page))
    }
    found += [
        f"In terms/{term.lesson}.toml, “{term.name}” names the figure “{term.figure}”, "
        "which that lesson does not have."
        for term in terms
        if term.figure and (term.lesson, term.figure) not in figures
    ]
    words = [(term, {word.lower() for word in term.spellings}) for term in terms]
    for (a, a_words), (b, b_words) in combinations(words, 2):
        clash = a_words & b_words and (a.only is None or b.only is None or {*a.only} & {*b.only})
        if clash or a.name.lower() == b.name.lower():
            found.append(
                f"“{a.name}” in terms/{a.lesson}.toml and “{b.name}” in terms/{b.lesson}.toml "
                "share a spelling. Remove one, or give each its own lessons with “only”."
            )
    return found


def formula_sheet(course: Course) -> mo.Html:
    sections = []
    for lesson, title in page_titles(course).items():
        entries = "".join(
            f"<div><dt>{_link(lesson, place.title, place.figure)} {_chinese(place.chinese)}"
            f"</dt><dd>{mo.md(f'$${place.tex}$$').text}</dd></div>"
            for place in outline(course.path(lesson))
            if place.kind == "formula"
        )
        if entries:
            sections.append(_section(title, entries, f"formulas-{lesson}"))
    if not sections:
        return mo.Html("<p class='ml-reference ml-note'>No lesson has named a formula.</p>")
    credit = _CREDIT if any(term.model_translated for term in glossary(course)[0]) else ""
    return mo.Html(
        "<div class='ml-jump'><button class='ml-button' data-action='printSheet'>"
        "Print the formula sheet</button></div><div class='ml-reference ml-sheet'>"
        f"<header><b>Formula sheet</b>{credit}</header>{''.join(sections)}</div>"
    )


def lecture_map(course: Course, lectures: Sequence[tuple[str, str, Sequence[str], str]]) -> mo.Html:
    """Each row has a lecture's number and topics, our lessons on them, and what those leave out.

    A lesson is `name` or `name/figure`. Those that the course lacks are not shown.
    """
    titles = page_titles(course)
    rows = []
    for number, topics, lessons, missing in lectures:
        places = [lesson.partition("/") for lesson in lessons]
        links = "".join(_link(name, titles[name], at) for name, _, at in places if name in titles)
        note = "Not covered." if not links else missing and f"Not covered: {missing}."
        rows.append(
            f"<tr><td>{number}</td><td>{topics}</td><td>{links}<small>{note}</small></td></tr>"
        )
    head = "<thead><tr><th>Lecture</th><th>Topics</th><th>Here</th></tr></thead>"
    return mo.md(f"<table class='ml-lectures'>{head}<tbody>{''.join(rows)}</tbody></table>")


_CREDIT = "The Chinese that comes with mllib is model-translated."
_NO_TERMS = "<p class='ml-note'>No lesson has defined a term.</p>"


def _term(term: Term, lesson_title: str) -> str:
    return (
        f"<div><dt><b>{escape(term.name)}</b> {_chinese(term.chinese)}</dt>"
        f"<dd>{escape(term.definition)} {_link(term.lesson, f'{lesson_title} →', term.figure)}"
        "</dd></div>"
    )


def _section(title: str, entries: str, anchor: str) -> str:
    heading = f"<h3 id='{escape(anchor)}'>{escape(title)}</h3>"
    return f"<section>{heading}<dl class='ml-entries'>{entries}</dl></section>"


def _link(lesson: str, text: str, figure: str) -> str:
    at = f" data-at='{escape(figure)}'" if figure else ""
    return f"<a data-lesson='{escape(lesson)}'{at}>{escape(text)}</a>"


def _chinese(text: str) -> str:
    return f"<span lang='zh-Hans'>{escape(text)}</span>"
