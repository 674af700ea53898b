"""`stackpool run`: hands a config to experiments/runner/, and prints the report's first table.

Other commands borrow its options and its way of printing a report's table.
"""

from collections.abc import Container
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stackpool.solver.errors import whole_number
from stackpool.terminal import err, out

if TYPE_CHECKING:
    from stackpool.experiments.runner.report import Table
    from stackpool.experiments.runner.run import Finished


Jobs = Annotated[
    int | None, typer.Option(metavar="N", help="Processes to use. Default: one for each core.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this dask scheduler's workers.")
]
Tablebase = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A tablebase, for decks that name none.")
]


def processes(jobs: int | None) -> int | None:
    """The number of processes that --jobs asks for, or None for one on each core. As in joblib, -1
    means that too."""
    return None if jobs in (None, -1) else whole_number(jobs, "--jobs", 1)


def command(
    config: Annotated[Path, typer.Argument(metavar="CONFIG.toml", help="What to run.")],
    folder: Annotated[Path, typer.Option("--out", metavar="DIR", help="Where the results go.")],
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    tablebase: Tablebase = None,
    replace: Annotated[
        bool,
        typer.Option(
            "--replace", help="Start afresh. The run in DIR stays until this one is whole."
        ),
    ] = False,
) -> None:
    """Run an experiment, or carry on with one that was stopped."""
    from stackpool.experiments.runner.run import run

    try:
        finished = run(
            config, folder, processes(jobs), scheduler, replace=replace, tablebase=tablebase
        )
    except KeyboardInterrupt:
        how = " without --replace" if replace else ""
        err.print(f"Stopped. To carry on, run it again{how}.")
        raise typer.Exit(130) from None
    _show(finished, folder)


def show_table(table: "Table", without: Container[str] = ()) -> None:
    """Print a report's table, leaving out the columns named in `without`."""
    from stackpool.terminal import print_table

    columns = [name for name in table.rows[0] if name not in without]
    # The table's first columns hold words and not numbers, and are set to the left.
    words = [name for name in list(table.rows[0])[: table.labels] if name not in without]
    rows = ([str(row[name]) for name in columns] for row in table.rows)
    print_table(columns, rows, len(words))


def _show(finished: "Finished", folder: Path) -> None:
    from stackpool.experiments.runner import report

    for deck in finished.decks:
        out.print(deck, soft_wrap=True)
    if first := next(
        (b for b in finished.report.blocks if isinstance(b, report.Table) and b.rows), None
    ):
        show_table(first)
        out.print(f"{first.caption}\n" if first.caption else "")
    if finished.reused:
        out.print(f"Reused {finished.reused:,} of {finished.shards:,} shards.")
    data = ", ".join(finished.report.data)
    out.print(f"Wrote {folder / 'report.html'}, and beside it {data}.", soft_wrap=True)
