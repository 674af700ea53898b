"""Sharing out a chain's Tasks among the characters, each of whom pays from their own purse."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from stackpool.event.attempts import Attempt, Play, Share, on_purse, steps
from stackpool.event.purse import chance_on
from stackpool.experiments.intervals import Interval

_WORTH_HAVING = 1e-4  # as a share of the chance so far
_MOST_BRANCHES = 150  # beyond those of the first sharing tried

Shares = Mapping[str, Share]  # by character


@dataclass(frozen=True)
class Team:
    shares: Shares  # empty if no sharing was found that can finish
    proved_best: bool

    def chance(self, play: Play = "own") -> Interval:
        each = [on_purse(share, play) for share in self.shares.values()] or [on_purse(())]
        return Interval(*map(math.prod, zip(*each, strict=True)))


def _win(share: Share) -> float:
    return chance_on(steps(share), share[0].character.crystals) if share else 1.0


def promise(attempt: Attempt) -> tuple[float, float]:
    """Least for the best person: the likeliest on their own purse, and of those the cheapest."""
    cost, win = attempt.step()
    return -round(_win([attempt]), 4), round(cost / win, 2) if win else math.inf


@dataclass
class _Sharing:
    """Branch and bound. A further Task never helps a purse, which bounds each branch."""

    choices: Sequence[Sequence[Attempt]]  # for each Task, the best person first
    branches: int
    best: Shares = field(default_factory=dict)
    best_win: float = 0.0

    def offer(self, shares: Shares, win: float) -> None:
        if self._beats(win):
            self.best, self.best_win = shares, win

    def _beats(self, win: float) -> bool:
        return win > self.best_win * (1 + _WORTH_HAVING)

    def search(self, shares: Shares, win: float, done: int) -> None:
        if done == len(self.choices):
            self.offer(shares, win)
            return
        self.branches -= 1
        rest = math.prod(_win(choice[:1]) for choice in self.choices[done + 1 :])
        options = []
        for attempt in self.choices[done]:
            before = shares.get(attempt.character.name, ())
            options.append((win * _win([*before, attempt]) / _win(before), [*before, attempt]))
        for then, share in sorted(options, key=lambda option: -round(option[0] / win, 4)):
            if self.branches >= 0 and self._beats(then * rest):
                self.search({**shares, share[0].character.name: share}, then, done + 1)


def best_team(choices: Sequence[Sequence[Attempt]], alone: Share) -> Team:
    """`choices` holds each Task's attempts, best person first, and `alone` the best lone effort."""
    if not all(choices):
        return Team({}, proved_best=True)
    # The Tasks that few can do, and then the dear ones, are shared out first.
    ordered = sorted(choices, key=lambda choice: (len(choice), -choice[0].cost))
    sharing = _Sharing(ordered, len(choices) + _MOST_BRANCHES)
    sharing.search({}, 1.0, 0)
    if alone:
        sharing.offer({alone[0].character.name: alone}, _win(alone))
    return Team(sharing.best, sharing.branches >= 0)
