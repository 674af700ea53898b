"""Writing a report out as files: report.html, an SVG for each figure, and the CSV files.

The page is filled in from the template report.html beside this file. It has the figures embedded,
so that it can be sent on by itself.
"""

import base64
import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from stackpool.experiments.figures import to_svg
from stackpool.experiments.runner.record import Record
from stackpool.experiments.runner.report import Block, Chart, Report, Row
from stackpool.paper import Document
from stackpool.solver.files import Content

# Text that a spreadsheet would run as a formula. A signed number is not one.
_FORMULA = re.compile(r"\s*[=@]|\s*[-+](?![\d./e%-]*$)")


def _cell(value: object) -> object:
    """A value as it goes in a CSV file. A float has 12 digits, and NaN is empty. Adding 0.0 turns
    -0.0 into 0.0. Text that looks like a formula gets a leading quote."""
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value + 0.0:.12g}"
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def csv_lines(rows: Iterable[Row]) -> Iterator[str]:
    """The text of a CSV file, piece by piece. The first row's keys are the columns.

    Each row is converted as it comes, so there may be more of them than fit in memory.
    """
    writer, columns = csv.writer(text := io.StringIO(), lineterminator="\n"), None
    for row in rows:
        if columns is None:
            writer.writerow(map(_cell, columns := list(row)))
        writer.writerow([_cell(row[column]) for column in columns])
        yield text.getvalue()
        text.seek(0)
        text.truncate()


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
