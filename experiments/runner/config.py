"""Checking a config's keys, and noting every file that its results depend on.

A config is TOML, and its kind's pydantic model `Config` checks the keys. Validators that read a
file do so through an `Inputs`, which pydantic hands them as its context. So by the time that a
config is checked, the run record knows every input. pydantic's errors are reworded as one plain
InputError.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast, get_args
from uuid import UUID, uuid4

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    ValidationInfo,
)
from pydantic_core import ErrorDetails

from stackpool.solver.deck import Deck
from stackpool.solver.errors import InputError, quote, unknown_name
from stackpool.solver.methods.tablebase import check_tablebase, is_served
from stackpool.solver.rules import RULE_NAMES

DEFAULT_KIND = "strategies"


def digest(content: bytes) -> str:
    """A short hash, which changes if the content does."""
    return hashlib.sha256(content).hexdigest()[:16]


def file_digest(path: Path) -> str:
    """The `digest` of a file's content, which may be too large for memory."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


@dataclass
class Inputs:
    """What has been drawn on while one config was read. `folder` is where the config lies."""

    folder: Path = field(default_factory=Path.cwd)
    tablebase: Path | None = None  # The default tablebase, for the decks that name none.
    digests: dict[str, str] = field(default_factory=dict)  # By the name that messages show.
    # The digests of the files that workers will open for themselves, by the path that they will
    # use. A cluster's workers check their copies against these.
    read_later: dict[Path, str] = field(default_factory=dict)
    decks: list[str] = field(default_factory=list)  # Each changed deck, in words.
    # The decks that name no tablebase of their own. The config's tablebase must serve at least one.
    default_tablebase_decks: list[Deck] = field(default_factory=list)
    reading: UUID = field(default_factory=uuid4)  # This tells one reading of a config from another.

    def note(self, name: str, content: bytes) -> None:
        """Make `content` part of the run's fingerprint."""
        self.digests[name] = digest(content)

    def use(self, name: str | Path, *, later: bool = True) -> Path:
        """Note a file that is named relative to the config, and return its full path.

        `later` says that workers will read it too. Raises InputError if it cannot be read.
        """
        shown = path = self.folder / Path(name).expanduser()
        with suppress(ValueError):  # On another Windows drive, it has no relative name.
            shown = Path(os.path.relpath(path, self.folder))
        try:
            self.note(shown.as_posix(), path.read_bytes())
        except OSError as error:
            message = f"Cannot read {path}: {error.strerror}."
            raise InputError("bad-file", "config", message) from None
        if later:
            self.read_later[path] = self.digests[shown.as_posix()]
        return path

    def use_tablebase(self, name: str | None) -> Path | None:
        """Note the tablebase `name`, or else the default one, and return its folder if there is
        one.

        A tablebase is too large to digest whole, so the JSON files that describe it stand for it.
        """
        folder = self.folder / Path(name).expanduser() if name else self.tablebase
        if folder and not folder.is_dir():
            raise InputError("bad-tablebase", "tablebase", f"There is no tablebase at {folder}.")
        if folder:
            described = b"".join(path.read_bytes() for path in sorted(folder.glob("*.json")))
            self.note(f"the tablebase {digest(described)}", described)
        return folder

    def check_tablebase(self) -> None:
        """Raise InputError if the default tablebase covers none of the decks that it is for."""
        if self.default_tablebase_decks and not any(map(is_served, self.default_tablebase_decks)):
            check_tablebase(self.default_tablebase_decks[0])


def inputs_of(info: ValidationInfo) -> Inputs:
    """Within a validator, the `Inputs` of the config that is being read."""
    return cast(Inputs, info.context or Inputs())


def _input_file(name: object, info: ValidationInfo) -> Path:
    if not isinstance(name, str | Path):
        raise ValueError(f"Give a file's name, not {quote(name)}.")
    return inputs_of(info).use(name)


def _whole(number: object) -> object:
    """Turn a float that is whole into an int, since TOML reads 1e6 as a float."""
    return int(number) if isinstance(number, float) and number.is_integer() else number


def as_list(value: object) -> list[Any]:
    """A value as a list, so that a config may give one item without brackets. An empty list is an
    error."""
    if value == []:
        raise ValueError("The list is empty.")
    return list(value) if isinstance(value, list | tuple) else [value]


# The types of keys: a file that the results depend on, a number from 0, and a number of trials.
InputFile = Annotated[Path, PlainValidator(_input_file)]
Whole = Annotated[int, Field(ge=0, strict=True), BeforeValidator(_whole)]
Count = Annotated[int, Field(ge=1, le=10**10, strict=True), BeforeValidator(_whole)]


class Keys(BaseModel):
    """A table of a config. A key that it does not declare is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, arbitrary_types_allowed=True)


class Settings(Keys):
    """The keys of every config."""

    kind: str = DEFAULT_KIND
    title: str = ""
    seed: Whole = 1
    tablebase: str | None = None


_Keys = TypeVar("_Keys", bound=Keys)


def checked(model: type[_Keys], table: object, inputs: Inputs) -> _Keys:
    """`table` as an instance of `model`. Raises InputError, in plain words, if it does not fit."""
    try:
        return model.model_validate(table, context=inputs)
    except ValidationError as error:
        raise explain(error, model) from None


@contextmanager
def prefixed_with(place: object) -> Iterator[None]:
    """Put `place`, such as a file's name, before the message of any InputError raised within."""
    try:
        yield
    except InputError as error:
        raise InputError(error.code, error.field, f"{place}: {error}") from None


def _keys_in(annotation: Any) -> list[str]:
    """Every key that a type allows, at any depth, as suggestions for a misspelt one."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        fields = annotation.model_fields
        inner = [key for each in fields.values() for key in _keys_in(each.annotation)]
        return list(dict.fromkeys([*(each.alias or key for key, each in fields.items()), *inner]))
    return [key for argument in get_args(annotation) for key in _keys_in(argument)]


def explain(error: ValidationError, model: type[BaseModel]) -> InputError:
    """One plain message for all that pydantic found wrong.

    It is about a misspelt key if there is one, since that also makes a required key go missing.
    """
    return explain_fault(min(error.errors(), key=lambda f: f["type"] != "extra_forbidden"), model)


def explain_fault(fault: ErrorDetails, model: type[BaseModel]) -> InputError:
    """The plain message for one of the faults that pydantic found in a `model`."""
    key = ".".join(part for part in fault["loc"] if isinstance(part, str))
    where = f"{key}: " if key else ""
    match fault["type"]:
        case "extra_forbidden" if key in RULE_NAMES:
            message = f"{key} is a house rule, and goes in a deck's table: {{ {key} = ... }}."
            return InputError("unknown-key", key, message)
        case "extra_forbidden":
            return unknown_name(key, "key", fault["loc"][-1], _keys_in(model))
        case "missing":
            return InputError("missing-key", key, f"The key {key!r} is missing.")
        case "value_error":
            cause = fault["ctx"]["error"]
            return InputError(getattr(cause, "code", "bad-value"), key, f"{where}{cause}")
    wanted = fault["msg"].removeprefix("Input ")
    return InputError("bad-value", key, f"{where}{wanted}, not {quote(fault['input'])}.")
