"""A Task: one officer's attempt at one entry, with its Difficulty, dice, price and obstacles.

A `Task` holds what is declared, such as the weapon and any extra Power. Whatever depends on the
moment is asked of it with a `Scene`. Odds, sheets, plans and fights all ask here, so each rule
about a single Task is written once.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from stackpool.bridge.breaches import Condition, Group, Penalty, conditions, resistance_left
from stackpool.bridge.catalogue import BREAK_FREE, GAMEMASTER_SETS, Entry
from stackpool.bridge.damage import Attack, Qualities
from stackpool.bridge.dice import Opposition, Pair, Roll
from stackpool.bridge.rules import (
    ATTRIBUTES,
    DISCIPLINES,
    FREE_DICE,
    MOST_EXTRA_POWER,
    RANGES,
    SYSTEMS,
)
from stackpool.bridge.scenario import Officer, Scenario, TaskInputs, Weapon
from stackpool.bridge.scene import FADING, Scene
from stackpool.solver.errors import InputError

# These are the qualities of a ram, for both ships.
COLLISION = Qualities(vicious=1, spread=True, devastating=True)
SCAN_PIERCING = 2  # Scan for Weakness gives the next attack this much Piercing.
_RAM_NOTE = (
    'A ram rolls Challenge Dice here, where the Task list says only "damage". For flat damage,'
    " set ramming_rolls_dice to false."
)


class Ruling(NamedTuple):
    """The Gamemaster's word for one roll. It is forgotten once that roll is made."""

    advantages: int = 0
    complications: int = 0  # Each makes the Task 1 harder.
    modifier: int = 0
    difficulty: int | None = None  # This is the final Difficulty, whatever else bears on it.
    complication_range: int | None = None
    strength: int | None = None  # This is of a Tractor Beam, or of jamming.
    aim: str | None = None  # This is the system that a shot is aimed at.


@dataclass(frozen=True, eq=False)
class Task:
    """One way to declare an entry.

    `extra_power` buys an energy weapon's dice or further zones of warp. `repairs` is the system
    that Damage Control is to mend.
    """

    scenario: Scenario
    officer: Officer
    entry: Entry
    weapon: Weapon | None = None
    extra_power: int = 0
    salvo: bool = False
    repairs: str | None = None
    ruling: Ruling = Ruling()  # noqa: RUF009

    @cached_property
    def inputs(self) -> TaskInputs:
        return self.scenario.inputs(self.entry.id)

    @cached_property
    def name(self) -> str:
        if self.weapon:
            manner = f" with {self.extra_power} extra Power" if self.extra_power else ""
            return f"Fire {self.weapon.name}{manner}{' as a salvo' if self.salvo else ''}"
        if self.repairs:
            return f"{self.entry.name} on {self.repairs.title()}"
        return f"Warp {self.power} zones" if self.entry.id == "warp" else self.entry.name

    @property
    def notes(self) -> list[str]:
        """What a reader of its figures should know."""
        if self.entry.id == "ramming-speed" and self.scenario.rules.ramming_rolls_dice:
            return [_RAM_NOTE]
        return self.weapon.qualities.notes if self.weapon else []

    @property
    def torpedo(self) -> bool:
        return self.weapon is not None and self.weapon.type == "torpedo"

    @cached_property
    def power(self) -> int:
        return 0 if self.torpedo else self.entry.power + self.extra_power

    @property
    def threat(self) -> int:
        """The Threat that the Task itself costs, apart from any dice."""
        return (3 if self.salvo else 1) if self.torpedo else 0

    @property
    def reach(self) -> int | None:
        return None if self.inputs.aboard else self.entry.reach

    @cached_property
    def system(self) -> str | None:
        """The system of the ship's die, or None if the ship does not assist."""
        return self.inputs.system or next(iter(self.entry.ship), None)

    @property
    def department(self) -> str | None:
        return self.inputs.department or next(iter(self.entry.ship[1:]), None)

    @property
    def strength(self) -> int:
        return self.ruling.strength or self.inputs.strength

    @property
    def moves_ship(self) -> bool:
        return bool(self.entry.moves) or self.entry.id == "ramming-speed"

    def is_in(self, group: Group, system: str) -> bool:
        """Whether a penalty from `system`'s row of the Breach table falls on this Task."""
        match group:
            case Group.OWN:
                # A Task still uses its usual system where the file gives it another ship's die.
                return system == self.system or system in self.entry.ship[:1]
            case Group.OTHERS:
                return self.system is not None and not self.is_in(Group.OWN, system)
            case Group.POWERED:
                return self.power > 0 or self.is_in(Group.OWN, system)
            case Group.ATTACKS:
                return self.entry.attack
            case Group.REPAIRS:
                return self.entry.id == "damage-control"
            case Group.MOVING:
                return self.moves_ship
            case Group.BEYOND_THRUSTERS:
                return self.moves_ship and self.entry.id != "maneuver"
            case Group.ALL:
                return True

    def penalties(self, scene: Scene) -> list[tuple[Condition, Penalty]]:
        """Each penalty that the ship's Breaches put on this Task, with its cause."""
        return [
            (condition, penalty)
            for condition in conditions(scene.faults, self.scenario.ship.scale)
            for penalty in condition.cell.penalties
            if self.is_in(penalty.group, condition.system)
        ]

    def rated_by(self, officer: Officer) -> tuple[str, str]:
        """The attribute and discipline, and where there is a choice, the officer's best."""
        inputs, listed = self.inputs, self.entry.leader
        attributes = ("control",) if inputs.codes else listed[:-1] or ATTRIBUTES

        def best(names: Sequence[str]) -> str:
            return max(names, key=lambda name: officer.ratings.get(name, -1))

        discipline = inputs.discipline or best(listed[-1:] or DISCIPLINES)
        return inputs.attribute or best(attributes), discipline

    @property
    def ratings(self) -> str:
        """The leader's pair by name. Empty if it is open and the officer has only a bare pair."""
        named = self.entry.leader or self.officer.ratings or self.inputs.attribute
        return " + ".join(self.rated_by(self.officer)).title() if named else ""

    @cached_property
    def leader(self) -> Pair:
        return _pair(self.officer, self.entry.id, *self.rated_by(self.officer))

    @cached_property
    def ship(self) -> Pair | None:
        system, department, ratings = self.system, self.department, self.scenario.ship.ratings
        if system is None or department is None:
            return None
        if self.officer.ship_pair:
            return self.officer.ship_pair._replace(focus=True)
        for name in (system, department):
            if name not in ratings:
                message = (
                    f"{self.entry.name} needs the ship's {name.title()} rating. Add it under"
                    f" [ship], or give {self.officer.name} a ship_pair."
                )
                raise InputError("missing-rating", "ship", message)
        return Pair(ratings[system], ratings[department], focus=True)

    def assist_from(self, helper: Officer) -> Pair:
        """What this helper rolls against, to assist the Task."""
        return _pair(helper, "assist", *self.rated_by(helper), focus_on=self.entry.id)

    def direction_from(self, commander: Officer) -> Pair:
        """What this commander rolls against, on Directing the Task."""
        attribute = self.scenario.inputs("direct").attribute or "presence"
        return _pair(commander, "direct", attribute, "command")

    def obstacle(self, scene: Scene) -> InputError | None:
        """Why the Task cannot be tried, if it cannot."""
        if unmet := ". It also needs ".join(dict.fromkeys(self._unmet(scene))):
            message = f"{self.entry.name} needs {unmet}."
            return InputError("unmet-precondition", "entry", message)
        if scene.power < self.power:
            message = f"{self.name} needs {self.power} Power, and the ship has {scene.power}."
            return InputError("too-little-power", "power", message)
        return None

    def _unmet(self, scene: Scene) -> Iterator[str]:
        """Each precondition that fails, in words that follow "needs"."""
        entry, scale = self.entry, self.scenario.ship.scale
        if not self.inputs.possible:
            yield entry.needs
        if entry.id == "fire-weapon" and not self.weapon:
            yield "a weapon, and the file lists no [[weapons]]"
        for (system, column), penalty in self.penalties(scene):
            if penalty.barred and column == "impact":
                yield f"{system.title()} restored, by a Minor Action at the start of a Turn"
            elif penalty.barred:
                yield f"working {system.title()}, and that system is {column.title()}"
        if self.moves_ship and scene.held:
            yield "a ship that can move, and a Tractor Beam holds it. Break Free comes first"
        if entry is BREAK_FREE and not scene.held:
            yield entry.needs
        if self.reach is not None and scene.zones > self.reach:
            nearest = f"{RANGES[self.reach].title()} range{' or nearer' if self.reach else ''}"
            yield f"a target at {nearest}, and it is at {scene.range_name}"
        if entry.id == "modulate-shields" and not scene.shields:
            yield "Shields above 0, and the ship's are at 0"
        if entry.id == "transporters" and scene.shields:
            yield f"Shields at 0, and the ship's are at {scene.shields}"
        if entry.id == "transporters" and scene.target_shields and not self.inputs.aboard:
            yield f"Shields at 0, and the target's are at {scene.target_shields}"
        if entry.id == "damage-control" and not scene.fault(self.repairs).needs_repair(scale):
            state = scene.fault(self.repairs).state(scale)
            if state == "destroyed" or any(fault.needs_repair(scale) for fault in scene.faults):
                yield f"{entry.needs}, and {str(self.repairs).title()} is {state.title()}"
            else:
                yield f"{entry.needs}, and the ship has none: nothing needs repair"

    def roll(
        self,
        scene: Scene,
        difficulty: int,
        bought: int = 0,
        determination: bool = False,
        helpers: tuple[Pair, ...] = (),
    ) -> Roll:
        inputs, rules = self.inputs, self.scenario.rules
        widened = inputs.complication_range + sum(p.wider for _, p in self.penalties(scene))
        intruders = Opposition(inputs.intruders, inputs.intruder_dice, inputs.intruder_difficulty)
        return Roll(
            leader=self.leader,
            difficulty=difficulty,
            dice=FREE_DICE + bought,
            determination=determination,
            assists=((self.ship,) if self.ship else ()) + helpers,
            complication_range=min(
                self.ruling.complication_range or widened, rules.max_complication_range
            ),
            at_cost=self.entry.at_cost,
            opposition=intruders if "intruders" in self.entry.inputs else None,
            rules=rules,
        )

    def attack(self, scene: Scene, bought: int = 0) -> Attack | None:
        """What a pass does to the target with `bought` d20s, or None if the Task is no attack."""
        scenario, rules, target = self.scenario, self.scenario.rules, self.scenario.target
        resistance = resistance_left(target.resistance, scene.other.faults, target.scale)
        if self.weapon:
            qualities = self.weapon.qualities
            attack = Attack(
                self.weapon.dice + self.extra_power + self.salvo,
                qualities._replace(spread=qualities.spread or self.salvo),
                resistance,
                rules=rules,
            )
        elif self.entry.id == "ramming-speed":
            attack = self._collision(scenario.ship.scale + 2, resistance)
        else:
            return None
        attack = attack._replace(modulation=scene.other.level("modulate-shields"))
        on_target = rules.scan_any_target or not scenario.inputs("scan-for-weakness").other_target
        if not (scene.level("scan-for-weakness") and on_target):
            return attack
        piercing = max(attack.qualities.piercing, SCAN_PIERCING)
        return attack._replace(
            qualities=attack.qualities._replace(piercing=piercing),
            dice=attack.dice + (bought if rules.scan_adds_dice else 0),
            flat=attack.flat + (0 if rules.scan_adds_dice else bought),
        )

    def recoil(self, scene: Scene) -> Attack | None:
        """What a ram does to the rammer."""
        if self.entry.id != "ramming-speed":
            return None
        ship = self.scenario.ship
        resistance = resistance_left(ship.resistance, scene.faults, ship.scale)
        collision = self._collision(self.scenario.target.scale, resistance)
        return collision._replace(modulation=scene.level("modulate-shields"))

    def _collision(self, size: int, resistance: int) -> Attack:
        rules = self.scenario.rules
        dice = size * rules.ramming_rolls_dice
        return Attack(dice, COLLISION, resistance, flat=size - dice, rules=rules)

    def paid(self, scene: Scene, *, passed: bool = True) -> Scene:
        """The scene once the Task's Power is spent and its roll has used up what it uses."""
        if passed or self.entry.at_cost or self.scenario.rules.power_spent_on_failure:
            scene = scene._replace(power=scene.power - self.power)
        if self.entry.rolled and "helm" in self.officer.station:
            scene = scene.without("plot-course")
        if scene.is_enemy and self.entry.station != "any":
            scene = scene.with_effect(self.entry.station)
        return scene.without("scan-for-weakness", FADING) if self.entry.attack else scene


def variants(scenario: Scenario, officer: Officer, entry: Entry) -> list[Task]:
    """Every way to declare the entry, plainest first."""
    if entry.id == "fire-weapon" and scenario.weapons:
        return [
            Task(scenario, officer, entry, weapon, extra_power, salvo)
            for weapon in scenario.weapons
            for extra_power in range(1 if weapon.type == "torpedo" else MOST_EXTRA_POWER + 1)
            for salvo in (False, True)[: 1 + (weapon.type == "torpedo")]
        ]
    if entry.id == "warp":
        farthest = max(scenario.scene.zones, len(RANGES) - 1)
        extras = range(farthest - entry.moves + 1)
        return [Task(scenario, officer, entry, extra_power=extra) for extra in extras]
    if entry.id == "damage-control":
        broken = [f.system for f in scenario.scene.faults if f.needs_repair(scenario.ship.scale)]
        # Under fire, any system may come to need it.
        at_risk = SYSTEMS if scenario.target.weapons else ()
        if systems := dict.fromkeys([*broken, *at_risk]):
            return [Task(scenario, officer, entry, repairs=system) for system in systems]
    return [Task(scenario, officer, entry)]


def attempts(scenario: Scenario, officer: Officer, entries: Iterable[Entry]) -> list[Task]:
    """Every way to declare those of `entries` that are Tasks of their own."""
    taken = (entry for entry in entries if entry.rolled or entry.id == "launch-probe")
    return [task for entry in taken for task in variants(scenario, officer, entry)]


def _pair(
    officer: Officer, entry_id: str, attribute: str, discipline: str, focus_on: str = ""
) -> Pair:
    """The officer's pair for an entry: from `pairs`, or else the ratings, or else `pair`."""
    if entry_id in officer.pairs:
        return officer.pairs[entry_id]
    ratings, usual = dict(officer.ratings), officer.pair
    if usual:
        ratings = {attribute: usual.attribute, discipline: usual.discipline} | ratings
    for name in (attribute, discipline):
        if name not in ratings:
            message = (
                f"{officer.name} needs a rating in {name.title()} for {entry_id}."
                ' Add it, or a pair such as "10+4f".'
            )
            raise InputError("missing-rating", "officers", message)
    focus = not officer.focus.isdisjoint((entry_id, focus_on)) or bool(usual and usual.focus)
    return Pair(ratings[attribute], ratings[discipline], focus)


class Modifier(NamedTuple):
    change: int
    reason: str


class Difficulty(NamedTuple):
    """The terms add up to `value`. `bonus` is the bonus Momentum that a pass earns."""

    value: int
    terms: tuple[Modifier, ...]
    bonus: int


def difficulty(task: Task, scene: Scene, swift: bool = False) -> Difficulty:
    """The Task's Difficulty in this scene, with its parts.

    They come in the order of the rules: the base, all increases, all reductions down to the floor,
    and then Attack Pattern. A ruling on the final Difficulty comes last.
    """
    changes = [Modifier(int(change), reason) for change, reason in _changes(task, scene, swift)]
    terms = [_base(task, scene), *(term for term in changes if term.change > 0)]
    floor = min(task.scenario.rules.difficulty_floor, _total(terms))
    terms += [term for term in changes if term.change < 0]
    if _total(terms) < floor:
        terms.append(Modifier(floor - _total(terms), f"reductions stop at {floor}"))
    bonus = task.weapon.qualities.versatile if task.weapon else 0
    if task.entry.attack and scene.level("attack-pattern"):
        if _total(terms) > 1:
            terms.append(Modifier(-1, "Attack Pattern"))
        else:
            bonus += 1
    if (ruled := task.ruling.difficulty) is not None and ruled != _total(terms):
        terms.append(Modifier(ruled - _total(terms), "ruling"))
    return Difficulty(_total(terms), tuple(terms), bonus)


def _total(terms: list[Modifier]) -> int:
    return sum(term.change for term in terms)


def _base(task: Task, scene: Scene) -> Modifier:
    entry, inputs = task.entry, task.inputs
    if entry is BREAK_FREE:
        return Modifier(scene.held, "strength of the beam")
    if inputs.difficulty is not None:
        return Modifier(inputs.difficulty, "set by the Gamemaster")
    if entry.id == "signals-jamming":
        return Modifier(task.strength, "strength of the jamming")
    if "intruders" in entry.inputs and task.scenario.rules.defender_sets_difficulty:
        return Modifier(0, "plus the intruders' successes")
    assumed = entry.id in GAMEMASTER_SETS
    return Modifier(entry.difficulty or 0, "assumed: the Gamemaster sets it" if assumed else "base")


def _changes(task: Task, scene: Scene, swift: bool) -> Iterator[tuple[int, str]]:
    """Each change to the base Difficulty with its reason, including many that are 0."""
    scenario, entry, inputs = task.scenario, task.entry, task.inputs
    rules, scale, stations = scenario.rules, scenario.ship.scale, task.officer.station

    if entry.moves:
        yield scenario.situation.complications, "complications in play"
    if task.weapon:
        yield task.torpedo, "torpedo"
        off_best = abs(scene.range_steps - task.weapon.range)
        yield off_best, f"{scene.range_name} range is not the weapon's best"
    if task.repairs:
        fault = scene.fault(task.repairs)
        if fault.needs_repair(scale):
            broken = Condition(fault.system, fault.state(scale))
            yield broken.cell.repair - (entry.difficulty or 0), f"repairing {broken}"
        yield fault.devastating, "Devastating damage"
        yield rules.repair_modifier.get(fault.system, 0), f"repairing {fault.system.title()}"
        yield -fault.eased, "Damage Report"
    match entry.id:
        case "ramming-speed":
            yield scene.range_steps, f"{scene.range_name} range"
        case "scan-for-weakness":
            yield scene.range_steps, f"{scene.range_name} range"
            nearer = scene.range_steps - scenario.inputs("launch-probe").probe_range
            yield -max(0, nearer) * scene.level("launch-probe"), "measured from the probe"
        case "sensor-sweep":
            yield -2 * scene.level("launch-probe"), "probe"
        case "regenerate-shields":
            yield scene.shields == 0, "Shields at 0"
        case "transporters":
            yield not inputs.origin_pad, "no pad at the origin"
            yield not inputs.destination_pad, "no pad at the destination"
            yield -("transporter-room" in stations), "transporter room"

    yield inputs.interference, "interference"
    yield inputs.encryption, "encryption"
    yield inputs.jamming, "jamming"
    yield inputs.choose_system or bool(task.ruling.aim), "choosing the system hit"
    yield inputs.modifier, "the Gamemaster's modifier"
    yield task.ruling.modifier, "ruling"
    yield task.ruling.complications, "complication"
    yield -inputs.codes, "current codes"
    yield -(inputs.advantages + task.ruling.advantages) * rules.advantage_reduction, "Advantage"
    yield -2 if inputs.avoids_hazard and scene.level("chart-hazard") > 0 else 0, "charted hazard"

    for condition, penalty in task.penalties(scene):
        yield penalty.harder, str(condition)
    yield not task.officer.owns(entry), "Override"
    yield swift, "Swift Task"
    yield entry.attack * scene.level("evasive-action"), "Evasive Action"
    yield entry.attack * scene.other.level("evasive-action"), "the target's Evasive Action"
    yield scene.level(entry.station), "a further Task from this station"
    yield -scene.level("plot-course") if "helm" in stations else 0, "Plot Course"
