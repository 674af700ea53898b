"""The method that answers exactly from a target's table.

All decks share a target's table, since a position's value does not depend on the deck that it came
from. A `DeckTable` turns one game's positions into rows of counts by group, and looks them up. Any
that the table lacks are solved then, and added to it. A game that could reach too many positions is
left to another method.
"""

from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import combinations_with_replacement
from math import comb
from typing import Any

import numpy as np

from stackpool.solver.batch import Batch, Flags, Floats, Ints, Values
from stackpool.solver.cards import tally
from stackpool.solver.chance import Chance
from stackpool.solver.compiled.dealing import AS_WRITTEN, Dealing
from stackpool.solver.compiled.memo import Slots, filled
from stackpool.solver.deck import NO_CARDS, Deck, Twist
from stackpool.solver.methods import EVEN_TWISTS, VARIANT_TWISTS, Allowance, Method
from stackpool.solver.methods.tables import store
from stackpool.solver.methods.tables.grouping import Grouping, group_cards
from stackpool.solver.methods.tables.lookup import UNKNOWN, Cards, look_up, stage_key
from stackpool.solver.methods.tables.sizes import by_group, count_positions, partly_known_size
from stackpool.solver.rules import STACK_SIZE, Goal, wins
from stackpool.solver.targets import Target

# The largest table that is solved, by `count_positions`. That counts some positions that no game
# reaches, so the limit is set to admit every table with 200,000 reachable ones. Such a table takes
# a few seconds.
MOST_POSITIONS = 260_000
# The limits for a partly known deck, at `normal` and at `deep`. They are in the units of
# `partly_known_size`, which foretells time and not positions: about 2.5 s and 20 s. The second also
# keeps a table to about as many positions as the limit above does.
MOST_PARTLY_KNOWN = 450_000
MOST_PARTLY_KNOWN_DEEP = 2_000_000


@dataclass(frozen=True, eq=False)
class DeckTable:
    """One game's way into its target's table.

    Positions are passed about as rows: the cards held in each group, then the cards unseen in each,
    then the candidates in each, and last the Pools left.
    """

    goal: Goal
    dealing: Dealing
    grouping: Grouping
    positions: float  # Roughly how many this game can reach. It is seldom too low.

    @property
    def target(self) -> Target:
        return Target(self.goal.target)

    @property
    def name(self) -> str:
        """The table's name in the store. The many positions of variants and of partly known decks
        are kept apart, so that they do not crowd out the others."""
        if self.dealing != AS_WRITTEN:
            return f"{self.target}-variants"
        return f"{self.target}-partly-known" if self.grouping.missing else str(self.target)

    def move_values(self, batch: Batch) -> Values:
        for known in (store.shipped, store.current):
            values, complete = self._look_up(batch, known(self.name))
            if complete:
                return values
        before = store.to_extend(self.name)
        rows, moves = np.nonzero(self._look_up(batch, before)[0].fail == UNKNOWN)
        members = np.eye(len(self.grouping.kinds), dtype=np.int64)[self.grouping.group_of]
        candidates = batch.candidates() if self.grouping.missing else np.zeros_like(batch.unseen)
        positions = np.column_stack(
            [
                members[batch.stacks_after()[rows, moves]].sum(axis=1),
                (batch.unseen @ members)[rows],
                (candidates @ members)[rows],
                np.full(len(rows), batch.pools_left),
            ]
        )
        # Extending a partly known deck's table takes a while. A thorough search solves all that can
        # follow, whatever the player does, so the rest of the game needs no other.
        slots = self._extend(before, positions, thorough=bool(self.grouping.missing))
        return self._look_up(batch, slots)[0]

    def opening_value(self, deck: Deck, *, thorough: bool = False) -> tuple[float, float]:
        """The chance of failing and the mean Pools, from a fresh shuffle."""
        positions, ways = self.openings(deck)
        keys, slots = self._keys(positions), store.current(self.name)
        if thorough or not self._holds(slots, positions, keys):
            thorough |= bool(self.grouping.missing)
            slots = self._extend(store.to_extend(self.name), positions, thorough=thorough)
        known = np.sort(slots[np.isin(slots["key"], keys)], order="key")
        # An opening that is not in the table has already won, and adds nothing to either sum.
        weights = ways[np.searchsorted(keys, known["key"])]
        fail, pools = (float((weights * known[n]).sum() / ways.sum()) for n in ("fail", "pools"))
        return fail, pools

    def openings(self, deck: Deck) -> tuple[Ints, Floats]:
        """The different opening Stacks as positions, sorted by key, and their weights."""
        groups, missing = len(self.grouping.kinds), self.grouping.missing
        unseen = by_group(self.grouping, deck.counts)
        candidates = by_group(self.grouping, deck.candidates if missing else NO_CARDS)
        # A Stack is drawn from each group's sure cards and, apart from those, its candidates.
        piles = np.concatenate([unseen - candidates, candidates])
        chosen = np.array(list(combinations_with_replacement(np.flatnonzero(piles), STACK_SIZE)))
        drawn = (chosen[:, :, None] == np.arange(len(piles))).sum(axis=1)
        sure, doubtful = drawn[:, :groups], drawn[:, groups:]
        choose = np.array(
            [[comb(pile, count) for count in range(STACK_SIZE + 1)] for pile in piles]
        )
        total = int(candidates.sum())
        present = [comb(total - missing, n) / max(1, comb(total, n)) for n in range(STACK_SIZE + 1)]
        ways = choose[np.arange(len(piles)), drawn].prod(axis=1) * np.take(
            present, doubtful.sum(axis=1)
        )
        held, pools = sure + doubtful, np.full(len(drawn), deck.pools)
        positions = np.column_stack([held, unseen - held, candidates - doubtful, pools])[ways > 0]
        _, first, same = np.unique(self._keys(positions), return_index=True, return_inverse=True)
        return positions[first], np.bincount(same, ways[ways > 0]).astype(np.float64)

    def solve(self, slots: Slots, positions: Ints, *, thorough: bool) -> Slots:
        """A copy of `slots` that also holds these positions and all that follow them.

        A `thorough` search also solves those that follow from passing up a win.
        """
        from stackpool.solver.compiled.search import Search
        from stackpool.solver.methods.tables.kernels import burst, new_choices, new_visits

        search = Search(slots.copy(), filled(slots))
        depth = int(positions[:, -1].max(initial=0))
        scratch = new_visits(depth), new_choices(self.positions)
        step = partial(burst, self.goal, self.dealing, self.grouping, thorough, *scratch)
        label = f"Solving {self.target.phrase} for this deck"
        search.solve(positions, depth, step, label, self.positions)
        return search.slots

    def _holds(self, slots: Slots, positions: Ints, keys: Ints) -> bool:
        """Whether each of these positions is in the table, or has won."""
        stand_ins = self.grouping.stand_ins.tolist()
        return all(
            wins(
                self.goal, [c for cards, n in zip(stand_ins, held, strict=True) for c in cards[:n]]
            )
            for held in positions[~np.isin(keys, slots["key"]), : len(stand_ins)].tolist()
        )

    def _extend(self, before: Slots, positions: Ints, *, thorough: bool) -> Slots:
        slots = self.solve(before, positions, thorough=thorough)
        store.publish(self.name, slots, filled(slots) - filled(before))
        return slots

    def _keys(self, positions: Ints) -> Ints:
        held, unseen, candidates = np.split(positions[:, :-1], 3, axis=1)
        left = unseen + self.grouping.steps * candidates
        of_groups = self.grouping.keys[np.arange(held.shape[1]), held, left].sum(axis=1)
        # `stage_key` works on whole arrays too.
        stage: Any = (
            unseen.sum(axis=1),
            candidates.sum(axis=1),
            self.grouping.missing,
            positions[:, -1],
        )
        return np.asarray(of_groups + stage_key(self.dealing, *stage))

    def _look_up(self, batch: Batch, slots: Slots) -> tuple[Values, bool]:
        """The value of each move, and whether the table had them all."""
        values, groups = np.empty((2, len(batch), batch.moves)), len(self.grouping.kinds)
        table = self.goal, self.dealing, self.grouping, slots
        candidates = batch.candidates() if self.grouping.missing else batch.unseen
        arrays = batch.stacks, batch.pools, batch.unseen, candidates
        if len(batch) == 1:
            # Plain Python spares a lone hint the second that numba takes to start. It reads lists
            # more quickly than arrays, so those stand in for them.
            cards = Cards._make([*(each[0].tolist() for each in arrays), batch.pools_left])
            held: Any = [0] * groups
            complete = look_up(*table, cards, held, held.copy(), values[0, 0], values[1, 0])
        else:
            from stackpool.solver.methods.tables.kernels import look_up_rows

            held, left = np.zeros((2, groups), np.int64)
            complete = look_up_rows(*table, *arrays, batch.pools_left, held, left, values)
        return Values(*values), complete


@lru_cache(maxsize=16)
def _known_table(
    goal: Goal, dealing: Dealing, counts: tuple[int, ...], unseen: int, pools: int
) -> DeckTable | None:
    """The table for a game with these cards, if the target has one and it is small enough."""
    if (grouping := group_cards(goal, counts)) is None:
        return None
    positions = count_positions(grouping, counts, unseen, pools, dealing.size)
    return DeckTable(goal, dealing, grouping, positions) if positions <= MOST_POSITIONS else None


@lru_cache(maxsize=16)
def _partly_known_table(
    goal: Goal,
    dealing: Dealing,
    missing: int,
    cards: tuple[tuple[int, ...], ...],
    pools: int,
    most: float,
) -> DeckTable | None:
    """Likewise. `cards` is the counts of those in play, held, unseen, and that are candidates."""
    in_play, held, unseen, candidates = cards
    if (grouping := group_cards(goal, in_play, missing)) is None:
        return None
    size = partly_known_size(grouping, held, unseen, candidates, pools, dealing.size)
    return DeckTable(goal, dealing, grouping, size) if size <= most else None


@lru_cache(maxsize=256)
def deck_table(deck: Deck, target: Target) -> DeckTable | None:
    """The table for every position of a game, if there is one."""
    game = deck.goal(target), Dealing.of(deck)
    if not deck.uneven:
        return _known_table(*game, deck.counts, deck.size - STACK_SIZE, deck.pools)
    if any(0 < some < copies for some, copies in zip(deck.candidates, deck.counts, strict=True)):
        return None  # `Batch.has_mixed_copies` says why.
    # Dealing the Stack is about as much work as dealing a Pool, so it is counted as one.
    cards = deck.counts, NO_CARDS, deck.counts, deck.candidates
    return _partly_known_table(*game, deck.missing, cards, deck.pools + 1, MOST_PARTLY_KNOWN)


def _position_table(batch: Batch, allowance: Allowance) -> DeckTable | None:
    """The table for just the cards that a batch of one row has in play, if there is one."""
    game, in_play = (batch.goal, Dealing.of(batch.deck)), tuple(batch.in_play()[0].tolist())
    if not batch.deck.uneven:
        return _known_table(*game, in_play, batch.unseen_count, batch.pools_left)
    if batch.has_mixed_copies():
        return None
    held = tuple(tally(batch.stacks[0].tolist()))
    cards = in_play, held, tuple(batch.unseen[0].tolist()), tuple(batch.candidates()[0].tolist())
    # Without duplicates, four of a kind is always solved from the second Pool on. About one such
    # position in 700 is over the usual limit.
    promised = batch.target == Target.FOUR_OF_A_KIND and batch.pools_left < batch.deck.pools - 1
    deep = allowance == "deep" or (promised and max(in_play) == 1 and not batch.goal.wild)
    most = MOST_PARTLY_KNOWN_DEEP if deep else MOST_PARTLY_KNOWN
    return _partly_known_table(*game, batch.deck.missing, cards, batch.pools_left, most)


class Tables(Method):
    """Looks values up in the deck's table. If the whole deck has none, a lone position may still
    have one for the cards that it has in play."""

    supports = EVEN_TWISTS | VARIANT_TWISTS | Twist.SEEN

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
        return _position_table(batch, allowance)
