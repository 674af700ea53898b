"""The work of a comparison: the best play's chance, and each strategy's games with their regret.

`Match` plays one shard of games, all in step, a Pool at a time. A `Scorekeeper` grades the swaps as
they are made. Only sums, one byte for each game and the worst mistakes are kept, unless the config
asks for more, so that a run of many millions of games stays small.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stackpool.experiments.play_styles import OPTIMAL
from stackpool.experiments.runner.fields import NamedDeck
from stackpool.experiments.runner.jobs import Job, Shard
from stackpool.experiments.runner.results import Results
from stackpool.solver.batch import Batch, Floats, Ints, best_moves
from stackpool.solver.chance import Chance
from stackpool.solver.deck import Deck
from stackpool.solver.rules import LARGEST_POOL, STACK_SIZE
from stackpool.solver.targets import Target, is_easy
from stackpool.strategies.regret import Graded, Grader
from stackpool.strategies.simulator import Outcomes, Player, Strategy, deals, play

SHARD_GAMES = 10_000  # The games in a shard. It is a judgement, and changing it changes the deals.
# On an easy target, a mistake that loses less chance than this is ranked by the Pools that it
# loses. It is 0.01 points, the least that a report shows.
_LEAST_TELLING_REGRET = 1e-4
# This is added to any greater loss of chance, to rank it above every possible loss of Pools.
_ABOVE_ANY_POOLS = 100

# The costliest mistake at one Pool. `weight` is what mistakes are ranked by, and is 0 if there was
# none. `move` is the swap that was played.
MISTAKE = np.dtype(
    [
        *[(name, np.float64) for name in ("weight", "regret", "pools_regret")],
        *[(name, np.int64) for name in ("game", "move", "best")],
    ]
)
# One decision. `pool` is the Pool's number from 1, and `dealt` is its cards, padded with -1.
# The last four fields hold -1 or NaN unless it was graded.
DECISION = np.dtype(
    [
        *[("game", np.int64), ("pool", np.int8), ("move", np.int8)],
        *[("stack", np.int8, STACK_SIZE), ("dealt", np.int8, LARGEST_POOL), ("best", np.int8)],
        *[(name, np.float64) for name in ("win", "regret", "pools_regret")],
    ]
)


class ByPool(NamedTuple):
    """Sums over the graded games. Each has an entry for each Pool of the deck, in order."""

    regret: Floats  # In chance.
    pools_regret: Floats
    decisions: Floats  # The number that were made.
    solved: Floats  # The number of those that were solved.


def _solve(deck: Deck, target: Target, _: Shard) -> dict[str, float | str]:
    return OPTIMAL.opening(deck, target).to_dict()


def optimum_job(deck: NamedDeck, target: Target) -> Job:
    """A job of one shard, which finds the best play's chance from a fresh shuffle."""
    return Job((deck.name, target), partial(_solve, deck.deck, target))


def optimum(deck: NamedDeck, target: Target, results: Results) -> Chance:
    """What the `optimum_job` for this deck and target found."""
    return Chance(**{key: each.item() for key, each in results.total((deck.name, target)).items()})


class _Tally:
    """Is shown the graded decisions of each Pool, and keeps their sums and the costliest one."""

    def __init__(self, deck: Deck) -> None:
        self.by_pool = ByPool(*np.zeros((len(ByPool._fields), deck.pools)))
        self.mistakes = np.zeros(deck.pools, MISTAKE)
        # Each mistake's position: the Stack, the Pool and the discards, followed by padding.
        self.mistake_cards = np.zeros((deck.pools, deck.size), np.int8)

    def __call__(self, graded: Graded) -> None:
        batch, moves, (fail, pools), (regret, pools_regret), solved = graded
        pool = batch.deck.pools - 1 - batch.pools_left
        self.by_pool.regret[pool] = regret.sum()
        self.by_pool.pools_regret[pool] = pools_regret.sum()
        self.by_pool.solved[pool] = solved.sum()
        weights = regret
        if is_easy(batch.target):
            slight = regret < _LEAST_TELLING_REGRET
            weights = np.where(slight, pools_regret, _ABOVE_ANY_POOLS + regret)
        # The weights are rounded, so that the last bits of equal costs cannot pick the position.
        row = int(weights.round(10).argmax())
        one = batch.rows(np.array([row]))
        best = best_moves(one, fail[[row]], pools[[row]])[0]
        costs = weights[row].round(10), regret[row], pools_regret[row]
        self.mistakes[pool] = (*costs, batch.games[row], moves[row], best)
        cards = np.hstack([one.stacks, one.pools, one.discards])[0]
        self.mistake_cards[pool, : len(cards)] = cards


class _DecisionLog:
    """Plays as `player`, and keeps every decision as a row of type DECISION."""

    def __init__(self, player: Player) -> None:
        # There is an array for each Pool. That of Pool 0, the opening Stack, has no decisions.
        self._player, self._pools = player, [np.zeros(0, DECISION)]

    def __call__(self, batch: Batch) -> Ints:
        rows = np.full(len(batch), -1, DECISION)
        rows["game"], rows["stack"] = batch.games, batch.stacks
        rows["dealt"][:, : batch.pool_size] = batch.pools
        rows["pool"], rows["move"] = len(self._pools), (moves := self._player(batch))
        rows["win"] = rows["regret"] = rows["pools_regret"] = np.nan
        self._pools.append(rows)
        return moves

    def grade(self, graded: Graded) -> None:
        """Fill in the grades of the latest Pool's decisions."""
        batch, moves, (fail, pools), regrets, solved = graded
        rows = self._pools[-1]
        chosen = np.searchsorted(rows["game"], batch.games)
        rows["best"][chosen] = best_moves(batch, fail, pools)
        rows["win"][chosen] = np.where(solved, 1 - fail[np.arange(len(batch)), moves], np.nan)
        rows["regret"][chosen] = np.where(solved, regrets[0], np.nan)
        rows["pools_regret"][chosen] = regrets[1]

    def by_game(self, first: int) -> NDArray[np.void]:
        """All the decisions, in order of game and then Pool. Games are numbered from `first`."""
        rows = np.concatenate(self._pools)
        rows["game"] += first
        return rows[rows["game"].argsort(kind="stable")]


class Scorekeeper:
    """Plays as `player`, grades its decisions in the first `graded` games, and keeps the sums."""

    def __init__(self, player: Player, deck: Deck, graded: int, per_decision: bool) -> None:
        self._graded, self._tally = graded, _Tally(deck)
        self._log = _DecisionLog(player) if per_decision else None
        self._grader = Grader(self._log or player, graded, self._watch)
        self._giving_up: Ints | Sequence[int] = ()

    def __call__(self, batch: Batch, giving_up: Ints | Sequence[int] = ()) -> Ints:
        """The player's moves. The games in `giving_up` stop after them, though they could go on."""
        self._giving_up, pool = giving_up, batch.deck.pools - 1 - batch.pools_left
        self._tally.by_pool.decisions[pool] = np.searchsorted(batch.games, self._graded)
        return self._grader(batch)

    def _watch(self, graded: Graded) -> None:
        self._tally(graded)
        if self._log:
            self._log.grade(graded)
        if len(self._giving_up):
            self._charge_for_giving_up(graded)

    def _charge_for_giving_up(self, graded: Graded) -> None:
        """Giving up loses the chance that the move left, and counts as lasting to the last Pool."""
        batch, moves, (fail, pools), _, solved = graded
        rows = np.flatnonzero(np.isin(batch.games, self._giving_up))
        lost = (1 - fail[rows, moves[rows]]) * solved[rows]
        later = batch.pools_left - pools[rows, moves[rows]]
        self._grader.regrets[:, batch.games[rows]] += lost, later
        pool = batch.deck.pools - 1 - batch.pools_left
        self._tally.by_pool.regret[pool] += lost.sum()
        self._tally.by_pool.pools_regret[pool] += later.sum()

    def arrays(self, outcomes: Outcomes, first: int, per_game: bool) -> dict[str, ArrayLike]:
        """What a shard saves, once its games are over. They are numbered from `first`.

        With P for the number of Pools in the deck, the arrays are:

        - outcomes, (games,): 2 × the Pools dealt, plus 1 if the game was won.
        - by_pool, (4, P): the fields of `ByPool`.
        - squares, (2,): the sum of the squares of the games' regrets, in chance and in Pools.
        - mistakes, (P,) of MISTAKE, and mistake_cards, (P, the deck's size): see `_Tally`.
        - regrets, (2, graded games), with `per_game`: each game's regret, in chance and in Pools.
        - decisions, (decisions,) of DECISION, with `per_decision`.
        """
        mistakes, regrets = self._tally.mistakes.copy(), self._grader.regrets
        mistakes["game"] += first
        return {
            "outcomes": (2 * outcomes.pools + outcomes.won).astype(np.uint8),
            "by_pool": np.array(self._tally.by_pool),
            "squares": (regrets**2).sum(axis=1),
            "mistakes": mistakes,
            "mistake_cards": self._tally.mistake_cards,
            **({"regrets": regrets} if per_game else {}),
            **({"decisions": self._log.by_game(first)} if self._log else {}),
        }


@dataclass(frozen=True)
class Match:
    """One strategy on one deck and target. It is a job's `work`: calling it plays a shard."""

    deck: Deck
    target: Target
    strategy: Strategy
    graded: int  # How many of the job's games are graded, counting from its first.
    per_game: bool = False
    per_decision: bool = False

    def __call__(self, shard: Shard) -> dict[str, ArrayLike]:
        """Play the shard's games, and return the `Scorekeeper.arrays`."""
        # Neither stream is named after the strategy, so all of them meet the same deals.
        orders = deals(self.deck, shard.size, shard.rng("deals"))
        player = self.strategy.start(self.deck, self.target, shard.size, shard.rng("play"))
        graded = min(max(0, self.graded - shard.start), shard.size)
        keeper = Scorekeeper(player, self.deck, graded, self.per_decision)
        outcomes = play(keeper, self.deck, self.target, orders)
        return keeper.arrays(outcomes, shard.start, self.per_game)
