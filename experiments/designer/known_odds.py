"""What the search knows of each deck's chances: rough at first, and sharper only where it matters.

The GM aims at one player, by default the best play, whose chance can take seconds to find for one
deck. The search tries thousands, so it saves work in three ways.

- The games are played by a *stand-in*: a quick strategy that plays nearly as the real player does,
  such as `counting` for the best play (see play_styles.py).
- Decks of one shape have the same odds, or very nearly (see shapes.py). So they share one
  *reading*: a chance, with the number of games behind it.
- A reading starts with few games. The search *sharpens* it, by doubling them, only while the deck
  might be worth having.

A promising deck is then *remeasured*: afresh, on its own cards, and with the real player. That also
shows how far the stand-in is from the real player. The difference is kept as an *offset*, which
corrects the readings of all decks with as many Pools.

*Work* is counted in fixed units, each about a microsecond, so the clock never decides anything and
a seed always gives the same deck.
"""

import math
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from stackpool.experiments.designer.shapes import shape
from stackpool.experiments.play_styles import PlayStyle
from stackpool.solver.deck import Deck
from stackpool.solver.methods.tables.table import deck_table
from stackpool.solver.reach import why_impossible
from stackpool.solver.targets import Target
from stackpool.strategies.simulator import play_out

# The decimals kept of a chance. Later ones may depend on the cache, and must not steer the search.
_DIGITS = 12

# These numbers of games are judgements.
_FIRST_GAMES = 250  # The games in a first reading, whose standard error is at most 3.2 points.
_GAMES_A_MEETING = 20  # The games that a shape earns each time that the search meets it.
_MOST_FOR_MEETINGS = 4_000  # A reading with this many games earns no more in that way.

# The price of each kind of work, in units of about a microsecond. They are rough figures, and no
# command remakes them. They only share out the budget, but changing one changes the deck that a
# seed finds.
_GAME_WORK = dict(zip(Target, (6, 3, 7, 2, 18, 3, 7, 3), strict=True))  # One game of `counting`.
# One game of a player who needs a stand-in, such as the best play.
_SLOW_GAME_WORK = dict(zip(Target, (6, 3, 20, 10, 18, 3, 80, 3), strict=True))
_SET_OF_GAMES_WORK = 1_000  # Starting a set of games, however few.
_SOLVER_WORK = 10_000  # Starting to solve or to remeasure a deck.
_POSITION_WORK = 2  # One position of a small table, on average, since decks share most of them.
_NEW_POSITION_WORK = 20  # One position that must really be solved.
_POSSIBLE_WORK = 200  # Finding that a target can be made.
_IMPOSSIBLE_WORK = 5_000  # Proving that it cannot.

# A reading is solved, if it can be, once sharpening it would take this much work. It is a
# judgement.
_WORTH_SOLVING = 6_000
# The positions in the largest table that is solved for a reading. It is a judgement.
_QUICK_TABLE = 20_000


def angle(chance: float) -> float:
    """Return the arcsine of a chance's square root, in radians (the variance-stabilising
    transform).

    On this scale, n games have a standard error of 1 / (2√n) whatever the chance. It also shows
    progress near 100%, where a change moves the chance itself by next to nothing. Values outside 0
    to 1, which a wish can ask for, carry on at a slope of 1.
    """
    if 0 < chance < 1:
        return math.asin(math.sqrt(chance))
    return chance if chance <= 0 else math.pi / 2 + chance - 1


def turned(chance: float, by: float) -> float:
    """Return the chance whose angle is greater by `by`, kept between 0 and 1."""
    return math.sin(min(math.pi / 2, max(0.0, angle(chance) + by))) ** 2


class Reading(NamedTuple):
    """A measured chance of success."""

    win: float
    games: float  # The games behind it. They are infinite if `win` is exact.


UNREAD = Reading(0.5, 0)


@dataclass
class KnownOdds:
    """The readings taken so far for one style of play, and the work that they took."""

    style: PlayStyle
    games: int  # The games in one remeasurement.
    seed: int
    work: float = 0
    _readings: dict[Hashable, Reading] = field(default_factory=dict)  # For each shape.
    _remeasured: dict[tuple[Deck, Target], Reading] = field(default_factory=dict)
    # For each number of Pools and target, the real player's angle less the stand-in's.
    _offsets: dict[tuple[int, Target], float] = field(default_factory=dict)
    _possible: dict[Hashable, bool] = field(default_factory=dict)  # For each shape.
    _meetings: Counter[Hashable] = field(default_factory=Counter)  # For each shape.
    _samples: int = 0  # The sets of games played so far.

    def read(self, deck: Deck, target: Target) -> Reading:
        """Return the deck's own measurement if it has one, or else its shape's, with the offset.

        This does no work. A shape that has not been measured has a reading of no games.
        """
        if own := self._remeasured.get((deck, target)):
            return own
        reading = self._readings.get(shape(deck, target, self.style.told), UNREAD)
        if reading.games < math.inf and (offset := self._offsets.get((deck.pools, target))):
            return Reading(turned(reading.win, offset), reading.games)
        return reading

    def possible(self, deck: Deck, target: Target) -> bool:
        """Whether a deck of this shape can make the target at all."""
        key = shape(deck, target)
        if key not in self._possible:
            self._possible[key] = why_impossible(deck, target) is None
            self.work += _POSSIBLE_WORK if self._possible[key] else _IMPOSSIBLE_WORK
        return self._possible[key]

    def price(self, deck: Deck, target: Target) -> float:
        """Return about how much work `sharpen` would take."""
        return _GAME_WORK[target] * max(_FIRST_GAMES, self.read(deck, target).games)

    def sharpen(self, deck: Deck, target: Target) -> None:
        """Improve the shape's reading: take a first one, double its games, or solve it."""
        key = shape(deck, target, self.style.told)
        win, games = self._readings.get(key, UNREAD)
        # Most decks have lost long before their games cost as much as solving them would.
        due = _WORTH_SOLVING <= self.price(deck, target) < 2 * _WORTH_SOLVING
        if not self.possible(deck, target):
            self._readings[key] = Reading(0.0, math.inf)
        elif due and (exact := self._solve(deck, target)):
            self._readings[key] = exact
        else:
            more = max(_FIRST_GAMES, int(games))
            wins = win * games + self._play(deck, target, more) * more
            self._readings[key] = Reading(wins / (games + more), games + more)

    def meet_again(self, deck: Deck, target: Target) -> None:
        """Note that the search has met a shape, and sharpen it if it keeps coming up.

        Otherwise one unlucky first reading would rule out every deck of that shape for good.
        """
        key = shape(deck, target, self.style.told)
        self._meetings[key] += 1
        earned = min(_MOST_FOR_MEETINGS, _GAMES_A_MEETING * self._meetings[key])
        if 0 < self.read(deck, target).games < earned:
            self.sharpen(deck, target)

    def remeasure(self, deck: Deck, target: Target) -> None:
        """Measure this very deck with the real player, and update the stand-in's offset.

        The deals are new, so the result is free of the luck that singled the deck out.
        """
        if (deck, target) in self._remeasured:
            return
        rough = self.read(deck, target).games < math.inf
        chance = self.style.chance(deck, target, self.games, self._new_seed())
        games = self.games if chance.basis == "estimated" else math.inf
        self._remeasured[deck, target] = Reading(round(chance.win, _DIGITS), games)
        self.work += _SOLVER_WORK + rough * self._remeasuring_work(deck, target, games)
        if rough and self.style.stand_in is not self.style.strategy:
            stand_in = self._play(deck, target, self.games)
            self._offsets[deck.pools, target] = angle(chance.win) - angle(stand_in)

    def _remeasuring_work(self, deck: Deck, target: Target, games: float) -> float:
        """Return the work of a remeasurement of `games` games, which are infinite if solved."""
        if games == math.inf:
            table = deck_table(deck, target)
            return _NEW_POSITION_WORK * (table.positions if table else _QUICK_TABLE)
        each = _GAME_WORK if self.style.stand_in is self.style.strategy else _SLOW_GAME_WORK
        return each[target] * games * self.style.slowness

    def _solve(self, deck: Deck, target: Target) -> Reading | None:
        """Return the exact reading, or None unless the player is optimal and the table is small."""
        table = deck_table(deck, target) if deck.pools and not self.style.strategy else None
        if not table or table.positions > _QUICK_TABLE:
            return None
        self.work += _SOLVER_WORK + _POSITION_WORK * table.positions
        return Reading(round(1 - table.opening_value(deck)[0], _DIGITS), math.inf)

    def _play(self, deck: Deck, target: Target, games: int) -> float:
        """Return the share of `games` new games that the stand-in wins."""
        self.work += _SET_OF_GAMES_WORK + games * _GAME_WORK[target] * self.style.slowness
        won, _ = play_out(self.style.stand_in, deck, target, games, self._new_seed())
        return float(won.mean())

    def _new_seed(self) -> int:
        """Return a seed that no other set of games has, and that the confirmation does not use."""
        self._samples += 1
        return self.seed << 80 | self._samples << 40
