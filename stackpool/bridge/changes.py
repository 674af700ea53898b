"""Loading a scenario from a crew file or a saved fight, and changing it for one call.

A change is made to a copy of the file's raw tables, which is then read afresh. So a changed
scenario is checked exactly as a file is, and the file itself is never edited.
"""

import json
from collections.abc import Mapping
from copy import deepcopy
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from stackpool.bridge.catalogue import ENTRIES, Entry
from stackpool.bridge.reading import read_assignments, read_line, read_list, read_name, slug
from stackpool.bridge.rules import Rules
from stackpool.bridge.scenario import Scenario, Situation, label
from stackpool.solver.errors import InputError, quote
from stackpool.solver.files import read_text, read_toml

SAVED_FORMAT = 1

Source: TypeAlias = Scenario | Mapping[str, Any] | str | PathLike[str]


def example_file(name: str) -> Path:
    """A crew file that comes with the package."""
    files = {path.stem: path for path in sorted(Path(__file__).parent.glob("examples/*.toml"))}
    return files[read_name(name.removesuffix(".toml"), "name", "example", files)]


class SavedFight(NamedTuple):
    """`steps` has the crew file's tables at the start and after each step.

    `log` has the lines that tell what each of those steps did. The first is the start's, and empty.
    """

    steps: list[dict[str, Any]]
    log: list[list[str]]

    def __str__(self) -> str:
        """The text of its file."""
        return json.dumps({"format": SAVED_FORMAT, **self._asdict()}, default=str)


def is_saved_fight(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def read_fight(path: Path) -> SavedFight:
    """A saved fight, or a crew file as a fight in which no step has been taken."""
    if not is_saved_fight(path):
        return SavedFight([read_toml(path, "scenario")], [[]])

    def refusal(cause: str) -> InputError:
        return InputError("bad-file", "scenario", f"{path} is not a saved fight: {cause}.")

    text = read_text(path, "scenario")
    try:
        saved = json.loads(text)
    except ValueError as error:
        raise refusal(f"it is not valid JSON. {error}") from None
    steps = saved.get("steps") if isinstance(saved, dict) else None
    if not (isinstance(steps, list) and steps and all(isinstance(step, dict) for step in steps)):
        raise refusal("it has no list of steps")
    if (found := saved.get("format")) not in (SAVED_FORMAT, str(SAVED_FORMAT)):
        message = f"This release reads format {SAVED_FORMAT}, and {path} has {quote(found)}."
        raise InputError("bad-file", "scenario", message)
    # The log is optional, and one that does not match the steps is of no use.
    log = read_list(saved.get("log", ()))
    log = log if len(log) == len(steps) else [[] for _ in steps]
    return SavedFight(steps, [list(map(read_line, read_list(lines))) for lines in log])


def changed(source: Source, changes: Mapping[str, Any], entry: Entry | None = None) -> Scenario:
    """The scenario in `source`, with `changes` made to it.

    A change is a dotted path, such as `officers.Captain.turn_taken`, and its new value. The first
    part may be left off where the rest is plain: `power`, `Captain.determination`,
    `transporters.aboard`, a rule, or an input of `entry`. The commands' options are changes too.
    """
    if isinstance(source, str | PathLike):
        source = read_fight(Path(source)).steps[-1]
    if not isinstance(source, Scenario):
        # The file is read first, so that an error in it is never blamed on a change.
        source = Scenario.of(deepcopy(dict(source) if isinstance(source, Mapping) else source))
    if not changes:
        return source
    tables = deepcopy(source.source)
    for key, value in _spelt_out(dict(changes)).items():
        _put(tables, _path(tables, key, entry), deepcopy(value), key)
    return Scenario.of(tables)


def _spelt_out(changes: dict[str, Any]) -> dict[str, Any]:
    """The changes, with `done`, `effect`, `target_shields` and `set` as dotted paths."""
    for name, tasks in read_assignments(changes.pop("done", ()), 1).items():
        changes |= {f"officers.{name}.turn_taken": True, f"officers.{name}.tasks_used": tasks}
    for name, level in read_assignments(changes.pop("effect", ()), True).items():
        changes[f"effects.{name}"] = level
    if "target_shields" in changes:
        changes["target.shields"] = changes.pop("target_shields")
    last = read_assignments(changes.pop("set", ()))
    return changes | last


def _path(tables: dict[str, Any], key: str, entry: Entry | None) -> list[str | int]:
    """The full path of a key, in which an officer or a weapon is its place in the list."""
    homes: dict[str, tuple[str, ...]] = dict.fromkeys(Rules.model_fields, ("rules",))
    homes |= dict.fromkeys(ENTRIES, ("tasks",))
    homes |= dict.fromkeys(entry.accepted_inputs, ("tasks", entry.id)) if entry else {}
    homes |= dict.fromkeys(Situation.model_fields, ("situation",))
    homes |= dict.fromkeys(Scenario.model_fields, ())

    owner, _, rest = key.partition(".")
    for array in ("officers", "weapons"):
        items = tables.get(_spelt(tables, array), [])
        names = [label(item) or str(number) for number, item in enumerate(items, 1)]
        named = (
            rest if slug(owner) == array else "" if slug(owner) in Scenario.model_fields else key
        )
        # A name may hold dots of its own, so it is matched whole.
        for at in (at for at, character in enumerate(named) if character == "."):
            if slug(named[:at]) in map(slug, names):
                index = list(map(slug, names)).index(slug(named[:at]))
                return [array, index, *named[at + 1 :].split(".")]
        if slug(owner) == array and rest:
            read_name(rest.partition(".")[0], array, array.removesuffix("s"), names)
            raise InputError("bad-change", key, f"Say which key of {quote(rest)} to change.")
    first = read_name(owner, "changes", "key", homes)
    return [*homes[first], first, *filter(None, rest.split("."))]


def _spelt(table: Mapping[str, Any], key: str) -> str:
    """The key as this table already spells it, so that a change replaces the old value."""
    return next((own for own in table if slug(own) == slug(key)), key)


def _put(place: Any, path: list[str | int], value: Any, key: str) -> None:
    for part in path[:-1]:
        place = place[part] if isinstance(part, int) else place.setdefault(_spelt(place, part), {})
        if not isinstance(place, dict | list) or (isinstance(place, list) and part != path[0]):
            raise InputError("bad-change", key, f"{quote(key)} goes below {part}, a plain value.")
    place[_spelt(place, str(path[-1]))] = value
