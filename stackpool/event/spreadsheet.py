"""Characters and Tasks from a spreadsheet's CSV, as the tables that an event file would hold."""

import csv
import io
import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from stackpool.solver.errors import InputError, quote, unknown_name
from stackpool.solver.files import read_text

_IGNORED = re.compile(r"#.*|id|total|(note|comment|remark|description|player( name)?)s?")
_SAME = {"character": "name", "character name": "name", "task name": "name", "comes after": "after"}
_ABOUT_DECK = re.compile(
    r"\b(deck|cards?|jokers?|missing|seen|secret|told|pull(s|ed)?|removed?|add(ed)?|size)\b"
)
_DECK_COLUMNS = ("deck", "file", "add", "remove", "jokers", "ace low", "missing", "seen")
_CHARACTER_COLUMNS = ("name", "crystals", "skills", "strategy", "told", *_DECK_COLUMNS)
_TASK_COLUMNS = ("name", "task", "skill", "number", "after")
_ANSWERS = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(
    ("no", "n", "false", "0"), False
)
_SKIP = "To skip a column, begin its heading with #."
_NUMBER = re.compile(r"\d{1,9}(?:[.,]0{1,2})?")
_SKILL = re.compile(r"[\s,;]*([^\d,;:=]+?)[\s:=]*(\d{1,9})[\s,;]*")


def _heading(cell: str) -> str:
    heading = " ".join(re.split(r"[\s_-]+", cell.strip().lower()))
    return _SAME.get(heading, heading)


def _is_read(heading: str) -> bool:
    return bool(heading) and not _IGNORED.fullmatch(heading)


def _table(path: Path, field: str) -> list[tuple[int, list[str]]]:
    """The filled rows with their numbers, from the headings on. A title may stand above those."""
    text = read_text(path, field)
    # Where the comma is the decimal mark, spreadsheets part cells with semicolons.
    for mark in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True, strict=True)
        rows: list[tuple[int, list[str]]] = []
        try:
            for number, row in enumerate(reader, 1):
                if "".join(row).strip() and (rows or {"name", "task"} & {*map(_heading, row)}):
                    rows.append((number, row))
        except csv.Error as error:
            if rows:
                message = f"{path}, line {reader.line_num}, is not valid CSV: {error}."
                raise InputError("bad-file", field, message) from None
        if rows:
            return rows
    raise InputError("bad-file", field, f'{path} needs a row of headings, one of them "name".')


def read_rows(path: Path, field: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's number, and its filled cells by their headings in lower case."""
    (_, first), *rows = _table(path, field)
    headings = list(map(_heading, first))
    if rows and _heading(rows[-1][1][0]) in ("total", "totals", "sum"):
        del rows[-1]
    if twice := next((h for h in headings if _is_read(h) and headings.count(h) > 1), None):
        both = [quote(cell.strip()) for cell in first if _heading(cell) == twice]
        message = f"{path} has two columns for one thing, {both[0]} and {both[1]}. {_SKIP}"
        raise InputError("bad-file", field, message)
    for number, row in rows:
        cells = {}
        for heading, cell in zip([*headings, *[""] * len(row)], map(str.strip, row), strict=False):
            if cell and not heading:
                message = f"{path}, row {number}: {quote(cell)} is in a column with no heading."
                raise InputError("bad-file", field, message)
            if cell not in ("", "-", "\u2013") and _is_read(heading):
                cells[heading] = cell
        yield number, cells


def _number(text: str) -> int | str:
    """Text that is no whole number is passed on, to be refused with its key."""
    return int(re.split(r"[.,]", text)[0]) if _NUMBER.fullmatch(text) else text


def _answer(text: str) -> bool | str:
    return _ANSWERS.get(text.lower(), text)


def _unknown_column(heading: str, known: tuple[str, ...], *more: str) -> InputError:
    error = unknown_name("columns", "column", heading, known)
    return InputError(error.code, error.field, " ".join([str(error), _SKIP, *more]))


def _skill_column(heading: str, cell: str) -> tuple[str, int]:
    """A skill is printed on the handout, so a GM's note on the deck must not pass for one."""
    if not isinstance(rank := _number(cell), int):
        mend = f"If it is a skill, its rank is a whole number, not {quote(cell)}."
    elif _ABOUT_DECK.search(heading) or get_close_matches(heading, _CHARACTER_COLUMNS, 1, 0.8):
        mend = "If it is a skill, list it in a column headed skills."
    else:
        return heading, rank
    raise _unknown_column(heading, _CHARACTER_COLUMNS, mend)


def _listed_skills(text: str) -> list[tuple[str, int]]:
    if _SKILL.sub("", text):
        message = (
            f'List skills with their ranks, as in "mechanic 4, academic 1", not {quote(text)}.'
        )
        raise InputError("bad-value", "skills", message)
    return [(name, int(rank)) for name, rank in _SKILL.findall(text)]


def character(cells: dict[str, str], folder: Path) -> dict[str, Any]:
    """Any other column of numbers is a skill."""
    table: dict[str, Any] = {"deck": {}, "skills": {}}
    skills = _listed_skills(cells.get("skills", ""))
    readers = {"crystals": _number, "missing": _number, "told": _answer, "ace low": _answer}
    for heading, cell in cells.items():
        value = readers.get(heading, str)(cell)
        if heading == "file" or (heading == "deck" and re.search(r"\.[a-zA-Z]+$", cell)):
            table["deck"]["file"] = str(folder / Path(cell).expanduser())
        elif heading in _DECK_COLUMNS:
            table["deck"][heading.replace(" ", "_")] = value
        elif heading in ("name", "crystals", "strategy", "told"):
            table[heading] = value
        elif heading != "skills":
            skills.append(_skill_column(heading, cell))
    for name, rank in skills:
        if table["skills"].setdefault(name, rank) != rank:
            raise InputError("bad-value", "skills", f"The skill {name.upper()} is given twice.")
    return table


def task(cells: dict[str, str], _: Path) -> dict[str, Any]:
    """A Task is in one column, or in the two columns skill and number."""
    if heading := next((each for each in cells if each not in _TASK_COLUMNS), None):
        raise _unknown_column(heading, _TASK_COLUMNS)
    if "name" not in cells and {"task", "skill"} <= cells.keys():
        cells["name"] = cells.pop("task")
    parts = [str(_number(cells.pop(key))) for key in ("task", "skill", "number") if key in cells]
    return cells | ({"task": " ".join(parts)} if parts else {})
