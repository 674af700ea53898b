"""The effect of a small change to the game, and the unit in which a study shows it.

An *effect* is the difference that a change makes: a card pulled, a poor shuffle, or a secret. It is
measured by playing nearly the same deals with the change and without it, and comparing the games in
pairs (common random numbers). Most of the luck then cancels.

Every effect is measured both on the chance and on the Pools dealt. A page shows just one. Where
success is all but certain the chance hardly moves, so it shows the Pools.
"""

from collections.abc import Mapping
from enum import Enum
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from stackpool.experiments import intervals
from stackpool.experiments.intervals import Interval
from stackpool.solver.batch import Ints
from stackpool.solver.deck import Deck
from stackpool.solver.targets import Target, is_easy
from stackpool.strategies.counting import Counting
from stackpool.strategies.simulator import Outcomes, play_out

# The chance from which a target counts as all but certain. It is a judgement.
ALL_BUT_CERTAIN = 0.99
# The games that find out whether it is. They give a chance near 99% to within about 0.3 points.
_TRIAL_GAMES = 4_000


class PairedGames(NamedTuple):
    """One set of games, and how it differs from a baseline that was played on related deals."""

    win: Interval
    pools: float
    win_change: Interval
    pools_change: Interval

    def columns(self) -> dict[str, float]:
        changes = self.win_change.columns("win_change") | self.pools_change.columns("pools_change")
        return {"pools": self.pools} | self.win.columns("win") | changes


def paired_sums(outcomes: Outcomes, baseline: Outcomes) -> Ints:
    """Return seven sums over paired games, in the order in which `paired_games` unpacks them.

    A run is played in parts, called shards, and their sums can simply be added.
    """
    won, delay = outcomes.won, outcomes.pools - baseline.pools
    gained, lost = won & ~baseline.won, baseline.won & ~won
    return np.array([len(won), *map(np.sum, (won, outcomes.pools, gained, lost, delay, delay**2))])


def paired_games(totals: Mapping[str, Any], name: str) -> PairedGames:
    """Return the paired games whose sums, added over all shards, are in `totals[name]`."""
    games, wins, pools, gained, lost, delay, squares = totals[name].tolist()
    return PairedGames(
        intervals.proportion(wins, games),
        pools / games,
        intervals.paired(gained, lost, games),
        intervals.mean(delay, squares, games),
    )


class Unit(Enum):
    """What an effect is shown in. Each value is the word for it."""

    POOLS = "Pools"
    POINTS = "points"  # These are percentage points of chance.

    def chosen(self, win_change: Interval, pools_change: Interval) -> Interval:
        """Return the one of an effect's two measures that is in this unit, scaled to it."""
        return pools_change if self is Unit.POOLS else win_change.mapped(0, 100)

    def of(self, games: PairedGames) -> Interval:
        return self.chosen(games.win_change, games.pools_change)

    def text(self, effect: Interval) -> str:
        """Return an effect that is in this unit as text, with its margin unless it is exact."""
        digits = 3 if self is Unit.POOLS else 2
        margin = f" ± {effect.margin:.{digits}f}" if effect.margin else ""
        return f"{effect.value:+z.{digits}f}{margin}".replace("-", "−")

    def heading(self, target: Target) -> str:
        return f"{target.label} ({self.value})"


@cache
def unit_for(target: Target, *decks: Deck) -> Unit:
    """Return Pools if the target is all but certain on each of the decks, and otherwise points.

    A short deck or a limit on the Pools can make an easy target hard. `counting` is next to optimal
    on the easy targets, so a few of its games settle that. They have a fixed seed, so that a study
    has the same units whenever it is run.
    """
    certain = is_easy(target) and all(
        play_out(Counting(), deck, target, _TRIAL_GAMES, seed=0).won.mean() >= ALL_BUT_CERTAIN
        for deck in decks
    )
    return Unit.POOLS if certain else Unit.POINTS
