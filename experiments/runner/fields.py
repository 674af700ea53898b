"""Types for the keys that many kinds of config share: targets, decks and strategies.

The types are at the foot of the file. A kind uses one as an annotation, as in `targets: Targets`,
and pydantic then calls the function above that turns what was written into the real objects.
"""

import re
from collections.abc import Container, Sequence
from itertools import product
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import (
    AfterValidator,
    Field,
    GetPydanticSchema,
    PlainValidator,
    StrictBool,
    ValidationInfo,
)
from pydantic_core.core_schema import with_info_plain_validator_function

from stackpool.experiments.names import NamedStrategy, Written, make_strategy
from stackpool.experiments.runner.config import Keys, Whole, as_list, checked, inputs_of
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.deck_options import make_deck
from stackpool.solver.deck_words import describe
from stackpool.solver.errors import quote
from stackpool.solver.methods.tablebase import check_tablebase
from stackpool.solver.rules import RULE_NAMES, Rules
from stackpool.solver.targets import Target, parse_target


class NamedDeck(NamedTuple):
    """A deck, with the name that reports give it."""

    name: str
    deck: Deck


STANDARD_DECK = NamedDeck("standard", STANDARD)


class _DeckKeys(Keys):
    """A deck that is written as a table. docs/decks.md explains the keys."""

    name: str = ""
    deck: str | list[str] | None = None
    file: str | None = None
    add: str | list[str] = ""
    remove: str | list[str] = ""
    jokers: str | None = None
    ace_low: StrictBool | None = None
    missing: Whole | None = None
    seen: str | list[str] = ""
    tablebase: str | None = None
    pool_size: Whole | None = None
    max_pools: Whole | Literal["none"] | None = None
    may_pass: StrictBool | None = None
    short_last_pool: StrictBool | None = None
    or_better: StrictBool | None = None
    wraparound: StrictBool | None = None


def no_repeats(names: Sequence[object], advice: str = "") -> None:
    """Raise ValueError if a name occurs twice. `advice` is added to the message."""
    for place, name in enumerate(names):
        if name in names[:place]:
            raise ValueError(f"{quote(str(name))} is listed twice.{advice}")


def _targets(value: object) -> tuple[Target, ...]:
    listed = as_list(value)
    targets = tuple(Target) if listed == ["all"] else tuple(map(parse_target, listed))
    no_repeats(targets)
    return targets


def _deck(
    value: object, info: ValidationInfo, for_event: bool = False, varied: Container[str] = ()
) -> NamedDeck:
    """The deck for a preset's name, some cards, or a table of `_DeckKeys`.

    If it has no name, one is made from its changes, such as "standard less 9c". A name that
    it has gains the house rules that are `varied` by a list. A deck that has unknown cards is
    refused, since they cannot be dealt, and so is one that its own tablebase does not serve. A deck
    `for_event` may have unknown cards, and its tablebase is checked once its rules are known.
    """
    if isinstance(value, str) and re.search(r"\.[a-zA-Z]+$", value):
        raise ValueError(f"A string is cards. Name a deck file as {{ file = {quote(value)} }}.")
    table = value if isinstance(value, dict) else {} if value is STANDARD_DECK else {"deck": value}
    for rule in RULE_NAMES:
        if isinstance(table.get(rule), list):
            raise ValueError(f"Give one value for {rule}. Only a list of decks can make a grid.")
    inputs = inputs_of(info)
    keys = checked(_DeckKeys, table, inputs)
    if keys.deck and keys.file:
        raise ValueError("Give deck or file, not both.")
    file = inputs.use(keys.file, later=False) if keys.file else None
    options = keys.model_dump(exclude={"name", "deck", "file", "tablebase"})
    deck = make_deck(file or keys.deck, tablebase=inputs.use_tablebase(keys.tablebase), **options)
    if not for_event:
        deck.check_identified("an experiment")
    if not keys.tablebase:
        inputs.default_tablebase_decks.append(deck)
    elif not for_event:
        check_tablebase(deck)
    base, add, remove, seen = (
        cards if isinstance(cards, str) else " ".join(cards)
        for cards in (
            file.stem if file else keys.deck or "standard",
            keys.add,
            keys.remove,
            keys.seen,
        )
    )
    parts = (
        base,
        add and f"plus {add}",
        remove and f"less {remove}",
        f"less {keys.missing} unknown" if keys.missing else "",
        seen and f"({seen} seen)",
        keys.jokers and f"({keys.jokers} jokers)",
        "(no ace low)" if keys.ace_low is False else "",
    )
    name = keys.name or " ".join(filter(None, parts))
    named_rules = {r: v for r, v in deck.rules.changes.items() if r in varied or not keys.name}
    if named_rules:
        name += f" ({', '.join(Rules(**named_rules).words)})"
    if not deck.is_standard:
        inputs.decks.append(f'Deck "{name}": {describe(deck)}.')
    return NamedDeck(name, deck)


def _grid(value: object, info: ValidationInfo) -> list[NamedDeck]:
    """One deck for each combination of the values that a table lists for its house rules."""
    if not isinstance(value, dict):
        return [_deck(value, info)]
    choices = {key: as_list(values) for key, values in value.items() if key in RULE_NAMES}
    varied = [rule for rule, values in choices.items() if len(values) > 1]
    tables = (value | dict(zip(choices, each, strict=True)) for each in product(*choices.values()))
    return [_deck(table, info, varied=varied) for table in tables]


def _decks(value: object, info: ValidationInfo) -> tuple[NamedDeck, ...]:
    decks = tuple(deck for each in as_list(value) for deck in _grid(each, info))
    no_repeats([deck.name for deck in decks], " Give each deck its own name.")
    return decks


def known(deck: NamedDeck) -> NamedDeck:
    """The same deck. Raises ValueError if it has missing cards."""
    if deck.deck.missing:
        raise ValueError(
            f"This study needs the cards of {quote(deck.name)}. Use remove, not missing."
        )
    return deck


def _strategies(value: object, info: ValidationInfo) -> tuple[NamedStrategy, ...]:
    """The strategies for a list of names and tables.

    A table gives one strategy for each combination of its parameters' values. The label shows all
    the parameters or, if the table has a `label` of its own, only those that vary.
    """
    strategies = []
    for entry in as_list(value):
        table: dict[str, Any] = dict(entry) if isinstance(entry, dict) else {"name": entry}
        if "name" not in table:
            raise ValueError(f"{quote(entry)} needs a name.")
        name, label = table.pop("name"), table.pop("label", None)
        name = str(name).strip() if ":" in str(name) else str(name).strip().lower()
        choices = {key: as_list(values) for key, values in table.items()}
        varied = [key for key, values in choices.items() if len(values) > 1]
        for values in product(*choices.values()):
            parameters = dict(zip(choices, values, strict=True))
            shown = {key: parameters[key] for key in (varied if label else parameters)}
            strategy = make_strategy(name, parameters, inputs_of(info))
            written = Written(name, parameters)
            strategies.append(NamedStrategy(str(label or name), shown, strategy, written))
    no_repeats([strategy.label for strategy in strategies], " Give each its own label.")
    return tuple(strategies)


# The lambda hides a second parameter, to which pydantic would pass its own context.
OneTarget = Annotated[Target, PlainValidator(lambda value: parse_target(value))]
Targets = Annotated[tuple[Target, ...], PlainValidator(_targets)]
# A kind's default deck is validated too, since that is what gives it the config's tablebase.
OneDeck = Annotated[NamedDeck, PlainValidator(_deck), Field(validate_default=True)]
# A character's deck. It may have unknown cards: those that a count shows and nobody has identified.
CountedDeck = Annotated[
    NamedDeck,
    PlainValidator(lambda value, info: _deck(value, info, for_event=True)),
    Field(validate_default=True),
]
KnownDeck = Annotated[OneDeck, AfterValidator(known)]  # As OneDeck, but with no missing cards.
Decks = Annotated[tuple[NamedDeck, ...], PlainValidator(_decks), Field(validate_default=True)]
Strategies = Annotated[
    tuple[NamedStrategy, ...],
    # PlainValidator would also build a check for `Strategy`, which a protocol does not allow.
    GetPydanticSchema(lambda *_: with_info_plain_validator_function(_strategies)),
]
