"""Very large and very small numbers, written as a sentence would have them."""

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def scientific(value: float) -> str:
    """Two significant figures: 0.034, 1,200 or 3.2 × 10⁻⁶."""
    rounded = float(f"{value:.2g}")
    if rounded == 0 or 1e-3 <= abs(rounded) < 1e5:
        return f"{rounded:,g}".replace("-", "−")
    digits, power = f"{rounded:.1e}".split("e")
    return f"{digits.replace('-', '−')} × 10{str(int(power)).translate(_RAISED)}"
