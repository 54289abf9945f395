"""The workbench in a real browser: a good file, bad ones, and one full of markup."""

import csv
import io
import re
import shutil

import numpy as np
import polars as pl
from playwright.sync_api import expect

from mllib.course.workbench.upload import QUICK_CELLS
from mllib.tables.reading.limits import MAX_BYTES
from tests.browser.harness import NOTEBOOKS, PATIENCE_MS, serve

IMAGE = "<img src=x onerror=window.ran=1>"
NAMES = [IMAGE, "**bold** $x$ {title}", "__proto__", "1. a", "a", "=1+1", "</style><i>y</i>"]


def houses():
    rng = np.random.default_rng(0)
    area = rng.integers(30, 200, 80)
    rows = [f"{i};{a},5;{'NS'[i % 2]};{3 * a + 40 * (i % 2)}" for i, a in enumerate(area)]
    return "\n".join(["Sales", "", "id;area;side;price", *rows, "80;50,5;N;n/a"]).encode()


def markup():
    x = np.random.default_rng(0).normal(size=(4, 60)).round(2)
    words = np.where(x[0] > 0, "<script>window.ran=1</script>", "=cmd|'/c'")
    return pl.DataFrame([words, *x, np.roll(words, 1), np.where(x[0] > 0, IMAGE, "**no**")], NAMES)


def upload(visit, name, data):
    file = {"name": name, "mimeType": "text/csv", "buffer": data}
    visit.page.locator("input[type=file]").set_input_files(file)


def choose(visit, control, label):
    visit.page.locator(f"[data-control={control}] select").first.select_option(label=label)


def shows(visit, figure, text):
    """Figures draw only when they are on screen, and an upload may replace them at any moment."""
    card = visit.card(figure)
    for _ in range(PATIENCE_MS // 200):
        card.evaluate_all("cards => cards.forEach(card => card.scrollIntoView())")
        if card.locator("figure[data-state=done]").get_by_text(text).count() or visit.faults:
            break
        visit.page.wait_for_timeout(200)
    assert not visit.faults
    assert card.get_by_text(text).count(), visit.says(figure)


def download(visit, label):
    with visit.page.expect_download(timeout=60_000) as saved:
        visit.page.locator(".download").get_by_text(label).click()
    return saved.value.path().read_text(encoding="utf-8-sig")


def test_uploads(visit, tmp_path, tmp_path_factory):
    page, notebook = visit.page, shutil.copy(NOTEBOOKS / "workbench.py", tmp_path)
    with serve(notebook) as url:
        visit.open(url)
        shows(visit, "board", "Predicting species: classification")

        upload(visit, "houses.csv", houses())
        shows(visit, "board", "Predicting price: regression")
        expect(page.get_by_text("Rows with no target, which are only predicted: 1.")).to_be_visible(
            timeout=PATIENCE_MS
        )
        shows(visit, "columns", "left out, as an id")
        shows(visit, "tune", "Residuals")
        choose(visit, "model", "tree")
        expect(page.locator("[data-control=trees]")).to_be_hidden(timeout=PATIENCE_MS)
        visit.thumb("tree_depth").press("Home")
        shows(visit, "script", "max_depth=1,")
        assert "max_depth=1," in download(visit, "Script")
        shows(visit, "holdout", "held back until you ask")
        page.get_by_role("button", name="Score my model").click()
        shows(visit, "holdout", "On 16 held-back rows")
        rows = list(csv.DictReader(io.StringIO(download(visit, "Predictions"))))
        assert [row["id"] for row in rows] == [str(i) for i in range(81)]
        assert len({row["predicted price"] for row in rows}) == 2

        choose(visit, "target", "3. side")  # the model and its sliders stay as they were
        shows(visit, "script", "DecisionTreeClassifier(max_depth=1,")
        shows(visit, "board", "Predicting side: classification")
        choose(visit, "model", "SVM")
        shows(visit, "script", "CalibratedSVC()")
        choose(visit, "target", "4. price")  # a classifier waits for a target that it suits
        shows(visit, "script", "RandomForestRegressor(")
        choose(visit, "target", "3. side")
        shows(visit, "script", "CalibratedSVC()")
        choose(visit, "model", "tree")
        shows(visit, "script", "DecisionTreeClassifier(max_depth=1,")
        shows(visit, "board", "Predicting side: classification")

        # Bad files leave all of that in place.
        before = visit.says("board")
        upload(visit, "ragged.csv", b"a,b\n1,2\n3,4,5\n6,7\n")
        visit.wait_for(refusal := page.get_by_role("alert").filter(has_text="ragged.csv"))
        assert "line 3" in refusal.inner_text()
        with (huge := tmp_path_factory.mktemp("huge") / "huge.csv").open("wb") as file:
            file.truncate(MAX_BYTES + 1)
        page.locator("input[type=file]").set_input_files(huge)
        expect(page.get_by_text("File upload failed").first).to_be_visible(timeout=30_000)
        upload(visit, "unclear.csv", b"a;b\n" + b"1,234;5\n2,345;6\n" * 2)
        visit.wait_for(page.locator(".ml-remedy").get_by_text("Decimal mark"))
        assert visit.says("board") == before
        assert visit.shown("tree_depth") == "1"
        page.locator(".ml-remedy select").select_option(label="comma: 1.234,5")
        shows(visit, "columns", "1.234")

        upload(visit, f"{IMAGE}.csv", markup().write_csv().encode())
        shows(visit, "board", f"Predicting {NAMES[-1]}: classification")
        options = page.locator("[data-control=target] option").all_text_contents()
        assert options[1:] == [f"{j}. {n}" for j, n in enumerate(NAMES, start=1)]
        for figure in visit.names:
            assert visit.settled(figure).get_attribute("data-state") == "done", visit.says(figure)
        shows(visit, "columns", "<script>window.ran=1</script>")
        shows(visit, "rules", f"→ {IMAGE}")
        page.locator("marimo-multiselect").get_by_text(NAMES[1]).first.click()
        page.keyboard.press("Escape")
        cells = [
            cell for row in csv.reader(io.StringIO(download(visit, "Predictions"))) for cell in row
        ]
        assert "'=1+1" in cells
        assert not any(cell.startswith("=") for cell in cells)
        assert (
            page.locator("img[src=x], i:text-is('y'), :is(b, strong):text-is('bold')").count() == 0
        )
        assert page.evaluate("window.ran") is None

        choose(visit, "target", "none")
        shows(visit, "board", "No target: principal components")
        expect(visit.card("tune")).to_have_count(0, timeout=PATIENCE_MS)
        shows(visit, "clusters", "3 clusters")
        assert download(visit, "Each row's cluster").count("\n") == 61
        visit.card("board").get_by_role("button", name="Link to this").click()
        assert page.get_by_label("Link to these settings").input_value().endswith("&target=none")
        page.goto("about:blank")
    assert [path.name for path in tmp_path.iterdir()] == ["workbench.py"]


def test_choices_outlast_every_other_change_and_a_lost_upload_is_named(visit, tmp_path):
    page, rng = visit.page, np.random.default_rng(0)
    x = rng.normal(size=(3, 6400)).round(3)
    ill = np.where(x[0] + x[2] / 2 > 1, "yes", "no")
    table = pl.DataFrame({"ill": ill, "a": x[0], "b": x[1], "c": x[2]})
    with serve(shutil.copy(NOTEBOOKS / "workbench.py", tmp_path)) as url:
        visit.open(url)
        upload(visit, "clinic.csv", table.write_csv().encode())
        choose(visit, "target", "1. ill")
        visit.wait_for(page.get_by_text("The positive class is “yes”"))
        expect(page.locator("[data-control=threshold]")).to_be_visible(timeout=PATIENCE_MS)
        visit.set({"model": "tree", "tree_depth": "2", "threshold": "0.2", "metric": "recall"})
        page.locator("marimo-multiselect").get_by_text("2. a").first.click()
        page.get_by_role("listbox").get_by_role("option", name="3. b").click()
        page.keyboard.press("Escape")
        shows(visit, "script", "features=['a', 'c']")
        page.get_by_role("button", name="Score my model").click()
        shows(visit, "holdout", "held-back rows the recall")

        visit.set({"full": "1"})
        shows(visit, "script", "full=True")
        choose(visit, "target", "4. c")
        choose(visit, "task", "classification")
        shows(visit, "board", "too many to be classes")
        choose(visit, "task", "inferred")
        choose(visit, "target", "1. ill")
        page.get_by_text("Reading options").click()
        page.locator("marimo-dropdown").filter(has_text="Decimal mark").locator(
            "select"
        ).select_option(label="point: 1,234.5")
        shows(visit, "script", "decimal='.'")
        script = download(visit, "Script")
        for kept in ("max_depth=2,", "threshold=0.2", "'recall'", "['a', 'c']", "full=True"):
            assert kept in script
        shows(visit, "holdout", "1 look")
        rows = list(csv.DictReader(io.StringIO(download(visit, "Predictions"))))
        assert all(
            (row["predicted ill"] == "yes") == (float(row["probability of yes"]) > 0.2)
            for row in rows
        )

        assert "upload=1" in page.url
        assert not re.search("clinic|ill", page.url)
        page.reload()
        visit.wait_for(page.get_by_text("The uploaded file is gone"))
        shows(visit, "board", "Predicting species")
        shows(visit, "script", "RandomForestClassifier(")
        page.goto("about:blank")


def test_columns_in_use_outlast_a_reload_and_a_large_table_is_split_behind_the_page(visit):
    page = visit.page

    def tick(first, label):
        page.locator("marimo-multiselect").get_by_text(first).first.click()
        page.get_by_role("listbox").get_by_role("option", name=label).click()
        page.keyboard.press("Escape")

    with serve(NOTEBOOKS / "workbench.py") as url:
        visit.open(url)
        shows(visit, "columns", "7 columns")
        tick("2. island", "3. bill_length_mm")
        expect(page).to_have_url(re.compile("columns=off_2($|&)"), timeout=PATIENCE_MS)
        page.reload()
        shows(visit, "columns", "left out, as you chose")
        tick("2. island", "4. bill_depth_mm")
        expect(page).to_have_url(re.compile(r"columns=off_2\*off_3($|&)"), timeout=PATIENCE_MS)

        x = np.random.default_rng(0).normal(size=(4, QUICK_CELLS // 4 + 1)).round(3)
        upload(visit, "large.csv", pl.DataFrame(x, [*"abcy"]).write_csv().encode())
        shows(visit, "board", "Predicting y: regression")
        assert "columns=" not in page.url
        choose(visit, "model", "tree")
        choose(visit, "target", "1. a")
        choose(visit, "target", "3. c")
        shows(visit, "script", "target='c'")
        shows(visit, "columns", "3 columns")
        tick("1. a", "2. b")
        shows(visit, "script", "features=['a', 'y']")
        shows(visit, "script", "DecisionTreeRegressor(")
        expect(page).to_have_url(re.compile("columns=off_1($|&)"), timeout=PATIENCE_MS)
        page.goto("about:blank")
