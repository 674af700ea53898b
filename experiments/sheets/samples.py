"""Samples of positions, for the search to fit a list of rules to.

A sample holds, for each position, the counts that rules may ask about and the regret of every move.
Both are slow to find and do not depend on the list, so the search can then try thousands of lists
on one sample.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import Batch, Floats, Ints
from stackpool.solver.deck import Deck
from stackpool.strategies.methods import appraise
from stackpool.strategies.sheet.choosing import NO_WIN, first_wins
from stackpool.strategies.sheet.counts import Counts, count_cards
from stackpool.strategies.sheet.rules import RuleList
from stackpool.strategies.simulator import Player, deals, play

# The cost of a Pool to the sheet's search, as a chance. It is a judgement: a tenth of a Pool weighs
# as much as a hundredth of a point.
POOL_COST = 1e-3
# A sample is shared equally among a deck's Pools, but among no more than this many. Few games on a
# long deck reach its late Pools, so their shares would go unused. It is a judgement.
_MOST_SHARES = 12


def regrets(batch: Batch) -> Floats:
    """Return each move's regret, as rows × 25: the chance lost, plus the cost of extra Pools."""
    fail, pools, _ = appraise(batch, "quick", guess=True)
    costs = fail + POOL_COST * pools
    return np.asarray(costs - costs.min(axis=1, keepdims=True))


class Sample(NamedTuple):
    """Positions with no winning swap, as the rules see them."""

    pool_counts: Counts  # A row for each position.
    stack_counts: Counts  # Five rows for each position: one for each card that might be taken.
    regrets: Floats  # Positions × takes × discards, weighted by how often such positions arise.


def _joined(parts: Sequence[Counts]) -> Counts:
    return {name: np.concatenate([counts[name] for counts in parts]) for name in parts[0]}


def sample(
    player: Player, blank: RuleList, deck: Deck, games: int, size: int, rng: np.random.Generator
) -> Sample | None:
    """Return about `size` positions that `player` meets, or None if none leaves a choice.

    `blank` is a list with no rules, which gives the target and says whether discards are tracked.
    Each Pool gets an equal share, since the few games that run late hold all the failures.
    """
    met: list[tuple[Batch, int]] = []

    def watch(batch: Batch) -> Ints:
        rows = np.flatnonzero(first_wins(batch) == NO_WIN)
        if len(rows) and batch.pools_left:  # At the last Pool, only a win matters.
            met.append((batch.rows(rows[: size // min(deck.pools, _MOST_SHARES)]), len(rows)))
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
    if not parts:
        return None
    pools, stacks, weighted_regrets = zip(*parts, strict=True)
    return Sample(_joined(pools), _joined(stacks), np.concatenate(weighted_regrets))
