"""Reading values as people type them, with messages that name the place and the mend."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any
from unicodedata import normalize

from stackpool.solver.bridge.damage import Qualities
from stackpool.solver.bridge.dice import Pair
from stackpool.solver.errors import InputError, quote, unknown_name

ATTRIBUTE_LIMITS = (1, 15)
DISCIPLINE_LIMITS = (0, 5)

_ALIASES = {
    "entry": {"manoeuvre": "maneuver", "fire": "fire-weapon", "ram": "ramming-speed"},
    "station": {"comms": "communications", "engineering": "systems", "science": "sensors"},
    "weapon type": {"torpedoes": "torpedo"},
}


def slug(text: object) -> str:
    """A name without regard to case, spaces, hyphens or underscores."""
    return re.sub(r"[\s_\-–]+", "-", normalize("NFKC", str(text)).strip().casefold())


def read_name(value: object, field: str, kind: str, known: Collection[str]) -> str:
    """The one of `known` that `value` spells."""
    by_slug = {slug(name): name for name in known}
    for spelling in (slug(value), _ALIASES.get(kind, {}).get(slug(value))):
        if spelling in by_slug:
            return by_slug[spelling]
    error = unknown_name(field, kind, value, known)
    place = f"{field}: " if "." in field else ""
    raise InputError(error.code, field, place + error.message)


def read_number(value: object, field: str, least: int, most: int) -> int:
    if isinstance(value, str) and re.fullmatch(r"\s*[+\-−]?\d{1,9}\s*", value):
        value = int(value.replace("−", "-"))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if hasattr(value, "__index__") and not isinstance(value, bool):
        number: int = value.__index__()
        if least <= number <= most:
            return number
    message = f"{field} must be a whole number from {least} to {most}, not {quote(value)}."
    raise InputError("bad-number", field, message)


def read_flag(value: object, field: str) -> bool:
    words = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
    if slug(value) not in words:
        raise InputError("bad-flag", field, f"{field} must be true or false, not {quote(value)}.")
    return words[slug(value)]


def read_list(value: object) -> list[Any]:
    """A list, one item, or text with commas."""
    if isinstance(value, str):
        return [item.strip() for item in value.split(",") if item.strip()]
    listed = isinstance(value, Sequence | set | frozenset) and not isinstance(value, Pair)
    return list(value) if listed else [value]  # type: ignore[call-overload]


def read_pair(value: object, field: str) -> Pair:
    if isinstance(value, Mapping):
        table = Table(value, field, Pair._fields)
        value = f"{table.get('attribute')}+{table.get('discipline')}{'f' * table.flag('focus')}"
    found = re.fullmatch(r"(\d{1,9})\+(\d{1,9})(f|focus)?", re.sub(r"\s", "", str(value).lower()))
    if not found:
        message = f'{field} must look like "10+4", or "10+4f" with a focus, not {quote(value)}.'
        raise InputError("bad-pair", field, message)
    pair = Pair(int(found[1]), int(found[2]), bool(found[3]))
    for rating, (least, most) in zip(pair, (ATTRIBUTE_LIMITS, DISCIPLINE_LIMITS), strict=False):
        if not least <= rating <= most:
            message = (
                f"{field}: {rating} is an impossible rating in {quote(value)}. That number"
                f" runs from {least} to {most}."
            )
            raise InputError("bad-number", field, message)
    return pair


def read_qualities(value: object, field: str) -> Qualities:
    levels: dict[str, Any] = {}
    for item in read_list(value):
        word, level = re.split(r"-?(\d*)$", slug(item), maxsplit=1)[:2]
        name = read_name(word, field, "quality", Qualities._fields)
        rated = Qualities._field_defaults[name] is not False
        if rated != bool(level):
            example = f"{name.replace('_', ' ').title()}{' 1' * rated}"
            message = f'{field}: write {quote(item)} in the form "{example}".'
            raise InputError("bad-quality", field, message)
        levels[name] = read_number(level, f"{field} ({name})", 0, 9) if rated else True
    return Qualities(**levels)


class Table:
    """A TOML table whose keys must be among `known`, in any spelling."""

    def __init__(self, value: object, place: str, known: Collection[str], kind: str = "key"):
        if not isinstance(value, Mapping):
            message = f"{place or 'A scenario'} must be a table of keys, not {quote(value)}."
            raise InputError("bad-table", place, message)
        self.place = place
        self._values: dict[str, Any] = {}
        for key, item in value.items():
            name = read_name(key, self.field(str(key)[:40]), kind, known)
            if name in self._values:
                raise InputError("repeated-key", place, f"{self.field(name)} is given twice.")
            self._values[name] = item

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def field(self, key: str) -> str:
        return f"{self.place}.{key}" if self.place else key

    def get(self, key: str, default: Any = None) -> Any:
        """The value of `key`. With no default it must be there."""
        if key not in self and default is None:
            raise InputError("missing-key", self.field(key), f"{self.field(key)} is missing.")
        return self._values.get(key, default)

    def number(self, key: str, least: int, most: int, default: int | None = None) -> int:
        return read_number(self.get(key, default), self.field(key), least, most)

    def flag(self, key: str, default: bool = False) -> bool:
        return read_flag(self.get(key, default), self.field(key))

    def text(self, key: str, default: str | None = None) -> str:
        """One line of printable text."""
        return " ".join("".join(map(_printable, str(self.get(key, default)))).split())

    def name(self, key: str, kind: str, known: Collection[str], default: str | None = None) -> str:
        return read_name(self.get(key, default), self.field(key), kind, known)

    def names(self, key: str, kind: str, known: Collection[str]) -> list[str]:
        items = read_list(self.get(key, []))
        return list(dict.fromkeys(read_name(item, self.field(key), kind, known) for item in items))

    def pair(self, key: str) -> Pair | None:
        return read_pair(self.get(key), self.field(key)) if key in self else None

    def table(self, key: str, known: Collection[str], kind: str = "key") -> "Table":
        return Table(self.get(key, {}), self.field(key), known, kind)

    def tables(self, key: str, known: Collection[str]) -> list["Table"]:
        """An array of tables, each placed by its name."""
        items = self.get(key, [])
        if not isinstance(items, list) or not all(isinstance(item, Mapping) for item in items):
            message = f"Write each of the {key} under its own [[{key}]] heading."
            raise InputError("bad-table", key, message)
        return [
            Table(item, self.field(f"{key}.{label(item) or number}"), known)
            for number, item in enumerate(items, 1)
        ]


def label(item: Mapping[str, Any]) -> str:
    """What an officer or a weapon is called before its table has been read."""
    by_slug = {slug(key): value for key, value in item.items()}
    named = read_list(by_slug.get("station", ""))[:1] if "name" not in by_slug else []
    text = str(by_slug.get("name", "")) or "".join(str(name).title() for name in named)
    return " ".join("".join(map(_printable, text)).split())


def _printable(character: str) -> str:
    return " " if character < " " or "\x7f" <= character <= "\x9f" else character
