"""Estimates for what no solver covers, on any deck and ruling. docs/method.md explains them.

The optimum is the learned player's chance, measured by sampled games, plus what its swaps give up,
measured by looking ahead of them.
"""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stackpool.solver import progress
from stackpool.solver.batch import Batch, Flags, Floats, Ints, Values, count_unseen
from stackpool.solver.chance import Basis, Chance
from stackpool.solver.deck import Deck, Twist
from stackpool.solver.methods import EVEN_TWISTS, Allowance, Effort, Method
from stackpool.solver.methods.hands import alike_moves
from stackpool.solver.reach import within_reach
from stackpool.solver.rules import STACK_SIZE
from stackpool.solver.targets import Target
from stackpool.strategies.estimates.games import Games, Loss
from stackpool.strategies.estimates.racing import NOISE, Belief, Race, race, scales, standard_error
from stackpool.strategies.learned import shipped_policy
from stackpool.strategies.learned.policy import POOL_COST, costs_of
from stackpool.strategies.simulator import deals


class Sampling(NamedTuple):
    work: int  # the most for games. Checking their swaps takes a third as much again.
    error: float  # games stop once the best swap's standard error is under this
    pools: int  # to look ahead of a swap that is checked


HINTS: dict[Effort, Sampling] = {
    "quick": Sampling(60_000, 0.005, 24),
    "normal": Sampling(600_000, 0.0012, 64),
    "deep": Sampling(60_000_000, 0.0001, 1024),
}
ODDS = Sampling(5_000_000, 0.0003, 256)
ROOM_ABOVE = 0.015  # about what `odds` allows for better play, as a share of one game's spread
_SURE = 2.2  # standard errors either side
# Of one forecast against another, in stakes and in Pools, and of those from one Pool ahead.
_DOUBT, _DOUBT_AHEAD = np.array([[0.035], [0.02]]), np.array([[0.02], [0.01]])
_CERTAIN = 1e-3  # with less failure than this, swaps rank by their cost, in which Pools count
_TRIAL_GAMES, _RARE_ERROR = 3, 5  # a rare failure may be this many times its forecast
_LEAST_DOUBT = 1e-6
_WHOLE_GAME = 2  # from a fresh shuffle, looking ahead finds about half of a tablebase's regret
_OPENINGS = 8  # forecast for each one that is played


@contextmanager
def _games(
    target: Target, pools_left: int, unseen: Ints, work: int, seed: int = 0
) -> Iterator[Games]:
    """Games whose deals depend on the question alone."""
    rng = np.random.default_rng([zlib.crc32(bytes([target, pools_left, *unseen.tolist()])), seed])
    with progress.working(f"Playing out {target.phrase}", work) as advance:
        yield Games(shipped_policy(target), rng, advance)


def _checked(games: Games, sampling: Sampling, risk: float) -> Loss:
    """The player's loss. Where next to nothing is at risk, half of it is allowed for unchecked."""
    if risk < sampling.error:
        return Loss(0.0, 0.5)
    return games.loss(
        int(np.clip(games.work, sampling.work / 4, sampling.work) / 3), sampling.pools
    )


def _chance(
    loss: Loss,
    fail: float,
    pools: float,
    forecast: float,
    sampled: float,
    error: float,
    risk: float,
) -> Chance:
    """`fail` is the player's failure as best known, and `sampled` as its games alone show it."""
    # A few games can be far luckier than their spread shows, so a credible forecast is covered too.
    credible = min(max(forecast, sampled - 2 * _SURE * error), sampled + 2 * _SURE * error)
    ends = (
        fail,
        credible - error / 2,
        credible + error / 2,
        sampled - _SURE * error,
        sampled + _SURE * error,
    )
    fail = min(max(fail - risk * loss.likely, min(max(fail, 1e-9), 1e-4) / 2), 1 - 1e-9)
    most, least = max(*ends, fail + _LEAST_DOUBT), min(min(ends) - risk * loss.most, fail)
    return Chance(1 - fail, max(0.0, 1 - most), min(1.0, 1 - least), "estimated", pools)


def _estimate_stacks(waiting: Batch, forecast: Floats, sampling: Sampling) -> list[Chance]:
    """The chances of different Stacks that share their unseen cards.

    Looking one Pool ahead ranks them cheaply. Whole games then check that, and give the interval.
    """
    with _games(waiting.target, waiting.pools_left, waiting.unseen[0], sampling.work) as games:

        def raced(play: Callable[[Batch, Ints], Floats], prior: Belief, work: float) -> Race:
            return race(
                games,
                lambda rows, seeds: play(waiting.rows(rows), seeds),
                prior,
                work,
                sampling.error,
            )

        scale = scales(forecast[0])
        ahead = raced(games.glance, Belief(forecast, _DOUBT * scale), sampling.work / 3).belief
        prior = Belief(ahead.values, np.hypot(ahead.doubts, _DOUBT_AHEAD * scale))
        ((fail, pools), _), means, errors, samples = raced(
            games.play, prior, sampling.work - games.work
        )
        risks = np.nanmean(samples[2], axis=1)
        loss = _checked(games, sampling, risks.max())
    fail, pools = _by_cost(fail, pools) if fail.min() < _CERTAIN else (fail, pools)
    rows = np.array(
        [fail, pools.clip(1, waiting.pools_left), ahead.values[0], means, errors, risks]
    )
    return [_chance(loss, *row) for row in rows.T.tolist()]


def _by_cost(fail: Floats, pools: Floats) -> tuple[Floats, Floats]:
    """The same costs, divided so that failures too small to tell apart follow their order."""
    costs, fail = fail + POOL_COST * pools, fail.copy()
    order = costs.argsort()
    fail[order] = np.maximum.accumulate(fail[order].clip(1e-9))
    return fail, (costs - fail) / POOL_COST


def _all_but_certain(waiting: Batch, forecast: Floats) -> list[Chance] | None:
    """The forecasts themselves, if they and a few games from the worst Stack show little risk."""
    if forecast[0].min() > _CERTAIN / 10 or forecast[0].max() > 2 * _CERTAIN:
        return None
    with _games(waiting.target, waiting.pools_left, waiting.unseen[0], 1) as games:
        worst = waiting.rows(forecast[0].argmax().repeat(_TRIAL_GAMES))
        found = games.play(worst, games.seeds(_TRIAL_GAMES))[0].max()
    if found > 2 * _CERTAIN:
        return None
    fail, pools = _by_cost(*forecast)
    most = _RARE_ERROR * np.maximum(fail, found) + _CERTAIN / 10
    rows = np.array([1 - fail, 1 - most, pools.clip(1, waiting.pools_left)])
    return [Chance(win, low, 1.0, "estimated", dealt) for win, low, dealt in rows.T.tolist()]


def _play_openings(games: Games, deck: Deck, target: Target, count: int) -> Floats:
    """`Games.play` from a fresh shuffle."""
    stacks = deals(deck, count * _OPENINGS, games.rng)[:, :STACK_SIZE].copy()
    rows, unseen = np.arange(len(stacks)), count_unseen(deck, stacks)
    # Swapping a card for itself, which is move 0 here, leaves the Stack to be forecast.
    opened = Batch(deck, target, deck.pools, rows, stacks, stacks, unseen, stacks[:, :0])
    forecast = np.array(games.forecast(opened, every=True))[:, :, 0].reshape(2, count, -1)
    found, first = np.vstack([forecast.mean(axis=2), np.zeros(count)]), forecast[:, :, 0]
    if len(going := np.flatnonzero((first[0] > 0) & (first[0] < 1))):
        found[:, going] += games.play(opened.rows(going * _OPENINGS), games.seeds(len(going)))
        found[:2, going] -= first[:, going]
    return found


def estimate_opening(deck: Deck, target: Target, effort: float = 1, seed: int = 0) -> Chance:
    """The optimum from a fresh shuffle. `effort` multiplies the usual work."""
    sampling = Sampling(int(ODDS.work * effort), ODDS.error / effort**0.5, ODDS.pools)
    found, errors, count = np.empty((3, 0)), np.ones(2), int(np.clip(300 * effort, 20, 2_000))
    with _games(target, deck.pools, np.array(deck.counts), sampling.work, seed) as games:
        while games.work < sampling.work and (errors > sampling.error * np.array([1, 30])).any():
            found = np.hstack([found, _play_openings(games, deck, target, count)])
            errors = standard_error(found[:2], NOISE * scales(found[0].mean()))
        fail, pools, risk = found.mean(axis=1).tolist()
        loss, error = _checked(games, sampling, risk), errors[0].item()
        loss = Loss(*(_WHOLE_GAME * each for each in loss))
    # Noise can take the mean below zero, which is no sign that success is certain.
    likely = max(fail, error / 2 + risk * loss.likely)
    return _chance(loss, likely, pools, fail, fail, error, risk)


class Estimates(Method):
    basis: Basis = "estimated"
    supports = EVEN_TWISTS | Twist.SEEN

    def covers(self, batch: Batch, allowance: Allowance) -> Flags:
        return np.ones(len(batch), np.bool_)

    def values(self, batch: Batch, allowance: Allowance = "bulk") -> Values:
        """The forecasts, with the failures tilted so that they rank as the costs do."""
        values = shipped_policy(batch.target).values(batch, every=True)
        costs = costs_of(values)
        fewest = np.take_along_axis(values.pools, costs.argmin(axis=1)[:, None], axis=1)
        return Values(costs - POOL_COST * fewest, values.pools)

    def chances(self, batch: Batch, effort: Effort) -> list[Chance]:
        forecast = np.array(shipped_policy(batch.target).values(batch, every=True))[:, 0]
        moves, alike = alike_moves(batch)
        waiting = batch.rows(np.zeros(len(moves), np.int64)).after(moves)
        waiting, forecast = replace(waiting, stacks=np.sort(waiting.stacks)), forecast[:, moves]
        ahead = batch.unseen[0].tolist(), batch.pools_left, batch.deck
        anew = within_reach(batch.goal, (), *ahead)  # then no Stack is hopeless
        settled = {}
        for row, stack in enumerate(waiting.stacks.tolist()):
            if not forecast[0, row]:
                settled[row] = Chance.exact(0, 0.0)
            elif not (anew or within_reach(batch.goal, stack, *ahead)):
                settled[row] = Chance.exact(1, float(batch.pools_left))
        if len(rows := np.setdiff1d(np.arange(len(moves)), list(settled))):
            stacks = waiting.rows(rows), forecast[:, rows]
            found = None if effort == "deep" else _all_but_certain(*stacks)
            found = found or _estimate_stacks(*stacks, HINTS[effort])
            settled |= dict(zip(rows.tolist(), found, strict=True))
        return [settled[row] for row in alike.tolist()]

    def opening(self, deck: Deck, target: Target) -> Chance:
        return estimate_opening(deck, target)
