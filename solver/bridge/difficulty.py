"""A Task's Difficulty, and why."""

from collections.abc import Iterator
from typing import NamedTuple

from stackpool.solver.bridge.catalogue import GAMEMASTER_SETS
from stackpool.solver.bridge.scene import Scene
from stackpool.solver.bridge.tasks import Task


class Term(NamedTuple):
    change: int
    reason: str


class Difficulty(NamedTuple):
    """The terms add up to `value`. `bonus` is the bonus Momentum that a pass earns."""

    value: int
    terms: tuple[Term, ...]
    bonus: int


def difficulty(task: Task, scene: Scene, swift: bool = False) -> Difficulty:
    """The base, all increases, all reductions down to the floor, and Attack Pattern last."""
    changes = [Term(int(change), reason) for change, reason in _changes(task, scene, swift)]
    terms = [_base(task), *(term for term in changes if term.change > 0)]
    floor = min(task.scenario.rules.difficulty_floor, _total(terms))
    terms += [term for term in changes if term.change < 0]
    if _total(terms) < floor:
        terms.append(Term(floor - _total(terms), f"reductions stop at {floor}"))
    bonus = task.weapon.qualities.versatile if task.weapon else 0
    if task.entry.attack and scene.level("attack-pattern"):
        if _total(terms) > 1:
            terms.append(Term(-1, "Attack Pattern"))
        else:
            bonus += 1
    return Difficulty(_total(terms), tuple(terms), bonus)


def _total(terms: list[Term]) -> int:
    return sum(term.change for term in terms)


def _base(task: Task) -> Term:
    entry, inputs = task.entry, task.inputs
    if inputs.difficulty is not None:
        return Term(inputs.difficulty, "set by the Gamemaster")
    if entry.id == "signals-jamming":
        return Term(inputs.strength, "strength of the jamming")
    if "intruders" in entry.inputs and task.scenario.rules.defender_sets_difficulty:
        return Term(0, "plus the intruders' successes")
    assumed = entry.id in GAMEMASTER_SETS
    return Term(entry.difficulty or 0, "assumed: the Gamemaster sets it" if assumed else "base")


def _changes(task: Task, scene: Scene, swift: bool) -> Iterator[tuple[int, str]]:
    scenario, entry, inputs = task.scenario, task.entry, task.inputs
    rules, scale, stations = scenario.rules, scenario.ship.scale, task.officer.stations

    if entry.moves:
        yield scenario.complications, "complications in play"
    if task.weapon:
        yield task.torpedo, "torpedo"
        off_best = abs(scene.range_steps - task.weapon.best_range)
        yield off_best, f"{scene.range_name} range is not the weapon's best"
    if task.repairs:
        fault = scene.fault(task.repairs)
        yield fault.state(scale) == "disabled", "the system is Disabled"
        yield fault.devastating, "Devastating damage"
        yield dict(rules.repair_modifier).get(fault.system, 0), f"repairing {fault.system.title()}"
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
    yield inputs.choose_system, "choosing the system hit"
    yield inputs.modifier, "the Gamemaster's modifier"
    yield -inputs.codes, "current codes"
    yield -inputs.advantages * rules.advantage_reduction, "Advantage"
    yield -2 * (inputs.avoids_hazard and scene.level("chart-hazard") > 0), "charted hazard"

    damaged = scene.fault(task.system).state(scale) == "damaged"
    yield 2 * damaged, f"Damaged {str(task.system).title()}"
    yield not task.officer.owns(entry), "Override"
    yield swift, "Swift Task"
    yield entry.attack * scene.level("evasive-action"), "Evasive Action"
    yield -("helm" in stations) * scene.level("plot-course"), "Plot Course"
