"""Opening a new game, or a saved one."""

from pathlib import Path

from stackpool.cli.companion.my_deck import MyDeck, pooled
from stackpool.cli.companion.practice import Practice
from stackpool.cli.companion.real_deck import RealDeck
from stackpool.cli.companion.saving import KeptFile, new_game_path
from stackpool.cli.companion.session import QUIT, Session, ask
from stackpool.solver.errors import InputError
from stackpool.solver.game import Game
from stackpool.solver.game_file import game_text
from stackpool.solver.methods import Effort
from stackpool.solver.methods.tablebase import check_tablebase
from stackpool.solver.targets import Target, parse_target
from stackpool.terminal import complain, tell


def ask_target() -> Target | None:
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


def open_session(
    game: Game, resumed: Path | None, save: Path | None, effort: Effort, my_deck: MyDeck | None
) -> Session:
    """`resumed` is the file that the game came from, and `save` the one asked for."""
    check_tablebase(game.deck)
    file = KeptFile(resumed, resumed.read_bytes()) if resumed else None
    if save and not (resumed and save.resolve() == resumed.resolve()):
        file = KeptFile(save)
        file.save(game_text(game))
    file = file or KeptFile(new_game_path(game.target))
    if game.order:
        if my_deck:
            raise InputError("play-conflict", "learn", "Only a game with a real deck can learn it.")
        return Practice(game, file, effort)
    session = RealDeck(game, file, effort, my_deck)
    if resumed and my_deck and (known := pooled(game.learned, my_deck.notes)) != game.learned:
        session.advance(game.corrected(known), "what other games showed of the deck")
    return session
