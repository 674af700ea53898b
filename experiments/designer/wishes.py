"""What a GM asks of a deck: reading it as typed, and judging whether some chances meet it.

A *wish* is one of two things. A `Want` is a range for one target's chance. A `Step` asks that one
target be harder than another by some points, its *drop*. The *ladder* is the targets in order of
difficulty, and `--harder-by` makes a step between each two of its chosen *rungs*.

Chances run from 0 to 1 here. A *point*, which is what the GM types, is 0.01.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from stackpool.solver.chance import Chance
from stackpool.solver.errors import InputError, quote
from stackpool.solver.targets import Target, parse_target

Chances = Mapping[Target, float]
Scale = Callable[[float], float]
# `likely`: the best estimates meet the wish, but their intervals leave it open.
Verdict = Literal["met", "likely", "missed"]

ROUNDING = 1e-12  # A miss this small is taken for rounding. It is the solver's margin for a tie.
_NUMBER = r"(\d+(?:[.,]\d+)?|[.,]\d+)\s*(%?)"
_RANGE = re.compile(rf"{_NUMBER}(?:\s*(?:-|to|\.\.)\s*{_NUMBER})?")
_WANT = re.compile(r"(.+?)\s*(<=?|>=?|[=:]|\s(?=[\d.,]))\s*([\d.,].*)")
_SIGNS = str.maketrans({"≤": "<=", "≥": ">=", "–": "-", "—": "-", "−": "-"})


@dataclass(frozen=True)
class Want:
    """The target's chance lies from `least` to `most`."""

    target: Target
    least: float
    most: float

    @property
    def targets(self) -> tuple[Target, ...]:
        return (self.target,)

    def shortfall(self, low: Chances, high: Chances, scale: Scale = float) -> float:
        """Return the most that the wish can be missed by, if each chance lies from `low` to `high`.

        It is 0 if the wish is surely met. Swap `low` and `high` to get the least instead. Chances
        go through `scale` before they are subtracted.
        """
        under = scale(self.least) - scale(low[self.target]) if self.least > 0 else 0.0
        over = scale(high[self.target]) - scale(self.most) if self.most < 1 else 0.0
        return max(0.0, under, over)

    def __str__(self) -> str:
        least, most = (f"{100 * end:g}%" for end in (self.least, self.most))
        if least == most:
            return f"{self.target.label} {least}"
        if self.least == 0:
            return f"{self.target.label} at most {most}"
        if self.most == 1:
            return f"{self.target.label} at least {least}"
        return f"{self.target.label} {least} to {most}"


@dataclass(frozen=True)
class Step:
    """The chance of `harder` is at least `drop` below that of `easier`."""

    easier: Target
    harder: Target
    drop: float

    @property
    def targets(self) -> tuple[Target, ...]:
        return (self.easier, self.harder)

    def shortfall(self, low: Chances, high: Chances, scale: Scale = float) -> float:
        """Return the most that the step can fall short by, as in `Want.shortfall`."""
        return max(0.0, scale(high[self.harder]) - scale(low[self.easier] - self.drop))

    def __str__(self) -> str:
        unit = "point" if self.drop == 0.01 else "points"
        return f"{self.harder.label} {100 * self.drop:g} {unit} below {self.easier.label.lower()}"


Wish = Want | Step


def targets_of(wishes: Iterable[Wish]) -> list[Target]:
    return sorted({target for wish in wishes for target in wish.targets})


def judge(wish: Wish, chances: Mapping[Target, Chance]) -> tuple[Verdict, float]:
    """Return the verdict on a wish, and the chance by which the best estimates miss it."""
    win, low, high = (
        {target: getattr(chances[target], end) for target in wish.targets}
        for end in ("win", "low", "high")
    )
    if (miss := wish.shortfall(win, win)) > ROUNDING:
        return "missed", miss
    return ("met" if wish.shortfall(low, high) <= ROUNDING else "likely"), 0.0


def _plain(text: str) -> str:
    """Return typed text in lower case, with typographic signs and dashes made plain."""
    return unicodedata.normalize("NFKC", text[:200]).translate(_SIGNS).strip().lower()


def _chances(text: str) -> list[float]:
    """Return the one or two chances in "80%", "0.8", "80" or "70-80%", the lower first."""
    match = _RANGE.fullmatch(text)
    if not match:
        message = f"{quote(text)} is not a chance. Write it as 80% or 70-80%, one to each --want."
        raise InputError("unreadable-want", "want", message)
    numbers = [float(number.replace(",", ".")) for number in match.group(1, 3) if number]
    marked = "%" in text
    if not marked and numbers == [1]:
        raise InputError("unreadable-want", "want", "1 is unclear: write 1% or 100%.")
    if max(numbers) > 100:
        raise InputError("unreadable-want", "want", f"A chance is at most 100%, not {text}.")
    return sorted(number / 100 if marked or max(numbers) > 1 else number for number in numbers)


def parse_want(text: str, within: float) -> Want:
    """Read a wish such as "quads=80%", "royal 30-40%" or "flush<=99%".

    A lone chance becomes a range, which reaches `within` to either side of it.
    """
    match = _WANT.fullmatch(_plain(text))
    if not match:
        message = f'{quote(text)} needs a target and a chance, as in "four-of-a-kind=80%".'
        raise InputError("unreadable-want", "want", message)
    target, sign, ends = parse_target(match[1], "want"), match[2][0], _chances(match[3])
    if sign in "<>" and len(ends) == 2:
        raise InputError("unreadable-want", "want", f"{sign} takes one chance, not a range.")
    if sign in "<>":
        return Want(target, 0, ends[0]) if sign == "<" else Want(target, ends[0], 1)
    # 0% asks for an impossible target, which a slim chance is not.
    margin = 0 if len(ends) == 2 or ends == [0] else within
    least, most = max(0, ends[0] - margin), min(1, ends[-1] + margin)
    return Want(target, round(least, 12), round(most, 12))


def parse_points(value: str | float, field: str) -> float:
    """Read percentage points, such as "0.5" or "2%", and return them as a chance."""
    match = re.fullmatch(rf"{_NUMBER}\s*(?:points?)?", _plain(str(value)))
    points = float(match[1].replace(",", ".")) if match else -1
    if not 0 <= points <= 100:
        message = f"{field} takes percentage points from 0 to 100, such as 0.5, not {quote(value)}."
        raise InputError("bad-number", field, message)
    return points / 100


def parse_rungs(text: str) -> list[Target]:
    """Read targets such as "5-8" or "flush, quads, royal", and return them easiest first."""
    rungs: set[Target] = set()
    plain = _plain(text)
    for piece in plain.split() if re.fullmatch(r"[\d ]+", plain) else plain.split(","):
        span = re.fullmatch(r"\s*(\d)\s*(?:-|to|\.\.)\s*(\d)\s*", piece)
        ends = [parse_target(end, "over") for end in (span.groups() if span else [piece])]
        rungs |= {target for target in Target if min(ends) <= target <= max(ends)}
    if len(rungs) < 2:
        raise InputError("bad-ladder", "over", "A ladder needs two targets or more, such as 5-8.")
    return sorted(rungs)


def parse_wishes(
    want: Iterable[str] = (),
    within: str | float = 1,
    harder_by: str | float | None = None,
    over: str | None = None,
) -> tuple[Wish, ...]:
    """Read the options of `stackpool design` as wishes. Any that contradict raise InputError."""
    margin = parse_points(within, "within")
    wants = [parse_want(text, margin) for text in want]
    steps = []
    if harder_by is not None:
        drop = parse_points(harder_by, "harder-by")
        steps = [Step(*pair, drop) for pair in pairwise(parse_rungs(over or "1-8"))]
    elif over is not None:
        raise InputError("bad-ladder", "over", "over needs harder-by, the size of each step.")
    if not wants and not steps:
        message = 'Say what you want of the deck: --want "quads=80%", or --harder-by 0.5, or both.'
        raise InputError("no-wishes", "want", message)
    _check_consistent(wants, steps)
    return (*wants, *steps)


def _check_consistent(wants: list[Want], steps: list[Step]) -> None:
    """Raise InputError if no chances at all could meet the wishes together.

    It goes from the easiest target to the hardest, and carries along the most that each chance can
    be.
    """
    ceiling: dict[Target, float] = {}
    for target in Target:
        own = [want for want in wants if want.target == target]
        above = [ceiling[step.easier] - step.drop for step in steps if step.harder == target]
        ceiling[target] = min([1, *above, *(want.most for want in own)])
        floor = max([0, *(want.least for want in own)])
        if floor > ceiling[target] + ROUNDING:
            message = (
                f"These wishes contradict each other: {target.phrase} would have to be "
                f"at least {100 * floor:g}% and at most {100 * ceiling[target]:g}%."
            )
            raise InputError("contradictory-wishes", "want", message)
