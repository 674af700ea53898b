"""Ranking the habits for one player, and saying no more than that ranking shows.

Habits are ranked by their held-out score. A habit is *ruled out* only if the first one beats it in
two ways. It must predict the held-out games far better in all. That is sound if the player really
has one of the habits. And its lead must be steady from game to game, by a paired t test. That
guards against a real person, who has none of them exactly, and for whom one odd game can outweigh
all the rest. The *candidates* are the habits that are left. `counting` and `memory` are a special
pair, since one is the other with no limit: see `LONG_MEMORY`.
"""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
from scipy.special import stdtrit

from stackpool.solver.wording import counted, listed, percent_range
from stackpool.strategies.advisor.answers import Answer
from stackpool.strategies.inference.evidence import HABITS, Evidence
from stackpool.strategies.inference.models import HabitFit

Status = Literal["clear", "too-few", "alike", "unexplained"]

# All of these are judgements. results/recovery measures the verdicts that follow from them.
FEWEST_GAMES = 5  # With fewer games, no habit is ruled out.
_LEAST_LEAD = 20  # The leader must make the held-out games this many times as likely.
_CONFIDENCE = 0.975  # This is for the t test. It is one side of a 95% interval.
MOSTLY_SLIPS = 0.7  # A habit that needs a slip rate above this is little better than chance.
# `counting` is `memory` with no limit, so no games can rule out a long enough memory. It is no
# candidate of its own once the player is shown to recall more discards than this: four whole Pools.
LONG_MEMORY = 20
# A short game may never have that many discards. There a memory is long if it holds more than this
# share of those that could be of use.
_LONG_SHARE = 2 / 3
# Two habits are alike if there are this many games, and they differ in at most this share of them.
_ALIKE_GAMES = 20
_ALIKE_SHARE = 0.1


@dataclass(frozen=True)
class Model(Answer):
    """One habit, as it fits one player. docs/real-players.md explains each field."""

    JSON = (
        *("strategy", "parameters", "intervals", "log_likelihood"),
        *("held_out_log_likelihood", "held_out_bits", "ruled_out"),
    )

    strategy: str
    parameters: dict[str, Any]
    intervals: dict[str, Any]
    log_likelihood: float
    held_out_log_likelihood: float
    held_out_bits: float  # The mean for a swap, beyond what a random player scores.
    ruled_out: bool


def _drops(first: HabitFit, other: HabitFit) -> bool:
    """Whether `other` is no candidate beside `first`, the habit with the best held-out score.

    That is so if `first` rules it out, or if it is `counting` again under the name of `memory`.
    """
    if len(first.evidence) < FEWEST_GAMES:
        return False
    if (first.strategy, other.strategy) == ("counting", "memory"):
        # Games may differ in their decks or limits, so the typical one sets the length.
        long_memory = min(LONG_MEMORY, _LONG_SHARE * np.median(other.evidence.useful_discards))
        return bool(other.intervals["k"][0] > long_memory)
    leads = first.held_out_gains - other.held_out_gains
    if leads.sum() < math.log(_LEAST_LEAD):
        return False
    standard_error = leads.std(ddof=1) / math.sqrt(len(leads))
    return bool(leads.mean() > stdtrit(len(leads) - 1, _CONFIDENCE) * standard_error)


def slip_text(slip: float, low: float, high: float) -> str:
    return f"{slip:.0%} ({percent_range(low, high, digits=0)})"


def k_text(k: int, low: int, high: int | None) -> str:
    if low == high:
        return f"exactly {k}"
    return f"{k} ({low} or more)" if high is None else f"{k} ({low} to {high})"


@dataclass(frozen=True, eq=False)
class PlayerFit(Answer):
    """Every habit as it fits one player, and a verdict on them."""

    JSON = (
        "player",
        "games",
        "decisions",
        "estimated",
        "status",
        "verdict",
        "candidates",
        "house_rules",
        "models",
    )
    OPTIONAL = ("house_rules",)

    player: str
    evidence: Evidence = field(repr=False)
    house_rules: tuple[str, ...] = ()  # Each rule that any of the games was played under, in words.

    @property
    def games(self) -> int:
        return len(self.evidence)

    @property
    def decisions(self) -> int:
        return int(self.evidence.swaps.sum())

    @property
    def estimated(self) -> int:
        """The decisions at which `optimal` is an estimate of the best play, and not solved."""
        return int(self.evidence.estimated.sum())

    @cached_property
    def fits(self) -> dict[str, HabitFit]:
        """By habit, with the best held-out score first."""
        fits = (HabitFit(habit, self.evidence) for habit in HABITS)
        return {fit.strategy: fit for fit in sorted(fits, key=lambda fit: -fit.held_out_gain)}

    @cached_property
    def candidates(self) -> tuple[str, ...]:
        """The first habit, and each other one that it does not drop."""
        first, *others = self.fits.values()
        return first.strategy, *(each.strategy for each in others if not _drops(first, each))

    @cached_property
    def models(self) -> tuple[Model, ...]:
        """Best first."""
        # A long memory is `counting` by another name, so `counting` never rules `memory` out.
        possible = {*self.candidates, *(["memory"] if self.candidates[0] == "counting" else [])}
        return tuple(
            Model(
                habit,
                fit.parameters,
                fit.intervals,
                fit.log_likelihood,
                round(fit.held_out_gain + float(self.evidence.by_chance.sum()), 4),
                round(fit.held_out_gain / math.log(2) / self.decisions, 4) + 0.0,
                habit not in possible,
            )
            for habit, fit in self.fits.items()
        )

    @cached_property
    def _telling_games(self) -> int:
        """The games in which the candidates do not all give the player's swaps the same chances."""
        terms = np.concatenate([self.evidence.terms[habit] for habit in self.candidates])
        return int((~np.isclose(terms, terms[0])).any(axis=(0, 2)).sum())

    @cached_property
    def status(self) -> Status:
        if self.games < FEWEST_GAMES:
            return "too-few"
        habits = (fit for fit in self.fits.values() if fit.strategy != "random")
        if all(fit.intervals["slip"][0] > MOSTLY_SLIPS for fit in habits):
            return "unexplained"
        if "random" in self.candidates:
            return "too-few"
        if len(self.candidates) == 1:
            return "clear"
        alike = self.games >= _ALIKE_GAMES and self._telling_games <= _ALIKE_SHARE * self.games
        return "alike" if alike else "too-few"

    @property
    def verdict(self) -> str:
        """What the games show, in words."""
        if self.estimated and self.candidates[0] == "optimal" and self.games >= FEWEST_GAMES:
            return (
                f"{self._status_in_words()} In {self.estimated:,} of the positions the best swap "
                "was only estimated, so some of optimal's slips may really be the best play."
            )
        return self._status_in_words()

    def _status_in_words(self) -> str:
        games, candidates = counted(self.games, "game"), listed(self.candidates)
        match self.status:
            case "clear":
                return self._best_in_words()
            case "unexplained":
                return (
                    "No habit explains these swaps much better than chance: each needs over "
                    f"{MOSTLY_SLIPS:.0%} of them to be slips."
                )
            case "alike":
                differ = f"only {self._telling_games}" if self._telling_games else "none"
                return (
                    f"Games like these can hardly tell {candidates} apart: they differ in {differ} "
                    f"of the {games}. The other habits explain the swaps less well."
                )
        if self.games < FEWEST_GAMES:
            return f"Too few games to tell: {games}, and a verdict needs at least {FEWEST_GAMES}."
        if "random" in self.candidates:
            return "Too few games to tell whether any habit does much better than chance."
        return f"Too few games to tell {candidates} apart. The others explain the swaps less well."

    def _best_in_words(self) -> str:
        best = self.fits[self.candidates[0]]
        slip = slip_text(best.parameters["slip"], *best.intervals["slip"])
        text = f"Of these habits, {best.strategy} explains the swaps best"
        if best.strategy == "memory":
            text += f", recalling {k_text(best.parameters['k'], *best.intervals['k'])} discards"
        text += f", with a slip rate of {slip}."
        if best.strategy == "counting":
            shortest = self.fits["memory"].intervals["k"][0]
            text += f" A memory of {shortest} or more discards would look the same."
        return text
