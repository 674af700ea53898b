"""An event file, checked: its characters, and its Tasks with what each comes after."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    StrictBool,
    ValidationInfo,
)

from stackpool.event import spreadsheet
from stackpool.event.purse import MOST_CRYSTALS
from stackpool.experiments.play_styles import OPTIMAL, PlayStyle, make_style, parse_style
from stackpool.experiments.runner.config import Inputs, Keys, Whole, blamed_on, checked, inputs_of
from stackpool.experiments.runner.fields import STANDARD_DECK, OneDeck
from stackpool.solver.deck import STANDARD
from stackpool.solver.errors import InputError, quote, unknown_name
from stackpool.solver.files import read_toml
from stackpool.strategies.advisor.odds import task_odds

MOST_ROWS = 300  # of characters, and of Tasks


def plain(name: str) -> str:
    """A name without its letter case and spacing, which do not tell two names apart."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("\u2019", "'").split())


def skill_name(name: str) -> str:
    return plain(re.sub(r"[_-]", " ", name)).upper()


def _name(name: str) -> str:
    if not 0 < len(name := " ".join(unicodedata.normalize("NFC", name).split())) <= 200:
        raise ValueError("A name has from 1 to 200 characters.")
    if any(unicodedata.category(letter) == "Cc" for letter in name):
        raise ValueError("A name cannot hold a control character.")
    return name


def _skills(skills: dict[str, int]) -> dict[str, int]:
    names = [_name(skill_name(name)) for name in skills]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise ValueError(f"The skill {twice} is given twice.")
    return {name: rank for name, rank in zip(names, skills.values(), strict=True) if rank}


def _style(value: object, info: ValidationInfo) -> PlayStyle:
    if not isinstance(value, dict):
        return parse_style(str(value), inputs_of(info))
    parameters = {key: each for key, each in value.items() if key != "name"}
    return make_style(str(value.get("name", "")), parameters, inputs_of(info))


def _skill_of(task: str) -> str:
    return skill_name(task_odds(STANDARD, task, rank=1).skill)


def _task(task: str) -> str:
    if not _skill_of(task := _name(task)):
        raise ValueError(
            f'A Task is a skill and a number, such as "MECHANIC 10", not {quote(task)}.'
        )
    return task


_Name = Annotated[str, AfterValidator(_name)]


class Character(Keys):
    name: _Name
    skills: Annotated[dict[str, Whole], AfterValidator(_skills)] = Field({})
    crystals: Annotated[Whole, Field(le=MOST_CRYSTALS)]
    deck: OneDeck = STANDARD_DECK
    strategy: Annotated[Any, PlainValidator(_style)] = OPTIMAL  # a PlayStyle
    told: StrictBool = False

    @property
    def has_secret(self) -> bool:
        deck = self.deck.deck
        return not self.told and (deck.counts != STANDARD.counts or deck.missing > 0)


class Task(Keys):
    name: _Name
    task: Annotated[str, AfterValidator(_task)]
    after: Annotated[
        tuple[str, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)
    ] = ()

    @cached_property
    def skill(self) -> str:
        return _skill_of(self.task)


class _File(Keys):
    title: str = ""
    url: str = ""
    tablebase: str | None = None
    characters: Any
    tasks: Any


@dataclass(frozen=True)
class Event:
    title: str
    url: str
    characters: tuple[Character, ...]
    tasks: Mapping[str, Task]  # by name, each after those that it comes after
    inputs: Inputs

    @cached_property
    def chains(self) -> dict[str, tuple[str, ...]]:
        """For each Task: all that it comes after, however far back, and then itself."""
        chains: dict[str, tuple[str, ...]] = {}
        for name, task in self.tasks.items():
            earlier = (each for before in task.after for each in chains[before])
            chains[name] = (*dict.fromkeys(earlier), name)
        return chains

    @property
    def ends(self) -> list[str]:
        """The Tasks that nothing comes after."""
        followed = {name for task in self.tasks.values() for name in task.after}
        return [name for name in self.tasks if name not in followed]


_Row = TypeVar("_Row", Character, Task)


def _rows(
    model: type[_Row],
    given: object,
    from_cells: Callable[[dict[str, str], Path], dict[str, Any]],
    inputs: Inputs,
) -> dict[str, _Row]:
    """By their plain names, from the file's own tables or from the CSV file that it names."""
    noun = "character" if model is Character else "Task"
    key, tables = f"{noun.lower()}s", {}
    if isinstance(given, str):
        path = inputs.folder / Path(given).expanduser()
        for number, cells in spreadsheet.read_rows(path, key):
            with blamed_on(place := f"{path.name}, row {number}"):
                tables[place] = from_cells(cells, path.parent)
    elif isinstance(given, list) and all(isinstance(table, dict) for table in given):
        tables = {f"{noun} {number}": table for number, table in enumerate(given, 1)}
    if not 0 < len(tables) <= MOST_ROWS:
        message = f'Give 1 to {MOST_ROWS} {noun}s, as [[{key}]] tables or as {key} = "FILE.csv".'
        raise InputError("bad-value", key, message)
    rows: dict[str, _Row] = {}
    for place, table in tables.items():
        with blamed_on(f"{place} ({quote(table['name'])})" if "name" in table else place):
            row = checked(model, table, inputs)
            if rows.setdefault(plain(row.name), row) is not row:
                raise InputError("name-twice", key, f"Two {noun}s are named {quote(row.name)}.")
    return rows


def _before(task: Task, tasks: Mapping[str, Task]) -> Iterator[str]:
    """The names that a Task comes after. One text may list several, as a cell does."""
    for text in task.after:
        pieces = [text]
        for mark in "\n;,":  # a name may itself hold one
            pieces = [
                p
                for whole in pieces
                for p in ([whole] if plain(whole) in tasks else whole.split(mark))
            ]
        for name in filter(None, map(str.strip, pieces)):
            if plain(name) not in tasks:
                error = unknown_name("after", "Task", name, [t.name for t in tasks.values()])
                message = (
                    f"{quote(task.name)} comes after an unknown{str(error).removeprefix('Unknown')}"
                )
                raise InputError("unknown-task", "after", message)
            yield tasks[plain(name)].name


def _in_order(tasks: Mapping[str, Task]) -> dict[str, Task]:
    """In the file's order, except that a Task is brought ahead of any that comes after it."""
    after = {task.name: tuple(dict.fromkeys(_before(task, tasks))) for task in tasks.values()}
    try:
        TopologicalSorter(after).prepare()
    except CycleError as error:
        loop = " comes after ".join(map(repr, reversed(error.args[1])))
        raise InputError("task-loop", "after", f"These Tasks make a loop: {loop}.") from None
    ordered: dict[str, Task] = {}

    def place(name: str) -> None:
        if name not in ordered:
            for before in after[name]:
                place(before)
            ordered[name] = tasks[plain(name)].model_copy(update={"after": after[name]})

    for name in after:
        place(name)
    return ordered


def read_event(path: Path, tablebase: Path | None = None) -> Event:
    written, inputs = read_toml(path, "file"), Inputs(path.absolute().parent)
    with blamed_on(path):
        file = checked(_File, written, inputs)
        inputs.tablebase = (
            tablebase.absolute() if tablebase else inputs.use_tablebase(file.tablebase)
        )
        characters = _rows(Character, file.characters, spreadsheet.character, inputs)
        inputs.check_tablebase()
        tasks = _in_order(_rows(Task, file.tasks, spreadsheet.task, inputs))
    return Event(file.title, file.url, tuple(characters.values()), tasks, inputs)
