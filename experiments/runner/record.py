"""The record of a run, which also keeps other runs out of its folder."""

import hashlib
import json
import platform
import shutil
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from stackpool.experiments.runner.config import Experiment
from stackpool.solver.errors import InputError
from stackpool.solver.files import read_text, write_whole

FORMAT = 1
RECORD = "run.json"
SHARDS = "shards"
_MEND = "Choose another --out, or pass --replace to delete that run and start again."


@cache
def source_digest() -> str:
    """A digest of the code, tables, rules and weights that results can depend on."""
    root, digest = Path(__file__).parents[2], hashlib.sha256()
    for package in ("solver", "strategies", "experiments"):
        for path in sorted((root / package).rglob("*.*")):
            if path.is_file() and "__pycache__" not in path.parts and path.name[0] != ".":
                digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


@dataclass
class Record:
    config: dict[str, Any]
    seed: int
    versions: dict[str, str]
    source: str
    inputs: dict[str, str]  # a digest of each strategy, deck file or weights file
    files: list[str] = field(default_factory=list)  # what the run wrote
    format: int = FORMAT

    @classmethod
    def of(cls, experiment: Experiment) -> "Record":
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
        try:
            record = cls(**json.loads(read_text(folder / RECORD, "out")))
            sound = (
                record.format == FORMAT and record.fingerprint and isinstance(record.files, list)
            )
        except (ValueError, TypeError, KeyError, AttributeError):
            sound = False
        if not sound:
            message = f"{folder / RECORD} is not a run record that this version can read."
            raise InputError("folder-in-use", "out", f"{message} Choose another --out.")
        return record

    def _parts(self) -> dict[str, object]:
        """All that a shard depends on, by the name that a message gives it."""
        return {
            **{f"the config's {key}": value for key, value in self.config.items()},
            **self.inputs,
            **{f"the version of {name}": self.versions[name] for name in ("stackpool", "numpy")},
            "Stackpool's own code or data": self.source,
        }

    @property
    def fingerprint(self) -> str:
        # Keys within a table keep their order, since it sets the order of a grid.
        return hashlib.sha256(json.dumps(sorted(self._parts().items())).encode()).hexdigest()[:16]

    def changes(self, earlier: "Record") -> list[str]:
        old, new = earlier._parts(), self._parts()
        return [part for part in new | old if repr(old.get(part)) != repr(new.get(part))]

    def text(self) -> str:
        return json.dumps(asdict(self), indent=2, ensure_ascii=False) + "\n"

    def claim(self, folder: Path, *, replace: bool) -> None:
        """Make `folder` this run's, or carry on in it if it already is."""
        if (folder / RECORD).exists():
            earlier = Record.read(folder)
            if replace or not (earlier.files or any((folder / SHARDS).glob("*/*.npz"))):
                earlier._delete(folder)
            elif changes := self.changes(earlier):
                message = f"{folder} holds another run: {', '.join(changes)} changed. {_MEND}"
                raise InputError("folder-in-use", "out", message)
            else:
                self.files = earlier.files
                return
        if folder.exists() and not folder.is_dir():
            raise InputError("folder-in-use", "out", f"{folder} is a file. --out takes a folder.")
        self._check_free(folder, ["summary.csv", "report.html", SHARDS])
        folder.mkdir(parents=True, exist_ok=True)
        # Of two runs that start together, only one can create the file.
        with (folder / RECORD).open("x", encoding="utf-8") as file:
            file.write(self.text())

    def shard_folder(self, folder: Path) -> Path:
        write_whole(folder / SHARDS / ".gitignore", "*\n")
        return folder / SHARDS / self.fingerprint

    def reserve(self, folder: Path, files: Iterable[str]) -> None:
        """List the files that are about to be written."""
        if self.changes(Record.read(folder)):
            raise InputError("folder-in-use", "out", f"Another run has taken over {folder}.")
        new = [name for name in files if name not in self.files]
        self._check_free(folder, new)
        self.files += new
        write_whole(folder / RECORD, self.text())

    def _check_free(self, folder: Path, names: Iterable[str]) -> None:
        for name in names:
            if (folder / name).exists():
                message = f"{folder / name} is in the way. Move it, or choose another --out."
                raise InputError("folder-in-use", "out", message)

    def _delete(self, folder: Path) -> None:
        for name in self.files:
            if (folder / name).resolve().is_relative_to(folder.resolve()):
                (folder / name).unlink(missing_ok=True)
        shutil.rmtree(folder / SHARDS, ignore_errors=True)
        (folder / RECORD).unlink()
