"""Every cell of the Breach table, with values written out here and not read from the table."""

from fractions import Fraction

import pytest
from bridge import oracle
from bridge.support import PHASERS, ROOT, TORPEDOES, example, officer

from stackpool import bridge
from stackpool.bridge.breaches import TABLE, Cell, Group, Penalty
from stackpool.bridge.effects import begin_turn, breached, end_round
from stackpool.bridge.rules import STATIONS, SYSTEMS, USUAL_RULES
from stackpool.bridge.tasks import Task
from stackpool.solver.errors import InputError

SHIP = bridge.load(
    {
        "officers": [officer(station, station) for station in STATIONS],
        "weapons": [PHASERS, TORPEDOES | {"range": "close"}],
        "ship": {"scale": 4, "resistance": 5, "shields": 10},
        "situation": {"power": 9},
    }
)
COLUMNS = {
    "impact": {"breaches": 1, "disrupted": True},
    "damaged": {"breaches": 2},
    "disabled": {"breaches": 4},
    "destroyed": {"breaches": 5},
}
# One Task for each system, and others that move, need no Power or have no ship's die. "repair"
# mends a second system that is Damaged, and whose row does not bear on repairs.
TASKS = {
    "hail": "hail",
    "plot": "plot-course",
    "maneuver": "maneuver",
    "impulse": "impulse",
    "ram": "ramming-speed",
    "sweep": "sensor-sweep",
    "shields": "regenerate-shields",
    "phasers": "fire-weapon",
    "torpedo": "fire-weapon",
    "power": "power-management",
    "repair": "damage-control",
}
# "x" is barred. Otherwise the change in Difficulty, and after a slash in complication range.
CELLS = """
                         hail plot maneuver impulse ram sweep shields phasers torpedo power repair
communications impact    x    .    .    .    .    .    .    .    .    .  .
communications damaged   2    .    .    .    .    .    .    .    .    .  .
communications disabled  x    .    .    .    .    .    .    .    .    .  .
communications destroyed x    .    .    .    .    .    .    .    .    .  .
computers impact         0/2  x    0/2  0/2  0/2  0/2  0/2  0/2  0/2  .  .
computers damaged        0/1  2    0/1  0/1  0/1  0/1  0/1  0/1  0/1  .  .
computers disabled       0/3  x    0/3  0/3  0/3  0/3  0/3  0/3  0/3  .  .
computers destroyed      0/3  x    0/3  0/3  0/3  0/3  0/3  0/3  0/3  .  .
engines impact           .    .    1/1  1/1  1/1  .    1/1  1/1  .    .  .
engines damaged          .    .    2    2    2    .    .    .    .    .  .
engines disabled         .    .    x    x    x    .    .    .    .    .  .
engines destroyed        .    .    x    x    x    .    .    .    .    .  .
sensors impact           .    .    .    .    1    x    .    1    1    .  .
sensors damaged          .    .    .    .    1    2    .    1    1    .  .
sensors disabled         .    .    .    .    2    x    .    2    2    .  .
sensors destroyed        .    .    .    .    2    x    .    2    2    .  .
structure impact         .    .    .    .    .    .    .    .    .    .  .
structure damaged        .    .    .    .    .    .    .    .    .    .  0/2
structure disabled       .    .    .    .    .    .    .    .    .    .  1/3
structure destroyed      .    .    .    x    x    .    .    .    .    .  x
weapons impact           .    .    .    .    .    .    .    x    x    .  .
weapons damaged          .    .    .    .    .    .    .    2    2    .  .
weapons disabled         .    .    .    .    .    .    .    x    x    .  .
weapons destroyed        .    .    .    .    .    .    .    x    x    .  .
"""


def damaged(system, column):
    return bridge.load(SHIP, damage={system: COLUMNS[column]})


def change(task, damage):
    other = "weapons" if "communications" in damage else "communications"
    options = {"torpedo": {"weapon": "torpedoes"}, "repair": {"repair": other}}.get(task, {})
    before = {other: 2} if task == "repair" else {}
    usual = bridge.odds(SHIP, TASKS[task], damage=before, **options).chosen.roll
    try:
        roll = bridge.odds(SHIP, TASKS[task], damage=before | damage, **options).chosen.roll
    except InputError as error:
        assert next(iter(damage)).title() in error.message
        return "x"
    harder, wider = roll.difficulty - usual.difficulty, roll.complication_range - 1
    return f"{harder}/{wider}" if wider else str(harder or ".")


@pytest.mark.parametrize("row", CELLS.strip().splitlines()[1:], ids=lambda row: row[:24].strip())
def test_what_a_cell_does_to_each_kind_of_task(row):
    system, column, *wanted = row.split()
    assert [change(task, {system: COLUMNS[column]}) for task in TASKS] == wanted


def test_an_impact_comes_on_top():
    assert change("phasers", {"sensors": {"breaches": 4, "disrupted": True}}) == "3"
    assert change("impulse", {"engines": {"breaches": 2, "disrupted": True}}) == "3/1"
    assert change("hail", {"computers": {"breaches": 4, "disrupted": True}}) == "0/4"  # capped at 5


@pytest.mark.parametrize(
    ("entry", "damage", "chance"),
    [
        ("fire-weapon", {}, "0.79"),
        ("fire-weapon", {"sensors": 2}, "0.507"),
        ("fire-weapon", {"sensors": 4}, "0.2155"),
        ("regenerate-shields", {"structure": 2}, "0.91"),
    ],
)
def test_the_duel(entry, damage, chance):
    assert bridge.odds(example("duel"), entry, damage=damage).p_success == Fraction(chance)


def test_which_system_is_hit():
    faces = [("communications", 1), ("computers", 1), ("engines", 4), ("sensors", 3)]
    faces += [("structure", 8), ("weapons", 3)]
    assert USUAL_RULES.hit_locations == tuple(name for name, n in faces for _ in range(n))


@pytest.mark.parametrize(("system", "disabled"), [*zip(SYSTEMS, (4, 4, 5, 4, 5, 4), strict=True)])
def test_the_difficulty_of_a_repair(system, disabled):
    def repair(column):
        return bridge.odds(damaged(system, column), "damage-control", repair=system)

    assert (repair("damaged").difficulty.value, repair("disabled").difficulty.value) == (
        3,
        disabled,
    )
    with pytest.raises(InputError, match="is Destroyed"):
        repair("destroyed")


@pytest.mark.parametrize("system", SYSTEMS)
def test_power_resistance_and_restore(system):
    hit = breached(SHIP.scene, system, 2, False, 4)
    assert hit.power == (7 if system == "engines" else 9)
    assert hit.fault(system).disrupted == (system != "structure")
    scenes = [damaged(system, column).scene for column in COLUMNS]
    assert [9 - end_round(scene, 4).power for scene in scenes] == (
        [0, 1, 2, 3] if system == "engines" else [0] * 4
    )
    ram = Task(SHIP, SHIP.officers[0], bridge.ENTRIES["ramming-speed"])
    assert [ram.recoil(scene).resistance for scene in scenes] == (
        [5, 4, 2, 0] if system == "structure" else [5] * 4
    )


@pytest.mark.parametrize(
    ("system", "later"),
    [
        ("communications", "computers"),
        ("computers", "communications"),
        ("engines", "engines"),
        ("sensors", "weapons"),
        ("structure", "engines"),
        ("weapons", "sensors"),
    ],
)
def test_where_hits_on_a_destroyed_system_go(system, later):
    scene = breached(damaged(system, "destroyed").scene, system, 1, False, 4)
    assert {f.system: f.breaches for f in scene.faults} == {later: 1, system: 5}
    scene = breached(damaged(system, "disabled").scene, system, 2, False, 4)
    assert [(f.system, f.state(4)) for f in scene.faults] == [(system, "destroyed")]


@pytest.mark.parametrize(
    ("system", "before", "words"),
    [
        ("structure", 0, "an Effect injures someone"),
        ("engines", 4, "the warp core may breach"),
        ("weapons", 4, "a weapon just fired may hit the ship"),
    ],
)
def test_what_is_only_announced(system, before, words):
    duel = bridge.load(example("duel"), officers=[officer("Helm", "helm", "pass")])
    duel = bridge.fight(duel, turn="enemy", damage={system: before})
    duel.record(2, damage=9, systems=system)
    assert words in "\n".join(duel.working)


def test_who_restores_what():
    def restorers(system):
        scene = damaged(system, "impact").scene
        begun = {each.name: begin_turn(scene, each, SHIP.rules) for each in SHIP.officers}
        return [name for name, after in begun.items() if not after.fault(system).disrupted]

    assert restorers("engines") == ["helm", "systems"]
    assert restorers("computers") == ["navigator", "systems"]


def test_a_plan_reads_the_table():
    lone = {"done": "Helm", "momentum": 0, "swift_task": False, "goal": "succeed fire-weapon"}
    assert bridge.plan(example("c"), damage={"sensors": 2}, **lone).value == Fraction("0.507")

    def safe(breaches, resistance):
        changes = {"damage": {"structure": breaches}, "ship.resistance": resistance}
        return bridge.plan(example("evade"), **changes).value

    assert safe(2, 3) == safe(0, 2) == safe(4, 5) < safe(0, 3)


def test_a_sheet_reads_the_table():
    tactical, systems = (p.cards[-1].grid for p in bridge.sheet(SHIP, "tactical, systems").pages)
    assert systems.headings[2:] == ["Damaged at 2", "Disabled at 4", "Destroyed at 5"]
    assert [row[0].split()[1] for row in systems.rows] == (
        ["(1)", "(2)", "(3–6)", "(7–9)", "(10–17)", "(18–20)"]
    )
    assert [row[1:] for row in systems.rows] == [[*map(str, TABLE[s].values())] for s in SYSTEMS]
    assert ["Sensors (7–9)", *(f"attacks +{n} Difficulty" for n in (1, 1, 2, 2))] in tactical.rows


def test_one_changed_cell_reaches_every_command_and_the_plain_search(monkeypatch):
    harder = Cell((Penalty(Group.ATTACKS, harder=2),))
    monkeypatch.setitem(TABLE["sensors"], "damaged", harder)
    lone = {"done": "Helm", "momentum": 0, "swift_task": False, "goal": "succeed fire-weapon"}
    crew = bridge.load(example("c"), damage={"sensors": 2}, **lone)
    chance = bridge.odds(crew, "fire-weapon").p_success
    assert chance == bridge.plan(crew).value == oracle.solve(crew) == Fraction("0.2155")
    duel = bridge.fight(example("duel"), damage={"sensors": 2})
    duel.declare("gunner fire")
    assert duel.instruction.p_success == chance
    [page] = bridge.sheet(crew, "tactical").pages
    assert page.cards[-1].grid.rows[1][:3:2] == ["Sensors (7–9)", "attacks +2 Difficulty"]


def test_the_docs_print_the_table():
    manual = (ROOT / "docs" / "bridge-rules.md").read_text("utf-8").casefold()
    for system in SYSTEMS:
        assert " | ".join([system, *map(str, TABLE[system].values())]).casefold() in manual
