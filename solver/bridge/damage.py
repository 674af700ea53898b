"""Challenge Dice, through Resistance and Shields to Breaches."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from icepool import Die, Vector

from stackpool.solver.bridge.rules import Rules

BREACHING_DAMAGE = 5
PENETRATION = 2
DEVASTATING_PRICE = 2


class Challenge(NamedTuple):
    """What some Challenge Dice show in all."""

    damage: int = 0
    effects: int = 0


CHALLENGE_FACES = tuple(
    Challenge(*face) for face in ((1, 0), (2, 0), (0, 0), (0, 0), (1, 1), (1, 1))
)


class Qualities(NamedTuple):
    piercing: int = 0
    vicious: int = 0
    versatile: int = 0
    spread: bool = False
    high_yield: bool = False
    devastating: bool = False

    def __str__(self) -> str:
        return ", ".join(
            name.replace("_", " ").title() + ("" if level is True else f" {level}")
            for name, level in zip(self._fields, self, strict=True)
            if level
        )


class Spend(NamedTuple):
    """Momentum spent on an attack."""

    damage: int = 0
    penetration: int = 0
    devastating: bool = False

    @property
    def price(self) -> int:
        return self.damage + self.penetration + DEVASTATING_PRICE * self.devastating

    def __str__(self) -> str:
        parts = (
            "Devastating Attack" * self.devastating,
            f"Penetration ×{self.penetration}" * bool(self.penetration),
            f"+{self.damage} damage" * bool(self.damage),
        )
        return ", ".join(filter(None, parts))


class Harm(NamedTuple):
    """Net damage over all the hits of an attack, its Breaches, and the Shields it leaves."""

    damage: int
    breaches: int
    shields: int


class Attack(NamedTuple):
    """`flat` is damage that needs no dice. `modulation` is Resistance that one hit wears off."""

    dice: int
    qualities: Qualities = Qualities()
    resistance: int = 0
    flat: int = 0
    modulation: int = 0
    rules: Rules = Rules()

    @property
    def ways(self) -> int:
        return int(len(CHALLENGE_FACES) ** self.dice)

    @property
    def reads_effects(self) -> bool:
        return bool(self.qualities.piercing or self.qualities.vicious or self.qualities.spread)

    def seen(self, shown: Challenge) -> Challenge:
        """`shown`, less its Effects if no quality reads them."""
        return shown if self.reads_effects else Challenge(shown.damage)

    def challenges(self) -> Counter[Challenge]:
        """The ways to roll each result that matters to this attack."""
        ways: Counter[Challenge] = Counter()
        for shown, count in _challenges(self.dice):
            ways[self.seen(shown)] += count
        return ways

    def spends(self, momentum: int) -> Iterator[Spend]:
        """Every useful way to spend at most `momentum`, cheapest first."""
        most_penetration = -(-(self.resistance + self.modulation) // PENETRATION)
        for price in range(momentum + 1):
            for devastating in (False, True):
                rest = price - DEVASTATING_PRICE * devastating
                for penetration in range(min(rest, most_penetration) + 1):
                    yield Spend(rest - penetration, penetration, devastating)

    def strike(self, shown: Challenge, spend: Spend, shields: int) -> Harm:
        return self.harm(self.hits(shown, spend), shields)

    def hits(self, shown: Challenge, spend: Spend) -> list[int]:
        """The net damage of the main hit, then of Spread and Devastating Attack."""
        rules, qualities = self.rules, self.qualities
        rolled = shown.damage + self.flat
        damage = rolled + qualities.vicious * shown.effects + spend.damage
        pierced = qualities.piercing * shown.effects + PENETRATION * spend.penetration
        resistance = self.resistance + self.modulation
        net = max(0, damage - max(0, resistance - pierced))
        nets = [net]

        further = [shown.effects - 1] if qualities.spread and shown.effects else []
        if spend.devastating:
            further.insert(len(further) if rules.spread_before_devastating else 0, 0)
        halved = damage if rules.halving_counts_extras else rolled
        for extra in further:
            if any(nets):
                resistance = self.resistance
            stopped = max(0, resistance - pierced * rules.piercing_covers_every_hit)
            if rules.halve_before_resistance:
                nets.append(max(0, _half(halved) + extra - stopped))
            else:
                nets.append(_half(max(0, halved - stopped)) + extra)
        return nets

    def harm(self, nets: list[int], shields: int) -> Harm:
        breaches = 0
        for net in nets:
            shields = max(0, shields - net)
            breaches += (net >= BREACHING_DAMAGE) + (net > 0 and shields == 0)
        return Harm(sum(nets), breaches + (self.qualities.high_yield and breaches > 0), shields)


def _half(damage: int) -> int:
    return (damage + 1) // 2


@lru_cache(maxsize=64)
def _challenges(dice: int) -> tuple[tuple[Challenge, int], ...]:
    total = _challenge_die(dice)
    return tuple((Challenge(*shown), ways) for shown, ways in total.items())


@lru_cache(maxsize=64)
def _challenge_die(dice: int) -> Die:
    if dice == 0:
        return Die([Vector((0, 0))])
    return _challenge_die(dice - 1) + Die([Vector(face) for face in CHALLENGE_FACES])
