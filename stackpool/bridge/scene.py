"""The state of the two ships: all that can change in a Round but Momentum and whose Turn it is.

A `Scene` is a tuple, so that the planner can use it as a key, and every change returns a new one.
It is seen from one ship. `turned` gives the view from the other, which lets the enemy take its
Tasks by the same code as the crew.
"""

from typing import NamedTuple

from stackpool.bridge.rules import RANGES, VITAL_SYSTEMS

# A scene's effects also hold these three marks, which no Task is named after.
FADING = "fading"  # The scan in force lapses when the running Turn ends.
COLLIDED = "collided"  # The ship has rammed, and has yet to take its own share of the damage.
BREACHED = "breached"  # The ship has suffered a Breach this Round.
# These effects bear on what the other ship can do.
GUARDS = ("evasive-action", "modulate-shields", "tractor-beam")
# These last until the helm's next Turn.
HELM_EFFECTS = ("attack-pattern", "evasive-action")
# An enemy's Breaches count against the whole ship, as though it had only this one system.
HULL = "hull"


class Fault(NamedTuple):
    """The Breaches on one system.

    `devastating` is whether a Devastating weapon made any, and `repaired` whether Damage Control
    has ended their penalties. `eased` is what Damage Reports take off the repair's Difficulty.
    `disrupted` is whether the impact of the last hit still awaits a Restore.
    """

    system: str
    breaches: int
    devastating: bool = False
    repaired: bool = False
    eased: int = 0
    disrupted: bool = False

    def __str__(self) -> str:
        return f"{self.system.title()} {self.breaches}{' (to restore)' if self.disrupted else ''}"

    def state(self, scale: int) -> str:
        """One of "working", "damaged", "disabled" and "destroyed", on a ship of this Scale."""
        if self.breaches > scale:
            return "destroyed"
        if self.repaired or 2 * self.breaches < scale:
            return "working"
        return "disabled" if self.breaches == scale else "damaged"

    def needs_repair(self, scale: int) -> bool:
        return self.state(scale) in ("damaged", "disabled")


def fewest_breaches(scale: int) -> dict[str, int]:
    """For each `Fault.state`, the fewest Breaches that put a system in it."""
    return {"working": 0, "damaged": (scale + 1) // 2, "disabled": scale, "destroyed": scale + 1}


class Scene(NamedTuple):
    """One ship's side of things, with the other's Shields and the range in `zones`.

    For the crew, `threat` is how much it will still add. An effect is an entry's id and its level.

    `enemy` is the other ship's side, or None where only its Shields matter. There, `threat` is the
    Gamemaster's, `turns` are those left this Round, and each station that has acted is an effect.
    """

    threat: int = 0
    power: int = 0
    shields: int = 0
    target_shields: int = 0
    zones: int = 0
    effects: frozenset[tuple[str, int]] = frozenset()
    faults: tuple[Fault, ...] = ()
    turns: int = 0
    enemy: "Scene | None" = None

    @property
    def other(self) -> "Scene":
        """The other ship's side, which is empty where that is not kept track of."""
        return self.enemy or _NOBODY

    @property
    def is_enemy(self) -> bool:
        return bool(self.faults) and self.faults[0].system == HULL

    def turned(self) -> "Scene":
        """The same scene from the other ship, so that one set of rules serves both."""
        own = Scene(self.threat, self.power, 0, 0, 0, self.effects, self.faults, self.turns)
        shared = self.target_shields, self.shields, self.zones
        threat, power, _, _, _, effects, faults, turns, _ = self.other
        return Scene(threat, power, *shared, effects, faults, turns, own)

    @property
    def range_steps(self) -> int:
        return min(self.zones, len(RANGES) - 1)

    @property
    def range_name(self) -> str:
        return RANGES[self.range_steps].title()

    @property
    def held(self) -> int:
        """The strength of the other ship's Tractor Beam on this one, or 0 if there is none."""
        return 0 if self.zones else self.other.level("tractor-beam")

    def level(self, effect: str) -> int:
        """The level of an effect, or 0 if it is not in play."""
        for name, level in self.effects:
            if name == effect:
                return level
        return 0

    def without(self, *names: str) -> "Scene":
        ended = [effect for effect in self.effects if effect[0] in names]
        return self._replace(effects=self.effects.difference(ended)) if ended else self

    def with_effect(self, effect: str, level: int = 1) -> "Scene":
        """Effects of one name do not stack: the larger stays."""
        kept = self.without(effect).effects
        return self._replace(effects=kept | {(effect, max(level, self.level(effect)))})

    def fault(self, system: str | None) -> Fault:
        """The system's Breaches. For an enemy, any system's are those of the whole ship."""
        for fault in self.faults:
            if fault.system in (system, HULL):
                return fault
        return Fault(system or "", 0)

    def with_fault(self, new: Fault) -> "Scene":
        others = [fault for fault in self.faults if fault.system != new.system]
        return self._replace(faults=tuple(sorted([*others, new])))

    def is_lost(self, scale: int) -> bool:
        """Whether the ship is out of the fight."""
        if self.is_enemy:
            return self.faults[0].breaches >= scale
        return any(f.breaches > scale and f.system in VITAL_SYSTEMS for f in self.faults)


_NOBODY = Scene()
