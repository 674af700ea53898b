"""`stackpool event`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stackpool.cli.commands.run import Jobs, Tablebase, processes, show_table
from stackpool.paper import paper_size, qr_code
from stackpool.solver.wording import listed
from stackpool.terminal import AsJson, out, print_json

if TYPE_CHECKING:
    from stackpool.event.forecast import Forecast

_MOST_SHOWN = 40  # attempts
_WIDE, _SPARE = 120, ("Needs", "Hand", "Team (Tasks)")  # a narrower terminal goes without these


def command(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="The characters and Tasks, in TOML.")
    ],
    folder: Annotated[
        Path | None,
        typer.Option(
            "--out",
            metavar="DIR",
            help="Write a report, a CSV, the cards to pull and the handouts.",
        ),
    ] = None,
    url: Annotated[
        str,
        typer.Option(metavar="ADDRESS", help="The page's address, for a QR code on each handout."),
    ] = "",
    paper: Annotated[str, typer.Option(metavar="a4|letter", help="For the handouts.")] = "a4",
    every: Annotated[
        bool, typer.Option("--all", help="List who can try what, however long.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace files in DIR that were edited.")
    ] = False,
    jobs: Jobs = None,
    tablebase: Tablebase = None,
    as_json: AsJson = False,
) -> None:
    """Check a whole event: who can do what, at what chance and cost, and what would spoil it."""
    from stackpool.event.attempts import find_attempts
    from stackpool.event.folder import FILES, check_folder, write_folder
    from stackpool.event.forecast import Forecast
    from stackpool.event.reading import read_event
    from stackpool.page.links import page_link

    event = read_event(file, tablebase)
    # Whatever would stop the writing is refused before the long work.
    paper_size(paper)
    if url := url or event.url:
        qr_code(page_link(url))
    if folder:
        check_folder(folder := folder.expanduser(), force)
    forecast = Forecast(event, find_attempts(event, processes(jobs)))
    if folder:
        write_folder(forecast, folder, url, paper, force)
    if as_json:
        print_json(forecast.to_dict())
        return
    _show(forecast, every)
    if folder:
        out.print(
            f"\nWrote {listed(FILES)} in {folder}. Only the handouts are for players.",
            soft_wrap=True,
        )


def _show(forecast: "Forecast", every: bool) -> None:
    from stackpool.event import tables

    short = every or len(forecast.attempts) <= _MOST_SHOWN
    shown = {
        "Changed decks": tables.decks(forecast.event),
        "The best person for each Task": tables.best_people(forecast),
        "Finishing each chain": tables.chains(forecast),
    }
    if short:
        shown["Who does what in each chain"] = tables.teams(forecast)
        shown["Who can try what"] = tables.attempts(forecast)
    for heading, table in shown.items():
        if table.rows:
            out.print(heading, style="bold")
            show_table(table, _SPARE if out.is_terminal and out.width < _WIDE else ())
            out.print(f"{table.caption}\n" if table.caption else "", style="dim", soft_wrap=True)
    if not short:
        out.print(f"--all lists who can try what, in {len(forecast.attempts):,} rows.\n")
    out.print(
        "What would spoil it" if forecast.problems else "Nothing was found that would spoil it.",
        style="bold",
    )
    for problem in forecast.problems:
        out.print(f"- {problem.message}", soft_wrap=True)
