"""`stackpool play`: checking its options, and opening the kind of game that they ask for."""

import secrets
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stackpool.cli.options import (
    TARGET_HELP,
    Discards,
    EffortName,
    Forgotten,
    cards_option,
    rules_given,
    target_name,
    with_deck_and_tablebase,
)
from stackpool.solver.deck import Deck
from stackpool.solver.deck_options import make_deck, overruled
from stackpool.solver.errors import InputError, whole_number
from stackpool.solver.game import Game
from stackpool.solver.knowledge import Knowledge
from stackpool.solver.moment import Link
from stackpool.solver.rules import WRITTEN
from stackpool.solver.targets import parse_target
from stackpool.terminal import tell

if TYPE_CHECKING:
    from stackpool.cli.companion.my_deck import MyDeck
    from stackpool.solver.methods import Effort

_NAME_HELP = (
    f"{TARGET_HELP} With --resume, a saved game; with --drill, a target, a folder or a table."
)


def _refuse(mode: str, **given: object) -> None:
    for name in (name for name, value in given.items() if value):
        option = "deck options" if name == "deck" else f"--{name}"
        raise InputError("play-conflict", name, f"{mode} takes no {option}.")


def _my_deck(learn: Path | None, deck_file: str | None, deck: Deck) -> "MyDeck | None":
    """The file named by --learn, or a --deck-file that has learned before and is used as it is.

    House rules may differ from the file's, since they do not change which cards the deck holds.
    """
    from stackpool.cli.companion.my_deck import MyDeck, is_learning

    path = learn or (Path(deck_file) if deck_file and is_learning(Path(deck_file)) else None)
    if not path:
        return None
    mine = MyDeck.open(path, deck)
    cards_given = replace(deck, rules=WRITTEN)
    cards_in_file = replace(mine.known, rules=WRITTEN).deck(deck.tablebase)
    if cards_given == cards_in_file:
        return mine
    if not learn:
        return None  # Options have changed the file's deck, so this game teaches the file nothing.
    # --learn goes with no other deck options, or with the same ones that made the file.
    no_options, first_options = Knowledge(), replace(mine.start, rules=WRITTEN)
    if Knowledge.of(cards_given) not in (no_options, first_options):
        message = f"{learn} already describes the deck, so it takes no other deck options."
        raise InputError("play-conflict", "learn", message)
    return mine


def _resumed(path: Path, learn: Path | None, tablebase: Path | None) -> Game:
    """A saved game, linked to the deck file that is named, or else to the one that it remembers."""
    from stackpool.cli.companion.my_deck import MyDeck, is_learning
    from stackpool.cli.companion.start import learning

    game = Game.load(path, tablebase)
    tell(f"Resuming {path}.", "dim")
    if learn:
        return learning(game, MyDeck.open(learn, game.moments[0].deck))
    if game.link and not is_learning(game.link.path):
        message = (
            f"This game's deck file, {game.link.path}, is gone or has lost its record. Give its "
            "new place, or a new file, with --learn."
        )
        raise InputError("bad-file", "learn", message)
    return game


def _drill(name: str, player: str, effort: "Effort", tablebase: Path | None) -> None:
    from stackpool.cli.companion.practice import drill
    from stackpool.cli.companion.saving import games_folder
    from stackpool.solver.recorded import read_games
    from stackpool.solver.spreadsheet import is_spreadsheet
    from stackpool.strategies.advisor.history import review_games

    named = bool(name) and (Path(name).is_dir() or is_spreadsheet(Path(name)))
    target = parse_target(name) if name and not named else None
    source = Path(name) if named else games_folder()
    history = review_games(read_games(source, tablebase, target=target, player=player), effort)
    if history.faulty_swaps:
        drill(history.faulty_swaps)
    else:
        tell("Your saved games hold no mistake to drill.")


@with_deck_and_tablebase
def command(
    deck: Deck,
    context: typer.Context,
    words: Annotated[list[str] | None, typer.Argument(metavar="[TARGET]", help=_NAME_HELP)] = None,
    practice: Annotated[
        bool, typer.Option("--practice", help="Deal the cards, and grade each choice.")
    ] = False,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", help="Practise on this shuffle."),
    ] = None,
    drill: Annotated[
        bool, typer.Option("--drill", help="Practise the positions that you got wrong before.")
    ] = False,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with a saved game. Default: the latest.")
    ] = False,
    stack: Annotated[
        list[str] | None, cards_option("--stack", "To join a game midway: the cards held now.")
    ] = None,
    pool: Annotated[list[str] | None, cards_option("--pool", "The Pool on the table now.")] = None,
    discards: Discards = None,
    forgotten: Forgotten = 0,
    learn: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your deck's file, which learns from this game."),
    ] = None,
    save: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A new file for the game. Default: in your data folder."),
    ] = None,
    player: Annotated[
        str, typer.Option(metavar="NAME", help="Who plays. It is saved with the game.")
    ] = "",
    effort: EffortName = "normal",
) -> None:
    """Play with a real deck and be advised, or practise and be graded."""
    from stackpool.cli.companion.my_deck import source_name
    from stackpool.cli.companion.saving import latest_game_path
    from stackpool.cli.companion.session import open_console
    from stackpool.cli.companion.start import ask_target, open_session
    from stackpool.strategies.advisor.hints import parse_effort

    how_hard, name, seeded = parse_effort(effort), " ".join(words or ()), seed is not None
    joining = {"stack": stack, "pool": pool, "discards": discards, "forgotten": forgotten}
    rules = rules_given(context.params)
    ruled = bool(rules) or context.params["ace_low"] is not None
    changed = ruled or deck != make_deck(tablebase=deck.tablebase)
    open_console()
    if drill:
        _refuse("--drill", **joining, deck=changed, seed=seeded, resume=resume, learn=learn)
        _refuse("--drill", save=save)
        return _drill(name, player, how_hard, deck.tablebase)
    if resume:
        _refuse("A saved game has its own deck and deal: --resume", **joining, deck=changed)
        _refuse("A saved game has its own deal: --resume", practice=practice, seed=seeded)
        path = Path(name) if name else latest_game_path()
        game = _resumed(path, learn, deck.tablebase)
        return open_session(game.played_by(player or game.player), path, save, how_hard).run()
    if not (target := parse_target(target_name(words)) if words else ask_target()):
        return None
    if practice or seeded:
        _refuse("Practice deals its own cards, so it", **joining, learn=learn)
        seed = secrets.randbelow(10**6) if seed is None else whole_number(seed, "seed")
        game = Game.from_seed(deck, target, seed).played_by(player)
        return open_session(game, None, save, how_hard).run()
    if pool and not stack:
        raise InputError("play-conflict", "pool", "--pool needs --stack.")
    mine = _my_deck(learn, context.params["deck_file"], deck)
    known = replace(mine.known, rules=overruled(mine.known.rules, rules)) if mine else deck
    game = Game.from_table(known, target, discards or "", forgotten)
    game = game.with_tablebase(deck.tablebase).played_by(player)
    for cards in filter(None, (stack, pool)):
        game = game.deal(cards)
    if mine:
        link = Link(mine.path.resolve(), source_name("game"))
        mine.adding(link.name, game.observations).save()
        game = game.linked(link)
    return open_session(game, None, save, how_hard).run()
