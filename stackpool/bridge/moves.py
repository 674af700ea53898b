"""What it costs to carry out an order in a scene, and what each result of the dice leads to.

One step of play goes through these, in turn:

- A stake: the dice that are bought, and how they are paid for. With its order, it is a choice.
- A payoff: the scene once the roll has passed or failed, before its Momentum is spent.
- A result, or for an attack a blow: one way to spend that Momentum.

This module lists the options at each point, and planner.py chooses among them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from operator import ge
from typing import NamedTuple

from stackpool.bridge.catalogue import ENTRIES
from stackpool.bridge.damage import Attack, Challenge, Harm, Spend, Wound
from stackpool.bridge.dice import Pair, Roll, Ways, outcomes
from stackpool.bridge.effects import Result, begin_turn, results, to_restore, wounded
from stackpool.bridge.relevance import Relevance
from stackpool.bridge.rules import FULL_POOL, INITIATIVE_PRICE, MOST_DICE
from stackpool.bridge.scenario import Officer, RoundGoal, Scenario
from stackpool.bridge.scene import HULL, Fault, Scene
from stackpool.bridge.tasks import Difficulty, Task, difficulty
from stackpool.bridge.turns import Order

_ANY_THREAT = 100  # This is more Threat than any one Task can cost.


@dataclass(frozen=True, eq=False)
class Payoff:
    """What follows a roll, before its Momentum is spent. Equal payoffs are one object.

    `task` is None if the roll failed outright. `attack` is None unless its damage can matter.
    """

    task: Task | None
    scene: Scene
    bonus: int = 0
    attack: Attack | None = None
    may_spend: bool = True

    def results(self, momentum: int) -> Iterator[Result]:
        if self.task is None:
            return iter([Result(0, self.scene)])
        return results(self.task, self.scene, momentum * self.may_spend)


@dataclass(frozen=True, eq=False)
class Stake:
    """The dice bought for an order, and the pool Momentum and Threat that it all costs.

    `scene` is as the roll finds it, after any Restore. `roll` is None for an order with no roll.
    """

    failed: Payoff
    passed: Payoff
    scene: Scene
    bought: int = 0
    momentum: int = 0
    threat: int = 0
    difficulty: Difficulty | None = None
    roll: Roll | None = None
    restores: Fault | None = None


class Choice(NamedTuple):
    order: Order
    stake: Stake

    @property
    def entry(self) -> str:
        """The id of what is rolled or done: for a Direct, the ordered Task."""
        task = self.order.task
        idle = {"keep": "keep-initiative", "ready": "ready"}.get(self.order.kind, "pass")
        return task.entry.id if task else "assist" if self.order.ally else idle

    @property
    def bought(self) -> int:
        return self.stake.bought

    @property
    def serves_goal(self) -> bool:
        """Whether its Task can itself score for the goal, as against preparing for one."""
        task = self.order.task
        return task is not None and self.order.then.crew.goal.served_by(task.entry)


class Blow(NamedTuple):
    """One way to spend Momentum on an attack. `gain` is the damage or Breaches that it scores."""

    price: int
    gain: int
    wound: Wound
    spend: Spend

    def is_beaten(self, gain: int, shields: int) -> bool:
        return gain >= self.gain and shields <= self.wound.shields


class Wish(NamedTuple):
    """How the table spent a roll's Momentum. `result` is a place in the Task's results."""

    spend: Spend = Spend()
    result: int = 0
    swift: bool = False


class Moves:
    """The options at each point of a step, for one scenario and goal.

    Each answer is asked for many times, so all are cached. A fight has no end to its scenes, and so
    keeps only the latest. `followed` is whether the target's Power and Breaches are kept track of,
    and not just its Shields.
    """

    def __init__(self, scenario: Scenario, goal: RoundGoal) -> None:
        self.scenario, self.goal = scenario, goal
        self.most_momentum = _most_momentum(scenario)
        self.followed = scenario.scene.enemy is not None
        # A harder hit never hurts, unless it changes what an enemy does next.
        self._prunes = scenario.target.crew is None or goal.kind == "win"
        remember = lru_cache(maxsize=1 << 13 if goal.kind == "win" else None)
        self._payoff = remember(Payoff)
        self._stakes = remember(self._find_stakes)
        self._ways = cache(outcomes)
        self.outcomes = remember(self._outcomes)
        self.results = remember(self._results)
        self.blows = remember(self._blows)
        self.wounds = cache(self._wounds)
        self.trim = remember(Relevance.trim)

    def stakes(self, order: Order, scene: Scene, any_threat: bool = False) -> tuple[Stake, ...]:
        """Cheapest first, and none if the order cannot be given.

        With `any_threat`, the crew may add more than its allowance.
        """
        if order.kind == "keep":
            kept = self._payoff(None, scene)
            return (Stake(kept, kept, scene, momentum=INITIATIVE_PRICE),)
        opener = order.officer if order.opens_turn else None
        purse = _ANY_THREAT if any_threat else scene.threat
        die = order.determination_die
        return self._stakes(order.task, opener, order.restores, order.swift, die, scene, purse)

    def _find_stakes(
        self,
        task: Task | None,
        opener: Officer | None,
        named: str | None,
        swift: bool,
        die: bool,
        scene: Scene,
        purse: int,
    ) -> tuple[Stake, ...]:
        rules = self.scenario.rules
        restores = to_restore(scene, opener, task, named) if opener else None
        scene = begin_turn(scene, opener, rules, task, named) if opener else scene
        if task and (task.obstacle(scene) or task.threat > purse):
            return ()
        if task is None or not task.entry.rolled:
            done = self._payoff(task, scene)
            return (Stake(done, done, scene, restores=restores),)
        rating = difficulty(task, scene, swift)
        tracked = self.goal.entry is None or scene.target_shields or self.followed

        def after_roll(threat: int) -> tuple[Payoff, Scene]:
            """With this much Threat added, the payoff of a failure and the scene after a pass."""
            staked = scene._replace(threat=max(0, scene.threat - threat))
            if threat and scene.enemy and not scene.is_enemy:
                fed = scene.enemy._replace(threat=scene.enemy.threat + threat)
                staked = staked._replace(enemy=fed)
            at_cost, lost = task if task.entry.at_cost else None, task.paid(staked, passed=False)
            return self._payoff(at_cost, lost, may_spend=rules.spend_at_cost), task.paid(staked)

        stakes, prices, bare_roll = [], rules.prices(die), task.roll(scene, rating.value, 0, die)
        most_in_threat = min(prices[-1], purse - task.threat)
        endings = [after_roll(task.threat + in_threat) for in_threat in range(most_in_threat + 1)]
        for bought, price in enumerate(prices):
            roll = bare_roll._replace(dice=bare_roll.dice + bought)
            attack = task.attack(scene, bought) if tracked else None
            for in_threat, (failed, won) in enumerate(endings[: price + 1]):
                momentum, threat = price - in_threat, in_threat + task.threat
                passed = self._payoff(task, won, rating.bonus, attack)
                stakes.append(
                    Stake(failed, passed, scene, bought, momentum, threat, rating, roll, restores)
                )
        return tuple(sorted(stakes, key=lambda stake: (stake.threat, stake.bought)))

    def _outcomes(self, stake: Stake, helpers: tuple[Pair, ...]) -> Ways:
        return self._ways(helped(stake, helpers))

    def _results(self, payoff: Payoff, needs: Relevance) -> tuple[Result, ...]:
        """The cheapest way to each scene that the remaining Tasks can tell apart."""
        distinct: dict[Scene, Result] = {}
        for result in payoff.results(self.most_momentum):
            scene = self.trim(needs, result.scene)
            if scene in distinct:
                break  # More of the same gain cannot be used.
            distinct[scene] = Result(result.price, scene, result.words)
        found = tuple(distinct.values())
        return found if len(found) > 1 else (found[0]._replace(words=""),)

    def _blows(self, attack: Attack, shown: Challenge, shields: int) -> list[Blow]:
        """The blows that these dice allow, cheapest first, less any that an earlier one matches."""
        kept: list[Blow] = []
        if not self._prunes:
            cheapest: dict[tuple[int, Wound], Blow] = {}
            for spend in attack.spends(self.most_momentum):
                blow = self.blow(attack, shown, spend, shields)
                cheapest.setdefault((blow.gain, blow.wound), blow)
            return list(cheapest.values())
        for spend, hits in volleys(attack, shown, self.most_momentum):
            harm = attack.harm(hits, shields)
            gain, left = self.gain(harm), harm.shields
            if not any(b.gain >= gain and b.wound.shields <= left for b in reversed(kept)):
                if kept and kept[-1].price == spend.price and kept[-1].is_beaten(gain, left):
                    kept.pop()
                kept.append(self.blow(attack, shown, spend, shields))
        return kept

    def blow(self, attack: Attack, shown: Challenge, spend: Spend, shields: int) -> Blow:
        harm = attack.strike(shown, spend, shields)
        wound = (
            attack.wound(shown, spend, shields, whole=True)
            if self.followed
            else Wound(harm.shields)
        )
        return Blow(spend.price, self.gain(harm), wound, spend)

    def _wounds(self, attack: Attack, shields: int) -> tuple[Wound, ...]:
        """Every wound that the attack may make, over all its dice and spends."""
        if not self.followed:
            return tuple(map(Wound, range(shields + 1)))
        dice = attack.challenges()
        if attack.rules.spends_after_dice:
            blows = [blow for shown in dice for blow in self.blows(attack, shown, shields)]
        else:
            spends = attack.spends(self.most_momentum)
            blows = [self.blow(attack, shown, spend, shields) for spend in spends for shown in dice]
        return tuple(sorted({blow.wound for blow in blows}))

    def after_attack(self, payoff: Payoff, needs: Relevance, wound: Wound) -> Scene:
        """The crew's scene once its attack has made this wound, trimmed to `needs`."""
        if self.followed:
            scene = next(payoff.results(0)).scene
            hit = wounded(scene.turned(), wound, [HULL], self.scenario.target.scale)
            return self.trim(needs, hit.turned())
        [result] = self.results(payoff, needs)
        if wound.shields >= result.scene.target_shields:
            return result.scene
        return result.scene._replace(target_shields=wound.shields)

    def gain(self, harm: Harm) -> int:
        if self.goal.kind == "damage":
            return harm.damage
        return harm.breaches if self.followed or self.goal.kind == "breaches" else 0


@lru_cache(maxsize=1 << 14)
def volleys(attack: Attack, shown: Challenge, momentum: int) -> list[tuple[Spend, list[int]]]:
    """Each spend of at most `momentum` on these dice, with the net damage of each of its hits.

    A spend is left out if another of the same price does as much with every hit. The answers are
    shared by all planners, since a fight makes a new one whenever the table corrects something.
    """
    found = []
    spends = attack.spends(momentum)
    for _, alike in groupby(spends, key=lambda spend: (spend.price, spend.devastating)):
        rivals = [(spend, attack.hits(shown, spend)) for spend in alike]
        kept: list[tuple[Spend, list[int]]] = []
        for spend, hits in sorted(rivals, key=lambda rival: -sum(rival[1])):
            if not any(all(map(ge, better, hits)) for _, better in kept):
                kept.append((spend, hits))
        found += kept
    return found


def _most_momentum(scenario: Scenario) -> int:
    """No roll leaves more to spend: a full pool, bonus points, and two from every die."""
    assisting = {ENTRIES["assist"], ENTRIES["direct"]}
    helpers = sum(not assisting.isdisjoint(officer.menu) for officer in scenario.officers)
    helpers += max(len(duty.helpers) for duty in scenario.duties)
    bonus = 1 + max((weapon.qualities.versatile for weapon in scenario.weapons), default=0)
    return FULL_POOL + bonus + 2 * (MOST_DICE + 1 + helpers)


def helped(stake: Stake, helpers: tuple[Pair, ...]) -> Roll:
    """The stake's roll, with these helpers' dice added."""
    assert stake.roll is not None
    return stake.roll._replace(assists=stake.roll.assists + helpers)
