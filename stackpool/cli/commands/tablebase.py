"""`stackpool tablebase`, which solves a deck's straight flush into a folder.

A solve can take an hour and several gigabytes. So the command first says what it will need, and
refuses before it writes anything if the memory or the disk is not free. The solver is imported only
when the command runs, because that loads numba.
"""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.filesize import decimal

from stackpool.cli.display import basis_text, show_deck
from stackpool.cli.options import with_deck
from stackpool.solver.deck import Deck
from stackpool.solver.errors import InputError, whole_number
from stackpool.solver.machine import cores, free_memory
from stackpool.solver.targets import Target
from stackpool.solver.wording import counted
from stackpool.terminal import AsJson, err, print_json, tell

if TYPE_CHECKING:
    from stackpool.solver.methods.tablebase.solving import Needs


def _check_room(needs: "Needs", folder: Path) -> None:
    """Raise InputError if the solve needs more memory, or more disk at `folder`, than is free."""
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    for kind, needed, free in (
        ("memory", needs.memory, free_memory()),
        ("disk", needs.disk, shutil.disk_usage(existing).free),
    ):
        if needed > free:
            message = f"This needs {decimal(needed)} of {kind}, and only {decimal(free)} is free."
            raise InputError(f"too-little-{kind}", "out", message)


def _cost_sentence(needs: "Needs", threads: int) -> str:
    """The sentences that tell the user what the solve will take."""
    seconds = needs.core_seconds / min(threads, cores())
    time = (
        counted(round(seconds / 60), "minute")
        if seconds > 90
        else counted(1 + int(seconds), "second")
    )
    return (
        f"{needs.positions:,} positions to solve. That takes roughly {time} on "
        f"{counted(threads, 'thread')}, {decimal(needs.memory)} of memory "
        f"and {decimal(needs.disk)} of disk."
    )


@with_deck
def command(
    deck: Deck,
    path: Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder to fill.")],
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", help="Threads to use. Default, or -1: one for each core."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Solve the straight flush at every position, for --tablebase. It carries on after a stop."""
    from stackpool.solver.methods.tablebase.folder import Folder
    from stackpool.solver.methods.tablebase.solving import Solver, why_unsolvable
    from stackpool.strategies.solved import opening

    threads = cores() if jobs in (None, -1) else whole_number(jobs, "--jobs", 1)
    deck.check_rules("a tablebase")
    if cause := why_unsolvable(deck):
        raise InputError(
            "no-tablebase-for-deck", "deck", f"This deck can have no tablebase: {cause}."
        )
    folder = Folder.for_solving(path.expanduser().absolute(), deck)
    solver = Solver(deck, folder)
    if not as_json:
        show_deck(deck)
    if (needs := solver.needs).positions:
        err.print(_cost_sentence(needs, threads), soft_wrap=True)
        _check_room(needs, folder.path)
    try:
        with folder.locked():
            chance = opening(solver.solve(threads), deck)
    except KeyboardInterrupt:
        err.print("Stopped. To carry on, run it again.")
        raise typer.Exit(130) from None
    if as_json:
        print_json(
            {"schema": 1, "target": str(Target.STRAIGHT_FLUSH), "out": str(folder.path)}
            | chance.to_dict()
        )
    else:
        tell(f"A straight flush, with the best play: {chance.win:.3%} ({basis_text(chance)}).")
        tell(f"Use the tablebase with --tablebase {path}")
