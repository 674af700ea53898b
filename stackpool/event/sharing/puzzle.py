"""What there is to share out, and how good a workload is.

__init__.py defines a sharing and a workload. A `Step`, from purse.py, is one Task as a character
meets it: what a try costs them, how likely it is to succeed, and what success pays.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from stackpool.event.links import chains_of
from stackpool.event.purse import Step, can_pay, chance_on

# What one crystal spent takes off the logarithm of the chance. It was chosen to be small enough
# only to break ties, and large enough to outweigh rounding errors.
_CRYSTAL_WORTH = 1e-11
# The least chance that counts in a logarithm or a division. It is near the least float.
_LEAST_CHANCE = 1e-300

Workload = tuple[str, ...]  # One character's Tasks, in the order of play.
Owners = dict[str, str]  # The character for each Task, in the order of play.
Merit = tuple[int, float]  # A sharing's number of Tasks, and its score. Greater is better.


@dataclass(frozen=True)
class Puzzle:
    """What there is to share out. Tasks and characters go by their names."""

    purses: Mapping[str, int]
    # For each Task, the step of each character who may try it.
    steps: Mapping[str, Mapping[str, Step]]
    # For each Task, those that it comes after. Each is listed later than they are.
    after: Mapping[str, Sequence[str]]

    def only(self, tasks: Iterable[str]) -> "Puzzle":
        """The puzzle of these Tasks, which must include all that they come after."""
        after = {task: self.after[task] for task in tasks}
        return Puzzle(self.purses, {task: self.steps[task] for task in after}, after)


@dataclass
class Judge:
    """Weighs workloads for one group of Tasks, and counts the work that this takes."""

    puzzle: Puzzle
    work: int = 0
    _scores: dict[tuple[str, Workload], float] = field(default_factory=dict)

    def score(self, who: str, workload: Workload) -> float:
        """The logarithm of the workload's chance, less a trifle for the crystals that it takes. It
        is minus infinity if the purse cannot pay. A sharing's score is the sum over its
        workloads."""
        self.work += 1
        if (score := self._scores.get((who, workload))) is None:
            self.work += len(workload)
            steps, purse = (
                [self.puzzle.steps[task][who] for task in workload],
                self.puzzle.purses[who],
            )
            score = -math.inf
            if can_pay(steps, purse):
                spent = min(sum(map(_mean_cost, steps)), purse + sum(s.reward for s in steps))
                chance = max(chance_on(steps, purse), _LEAST_CHANCE)
                score = math.log(chance) - _CRYSTAL_WORTH * spent
            self._scores[who, workload] = score
        return score

    @cached_property
    def tasks_of(self) -> dict[str, list[str]]:
        """The Tasks that each character may try."""
        found: dict[str, list[str]] = {}
        for task, steps in self.puzzle.steps.items():
            for who in steps:
                found.setdefault(who, []).append(task)
        return found

    @cached_property
    def least_costs(self) -> dict[str, int]:
        return {task: min(s.cost for s in by.values()) for task, by in self.puzzle.steps.items()}

    @cached_property
    def rewarded(self) -> list[str]:
        """The Tasks with a reward, in the order that needs the least purse if one character does
        them all: the profitable ones from the cheapest, then the rest from the best paid."""
        rewards = {
            task: max(s.reward for s in by.values()) for task, by in self.puzzle.steps.items()
        }

        def urgency(task: str) -> tuple[int, int]:
            cost = self.least_costs[task]
            return (0, cost) if rewards[task] >= cost else (1, -rewards[task])

        return sorted(filter(rewards.get, rewards), key=urgency)

    @cached_property
    def chains(self) -> dict[str, tuple[str, ...]]:
        return chains_of(self.puzzle.after)

    def places(self, rewarded: Iterable[str]) -> dict[str, int]:
        """Each Task's place in the order of play, when the rewarded Tasks go in this order."""
        first = [earlier for task in rewarded for earlier in self.chains[task]]
        order = dict.fromkeys([*first, *self.puzzle.after])
        return {task: place for place, task in enumerate(order)}


def _mean_cost(step: Step) -> float:
    return step.cost / max(step.win, _LEAST_CHANCE)
