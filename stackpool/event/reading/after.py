"""What each Task comes after: finding the Tasks that `after` names, and putting them in order.

Tasks go by their plain names here, which are their names without letter case or extra spaces.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter

from stackpool.event.model import Task, plain
from stackpool.event.reading import cells
from stackpool.event.reading.entries import Entry, Faults
from stackpool.solver.errors import quote

# What may part the names in one `after`, in the order tried. A name may itself hold any of them.
_BETWEEN_NAMES = ("\n", ";", ",", r"\s(?:and|&|\+)\s")


def earlier_tasks(entry: Entry, tasks: Mapping[str, Entry], faults: Faults) -> Iterator[str]:
    """The plain names of the Tasks that this one comes after. One text may list several, as a cell
    does, and in a sheet they may go by their ids."""
    after = entry.keys.get("after", ())
    texts = after if isinstance(after, list) else [after]
    pieces = [text for text in texts if isinstance(text, str)]
    for mark in _BETWEEN_NAMES:
        split = ([whole] if plain(whole) in tasks else re.split(mark, whole) for whole in pieces)
        pieces = [piece for parts in split for piece in parts]
    for piece in map(str.strip, pieces):
        if plain(piece) in tasks:
            yield plain(piece)
        elif not cells.is_nothing(piece):
            yield from _by_ids(piece, entry, tasks, faults)


def _id(text: str) -> int | str:
    """An id in a form that "2", "02" and "2.0" share."""
    number = cells.as_whole_number(text)
    return plain(text) if number is None else number


def _by_ids(text: str, entry: Entry, tasks: Mapping[str, Entry], faults: Faults) -> list[str]:
    """The plain names of the Tasks with the ids in this text: one id, or several between spaces."""
    for ids in ([plain(text)], plain(text).replace("#", "").split()):
        found = [
            [name for name, task in tasks.items() if _id(task.id) == _id(each)] for each in ids
        ]
        if found and all(found):
            if any(len(names) > 1 for names in found):
                faults.add(entry.place_of("after"), f"Two Tasks have the id in {quote(text)}.")
            return [names[0] for names in found]
    message = f"It comes after an unknown Task {quote(text)}."
    if close := get_close_matches(plain(text), tasks, 1):
        message += f" Did you mean {quote(tasks[close[0]].keys['name'])}?"
    faults.add(entry.place_of("after"), message, "unknown-task", "after")
    return []


def break_loops(after: dict[str, list[str]], tasks: Mapping[str, Entry], faults: Faults) -> None:
    """List each loop of Tasks, and cut it so that the next can be found."""
    while True:
        try:
            return TopologicalSorter(after).prepare()
        except CycleError as error:
            loop = error.args[1][::-1]
            words = " comes after ".join(quote(tasks[name].keys["name"]) for name in loop)
            place = tasks[loop[0]].place_of("after")
            faults.add(place, f"These Tasks make a loop: {words}.", "task-loop", "after")
            after[loop[0]] = []


def in_order(tasks: Mapping[str, Task], after: Mapping[str, Sequence[str]]) -> dict[str, Task]:
    """The Tasks by name, in the file's order, except that each is brought ahead of any that comes
    after it. The arguments go by plain names."""
    ordered: dict[str, Task] = {}

    def place(key: str) -> None:
        if (name := tasks[key].name) not in ordered:
            for before in after[key]:
                place(before)
            ordered[name] = replace(tasks[key], after=tuple(tasks[k].name for k in after[key]))

    for key in tasks:
        place(key)
    return ordered
