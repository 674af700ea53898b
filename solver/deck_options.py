"""Making a deck from the options that every command and call shares. docs/decks.md lists them."""

from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict, cast

from stackpool.solver.cards import Cards
from stackpool.solver.deck import STANDARD, Deck, Jokers, change, count_cards, count_held
from stackpool.solver.deck_file import read_deck_file
from stackpool.solver.errors import whole_number
from stackpool.solver.files import read_text
from stackpool.solver.knowledge import Knowledge
from stackpool.solver.rules import RULE_NAMES

DeckSource = Deck | Knowledge | Cards | Path | None


class DeckOptions(TypedDict, total=False):
    """The arguments of `make_deck`, for calls that pass them on."""

    deck: DeckSource
    add: Cards
    remove: Cards
    jokers: str | None
    ace_low: bool | None
    missing: int | None
    seen: Cards
    tablebase: str | Path | None
    pool_size: int | None
    max_pools: int | None
    may_pass: bool | None
    short_last_pool: bool | None
    or_better: bool | None
    wraparound: bool | None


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
    max_pools: int | None = None,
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
    given = zip(RULE_NAMES, rules, strict=True)
    new_rules: dict[str, Any] = {name: rule for name, rule in given if rule is not None}
    return Deck(
        counts,
        cast(Jokers | None, known.jokers if jokers is None else str(jokers).strip().lower()),
        known.ace_low if ace_low is None else ace_low,
        pulled,
        tuple(map(max, still_seen, count_held(counts, seen or "", "seen"))),
        Path(tablebase).expanduser().absolute() if tablebase else None,
        unknown,
        replace(known.rules, **new_rules),
    )
