"""From a config file to an experiment that is ready to run.

The config's key `kind` names the module that knows what the other keys mean. That is one of the
modules in kinds/, or else a researcher's own file, which is loaded as their strategies are (see
own_code.py).
"""

import json
import pkgutil
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol, cast

import cloudpickle
import numpy as np
from numpy.typing import ArrayLike

from stackpool.experiments import kinds, own_code
from stackpool.experiments.own_code import OwnModule
from stackpool.experiments.runner.config import (
    DEFAULT_KIND,
    Inputs,
    Settings,
    checked,
    prefixed_with,
)
from stackpool.experiments.runner.jobs import Job, Shard
from stackpool.experiments.runner.report import Report
from stackpool.experiments.runner.results import Results
from stackpool.solver.errors import InputError, unknown_name
from stackpool.solver.files import read_toml

RECORD = "run.json"  # The file in which a run lists what it wrote.


class Kind(Protocol):
    """What a kind's module must define. docs/experiment-kinds.md shows a whole one."""

    Config: type[Settings]

    def jobs(self, config: Any) -> Iterable[Job]: ...

    def report(self, config: Any, results: Results) -> Report: ...


@dataclass(frozen=True)
class Experiment:
    """A config that has been read and checked, and is ready to run."""

    kind: Kind
    config: Settings
    written: dict[str, Any]  # The config as TOML gave it, with no defaults filled in.
    inputs: Inputs


class OwnKind:
    """A researcher's own kind. Whatever its code raises is reported with its file and line."""

    def __init__(self, name: str, inputs: Inputs) -> None:
        self.blamed = partial(own_code.blamed_on, f"{name}.py", "kind")
        with self.blamed():
            self._source = own_code.gather(name, inputs, "kind", _outputs_beside(inputs.folder))
            self._module = self._source.load()
            for needed in ("Config", "jobs", "report"):
                if not callable(getattr(self._module, needed, None)):
                    raise _bad_kind(f"A kind defines Config, jobs and report. It has no {needed}.")
            self.Config = self._module.Config
            if not (isinstance(self.Config, type) and issubclass(self.Config, Settings)):
                raise _bad_kind("Config must be a subclass of Settings.")

    def jobs(self, config: Any) -> Iterator[Job]:
        with self.blamed():
            listed = list(self._module.jobs(config))
            if not all(isinstance(job, Job) for job in listed):
                raise _bad_kind("jobs must give a Job for each piece of work.")
            if len({job.key for job in listed}) < len(listed):
                raise _bad_kind("Two jobs have the same key.")
            for job in listed:
                # A worker cannot unpickle the work until it has the module that defines it.
                work = partial(_own_work, self._source, cloudpickle.dumps(job.work))
                yield replace(job, work=work, prepare=job.prepare and self.blamed()(job.prepare))

    def report(self, config: Any, results: Results) -> Report:
        with self.blamed():
            report = self._module.report(config, results)
            if not isinstance(report, Report):
                raise _bad_kind("report must return a Report.")
        return replace(report, data={name: self._rows(rows) for name, rows in report.data.items()})

    def _rows(self, rows: Iterable[Any]) -> Iterator[Any]:
        """The same rows. A generator's code runs only when they are written, and may fail then."""
        with self.blamed():
            yield from rows


def _bad_kind(message: str) -> InputError:
    return InputError("bad-kind", "kind", message)


def _own_work(source: OwnModule, pickled: bytes, shard: Shard) -> Mapping[str, ArrayLike]:
    """In any process: load a researcher's kind, and do one shard of its `pickled` work."""
    with own_code.blamed_on(f"{source.name}.py", "kind"):
        source.load()
        work: Callable[[Shard], Any] = cloudpickle.loads(pickled)
        found = work(shard)
        values = found.values() if isinstance(found, Mapping) else [None]
        if any(np.asarray(value).dtype == object for value in values):
            raise _bad_kind("A job's work must return a dict of numbers, strings or arrays.")
        return cast(Mapping[str, ArrayLike], found)


def _outputs_beside(folder: Path) -> set[Path]:
    """The files that an earlier run wrote in `folder`, or in the current folder.

    A kind's source names its own outputs, such as summary.csv. If those counted as its inputs, a
    study that is run in place would be out of date as soon as it was made.
    """
    outputs: set[Path] = set()
    for place in (folder, Path.cwd()):
        with suppress(OSError, ValueError, KeyError, TypeError):
            names = json.loads((place / RECORD).read_bytes())["files"]
            outputs.update(place / name for name in [RECORD, *names])
    return outputs


def find_kind(written: object, inputs: Inputs) -> Kind:
    """The kind that a config names. Raises InputError if there is none.

    A plain name is a module in kinds/, or failing that a file beside the config. Hyphens in it may
    stand for underscores. A name with a dot, such as "ladder.py" or "package.module", is always a
    researcher's own.
    """
    name, plain = str(written), str(written).replace("-", "_")
    built_in = [module.name for module in pkgutil.iter_modules(kinds.__path__)]
    if plain in built_in:
        return cast(Kind, import_module(f"{kinds.__name__}.{plain}"))
    beside = sorted(path.stem for path in inputs.folder.glob("*.py"))
    for module in (name, plain):
        if module in beside:
            return OwnKind(module, inputs)
    if re.fullmatch(r"[\w-]+(\.[\w-]+)+", name):
        return OwnKind(name.removesuffix(".py"), inputs)
    known = [each.replace("_", "-") for each in (*built_in, *beside)]
    error = unknown_name("kind", "kind", written, dict.fromkeys(known))
    raise InputError(error.code, error.field, f"{error} Your own goes in a file beside the config.")


def load(path: Path, tablebase: Path | None = None) -> Experiment:
    """Read and check the config at `path`. `tablebase` is the default if the config names none."""
    written, inputs = read_toml(path, "config"), Inputs(path.absolute().parent)
    named = written.get("tablebase")
    inputs.tablebase = tablebase and tablebase.absolute()
    if named and isinstance(named, str):
        inputs.tablebase = inputs.folder / Path(named).expanduser()
    with prefixed_with(path):
        kind = find_kind(written.get("kind", DEFAULT_KIND), inputs)
        with kind.blamed() if isinstance(kind, OwnKind) else nullcontext():
            config = checked(kind.Config, written, inputs)
        inputs.check_tablebase()
    return Experiment(kind, config, written, inputs)
