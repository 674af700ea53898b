"""Fitting the network that estimates how many Pools the best play deals."""

import warnings
from collections.abc import Iterable

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from stackpool.solver.batch import Batch, Floats, Ints
from stackpool.solver.deck import Deck
from stackpool.solver.methods.runs.lines import POOLS_LEFT
from stackpool.solver.methods.runs.values import move_positions, positions_of
from stackpool.solver.methods.tablebase.lookup import Tablebase
from stackpool.solver.rules import MOVES
from stackpool.solver.targets import Target
from stackpool.strategies.game_length import length_features
from stackpool.strategies.learned.network import Network
from stackpool.strategies.learned.vectors import Singles
from stackpool.strategies.simulator import play, shuffles


def _wins(
    tablebase: Tablebase, deck: Deck, games: int, rng: np.random.Generator
) -> tuple[Singles, Floats]:
    """Positions from which the best play went on to win, and the share of their Pools it saved.

    Most games have one random swap, so that poor positions are learned too.
    """
    slips = rng.integers(-deck.pools // 2, deck.pools, games)  # by the Pools left after it
    met: list[tuple[Ints, Ints, Floats]] = []

    def player(batch: Batch) -> Ints:
        if not met:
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
    left, saved = positions[:, POOLS_LEFT], deck.pools - dealt[game]
    kept = won[game] & (left > np.maximum(saved, 1)) & ((slips[game] < 0) | (slips[game] >= left))
    return length_features(positions[kept], fails[kept]), saved[kept] / (left[kept] - 1)


def fit_lengths(games: Iterable[tuple[Tablebase, Deck, int]], rng: np.random.Generator) -> Network:
    """`games` says how many to play on each deck, and with which tablebase."""
    features, shares = map(np.concatenate, zip(*(_wins(*each, rng) for each in games), strict=True))
    centre, scale = features.mean(axis=0), features.std(axis=0) + 0.01
    model = MLPRegressor(
        hidden_layer_sizes=(16, 8), activation="tanh", batch_size=1024, random_state=0
    )
    for rate in np.geomspace(1e-2, 1e-4, 12):
        model.set_params(learning_rate_init=rate, warm_start=True, max_iter=2, tol=0)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit((features - centre) / scale, shares.astype(np.float32))
    model.intercepts_[0] -= centre / scale @ model.coefs_[0]
    model.coefs_[0] /= scale[:, None]
    layers = zip(model.coefs_, model.intercepts_, strict=True)
    return Network(*(np.vstack(layer, dtype=np.float32) for layer in layers))
