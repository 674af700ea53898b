"""The odds of one entry for one crew in one situation, and what each further die adds.

`declare` turns the words of a question into a Task: who rolls, who helps, and whether the rules
allow it. `task_odds` then works out that Task for every number of dice.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

from stackpool.bridge.catalogue import ENTRIES, Entry
from stackpool.bridge.damage import Attack, hit_odds
from stackpool.bridge.dice import Pair, Roll, RollOdds, ratio, read_pair, roll_odds
from stackpool.bridge.reading import read_name, read_number
from stackpool.bridge.rules import FREE_DICE, MOST_EXTRA_POWER, MOST_TASKS, SYSTEMS
from stackpool.bridge.scenario import Duty, Officer, Scenario
from stackpool.bridge.tasks import Difficulty, Task, difficulty, variants
from stackpool.solver.errors import InputError


class EntryRequest(NamedTuple):
    """The words of the question. `by` is the commander of a Direct or a granted Task."""

    entry: Entry
    via: Sequence[Entry] = ()
    officer: str | None = None
    by: str | None = None
    assists: Sequence[object] = ()
    determination: bool = False
    weapon: str | None = None
    extra_power: int = 0
    salvo: bool = False
    repair: str | None = None

    def through(self, entry_id: str) -> bool:
        return ENTRIES[entry_id] in self.via


class Declaration(NamedTuple):
    """A Task as it is to be rolled.

    Each helper is a name and a pair. `may_add_die` is whether the leader has Determination left for
    the extra die.
    """

    task: Task
    swift: bool
    helpers: tuple[tuple[str, Pair], ...]
    may_add_die: bool


@dataclass(frozen=True)
class Option:
    """One number of dice. `adds` is its chance over that of the option with a die fewer.

    Damage and Breaches are means over all rolls, misses too, before any Momentum is spent.
    """

    roll: Roll
    price: int
    odds: RollOdds
    adds: Fraction | None
    expected_damage: Fraction | None
    expected_breaches: Fraction | None

    def to_dict(self) -> dict[str, Any]:
        optional = ("adds", "expected_damage", "expected_breaches")
        return {
            "dice": self.roll.dice,
            "determination": self.roll.determination,
            "price": self.price,
            **self.odds.figures(),
            **{n: None if (v := getattr(self, n)) is None else ratio(v) for n in optional},
        }


@dataclass(frozen=True)
class Odds:
    """For an entry with no roll, only `entry` and `via` are set, and it cannot fail."""

    entry: Entry
    via: tuple[Entry, ...] = ()
    declared: Declaration | None = None
    difficulty: Difficulty | None = None
    attack: Attack | None = None
    chosen: Option | None = None
    options: tuple[Option, ...] = ()

    @property
    def notes(self) -> list[str]:
        task = self.declared.task if self.declared else None
        return task.notes + task.scenario.notes if task else []

    @property
    def p_success(self) -> Fraction:
        return self.chosen.odds.p_success if self.chosen else Fraction(1)

    @property
    def expected_momentum(self) -> Fraction:
        return self.chosen.odds.expected_momentum if self.chosen else Fraction()

    @property
    def p_complication(self) -> Fraction:
        return self.chosen.odds.p_complication if self.chosen else Fraction()

    def to_dict(self) -> dict[str, Any]:
        task, rating = self.declared.task if self.declared else None, self.difficulty
        roll = self.chosen.roll if self.chosen else None
        return {
            "schema": 1,
            "entry": self.entry.id,
            "via": [entry.id for entry in self.via],
            "officer": task.officer.name if task else None,
            "leader": str(roll.leader) if roll else None,
            "assists": list(map(str, roll.assists)) if roll else [],
            "difficulty": rating.value if rating else None,
            "why": [term._asdict() for term in rating.terms] if rating else [],
            "bonus_momentum": rating.bonus if rating else 0,
            "power": task.power if task else 0,
            "threat": task.threat if task else 0,
            "p_success": ratio(self.p_success),
            "expected_momentum": ratio(self.expected_momentum),
            "p_complication": ratio(self.p_complication),
            "options": [option.to_dict() for option in self.options],
            "effect": self.entry.effect,
            "notes": self.notes,
        }


def task_odds(declared: Declaration, via: Sequence[Entry], dice: int, determination: bool) -> Odds:
    task = declared.task
    scene, rules = task.scenario.scene, task.scenario.rules
    rating = difficulty(task, scene, declared.swift)
    helpers = tuple(pair for _, pair in declared.helpers)
    chances: dict[tuple[int, bool], Fraction] = {}
    options = {}
    # Each number of bought dice is tried without the die that Determination adds, and with it.
    for extra_die in (False, True)[: 1 + declared.may_add_die]:
        for bought, price in enumerate(rules.prices(extra_die)):
            roll = task.roll(scene, rating.value, bought, extra_die, helpers)
            odds = roll_odds(roll)
            chance = chances[bought, extra_die] = odds.p_success
            fewer = (
                chances.get((bought - 1, extra_die))
                if bought or not extra_die
                else chances[0, False]
            )
            attack = task.attack(scene, bought)
            hit = hit_odds(attack, scene.target_shields) if attack else None
            options[roll.dice, extra_die] = Option(
                roll,
                price,
                odds,
                adds=None if fewer is None else chance - fewer,
                expected_damage=chance * hit.expected_damage if hit else None,
                expected_breaches=chance * hit.expected_breaches if hit else None,
            )
    return Odds(
        task.entry,
        tuple(via),
        declared,
        rating,
        task.attack(scene, dice - FREE_DICE),
        options[dice, determination],
        tuple(options.values()),
    )


def declare(scenario: Scenario, request: EntryRequest) -> Declaration:
    """The Task that the request asks about. It raises InputError if the rules forbid it."""
    if request.through("swift-task") and request.through("determination-task"):
        raise _unmet(f"An officer takes {MOST_TASKS} Tasks at most, so choose one second Task.")
    leader = _leader(scenario, request)
    leader.check_override(request.entry)
    task = _variant(variants(scenario, leader, request.entry), request)
    if obstacle := task.obstacle(scenario.scene):
        raise obstacle

    ordered = request.through("direct") or request.through("granted-task")
    # The holder is the officer whose Task is spent: the commander, if the leader acts on an order.
    holder = _commander(scenario, request, leader) if ordered else leader
    for officer in (leader, holder):
        if _duty(scenario, officer).tasks_used == MOST_TASKS:
            raise _unmet(f"{officer.name} has used both of this Round's Tasks.")
    second = request.through("determination-task")
    spare = _duty(scenario, leader).determination - (second and holder is leader)
    if second and not _duty(scenario, holder).determination:
        raise _undetermined(holder, "a second Task")
    if request.determination and spare < 1:
        raise _undetermined(leader, "the extra die")

    helpers = _helpers(scenario, request, task, holder)
    if request.through("assist") and not helpers:
        raise _unmet("Assist needs a helper: name an officer, or give a pair such as 9+3f.")
    return Declaration(task, request.through("swift-task"), helpers, spare > 0)


def _unmet(message: str) -> InputError:
    return InputError("unmet-precondition", "entry", message)


def _undetermined(officer: Officer, use: str) -> InputError:
    message = f"{officer.name} has no Determination left for {use}. Set their determination."
    return InputError("unmet-precondition", "determination", message)


def _duty(scenario: Scenario, officer: Officer) -> Duty:
    return scenario.duties[scenario.officers.index(officer)]


def _leader(scenario: Scenario, request: EntryRequest) -> Officer:
    """The officer who was named, or else the best placed to take the entry."""
    entry, borrowed = request.entry, request.through("override")
    if request.officer is not None:
        leader = scenario.officers[scenario.find_officer(request.officer, "officer")]
    else:

        def fitness(officer: Officer) -> tuple[bool, bool, bool, int]:
            task = Task(scenario, officer, entry)
            try:
                target = task.leader.target + (task.ship.target if task.ship else 0)
            except InputError:
                target = 0  # Unrated officers come last, and the error is raised if one is picked.
            free = _duty(scenario, officer).tasks_used < MOST_TASKS
            # In order: the right station, a Task to spare, the entry on their menu, high ratings.
            return officer.owns(entry) != borrowed, free, entry in officer.menu, target

        leader = max(scenario.officers, key=fitness)
    if borrowed and leader.owns(entry):
        raise _unmet(
            f"Override is for another station's Task, and {entry.name} is {leader.name}'s."
        )
    return leader


def _commander(scenario: Scenario, request: EntryRequest, leader: Officer) -> Officer:
    others = [o for o in scenario.officers if "command" in o.station and o is not leader]
    others.sort(key=lambda officer: _duty(scenario, officer).direct_used)
    commander = (
        scenario.officers[scenario.find_officer(request.by, "by")]
        if request.by
        else next(iter(others), None)
    )
    if commander is None or commander is leader:
        raise _unmet(f"{leader.name} needs another officer, in command, to give the order.")
    if request.through("direct"):
        commander.check_override(ENTRIES["direct"])
        if _duty(scenario, commander).direct_used:
            raise _unmet(f"Direct is once a scene, and {commander.name} has used it.")
        if not leader.on_bridge:
            raise _unmet(f"Direct needs an officer on the bridge, and {leader.name} is not.")
    return commander


def _helpers(
    scenario: Scenario, request: EntryRequest, task: Task, holder: Officer
) -> tuple[tuple[str, Pair], ...]:
    waiting = [scenario.officers[helper] for helper in _duty(scenario, task.officer).helpers]
    unnamed = [item for item in request.assists if "+" in str(item)]
    named = [
        scenario.officers[scenario.find_officer(i, "assists")]
        for i in request.assists
        if i not in unnamed
    ]
    if task.officer in named:
        raise _unmet(f"{task.officer.name} leads this roll, and cannot assist it too.")
    helpers = {officer.name: task.assist_from(officer) for officer in waiting + named}
    if holder is not task.officer:
        commands = request.through("direct")
        helpers[holder.name] = task.direction_from(holder) if commands else task.assist_from(holder)
    return (*helpers.items(), *(("a helper", read_pair(item, "assists")) for item in unnamed))


def _variant(tasks: list[Task], request: EntryRequest) -> Task:
    """The first of `tasks`, with the weapon, Power, salvo or repair that was asked for."""
    task = tasks[0]
    if request.weapon is not None and task.weapon:
        weapons = {weapon.name: weapon for weapon in task.scenario.weapons}
        task = replace(task, weapon=weapons[read_name(request.weapon, "weapon", "weapon", weapons)])
    energy = task.weapon is not None and not task.torpedo
    for field, given, fits, owner in (
        ("weapon", request.weapon, task.entry.id == "fire-weapon", "Fire Weapon"),
        ("salvo", request.salvo, task.torpedo, "a torpedo"),
        (
            "extra_power",
            request.extra_power,
            energy or task.entry.id == "warp",
            "Warp or an energy weapon",
        ),
        ("repair", request.repair, task.entry.id == "damage-control", "Damage Control"),
    ):
        if given and not fits:
            message = f"{field.replace('_', ' ').capitalize()} goes with {owner}, not {task.name}."
            raise InputError("bad-option", field, message)
    # The rules limit the extra Power only for an energy weapon. The other limit just stops typos.
    most_power = MOST_EXTRA_POWER if energy else 99
    return replace(
        task,
        extra_power=read_number(request.extra_power, "extra_power", 0, most_power),
        salvo=request.salvo,
        repairs=read_name(request.repair, "repair", "system", SYSTEMS)
        if request.repair
        else task.repairs,
    )
