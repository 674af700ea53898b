"""Numbers as people read them."""

import math


def percent(chance: float, *, certain: bool = True, digits: int = 2) -> str:
    """A chance in percent. Only a `certain` 1 reads 100%, and only a `certain` 0 reads 0%."""
    step = 10.0**-digits
    if certain and chance in (0, 1):
        return f"{chance:.0%}"
    if chance * 100 > 100 - step:
        return f">{100 - step:.{digits}f}%"
    if chance * 100 < step:
        return f"<{step:.{digits}f}%"
    return f"{chance:.{digits}%}"


def percent_range(low: float, high: float, digits: int = 2) -> str:
    """An interval in percent, rounded outward so that it still holds the value."""
    scale = 10 ** (digits + 2)
    ends = (math.floor(low * scale) / scale, math.ceil(high * scale) / scale)
    return " to ".join(f"{end:.0%}" if end in (0, 1) else f"{end:.{digits}%}" for end in ends)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
