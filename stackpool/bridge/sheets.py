"""Station sheets: a page to print for each officer, with their own chances at each Task.

This module decides what goes on a page, down to the finished text of every cell. The templates
beside it, sheets.typ, sheets.html and sheets.md, only lay that out, so all formats agree.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from itertools import product
from pathlib import Path
from typing import Any

from stackpool.bridge.breaches import TABLE, Cell
from stackpool.bridge.catalogue import ENTRIES, GAMEMASTER_SETS, Entry
from stackpool.bridge.changes import Source, changed
from stackpool.bridge.damage import hit_odds
from stackpool.bridge.dice import Pair, Roll, roll_odds
from stackpool.bridge.rules import FREE_DICE, MOST_DICE, RANGES, STATIONS, SYSTEMS
from stackpool.bridge.scenario import Officer, Scenario, Situation, read_stations
from stackpool.bridge.scene import Scene, fewest_breaches
from stackpool.bridge.tasks import Task, difficulty, variants
from stackpool.paper import Document
from stackpool.solver.errors import InputError
from stackpool.solver.wording import percent

DIFFICULTIES = range(1, 7)
RESISTANCES = range(2, 8)
# A page with fewer entries than this also gets Create Advantage. It is a judgement of what fits.
ROOM_FOR_CARDS = 6
# A sheet shows each Task with no effect or damage in play, and with the Shields up.
_AT_REST = Situation.model_construct()
_SHIELDED = Scene(shields=1)


@dataclass(frozen=True)
class Grid:
    """`marked` is the column to stress, if any. With `prose`, cells hold words and not figures."""

    headings: list[str]
    rows: list[list[str]]
    marked: int | None = None
    prose: bool = False


@dataclass(frozen=True)
class Panel:
    """One block of a page, with its `lines` beside its grid. Either may be missing."""

    title: str
    subtitle: str
    lines: list[str]
    grid: Grid | None


@dataclass(frozen=True)
class StationPage:
    station: str
    officer: str
    ship: str
    cards: list[Panel]
    notes: list[str]


class Sheets(Document):
    """Station sheets: `pdf`, `html`, `markdown` and `save` give them to print."""

    def __init__(self, pages: list[StationPage], notes: Sequence[str] = ()) -> None:
        super().__init__(Path(__file__), {"pages": list(map(asdict, pages))})
        self.pages, self.notes = pages, notes

    def to_dict(self) -> dict[str, Any]:
        return {"schema": 1, **self.words}


def sheet(scenario: Source, /, stations: str | Sequence[str] = (), **changes: Any) -> Sheets:
    """A page for each officer at each of these stations, or at every station."""
    crew = changed(scenario, changes)
    wanted = read_stations(stations, "stations")
    for station in wanted:
        if not any(station in officer.station for officer in crew.officers):
            message = f"No officer in the file has the {station} station."
            raise InputError("empty-station", "stations", message)
    seats = product(wanted or STATIONS, crew.officers)
    pages = [_page(crew, who, station) for station, who in seats if station in who.station]
    return Sheets(pages, crew.notes)


def _page(scenario: Scenario, officer: Officer, station: str) -> StationPage:
    # A sheet outlasts the moment, so it keeps only the inputs that describe the crew.
    lasting = {name: scenario.inputs(name) for name in ("direct", "create-advantage")}
    scenario = scenario.model_copy(update={"tasks": lasting, "situation": _AT_REST})
    entries = [entry for entry in ENTRIES.values() if entry.station == station]
    if station == "transporter-room":
        entries.append(ENTRIES["transporters"])
    entries.sort(key=lambda entry: not entry.rolled)
    if len(entries) < ROOM_FOR_CARDS:
        entries.append(ENTRIES["create-advantage"])
    cards = [_card(Task(scenario, officer, entry)) for entry in entries]
    if station == "tactical" and scenario.weapons:
        cards.append(_weapons(scenario, officer))
    if station == "command" and (orders := _orders(scenario, officer)).rows:
        subtitle = "chance on two dice at the usual Difficulty, alone and then with your die"
        cards.append(Panel("Whom to Direct", subtitle, [], orders))
    own = [Task(scenario, officer, entry) for entry in entries if entry.station != "any"]
    if (breaches := _breaches(scenario, own, whole=station == "systems")).rows:
        subtitle = "an impact follows any Breach, and its penalties last until a Restore"
        cards.append(Panel("Breaches", subtitle, [], breaches))
    title = station.replace("-", " ").title()
    return StationPage(title, officer.name, scenario.ship.name, cards, list(_notes(scenario)))


def _percent(chance: Fraction) -> str:
    return percent(float(chance), certain=chance in (0, 1), digits=0)


def _die(pair: Pair) -> str:
    return f"{pair.target}/{pair.critical}"


def _usual(task: Task) -> int:
    return difficulty(task, _SHIELDED).value


def _card(task: Task) -> Panel:
    entry, scene = task.entry, _SHIELDED
    lines = [entry.effect]
    if entry.needs:
        lines.append(f"Needs {entry.needs}.")
    if entry.offers:
        offers = (f"{o.price}: {o.text}{' (R)' if o.repeats else ''}" for o in entry.offers)
        lines.append(f"Spend {'; '.join(offers)}.")
    if entry.id == "direct":
        return Panel(entry.name, f"your die {_die(task.direction_from(task.officer))}", lines, None)
    if not entry.rolled:
        return Panel(entry.name, "no roll", lines, None)

    usual = _usual(task)
    rating = f"Difficulty {usual}, {entry.varies}." if entry.varies else f"Difficulty {usual}."
    if entry.id in (*GAMEMASTER_SETS, "signals-jamming"):
        rating = f"Difficulty: {entry.varies}."
    ship = f", ship {_die(task.ship)}" if task.ship else ""
    best = "at best " if task.ratings and not entry.leader and not task.inputs.attribute else ""
    subtitle = f"{best}{task.ratings} {_die(task.leader)}{ship}".strip()
    rolls = [task.roll(scene, usual, bought) for bought in range(MOST_DICE - FREE_DICE + 1)]
    rolls.append(task.roll(scene, usual, determination=True))
    if other := rolls[0].opposition:
        rating += f" The chances are against {other.dice} dice at {other.pair}, Difficulty 1."
    rows = [_row(roll) for roll in rolls]
    headings = ["Dice", *(f"D{d}" for d in DIFFICULTIES), "Mom.", "Comp."]
    marked = usual if usual in DIFFICULTIES and entry.id not in GAMEMASTER_SETS else None
    if entry.power:
        rating += f" Costs {entry.power} Power"
        rating += " for an energy weapon." if entry.id == "fire-weapon" else "."
    lines.insert(0, rating)
    return Panel(entry.name, subtitle, lines, Grid(headings, rows, marked))


def _row(roll: Roll) -> list[str]:
    odds = roll_odds(roll)
    chances = (roll_odds(roll._replace(difficulty=d)).p_success for d in DIFFICULTIES)
    momentum = f"{float(odds.expected_momentum):.1f}"
    dice = f"{roll.dice}{'+Det' if roll.determination else ''}"
    return [dice, *map(_percent, chances), momentum, _percent(odds.p_complication)]


def _weapons(scenario: Scenario, officer: Officer) -> Panel:
    rows = []
    for task in variants(scenario, officer, ENTRIES["fire-weapon"]):
        attack = task.attack(_SHIELDED)
        assert attack is not None
        by_range = (difficulty(task, Scene(zones=zones)).value for zones in range(len(RANGES)))
        means = (hit_odds(attack._replace(resistance=r), 0).expected_damage for r in RESISTANCES)
        qualities = (
            f" ({attack.qualities})" if str(attack.qualities) and not task.extra_power else ""
        )
        rows.append(
            [
                task.name.removeprefix("Fire ") + qualities,
                str(attack.dice),
                "/".join(map(str, by_range)),
                *(f"{float(damage):.1f}" for damage in means),
            ]
        )
    headings = ["Weapon", "Dice", "Difficulty", *(f"R{r}" for r in RESISTANCES)]
    subtitle = "Difficulty at Close/Medium/Long/Extreme, and a hit's mean damage past Resistance R"
    return Panel("Weapons", subtitle, [], Grid(headings, rows))


def _orders(scenario: Scenario, commander: Officer) -> Grid:
    """For the commander's page: each other officer's Tasks, alone and when Directed."""

    def orderable(officer: Officer, entry: Entry) -> bool:
        own = entry.station in officer.station and entry.station != "command"
        return own and entry.rolled and officer is not commander

    rows = []
    for officer in scenario.officers:
        for entry in (entry for entry in ENTRIES.values() if orderable(officer, entry)):
            task = Task(scenario, officer, entry)
            if usual := _usual(task):
                alone, directed = (
                    roll_odds(task.roll(_SHIELDED, usual, helpers=helpers)).p_success
                    for helpers in ((), (task.direction_from(commander),))
                )
                name = f"{officer.name}: {entry.name}"
                rows.append([name, str(usual), _percent(alone), _percent(directed)])
    return Grid(["Task", "Difficulty", "Alone", "Directed"], rows, marked=3)


def _breaches(scenario: Scenario, tasks: list[Task], whole: bool) -> Grid:
    """The Breach table: `whole`, or just the penalties that bar `tasks` or make them harder."""

    def words(system: str, cell: Cell) -> str:
        felt = [p for p in cell.penalties if any(task.is_in(p.group, system) for task in tasks)]
        return str(cell) if whole else "; ".join(str(p) for p in felt if p.barred or p.harder)

    def with_faces(system: str) -> str:
        faces = [n for n, hit in enumerate(scenario.rules.hit_locations, 1) if hit == system]
        span = "–".join(map(str, dict.fromkeys(faces[:1] + faces[-1:])))
        return f"{system.title()} ({span or 'never'})"

    rows = []
    for system in SYSTEMS:
        cells = [words(system, cell) for cell in TABLE[system].values()]
        if any(cells):
            rows.append([with_faces(system), *cells])
    fewest = fewest_breaches(scenario.ship.scale)
    states = [f"{state.title()} at {count}" for state, count in fewest.items() if count]
    return Grid(["System (d20)", "Impact", *states], rows, prose=True)


def _notes(scenario: Scenario) -> Iterator[str]:
    prices = scenario.rules.prices(False)[1:]
    dice = ", ".join(f"{FREE_DICE + n} dice cost {price}" for n, price in enumerate(prices, 1))
    yield (
        "15/4 means that a die scores on 15 or less, and scores two on 4 or less. D1 to D6 give"
        " the chance to pass at that Difficulty, with the ship's die. Mom. is the mean Momentum at"
        " the usual Difficulty, and Comp. the chance of a complication. Det is the Determination"
        " die. (R) may be repeated."
    )
    yield (
        f"In Momentum or Threat, {dice}. After any pass, 1 Momentum asks a question, and 2 create"
        " an Advantage, remove a complication or buy a Swift Task at +1 Difficulty. At any"
        " station you can also Assist, Create Advantage (Difficulty 2), Override (+1), Ready, Pass,"
        " or spend Determination on a second Task."
    )
    yield "An unofficial aid for Star Trek Adventures, first edition, made with Stackpool."
