"""The best play, laid out as numbered steps that a table can follow.

The planner only answers "what is best from here?". This module asks that of every standing that the
best play can reach, which gives a graph of choices. It then merges the choices that would be
printed alike, and numbers what is left, so that a plan is far shorter than its tree.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, groupby
from typing import Any, NamedTuple

from stackpool.bridge.damage import Challenge, hit_odds
from stackpool.bridge.dice import ratio, roll_odds
from stackpool.bridge.instructions import Instruction, instruct
from stackpool.bridge.moves import Choice, helped
from stackpool.bridge.planner import Planner, Sequel, Standing
from stackpool.bridge.rules import SWIFT_PRICE
from stackpool.bridge.scene import BREACHED, Scene

GOAL_MET = "the goal is met"

# What tells a step's results apart: the Challenge Dice, or the scene that an enemy leaves.
_Result = Challenge | Scene | None


class Branch(NamedTuple):
    """What to do after a step. The first branch that fits applies.

    `outcome` is pass, fail or, with no roll, done. `least` and `most` bound the Momentum in
    hand: pooled, fresh and bonus. `dice` lists the Challenge Dice results that it is for, as
    damage and Effects (None for any), and is empty for all the rest. `next` is a step's number,
    or None at the end of the Round. After an enemy's Task, `when` says which of its results the
    branch is for, and is empty for all the rest.
    """

    outcome: str
    least: int | None
    most: int | None
    dice: tuple[tuple[int, int | None], ...]
    action: str
    next: int | None
    when: str = ""


@dataclass(frozen=True)
class PlanStep:
    """`chance` is how often the Round comes this way."""

    number: int
    instruction: Instruction
    branches: tuple[Branch, ...]
    chance: Fraction

    def to_dict(self) -> dict[str, Any]:
        return {
            "number": self.number,
            **self.instruction.to_dict(),
            "chance": ratio(self.chance),
            "branches": [
                branch._asdict() | {"dice": list(map(list, branch.dice))}
                for branch in self.branches
            ],
        }


class Layout(NamedTuple):
    """The steps, and the mean complications, Threat and damage to a rammer that they bring."""

    steps: tuple[PlanStep, ...]
    complications: Fraction
    threat: Fraction
    recoil: Fraction


@dataclass(eq=False)
class _Node:
    """One choice in one stage and scene. `weight` is its chance, in the planner's units."""

    choice: Choice
    weight: int = 0
    sequels: dict[tuple[str, int], dict[_Result, Sequel]] = field(default_factory=dict)


def lay_out(planner: Planner, start: Standing) -> Layout:
    nodes, node_at = _explore(planner, start)
    complications = threat = recoil = Fraction()
    for node in nodes:
        order, stake = node.choice
        if stake.roll and order.task and order.kind == "own":
            chance, odds = (
                Fraction(node.weight, planner.unit),
                roll_odds(helped(stake, order.helpers)),
            )
            complications += chance * odds.expected_complications
            threat += chance * stake.threat
            if collision := order.task.recoil(stake.scene):
                recoil += chance * odds.p_success * hit_odds(collision, 0).expected_damage
    return Layout(_numbered(planner, nodes, node_at), complications, threat, recoil)


def _explore(planner: Planner, start: Standing) -> tuple[list[_Node], dict[Standing, _Node]]:
    """Every node that the best play reaches, and the node for each standing.

    Each node comes before those that it leads to, so its chance is complete when it is passed on.
    """
    waiting: defaultdict[tuple[int, ...], Counter[Standing]] = defaultdict(Counter)
    nodes: dict[object, _Node] = {}
    node_at = {}
    if first := _onward(planner, start):
        waiting[first.countdown][first] = planner.unit
    while waiting:
        for standing, weight in waiting.pop(max(waiting)).items():
            choice = planner.choose(standing)
            assert choice is not None
            # If only fresh Momentum buys a Swift Task, a total no longer says what to do.
            pool = None if planner.scenario.rules.swift_from_pool else standing.pool
            node = nodes.setdefault((standing.stage, standing.scene, choice, pool), _Node(choice))
            node.weight += weight
            node_at[standing] = node
            for key, shown, share, sequel in _sequels(planner, choice, standing.pool, weight):
                node.sequels.setdefault(key, {})[shown] = sequel
                if after := _onward(planner, sequel.standing):
                    waiting[after.countdown][after] += share
    return list(nodes.values()), node_at


def _onward(planner: Planner, standing: Standing | None) -> Standing | None:
    """The next standing with something to do."""
    standing = standing and planner.resume(standing)
    return standing if standing and planner.choose(standing) else None


def _sequels(
    planner: Planner, choice: Choice, pool: int, weight: int
) -> Iterator[tuple[tuple[str, int], _Result, int, Sequel]]:
    """Each way that a choice can turn out.

    It gives the outcome with the Momentum in hand, what else tells the case apart, its share of
    `weight`, and how it is settled.
    """
    order, stake = choice
    if planner.enemy and order.from_enemy:
        scenes, total = planner.enemy.chances(choice)
        for scene, ways in scenes.items():
            sequel = Sequel(planner.standing(order.then, scene, pool))
            yield ("done", pool), scene, weight * ways // total, sequel
        return
    pool -= stake.momentum
    if stake.roll is None:
        yield ("done", pool), None, weight, planner.settle(choice, pool, None)
        return
    failures, passes, total = planner.moves.outcomes(stake, order.helpers)
    attack = stake.passed.attack
    for fresh, ways in enumerate(passes):
        key, share = ("pass", pool + fresh + stake.passed.bonus), weight * ways // total
        if ways and attack:
            for shown, count in attack.challenges().items():
                sequel = planner.settle(choice, pool, fresh, shown)
                yield key, shown, share * count // attack.ways, sequel
        elif ways:
            yield key, None, share, planner.settle(choice, pool, fresh)
    if failures:
        yield ("fail", pool), None, weight * failures // total, planner.settle(choice, pool, None)


def _numbered(
    planner: Planner, nodes: list[_Node], node_at: dict[Standing, _Node]
) -> tuple[PlanStep, ...]:
    """Merge the nodes that read alike, last first, and number what is left."""
    drafts: dict[tuple[Instruction, tuple[Branch, ...]], int] = {}
    draft_of: dict[_Node, int] = {}
    weights: Counter[int] = Counter()

    def route(sequel: Sequel) -> tuple[str, int | None]:
        after = _onward(planner, sequel.standing)
        if not after and sequel.standing and planner.verdict(*sequel.standing[:2]):
            done = _action(sequel, last=True)
            return ", and ".join(filter(None, (done, GOAL_MET))), None
        return _action(sequel, last=not after), draft_of[node_at[after]] if after else None

    for node in reversed(nodes):
        routes = {
            key: {shown: route(sequel) for shown, sequel in sequels.items()}
            for key, sequels in node.sequels.items()
        }
        attack = node.choice.stake.passed.attack
        branches = tuple(_branches(routes, bool(attack and attack.reads_effects)))
        draft_of[node] = drafts.setdefault((instruct(node.choice), branches), len(drafts))
        weights[draft_of[node]] += node.weight

    depth: Counter[int] = Counter()
    for (_, branches), draft in reversed(drafts.items()):
        for after in (branch.next for branch in branches if branch.next is not None):
            depth[after] = max(depth[after], depth[draft] + 1)
    ordered = sorted(drafts.items(), key=lambda item: (depth[item[1]], -weights[item[1]]))
    numbers: dict[int | None, int] = {draft: n for n, (_, draft) in enumerate(ordered, 1)}
    return tuple(
        PlanStep(
            numbers[draft],
            instruction,
            tuple(branch._replace(next=numbers.get(branch.next)) for branch in branches),
            Fraction(weights[draft], planner.unit),
        )
        for (instruction, branches), draft in ordered
    )


def _action(sequel: Sequel, last: bool) -> str:
    """In words, how to spend a roll's Momentum. With `last`, no step follows."""
    if sequel.standing is None:
        return GOAL_MET
    parts = [sequel.words, f"pay {SWIFT_PRICE} for a Swift Task" if sequel.swift else ""]
    if sequel.spend is not None and last:
        parts = ["spend all that helps on the hit"]
    elif sequel.spend is not None:
        if kept := sequel.standing.pool:
            parts.append(f"keep {kept}")
        parts += ["spend the rest on the hit" if any(parts) else "spend it all on the hit"]
    return ", ".join(filter(None, parts))


_Routes = dict[_Result, tuple[str, int | None]]


def _branches(routes: dict[tuple[str, int], _Routes], by_effects: bool) -> Iterator[Branch]:
    """A step's branches. Neighbouring amounts of Momentum that are played alike become one."""
    for outcome in ("pass", "fail", "done"):
        totals = sorted(momentum for kind, momentum in routes if kind == outcome)
        for table, group in groupby(totals, key=lambda momentum: routes[outcome, momentum]):
            run = list(group)
            least = None if run[0] == totals[0] else run[0]
            most = None if run[-1] == totals[-1] else run[-1]
            by_route = defaultdict(list)
            for shown, route in table.items():
                by_route[route].append(shown)
            *special, usual = sorted(by_route, key=lambda route: len(by_route[route]))
            facts = _telling({s: route for s, route in table.items() if isinstance(s, Scene)})
            for route in special:
                if facts:
                    cases = sorted({facts[s] for s in by_route[route] if isinstance(s, Scene)})
                    yield Branch(outcome, least, most, (), *route, "; or ".join(cases))
                    continue
                results = sorted(s for s in by_route[route] if isinstance(s, Challenge))
                dice = tuple(
                    (damage, effects if by_effects else None) for damage, effects in results
                )
                yield Branch(outcome, least, most, dice, *route)
            yield Branch(outcome, least, most, (), *usual)


def _telling(routes: Mapping[Scene, object]) -> dict[Scene, str]:
    """Each scene in the fewest words that tell which route it takes."""
    facts = {
        scene: (
            "a Breach" if scene.level(BREACHED) else "no Breach",
            f"Shields {scene.shields}",
            f"Power {scene.power}",
            f"Threat {scene.other.threat}",
            f"its Shields {scene.target_shields}",
            f"its Power {scene.other.power}",
            f"{scene.range_name} range",
            ", ".join(map(str, scene.faults)) or "no damage",
            f"modulation {scene.level('modulate-shields')}",
            "it held" if scene.level("tractor-beam") else "it free",
            ", ".join(f"its {name} {level}" for name, level in sorted(scene.other.effects)),
        )
        for scene in routes
    }
    varied = [
        n for n, column in enumerate(zip(*facts.values(), strict=True)) if len(set(column)) > 1
    ]
    for size in range(1, len(varied) + 1):
        for chosen in combinations(varied, size):
            told = {scene: ", ".join(said[n] for n in chosen) for scene, said in facts.items()}
            if len({(told[s], routes[s]) for s in routes}) == len(
                set(told.values())
            ) or size == len(varied):
                return told
    return {}
