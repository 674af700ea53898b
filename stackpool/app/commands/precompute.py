"""`stackpool precompute`."""

from typing import Annotated

import typer

from stackpool.solver.errors import InputError, unknown_name


def command(
    parts: Annotated[
        list[str] | None,
        typer.Argument(
            help="Any of tables, networks, bounds and odds. Default: all, in that order."
        ),
    ] = None,
) -> None:
    """For developers: remake the data that the package ships for the standard deck."""
    from stackpool.experiments.precompute import BOUNDS, PARTS

    if not BOUNDS.is_dir():
        raise InputError("no-checkout", "parts", "Run this from the root of a checkout.")
    for part in parts or ():
        if part not in PARTS:
            raise unknown_name("parts", "part", part, PARTS)
    for part in parts or PARTS:
        PARTS[part]()
