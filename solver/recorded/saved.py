"""Reading a folder of saved games as recorded games, oldest first."""

import re
import time
from pathlib import Path

from stackpool.solver import progress
from stackpool.solver.errors import InputError
from stackpool.solver.game import Game
from stackpool.solver.recorded.games import UNNAMED, Decision, RecordedGame, name_key

# A date that begins a file's name, and any time after it: 2026-03-01, 20260301, 2026-03-01 19.30.
_DATE = re.compile(
    r"(\d{4})[-_.]?(\d\d)[-_.]?(\d\d)"
    r"(?:[-_ T]?([01]\d|2[0-3])[-_.:]?([0-5]\d)(?:[-_.:]?\d\d)?)?(?!\d)"
)
# A file of more bytes is not read. It is a judgement: a saved game has a few thousand.
_MOST_BYTES = 1 << 20


def _when(path: Path) -> tuple[str, int, str]:
    """A key that sorts games by date. A date in the name comes first: it outlasts copying."""
    changed, date = path.stat().st_mtime_ns, _DATE.match(path.name)
    of_file = time.strftime("%Y%m%d%H%M", time.localtime(changed / 1e9))
    return "".join(date.groups("00")) if date else of_file, changed, path.name


def _game(path: Path) -> RecordedGame:
    if path.is_file() and path.stat().st_size > _MOST_BYTES:
        raise InputError("bad-file", "file", f"{path} is too large to be a game.")
    game = Game.load(path)
    return RecordedGame(game.player or UNNAMED, path.name, game)


def _originals(games: list[RecordedGame]) -> dict[str, str]:
    """For the name of each file that only repeats another, the name of that other.

    A file repeats another if it has the same player and the same swaps from the same positions, or
    just the first few of them, as an earlier save has. Of equal files the one with the shortest
    name is the original, since copying a file lengthens its name and may change its date.
    """
    # The file that holds a game, by its player and its first decisions.
    holders: dict[tuple[str, tuple[Decision, ...]], str] = {}
    originals = {}
    for each in sorted(games, key=lambda g: (-len(g.game.moments), len(g.name), g.name)):
        player, decisions = name_key(each.player), each.decisions
        if original := holders.get((player, decisions)):
            originals[each.name] = original
            continue
        for count in range(1, len(decisions) + 1):
            holders.setdefault((player, decisions[:count]), each.name)
    return originals


def read_saved(source: Path) -> tuple[list[RecordedGame], list[str]]:
    """Return the saved games in a folder, and why each other file was left out.

    `source` may also be one saved game. Then a fault in it raises InputError.
    """
    if source.exists() and not source.is_dir():
        return [_game(source)], []
    if not source.exists():
        raise InputError("no-game", "file", f"{source} holds no game: it does not exist.")
    paths = sorted((path for path in source.glob("[!.]*") if path.is_file()), key=_when)
    games, skipped = [], []
    with progress.working("Reading games", len(paths)) as advance:
        for path in paths:
            try:
                games.append(_game(path))
            except InputError as error:
                skipped.append(error.message)
            advance(1)
    originals = _originals(games)
    skipped += [f"{source / name} repeats the game in {kept}." for name, kept in originals.items()]
    return [each for each in games if each.name not in originals], skipped
