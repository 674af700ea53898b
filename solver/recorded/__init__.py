"""Recorded games: the swaps that players really made, for reviewing and for fitting habits.

They come from saved games, or from a *table*: a spreadsheet with one row for each swap. Either way
each game is played again under the rules, so every position that comes out is legal.
docs/real-players.md describes the table.

`games` has the values that this package returns. `saved` reads saved games. `rows` finds the rows
in a spreadsheet, and `table` turns them into games and back. `batches` gathers decisions in arrays.
"""

from dataclasses import replace
from pathlib import Path

from stackpool.solver.errors import InputError, quote
from stackpool.solver.recorded.games import Recorded, RecordedGame, name_key
from stackpool.solver.recorded.saved import read_saved
from stackpool.solver.recorded.table import read_table
from stackpool.solver.spreadsheet import is_spreadsheet
from stackpool.solver.targets import Target

__all__ = ["Recorded", "RecordedGame", "read_games"]


def read_games(
    source: Path,
    tablebase: str | Path | None = None,
    *,
    target: Target | None = None,
    player: str = "",
) -> Recorded:
    """Return the games with a swap in a table, in a folder of saved games, or in one saved game.

    Give `target` or `player` for those games alone. Each player's name is as it was first spelled.
    Raises InputError if there is no such game, or for any fault in a table.
    """
    in_table = is_spreadsheet(source) and not source.is_dir()
    games, skipped = (read_table(source), []) if in_table else read_saved(source)
    spellings: dict[str, str] = {}
    kept = tuple(
        replace(
            each,
            player=spellings.setdefault(name_key(each.player), each.player),
            game=each.game.with_tablebase(tablebase),
        )
        for each in games
        if each.decisions
        and target in (None, each.target)
        and name_key(player) in ("", name_key(each.player))
    )
    if not kept:
        wanted = (f"{target} game" if target else "game") + (
            f" by {quote(player)}" if player else ""
        )
        cause = f" {skipped[0]}" if skipped else ""
        raise InputError("no-game", "file", f"{source} holds no {wanted} with a swap in it.{cause}")
    return Recorded(kept, tuple(skipped))
