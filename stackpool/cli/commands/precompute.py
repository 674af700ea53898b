"""`stackpool precompute`: runs the parts of experiments/precompute.py that are asked for."""

from pathlib import Path
from typing import Annotated

import typer

from stackpool.cli.options import Tablebase
from stackpool.solver.deck_options import make_deck
from stackpool.solver.errors import InputError, unknown_name
from stackpool.solver.methods.tablebase import check_tablebase


def command(
    parts: Annotated[
        list[str] | None,
        typer.Argument(help="Any of networks, tables and odds. Default: all, in that order."),
    ] = None,
    tablebase: Tablebase = None,
) -> None:
    """Remake the data that the package ships for the standard deck."""
    from stackpool.experiments.precompute import PARTS

    if not Path("strategies/data").is_dir():
        raise InputError("no-checkout", "parts", "Run this from the root of a checkout.")
    for part in parts or ():
        if part not in PARTS:
            raise unknown_name("parts", "part", part, PARTS)
    deck = check_tablebase(make_deck(tablebase=tablebase))
    for part in parts or PARTS:
        PARTS[part](deck)
