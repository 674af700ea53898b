"""The odds of one entry for one crew in one situation, and what each further die adds."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from stackpool.solver.bridge.catalogue import Entry
from stackpool.solver.bridge.damage import Attack
from stackpool.solver.bridge.declaration import Declaration
from stackpool.solver.bridge.dice import Roll, RollOdds, roll_odds
from stackpool.solver.bridge.difficulty import Difficulty, difficulty
from stackpool.solver.bridge.exact import ratio
from stackpool.solver.bridge.hits import hit_odds
from stackpool.solver.bridge.rules import FREE_DICE


@dataclass(frozen=True)
class Option:
    """One number of dice. `adds` is its chance over that of the option with a die fewer.

    Damage and Breaches are means over all rolls, misses too, before any Momentum is spent.
    """

    roll: Roll
    price: int
    odds: RollOdds
    adds: Fraction | None
    expected_damage: Fraction | None
    expected_breaches: Fraction | None

    def to_dict(self) -> dict[str, Any]:
        optional = ("adds", "expected_damage", "expected_breaches")
        return {
            "dice": self.roll.dice,
            "determination": self.roll.determination,
            "price": self.price,
            **self.odds.figures(),
            **{n: None if (v := getattr(self, n)) is None else ratio(v) for n in optional},
        }


@dataclass(frozen=True)
class Odds:
    """For an entry with no roll, only `entry` and `via` are set, and it cannot fail."""

    entry: Entry
    via: tuple[Entry, ...] = ()
    declared: Declaration | None = None
    difficulty: Difficulty | None = None
    attack: Attack | None = None
    chosen: Option | None = None
    options: tuple[Option, ...] = ()

    @property
    def p_success(self) -> Fraction:
        return self.chosen.odds.p_success if self.chosen else Fraction(1)

    @property
    def expected_momentum(self) -> Fraction:
        return self.chosen.odds.expected_momentum if self.chosen else Fraction()

    @property
    def p_complication(self) -> Fraction:
        return self.chosen.odds.p_complication if self.chosen else Fraction()

    def to_dict(self) -> dict[str, Any]:
        task, rating = self.declared.task if self.declared else None, self.difficulty
        roll = self.chosen.roll if self.chosen else None
        return {
            "schema": 1,
            "entry": self.entry.id,
            "via": [entry.id for entry in self.via],
            "officer": task.officer.name if task else None,
            "leader": str(roll.leader) if roll else None,
            "assists": list(map(str, roll.assists)) if roll else [],
            "difficulty": rating.value if rating else None,
            "why": [term._asdict() for term in rating.terms] if rating else [],
            "bonus_momentum": rating.bonus if rating else 0,
            "power": task.power if task else 0,
            "threat": task.threat if task else 0,
            "p_success": ratio(self.p_success),
            "expected_momentum": ratio(self.expected_momentum),
            "p_complication": ratio(self.p_complication),
            "options": [option.to_dict() for option in self.options],
            "effect": self.entry.effect,
        }


def task_odds(declared: Declaration, via: Sequence[Entry], dice: int, determination: bool) -> Odds:
    task = declared.task
    scene, rules = task.scenario.scene, task.scenario.rules
    rating = difficulty(task, scene, declared.swift)
    helpers = tuple(pair for _, pair in declared.helpers)
    chances: dict[tuple[int, bool], Fraction] = {}
    options = {}
    for die in (False, True)[: 1 + declared.may_add_die]:
        for bought, price in enumerate(rules.prices(die)):
            roll = task.roll(scene, rating.value, bought, die, helpers)
            odds = roll_odds(roll)
            chance = chances[bought, die] = odds.p_success
            fewer = chances.get((bought - 1, die)) if bought or not die else chances[0, False]
            attack = task.attack(scene, bought)
            hit = hit_odds(attack, scene.target_shields) if attack else None
            options[roll.dice, die] = Option(
                roll,
                price,
                odds,
                adds=None if fewer is None else chance - fewer,
                expected_damage=chance * hit.expected_damage if hit else None,
                expected_breaches=chance * hit.expected_breaches if hit else None,
            )
    return Odds(
        task.entry,
        tuple(via),
        declared,
        rating,
        task.attack(scene, dice - FREE_DICE),
        options[dice, determination],
        tuple(options.values()),
    )
