"""Making a deck from the options that every command and call shares. docs/decks.md lists them."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Final, Literal, TypedDict, cast

from stackpool.solver.cards import Cards
from stackpool.solver.deck import STANDARD, Deck, Jokers, change, count_cards, count_held
from stackpool.solver.deck_file import read_deck_file
from stackpool.solver.errors import whole_number
from stackpool.solver.files import read_text
from stackpool.solver.knowledge import Entry, Knowledge
from stackpool.solver.rule_lines import RULE_KINDS, rule_text
from stackpool.solver.rules import RULE_NAMES, WRITTEN, Rules

DeckSource = Deck | Knowledge | Cards | Path | None

# As a value of `max_pools`, this lifts a deck's limit. None cannot, since it means "not given".
NO_LIMIT: Final = "none"
MaxPools = int | Literal["none"] | None


class RuleOptions(TypedDict, total=False):
    """The house rules as keywords. One that is None stays as the deck has it."""

    pool_size: int | None
    max_pools: MaxPools
    may_pass: bool | None
    short_last_pool: bool | None
    or_better: bool | None
    wraparound: bool | None


class DeckOptions(RuleOptions, total=False):
    """The arguments of `make_deck`, for calls that pass them on."""

    deck: DeckSource
    add: Cards
    remove: Cards
    jokers: str | None
    ace_low: bool | None
    missing: int | None
    seen: Cards
    tablebase: str | Path | None


def overruled(rules: Rules, options: Mapping[str, Any]) -> Rules:
    """`rules`, with those that these `RuleOptions` give in their place."""
    given = {name: value for name, value in options.items() if value is not None}
    if given.get("max_pools") == NO_LIMIT:
        given["max_pools"] = None
    return replace(rules, **given)


def rule_entries(options: Mapping[str, Any]) -> list[Entry]:
    """An entry for the record for each house rule that these `RuleOptions` give."""
    rules = overruled(WRITTEN, options)
    given = (kind for kind, name in RULE_KINDS.items() if options.get(name) is not None)
    return [Entry(kind, rule_text(rules, kind)) for kind in given]


def knowledge_of(deck: DeckSource) -> Knowledge:
    """What a source says of a deck. Unlike a `Deck`, this keeps a count and the cards seen."""
    if isinstance(deck, Knowledge):
        return deck
    if isinstance(deck, Deck):
        return Knowledge.of(deck)
    if isinstance(deck, Path):
        return read_deck_file(read_text(deck, "deck"), deck)[-1].known
    return Knowledge() if deck is None else Knowledge(count_cards(deck))


def make_deck(
    deck: DeckSource = None,
    add: Cards = "",
    remove: Cards = "",
    jokers: str | None = None,
    ace_low: bool | None = None,
    missing: int | None = None,
    seen: Cards = "",
    tablebase: str | Path | None = None,
    *,
    pool_size: int | None = None,
    max_pools: MaxPools = None,
    may_pass: bool | None = None,
    short_last_pool: bool | None = None,
    or_better: bool | None = None,
    wraparound: bool | None = None,
) -> Deck:
    """The deck that the options describe. A string is cards; only a `Path` is read as a file.

    `jokers`, `ace_low`, `missing`, `tablebase` and the house rules overrule those of a `Deck` or a
    file, unless they are None.
    """
    base = STANDARD if deck is None else deck
    rules = pool_size, max_pools, may_pass, short_last_pool, or_better, wraparound
    if isinstance(base, Deck):
        overruling = (jokers, ace_low, missing, *rules)
        if not (add or remove or seen or tablebase) and overruling.count(None) == len(overruling):
            return base
        tablebase = tablebase or base.tablebase
    known = knowledge_of(base)
    counts = change(known.cards, add or "", remove or "")
    still_seen = map(min, known.seen, counts)
    pulled = known.missing if missing is None else whole_number(missing, "missing")
    # Unknown cards come from a count, which no option undoes: a card added is one of them.
    counted = sum(known.cards) - known.missing + known.unknown
    unknown = max(0, counted - (sum(counts) - pulled)) if known.unknown else 0
    return Deck(
        counts,
        cast(Jokers | None, known.jokers if jokers is None else str(jokers).strip().lower()),
        known.ace_low if ace_low is None else ace_low,
        pulled,
        tuple(map(max, still_seen, count_held(counts, seen or "", "seen"))),
        Path(tablebase).expanduser().absolute() if tablebase else None,
        unknown,
        overruled(known.rules, dict(zip(RULE_NAMES, rules, strict=True))),
    )
