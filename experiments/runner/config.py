"""Reading a config, and noting every file that its results depend on."""

import hashlib
import os
import pkgutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Protocol, TypeVar, cast, get_args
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

from stackpool.experiments import kinds
from stackpool.experiments.runner.jobs import Job
from stackpool.solver.deck import Deck
from stackpool.solver.errors import InputError, quote, unknown_name
from stackpool.solver.files import read_toml
from stackpool.solver.methods.tablebase import check_tablebase, is_served

if TYPE_CHECKING:
    from stackpool.experiments.runner.report import Report
    from stackpool.experiments.runner.results import Results

DEFAULT_KIND = "strategies"


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


@dataclass
class Inputs:
    """The folder that a config lies in, and a digest of each file that it has drawn on."""

    folder: Path = field(default_factory=Path.cwd)
    tablebase: Path | None = None  # for the decks that name none
    digests: dict[str, str] = field(default_factory=dict)
    read_later: dict[Path, str] = field(default_factory=dict)  # by workers, under these names
    decks: list[str] = field(default_factory=list)  # each changed deck, in words
    sharing: list[Deck] = field(default_factory=list)  # the decks that were given `tablebase`
    reading: UUID = field(default_factory=uuid4)  # tells this reading of a config from any other

    def note(self, name: str, content: bytes) -> None:
        self.digests[name] = digest(content)

    def use(self, name: str | Path, *, later: bool = True) -> Path:
        """The full path of a file named relative to the config, now part of the fingerprint."""
        shown = path = self.folder / Path(name).expanduser()
        with suppress(ValueError):  # on another Windows drive, it has no relative name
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
        """A tablebase is too large to digest whole, so its description stands for it."""
        folder = self.folder / Path(name).expanduser() if name else self.tablebase
        if folder and not folder.is_dir():
            raise InputError("bad-tablebase", "tablebase", f"There is no tablebase at {folder}.")
        if folder:
            described = b"".join(path.read_bytes() for path in sorted(folder.glob("*.json")))
            self.note(f"the tablebase {digest(described)}", described)
        return folder

    def check_tablebase(self) -> None:
        """Refuse a tablebase for all decks that is of use to none."""
        if self.sharing and not any(map(is_served, self.sharing)):
            check_tablebase(self.sharing[0])


def inputs_of(info: ValidationInfo) -> Inputs:
    return cast(Inputs, info.context or Inputs())


def _input_file(name: object, info: ValidationInfo) -> Path:
    if not isinstance(name, str | Path):
        raise ValueError(f"Give a file's name, not {quote(name)}.")
    return inputs_of(info).use(name)


def _whole(number: object) -> object:
    """TOML reads 1e6 as a float."""
    return int(number) if isinstance(number, float) and number.is_integer() else number


def as_list(value: object) -> list[Any]:
    """One item may stand for a list of it."""
    if value == []:
        raise ValueError("The list is empty.")
    return list(value) if isinstance(value, list | tuple) else [value]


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


class Kind(Protocol):
    Config: type[Settings]

    def jobs(self, config: Any) -> Iterable[Job]: ...

    def report(self, config: Any, results: "Results") -> "Report": ...


@dataclass(frozen=True)
class Experiment:
    kind: Kind
    config: Settings
    written: dict[str, Any]  # the config as TOML gave it
    inputs: Inputs


_Keys = TypeVar("_Keys", bound=Keys)


def checked(model: type[_Keys], table: object, inputs: Inputs) -> _Keys:
    try:
        return model.model_validate(table, context=inputs)
    except ValidationError as error:
        raise explain(error, model) from None


@contextmanager
def blamed_on(place: object) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(error.code, error.field, f"{place}: {error}") from None


def find_kind(name: object) -> Kind:
    known = [module.name.replace("_", "-") for module in pkgutil.iter_modules(kinds.__path__)]
    if str(name).replace("_", "-") not in known:
        raise unknown_name("kind", "kind", name, known)
    return cast(Kind, import_module(f"{kinds.__name__}.{str(name).replace('-', '_')}"))


def load(path: Path, tablebase: Path | None = None) -> Experiment:
    """`tablebase` serves a config that names none."""
    written, inputs = read_toml(path, "config"), Inputs(path.absolute().parent)
    named = written.get("tablebase")
    inputs.tablebase = tablebase and tablebase.absolute()
    if named and isinstance(named, str):
        inputs.tablebase = inputs.folder / Path(named).expanduser()
    with blamed_on(path):
        kind = find_kind(written.get("kind", DEFAULT_KIND))
        config = checked(kind.Config, written, inputs)
        inputs.check_tablebase()
    return Experiment(kind, config, written, inputs)


def _keys_in(annotation: Any) -> list[str]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        fields = annotation.model_fields
        inner = [key for each in fields.values() for key in _keys_in(each.annotation)]
        return list(dict.fromkeys([*(each.alias or key for key, each in fields.items()), *inner]))
    return [key for argument in get_args(annotation) for key in _keys_in(argument)]


def explain(error: ValidationError, model: type[BaseModel]) -> InputError:
    """One plain message. A misspelt key comes first, since it also makes one go missing."""
    return explain_fault(min(error.errors(), key=lambda f: f["type"] != "extra_forbidden"), model)


def explain_fault(fault: ErrorDetails, model: type[BaseModel]) -> InputError:
    """The plain message for one of the faults that pydantic found in a `model`."""
    key = ".".join(part for part in fault["loc"] if isinstance(part, str))
    where = f"{key}: " if key else ""
    match fault["type"]:
        case "extra_forbidden":
            return unknown_name(key, "key", fault["loc"][-1], _keys_in(model))
        case "missing":
            return InputError("missing-key", key, f"The key {key!r} is missing.")
        case "value_error":
            cause = fault["ctx"]["error"]
            return InputError(getattr(cause, "code", "bad-value"), key, f"{where}{cause}")
    wanted = fault["msg"].removeprefix("Input ")
    return InputError("bad-value", key, f"{where}{wanted}, not {quote(fault['input'])}.")
