"""Who can try which Task, at what cost, and with what chance.

An *attempt* is one character at one Task whose skill they have. Its chance depends on the *play*:

- `own`: by the character's strategy, knowing their deck.
- `untold`: by that strategy, but taking a secret deck for the standard one.
- `best`: by optimal play, knowing the deck.
- `careless`: by the `closest` strategy, knowing the deck.

The plan goes by *real* play, which is `untold` on a secret deck and `own` on any other.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple, get_args

from stackpool.event.chances import Chances, Question
from stackpool.event.house_rules import Rulebook
from stackpool.event.model import Character, Task
from stackpool.event.purse import Step, chance_on
from stackpool.experiments.intervals import Interval
from stackpool.experiments.play_styles import OPTIMAL, PlayStyle, parse_style
from stackpool.solver.chance import Basis, Chance
from stackpool.solver.deck import Deck
from stackpool.solver.reach import why_impossible
from stackpool.solver.rules import WRITTEN, Rules
from stackpool.solver.targets import Target

Play = Literal["own", "best", "careless", "untold"]
ENDS = ("win", "low", "high")  # The fields of a `Chance` that make an `Interval`.

_AT_ONCE = Chance.exact(0, 0.0)
_why_impossible = lru_cache(maxsize=4096)(why_impossible)


@dataclass(eq=False)
class Player:
    """A character, with their chance at each target by each play. Those are found as needed."""

    character: Character
    chances: Chances
    rules: Rulebook = field(default_factory=Rulebook)
    _known: dict[tuple[Target, Play], Chance] = field(default_factory=dict)

    @cached_property
    def name(self) -> str:
        return self.character.name

    @cached_property
    def purse(self) -> int:
        return self.character.crystals

    @cached_property
    def real_play(self) -> Play:
        return "untold" if self.character.has_secret else "own"

    @cached_property
    def styles(self) -> dict[Play, PlayStyle]:
        """The plays that apply. `untold` is among them only if the deck is a secret."""
        own = self.character.strategy
        styles: dict[Play, PlayStyle] = {"own": own, "best": OPTIMAL}
        styles["careless"] = parse_style("careless")
        if self.character.has_secret:
            styles["untold"] = own.untold()
        return styles

    def deck(self, target: Target) -> Deck:
        """Their deck, under their house rules for this target."""
        return replace(self.character.cards, rules=self.rules[target])

    def question(self, target: Target, play: Play) -> Question:
        style = self.styles.get(play, self.styles["own"])
        return Question(self.deck(target), target, style)

    def chance(self, target: Target, play: Play) -> Chance:
        if (target, play) not in self._known:
            self._known[target, play] = self.chances[self.question(target, play)]
        return self._known[target, play]

    def attempt(self, task: Task) -> "Attempt | None":
        """Their attempt by their best skill for the Task, or None if they have no skill for it."""
        ranks = self.character.skills
        skill = max(task.skills, key=lambda skill: ranks.get(skill, 0))
        return self.attempt_at(task, skill, task.number - ranks[skill]) if skill in ranks else None

    def attempt_at(self, task: Task, skill: str, net_difficulty: int) -> "Attempt":
        cost = max(0, net_difficulty)
        return Attempt(self, task, skill, Target(min(cost, len(Target))) if cost else None, cost)


class Attempt(NamedTuple):
    player: Player
    task: Task
    skill: str
    target: Target | None  # It is None if the Task succeeds at once.
    cost: int  # The crystals that one try costs.

    def chance(self, play: Play | None = None) -> Chance:
        """The chance of one try. With no `play`, here and below, it is for real play."""
        if not self.target:
            return _AT_ONCE
        return self.player.chance(self.target, play or self.player.real_play)

    def step(self, play: Play | None = None, end: str = "win") -> Step:
        return Step(self.cost, getattr(self.chance(play), end), self.task.reward)

    @property
    def rules(self) -> Rules:
        """Those of its game. One that succeeds at once has no game, and so no house rule."""
        return self.player.rules[self.target] if self.target else WRITTEN

    @property
    def reason(self) -> str | None:
        """Why the deck makes it impossible, or None if it does not."""
        if not self.target or self.chance().high:
            return None
        return _why_impossible(self.player.deck(self.target), self.target)

    @property
    def affordable(self) -> bool:
        return self.cost <= self.player.purse

    @property
    def possible(self) -> bool:
        return self.affordable and not self.reason


def steps_of(workload: Iterable[Attempt], play: Play | None = None, end: str = "win") -> list[Step]:
    return [attempt.step(play, end) for attempt in workload]


def on_purse(workload: Sequence[Attempt], play: Play | None = None) -> Interval:
    """The chance that one player finishes all these attempts, in order, on their purse.

    A better try never lowers that chance, so the ends of the tries' intervals give its interval.
    """
    purse = workload[0].player.purse if workload else 0
    return Interval(*(chance_on(steps_of(workload, play, end), purse) for end in ENDS))


def weakest_basis(chances: Iterable[Chance]) -> Basis:
    """The basis of a figure that is worked out from all these chances."""
    return max((each.basis for each in chances), key=get_args(Basis).index, default="exact")
