"""The answers that only the service gives."""

from dataclasses import dataclass
from typing import Literal

from stackpool.page.deck_cards import DeckCards
from stackpool.solver.cards import Card
from stackpool.solver.targets import Target
from stackpool.strategies.advisor.answers import Answer, Hint


@dataclass(frozen=True)
class Problem(Answer):
    JSON = ("code", "field", "message")

    code: str
    field: str
    message: str


@dataclass(frozen=True)
class Failure(Answer):
    JSON = ("error",)

    error: Problem


@dataclass(frozen=True)
class Batch(Answer):
    JSON = ("schema", "hints")

    hints: tuple[Hint | Failure, ...]


@dataclass(frozen=True)
class Cards(Answer):
    JSON = ("schema", "cards")

    cards: tuple[Card, ...]


@dataclass(frozen=True)
class CheckedPosition(Answer):
    JSON = ("schema", "target", "stack", "pool", "discards", "forgotten", "deck")

    target: Target
    stack: tuple[Card, ...]
    pool: tuple[Card, ...]
    discards: tuple[Card, ...]
    forgotten: int
    deck: DeckCards


@dataclass(frozen=True)
class Hand(Answer):
    JSON = ("schema", "won")

    won: bool


class Ready(Answer):
    JSON = ("schema", "status")

    status: Literal["ok"] = "ok"


@dataclass(frozen=True)
class Health(Answer):
    JSON = ("schema", "status", "running", "waiting")

    running: int
    waiting: int
    status: Literal["ok"] = "ok"
