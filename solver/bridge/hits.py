"""What one attack does once it has hit, with its Momentum spent to best effect."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from stackpool.solver.bridge.damage import Attack, Challenge, Harm, Spend
from stackpool.solver.bridge.exact import ratio


@dataclass(frozen=True)
class HitOdds:
    """`breaches[n]` is the chance of exactly n. `spend` is set when one spend suits all dice."""

    expected_damage: Fraction
    expected_breaches: Fraction
    p_shields_down: Fraction
    breaches: tuple[Fraction, ...]
    spend: Spend | None

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema": 1,
            "expected_damage": ratio(self.expected_damage),
            "expected_breaches": ratio(self.expected_breaches),
            "p_shields_down": ratio(self.p_shields_down),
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
    """Over all the attack's dice, or for those `shown`. The other goal breaks ties."""
    ways = Counter([shown]) if shown else attack.challenges()
    groups = [[shown] for shown in ways] if attack.rules.spends_after_dice else [list(ways)]
    harms: Counter[Harm] = Counter()
    chosen = set()
    for group in groups:

        def worth(spend: Spend, group: list[Challenge] = group) -> tuple[int, int]:
            struck = [(ways[shown], attack.strike(shown, spend, shields)) for shown in group]
            damage = sum(count * harm.damage for count, harm in struck)
            breaches = sum(count * harm.breaches for count, harm in struck)
            return (damage, breaches) if goal == "damage" else (breaches, damage)

        spend = max(attack.spends(momentum), key=worth)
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
    )
