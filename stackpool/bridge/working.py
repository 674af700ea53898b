"""The sums behind a step, in the order that a table would do them with a pencil.

Nothing is worked out here a second time. The figures come from the same calls that play the step,
so the working cannot disagree with the result.
"""

from collections.abc import Iterable, Iterator

from stackpool.bridge.breaches import TABLE, Condition, conditions, system_struck
from stackpool.bridge.damage import BREACHING_DAMAGE, PENETRATION
from stackpool.bridge.effects import breached
from stackpool.bridge.moves import Choice
from stackpool.bridge.play import Outcome, Strike
from stackpool.bridge.scene import HULL, Scene
from stackpool.solver.wording import counted


def _sum(first: str, terms: Iterable[tuple[int, str]]) -> str:
    """As in "2 base + 1 Override − 1 Advantage". Terms of 0 are left out."""
    return first + "".join(f" {'+−'[n < 0]} {abs(n)} {reason}" for n, reason in terms if n)


def breach_count(count: int) -> str:
    return counted(count, "Breach", "Breaches")


def difficulty_lines(choice: Choice) -> Iterator[str]:
    """The parts of the roll's Difficulty, and of its complication range if that is not 1."""
    order, stake = choice
    if not (stake.difficulty and stake.roll and order.task):
        return
    base, *changes = stake.difficulty.terms
    parts = _sum(f"= {base.change} {base.reason}", changes) if changes else f"({base.reason})"
    yield f"Difficulty {stake.difficulty.value} {parts}"
    if (faces := stake.roll.complication_range) > 1:
        causes = [str(cause) for cause, p in order.task.penalties(stake.scene) if p.wider]
        if order.task.ruling.complication_range or order.task.inputs.complication_range > 1:
            causes.append("ruling")
        yield f"Complications on {21 - faces}–20: {', '.join(causes)}"


def outcome_lines(outcome: Outcome) -> Iterator[str]:
    """What the dice did: the successes, each hit, and where the Momentum went."""
    order, stake = outcome.choice
    if stake.roll:
        against = f" and {outcome.opposing} opposing" if stake.roll.opposition else ""
        rolled = counted(outcome.successes, "success", "successes")
        yield f"{rolled} against Difficulty {stake.roll.difficulty}{against}. {outcome.text}"
    left = outcome.payoff.scene.power
    if order.task and (power := stake.scene.power) != left:
        whose = "Its" if order.from_enemy else "Our"
        yield f"{whose} Power {left} = {power} − {power - left} for the Task"
    if not stake.passed.attack:
        yield from _gain_lines(outcome)
    for strike in outcome.strikes:
        yield from _strike_lines(strike)
    yield from _momentum_lines(outcome)


def _gain_lines(outcome: Outcome) -> Iterator[str]:
    """What a Task that is no attack has done for the ship that took it."""
    order = outcome.choice.order
    if not (order.task and outcome.after):
        return
    was, now = outcome.payoff.scene, outcome.after.scene
    now, whose = (now.turned(), "Its") if order.from_enemy else (now, "Our")
    if now.power > was.power:
        yield f"{whose} Power {now.power} = {was.power} + {now.power - was.power} gained"
    if now.shields > was.shields:
        yield f"{whose} Shields {was.shields} → {now.shields}."
    if now.zones != was.zones:
        yield f"Range {was.zones} → {counted(now.zones, 'zone')}: {now.range_name}."
    if (system := order.task.repairs) and now.fault(system).repaired:
        yield f"The penalties for {system.title()} end, until its next Breach."
    if now.turned().held > was.turned().held:
        yield f"The target is held until it passes Break Free, at Difficulty {now.turned().held}."


def _momentum_lines(outcome: Outcome) -> Iterator[str]:
    """The crew's pool, or for an enemy's Task the Gamemaster's Threat, from before to after."""
    order, stake = outcome.choice
    bonus = outcome.payoff.bonus
    spent = [(-extra.price, f"for {extra.name}") for extra in outcome.extras]
    spent.append((-outcome.price, "spent"))
    # Bonus Momentum is spent first, and what is left of it cannot be kept.
    unkept = max(0, bonus + sum(price for price, _ in spent))
    terms = [(outcome.fresh or 0, "from the roll"), (bonus, "bonus"), *spent]
    terms.append((-unkept, "bonus not kept"))
    before, after = outcome.before, outcome.after or outcome.before
    if order.kind == "enemy":
        name, start, end = "Threat", before.scene.other.threat, after.scene.other.threat
        terms.insert(0, (-stake.threat, "for the Task"))
    else:
        name, start, end = "Momentum", before.pool, after.pool
        terms.insert(0, (-stake.momentum, "for dice" if stake.roll else "paid"))
    if any(change for change, _ in terms):
        terms.append((end - start - sum(change for change, _ in terms), "over the pool's limit"))
        yield _sum(f"{name} {end} = {start}", terms)
    if stake.threat and order.kind != "enemy":
        threat = before.scene.other.threat
        yield f"Threat {threat + stake.threat} = {threat} + {stake.threat} added by the crew"


def _adjustment_lines(strike: Strike) -> Iterator[str]:
    """The main hit's damage and Resistance, where they are not just the dice and the ship's own."""
    attack, shown, spend, scene, ship, _ = strike
    _, damage, stopped, _ = attack.hit_sums(shown, spend)[0]
    added = [
        (attack.flat, "Scan for Weakness" if attack.dice else "flat"),
        (attack.qualities.vicious * shown.effects, "Vicious"),
        (spend.damage, "bought"),
    ]
    if damage != shown.damage:
        yield _sum(f"Damage {damage} = {shown.damage} rolled", added)
    weakened = (str(c) for c in conditions(scene.faults, ship.scale) if c.cell.resistance)
    changes = [
        (attack.resistance - ship.resistance, next(weakened, "")),
        (attack.modulation, "Modulate Shields"),
        (-attack.qualities.piercing * shown.effects, "Piercing"),
        (-PENETRATION * spend.penetration, "Penetration"),
    ]
    if any(change for change, _ in changes):
        floor = ", which stops at 0" if ship.resistance + sum(n for n, _ in changes) < 0 else ""
        yield _sum(f"Resistance {stopped} = {ship.resistance}", changes) + floor


def _strike_lines(strike: Strike) -> Iterator[str]:
    """Each hit of an attack in turn, with what its Breaches do."""
    attack, shown, spend, scene, ship, systems = strike
    scale, nets, rolled = ship.scale, attack.hits(shown, spend), list(systems)
    whose = "Its" if scene.is_enemy else "Our"
    yield from _adjustment_lines(strike)
    for number, (name, damage, stopped, net) in enumerate(attack.hit_sums(shown, spend)):
        before, after = (attack.harm(nets[:n], scene.shields) for n in (number, number + 1))
        line = f"{name}{', at half damage' if number else ''}: {damage} − {stopped} Resistance"
        line += f" = {net}. " if net else ", so nothing gets through. "
        line += f"{whose} Shields {before.shields} → {after.shields}."
        if not (count := after.breaches - before.breaches):
            yield f"{line} No Breach."
            continue
        causes = [f"{BREACHING_DAMAGE} or more damage"] if net >= BREACHING_DAMAGE else []
        if after.shields == 0:
            causes.append("Shields at 0")
        if count > len(causes):
            causes.append("High Yield")
        yield f"{line} {breach_count(count)}: {', '.join(causes)}."
        if not scene.is_enemy:
            meant = rolled.pop(0)
            system = system_struck(scene, meant, scale)
            if system != meant:
                yield f"{meant.title()} is already Destroyed, so the hit goes to {system.title()}."
            was, scene = scene, breached(scene, meant, count, False, scale)
            yield from _breach_lines(system, was, scene, scale)
    if scene.is_enemy and (count := attack.harm(nets, scene.shields).breaches):
        was, scene = scene, breached(scene, HULL, count, False, scale)
        yield from _breach_lines(HULL, was, scene, scale)
    if drained := min(scene.power, shown.effects * attack.qualities.dampening):
        yield f"{whose} Power {scene.power - drained} = {scene.power} − {drained} Dampening"


def _breach_lines(system: str, before: Scene, after: Scene, scale: int) -> Iterator[str]:
    """A system's new count of Breaches, and the cells of the Breach table that this brings in."""
    old, new = before.fault(system), after.fault(system)
    place = "Its Breaches" if system == HULL else f"Breaches in {system.title()}"
    impact = str(TABLE[system]["impact"])
    if new.disrupted:
        impact += ", until a Restore"
    if system == HULL:
        impact += "; one Turn fewer next Round"
    power = f" Power {before.power} → {after.power}." if before.power != after.power else ""
    yield f"{place} {old.breaches} → {new.breaches}: {impact}.{power}"
    if (state := new.state(scale)) != "working":
        yield f"{Condition(system, state)}: {TABLE[system][state]}."
