"""A character or a Task as the GM wrote it, and the list of all that is wrong with what they wrote.

Reading goes on past a fault, so that one run can name every one.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from stackpool.solver.errors import InputError


@dataclass
class Entry:
    """One table of an event file, or one row of a sheet put in the same form."""

    place: str  # Where it was written, such as "cast.csv, row 4 ('Medic')".
    keys: dict[str, Any]
    # In a sheet, each key's column in words, such as "column C (Crystals)".
    columns: dict[str, str] | None = None
    id: str = ""  # A Task's id in a sheet, by which `after` may name it.
    refused: set[str] = field(default_factory=set)  # The keys whose fault has been listed.

    def place_of(self, key: str) -> str:
        column = (self.columns or {}).get(key)
        return f"{self.place}, {column}" if column else self.place


def _sheet_and_row(error: InputError) -> tuple[str, int]:
    """Where an error's message says that it is. An event file's own tables count as rows."""
    match = re.match(r"(.*?, row|character|Task) (\d+)", error.message)
    return (match[1].lower(), int(match[2])) if match else ("", 0)


class Faults:
    """The errors found so far."""

    def __init__(self) -> None:
        # Each error is kept under its message, so that none is listed twice.
        self._errors: dict[str, InputError] = {}

    def add(self, place: str, message: object, code: str = "bad-value", field: str = "") -> None:
        text = f"{place}: {message}" if place else str(message)
        self._errors.setdefault(text, InputError(code, field, text))

    def __len__(self) -> int:
        return len(self._errors)

    def as_error(self, file: Path) -> InputError:
        """One error that lists them all, sheet by sheet and row by row, with the first's code."""
        errors = sorted(self._errors.values(), key=_sheet_and_row)
        first, *rest = errors
        if not rest:
            # The message about a workbook's sheet already names the file.
            named = first.message.startswith(f"{file.name}, ")
            return first if named else InputError(first.code, first.field, f"{file}: {first}")
        lines = [f"{file} has {len(self._errors)} errors:", *(f"- {each}" for each in errors)]
        return InputError(first.code, first.field, "\n".join(lines))
