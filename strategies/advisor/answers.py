"""The objects that `hint`, `odds` and `task` return, and their JSON.

Every field of the JSON is also an attribute of the same name, so Python callers, `--json` and the
service all see the same thing. These names are public: docs/hint.md and docs/api.md list them.
"""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from stackpool.solver.cards import Card
from stackpool.solver.chance import Basis, Chance
from stackpool.solver.deck_words import rules_sentence
from stackpool.solver.position import PASS, Swap
from stackpool.solver.rules import WRITTEN, Rules
from stackpool.solver.targets import Target
from stackpool.solver.wording import sentence

SCHEMA = 1  # The version of the JSON's layout.
Status = Literal["open", "won", "lost"]
CHANCE = ("win", "low", "high", "basis", "pools")  # The fields of a Chance.


def _plain(value: object) -> object:
    """Return a value in the types that JSON has."""
    if isinstance(value, Chance):  # This comes first because a hint holds 25 of them.
        return value.to_dict()
    if isinstance(value, Card | Target):
        return str(value)
    if isinstance(value, Rules):
        return {} if value is WRITTEN else value.changes
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return value.to_dict() if isinstance(value, Answer) else value


class Answer:
    """The base of every answer. `JSON` names the attributes that `to_dict` returns, in order.

    Those in `OPTIONAL` speak of house rules, and are left out where they have nothing to say.
    """

    JSON: ClassVar[tuple[str, ...]]
    OPTIONAL: ClassVar[tuple[str, ...]] = ("rules",)
    schema: ClassVar[int] = SCHEMA

    def to_dict(self) -> dict[str, Any]:
        fields = {name: _plain(getattr(self, name)) for name in self.JSON}
        for name in self.OPTIONAL:
            if not fields.get(name, True):
                del fields[name]
        return fields


@dataclass(frozen=True)
class RankedSwap(Answer, Chance):
    """One swap, with the chance of success if it is made and the best play follows.

    A pass is one too, with None for both of its cards.
    """

    JSON = ("discard", "take", *CHANCE)

    discard: Card | None
    take: Card | None
    # As in `RacedChance`, or None if the swap was not raced. Only grading uses it.
    lag_error: float | None = field(default=None, repr=False, compare=False)

    @property
    def swap(self) -> Swap:
        return Swap(self.discard, self.take)

    def to_dict(self) -> dict[str, Any]:
        # A hint has 25 of these, and going through `JSON` took a quarter of its whole time.
        if self.take is None:
            return {"discard": None, "take": None, **Chance.to_dict(self)}
        return {"discard": str(self.discard), "take": str(self.take), **Chance.to_dict(self)}


@dataclass(frozen=True)
class Hint(Answer):
    """The advice for one position. `swaps` is empty if the Stack has already won."""

    JSON = (
        *("schema", "target", "status", "pools_left", "advice", "reason"),
        *("assumption", "rules", "swaps"),
    )

    target: Target
    status: Status
    pools_left: int
    reason: str
    swaps: tuple[RankedSwap, ...]  # The best comes first.
    # What is assumed of cards that the player cannot name, and what any estimates rest on.
    assumption: str | None = None
    rules: Rules = WRITTEN

    @property
    def advice(self) -> str:
        """One plain instruction with its reason."""
        if self.status != "open":
            return sentence(self.reason)
        best = self.swaps[0]
        if best.swap == PASS:
            return f"Pass, and keep the Stack as it is: {self.reason}."
        return f"Give up the {best.discard}, take the {best.take}: {self.reason}."

    def __str__(self) -> str:
        return " ".join(filter(None, (self.advice, rules_sentence(self.rules))))


@dataclass(frozen=True)
class TargetOdds(Answer, Chance):
    """One target's chance from a fresh shuffle, under the best play."""

    JSON = ("target", "difficulty", *CHANCE, "reason", "standard")

    target: Target
    reason: str | None = None  # Why the target is impossible, if it is.
    # The chance on the standard deck under the written rules, if this is any other game.
    standard: Chance | None = None

    @property
    def difficulty(self) -> int:
        return int(self.target)


@dataclass(frozen=True)
class Odds(Answer):
    """A deck's chances, with a row for each target that was asked for."""

    JSON = ("schema", "odds", "assumption", "rules")

    rows: tuple[TargetOdds, ...]
    assumption: str | None = None
    rules: Rules = WRITTEN

    @property
    def odds(self) -> tuple[TargetOdds, ...]:
        return self.rows


@dataclass(frozen=True)
class TaskOdds(Answer):
    """One character's chance at one Task, and what trying it costs in crystals."""

    JSON = (
        *("schema", "net_difficulty", "target", "cost", *CHANCE),
        *("expected_crystals", "attempts", "win_within_budget", "reason", "strategy"),
        *("assumption", "rules"),
    )

    skill: str
    net_difficulty: int
    target: Target | None  # None if the Task succeeds at once, with no cards dealt.
    chance: Chance  # The chance of one try.
    crystals: int | None = None  # What the character has to spend, if that was given.
    reason: str | None = None  # Why the target is impossible, if it is.
    strategy: str = "optimal"
    assumption: str | None = None
    rules: Rules = WRITTEN

    @property
    def win(self) -> float:
        return self.chance.win

    @property
    def low(self) -> float:
        return self.chance.low

    @property
    def high(self) -> float:
        return self.chance.high

    @property
    def basis(self) -> Basis:
        return self.chance.basis

    @property
    def pools(self) -> float:
        return self.chance.pools

    @property
    def cost(self) -> int:
        """The crystals that each try costs."""
        return max(0, self.net_difficulty)

    @property
    def expected_crystals(self) -> float | None:
        """The mean cost of trying until success, or None if the Task cannot succeed."""
        return self.cost / self.win if self.win else None

    @property
    def attempts(self) -> int | None:
        """The tries that `crystals` pays for, or None if tries are free or it was not given."""
        return self.crystals // self.cost if self.cost and self.crystals is not None else None

    @property
    def win_within_budget(self) -> float | None:
        """The chance of a success before `crystals` runs out, or None if it was not given."""
        if self.crystals is None:
            return None
        return 1.0 if self.attempts is None else 1 - (1 - self.win) ** self.attempts
