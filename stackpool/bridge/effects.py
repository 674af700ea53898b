"""How a scene changes: by a passed Task, by a hit, and as Turns and Rounds begin and end.

A pass often has several results, since Momentum can buy more of its effect. `results` lists them
with their prices, and leaves the choice to the planner or the table.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from stackpool.bridge.breaches import TABLE, conditions, needs_restore, system_struck
from stackpool.bridge.catalogue import BREAK_FREE, ENTRIES
from stackpool.bridge.damage import Wound
from stackpool.bridge.rules import RANGES, Rules
from stackpool.bridge.scenario import Officer
from stackpool.bridge.scene import BREACHED, COLLIDED, FADING, HELM_EFFECTS, Fault, Scene
from stackpool.bridge.tasks import Task

# No repair has a higher Difficulty, before house rules: 5 for Disabled Engines, and 1 each for
# Disabled Structure, Devastating damage, a Swift Task and an Override.
HARDEST_REPAIR = 9
# The officer at the systems station restores these, though none of that station's Tasks uses them.
_RESTORED_BY_SYSTEMS = {"computers", "engines"}
_RESTORE_ORDER = ("weapons", "sensors", "engines", "computers", "communications")


class Result(NamedTuple):
    """One thing that a pass can do, for `price` in Momentum.

    `words` tells the table what to do, and is empty when there is nothing to say.
    """

    price: int
    scene: Scene
    words: str = ""


def results(task: Task, scene: Scene, momentum: int) -> Iterator[Result]:
    """Each result that `momentum` pays for, cheapest first. An attack's damage is not included."""
    if task.entry.moves:
        yield from _flights(task, scene)
    elif task.entry.id == "ramming-speed":
        closed = scene._replace(zones=0)
        # The rammer's share is followed only where there is an enemy to take advantage.
        yield Result(0, closed.with_effect(COLLIDED) if task.scenario.target.crew else closed)
    elif task.entry is BREAK_FREE:
        yield Result(0, scene._replace(enemy=scene.other.without("tractor-beam")))
    elif task.repairs:
        yield Result(0, scene.with_fault(scene.fault(task.repairs)._replace(repaired=True)))
    elif task.entry.id == "damage-report":
        yield from sorted(_reports(task, scene, momentum), key=lambda result: result.price)
    else:
        yield from _gains(task, scene, momentum)


def wounded(scene: Scene, wound: Wound, systems: Sequence[str], scale: int) -> Scene:
    """The scene after an attack, seen from the ship that is hit.

    `systems` has the system that was rolled for each hit that makes Breaches.
    """
    if wound.demodulates:
        scene = scene.without("modulate-shields")
    for system, count in zip(systems, wound.breaches, strict=False):
        scene = breached(scene, system, count, wound.devastating, scale)
    turns = 0 if scene.turns and scene.is_lost(scale) else scene.turns
    power = max(0, scene.power - wound.drained)
    return scene._replace(shields=wound.shields, power=power, turns=turns)


def breached(scene: Scene, rolled: str, count: int, devastating: bool, scale: int) -> Scene:
    """The scene after one hit makes `count` Breaches. Any repair of the system is undone."""
    system = system_struck(scene, rolled, scale)
    old = scene.fault(system)
    # Breaches past the one that destroys a system change nothing, so they are not counted.
    total = max(old.breaches, min(old.breaches + count, scale + 1))
    new = Fault(
        system, total, old.devastating or devastating, False, old.eased, needs_restore(system)
    )
    power = max(0, scene.power - TABLE[system]["impact"].power_at_once)
    return scene.with_fault(new).with_effect(BREACHED)._replace(power=power)


def end_round(scene: Scene, scale: int) -> Scene:
    """The crew's scene once broken Engines have lost their Power for the Round."""
    lost = sum(condition.cell.power_each_round for condition in conditions(scene.faults, scale))
    return scene.without(BREACHED)._replace(power=max(0, scene.power - lost))


def to_restore(
    scene: Scene, officer: Officer, task: Task | None, named: str | None = None
) -> Fault | None:
    """What the Minor Action at the start of the officer's Turn restores, if anything.

    That is the system `named` by the table, or else the one that the officer's own Task uses, or
    else one that their station looks after.
    """
    if disrupted := {fault.system: fault for fault in scene.faults if fault.disrupted}:
        needed = task.system if task and task.officer is officer else None
        for system in (named, needed, *_looked_after(officer)):
            if system in disrupted:
                return disrupted[system]
    return None


@lru_cache(maxsize=1 << 8)
def _looked_after(officer: Officer) -> tuple[str, ...]:
    """The systems that the officer restores unasked, with those that bear on a shot first."""
    used = {entry.ship[0] for entry in ENTRIES.values() if entry.ship and officer.owns(entry)}
    if "systems" in officer.station:
        used |= _RESTORED_BY_SYSTEMS
    return tuple(system for system in _RESTORE_ORDER if system in used)


def begin_turn(
    scene: Scene, officer: Officer, rules: Rules, task: Task | None = None, named: str | None = None
) -> Scene:
    """The scene after the officer's Restore, without the effects that lasted until this Turn."""
    if fault := to_restore(scene, officer, task, named):
        scene = scene.with_fault(fault._replace(disrupted=False))
    if "helm" in officer.station:
        scene = scene.without(*HELM_EFFECTS)
    if "communications" in officer.station and not rules.jamming_lasts_scene:
        scene = scene.without("signals-jamming")
    if "sensors" in officer.station and scene.level("scan-for-weakness"):
        scene = scene.with_effect(FADING)
    return scene


def end_turn(scene: Scene) -> Scene:
    return scene.without("scan-for-weakness", FADING) if scene.level(FADING) else scene


def _gains(task: Task, scene: Scene, momentum: int) -> Iterator[Result]:
    """The results of a Task that raises Power, Shields or an effect, each better than the last."""
    entry = task.entry
    amount = task.strength if "strength" in entry.inputs else entry.amount
    yield Result(0, best := _raised(task, scene, amount))
    for offer in entry.offers:
        for times in range(1, momentum // offer.price + 1 if offer.step else 0):
            total, price = amount + times * offer.step, times * offer.price
            raised = _raised(task, scene, total)
            if raised == best:  # The Shields are full, or the effect is already as strong.
                continue
            gain = {
                "power-management": f"+{total} Power",
                "regenerate-shields": f"+{raised.shields - scene.shields} Shields",
                "plot-course": f"−{total} Difficulty",
            }.get(entry.id, f"level {total}")
            yield Result(price, best := raised, f"spend {price} for {gain} in all")


def _raised(task: Task, scene: Scene, amount: int) -> Scene:
    match task.entry.raises:
        case "power":
            return scene._replace(power=scene.power + amount)
        case "shields":
            shields, full = scene.shields + amount, task.scenario.ship.full_shields
            if full is not None and task.scenario.rules.shields_capped:
                shields = min(shields, full)
            return scene._replace(shields=shields)
        case "effect":
            renewed = scene.without(FADING) if task.entry.id == "scan-for-weakness" else scene
            return renewed.with_effect(task.entry.id, amount)
    return scene


def _flights(task: Task, scene: Scene) -> Iterator[Result]:
    """Each range that a flight can end at. Its course need not be straight."""
    length = task.entry.moves + task.extra_power
    farthest = min(scene.zones + length, max(scene.zones, len(RANGES) - 1))
    ends = range(max(0, scene.zones - length), farthest + 1)
    for zones in sorted(ends, key=lambda zones: abs(zones - scene.zones)):
        # A Tractor Beam reaches no farther than Close range.
        moved = (scene.without("tractor-beam") if zones else scene)._replace(zones=zones)
        where = f"{zones} zones away" if zones >= len(RANGES) else f"{moved.range_name} range"
        yield Result(0, moved, "keep the range" if zones == scene.zones else f"move to {where}")


def _reports(task: Task, scene: Scene, momentum: int) -> Iterator[Result]:
    """Each way to share out a Damage Report among the systems that need repair."""
    scenario = task.scenario
    cover, deepen = (offer.price for offer in task.entry.offers)
    inputs, by_system = scenario.inputs("damage-control"), scenario.rules.repair_modifier

    def spread(faults: list[Fault], so_far: Result) -> Iterator[Result]:
        if not faults:
            yield so_far
            return
        fault, *others = faults
        yield from spread(others, so_far)
        harder = inputs.modifier + by_system.get(fault.system, 0) + (inputs.difficulty or 0)
        for eased in range(fault.eased + 1, HARDEST_REPAIR + harder + 1):
            price = so_far.price + (cover if so_far.words else 0) + deepen * (eased - 1)
            if price > momentum:
                return
            said = f"{so_far.words} and" if so_far.words else "make the repair of"
            reported = so_far.scene.with_fault(fault._replace(eased=eased))
            words = f"{said} {fault.system.title()} {eased} easier"
            yield from spread(others, Result(price, reported, words))

    broken = [fault for fault in scene.faults if fault.needs_repair(scenario.ship.scale)]
    found = [
        result._replace(words=f"spend {result.price} to {result.words}") if result.price else result
        for result in spread(broken, Result(0, scene))
    ]
    # The first report is free, so leaving it unused is listed last.
    yield from found[1:] + found[:1]
