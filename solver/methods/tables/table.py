"""Exact values from a target's table, which is extended whenever it lacks a position."""

from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import combinations_with_replacement
from math import comb
from typing import Any

import numpy as np

from stackpool.solver.batch import Batch, Flags, Ints, Values
from stackpool.solver.chance import Chance
from stackpool.solver.compiled.memo import STAGE_KEYS, Slots, filled
from stackpool.solver.deck import Deck
from stackpool.solver.methods import EVEN_TWISTS, Allowance, Method
from stackpool.solver.methods.tables import store
from stackpool.solver.methods.tables.grouping import Grouping, count_positions, group_cards
from stackpool.solver.methods.tables.lookup import UNKNOWN, look_up
from stackpool.solver.rules import MOVES, STACK_SIZE, Goal, wins
from stackpool.solver.targets import Target

MOST_POSITIONS = 260_000  # counted generously, so that every table of 200,000 is within it


@dataclass(frozen=True, eq=False)
class DeckTable:
    goal: Goal
    grouping: Grouping
    positions: float  # at most

    @property
    def target(self) -> Target:
        return Target(self.goal.target)

    def move_values(self, batch: Batch) -> Values:
        for known in (store.shipped, store.current):
            values, complete = self._look_up(batch, known(self.target))
            if complete:
                return values
        before = store.to_extend(self.target)
        rows, moves = np.nonzero(self._look_up(batch, before)[0].fail == UNKNOWN)
        members = self._members()
        held = members[batch.stacks_after()[rows, moves]].sum(axis=1)
        unseen = (batch.unseen @ members)[rows]
        slots = self._extend(before, held, unseen, batch.pools_left, thorough=False)
        return self._look_up(batch, slots)[0]

    def opening_value(self, deck: Deck, *, thorough: bool = False) -> tuple[float, float]:
        """The chance of failing and the mean Pools from a fresh shuffle."""
        held, unseen, ways = self.openings(deck)
        keys = self._keys(held, unseen, deck.pools)
        slots = store.current(self.target)
        if thorough or not self._holds(slots, held, keys):
            before = store.to_extend(self.target)
            slots = self._extend(before, held, unseen, deck.pools, thorough=thorough)
        known = np.sort(slots[np.isin(slots["key"], keys)], order="key")
        # An opening that is not in the table has already won, and adds nothing to either sum.
        weights = np.array([ways[keys == key].sum() for key in known["key"]])
        fail, pools = (float((weights * known[n]).sum() / ways.sum()) for n in ("fail", "pools"))
        return fail, pools

    def openings(self, deck: Deck) -> tuple[Ints, Ints, Ints]:
        """Each different opening Stack, as cards held and unseen by group, and its weight."""
        sizes = np.array(deck.counts) @ self._members()
        chosen = np.array(list(combinations_with_replacement(np.flatnonzero(sizes), STACK_SIZE)))
        held = (chosen[:, :, None] == np.arange(len(sizes))).sum(axis=1)
        held = held[(held <= sizes).all(axis=1)]
        choose = np.array([[comb(size, count) for count in range(6)] for size in sizes])
        ways = choose[np.arange(len(sizes)), held].prod(axis=1)
        keys = self._keys(held, sizes - held, 0)
        _, first, same = np.unique(keys, return_index=True, return_inverse=True)
        return held[first], sizes - held[first], np.bincount(same, ways).astype(np.int64)

    def solve(
        self, slots: Slots, held: Ints, unseen: Ints, pools_left: int, *, thorough: bool
    ) -> Slots:
        """A copy of `slots` that also holds these positions and all that follow them."""
        from stackpool.solver.compiled.search import Search
        from stackpool.solver.methods.tables.kernels import burst

        search = Search(slots.copy(), filled(slots))
        search.solve(
            np.column_stack([held, unseen, np.full(len(held), pools_left)]),
            pools_left,
            partial(burst, self.goal, self.grouping, thorough),
            f"Solving {self.target.phrase} for this deck",
            self.positions,
        )
        return search.slots

    def _holds(self, slots: Slots, held: Ints, keys: Ints) -> bool:
        """Whether each of these positions is in the table, or has won."""
        stand_ins = self.grouping.stand_ins.tolist()
        return all(
            wins(self.goal, [c for cards, n in zip(stand_ins, row, strict=True) for c in cards[:n]])
            for row in held[~np.isin(keys, slots["key"])].tolist()
        )

    def _extend(
        self, before: Slots, held: Ints, unseen: Ints, pools_left: int, *, thorough: bool
    ) -> Slots:
        slots = self.solve(before, held, unseen, pools_left, thorough=thorough)
        store.publish(self.target, slots, filled(slots) - filled(before))
        return slots

    def _members(self) -> Ints:
        return np.eye(len(self.grouping.kinds), dtype=np.int64)[self.grouping.group_of]

    def _keys(self, held: Ints, unseen: Ints, pools_left: int) -> Ints:
        parts = self.grouping.keys[np.arange(held.shape[1]), held, unseen]
        return np.asarray(parts.sum(axis=1) + STAGE_KEYS[unseen.sum(axis=1), pools_left])

    def _look_up(self, batch: Batch, slots: Slots) -> tuple[Values, bool]:
        values = np.empty((2, len(batch), MOVES))
        table = (self.goal, self.grouping, slots)
        if len(batch) == 1:
            # Plain Python spares a lone hint the second that numba takes to start.
            row = batch.stacks[0].tolist(), batch.pools[0].tolist(), batch.unseen[0].tolist()
            work: Any = [[0] * 32, [0] * 32]
            complete = look_up(*table, *row, batch.pools_left, work, values[0, 0], values[1, 0])
        else:
            from stackpool.solver.methods.tables.kernels import look_up_rows

            rows = batch.stacks, batch.pools, batch.unseen
            complete = look_up_rows(*table, *rows, batch.pools_left, values)
        return Values(*values), complete


@lru_cache(maxsize=16)
def table_for(
    goal: Goal, counts: tuple[int, ...], unseen: int, pools_left: int
) -> DeckTable | None:
    """The table for a game with these cards, if the target has one and it is small enough."""
    grouping = group_cards(goal, counts)
    if grouping is None:
        return None
    positions = count_positions(grouping, counts, unseen, pools_left)
    return DeckTable(goal, grouping, positions) if positions <= MOST_POSITIONS else None


@lru_cache(maxsize=256)
def deck_table(deck: Deck, target: Target) -> DeckTable | None:
    return table_for(deck.goal(target), deck.counts, deck.size - STACK_SIZE, deck.pools)


class Tables(Method):
    """Looks values up in the deck's table. If the whole deck has none, a lone position may still
    have one for just the cards that it has in play."""

    supports = EVEN_TWISTS

    def covers(self, batch: Batch, allowance: Allowance) -> Flags:
        return np.full(len(batch), self._table(batch, allowance) is not None)

    def values(self, batch: Batch, allowance: Allowance = "bulk") -> Values | None:
        table = self._table(batch, allowance)
        return table.move_values(batch) if table else None

    def opening(self, deck: Deck, target: Target) -> Chance | None:
        table = deck_table(deck, target) if deck.pools else None
        return Chance.exact(*table.opening_value(deck)) if table else None

    def looks_up(self, deck: Deck, target: Target) -> bool:
        return bool(deck.pools and deck_table(deck, target))

    def prepare(self, deck: Deck, target: Target) -> None:
        if not deck.is_standard and (table := deck_table(deck, target)):
            table.opening_value(deck, thorough=True)

    def _table(self, batch: Batch, allowance: Allowance) -> DeckTable | None:
        table = deck_table(batch.deck, batch.target)
        if table or len(batch) > 1 or allowance not in ("normal", "deep"):
            return table
        in_play = tuple(batch.in_play()[0].tolist())
        return table_for(batch.goal, in_play, batch.unseen_count, batch.pools_left)
