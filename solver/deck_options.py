"""Making a deck from the options that every command and call shares. docs/decks.md lists them."""

from pathlib import Path
from typing import TypedDict, cast

from stackpool.solver.cards import Cards
from stackpool.solver.deck import STANDARD, Deck, Jokers, change, count_cards, count_held
from stackpool.solver.deck_file import read_deck_file
from stackpool.solver.errors import whole_number
from stackpool.solver.files import read_text
from stackpool.solver.knowledge import Knowledge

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
) -> Deck:
    """The deck that the options describe. A string is cards; only a `Path` is read as a file.

    `jokers`, `ace_low`, `missing` and `tablebase` overrule those of a `Deck` or a file.
    """
    base = STANDARD if deck is None else deck
    if isinstance(base, Deck):
        if not (add or remove or seen or tablebase) and (jokers, ace_low, missing) == (None,) * 3:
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
    )
