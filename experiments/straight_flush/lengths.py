"""Fitting the network of strategies/game_length.py, which estimates how early wins come.

Games are played perfectly from a tablebase. Each position on the way to a win is an example, and
its label is the share of the Pools left that turned out not to be needed.
"""

import warnings
from collections.abc import Iterable

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from stackpool.solver.batch import Batch, Floats, Ints
from stackpool.solver.deck import Deck
from stackpool.solver.methods.runs.positions import RunPositions
from stackpool.solver.methods.runs.values import move_positions, positions_of
from stackpool.solver.methods.tablebase.lookup import Tablebase
from stackpool.solver.rules import MOVES
from stackpool.solver.targets import Target
from stackpool.strategies.game_length import length_features
from stackpool.strategies.learned.network import Network
from stackpool.strategies.learned.vectors import Singles
from stackpool.strategies.simulator import play, shuffles

# These settings were chosen by judgement.
_HIDDEN_UNITS = (16, 8)  # In each hidden layer.
_BATCH = 1024  # The examples in each step.
_RATES = np.geomspace(1e-2, 1e-4, 12)  # The learning rates, each used for two passes in turn.


def _wins(
    tablebase: Tablebase, deck: Deck, games: int, rng: np.random.Generator
) -> tuple[Singles, Floats]:
    """Examples from games that were won: their features (examples × 12), and their labels.

    Most games have one random swap, a *slip*, so that poor positions are learned too. Positions
    before a slip are dropped, since play from them was not the best.
    """
    # For each game: the Pools left after its slip, or a negative number if it has none.
    slips = rng.integers(-deck.pools // 2, deck.pools, games)
    # For each turn: the games, positions and fails.
    met: list[tuple[Ints, RunPositions, Floats]] = []

    def player(batch: Batch) -> Ints:
        if not met:  # Add the opening Stacks, for which the first Pool is still unseen.
            stacks, unseen = batch.stacks[:, None].copy(), batch.unseen.copy()
            np.add.at(unseen, (np.arange(len(batch))[:, None], batch.pools), 1)
            opening = positions_of(stacks, unseen, deck.pools, deck.ace_low)
            met.append((batch.games, opening, tablebase.fails(opening)))
        positions = move_positions(batch)
        fails = tablebase.fails(positions)
        moves = fails.reshape(-1, MOVES).argmin(axis=1)
        slipping = slips[batch.games] == batch.pools_left
        moves[slipping] = rng.integers(MOVES, size=slipping.sum())
        chosen = MOVES * np.arange(len(batch)) + moves
        met.append((batch.games, positions[chosen], fails[chosen]))
        return np.asarray(moves)

    won, dealt = play(player, deck, Target.STRAIGHT_FLUSH, shuffles(deck.cards, games, rng))
    game, positions, fails = map(np.concatenate, zip(*met, strict=True))
    left, saved = positions["pools_left"], deck.pools - dealt[game]
    kept = won[game] & (left > np.maximum(saved, 1)) & ((slips[game] < 0) | (slips[game] >= left))
    return length_features(positions[kept], fails[kept]), saved[kept] / (left[kept] - 1)


def fit_lengths(games: Iterable[tuple[Tablebase, Deck, int]], rng: np.random.Generator) -> Network:
    """The fitted network. Each item of `games` is a tablebase, a deck and the games to play."""
    features, shares = map(np.concatenate, zip(*(_wins(*each, rng) for each in games), strict=True))
    centre, scale = features.mean(axis=0), features.std(axis=0) + 0.01
    model = MLPRegressor(
        hidden_layer_sizes=_HIDDEN_UNITS, activation="tanh", batch_size=_BATCH, random_state=0
    )
    for rate in _RATES:
        model.set_params(learning_rate_init=rate, warm_start=True, max_iter=2, tol=0)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit((features - centre) / scale, shares.astype(np.float32))
    # Move the scaling of the features into the first layer, so that the network needs none.
    model.intercepts_[0] -= centre / scale @ model.coefs_[0]
    model.coefs_[0] /= scale[:, None]
    layers = zip(model.coefs_, model.intercepts_, strict=True)
    return Network(*(np.vstack(layer, dtype=np.float32) for layer in layers))
