"""A summary of the opening Stacks for a straight flush, from a tablebase.

Openings are sorted into kinds by the most cards that they hold of any one window, which is how a
player would judge them at a glance.
"""

from typing import NamedTuple

import numpy as np

from stackpool.solver.cards import spell
from stackpool.solver.deck import Deck
from stackpool.solver.methods.runs.positions import (
    MASK_BITS,
    WINDOW,
    RunPosition,
    mask_bit,
)
from stackpool.solver.methods.tablebase.lookup import Tablebase
from stackpool.solver.rules import STACK_SIZE


class OpeningKind(NamedTuple):
    """The openings that hold equally many cards of their fullest window."""

    held: int  # The number of those cards.
    share: float  # The chance of being dealt such an opening.
    win: float  # Their mean chance of success.
    best: str  # The cards of the best of them.
    best_win: float
    worst: str
    worst_win: float


def _cards(position: RunPosition, deck: Deck) -> str:
    held = (
        card for card in deck.cards if position["held"][card & 3] & mask_bit(card, deck.ace_low)
    )
    return spell(sorted(set(held), key=lambda card: (card & 3, mask_bit(card, deck.ace_low))))


def opening_kinds(tablebase: Tablebase, deck: Deck) -> list[OpeningKind]:
    """Each kind of opening, with the most held first. Openings that have won are left out."""
    positions, shares = tablebase.openings(deck)
    wins, most = 1 - tablebase.fails(positions), np.zeros(len(positions), np.uint8)
    for window in WINDOW << np.arange(MASK_BITS - STACK_SIZE + 1):
        live = positions["in_play"] & window == window
        held = np.bitwise_count(positions["held"] & window) * live
        most = np.maximum(most, held.max(axis=1))
    kinds = []
    for count in sorted(set(most.tolist()) - {STACK_SIZE}, reverse=True):
        rows = np.flatnonzero(most == count)
        best, worst = rows[wins[rows].argmax()], rows[wins[rows].argmin()]
        kinds.append(
            OpeningKind(
                count,
                float(shares[rows].sum()),
                float(np.average(wins[rows], weights=shares[rows])),
                _cards(positions[best], deck),
                float(wins[best]),
                _cards(positions[worst], deck),
                float(wins[worst]),
            )
        )
    return kinds
