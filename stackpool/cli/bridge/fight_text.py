"""A fight for a terminal: where it stands, its log, and how simulated fights went."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from stackpool.bridge.breaches import conditions, resistance_left
from stackpool.bridge.catalogue import ENTRIES
from stackpool.bridge.fight import MOST_ROUNDS, Fight, FightOdds
from stackpool.bridge.reading import FileTable
from stackpool.bridge.rules import MOST_TASKS
from stackpool.bridge.scenario import Vessel
from stackpool.bridge.scene import Scene
from stackpool.bridge.working import breach_count
from stackpool.cli.bridge.text import show, show_facts, show_notes
from stackpool.solver.wording import counted, percent, percent_range
from stackpool.terminal import out, tell


def show_status(fight: Fight) -> None:
    """Both ships, and everything else that will bear on a later roll."""
    (stage, scene, pool), scenario = fight.standing, fight.scenario
    ship, target, officers = scenario.ship, scenario.target, scenario.officers
    duties = [(officer.name, duty) for officer, duty in zip(officers, stage.duties, strict=True)]
    waiting = [name for name, d in duties if not d.turn_taken and d.tasks_used < MOST_TASKS]
    if scene.other.turns:
        waiting.append(counted(scene.other.turns, "enemy Turn"))
    assists = (f"{officers[n].name} assists {name}" for name, d in duties for n in d.helpers)
    pools = f"Momentum {pool}, Threat {scene.other.threat}"
    out.print(f"\nRound {fight.round}. {pools}, {scene.range_name} range.")
    show_facts(
        [
            (ship.name or "Our ship", _ship(scene, ship, ship.full_shields)),
            (target.name or "The enemy", _ship(scene.turned(), target, target.full_shields)),
            ("Rulings", "\n".join(_rulings(fight))),
            (
                "Determination",
                ", ".join(f"{n} {d.determination}" for n, d in duties if d.determination),
            ),
            ("Direct used", ", ".join(name for name, duty in duties if duty.direct_used)),
            (
                "Readied",
                "\n".join(f"{name}: {d.readied} (type trigger)" for name, d in duties if d.readied),
            ),
            ("Waiting", ", ".join(assists)),
            ("Still to act", "" if fight.result else ", ".join(waiting)),
        ]
    )
    if fight.result:
        tell(f"The fight is {fight.result}.", "bold")


def _ship(side: Scene, ship: Vessel, full_shields: int | None) -> str:
    """A line of figures, and below it a line for each cell of the Breach table in force."""
    resistance = resistance_left(ship.resistance, side.faults, ship.scale)
    of_shields = f" of {full_shields}" if full_shields else ""
    of_resistance = f" of {ship.resistance}" if resistance != ship.resistance else ""
    parts = [
        f"Shields {side.shields}{of_shields}",
        f"Resistance {resistance}{of_resistance}",
        f"Power {side.power}",
    ]
    for fault in (fault for fault in side.faults if fault.breaches):
        place = "" if side.is_enemy else f" in {fault.system.title()}"
        parts.append(
            breach_count(fault.breaches) + place + (" (repaired)" if fault.repaired else "")
        )
    for name, level in sorted(effect for effect in side.effects if effect[0] in ENTRIES):
        parts.append(f"{ENTRIES[name].name} {level}" if level > 1 else ENTRIES[name].name)
    if side.held:
        parts.append("held by a Tractor Beam")
    in_force = (f"{c}: {'; '.join(c.cell.lasting)}" for c in conditions(side.faults, ship.scale))
    return "\n".join([", ".join(parts), *in_force])


def _rulings(fight: Fight) -> Iterator[str]:
    """What the file or `set` has changed from the usual, under the keys that `set` takes."""

    def unusual(table: FileTable) -> list[str]:
        fields = type(table).model_fields.items()
        values = ((key, getattr(table, key), field.default) for key, field in fields)
        return [
            f"{key} changed" if key == "hit_locations" else f"{key}={str(value).lower()}"
            for key, value, usual in values
            if value != usual
        ]

    scenario = fight.scenario
    keys = [f"{name}.{key}" for name, inputs in scenario.tasks.items() for key in unusual(inputs)]
    if count := scenario.situation.complications:
        keys.append(f"complications={count}")
    yield from keys + unusual(scenario.rules)


def step_name(lines: Sequence[str]) -> str:
    """What a step of the log was."""
    return lines[0] if lines else "A step that was saved without its working."


def show_log(log: Sequence[Sequence[str]], last: int) -> None:
    """The `last` steps, numbered from the start of the fight."""
    steps = list(enumerate(log))[1:]
    if not steps:
        tell("No step has been taken yet.")
    for number, lines in steps[-last:]:
        show(Text(f"{number}. {step_name(lines)}", "bold"))
        for line in lines[1:]:
            show(Text(line), len(f"{number}. "))


def show_fight_odds(odds: FightOdds) -> None:
    chance, bounds = (
        percent(odds.win, certain=False, digits=0),
        percent_range(odds.low, odds.high, 0),
    )
    out.print(f"The crew wins about {chance} of the time ({bounds}).", style="bold")
    means = {"Rounds": odds.rounds, "Breaches suffered": odds.breaches}
    show_facts(
        (name, f"{mean:.1f} on average ({low:.1f} to {high:.1f})")
        for name, (mean, low, high) in means.items()
    )
    undecided = (
        f" {odds.undecided} were still open after {MOST_ROUNDS} Rounds, and count as not won."
    )
    method = f"From {odds.fights:,} simulated fights, played as advised, with 95% intervals."
    show_notes([method + undecided if odds.undecided else method])
