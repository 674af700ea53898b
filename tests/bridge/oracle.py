"""A Round solved the slow way: whole states, one pool at a time, every spend, plain fractions.

It shares with the planner the rules of a single Task and the table of Breaches, and nothing about
Turns, the search, the enemy's policy or how a hit is placed.
"""

import random
from collections import Counter
from fractions import Fraction
from functools import cache

from bridge.support import PHASERS, TORPEDOES, officer

from stackpool.bridge.breaches import TABLE
from stackpool.bridge.catalogue import ENTRIES
from stackpool.bridge.damage import hit_odds
from stackpool.bridge.dice import outcomes, roll_odds
from stackpool.bridge.effects import begin_turn, end_turn, results
from stackpool.bridge.enemy import Enemy
from stackpool.bridge.rules import Rules
from stackpool.bridge.scene import Fault, Scene
from stackpool.bridge.tasks import Task, difficulty, variants


def solve(scenario):
    officers, rules, goal = scenario.officers, scenario.rules, scenario.goal
    menus = [{entry.id for entry in each.menu} for each in officers]
    tasks = [
        [task for entry in each.menu for task in variants(scenario, each, entry)]
        for each in officers
    ]

    def put(duties, who, **changes):
        return (*duties[:who], duties[who]._replace(**changes), *duties[who + 1 :])

    def use_task(duties, who):
        return put(duties, who, tasks_used=duties[who].tasks_used + 1)

    crewed, scale = scenario.target.crew is not None, scenario.target.scale
    enemy = PlainEnemy(scenario) if crewed else None

    def over(scene):
        """The score, if the Round has ended early."""
        hull = scene.enemy.faults[0].breaches if scene.enemy else 0
        if goal.kind == "disable" and hull >= scale:
            return 1
        vital = [
            f.breaches for f in scene.faults if f.system in ("engines", "structure", "weapons")
        ]
        lost = crewed and max(vital, default=0) > scenario.ship.scale
        breached = goal.kind == "no-breach" and scene.level("breached")
        destroyed = goal.kind in ("damage", "breaches") and hull > scale
        return 0 if lost or breached or destroyed else None

    def mean(scenes, go_on):
        return sum(p * (go_on(s) if over(s) is None else over(s)) for s, p in scenes.items())

    def free(duties):
        return [who for who, d in enumerate(duties) if not d.turn_taken and d.tasks_used < 2]

    @cache
    def between(duties, scene, pool):
        """After one of the crew's Turns."""
        scene = end_turn(scene)
        if not (crewed and scene.enemy.turns):
            return next_officer(duties, scene, pool)
        best = mean(enemy.turn(scene.without("kept")), lambda s: next_officer(duties, s, pool))
        if pool >= 2 and free(duties) and not scene.level("kept"):
            best = max(best, next_officer(duties, scene.with_effect("kept"), pool - 2))
        return best

    @cache
    def next_officer(duties, scene, pool):
        if not free(duties):
            if crewed and scene.enemy.turns:
                return between(duties, scene, pool)
            return int(goal.kind == "no-breach")
        return max(
            act(put(duties, who, turn_taken=True), scene, pool, who, True, 0)
            for who in free(duties)
        )

    @cache
    def onward(duties, scene, pool, who, first):
        best, duty = between(duties, scene, pool), duties[who]
        if first and duty.tasks_used < 2 and duty.determination:
            paid = put(duties, who, determination=duty.determination - 1)
            best = max(best, act(paid, scene, pool, who, False, 0))
        return best

    @cache
    def act(duties, scene, pool, who, first, swift):
        def begun(task=None):
            return begin_turn(scene, officers[who], rules, task) if first else scene

        duties = use_task(duties, who)
        values = [between(duties, begun(), pool)] if crewed else [0]
        for ally, duty in enumerate(duties):
            if ally != who and first and "assist" in menus[who]:
                helped = put(duties, ally, helpers=(*duty.helpers, who))
                values.append(between(helped, begun(), pool))
            may_direct = "direct" in menus[who] and not duties[who].direct_used
            if ally != who and may_direct and duty.tasks_used < 2 and officers[ally].on_bridge:
                ordered = use_task(put(duties, who, direct_used=True), ally)
                for task in tasks[ally]:
                    values += attempts(ordered, begun(task), pool, who, ally, task, first, swift)
        for task in tasks[who]:
            values += attempts(duties, begun(task), pool, who, who, task, first, swift)
        if "launch-probe" in menus[who]:
            values.append(onward(duties, begun().with_effect("launch-probe"), pool, who, first))
        return max(values)

    def attempts(duties, scene, pool, who, leader, task, first, swift):
        if not task.entry.rolled or task.obstacle(scene):
            return
        rating, duty = difficulty(task, scene, swift), duties[leader]
        helpers = [task.assist_from(officers[helper]) for helper in duty.helpers]
        helpers += [task.direction_from(officers[who])] if leader != who else []
        may_swift = scenario.swift_task and first and leader == who and duty.tasks_used < 2
        for die in range(1 + bool(duty.determination)):
            after = put(duties, leader, helpers=(), determination=duty.determination - die)
            for bought, price in enumerate(rules.prices(die)):
                ways = outcomes(task.roll(scene, rating.value, bought, bool(die), tuple(helpers)))
                attack = task.attack(scene, bought)
                for threat in range(price + 1):
                    left, allowance = pool - price + threat, scene.threat - threat - task.threat
                    if left < 0 or allowance < 0:
                        continue
                    staked = scene._replace(threat=allowance)
                    if crewed:
                        threat_now = scene.enemy.threat + threat + task.threat
                        staked = staked._replace(enemy=scene.enemy._replace(threat=threat_now))
                    lost, turn = task.paid(staked, passed=False), (after, who, first)
                    if task.entry.at_cost:
                        budget = left * rules.spend_at_cost
                        failed = max(
                            spend(turn, r.scene, left, 0, r.price, False)
                            for r in results(task, lost, budget)
                        )
                    else:
                        failed = onward(after, lost, left, who, first)
                    total = ways.failures * failed
                    for fresh, count in enumerate(ways.passes):
                        hurry = may_swift and (rules.swift_from_pool or fresh + rating.bonus >= 2)
                        won = task.paid(staked), left + fresh, rating.bonus, hurry
                        total += count * passed(turn, task, attack, *won)
                    yield Fraction(total, ways.total)

    @cache
    def spend(turn, scene, momentum, bonus, price, hurry):
        duties, who, first = turn
        if over(scene) is not None:
            return over(scene)
        scenes = enemy.recoil(scene) if scene.level("collided") else {scene: 1}
        left = min(6, momentum, momentum + bonus - price)
        best = mean(scenes, lambda after: onward(duties, after, left, who, first))
        if hurry and price + 2 <= momentum + bonus:
            left = min(6, momentum, momentum + bonus - price - 2)
            best = max(best, mean(scenes, lambda after: act(duties, after, left, who, False, 1)))
        return best

    @cache
    def passed(turn, task, attack, scene, momentum, bonus, hurry):
        if task.entry is goal.entry:
            return 1
        found = list(results(task, scene, momentum + bonus))
        if attack is None:
            return max(spend(turn, r.scene, momentum, bonus, r.price, hurry) for r in found)

        def worth(shown, bought):
            harm = attack.strike(shown, bought, scene.target_shields)
            struck = found[0].scene._replace(target_shields=harm.shields)
            gain = getattr(harm, goal.kind, 0)
            if other := struck.enemy:
                before = other.faults[0].breaches
                hull = min(before + harm.breaches, scale + 1)
                gain = hull - before if goal.kind == "breaches" else gain
                drain = TABLE["hull"]["impact"].power_at_once * bool(harm.breaches)
                drain += shown.effects * attack.qualities.dampening
                other = other.without("modulate-shields") if harm.damage else other
                other = other._replace(
                    power=max(0, other.power - drain),
                    faults=(Fault("hull", hull),),
                    turns=other.turns * (hull < scale),
                )
                struck = struck._replace(enemy=other)
            return gain + spend(turn, struck, momentum, bonus, bought.price, hurry)

        spends, dice = list(attack.spends(momentum + bonus)), attack.challenges().items()
        if rules.spends_after_dice:
            total = sum(count * max(worth(shown, s) for s in spends) for shown, count in dice)
        else:
            total = max(sum(count * worth(shown, s) for shown, count in dice) for s in spends)
        return Fraction(total, attack.ways)

    return next_officer(scenario.duties, scenario.scene, scenario.situation.momentum)


class PlainEnemy:
    """The policy as docs/bridge-fight.md words it. Each call gives scenes with their chances."""

    def __init__(self, scenario):
        self.scenario, self.tasks = scenario, Enemy(scenario, scenario.goal).tasks
        self.turn = cache(self.turn)

    def task(self, name):
        return next(task for task in self.tasks if task.entry.id == name)

    def chance(self, task, own, bought=0):
        return roll_odds(task.roll(own, difficulty(task, own).value, bought)).p_success

    def damage(self, shot, own):
        return self.chance(shot, own) * hit_odds(shot.attack(own), 0).expected_damage

    def turn(self, scene):
        own, scenes = scene.turned(), Counter()
        shots = [t for t in self.tasks if t.weapon and not t.extra_power and not t.salvo]
        paid_for = [shot for shot in shots if shot.threat <= own.threat]
        best = max(paid_for or shots[:1], key=lambda t: self.damage(t, Scene(zones=t.weapon.range)))
        gap, spare = best.weapon.range - own.zones, own.power >= 2 and own.turns > 1
        ready = [shot for shot in paid_for if shot.power <= own.power]
        if (
            spare
            and own.shields == 0 < self.scenario.target.full_shields
            and not own.level("systems")
        ):
            task = self.task("regenerate-shields")
        elif spare and gap and not own.level("helm"):
            held = scene.level("tractor-beam") and not scene.zones
            task = self.task("break-free" if held else "impulse" if abs(gap) > 1 else "maneuver")
        elif ready:
            task = max(ready, key=lambda shot: self.damage(shot, own))
        else:
            task = self.task("power-management")
        own, bought = begin_turn(own, task.officer, self.scenario.rules), 0
        while bought < 2 and (1, 3)[bought] + task.threat <= own.threat and not task.entry.at_cost:
            if self.chance(task, own, bought) >= Fraction(2, 3):
                break
            bought += 1
        rating, attack = difficulty(task, own), task.attack(own, bought)
        ways = outcomes(task.roll(own, rating.value, bought))
        own = own._replace(threat=own.threat - (0, 1, 3)[bought] - task.threat, turns=own.turns - 1)
        failed = task.paid(own, passed=False)
        failed = failed._replace(power=failed.power + task.entry.at_cost)
        scenes[failed.turned()] += Fraction(ways.failures, ways.total)
        own = task.paid(own)
        for fresh, count in enumerate(ways.passes):
            chance = Fraction(count, ways.total)
            if attack:
                for after, p in self.strike(attack, own, fresh, rating.bonus).items():
                    scenes[after] += chance * p
                continue
            if task.entry.moves:
                step = max(-task.entry.moves, min(task.entry.moves, gap))
                after = own._replace(zones=own.zones + step, threat=own.threat + fresh)
            elif task.entry.id == "break-free":
                after = own._replace(
                    enemy=own.enemy.without("tractor-beam"), threat=own.threat + fresh
                )
            elif task.entry.at_cost:
                after = own._replace(power=own.power + 1 + fresh)
            else:
                full = (
                    self.scenario.target.full_shields if self.scenario.rules.shields_capped else 99
                )
                spent = min(fresh, (full - 1) // 2)
                after = own._replace(
                    shields=min(full, 2 + 2 * spent), threat=own.threat + fresh - spent
                )
            scenes[after.turned()] += chance
        return +scenes

    def recoil(self, scene):
        ram = Task(self.scenario, self.scenario.officers[0], ENTRIES["ramming-speed"])
        return self.strike(ram.recoil(scene), scene.without("collided").turned(), 0, 0)

    def strike(self, attack, own, fresh, bonus):
        scenes, places = Counter(), Counter(self.scenario.rules.hit_locations)
        for shown, count in attack.challenges().items():
            spends = attack.spends(fresh + bonus)
            spend = max(spends, key=lambda s: attack.strike(shown, s, own.target_shields)[1::-1])
            ours = own._replace(threat=own.threat + fresh - max(0, spend.price - bonus)).turned()
            ours = ours._replace(
                power=max(0, ours.power - shown.effects * attack.qualities.dampening)
            )
            states, extra = {ours: Fraction(count, attack.ways)}, attack.qualities.high_yield
            for net in filter(None, attack.hits(shown, spend)):
                before, states = states, Counter()
                for state, p in before.items():
                    state = state.without("modulate-shields")._replace(
                        shields=max(0, state.shields - net)
                    )
                    breaches = (net >= 5) + (state.shields == 0)
                    for system, faces in places.items():
                        states[
                            self.breach(state, system, breaches and breaches + extra, attack)
                        ] += p * faces / 20
                extra = extra and not breaches
            scenes.update(states)
        return scenes

    def breach(self, scene, system, count, attack):
        if not count:
            return scene
        scale = self.scenario.ship.scale
        if scene.fault(system).breaches > scale:
            system = TABLE[system]["destroyed"].later_hits or system
        old, impact = scene.fault(system), TABLE[system]["impact"]
        devastating = old.devastating or attack.qualities.devastating
        total = min(old.breaches + count, scale + 1)
        fault = Fault(system, total, devastating, False, old.eased, bool(impact.penalties))
        power = max(0, scene.power - impact.power_at_once)
        return scene.with_fault(fault).with_effect("breached")._replace(power=power)


THEMES = [
    ("damage", ["fire-weapon"], ["attack-pattern", "scan-for-weakness", "evasive-action"]),
    ("breaches", ["fire-weapon"], ["power-management", "impulse", "launch-probe"]),
    ("damage", ["ramming-speed"], ["plot-course", "maneuver", "warp", "scan-for-weakness"]),
    ("succeed transporters", ["transporters"], ["fire-weapon", "maneuver", "power-management"]),
    ("succeed damage-control", ["damage-control"], ["damage-report", "deploy-security"]),
    ("succeed modulate-shields", ["modulate-shields"], ["regenerate-shields", "damage-control"]),
    ("succeed sensor-sweep", ["sensor-sweep"], ["launch-probe", "chart-hazard"]),
    ("succeed scan-for-weakness", ["scan-for-weakness"], ["launch-probe", "impulse"]),
]


def random_scenario(seed, size=2):
    """A small Round in which Tasks bear on one another, under randomly changed rules."""
    rng = random.Random(seed)
    goal, [main], aids = THEMES[seed % len(THEMES)]

    def crewed(name, station, *menu):
        pair = f"{rng.randint(7, 11)}+{rng.randint(1, 4)}{rng.choice(['', 'f'])}"
        return officer(name, station, *menu, pair=pair, determination=int(rng.random() < 0.25))

    crew = [crewed("Main", ENTRIES[main].station, main, *rng.sample(aids, rng.randint(0, 1)))]
    for number in range(1, size):
        aid = rng.choice(aids)
        commands = rng.random() < 0.4
        menu = ["direct", rng.choice(["rally", aid])] if commands else [aid]
        menu += ["assist"] * (rng.random() < 0.5)
        crew.append(crewed(f"Aid {number}", "command" if commands else ENTRIES[aid].station, *menu))
    flags = [name for name, usual in vars(Rules()).items() if isinstance(usual, bool)]
    flags.remove("communications_repairs")  # Nobody here is at that station.
    effects = ["attack-pattern", "evasive-action", "scan-for-weakness", "plot-course"]
    qualities = ["Piercing 1", "Vicious 1", "Spread", "Versatile 1", "High Yield"]
    weapon = rng.choice([PHASERS, PHASERS, TORPEDOES]) | {"dice": 1}
    damaged = goal in ("succeed damage-control", "succeed modulate-shields")
    return {
        "goal": goal,
        "officers": crew,
        "ship": {"scale": 2 if damaged else 1},
        "weapons": [weapon | {"qualities": rng.sample(qualities, 2)}],
        "target": {"resistance": rng.randint(0, 3), "shields": rng.randint(0, 2)},
        "situation": {
            "momentum": rng.randint(0, 4),
            "threat": rng.choice([0, 0, 1, 3]) or int(weapon["type"] == "torpedo"),
            "power": rng.randint(1, 3),
            "range": rng.randint(0, 2),
            "effects": dict.fromkeys(rng.sample(effects, rng.randint(0, 2)), True),
            "damage": {"structure": rng.randint(1, 2), "engines": 1} if damaged else {},
        },
        "tasks": {
            main: {"modifier": rng.randint(0, 1)},
            "sensor-sweep": {"interference": 4, "avoids_hazard": True},
        },
        "rules": {name: not getattr(Rules(), name) for name in rng.sample(flags, 3)},
    }


FIGHTS = [
    ("no-breach", "evasive-action", ["modulate-shields", "regenerate-shields"]),
    ("disable", "fire-weapon", ["attack-pattern", "evasive-action", "power-management"]),
    ("no-breach", "fire-weapon", ["regenerate-shields", "maneuver", "evasive-action"]),
    ("breaches", "fire-weapon", ["damage-control", "scan-for-weakness"]),
    ("damage", "ramming-speed", ["modulate-shields", "plot-course"]),
    ("succeed regenerate-shields", "regenerate-shields", ["fire-weapon", "evasive-action"]),
]


def random_fight(seed):
    """A very small Round against an enemy that acts."""
    rng = random.Random(seed)
    goal, main, aids = FIGHTS[seed % len(FIGHTS)]
    aid, qualities = (
        rng.choice(aids),
        ["Piercing 1", "Dampening", "Versatile 1", "High Yield", "Spread"],
    )
    menu = rng.choice([[aid], [aid], [aid, "assist"], ["direct"]])
    station = "command" if menu == ["direct"] else ENTRIES[aid].station

    def weapon(kind):
        return kind | {"dice": 1, "qualities": rng.sample(qualities, 1)}

    return {
        "goal": goal,
        "swift_task": rng.random() < 0.4,
        "officers": [officer("Main", ENTRIES[main].station, main), officer("Aid", station, *menu)],
        "ship": {"scale": rng.randint(1, 2), "resistance": rng.randint(0, 1), "shields": 3},
        "weapons": [weapon(PHASERS)],
        "target": {
            "crew": rng.choice(["basic", "exceptional"]),
            "scale": rng.randint(1, 3),
            "resistance": rng.randint(0, 2),
            "shields": rng.randint(0, 1),
            "full_shields": rng.choice([0, 3]),
            "turns": rng.randint(1, 2),
            "power": rng.randint(0, 3),
            "threat": rng.randint(0, 3),
            "effects": rng.choice([{}, {}, {"evasive-action": True}, {"modulate-shields": 1}]),
            "weapons": [weapon(rng.choice([PHASERS, PHASERS, TORPEDOES]))],
        },
        "situation": {
            "momentum": rng.randint(0, 3),
            "threat": rng.choice([0, 0, 1]),
            "power": rng.randint(1, 2),
            "shields": rng.randint(1, 3),
            "range": rng.choice([0, 0, 1]),
        },
        "rules": {"hit_locations": {"weapons": 8, "engines": 4, "structure": 8}},
    }
