"""Writing about a table: its names and values in sentences, and the error that quotes them."""

from collections.abc import Iterable, Sequence


class TableError(ValueError):
    """The table cannot be read or modelled. The message may quote the file: show it as text."""

    def __init__(self, message: str, option: str | None = None) -> None:
        super().__init__(message)
        self.option = option
        """The argument that would settle the matter, if there is one."""


def short(value: object, longest: int = 40) -> str:
    """A name or a label on one line."""
    words = "(missing)" if value is None else " ".join(str(value).split())
    return words if len(words) <= longest else words[: longest - 1] + "…"


def numbered(names: Sequence[str]) -> list[str]:
    """Names with their positions, so that no two look alike and none means anything to a chart."""
    return [f"{j}. {short(name)}" for j, name in enumerate(names, start=1)]


def quote(value: object, longest: int = 40) -> str:
    return f"“{short(value, longest)}”"


def listed(names: Sequence[object], most: int = 4) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(quote(name) for name in names[:most]) + more


def number(value: float, digits: int = 4) -> str:
    """So many digits, but all of those before the point, up to a dozen."""
    whole = len(f"{abs(value):.0f}")
    if 4 < whole <= 12:
        digits = min(digits + whole - 4, 12)
    return f"{value:.{digits}g}"


def unique_names(names: Iterable[str]) -> list[str]:
    """The names, with _2, _3, ... on repeats. A name that occurs once is never changed."""
    wanted = list(names)
    taken, result = set(wanted), dict[str, None]()
    for name in wanted:
        new, count = name, 1
        while new in result or (count > 1 and new in taken):
            count += 1
            new = f"{name}_{count}"
        result[new] = None
    return list(result)
