"""A recorded game, and a collection of them by player."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from stackpool.solver.cards import INVISIBLE
from stackpool.solver.deck import Deck
from stackpool.solver.game import Game
from stackpool.solver.position import Position, Swap
from stackpool.solver.targets import Target

UNNAMED = "unnamed"  # This is the player of a saved game that names none.


class Decision(NamedTuple):
    """What a player faced, and the swap that they made."""

    position: Position
    swap: Swap


@dataclass(frozen=True)
class RecordedGame:
    """One player's game, as far as it was recorded."""

    player: str
    name: str  # The table's `game` cell, or the name of the saved game's file.
    game: Game  # As it stands at its last step.
    deck_name: str = ""  # The table's `deck` cell.

    @cached_property
    def decisions(self) -> tuple[Decision, ...]:
        """Each swap in order, on the deck as the player knew it then."""
        return tuple(
            Decision(before.position, after.step)
            for before, after in pairwise(self.game.moments)
            if isinstance(after.step, Swap)
        )

    @property
    def target(self) -> Target:
        return self.game.target

    @property
    def deck(self) -> Deck:
        """The deck as the player knew it at the first swap."""
        return self.decisions[0].position.deck

    @property
    def whole(self) -> bool:
        """Whether the record begins at the first Pool, and not in the middle of the game."""
        return not self.game.moments[0].pools_dealt


@dataclass(frozen=True)
class Recorded:
    """The games that one source holds. Each has at least one swap."""

    games: tuple[RecordedGame, ...]  # They are oldest first, or in the table's order.
    skipped: tuple[str, ...] = ()  # Why each other file in a folder was left out.

    @property
    def by_player(self) -> dict[str, tuple[RecordedGame, ...]]:
        """Each player's games. Players come in the order of their first game."""
        found: dict[str, list[RecordedGame]] = {}
        for each in self.games:
            found.setdefault(each.player, []).append(each)
        return {player: tuple(games) for player, games in found.items()}


def name_key(name: str) -> str:
    """A name in the form by which it is compared, so that "Ann Lee" and "ann  lee" are one."""
    return " ".join(unicodedata.normalize("NFKC", INVISIBLE.sub("", name)).casefold().split())
