"""The sums behind a step, in the order that a table would do them with a pencil.

Nothing is worked out here a second time. The figures come from the same calls that play the step,
so the working cannot disagree with the result.
"""

from collections.abc import Iterable, Iterator

from stackpool.bridge.breaches import TABLE, Condition, system_struck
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
        ruled = order.task.ruling.complication_range or order.task.inputs.complication_range > 1
        yield f"Complications on {21 - faces}–20: {', '.join(causes + ['ruling'] * bool(ruled))}"


def outcome_lines(outcome: Outcome) -> Iterator[str]:
    """What the dice did: the successes, each hit, and where the Momentum went."""
    order, stake = outcome.choice
    if stake.roll:
        against = f" and {outcome.opposing} opposing" * bool(stake.roll.opposition)
        rolled = counted(outcome.successes, "success", "successes")
        yield f"{rolled} against Difficulty {stake.roll.difficulty}{against}. {outcome.text}"
    left = (stake.failed if outcome.fresh is None else stake.passed).scene.power
    if order.task and (power := stake.scene.power) != left:
        yield f"{'Its ' * order.from_enemy}Power {left} = {power} − {power - left} for the Task"
    for strike in outcome.strikes:
        yield from _strike_lines(strike)
    yield from _momentum_lines(outcome)


def _momentum_lines(outcome: Outcome) -> Iterator[str]:
    """The crew's pool, or for an enemy's Task the Gamemaster's Threat, from before to after."""
    order, stake = outcome.choice
    bonus = stake.passed.bonus * (outcome.fresh is not None)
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


def _strike_lines(strike: Strike) -> Iterator[str]:
    attack, shown, spend, scene, ship, systems = strike
    scale = ship.scale
    qualities, nets, rolled = attack.qualities, attack.hits(shown, spend), list(systems)
    whose = "Its" if scene.is_enemy else "Our"
    sums = attack.hit_sums(shown, spend)
    _, damage, stopped, _ = sums[0]
    extra = [
        (attack.flat, "Scan for Weakness" if attack.dice else "flat"),
        (qualities.vicious * shown.effects, "Vicious"),
        (spend.damage, "bought"),
    ]
    if damage != shown.damage:
        yield _sum(f"Damage {damage} = {shown.damage} rolled", extra)
    guard = [
        (
            attack.resistance - ship.resistance,
            f"{scene.fault('structure').state(scale).title()} Structure",
        ),
        (attack.modulation, "Modulate Shields"),
        (-qualities.piercing * shown.effects, "Piercing"),
        (-PENETRATION * spend.penetration, "Penetration"),
    ]
    if any(change for change, _ in guard):
        floor = ", which stops at 0" * (ship.resistance + sum(n for n, _ in guard) < 0)
        yield _sum(f"Resistance {stopped} = {ship.resistance}", guard) + floor

    for number, (name, damage, stopped, net) in enumerate(sums):
        before, after = (attack.harm(nets[:n], scene.shields) for n in (number, number + 1))
        line = f"{name}{', at half damage' * bool(number)}: {damage} − {stopped} Resistance"
        line += f" = {net}. " if net else ", so nothing gets through. "
        line += f"{whose} Shields {before.shields} → {after.shields}."
        if not (count := after.breaches - before.breaches):
            yield f"{line} No Breach."
            continue
        causes = [f"{BREACHING_DAMAGE} or more damage"] * (net >= BREACHING_DAMAGE)
        causes += ["Shields at 0"] * (after.shields == 0)
        causes += ["High Yield"] * (count > len(causes))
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
    if drained := min(scene.power, shown.effects * qualities.dampening):
        yield f"{whose} Power {scene.power - drained} = {scene.power} − {drained} Dampening"


def _breach_lines(system: str, before: Scene, after: Scene, scale: int) -> Iterator[str]:
    """A system's new count of Breaches, and the cells of the Breach table that this brings in."""
    old, new = before.fault(system), after.fault(system)
    place = "Its Breaches" if system == HULL else f"Breaches in {system.title()}"
    impact = str(TABLE[system]["impact"])
    impact += ", until a Restore" * new.disrupted + "; one Turn fewer next Round" * (system == HULL)
    power = f" Power {before.power} → {after.power}." * (before.power != after.power)
    yield f"{place} {old.breaches} → {new.breaches}: {impact}.{power}"
    if (state := new.state(scale)) != "working":
        yield f"{Condition(system, state)}: {TABLE[system][state]}."
