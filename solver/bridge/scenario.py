"""A crew, its ship, their situation and their goal: all that a scenario file says."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from stackpool.solver.bridge.catalogue import Entry
from stackpool.solver.bridge.damage import Qualities
from stackpool.solver.bridge.dice import Pair
from stackpool.solver.bridge.rules import FREE_DICE, Rules
from stackpool.solver.bridge.scene import Scene


class Duty(NamedTuple):
    """Where one officer stands in the Round. `helpers` are the officers waiting to assist."""

    turn_taken: bool = False
    tasks_used: int = 0
    determination: int = 0
    direct_used: bool = False
    helpers: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Officer:
    """`ratings` holds attributes and disciplines. `pair` stands in for any that are missing."""

    name: str
    stations: tuple[str, ...]
    ratings: Mapping[str, int]
    pair: Pair | None
    pairs: Mapping[str, Pair]
    ship_pair: Pair | None
    focus: frozenset[str]
    menu: tuple[Entry, ...]

    @property
    def on_bridge(self) -> bool:
        return self.stations != ("transporter-room",)

    def owns(self, entry: Entry) -> bool:
        """Whether the entry needs no Override."""
        in_room = entry.id == "transporters" and "transporter-room" in self.stations
        return in_room or entry.station in ("any", *self.stations)


class Weapon(NamedTuple):
    name: str
    torpedo: bool
    dice: int
    best_range: int
    qualities: Qualities


@dataclass(frozen=True, eq=False)
class Ship:
    """`ratings` holds systems and departments."""

    name: str
    scale: int
    resistance: int
    full_shields: int | None
    ratings: Mapping[str, int]
    weapons: tuple[Weapon, ...]


class Target(NamedTuple):
    scale: int
    resistance: int


@dataclass(frozen=True)
class Inputs:
    """What the Gamemaster or the story says about one entry."""

    difficulty: int | None = None
    modifier: int = 0
    complication_range: int = 1
    advantages: int = 0
    avoids_hazard: bool = False
    possible: bool = True
    attribute: str | None = None
    discipline: str | None = None
    system: str | None = None
    department: str | None = None
    origin_pad: bool = True
    destination_pad: bool = True
    aboard: bool = False
    interference: int = 0
    encryption: int = 0
    jamming: int = 0
    codes: bool = False
    strength: int = 1
    choose_system: bool = False
    intruders: Pair | None = None
    intruder_dice: int = FREE_DICE
    intruder_difficulty: int = 1
    probe_range: int = 0
    other_target: bool = False


class Goal(NamedTuple):
    """`kind` is succeed, damage or breaches. Only the first has an `entry`."""

    kind: str
    entry: Entry | None = None

    def __str__(self) -> str:
        return f"succeed {self.entry.id}" if self.entry else self.kind

    def served_by(self, entry: Entry) -> bool:
        return entry is self.entry if self.entry else entry.attack


@dataclass(frozen=True, eq=False)
class Scenario:
    """`acting` is the officer between the two Tasks of a Turn, if any.

    `first_task` then says how things stand: passed, failed or swift-paid.
    """

    title: str
    officers: tuple[Officer, ...]
    duties: tuple[Duty, ...]
    ship: Ship
    target: Target
    scene: Scene
    momentum: int
    complications: int
    acting: int | None
    first_task: str
    goal: Goal | None
    swift_task: bool
    rules: Rules
    tasks: Mapping[str, Inputs]
    source: Mapping[str, object] = field(repr=False)

    def inputs(self, entry_id: str) -> Inputs:
        return self.tasks.get(entry_id, _NO_INPUTS)


_NO_INPUTS = Inputs()
