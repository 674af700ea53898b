"""`stackpool benchmark`: runs modules of experiments/benchmarks/, and prints a table for each."""

import pkgutil
import platform
from importlib import import_module
from typing import Annotated

import typer

from stackpool.experiments import benchmarks
from stackpool.solver.errors import unknown_name
from stackpool.solver.machine import cores

AREAS = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]


def command(
    areas: Annotated[
        list[str] | None, typer.Argument(help=f"Any of {', '.join(AREAS)}. Default: all.")
    ] = None,
) -> None:
    """Measure speed and memory on this machine, as Markdown tables."""
    for area in areas or ():
        if area not in AREAS:
            raise unknown_name("areas", "area", area, AREAS)
    print(f"{platform.machine()}, {cores()} cores, Python {platform.python_version()}")
    for area in areas or AREAS:
        print(
            f"\n## {area}\n\n| Measure | Result | Baseline, in the same run |\n|---|--:|---|",
            flush=True,
        )
        for row in import_module(f"{benchmarks.__name__}.{area}").measure():
            peer = row.baseline
            against = f"{_amount(peer.value, row.unit)}: {peer.name}" if peer else ""
            print(f"| {row.name} | {_amount(row.value, row.unit)} | {against} |", flush=True)


def _amount(value: float, unit: str) -> str:
    """A figure with its unit: a whole number from 100 up, and three digits below that."""
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"
