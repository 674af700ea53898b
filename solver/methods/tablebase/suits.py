"""Every state that a suit of a deck can reach, and what a Pool can do to it.

This is the only part of the solve that looks at single cards. It goes through every way that a
suit's cards can be held, unseen or discarded, and gives one state number to all those whose runs
play alike. Everything later works on those numbers, through the arrays in `Suits`.

A *draw* is the live cards that a Pool has from one suit. All that matters about it is the state
that it leaves if none of its cards is taken, and the state that each take leaves. Draws that agree
in those are merged. A draw that holds an out is a win, adds nothing to a fail, and is left out.

Here a window counts as live however few Pools are left, so that all layers share the same states.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stackpool.solver.batch import Flags, Ints
from stackpool.solver.compiled.kernel import bit_count, in_place_kernel, inner
from stackpool.solver.methods.runs.positions import (
    AMPLE_POOLS,
    MASK_BITS,
    live_cards,
    live_windows,
    suit_key,
)
from stackpool.solver.methods.tablebase.layers import (
    MOST_HELD,
    TERNARY,
    TERNARY_CODES,
    WON_STATE,
    Counts,
    Shorts,
)
from stackpool.solver.rules import POOL_SIZE

NEVER = 99  # The discards needed to reach a state that a suit cannot reach: more than any deck has.
SIZES = POOL_SIZE + 1  # The number of sizes of draw, from no card to a whole Pool.

Records = NDArray[Any]
Draw = Any  # One record of _DRAW.
_DRAW = np.dtype(
    [
        ("state", np.uint16),  # The state that it is drawn from.
        ("size", np.uint16),  # Its number of cards.
        ("after", np.uint16),  # The state that it leaves if none of them is taken.
        ("ways", np.uint16),  # The number of sets of cards that it stands for.
        ("take_count", np.uint16),  # Its number of different takes.
        # The state that each take leaves, in rising order. Unused places repeat `after`.
        ("takes", np.uint16, POOL_SIZE),
        # For each take: which of that state's held cards, counting from 0, is the one taken.
        ("taken_cards", np.uint16, POOL_SIZE),
    ],
    align=True,
)


class Suits(NamedTuple):
    """What the solve needs to know of a deck's suits."""

    held: Counts  # By state: its live cards that are held.
    unseen: Counts  # By state: its live cards that are unseen.
    has_runs: Flags  # By suit of the deck: whether it holds any straight flush.
    fewest_discards: Counts  # States × 4: what each suit of the deck must lose to be in that state.
    without: Shorts  # States × MOST_HELD: the state that is left by giving up each held card.
    draws: Records  # Every _DRAW, in order of size and then of state.
    draw_starts: Ints  # SIZES × (states + 1): the first draw of that size from that state.
    # The numbers of the draws from states that can be a trio's third, in order of `after`.
    third_draws: Ints


@in_place_kernel
def _list_arrangements(deck_masks: Ints, keys: Ints, in_plays: Ints, helds: Ints) -> int:
    """List each way that the cards of any suit of the deck can lie, short of a win.

    Fills in its key, its mask in play and its mask held, and returns how many there are.
    """
    count = 0
    for in_play in range(1 << MASK_BITS):
        possible = False
        for mask in deck_masks:
            possible |= in_play & ~mask == 0
        held, more = in_play, possible
        while more:  # `held` goes through every subset of `in_play`.
            if bit_count(held) <= MOST_HELD and not live_windows(in_play, held, 0):
                keys[count] = suit_key(in_play, held, AMPLE_POOLS)
                in_plays[count], helds[count] = in_play, held
                count += 1
            more, held = held != 0, (held - 1) & in_play
    return count


@inner
def _state(state_of: Shorts, in_play: int, held: int) -> int:
    return int(state_of[TERNARY[in_play] + TERNARY[held]])


@inner
def _write_draw(state_of: Shorts, live: int, held: int, cards: int, draw: Draw) -> bool:
    """Fill in what drawing the mask `cards` can lead to. Returns False if it holds an out."""
    after, takes = _state(state_of, live ^ cards, held), draw["takes"]
    for place in range(POOL_SIZE):
        takes[place] = after
    count, untried = 0, cards
    while untried:
        card = untried & -untried
        untried ^= card
        take = _state(state_of, live ^ cards | card, held | card)
        if take == WON_STATE:
            return False
        new = take != after
        for place in range(count):
            new &= take != takes[place]
        if new:
            for place in range(count):  # This is an insertion sort.
                takes[place], take = min(take, takes[place]), max(take, takes[place])
            takes[count] = take
            count += 1
    draw["after"], draw["ways"], draw["take_count"] = after, 0, count
    return True


@inner
def _same_choices(one: Draw, other: Draw) -> bool:
    if one["after"] != other["after"]:
        return False
    same = True
    for place in range(POOL_SIZE):
        same &= one["takes"][place] == other["takes"][place]
    return same


@in_place_kernel
def _list_draws(
    state_of: Shorts, lives: Ints, helds: Ints, draw_starts: Ints, draws: Records
) -> None:
    """Fill `draws`, except for their `taken_cards`, and `draw_starts`.

    `lives` and `helds` give, by state, the masks of the live and held cards of one example of it.
    """
    count = 0
    for size in range(SIZES):
        for state in range(len(lives)):
            live, held, draw_starts[size, state] = lives[state], helds[state], count
            unseen = live ^ held
            # A state that holds six cards exists only during a swap, so no Pool is dealt to it.
            cards, more = unseen, bit_count(held) < MOST_HELD
            while more:  # `cards` goes through every subset of `unseen`.
                draw = draws[count]
                if bit_count(cards) == size and _write_draw(state_of, live, held, cards, draw):
                    draw["state"], draw["size"] = state, size
                    same = draw_starts[size, state]
                    while not _same_choices(draws[same], draw):  # At worst it finds itself.
                        same += 1
                    draws[same]["ways"] += 1
                    count += same == count
                more, cards = cards != 0, (cards - 1) & unseen
        draw_starts[size, -1] = count


def _number_states(deck_masks: Ints) -> tuple[Shorts, Ints, Ints, Counts]:
    """Find the states of a deck's suits, and put them in order. Stored files rely on this order.

    Returns the state for each ternary code; then, by state, the masks of the live and of the held
    cards of one example of it; and `Suits.fewest_discards`.
    """
    keys, in_play, held = arrangements = np.empty((3, TERNARY_CODES), np.int64)
    keys, in_play, held = arrangements[:, : _list_arrangements(deck_masks, keys, in_play, held)]
    _, example, key_number = np.unique(keys, return_index=True, return_inverse=True)
    lives = np.array([live_cards(cards, 0, AMPLE_POOLS) for cards in in_play[example].tolist()])
    helds = held[example] & lives
    fewest_discards = np.full((len(example), 4), NEVER, np.int8)
    for suit, mask in enumerate(deck_masks):
        possible = in_play & ~mask == 0
        discards = np.bitwise_count(mask ^ in_play[possible]).astype(np.int8)
        np.minimum.at(fewest_discards[:, suit], key_number[possible], discards)
    held_counts, unseen_counts = np.bitwise_count([helds, lives ^ helds]).astype(np.int8)
    # The last of these sorts first. Fewest cards held is the order that layers.py needs. The next
    # two put the states that one layer uses close together in memory, and the rest settle ties.
    order = np.lexsort((helds, lives, -unseen_counts, fewest_discards.min(axis=1), held_counts))
    state_of = np.full(TERNARY_CODES, WON_STATE, np.uint16)
    state_of[TERNARY[in_play] + TERNARY[held]] = np.argsort(order)[key_number]
    return state_of, lives[order], helds[order], fewest_discards[order]


def describe_suits(deck_masks: Ints) -> tuple[Suits, Shorts]:
    """The `Suits` of a deck with these four masks, and the state for each ternary code."""
    state_of, lives, helds, fewest_discards = _number_states(deck_masks)
    held, unseen = np.bitwise_count([helds, lives ^ helds]).astype(np.int8)
    has_runs = np.array([live_cards(mask, 0, AMPLE_POOLS) > 0 for mask in deck_masks.tolist()])

    without, untried = np.empty((len(lives), MOST_HELD), np.uint16), helds
    for column in without.T:
        card, untried = untried & -untried, untried & (untried - 1)
        column[:] = state_of[TERNARY[lives ^ card] + TERNARY[helds ^ card]]

    draw_starts = np.empty((SIZES, len(lives) + 1), np.int64)
    draws = np.empty(np.sum(1 << unseen.astype(np.int64)) + 1, _DRAW)  # Room for every subset.
    _list_draws(state_of, lives, helds, draw_starts, draws)
    draws = draws[: draw_starts[-1, -1]].copy()
    # The card taken is one whose discard would undo the take.
    draws["taken_cards"] = (without[draws["takes"]] == draws["after"][:, None, None]).argmax(axis=2)

    # Before a take, a third state holds at most two cards, since the fourth holds as many.
    thirds = np.flatnonzero(held[draws["state"]] <= 2)
    thirds = thirds[np.lexsort((draws["takes"][thirds, 0], draws["after"][thirds]))]
    suits = Suits(held, unseen, has_runs, fewest_discards, without, draws, draw_starts, thirds)
    return suits, state_of
