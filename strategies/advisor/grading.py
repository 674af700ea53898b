"""Grading a swap by what it gives up, as far as the evidence goes.

A swap's *loss* is the chance that it gives up against the best swap. Where chances are estimated,
the verdict rests on the least loss that the evidence allows, so noise leaves a swap unclear instead
of condemning it.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from stackpool.solver.assumptions import joined
from stackpool.solver.batch import POOLS_TIE, TIE
from stackpool.solver.game import Game
from stackpool.solver.hand_words import already_won
from stackpool.solver.methods import Effort
from stackpool.solver.position import Position, Swap
from stackpool.solver.rules import WRITTEN, Rules
from stackpool.strategies.advisor.answers import Answer, Hint, RankedSwap
from stackpool.strategies.advisor.hints import advise, rests_on
from stackpool.strategies.advisor.mistakes import Kind, diagnose

Verdict = Literal[
    "best", "advised", "good", "unclear", "moot", "slow", "inaccuracy", "mistake", "blunder"
]

# The least chance that a swap must give up to earn each grade, worst first. These and `SLOW_POOLS`
# are definitions, chosen by judgement. docs/play.md gives them to the player.
ERRORS: dict[Verdict, float] = {"blunder": 0.05, "mistake": 0.01, "inaccuracy": 0.002}
NEGLIGIBLE = min(ERRORS.values())
SLOW_POOLS = 0.1  # The expected Pools that a swap must add to be graded slow.
_DOUBT = "The deck may have other changes. The chances assume that it has none."
# Pools taken off an estimated delay for its own error, before it is held against a swap. It is a
# judgement of the most that a short delay is likely to be out by.
POOLS_ERROR = 0.3
# Two amounts are taken off a loss that was measured on shared deals. They were tuned on 155 solved
# positions, so that a swap which is as good as the best is faulted under 1 time in 100. The first
# is a number of standard errors, for the luck of those deals.
_LAG_ERRORS = 2
# The second is for the learned player, who may play worse after one swap than after another. It is
# a share of how far the best swap's interval reaches above its estimate.
_PLAYER_BIAS = 0.2

# A game asks for the same advice to show it, to grade the swap and to review it.
advice = lru_cache(maxsize=256)(advise)


@dataclass(frozen=True)
class Grade(Answer):
    """A swap against the best one. It gave up a chance of `loss_low` to `loss_high`."""

    JSON = (
        *("verdict", "played", "best", "loss_low", "loss_high", "delay", "kind", "reason"),
        *("rules", "assumption"),
    )
    OPTIONAL = ("rules", "assumption")

    verdict: Verdict
    played: RankedSwap
    best: RankedSwap  # Where the best swap is not known, this is the advised one.
    loss_low: float
    loss_high: float
    delay: float  # The expected Pools that the played swap adds.
    kind: Kind | None = None  # The kind of mistake, where another swap is shown to be better.
    reason: str | None = None  # What was wrong with the swap.
    rules: Rules = WRITTEN
    assumption: str | None = None  # Under house rules, it says whose play the estimates rest on.

    @property
    def loss(self) -> float:
        """The best estimate of the chance given up."""
        return max(0.0, self.best.win - self.played.win)

    @property
    def exact(self) -> bool:
        return self.loss_high - self.loss_low <= TIE and self.played.basis == "exact"

    @property
    def faulted(self) -> bool:
        """Whether the evidence shows that another swap was better by enough to matter."""
        return self.verdict in (*ERRORS, "slow")

    @property
    def bettered(self) -> bool:
        """Whether the evidence shows that another swap was better at all."""
        return self.faulted or (self.exact and self.verdict == "good")


def game_advice(game: Game, effort: Effort = "normal") -> Hint:
    """The hint for a game as it stands, which says so if it rests on a doubtful deck."""
    target, deck = game.target, game.deck
    if game.won:
        reason = already_won(deck.goal(target), game.stack)
        return Hint(target, "won", deck.pools - game.pools_dealt, reason, (), rules=deck.rules)
    if game.over:
        return Hint(target, "lost", 0, "no Pool is left", (), rules=deck.rules)
    hint = advice(game.position, effort)
    if not game.deck_in_doubt:
        return hint
    return replace(hint, assumption=joined(hint.assumption, _DOUBT))


def _delay(played: RankedSwap, best: RankedSwap) -> tuple[float, float]:
    """The further Pools to expect, and the least that can be held against the swap."""
    delay = played.pools - best.pools
    if best.basis == played.basis == "exact":
        return delay, delay
    if best.pools == 0:
        return delay, 1.0  # The swap passed over a win.
    if best.win < 1 - NEGLIGIBLE:
        return delay, 0.0  # The slower swap may yet have the better chance.
    return delay, delay - POOLS_ERROR


def _least_loss(played: RankedSwap, best: RankedSwap) -> float:
    """The least chance that the swap can be said to give up."""
    by_intervals = max(0.0, best.low - played.high)
    if best.lag_error is None or played.lag_error is None:
        return by_intervals
    noise = _LAG_ERRORS * math.hypot(best.lag_error, played.lag_error)
    bias = _PLAYER_BIAS * (best.high - best.win)
    return max(by_intervals, best.win - played.win - noise - bias)


def grade_swap(position: Position, swap: Swap, effort: Effort = "normal") -> Grade:
    return judge(position, advice(position, effort), swap)


def judge(position: Position, hint: Hint, swap: Swap) -> Grade:
    """The grade of a swap by a hint for its position. An illegal swap raises `InputError`."""
    position.move(swap)
    best = hint.swaps[0]
    played = next(ranked for ranked in hint.swaps if ranked.swap == swap)
    rivals = [ranked for ranked in hint.swaps if ranked is not played]
    least = _least_loss(played, best)
    most = max([0.0, *(rival.high - played.low for rival in rivals)])
    tied = best.win - played.win <= TIE and played.pools - best.pools <= POOLS_TIE
    delay, least_delay = (0.0, 0.0) if tied else _delay(played, best)
    verdict: Verdict
    if hint.status == "lost":
        verdict = "moot"
    elif tied:
        sure = played.basis == "bounded" or (played.basis == "exact" and most <= TIE)
        verdict = "best" if sure else "advised"
    elif errors := [error for error, floor in ERRORS.items() if least >= floor]:
        verdict = errors[0]
    elif least_delay >= SLOW_POOLS:
        verdict = "slow"
    else:
        verdict = "good" if most < NEGLIGIBLE else "unclear"
    note = rests_on(position.deck, hint.swaps)
    grade = Grade(verdict, played, best, least, most, delay, rules=hint.rules, assumption=note)
    if not grade.bettered:
        return grade
    kind, reason = diagnose(position, swap, best.swap)
    return replace(grade, kind=kind, reason=reason)
