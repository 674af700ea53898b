"""Small changes to an event which, taken together, give everything a safe chance of getting done.

The plan is first extended to every open Task, as if purses were no object. A Task that nobody has
the skill for, or that every deck rules out, is changed by as little as lets someone do it. Then the
purses are topped up by as few crystals as bring the chance of the whole to `SAFE`.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np

from stackpool.event.attempts import Attempt, Player, steps_of
from stackpool.event.model import Task
from stackpool.event.plan import Plan, puzzle_of, workloads_of
from stackpool.event.purse import (
    MOST_CRYSTALS,
    SAFE,
    chance_on,
    chances_by_purse,
    safe_purse,
)
from stackpool.event.sharing import best_sharing, is_small
from stackpool.solver.targets import Target

# Below this chance of one try, crystals are no sensible cure. It is a judgement.
_HOPELESS = 0.01
# The dearest try that crystals are offered for. At worst it needs a purse of 23,000.
_DEAREST = 100
# The characters of highest rank for whom a lower number is tried. Each may mean solving a deck.
_MOST_HOLDERS = 5
# The highest net difficulty to which a Task is lowered. Above 8 only the cost of a try changes.
_HIGHEST_TRIED = 3 * len(Target)
# The effort of each sharing that looks for a smaller gift. There may be dozens, so it is low.
_RESHARING_EFFORT = 0.05
# How alike two skills must be, by difflib's ratio, for one to pass for a typo. It is a judgement.
_ALIKE = 0.8


class NewSkill(NamedTuple):
    character: str
    skill: str
    rank: int


@dataclass
class Cures:
    """The changes, and the plan that they allow."""

    attempts: dict[str, Attempt]  # There is one for every open Task, in the order of play.
    # What each changed Task would need, such as "PILOT 8".
    new_needs: dict[str, str] = field(default_factory=dict)
    # The skills that would have to be taught, by their names.
    new_skills: dict[str, NewSkill] = field(default_factory=dict)
    # The crystals that each player would be given.
    gifts: dict[Player, int] = field(default_factory=dict)

    def chances(self) -> dict[Player, float]:
        """The chance of each workload once its purse has had its gift."""
        return {
            player: chance_on(steps_of(workload), player.purse + self.gifts.get(player, 0))
            for player, workload in workloads_of(self.attempts.values()).items()
        }

    @property
    def chance(self) -> float:
        """The chance that everything gets done, once the changes are made."""
        return math.prod(self.chances().values())

    def instead_of_gifts(self) -> dict[Player, Attempt]:
        """For each gift that it could replace, the workload's dearest Task with a lower number."""
        workloads, chances, found = workloads_of(self.attempts.values()), self.chances(), {}
        # What the whole has above a safe chance is split evenly, so any of these can be combined.
        whole = max(math.prod(chances.values()), SAFE)
        for player in self.gifts:
            workload = workloads[player]
            wanted = chances[player] * (SAFE / whole) ** (1 / len(self.gifts))
            dearest = max(workload, key=lambda each: each.cost / max(each.chance().win, _HOPELESS))
            if dearest.task.name in self.new_needs:
                continue  # Another cure has changed that Task already.
            for easier in _easier(dearest):
                steps = steps_of(easier if each is dearest else each for each in workload)
                if easier.cost and chance_on(steps, player.purse) >= wanted:
                    found[player] = easier
                    break
        return found


def is_hopeless(attempt: Attempt) -> bool:
    """Whether a try is so unlikely, or so dear, that the Task itself should change."""
    return attempt.chance().win < _HOPELESS or attempt.cost > _DEAREST


def similar_skill(task: Task, skills: Sequence[str]) -> str | None:
    """The skill that the GM probably meant, if one is spelt nearly as the Task's is."""
    close = (match for own in task.skills for match in get_close_matches(own, skills, 1, _ALIKE))
    return next(close, None)


def _reworded(task: Task, skills: tuple[str, ...], number: int) -> Task:
    return replace(task, needs=f"{' or '.join(skills)} {number}", skills=skills, number=number)


def _easier(attempt: Attempt) -> Iterator[Attempt]:
    """The same attempt with each lower number for its Task, down to one that succeeds at once."""
    player, task, skill, _, cost = attempt
    for net in range(min(cost - 1, _HIGHEST_TRIED), -1, -1):
        yield player.attempt_at(_reworded(task, task.skills, task.number - cost + net), skill, net)


def possible_number(attempt: Attempt) -> Attempt:
    """The attempt with the highest lower number that the player's deck does not rule out."""
    return next(easier for easier in _easier(attempt) if not easier.reason)


@dataclass
class _Extension:
    """A plan that is being extended to every open Task."""

    plan: Plan
    cures: Cures
    players: Sequence[Player]
    workloads: dict[Player, list[Attempt]]  # Each player's share of the Tasks given out so far.

    def add(self, task: Task) -> None:
        """Give the Task to whoever would need the smallest gift. If it is hopeless for everyone,
        lower its number as little as lets someone fit it into their workload."""
        attempts = self._attempts(task) or self._with_a_skill(task)
        if hopeful := [each for each in attempts if not is_hopeless(each)]:
            chosen = min(hopeful, key=lambda each: (self._crystals_lacking(each), each.cost))
        else:
            holders = sorted(attempts, key=lambda each: each.cost)[:_MOST_HOLDERS]
            lowered = (next(filter(self._fits, _easier(each))) for each in holders)
            chosen = max(lowered, key=lambda each: each.task.number)
        if chosen.task.needs != task.needs:
            self.cures.new_needs[task.name] = chosen.task.needs
        self.cures.attempts[task.name] = chosen
        self.workloads.setdefault(chosen.player, []).append(chosen)

    def _attempts(self, task: Task) -> list[Attempt]:
        return list(filter(None, (player.attempt(task) for player in self.players)))

    def _with_a_skill(self, task: Task) -> list[Attempt]:
        """The attempts at a Task that nobody has the skill for, once a typo in the skill is put
        right, or else once the character with most to spare is taught the skill."""
        if meant := similar_skill(task, self.plan.event.skills):
            return self._attempts(_reworded(task, (meant,), task.number))
        skill = task.skills[0]
        if skill not in self.cures.new_skills:
            learner = max(self.players, key=lambda each: each.purse - self._safe_purse(each))
            same = (t for t in self.plan.event.open_tasks.values() if t.skills[0] == skill)
            hardest = max(same, key=lambda each: each.number)
            # At rank 1 the net difficulty is one below the number, which is where this starts.
            unskilled = learner.attempt_at(hardest, skill, max(1, hardest.number))
            rank = max(1, hardest.number - next(filter(self._fits, _easier(unskilled))).cost)
            self.cures.new_skills[skill] = NewSkill(learner.name, skill, rank)
        name, _, rank = self.cures.new_skills[skill]
        learner = next(player for player in self.players if player.name == name)
        return [learner.attempt_at(task, skill, task.number - rank)]

    def _safe_purse(self, player: Player, *more: Attempt) -> int:
        purse = safe_purse(steps_of([*self.workloads.get(player, ()), *more]))
        return MOST_CRYSTALS if purse is None else purse

    def _purse_so_far(self, player: Player) -> int:
        """The player's purse, with any gift that their Tasks so far will call for."""
        return max(player.purse, self._safe_purse(player))

    def _crystals_lacking(self, attempt: Attempt) -> int:
        return self._safe_purse(attempt.player, attempt) - self._purse_so_far(attempt.player)

    def _fits(self, attempt: Attempt) -> bool:
        """Whether its player could add it to their workload with no further crystals."""
        return not attempt.cost or self._crystals_lacking(attempt) <= 0


def _top_up(attempts: Mapping[str, Attempt]) -> dict[Player, int]:
    """Gifts with which these attempts all succeed with a `SAFE` chance, and with none to spare.

    A Lagrange multiplier finds them. At a given price for a crystal, each purse takes as many as
    are worth that price in the logarithm of its chance. Bisection finds the highest price at which
    the whole is safe, and each gift is then cut by as much as the others allow.
    """
    curves = {}  # The logarithm of each workload's chance, by the size of the gift.
    for player, workload in workloads_of(attempts.values()).items():
        chances = chances_by_purse(steps_of(workload))
        with np.errstate(divide="ignore"):
            curves[player] = np.log(chances[min(player.purse, len(chances) - 1) :])

    def at_price(price: float) -> dict[Player, int]:
        return {p: int((c - price * np.arange(len(c))).argmax()) for p, c in curves.items()}

    def margin(gifts: Mapping[Player, int]) -> float:
        """How far the whole is above a safe chance, in logarithms."""
        return float(sum(curves[player][gift] for player, gift in gifts.items())) - math.log(SAFE)

    # At the first price every purse takes all that helps, and at the second only what it needs.
    cheap, dear = 1e-12, 1e3
    while dear > 1.001 * cheap:
        price = math.sqrt(cheap * dear)
        cheap, dear = (price, dear) if margin(at_price(price)) >= 0 else (cheap, price)
    gifts = at_price(cheap)
    for player in sorted(gifts, key=gifts.__getitem__, reverse=True):
        if (spare := margin(gifts)) > 0:
            gifts[player] = int((curves[player] >= curves[player][gifts[player]] - spare).argmax())
    return {player: gift for player, gift in gifts.items() if gift}


def _shrink_a_gift(plan: Plan, cures: Cures, players: Sequence[Player]) -> bool:
    """In a small event, look for another sharing that is safe with one crystal fewer in some gift.
    If there is one, the cures take it up and this returns True."""
    candidates = {}
    for name, chosen in cures.attempts.items():
        attempts = filter(None, (*(player.attempt(chosen.task) for player in players), chosen))
        candidates[name] = {attempt.player.name: attempt for attempt in attempts}
    puzzle = puzzle_of(plan.event, candidates)
    for short in cures.gifts:
        gifts = {player: gift - (player is short) for player, gift in cures.gifts.items()}
        purses = {player.name: player.purse + gifts.get(player, 0) for player in players}
        if not is_small(poorer := replace(puzzle, purses=purses), _RESHARING_EFFORT):
            break
        attempts_now = {t: candidates[t][who] for t, who in best_sharing(poorer).owners.items()}
        chance = Cures(attempts_now, gifts=gifts).chance
        if len(attempts_now) == len(candidates) and chance >= SAFE:
            least = min(gifts, _top_up(attempts_now), key=lambda each: sum(each.values()))
            cures.attempts, cures.gifts = attempts_now, {p: n for p, n in least.items() if n}
            return True
    return False


def find_cures(plan: Plan, players: Sequence[Player]) -> Cures:
    if plan.is_sound:
        return Cures(dict(plan.attempts))
    kept = {name: each for name, each in plan.attempts.items() if not is_hopeless(each)}
    cures, order = Cures(kept), [*plan.attempts, *plan.left_out]
    extension = _Extension(plan, cures, players, workloads_of(kept.values()))
    for name in [name for name in order if name not in kept]:
        extension.add(plan.event.tasks[name])
    cures.attempts = {name: cures.attempts[name] for name in order}
    cures.gifts = _top_up(cures.attempts)
    while plan.proved_best and cures.gifts and _shrink_a_gift(plan, cures, players):
        pass
    return cures
