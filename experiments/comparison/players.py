"""Real players in a comparison: their recorded games, graded as a strategy's are.

Recorded games differ from simulated ones in three ways:

- Each player had deals of their own, so nothing about them is paired with anyone else's.
- A game may stop before it is over. The player is taken to have given up, so the game is lost, and
  whatever chance was left counts as regret. Leaving such games out would flatter the player, since
  people give up on bad deals.
- A deal whose opening Stack wins has no swap, and so is not in a table. `opening_job` measures the
  share of such deals, which scores.py then adds back.
"""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import PlainValidator, ValidationInfo

from stackpool.experiments.comparison.grading import Scorekeeper
from stackpool.experiments.runner.config import inputs_of
from stackpool.experiments.runner.fields import NamedDeck
from stackpool.experiments.runner.jobs import Job, Shard
from stackpool.experiments.runner.results import Results
from stackpool.solver.batch import Batch, Ints
from stackpool.solver.cards import JOKER
from stackpool.solver.deck import Deck
from stackpool.solver.deck_words import describe
from stackpool.solver.errors import InputError, quote
from stackpool.solver.recorded import Recorded, RecordedGame, read_games
from stackpool.solver.recorded.table import table_rows
from stackpool.solver.targets import Target
from stackpool.solver.wording import counted, listed
from stackpool.strategies.simulator import Outcomes, deals, have_won

# The deals that measure the share of winning opening Stacks. On the standard deck that leaves a
# standard error of at most 0.03 points, far below that of any number of real games.
_OPENINGS = 500_000


def _read(name: object, info: ValidationInfo) -> Recorded:
    """Read the config's key `players`, and make its games part of the run's fingerprint."""
    if not isinstance(name, str):
        raise ValueError(f"Name one table of recorded games, or a folder, not {quote(name)}.")
    inputs = inputs_of(info)
    recorded = read_games(source := inputs.folder / Path(name).expanduser())
    if source.is_dir():
        # A copy of the folder must give the same run, so neither its place nor its dates may count.
        skipped = (cause.replace(f"{source}{os.sep}", "") for cause in recorded.skipped)
        games = sorted(recorded.games, key=lambda game: game.name)
        recorded = Recorded(tuple(games), tuple(sorted(skipped)))
    inputs.note(name, repr(list(table_rows(recorded.games))).encode())
    return recorded


RecordedGames = Annotated[Recorded, PlainValidator(_read)]


class RecordedPlayer(NamedTuple):
    """One person's games on one deck and target. It stands in a grid where a strategy would."""

    name: str
    games: tuple[RecordedGame, ...]

    @property
    def label(self) -> str:
        return f"{self.name} (recorded)"

    @property
    def parameters(self) -> dict[str, Any]:
        return {}


def _as_played(deck: Deck) -> Deck:
    """The deck without what makes no difference to a game, so that like decks compare equal."""
    return replace(deck, tablebase=None, jokers=deck.jokers if deck.counts[JOKER] else None)


@dataclass(frozen=True)
class Roster:
    """The recorded games that a grid can use, and what became of the rest."""

    players: dict[tuple[NamedDeck, Target], list[RecordedPlayer]]
    left_out: Counter[str]  # The number of games, by a phrase that says why.
    skipped: tuple[str, ...]  # Why each file in a folder was not read as a game.

    @classmethod
    def of(
        cls, recorded: Recorded, decks: Sequence[NamedDeck], targets: Sequence[Target]
    ) -> "Roster":
        """Sort the games by deck, target and player. Raises InputError if none fits the grid."""
        roster = cls({}, Counter(), recorded.skipped)
        for name, games in recorded.by_player.items():
            placed: dict[tuple[NamedDeck, Target], list[RecordedGame]] = {}
            for game in games:
                own = _as_played(game.deck)
                alike = [deck for deck in decks if _as_played(deck.deck) == own]
                if reason := _why_unusable(game, targets, known_deck=bool(alike)):
                    roster.left_out[reason] += 1
                for deck in () if reason else alike:
                    placed.setdefault((deck, game.target), []).append(game)
            for place, kept in placed.items():
                roster.players.setdefault(place, []).append(RecordedPlayer(name, tuple(kept)))
        if not roster.players:
            message = f"players: No game fits this config. There are {roster._left_out()}."
            raise InputError("no-game", "players", message)
        return roster

    def _left_out(self) -> str:
        return "; ".join(f"{counted(n, 'game')} {why}" for why, n in self.left_out.items())

    def notes(self) -> Iterator[str]:
        """The sentences that a report needs about its recorded players."""
        yield (
            "A recorded player had deals of their own, so a few games say little: read their "
            "intervals before their order."
        )
        players = [player for players in self.players.values() for player in players]
        stopped = Counter(p.name for p in players for game in p.games if not game.game.over)
        if stopped:
            whose = listed([f"{number:,} of {name}'s" for name, number in stopped.items()])
            yield f"Games that stop before their end count as given up, and so as lost: {whose}."
        if self.left_out:
            yield f"Left out: {self._left_out()}."
        yield from (f"Left out: {cause}" for cause in self.skipped)


def _why_unusable(game: RecordedGame, targets: Sequence[Target], *, known_deck: bool) -> str:
    """Why a game cannot stand beside simulated ones, as words to follow "3 games", or ""."""
    if game.target not in targets:
        return f"of {game.target}, which is not among the targets"
    if not known_deck:
        return f"on a deck that is not among the decks ({describe(game.deck)})"
    if not game.whole:
        return "recorded only from midway"
    if any(position.deck != game.deck or position.forgotten for position, _ in game.decisions):
        return "in which what was known of the deck changed"
    return ""


@dataclass(frozen=True)
class Replay:
    """One player's games on one deck and target. It is a job's `work`, and returns what a `Match`
    does, with every game graded."""

    deck: Deck
    games: Sequence[RecordedGame]
    per_game: bool = False
    per_decision: bool = False

    def __call__(self, shard: Shard) -> dict[str, ArrayLike]:
        games = self.games[shard.start : shard.start + shard.size]

        def recorded_moves(batch: Batch) -> Ints:
            pool = self.deck.pools - 1 - batch.pools_left
            made = (games[game].decisions[pool] for game in batch.games)
            return np.array([position.move(swap) for position, swap in made])

        keeper = Scorekeeper(recorded_moves, self.deck, len(games), self.per_decision)
        swaps = np.array([len(game.decisions) for game in games])
        won, over = np.array([(game.game.won, game.game.over) for game in games]).T
        for pool in range(swaps.max()):
            going = np.flatnonzero(swaps > pool)
            batch = Batch.of([games[game].decisions[pool].position for game in going.tolist()])
            # The config's deck is the same as the games', and also names the tablebase.
            giving_up = np.flatnonzero(~over & (swaps == pool + 1))
            keeper(replace(batch, deck=self.deck, games=going), giving_up)
        outcomes = Outcomes(won, np.where(won, swaps, self.deck.pools))
        return keeper.arrays(outcomes, shard.start, self.per_game)


def _count_opening_wins(deck: Deck, target: Target, shard: Shard) -> dict[str, ArrayLike]:
    orders = deals(deck, shard.size, shard.rng("openings"))
    return {"wins": have_won(deck.goal(target), orders).sum()}


def opening_job(deck: NamedDeck, target: Target) -> Job:
    """A job that finds how often the opening Stack already wins."""
    work = partial(_count_opening_wins, deck.deck, target)
    return Job((deck.name, target, None), work, _OPENINGS, shard_size=50_000)


def opening_wins(deck: NamedDeck, target: Target, results: Results) -> float:
    """The share of deals that the `opening_job` for this deck and target found to win."""
    return int(results.total((deck.name, target, None))["wins"]) / _OPENINGS
