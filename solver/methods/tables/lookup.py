"""Reading the values of a position's moves from a table.

This runs compiled for a batch, and as plain Python for a lone hint, which then need not wait for
numba to load. So it keeps to what both can do.
"""

from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import CardArray, CountArray, Floats, Ints
from stackpool.solver.cards import KINDS
from stackpool.solver.compiled.dealing import Dealing
from stackpool.solver.compiled.memo import STAGE_KEYS, Slots, find, scatter
from stackpool.solver.methods.tables.grouping import Grouping
from stackpool.solver.rules import LARGEST_POOL, POOL_SIZE, STACK_SIZE, Goal, wins
from stackpool.solver.shorthand import MAX_CARDS

UNKNOWN = -1.0  # This stands for the chance of failing after a move that the table lacks.

# The key for each number of candidates left and each number of them missing. It is 0 if none is.
CANDIDATE_KEYS = scatter(np.arange((MAX_CARDS + 1) ** 2), 5).reshape(MAX_CARDS + 1, -1)
CANDIDATE_KEYS[:, 0] = 0
# The key for each way of dealing, by the fields of `Dealing`. It is 0 for the written rules.
_DEALINGS = LARGEST_POOL + 1, LARGEST_POOL + 1, 2
DEALING_KEYS = scatter(np.arange(np.prod(_DEALINGS)), 6).reshape(_DEALINGS)
DEALING_KEYS[POOL_SIZE, POOL_SIZE, 0] = 0


class Cards(NamedTuple):
    """One position, card by card."""

    stack: CardArray
    pool: CardArray
    unseen: CountArray  # A count for each kind of card.
    candidates: CountArray  # Likewise. It is read only on a partly known deck.
    pools_left: int


def stage_key(dealing: Dealing, unseen: int, candidates: int, missing: int, pools_left: int) -> int:
    """The part of a position's key that its groups do not give.

    It tells how much junk there is, and how the rest of the game is dealt.
    """
    rules = DEALING_KEYS[dealing.size, dealing.last_size, int(dealing.may_pass)]
    return STAGE_KEYS[unseen, pools_left] + CANDIDATE_KEYS[candidates, missing] + rules  # type: ignore[no-any-return]


def look_up(
    goal: Goal,
    dealing: Dealing,
    grouping: Grouping,
    slots: Slots,
    cards: Cards,
    held: Ints,
    left: Ints,
    fail: Floats,
    pools: Floats,
) -> bool:
    """Fill `fail` and `pools` for each move. Returns False if any of them is UNKNOWN.

    `held` and `left` are room for each group's two indices into `Grouping.keys`.
    """
    group_of, keys, stack, pool = grouping.group_of, grouping.keys, cards.stack, cards.pool
    for group in range(len(keys)):
        held[group] = left[group] = 0
    for place in range(STACK_SIZE):
        held[group_of[stack[place]]] += 1
    unseen = candidates = 0
    for card in range(KINDS):
        left[group_of[card]] += cards.unseen[card]
        unseen += cards.unseen[card]
    for card in range(KINDS if grouping.missing else 0):
        left[group_of[card]] += grouping.steps[group_of[card]] * cards.candidates[card]
        candidates += cards.candidates[card]
    key = stage_key(dealing, unseen, candidates, grouping.missing, cards.pools_left)
    for group in range(len(keys)):
        key += keys[group, held[group], left[group]]

    complete, size = True, len(pool)
    for place in range(STACK_SIZE):
        given, alike = group_of[stack[place]], 0
        while group_of[stack[alike]] != given:
            alike += 1
        if alike < place:  # Giving up either card of one group comes to the same.
            for take in range(size):
                move, same = size * place + take, size * alike + take
                fail[move], pools[move] = fail[same], pools[same]
            continue
        without = keys[given, held[given] - 1, left[given]] - keys[given, held[given], left[given]]
        for take in range(size):
            taken, after, move = group_of[pool[take]], key, size * place + take
            if taken != given:
                now = held[taken]
                after += without + keys[taken, now + 1, left[taken]] - keys[taken, now, left[taken]]
            lost, dealt = value_after(goal, slots, after, cards, place, pool[take])
            fail[move], pools[move] = lost, dealt
            complete = complete and lost != UNKNOWN
    if dealing.may_pass:  # To pass is to swap the first card for itself.
        fail[-1], pools[-1] = value_after(goal, slots, key, cards, 0, stack[0])
        complete = complete and fail[-1] != UNKNOWN
    return complete


def value_after(
    goal: Goal, slots: Slots, key: int, cards: Cards, place: int, card: int
) -> tuple[float, float]:
    """The chance of failing and the Pools once `card` is at `place`, which gives this `key`."""
    slot = slots[find(slots, key)]
    if slot["key"]:
        return slot["fail"], slot["pools"]
    # A table holds no Stack that has won, so only one that is missing needs judging.
    if wins(goal, stack_after(cards.stack, place, card)):
        return 0.0, 0.0
    return UNKNOWN if cards.pools_left else 1.0, 0.0


def stack_after(stack: CardArray, place: int, card: int) -> tuple[int, ...]:
    """The Stack with `card` in place of the one at `place`, in no particular order."""
    a, b, c, d = stack[place - 1], stack[place - 2], stack[place - 3], stack[place - 4]
    return int(card), int(a), int(b), int(c), int(d)
