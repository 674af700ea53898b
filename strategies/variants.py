"""Which player an estimate rests on under house rules, and the sentence that says so.

This is apart from estimates/, so that an answer can be worded without loading numba.
"""

from typing import Literal

from stackpool.solver.deck import Deck, Twist
from stackpool.solver.methods import VARIANT_TWISTS
from stackpool.solver.rules import POOL_SIZE


def changes_play(deck: Deck) -> bool:
    """Whether the deck's house rules do more than shorten the game."""
    return bool(deck.twists & VARIANT_TWISTS)


def estimating_player(deck: Deck) -> Literal["learned", "counting"]:
    """The name of the better player for this deck's rules.

    Small Pools make long games with few copies of each card, which the networks never trained on.
    With Pools of two, `learned` loses about 8 points at four of a kind, and `counting` under 1.
    """
    return "counting" if deck.rules.pool_size < POOL_SIZE else "learned"


def estimate_note(deck: Deck) -> str | None:
    """What an estimate on this deck rests on, or None if no house rule touches its games."""
    if not (changes_play(deck) or Twist.MAX_POOLS in deck.twists):
        return None
    return (
        f"Under these house rules an estimate rests on games of the {estimating_player(deck)} "
        "player, and its interval leaves room for better play."
    )
