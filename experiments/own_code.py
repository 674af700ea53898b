"""Loading a researcher's own strategy or kind, whose source is read once and travels with the job.

`gather` reads the module that a config names, follows its imports to the researcher's other
modules, and makes them all part of the run's fingerprint. The `OwnModule` that it returns imports
them from those bytes, through an import hook, in whichever process does a shard.

So every worker runs the very source that was fingerprinted, even if it has no copy of the file, has
imported an older one, or the file is edited during the run.
"""

import ast
import importlib.abc
import importlib.util
import os
import sys
import threading
import traceback
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import NamedTuple
from uuid import UUID

from stackpool.experiments.runner.config import Inputs
from stackpool.solver.errors import InputError, quote


class Source(NamedTuple):
    path: Path
    code: bytes


Sources = dict[str, Source]  # By the module's name.
# The keys of a config that can name a module, and what each names. It goes in the codes of errors.
_NAMED_BY = {"strategies": "strategy", "kind": "kind"}


class _Importer(importlib.abc.MetaPathFinder, importlib.abc.SourceLoader):  # type: ignore[misc]
    """The import hook. It serves the modules in `sources` from memory, ahead of any on disk."""

    def __init__(self) -> None:
        self.sources: Sources = {}
        self.reading: UUID | None = None
        self.lock = threading.RLock()

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return importlib.util.spec_from_loader(name, self) if name in self.sources else None

    def get_filename(self, name: str) -> str:
        return str(self.sources[name].path)

    def get_data(self, path: str) -> bytes:
        carried = (code for file, code in self.sources.values() if file == Path(path))
        return code if (code := next(carried, None)) is not None else Path(path).read_bytes()


_importer = _Importer()


class OwnModule(NamedTuple):
    """A researcher's module, as source code that can be sent to another process."""

    name: str
    sources: Sources  # Its own, and those of the researcher's modules that it imports.
    reading: UUID  # This tells one reading of a config from another.

    def load(self) -> ModuleType:
        """Import it. A new reading imports everything afresh, even if the source is the same, since
        a module may hold the old content of a data file."""
        with _importer.lock:
            if _importer not in sys.meta_path:
                sys.meta_path.insert(0, _importer)
            kept = _importer.sources if self.reading == _importer.reading else {}
            for name in (_importer.sources | self.sources).keys() - kept:
                sys.modules.pop(name, None)
            _importer.sources, _importer.reading = self.sources | kept, self.reading
            return importlib.import_module(self.name)


@contextmanager
def blamed_on(name: str, key: str) -> Iterator[None]:
    """Turn whatever a strategy or a kind raises into an InputError with its name, file and line.

    `name` is as the config's `key` gives it.
    """
    try:
        yield
    except InputError as error:
        raise InputError(error.code, key, f"{name}: {error}") from None
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        stem = name.partition(":")[0].removesuffix(".py").rpartition(".")[2]
        own = [frame for frame in frames if Path(frame.filename).stem == stem]
        where = f" at {Path(own[-1].filename).name}, line {own[-1].lineno}" if own else ""
        message = f"{name} raised {type(error).__name__}{where}: {error}"
        raise InputError(f"{_NAMED_BY[key]}-failed", key, message) from error


def _file(root: Path, module: str) -> Path | None:
    """The source file of `module` under the folder `root`, or None if it has none there."""
    base = root.joinpath(*module.split("."))
    return next((p for p in (base / "__init__.py", Path(f"{base}.py")) if p.is_file()), None)


def _root(module: str, folder: Path, key: str) -> Path:
    """The folder to import from: the config's, or else wherever Python finds the module."""
    top, roots = module.partition(".")[0], [folder]
    for finder in sys.meta_path:
        if finder is not _importer and (spec := finder.find_spec(top, None)):
            places = spec.submodule_search_locations or [spec.origin or ""]
            roots += [Path(place).parent for place in places]
    for root in roots:
        if _file(root, module):
            return root
    looked = f"{module.replace('.', '/')}.py is not beside the config, and is not installed"
    raise InputError(f"unknown-{_NAMED_BY[key]}", key, f"No module {quote(module)}: {looked}.")


def _imports(tree: ast.AST, package: str) -> Iterator[str]:
    """The full name of everything that a module of `package` imports. Some may not be modules,
    since `from a import b` gives both a and a.b."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):  # A bad relative import will be reported when it is run.
                base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                yield from (base, *(f"{base}.{alias.name}" for alias in node.names))


def gather(module: str, inputs: Inputs, key: str, outputs: Container[Path] = ()) -> OwnModule:
    """The source of `module`, and of the researcher's other modules that it imports, however deep.

    They are noted in `inputs`, and so is any file whose name is a string in them, unless it is
    among `outputs`. Stackpool, the standard library and other installed packages are left out.
    `key` is the config's key that names the module.
    """
    top = module.partition(".")[0]
    if top == "stackpool":
        return OwnModule(module, {}, inputs.reading)
    if top in sys.stdlib_module_names:
        message = f"{top} is also the name of one of Python's own modules. Rename the file."
        raise InputError(f"unknown-{_NAMED_BY[key]}", key, message)
    root = _root(module, inputs.folder, key)
    # If the module is installed, its neighbours are other people's libraries.
    installed = any(root.glob("*.dist-info"))
    sources: Sources = {}
    wanted = [module]
    for name in wanted:  # The list grows as imports are found.
        first, parent = name.partition(".")[0], name.rpartition(".")[0]
        foreign = first in (*sys.stdlib_module_names, "stackpool") or (installed and first != top)
        path = None if foreign or name in sources else _file(root, name)
        if path is None:
            continue
        sources[name] = Source(path, code := path.read_bytes())
        inputs.note(path.relative_to(root).as_posix(), code)
        tree = ast.parse(code, path)
        wanted += _imports(tree, name if path.stem == "__init__" else parent)
        # Its packages are needed too. One with no __init__.py is given an empty one.
        while parent:
            if _file(root, parent):
                wanted.append(parent)
            else:
                sources[parent] = Source(root.joinpath(*parent.split("."), "__init__.py"), b"")
            parent = parent.rpartition(".")[0]
        texts = (n.value for n in ast.walk(tree) if isinstance(n, ast.Constant))
        for text in texts:
            if isinstance(text, str):
                _note_data(text, path.parent, inputs, outputs)
    return OwnModule(module, sources, inputs.reading)


def _note_data(name: str, beside: Path, inputs: Inputs, outputs: Container[Path]) -> None:
    """Note the file `name`, if there is one beside the module or in the current folder."""
    for folder in (beside, Path.cwd()):
        if os.path.isfile(folder / name) and folder / name not in outputs:  # noqa: PTH113
            path = inputs.use(folder / name)
            inputs.read_later[Path(name)] = inputs.read_later[path]
