"""Finding the rows of a table of recorded games in a spreadsheet, as people really lay one out.

The headings may come in any order and any case, below a title, and with the user's own columns
among them. Empty rows and repeated headings are passed over. table.py says what the cells mean.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from stackpool.solver.errors import InputError, quote
from stackpool.solver.knowledge import KINDS
from stackpool.solver.spreadsheet import Sheet, read_sheets, unguarded
from stackpool.solver.wording import listed

NEEDED = ("player", "target", "game", "pool", "stack", "pool_cards", "played")
# Each kind of line in a deck file that describes a deck is a column too. This gives the kind.
ENTRY_COLUMNS = {k.replace("-", "_"): k for k in KINDS if k not in ("listed", "changed")}
DECK_COLUMNS = ("deck", "deck_cards", *ENTRY_COLUMNS)
_OPTIONAL = (*DECK_COLUMNS, "discards", "forgotten")
COLUMNS = (*NEEDED, *_OPTIONAL)  # Any other column is ignored.
# Other headings for a column, which count only where the table lacks its usual one.
_OTHER_HEADINGS = {
    "player": ("player_name", "name", "strategy"),
    "target": ("difficulty",),
    "game": ("game_number", "game_no", "game_id"),
    "pool": ("pool_number", "pool_no"),
    "stack": ("stack_cards",),
    "played": ("swap",),
    "add": ("added",),
    "remove": ("removed",),
}
# An empty cell in one of these columns means the same as the cell above, as it does on paper.
_DITTO_COLUMNS = ("player", "target", "game")
_DITTO = re.compile("[\"'\u2018\u2019\u201c\u201d\u201e\u3003]*|ditto", re.IGNORECASE)

# These limits are judgements. A table of that many rows takes about half a minute to read.
MOST_ROWS = 200_000
_MOST_BYTES = 50_000_000
# A row is taken for the headings if it names this many needed columns. It is a judgement.
_FEWEST_HEADINGS = 3
# A heading this like an optional column's, on difflib's scale of 0 to 1, is taken for a typo.
# It is a judgement, which catches "joker" and spares "account".
_MISSPELT = 0.85


class Row(NamedTuple):
    """One swap, as it was typed."""

    source: str  # The file, and the sheet if it has several.
    number: int  # The row's number as a spreadsheet shows it, from 1.
    cells: dict[str, str]  # The text in each column. Empty cells are left out.
    dittos: tuple[str, ...] = ()  # The columns whose cells were filled in from the row above.

    @contextmanager
    def blamed(self, column: str = "") -> Iterator[None]:
        """Bad input within is reported as a fault of this row, and of `column` if that is given."""
        try:
            yield
        except InputError as error:
            place = f"{self.source}, row {self.number}" + (f", {column}" if column else "")
            raise InputError(error.code, "file", f"{place}: {error}") from None


def bad_table(message: str) -> InputError:
    return InputError("bad-file", "file", message)


def _plain(heading: str) -> str:
    """A heading in lower case, with underscores between its words."""
    return "_".join(re.findall(r"[^\W_]+", heading.lower()))


def _columns(cells: Sequence[str]) -> list[str]:
    """The name of each column, if these cells are the headings."""
    names = [_plain(cell) for cell in cells]
    for usual, others in _OTHER_HEADINGS.items():
        for other in others:
            if usual not in names and other in names:
                names[names.index(other)] = usual
    return names


def _is_heading(cells: Sequence[str]) -> bool:
    return len(set(NEEDED) & set(_columns(cells))) >= _FEWEST_HEADINGS


def _check_columns(columns: Sequence[str], typed: Sequence[str]) -> None:
    if lacking := [name for name in NEEDED if name not in columns]:
        raise bad_table(f"No column is headed {listed(lacking, 'or')}. {_what_is_needed()}")
    for name, heading in zip(columns, typed, strict=True):
        if name in COLUMNS:
            if columns.count(name) > 1:
                raise bad_table(f"Two columns are headed {name}.")
        # If a misspelt column were passed over, the games would be judged on the wrong deck.
        elif close := get_close_matches(name, set(_OPTIONAL) - set(columns), 1, _MISSPELT):
            mend = f"If it means {close[0]}, call it that. If not, give it a less similar heading."
            raise bad_table(f"The heading {quote(heading)} is unclear. {mend}")


def _what_is_needed() -> str:
    return f"A table of games needs the columns {listed(NEEDED)}."


def _rows_of(sheet: Sheet) -> Iterator[Row]:
    """The rows below a sheet's headings. A sheet with no headings has none."""
    top = next((at for at, cells in enumerate(sheet.rows) if _is_heading(cells)), None)
    if top is None:
        return
    headings = sheet.rows[top]
    columns = _columns(headings)
    with Row(sheet.source, top + 1, {}).blamed():
        _check_columns(columns, headings)
    read = {name: columns.index(name) for name in COLUMNS if name in columns}
    above: dict[str, str] = {}
    for number, typed in enumerate(sheet.rows[top + 1 :], top + 2):
        cells = {name: typed[at] for name, at in read.items() if at < len(typed) and typed[at]}
        if not cells or typed == headings:
            continue
        cells = {name: unguarded(cell) for name, cell in cells.items()}
        dittos = tuple(name for name in _DITTO_COLUMNS if _DITTO.fullmatch(cells.get(name, "")))
        row = Row(sheet.source, number, cells, dittos)
        with row.blamed():
            if any(typed[len(headings) :]):
                mend = "Put spaces between cards, or quotes round a cell that holds commas."
                raise bad_table(f"It has more cells than there are headings. {mend}")
            for name in dittos:
                if name not in above:
                    raise bad_table(f"The cell under {name} is empty.")
                row.cells[name] = above[name]
        above = row.cells
        yield row


def read_rows(path: Path) -> list[Row]:
    """Return the rows of a CSV file, or of every sheet of a workbook that has the headings.

    Raises InputError if the file cannot be read, is too large, or lacks a needed column.
    """
    too_large = bad_table(
        f"{path} is too large: a table may have {MOST_ROWS:,} rows, and "
        f"{_MOST_BYTES // 10**6} MB. Split it, for instance by player."
    )
    if path.is_file() and path.stat().st_size > _MOST_BYTES:
        raise too_large
    sheets = read_sheets(path, "file", _is_heading, MOST_ROWS + 1)
    if any(any(cells) for sheet in sheets for cells in sheet.rows[MOST_ROWS:]):
        raise too_large
    if not any(_is_heading(cells) for sheet in sheets for cells in sheet.rows):
        raise bad_table(f"{path} has no row of headings. {_what_is_needed()}")
    return [row for sheet in sheets for row in _rows_of(sheet)]
