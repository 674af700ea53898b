"""Swaps and deck corrections in words, the same at the prompt and in a saved game."""

import re
from typing import NamedTuple, cast

from stackpool.solver.cards import JOKER, parse_cards
from stackpool.solver.deck import Deck, Jokers, change
from stackpool.solver.errors import InputError, quote
from stackpool.solver.position import Position, Swap

DECK_KEYS = ("add", "remove", "jokers", "ace-low")

_TAKE = re.compile(r"\b(?:take|took)\b", re.IGNORECASE)
_GIVE = re.compile(r"\b(?:give|gave|discard|drop)\b", re.IGNORECASE)
_FILLER = re.compile(r"\b(?:swap|up|the|for|and|with|to)\b|[-=>:.→]", re.IGNORECASE)
_RULINGS = {"jokers": ("blank", "wild"), "ace-low": ("yes", "no")}


def read_swap(text: str, position: Position) -> Swap:
    """A legal swap: two cards in either order, or as in "give up the 9c, take the 3h"."""
    text = _FILLER.sub(" ", text).strip()
    bare, verbs = re.subn(f"{_TAKE.pattern}|{_GIVE.pattern}", " ", text, flags=re.IGNORECASE)
    cards = parse_cards(bare, "swap")
    if len(cards) != 2:
        message = f"A swap is 2 cards, one given up and one taken, but you gave {len(cards)}."
        raise InputError("bad-count", "swap", message)
    swap, reverse = Swap(*cards), Swap(cards[1], cards[0])

    def fit(swap: Swap) -> int:
        return (swap.discard in position.stack) + (swap.take in position.pool)

    if _TAKE.match(text) if verbs else fit(reverse) > fit(swap):
        swap = reverse
    position.move(swap)
    return swap


def swap_text(swap: Swap) -> str:
    return f"give up {swap.discard}, take {swap.take}"


class Corrections(NamedTuple):
    """A deck part-way through its changes, which need only make sense once all are read."""

    counts: tuple[int, ...]
    jokers: str | None
    ace_low: bool

    @classmethod
    def of(cls, deck: Deck) -> "Corrections":
        return cls(deck.counts, deck.jokers, deck.ace_low)

    def then(self, key: str, text: str) -> "Corrections":
        """One more change. `key` is one of `DECK_KEYS`."""
        if key in _RULINGS:
            if (word := text.lower()) not in _RULINGS[key]:
                message = f"{key} is {' or '.join(_RULINGS[key])}, not {quote(text)}."
                raise InputError("bad-ruling", key, message)
            if key == "jokers":
                return self._replace(jokers=word)
            return self._replace(ace_low=word == "yes")
        if not text:
            raise InputError("bad-count", key, f'Name the cards, as in "{key} 8s".')
        return self._replace(counts=change(self.counts, **{key: text}))

    def deck(self) -> Deck:
        if self.counts[JOKER] and not self.jokers:
            message = 'Say what a joker is first: "jokers blank" or "jokers wild".'
            raise InputError("jokers-unruled", "jokers", message)
        return Deck(self.counts, cast(Jokers | None, self.jokers), self.ace_low)
