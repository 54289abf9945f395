"""`mllib lab` and `mllib check`."""

import csv
import re
import runpy
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from mllib.cli import main
from mllib.site.labs import copy_lab
from mllib.site.tools import SiteError
from tests.authoring import FILES
from tests.labs.filling import LABS, filled, solved

BLANK = LABS["regression"].read_text("utf-8")


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def hand_in(**bodies):
    """The solved regression lab, with these bodies in place of the right ones."""
    functions = {name: f"def {name}(*given):\n    {body}" for name, body in bodies.items()}
    return filled(BLANK, solved("regression") | functions)


def test_a_lab_is_copied_but_never_over_work():
    copy = copy_lab("kmeans")
    assert "app.setup(hide_code=True)" in copy.read_text("utf-8")
    assert "it is someone else's" in copy.read_text("utf-8")
    copy.write_text("my work")
    assert copy_lab("kmeans").read_text() == "my work"
    with pytest.raises(SiteError, match=r"The labs: .*regression"):
        copy_lab("../regression")


def test_a_folder_of_hand_ins(capsys):
    renamed = re.sub(r"@app.cell\(hide_code=True\)\n.*?\n\n\n(?=@|if)", "", hand_in(), flags=re.S)
    write("in/a/lab.py", renamed)  # all but the functions are gone
    troubled = hand_in(
        cost="print('pass' * 99999); return input()",
        gradient="while True: pass",
        normal_equation="import os; os._exit(0)",
    )
    write("in/b/lab.py", troubled)
    write("in/c.py", hand_in(cost="return ((", gradient="raise ValueError('\\x1b[2J;=1+1')"))
    write("=notes.py", "print(1)")
    with pytest.raises(SystemExit, match="1"):
        main(["check", "in", "=notes.py", "in/c.py", "--csv", "marks.csv"])
    rows = list(csv.DictReader(Path("marks.csv").read_text("utf-8-sig").splitlines()))
    assert {row["file"]: row["passed"] for row in rows} == {
        "in/a/lab.py": "5",
        "in/b/lab.py": "2",
        "in/c.py": "3",
        "'=notes.py": "0",
    }
    notes = {row["file"]: row["notes"] for row in rows}
    assert all(word in notes["in/b/lab.py"] for word in ("input()", "never end", "crashed"))
    assert ";'=1+1" in notes["in/c.py"]
    assert "not a lab" in notes["'=notes.py"]
    report = capsys.readouterr().out
    assert "passpass" not in report
    assert "\x1b" not in report


def test_a_function_that_waits_is_ended_with_its_children(tmp_path, capsys):
    sleeper = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(300)'])"
    record = f"open({str(tmp_path / 'pid')!r}, 'w').write(str(p.pid))"
    write(
        "a.py", hand_in(local_weights=f"import subprocess, sys; p = {sleeper}; {record}; p.wait()")
    )
    with pytest.raises(SystemExit, match="1"):
        main(["check", "a.py", "--seconds", "16"])
    assert re.search("4 of 5.*ran out of time", capsys.readouterr().out, re.S)
    pid = int(Path("pid").read_text())
    deadline = time.monotonic() + 30  # a killed process takes a moment to end
    with suppress(psutil.NoSuchProcess):
        while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.05)


@pytest.mark.parametrize("target", ["a.py", "other.py"])
def test_the_marks_never_replace_a_hand_in(target):
    for name in ("a.py", "other.py"):
        write(name, BLANK)
    with pytest.raises(SystemExit, match="would overwrite"):
        main(["check", "a.py", "--csv", target])
    assert Path(target).read_text("utf-8") == BLANK


def test_the_manuals_lab_in_a_course_of_ones_own(capsys):
    lab = FILES["labs/neighbours.py"]
    write("course.toml", "version = 1\nlessons = []")
    write(
        "labs/neighbours.py",
        lab.replace("    import numpy as np\n", "    import numpy as np\n    import aid\n"),
    )
    write("labs/aid.py", "")
    answer = "def predict(x, y, q, k):\n    return y[np.argsort((x - q) ** 2)][:k].sum() / k"
    work = filled(copy_lab("neighbours").read_text("utf-8"), {"predict": answer})
    Path("aid.py").unlink()  # it was copied beside the lab, but is not handed in
    write("in/work.py", work)
    main(["check", "in"])
    assert "1 of 1 in the neighbours lab" in capsys.readouterr().out

    write("labs/aid.py", "raise OSError('a fault in the course')")
    with pytest.raises(SystemExit, match="1"):
        main(["check", "in"])
    assert "a fault in the course" in capsys.readouterr().out

    write("work.py", work.replace("    import aid\n", ""))
    outputs, names = runpy.run_path("work.py")["app"].run()
    assert "the same result" in names["fit"].widget.frame["says"]
    assert outputs[-1].text.count("<td>0.977<") == 2
