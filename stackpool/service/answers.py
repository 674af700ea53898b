"""The replies that only the service gives.

Hints and odds are the library's own answers, in strategies/advisor/answers.py. These are built the
same way: `JSON` lists the attributes that are sent, in order, and "schema" stands for the version
of the format.
"""

from dataclasses import dataclass
from typing import Literal

from stackpool.solver.cards import Card, spread
from stackpool.solver.deck import Deck, Jokers
from stackpool.solver.rules import Rules
from stackpool.solver.targets import Target
from stackpool.strategies.advisor.answers import Answer, Hint


@dataclass(frozen=True)
class Problem(Answer):
    """What was wrong with a request: a `code` for programs, the `field` at fault, and a `message`
    for people."""

    JSON = ("code", "field", "message")

    code: str
    field: str
    message: str


@dataclass(frozen=True)
class Failure(Answer):
    """What a batch holds in the place of a hint, for a position that breaks the rules."""

    JSON = ("error",)

    error: Problem


@dataclass(frozen=True)
class Batch(Answer):
    """One reply for each position of a batch, in the order asked."""

    JSON = ("schema", "hints")

    hints: tuple[Hint | Failure, ...]


@dataclass(frozen=True)
class Cards(Answer):
    """The cards that were read from what a person typed."""

    JSON = ("schema", "cards")

    cards: tuple[Card, ...]


@dataclass(frozen=True)
class DeckCards(Answer):
    """A deck as it was read, card by card."""

    JSON = ("schema", "cards", "jokers", "ace_low", "pools", "missing", "seen", "unknown", "rules")

    cards: tuple[Card, ...]
    jokers: Jokers | None
    ace_low: bool
    pools: int
    missing: int
    seen: tuple[Card, ...]
    unknown: int
    rules: Rules

    @classmethod
    def of(cls, deck: Deck) -> "DeckCards":
        rulings, seen = (deck.jokers, deck.ace_low), spread(deck.seen)
        return cls(deck.cards, *rulings, deck.pools, deck.missing, seen, deck.unknown, deck.rules)


@dataclass(frozen=True)
class CheckedPosition(Answer):
    """A position that keeps the rules, in the standard spelling."""

    JSON = ("schema", "target", "stack", "pool", "discards", "forgotten", "deck")

    target: Target
    stack: tuple[Card, ...]
    pool: tuple[Card, ...]
    discards: tuple[Card, ...]
    forgotten: int
    deck: DeckCards


@dataclass(frozen=True)
class Hand(Answer):
    """Whether a Stack wins."""

    JSON = ("schema", "won", "rules")

    won: bool
    rules: Rules


class Ready(Answer):
    """The reply once a deck has been prepared."""

    JSON = ("schema", "status")

    status: Literal["ok"] = "ok"


@dataclass(frozen=True)
class Health(Answer):
    """The number of searches that are running in the slow queue, and waiting for it."""

    JSON = ("schema", "status", "running", "waiting")

    running: int
    waiting: int
    status: Literal["ok"] = "ok"
