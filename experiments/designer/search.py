"""The search for a deck that meets the wishes with the fewest changes.

The number of Pools moves the odds in jumps, so the search anneals one deck for each number of Pools
and of changes. Work goes to the number of Pools that is nearest or still improving, and each new
deck is measured only until it has clearly lost. Once a deck fits, the rest goes to saving changes.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from stackpool.experiments.designer.changes import Changes
from stackpool.experiments.designer.known_odds import KnownOdds, Reading, angle, turned
from stackpool.experiments.designer.wishes import ROUNDING, Want, Wish, targets_of
from stackpool.solver import progress
from stackpool.solver.deck import Deck
from stackpool.solver.reach import why_impossible
from stackpool.solver.targets import Target
from stackpool.strategies.estimates.openings import ROOM_ABOVE

_PROPOSAL_WORK = 600
_FRESH_SHARE = 0.2
_LOST_TARGET = 2.0  # the miss for making a target impossible: more than any wish can miss by
_CHANGE_PRICE = 0.0005  # as a miss: among decks that do not fit, a change must earn this much
_CHECKS = (0.25, 0.5, 0.75)  # shares of the budget at which the nearest deck is audited
_FINALISTS = 2
_ESTIMATED = (Target.STRAIGHT, Target.FLUSH, Target.STRAIGHT_FLUSH)  # seldom solved
_FAR = 0.2  # as a miss
_SURE = 3.5  # standard errors of room, so that a second set of games agrees


class Found(NamedTuple):
    miss: float
    changes: int
    deck: Deck

    @property
    def cost(self) -> float:
        return self.miss + _CHANGE_PRICE * self.changes


def _nudged(reading: Reading, errors: float) -> float:
    """The chance, moved by so many standard errors."""
    if not errors or reading.games == math.inf:
        return reading.win
    if not reading.games:
        return float(errors > 0)
    return turned(reading.win, errors / (2 * math.sqrt(reading.games)))


def _leniency(idle: float) -> float:
    """By about what share a deck may miss more than the one it replaces. A search that is stuck
    for a share `idle` of the budget is shaken now and then."""
    turns, phase = divmod(20 * idle, 1)
    return 0.5 if turns and phase < 0.15 else 0.05


@dataclass
class Annealing:
    wishes: Sequence[Wish]
    changes: Changes
    most: int  # changes
    protected: Sequence[Target]  # must stay possible
    odds: KnownOdds
    fit: Deck | None = None
    tried: int = 0
    _walkers: dict[tuple[int, int], Found] = field(default_factory=dict)  # by Pools and changes
    _records: dict[int, list[Found]] = field(default_factory=dict)  # by Pools, the best last
    _idle: dict[int, float] = field(default_factory=dict)  # by Pools: work since the last gain
    _gains: Counter[int] = field(default_factory=Counter)  # by Pools

    def run(self, budget: float, seed: int) -> Deck:
        """The deck with the fewest changes that fits, or else the nearest."""
        rng, end, checks = Random(seed), budget, list(_CHECKS)
        singles = (self.changes.apply([change]) for change in self.changes.singles)
        shorter = (self.changes.shortened(count, rng) for count in range(2, self.most + 1))
        # Every deck of one change comes first, which leaves only larger ones to look for.
        opening = [self.changes.base, *singles, *shorter][::-1]
        with progress.working("Searching for a deck", budget) as advance:
            while self.most >= 0 if opening else self.most > 1 and self.odds.work < end:
                before, fit = self.odds.work, self.fit
                self.odds.work += _PROPOSAL_WORK
                pools = min(self._idle, key=self._impatience, default=0)
                if deck := opening.pop() if opening else self._propose(pools, rng):
                    leniency = _leniency(self._idle.get(deck.pools, 0) / budget)
                    self._consider(deck, leniency * rng.expovariate(1))
                if pools in self._idle:
                    self._idle[pools] += self.odds.work - before
                if checks and before > checks[0] * budget and not self.fit:
                    del checks[0]
                    self._audit(self._leaders()[0].deck)
                if self.fit is not fit:
                    end = min(budget, self.odds.work + budget / 2)
                advance(min(budget, self.odds.work) - min(budget, before))
            return self.fit or self._nearest()

    def _impatience(self, pools: int) -> float:
        """Least for the number of Pools that is near, or has often or lately come nearer."""
        miss = min(0.3, self._records[pools][-1].miss + 0.01)
        return self._idle[pools] * miss / self._gains[pools]

    def _propose(self, pools: int, rng: Random) -> Deck | None:
        parents = [
            found
            for (own, changes), found in self._walkers.items()
            if own == pools and changes <= self.most + 1
        ]
        if not parents or rng.random() < _FRESH_SHARE:
            return self.changes.fresh(self.most, rng)
        parent = min(rng.choices(parents, k=len(parents)), key=lambda found: found.miss)
        return self.changes.near(parent.deck, self.most, rng)

    def _consider(self, deck: Deck, slack: float) -> None:
        changes = len(self.changes.made(deck))
        holder = self._walkers.get((deck.pools, changes))
        if changes > self.most or (holder and holder.deck == deck):
            return
        self.tried += 1
        for target in targets_of(self.wishes):
            self.odds.revisit(deck, target)
        bar = holder.miss * (1 + slack) if holder else math.inf
        miss = self._race(deck, bar)
        if miss <= ROUNDING:
            miss = self._audit(deck)
        elif not changes and self._may_fit(deck):
            # Bad luck in a few games must not hide that the deck fits as it is. The look is free.
            work, miss = self.odds.work, self._audit(deck)
            self.odds.work = work
        if miss > bar:
            return
        found = self._walkers[deck.pools, changes] = Found(miss, changes, deck)
        records = self._records.setdefault(deck.pools, [])
        if not records or found.cost < records[-1].cost:
            if not records or miss < 0.97 * records[-1].miss:
                self._idle[deck.pools] = 0
                self._gains[deck.pools] += 1
            records[:] = [*records, found][-_FINALISTS:]
        if miss <= ROUNDING:
            self.fit, self.most = deck, changes - 1

    def _may_fit(self, deck: Deck) -> bool:
        readings = {target: self.odds.read(deck, target) for target in targets_of(self.wishes)}
        return not any(self._miss(wish, readings, -_SURE) for wish in self.wishes)

    def _race(self, deck: Deck, bar: float = math.inf) -> float:
        """The deck's miss: infinite once it is clearly past `bar`, else sharp enough to rank."""
        odds = self.odds
        lost = _LOST_TARGET * sum(not odds.possible(deck, target) for target in self.protected)
        readings = {target: odds.read(deck, target) for target in targets_of(self.wishes)}
        while True:
            if lost + math.hypot(*(self._miss(wish, readings, -1) for wish in self.wishes)) > bar:
                return math.inf
            doubtful = [target for target, reading in readings.items() if not reading.games]
            if not doubtful:
                miss = lost + math.hypot(*(self._miss(wish, readings, 0) for wish in self.wishes))
                enough = self._enough(miss)
                open_wishes = [wish for wish in self.wishes if self._miss(wish, readings, 2)]
                doubtful = [t for t in targets_of(open_wishes) if readings[t].games < enough]
                if not doubtful:
                    # A shape cannot show that the last flush, say, has become a straight flush.
                    hidden = not lost and any(why_impossible(deck, t) for t in self.protected)
                    return miss + _LOST_TARGET * hidden
            target = min(doubtful, key=lambda target: odds.price(deck, target))
            odds.sharpen(deck, target)
            readings[target] = odds.read(deck, target)

    def _enough(self, miss: float) -> float:
        """A deck that is far off needs few games, unless all are and it may be the nearest."""
        best = min((records[-1].miss for records in self._records.values()), default=miss)
        if best > _FAR and miss < best + _FAR / 4:
            return min(4_000, self.odds.games)  # an audited deck gets no more
        return min(self.odds.games / 8, 10 / max(miss, ROUNDING) ** 2)

    def _miss(self, wish: Wish, readings: Mapping[Target, Reading], errors: float) -> float:
        """How far a wish is from being confirmed, with luck of so many standard errors against."""
        lower, upper, low, high = {}, {}, {}, {}
        for target in wish.targets:
            win, games = reading = readings[target]
            below = above = 0.0
            if 0 < games < math.inf and (self.odds.style.strategy or target in _ESTIMATED):
                below = above = _SURE * math.sqrt(win * (1 - win) / self.odds.games)
                if not self.odds.style.strategy:
                    # However many games are played, `odds` leaves room above for better play.
                    above += ROOM_ABOVE * math.sqrt(win * (1 - win))
            if isinstance(wish, Want) and wish.least > 0 and above > (wish.most - wish.least) / 2:
                # No interval would fit in the range, so only the best estimate is aimed.
                below = above = min(below, (wish.most - wish.least) / 4)
            lower[target], upper[target] = _nudged(reading, -errors), _nudged(reading, errors)
            low[target], high[target] = max(0, lower[target] - below), min(1, upper[target] + above)
        # Best estimates that miss count for more than intervals that merely leave doubt.
        return (2 * wish.shortfall(lower, upper, angle) + wish.shortfall(low, high, angle)) / 3

    def _audit(self, deck: Deck) -> float:
        """The deck's miss when measured afresh. That may correct the misses of others too."""
        # A wish that is met with room to spare can be left to the stand-in.
        rough = {t: Reading(self.odds.read(deck, t).win, 1_000) for t in targets_of(self.wishes)}
        for target in targets_of(wish for wish in self.wishes if self._miss(wish, rough, 2)):
            self.odds.audit(deck, target)

        def again(found: Found) -> Found:
            same = found.deck.pools == deck.pools
            return found._replace(miss=self._race(found.deck)) if same else found

        self._walkers = {place: again(found) for place, found in self._walkers.items()}
        for records in self._records.values():
            records[:] = sorted(map(again, records), key=lambda found: -found.cost)
        return self._race(deck)

    def _leaders(self) -> list[Found]:
        records = (found for records in self._records.values() for found in records)
        return sorted(records, key=lambda found: found.cost)[:_FINALISTS]

    def _nearest(self) -> Deck:
        leaders = self._leaders()
        if len(leaders) > 1:
            leaders = [found._replace(miss=self._audit(found.deck)) for found in leaders]
        nearest, base = min(leaders, key=lambda found: found.cost), self.changes.base
        # Of many decks that are no better than the base, one will seem so by luck.
        luck = _SURE / (2 * math.sqrt(self.odds.games))
        doubtful = self.odds.style.strategy and nearest.miss > luck
        return base if doubtful and self._audit(base) < nearest.miss + luck else nearest.deck
