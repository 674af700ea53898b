"""Turning a question such as "Direct someone to fire" into one checked Task."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from stackpool.solver.bridge.catalogue import ENTRIES, Entry
from stackpool.solver.bridge.dice import Pair
from stackpool.solver.bridge.reading import read_name, read_number, read_pair
from stackpool.solver.bridge.rules import MOST_EXTRA_POWER, MOST_TASKS, SYSTEMS
from stackpool.solver.bridge.scenario import Duty, Officer, Scenario
from stackpool.solver.bridge.scenario_file import check_override
from stackpool.solver.bridge.tasks import Task, variants
from stackpool.solver.errors import InputError


class Request(NamedTuple):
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
    """Each helper comes with a name. `may_add_die` is whether Determination is left for one."""

    task: Task
    swift: bool
    helpers: tuple[tuple[str, Pair], ...]
    may_add_die: bool


def declare(scenario: Scenario, request: Request) -> Declaration:
    if request.through("swift-task") and request.through("determination-task"):
        raise _unmet(f"An officer takes {MOST_TASKS} Tasks at most, so choose one second Task.")
    leader = _leader(scenario, request)
    check_override(leader, request.entry)
    task = _variant(variants(scenario, leader, request.entry), request)
    if obstacle := task.obstacle(scenario.scene):
        raise obstacle

    ordered = request.through("direct") or request.through("granted-task")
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


def find_officer(scenario: Scenario, name: object, field: str) -> Officer:
    officers = {officer.name: officer for officer in scenario.officers}
    return officers[read_name(name, field, "officer", officers)]


def _leader(scenario: Scenario, request: Request) -> Officer:
    entry, borrowed = request.entry, request.through("override")
    if request.officer is not None:
        leader = find_officer(scenario, request.officer, "officer")
    else:

        def fitness(officer: Officer) -> tuple[bool, bool, bool, int]:
            task = Task(scenario, officer, entry)
            try:
                target = task.leader.target + (task.ship.target if task.ship else 0)
            except InputError:
                target = 0  # Unrated officers come last, and the error is raised if one is picked.
            free = _duty(scenario, officer).tasks_used < MOST_TASKS
            return officer.owns(entry) != borrowed, free, entry in officer.menu, target

        leader = max(scenario.officers, key=fitness)
    if borrowed and leader.owns(entry):
        raise _unmet(
            f"Override is for another station's Task, and {entry.name} is {leader.name}'s."
        )
    return leader


def _commander(scenario: Scenario, request: Request, leader: Officer) -> Officer:
    others = [o for o in scenario.officers if "command" in o.stations and o is not leader]
    others.sort(key=lambda officer: _duty(scenario, officer).direct_used)
    commander = find_officer(scenario, request.by, "by") if request.by else next(iter(others), None)
    if commander is None or commander is leader:
        raise _unmet(f"{leader.name} needs another officer, in command, to give the order.")
    if request.through("direct"):
        check_override(commander, ENTRIES["direct"])
        if _duty(scenario, commander).direct_used:
            raise _unmet(f"Direct is once a scene, and {commander.name} has used it.")
        if not leader.on_bridge:
            raise _unmet(f"Direct needs an officer on the bridge, and {leader.name} is not.")
    return commander


def _helpers(
    scenario: Scenario, request: Request, task: Task, holder: Officer
) -> tuple[tuple[str, Pair], ...]:
    waiting = [scenario.officers[helper] for helper in _duty(scenario, task.officer).helpers]
    unnamed = [item for item in request.assists if "+" in str(item)]
    named = [find_officer(scenario, i, "assists") for i in request.assists if i not in unnamed]
    if task.officer in named:
        raise _unmet(f"{task.officer.name} leads this roll, and cannot assist it too.")
    helpers = {officer.name: task.assist_from(officer) for officer in waiting + named}
    if holder is not task.officer:
        commands = request.through("direct")
        helpers[holder.name] = task.direction_from(holder) if commands else task.assist_from(holder)
    return (*helpers.items(), *(("a helper", read_pair(item, "assists")) for item in unnamed))


def _variant(tasks: list[Task], request: Request) -> Task:
    task = tasks[0]
    if request.weapon is not None and task.weapon:
        weapons = {weapon.name: weapon for weapon in task.scenario.ship.weapons}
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
    most_power = MOST_EXTRA_POWER if energy else 99
    return replace(
        task,
        extra_power=read_number(request.extra_power, "extra_power", 0, most_power),
        salvo=request.salvo,
        repairs=read_name(request.repair, "repair", "system", SYSTEMS)
        if request.repair
        else task.repairs,
    )
