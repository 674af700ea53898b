"""Numbers and lists as people read them, for every message and report.

The rule for chances is that rounding never claims more than is known: 99.999% is not shown as 100%,
and an interval is never made narrower.
"""

import math
from collections.abc import Sequence

NUMBERS = (
    *("none", "one", "two", "three", "four", "five", "six"),
    *("seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen"),
)


def percent(
    chance: float, *, certain: bool = True, digits: int = 2, within: Sequence[float] = ()
) -> str:
    """A chance in percent. Only a `certain` 1 reads 100%, and only a `certain` 0 reads 0%.

    Near those ends, an estimate claims no more than its interval `within` does: no wins in 200
    games are "<1.89%".
    """
    step, (low, high) = 10.0 ** -(digits + 2), within or (chance, chance)
    if certain and chance in (0, 1):
        return f"{chance:.0%}"
    if chance > 1 - step:
        return f">{min(1 - step, math.floor(low / step) * step):.{digits}%}"
    if chance < step:
        return f"<{max(step, math.ceil(high / step) * step):.{digits}%}"
    return f"{chance:.{digits}%}"


def percent_range(low: float, high: float, digits: int = 2) -> str:
    """An interval in percent, rounded outward so that it still holds the value."""
    scale = 10 ** (digits + 2)
    ends = (math.floor(low * scale) / scale, math.ceil(high * scale) / scale)
    return " to ".join(f"{end:.0%}" if end in (0, 1) else f"{end:.{digits}%}" for end in ends)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun, such as "1 card" or "1,200 cards"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def in_letters(number: int) -> str:
    """A number as a word if it is thirteen or less, and otherwise in digits."""
    return NUMBERS[number] if number < len(NUMBERS) else str(number)


def sentence(clause: str) -> str:
    """The clause with a capital letter and a full stop."""
    return f"{clause[0].upper()}{clause[1:]}."


def listed(items: Sequence[str], last: str = "and") -> str:
    """The items as "a, b and c", with `last` in place of "and"."""
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)
