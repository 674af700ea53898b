"""Reading values as people type them, with messages that say where the error is and how to fix it.

Each `read_` function takes a value and `field`, the dotted path of its key, and returns the clean
value or raises InputError. `FileTable` is the pydantic model behind every table of a crew file. Its
fields name their readers with `by`, and it reports all of a file's errors at once.
"""

import re
import tomllib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Annotated, Any, ClassVar, Self, TypeVar, cast
from unicodedata import normalize

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from stackpool.solver.errors import InputError, quote, unknown_name

_Item = TypeVar("_Item")
_Read = TypeVar("_Read")

_ALIASES = {
    "entry": {"manoeuvre": "maneuver", "fire": "fire-weapon", "ram": "ramming-speed"},
    "key": {"stations": "station"},
    "station": {
        "comms": "communications",
        "engineering": "systems",
        "science": "sensors",
        "operations": "ops",
        "sickbay": "medical",
    },
    "weapon type": {"torpedoes": "torpedo"},
}


def slug(text: object) -> str:
    """A name without regard to case, spaces, hyphens or underscores."""
    return _slug(str(text))


@lru_cache(maxsize=1 << 12)  # Reading one crew file asks for the same few names many times over.
def _slug(text: str) -> str:
    return re.sub(r"[\s_\-–]+", "-", normalize("NFKC", text).strip().casefold())


def read_each(read: Callable[[_Item], _Read], items: Iterable[_Item]) -> list[_Read]:
    """`read(item)` for every item. If any fail, one error has all their messages, a line each."""
    found, errors = [], []
    for item in items:
        try:
            found.append(read(item))
        except InputError as error:
            errors.append(error)
    if errors:
        message = "\n".join(dict.fromkeys(error.message for error in errors))
        raise InputError(errors[0].code, errors[0].field, message)
    return found


def read_all(*readings: Callable[[], Any]) -> list[Any]:
    """Make every one of these readings, and report their errors together."""
    return read_each(lambda reading: reading(), readings)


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
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if slug(value) not in words:
        raise InputError("bad-flag", field, f"{field} must be true or false, not {quote(value)}.")
    return words[slug(value)]


def read_list(value: object) -> list[Any]:
    """A list, one item, or text with commas."""
    if isinstance(value, str):
        return [item.strip() for item in value.split(",") if item.strip()]
    listed = isinstance(value, Sequence | set | frozenset) and not hasattr(value, "_fields")
    return list(value) if listed else [value]  # type: ignore[call-overload]


def read_names(value: object, field: str, kind: str, known: Collection[str]) -> tuple[str, ...]:
    names = read_each(lambda item: read_name(item, field, kind, known), read_list(value))
    return tuple(dict.fromkeys(names))


def read_line(value: object, field: str = "") -> str:
    """One line of printable text."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(value)).split())


def read_keys(
    value: object, place: str, kind: str, known: Collection[str], strict: bool = True
) -> dict[str, Any]:
    """A table, with each key respelt as the one of `known` that it means.

    An unknown key is an error if `strict`, and is otherwise left as it was written.
    """
    if not isinstance(value, Mapping):
        message = f"{place or 'A scenario'} must be a table of keys, not {quote(value)}."
        raise InputError("bad-table", place, message)
    table, prefix = {}, f"{place}." if place else ""

    def respell(key: object) -> None:
        name = str(key)
        try:
            name = read_name(key, prefix + name[:40], kind, known)
        except InputError:
            if strict:
                raise
        if name in table:
            raise InputError("repeated-key", place, f"{prefix}{name} is given twice.")
        table[name] = value[key]

    read_each(respell, value)
    return table


def read_assignments(value: object, default: object = None) -> dict[str, Any]:
    """A mapping, or KEY=VALUE texts. A value is a TOML list or table, or else plain text."""
    if isinstance(value, Mapping):
        return dict(value)
    found = {}
    for text in [value] if isinstance(value, str) else read_list(value):
        key, equals, given = map(str.strip, str(text).partition("="))
        if not equals and default is None:
            raise InputError("bad-change", "set", f"Write {quote(text)} as KEY=VALUE.")
        try:
            structured = given.startswith(("[", "{", '"', "'"))
            found[key] = tomllib.loads(f"v = {given}")["v"] if structured else given
        except tomllib.TOMLDecodeError:
            raise InputError("bad-change", "set", f"{quote(given)} is not a TOML value.") from None
        if not equals:
            found[key] = default
    return found


class _MisreadError(ValueError):
    """Holds a reading that failed.

    A validator does not know where in the file its value is. So the reading is made again, to get
    its message, once pydantic has said where that is.
    """


def _reading(read: Callable[..., Any], value: object, *terms: object) -> Any:
    try:
        return read(value, "", *terms)
    except InputError:
        raise _MisreadError(lambda field: read(value, field, *terms)) from None


def _explaining(validate: Callable[[Any], _Read], value: object, place: str) -> _Read:
    """`validate(value)`, with all of pydantic's errors turned into one InputError."""

    def explain(error: Mapping[str, Any]) -> None:
        field = ".".join(filter(None, (place, *map(str, error["loc"]))))
        if error["type"] == "missing":
            raise InputError("missing-key", field, f"{field} is missing.")
        cause = error["ctx"]["error"]
        if isinstance(cause, _MisreadError):
            cause.args[0](field)
        raise cause

    try:
        return validate(value)
    except ValidationError as failure:
        read_each(explain, failure.errors())
        raise


def by(read: Callable[..., Any], *terms: object) -> BeforeValidator:
    """Annotates a field that `read(value, field, *terms)` reads."""
    return BeforeValidator(lambda value: _reading(read, value, *terms))


def within(least: int, most: int) -> BeforeValidator:
    return by(read_number, least, most)


Flag = Annotated[bool, by(read_flag)]
Line = Annotated[str, by(read_line)]
Level = Annotated[int, within(0, 20)]


class FileTable(BaseModel):
    """A table of a crew file, with its keys in any spelling.

    Tables are compared and hashed by identity, which is quick, so that they can be keys of a cache.
    """

    model_config = ConfigDict(defer_build=True, arbitrary_types_allowed=True)
    kind_of_key: ClassVar[str] = "key"
    __eq__, __hash__ = object.__eq__, object.__hash__

    @model_validator(mode="wrap")
    @classmethod
    def _respelt(cls, value: object, validate: Callable[[Any], Self]) -> Self:
        """Read the known keys even where others are unknown, so that one run finds every error."""

        def read(value: object, place: str) -> Any:
            table = read_keys(value, place, cls.kind_of_key, cls.model_fields, strict=False)
            known_keys = partial(read_keys, table, place, cls.kind_of_key, cls.model_fields)
            values = partial(_explaining, validate, table, place)
            return read_all(known_keys, values)[-1]

        return cast(Self, _reading(read, value))

    @classmethod
    def read(cls, value: object, place: str = "") -> Self:
        """The table, checked. `place` is its dotted path in the file, for messages."""
        return _explaining(cls.model_validate, value, place)

    def unless_given(self, **defaults: object) -> None:
        """Set the defaults that depend on other keys."""
        vars(self).update({k: v for k, v in defaults.items() if k not in self.model_fields_set})
