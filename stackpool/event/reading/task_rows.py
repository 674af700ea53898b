"""A sheet of Tasks: their keys, and the several ways of writing what a Task needs."""

import re
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from stackpool.event.model import plain
from stackpool.event.reading import cells
from stackpool.event.reading.entries import Entry
from stackpool.event.reading.rows import STATISTICS, SUMMARY, Rows


@dataclass
class TaskRows(Rows):
    TABLE = "tasks"
    NAME_HEADINGS = "(task )?name"
    READERS: ClassVar = {
        **dict.fromkeys(("name", "id", "task", "skill", "after"), str),
        "number": str,
        "reward": cells.whole_number,
        "done": partial(cells.tick, own_word="done"),
        "hidden": partial(cells.tick, own_word="hidden"),
    }
    OTHER_HEADINGS: ClassVar = {
        "name": "title",
        "id": r"#|no\.?|ref|task (id|#|no\.?)",
        "skill": "skills|skill needed|needs",
        "number": "difficulty",
        "after": "comes after|prereq(uisite)?s?|depends on|requires",
        "reward": r"(crystal )?rewards?( \(?crystals\)?)?",
        "done": "finished|completed?",
        "hidden": "hide|secret",
    }

    def advice_on(self, filled: list[str]) -> str | None:
        names = {plain(self.name_in(row)) for row in self.sheet.rows}
        if all(plain(re.split("[;\n]", text)[0]) in names for text in filled):
            return "It names Tasks. If they must be finished first, head it after."
        return None

    def sums_up(self, row: list[str], above: list[list[str]], last: bool) -> bool:
        """A Task may be named "Total". What gives a summary away is that it needs no skill."""
        label = plain(next(filter(None, row)))
        keys = ("task", "skill") if "name" in self.columns else ("skill",)
        needs = [plain(self.cell(key, row)) for key in keys]
        if any(re.search(r"[^\W\d]", text) for text in needs if text != label):
            return False
        labels = (plain(text) for text in row)
        return any(SUMMARY.fullmatch(each) or each.rstrip(":") in STATISTICS for each in labels)

    def complete(self, entry: Entry, row: list[str]) -> None:
        """What a Task needs is in one column, or in the two columns skill and number."""
        keys, columns = entry.keys, entry.columns or {}
        entry.id = keys.pop("id", "")
        if "name" not in keys and "task" in keys and "skill" in columns:
            keys["name"], columns["name"] = keys.pop("task"), columns.pop("task")
        parts = [keys.pop(key) for key in ("task", "skill") if key in keys]
        columns.setdefault("task", columns.get("skill", ""))
        number, written = keys.pop("number", ""), re.search(r"\d+", " ".join(parts))
        # Beside "PILOT 8", a difficulty may repeat the 8 or be a word such as "hard".
        if number and not (written and cells.as_whole_number(number) in (None, int(written[0]))):
            self.read_cell(entry, "number", number, cells.whole_number)
            parts.append(str(keys.pop("number", 0)))
        elif parts and not written and "number" in columns:
            self.faults.add(entry.place_of("number"), "It is empty.", "missing-key", "number")
            entry.refused.add("task")
        if parts:
            keys["task"] = " ".join(parts)

    def finish(self, entries: list[Entry], place: str) -> None:
        if not self.columns.keys() & {"task", "skill"}:
            message = "The column 'task' is missing, or else the two columns 'skill' and 'number'."
            self.require("task", entries, place, message)
        elif "name" not in self.columns and not self.columns.keys() >= {"task", "skill"}:
            self.require("name", entries, place, "The column 'name' is missing.")
