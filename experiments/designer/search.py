"""The search for a deck that meets the wishes with the fewest changes, by simulated annealing.

A deck's *miss* says how far it is from meeting the wishes, and is 0 if it *fits*. It is measured on
the scale of `known_odds.angle`, where 0.01 is one point of chance near 50%, and less near the ends.

The number of Pools moves the odds in jumps, so one chain of small steps would seldom cross from one
number to another. The search therefore keeps a *walker*, its current deck, for each pair of a
number of Pools and a number of changes. After trying every single change, it repeats these steps:

1. Pick the number of Pools that is nearest to fitting, or is still improving.
2. Propose a deck near one of its walkers, or now and then a fresh one.
3. Measure that deck only until it has clearly lost to the walker that it would replace (racing).
4. Let it replace the walker if it misses by less, or by a random little more.

A deck that seems to fit is remeasured before it is believed. From then on, only decks with fewer
changes are considered. known_odds.py defines readings, work and remeasuring.

The tuned numbers here are judgements, and no command remakes them. They affect which deck is found,
and never the chances that are reported for it.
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
from stackpool.strategies.estimates.openings import USUAL_TOP_SHARE
from stackpool.strategies.estimates.players import room_above

# What a deck's miss is made of.
_LOST_TARGET = 2.0  # The miss for making a target impossible. No one wish can miss by as much.
_CHANGE_PRICE = 0.0005  # Among decks that do not fit, the miss that one more change must save.
_SURE = 3.5  # The standard errors of room that a fit must leave, so that the confirmation agrees.
# These targets are seldom solved, so even the best play's chance will come with an interval.
_ESTIMATED = (Target.STRAIGHT, Target.FLUSH, Target.STRAIGHT_FLUSH)

# How the budget is spent.
_PROPOSAL_WORK = 600  # The work of making one deck to try.
_FRESH_SHARE = 0.2  # The share of proposals that start from the base deck, and not from a walker.
_CHECKS = (0.25, 0.5, 0.75)  # The shares of the budget at which the nearest deck is remeasured.
_AFTER_A_FIT = 0.5  # The share of the budget that may go to saving a change, after each fit.
_FINALISTS = 2  # The best decks that are kept, for each number of Pools and for the last choice.
_GAIN = 0.97  # A miss counts as a gain if it is under this share of the best so far.
_LEAST_MISS = 0.01  # This is added to a miss, so that no number of Pools takes all the work.
_MOST_MISS = 0.3  # A miss counts as no more than this, so that every number of Pools gets some.

# The temperature: the mean share by which a deck may miss more than the walker that it replaces.
_COOL = 0.05  # As a rule.
_HOT = 0.5  # While a search that is stuck is being reheated.
_REHEATS = 20  # How often it is reheated, if it is stuck for the whole budget.
_HOT_SHARE = 0.15  # The share of each period between reheats that is spent hot.

# How well a deck is measured.
_LOSING_ERRORS = 1  # A deck has lost if it would lose even with this many standard errors of luck.
_DOUBT_ERRORS = 2  # A wish is in doubt if this many standard errors of bad luck would miss it.
_RANKING_GAMES = 10  # A reading needs this many games divided by the square of the miss.
_READING_SHARE = 1 / 8  # But it needs no more than this share of a remeasurement's games.
_FAR = 0.2  # If even the best miss is over this, no deck is likely to fit.
_CONTENDING = _FAR / 4  # A miss within this much of the best may then be the nearest.
_CONTENDER_GAMES = 4_000  # The games in the reading of such a deck.
_TRUSTED_GAMES = 1_000  # The games that a reading counts as, in choosing what to remeasure.


class Found(NamedTuple):
    """A deck that has been measured."""

    miss: float
    changes: int
    deck: Deck

    @property
    def cost(self) -> float:
        """What ranks the decks that do not fit: the miss, plus a small price for each change."""
        return self.miss + _CHANGE_PRICE * self.changes


def _nudged(reading: Reading, errors: float) -> float:
    """Return a reading's chance, moved by `errors` standard errors, or to 0 or 1 if unread."""
    if not errors or reading.games == math.inf:
        return reading.win
    if not reading.games:
        return float(errors > 0)
    return turned(reading.win, errors / (2 * math.sqrt(reading.games)))


def _temperature(idle: float) -> float:
    """Return the temperature, after a share `idle` of the budget has brought no gain."""
    turns, phase = divmod(_REHEATS * idle, 1)
    return _HOT if turns and phase < _HOT_SHARE else _COOL


@dataclass
class Annealing:
    """The state of one search. Make one, and call `run` once."""

    wishes: Sequence[Wish]
    changes: Changes
    most: int  # The most changes allowed. Each fit lowers it to one fewer than that deck has.
    protected: Sequence[Target]  # The targets that must stay possible.
    odds: KnownOdds
    fit: Deck | None = None  # The deck with the fewest changes that is known to fit.
    tried: int = 0  # The number of decks tried.
    # The walker for each pair of a number of Pools and a number of changes.
    _walkers: dict[tuple[int, int], Found] = field(default_factory=dict)
    # For each number of Pools: its best decks, with the very best last; the work that it has had
    # since its last gain; and how many gains it has made.
    _finalists: dict[int, list[Found]] = field(default_factory=dict)
    _idle: dict[int, float] = field(default_factory=dict)
    _gains: Counter[int] = field(default_factory=Counter)

    def run(self, budget: float, seed: int) -> Deck:
        """Spend about `budget`, and return the fit with fewest changes, or else the nearest."""
        rng, end, checks = Random(seed), budget, list(_CHECKS)
        singles = (self.changes.apply([change]) for change in self.changes.singles)
        shorter = (self.changes.shortened(count, rng) for count in range(2, self.most + 1))
        # These are tried first, whatever the budget. They include every deck of one change, so the
        # proposals that follow are needed only while two or more changes are allowed.
        opening = [self.changes.base, *singles, *shorter][::-1]
        with progress.working("Searching for a deck", budget) as advance:
            while self.most >= 0 if opening else self.most > 1 and self.odds.work < end:
                before, fit = self.odds.work, self.fit
                self.odds.work += _PROPOSAL_WORK
                pools = min(self._idle, key=self._impatience, default=0)
                if deck := opening.pop() if opening else self._propose(pools, rng):
                    temperature = _temperature(self._idle.get(deck.pools, 0) / budget)
                    self._consider(deck, temperature * rng.expovariate(1))
                if pools in self._idle:
                    self._idle[pools] += self.odds.work - before
                if checks and before > checks[0] * budget and not self.fit:
                    del checks[0]
                    self._remeasure(self._leaders()[0].deck)
                if self.fit is not fit:
                    end = min(budget, self.odds.work + budget * _AFTER_A_FIT)
                advance(min(budget, self.odds.work) - min(budget, before))
            return self.fit or self._nearest()

    def _impatience(self, pools: int) -> float:
        """Return a key that is least for the number of Pools that most deserves more work.

        That is one whose best deck is near to fitting, or that has gained often or lately.
        """
        miss = min(_MOST_MISS, self._finalists[pools][-1].miss + _LEAST_MISS)
        return self._idle[pools] * miss / self._gains[pools]

    def _propose(self, pools: int, rng: Random) -> Deck | None:
        """Return a deck to try, usually near a good walker with that many Pools, or None.

        The parent is the best of a random sample of those walkers (tournament selection).
        """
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
        """Measure a deck, and make it the walker for its Pools and changes if it is good enough.

        It may miss by a share `slack` more than the walker that it replaces.
        """
        changes = len(self.changes.made(deck))
        holder = self._walkers.get((deck.pools, changes))
        if changes > self.most or (holder and holder.deck == deck):
            return
        self.tried += 1
        for target in targets_of(self.wishes):
            self.odds.meet_again(deck, target)
        bar = holder.miss * (1 + slack) if holder else math.inf
        miss = self._race(deck, bar)
        if miss <= ROUNDING:
            miss = self._remeasure(deck)
        elif not changes and self._may_fit(deck):
            # Bad luck in a few games must not hide that the deck fits as it is. The look is free.
            work, miss = self.odds.work, self._remeasure(deck)
            self.odds.work = work
        if miss > bar:
            return
        found = self._walkers[deck.pools, changes] = Found(miss, changes, deck)
        finalists = self._finalists.setdefault(deck.pools, [])
        if not finalists or found.cost < finalists[-1].cost:
            if not finalists or miss < _GAIN * finalists[-1].miss:
                self._idle[deck.pools] = 0
                self._gains[deck.pools] += 1
            finalists[:] = [*finalists, found][-_FINALISTS:]
        if miss <= ROUNDING:
            self.fit, self.most = deck, changes - 1

    def _may_fit(self, deck: Deck) -> bool:
        """Whether the deck could fit, if its readings so far were very unlucky."""
        readings = {target: self.odds.read(deck, target) for target in targets_of(self.wishes)}
        return not any(self._miss(wish, readings, -_SURE) for wish in self.wishes)

    def _race(self, deck: Deck, bar: float = math.inf) -> float:
        """Return the deck's miss, sharpening its readings until that is good enough to rank it.

        The miss is infinite as soon as it is clearly past `bar`. The misses of the wishes combine
        as the root of their sum of squares. The cheapest reading in doubt is sharpened first.
        """
        odds = self.odds
        lost = _LOST_TARGET * sum(not odds.possible(deck, target) for target in self.protected)
        readings = {target: odds.read(deck, target) for target in targets_of(self.wishes)}
        while True:
            at_best = (self._miss(wish, readings, -_LOSING_ERRORS) for wish in self.wishes)
            if lost + math.hypot(*at_best) > bar:
                return math.inf
            doubtful = [target for target, reading in readings.items() if not reading.games]
            if not doubtful:
                miss = lost + math.hypot(*(self._miss(wish, readings, 0) for wish in self.wishes))
                enough = self._enough(miss)
                open_wishes = [w for w in self.wishes if self._miss(w, readings, _DOUBT_ERRORS)]
                doubtful = [t for t in targets_of(open_wishes) if readings[t].games < enough]
                if not doubtful:
                    # A shape cannot show that the last flush, say, has become a straight flush.
                    hidden = not lost and any(why_impossible(deck, t) for t in self.protected)
                    return miss + _LOST_TARGET * hidden
            target = min(doubtful, key=lambda target: odds.price(deck, target))
            odds.sharpen(deck, target)
            readings[target] = odds.read(deck, target)

    def _enough(self, miss: float) -> float:
        """Return the games that a reading needs, to rank a deck with this miss.

        A deck that is far off needs few, unless all decks are far off and it may be the nearest.
        """
        best = min((finalists[-1].miss for finalists in self._finalists.values()), default=miss)
        if best > _FAR and miss < best + _CONTENDING:
            # A remeasured deck gets no more games, so asking for more would never end.
            return min(_CONTENDER_GAMES, self.odds.games)
        return min(self.odds.games * _READING_SHARE, _RANKING_GAMES / max(miss, ROUNDING) ** 2)

    def _miss(self, wish: Wish, readings: Mapping[Target, Reading], errors: float) -> float:
        """Return how far one wish is from being confirmed, as an angle.

        The readings are first moved against the wish by `errors` standard errors, or in its favour
        if that is negative, which gives `lower` and `upper`. The confirmation's whole interval
        should meet the wish too, so `low` and `high` add the room that it is expected to take.
        """
        lower, upper, low, high = {}, {}, {}, {}
        or_better = self.changes.base.rules.or_better  # Then those targets are part of the others.
        for target in wish.targets:
            win, games = reading = readings[target]
            below = above = 0.0
            seldom_solved = target in _ESTIMATED or (or_better and target != Target.ROYAL_FLUSH)
            if 0 < games < math.inf and (self.odds.style.strategy or seldom_solved):
                below = above = _SURE * math.sqrt(win * (1 - win) / self.odds.games)
                if not self.odds.style.strategy:
                    # However many games are played, `odds` leaves room above for better play.
                    above += USUAL_TOP_SHARE * math.sqrt(win * (1 - win))
                    above += room_above(self.changes.base, 1 - win)
            if isinstance(wish, Want) and wish.least > 0 and above > (wish.most - wish.least) / 2:
                # No interval would fit in the range, so only the best estimate is aimed.
                below = above = min(below, (wish.most - wish.least) / 4)
            lower[target], upper[target] = _nudged(reading, -errors), _nudged(reading, errors)
            low[target], high[target] = max(0, lower[target] - below), min(1, upper[target] + above)
        # Best estimates that miss count for twice as much as intervals that merely leave doubt.
        return (2 * wish.shortfall(lower, upper, angle) + wish.shortfall(low, high, angle)) / 3

    def _remeasure(self, deck: Deck) -> float:
        """Remeasure a deck with the real player, and return its new miss.

        That may change the stand-in's offsets, so every deck that is kept with as many Pools has
        its miss worked out again.
        """
        # A wish that is met with room to spare can be left to the stand-in.
        rough = {
            t: Reading(self.odds.read(deck, t).win, _TRUSTED_GAMES) for t in targets_of(self.wishes)
        }
        for target in targets_of(w for w in self.wishes if self._miss(w, rough, _DOUBT_ERRORS)):
            self.odds.remeasure(deck, target)

        def again(found: Found) -> Found:
            same = found.deck.pools == deck.pools
            return found._replace(miss=self._race(found.deck)) if same else found

        self._walkers = {place: again(found) for place, found in self._walkers.items()}
        for finalists in self._finalists.values():
            finalists[:] = sorted(map(again, finalists), key=lambda found: -found.cost)
        return self._race(deck)

    def _leaders(self) -> list[Found]:
        """Return the best few decks over all numbers of Pools, the best first."""
        finalists = (found for best in self._finalists.values() for found in best)
        return sorted(finalists, key=lambda found: found.cost)[:_FINALISTS]

    def _nearest(self) -> Deck:
        """Return the deck to offer when none fits: the base deck, if no change clearly helps."""
        leaders = self._leaders()
        if len(leaders) > 1:
            leaders = [found._replace(miss=self._remeasure(found.deck)) for found in leaders]
        nearest, base = min(leaders, key=lambda found: found.cost), self.changes.base
        # Of many decks that are no better than the base, one will seem so by luck.
        luck = _SURE / (2 * math.sqrt(self.odds.games))
        doubtful = self.odds.style.strategy and nearest.miss > luck
        return base if doubtful and self._remeasure(base) < nearest.miss + luck else nearest.deck
