"""Playing one step at a time, with the table's dice or with simulated ones.

`Play.take` carries out a choice. It gets each die from a `Roller`, which may be a random generator,
numbers passed in from Python, or questions at a prompt. So a simulation and a real table go through
the same code.
"""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple, Protocol, TypeVar

from stackpool.bridge.damage import CHALLENGE_FACES, Attack, Challenge, Spend, read_challenge
from stackpool.bridge.dice import DETERMINATION_SUCCESSES, FACES, Pair, Roll
from stackpool.bridge.effects import Result, wounded
from stackpool.bridge.enemy import Aftermath, recoil
from stackpool.bridge.instructions import Instruction, instruct
from stackpool.bridge.moves import Choice, Payoff, Wish, helped
from stackpool.bridge.planner import Planner, Sequel, Standing
from stackpool.bridge.reading import read_list, read_name, read_number, slug
from stackpool.bridge.rules import SWIFT_PRICE, SYSTEMS
from stackpool.bridge.scenario import Vessel
from stackpool.bridge.scene import COLLIDED, HULL, Scene
from stackpool.bridge.steps import GOAL_MET
from stackpool.solver.errors import InputError

_Z = 1.9599639845400536  # A 95% interval reaches this many standard errors each way.

_Settled = TypeVar("_Settled", Sequel, Aftermath)


class Extra(NamedTuple):
    """Something that a table buys with a roll's Momentum, and that no plan or advice does."""

    name: str
    price: int


REROLL = Extra("a reroll", 1)  # This is of any of the Challenge Dice.
ADVANTAGE = Extra("an Advantage", 2)


class Strike(NamedTuple):
    """An attack as it landed. `scene` is from the side of the ship that is hit, just before."""

    attack: Attack
    shown: Challenge
    spend: Spend
    scene: Scene
    ship: Vessel
    systems: Sequence[str] = ()


@dataclass
class Outcome:
    """All that happened in one step. It is filled in as the dice are read.

    `fresh` is the Momentum from the roll, or None if that failed or there was none. `action` says
    how it was spent, for `price`, beside any `extras`. `after` is None once a goal is met.
    """

    choice: Choice
    before: Standing
    successes: int = 0
    opposing: int = 0
    fresh: int | None = None
    shown: Challenge | None = None
    extras: list[Extra] = field(default_factory=list)
    strikes: list[Strike] = field(default_factory=list)
    action: str = ""
    price: int = 0
    after: Standing | None = None

    @property
    def payoff(self) -> Payoff:
        """What the roll led to, before its Momentum was spent."""
        return self.choice.stake.failed if self.fresh is None else self.choice.stake.passed

    @property
    def text(self) -> str:
        stake = self.choice.stake
        failed = "Succeeded at Cost" if stake.failed.task else "Failed"
        result = "Done" if not stake.roll else failed if self.fresh is None else "Passed"
        return f"{result}: {self.action}." if self.action else f"{result}."

    def less_extras(self) -> tuple[Choice, int | None]:
        """The choice and its fresh Momentum, once the extras are paid for.

        Bonus Momentum pays first. A negative number of fresh points is owed by the pool.
        """
        (order, stake), price = self.choice, sum(extra.price for extra in self.extras)
        if self.fresh is None or not price:
            return self.choice, self.fresh
        from_bonus = min(price, stake.passed.bonus)
        passed = replace(stake.passed, bonus=stake.passed.bonus - from_bonus)
        return Choice(order, replace(stake, passed=passed)), self.fresh - price + from_bonus

    @property
    def in_hand(self) -> int:
        """All that could still be spent: the roll's Momentum, and the pool or the Threat."""
        (order, stake), payoff = self.choice, self.payoff
        kept = payoff.scene.threat if order.from_enemy else self.before.pool - stake.momentum
        return kept + (self.fresh or 0) + payoff.bonus - sum(extra.price for extra in self.extras)


class Roller(Protocol):
    """Where the dice come from."""

    def successes(self, roll: Roll) -> tuple[int, int]:
        """The roll's successes with assists, and the other side's if the Task is opposed."""

    def challenge(self, attack: Attack) -> Challenge: ...

    def system(self, breaches: int, faces: Sequence[str]) -> str:
        """Where a hit lands. `faces` has the system for each face of a d20."""

    def wish(
        self, outcome: Outcome, advice: str, check: Callable[[Wish], object]
    ) -> Wish | Extra | None:
        """How the Momentum is spent, or None to follow the advice. `check` refuses a bad spend.

        After an Extra, the question comes again for the Momentum that is left.
        """
        return None


@dataclass
class RandomDice(Roller):
    rng: random.Random

    def _score(self, pair: Pair, dice: int = 1) -> int:
        return sum(map(pair.score, self.rng.choices(FACES, k=dice)))

    def successes(self, roll: Roll) -> tuple[int, int]:
        own = self._score(roll.leader, roll.dice) + DETERMINATION_SUCCESSES * roll.determination
        if own:
            own += sum(map(self._score, roll.assists))
        other = roll.opposition
        return own, self._score(other.pair, other.dice) if other else 0

    def challenge(self, attack: Attack) -> Challenge:
        faces = self.rng.choices(CHALLENGE_FACES, k=attack.dice)
        return Challenge(sum(face.damage for face in faces), sum(face.effects for face in faces))

    def system(self, breaches: int, faces: Sequence[str]) -> str:
        return self.rng.choice(faces)


def read_successes(roll: Roll, successes: object) -> int:
    """The number of successes, if these dice can score it."""
    least = DETERMINATION_SUCCESSES * roll.determination
    return read_number(successes, "successes", least, least + 2 * len(roll.rolled))


def read_system(given: object, faces: Sequence[str]) -> str:
    """A system, or the d20 that picks it."""
    if str(given).strip().isdecimal():
        return faces[read_number(given, "systems", 1, len(faces)) - 1]
    begun = [system for system in SYSTEMS if system.startswith(slug(given))]
    return begun[0] if len(begun) == 1 else read_name(given, "systems", "system", SYSTEMS)


@dataclass
class _GivenDice(Roller):
    own: int
    opposing: int
    damage: int | None
    effects: int
    systems: list[object]

    def successes(self, roll: Roll) -> tuple[int, int]:
        return read_successes(roll, self.own), read_number(self.opposing, "opposing", 0, 20)

    def challenge(self, attack: Attack) -> Challenge:
        return read_challenge(attack, self.damage, self.effects)

    def system(self, breaches: int, faces: Sequence[str]) -> str:
        if not self.systems:
            raise InputError(
                "missing-key", "systems", "Give the system for each hit that Breaches."
            )
        return read_system(self.systems.pop(0), faces)


class Play:
    """A Round in progress. Follow `instruction`, `record` the dice, and repeat until it is None.

    `score` is the goal so far: damage, Breaches, or 1 once a goal of another kind is met.
    """

    def __init__(self, planner: Planner, start: Standing) -> None:
        self.planner, self.score, self._met = planner, 0, False
        self._arrive(start)

    def _arrive(self, standing: Standing) -> None:
        self.standing = self.planner.resume(standing)
        self.score += self.planner.verdict(*self.standing[:2]) or 0

    @property
    def choice(self) -> Choice | None:
        """What the crew should do next, or what the enemy would."""
        return None if self._met else self.planner.choose(self.standing)

    @property
    def instruction(self) -> Instruction | None:
        return instruct(choice) if (choice := self.choice) else None

    @property
    def momentum(self) -> int:
        return self.standing.pool

    @property
    def value(self) -> Fraction:
        """The goal's expectation from here, with the score so far."""
        return self.score + (self.planner.value(self.standing) if self.choice else Fraction())

    def _due(self) -> Choice:
        if choice := self.choice:
            return choice
        raise InputError("round-over", "successes", "There is nothing more to play.")

    def record(
        self,
        successes: int = 0,
        *,
        opposing: int = 0,
        damage: int | None = None,
        effects: int = 0,
        systems: str | Sequence[str | int] = (),
    ) -> str:
        """Take the roll's successes, assists included, and say how to spend its Momentum."""
        dice = _GivenDice(successes, opposing, damage, effects, read_list(systems))
        return self.take(self._due(), dice).text

    def take(self, choice: Choice, dice: Roller) -> Outcome:
        """Play one step, and return how it went. Nothing changes if `dice` raises."""
        order, stake = choice
        outcome = Outcome(choice, self.standing)
        if stake.roll:
            roll = helped(stake, order.helpers)
            outcome.successes, outcome.opposing = dice.successes(roll)
            outcome.fresh = roll.momentum(outcome.successes, outcome.opposing)
        if stake.passed.attack and (outcome.fresh is not None or not stake.roll):
            outcome.shown = dice.challenge(stake.passed.attack)
        (self._settle_enemy if order.from_enemy else self._settle_own)(outcome, dice)
        if outcome.after:
            self._arrive(outcome.after)
        return outcome

    def _settle_own(self, outcome: Outcome, dice: Roller) -> None:
        pool = self.momentum - outcome.choice.stake.momentum

        def settle(wish: Wish | None) -> Sequel:
            choice, fresh = outcome.less_extras()
            return self.planner.settle(choice, pool, fresh, outcome.shown, wish)

        sequel, passed = _agreed(outcome, dice, settle), outcome.choice.stake.passed
        outcome.after = sequel.standing
        if sequel.standing is None:
            self.score, self._met, outcome.action = 1, True, GOAL_MET
            return
        self.score += sequel.gain
        if passed.attack and outcome.shown and sequel.spend:
            target = passed.scene.turned(), self.planner.scenario.target
            outcome.strikes.append(Strike(passed.attack, outcome.shown, sequel.spend, *target))

    def _settle_enemy(self, outcome: Outcome, dice: Roller) -> None:
        planner, enemy, (order, stake) = self.planner, self.planner.enemy, outcome.choice
        assert enemy is not None
        after = _agreed(
            outcome, dice, lambda wish: enemy.settle(*outcome.less_extras(), outcome.shown, wish)
        )
        scene, attack = after.scene, stake.passed.attack
        if attack and outcome.shown and after.spend and after.wound:
            # Only the main hit goes where it was aimed.
            aim = order.task.ruling.aim if order.task else None
            main = attack.hits(outcome.shown, after.spend)[:1]
            systems = [aim] if aim and attack.harm(main, scene.shields).breaches else []
            faces, ship = planner.scenario.rules.hit_locations, planner.scenario.ship
            systems += [dice.system(hit, faces) for hit in after.wound.breaches[len(systems) :]]
            outcome.strikes.append(Strike(attack, outcome.shown, after.spend, scene, ship, systems))
            scene = enemy.placed(scene, after.wound, systems)
        if scene.other.level(COLLIDED):  # Only a Gamemaster rams, and no plan has to foresee it.
            own, ship = scene.turned().without(COLLIDED), enemy.own.ship
            shown = dice.challenge(attack := recoil(enemy.own, own))
            outcome.strikes.append(Strike(attack, shown, Spend(), own, ship))
            wound = attack.wound(shown, Spend(), own.shields, whole=True)
            scene = wounded(own, wound, [HULL], ship.scale).turned()
        outcome.after = planner.standing(order.then, scene, self.momentum)

    def results(self, outcome: Outcome) -> list[Result]:
        """What the roll's Momentum can buy, for a Wish to choose from."""
        order, payoff = outcome.choice.order, outcome.payoff
        if order.kind == "enemy":
            return list(payoff.results(outcome.in_hand))
        found = self.planner.moves.results(payoff, order.then.needs)
        return [result for result in found if result.price <= outcome.in_hand]


def _agreed(outcome: Outcome, dice: Roller, settle: Callable[[Wish | None], _Settled]) -> _Settled:
    """Offer the advised spend, and settle the roll with that or with the table's own."""
    attack = outcome.choice.stake.passed.attack
    while True:
        settled = settle(None)
        wish = dice.wish(outcome, _spending(settled), settle)
        if not isinstance(wish, Extra):
            settled = settle(wish) if wish else settled
            outcome.action, outcome.price = _spending(settled), settled.price
            return settled
        outcome.extras.append(wish)
        if attack and wish.name == REROLL.name:
            outcome.shown = dice.challenge(attack)


def _spending(settled: Sequel | Aftermath) -> str:
    """In words, what the roll's Momentum is spent on. It is empty if nothing is bought."""
    spend, words = settled.spend, settled.words
    swift = isinstance(settled, Sequel) and settled.swift
    hit = f"spend {spend.price} on the hit ({spend})" if spend and spend.price else ""
    swift_task = f"pay {SWIFT_PRICE} for a Swift Task" if swift else ""
    return ", ".join(filter(None, (hit, words, swift_task)))


@dataclass(frozen=True)
class Simulation:
    """The mean score over simulated Rounds, with a 95% interval."""

    rounds: int
    seed: int
    mean: float
    low: float
    high: float

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))


def interval(scores: Iterable[int], is_chance: bool = False) -> tuple[float, float, float]:
    """The mean, and the ends of its 95% interval."""
    count = total = squares = 0
    for score in scores:
        count, total, squares = count + 1, total + score, squares + score * score
    mean = total / count
    variance, pull = squares / count - mean * mean, _Z * _Z / count
    if is_chance:  # Wilson's interval, which holds up at chances near 0 and 1
        centre = (mean + pull / 2) / (1 + pull)
        half = _Z * math.sqrt((variance + pull / 4) / count) / (1 + pull)
        return mean, max(0.0, min(mean, centre - half)), min(1.0, max(mean, centre + half))
    half = _Z * math.sqrt(max(0.0, variance) / (count - 1))
    return mean, max(0.0, mean - half), mean + half
