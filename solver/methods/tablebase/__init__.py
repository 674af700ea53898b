"""The straight flush solved whole: a value for every position of a deck, layer by layer."""

from stackpool.solver.deck import Deck
from stackpool.solver.deck_words import describe
from stackpool.solver.errors import InputError


def is_served(deck: Deck) -> bool:
    """Whether the deck names a tablebase that holds its positions. An unsound one is an error."""
    if not deck.tablebase:
        return False
    from stackpool.solver.methods.tablebase.lookup import open_tablebase  # it loads numba

    return open_tablebase(deck.tablebase).serves(deck)


def check_tablebase(deck: Deck) -> Deck:
    """Refuse a tablebase that the user named for this deck, if it is for another."""
    if not deck.tablebase or is_served(deck):
        return deck
    from stackpool.solver.methods.tablebase.lookup import open_tablebase

    message = (
        f"The tablebase in {deck.tablebase} is for another deck: "
        f"{describe(open_tablebase(deck.tablebase).deck)}. Make one for this deck, or leave it out."
    )
    raise InputError("tablebase-for-other-deck", "tablebase", message)
