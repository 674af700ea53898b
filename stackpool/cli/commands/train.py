"""`stackpool train`: trains weights with experiments/learning/, and says how to grade them."""

import json
from pathlib import Path
from typing import Annotated

import typer

from stackpool.solver.errors import whole_number
from stackpool.terminal import err, out


def command(
    config: Annotated[Path, typer.Argument(metavar="CONFIG.toml", help="What to learn.")],
    file: Annotated[
        Path | None,
        typer.Option("--out", metavar="FILE", help="The weights. Default: CONFIG.npz, beside it."),
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", help="Targets to train at once. Default: one for each core."),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Write over an earlier weights file.")
    ] = False,
) -> None:
    """Learn to play a target from simulated games alone."""
    from stackpool.experiments.learning.train import train

    file = file or config.parent / f"{config.stem}.npz"
    processes = None if jobs in (None, -1) else whole_number(jobs, "--jobs", 1)
    try:
        targets = train(config, file, processes, replace=replace)
    except KeyboardInterrupt:
        err.print("Stopped. Nothing was written.")
        raise typer.Exit(130) from None
    name = json.dumps(file.name, ensure_ascii=False)
    out.print(f"Wrote {file}, with weights for {', '.join(map(str, targets))}.", soft_wrap=True)
    out.print("To grade them, give `stackpool run` a config beside that file with:", soft_wrap=True)
    out.print(f'  strategies = [{{ name = "learned", weights = {name} }}]', soft_wrap=True)
