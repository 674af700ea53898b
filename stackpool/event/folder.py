"""The folder that `stackpool event --out` fills."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from stackpool.event import tables
from stackpool.event.forecast import Forecast
from stackpool.event.handouts import handouts
from stackpool.event.picture import picture
from stackpool.experiments import figures
from stackpool.experiments.runner.config import digest
from stackpool.experiments.runner.publish import csv_lines, render
from stackpool.experiments.runner.report import Block, Chart, Heading, Row
from stackpool.solver.files import check_free, write_together

FILES = ("report.html", "attempts.csv", "cards.txt", "handouts.pdf")
_WRITTEN = ".stackpool-event.json"  # a digest of each file, as it was written


def check_folder(folder: Path, force: bool) -> None:
    """Only what this command wrote, and nobody has edited since, is replaced without `force`."""
    written: Any = ()
    with suppress(OSError, ValueError, TypeError):
        written = list(json.loads((folder / _WRITTEN).read_bytes()))
    for path in (folder / name for name in FILES):
        check_free(path, force or (path.is_file() and digest(path.read_bytes()) in written))


def _blocks(forecast: Forecast) -> Iterator[Block]:
    yield "For the GM only: this page shows the secret decks. Give the players handouts.pdf."
    yield Heading("What would spoil it")
    yield from [problem.message for problem in forecast.problems] or ["Nothing was found."]
    yield Heading("The chains")
    caption = (
        "Each Task with its best person, and their chance on their own purse. Nobody can do an "
        "orange Task, and a grey one comes after such a Task."
    )
    yield Chart("chains", picture(forecast), caption)
    for heading, table in (
        ("Finishing each chain", tables.chains(forecast)),
        ("Who does what in each chain", tables.teams(forecast)),
        ("The best person for each Task", tables.best_people(forecast)),
        ("Who can try what", tables.attempts(forecast)),
        ("Changed decks", tables.decks(forecast.event)),
    ):
        if table.rows:
            yield from (Heading(heading), table)


def _flat(row: dict[str, Any]) -> Row:
    plays = ("best", "careless", "untold")
    keys = ("win", "low", "high", "win_within_budget", "crystals_90", "alone")
    beside = {f"{play}_{key}": row[play] and row[play][key] for play in plays for key in keys}
    return {key: value for key, value in row.items() if key not in plays} | beside


def write_folder(forecast: Forecast, folder: Path, url: str, paper: str, force: bool) -> None:
    with figures.style():
        page, _ = render(forecast.event.title or "The event", list(_blocks(forecast)))
    table = "".join(csv_lines(map(_flat, forecast.rows)))
    contents = [
        page.encode(),
        table.encode("ascii" if table.isascii() else "utf-8-sig"),  # Excel needs the mark
        tables.pull_list(forecast.event).encode(),
        # The system's fonts set names in any script.
        handouts(forecast, url).typeset(paper, ignore_system_fonts=False),
    ]
    check_folder(folder, force)
    files = dict(zip(FILES, contents, strict=True)) | {
        _WRITTEN: json.dumps(list(map(digest, contents))).encode()
    }
    write_together({folder / name: content for name, content in files.items()})
