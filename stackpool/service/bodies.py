"""What each request may hold, as pydantic models.

The models check types, sizes and shapes. The library judges what the values mean, so a mistake gets
the same message here as in Python or at the command line. Their descriptions and examples are
published in /openapi.json.
"""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from stackpool.service.limits import BATCH_SIZE, LIST_LENGTH, TEXT_LENGTH
from stackpool.solver.cards import parse_cards
from stackpool.solver.deck import Deck
from stackpool.solver.deck_options import make_deck
from stackpool.solver.errors import InputError
from stackpool.solver.methods.tablebase import is_served
from stackpool.solver.position import PASS, Position, Swap
from stackpool.solver.rules import LARGEST_POOL, SMALLEST_POOL
from stackpool.solver.shorthand import PRESETS
from stackpool.solver.targets import Target, parse_target


def _whole(value: object) -> object:
    """Turn 4.0 into 4, and leave anything else as it is.

    JSON has one kind of number, and some languages write whole numbers with a decimal point.
    """
    return int(value) if isinstance(value, float) and value.is_integer() else value


Whole = Annotated[int, BeforeValidator(_whole)]
Text = Annotated[str, Field(max_length=TEXT_LENGTH)]
CardList = (
    Text | Annotated[list[Annotated[str, Field(max_length=40)]], Field(max_length=LIST_LENGTH)]
)
TargetName = Annotated[
    Text | Whole,
    Field(description=f"One of {', '.join(map(str, Target))}; 1 to 8; or a usual spelling."),
]

_CARDS = f"cards, as text of up to {TEXT_LENGTH:,} characters or a list of up to {LIST_LENGTH}"
# What each field must be, in the words of an error message. A field not listed is plain text.
EXPECTED = {
    **dict.fromkeys(("deck", "add", "remove", "stack", "pool", "discards"), _CARDS),
    **dict.fromkeys(("seen", "cards"), _CARDS),
    **dict.fromkeys(("forgotten", "missing", "rank", "crystals", "pool_size"), "a whole number"),
    **dict.fromkeys(("ace_low", "may_pass", "short_last_pool"), "true or false"),
    **dict.fromkeys(("or_better", "wraparound"), "true or false"),
    "max_pools": 'a whole number or "none"',
    "target": "a name or a difficulty",
    "task": 'a skill and a number, such as "MECHANIC 10"',
    "hints": "a list of objects",
}

# Two positions, for the examples.
_QUADS = {"target": "four-of-a-kind", "stack": "Kh Ks 2h 9c 4d", "pool": "Kd 4s Qd 8c 8d"}
_ROYAL = {
    "target": 8,
    "stack": ["Ah", "Kh", "Qs", "9c", "4d"],
    "pool": ["Th", "Js", "2d", "3c", "8d"],
    "discards": "2c 5h 6s 7d 9d",
}


def _examples(*bodies: dict[str, Any]) -> ConfigDict:
    """A model's settings, which give it these examples in OpenAPI."""
    return ConfigDict(json_schema_extra={"examples": list(bodies)})


class Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class DeckRequest(Body):
    model_config = _examples({"add": "2xJk", "remove": "twos", "jokers": "wild"})

    deck: CardList | None = Field(
        None,
        description=f"All the cards, or one of {', '.join(PRESETS)}. Never a file. "
        "Default: the server's deck, which is the standard 52 unless it was started with another.",
    )
    add: CardList | None = Field(None, description='Cards to add, such as "As 2xJk".')
    remove: CardList | None = Field(None, description='Cards to remove, such as "9c twos".')
    jokers: Text | None = Field(None, description="blank or wild. A deck with a joker must say.")
    ace_low: bool | None = Field(None, description="false if A-2-3-4-5 is not a straight.")
    missing: Whole | None = Field(None, description="Further cards pulled, nobody knows which.")
    seen: CardList | None = Field(None, description="Cards known not to be among the missing.")
    pool_size: Whole | None = Field(
        None, description=f"House rule: the cards in a Pool, {SMALLEST_POOL} to {LARGEST_POOL}."
    )
    max_pools: Whole | Literal["none"] | None = Field(
        None,
        description="House rule: the attempt fails after this many Pools. "
        '"none" lifts the limit of the server\'s deck.',
    )
    may_pass: bool | None = Field(None, description="House rule: the player may keep the Stack.")
    short_last_pool: bool | None = Field(
        None, description="House rule: the cards left over are dealt as a last Pool."
    )
    or_better: bool | None = Field(None, description="House rule: a better hand wins too.")
    wraparound: bool | None = Field(None, description="House rule: Q-K-A-2-3 is a straight.")

    def chosen_deck(self, default: Deck) -> Deck:
        """The deck that the request describes. `default` is used if it gives no `deck`.

        A request cannot name a tablebase. It gets the server's, if that covers its deck.
        """
        if self.model_fields_set.isdisjoint(_DECK_FIELDS):
            return default
        given = self.model_dump(include=_DECK_FIELDS, exclude_none=True)
        deck = make_deck(given.pop("deck", default), **given, tablebase=default.tablebase)
        return deck if not deck.tablebase or is_served(deck) else replace(deck, tablebase=None)


_DECK_FIELDS = set(DeckRequest.model_fields)


class HandRequest(DeckRequest):
    model_config = _examples({"target": "straight", "stack": "As 2d 3c 4h 5s"})

    target: TargetName
    stack: CardList = Field(description="The five cards held.")


class PositionRequest(HandRequest):
    model_config = _examples(_QUADS, _ROYAL)

    pool: CardList = Field(description="The cards just dealt: five, under the written rules.")
    discards: CardList | None = Field(None, description="The cards discarded so far.")
    forgotten: Whole | None = Field(0, description="Further discards that the player cannot name.")

    def position(self, default: Deck) -> Position:
        """The position described, on the deck `default` if the request gives no `deck`."""
        deck, target = self.chosen_deck(default), parse_target(self.target)
        return Position.parse(
            deck, target, self.stack, self.pool, self.discards or "", self.forgotten or 0
        )


class HintRequest(PositionRequest):
    effort: Text = Field("normal", description="quick, normal or, if the server allows it, deep.")


class GradeRequest(PositionRequest):
    model_config = _examples(_QUADS | {"discard": "2h", "take": "4s"})

    discard: Text | None = Field(description="The Stack card given up, or null for a pass.")
    take: Text | None = Field(description="The Pool card taken, or null for a pass.")

    def swap(self) -> Swap:
        if self.discard is None and self.take is None:
            return PASS
        cards = {name: parse_cards(getattr(self, name) or "", name) for name in Swap._fields}
        for name, found in cards.items():
            if len(found) != 1:
                raise InputError("bad-count", name, f"{name} is one card, not {len(found)}.")
        return Swap(*cards["discard"], *cards["take"])


class BatchRequest(Body):
    model_config = _examples({"hints": [_QUADS, _ROYAL]})

    hints: list[HintRequest] = Field(max_length=BATCH_SIZE)


class OddsRequest(DeckRequest):
    model_config = _examples({"target": "four-of-a-kind"}, {"target": "royal", "remove": "tens"})

    target: TargetName | None = Field(None, description="Default: all eight.")


class TaskRequest(DeckRequest):
    model_config = _examples({"task": "MECHANIC 10", "rank": 4, "crystals": 20})

    task: Text | Whole = Field(description="A skill and a number.")
    rank: Whole = Field(description="The character's rank in the skill.")
    crystals: Whole | None = Field(None, description="Crystals to spend.")


class CardsRequest(Body):
    model_config = _examples({"cards": "10♦, ah 6♠"})

    cards: CardList = Field(description="Cards as a person typed them.")


# Everything in a URL's query is text, so this model is not strict: it reads numbers from text.
class SheetQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    target: Text | None = Field(None, description="Default: all eight.")
    deck: Text | None = None
    add: Text | None = None
    remove: Text | None = None
    jokers: Text | None = None
    ace_low: bool | None = None
    missing: int | None = None
    seen: Text | None = None
    pool_size: int | None = None
    max_pools: int | Literal["none"] | None = None
    may_pass: bool | None = None
    short_last_pool: bool | None = None
    or_better: bool | None = None
    wraparound: bool | None = None

    def chosen_deck(self, default: Deck) -> Deck:
        return DeckRequest(**self.model_dump(exclude={"target"})).chosen_deck(default)
