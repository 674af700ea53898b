"""A sheet of characters: their keys, a column for each skill, and the rows that sum them up."""

import re
import statistics
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import ClassVar

from stackpool.event.model import plain, skill_name, tidy_name
from stackpool.event.reading import cells
from stackpool.event.reading.entries import Entry
from stackpool.event.reading.rows import (
    GMS_OWN_HEADINGS,
    PURSE_HEADINGS,
    STATISTICS,
    SUMMARY,
    TO_SKIP,
    Column,
    Rows,
)

_DECK_KEYS = ("deck", "file", "add", "remove", "jokers", "ace_low", "missing", "seen")
_CARDS = re.compile(r"((10|[2-9tjqka])[cdhs♣♦♥♠][ ,;]*)+")
# Labels that are so seldom names that any numbers which agree with them are enough to settle it.
_MAY_SUM_UP = re.compile(r"^(sum|mean):?$|\b(total|average)s?\b")
# The rows that must stand above one for its numbers alone to show that it sums them up.
_LEAST_ROWS_SUMMED = 3
# How far a figure may be from its true value: just over what rounding to one decimal place does.
_ROUNDED = 0.051


def _numbers(row: Sequence[str]) -> dict[int, float]:
    """A row's numbers, by their columns."""
    found = {place: cells.as_any_number(text) for place, text in enumerate(row)}
    return {place: number for place, number in found.items() if number is not None}


def _comes_to(
    statistic: Callable[[list[float]], float], row: list[str], above: list[list[str]]
) -> bool:
    """Whether a row holds only a label and numbers, each that statistic of the ones above it."""
    numbers, others = _numbers(row), list(map(_numbers, above))
    if not (numbers and above) or len(list(filter(None, row))) > len(numbers) + 1:
        return False
    columns = {place: [each[place] for each in others if place in each] for place in numbers}
    return all(abs(statistic(columns[n] or [0.0]) - x) <= _ROUNDED for n, x in numbers.items())


def _is_full(row: list[str], above: list[list[str]]) -> bool:
    """Whether a row has so many numbers, under so many rows, that they could not agree by luck."""
    # The first column is passed over, since it may hold ids.
    wanted = {place for other in above for place in _numbers(other) if place}
    return len(above) >= _LEAST_ROWS_SUMMED and len(wanted) > 1 and _numbers(row).keys() >= wanted


@dataclass
class CharacterRows(Rows):
    TABLE = "characters"
    NAME_HEADINGS = "name|character( name)?"
    READERS: ClassVar = {
        **dict.fromkeys(("name", "strategy", *_DECK_KEYS), str),
        "crystals": cells.whole_number,
        "missing": cells.whole_number,
        "told": partial(cells.tick, own_word="told"),
        "ace_low": cells.tick,
        "pool_size": cells.whole_number,
        "max_pools": cells.pool_limits,
        **dict.fromkeys(("may_pass", "short_last_pool", "or_better", "wraparound"), cells.tick),
        "skills": cells.skill_list,
    }
    OTHER_HEADINGS: ClassVar = {
        "name": "player( name)?",
        "crystals": PURSE_HEADINGS,
        "max_pools": r"(most|maximum|max\.) pools",
        "wraparound": "wrap around",
        "add": "(cards? )?(to )?add(ed)?( cards?)?",
        "remove": "(cards? )?(to )?(removed?|pull(ed)?)( cards?)?",
    }

    # The folder that the paths of deck files start from.
    folder: Path = field(default_factory=Path)
    needed_skills: Collection[str] = ()
    # The column that holds each skill.
    skill_columns: dict[str, Column] = field(default_factory=dict)

    def use_other(self, column: Column, filled: list[str], place: str) -> bool:
        """A column of whole numbers is kept as a skill even if no Task needs it, so that a typo in
        a Task's spelling can be pointed out. No handout prints such a skill."""
        skill = skill_name(column.heading)
        if not skill or GMS_OWN_HEADINGS.fullmatch(column.heading):
            return False
        needed = skill in self.needed_skills
        if needed and skill in self.skill_columns:
            self.faults.add(place, f"There are two columns for {skill}. {TO_SKIP}")
        elif needed or all(cells.as_whole_number(text) is not None for text in filled):
            with suppress(ValueError):
                self.skill_columns.setdefault(tidy_name(skill), column)
        return needed

    def advice_on(self, filled: list[str]) -> str | None:
        if all(_CARDS.fullmatch(plain(text)) for text in filled):
            return "It holds cards. If they change the deck, head it add or remove."
        return None

    def sums_up(self, row: list[str], above: list[list[str]], last: bool) -> bool:
        """A label such as "Total" settles it. "Sum" or "Max" may be a name, and so may "Gesamt", so
        under those it takes the numbers to show it."""
        name = self.name_in(row)
        label = plain(name or next(filter(None, row)))
        if SUMMARY.fullmatch(label):
            return True
        statistic = STATISTICS.get(label.rstrip(":"))
        if statistic and not (name and self.cell("crystals", row)):
            return True  # It could not be a character.
        if not name or _MAY_SUM_UP.search(label):
            return any(_comes_to(each, row, above) for each in (sum, statistics.fmean))
        return (
            bool(statistic or last)
            and _is_full(row, above)
            and _comes_to(statistic or sum, row, above)
        )

    def complete(self, entry: Entry, row: list[str]) -> None:
        keys = entry.keys
        deck = {key: keys.pop(key) for key in _DECK_KEYS if key in keys}
        if re.search(r"\.[a-zA-Z]+$", deck.get("deck", "")):
            deck["file"] = deck.pop("deck")
        if "file" in deck:
            deck["file"] = str(self.folder / Path(deck["file"]).expanduser())
        skills = [(skill_name(name), rank) for name, rank in keys.pop("skills", ())]
        for skill, column in self.skill_columns.items():
            try:
                skills.append((skill, cells.rank(column.cell(row))))
            except ValueError as error:
                self.faults.add(f"{entry.place}, {column.label}", error, field="skills")
        keys |= {"deck": deck, "skills": {}}
        for skill, rank in skills:
            if rank and keys["skills"].setdefault(skill, rank) != rank:
                self.faults.add(entry.place_of("skills"), f"The skill {skill} is given twice.")

    def finish(self, entries: list[Entry], place: str) -> None:
        for key in ("name", "crystals"):
            if key not in self.columns:
                self.require(key, entries, place, f"The column {key!r} is missing.")
