"""A deck as the page and the service exchange it in JSON."""

from dataclasses import dataclass

from stackpool.solver.cards import CARDS, Card
from stackpool.solver.deck import Deck, Jokers
from stackpool.strategies.advisor.answers import Answer


@dataclass(frozen=True)
class DeckCards(Answer):
    JSON = ("schema", "cards", "jokers", "ace_low", "pools", "missing", "seen")

    cards: tuple[Card, ...]
    jokers: Jokers | None
    ace_low: bool
    pools: int
    missing: int
    seen: tuple[Card, ...]

    @classmethod
    def of(cls, deck: Deck) -> "DeckCards":
        seen = tuple(card for card in CARDS for _ in range(deck.seen[card]))
        return cls(deck.cards, deck.jokers, deck.ace_low, deck.pools, deck.missing, seen)
