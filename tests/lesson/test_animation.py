from types import SimpleNamespace

from mllib.lesson import animated, animation
from mllib.viz import Frame


def study(steps):
    return (SimpleNamespace(t=t, progress=t / steps) for t in range(steps + 1))


def test_frames_that_would_not_be_shown_are_not_drawn(monkeypatch):
    monkeypatch.setattr(animation, "TURN_SECONDS", 0)
    monkeypatch.setattr(animation, "FRAME_SECONDS", 1000)
    first, *between, last = animated(lambda a, b: Frame(f"{a.t} {b.t}"), study(3), study(40))
    assert (first.says, first.progress) == ("0 0", 0)
    assert between == [None] * 42
    assert (last.says, last.progress) == ("3 40", 1)
