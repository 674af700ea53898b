"""The best plan for a Round, as users get it from `bridge.plan`.

`Plan` checks that the goal makes sense and that the Round is small enough, and has planner.py solve
it. Its steps, its other openings and its simulation are worked out only when they are asked for.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import chain
from random import Random
from typing import Any

from stackpool.bridge.dice import ratio
from stackpool.bridge.instructions import Instruction, instruct
from stackpool.bridge.moves import Choice
from stackpool.bridge.planner import Habit, Planner, Standing
from stackpool.bridge.play import Play, RandomDice, Simulation, interval
from stackpool.bridge.reading import read_number
from stackpool.bridge.rules import SWIFT_PRICE
from stackpool.bridge.scenario import GOAL_FORMS, RoundGoal, Scenario
from stackpool.bridge.size import SIZE_LIMIT, measure
from stackpool.bridge.steps import Layout, PlanStep, lay_out
from stackpool.bridge.tasks import Task
from stackpool.solver import progress
from stackpool.solver.errors import InputError

# No plan takes these entries. Nor does it Pass, unless the enemy acts.
_NO_USE = ("ready", "granted-task")


def goal_of(scenario: Scenario) -> RoundGoal:
    """The goal, if there is one and somebody's menu can serve it."""
    goal = scenario.goal
    if goal is None:
        message = f"A plan needs a goal: {GOAL_FORMS}."
        raise InputError("missing-key", "goal", message)
    if goal.kind == "no-breach":
        if scenario.target.crew is None:
            message = "The goal no-breach needs an enemy that acts. Give [target] a crew."
            raise InputError("bad-goal", "goal", message)
    elif not any(goal.served_by(entry) for each in scenario.officers for entry in each.menu):
        wanted = goal.entry.id if goal.entry else "fire-weapon or ramming-speed"
        message = f"The goal is {goal}, but no officer has {wanted} on their menu."
        raise InputError("bad-goal", "goal", message)
    return goal


def _up_to(total: float, advance: progress.Advance) -> progress.Advance:
    """`advance`, stopped at `total`. That is only an estimate, and a bar must not pass 100%."""

    def limited(steps: float) -> None:
        nonlocal total
        if 0 < steps <= total:
            total -= steps
            advance(steps)

    return limited


class Plan:
    """`value` is the goal's exact expectation under the best play, or the best within a habit."""

    def __init__(
        self, scenario: Scenario, habit: Habit | None = None, limit: int = SIZE_LIMIT
    ) -> None:
        self.scenario, self.goal = scenario, goal_of(scenario)
        self._planner = planner = Planner(scenario, self.goal, habit)
        starts = list(self._starts())
        choices, self.size = measure(planner, starts, read_number(limit, "limit", 1, 10**12))
        with progress.working("Planning the Round", choices) as advance:
            planner.advance = _up_to(choices, advance)
            self._start = max(starts, key=planner.value)
            planner.advance = lambda steps: None
        self.value = planner.value(self._start)
        self.pays_for_swift = self._start is not starts[0]

        tasks = chain.from_iterable(planner.crew.rolled)
        obstacles = [self._obstacle(task) for task in tasks if self.goal.served_by(task.entry)]
        # If every Task that could serve the goal is barred, say why, and do not just answer 0.
        if not self.value and all(obstacles):
            for obstacle in filter(None, obstacles):
                raise obstacle

    def _starts(self) -> Iterator[Standing]:
        """Where the plan may start: as the file says, or after paying for a Swift Task on offer."""
        scenario, planner = self.scenario, self._planner
        now = scenario.situation
        momentum = now.momentum
        yield planner.standing(planner.crew.opening(scenario), scenario.scene, momentum)
        if now.first_task == "passed" and scenario.swift_task and momentum >= SWIFT_PRICE:
            stage = planner.crew.opening(scenario, swift=True)
            if stage.acting is not None:
                yield planner.standing(stage, scenario.scene, momentum - SWIFT_PRICE)

    def _obstacle(self, task: Task) -> InputError | None:
        scene = self.scenario.scene
        if task.threat > scene.threat:
            message = (
                f"{task.name} adds {task.threat} Threat, and the crew's allowance is"
                f" {scene.threat}. Raise situation.threat."
            )
            return InputError("unmet-precondition", "threat", message)
        return task.obstacle(scene)

    @cached_property
    def _layout(self) -> Layout:
        return lay_out(self._planner, self._start)

    @property
    def steps(self) -> tuple[PlanStep, ...]:
        return self._layout.steps

    @property
    def expected_complications(self) -> Fraction:
        return self._layout.complications

    @property
    def expected_threat(self) -> Fraction:
        return self._layout.threat

    @property
    def expected_recoil(self) -> Fraction:
        """Net damage to the crew's own ship from ramming."""
        return self._layout.recoil

    @cached_property
    def openings(self) -> tuple[tuple[Instruction, Fraction], ...]:
        """Each first move with its best dice and what it leads to, best first."""
        best: dict[object, tuple[Choice, Fraction]] = {}
        for choice, value in sorted(self._planner.worth(self._start), key=lambda pair: -pair[1]):
            order = choice.order
            entry, leader = (order.task.entry, order.task.officer) if order.task else (None, None)
            best.setdefault((order.officer, entry, leader, order.ally), (choice, value))
        return tuple((instruct(choice), value) for choice, value in best.values())

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Menu entries that the plan could not use."""
        used = {(step.instruction.leader, step.instruction.entry) for step in self.steps}
        notes, opposed = [], self._planner.crew.opposed
        for officer, tasks in zip(self.scenario.officers, self._planner.crew.tasks, strict=True):
            for entry in officer.menu:
                obstacles = [self._obstacle(task) for task in tasks if task.entry is entry]
                if entry.id in _NO_USE or (entry.id == "pass" and not opposed):
                    idle = "is left out" if opposed else "has no use while the enemy does not act"
                    notes.append(f"{entry.name} {idle}.")
                elif obstacles and all(obstacles) and (officer.name, entry.id) not in used:
                    notes.append(str(obstacles[0]))
        return tuple(dict.fromkeys(notes))

    @cached_property
    def caveats(self) -> tuple[str, ...]:
        """How rams and weapon qualities were read, and what in the file plays no part."""
        return self._planner.caveats()

    def play(self) -> Play:
        return Play(self._planner, self._start)

    def simulate(self, rounds: int = 100_000, seed: int = 0) -> Simulation:
        """Play the plan with random dice, as a check on `value`."""
        rounds = read_number(rounds, "rounds", 100, 10**9)
        seed = read_number(seed, "seed", 0, 2**64)
        dice = RandomDice(Random(seed))

        def scores(advance: progress.Advance) -> Iterator[int]:
            for _ in range(rounds):
                play = self.play()
                while choice := play.choice:
                    play.take(choice, dice)
                advance(1)
                yield play.score

        with progress.working("Rolling dice", rounds) as advance:
            return Simulation(rounds, seed, *interval(scores(advance), self.goal.is_chance))

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema": 1,
            "value": ratio(self.value),
            "decimal": float(self.value),
            "basis": "exact",
            "goal": str(self.goal),
            "size": self.size,
            "expected_complications": ratio(self.expected_complications),
            "expected_threat": ratio(self.expected_threat),
            "expected_recoil": ratio(self.expected_recoil),
            "pays_for_swift": self.pays_for_swift,
            "openings": [
                instruction.to_dict() | {"value": ratio(value)}
                for instruction, value in self.openings
            ],
            "steps": [step.to_dict() for step in self.steps],
            "notes": list(self.notes),
            "caveats": list(self.caveats),
        }

    def __repr__(self) -> str:
        return f"<Plan for {self.goal}: {float(self.value):.6f}>"
