"""Many games: each player's trend, and the kinds of mistake that recur.

Every recorded game is reviewed. One player's games, oldest first, are then cut into a few spans to
show a trend, and their faulted swaps are grouped by the kind of mistake.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar, NamedTuple

from stackpool.solver import progress
from stackpool.solver.methods import Effort
from stackpool.solver.recorded import Recorded, RecordedGame
from stackpool.solver.recorded.table import played_text, table_rows
from stackpool.solver.rules import Rules
from stackpool.solver.targets import Target
from stackpool.strategies.advisor.answers import Answer
from stackpool.strategies.advisor.grading import Grade
from stackpool.strategies.advisor.mistakes import KINDS_IN_WORDS, Kind
from stackpool.strategies.advisor.review import Outcome, Review, Turn, review_game

# These two were chosen by judgement.
_MOST_SPANS = 5  # The most rows in the table of the trend.
_FEWEST_FOR_A_TREND = 6  # In games. It gives each half of the history three.


class FaultySwap(NamedTuple):
    """A swap that is shown to have cost something that matters."""

    file: str
    turn: Turn
    grade: Grade

    @property
    def cost(self) -> tuple[float, float]:
        return round(self.grade.loss, 4), self.grade.delay


@dataclass(frozen=True)
class PastGame(Answer):
    JSON = ("player", "file", "target", "outcome", "error", "delay", "rules", "assumption")
    OPTIONAL = ("rules", "assumption")

    recorded: RecordedGame
    review: Review

    @property
    def player(self) -> str:
        return self.recorded.player

    @property
    def file(self) -> str:
        """The name of the saved game's file, or the game's name in its table."""
        return self.recorded.name

    @property
    def target(self) -> Target:
        return self.review.target

    @property
    def rules(self) -> Rules:
        return self.review.rules

    @property
    def assumption(self) -> str | None:
        return self.review.assumption

    @property
    def outcome(self) -> Outcome:
        return self.review.outcome

    @property
    def error(self) -> float:
        """The chance that all of the game's swaps gave up."""
        return self.review.error

    @property
    def delay(self) -> float:
        """The extra Pools that its mistakes cost."""
        return _delay(self.faulty_swaps)

    @property
    def faulty_swaps(self) -> list[FaultySwap]:
        turns = self.review.turns
        return [FaultySwap(self.file, t, t.grade) for t in turns if t.grade and t.grade.faulted]


@dataclass(frozen=True)
class Span(Answer):
    """Games in a row, numbered from 1. `error` and `delay` are means for a game."""

    JSON = ("first", "last", "won", "swaps", "mistakes", "error", "delay")

    first: int
    last: int
    won: int
    swaps: int
    mistakes: int
    error: float
    delay: float


@dataclass(frozen=True)
class KindTotal(Answer):
    """A kind of mistake, the chance and the Pools that it cost in all, and where it cost most."""

    JSON = ("kind", "name", "count", "loss", "delay", "file", "pool", "reason")

    kind: Kind
    name: str
    count: int
    loss: float
    delay: float
    file: str
    pool: int
    reason: str


@dataclass(frozen=True)
class History(Answer):
    """The reviews of many games. Only one player's games have a trend, so see `players`."""

    JSON: ClassVar[tuple[str, ...]] = (
        *("schema", "verdict", "exact", "games", "trend"),
        *("mistakes", "skipped", "players"),
    )

    games: tuple[PastGame, ...]  # They are oldest first.
    skipped: tuple[str, ...] = ()  # Why each other file was left out.

    @property
    def players(self) -> tuple["PlayerHistory", ...]:
        """Each player's own history, in the order of their first games."""
        found: dict[str, list[PastGame]] = {}
        for game in self.games:
            found.setdefault(game.player, []).append(game)
        return tuple(PlayerHistory(tuple(games)) for games in found.values())

    @property
    def faulty_swaps(self) -> list[FaultySwap]:
        """The costliest first."""
        mistakes = (mistake for game in self.games for mistake in game.faulty_swaps)
        return sorted(mistakes, key=lambda mistake: mistake.cost, reverse=True)

    @property
    def exact(self) -> bool:
        reviews = [game.review for game in self.games]
        return all(g.exact and not r.deck_in_doubt for r in reviews for g in r.grades)

    @property
    def trend(self) -> tuple[Span, ...]:
        if len(self.players) > 1:
            return ()
        spans = min(_MOST_SPANS, len(self.games))
        ends = [len(self.games) * span // spans for span in range(spans + 1)]
        return tuple(_span(self.games[start:end], start) for start, end in pairwise(ends))

    @property
    def verdict(self) -> str:
        """The share of swaps that were mistakes, in the earlier half of the games and the later."""
        if (players := len(self.players)) > 1:
            return f"These are the games of {players} players, and each has a trend of their own."
        if len(self.games) < _FEWEST_FOR_A_TREND:
            return "That is too few to show a trend."
        half = len(self.games) // 2
        earlier, later = (_span(games, 0) for games in (self.games[:half], self.games[half:]))
        return (
            f"Mistakes: {earlier.mistakes / earlier.swaps:.0%} of swaps in the first {half} games, "
            f"and {later.mistakes / later.swaps:.0%} since."
        )

    @property
    def mistakes(self) -> tuple[KindTotal, ...]:
        """The commonest first."""
        mistakes = self.faulty_swaps
        totals = [
            _total(kind, found)
            for kind in KINDS_IN_WORDS
            if (found := [mistake for mistake in mistakes if mistake.grade.kind == kind])
        ]
        return tuple(sorted(totals, key=lambda total: (total.count, total.loss), reverse=True))


class PlayerHistory(History):
    """The history of one player's games."""

    JSON = ("player", "verdict", "exact", "games", "trend", "mistakes")

    @property
    def player(self) -> str:
        return self.games[0].player


def _delay(mistakes: Sequence[FaultySwap]) -> float:
    return sum((max(0.0, mistake.grade.delay) for mistake in mistakes), 0.0)


def _span(games: Sequence[PastGame], before: int) -> Span:
    return Span(
        before + 1,
        before + len(games),
        sum(game.outcome == "won" for game in games),
        sum(len(game.review.grades) for game in games),
        sum(len(game.faulty_swaps) for game in games),
        sum(game.error for game in games) / len(games),
        sum(game.delay for game in games) / len(games),
    )


def _total(kind: Kind, mistakes: list[FaultySwap]) -> KindTotal:
    file, turn, grade = mistakes[0]
    costs = sum(mistake.grade.loss for mistake in mistakes), _delay(mistakes)
    return KindTotal(
        kind, KINDS_IN_WORDS[kind], len(mistakes), *costs, file, turn.number, grade.reason or ""
    )


def review_games(recorded: Recorded, effort: Effort = "normal") -> History:
    games = []
    with progress.working("Reviewing games", len(recorded.games)) as advance:
        for each in recorded.games:
            games.append(PastGame(each, review_game(each.game, effort)))
            advance(1)
    return History(tuple(games), recorded.skipped)


def graded_rows(games: Sequence[PastGame]) -> Iterator[dict[str, object]]:
    """Yield the games as the rows of a table, with each swap's grade in further columns."""
    grades = (grade for game in games for grade in game.review.grades)
    for row, grade in zip(table_rows([game.recorded for game in games]), grades, strict=True):
        yield row | {
            "best": played_text(grade.best.swap),
            "win": grade.played.win,
            "regret": grade.loss,
            "pools_regret": grade.delay,
            "basis": grade.played.basis if grade.best.basis == "exact" else grade.best.basis,
            "grade": grade.verdict,
            "mistake": grade.kind if grade.faulted else None,
        }
