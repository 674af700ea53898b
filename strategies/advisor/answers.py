"""What `hint`, `odds` and `task` return."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from stackpool.solver.cards import Card
from stackpool.solver.chance import Basis, Chance
from stackpool.solver.position import Swap
from stackpool.solver.targets import Target
from stackpool.solver.wording import sentence

SCHEMA = 1
Status = Literal["open", "won", "lost"]
CHANCE = ("win", "low", "high", "basis", "pools")


def _plain(value: object) -> object:
    if isinstance(value, Card | Target):
        return str(value)
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return value.to_dict() if isinstance(value, Answer | Chance) else value


class Answer:
    """Its JSON holds the attributes that `JSON` names."""

    JSON: ClassVar[tuple[str, ...]]
    schema: ClassVar[int] = SCHEMA

    def to_dict(self) -> dict[str, Any]:
        return {name: _plain(getattr(self, name)) for name in self.JSON}


@dataclass(frozen=True)
class RankedSwap(Answer, Chance):
    JSON = ("discard", "take", *CHANCE)

    discard: Card
    take: Card

    @property
    def swap(self) -> Swap:
        return Swap(self.discard, self.take)


@dataclass(frozen=True)
class Hint(Answer):
    JSON = ("schema", "target", "status", "pools_left", "advice", "reason", "assumption", "swaps")

    target: Target
    status: Status
    pools_left: int
    reason: str
    swaps: tuple[RankedSwap, ...]  # best first
    assumption: str | None = None

    @property
    def advice(self) -> str:
        """One plain instruction with its reason."""
        if self.status != "open":
            return sentence(self.reason)
        best = self.swaps[0]
        return f"Give up the {best.discard}, take the {best.take}: {self.reason}."

    def __str__(self) -> str:
        return self.advice


@dataclass(frozen=True)
class TargetOdds(Answer, Chance):
    JSON = ("target", "difficulty", *CHANCE, "reason", "standard")

    target: Target
    reason: str | None = None  # why the target is impossible
    standard: Chance | None = None  # on the standard deck, when this is another

    @property
    def difficulty(self) -> int:
        return int(self.target)


@dataclass(frozen=True)
class Odds(Answer):
    JSON = ("schema", "odds", "assumption")

    rows: tuple[TargetOdds, ...]
    assumption: str | None = None

    @property
    def odds(self) -> tuple[TargetOdds, ...]:
        return self.rows


@dataclass(frozen=True)
class TaskOdds(Answer):
    JSON = (
        *("schema", "net_difficulty", "target", "cost", *CHANCE),
        *("expected_crystals", "attempts", "win_within_budget", "reason", "strategy"),
        "assumption",
    )

    skill: str
    net_difficulty: int
    target: Target | None
    chance: Chance
    crystals: int | None = None
    reason: str | None = None  # why the target is impossible
    strategy: str = "optimal"
    assumption: str | None = None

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
        """Crystals for each try."""
        return max(0, self.net_difficulty)

    @property
    def expected_crystals(self) -> float | None:
        return self.cost / self.win if self.win else None

    @property
    def attempts(self) -> int | None:
        return self.crystals // self.cost if self.cost and self.crystals is not None else None

    @property
    def win_within_budget(self) -> float | None:
        if self.crystals is None:
            return None
        return 1.0 if self.attempts is None else 1 - (1 - self.win) ** self.attempts
