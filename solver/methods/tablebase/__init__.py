"""The tablebase: the straight flush solved whole, with a value for every position of a deck.

The method is backward induction, as for a chess endgame tablebase. The positions after the same
number of Pools make a *layer*. The last layer is solved first, and each earlier one from the layer
after it:

    fail(position) = mean over Pools of the least fail(position after a swap)

A position is made of runs, so read ../runs/positions.py first. The standard deck has 93 million
positions, and an early one has about 100,000 different Pools. That is too many to look up each
swap, so most of this package arranges the same sums for a processor to do many at once. In the
order to read them:

- layers.py says how positions are numbered, and defines *state*, *trio* and *fourth*.
- suits.py lists the states of a suit, and what a Pool can do to each.
- listing.py lists the positions of a layer.
- rows.py lays a solved layer out for quick reading, with the best discard already chosen.
- sums.py adds up Pools from those rows, with the vector instructions in vectors.py.
- siblings.py orders that work so that memory keeps up.
- solving.py drives it all, on several threads, and saves as it goes.
- folder.py writes and checks the files, and lookup.py reads values from them.

strategies/solved.py offers a tablebase as a method. This file has only the checks that a command
makes on a tablebase that the user names.
"""

from stackpool.solver.deck import Deck
from stackpool.solver.deck_words import describe
from stackpool.solver.errors import InputError


def is_served(deck: Deck) -> bool:
    """Whether the deck names a tablebase that holds its positions.

    Raises InputError if the one that it names is missing, unfinished or damaged.
    """
    if not deck.tablebase:
        return False
    from stackpool.solver.methods.tablebase.lookup import open_tablebase  # It loads numba.

    return open_tablebase(deck.tablebase).serves(deck)


def check_tablebase(deck: Deck) -> Deck:
    """Return `deck`, or raise InputError if it names a tablebase that does not serve it.

    A tablebase for the whole game is no error in a shorter one, where the other methods answer.
    """
    if not deck.tablebase:
        return deck
    deck.check_rules("a tablebase")
    if is_served(deck) or is_served(deck.under(max_pools=None)):
        return deck
    from stackpool.solver.methods.tablebase.lookup import open_tablebase

    message = (
        f"The tablebase in {deck.tablebase} is for another deck: "
        f"{describe(open_tablebase(deck.tablebase).deck)}. Make one for this deck, or leave it out."
    )
    raise InputError("tablebase-for-other-deck", "tablebase", message)
