"""What an enemy does with a Turn.

It follows a fixed policy, given in docs/bridge-fight.md, so its Turn is a matter of chance alone.
It takes Tasks by the same code as the crew. For that it gets a scenario of its own, with an officer
at every station and the crew's ship as the target, and each scene is turned round for it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

from stackpool.bridge.catalogue import BREAK_FREE, ENTRIES
from stackpool.bridge.damage import Attack, Challenge, Spend, Wound, hit_odds
from stackpool.bridge.dice import FACES, Ways, roll_odds
from stackpool.bridge.effects import Result, end_turn, wounded
from stackpool.bridge.moves import Choice, Moves, Payoff, Stake, Wish
from stackpool.bridge.rules import DISCIPLINES, STATIONS, SYSTEMS
from stackpool.bridge.scenario import Officer, RoundGoal, Scenario, Ship, Situation, TargetShip
from stackpool.bridge.scene import COLLIDED, Scene
from stackpool.bridge.tasks import Task, attempts, difficulty
from stackpool.bridge.turns import Order, RoundStage
from stackpool.solver.errors import InputError

# The enemy buys dice until its chance to pass is this high. This and the next were chosen by
# judgement, as a plausible Gamemaster, and are part of the documented policy.
WANTED_CHANCE = 2 / 3
# It buys no more than this many d20s for one roll.
MOST_BOUGHT = 2


class Aftermath(NamedTuple):
    """The crew's scene after an enemy's Task, and how the enemy spent the roll's Momentum.

    Any `wound` is not in the scene yet, since the systems that it strikes are still to be rolled.
    """

    scene: Scene
    wound: Wound | None = None
    words: str = ""
    spend: Spend | None = None
    price: int = 0


@lru_cache(maxsize=1024)
def mean_damage(attack: Attack) -> float:
    return float(hit_odds(attack, 0).expected_damage)


def firepower(task: Task, scene: Scene, bought: int = 0) -> float:
    """The mean net damage of one attack, misses included."""
    attack, roll = task.attack(scene), task.roll(scene, difficulty(task, scene).value, bought)
    return float(roll_odds(roll).p_success) * mean_damage(attack) if attack else 0


def recoil(scenario: Scenario, scene: Scene) -> Attack:
    """What the ship of `scenario` takes for its ram."""
    attack = Task(scenario, scenario.officers[0], ENTRIES["ramming-speed"]).recoil(scene)
    assert attack is not None
    return attack


@lru_cache(maxsize=1 << 16)
def _hardest(attack: Attack, shown: Challenge, shields: int, momentum: int) -> Spend:
    """The spend that makes the most Breaches with these dice, and then the most damage."""
    return attack.best_spend({shown: 1}, shields, momentum, "breaches")


def _own_side(scenario: Scenario) -> Scenario:
    """The scenario from the enemy's bridge."""
    target, ship = scenario.target, scenario.ship
    crew = {"name": target.name or "The enemy", "pair": target.crew}
    return Scenario.model_construct(
        officers=tuple(Officer.read(crew | {"station": station}) for station in STATIONS[:-1]),
        ship=Ship.model_construct(
            scale=target.scale,
            resistance=target.resistance,
            shields=target.full_shields,
            systems=dict.fromkeys(SYSTEMS, target.ship_pair.attribute) | target.systems,
            departments=dict.fromkeys(DISCIPLINES, target.ship_pair.discipline)
            | target.departments,
        ),
        target=TargetShip.read({"scale": ship.scale, "resistance": ship.resistance}).model_copy(
            update={"crew": target.crew, "weapons": target.weapons}
        ),
        weapons=target.weapons,
        situation=Situation.model_construct(range=scenario.situation.range),
        rules=scenario.rules,
    )


class Enemy:
    """`ours` is the crew's scenario, and `own` the same from the enemy's bridge."""

    def __init__(self, ours: Scenario, goal: RoundGoal) -> None:
        self.ours, self.own = ours, _own_side(ours)
        self.moves = Moves(self.own, RoundGoal("win"))
        self.tasks = [
            task
            for officer in self.own.officers
            for task in attempts(self.own, officer, (*officer.menu, BREAK_FREE))
            if task.entry.rolled and officer.owns(task.entry)
        ]
        self._task = {task.entry.id: task for task in reversed(self.tasks)}
        self.shots = [t for t in self.tasks if t.weapon and not (t.extra_power or t.salvo)]
        # Where the first Breach ends the Round, its place does not matter.
        faces = ours.rules.hit_locations
        self._places = Counter(faces[:1] * len(faces) if goal.kind == "no-breach" else faces)
        self.choose = lru_cache(maxsize=1 << 14)(self._choose)
        self._struck = cache(self._strikes)

    def choices(self, task: Task | None, then: RoundStage, scene: Scene) -> list[Choice]:
        """The Task with each number of dice that the Gamemaster's Threat pays for."""
        officer = task.officer if task else self.own.officers[0]
        order = Order(officer, then, opens_turn=True, task=task, kind="enemy")
        stakes = self.moves.stakes(order, scene.turned())
        return [Choice(order, stake) for stake in stakes if not stake.momentum]

    def _choose(self, then: RoundStage, scene: Scene) -> Choice:
        choices = next(filter(None, (self.choices(t, then, scene) for t in self._wanted(scene))))
        for choice in choices[: MOST_BOUGHT + 1]:
            roll = choice.stake.roll
            if not roll or roll.at_cost or roll_odds(roll).p_success >= WANTED_CHANCE:
                break
        return choice

    def _wanted(self, scene: Scene) -> Iterator[Task | None]:
        """The policy. The enemy takes the first of these that it can."""
        own = scene.turned()
        spare = own.power >= 2 and own.turns > 1  # It can still fire afterwards.
        if spare and not own.shields and self.own.ship.shields and not own.level("systems"):
            yield self._task["regenerate-shields"]
        if spare and own.zones != self._best_zones(own) and not own.level("helm"):
            flight = "impulse" if abs(own.zones - self._best_zones(own)) > 1 else "maneuver"
            yield self._task[BREAK_FREE.id if own.held else flight]
        yield from sorted(self.shots, key=lambda shot: -firepower(shot, own))
        yield self._task["power-management"]

    def _best_zones(self, own: Scene) -> int:
        """The range of the best weapon that the enemy can pay for, in zones."""

        def at_best(shot: Task) -> float:
            assert shot.weapon is not None
            if shot.threat > own.threat:
                return 0
            return firepower(shot, Scene(zones=shot.weapon.range))

        weapon = max(self.shots, key=at_best).weapon
        return weapon.range if weapon else own.zones

    def collision(self, then: RoundStage, scene: Scene) -> Choice:
        """The crew's share of its own ram, which comes from the enemy's side."""
        payoff = Payoff(None, scene.without(COLLIDED).turned(), attack=recoil(self.ours, scene))
        return Choice(
            Order(self.own.officers[0], then, kind="recoil"), Stake(payoff, payoff, scene)
        )

    def settle(
        self, choice: Choice, fresh: int | None, shown: Challenge | None, wish: Wish | None = None
    ) -> Aftermath:
        """What follows a roll with `fresh` Momentum, which is None for a failure.

        Unless the table wishes otherwise, the enemy spends the roll's own Momentum and no Threat.
        """
        payoff = choice.stake.failed if fresh is None else choice.stake.passed
        own, attack, momentum = payoff.scene, payoff.attack, (fresh or 0) + payoff.bonus
        spend = wound = None
        if attack and shown:
            spend = (
                wish.spend
                if wish
                else _hardest(attack, shown, own.target_shields, max(0, momentum))
            )
            wound = attack.wound(shown, spend, own.target_shields, whole=False)
        found = list(payoff.results(momentum + own.threat if wish else momentum))
        result = found[wish.result] if wish else self._preferred(payoff, found)
        price = result.price + (spend.price if spend else 0)
        if wish and (wish.swift or price > momentum + own.threat):
            message = (
                f"The enemy has {momentum} Momentum and {own.threat} Threat, and no Swift Task."
            )
            raise InputError("bad-spend", "spend", message)
        spare = (fresh or 0) - max(0, price - payoff.bonus)
        return Aftermath(
            self._ended(choice, result.scene, spare), wound, result.words, spend, price
        )

    def _preferred(self, payoff: Payoff, found: list[Result]) -> Result:
        """The flight that ends nearest its best range, or else the most of the effect."""
        if payoff.task and payoff.task.entry.moves:
            best = self._best_zones(payoff.scene)
            return min(found, key=lambda result: abs(result.scene.zones - best))
        return next(result for result in found if result.scene == found[-1].scene)

    def _ended(self, choice: Choice, own: Scene, spare: int) -> Scene:
        """The crew's scene after the enemy's Turn, whose `spare` Momentum becomes Threat."""
        turns = own.turns - (choice.order.kind == "enemy")
        return end_turn(own)._replace(threat=own.threat + spare, turns=turns).turned()

    def placed(self, scene: Scene, wound: Wound | None, systems: Sequence[str]) -> Scene:
        """The crew's scene once the wound has struck these systems."""
        return wounded(scene, wound, systems, self.ours.ship.scale) if wound else scene

    def chances(self, choice: Choice) -> tuple[Counter[Scene], int]:
        """The ways to reach each of the crew's scenes, and their total."""
        stake = choice.stake
        ways = self.moves.outcomes(stake, ()) if stake.roll else Ways(0, (1,), 1)
        attack, own = stake.passed.attack, stake.passed.scene
        # An attack is three hits at most, each with a roll for its place.
        each = attack.ways * len(FACES) ** 3 if attack else 1
        scenes = Counter({self.settle(choice, None, None).scene: ways.failures * each})
        if attack is None:
            for fresh, count in enumerate(ways.passes):
                scenes[self.settle(choice, fresh, None).scene] += count
            return +scenes, ways.total
        struck = self._struck(attack, ways, stake.passed.bonus, own.target_shields)
        for (wound, spare), count in struck.items():
            scene, share = (
                self._ended(choice, own, spare),
                count * len(FACES) ** (3 - len(wound.breaches)),
            )
            for systems in product(self._places, repeat=len(wound.breaches)):
                scenes[self.placed(scene, wound, systems)] += share * prod(
                    map(self._places.__getitem__, systems)
                )
        return +scenes, ways.total * each

    def _strikes(
        self, attack: Attack, ways: Ways, bonus: int, shields: int
    ) -> Counter[tuple[Wound, int]]:
        """The ways to each wound, with the Momentum that is left over to become Threat."""
        struck: Counter[tuple[Wound, int]] = Counter()
        for (fresh, passes), (shown, count) in product(
            enumerate(ways.passes), attack.challenges().items()
        ):
            spend = _hardest(attack, shown, shields, fresh + bonus)
            wound = attack.wound(shown, spend, shields, whole=False)
            struck[wound, fresh - max(0, spend.price - bonus)] += passes * count
        return +struck
