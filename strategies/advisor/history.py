"""Many games of one player: the trend, and the kinds of mistake that recur.

Each saved game in a folder is reviewed. The games are then put in order of date and cut into a few
spans, to show a trend, and their faulted swaps are grouped by the kind of mistake.
"""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from stackpool.solver import progress
from stackpool.solver.errors import InputError
from stackpool.solver.game import Game
from stackpool.solver.methods import Effort
from stackpool.solver.targets import Target
from stackpool.strategies.advisor.answers import Answer
from stackpool.strategies.advisor.grading import Grade
from stackpool.strategies.advisor.mistakes import KINDS_IN_WORDS, Kind
from stackpool.strategies.advisor.review import Outcome, Review, Turn, review_game

# A date that begins a file's name, and any time after it: 2026-03-01, 20260301, 2026-03-01 19.30.
_DATE = re.compile(
    r"(\d{4})[-_.]?(\d\d)[-_.]?(\d\d)"
    r"(?:[-_ T]?([01]\d|2[0-3])[-_.:]?([0-5]\d)(?:[-_.:]?\d\d)?)?(?!\d)"
)
# These three were chosen by judgement.
_MOST_BYTES = 1 << 20  # A larger file is not read. A saved game has a few thousand bytes.
_MOST_SPANS = 5  # rows in the table of the trend
_FEWEST_FOR_A_TREND = 6  # games, so that each half has three


class Mistake(NamedTuple):
    """A swap that is shown to have cost something that matters."""

    file: str
    turn: Turn
    grade: Grade

    @property
    def cost(self) -> tuple[float, float]:
        return round(self.grade.loss, 4), self.grade.delay


@dataclass(frozen=True)
class PastGame(Answer):
    JSON = ("file", "target", "outcome", "error", "delay")

    file: str
    review: Review

    @property
    def target(self) -> Target:
        return self.review.target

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
        return _delay(self.slips)

    @property
    def slips(self) -> list[Mistake]:
        turns = self.review.turns
        return [Mistake(self.file, t, t.grade) for t in turns if t.grade and t.grade.faulted]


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
    JSON = ("schema", "verdict", "exact", "games", "trend", "mistakes", "skipped")

    games: tuple[PastGame, ...]  # oldest first
    skipped: tuple[str, ...]  # why each other file was left out

    @property
    def slips(self) -> list[Mistake]:
        """The costliest first."""
        slips = (slip for game in self.games for slip in game.slips)
        return sorted(slips, key=lambda slip: slip.cost, reverse=True)

    @property
    def exact(self) -> bool:
        reviews = [game.review for game in self.games]
        return all(g.exact and not r.deck_in_doubt for r in reviews for g in r.grades)

    @property
    def trend(self) -> tuple[Span, ...]:
        spans = min(_MOST_SPANS, len(self.games))
        ends = [len(self.games) * span // spans for span in range(spans + 1)]
        return tuple(_span(self.games[start:end], start) for start, end in pairwise(ends))

    @property
    def verdict(self) -> str:
        """The share of swaps that were mistakes, in the earlier half of the games and the later."""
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
        slips = self.slips
        habits = [
            _habit(kind, found)
            for kind in KINDS_IN_WORDS
            if (found := [slip for slip in slips if slip.grade.kind == kind])
        ]
        return tuple(sorted(habits, key=lambda habit: (habit.count, habit.loss), reverse=True))


def _delay(slips: Sequence[Mistake]) -> float:
    return sum((max(0.0, slip.grade.delay) for slip in slips), 0.0)


def _span(games: Sequence[PastGame], before: int) -> Span:
    return Span(
        before + 1,
        before + len(games),
        sum(game.outcome == "won" for game in games),
        sum(len(game.review.grades) for game in games),
        sum(len(game.slips) for game in games),
        sum(game.error for game in games) / len(games),
        sum(game.delay for game in games) / len(games),
    )


def _habit(kind: Kind, slips: list[Mistake]) -> KindTotal:
    file, turn, grade = slips[0]
    costs = sum(slip.grade.loss for slip in slips), _delay(slips)
    return KindTotal(
        kind, KINDS_IN_WORDS[kind], len(slips), *costs, file, turn.number, grade.reason or ""
    )


def _when(path: Path) -> tuple[str, int, str]:
    """A key that sorts games by date. A date in the name comes first: it outlasts copying."""
    changed, date = path.stat().st_mtime_ns, _DATE.match(path.name)
    of_file = time.strftime("%Y%m%d%H%M", time.localtime(changed / 1e9))
    return "".join(date.groups("00")) if date else of_file, changed, path.name


def review_folder(
    folder: Path,
    effort: Effort = "normal",
    tablebase: str | Path | None = None,
    target: Target | None = None,
) -> History:
    """The saved games in a folder that have a swap, and are for `target` if that is given."""
    paths = sorted((path for path in folder.glob("[!.]*") if path.is_file()), key=_when)
    games, skipped = [], []
    with progress.working("Reviewing games", len(paths)) as advance:
        for path in paths:
            try:
                if path.stat().st_size > _MOST_BYTES:
                    raise InputError("bad-file", "file", f"{path} is too large to be a game.")
                game = Game.load(path, tablebase)
                if game.pools_dealt > game.moments[0].pools_dealt and target in (None, game.target):
                    games.append(PastGame(path.name, review_game(game, effort)))
            except InputError as error:
                skipped.append(error.message)
            advance(1)
    if not games:
        cause = f" {skipped[0]}" if skipped else ""
        wanted = f"{target} game" if target else "game"
        raise InputError("no-game", "file", f"{folder} holds no {wanted} with a swap in it.{cause}")
    return History(tuple(games), tuple(skipped))
