"""What the shards of a comparison add up to.

`add_up` gives one cell's `Score`, whose properties are the statistics that reports show. `compare`
gives the differences between strategies on the same deals. Both read shards one at a time, so
memory does not grow with the number of games. `Match` in grading.py says what a shard holds.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, zip_longest
from typing import NamedTuple

import numpy as np

from stackpool.experiments import intervals
from stackpool.experiments.comparison.grading import MISTAKE, ByPool
from stackpool.experiments.comparison.measures import (
    Measured,
    at_most,
    chance_from_regret,
    difference,
    regret_interval,
    tighter_of,
)
from stackpool.experiments.comparison.players import RecordedPlayer, opening_wins
from stackpool.experiments.intervals import Interval
from stackpool.experiments.names import NamedStrategy
from stackpool.experiments.runner.fields import NamedDeck
from stackpool.experiments.runner.results import Results
from stackpool.solver.batch import Floats, Ints
from stackpool.solver.cards import CARDS, spell
from stackpool.solver.chance import Chance
from stackpool.solver.deck_words import differences
from stackpool.solver.position import Position, Swap
from stackpool.solver.rules import STACK_SIZE
from stackpool.solver.targets import Target, is_easy

UNMEASURED = Interval(math.nan, math.nan, math.nan)


class Cell(NamedTuple):
    """One deck, target and strategy of the grid, with how many games it plays and grades. A
    recorded player may take the strategy's place."""

    deck: NamedDeck
    target: Target
    strategy: NamedStrategy | RecordedPlayer
    games: int
    graded: int

    @property
    def key(self) -> tuple[str, str, str]:
        return self.deck.name, str(self.target), self.strategy.label

    @property
    def recorded(self) -> bool:
        return isinstance(self.strategy, RecordedPlayer)

    def game_name(self, number: int) -> int | str:
        """What the CSV files call a game: its number, or the name that it was recorded under."""
        player = self.strategy
        return player.games[number].name if isinstance(player, RecordedPlayer) else number


class CostlySwap(NamedTuple):
    """A swap that was worse than the best, and what it gave up in chance and in Pools."""

    position: Position
    game: int
    played: Swap
    best: Swap
    regret: float
    pools_regret: float

    @property
    def pool(self) -> int:
        """The number of the Pool, from 1."""
        return self.position.pool_number

    @property
    def command(self) -> str:
        """The `hint` command that shows this position."""
        position, deck = self.position, self.position.deck
        added, removed = differences(deck)
        options = {
            "--stack": spell(position.stack),
            "--pool": spell(position.pool),
            "--discards": spell(position.discards),
            "--add": added,
            "--remove": removed,
            "--jokers": deck.jokers,
            "--missing": deck.missing,
            "--seen": spell(card for card in CARDS for _ in range(deck.seen[card])),
        }
        # Double quotes work in every shell, and cards need no escaping.
        words = [f'{flag} "{cards}"' for flag, cards in options.items() if cards]
        rulings = deck.rules.flags if deck.ace_low else ["--no-ace-low", *deck.rules.flags]
        return " ".join(["stackpool hint", str(position.target), *words, *rulings])


@dataclass(frozen=True)
class Score:
    """How one cell's strategy did. `optimum` is the best play's chance on its deck and target."""

    cell: Cell
    optimum: Chance
    endings: Ints  # (Pools + 1, 2): the games that ended after so many Pools, lost and won.
    by_pool: ByPool
    squares: Floats  # (2,): the summed squares of the games' regrets, in chance and in Pools.
    mistakes: list[CostlySwap]  # The costliest at each Pool, with the costliest of all first.
    # The share of all deals that are absent from these games because their opening Stack won. Only
    # recorded games lack them.
    unrecorded: float = 0

    def _over_all_deals(self, measured: Interval, opening_win: float = 0) -> Interval:
        """A mean over these games, with the unrecorded ones added. Each of those has the value
        `opening_win`."""
        return measured.mapped(self.unrecorded * opening_win, 1 - self.unrecorded)

    @property
    def graded_deals(self) -> float:
        """The number of deals that the sums in `by_pool` stand for."""
        return self.cell.graded / (1 - self.unrecorded)

    @property
    def wins(self) -> int:
        return int(self.endings[:, 1].sum())

    @cached_property
    def win(self) -> Interval:
        """The chance of success, by counting the wins."""
        return self.won_by(self.cell.deck.deck.pools)

    @cached_property
    def pools(self) -> Interval:
        """The mean number of Pools dealt, by counting them."""
        games, dealt = self.endings.sum(axis=1), np.arange(len(self.endings))
        total, count, most = games @ dealt, self.cell.games, self.cell.deck.deck.pools
        # Nearly every game may last as long as the next, as a hopeless player's all do.
        room = {"fall": total / count, "rise": most - total / count}
        measured = intervals.mean_with_rare(total, games @ dealt**2, count, **room)
        return self._over_all_deals(measured.within(0, most))

    def crystals(self, chance: Interval) -> Interval:
        """The crystals spent for each success, where a try costs the target's difficulty."""
        win, low, high = chance
        return Interval(*(self.cell.target / p if p else math.nan for p in (win, high, low)))

    @property
    def exact_share(self) -> float:
        """The share of the graded games' decisions that were solved, or NaN if none was graded."""
        decisions, solved = self.by_pool.decisions.sum(), self.by_pool.solved.sum()
        return float(solved / decisions) if decisions else 1.0 if self.cell.graded else math.nan

    @property
    def regret_basis(self) -> str:
        """What `regret` is: "complete", a "lower bound", or "" if it was not measured."""
        if not self.exact_share > 0:
            return ""
        return "complete" if self.exact_share == 1 else "lower bound"

    @cached_property
    def regret(self) -> Interval:
        """The mean chance given up in a game. If every decision was solved, this estimates the best
        play's chance minus the strategy's."""
        if not self.regret_basis:
            return UNMEASURED
        sums = self.by_pool.regret.sum(), self.squares[0]
        return self._over_all_deals(regret_interval(*sums, self.cell.graded))

    @property
    def pools_regret_basis(self) -> str:
        """As `regret_basis`, for `pools_regret`. Unsolved decisions were either graded by a
        "forecast", or left out so that it covers only the "solved decisions"."""
        if is_easy(self.cell.target) and self.exact_share < 1:
            return "forecast"
        return self.regret_basis.replace("lower bound", "solved decisions")

    @cached_property
    def pools_regret(self) -> Interval:
        """The mean Pools given up in a game."""
        if not self.pools_regret_basis:
            return UNMEASURED
        # A rare mistake may lengthen a game by all its Pools, and a rare gamble may shorten one.
        sums, most = (self.by_pool.pools_regret.sum(), self.squares[1]), self.cell.deck.deck.pools
        measured = intervals.mean_with_rare(*sums, self.cell.graded, fall=most, rise=most)
        return self._over_all_deals(measured.within(-most, most))

    @property
    def tighter(self) -> float:
        """How many times narrower the interval of `regret` is than that from counting wins in as
        many games. It is NaN unless the regret is complete."""
        if self.regret_basis != "complete":
            return math.nan
        games = self.cell.graded
        return (
            intervals.proportion(round(self.win.value * games), games).margin / self.regret.margin
        )

    @property
    def graded_chance(self) -> Interval | None:
        """The chance of success from regret, or None unless the optimum and every graded decision
        were solved."""
        if self.regret_basis != "complete" or self.optimum.basis == "estimated":
            return None
        return chance_from_regret(self.optimum, self.regret)

    @property
    def graded_pools(self) -> Interval | None:
        """As `graded_chance`, for the mean Pools. A tablebase only estimates those."""
        if self.regret_basis != "complete" or self.optimum.basis != "exact":
            return None
        return self.pools_regret.mapped(self.optimum.pools, 1).within(0, self.cell.deck.deck.pools)

    @cached_property
    def chance(self) -> Measured:
        """The chance of success by the tighter measure. This is what reports show."""
        interval, measure = tighter_of(self.win, self.graded_chance)
        most = 1 if self.optimum.basis == "estimated" else self.optimum.high
        return Measured(at_most(interval, most), measure)

    @cached_property
    def mean_pools(self) -> Measured:
        """The mean Pools by the tighter measure. This is what reports show."""
        return tighter_of(self.pools, self.graded_pools)

    def won_by(self, pool: int) -> Interval:
        """The chance of having won by the end of this Pool. Pool 0 is the opening Stack."""
        wins = int(self.endings[: pool + 1, 1].sum())
        return self._over_all_deals(intervals.proportion(wins, self.cell.games), opening_win=1)


def add_up(cell: Cell, optimum: Chance, results: Results) -> Score:
    """The score of one cell, from its saved shards."""
    deck = cell.deck.deck
    endings = np.zeros(2 * deck.pools + 2, np.int64)
    by_pool, squares = np.zeros((len(ByPool._fields), deck.pools)), np.zeros(2)
    worst, cards = np.zeros(deck.pools, MISTAKE), np.zeros((deck.pools, deck.size), np.int8)
    for shard in results.shards(
        cell.key, "outcomes", "by_pool", "squares", "mistakes", "mistake_cards"
    ):
        endings += np.bincount(shard["outcomes"], minlength=len(endings))
        by_pool += shard["by_pool"]
        squares += shard["squares"]
        worse = shard["mistakes"]["weight"] > worst["weight"]
        worst[worse], cards[worse] = shard["mistakes"][worse], shard["mistake_cards"][worse]
    mistakes = []
    for pool in np.argsort(-worst["weight"], kind="stable")[: np.count_nonzero(worst["weight"])]:
        shown = STACK_SIZE + sum(deck.pool_sizes[: pool + 1])
        seen = tuple(CARDS[card] for card in cards[pool, :shown])
        stack, dealt, size = seen[:STACK_SIZE], seen[STACK_SIZE:], deck.pool_sizes[pool]
        position = Position(deck, cell.target, stack, dealt[:size], dealt[size:])
        _, regret, pools_regret, game, *moves = worst[pool].tolist()
        played, best = map(position.swap_of, moves)
        mistakes.append(CostlySwap(position, game, played, best, regret, pools_regret))
    unrecorded = opening_wins(cell.deck, cell.target, results) if cell.recorded else 0
    sums = endings.reshape(-1, 2), ByPool(*by_pool), squares
    return Score(cell, optimum, *sums, mistakes, unrecorded)


class Difference(NamedTuple):
    """The first strategy minus the second. `games` is the number of deals that both played."""

    first: Cell
    second: Cell
    games: int
    only_first: int  # The deals that the first won and the second lost.
    only_second: int  # The deals that the second won and the first lost.
    win: Interval  # This and `pools` are counted, deal by deal.
    pools: Interval
    chance: Measured  # This and `mean_pools` are the same two, by the tighter measure.
    mean_pools: Measured


def compare(scores: Sequence[Score], results: Results) -> Iterator[Difference]:
    """The difference between each two strategies, which must share a deck and target.

    Recorded players are left out, since they had other deals.
    """
    scores = [score for score in scores if not score.cell.recorded]
    cells = [score.cell for score in scores]
    # Entry [i, j] of each matrix is a sum over the deals that both i and j played. They are: the
    # deals that only i won; i's Pools; and i's Pools × (i's Pools − j's Pools). The third and its
    # transpose add up to the sum of the squared differences.
    sums = np.zeros((3, len(cells), len(cells)))
    for shards in zip_longest(*(results.shards(cell.key, "outcomes") for cell in cells)):
        longest = max(len(shard["outcomes"]) for shard in shards if shard)
        # Each is cells × deals, and stays 0 where a cell has fewer games than the others.
        played, won, pools = np.zeros((3, len(cells), longest))
        for row, shard in enumerate(shards):
            if shard:
                outcomes = shard["outcomes"]
                games = row, slice(len(outcomes))
                played[games], won[games], pools[games] = 1, outcomes & 1, outcomes >> 1
        # Every term is a whole number, so the sums are exact in any order.
        sums += won @ (played - won).T, pools @ played.T, pools**2 @ played.T - pools @ pools.T
    for (i, first), (j, second) in combinations(enumerate(cells), 2):
        (only_first, mine, my_squares), (only_second, theirs, squares) = (
            sums[:, i, j],
            sums[:, j, i],
        )
        shared, alone = min(first.games, second.games), (int(only_first), int(only_second))
        longer = intervals.mean(mine - theirs, my_squares + squares, shared)
        win, one, other = intervals.paired(*alone, shared), scores[i], scores[j]
        chance = tighter_of(win, difference(one.graded_chance, other.graded_chance))
        mean_pools = tighter_of(longer, difference(one.graded_pools, other.graded_pools))
        yield Difference(first, second, shared, *alone, win, longer, chance, mean_pools)
