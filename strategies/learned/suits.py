"""Seeing a better hand coming.

Where most cards are of one suit, two pair, three of a kind and the straight each need a card of
another suit, or they are a flush and do not count. Such a card is called *off-suit* here.
"""

import numpy as np

from stackpool.solver.batch import Batch, CardArray, Flags, Floats, Ints
from stackpool.solver.cards import JOKER, KINDS, RANKS, SUITS
from stackpool.solver.compiled.kernel import inner
from stackpool.solver.compiled.stacks import Stack
from stackpool.strategies.learned.patterns import Patterns, Supply

# With less than this share of the cards in play in any one suit, a flush is easily avoided. It is a
# judgement, and the shipped networks were trained with it.
_SAFE_SHARE = 0.4
_SUITS = len(SUITS)


def could_flush(batch: Batch) -> Flags:
    """Rows × 52: whether each card's suit has three ranks in play.

    Five cards of only two ranks are a full house or better, and so never a flush.
    """
    in_play = batch.in_play()
    ranks = np.count_nonzero(in_play[:, :JOKER].reshape(-1, len(RANKS), _SUITS), axis=1)
    return np.tile(ranks + batch.goal.wild * in_play[:, JOKER:] >= 3, len(RANKS))


@inner
def commonest_suit(
    patterns: Patterns,
    supply: Supply,
    stack: CardArray,
    pool: CardArray,
    unseen: Ints,
    in_play: Ints,
) -> tuple[int, float]:
    """The commonest suit that could spoil the hand, and its *threat*, from 0 to 1.

    `unseen` is the slices of each card. This fills in `supply.off_suit`, and uses `in_play` for
    the slices of each card on the table or unseen.
    """
    total = most = commonest = 0
    for card in range(KINDS):
        in_play[card], supply.off_suit[card] = unseen[card], 0
    for place in range(len(stack)):
        in_play[stack[place]] += supply.slices
        in_play[pool[place]] += supply.slices
    for suit in range(_SUITS):
        size = copies = 0
        for card in range(suit, JOKER, _SUITS):
            size, copies = size + in_play[card], max(copies, in_play[card])
        total += size
        if size > most and copies > (patterns.flush_copies - 1) * supply.slices:
            most, commonest = size, suit
    for card in range(KINDS):
        if card == JOKER or card & 3 != commonest:
            supply.off_suit[patterns.group_of[card]] += unseen[card]
    threat = (most / (total + in_play[JOKER]) - _SAFE_SHARE) / (1 - _SAFE_SHARE)
    return commonest, threat if threat > 0 else 0.0


@inner
def find_rescues(patterns: Patterns, supply: Supply, rescues: Floats) -> None:
    """For each pattern, write the chance that an off-suit card which it could use comes in time."""
    for pattern in range(len(rescues)):
        slices = 0
        for group in range(KINDS):
            # Where groups are alike, any off-suit card will do as the hand's odd card.
            if patterns.alike or patterns.using[group] >> pattern & 1:
                slices += supply.off_suit[group]
        rescues[pattern] = supply.in_time[slices]


@inner
def off_suit_held(
    patterns: Patterns, supply: Supply, stack: Stack, suit: int
) -> tuple[int, int, int, int]:
    """What a Stack holds outside `suit`.

    Returns the set of patterns that this keeps from being a flush, the number of such cards, and
    among their groups the most cards held and the most slices unseen.
    """
    safe = cards = held = left = 0
    for card in stack:
        if card == JOKER or card & 3 != suit:
            group = patterns.group_of[card]
            safe |= -1 if patterns.alike else patterns.using[group]
            cards += 1
            held, left = max(held, supply.held[group]), max(left, supply.left[group])
    return safe, cards, held, left
