"""What a kind of experiment hands back: a page to read, and data files.

The page is a list of *blocks*, such as paragraphs, tables and charts. A kind only lists them, and
publish.py lays them out, so every report looks alike and no kind writes HTML.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Row = Mapping[str, object]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Table:
    """A table for people. Each row maps a column's heading to text that is already formatted."""

    rows: Sequence[Row]
    caption: str = ""
    labels: int = 1  # The number of leading columns that hold words, and so align left.

    def markdown(self) -> str:
        """The table in Markdown, with any markup in its cells escaped. It must have a row."""

        def line(cells: Iterable[object]) -> str:
            texts = (
                re.sub(r"[\\`*|\[\]&~$]|<(?=[a-zA-Z/!?])|\b_|_\b", r"\\\g<0>", str(cell))
                for cell in cells
            )
            return f"| {' | '.join(' '.join(text.split()) for text in texts)} |\n"

        rule = ("---" if place < self.labels else "--:" for place in range(len(self.rows[0])))
        return "".join(map(line, (self.rows[0], rule, *(row.values() for row in self.rows))))


@dataclass(frozen=True)
class Chart:
    """A figure that is shown in the page, and also saved as `name`.svg."""

    name: str
    figure: "Figure"
    caption: str = ""


@dataclass(frozen=True)
class Command:
    """A line to paste into a shell."""

    line: str
    caption: str = ""


@dataclass(frozen=True)
class Folded:
    """Commands that stay out of sight until the reader asks for them."""

    summary: str
    commands: Sequence[Command]


Block = str | Heading | Table | Chart | Command | Folded


def tables_file(blocks: Iterable[Block]) -> dict[str, str]:
    """The file tables.md, for a report's `files`. It holds the tables among `blocks` in Markdown,
    to paste into a paper or a README."""
    return {"tables.md": "\n".join(b.markdown() for b in blocks if isinstance(b, Table) and b.rows)}


@dataclass(frozen=True)
class Report:
    """All that a run writes. `blocks` make the page, where a string is a paragraph. The command
    also prints the first table."""

    title: str
    blocks: Sequence[Block]
    data: Mapping[str, Iterable[Row]]  # Each CSV file's rows, by name. One is summary.csv.
    files: Mapping[str, str | bytes] = field(default_factory=dict)  # Any other files, by name.
