"""From the tables of a TOML file to a checked Scenario. docs/bridge-file.md lists the keys."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from stackpool.solver.bridge.catalogue import ENTRIES, Entry
from stackpool.solver.bridge.reading import (
    ATTRIBUTE_LIMITS,
    DISCIPLINE_LIMITS,
    Table,
    label,
    read_name,
    read_pair,
    read_qualities,
    slug,
)
from stackpool.solver.bridge.rules import (
    ATTRIBUTES,
    DISCIPLINES,
    FULL_POOL,
    MOST_DETERMINATION,
    MOST_DICE,
    MOST_TASKS,
    RANGES,
    STATIONS,
    SYSTEMS,
    Rules,
)
from stackpool.solver.bridge.scenario import (
    Duty,
    Goal,
    Inputs,
    Officer,
    Scenario,
    Ship,
    Target,
    Weapon,
)
from stackpool.solver.bridge.scene import Fault, Scene
from stackpool.solver.errors import InputError, quote

FORMAT = 1
MOST_CHALLENGE_DICE = 20
USUAL_SCALE = 4

FILE_KEYS = (
    *("format", "title", "goal", "swift_task"),
    *("situation", "ship", "target", "weapons", "officers", "tasks", "rules"),
)
SITUATION_KEYS = (
    *("momentum", "threat", "power", "shields", "range", "complications"),
    *("effects", "damage", "acting", "first_task"),
)
_SHIP_KEYS = ("name", "scale", "resistance", "shields", "systems", "departments")
_OFFICER_KEYS = (
    *("name", "station", "attributes", "disciplines", "focus", "pair", "pairs", "ship_pair"),
    *("menu", "determination", "turn_taken", "tasks_used", "direct_used", "assisted_by"),
)
_INPUT_NAMES = {
    "attribute": ATTRIBUTES,
    "discipline": DISCIPLINES,
    "system": SYSTEMS,
    "department": DISCIPLINES,
}


def read_scenario(source: Mapping[str, Any]) -> Scenario:
    if source.get("format", FORMAT) not in (FORMAT, str(FORMAT)):
        message = f"This release reads format {FORMAT}, not {quote(source['format'])}."
        raise InputError("bad-format", "format", message)
    file = Table(source, "", FILE_KEYS)
    rules = read_rules(file.get("rules", {}))
    ship = _ship(file)
    tables = file.tables("officers", _OFFICER_KEYS)
    if not tables:
        raise InputError("missing-key", "officers", "The file lists no [[officers]].")
    officers = tuple(map(_officer, tables))
    names = _distinct([officer.name for officer in officers], "officers")
    target = file.table("target", ("name", "scale", "resistance", "shields"))
    scale = target.number("scale", 1, 15, USUAL_SCALE)
    situation = file.table("situation", SITUATION_KEYS)
    acting = situation.name("acting", "officer", names) if "acting" in situation else None
    first_task = situation.name("first_task", "state", ("passed", "failed", "swift-paid"), "passed")
    # Until its spends are made, a pass holds more than the pool can.
    most_momentum = 30 if acting and first_task == "passed" else FULL_POOL
    tasks = file.table("tasks", ENTRIES, "entry")
    return Scenario(
        title=file.text("title", ""),
        officers=officers,
        duties=_duties(tables, names, acting),
        ship=ship,
        target=Target(scale, target.number("resistance", 0, 30, scale)),
        scene=_scene(situation, ship, target.number("shields", 0, 60, 0), rules),
        momentum=situation.number("momentum", 0, most_momentum, 0),
        complications=situation.number("complications", 0, 20, 0),
        acting=names.index(acting) if acting else None,
        first_task=first_task,
        goal=read_goal(file.get("goal")) if "goal" in file else None,
        swift_task=file.flag("swift_task", True),
        rules=rules,
        tasks={name: _inputs(tasks, ENTRIES[name], rules) for name in tasks},
        source=source,
    )


def read_rules(value: object) -> Rules:
    usual = vars(Rules())
    table = Table(value, "rules", usual, "setting")
    settings: dict[str, Any] = {}
    for name in table:
        if name == "repair_modifier":
            systems = table.table(name, SYSTEMS, "system")
            settings[name] = tuple((s, systems.number(s, -4, 9)) for s in sorted(systems))
        elif isinstance(usual[name], bool):
            settings[name] = table.flag(name)
        else:
            limits = (1, 19) if name == "max_complication_range" else (0, 9)
            settings[name] = table.number(name, *limits)
    return Rules(**settings)


def read_goal(value: object) -> Goal:
    first, _, rest = slug(value).partition("-")
    if slug(value) in ENTRIES:
        first, rest = "succeed", slug(value)
    kind = read_name(first, "goal", "goal", ("succeed", "damage", "breaches"))
    if (kind == "succeed") != bool(rest):
        message = f'The goal is "damage", "breaches" or "succeed ENTRY", not {quote(value)}.'
        raise InputError("bad-goal", "goal", message)
    entry = ENTRIES[read_name(rest, "goal", "entry", ENTRIES)] if rest else None
    if entry and not entry.rolled:
        message = f"{entry.name} has no roll of its own, so passing it cannot be the goal."
        raise InputError("bad-goal", "goal", message)
    return Goal(kind, entry)


def _distinct(names: list[str], field: str) -> list[str]:
    slugs = list(map(slug, names))
    for name in names:
        if slugs.count(slug(name)) > 1:
            message = f"Two {field} are called {quote(name)}. Give each a name of its own."
            raise InputError("repeated-name", field, message)
    return names


def _ratings(owner: Table, first: str, names: tuple[str, ...], second: str) -> dict[str, int]:
    ratings: dict[str, int] = {}
    for key, known, limits in (
        (first, names, ATTRIBUTE_LIMITS),
        (second, DISCIPLINES, DISCIPLINE_LIMITS),
    ):
        table = owner.table(key, known, key.removesuffix("s"))
        ratings |= {name: table.number(name, *limits) for name in table}
    return ratings


def _ship(file: Table) -> Ship:
    table = file.table("ship", _SHIP_KEYS)
    ratings = _ratings(table, "systems", SYSTEMS, "departments")
    scale = table.number("scale", 1, 15, USUAL_SCALE)
    rated = ratings.keys() >= {"structure", "security"}
    full_shields = ratings["structure"] + ratings["security"] if rated else None
    weapons = tuple(
        map(_weapon, file.tables("weapons", ("name", "type", "dice", "range", "qualities")))
    )
    _distinct([weapon.name for weapon in weapons], "weapons")
    return Ship(
        name=table.text("name", ""),
        scale=scale,
        resistance=table.number("resistance", 0, 30, scale),
        full_shields=table.number("shields", 1, 60) if "shields" in table else full_shields,
        ratings=ratings,
        weapons=weapons,
    )


def _weapon(table: Table) -> Weapon:
    torpedo = table.name("type", "weapon type", ("energy", "torpedo")) == "torpedo"
    return Weapon(
        name=table.text("name", "") or ("Torpedoes" if torpedo else "Energy Weapon"),
        torpedo=torpedo,
        dice=table.number("dice", 1, MOST_CHALLENGE_DICE),
        best_range=RANGES.index(table.name("range", "range", RANGES)),
        qualities=read_qualities(table.get("qualities", []), table.field("qualities")),
    )


def _officer(table: Table) -> Officer:
    stations = tuple(table.names("station", "station", STATIONS))
    if not stations:
        message = f"{table.field('station')} is missing. Choose from {', '.join(STATIONS)}."
        raise InputError("missing-key", table.field("station"), message)
    name = label({key: table.get(key) for key in table}) or stations[0].title()
    if slug(table.get("focus", [])) in ("true", "false", "yes", "no"):
        focus = list(ENTRIES) * table.flag("focus")
    else:
        focus = table.names("focus", "entry", ENTRIES)
    own = [entry.id for entry in ENTRIES.values() if entry.station in stations]
    own += ["transporters"] * ("transporter-room" in stations) + ["assist"]
    menu = table.names("menu", "entry", ENTRIES) if "menu" in table else dict.fromkeys(own)
    pairs = table.table("pairs", ENTRIES, "entry")
    ship_pair = table.pair("ship_pair")
    officer = Officer(
        name=name,
        stations=stations,
        ratings=_ratings(table, "attributes", ATTRIBUTES, "disciplines"),
        pair=table.pair("pair"),
        pairs={entry: read_pair(pairs.get(entry), pairs.field(entry)) for entry in pairs},
        ship_pair=ship_pair._replace(focus=True) if ship_pair else None,
        focus=frozenset(focus),
        menu=tuple(ENTRIES[entry] for entry in menu),
    )
    for entry in officer.menu:
        check_override(officer, entry)
    return officer


def check_override(officer: Officer, entry: Entry) -> None:
    if entry.station == "command" and not officer.owns(entry):
        message = (
            f"{officer.name} cannot take {entry.name}: it belongs to the command station, and"
            " Override never reaches a command Task."
        )
        raise InputError("unmet-precondition", "officer", message)


def _duties(tables: list[Table], names: list[str], acting: str | None) -> tuple[Duty, ...]:
    waiting = [table.names("assisted_by", "officer", names) for table in tables]
    duties = []
    for table, name, helpers in zip(tables, names, waiting, strict=True):
        if name in helpers:
            field = table.field("assisted_by")
            raise InputError("bad-assist", field, f"{field}: nobody can assist their own roll.")
        assisting = any(name in others for others in waiting)
        turn_taken = table.flag("turn_taken", assisting) or name == acting
        duty = Duty(
            turn_taken=turn_taken,
            tasks_used=table.number("tasks_used", int(name == acting), MOST_TASKS, int(turn_taken)),
            determination=table.number("determination", 0, MOST_DETERMINATION, 0),
            direct_used=table.flag("direct_used"),
            helpers=tuple(map(names.index, helpers)),
        )
        duties.append(duty)
    return tuple(duties)


def _scene(table: Table, ship: Ship, target_shields: int, rules: Rules) -> Scene:
    if str(table.get("range", "")).strip().isdecimal():
        zones = table.number("range", 0, 12)
    else:
        zones = RANGES.index(table.name("range", "range", RANGES, "close"))
    most_shields = ship.full_shields if ship.full_shields and rules.shields_capped else 99
    damage = table.table("damage", SYSTEMS, "system")
    return Scene(
        threat=table.number("threat", 0, 99, 0),
        power=table.number("power", 0, 99, ship.ratings.get("engines", 0)),
        shields=table.number("shields", 0, most_shields, ship.full_shields or 0),
        target_shields=target_shields,
        zones=zones,
        effects=_effects(table),
        faults=tuple(_fault(damage, system) for system in sorted(damage)),
    )


def _effects(situation: Table) -> frozenset[tuple[str, int]]:
    lasting = [e.id for e in ENTRIES.values() if e.raises == "effect" and not e.carries]
    table = situation.table("effects", lasting, "effect")
    levels = {}
    for name in table:
        entry = ENTRIES[name]
        levelled = "strength" in entry.inputs or any(offer.step for offer in entry.offers)
        counted = levelled and not isinstance(table.get(name), bool)
        levels[name] = table.number(name, 0, 20) if counted else int(table.flag(name))
    return frozenset((name, level) for name, level in levels.items() if level)


def _fault(damage: Table, system: str) -> Fault:
    if not isinstance(damage.get(system), Mapping):
        return Fault(system, damage.number(system, 0, 30))
    table = damage.table(system, ("breaches", "devastating", "repaired", "eased"))
    return Fault(
        system,
        table.number("breaches", 0, 30),
        table.flag("devastating"),
        table.flag("repaired"),
        table.number("eased", 0, 20, 0),
    )


def _inputs(tasks: Table, entry: Entry, rules: Rules) -> Inputs:
    if tasks.get(entry.id) and not entry.accepted_inputs:
        raise InputError("unknown-input", tasks.field(entry.id), f"{entry.name} takes no inputs.")
    table = tasks.table(entry.id, entry.accepted_inputs, "input")
    limits = {
        "modifier": (-20, 20),
        "complication_range": (1, rules.max_complication_range),
        "strength": (1, 3 if entry.id == "signals-jamming" else 20),
        "intruder_dice": (1, MOST_DICE),
    }
    flags = {field.name for field in fields(Inputs) if field.type is bool}
    given: dict[str, Any] = {}
    for key in table:
        if key in flags:
            given[key] = table.flag(key)
        elif key in _INPUT_NAMES:
            given[key] = table.name(key, key, _INPUT_NAMES[key])
        elif key == "intruders":
            given[key] = table.pair(key)
        elif key == "probe_range":
            given[key] = RANGES.index(table.name(key, "range", RANGES))
        else:
            given[key] = table.number(key, *limits.get(key, (0, 20)))
    if not entry.ship and ("system" in given) != ("department" in given):
        message = f"{table.place} needs both a system and a department for the ship to assist."
        raise InputError("missing-key", table.place, message)
    return Inputs(**given)
