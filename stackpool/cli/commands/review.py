"""`stackpool review`."""

from pathlib import Path
from typing import Annotated

import typer

from stackpool.cli.options import EffortName, Tablebase
from stackpool.solver.errors import InputError
from stackpool.terminal import AsJson, print_json, tell


def command(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="A saved game, or a folder. Default: the latest."),
    ] = None,
    every_game: Annotated[
        bool, typer.Option("--all", help="All the games in your games folder.")
    ] = False,
    effort: EffortName = "normal",
    tablebase: Tablebase = None,
    as_json: AsJson = False,
) -> None:
    """A saved game swap by swap, or the trend and the commonest mistakes in a folder of them."""
    from stackpool.calls import review
    from stackpool.cli.companion.saving import games_folder, latest_game_path
    from stackpool.cli.companion.views import show_history, show_review
    from stackpool.cli.display import show_deck
    from stackpool.solver.game import Game
    from stackpool.strategies.advisor.history import History

    if file and every_game:
        raise InputError("review-conflict", "all", "Give a file or a folder, or --all, not both.")
    path = file or latest_game_path()
    answer = review(games_folder() if every_game else path, effort, tablebase)
    if as_json:
        print_json(answer.to_dict())
    elif isinstance(answer, History):
        show_history(answer)
    else:
        if not file:
            tell(str(path), "dim")
        show_deck(Game.load(path).deck)
        show_review(answer)
