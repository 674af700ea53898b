"""What Breaches do to a ship: the one table that odds, sheets, plans and fights all read.

The table has a row for each system and four columns. The impact follows any Breach, and lasts until
an officer takes the Restore Minor Action. Damaged, Disabled and Destroyed follow from the number of
Breaches, as `Fault.state` says. Each of those three replaces the one before it, and the impact
comes on top of any of them. An enemy has one row, HULL, in place of systems.

docs/bridge-rules.md prints the table, and names its source.
"""

from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from stackpool.bridge.scene import HULL, Fault, Scene


class Group(StrEnum):
    """The Tasks that a penalty falls on. `Task.is_in` says whether a Task is one of them."""

    OWN = "its Tasks"  # These use the system, or are assisted by it.
    OTHERS = "other Tasks that the ship assists"
    POWERED = "its Tasks and any that need Power"
    ATTACKS = "attacks"
    REPAIRS = "repairs"
    MOVING = "moving"
    BEYOND_THRUSTERS = "moving faster than a Maneuver"
    ALL = "all Tasks"


class Penalty(NamedTuple):
    """`harder` is added to the Difficulty, and `wider` to the complication range."""

    group: Group
    harder: int = 0
    wider: int = 0
    barred: bool = False

    def __str__(self) -> str:
        changes = [f"+{self.harder} Difficulty"] if self.harder else []
        if self.wider:
            changes.append(f"+{self.wider} complication range")
        return f"{self.group} {' and '.join(changes) or 'barred'}"


_RESISTANCE: dict[str, Callable[[int], int]] = {
    "−1": lambda usual: max(0, usual - 1),
    "halved": lambda usual: usual // 2,
    "0": lambda usual: 0,
}


class Cell(NamedTuple):
    """What one column of the table says about one system."""

    penalties: tuple[Penalty, ...] = ()
    power_at_once: int = 0  # This is lost once for a hit, however many Breaches the hit makes.
    power_each_round: int = 0
    resistance: str = ""  # This is a key of _RESISTANCE, if the ship's Resistance changes.
    repair: int = 0  # This is the Difficulty of Damage Control, before any penalty on repairs.
    later_hits: str = ""  # Further hits on the system go to this one.
    announcement: str = ""  # The table is told this, and nothing else follows from it here.

    @property
    def lasting(self) -> list[str]:
        """In words, each effect that stays for as long as the cell is in force."""
        words = [str(penalty) for penalty in self.penalties]
        if self.power_each_round:
            words.append(f"{self.power_each_round} Power lost each Round")
        if self.resistance:
            words.append(f"Resistance {self.resistance}")
        if self.later_hits:
            words.append(f"later hits go to {self.later_hits.title()}")
        return words

    def __str__(self) -> str:
        words = [f"{self.power_at_once} Power lost at once"] if self.power_at_once else []
        words += self.lasting
        if self.announcement:
            words.append(self.announcement)
        if self.repair:
            harder = sum(p.harder for p in self.penalties if p.group is Group.REPAIRS)
            words.append(
                f"repair at Difficulty {self.repair + harder}{' in all' if harder else ''}"
            )
        return "; ".join(words)


_BARRED = Penalty(Group.OWN, barred=True)
_HARDER = Penalty(Group.OWN, harder=2)

TABLE: dict[str, dict[str, Cell]] = {
    "communications": {
        "impact": Cell((_BARRED,)),
        "damaged": Cell((_HARDER,), repair=3),
        "disabled": Cell((_BARRED,), repair=4),
        "destroyed": Cell((_BARRED,), later_hits="computers"),
    },
    "computers": {
        "impact": Cell((_BARRED, Penalty(Group.OTHERS, wider=2))),
        "damaged": Cell((_HARDER, Penalty(Group.OTHERS, wider=1)), repair=3),
        "disabled": Cell((_BARRED, Penalty(Group.OTHERS, wider=3)), repair=4),
        "destroyed": Cell((_BARRED, Penalty(Group.OTHERS, wider=3)), later_hits="communications"),
    },
    "engines": {
        "impact": Cell((Penalty(Group.POWERED, harder=1, wider=1),), power_at_once=2),
        "damaged": Cell((_HARDER,), power_each_round=1, repair=3),
        "disabled": Cell((_BARRED,), power_each_round=2, repair=5),
        "destroyed": Cell(
            (_BARRED, Penalty(Group.MOVING, barred=True)),
            power_each_round=3,
            announcement="the warp core may breach",
        ),
    },
    "sensors": {
        "impact": Cell((_BARRED, Penalty(Group.ATTACKS, harder=1))),
        "damaged": Cell((_HARDER, Penalty(Group.ATTACKS, harder=1)), repair=3),
        "disabled": Cell((_BARRED, Penalty(Group.ATTACKS, harder=2)), repair=4),
        "destroyed": Cell((_BARRED, Penalty(Group.ATTACKS, harder=2)), later_hits="weapons"),
    },
    "structure": {
        "impact": Cell(announcement="roll one Challenge Die, and an Effect injures someone"),
        "damaged": Cell((Penalty(Group.REPAIRS, wider=2),), resistance="−1", repair=3),
        "disabled": Cell(
            (Penalty(Group.REPAIRS, harder=1, wider=3),), resistance="halved", repair=4
        ),
        "destroyed": Cell(
            (Penalty(Group.REPAIRS, barred=True), Penalty(Group.BEYOND_THRUSTERS, barred=True)),
            resistance="0",
            later_hits="engines",
        ),
    },
    "weapons": {
        "impact": Cell((_BARRED,)),
        "damaged": Cell((_HARDER,), repair=3),
        "disabled": Cell((_BARRED,), repair=4),
        "destroyed": Cell(
            (_BARRED,), later_hits="sensors", announcement="a weapon just fired may hit the ship"
        ),
    },
    HULL: {
        "impact": Cell(power_at_once=2),
        "damaged": Cell((Penalty(Group.ALL, harder=2),)),
        "disabled": Cell((Penalty(Group.ALL, barred=True),)),
        "destroyed": Cell((Penalty(Group.ALL, barred=True),)),
    },
}


class Condition(NamedTuple):
    """A cell of the table that is in force, named by its row and column."""

    system: str
    column: str

    @property
    def cell(self) -> Cell:
        return TABLE[self.system][self.column]

    def __str__(self) -> str:
        if self.column == "impact":
            return f"{self.system.title()} not restored"
        return f"{self.column.title()} {'ship' if self.system == HULL else self.system.title()}"


def needs_restore(system: str) -> bool:
    """Whether a Breach of the system has an impact that lasts until a Restore."""
    return bool(TABLE[system]["impact"].penalties)


@lru_cache(maxsize=1 << 12)
def conditions(faults: tuple[Fault, ...], scale: int) -> tuple[Condition, ...]:
    """Every cell that is in force on a ship of this Scale, with these Breaches."""

    def columns(fault: Fault) -> Iterator[str]:
        if (state := fault.state(scale)) != "working":
            yield state
        if fault.disrupted:
            yield "impact"

    return tuple(Condition(fault.system, column) for fault in faults for column in columns(fault))


def resistance_left(usual: int, faults: tuple[Fault, ...], scale: int) -> int:
    """The ship's Resistance with these Breaches, before any Modulate Shields."""
    for condition in conditions(faults, scale):
        if change := condition.cell.resistance:
            return _RESISTANCE[change](usual)
    return usual


def system_struck(scene: Scene, rolled: str, scale: int) -> str:
    """The system that takes a hit meant for `rolled`, which passes it on if it is Destroyed."""
    if scene.fault(rolled).state(scale) != "destroyed":
        return rolled
    return TABLE[rolled]["destroyed"].later_hits or rolled
