"""The one plan for an event: who does each open Task, in what order, and how that is likely to go.

Each purse pays for all of its owner's tries, and each player plays as well as they really would.
If not every open Task can be done, the plan holds as many as can, and the rest are *left out*.
attempts.py defines a `Player`, an `Attempt` and a `Play`.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from stackpool.event.attempts import Attempt, Play, Player, on_purse, steps_of, weakest_basis
from stackpool.event.model import Event
from stackpool.event.purse import SAFE, safe_purse
from stackpool.event.sharing import best_sharing
from stackpool.event.sharing.puzzle import Puzzle
from stackpool.event.weekends import Outcome, PlannedTask, play_through
from stackpool.experiments.intervals import Interval
from stackpool.solver.chance import Basis

# The attempts at each open Task, by the Task's name and then by the character's.
Candidates = Mapping[str, Mapping[str, Attempt]]


def chance_fields(chance: Interval, basis: Basis) -> dict[str, Any]:
    """The four keys with which the JSON gives any chance."""
    return {"win": chance.value, "low": chance.low, "high": chance.high, "basis": basis}


def workloads_of(attempts: Iterable[Attempt]) -> dict[Player, list[Attempt]]:
    """Each player's own attempts, in the order given."""
    workloads: dict[Player, list[Attempt]] = {}
    for attempt in attempts:
        workloads.setdefault(attempt.player, []).append(attempt)
    return workloads


def all_done(attempts: Iterable[Attempt], play: Play | None = None) -> Interval:
    """The chance that all these attempts succeed. Each purse's luck is independent of the rest."""
    each = [on_purse(workload, play) for workload in workloads_of(attempts).values()]
    return Interval(*(float(math.prod(workload[end] for workload in each)) for end in range(3)))


def puzzle_of(event: Event, candidates: Candidates, play: Play | None = None) -> Puzzle:
    """The event as sharing/ takes it. An attempt with a `reason` is impossible, and is dropped."""
    steps = {
        name: {who: each.step(play) for who, each in attempts.items() if not each.reason}
        for name, attempts in candidates.items()
    }
    return Puzzle({each.name: each.crystals for each in event.characters}, steps, event.waits_for)


@dataclass(frozen=True)
class Plan:
    event: Event
    attempts: Mapping[str, Attempt]  # The attempt at each Task by its name, in the order of play.
    proved_best: bool

    @cached_property
    def left_out(self) -> list[str]:
        return [name for name in self.event.open_tasks if name not in self.attempts]

    @cached_property
    def workloads(self) -> dict[Player, list[Attempt]]:
        return workloads_of(self.attempts.values())

    @cached_property
    def chance(self) -> Interval:
        """The chance that every Task in the plan gets done."""
        return all_done(self.attempts.values())

    @property
    def is_sound(self) -> bool:
        """Whether it holds every open Task, with a `SAFE` chance that they all get done."""
        return not self.left_out and self.chance.value >= SAFE

    @cached_property
    def basis(self) -> Basis:
        return weakest_basis(attempt.chance() for attempt in self.attempts.values())

    @cached_property
    def outcomes(self) -> dict[str, Outcome]:
        """For each Task in the plan, its chance of getting done and the crystals it takes."""
        tasks = {
            name: PlannedTask(
                each.player.name,
                each.cost,
                Interval.of(each.chance()),
                each.task.reward,
                self.event.waits_for[name],
            )
            for name, each in self.attempts.items()
        }
        outcomes = play_through(tasks, {player.name: player.purse for player in self.workloads})
        return {name: self._within_known_bounds(name, outcomes[name]) for name in tasks}

    def _within_known_bounds(self, name: str, outcome: Outcome) -> Outcome:
        """Neither sampling nor rounding may make one Task less likely than the whole plan, or make
        it certain when its own try is not, or uncertain when its whole chain succeeds at once."""
        if not any(self.attempts[each].cost for each in self.event.chains[name]):
            return Outcome(Interval(1.0, 1.0, 1.0), 0.0, simulated=False)
        most = 1.0 if self.attempts[name].chance().low == 1 else math.nextafter(1, 0)
        value, low, high = map(max, outcome.done, self.chance)
        # An interval may reach up to certainty. An exact figure has equal ends, which must stay so.
        done = Interval(min(value, most), min(low, most), min(high, most) if low == high else high)
        return outcome._replace(done=done)

    def likely_spending(self, workload: Sequence[Attempt]) -> float:
        """The mean crystals that a workload's tries take, over all weekends, good and bad."""
        return sum(self.outcomes[attempt.task.name].spent for attempt in workload)

    def to_dict(self) -> dict[str, Any]:
        planned = chance_fields(self.chance, self.basis)
        return {
            **(chance_fields(Interval(0.0, 0.0, 0.0), "exact") if self.left_out else planned),
            "steps": list(map(self._step_dict, self.attempts.values())),
            "left_out": self.left_out,
            "planned": planned,
            "proved_best": self.proved_best,
            "purses": [
                {
                    "character": player.name,
                    "tasks": [attempt.task.name for attempt in workload],
                    "crystals": player.purse,
                    "spent": self.likely_spending(workload),
                    **chance_fields(
                        on_purse(workload), weakest_basis(a.chance() for a in workload)
                    ),
                    "crystals_90": safe_purse(steps_of(workload)),
                }
                for player, workload in self.workloads.items()
            ],
        }

    def _step_dict(self, attempt: Attempt) -> dict[str, Any]:
        done, spent, simulated = self.outcomes[attempt.task.name]
        basis = "estimated" if simulated else "exact" if done.low == done.high else self.basis
        return {
            "task": attempt.task.name,
            "character": attempt.player.name,
            **chance_fields(done, basis),
            "target": attempt.target and str(attempt.target),
            "cost": attempt.cost,
            "reward": attempt.task.reward,
            "spent": spent,
            "play": attempt.player.real_play,
            "one_try": attempt.chance().to_dict(),
        }


def make_plan(event: Event, candidates: Candidates) -> Plan:
    owners, proved_best = best_sharing(puzzle_of(event, candidates))
    return Plan(event, {name: candidates[name][who] for name, who in owners.items()}, proved_best)
