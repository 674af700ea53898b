"""Sorting cards into the groups that a target cannot tell apart.

A group is a rank, a suit, the cards of one suit's royal flush, or the wild jokers. Groups of one
*kind* are interchangeable. A group with too few cards left to matter is *junk*, as are the cards
that never mattered. Junk can only ever fill a place in the Stack, so all of it is alike.

On a *partly known* deck some cards are missing and others are known to be there. Each group then
also counts its *candidates*: those of its unseen cards that could be among the missing.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import Ints
from stackpool.solver.cards import JOKER, KINDS, TEN
from stackpool.solver.compiled.memo import scatter
from stackpool.solver.plans import Plans, plans_for
from stackpool.solver.rules import BLANK, STACK_SIZE, Goal
from stackpool.solver.shorthand import MAX_CARDS
from stackpool.solver.targets import Target

JUNK = 0  # This is both the number of the junk group and its kind.
_WILD = 1  # The kind of the wild jokers' group.
_ALIKE = 2  # The kind of all the groups that can be exchanged for each other, such as the ranks.
# A royal flush with a duplicate card is split. Each such card is a group with a kind of its own,
# and so is the rest of its suit.
_ROYAL_PART = 3  # The first of four kinds, one for the rest of each suit.
_ROYAL_CARD = 7  # The first of the kinds for single cards.

# On a partly known deck a group's unseen cards and candidates make one number, to index `keys`:
# the unseen cards plus this many times the candidates. So no group may have this many cards.
_CANDIDATE_STEP = 8


class _Group(NamedTuple):
    kind: int
    least: int  # With fewer cards than this, held or unseen, it is junk.
    members: tuple[int, ...]
    stand_ins: tuple[int, ...]  # The cards that its first, second, ... in a Stack are judged as.


class Grouping(NamedTuple):
    """The groups as arrays, for compiled code.

    A position's key is the sum of one entry of `keys` for each group, and one number for its stage
    (see `lookup.stage_key`). Groups of a kind have the same entries, and junk has zeros. So the
    positions that are really the same get the same key, with no sorting.
    """

    group_of: Ints  # For each card, its group.
    kinds: Ints  # For each group.
    least: Ints  # For each group, the fewest cards with which it is not junk.
    stand_ins: Ints  # Groups × 5: real cards by which `wins` can judge a Stack of groups.
    keys: Ints  # Groups × cards held × (cards unseen + `steps` × candidates).
    steps: Ints  # For each group. It is 0 for junk, and on a deck that is not partly known.
    missing: int  # The number of candidates that are missing, or 0 if it is not partly known.


def group_cards(goal: Goal, counts: Sequence[int], missing: int = 0) -> Grouping | None:
    """The grouping for a game with these cards, or None if no grouping is true to the rules.

    `missing` is given only for a partly known deck.
    """
    wilds = counts[JOKER] if goal.wild else 0
    plans = plans_for(goal)
    if goal.target == Target.ROYAL_FLUSH:
        groups = [group for suit in range(4) for group in _royal(suit, counts, wilds)]
    elif goal.or_better:
        return None  # A straight flush would win too, and it tells every card from every other.
    elif len(plans.plans[0]) == STACK_SIZE or _overshoots(goal, counts):
        return None  # A plan of five ranks in a row makes each rank unlike the others.
    else:
        # Even a pair that cannot become three matters, since it would make a full house.
        groups = _alike(
            plans, (2 if goal.target == Target.THREE_OF_A_KIND else plans.least) - wilds
        )
    if wilds:
        groups.append(_Group(_WILD, 1, (JOKER,), (JOKER,) * STACK_SIZE))
    if missing and any(sum(counts[c] for c in g.members) >= _CANDIDATE_STEP for g in groups):
        return None
    return _as_arrays(tuple(groups), missing)


def _alike(plans: Plans, least: int) -> list[_Group]:
    """A group for each rank, or for each suit."""
    groups = []
    for group in range(plans.group_of[JOKER - 1] + 1):
        cards = tuple(card for card in range(JOKER) if plans.group_of[card] == group)
        # A suit stands in with every second card, so that five of them are not a straight flush.
        stand_ins = cards[::2] if plans.unit == "suit" else cards * 2
        groups.append(_Group(_ALIKE, least, cards, stand_ins[:STACK_SIZE]))
    return groups


def _royal(suit: int, counts: Sequence[int], wilds: int) -> list[_Group]:
    """The groups of one suit's ten to ace. Without duplicates they are a single group."""
    cards = range(4 * TEN + suit, JOKER, 4)
    single = tuple(card for card in cards if counts[card] < 2)
    groups = [_Group(_ROYAL_CARD + c, 1, (c,), (c,) * STACK_SIZE) for c in cards if c not in single]
    if single:
        kind = _ROYAL_PART + suit if groups else _ALIKE
        groups.append(_Group(kind, len(single) - wilds, single, (single * STACK_SIZE)[:STACK_SIZE]))
    return groups


def _overshoots(goal: Goal, counts: Sequence[int]) -> bool:
    """Whether a Stack whose groups make the target could really be a better hand.

    For instance, two pair is a flush if duplicates let all five cards share a suit.
    """
    suits = [sorted(counts[suit:JOKER:4], reverse=True) for suit in range(4)]
    if goal.target == Target.TWO_PAIR:
        return any(suit[1] > 1 and suit[2] for suit in suits)
    if goal.target == Target.THREE_OF_A_KIND:
        return any(suit[0] > 2 and suit[2] for suit in suits)
    if goal.target != Target.FLUSH:
        return False
    windows = plans_for(goal._replace(target=Target.STRAIGHT.value)).plans
    holds_straight_flush = any(
        all(counts[4 * rank + suit] for rank, _ in window)
        for window in windows
        for suit in range(4)
    )
    return holds_straight_flush or any(suit[0] > 3 or suit[0] + suit[1] > 4 for suit in suits)


@cache
def _keys(kind: int, least: int, partly_known: bool) -> Ints:
    """One group's part of `Grouping.keys`. Up to six cards are held, in the middle of a swap."""
    held, index = np.indices((STACK_SIZE + 2, MAX_CARDS + 1))
    unseen = index % _CANDIDATE_STEP if partly_known else index
    return np.where(held + unseen >= least, scatter(256 * held + index, 100 + kind), 0)


@lru_cache(maxsize=64)
def _as_arrays(named: tuple[_Group, ...], missing: int) -> Grouping:
    groups = [_Group(JUNK, 2 * MAX_CARDS, (), (BLANK,) * STACK_SIZE), *named]
    group_of = np.zeros(KINDS, np.int64)
    for index, group in enumerate(groups):
        group_of[list(group.members)] = index
    kinds, least = [group.kind for group in groups], [max(1, group.least) for group in groups]
    return Grouping(
        group_of=group_of,
        kinds=np.array(kinds),
        least=np.array(least),
        stand_ins=np.array([group.stand_ins for group in groups]),
        keys=np.array([_keys(*each, missing > 0) for each in zip(kinds, least, strict=True)]),
        steps=np.array([0] + [_CANDIDATE_STEP if missing else 0] * len(named)),
        missing=missing,
    )
