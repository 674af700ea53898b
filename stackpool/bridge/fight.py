"""A fight from first Round to last: at the table, or with simulated dice.

`Fight` is a `Play` whose advice comes from lookahead.py, and whose Rounds follow one another. Its
whole state can be written back as the tables of a crew file, which is how a fight is saved,
corrected and handed to the other commands.
"""

from collections import Counter
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from stackpool.bridge.changes import changed
from stackpool.bridge.effects import end_round
from stackpool.bridge.instructions import instruct
from stackpool.bridge.lookahead import Lookahead
from stackpool.bridge.moves import Choice
from stackpool.bridge.planner import Standing
from stackpool.bridge.play import Outcome, Play, RandomDice, Roller, interval
from stackpool.bridge.reading import read_number
from stackpool.bridge.rules import INITIATIVES, STATIONS
from stackpool.bridge.scenario import Scenario
from stackpool.bridge.scene import BREACHED, HELM_EFFECTS, HULL, Fault
from stackpool.bridge.typed import read_choice
from stackpool.bridge.working import difficulty_lines, outcome_lines
from stackpool.solver import progress
from stackpool.solver.errors import InputError

# A simulated fight that is still open after so many Rounds counts as not won.
MOST_ROUNDS = 10
# Fewer simulated fights than this give intervals too wide to be of use. It is a judgement.
FEWEST_FIGHTS = 50
# A sample may lack up to three fights of a rare kind (the "rule of three" for a 95% bound). Taking
# each at four Breaches or Rounds is a judgement, and a test checks that the interval then holds.
_RARE_COST = 12


class Ending(NamedTuple):
    """How one simulated fight went. `breaches` are those that the crew's ship suffered in it."""

    won: bool
    lost: bool
    rounds: int
    breaches: int
    entries: Counter[str]  # This counts how often the crew took each entry.


class MeanEstimate(NamedTuple):
    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class FightOdds:
    """The chance of winning and the means, each with a 95% interval."""

    fights: int
    seed: int
    win: float
    low: float
    high: float
    undecided: int
    rounds: MeanEstimate
    breaches: MeanEstimate
    basis: str = "estimate"

    @classmethod
    def of(cls, endings: list[Ending], seed: int) -> "FightOdds":
        won, lost, rounds, breaches, _ = zip(*endings, strict=True)

        def mean(values: tuple[int, ...]) -> MeanEstimate:
            # A rare long or costly fight may be missing from the sample, so there is room for it.
            middle, low, high = interval(values)
            room = (_RARE_COST + max(values)) / len(values)
            return MeanEstimate(middle, max(0.0, low - 1 / len(values)), high + room)

        undecided = len(endings) - sum(won) - sum(lost)
        return cls(
            len(endings), seed, *interval(won, True), undecided, mean(rounds), mean(breaches)
        )

    def to_dict(self) -> dict[str, Any]:
        means = {"rounds": self.rounds._asdict(), "breaches": self.breaches._asdict()}
        return {"schema": 1, **vars(self), **means}


class Fight(Play):
    """Follow `instruction`, `record` the dice, and repeat until it is None. Rounds turn over."""

    def __init__(self, scenario: Scenario, adviser: Lookahead | None = None) -> None:
        if scenario.target.crew is None:
            message = (
                "A fight needs an enemy that acts. Give [target] a crew and weapons, as in"
                " `stackpool bridge example duel`."
            )
            raise InputError("missing-key", "target.crew", message)
        self.scenario, self.round = scenario, scenario.situation.round
        self._declared: Choice | None = None
        self._last: Outcome | None = None
        adviser = adviser or Lookahead(scenario)
        opening = adviser.crew.opening(scenario)
        super().__init__(
            adviser, adviser.standing(opening, scenario.scene, scenario.situation.momentum)
        )

    def _arrive(self, standing: Standing) -> None:
        """Move to this standing, and on into the next Round if nobody has a Turn left."""
        planner = self.planner
        self._declared = None
        stage, scene, pool = self.standing = planner.resume(standing)
        if self.result or planner.open_orders(stage, scene) != (None, []):
            return
        duties = tuple(d._replace(turn_taken=False, tasks_used=0, helpers=()) for d in stage.duties)
        turns = max(0, self.scenario.target.turns - scene.other.level(BREACHED))
        # The crew's helm has a Turn in every Round, but the enemy's need never have another.
        lapsed = () if scene.other.level("helm") else HELM_EFFECTS
        enemy = scene.other.without(BREACHED, *STATIONS, *lapsed)._replace(turns=turns)
        self.round += 1
        scene = end_round(scene, self.scenario.ship.scale)._replace(enemy=enemy)
        self.standing = Standing(planner.crew.stage(duties), scene, pool)

    def take(self, choice: Choice, dice: Roller) -> Outcome:
        self._last = super().take(choice, dice)
        return self._last

    @property
    def working(self) -> list[str]:
        """The last step and the sums behind it, a line each. It is empty before the first."""
        if not ((last := self._last) and last.after):
            return []
        lines = [instruct(last.choice).text, *difficulty_lines(last.choice), *outcome_lines(last)]
        was, now = last.after.scene.power, self.standing.scene.power
        drained = f"The Round ends. Our Power {now} = {was} − {was - now} lost by the Engines"
        return [*lines, drained] if now < was else lines

    @property
    def choice(self) -> Choice | None:
        return self._declared or super().choice

    def declare(self, task: str | None) -> None:
        """Say what is really being done, such as "Gunner fire buy 2". None restores the advice."""
        if task and self.result:
            raise InputError("round-over", "task", f"The fight is already {self.result}.")
        self._declared = read_choice(self, task) if task else None

    @property
    def result(self) -> str | None:
        """Either "won" or "lost", once the fight is over."""
        return {1: "won", 0: "lost", None: None}[self.planner.verdict(*self.standing[:2])]

    @property
    def value(self) -> Fraction:
        raise InputError("not-exact", "value", "A fight has no exact value. Use simulate().")

    def tables(self) -> dict[str, Any]:
        """The crew file as it would read now. `bridge.fight` goes on from it."""
        (stage, scene, pool), officers = self.standing, self.scenario.officers
        enemy = scene.other

        def damage(fault: Fault) -> dict[str, object]:
            return {key: value for key, value in fault._asdict().items() if key != "system"}

        changes: dict[str, object] = {
            "round": self.round,
            "turn": INITIATIVES[stage.turn],
            "acting": None if stage.acting is None else officers[stage.acting].name,
            "first_task": "swift-paid" if stage.swift else "failed",
            "momentum": pool,
            "threat": scene.threat,
            "power": scene.power,
            "shields": scene.shields,
            "range": scene.zones,
            "effects": dict(sorted(scene.effects)),
            "damage": {fault.system: damage(fault) for fault in scene.faults},
            "target.full_shields": self.scenario.target.full_shields,
            "target.shields": scene.target_shields,
            "target.power": enemy.power,
            "target.threat": enemy.threat,
            "target.turns_left": enemy.turns,
            "target.effects": dict(sorted(enemy.effects)),
            "target.breaches": damage(enemy.fault(HULL)),
        }
        for officer, duty in zip(officers, stage.duties, strict=True):
            states = duty._asdict()
            states["assisted_by"] = [officers[helper].name for helper in states.pop("helpers")]
            if not (duty.readied or officer.readied):
                del states["readied"]
            changes |= {f"officers.{officer.name}.{key}": state for key, state in states.items()}
        # Reading them back checks that nothing is saved which could not be opened.
        return changed(self.scenario, changes).source

    def endings(self, seed: int, numbers: range) -> Iterator[Ending]:
        """Fights played on from here as advised. A seed and a number fix each side's dice."""

        def suffered(fight: Fight) -> int:
            return sum(fault.breaches for fault in fight.standing.scene.faults)

        last = self.round + MOST_ROUNDS - 1
        for number in numbers:
            (fight := copy(self)).declare(None)
            dice = [RandomDice(Random(f"{seed} {number} {side}")) for side in ("crew", "enemy")]
            taken: Counter[str] = Counter()
            while fight.round <= last and (choice := fight.choice):
                taken[choice.entry] += choice.order.kind == "own"
                fight.take(choice, dice[choice.order.kind == "enemy"])
            rounds, result = min(fight.round, last) - self.round + 1, fight.result
            yield Ending(
                result == "won", result == "lost", rounds, suffered(fight) - suffered(self), taken
            )

    def simulate(self, fights: int = 200, seed: int = 0) -> FightOdds:
        """How the fight goes from here, if the crew follows the advice and the enemy its policy."""
        fights = read_number(fights, "fights", FEWEST_FIGHTS, 10**6)
        seed, endings = read_number(seed, "seed", 0, 2**64), []
        with progress.working("Playing fights", fights) as advance:
            for ending in self.endings(seed, range(fights)):
                endings.append(ending)
                advance(1)
        return FightOdds.of(endings, seed)

    def to_dict(self) -> dict[str, Any]:
        instruction = self.instruction
        return {
            "schema": 1,
            "round": self.round,
            "result": self.result,
            "advice": instruction and instruction.to_dict(),
            "basis": "estimate",
            "caveats": list(self.planner.caveats()),
            "scenario": self.tables(),
        }
