"""Reading a CSV file or an Excel workbook as the text that its author sees, and writing a CSV file.

This module knows only about files. Its callers say what the cells mean.
"""

import csv
import io
import math
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from stackpool.solver.errors import InputError
from stackpool.solver.files import read_text

WORKBOOK_ENDINGS = (".xlsx", ".xlsm")
# Other programs' own formats, which are refused with advice.
_OTHER_ENDINGS = (".xls", ".xlsb", ".ods", ".numbers")
# How much of a workbook's sheet is looked at. Formatting alone can stretch one to a million rows.
_MOST_ROWS = 2_000
_MOST_COLUMNS = 400
# Text that a spreadsheet would run as a formula. A signed number is not one.
_FORMULA = re.compile(r"\s*[=@]|\s*[-+](?![\d./e%-]*$)")


class Sheet(NamedTuple):
    source: str  # What messages call it, such as "weekend.xlsx, sheet Tasks".
    title: str  # The name on its tab. A CSV file has none.
    rows: list[list[str]]  # Every row from the first, with no spaces around a cell's text.


def is_spreadsheet(path: Path) -> bool:
    return path.suffix.lower() in (*WORKBOOK_ENDINGS, *_OTHER_ENDINGS, ".csv", ".tsv")


def read_sheets(
    path: Path, field: str, is_heading: Callable[[Sequence[str]], bool], most_rows: int = _MOST_ROWS
) -> list[Sheet]:
    """Every sheet of a workbook, or the one of a CSV file.

    `is_heading` says whether a row could be the headings, which shows what parts a CSV's cells.
    Only the first `most_rows` rows of a workbook's sheet are read.
    """
    if path.suffix.lower() in _OTHER_ENDINGS:
        raise InputError("bad-file", field, f"Save {path.name} as an Excel workbook (.xlsx).")
    if path.suffix.lower() in WORKBOOK_ENDINGS:
        return _workbook(path, field, most_rows)
    return [Sheet(path.name, "", _csv_rows(path, field, is_heading))]


def _csv_rows(
    path: Path, field: str, is_heading: Callable[[Sequence[str]], bool]
) -> list[list[str]]:
    try:
        text = read_text(path, field)
    except InputError as error:
        if not isinstance(error.__context__, UnicodeError):
            raise
        message = (
            f"{path} is not UTF-8. Name the workbook itself (.xlsx) in its place, "
            'or save it as "CSV UTF-8".'
        )
        raise InputError(error.code, field, message) from None
    # Where the comma is the decimal mark, spreadsheets part cells with semicolons.
    for mark in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True, strict=True)
        rows: list[list[str]] = []
        try:
            for row in reader:
                rows.append([cell.strip() for cell in row])
        except csv.Error as error:
            if any(map(is_heading, rows)):
                message = f"{path}, line {reader.line_num}, is not valid CSV: {error}."
                raise InputError("bad-file", field, message) from None
        if any(map(is_heading, rows)):
            return rows
    return []


def _workbook(path: Path, field: str, most_rows: int) -> list[Sheet]:
    from openpyxl import load_workbook

    try:
        # openpyxl warns of features that it would lose on saving, and nothing is saved here.
        with warnings.catch_warnings(action="ignore"):
            values, formulas = (load_workbook(path, data_only=only) for only in (True, False))
    except OSError as error:
        raise InputError("bad-file", field, f"Cannot read {path}: {error.strerror}.") from None
    except Exception:  # A damaged file can raise anything.
        message = f"{path} is not an Excel workbook, or it is damaged or has a password."
        raise InputError("bad-file", field, message) from None
    return [
        Sheet(
            f"{path.name}, sheet {each.title}",
            each.title,
            _cells(each, formulas[each.title], most_rows),
        )
        for each in values.worksheets
    ]


def _cells(values: Any, formulas: Any, most_rows: int) -> list[list[str]]:
    """A sheet's text, from openpyxl's two views of it: the stored results, and the formulas."""
    height, width = min(values.max_row, most_rows), min(values.max_column, _MOST_COLUMNS)
    rows = [
        [_text(cell, formulas) for cell in row]
        for row in values.iter_rows(max_row=height, max_col=width)
    ]
    # A cell that is merged down several rows speaks for each of them.
    for merged in values.merged_cells.ranges:
        if (column := merged.min_col - 1) < width:
            for row in range(merged.min_row, min(merged.max_row, height)):
                rows[row][column] = rows[row - 1][column]
    return rows


def _text(cell: Any, formulas: Any) -> str:
    value = cell.value
    if value is None and cell.data_type == "n":
        # A formula that no spreadsheet has worked out yet must not pass for an empty cell.
        value = formulas.cell(cell.row, cell.column).value
    if isinstance(value, float):
        return f"{value:.12g}"
    return "" if value is None else str(value).strip()


def _written(value: object) -> object:
    """A value as it goes in a CSV file. A float has 12 digits, and NaN is empty. Adding 0.0 turns
    -0.0 into 0.0. Text that looks like a formula gets a leading quote."""
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value + 0.0:.12g}"
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def csv_lines(rows: Iterable[Mapping[str, object]]) -> Iterator[str]:
    """The text of a CSV file, piece by piece. The first row's keys are the columns.

    Each row is converted as it comes, so there may be more of them than fit in memory.
    """
    writer, columns = csv.writer(text := io.StringIO(), lineterminator="\n"), None
    for row in rows:
        if columns is None:
            writer.writerow(map(_written, columns := list(row)))
        writer.writerow([_written(row[column]) for column in columns])
        yield text.getvalue()
        text.seek(0)
        text.truncate()


def csv_for_excel(rows: Iterable[Mapping[str, object]]) -> bytes:
    """A whole CSV file that may hold people's names. Excel misreads any text that is not in ASCII,
    unless the file starts with a byte order mark."""
    table = "".join(csv_lines(rows))
    return table.encode("ascii" if table.isascii() else "utf-8-sig")


def unguarded(cell: str) -> str:
    """A cell's text without the quote that `csv_lines` puts before what looks like a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell
