"""Measuring a player by regret: what each of its moves gives up against the best move.

Summed over a game, regret has the same mean as the player's loss against the best play. It has far
less noise than a count of wins, since it does not depend on how the later cards fall.

Regret has two measures, so an array of regrets has two rows. Row 0 is the chance of success that
was lost. Row 1 is the extra Pools expected, which is negative if a worse move is also quicker.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import POOLS_TIE, TIE, Batch, Flags, Floats, Ints, Values
from stackpool.solver.compiled.kernel import kernel
from stackpool.solver.compiled.stacks import best_of
from stackpool.solver.targets import is_easy
from stackpool.strategies.methods import appraise
from stackpool.strategies.simulator import Player


@kernel
def _regrets(fail: Floats, pools: Floats, moves: Ints) -> Floats:
    """Return the regrets of `moves`, as 2 × rows. `fail` and `pools` are rows × moves."""
    regrets = np.empty((2, len(moves)))
    for row, move in enumerate(moves):
        least, fewest = best_of(fail[row], pools[row], fail.shape[1])
        lost, later = fail[row, move] - least, pools[row, move] - fewest
        regrets[0, row] = lost if lost > TIE else 0.0
        regrets[1, row] = later if abs(later) > POOLS_TIE else 0.0
    return regrets


class Graded(NamedTuple):
    """The decisions at one Pool that could be graded."""

    batch: Batch
    moves: Ints  # For each row, the move that was made.
    values: Values  # The value of every move, as rows × moves.
    regrets: Floats  # 2 × rows.
    solved: Flags  # For each row. One that is not solved has only a regret in Pools, by forecast.


class Grader:
    """Plays as `player`, and grades its decisions in the first `games` games.

    A decision is graded if its position can be solved. For the five easy targets, where good play
    means finishing early, the other decisions are graded too, in Pools, by the learned player's
    forecasts. `watch` is shown each Pool's graded decisions.
    """

    def __init__(
        self, player: Player, games: int, watch: Callable[[Graded], None] = lambda graded: None
    ) -> None:
        self._player, self._games, self._watch = player, games, watch
        self.regrets = np.zeros((2, games))  # The sums so far, for each game.

    def __call__(self, batch: Batch) -> Ints:
        moves = self._player(batch)
        if count := int(np.searchsorted(batch.games, self._games)):
            first = batch if count == len(batch) else batch.rows(np.arange(count))
            self._grade(first, np.asarray(moves[:count], np.int64))
        return moves

    def _grade(self, batch: Batch, moves: Ints) -> None:
        guess = is_easy(batch.target)
        fail, pools, solved = appraise(batch, guess=guess)
        if not (guess or solved.all()):
            batch, moves = batch.rows(solved), moves[solved]
            fail, pools, solved = fail[solved], pools[solved], solved[solved]
        if len(batch):
            regrets = _regrets(fail, pools, moves)
            regrets[0] *= solved
            self.regrets[0, batch.games] += regrets[0]
            self.regrets[1, batch.games] += regrets[1]
            self._watch(Graded(batch, moves, Values(fail, pools), regrets, solved))
