"""The odds of one roll of d20s, as exact fractions.

A die scores 0, 1 or 2 successes against a pair of ratings. The icepool library adds up the dice,
and counts the ways to each total. Those counts stay whole numbers, in `Ways`, so that the planner
can weigh them without reducing fractions.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from icepool import Die

from stackpool.bridge.reading import read_flag, read_keys
from stackpool.bridge.rules import FREE_DICE, USUAL_RULES, Rules
from stackpool.solver.errors import InputError, quote

FACES = range(1, 21)
DETERMINATION_SUCCESSES = 2
ATTRIBUTE_LIMITS = (1, 15)
DISCIPLINE_LIMITS = (0, 5)


def ratio(value: Fraction) -> str:
    """An exact figure for JSON. It always has a denominator: `0/1`, `13/25`."""
    return f"{value.numerator}/{value.denominator}"


class Pair(NamedTuple):
    """What a d20 is rolled against: attribute + discipline, or a ship's system + department."""

    attribute: int
    discipline: int
    focus: bool = False

    def __str__(self) -> str:
        return f"{self.attribute}+{self.discipline}{'f' if self.focus else ''}"

    @property
    def target(self) -> int:
        return self.attribute + self.discipline

    @property
    def critical(self) -> int:
        """The highest face that scores two."""
        return max(1, self.discipline if self.focus else 1)

    def score(self, face: int) -> int:
        return 2 if face <= self.critical else int(face <= self.target)


def read_pair(value: object, field: str) -> Pair:
    """A pair from text such as "10+4f", or from a table of its three fields."""
    if isinstance(value, Mapping):
        table = read_keys(value, field, "key", Pair._fields)
        focus = "f" if read_flag(table.get("focus", False), f"{field}.focus") else ""
        value = f"{table.get('attribute', '')}+{table.get('discipline', '')}{focus}"
    found = re.fullmatch(r"(\d{1,9})\+(\d{1,9})(f|focus)?", re.sub(r"\s", "", str(value).lower()))
    if not found:
        message = f'{field} must look like "10+4", or "10+4f" with a focus, not {quote(value)}.'
        raise InputError("bad-pair", field, message)
    pair = Pair(int(found[1]), int(found[2]), bool(found[3]))
    for rating, (least, most) in zip(pair, (ATTRIBUTE_LIMITS, DISCIPLINE_LIMITS), strict=False):
        if not least <= rating <= most:
            message = (
                f"{field}: {rating} is an impossible rating in {quote(value)}. That number"
                f" runs from {least} to {most}."
            )
            raise InputError("bad-number", field, message)
    return pair


class Opposition(NamedTuple):
    """The other side of an opposed Task."""

    pair: Pair
    dice: int = FREE_DICE
    difficulty: int = 1


class Ways(NamedTuple):
    """Ways to fail, and ways to pass with 0, 1, 2... fresh Momentum, out of `total`."""

    failures: int
    passes: tuple[int, ...]
    total: int


class Roll(NamedTuple):
    """`dice` counts the leader's rolled d20s. The Determination die is one more."""

    leader: Pair
    difficulty: int
    dice: int = FREE_DICE
    determination: bool = False
    assists: tuple[Pair, ...] = ()
    complication_range: int = 1
    at_cost: bool = False
    opposition: Opposition | None = None
    rules: Rules = USUAL_RULES

    @property
    def rolled(self) -> tuple[Pair, ...]:
        """The pair for each d20 that is really rolled: the leader's, and then the assists."""
        return (self.leader,) * self.dice + self.assists

    def complicates(self, pair: Pair, face: int) -> bool:
        in_range = face > len(FACES) - self.complication_range
        return in_range and (self.rules.scoring_face_complicates or not pair.score(face))

    def momentum(self, successes: int, opposing: int = 0) -> int | None:
        """The fresh Momentum from these successes, or None if they fail."""
        surplus = successes - self.difficulty
        if self.opposition and self.rules.defender_sets_difficulty:
            surplus -= opposing
        elif self.opposition and opposing >= self.opposition.difficulty:
            surplus -= opposing - self.opposition.difficulty
            if surplus == 0 and not self.rules.acting_side_wins_ties:
                return None
        return surplus if surplus >= 0 else None


@dataclass(frozen=True)
class RollOdds:
    """`momentum[n]` is the chance to pass with exactly n fresh Momentum."""

    p_success: Fraction
    expected_momentum: Fraction
    p_complication: Fraction
    expected_complications: Fraction
    p_at_cost: Fraction
    momentum: tuple[Fraction, ...]

    def figures(self) -> dict[str, Any]:
        chances = {name: ratio(value) for name, value in vars(self).items() if name != "momentum"}
        return chances | {"momentum": [ratio(chance) for chance in self.momentum]}

    def to_dict(self) -> dict[str, Any]:
        return {"schema": 1, **self.figures()}


class _Faces(NamedTuple):
    """A d20 of which only some faces are counted."""

    pair: Pair
    counted: tuple[int, ...] = tuple(FACES)


@lru_cache(maxsize=1024)
def _scores(faces: _Faces, dice: int) -> Die:
    """The distribution of the successes on this many like dice."""
    return dice @ Die([faces.pair.score(face) for face in faces.counted])


@lru_cache(maxsize=4096)
def _successes(
    leader: _Faces, dice: int, determination: bool, assists: tuple[_Faces, ...]
) -> tuple[tuple[int, int], ...]:
    """Each total of successes with its number of ways. Assists count only if the leader scores."""
    led = _scores(leader, dice) + DETERMINATION_SUCCESSES * determination
    if assists:
        helped = sum(_scores(assist, 1) for assist in assists)
        led = led.map(lambda own, help_: own + help_ if own else 0, helped)
    return tuple(led.items())


def outcomes(roll: Roll, *, clean: bool = False) -> Ways:
    """The ways for the roll to fail, and to pass with each amount of Momentum.

    With `clean`, only the ways that show no complication are counted. The total stays the same.
    """

    def faces(pair: Pair) -> _Faces:
        return _Faces(pair, tuple(f for f in FACES if not (clean and roll.complicates(pair, f))))

    own = _successes(
        faces(roll.leader), roll.dice, roll.determination, tuple(map(faces, roll.assists))
    )
    other = roll.opposition
    theirs = _successes(_Faces(other.pair), other.dice, False, ()) if other else ((0, 1),)
    failures, passes = 0, [0] * max(0, own[-1][0] - roll.difficulty + 1)
    for successes, ways in own:
        for opposing, their_ways in theirs:
            momentum = roll.momentum(successes, opposing)
            if momentum is None:
                failures += ways * their_ways
            else:
                passes[momentum] += ways * their_ways
    dice = len(roll.rolled) + (other.dice if other else 0)
    return Ways(failures, tuple(passes), len(FACES) ** dice)


@lru_cache(maxsize=4096)
def roll_odds(roll: Roll) -> RollOdds:
    every, clean = outcomes(roll), outcomes(roll, clean=True)
    momentum = tuple(Fraction(ways, every.total) for ways in every.passes)
    at_cost = Fraction(every.failures if roll.at_cost else 0, every.total)
    failure_complicates = roll.at_cost and roll.rules.cost_complications > 0
    untroubled = sum(clean.passes) + (0 if failure_complicates else clean.failures)
    troubled_faces = sum(roll.complicates(pair, face) for pair in roll.rolled for face in FACES)
    return RollOdds(
        p_success=1 - Fraction(every.failures, every.total),
        expected_momentum=sum((n * chance for n, chance in enumerate(momentum)), Fraction()),
        p_complication=1 - Fraction(untroubled, every.total),
        expected_complications=(
            Fraction(troubled_faces, len(FACES)) + at_cost * roll.rules.cost_complications
        ),
        p_at_cost=at_cost,
        momentum=momentum,
    )
