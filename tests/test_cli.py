import socket

import pytest

from mllib.cli import NAMES, main
from mllib.lesson.course import BY_NAME
from mllib.site import pages
from mllib.site.tools import SiteError


def test_the_course_lists_every_notebook():
    assert sorted(BY_NAME) == NAMES


def test_copy_overwrites_nothing(tmp_path, capsys):
    (tmp_path / "forests.py").write_text("mine")
    main(["copy", str(tmp_path)])
    assert sorted(path.stem for path in tmp_path.iterdir()) == NAMES
    assert (tmp_path / "forests.py").read_text() == "mine"
    assert "Kept your" in capsys.readouterr().out


def test_export_leaves_other_peoples_folders_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(SystemExit, match="already holds other files"):
        main(["export", str(tmp_path)])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_failed_export_changes_nothing(tmp_path, monkeypatch):
    def fail(*_):
        raise SiteError("It broke.")

    monkeypatch.setattr(pages, "run", fail)
    with pytest.raises(SystemExit, match="It broke"):
        main(["export", str(tmp_path / "site")])
    assert list(tmp_path.iterdir()) == []


def test_a_live_export_says_when_npm_is_missing(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SystemExit, match="needs npm"):
        main(["export", str(tmp_path), "--live"])


def test_run_explains_a_wrong_lesson_and_a_busy_port(capsys):
    with pytest.raises(SystemExit):
        main(["run", "forest"])
    assert "forests" in capsys.readouterr().err
    with socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(SystemExit, match="mllib: "):
        main(["run", "Forests.py", "--port", str(busy.getsockname()[1])])
