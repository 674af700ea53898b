"""The decks that a GM could make from a base deck, and random steps between them.

A *change* is one card pulled or added. The search asks here for decks to try: `fresh` and
`shortened` make one from nothing, and `near` alters one that has done well. Any of them returns
None if its draw makes no allowed deck, and the search simply draws again.

The odds of each kind of draw were set by judgement. They affect how soon a good deck is found, and
never the chances that are reported for it.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Literal

from stackpool.experiments.designer.shapes import live_plans
from stackpool.solver.cards import JOKER, KINDS, RANKS
from stackpool.solver.deck import Deck
from stackpool.solver.plans import plans_for
from stackpool.solver.rules import STACK_SIZE
from stackpool.solver.shorthand import MAX_CARDS
from stackpool.solver.targets import Target

Only = Literal["add", "remove"]
Change = tuple[int, int]  # A card, and 1 to add it or -1 to pull it.

# Each entry of these three is as likely to be drawn as the next.
_DIRECTIONS = (-1, -1, 1, 0)  # Whether a fresh deck only pulls (-1), only adds (1), or does both.
_RANKS_TOUCHED = (2, 5, 14, 14)  # The ranks that a fresh deck may change. The joker is a 14th.
_STEPS = (1, 1, 1, 2, 2, 3)  # The steps from a deck to one that is near it.
# The chance that a change with no opposite is given one, and not dropped, to keep the deck's size.
_PAIRING_CHANCE = 0.7


@dataclass(frozen=True)
class Changes:
    """The changes that may be made to `base`.

    `only` allows one kind of change, and `keep_size` asks for as many cards added as pulled. Jokers
    are added only if the GM has said whether they are wild or blank.
    """

    base: Deck
    only: Only | None = None
    keep_size: bool = False

    @cached_property
    def singles(self) -> list[Change]:
        """Every change that can be made to the base deck."""
        pulls = [(card, -1) for card in range(KINDS) if self.base.counts[card]]
        # A joker may be added only if the deck has a ruling on jokers.
        adds = [(card, 1) for card in range(KINDS if self.base.jokers else JOKER)]
        return {"add": adds, "remove": pulls, None: pulls + adds}[self.only]

    def made(self, deck: Deck) -> list[Change]:
        """Return the changes that turn the base deck into `deck`, one for each copy of a card."""
        more = [now - before for now, before in zip(deck.counts, self.base.counts, strict=True)]
        return [(card, 1 if n > 0 else -1) for card, n in enumerate(more) for _ in range(abs(n))]

    def apply(self, changes: list[Change]) -> Deck | None:
        """Return the changed deck, or None if it is illegal, deals no Pool or is a wrong size."""
        counts = list(self.base.counts)
        for card, sign in changes:
            counts[card] += sign
        dealt = sum(counts) - self.base.missing
        has_pool = dealt > STACK_SIZE and self.base.rules.pool_sizes(dealt - STACK_SIZE)
        if min(counts) < 0 or not has_pool or sum(counts) > MAX_CARDS:
            return None
        seen = tuple(map(min, self.base.seen, counts))
        if sum(seen) > dealt or (self.keep_size and sum(counts) != self.base.size):
            return None
        return replace(self.base, counts=tuple(counts), seen=seen)

    def fresh(self, most: int, rng: Random) -> Deck | None:
        """Return a random deck with up to `most` changes.

        Some draws only pull or only add, and some keep to a few ranks, because changes of one kind
        can together move the odds more than the sum of what each does alone.
        """
        sign = rng.choice(_DIRECTIONS)
        ranks = rng.sample(range(len(RANKS) + 1), rng.choice(_RANKS_TOUCHED))
        # A card's number is 4 × rank + suit, so `>> 2` is its rank.
        choices = [c for c in self.singles if c[1] != -sign and c[0] >> 2 in ranks] or self.singles
        chosen = rng.sample(choices, min(rng.randint(1, most), len(choices)))
        return self.apply(self._evened(chosen, most, rng))

    def shortened(self, count: int, rng: Random) -> Deck | None:
        """Return the base deck less `count` random cards, sparing one plan of each hard target."""
        spared = {card for hands in self._hard_hands for card in rng.choice(hands)}
        pulls = [(card, -1) for card in self.base.cards if card not in spared]
        enough = self.only != "add" and count <= len(pulls)
        return self.apply(rng.sample(pulls, count)) if enough else None

    def near(self, deck: Deck, most: int, rng: Random) -> Deck | None:
        """Return a deck a few random steps from `deck`, with up to `most` changes."""
        changes = self.made(deck)
        rng.shuffle(changes)
        for _ in range(rng.choice(_STEPS)):
            changes = self._step(changes, rng)
            rng.shuffle(changes)
        return self.apply(self._evened(changes[:most], most, rng))

    def _evened(self, changes: list[Change], most: int, rng: Random) -> list[Change]:
        """With `keep_size`, each change that has no opposite is given one, or dropped."""
        while self.keep_size and (surplus := sum(sign for _, sign in changes)):
            if len(changes) < most and rng.random() < _PAIRING_CHANCE:
                changes.append(rng.choice([c for c in self.singles if c[1] * surplus < 0]))
            else:
                changes.remove(next(c for c in changes if c[1] * surplus > 0))
        return changes

    def _step(self, changes: list[Change], rng: Random) -> list[Change]:
        """Return the changes after one random step, which works on the first of them.

        A step drops that change, adds another, replaces it, or has the first two trade their suits.
        """
        other = rng.choice(self.singles)
        if not changes:
            return [other]
        (card, sign), *rest = changes
        # Most steps keep the deck's size, and its ranks or its suits: the targets that read only
        # those keep their odds, and need no new games.
        # A card's number is 4 × rank + suit, so `& 3` is its suit and `& ~3` keeps its rank.
        same_rank = card if card == JOKER else card & ~3 | rng.randrange(4)
        same_suit = other[0] if JOKER in (card, other[0]) else other[0] & ~3 | card & 3
        steps = [
            rest,  # Drop it.
            [other, *changes],  # Add any other.
            [(rng.choice([card, same_rank, same_suit]), sign), *changes],  # Add one like it.
            [other, *rest],  # Replace it with any other.
            [(same_rank, sign), *rest],  # Change its suit.
            [(same_suit, sign), *rest],  # Change its rank.
        ]
        if rest and JOKER not in (card, partner := rest[0][0]):
            trade = (card ^ partner) & 3
            steps.append([(card ^ trade, sign), (partner ^ trade, rest[0][1]), *rest[1:]])
        stepped = rng.choice(steps)
        return stepped if set(stepped) <= self._allowed else changes

    @cached_property
    def _hard_hands(self) -> list[list[list[int]]]:
        """For each of the three hardest targets that the base deck can make, each plan's cards."""
        ways = []
        for target in (Target.FOUR_OF_A_KIND, Target.STRAIGHT_FLUSH, Target.ROYAL_FLUSH):
            group_of = plans_for(self.base.goal(target)).group_of
            plans = map(dict, live_plans(self.base, target)[0])
            ways.append([[c for c in range(JOKER) if group_of[c] in plan] for plan in plans])
        return [hands for hands in ways if hands]

    @cached_property
    def _allowed(self) -> frozenset[Change]:
        return frozenset(self.singles)
