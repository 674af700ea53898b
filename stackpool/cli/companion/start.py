"""Opening a new game, or a saved one, and linking it to the deck file that learns from it."""

from pathlib import Path

from stackpool.cli.companion.my_deck import MyDeck, shown_by, source_name
from stackpool.cli.companion.practice import Practice
from stackpool.cli.companion.real_deck import RealDeck
from stackpool.cli.companion.saving import KeptFile, new_game_path
from stackpool.cli.companion.session import QUIT, Session, ask
from stackpool.solver.errors import InputError
from stackpool.solver.game import Game
from stackpool.solver.game_file import game_text
from stackpool.solver.methods import Effort
from stackpool.solver.methods.tablebase import check_tablebase
from stackpool.solver.moment import Link
from stackpool.solver.targets import Target, parse_target
from stackpool.terminal import complain, tell


def ask_target() -> Target | None:
    """The target that the player picks from a list, or None if they quit."""
    for target in Target:
        tell(f"{target.value}  {target.label}")
    while True:
        try:
            line = ask("Target")
            return None if line.lower() in QUIT else parse_target(line)
        except InputError as error:
            complain(error)
        except EOFError:
            return None


def learning(game: Game, mine: MyDeck) -> Game:
    """The game, linked to a deck file that learns from it."""
    if game.order:
        raise InputError("play-conflict", "learn", "Only a game with a real deck can learn it.")
    path = mine.path.resolve()
    if game.link and any(mine.source_of(line) == game.link.name for line in mine.record):
        return game.linked(game.link._replace(path=path))  # The file may have been moved.
    if game.link and game.link.path == path and path.exists():
        return game
    link = Link(path, source_name("game"))
    # Nothing says when the game's cards were seen, so they are left out if that could matter.
    known, after = mine.known, mine.known.seeing(game.dealt)
    fits = after.possible == known.possible and not after.contradicted
    forgetful = any(line.entry.kind in ("changed", "listed") for line in mine.record)
    recounted = len({known.count, game.known.count} - {None}) > 1
    if not path.exists():
        # The new file starts from the game's first `Deck`, which leaves these two out.
        first = game.moments[0].known.summary()
        entries = [*(e for e in first if e.kind in ("count", "seen")), *game.observations]
    elif game.dealt and (forgetful or recounted or not fits):
        entries = []
        later = "If it has not, add them with stackpool deck FILE --game GAME."
        tell(f"The deck may have changed since these cards were dealt. {later}", "yellow")
    else:
        entries = shown_by(game, known)
    mine.adding(link.name, entries).save()
    return game.linked(link)


def open_session(game: Game, resumed: Path | None, save: Path | None, effort: Effort) -> Session:
    """`resumed` is the file that the game came from, and `save` the one asked for."""
    check_tablebase(game.deck)
    file = KeptFile(resumed, resumed.read_bytes()) if resumed else None
    if save and not (resumed and save.resolve() == resumed.resolve()):
        file = KeptFile(save)
        file.save(game_text(game))
    file = file or KeptFile(new_game_path(game.target))
    return (Practice if game.order else RealDeck)(game, file, effort)
