"""Fitting the values that the package ships to the standard deck's tablebase.

A fit should be best where hints are asked for. So its positions come from simulated games: the
`counting` strategy plays, with some slips, and the positions after a few good swaps and a few
random ones are kept. The tablebase gives their true values. `stackpool precompute networks
--tablebase DIR` runs this.
"""

from collections import defaultdict

import numpy as np

from stackpool.experiments.straight_flush.descent import fit_run_values
from stackpool.experiments.straight_flush.lengths import fit_lengths
from stackpool.solver.batch import Batch, Flags, Ints
from stackpool.solver.cards import tally
from stackpool.solver.deck import Deck
from stackpool.solver.deck_options import make_deck
from stackpool.solver.methods.runs.positions import RunPositions
from stackpool.solver.methods.runs.values import decided, position_keys, positions_of
from stackpool.solver.methods.tablebase.lookup import Tablebase
from stackpool.solver.methods.tablebase.solving import Solver
from stackpool.solver.rules import MOVES, POOL_SIZE
from stackpool.solver.targets import Target
from stackpool.strategies import counting, fitted, game_length
from stackpool.strategies.habit import top_moves
from stackpool.strategies.run_values import save_run_values
from stackpool.strategies.simulator import play, shuffles

FITTED_POOLS = 4  # From Pool 5 on, even a quick hint can afford the exact search.
# These amounts were chosen by judgement.
_SLIPS = 0.15  # The share of swaps made at random, so that careless players' positions are learned.
_GAMES = 200_000  # The games on the standard deck. The smaller decks share a third as many.
_STEPS = 8_000  # The steps of gradient descent for each Pool's fit.
_SMALLER_DECKS = 150  # The random decks with some fives of cards removed.
_LENGTH_GAMES = 60_000  # The games on the standard deck from which game lengths are learned.
_LENGTH_GAMES_SMALLER = 200  # Likewise, on each smaller deck.
_LENGTH_GAMES_SHORT = 10_000  # Likewise, on each short deck.
# The short decks are ace to nine without these cards. Between them they leave every number of cards
# undealt after the last Pool, from 0 to 4.
_SHORT_DECKS = ("", "9c", "9c 9d", "9c 9d 9h", "nines")


def kept_out(positions: RunPositions) -> Flags:
    """For each position: whether it is in the test set, which no fit of values ever sees.

    Its key decides, so one position in sixteen is, whatever game it comes from.
    """
    return np.asarray((position_keys(positions) >> 32) % 16 == 0)


def smaller_deck(deck: Deck, fives: int, rng: np.random.Generator) -> Deck:
    """`deck` less 5 × `fives` cards, removed as a GM might: at random, or by rank and suit."""
    cards, traits = np.array(deck.cards), rng.normal(size=(2, 14)) * rng.integers(2, size=(2, 1))
    order = np.argsort(rng.random(len(cards)) + traits[0, cards >> 2] + traits[1, cards & 3])
    return Deck(tuple(tally(cards[order[POOL_SIZE * fives :]])), deck.jokers, deck.ace_low)


def sample_positions(deck: Deck, games: int, rng: np.random.Generator) -> list[RunPositions]:
    """For each fitted Pool, an array of positions to fit to, from `deck` and from smaller decks.

    Each turn gives the positions after `counting`'s first, second and fourth choices, and after
    three random swaps. Those that are decided or kept out are dropped.
    """
    found = defaultdict(list)

    def player(batch: Batch) -> Ints:
        if deck.pools - batch.pools_left > FITTED_POOLS:
            return np.zeros(len(batch), np.int64)
        scores, rows = counting.scores(batch), np.arange(len(batch))
        good = np.argsort(-scores, axis=1, kind="stable")[:, [0, 1, 3]]
        moves = np.column_stack([good, rng.integers(MOVES, size=(len(batch), 3))])
        stacks = np.ascontiguousarray(batch.stacks_after()[rows[:, None], moves])
        positions = positions_of(stacks, batch.unseen, batch.pools_left, deck.ace_low)
        found[deck.pools - batch.pools_left].append(positions[~decided(positions)])
        slips = rng.random(len(batch)) < _SLIPS
        careful = top_moves(scores, rng.random(len(batch)))
        return np.where(slips, rng.integers(MOVES, size=len(batch)), careful)

    others = [smaller_deck(deck, 1 + n % (FITTED_POOLS - 1), rng) for n in range(_SMALLER_DECKS)]
    for each in (deck, *others):
        orders = shuffles(each.cards, games if each is deck else games // (3 * len(others)), rng)
        play(player, each, Target.STRAIGHT_FLUSH, orders)
    samples = (np.concatenate(found[pool]) for pool in range(1, FITTED_POOLS + 1))
    return [positions[~kept_out(positions)] for positions in samples]


def fit_shipped_values(tablebase: Tablebase) -> None:
    """Remake both shipped files of weights from the standard deck's `tablebase`.

    Game lengths are fitted first, because the fitted values learn their expected Pools from those.
    """
    rng, deck = np.random.default_rng(1), tablebase.deck
    smaller = [smaller_deck(deck, 1 + n % 5, rng) for n in range(_SMALLER_DECKS)]
    short = [make_deck(remove=f"faces tens {more}") for more in _SHORT_DECKS]
    lengths = fit_lengths(
        [
            (tablebase, deck, _LENGTH_GAMES),
            *((tablebase, each, _LENGTH_GAMES_SMALLER) for each in smaller),
            *((Solver(each).solve(1), each, _LENGTH_GAMES_SHORT) for each in short),
        ],
        rng,
    )
    np.savez(game_length.WEIGHTS, first=lengths.first, second=lengths.second, last=lengths.last)
    fits = []
    for positions in sample_positions(deck, _GAMES, rng):
        fails = tablebase.fails(positions)
        labels = np.array([fails, game_length.expected_pools(positions, fails)])
        fits.append(fit_run_values(positions, labels, _STEPS, rng))
    save_run_values(fitted.WEIGHTS, fits)
