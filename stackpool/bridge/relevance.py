"""Forgetting whatever no remaining Task can read, so that the planner solves like scenes once.

If the Tasks that are left can spend at most 3 Power, then scenes with 3 Power and with 9 have the
same value. `Relevance` holds such a cap for each part of a scene, and `trim` applies the caps. This
is state abstraction, and it loses nothing: the tests compare it with a search that forgets nothing.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any, NamedTuple

from stackpool.bridge.effects import end_turn
from stackpool.bridge.rules import RANGES
from stackpool.bridge.scenario import RoundGoal, Scenario
from stackpool.bridge.scene import BREACHED, COLLIDED, FADING, GUARDS, Scene
from stackpool.bridge.tasks import Task, difficulty

# The most that an enemy can add to a Difficulty: 2 for Damaged Weapons, 3 for Disabled Sensors that
# await a Restore, 1 for Engines that await one, and 1 for its own Evasive Action.
_MOST_FROM_ENEMY = 7


class Relevance(NamedTuple):
    """The most of each thing that could still be used, or whether it can be read at all.

    `effects` pairs a name with a level. `systems` stands for the ship's Breaches, and `repairs` for
    Damage Reports. `rams` is whether the crew may yet damage its own ship.
    """

    power: int = 0
    threat: int = 0
    shields: int = 0
    target_shields: bool = False
    range: bool = False
    systems: bool = False
    repairs: bool = False
    effects: frozenset[tuple[str, int]] = frozenset()
    rams: bool = False
    between_turns: bool = False
    everything: bool = False  # The fight goes on after this Round, so nothing is forgotten.

    def joined(self, other: "Relevance") -> "Relevance":
        """What one Task could use, if it may be either of these two."""
        larger: list[Any] = [
            max(getattr(self, name), getattr(other, name)) for name in self._fields
        ]
        return Relevance(*larger)._replace(effects=self.effects | other.effects)

    def trim(self, scene: Scene) -> Scene:
        """A scene of the same value as this one, with all that cannot matter left out."""
        if self.between_turns:
            scene = end_turn(scene)
        if self.everything:
            return scene
        caps = dict(sorted(self.effects))
        kept = Scene(
            threat=min(scene.threat, self.threat),
            power=min(scene.power, self.power),
            shields=min(scene.shields, self.shields),
            target_shields=scene.target_shields if self.target_shields else 0,
            zones=scene.zones if self.range else 0,
            effects=frozenset((e, min(level, caps[e])) for e, level in scene.effects if e in caps),
            faults=tuple(
                fault if self.repairs and not fault.repaired else fault._replace(eased=0)
                for fault in (scene.faults if self.systems else ())
            ),
        )
        enemy = scene.enemy
        if enemy is None:
            return kept
        if enemy.turns or self.rams or scene.level(COLLIDED):  # The ship can still be hit.
            guards = {e for e in scene.effects if e[0] in (*GUARDS, COLLIDED, BREACHED)}
            effects = frozenset(e for e in kept.effects if e[0] not in GUARDS) | guards
            return scene._replace(
                threat=kept.threat, effects=effects, enemy=enemy.without(BREACHED)
            )
        guarded = frozenset(effect for effect in enemy.effects if effect[0] in GUARDS)
        return kept._replace(
            effects=kept.effects | (scene.effects & {(BREACHED, 1)}),
            faults=scene.faults,
            enemy=Scene(effects=guarded, faults=enemy.faults),
        )


def needs_of(tasks: Sequence[Task], goal: RoundGoal) -> Relevance:
    """What one Task, chosen from these, could use."""
    return reduce(Relevance.joined, (_needs(task, goal) for task in tasks), Relevance())


def total_needs(remaining: Sequence[Relevance], between_turns: bool) -> Relevance:
    """What all the remaining Tasks could use together."""
    return reduce(Relevance.joined, remaining, Relevance())._replace(
        power=sum(needs.power for needs in remaining),
        threat=sum(needs.threat for needs in remaining),
        between_turns=between_turns,
    )


def _needs(task: Task, goal: RoundGoal) -> Relevance:
    entry, rules = task.entry, task.scenario.rules
    beams_out = entry.id == "transporters" and not task.inputs.aboard
    followed = task.scenario.scene.enemy is not None
    held = task.moves_ship and task.scenario.scene.other.level("tractor-beam") > 0
    dice_price = max(rules.prices(False) + rules.prices(True))
    return Relevance(
        power=task.power,
        threat=task.threat + dice_price * entry.rolled,
        shields=int(entry.id in ("transporters", "modulate-shields", "regenerate-shields")),
        target_shields=beams_out or (entry.attack and (goal.kind == "breaches" or followed)),
        range=entry.attack or task.reach is not None or entry.id == "scan-for-weakness" or held,
        systems=task.system is not None or task.repairs is not None,
        repairs=task.repairs is not None,
        rams=entry.id == "ramming-speed" and task.scenario.target.crew is not None,
        effects=frozenset(_effects_read(task)),
    )


def _effects_read(task: Task) -> Iterator[tuple[str, int]]:
    """Each effect that bears on the Task, with the highest level that could make a difference."""
    entry, scenario = task.entry, task.scenario
    if entry.attack:
        for name in ("attack-pattern", "evasive-action", "scan-for-weakness", FADING):
            yield name, 1
    if entry.id == "ramming-speed":
        # It only softens the recoil, which is no part of any goal, so none is ever bought.
        yield "modulate-shields", max(1, scenario.scene.level("modulate-shields"))
    if entry.id == "sensor-sweep" or (entry.id == "scan-for-weakness" and _may_be_far(scenario)):
        yield "launch-probe", 1
    if task.inputs.avoids_hazard:
        yield "chart-hazard", 1
    if entry.rolled and "helm" in task.officer.station:
        yield "plot-course", _hardest(task) + (_MOST_FROM_ENEMY if scenario.target.crew else 0)


def _may_be_far(scenario: Scenario) -> bool:
    moves = any(entry.moves for officer in scenario.officers for entry in officer.menu)
    return moves or scenario.scene.zones > 0 or scenario.target.crew is not None


def _hardest(task: Task) -> int:
    """The highest Difficulty that the Task can reach without an enemy."""
    worst = task.scenario.scene._replace(shields=0).with_effect("evasive-action")
    ranges = range(len(RANGES)) if _may_be_far(task.scenario) else [0]
    return max(
        sum(max(0, term.change) for term in difficulty(task, worst._replace(zones=z), True).terms)
        for z in ranges
    )
