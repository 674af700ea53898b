"""Estimating the work of a Round before it is solved, to refuse one that would take too long.

The size is about the number of choices that the planner must weigh, and its other work is counted
in the same unit. To find it, the Round's stages and scenes are walked once, with no values worked
out.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import NamedTuple

from stackpool.bridge.damage import Attack
from stackpool.bridge.moves import Payoff, Stake
from stackpool.bridge.planner import Planner, Standing
from stackpool.bridge.relevance import Relevance
from stackpool.bridge.scene import Scene
from stackpool.bridge.turns import RoundStage
from stackpool.solver import progress
from stackpool.solver.errors import InputError

# The largest size that is planned unless the user raises it. It was chosen by judgement, and
# docs/bridge.md shows Rounds on the way to it.
SIZE_LIMIT = 4_000_000

# The four weights below are rough. No record was kept of how they were set, and they affect only
# which Rounds are refused and the pace of the progress bar, never a value.
# The work of setting up one stage, in choices.
_STAGE_WORK = 150
# The work of one result of an attack's Challenge Dice, in choices.
_CHALLENGE_WORK = 15
# The work of a choice or of one of its results, in choices, where the enemy is kept track of.
_FOLLOWED_WORK = 4
# The share of the lower levels of Threat, or of the target's Shields, that play reaches.
_LEVELS_REACHED = 0.6


class RoundSize(NamedTuple):
    """About how many choices the planner will weigh, and that with all its other work."""

    choices: int
    total: int


def measure(planner: Planner, starts: Iterable[Standing], limit: int) -> RoundSize:
    """The Round's size. It raises InputError as soon as that looks set to pass `limit`."""
    census = _Census(planner)
    for stage, scene, _ in starts:
        census.admit(stage, [frozenset([scene])])
    with progress.working("Sizing the Round") as advance:
        while census.waiting:
            for stage, scenes in census.waiting.pop(max(census.waiting)).items():
                # An enemy makes so many scenes that the count cannot wait for a stage's end.
                for batch in [{s} for s in scenes] if planner.moves.followed else [scenes]:
                    census.visit(stage, batch)
                    advance(1)
                    if census.size() > limit:
                        raise _too_large(planner, limit)
    return RoundSize(round(census.choices), round(census.size()))


class _Census:
    """Walks the stages in order of countdown, each with all of its scenes at once.

    A stage's countdown falls as the Round goes on. Its `needs` are the parts of a scene that its
    later Tasks can read, and it is `hopeless` if none of them serves the goal. `moves.followed`
    means that the enemy acts.

    Threat and the target's Shields are held at their starting levels, and a factor stands in for
    the lower ones. That keeps the count quick where those two make the planner slow.
    """

    def __init__(self, planner: Planner) -> None:
        self.planner, self.moves, self.start = planner, planner.moves, planner.scenario.scene
        self.waiting: defaultdict[int, dict[RoundStage, set[Scene]]] = defaultdict(dict)
        self.choices, self.found, self.visited, self.overhead = 0.0, 0, 0, 0
        self._attacks: set[Attack] = set()
        self._reached, self._paid_off = cache(self._reach), cache(self._pay_off)

    def size(self) -> float:
        # Standings that are still waiting come later in the Round. They are taken to offer half
        # as many choices as those visited.
        ahead = (self.found - self.visited) * self.choices / (2 * self.visited)
        return self.choices + ahead + self.overhead

    def admit(self, stage: RoundStage, groups: Iterable[frozenset[Scene]]) -> None:
        """Add these scenes to those that wait to be visited at the stage."""
        scenes = self.waiting[stage.countdown].setdefault(stage, set())
        known = len(scenes)
        scenes.update(*groups)
        self.found += len(scenes) - known
        if not known:
            self.overhead += _STAGE_WORK

    def visit(self, stage: RoundStage, scenes: set[Scene]) -> None:
        """Count the choices from these scenes, and admit the scenes that they lead to."""
        self.visited += len(scenes)
        if self.moves.followed:
            self._follow(stage, *scenes)
            return
        held = self.moves.trim(stage.needs, self.start)
        factor = (1 + _LEVELS_REACHED * held.threat) * (1 + _LEVELS_REACHED * held.target_shields)
        for order in stage.orders:
            offered = list(filter(None, (self.moves.stakes(order, scene) for scene in scenes)))
            self.choices += factor * sum(map(len, offered))
            for after in order.stages if offered else ():
                reached = [self._reached(stakes, after.needs) for stakes in offered]
                if not after.hopeless:
                    self.admit(after, reached)

    def _follow(self, stage: RoundStage, scene: Scene) -> None:
        """As `visit`, where the enemy is kept track of. Every scene is then counted singly."""
        planner, moves = self.planner, self.moves
        if planner.verdict(stage, scene) is not None:
            return
        forced, orders = planner.open_orders(stage, scene)
        if forced and planner.enemy:
            after, (results, _) = forced.order.then, planner.enemy.chances(forced)
            self.admit(after, [frozenset(moves.trim(after.needs, result) for result in results)])
            self.choices += _FOLLOWED_WORK * len(results)
        for order in orders:
            for stake in moves.stakes(order, scene):
                self.choices += _FOLLOWED_WORK
                for after, payoff in product(order.stages, (stake.passed, stake.failed)):
                    self.admit(after, [self._paid_off(payoff, after.needs)])

    def _pay_off(self, payoff: Payoff, needs: Relevance) -> frozenset[Scene]:
        if payoff.attack is None:
            return frozenset(result.scene for result in self.moves.results(payoff, needs))
        wounds = self.moves.wounds(payoff.attack, payoff.scene.target_shields)
        self.choices += _FOLLOWED_WORK * len(wounds)
        return frozenset(self.moves.after_attack(payoff, needs, wound) for wound in wounds)

    def _reach(self, stakes: tuple[Stake, ...], needs: Relevance) -> frozenset[Scene]:
        threat = min(self.start.threat, needs.threat)
        scenes: set[Scene] = set()
        for stake in stakes:
            attack = stake.passed.attack
            if attack and attack not in self._attacks:
                self._attacks.add(attack)
                levels = 1 + stake.scene.target_shields
                self.overhead += _CHALLENGE_WORK * levels * len(attack.challenges())
        for payoff in (stakes[0].passed, stakes[0].failed):
            results = self.moves.results(payoff, needs)
            scenes.update(result.scene._replace(threat=threat) for result in results)
        return frozenset(scenes)


def _too_large(planner: Planner, limit: int) -> InputError:
    scenario, crew = planner.scenario, planner.crew
    names = [officer.name for officer in scenario.officers]
    longest = max(scenario.officers, key=lambda officer: len(officer.menu))
    determined = sum(duty.determination > 0 for duty in scenario.duties)
    cuts = [
        (len(names) > 5, f"leave out an officer (there are {len(names)})"),
        (len(longest.menu) > 3, f"shorten the menus ({longest.name} has {len(longest.menu)})"),
        (len(crew.helpers) > 1, f"take assist off some menus ({len(crew.helpers)} have it)"),
        (scenario.scene.threat > 0, f"lower the Threat allowance from {scenario.scene.threat}"),
        (determined > 1, "give Determination only to those who roll for the goal"),
        (planner.goal.kind == "breaches", "plan for damage, which need not track Shields"),
        (len(scenario.weapons) > 1, "list only the weapon that you mean to fire"),
        (scenario.scene.other.turns > 1, "give the enemy fewer Turns (target.turns)"),
    ]
    advice = [text for applies, text in cuts if applies] or ["shorten the menus"]
    lines = [
        f"This Round is too large to plan exactly: its size passes the limit of {limit:,}.",
        "Any of these makes it smaller:",
        *(f"- {text}" for text in advice),
        "Or raise the limit (--limit), at the cost of time and memory.",
    ]
    if crew.opposed:
        lines.append("`stackpool bridge fight` advises on a fight of any size.")
    return InputError("too-large", "officers", "\n".join(lines))
