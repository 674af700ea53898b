"""What an attack does once it hits: Challenge Dice, through Resistance and Shields, to Breaches.

An attack is one to three hits: the main one, and one at half damage for each of Spread and
Devastating Attack. A hit's net damage is what is left after Resistance. It comes off the Shields,
and may make Breaches. `hit_odds` takes the mean over all the dice, with Momentum spent to best
effect on each result.
"""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise, product
from typing import Any, NamedTuple

from icepool import Die, Vector

from stackpool.bridge.dice import ratio
from stackpool.bridge.reading import read_list, read_name, read_number, slug
from stackpool.bridge.rules import USUAL_RULES, Rules
from stackpool.solver.errors import InputError, quote

# These three are rules of the game.
BREACHING_DAMAGE = 5  # This much net damage in one hit makes a Breach.
PENETRATION = 2  # Each point of Momentum spent on Penetration takes off this much Resistance.
DEVASTATING_PRICE = 2  # This is in Momentum.


class Challenge(NamedTuple):
    """What some Challenge Dice show in all."""

    damage: int = 0
    effects: int = 0


CHALLENGE_FACES = tuple(
    Challenge(*face) for face in ((1, 0), (2, 0), (0, 0), (0, 0), (1, 1), (1, 1))
)


# These qualities are accepted and change nothing, each for the reason given.
_IDLE_QUALITIES = {
    "area": "there is only one target",
    "calibration": "the Minor Action that readies the weapon is taken as done",
    "hidden": "nobody searches for the weapon",
    "persistent": "its damage at the end of a Round is not counted",
}


class Qualities(NamedTuple):
    """A weapon's qualities. A number is the X of one such as Piercing X."""

    piercing: int = 0
    vicious: int = 0
    versatile: int = 0
    spread: bool = False
    high_yield: bool = False
    devastating: bool = False
    dampening: bool = False
    area: bool = False
    calibration: bool = False
    hidden: int = 0
    persistent: int = 0

    @property
    def notes(self) -> list[str]:
        idle = (name for name in _IDLE_QUALITIES if getattr(self, name))
        return [f"{name.title()} changes nothing here: {_IDLE_QUALITIES[name]}." for name in idle]

    def __str__(self) -> str:
        return ", ".join(
            name.replace("_", " ").title() + ("" if level is True else f" {level}")
            for name, level in zip(self._fields, self, strict=True)
            if level
        )


def read_qualities(value: object, field: str) -> Qualities:
    levels: dict[str, Any] = {}
    for item in read_list(value):
        word, level = re.split(r"-?(\d*)$", slug(item), maxsplit=1)[:2]
        name = read_name(word, field, "quality", Qualities._fields)
        rated = Qualities._field_defaults[name] is not False
        if name in _IDLE_QUALITIES and rated:
            level = level or "1"
        if rated != bool(level):
            example = f"{name.replace('_', ' ').title()}{' 1' if rated else ''}"
            message = f'{field}: write {quote(item)} in the form "{example}".'
            raise InputError("bad-quality", field, message)
        levels[name] = read_number(level, f"{field} ({name})", 0, 9) if rated else True
    return Qualities(**levels)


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
            "Devastating Attack" if self.devastating else "",
            f"Penetration ×{self.penetration}" if self.penetration else "",
            f"+{self.damage} damage" if self.damage else "",
        )
        return ", ".join(filter(None, parts))


class Harm(NamedTuple):
    """Net damage over all the hits of an attack, its Breaches, and the Shields it leaves."""

    damage: int
    breaches: int
    shields: int


class Wound(NamedTuple):
    """All that an attack changes on the ship that it hits, except which systems it strikes.

    `shields` are those left. `breaches` has a count for each hit that makes any. `demodulates` is
    whether it ends Modulate Shields, and `drained` is the Power lost to Dampening.
    """

    shields: int
    breaches: tuple[int, ...] = ()
    demodulates: bool = False
    drained: int = 0
    devastating: bool = False


class Attack(NamedTuple):
    """An attack that has hit, before its Challenge Dice are rolled.

    `flat` is damage that needs no dice. `modulation` is the further Resistance from Modulate
    Shields, which ends with the first hit that gets through.
    """

    dice: int
    qualities: Qualities = Qualities()
    resistance: int = 0
    flat: int = 0
    modulation: int = 0
    rules: Rules = USUAL_RULES

    @property
    def ways(self) -> int:
        """How many ways its Challenge Dice can fall."""
        return int(len(CHALLENGE_FACES) ** self.dice)

    @property
    def reads_effects(self) -> bool:
        has = self.qualities
        return bool(has.piercing or has.vicious or has.spread or has.dampening)

    def seen(self, shown: Challenge) -> Challenge:
        """`shown`, less its Effects if no quality reads them."""
        return shown if self.reads_effects else Challenge(shown.damage)

    def challenges(self) -> Counter[Challenge]:
        """The ways to roll each result that matters to this attack."""
        ways: Counter[Challenge] = Counter()
        for shown, count in _challenges(self.dice):
            ways[self.seen(shown)] += count
        return ways

    def spends(self, momentum: int) -> tuple[Spend, ...]:
        """Every useful way to spend at most `momentum`, cheapest first."""
        return _spends(momentum, -(-(self.resistance + self.modulation) // PENETRATION))

    def strike(self, shown: Challenge, spend: Spend, shields: int) -> Harm:
        """What the attack does to a ship with these Shields, for these dice and this spend."""
        return self.harm(self.hits(shown, spend), shields)

    def best_spend(
        self, ways: Mapping[Challenge, int], shields: int, momentum: int, goal: str
    ) -> Spend:
        """The one spend that does most over these dice. The other goal breaks ties."""

        def worth(spend: Spend) -> tuple[int, int]:
            struck = [(count, self.strike(shown, spend, shields)) for shown, count in ways.items()]
            damage = sum(count * harm.damage for count, harm in struck)
            breaches = sum(count * harm.breaches for count, harm in struck)
            return (damage, breaches) if goal == "damage" else (breaches, damage)

        return max(self.spends(momentum), key=worth)

    def wound(self, shown: Challenge, spend: Spend, shields: int, whole: bool) -> Wound:
        """As `strike`, in full. With `whole`, all Breaches fall in one place, as on an enemy."""
        nets = self.hits(shown, spend)
        harm, qualities = self.harm(nets, shields), self.qualities
        firsts = () if whole else range(1, len(nets))
        so_far = [0, *(self.harm(nets[:n], shields).breaches for n in firsts), harm.breaches]
        return Wound(
            harm.shields,
            tuple(after - before for before, after in pairwise(so_far) if after > before),
            demodulates=bool(self.modulation and harm.damage),
            drained=shown.effects * qualities.dampening,
            devastating=bool(qualities.devastating and harm.breaches),
        )

    def hits(self, shown: Challenge, spend: Spend) -> list[int]:
        """The net damage of the main hit, then of Spread and Devastating Attack."""
        return [hit[-1] for hit in self.hit_sums(shown, spend)]

    def hit_sums(self, shown: Challenge, spend: Spend) -> list[tuple[str, int, int, int]]:
        """For each hit: its name, its damage, the Resistance that it meets, and its net damage."""
        rules, qualities = self.rules, self.qualities
        rolled = shown.damage + self.flat
        damage = rolled + qualities.vicious * shown.effects + spend.damage
        pierced = qualities.piercing * shown.effects + PENETRATION * spend.penetration
        resistance = self.resistance + self.modulation
        stopped = max(0, resistance - pierced)
        sums = [("Hit", damage, stopped, max(0, damage - stopped))]

        further = [("Spread", shown.effects - 1)] if qualities.spread and shown.effects else []
        if spend.devastating:
            place = len(further) if rules.spread_before_devastating else 0
            further.insert(place, ("Devastating Attack", 0))
        halved = damage if rules.halving_counts_extras else rolled
        for name, extra in further:
            if sums[-1][-1]:  # A hit that gets through ends Modulate Shields.
                resistance = self.resistance
            stopped = max(0, resistance - pierced * rules.piercing_covers_every_hit)
            if rules.halve_before_resistance:
                half = _half(halved) + extra
            else:
                half, stopped = _half(max(0, halved - stopped)) + extra, 0
            sums.append((name, half, stopped, max(0, half - stopped)))
        return sums

    def harm(self, nets: list[int], shields: int) -> Harm:
        """What hits with this net damage do, in turn, to a ship with these Shields."""
        breaches = 0
        for net in nets:
            shields = max(0, shields - net)
            breaches += (net >= BREACHING_DAMAGE) + (net > 0 and shields == 0)
        return Harm(sum(nets), breaches + (self.qualities.high_yield and breaches > 0), shields)


def read_challenge(attack: Attack, damage: object, effects: object) -> Challenge:
    """What the table says its Challenge Dice show, if they can show it."""
    count = read_number(effects, "effects", 0, attack.dice)
    return Challenge(read_number(damage, "damage", count, 2 * attack.dice - count), count)


@lru_cache(maxsize=1024)
def _spends(momentum: int, most_penetration: int) -> tuple[Spend, ...]:
    return tuple(
        Spend(rest - penetration, penetration, devastating)
        for price, devastating in product(range(momentum + 1), (False, True))
        for rest in [price - DEVASTATING_PRICE * devastating]
        for penetration in range(min(rest, most_penetration) + 1)
    )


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


@dataclass(frozen=True)
class HitOdds:
    """`breaches[n]` is the chance of exactly n. `spend` is set when one spend suits all dice."""

    expected_damage: Fraction
    expected_breaches: Fraction
    p_shields_down: Fraction
    breaches: tuple[Fraction, ...]
    spend: Spend | None
    expected_shields: Fraction
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema": 1,
            "expected_damage": ratio(self.expected_damage),
            "expected_breaches": ratio(self.expected_breaches),
            "p_shields_down": ratio(self.p_shields_down),
            "expected_shields": ratio(self.expected_shields),
            "notes": list(self.notes),
            "breaches": [ratio(chance) for chance in self.breaches],
            "spend": self.spend._asdict() if self.spend else None,
        }


def hit_odds(
    attack: Attack,
    shields: int,
    momentum: int = 0,
    goal: str = "damage",
    shown: Challenge | None = None,
) -> HitOdds:
    """The odds over all the dice, or for those `shown`, with `momentum` spent best for `goal`."""
    ways = Counter([shown]) if shown else attack.challenges()
    groups = [{shown: 1} for shown in ways] if attack.rules.spends_after_dice else [ways]
    harms: Counter[Harm] = Counter()
    chosen = set()
    for group in groups:
        spend = attack.best_spend(group, shields, momentum, goal)
        chosen.add(spend)
        for shown in group:
            harms[attack.strike(shown, spend, shields)] += ways[shown]

    def mean(values: list[int]) -> Fraction:
        return Fraction(sum(map(int.__mul__, values, harms.values())), harms.total())

    counts = [harm.breaches for harm in harms]
    return HitOdds(
        expected_damage=mean([harm.damage for harm in harms]),
        expected_breaches=mean(counts),
        p_shields_down=mean([harm.shields == 0 for harm in harms]),
        breaches=tuple(mean([count == n for count in counts]) for n in range(max(counts) + 1)),
        spend=chosen.pop() if len(chosen) == 1 else None,
        expected_shields=mean([harm.shields for harm in harms]),
        notes=tuple(attack.qualities.notes),
    )
