"""A scenario: a crew, its ship, their situation and their goal, as read from a crew file.

There is a model for each table of the file, and docs/bridge-file.md describes each key. From them
`Scenario` derives where play starts: a `Scene` for the ships, and a `Duty` for each officer.
"""

from collections.abc import Mapping
from difflib import get_close_matches
from functools import cached_property, partial
from typing import Annotated, Any, NamedTuple

from pydantic import Field, SkipValidation

from stackpool.bridge.breaches import needs_restore
from stackpool.bridge.catalogue import ENTRIES, Entry
from stackpool.bridge.damage import Qualities, read_qualities
from stackpool.bridge.dice import ATTRIBUTE_LIMITS, DISCIPLINE_LIMITS, Pair, read_pair
from stackpool.bridge.reading import (
    FileTable,
    Flag,
    Level,
    Line,
    by,
    read_all,
    read_each,
    read_flag,
    read_keys,
    read_line,
    read_list,
    read_name,
    read_names,
    read_number,
    slug,
    within,
)
from stackpool.bridge.rules import (
    ATTRIBUTES,
    CREW_QUALITIES,
    DISCIPLINES,
    FREE_DICE,
    FULL_POOL,
    INITIATIVES,
    MOST_DETERMINATION,
    MOST_DICE,
    MOST_TASKS,
    RANGES,
    STATIONS,
    SYSTEMS,
    THREAT_A_PLAYER,
    USUAL_RULES,
    BySystem,
    Rules,
)
from stackpool.bridge.scene import BREACHED, COLLIDED, FADING, HULL, Fault, Scene
from stackpool.solver.errors import InputError, quote
from stackpool.solver.wording import listed

FORMAT = 1
MOST_CHALLENGE_DICE = 20  # For one weapon. It is a limit on input, chosen to be beyond any ship.
GOALS = ("succeed", "damage", "breaches", "disable", "no-breach")
COUNTED = ("damage", "breaches")  # These goals are mean amounts, and the others are chances.
GOAL_FORMS = '"damage", "breaches", "disable", "no-breach" or "succeed ENTRY"'

# Character sheets name these consoles, each of which joins two stations.
_CONSOLES = {"ops": ("systems", "sensors"), "conn": ("helm", "navigator")}
# A focus this much like an entry's id, on difflib's scale from 0 to 1, is taken for a typo of the
# pen. It was chosen by judgement: "fire-wepon" is above it, and "Internal Security" below.
_MISSPELLING = 0.85


class Duty(NamedTuple):
    """Where one officer stands in the Round.

    `helpers` are the officers waiting to assist this one's next roll, by their place in the file.
    `readied` is the name of a Task that is held with Ready, followed by its trigger if one was
    given.
    """

    turn_taken: bool = False
    tasks_used: int = 0
    determination: int = 0
    direct_used: bool = False
    helpers: tuple[int, ...] = ()
    readied: str = ""


class RoundGoal(NamedTuple):
    """`kind` is one of GOALS, or "win" for a whole fight. Only "succeed" has an `entry`."""

    kind: str
    entry: Entry | None = None

    def __str__(self) -> str:
        return f"succeed {self.entry.id}" if self.entry else self.kind

    @property
    def is_chance(self) -> bool:
        return self.kind not in COUNTED

    def served_by(self, entry: Entry) -> bool:
        """Whether taking the entry can itself score for this goal."""
        return entry is self.entry if self.entry else entry.attack


def _read_goal(value: object, field: str) -> RoundGoal:
    first, _, rest = slug(value).partition("-")
    if slug(value) in ENTRIES:
        first, rest = "succeed", slug(value)
    if first == "no":
        first, rest = slug(value).removesuffix("es"), ""
    kind = read_name(first, field, "goal", GOALS)
    if (kind == "succeed") != bool(rest):
        message = f"The goal is {GOAL_FORMS}, not {quote(value)}."
        raise InputError("bad-goal", field, message)
    entry = ENTRIES[read_name(rest, field, "entry", ENTRIES)] if rest else None
    if entry and not entry.rolled:
        message = f"{entry.name} has no roll of its own, so passing it cannot be the goal."
        raise InputError("bad-goal", field, message)
    return RoundGoal(kind, entry)


def _read_menu(value: object, field: str) -> tuple[Entry, ...]:
    return tuple(ENTRIES[name] for name in read_names(value, field, "entry", ENTRIES))


def _read_focus(value: object, field: str) -> tuple[str, ...]:
    """Entries by their ids, and named focuses such as "Astrophysics" as they were written."""
    if slug(value) in ("true", "false", "yes", "no"):
        return tuple(ENTRIES) if read_flag(value, field) else ()

    def read(item: object) -> str:
        if (singular := slug(item).removesuffix("s")) in ENTRIES:  # As in "Tractor Beams".
            return singular
        try:
            return read_name(item, field, "entry", ENTRIES)
        except InputError:
            misspelt = get_close_matches(slug(item), ENTRIES, 1, _MISSPELLING)
            if misspelt or not isinstance(item, str):
                raise
            return read_line(item)

    return tuple(read_each(read, read_list(value)))


def read_stations(value: object, field: str) -> tuple[str, ...]:
    """The stations that are named, with a console such as `ops` replaced by those it joins."""
    names = read_names(value, field, "station", [*STATIONS, *_CONSOLES])
    return tuple(dict.fromkeys(each for name in names for each in _CONSOLES.get(name, [name])))


def _read_own_stations(value: object, field: str) -> tuple[str, ...]:
    if stations := read_stations(value, field):
        return stations
    message = f"{field} is missing. Choose from {', '.join(STATIONS)}."
    raise InputError("missing-key", field, message)


def _read_range(value: object, field: str) -> int:
    return RANGES.index(read_name(value, field, "range", RANGES))


def _read_zones(value: object, field: str) -> int:
    counted = str(value).strip().isdecimal()
    return read_number(value, field, 0, 12) if counted else _read_range(value, field)


def _read_effects(value: object, field: str, *marks: str) -> frozenset[tuple[str, int]]:
    lasting = [e.id for e in ENTRIES.values() if e.raises == "effect" and not e.carries]
    levels = {}
    for name, level in read_keys(value, field, "effect", [*lasting, *marks]).items():
        entry, place = ENTRIES.get(name), f"{field}.{name}"
        levelled = entry and ("strength" in entry.inputs or any(o.step for o in entry.offers))
        counted = levelled and not isinstance(level, bool)
        levels[name] = read_number(level, place, 0, 20) if counted else int(read_flag(level, place))
    return frozenset((name, level) for name, level in levels.items() if level)


def _read_tasks(value: object, field: str) -> dict[str, Any]:
    tasks = {}
    for name, given in read_keys(value, field, "entry", ENTRIES).items():
        entry, place = ENTRIES[name], f"{field}.{name}"
        if given and not entry.accepted_inputs:
            raise InputError("unknown-input", place, f"{entry.name} takes no inputs.")
        tasks[name] = inputs = read_keys(given, place, "input", entry.accepted_inputs)
        if not entry.ship and ("system" in inputs) != ("department" in inputs):
            message = f"{place} needs both a system and a department for the ship to assist."
            raise InputError("missing-key", place, message)
    return tasks


def label(item: Mapping[str, Any]) -> str:
    """What an officer or a weapon is called before its table has been read."""
    given = {slug(key): value for key, value in item.items()}
    station = read_list(given.get("station", ""))[:1]
    return read_line(given.get("name", "".join(map(str, station)).title()))


def _read_array(value: object, field: str, table: type["Officer | Weapon"]) -> tuple[Any, ...]:
    if not isinstance(value, list) or not all(isinstance(item, Mapping) for item in value):
        message = f"Write each of the {field} under its own [[{field}]] heading."
        raise InputError("bad-table", field, message)
    items = read_all(
        *(
            partial(table.read, item, f"{field}.{label(item) or n}")
            for n, item in enumerate(value, 1)
        )
    )
    for item in items:
        if sum(slug(other.name) == slug(item.name) for other in items) > 1:
            message = f"Two {field} are called {quote(item.name)}. Give each a name of its own."
            raise InputError("repeated-name", field, message)
    return tuple(items)


# What the readers above return needs no second check.
_Pair = Annotated[SkipValidation[Pair], by(read_pair)]
_Range = Annotated[int, by(_read_range)]
_Major = dict[str, Annotated[int, within(*ATTRIBUTE_LIMITS)]]
_Minor = dict[str, Annotated[int, within(*DISCIPLINE_LIMITS)]]
_Discipline = Annotated[str | None, by(read_name, "discipline", DISCIPLINES)]


class _Character(FileTable):
    """An officer or a ship. These keys of a character sheet are accepted, and play no part."""

    talents: Any = None
    traits: Any = None
    values: Any = None
    species: Any = None
    rank: Any = None

    def unused(self) -> list[str]:
        """What the table gives that no figure depends on."""
        return [key for key in _Character.model_fields if getattr(self, key)]


class Officer(_Character):
    """`pair` stands in for any attribute or discipline that is missing."""

    name: Line = ""
    station: Annotated[tuple[str, ...], by(_read_own_stations)] = Field((), validate_default=True)
    attributes: Annotated[_Major, by(read_keys, "attribute", ATTRIBUTES)] = Field({})
    disciplines: Annotated[_Minor, by(read_keys, "discipline", DISCIPLINES)] = Field({})
    focus: Annotated[frozenset[str], by(_read_focus)] = frozenset()
    focuses: Annotated[frozenset[str], by(_read_focus)] = frozenset()
    pair: _Pair | None = None
    pairs: Annotated[dict[str, _Pair], by(read_keys, "entry", ENTRIES)] = Field({})
    ship_pair: _Pair | None = None
    menu: Annotated[SkipValidation[tuple[Entry, ...]], by(_read_menu)] = ()
    determination: Annotated[int, within(0, MOST_DETERMINATION)] = 0
    turn_taken: Flag | None = None
    tasks_used: Annotated[int, within(0, MOST_TASKS)] | None = None
    direct_used: Flag = False
    assisted_by: Any = ()
    readied: Line = ""

    def model_post_init(self, context: object) -> None:
        self.name = self.name or self.station[0].title()
        own = (entry for entry in ENTRIES.values() if entry.station != "any" and self.owns(entry))
        self.unless_given(menu=(*own, ENTRIES["assist"]))
        self.focus |= self.focuses
        read_each(self.check_override, self.menu)

    def unused(self) -> list[str]:
        named = sorted(self.focus - ENTRIES.keys())
        return super().unused() + [f"focus {quote(name)}" for name in named]

    @property
    def fight_menu(self) -> tuple[Entry, ...]:
        """What the advice for a fight may use. It rams only if the file's own menu names that."""
        named = "menu" in self.model_fields_set
        return tuple(entry for entry in self.menu if named or entry.id != "ramming-speed")

    @cached_property
    def ratings(self) -> dict[str, int]:
        return self.attributes | self.disciplines

    @cached_property
    def extra_entries(self) -> list[str]:
        """Those of other stations that are this officer's too."""
        return ["transporters"] if "transporter-room" in self.station else []

    @property
    def on_bridge(self) -> bool:
        return self.station != ("transporter-room",)

    def owns(self, entry: Entry) -> bool:
        """Whether the entry needs no Override."""
        return entry.id in self.extra_entries or entry.station in ("any", *self.station)

    def share_repairs(self) -> None:
        """Give Damage Control to Communications as well."""
        if "communications" in self.station:
            self.extra_entries.append("damage-control")
            self.unless_given(menu=tuple(dict.fromkeys((*self.menu, ENTRIES["damage-control"]))))

    def check_override(self, entry: Entry) -> None:
        if entry.station == "command" and not self.owns(entry):
            message = (
                f"{self.name} cannot take {entry.name}: it belongs to the command station, and"
                " Override never reaches a command Task."
            )
            raise InputError("unmet-precondition", "officer", message)


class Weapon(FileTable):
    name: Line = ""
    type: Annotated[str, by(read_name, "weapon type", ("energy", "torpedo"))]
    dice: Annotated[int, within(1, MOST_CHALLENGE_DICE)]
    range: _Range
    qualities: Annotated[SkipValidation[Qualities], by(read_qualities)] = Qualities()

    def model_post_init(self, context: object) -> None:
        self.name = self.name or ("Torpedoes" if self.type == "torpedo" else "Energy Weapon")


_Weapons = Annotated[SkipValidation[tuple[Weapon, ...]], by(_read_array, Weapon)]


class Vessel(_Character):
    name: Line = ""
    scale: Annotated[int, within(1, 15)] = 4
    resistance: Annotated[int, within(0, 30)] = 0
    systems: Annotated[_Major, BySystem] = Field({})
    departments: Annotated[_Minor, by(read_keys, "department", DISCIPLINES)] = Field({})

    def model_post_init(self, context: object) -> None:
        self.unless_given(resistance=self.scale)

    @cached_property
    def ratings(self) -> dict[str, int]:
        return self.systems | self.departments

    @property
    def rated_shields(self) -> int | None:
        """Structure + Security, if the file gives both."""
        rated = self.ratings.keys() >= {"structure", "security"}
        return self.ratings["structure"] + self.ratings["security"] if rated else None


class Ship(Vessel):
    shields: Annotated[int, within(1, 60)] | None = None

    @cached_property
    def full_shields(self) -> int | None:
        return self.shields or self.rated_shields


class _Damage(FileTable):
    breaches: Annotated[int, within(0, 30)]
    devastating: Flag = False
    repaired: Flag = False
    eased: Level = 0
    disrupted: Flag = False


def _read_fault(value: object, field: str, system: str) -> Fault:
    if isinstance(value, Mapping):
        fault = Fault(system, **vars(_Damage.read(value, field)))
        return fault._replace(disrupted=fault.disrupted and needs_restore(system))
    return Fault(system, read_number(value, field, 0, 30))


def _read_crew(value: object, field: str) -> Pair | None:
    if slug(value) == "none":
        return None
    pair = (
        value
        if "+" in str(value)
        else CREW_QUALITIES[read_name(value, field, "crew", CREW_QUALITIES)]
    )
    return read_pair(pair, field)._replace(focus=True)


class TargetShip(Vessel):
    """The other ship. With a `crew` it is an enemy, and acts."""

    shields: Annotated[int, within(0, 60)] = 0
    full_shields: Annotated[int, within(0, 60)] = 0
    crew: Annotated[SkipValidation[Pair | None], by(_read_crew)] = None
    ship_pair: _Pair = Pair(9, 2)
    weapons: _Weapons = ()
    power: Annotated[int, within(0, 99)] = 0
    threat: Annotated[int, within(0, 999)] = 0
    turns: Level = 0
    turns_left: Level = 0
    breaches: Annotated[SkipValidation[Fault], by(_read_fault, HULL)] = Fault(HULL, 0)
    effects: Annotated[
        frozenset[tuple[str, int]], by(_read_effects, FADING, COLLIDED, BREACHED, *STATIONS)
    ] = frozenset()

    def model_post_init(self, context: object) -> None:
        super().model_post_init(context)
        self.unless_given(shields=self.rated_shields or 0, turns=self.scale)
        self.unless_given(
            full_shields=self.rated_shields or self.shields,
            power=self.systems.get("engines", self.ship_pair.attribute),
        )
        self.unless_given(turns_left=self.turns)
        self.full_shields = max(self.full_shields, self.shields)
        if self.crew and not self.weapons:
            message = "An enemy with a crew needs a weapon. Add one under [[target.weapons]]."
            raise InputError("missing-key", "target.weapons", message)


class TaskInputs(FileTable):
    """What the Gamemaster or the story says about one entry."""

    difficulty: Level | None = None
    modifier: Annotated[int, within(-20, 20)] = 0
    complication_range: Annotated[int, within(1, 19)] = 1
    advantages: Level = 0
    avoids_hazard: Flag = False
    possible: Flag = True
    attribute: Annotated[str | None, by(read_name, "attribute", ATTRIBUTES)] = None
    discipline: _Discipline = None
    system: Annotated[str | None, by(read_name, "system", SYSTEMS)] = None
    department: _Discipline = None
    origin_pad: Flag = True
    destination_pad: Flag = True
    aboard: Flag = False
    interference: Level = 0
    encryption: Level = 0
    jamming: Level = 0
    codes: Flag = False
    strength: Annotated[int, within(1, 20)] = 1
    choose_system: Flag = False
    intruders: _Pair = Pair(9, 2)
    intruder_dice: Annotated[int, within(1, MOST_DICE)] = FREE_DICE
    intruder_difficulty: Level = 1
    probe_range: _Range = 0
    other_target: Flag = False


def _read_damage(value: object, field: str) -> tuple[Fault, ...]:
    given = sorted(read_keys(value, field, "system", SYSTEMS).items())
    return tuple(read_each(lambda item: _read_fault(item[1], f"{field}.{item[0]}", item[0]), given))


class Situation(FileTable):
    """Where things stand. `acting` is the officer who is between the two Tasks of a Turn.

    The fields typed `Any` have limits that depend on other tables, so `Scenario` checks them.
    """

    momentum: Any = 0
    threat: Annotated[int, within(0, 99)] = 0
    power: Annotated[int, within(0, 99)] = 0
    shields: Any = 0
    range: Annotated[int, by(_read_zones)] = 0
    complications: Level = 0
    effects: Annotated[
        frozenset[tuple[str, int]], by(_read_effects, FADING, COLLIDED, BREACHED)
    ] = frozenset()
    damage: Annotated[SkipValidation[tuple[Fault, ...]], by(_read_damage)] = ()
    round: Annotated[int, within(1, 999)] = 1
    turn: Annotated[str, by(read_name, "turn", INITIATIVES)] = "crew"
    acting: Any = None
    first_task: Annotated[str, by(read_name, "state", ("passed", "failed", "swift-paid"))] = (
        "passed"
    )


class Scenario(FileTable):
    format: Any = FORMAT
    title: Line = ""
    goal: Annotated[SkipValidation[RoundGoal | None], by(_read_goal)] = None
    swift_task: Flag = True
    situation: Situation = Field({}, validate_default=True)
    ship: Ship = Field({}, validate_default=True)
    target: TargetShip = Field({}, validate_default=True)
    weapons: _Weapons = ()
    officers: Annotated[SkipValidation[tuple[Officer, ...]], by(_read_array, Officer)] = ()
    tasks: Annotated[dict[str, TaskInputs], by(_read_tasks)] = Field({})
    rules: Rules = USUAL_RULES

    @classmethod
    def of(cls, source: Mapping[str, Any]) -> "Scenario":
        """The scenario that these tables describe. It raises InputError for any error in them."""
        if isinstance(source, Mapping) and str(source.get("format", FORMAT)) != str(FORMAT):
            message = f"This release reads format {FORMAT}, not {quote(source['format'])}."
            raise InputError("bad-format", "format", message)
        scenario = cls.read(source)
        scenario.source.update(source)
        return scenario

    @cached_property
    def source(self) -> dict[str, Any]:
        """The tables that it was read from."""
        return {}

    def model_post_init(self, context: object) -> None:
        if not self.officers:
            raise InputError("missing-key", "officers", "The file lists no [[officers]].")
        now, full = self.situation, self.ship.full_shields
        now.unless_given(power=self.ship.systems.get("engines", 0), shields=full or 0)
        most = full if full and self.rules.shields_capped else 99
        # Until its spends are made, a pass holds more than the pool can.
        spending = now.acting is not None and now.first_task == "passed"
        widest, jamming = self.rules.max_complication_range, self.inputs("signals-jamming").strength
        limited = [
            (now.shields, "situation.shields", 0, most),
            (now.momentum, "situation.momentum", 0, 30 if spending else FULL_POOL),
            (jamming, "tasks.signals-jamming.strength", 1, 3),
        ]
        for name, task in self.tasks.items():
            limited.append((task.complication_range, f"tasks.{name}.complication_range", 1, widest))
        readings = (partial(read_number, *terms) for terms in limited)
        now.shields, now.momentum, *_ = read_all(*readings, lambda: self.duties)
        self.target.unless_given(threat=THREAT_A_PLAYER * len(self.duties))
        for officer in self.officers if self.rules.communications_repairs else ():
            officer.share_repairs()

    @property
    def notes(self) -> list[str]:
        """Sentences that say what in the file plays no part."""
        owners = [(officer.name, officer) for officer in self.officers]
        ships = [("the ship", self.ship), ("the target", self.target)]
        unused = [
            f"{name}'s {listed(it.unused())}" for name, it in (*owners, *ships) if it.unused()
        ]
        notes = [f"These play no part: {'; '.join(unused)}."] if unused else []
        if any(officer.focus - ENTRIES.keys() for officer in self.officers):
            notes.append('To use a focus, list the entries it helps: focus = ["fire-weapon"].')
        if any(officer.station == ("medical",) for officer in self.officers):
            notes.append("The medical station has no Tasks of its own, and can Assist or Override.")
        if self.target.ratings:
            notes.append(
                "The target's systems give its dice, Power and Shields. They play no part in its"
                " Breaches, which count against the whole ship."
            )
        return notes

    def inputs(self, entry_id: str) -> TaskInputs:
        return self.tasks.get(entry_id, _NO_INPUTS)

    def find_officer(self, name: object, field: str) -> int:
        """The named officer's place in `officers`."""
        names = [officer.name for officer in self.officers]
        return names.index(read_name(name, field, "officer", names))

    @cached_property
    def acting(self) -> int | None:
        name = self.situation.acting
        return None if name is None else self.find_officer(name, "situation.acting")

    @cached_property
    def duties(self) -> tuple[Duty, ...]:
        fields = [f"officers.{officer.name}.assisted_by" for officer in self.officers]
        waiting = [
            tuple(
                dict.fromkeys(self.find_officer(n, field) for n in read_list(officer.assisted_by))
            )
            for officer, field in zip(self.officers, fields, strict=True)
        ]
        duties = []
        for who, (officer, field) in enumerate(zip(self.officers, fields, strict=True)):
            if who in waiting[who]:
                raise InputError("bad-assist", field, f"{field}: nobody can assist their own roll.")
            assisting, acts = any(who in helpers for helpers in waiting), who == self.acting
            taken = acts or (assisting if officer.turn_taken is None else officer.turn_taken)
            used = int(taken) if officer.tasks_used is None else officer.tasks_used
            read_number(used, f"officers.{officer.name}.tasks_used", int(acts), MOST_TASKS)
            lasting = officer.determination, officer.direct_used
            duties.append(Duty(taken, used, *lasting, waiting[who], officer.readied))
        return tuple(duties)

    @cached_property
    def scene(self) -> Scene:
        now, target, enemy = self.situation, self.target, None
        if target.crew or (self.goal and self.goal.kind == "disable"):
            enemy = Scene(
                target.threat, target.power, effects=target.effects, faults=(target.breaches,)
            )
            if target.crew and not enemy.is_lost(target.scale):
                enemy = enemy._replace(turns=target.turns_left)
        own = now.threat, now.power, now.shields, target.shields, now.range, now.effects, now.damage
        return Scene(*own, enemy=enemy)


_NO_INPUTS = TaskInputs.model_construct()
