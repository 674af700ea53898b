"""Links to the page. After the # come the deck options of `hint`."""

from urllib.parse import SplitResult, urlencode, urlsplit
from urllib.parse import quote as escaped

from stackpool.solver.cards import CARDS
from stackpool.solver.deck import Deck
from stackpool.solver.deck_words import differences
from stackpool.solver.errors import InputError, quote


def _plain(parts: SplitResult) -> str:
    """An address in ASCII, which every QR scanner reads, and with the slash that a folder needs.

    Without that slash the address lies outside the folder, so it would not open offline.
    """
    is_page = parts.path.lower().endswith(("/", ".html", ".htm"))
    whole = parts if is_page else parts._replace(path=f"{parts.path}/")
    return escaped(whole.geturl(), safe="%/:?&=@[]!$'()*+,;")


def page_link(address: str, deck: Deck | None = None) -> str:
    """The page's address, with the deck if the player may be told it.

    It raises `InputError` for any house rule but the most Pools, since the page follows no other.
    """
    try:
        parts = urlsplit(address := address.strip().partition("#")[0])
        parts = parts._replace(netloc=parts.netloc.encode("idna").decode())
    except ValueError:
        parts = None
    if not parts or parts.scheme not in ("http", "https") or not parts.hostname:
        message = (
            f"Give the page's whole address, as in https://example.com/, not {quote(address)}."
        )
        raise InputError("bad-address", "url", message)
    address = _plain(parts)
    if deck is None:
        return address
    deck.check_rules("The page")
    added, removed = (cards.replace(" ", "") for cards in differences(deck))
    options = {
        "add": added,
        "remove": removed,
        "jokers": deck.jokers,
        "ace_low": not deck.ace_low and "false",
        "max_pools": deck.rules.max_pools,
        "missing": deck.missing,
        "count": deck.unknown and deck.real_size,
        "seen": "".join(str(card) * deck.seen[card] for card in CARDS),
    }
    given = {name: value for name, value in options.items() if value}
    return f"{address}#{urlencode(given or {'deck': 'standard'})}"
