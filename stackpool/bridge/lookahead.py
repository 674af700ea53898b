"""Advice for a whole fight, which is too long to solve exactly.

This is a search one Task deep, with a heuristic evaluation. Each choice is followed through its
dice and spends, and the standing that it leads to is given a rating, in points of damage:

    − the damage that it will take to disable the enemy
    + the damage that the crew can still do this Round, from an exact plan with fewer options
    + what will last: Power, Momentum, working systems, and a good range
    + a rate × (the crew's own Shields, less the fire still to come)

The rate is the damage that the enemy can still take, over the damage that the crew's ship can. So a
crew that is behind guards its ship, and one that is ahead presses on.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from itertools import accumulate, chain, product
from operator import mul

from stackpool.bridge.breaches import conditions
from stackpool.bridge.changes import changed
from stackpool.bridge.damage import Attack, Challenge, hit_odds
from stackpool.bridge.enemy import firepower, recoil
from stackpool.bridge.moves import Choice, Payoff, Wish, volleys
from stackpool.bridge.planner import POOLS, AlikeDice, Habit, Planner, Row, Sequel, Standing, exits
from stackpool.bridge.rules import INITIATIVES, VITAL_SYSTEMS
from stackpool.bridge.scenario import Duty, RoundGoal, Scenario
from stackpool.bridge.scene import BREACHED, COLLIDED, GUARDS, HULL, Fault, Scene, fewest_breaches
from stackpool.bridge.size import measure
from stackpool.bridge.turns import Order, RoundStage
from stackpool.solver.errors import InputError

# The weights of a rating are in points of damage, unless they say otherwise. They were tuned for
# the most wins in simulated fights against the enemies of results/bridge-defence/tuning.toml. The
# search was coarse: PATIENCE, DEFENCE and the two for Determination come from a handful of values
# each, at 750 to 1,000 fights a value, and were rounded by judgement. No record was kept of the
# values tried for the rest.

# One point of Shields, on either ship.
SHIELD = 0.6
# One Breach, on either ship.
BREACH = 4.0
# More for the Breach that leaves the enemy Damaged, since its Tasks are then harder.
DAMAGING = 3.0
# More for the Breach that disables it.
WINNING = 6.0
# The percentage of planned damage that still counts after each Turn, since the enemy acts too.
PATIENCE = 80
# Each point of Power up to POWER_NEEDED.
POWER = 0.15
# More for each point of Power up to twice POWER_NEEDED.
SPARE_POWER = 0.1
# About the Power that a crew spends in a Round.
POWER_NEEDED = 6
# Each point of Momentum in the pool, beyond what this Round's plan does with it.
MOMENTUM = 0.25
# Each point of the Gamemaster's Threat, as a loss to the ship's defence.
THREAT = 0.5
# The number of plain shots that the crew is expected to fire after this Round.
LATER_SHOTS = 2.5
# The number of Rounds of the enemy's fire that are expected after this one.
LATER_ROUNDS = 0.4
# An engineer who has yet to act, and so can still regenerate the Shields after the next hit.
WAITING = 2.0
# The share of the enemy's expected fire that counts, since the fight may end before it comes.
INCOMING = 0.4
# The rate for defence, as a plain factor, when both ships can take the same damage.
DEFENCE = 0.5
# What a second Task must gain to be worth a point of Determination.
SECOND_TASK = 3.0
# What the Determination die must gain.
DETERMINATION_DIE = 0.5
# A won fight. This is not tuned: it only has to outweigh all the rest.
VICTORY = 1000

# What the plan for the rest of the Round may use. It takes the first set that is small enough.
_PLANNED_ENTRIES = (
    {"fire-weapon", "direct", "attack-pattern", "scan-for-weakness", "rally", "assist"},
    {"fire-weapon", "direct", "attack-pattern", "scan-for-weakness"},
    {"fire-weapon", "direct"},
    {"fire-weapon"},
    set[str](),
)
# The next three trade the quality of that plan for the speed of advice, and are judgements.
# Its largest size, in the units of size.py.
_PLANNED_SIZE = 40_000
# The most Momentum in hand that it plans for. More is seldom there.
_PLANNED_MOMENTUM = 8
# The most Threat that it plans to add.
_PLANNED_THREAT = 3
# Rows hold whole numbers, so a rating is kept in hundredths of a point.
_CENTS = 100


class _Discounting(Planner):
    """A planner that discounts damage by PATIENCE for each Turn that comes before it."""

    def _row(self, stage: RoundStage, scene: Scene) -> Row:
        row = super()._row(stage, scene)
        return row if stage.acting is not None else tuple(v // 100 * PATIENCE for v in row)

    def _alike_challenges(self, attack: Attack, shields: int, room: int) -> AlikeDice:
        """Effects make too many results to weigh each, so such a hit counts as its mean."""
        groups = super()._alike_challenges(attack, shields, room)
        if not attack.reads_effects:
            return groups

        def mean(momentum: int) -> int:
            best = (n * max(g for price, g, _ in blows if price <= momentum) for n, blows in groups)
            return sum(best) // attack.ways

        return [(attack.ways, [(price, mean(price), 0) for price in range(_PLANNED_MOMENTUM + 1)])]

    def _unit(self) -> int:
        return 10**9  # It need not be exact.


def _passive(scenario: Scenario, entries: Collection[str] | None = None) -> Scenario:
    """The scenario as a Round for damage, with an idle enemy and only these entries on menus."""
    changes: dict[str, object] = {"goal": "damage", "target.crew": None}
    for officer in scenario.officers:
        menu = [entry.id for entry in officer.fight_menu if entries is None or entry.id in entries]
        changes[f"officers.{officer.name}.menu"] = menu
    return changed(scenario, changes)


@lru_cache(maxsize=1 << 12)
def _plain_faults(faults: tuple[Fault, ...], scale: int, impacts: bool) -> tuple[Fault, ...]:
    """The fewest Breaches that leave each system in the same state, so that answers are shared.

    Without `impacts`, every system is taken to have been restored.
    """
    fewest = fewest_breaches(scale)
    plain = (
        Fault(f.system, fewest[f.state(scale)], disrupted=f.disrupted and impacts) for f in faults
    )
    return tuple(fault for fault in plain if fault.breaches or fault.disrupted)


class Lookahead(Planner):
    """A planner whose rows hold ratings. They only compare the choices of one decision."""

    # Whether the plan for the rest of the Round sees the systems that await a Restore.
    plans_restores = True

    def __init__(self, scenario: Scenario, habit: Habit | None = None) -> None:
        super().__init__(scenario, RoundGoal("win"), habit)
        self._rate, self._allowance = 1.0, scenario.scene.threat
        self._engineers = [
            n for n, o in enumerate(scenario.officers) if any(e.raises == "shields" for e in o.menu)
        ]
        self._sequel = lru_cache(maxsize=0)(self._best_sequel)  # It depends on the rate.
        self._advised = lru_cache(maxsize=1 << 12)(self._advise)
        self._progress = cache(self._mean_progress)
        self._hinders = cache(self._hinders_plan)
        self._fire = cache(self._best_fire)
        self._planned = lru_cache(maxsize=1 << 16)(self._damage_to_come)
        self._rated = lru_cache(maxsize=1 << 12)(self._rating)

    def verdict(self, stage: RoundStage, scene: Scene) -> int | None:
        """1 if the fight is won, 0 if it is lost, and None while it goes on."""
        if scene.is_lost(self.scenario.ship.scale):
            return 0
        if scene.level(COLLIDED):  # A rammer takes its share, even of the ram that wins.
            return None
        return 1 if scene.other.is_lost(self.scenario.target.scale) else None

    def resume(self, standing: Standing) -> Standing:
        """The table may want a second Task where the advice does not, so nothing is skipped."""
        stage = standing.stage
        own = self.crew.stage(stage.duties, stage.acting, stage.swift, stage.turn)
        return standing._replace(stage=own)

    def choose(self, standing: Standing) -> Choice | None:
        """The advice, or what the enemy does. It is None at the end of a Round, or of the fight."""
        return self._advised(standing) if self.verdict(*standing[:2]) is None else None

    def _advise(self, standing: Standing) -> Choice | None:
        stage, scene, pool = standing
        forced, orders = self.open_orders(stage, scene)
        self._set_rate(scene)
        if forced is None:
            return self._pick(orders, standing) if orders else None
        for keep in self._open(orders, standing):
            kept = self._row(keep.order.then, scene)[pool - keep.stake.momentum]
            if kept > self._row(stage, scene)[pool]:
                return keep
        return forced

    def _open(self, orders: Sequence[Order], standing: Standing) -> list[Choice]:
        stakes = ((o, stake) for o in orders for stake in self.moves.stakes(o, standing.scene))
        return [Choice(order, stake) for order, stake in stakes if stake.momentum <= standing.pool]

    def _pick(self, orders: Sequence[Order], standing: Standing) -> Choice:
        """The choice with the best mean rating, less the worth of any Determination used."""
        settled = cache(self._settled_row)

        def worth(choice: Choice) -> float:
            order, stake = choice
            pool = standing.pool - stake.momentum
            if stake.roll is None:
                return settled(stake.passed, order.then, None)[pool]
            failures, passes, total = self.moves.outcomes(stake, order.helpers)
            failed = settled(stake.failed, order.then, None)[pool]
            passed = settled(stake.passed, order.then, order.hurried)[pool:]
            passed += passed[-1:] * (len(passes) - len(passed))
            return float(failures * failed + sum(map(mul, passes, passed))) / total

        def net_worth(choice: Choice) -> float:
            order = choice.order
            cost = SECOND_TASK * order.is_determination_task
            return worth(choice) - _CENTS * (cost + DETERMINATION_DIE * order.determination_die)

        choices = self._open(orders, standing)
        return max(self.habit(choices) if self.habit else choices, key=net_worth)

    def settle(
        self,
        choice: Choice,
        pool: int,
        fresh: int | None,
        shown: Challenge | None = None,
        wish: Wish | None = None,
    ) -> Sequel:
        self._set_rate(choice.stake.scene)
        return super().settle(choice, pool, fresh, shown, wish)

    def _settled_row(self, payoff: Payoff, then: RoundStage, hurried: RoundStage | None) -> Row:
        """A payoff's rating by the Momentum in hand. A hit is rated by its mean progress."""
        attack, gains, rows = payoff.attack, [0], []
        found = payoff.results(_PLANNED_MOMENTUM)
        if attack:
            hull = payoff.scene.other.fault(HULL)
            gains = self._progress(attack, payoff.scene.target_shields, hull.breaches)
        for (stage, fee), (price, scene, _) in product(exits(then, hurried), found):
            row = self._row(stage, stage.needs.trim(scene))
            for spent, gain in enumerate(gains):
                paid = self._paying(price + fee + spent, payoff.bonus, row, _PLANNED_MOMENTUM + 1)
                rows.append([gain + value for value in paid])
        return tuple(map(max, rows[0], *rows))

    def _milestones(self, breaches: int) -> float:
        """The worth of leaving the enemy Damaged, or disabled, beyond that of its Breaches."""
        scale = self.scenario.target.scale
        if breaches >= scale:
            return DAMAGING + WINNING
        return DAMAGING if 2 * breaches >= scale else 0

    def _endurance(self, scene: Scene) -> float:
        """About how much damage it takes to put the enemy out of the fight."""
        breaches = scene.other.fault(HULL).breaches
        rest = SHIELD * scene.target_shields + BREACH * (self.scenario.target.scale - breaches)
        return rest + DAMAGING + WINNING - self._milestones(breaches)

    def _mean_progress(self, attack: Attack, shields: int, breaches: int) -> list[int]:
        """A hit's mean damage and milestones, with 0, 1, 2... Momentum spent on it."""
        gains, passed = [0.0] * (_PLANNED_MOMENTUM + 1), self._milestones(breaches)

        @cache
        def progress(*hits: int) -> float:
            harm = attack.harm(list(hits), shields)
            return harm.damage + self._milestones(breaches + harm.breaches) - passed

        for shown, ways in attack.challenges().items():
            most = [0.0] * len(gains)
            for spend, hits in volleys(attack, shown, _PLANNED_MOMENTUM):
                price = spend.price
                most[price] = max(most[price], progress(*hits))
            for price, gain in enumerate(accumulate(most, max)):
                gains[price] += gain * ways / attack.ways
        return [round(_CENTS * gain) for gain in gains]

    def _set_rate(self, scene: Scene) -> None:
        """Set what a point of defence is worth against a point of damage, for one decision."""
        faces, scale = self.scenario.rules.hit_locations, self.scenario.ship.scale
        to_lose = min(
            (scale + 1 - scene.fault(system).breaches) * len(faces) / max(1, faces.count(system))
            for system in VITAL_SYSTEMS
        )
        self._rate = DEFENCE * self._endurance(scene) / (SHIELD * scene.shields + BREACH * to_lose)

    def _row(self, stage: RoundStage, scene: Scene) -> Row:
        if scene.other.is_lost(self.scenario.target.scale):
            # Nothing but the Momentum that is kept tells one win from another.
            return tuple(round(_CENTS * (VICTORY + MOMENTUM * pool)) for pool in POOLS)
        offence, defence, plain = self._rated(scene)
        if scene.other.turns and any(not stage.duties[n].turn_taken for n in self._engineers):
            defence += WAITING
        base = round(_CENTS * (offence + self._rate * defence))
        return tuple(base + value for value in self._planned(stage, plain))

    def _rating(self, scene: Scene) -> tuple[float, float, Scene]:
        """The scene's worth for attack, its worth for defence, and its `_as_planned` form."""
        enemy, scale, turns = scene.other, self.scenario.ship.scale, self.scenario.target.turns
        idle = Scene(zones=scene.zones, faults=_plain_faults(scene.faults, scale, impacts=False))
        power = scene.power - sum(c.cell.power_each_round for c in conditions(idle.faults, scale))
        offence = (
            LATER_SHOTS * self._fire(idle, False)
            - self._endurance(scene)
            + POWER * min(power, POWER_NEEDED)
            + SPARE_POWER * min(power, 2 * POWER_NEEDED)
        )

        def fire(*guards: str) -> float:
            effects = frozenset(effect for effect in scene.effects if effect[0] in guards)
            ours = idle._replace(effects=effects, enemy=Scene(faults=enemy.faults))
            return self._fire(ours, True)

        # Modulation lasts for about one shot, and Evasive Action for the rest of the Round.
        incoming = (
            (enemy.turns - 1) * fire("evasive-action") + fire(*GUARDS)
            if enemy.turns
            else fire("modulate-shields") - fire()
        )
        incoming += LATER_ROUNDS * (turns - enemy.level(BREACHED)) * fire()
        defence = SHIELD * scene.shields - INCOMING * incoming - THREAT * enemy.threat
        if scene.level(COLLIDED):  # Unlike the enemy's fire, this is sure to come.
            share = hit_odds(recoil(self.scenario, scene), scene.shields)
            defence -= SHIELD * float(scene.shields - share.expected_shields)
            defence -= BREACH * float(share.expected_breaches)
        planned = self._as_planned(scene._replace(threat=min(scene.threat, _PLANNED_THREAT)))
        return offence, defence - len(idle.faults), planned

    def _as_planned(self, scene: Scene) -> Scene:
        """The scene with only what the plan for the rest of the Round can read."""
        unread = BREACHED, COLLIDED, "modulate-shields"
        effects = frozenset(effect for effect in scene.effects if effect[0] not in unread)
        faults = _plain_faults(scene.faults, self.scenario.ship.scale, self.plans_restores)
        faults = tuple(filter(self._hinders, faults))
        return Scene(
            scene.threat, scene.power, min(1, scene.shields), 0, scene.zones, effects, faults
        )

    def _hinders_plan(self, fault: Fault) -> bool:
        """Whether the fault bars a Task that the plan may use, or makes one harder."""
        scene, tasks = Scene(faults=(fault,)), chain(*self._plan.crew.rolled)
        return any(p.barred or p.harder for task in tasks for _, p in task.penalties(scene))

    def _best_fire(self, scene: Scene, incoming: bool) -> float:
        """The mean damage of the best plain shot that one side has, with a die bought."""
        assert self.enemy is not None
        if incoming:  # Most of its shots are not the first of their Round.
            scene, shots = scene.turned().with_effect("tactical"), self.enemy.shots
        else:
            armed = (task for task in chain(*self.crew.rolled) if task.weapon)
            # A torpedo needs Threat, of which the crew may have none to add.
            shots = [t for t in armed if not t.extra_power and t.threat <= self._allowance]
        ready = scene._replace(power=1)
        return max((firepower(t, scene, 1) for t in shots if not t.obstacle(ready)), default=0)

    @cached_property
    def _plan(self) -> Planner:
        """The planner for the rest of the Round, with as many entries as its size allows."""
        for entries in _PLANNED_ENTRIES:
            planner = _Discounting(_passive(self.scenario, entries), RoundGoal("damage"))
            planner.moves.most_momentum = _PLANNED_MOMENTUM
            duties = tuple(Duty(determination=d.determination) for d in self.scenario.duties)
            scene = Scene(min(self._allowance, _PLANNED_THREAT), 2 * POWER_NEEDED)
            start = planner.standing(planner.crew.stage(duties), scene, 0)
            with suppress(InputError):
                measure(planner, [start], _PLANNED_SIZE)
                break
        return planner

    def _in_plan(self, stage: RoundStage, scene: Scene, pool: int = 0) -> Standing:
        planned = self._plan.crew.stage(stage.duties, stage.acting, stage.swift)
        return self._plan.standing(planned, scene, pool)

    def _damage_to_come(self, stage: RoundStage, scene: Scene) -> Row:
        """For each pool, the rating of the Round's planned damage and of that Momentum."""
        row = self._plan._row(*self._in_plan(stage, scene)[:2])
        weight = 1 / self._plan.unit
        if INITIATIVES[stage.turn] == "kept" and stage.acting is None:
            weight *= 100 / PATIENCE
        return tuple(
            round(_CENTS * (weight * value + MOMENTUM * pool)) for pool, value in enumerate(row)
        )


class RoundByRound(Lookahead):
    """A simpler way to play, which the study of defence sets against the advice.

    The crew follows the exact plan for each Round's damage, or its best within a habit. That plan
    takes the enemy to be idle, and every system to have been restored.
    """

    plans_restores = False  # With them, the exact plan is too slow to follow for a whole study.

    def __init__(self, scenario: Scenario, habit: Habit | None = None) -> None:
        super().__init__(scenario, habit)
        self.goal = self.moves.goal = RoundGoal("damage")
        self._point, self._never = self._plan.unit, self._plan._never

    @cached_property
    def _plan(self) -> Planner:
        return Planner(_passive(self.scenario), RoundGoal("damage"), self.habit)

    def _row(self, stage: RoundStage, scene: Scene) -> Row:
        return self._plan._row(*self._in_plan(stage, self._as_planned(scene))[:2])

    def _pick(self, orders: Sequence[Order], standing: Standing) -> Choice:
        """The plan's best choice that is open. With nothing left to gain, the crew passes."""

        def terms(choice: Choice) -> object:
            order, stake = choice
            task = order.task and (order.task.officer.name, order.task.name)
            who = order.officer.name, order.ally and order.ally.name
            return who, task, order.determination_die, stake.bought, stake.threat

        real = {terms(choice): choice for choice in self._open(orders, standing)}
        planned = self._in_plan(standing.stage, self._as_planned(standing.scene), standing.pool)
        worth = {c: value for c, value in self._plan.worth(planned) if terms(c) in real}
        allowed = self.habit(list(worth)) if self.habit and worth else worth
        best = max(allowed, key=worth.__getitem__, default=None)
        return real[terms(best)] if best and worth[best] else next(iter(real.values()))
