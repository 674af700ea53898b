"""Deals other than a fresh uniform shuffle: riffled ones, and those with a card added or pulled.

The studies of shuffling and of single cards look for small differences between two ways to deal. So
each makes its second set of deals from its first, changing as little as it can, and effects.py
compares the games in pairs.

`orders` is always games × cards, with the top card first. `draws` are random numbers from 0 up to
1: one for each card in `riffled`, and one for each game elsewhere.
"""

import numpy as np

from stackpool.solver.batch import Batch, CardArray, Floats, Ints
from stackpool.solver.deck import Deck
from stackpool.solver.rules import STACK_SIZE
from stackpool.solver.targets import Target
from stackpool.strategies.simulator import Player, play


def riffled(orders: CardArray, draws: Floats, riffles: int | None) -> CardArray:
    """Return each order after some Gilbert-Shannon-Reeds riffles, or uniformly shuffled if None.

    k riffles are one cut into 2^k packets and one interleaving. Each place's draw picks the packet
    that fills it. On the same draws, more riffles close in on the uniform deal.
    """
    packets = draws if riffles is None else (draws * 2**riffles).astype(np.uint16)
    shuffled = np.empty_like(orders)
    np.put_along_axis(shuffled, packets.argsort(axis=1, kind="stable"), orders, axis=1)
    return shuffled


def gathered(player: Player, deck: Deck, target: Target, orders: CardArray) -> CardArray:
    """Play each order, and return the decks as they are picked up afterwards.

    The last Stack is on top, then come the discards Pool by Pool, and then the cards never dealt.
    """
    piles = orders.copy()

    def swapping(batch: Batch) -> Ints:
        moves = player(batch)
        swapped = moves < STACK_SIZE * batch.pool_size  # The other move is a pass.
        games, (given, taken) = batch.games[swapped], np.divmod(moves[swapped], batch.pool_size)
        taken += STACK_SIZE + batch.discards.shape[1]
        piles[games, given], piles[games, taken] = piles[games, taken], piles[games, given]
        return moves

    play(swapping, deck, target, orders)
    return piles


def with_card(orders: CardArray, card: int, draws: Floats) -> CardArray:
    """Return uniform shuffles of the deck with `card` added.

    The card takes a random place in each order, and the card that was there goes to the bottom.
    """
    longer = np.hstack([orders, np.full((len(orders), 1), card, np.int8)])
    return _swapped_with_last(longer, (draws * longer.shape[1]).astype(np.int64))


def without_card(orders: CardArray, card: int, draws: Floats) -> CardArray:
    """Return uniform shuffles of the deck with one copy of `card` pulled.

    A random copy is taken out of each order, and the bottom card fills its place.
    """
    copies = (orders == card).cumsum(axis=1)
    places = (copies > (draws * copies[:, -1])[:, None]).argmax(axis=1)
    return _swapped_with_last(orders.copy(), places)[:, :-1].copy()


def _swapped_with_last(orders: CardArray, places: Ints) -> CardArray:
    rows = np.arange(len(orders))
    orders[rows, places], orders[:, -1] = orders[:, -1].copy(), orders[rows, places]
    return orders
