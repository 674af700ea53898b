"""Straight flush positions: a suit as a set of bits, and the runs in it.

A *mask* is a set of one suit's cards as 13 bits, from the ace (bit 0) to the king (bit 12). The ace
only ever counts low, since ten to ace is a royal flush, which is another target. Two masks describe
a suit: the cards *in play*, which are held or unseen, and the cards *held*.

A *window* is five consecutive cards of a suit. It is *live* while all five are in play and enough
Pools are left to take those that are not held. A card is live if it lies in a live window, and is
junk otherwise. A *run* is an unbroken stretch of live cards, with the held ones marked.

For example, suppose that the 7 and the jack of hearts are discarded, and the 3 and 4 are held. The
live windows are ace to 5 and 2 to 6, so hearts have one run: ace to 6, with its middle two cards
held. The 8, 9, 10, queen and king are junk.

Two runs play alike if they differ only in their suit, their place in it, their direction, or the
order of the cards that all their windows share. Such runs get the same key, so a search solves them
once.
"""

import numpy as np
from numpy.typing import NDArray

from stackpool.solver.batch import CardArray, CountArray, Ints
from stackpool.solver.cards import ACE, JOKER
from stackpool.solver.compiled.kernel import inner, trailing_zeros
from stackpool.solver.compiled.memo import STAGE_KEYS, scatter
from stackpool.solver.compiled.stacks import Stack
from stackpool.solver.deck import Deck

MASK_BITS = 13
WINDOW = 0b11111  # The mask of the lowest window, ace to five.
AMPLE_POOLS = 5  # With this many Pools left, even a window with no card held is within reach.

# A position is a numpy record, so that kernels and Python both read its fields by name.
POSITION = np.dtype(
    [
        ("in_play", np.int64, 4),  # By suit: the mask of its cards in play.
        ("held", np.int64, 4),  # By suit: the mask of its cards held.
        ("unseen", np.int64),  # The number of unseen cards, junk included.
        ("pools_left", np.int64),
    ],
    align=True,
)
RunPosition = np.void  # One such record. To write to it is to write to the array that it is from.
RunPositions = NDArray[np.void]  # An array of them, with one dimension.


def _enough_held() -> Ints:
    held, windows = np.arange(1 << MASK_BITS), np.arange(MASK_BITS - 4)
    inside = np.bitwise_count(held[:, None] >> windows & WINDOW)
    by_pools = [(inside >= 5 - pools) @ (1 << windows) for pools in range(AMPLE_POOLS + 1)]
    return np.array(by_pools, np.int16)


def _canonical_runs() -> Ints:
    canonical = np.zeros(2 << MASK_BITS, np.int64)
    for length in range(5, MASK_BITS + 1):
        places = np.arange(length)
        shared = slice(length - 5, 5)  # The cards in every window. A run of ten or more has none.
        held = np.arange(1 << length)[:, None] >> places & 1
        held[:, shared].sort(axis=1)
        mirrored = held[:, ::-1].copy()
        mirrored[:, shared].sort(axis=1)
        least = np.minimum(held @ (1 << places), mirrored @ (1 << places))
        canonical[1 << length : 2 << length] = least | 1 << length
    return canonical


# By Pools left and mask held: the windows that lack no more cards than there are Pools.
ENOUGH_HELD = _enough_held()
# By a run's code (see `run_codes`): the one code that stands for all the runs that play alike.
CANONICAL_RUNS = _canonical_runs()
# By a run's code: what the run adds to a position's key. Code 0, which is no run, adds nothing.
RUN_KEYS = np.where(CANONICAL_RUNS > 0, scatter(CANONICAL_RUNS, 2), 0)


@inner
def live_windows(in_play: int, held: int, pools_left: int) -> int:
    """A suit's live windows, as a mask with a bit at the lowest card of each."""
    twos = in_play & in_play >> 1  # The cards that start two in a row.
    fives = twos & twos >> 2 & in_play >> 4
    return int(fives & ENOUGH_HELD[min(pools_left, AMPLE_POOLS), held])


@inner
def live_cards(in_play: int, held: int, pools_left: int) -> int:
    """The mask of the cards that lie in any live window."""
    windows = live_windows(in_play, held, pools_left)
    lowest_two = windows | windows << 1
    return lowest_two | lowest_two << 2 | windows << 4


@inner
def run_codes(in_play: int, held: int, pools_left: int) -> tuple[int, int]:
    """The codes of a suit's runs, with 0 for no run. Thirteen cards have room for at most two.

    A run's *code* is its held bits under a leading 1 that shows its length. Six cards with the
    middle two held are 0b1_001100.
    """
    live = live_cards(in_play, held, pools_left)
    if not live:
        return 0, 0
    start = trailing_zeros(live)
    live, held = live >> start, held >> start
    leading_one = ~live & (live + 1)  # The bit just past the first run.
    first = leading_one | held & (leading_one - 1)
    live &= -leading_one  # This leaves only the second run.
    if not live:
        return first, 0
    start = trailing_zeros(live)
    return first, ((live >> start) + 1) | (held & live) >> start


@inner
def suit_key(in_play: int, held: int, pools_left: int) -> int:
    """What a suit adds to a position's key. It is the same for suits whose runs play alike."""
    first, second = run_codes(in_play, held, pools_left)
    return int(RUN_KEYS[first] + RUN_KEYS[second])


@inner
def position_key(position: RunPosition) -> int:
    """A position's key in the memo. It is a sum, so the order of the suits does not matter."""
    key = STAGE_KEYS[position["unseen"], position["pools_left"]]
    for suit in range(4):
        in_play, held = position["in_play"][suit], position["held"][suit]
        key += suit_key(in_play, held, position["pools_left"])
    return int(key)


@inner
def has_won(position: RunPosition) -> bool:
    """Whether a whole window is held: that is, whether one would be live with no Pools left."""
    windows = 0
    for suit in range(4):
        windows |= live_windows(position["in_play"][suit], position["held"][suit], 0)
    return windows != 0


@inner
def mask_bit(card: int, ace_low: bool) -> int:
    """A card's bit in its suit's mask. It is 0 for a joker, and for an ace that may not be low."""
    if card == JOKER:
        return 0
    return int(ace_low) if card >> 2 == ACE else 2 << (card >> 2)


@inner
def write_position(
    stack: Stack | CardArray,
    unseen: CountArray,
    pools_left: int,
    ace_low: bool,
    position: RunPosition,
) -> None:
    """Fill `position` from a Stack and the count of each card that is `unseen` (53)."""
    for suit in range(4):
        position["in_play"][suit] = position["held"][suit] = 0
    position["unseen"] = 0
    for card in range(len(unseen)):
        if unseen[card]:
            position["in_play"][card & 3] |= mask_bit(card, ace_low)
            position["unseen"] += unseen[card]
    for held in stack:
        position["in_play"][held & 3] |= mask_bit(held, ace_low)
        position["held"][held & 3] |= mask_bit(held, ace_low)
    position["pools_left"] = pools_left


def deck_masks(deck: Deck) -> Ints:
    """For each of the four suits, the mask of the cards that a deck holds."""
    masks = np.zeros(4, np.int64)
    for card in deck.cards:
        masks[card & 3] |= mask_bit(card, deck.ace_low)
    return masks
