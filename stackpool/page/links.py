"""Links to the page. After the # come the deck options of `hint`."""

from urllib.parse import urlencode, urlsplit

from stackpool.solver.cards import CARDS
from stackpool.solver.deck import Deck
from stackpool.solver.deck_words import differences
from stackpool.solver.errors import InputError, quote


def page_link(address: str, deck: Deck | None = None) -> str:
    """The page's address, with the deck if the player may be told it."""
    try:
        parts = urlsplit(address := address.strip().partition("#")[0])
    except ValueError:
        parts = None
    if not parts or parts.scheme not in ("http", "https") or not parts.hostname:
        message = (
            f"Give the page's whole address, as in https://example.com/, not {quote(address)}."
        )
        raise InputError("bad-address", "url", message)
    if deck is None:
        return address
    added, removed = (cards.replace(" ", "") for cards in differences(deck))
    options = {
        "add": added,
        "remove": removed,
        "jokers": deck.jokers,
        "ace_low": not deck.ace_low and "false",
        "missing": deck.missing,
        "seen": "".join(str(card) * deck.seen[card] for card in CARDS),
    }
    given = {name: value for name, value in options.items() if value}
    return f"{address}#{urlencode(given or {'deck': 'standard'})}"
