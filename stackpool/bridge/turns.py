"""Who may act next, and at what. The dice and the state of the ships play no part here.

A stage is a point in the Round: what each officer has used, and whose Turn is running. An order is
one thing that can be done from a stage, and names the stage that follows. So stages and orders form
a graph without cycles, which `Crew` builds as far as it is asked to. Whether the ship can carry out
an order, and with how many dice, is for moves.py.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Literal

from stackpool.bridge.catalogue import ENTRIES
from stackpool.bridge.dice import Pair
from stackpool.bridge.reading import slug
from stackpool.bridge.relevance import Relevance, needs_of, total_needs
from stackpool.bridge.rules import INITIATIVES, MOST_TASKS
from stackpool.bridge.scenario import Duty, Officer, RoundGoal, Scenario
from stackpool.bridge.tasks import Task, attempts

Duties = tuple[Duty, ...]

# Every officer who can do nothing more gets this one duty, so that fewer stages differ.
_FINISHED = Duty(turn_taken=True, tasks_used=MOST_TASKS, direct_used=True)


@dataclass(frozen=True, eq=False)
class Order:
    """One thing that `officer` can do next. With no task and no ally to assist, it ends the Turn.

    The task is another officer's when it is directed. `then` is the stage that follows, and
    `hurried` the one that follows if a Swift Task is bought. `restores` is a system that the table
    has named for the Turn's Restore. `kind` is "own" for all of those, and otherwise one of:

    - "keep": the crew pays to keep the initiative.
    - "enemy": the enemy takes a Task.
    - "recoil": a rammer takes its own share of the damage.
    - "wait": the officer passes, and keeps the Turn for later.
    - "ready": the officer holds a Task until its trigger.
    - "readied": that Task is rolled.

    The last three come only from the table, and are never planned or advised.
    """

    officer: Officer
    then: "RoundStage"
    opens_turn: bool = False
    swift: bool = False
    task: Task | None = None
    helpers: tuple[Pair, ...] = ()
    determination_die: bool = False
    hurried: "RoundStage | None" = None
    ally: Officer | None = None
    kind: Literal["own", "keep", "enemy", "recoil", "wait", "ready", "readied"] = "own"
    restores: str | None = None

    @property
    def from_enemy(self) -> bool:
        """Whether the dice are rolled against the crew."""
        return self.kind in ("enemy", "recoil")

    @property
    def ends_turn(self) -> bool:
        return not (self.task or self.ally or self.opens_turn) and self.kind == "own"

    @property
    def is_determination_task(self) -> bool:
        """Whether it is a second Task that Determination pays for."""
        return self.kind == "own" and self.task is not None and not (self.opens_turn or self.swift)

    @property
    def directed(self) -> bool:
        return self.task is not None and self.task.officer is not self.officer

    @property
    def stages(self) -> tuple["RoundStage", ...]:
        return (self.then, self.hurried) if self.hurried else (self.then,)


class RoundStage:
    """The crew's duties and whose Turn is running. `Crew.stage` makes only one of each.

    `acting` is the officer who has had a first Task and may take a second, and `swift` is whether
    that is paid for as a Swift Task. `turn` is a place in INITIATIVES. `needs` is what the
    remaining Tasks can read of a scene. `hopeless` is whether nobody is left who could score for
    the goal.
    """

    def __init__(
        self, crew: "Crew", duties: Duties, acting: int | None, swift: bool, turn: int
    ) -> None:
        self.crew, self.duties, self.acting, self.swift = crew, duties, acting, swift
        self.turn, self.enemy_next = turn, turn % 2 == 1
        left = [crew.tasks_left(duties, acting, officer) for officer in range(len(duties))]
        remaining = [needs for needs, n in zip(crew.needs, left, strict=True) for _ in range(n)]
        self.needs = total_needs(remaining, between_turns=acting is None)
        self.hopeless = not any(left[officer] for officer in crew.goal_officers)
        if crew.goal.kind in ("no-breach", "win"):
            self.hopeless = False
        if crew.lasting:
            self.needs = Relevance(between_turns=acting is None, everything=True)
        # A measure of how much of the Round is left. Every planned order leads to a stage with a
        # lower countdown, so countdowns sort the stages of a Round.
        tasks_left = sum(MOST_TASKS - duty.tasks_used for duty in duties)
        self.countdown = 4 * tasks_left + 2 * (acting is not None) + self.enemy_next

    @cached_property
    def answered(self) -> "RoundStage":
        """The stage once the enemy has had its Turn, or has none to take."""
        return self.crew.stage(self.duties)

    @cached_property
    def orders(self) -> list[Order]:
        """Among equally good orders the first is taken, so the likeliest to matter come first."""
        goal = self.crew.goal

        def precedence(order: Order) -> int:
            if order.task is None:
                return 2 if order.ally else 0
            return 1 if goal.served_by(order.task.entry) else 3 + (not order.task.entry.rolled)

        return [] if self.hopeless else sorted(self.crew.orders(self), key=precedence)


class Crew:
    """The rules of Turns, for the officers and menus of one scenario."""

    def __init__(
        self, scenario: Scenario, goal: RoundGoal, tasks: list[list[Task]] | None = None
    ) -> None:
        """With `tasks`, the officers may take those, Assist and Direct, whatever their menus."""
        self.lasting = goal.kind == "win"  # What an officer has left matters after this Round.
        self.opposed = scenario.target.crew is not None
        self._free = tasks is not None
        self.scenario, self.goal, self.officers = scenario, goal, scenario.officers
        self.tasks = tasks or [
            attempts(scenario, each, each.fight_menu if self.lasting else each.menu)
            for each in self.officers
        ]
        self.rolled = [[task for task in tasks if task.entry.rolled] for tasks in self.tasks]
        self.needs = [needs_of(tasks, goal) for tasks in self.tasks]
        self.goal_officers = [
            officer
            for officer, tasks in enumerate(self.tasks)
            if any(goal.served_by(task.entry) for task in tasks)
        ]
        self.commanders = self._with_entry("direct")
        self.helpers = self._with_entry("assist")
        self._stages: dict[tuple[Duties, int | None, bool, int], RoundStage] = {}
        self._stand_ins: dict[tuple[int, tuple[Pair, ...]], int] = {}

    def _with_entry(self, entry_id: str) -> list[int]:
        """The officers who may take the entry, by their place in the file."""
        entry = ENTRIES[entry_id]
        allowed = (o.owns(entry) if self._free else entry in o.menu for o in self.officers)
        return [officer for officer, may in enumerate(allowed) if may]

    def tasks_left(self, duties: Duties, acting: int | None, officer: int) -> int:
        """The most Tasks that the officer could still take."""
        room = MOST_TASKS - duties[officer].tasks_used
        if officer == acting or not duties[officer].turn_taken:
            return room
        if not (room and self.rolled[officer] and self.officers[officer].on_bridge):
            return 0
        commanders = sum(
            not duty.direct_used and duty.tasks_used < MOST_TASKS
            for other, duty in enumerate(duties)
            if other in self.commanders and (other == acting or not duty.turn_taken)
        )
        return min(room, commanders)

    def stage(
        self, duties: Duties, acting: int | None = None, swift: bool = False, turn: int = 0
    ) -> RoundStage:
        """The one stage with these values. A Turn that can hold no second Task is ended first."""
        if stage := self._stages.get((duties, acting, swift, turn)):
            return stage
        asked = duties, acting, swift, turn
        if acting is not None:
            duty = duties[acting]
            if duty.tasks_used == MOST_TASKS or not (swift or duty.determination):
                acting, swift, turn = None, False, turn + self.opposed
        duties = tuple(
            duty if self.lasting or self.tasks_left(duties, acting, officer) else _FINISHED
            for officer, duty in enumerate(duties)
        )
        key = duties, acting, swift, turn
        stage = self._stages.get(key) or RoundStage(self, *key)
        self._stages[key] = self._stages[asked] = stage
        return stage

    def opening(self, scenario: Scenario, swift: bool = False) -> RoundStage:
        """Where the scenario stands. With `swift`, the acting officer has bought a Swift Task."""
        turn = INITIATIVES.index(scenario.situation.turn) if self.opposed else 0
        if scenario.acting is not None:
            turn -= turn % 2
        swift |= scenario.situation.first_task == "swift-paid"
        return self.stage(
            scenario.duties, scenario.acting, swift and scenario.acting is not None, turn
        )

    def orders(self, stage: RoundStage) -> Iterator[Order]:
        """Every order that the rules of Turns allow from this stage."""
        duties, acting, turn = stage.duties, stage.acting, stage.turn
        over = turn + self.opposed
        if acting is not None:
            yield Order(self.officers[acting], self.stage(duties, turn=over))
            determination = duties[acting].determination - (not stage.swift)
            second = _with(duties, acting, tasks_used=MOST_TASKS, determination=determination)
            yield from self._tasks(second, acting, turn, first=False, swift=stage.swift)
            return
        free = [n for n, d in enumerate(duties) if not d.turn_taken and d.tasks_used < MOST_TASKS]
        if free and INITIATIVES[turn] == "enemy":
            yield Order(self.officers[free[0]], self.stage(duties, turn=turn + 1), kind="keep")
        for officer in () if stage.enemy_next else free:
            used = duties[officer].tasks_used + 1
            begun = _with(duties, officer, turn_taken=True, tasks_used=used, readied="")
            if self.opposed:  # An idle Turn is still a Turn, and the enemy's comes next.
                yield Order(self.officers[officer], self.stage(begun, turn=over), opens_turn=True)
            yield from self._assists(begun, officer, over)
            yield from self._tasks(begun, officer, turn, first=True, swift=False)

    def interruptions(self, stage: RoundStage) -> Iterator[Order]:
        """Each readied Task, rolled now. Play then resumes from where it was."""
        for holder, duty in enumerate(stage.duties):
            name = slug(split_trigger(duty.readied)[0])
            held = [task for task in self.tasks[holder] if slug(task.name) == name]
            for task, die in product(held, (False, True)):
                if die and not (duty.determination and task.entry.rolled):
                    continue
                left = duty.determination - die
                after = _with(stage.duties, holder, readied="", helpers=(), determination=left)
                then = self.stage(after, stage.acting, stage.swift, stage.turn)
                dice = tuple(sorted(task.assist_from(self.officers[n]) for n in duty.helpers))
                yield Order(task.officer, then, False, False, task, dice, die, kind="readied")

    def readying(self, stage: RoundStage, order: Order, words: str) -> Order:
        """The order to hold a Task, described by `words`, in place of `order`, which rolls it."""
        holder, then = self.officers.index(order.officer), order.then
        duties = _with(then.duties, holder, readied=words, helpers=stage.duties[holder].helpers)
        then = self.stage(duties, then.acting, turn=then.turn)
        return Order(order.officer, then, order.opens_turn, kind="ready", restores=order.restores)

    def _assists(self, duties: Duties, helper: int, over: int) -> Iterator[Order]:
        officer = self.officers[helper]
        for ally in range(len(duties)) if helper in self.helpers else ():
            may_roll = self.rolled[ally] and self.tasks_left(duties, None, ally)
            # Even an idle assist is a Turn, and the helm's Turn ends Evasive Action.
            if ally != helper and (may_roll or "helm" in officer.station):
                stand_in = helper
                if not self.lasting:  # Helpers who bring the same dice are interchangeable.
                    dice = tuple(task.assist_from(officer) for task in self.rolled[ally])
                    stand_in = self._stand_ins.setdefault((ally, dice), helper)
                helpers = tuple(sorted((*duties[ally].helpers, stand_in)))
                then = self.stage(_with(duties, ally, helpers=helpers), turn=over)
                yield Order(officer, then, opens_turn=True, ally=self.officers[ally])

    def _tasks(
        self, duties: Duties, holder: int, turn: int, first: bool, swift: bool
    ) -> Iterator[Order]:
        """The orders for one Task in the Turn of `holder`: their own, or one that they Direct."""
        officer, acting = self.officers[holder], holder if first else None
        turn += self.opposed and not first

        def rolls(duties: Duties, leader: int) -> Iterator[Order]:
            duty = duties[leader]
            own = leader == holder
            may_hurry = own and first and duty.tasks_used < MOST_TASKS and self.scenario.swift_task
            for die in (False, True)[: 1 + bool(duty.determination)]:
                after = _with(duties, leader, helpers=(), determination=duty.determination - die)
                then = self.stage(after, acting, turn=turn)
                hurried = self.stage(after, holder, True, turn) if may_hurry else None
                for task in self.rolled[leader]:
                    dice = [task.assist_from(self.officers[helper]) for helper in duty.helpers]
                    dice += [] if own else [task.direction_from(officer)]
                    yield Order(
                        officer, then, first, swift, task, tuple(sorted(dice)), die, hurried
                    )

        yield from rolls(duties, holder)
        for task in self.tasks[holder]:
            if not task.entry.rolled:
                yield Order(officer, self.stage(duties, acting, turn=turn), first, swift, task)
        if holder in self.commanders and not duties[holder].direct_used:
            directing = _with(duties, holder, direct_used=True)
            for leader, duty in enumerate(duties):
                free = duty.tasks_used < MOST_TASKS and self.officers[leader].on_bridge
                if leader != holder and free and self.rolled[leader]:
                    yield from rolls(
                        _with(directing, leader, tasks_used=duty.tasks_used + 1), leader
                    )


def split_trigger(words: str) -> tuple[str, str]:
    """A readied Task and its trigger, as in ("Fire Phasers", " when it closes")."""
    task = re.split(r"(?i),? (?:when|if|once|until|as soon as) ", words)[0]
    return task, words.removeprefix(task)


def _with(duties: Duties, officer: int, **changes: object) -> Duties:
    changed = duties[officer]._replace(**changes)  # type: ignore[arg-type]
    return (*duties[:officer], changed, *duties[officer + 1 :])
