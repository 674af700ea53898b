"""`stackpool review`."""

from pathlib import Path
from typing import Annotated

import typer

from stackpool.cli.options import EffortName, Tablebase
from stackpool.solver.errors import InputError
from stackpool.solver.files import check_free, write_new
from stackpool.terminal import AsJson, print_json, tell


def _check_table_name(csv: Path, source: Path, force: bool) -> None:
    """Refuse, before any long work, a name that the table must not be written under."""
    if csv.exists() and source.exists() and csv.samefile(source):
        message = f"{csv} holds the games that are being reviewed. Give the new table another name."
        raise InputError("review-conflict", "csv", message)
    # Tables are known by their ending, and this also keeps --force away from any saved game.
    if csv.suffix.lower() != ".csv" and not (csv.is_char_device() or csv.is_fifo()):
        raise InputError("bad-file", "csv", f"Give the table a name that ends in .csv, not {csv}.")
    check_free(csv, force)


def command(
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FILE]",
            help="A saved game, a folder of them, or a table of games. Default: the latest game.",
        ),
    ] = None,
    every_game: Annotated[
        bool, typer.Option("--all", help="All the games in your games folder.")
    ] = False,
    csv: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write the games as a table, a row for each swap."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Let --csv replace a file.")] = False,
    effort: EffortName = "normal",
    tablebase: Tablebase = None,
    as_json: AsJson = False,
) -> None:
    """A saved game swap by swap, or each player's trend and commonest mistakes in many games."""
    from stackpool.calls import review
    from stackpool.cli.companion.saving import games_folder, latest_game_path
    from stackpool.cli.companion.views import show_history, show_review
    from stackpool.cli.display import show_deck
    from stackpool.solver.game import Game
    from stackpool.solver.recorded import read_games
    from stackpool.solver.spreadsheet import csv_for_excel
    from stackpool.strategies.advisor.history import History, PastGame, graded_rows

    if file and every_game:
        raise InputError("review-conflict", "all", "Give a file or a folder, or --all, not both.")
    path = games_folder() if every_game else file or latest_game_path()
    if csv:
        _check_table_name(csv, path, force)
    answer = review(path, effort, tablebase)
    if csv:
        games = (
            answer.games
            if isinstance(answer, History)
            else [PastGame(read_games(path).games[0], answer)]
        )
        write_new(csv, csv_for_excel(graded_rows(games)), force)
    if as_json:
        print_json(answer.to_dict())
    elif isinstance(answer, History):
        show_history(answer)
    else:
        if not file:
            tell(str(path), "dim")
        show_deck(Game.load(path).deck)
        show_review(answer)
    if csv and not as_json:
        tell(f"Wrote {csv}.", "dim")
