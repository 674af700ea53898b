"""Writing a report out as files: report.html, an SVG for each figure, and the CSV files.

The page is filled in from the template report.html beside this file. It has the figures embedded,
so that it can be sent on by itself.
"""

import base64
from collections.abc import Sequence
from pathlib import Path

from stackpool.experiments.figures import to_svg
from stackpool.experiments.runner.record import Record
from stackpool.experiments.runner.report import Block, Chart, Report
from stackpool.paper import Document
from stackpool.solver.files import Content
from stackpool.solver.spreadsheet import csv_lines


def render(title: str, blocks: Sequence[Block], **provenance: object) -> tuple[str, dict[str, str]]:
    """The page's HTML, and each figure's SVG by name.

    `provenance` is a run's `config`, `decks` and `record`, for the section on how it was made.
    """
    svgs = {block.name: to_svg(block.figure) for block in blocks if isinstance(block, Chart)}
    words = {
        "title": title,
        "blocks": [(type(block).__name__, block) for block in blocks],
        "images": {name: base64.b64encode(svg.encode()).decode() for name, svg in svgs.items()},
    }
    return Document(Path(__file__).with_name("report"), words | provenance).html(), svgs


def publish(
    report: Report, title: str, record: Record, out: Path, **provenance: object
) -> list[Path]:
    """Write all of a report's files into the folder `out`, and return their paths."""
    page, svgs = render(title, report.blocks, record=record, **provenance)
    contents: dict[str, Content] = {name: csv_lines(rows) for name, rows in report.data.items()}
    contents |= {
        "report.html": page,
        **{f"{n}.svg": svg for n, svg in svgs.items()},
        **report.files,
    }
    record.publish(out, contents)
    return [out / name for name in contents]
