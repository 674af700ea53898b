"""From an event file or a workbook to a checked `Event`, or else to a list of all its errors.

The characters and Tasks first become entries, whether they are tables of the file or rows of a
sheet. From there on both are checked in the same way.

solver/spreadsheet.py opens a file. `rows`, `character_rows` and `task_rows` turn a sheet into
entries, with the help of `cells`. `after` links the Tasks.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, StrictBool, ValidationError

from stackpool.event.house_rules import Rulebook, RuleKeys
from stackpool.event.model import (
    Character,
    Crystals,
    Event,
    Name,
    SheetNotes,
    Task,
    plain,
    skill_name,
    tidy_name,
)
from stackpool.event.reading.after import break_loops, earlier_tasks, in_order
from stackpool.event.reading.character_rows import CharacterRows
from stackpool.event.reading.entries import Entry, Faults
from stackpool.event.reading.rows import is_heading, likeness
from stackpool.event.reading.task_rows import TaskRows
from stackpool.experiments.runner.config import Inputs, Keys, checked, explain_fault, prefixed_with
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.errors import InputError, quote
from stackpool.solver.files import read_toml
from stackpool.solver.methods.tablebase import check_tablebase
from stackpool.solver.spreadsheet import Sheet, is_spreadsheet, read_sheets
from stackpool.solver.targets import Target
from stackpool.strategies.advisor.odds import task_odds

MOST_ROWS = 300  # The most characters, and the most Tasks.
_NOUNS = {"characters": "character", "tasks": "Task"}


def _skill_and_number(needs: str) -> tuple[str, int]:
    """The two parts of "MECHANIC 10", read as `stackpool task` reads them."""
    odds = task_odds(STANDARD, needs, rank=1)
    if not (skill := skill_name(odds.skill)):
        raise ValueError(
            f'A Task is a skill and a number, such as "MECHANIC 10", not {quote(needs)}.'
        )
    return skill, odds.net_difficulty + 1


def _needs(text: str) -> str:
    _skill_and_number(text := tidy_name(text))
    return text


def _alternatives(skill: str) -> list[str]:
    """The skills in "PILOT OR ACADEMIC" or "PILOT/ACADEMIC"."""
    parts = re.split(r",? OR |/|\||,(?=.* OR )", skill)
    return list(dict.fromkeys(filter(None, map(str.strip, parts)))) or [skill]


class _TaskKeys(Keys):
    name: Name
    task: Annotated[str, AfterValidator(_needs)]
    after: Annotated[
        tuple[str, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)
    ] = ()
    done: StrictBool = False
    reward: Crystals = 0
    hidden: StrictBool = False


class _FileKeys(RuleKeys):
    title: str = ""
    url: str = ""
    tablebase: str | None = None
    characters: Any
    tasks: Any


_Keys = TypeVar("_Keys", bound=Keys)


def _in_own_words(error: InputError, entry: Entry) -> str:
    """A deck's error, with the event's keys or columns in the place of command-line options."""
    if error.code == "jokers-unruled":
        if entry.columns is None:
            return 'Say what a joker is: add jokers = "blank" or jokers = "wild" to the deck.'
        return "Say what a joker is: write blank or wild in a column headed jokers."
    return re.sub(r"use --(\w+) (\w+)", r"list \2 under \1", str(error))


@dataclass
class _Reading:
    """The state of reading one event."""

    inputs: Inputs
    faults: Faults = field(default_factory=Faults)
    notes: list[SheetNotes] = field(default_factory=list)
    # The sheets of each file that has been opened.
    sheets: dict[Path, list[Sheet]] = field(default_factory=dict)

    def entries(self, table: str, given: object, needed_skills: Sequence[str] = ()) -> list[Entry]:
        """The "characters" or the "tasks", from the file's own tables or the file that it names."""
        entries, noun, faults_before = [], _NOUNS[table], len(self.faults)
        if isinstance(given, str):
            try:
                entries = self._rows(
                    table, self.inputs.folder / Path(given).expanduser(), needed_skills
                )
            except InputError as error:
                self.faults.add("", error, error.code, error.field)
                return []
        elif isinstance(given, list) and all(isinstance(each, dict) for each in given):
            for number, keys in enumerate(given, 1):
                name = f" ({quote(keys['name'])})" if "name" in keys else ""
                entries.append(Entry(f"{noun} {number}{name}", keys))
        if len(entries) > MOST_ROWS or (not entries and len(self.faults) == faults_before):
            how = f'as [[{table}]] tables or as {table} = "FILE.xlsx"'
            how = f"not {len(entries):,}" if entries or isinstance(given, str) else how
            self.faults.add("", f"Give 1 to {MOST_ROWS} {noun}s, {how}.", field=table)
            return []
        return entries

    def _rows(self, table: str, path: Path, needed_skills: Sequence[str]) -> list[Entry]:
        """The entries on the one sheet of this file that holds the "characters" or the "tasks"."""
        if path not in self.sheets:
            self.sheets[path] = read_sheets(path, table, is_heading)
        sheets = self.sheets[path]
        if len(sheets) > 1:
            surest = max(1, *(likeness(sheet, table) for sheet in sheets))
            sheets = [sheet for sheet in sheets if likeness(sheet, table) == surest]
        already_read = {each.source for each in self.notes}
        if len(sheets) != 1 or sheets[0].source in already_read:
            message = (
                f"Cannot tell which sheet of {path.name} holds the {_NOUNS[table]}s. Name it "
                f'{table.capitalize()}, and give it a row of headings, one of them "name".'
            )
            raise InputError("bad-file", table, message)
        if table == "tasks":
            entries, notes = TaskRows(sheets[0], self.faults).read()
        else:
            entries, notes = CharacterRows(
                sheets[0], self.faults, path.parent, needed_skills
            ).read()
        self.notes.append(notes)
        return entries

    def all_notes(self) -> tuple[SheetNotes, ...]:
        """The notes on the sheets that were read, and then on any others that are not empty."""
        read = {each.source: each for each in reversed(self.notes)}
        every = (sheet for sheets in self.sheets.values() for sheet in sheets)
        unread = [s.source for s in every if s.source not in read and any(map(any, s.rows))]
        return (*read.values(), *(SheetNotes(source, None) for source in unread))

    def checked(self, model: type[_Keys], entry: Entry) -> _Keys | None:
        """The entry as a `model`, or None once all its faults are listed."""
        try:
            return model.model_validate(entry.keys, context=self.inputs)
        except ValidationError as errors:
            faults = errors.errors()
        for fault in faults:
            key, error = str(next(iter(fault["loc"]), "")), explain_fault(fault, model)
            if key in entry.refused:
                continue
            # A deck's own error says which of the deck's keys is at fault.
            inner = getattr(fault.get("ctx", {}).get("error"), "field", "")
            message = _in_own_words(error, entry)
            if entry.columns is not None:
                message = message.removeprefix(f"{key}: ")
                message = "It is empty." if fault["type"] == "missing" else message
            column = key
            if key == "deck" and entry.columns:
                filled = entry.keys["deck"]
                column = next((k for k in (inner, "add", *filled) if k in filled), key)
                # A deck file may stand in the column `deck`.
                column = column if column in entry.columns else key
            self.faults.add(entry.place_of(column), message, error.code, error.field)
            if key == "deck" and inner in ("remove", "seen", "add") and entry.columns:
                self._check_rest_of_deck(model, entry, inner)
        return None

    def character(self, entry: Entry, rules: Rulebook) -> Character | None:
        """As `checked`. The deck's rulings must also go with the event's `rules` and its own."""
        character = self.checked(Character, entry)
        if not character:
            return None
        try:
            deck = replace(character.cards, rules=character.rulebook(rules)[Target.STRAIGHT_FLUSH])
        except InputError as error:
            self.faults.add(entry.place_of("ace_low"), error, error.code, error.field)
        else:
            self._check_tablebase(deck, entry)
        return character

    def _check_tablebase(self, deck: Deck, entry: Entry) -> None:
        """A tablebase may have been made for the straight flush's limit on the Pools, so `deck`
        has those rules. The event's own tablebase need serve only one deck, and is checked last."""
        if deck.tablebase == self.inputs.tablebase:
            self.inputs.default_tablebase_decks.append(deck)
            return
        try:
            check_tablebase(deck)
        except InputError as error:
            self.faults.add(entry.place_of("deck"), error, error.code, error.field)

    def _check_rest_of_deck(self, model: type[Keys], entry: Entry, faulty: str) -> None:
        """Making a deck stops at its first fault, so it is made again without the faulty cards."""
        deck = {key: value for key, value in entry.keys["deck"].items() if key != faulty}
        if deck != entry.keys["deck"]:
            self.checked(model, replace(entry, keys=entry.keys | {"deck": deck}))

    def by_name(self, table: str, entries: Sequence[Entry]) -> dict[str, Entry]:
        """The entries by their plain names, faulty ones too, so that they can be referred to."""
        named: dict[str, Entry] = {}
        for entry in entries:
            name = entry.keys.get("name")
            if isinstance(name, str) and named.setdefault(plain(name), entry) is not entry:
                message = f"Two {_NOUNS[table]}s are named {quote(name.strip())}."
                self.faults.add(entry.place_of("name"), message, "name-twice", table)
        return named


def _needed_skills(tasks: Sequence[Entry]) -> list[str]:
    """Every skill that these Tasks may mean, before it is known which skills anyone has."""
    skills = []
    for entry in tasks:
        with suppress(ValueError):
            skill = _skill_and_number(str(entry.keys.get("task", "")))[0]
            skills += [skill, *_alternatives(skill)]
    return skills


def _task(keys: _TaskKeys, entry: Entry, held: set[str], faults: Faults) -> Task:
    """The Task, as yet with no `after`. `held` is every skill that some character has."""
    skill, number = _skill_and_number(keys.task)
    if skill not in held and held.issuperset(re.split(r" AND | ?[&+] ?", skill)):
        message = (
            f'One Task cannot need both skills in {quote(keys.task)}. Write "or", or two Tasks.'
        )
        faults.add(entry.place_of("task"), message, field="task")
    # Someone may have a skill that is itself called "SEARCH OR RESCUE".
    skills = (skill,) if skill in held else tuple(_alternatives(skill))
    return Task(keys.name, keys.task, skills, number, (), keys.done, keys.reward, keys.hidden)


def _file_keys(path: Path) -> dict[str, Any]:
    """A workbook by itself stands for an event file that names it twice. It has no title, since a
    title is printed on the handouts and a file's name was not written for the players."""
    if path.suffix.lower() == ".csv":
        message = (
            f"{path} can hold only one sheet. Give the workbook (.xlsx), or a TOML file with the "
            'two lines characters = "FILE.csv" and tasks = "FILE.csv".'
        )
        raise InputError("bad-file", "file", message)
    if is_spreadsheet(path):
        return {"characters": path.name, "tasks": path.name}
    return read_toml(path, "file")


def read_event(path: Path, tablebase: Path | None = None) -> Event:
    """Raises one `InputError` that lists every fault. `tablebase` overrules the file's own."""
    written, inputs = _file_keys(path), Inputs(path.absolute().parent)
    with prefixed_with(path):
        file = checked(_FileKeys, written, inputs)
        inputs.tablebase = (
            tablebase.absolute() if tablebase else inputs.use_tablebase(file.tablebase)
        )
    reading = _Reading(inputs)
    # The Tasks come first, since they say which of the characters' columns are skills.
    task_entries = reading.entries("tasks", file.tasks)
    cast_entries = reading.entries("characters", file.characters, _needed_skills(task_entries))
    rules = Rulebook().overruled(file.given_rules)
    characters = list(filter(None, (reading.character(each, rules) for each in cast_entries)))
    reading.by_name("characters", cast_entries)
    named, faults = reading.by_name("tasks", task_entries), reading.faults
    held = {skill for character in characters for skill in character.skills}
    tasks, after = {}, {}
    for entry in task_entries:
        earlier = list(dict.fromkeys(earlier_tasks(entry, named, faults)))
        if keys := reading.checked(_TaskKeys, entry):
            tasks[plain(keys.name)] = _task(keys, entry, held, faults)
        if named.get(key := plain(str(entry.keys.get("name")))) is entry:
            after[key] = earlier
    break_loops(after, named, faults)
    if faults:
        raise faults.as_error(path)
    with prefixed_with(path):
        inputs.check_tablebase()
    ordered, notes = in_order(tasks, after), reading.all_notes()
    return Event(file.title, file.url, tuple(characters), ordered, inputs, notes, rules)
