"""The changed decks that the page is measured on."""

import random

from stackpool.solver.cards import CARDS, JOKER
from stackpool.solver.deck import Deck
from stackpool.solver.deck_options import make_deck

# Short enough to solve, and such that a better hand is often in the way.
AWKWARD = (
    "hearts 2c 5c 9d Td As Qs 7d",
    "2x Ah 2x Kh 3x Qh 2x Jh Th 9h 8h 2c 9s Kd Qc 4d 7h",
    "euchre",
)


def typical_deck(seed: int) -> Deck:
    """Up to six cards pulled and three doubled. One deck in four has jokers."""
    draw = random.Random(seed)
    cards = draw.sample(CARDS[:JOKER], 9)
    jokers = [CARDS[JOKER]] * (0 if seed % 4 else draw.randint(1, 2))
    add, remove = cards[: draw.randint(0, 3)] + jokers, cards[3 : 3 + draw.randint(1, 6)]
    return make_deck(add=add, remove=remove, jokers="wild" if seed % 8 else "blank")
