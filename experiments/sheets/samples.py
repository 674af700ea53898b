"""Samples of positions, with what each move costs beside the best one."""

from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import Batch, Floats, Ints
from stackpool.solver.deck import Deck
from stackpool.strategies.methods import appraise
from stackpool.strategies.sheet.kernels import NO_WIN, Counts, count_cards, winning_moves
from stackpool.strategies.sheet.rules import RuleList
from stackpool.strategies.simulator import Player, deals, play

# The cost of a Pool to the sheet's search, as a chance. It is a judgement: a tenth of a Pool weighs
# as much as a hundredth of a point.
POOL_COST = 1e-3


def regrets(batch: Batch) -> Floats:
    """Rows × 25: what each move costs beside the best one, in chance and Pools together."""
    fail, pools, _ = appraise(batch, "quick", guess=True)
    costs = fail + POOL_COST * pools
    return np.asarray(costs - costs.min(axis=1, keepdims=True))


class Sample(NamedTuple):
    """Positions with no winning swap, as the rules see them."""

    pool_counts: Counts  # A row for each position.
    stack_counts: Counts  # Five rows for each position: one for each card that might be taken.
    regrets: Floats  # Positions × takes × discards, weighted by how often such positions arise.


def sample(
    player: Player, blank: RuleList, deck: Deck, games: int, size: int, rng: np.random.Generator
) -> Sample | None:
    """About `size` positions that `player` meets, or None if none leaves a choice.

    Each Pool gets an equal share, since the few games that run late hold all the failures.
    """
    met: list[tuple[Batch, int]] = []

    def watch(batch: Batch) -> Ints:
        rows = np.flatnonzero(winning_moves(batch) == NO_WIN)
        if len(rows) and batch.pools_left:  # At the last Pool, only a win matters.
            met.append((batch.rows(rows[: size // min(deck.pools, 12)]), len(rows)))
        return player(batch)

    play(watch, deck, blank.target, deals(deck, games, rng))
    parts = []
    for batch, count in met:
        by_move = regrets(batch)
        weighted = by_move.reshape(-1, 5, 5).transpose(0, 2, 1) * count / len(batch)
        if len(matters := np.flatnonzero(weighted.any(axis=(1, 2)))):
            seen = blank.view(batch.rows(matters))
            each_take = seen.rows(np.arange(len(seen)).repeat(5))
            stack_counts = count_cards(each_take, np.arange(len(each_take)) % 5)
            parts.append((count_cards(seen), stack_counts, weighted[matters]))
    return Sample(*map(np.concatenate, zip(*parts, strict=True))) if parts else None
