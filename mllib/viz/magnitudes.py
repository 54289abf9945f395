"""Numbers, written as a sentence or a table would have them."""

from collections.abc import Iterable

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def scientific(value: float) -> str:
    """Two significant figures: 0.034, 1,200 or 3.2 × 10⁻⁶."""
    rounded = float(f"{value:.2g}")
    if rounded == 0 or 1e-3 <= abs(rounded) < 1e5:
        return f"{rounded:,g}".replace("-", "−")
    digits, power = f"{rounded:.1e}".split("e")
    return f"{digits.replace('-', '−')} × 10{str(int(power)).translate(_RAISED)}"


def signed(value: float, digits: int = 2) -> str:
    """A number with a true minus sign, and none on a zero."""
    return f"{value:z.{digits}f}".replace("-", "−")


def vector(values: Iterable[float], digits: int = 2) -> str:
    """Such as (−1.50, 0.00)."""
    return f"({', '.join(signed(value, digits) for value in values)})"


def counted(count: int, one: str, many: str = "") -> str:
    """Such as 1 step, 1,200 steps or, given `many`, 3 leaves."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"
