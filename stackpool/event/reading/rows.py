"""A sheet of characters or of Tasks, turned into the entries that an event file would hold.

A column is read if its heading is a key, or another usual word for one, or a skill that some Task
needs. Any other column is the GM's own business: it is left out, and the GM is told so. A row that
sums up the others is left out in the same way.
"""

import re
import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, ClassVar, NamedTuple

from stackpool.event.model import SheetNotes, plain
from stackpool.event.reading import cells
from stackpool.event.reading.entries import Entry, Faults
from stackpool.solver.errors import quote
from stackpool.solver.spreadsheet import Sheet

# How alike a heading and a key must be, by difflib's ratio, to pass for a typo. It is a judgement.
_ALIKE = 0.8
TO_SKIP = "To skip a column, begin its heading with #."
# A column with one of these headings, if it is no key, is surely the GM's own business. So it is
# never taken for a skill, or for a misspelt key.
GMS_OWN_HEADINGS = re.compile(r"#.*|id|total|(note|comment|remark|description|player( name)?)s?")
_NAME_HEADINGS = re.compile(r"name|(character|task)( name)?")
PURSE_HEADINGS = (
    r"purse|((start(ing)?|initial|current|remaining|total) )?crystals?"
    r"( (left|now|remaining|at start|\(.*\)))?"
)
# Labels that only ever mark a row which sums up the others.
SUMMARY = re.compile(r"((grand|sub|party|overall) ?)?(totals?|averages?|avg)( crystals| cost)?\W*")
# Labels that may also be names, with the figure that the row's numbers must then come to.
STATISTICS: dict[str, Callable[[list[float]], float]] = {
    "sum": sum,
    "mean": statistics.fmean,
    "median": statistics.median,
    "min": min,
    "max": max,
}


def _heading(cell: str) -> str:
    """A heading without its letter case, its marks between words or a closing sign."""
    return " ".join(re.split(r"[\s_-]+", plain(cell).rstrip(":?* ")))


def is_heading(row: Sequence[str]) -> bool:
    """Whether a row could be a sheet's headings."""
    headings = set(map(_heading, row))
    named = any(map(_NAME_HEADINGS.fullmatch, headings))
    return named or bool(
        headings & {"player", "player name", "title"} and headings & {"crystals", "skill"}
    )


def _heading_row(sheet: Sheet) -> int | None:
    """The index of the headings. A title above them may itself be "Task" or "Name: ...", so a row
    that also heads the crystals or what a Task needs comes first."""
    found = [index for index, row in enumerate(sheet.rows) if is_heading(row)]
    return next((i for i in found if _table_headed(sheet.rows[i])), found[0] if found else None)


def _table_headed(row: Sequence[str]) -> str | None:
    """Whether these are the headings of "tasks" or of "characters", if they show which."""
    headings = set(filter(None, map(_heading, row)))
    if len(headings) > 1 and headings & {"task", "skill", "task name"}:
        return "tasks"
    return "characters" if any(re.fullmatch(PURSE_HEADINGS, each) for each in headings) else None


def likeness(sheet: Sheet, table: str) -> int:
    """How sure it is that a workbook's sheet holds the "characters" or the "tasks". 0 is not at
    all. The name on its tab counts for more than its headings."""
    if (index := _heading_row(sheet)) is None:
        return 0
    words = {"characters": "characters?|cast|players|pcs|crew", "tasks": "tasks?"}[table]
    titled = sum(bool(match(words, plain(sheet.title))) for match in (re.fullmatch, re.search))
    return 2 * titled + (_table_headed(sheet.rows[index]) == table)


class Column(NamedTuple):
    number: int  # Its place in the row, from 0.
    text: str  # The heading as it was written.
    heading: str

    @property
    def label(self) -> str:
        """As a spreadsheet shows it: "column C (Crystals)"."""
        letters, rest = "", self.number + 1
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"column {letters} ({self.shown})" if self.text else f"column {letters}"

    @property
    def shown(self) -> str:
        """The heading on one line, and safe to print."""
        quoted = quote(" ".join(self.text.split()))
        return quoted[1:].removesuffix(quoted[0])

    def cell(self, row: Sequence[str]) -> str:
        return row[self.number] if self.number < len(row) else ""


@dataclass
class Rows:
    """Reads one sheet. A subclass says which columns it has, and what one row means.

    The few rules that concern a single key, such as "hidden", stay here beside the general rule
    that they bend. A sheet without that key never meets them.
    """

    TABLE: ClassVar[str]
    NAME_HEADINGS: ClassVar[str]  # A pattern for the headings that all mean "name" equally.
    READERS: ClassVar[Mapping[str, Callable[[str], Any]]]  # For each key, how its cells are read.
    # For each key, a pattern of headings to try if no column has the key itself.
    OTHER_HEADINGS: ClassVar[Mapping[str, str]]

    sheet: Sheet
    faults: Faults
    # The column that holds each key.
    columns: dict[str, Column] = field(default_factory=dict, init=False)

    def read(self) -> tuple[list[Entry], SheetNotes]:
        sheet, notes = self.sheet, SheetNotes(self.sheet.source, self.TABLE)
        if (top := _heading_row(sheet)) is None:
            message = f'{sheet.source} needs a row of headings, one of them "name".'
            self.faults.add("", message, "bad-file", self.TABLE)
            return [], notes
        headings, place = sheet.rows[top], f"{sheet.source}, row {top + 1}"
        rows = {n: row for n, row in enumerate(sheet.rows[top + 1 :], top + 2) if any(row)}
        others = self._find_keys(headings, list(rows.values()), place)
        for number in self._not_entries(rows, headings):
            # A row with nothing but empty tick boxes is not worth a mention.
            if texts := [text for text in rows.pop(number) if not cells.is_unticked(text)]:
                label = next((text for text in texts if not text.isdigit()), texts[0])
                notes.rows_left_out.append(f"row {number} ({quote(label)})")
        for column in others:
            filled = [
                text for row in rows.values() if not cells.is_nothing(text := column.cell(row))
            ]
            if not self.use_other(column, filled, place) and (filled or column.text):
                notes.columns_left_out.append(column.shown or column.label)
                self._check_unused(column, filled, place)
        entries = [self._entry(number, row, len(headings)) for number, row in rows.items()]
        self.finish(entries, place)
        notes.rows = len(entries)
        return entries, notes

    def _find_keys(self, headings: list[str], rows: list[list[str]], place: str) -> list[Column]:
        """Fill `columns`, and return the columns that are no key."""
        columns = [Column(n, text, _heading(text)) for n, text in enumerate(headings)]
        for key in self.READERS:
            exact = self.NAME_HEADINGS if key == "name" else key.replace("_", " ")
            found = [c for c in columns if re.fullmatch(exact, c.heading)]
            if not found and key in self.OTHER_HEADINGS:
                found = [c for c in columns if re.fullmatch(self.OTHER_HEADINGS[key], c.heading)]
                if key in ("add", "remove"):
                    found = [c for c in found if any(cells.is_cards(c.cell(row)) for row in rows)]
                if key == "hidden":  # A column headed "Secret" may hold the GM's notes instead.
                    found = [
                        c for c in found if all(cells.is_tick(c.cell(row), key) for row in rows)
                    ]
            if len(found) > 1:
                both = f"{quote(found[0].text)} and {quote(found[1].text)}"
                self.faults.add(place, f"There are two columns for one thing, {both}. {TO_SKIP}")
            if found:
                self.columns[key] = found[0]
            columns = [column for column in columns if column not in found]
        return columns

    def _check_unused(self, column: Column, filled: list[str], place: str) -> None:
        """Refuse to leave out a column that was probably meant to be read."""
        if not filled or GMS_OWN_HEADINGS.fullmatch(column.heading):
            return
        absent = [key for key in self.READERS if key not in self.columns]
        if close := get_close_matches(column.heading, absent, 1, _ALIKE):
            self.faults.add(f"{place}, {column.label}", f"Did you mean {close[0]}? {TO_SKIP}")
        elif advice := self.advice_on(filled):
            self.faults.add(f"{place}, {column.label}", f"{advice} {TO_SKIP}")

    def _not_entries(self, rows: dict[int, list[str]], headings: list[str]) -> Iterator[int]:
        """The numbers of the rows that are notes, or repeat the headings, or sum up, or are spare.

        A spare row has no name, and nothing to read but empty tick boxes.
        """
        above: list[list[str]] = []
        for number, row in list(rows.items()):
            read = [column.cell(row) for key, column in self.columns.items() if key != "id"]
            filled = list(filter(None, row))
            spare = not self.name_in(row) and all(map(cells.is_unticked, read))
            note = len(filled) == 1 and filled[0].startswith("#")
            if spare or note or row == headings or self.sums_up(row, above, number == max(rows)):
                yield number
            else:
                above.append(row)

    def _entry(self, number: int, row: list[str], width: int) -> Entry:
        texts = {key: column.cell(row) for key, column in self.columns.items()}
        name = self.name_in(row)
        place = f"{self.sheet.source}, row {number}" + (f" ({quote(name)})" if name else "")
        entry = Entry(place, {}, {key: column.label for key, column in self.columns.items()})
        if spilt := next(filter(None, row[width:]), None):
            # This is how a CSV looks when a cell holds a comma and has no quotes around it.
            self.faults.add(place, f"{quote(spilt)} is in a column with no heading.", "bad-file")
        if name and len(list(filter(None, row))) == 1:
            self.faults.add(place, "It has only a name. To skip a row like that, begin it with #.")
            entry.refused |= {"crystals", "task"}
        for key, text in texts.items():
            # "None" may be a name, of this row or of a Task that it comes after, or an empty purse.
            if text and (key in ("name", "after", "crystals") or not cells.is_nothing(text)):
                self.read_cell(entry, key, text, self.READERS[key])
        self.complete(entry, row)
        return entry

    def read_cell(self, entry: Entry, key: str, text: str, reader: Callable[[str], Any]) -> None:
        try:
            entry.keys[key] = reader(text)
        except ValueError as error:
            self.faults.add(entry.place_of(key), error, field=key)
            entry.refused.add(key)

    def require(self, key: str, entries: list[Entry], place: str, message: str) -> None:
        """List a missing column once, and not for every row."""
        self.faults.add(place, message, "missing-key", key)
        for entry in entries:
            entry.refused.add(key)

    def cell(self, key: str, row: Sequence[str]) -> str:
        return self.columns[key].cell(row) if key in self.columns else ""

    def name_in(self, row: Sequence[str]) -> str:
        """A sheet of Tasks with no column for names has them under "task"."""
        return self.cell("name" if "name" in self.columns else "task", row)

    def use_other(self, column: Column, filled: list[str], place: str) -> bool:
        """Take up a column that is no key, given its filled cells. Say whether a Task uses it."""
        return False

    def advice_on(self, filled: list[str]) -> str | None:
        """What to do about an unused column whose cells look as if they matter."""
        raise NotImplementedError

    def sums_up(self, row: list[str], above: list[list[str]], last: bool) -> bool:
        """Whether a row is a total or the like. `last` says that no row is below it."""
        raise NotImplementedError

    def complete(self, entry: Entry, row: list[str]) -> None:
        """Put a row's keys in the form that an event file has them."""
        raise NotImplementedError

    def finish(self, entries: list[Entry], place: str) -> None:
        """List any column that is needed and missing. `place` is that of the headings."""
        raise NotImplementedError
