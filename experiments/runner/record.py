"""The run record, run.json, which says what a folder's results were made from.

It holds the config, the versions, and digests of Stackpool's code and of each input file. The
digest of all that a shard can depend on is the run's *fingerprint*. Shards are saved in
shards/FINGERPRINT/, so work is only ever reused by a run that would have done it the same way.

The record also lists the files that the run wrote, and only those are ever replaced or deleted. A
run first calls `claim` on its folder, then works, and at last calls `publish`.
"""

import hashlib
import json
import platform
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import filelock

from stackpool.experiments.runner.config import file_digest
from stackpool.experiments.runner.loading import RECORD, Experiment
from stackpool.solver.errors import InputError
from stackpool.solver.files import Content, read_text, write_together, write_whole

# The parts of the package that a run's files can depend on.
_SOURCES = ("solver", "strategies", "experiments", "bridge", "calls.py", "paper.py")

FORMAT = 1  # The version of run.json. A new key that has a default does not change it.
SHARDS = "shards"
_LOCK = ".lock"
_ADVICE = "Choose another --out, or pass --replace to put this run in its place."


@cache
def source_digest() -> str:
    """A digest of the code, tables, rules and weights that results can depend on.

    It ignores the style of line endings, so that checkouts on different systems agree.
    """
    root, digest = Path(__file__).parents[2], hashlib.sha256()
    for name in _SOURCES:
        for path in sorted([root / name, *(root / name).rglob("*.*")], key=Path.as_posix):
            if path.is_file() and "__pycache__" not in path.parts and path.name[0] != ".":
                digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


@dataclass
class Record:
    """The content of run.json. Its fields are the keys of that file."""

    config: dict[str, Any]  # The config as it was written, with no defaults filled in.
    seed: int
    versions: dict[str, str]  # The versions of Python and of the main packages.
    source: str  # The `source_digest` of the Stackpool that made the run.
    inputs: dict[str, str]  # A digest of each strategy, deck file or weights file, by name.
    files: list[str] = field(default_factory=list)  # What the run wrote. Empty until it finishes.
    # A digest of each of those files. It is filled in last, and older records lack it.
    outputs: dict[str, str] = field(default_factory=dict)
    format: int = FORMAT

    @classmethod
    def of(cls, experiment: Experiment) -> "Record":
        """The record of a run of `experiment` by this Stackpool, which has written nothing yet."""
        packages = ("stackpool", "numpy", "numba", "scipy", "scikit-learn", "joblib", "matplotlib")
        versions = {name: version(name) for name in packages}
        return cls(
            json.loads(json.dumps(experiment.written, default=str)),
            experiment.config.seed,
            versions | {"python": platform.python_version()},
            source_digest(),
            dict(sorted(experiment.inputs.digests.items())),
        )

    @classmethod
    def read(cls, folder: Path) -> "Record":
        """The record in `folder`. Raises InputError if it is missing or is not a run record."""
        try:
            record = cls(**json.loads(read_text(folder / RECORD, "out")))
            sound = (
                record.format == FORMAT
                and record.fingerprint  # Working it out fails if a field has the wrong type.
                and isinstance(record.files, list)
                and isinstance(record.outputs, dict)
            )
        except (ValueError, TypeError, KeyError, AttributeError):
            sound = False
        if not sound:
            message = f"{folder / RECORD} is not a run record that this version can read."
            raise InputError("folder-in-use", "out", f"{message} Choose another --out.")
        return record

    def _parts(self) -> dict[str, object]:
        """Everything that a shard depends on. Each key is what a message calls that part."""
        return {
            **{f"the config's {key}": value for key, value in self.config.items()},
            **self.inputs,
            **{f"the version of {name}": self.versions[name] for name in ("stackpool", "numpy")},
            "Stackpool's own code or data": self.source,
        }

    @property
    def fingerprint(self) -> str:
        """A digest that two runs share only if their shards would be the same."""
        # Keys within a table keep their order, since it sets the order of a grid.
        return hashlib.sha256(json.dumps(sorted(self._parts().items())).encode()).hexdigest()[:16]

    def changes(self, earlier: "Record") -> list[str]:
        """The name of each part that differs from the `earlier` run's, for a message."""
        old, new = earlier._parts(), self._parts()
        return [part for part in new | old if repr(old.get(part)) != repr(new.get(part))]

    def is_intact(self, folder: Path) -> bool:
        """Whether the run finished, and each of its files in `folder` is just as it wrote it."""
        return bool(self.files) and all(
            (folder / name).is_file() and file_digest(folder / name) == self.outputs.get(name)
            for name in self.files
        )

    def text(self) -> str:
        return json.dumps(asdict(self), indent=2, ensure_ascii=False) + "\n"

    @classmethod
    def held_by(cls, folder: Path) -> "Record | None":
        """As `read`, but None if the folder has no record, or an empty one."""
        path = folder / RECORD
        return cls.read(folder) if path.exists() and path.stat().st_size else None

    @contextmanager
    def claim(self, folder: Path, *, replace: bool) -> Iterator[Path]:
        """Keep other runs out of `folder`, and yield the folder for this run's shards.

        Raises InputError if the folder holds a different run and `replace` is false, or if a file
        that no run wrote is in the way. An earlier run's results and record stay until `publish`.
        So a replacement that was stopped leaves shards under another fingerprint than the record's,
        and the same run may carry on from them without `replace`.
        """
        if folder.exists() and not folder.is_dir():
            raise InputError("folder-in-use", "out", f"{folder} is a file. --out takes a folder.")
        shards = folder / SHARDS / self.fingerprint
        with _locked(folder):
            earlier = Record.held_by(folder)
            if not earlier:
                strays = (f"{SHARDS}/{p.name}" for p in shards.parent.iterdir() if p.name != _LOCK)
                _check_free(folder, ["summary.csv", "report.html", *strays])
            # A run that left neither results nor shards has nothing to lose.
            if not earlier or not (earlier.files or any(shards.parent.glob("*/*.npz"))):
                write_whole(folder / RECORD, self.text())
            elif not (replace or shards.is_dir()) and (changes := self.changes(earlier)):
                message = f"{folder} holds another run: {', '.join(changes)} changed. {_ADVICE}"
                raise InputError("folder-in-use", "out", message)
            if replace:
                shutil.rmtree(shards, ignore_errors=True)
            write_whole(shards.parent / ".gitignore", "*\n")
            shards.mkdir(exist_ok=True)
            yield shards

    def publish(self, folder: Path, contents: Mapping[str, Content]) -> None:
        """Write the results, by file name, in the place of the earlier run's.

        The earlier run's other files and its shards are then deleted.
        """
        earlier = Record.read(folder).files
        _check_free(folder, (name for name in contents if name not in earlier))
        # Both runs' files are listed while they change over, so that a crash strands none.
        self.files = list(dict.fromkeys([*contents, *earlier]))
        files = {RECORD: self.text(), **contents}
        write_together({folder / name: content for name, content in files.items()})
        for name in set(earlier).difference(contents):
            # A record may have been edited, so it is not trusted about files outside its folder.
            if (folder / name).parent.resolve().is_relative_to(folder.resolve()):
                (folder / name).unlink(missing_ok=True)
        for shards in (folder / SHARDS).glob("[0-9a-f]" * len(self.fingerprint)):
            if shards.name != self.fingerprint:
                shutil.rmtree(shards, ignore_errors=True)
        self.files = list(contents)
        self.outputs = {name: file_digest(folder / name) for name in contents}
        write_whole(folder / RECORD, self.text())


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Hold the folder's lock, or raise InputError if another run has it.

    The system lets go of the lock when a run ends, however it ends.
    """
    (folder / SHARDS).mkdir(parents=True, exist_ok=True)
    try:
        held = filelock.FileLock(folder / SHARDS / _LOCK).acquire(blocking=False)
    except filelock.Timeout:
        message = f"Another run is at work in {folder}. Wait for it, or choose another --out."
        raise InputError("folder-in-use", "out", message) from None
    with held:
        yield


def _check_free(folder: Path, names: Iterable[str]) -> None:
    """Raise InputError if any of these files exists in `folder`."""
    for name in names:
        if (folder / name).exists():
            message = f"{folder / name} is in the way. Move it, or choose another --out."
            raise InputError("folder-in-use", "out", message)
