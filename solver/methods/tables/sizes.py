"""Sizing a table before any of it is solved, to decide whether it is small enough.

Both measures multiply generating functions: an array holds the number of ways to have each total
of cards held and unseen, and each group shifts it by what that group may add.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import product

import numpy as np

from stackpool.solver.batch import Floats, Ints
from stackpool.solver.methods.tables.grouping import Grouping
from stackpool.solver.rules import POOL_SIZE, STACK_SIZE


def by_group(grouping: Grouping, counts: Sequence[int]) -> Ints:
    """A count for each kind of card, added up for each group."""
    return np.bincount(grouping.group_of, counts, len(grouping.kinds)).astype(np.int64)


def count_positions(
    grouping: Grouping, counts: Sequence[int], unseen: int, pools: int, pool_size: int = POOL_SIZE
) -> float:
    """The positions that these cards allow, from `unseen` cards and `pools` Pools left onward."""
    sizes = by_group(grouping, counts)
    spare = np.minimum(sizes, grouping.least - 1)  # This is the most that a group keeps as junk.
    # This counts the groups that are not junk, by their cards held, their cards unseen, and the
    # room for junk that they take away. A position must leave room for the rest of its cards.
    ways = np.zeros((6, unseen + 1, spare[1:].sum() + 1))
    ways[0, 0, 0] = 1
    for kind in np.unique(grouping.kinds[1:]):
        room = np.sort(sizes[grouping.kinds == kind])[::-1]
        least = grouping.least[grouping.kinds == kind][0]
        room = room[room >= least]
        # Larger groups are placed first, so that each multiset is counted once.
        placed = [ways, *(np.zeros_like(ways) for _ in room)]
        for size in range(room.max(initial=0), least - 1, -1):
            for held in range(max(0, size - unseen), min(size, STACK_SIZE) + 1):
                shift = (held, size - held, least - 1)
                source = tuple(slice(n - by) for n, by in zip(ways.shape, shift, strict=True))
                for index in range(np.count_nonzero(room >= size)):
                    placed[index + 1][held:, size - held :, least - 1 :] += placed[index][source]
        ways = np.sum(placed, axis=0)
    held_live, unseen_live, given_up = np.indices(ways.shape)
    return sum(
        ways[
            (unseen_live <= n)
            & (n + STACK_SIZE - held_live - unseen_live <= spare.sum() - given_up)
        ].sum()
        for n in range(unseen, unseen - pool_size * pools, -pool_size)
    )


def partly_known_size(
    grouping: Grouping,
    held: Sequence[int],
    unseen: Sequence[int],
    candidates: Sequence[int],
    pools: int,
    pool_size: int,
) -> float:
    """A measure of the work to solve a partly known position, given by its counts of each card.

    It is a rough count of the positions that follow, leaving out the last two Pools, which are
    quick. On 50 random positions it foretold the time to within a factor of about 1.6.
    """
    total, doubtful_cards = sum(unseen), by_group(grouping, candidates)
    sure_cards = by_group(grouping, unseen) - doubtful_cards
    traits = grouping.kinds, grouping.least, by_group(grouping, held), sure_cards, doubtful_cards
    groups = zip(*(trait.tolist() for trait in traits), strict=True)
    alike = Counter(group for group in groups if sum(group[2:]) >= group[1])
    ways = np.zeros((STACK_SIZE + 1, total + 1))  # It is by the cards held and unseen.
    ways[0, 0] = 1
    for (_, least, now_held, now_sure, now_doubtful), copies in alike.items():
        # placed[n] counts the ways in which n of these groups are not junk.
        placed: list[Floats] = [ways, *(np.zeros_like(ways) for _ in range(copies))]
        size = now_held + now_sure + now_doubtful
        for kept, sure, doubtful in product(
            range(STACK_SIZE + 1), range(now_sure + 1), range(now_doubtful + 1)
        ):
            if least <= kept + sure + doubtful <= size and (left := sure + doubtful):
                for number in range(copies):
                    placed[number + 1][kept:, left:] += placed[number][: len(ways) - kept, :-left]
        ways = np.sum(placed, axis=0)
    # Positions also differ in the candidates that junk holds. Typically up to half of the cards
    # dealt since can have been such candidates.
    spread = sum(candidates) - grouping.missing
    return sum(
        float(ways[:, : total - dealt + 1].sum()) * (1 + min(spread, dealt // 2))
        for dealt in range(pool_size, pool_size * (pools - 1), pool_size)
    )
