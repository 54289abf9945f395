"""The reference and the search index are true to the course's folder."""

import os
import re

import pytest

from mllib.course.reference import sections
from mllib.lesson.course import STOCK, Course
from mllib.lesson.glossary import glossary
from mllib.lesson.outline import Place, outline
from mllib.lesson.search import place_index, term_index
from tests.course.reference.small_course import write_course

COURSE = Course(STOCK)


def figures(lesson):
    return {place.title for place in outline(COURSE.path(lesson)) if place.kind == "figure"}


def test_stock_terms_have_one_meaning_and_a_figure_and_chinese():
    assert sections.problems(COURSE) == []
    terms, _ = glossary(COURSE)
    assert {term.lesson for term in terms} == {path.stem for path in STOCK.glob("terms/*.toml")}
    for term in terms:
        assert term.figure, term.name
        assert re.search("[一-鿿]", term.chinese), term.name
        assert term.model_translated, term.name


@pytest.mark.parametrize(
    ("keys", "chinese", "by_model"),
    [
        ("chinese = '甲'", "甲", False),
        ("model_chinese = '乙'", "乙", True),
        ("model_chinese = '乙'\nchinese = '甲'", "甲", False),
    ],
)
def test_an_authors_own_chinese_is_not_called_model_translated(tmp_path, keys, chinese, by_model):
    course = write_course(tmp_path, "one")
    (tmp_path / "terms" / "one.toml").write_text(f"[A]\ndefinition = 'x'\n{keys}", encoding="utf-8")
    [term] = term_index(course)["terms"]
    assert (term["chinese"], "model_translated" in term) == (chinese, by_model)
    assert ("model-translated" in sections.formula_sheet(course).text) == by_model


@pytest.mark.parametrize("lesson", COURSE.names)
def test_every_named_formula_is_read_and_has_a_figure(lesson):
    path = COURSE.path(lesson)
    formulas = [place for place in outline(path) if place.kind == "formula"]
    assert len(formulas) == len(re.findall(r"<!--\s*formula", path.read_text(encoding="utf-8")))
    assert {formula.figure for formula in formulas} <= figures(lesson)


def test_the_tables_link_to_figures_that_exist():
    source = COURSE.path("reference").read_text(encoding="utf-8")
    links = re.findall(r'[("](\w+)(?:\.py#|/)(\w+)[)"]', source)
    assert len(links) > 30
    assert [(lesson, at) for lesson, at in links if at not in figures(lesson)] == []


def test_outline(tmp_path):
    path = write_course(tmp_path, "one").path("one")
    assert outline(path) == (
        Place("heading", "First steps of one", figure="first"),
        Place("formula", "The optimiser's step in one", "更新规则", r"a < \theta_1 * b_2", "first"),
        Place("figure", "first", figure="first"),
        Place("heading", "Last words"),
        Place("formula", "Late", "", "z", "first"),
    )
    path.write_text("derive('Why', 'x')\npage.figure('next')\nraise SystemExit")
    os.utime(path, (1, 1))
    assert outline(path)[0] == Place("derivation", "Why", figure="next")


@pytest.mark.parametrize("names", [["one"], ["one", "two"], ["two", "one"], ["two"], []])
def test_lessons_can_be_added_reordered_and_removed(tmp_path, names):
    course = write_course(tmp_path, *names)

    def linked(html):
        return list(dict.fromkeys(re.findall(r"data-lesson=.(\w+)", html.text)))

    assert linked(sections.formula_sheet(course)) == names
    assert sorted(linked(sections.glossary_list(course))) == sorted(names)
    assert {term["lesson"] for term in term_index(course)["terms"]} == set(names)
    assert {place["lesson"] for place in place_index(course)["places"]} == {"reference", *names}
    lectures = sections.lecture_map(course, [("1", "Topic", ["one/first", "absent"], "")])
    assert linked(lectures) == [name for name in names if name == "one"]
    assert ("Not covered." in lectures.text) == ("one" not in names)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[A]\ndefinition = no quotes", "line 2"),
        ("[A]\nchinese = '甲'", "a definition under it"),
        ("definition = 'x'", "needs a heading"),
        ("[A]\ndefinition = 3", "definition must be some text"),
        ("[A]\ndefinition = 'x'\nalso = 'B'", "also must be a list"),
        ("[A]\ndefinition = 'x'\nfigur = 'first'", "has “figur”"),
        ("[A]\ndefinition = 'x'\nfigure = 'lost'", "names the figure “lost”"),
        ("[A]\ndefinition = 'x'\nalso = ['optimiser']", "share a spelling"),
        ("[Epoch]\ndefinition = 'x'\nonly = []", "share a spelling"),
    ],
)
def test_a_mistake_in_one_terms_file_is_named_and_spares_the_others(tmp_path, text, message):
    course = write_course(tmp_path, "one", "two")
    (tmp_path / "terms" / "two.toml").write_text(text, encoding="utf-8")
    [problem] = sections.problems(course)
    assert "terms/two.toml" in problem
    assert message in problem
    shown = sections.glossary_list(course).text
    assert "terms/two.toml" in shown
    assert "It lowers &lt;b&gt;J" in shown


def test_a_broken_notebook_spares_the_others(tmp_path):
    course = write_course(tmp_path, "one", "two")
    course.path("two").write_text("def (")
    assert list(place_index(course)["titles"]) == ["index", "reference", "one"]
    assert "About one" in sections.glossary_list(course).text
