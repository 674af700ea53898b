"""`stackpool remake`: finds the studies in some folders, and brings each up to date in turn."""

from pathlib import Path
from typing import Annotated

import typer

from stackpool.cli.commands.run import Jobs, Scheduler, Tablebase, processes
from stackpool.terminal import err, out


def command(
    folders: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FOLDER...", help="Studies, or folders of them. Default: results."),
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    tablebase: Tablebase = None,
) -> None:
    """Run again, in place, each study whose results are out of date.

    A study is a folder with a config.toml or a remake.sh. It is out of date if its config, its
    inputs, its results or Stackpool itself has changed. Hidden folders are skipped.
    """
    from stackpool.experiments.runner.run import remake, studies

    found = [study for folder in folders or [Path("results")] for study in studies(folder)]
    try:
        for number, study in enumerate(found, 1):
            made = remake(study, processes(jobs), scheduler, tablebase)
            state = "remade" if made else "up to date"
            out.print(f"{number} of {len(found)}, {study.parent}: {state}", soft_wrap=True)
    except KeyboardInterrupt:
        err.print("Stopped. To carry on, run it again.")
        raise typer.Exit(130) from None
