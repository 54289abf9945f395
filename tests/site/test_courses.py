"""A folder is a course: listing it, adding to it, and the pages that follow it."""

import ast
import re
import runpy
import subprocess
import sys
import tomllib

import pytest

from mllib.cli import main
from mllib.lesson.course import STOCK, Course, calls, parsed
from mllib.lesson.overview import reading_minutes
from mllib.site.courses import introduce, with_lesson
from tests.site.lecturer import edit, use_own_files


@pytest.fixture
def folder(tmp_path):
    for name in ("one", "two"):
        main(["new", str(tmp_path / f"{name}.py")])
    return tmp_path


def shown(notebook):
    """The HTML of a notebook's outputs, and its page."""
    outputs, names = runpy.run_path(str(notebook))["app"].run()
    heading = names["page"]._display_().text
    html = [heading, *(getattr(output, "text", "") for output in outputs)]
    return re.sub("<style>.*?</style>", "", "".join(html), flags=re.S), names["page"]


def test_a_notebook_is_read_and_not_run(folder):
    edit(folder / "two.py", "import marimo\n", "raise SystemExit\n")
    assert [lesson[:2] for lesson in Course(folder).lessons] == [("one", "One"), ("two", "Two")]
    edit(folder / "two.py", ' title="Two"', ' title="Owt"')
    assert Course(folder).lessons[1].title == "Owt"


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("course.toml", '"two",', "two,", r"course\.toml: .*line \d"),
        ("course.toml", "version = 1\n", "version = 2\n", "newer mllib"),
        ("course.toml", "lessons =", "lesson =", "'lesson' is not a setting"),
        ("course.toml", '"two"', "2", "lessons must be a list of names"),
        ("course.toml", '"two"', '"one"', "listed twice"),
        ("course.toml", '"two"', '"two.py"', r"leave out \.py"),
        ("course.toml", '"two"', '"../two"', "cannot name a lesson"),
        ("course.toml", '"two"', '"index"', "other pages' names"),
        ("course.toml", '"two"', '"random"', "would hide Python's module"),
        ("course.toml", '"two"', '"three"', r"three\.py is missing"),
        ("two.py", "def data():", "def data(:", r"two\.py, line \d+"),
        ("two.py", '"two",', '"one",', r'must be Page\("two"'),
        ("two.py", ' title="Two",', "", "has no title"),
        ("two.py", ' title="Two"', " title=TITLE", "title in .* must be plain text"),
        ("two.py", "Page(", "dict(", "never calls Page"),
    ],
)
def test_each_fault_is_named(folder, file, old, new, message):
    edit(folder / file, old, new)
    with pytest.raises(SystemExit, match=message):
        main(["export", str(folder / "site"), "--from", str(folder)])


@pytest.mark.parametrize("name", ["one", "index", "random", "lab-one", "My Lesson", "labs/one"])
def test_new_refuses_and_changes_nothing(folder, name):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(SystemExit, match=r"already exists|cannot name|is for labs"):
        main(["new", str(folder / f"{name}.py")])
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(
    "listing",
    [
        "lessons = []",
        "\ufefflessons=['a','b'] # ours]",
        '# lessons = ["old"]\nlessons = [\n  "a" # week [1], "easy"\n  # "b",\n]\nfiles = ["c"]\n',
        '"lessons" = [ # 中文\r\n  "a",\r\n]\r\n',
    ],
)
def test_adding_a_lesson_keeps_the_comments(listing):
    after = with_lesson(listing, "new")
    old, new = (tomllib.loads(text.lstrip("\ufeff")) for text in (listing, after))
    assert new == old | {"lessons": [*old["lessons"], "new"]}
    assert re.findall("#.*", after) == re.findall("#.*", listing)
    assert after.count("\r") in (0, after.count("\n"))


def test_a_copy_from_another_version_says_so(folder):
    assert "came from" not in introduce(Course(folder))
    edit(folder / "course.toml", 'copied_from = "', 'copied_from = "0.0.')
    assert "came from version 0.0." in introduce(Course(folder))


def test_pages_follow_the_folder_and_titles_stay_text(folder):
    for key, old in (("title", "Two"), ("part", "More"), ("summary", "Fit")):
        edit(folder / "two.py", f' {key}="{old}', f' {key}="<u>&{old}')
    edit(folder / "course.toml", '"one",\n    "two",', '"two", "gone", "one"')
    (folder / "labs").mkdir()
    (folder / "labs/two.py").write_text(
        (folder / "one.py").read_text().replace('"one"', '"lab-two"')
    )
    (folder / "thumbnails").mkdir()
    (folder / "thumbnails/one.svg").write_text("<svg/>")
    index, two, lab = (shown(folder / f"{name}.py")[0] for name in ("index", "two", "labs/two"))
    assert "<u>" not in index + two + lab
    assert re.findall("<b>(.*?)</b>", index) == ["1. &lt;u&gt;&amp;Two", "3. One"]
    assert "gone.py is missing" in index
    assert index.count("data:image/svg+xml") == index.count("ml-to-lab") == 1
    assert "data-lesson='lab-two'" in two
    assert "<a data-lesson='two'>← &lt;u&gt;&amp;Two</a>" in lab


def test_a_lesson_opens_with_a_broken_course_or_none(folder):
    (folder / "course.toml").write_text("lessons = [")
    assert "course.toml" in shown(folder / "one.py")[1].widget.notes[0]
    (folder / "course.toml").unlink()
    page = shown(folder / "one.py")[1]
    assert (page.widget.notes, page.figures["fit"].widget.frame["state"]) == ([], "done")


def test_a_script_finds_its_files_from_any_folder(folder):
    use_own_files(folder / "one.py")
    edit(folder / "one.py", "import housing\n", "import housing\n    print(housing.rents()[1])\n")
    said = subprocess.check_output([sys.executable, folder / "one.py"], cwd=folder.parent)
    assert b"1.089e+03" in said


def test_the_map_draws_no_arrow_from_an_absent_lesson(tmp_path):
    main(["copy", str(tmp_path)])
    main(["new", str(tmp_path / "mine.py")])
    edit(tmp_path / "course.toml", '"forests",', "")
    drawn = shown(tmp_path / "index.py")[0].partition("ml-map")[2].partition("</div>")[0]
    assert sorted(re.findall("data-lesson='(.*?)'", drawn)) == sorted(Course(tmp_path).names)
    assert "<li><a data-lesson='adaboost'>" in drawn
    assert "</span><a data-lesson='boosting'>" in drawn


def test_reading_time_counts_words_and_figures():
    notebook = f"mo.md('{'word ' * 1500}')\n" + "page.figure('a', description='not read')\n" * 5
    assert reading_minutes(notebook.encode()) == 1500 / 150 + 5 * 2


def test_every_link_in_the_stock_course_leads_somewhere():
    stock = Course(STOCK)
    figures = {
        page: {getattr(c.args[0], "value", None) for c in calls(parsed(stock.path(page)), "figure")}
        for page in stock.pages
    }
    written = r"\]\((?:\.\.?/)?(labs/)?([\w-]+)\.py(?:#([^)]*))?\)"
    tagged = r"""data-lesson=["']()([\w-]+)["'](?: data-at=["']([\w-]+))?"""
    links = [
        (path.name, f"lab-{name}" if lab else name, figure)
        for path in [*map(stock.path, stock.pages), *STOCK.glob("terms/*.toml")]
        for pattern in (written, tagged)
        for lab, name, figure in re.findall(pattern, path.read_text(encoding="utf-8"))
    ]
    assert links
    for where, page, figure in links:
        assert page in figures, where
        assert figure in {"", *figures[page]}, (where, page)


def test_the_stock_map_names_only_stock_lessons():
    steps = ast.literal_eval(calls(parsed(STOCK / "index.py"), "idea_map")[0].args[0])
    assert {*steps, *(parent for parent, _ in steps.values())} <= {*Course(STOCK).names}
