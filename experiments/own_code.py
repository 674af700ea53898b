"""Loading a researcher's own strategy, whose source is read once and then travels with the job.

`gather` reads the module that a config names, follows its imports to the researcher's other
modules, and makes them all part of the run's fingerprint. `load` then imports them from those
bytes, through an import hook, in whichever process does a shard.

So every worker runs the very source that was fingerprinted, even if it has no copy of the file, has
imported an older one, or the file is edited during the run.
"""

import ast
import importlib.abc
import importlib.util
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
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


def load(module: str, sources: Sources, reading: UUID) -> ModuleType:
    """Import `module` from `sources`.

    `reading` tells one reading of a config from another. A new one imports everything afresh, even
    if the source is the same, since a module may hold the old content of a data file.
    """
    with _importer.lock:
        if _importer not in sys.meta_path:
            sys.meta_path.insert(0, _importer)
        kept = _importer.sources if reading == _importer.reading else {}
        for name in (_importer.sources | sources).keys() - kept:
            sys.modules.pop(name, None)
        _importer.sources, _importer.reading = sources | kept, reading
        return importlib.import_module(module)


def _file(root: Path, module: str) -> Path | None:
    """The source file of `module` under the folder `root`, or None if it has none there."""
    base = root.joinpath(*module.split("."))
    return next((p for p in (base / "__init__.py", Path(f"{base}.py")) if p.is_file()), None)


def _root(module: str, folder: Path) -> Path:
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
    raise InputError("unknown-strategy", "strategies", f"No module {quote(module)}: {looked}.")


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


def gather(module: str, inputs: Inputs) -> Sources:
    """The source of `module`, and of the researcher's other modules that it imports, however deep.

    They are noted in `inputs`, and so is any file whose name is a string in them. Stackpool, the
    standard library and other installed packages are left out.
    """
    top = module.partition(".")[0]
    if top == "stackpool":
        return {}
    if top in sys.stdlib_module_names:
        message = f"{top} is also the name of one of Python's own modules. Rename the file."
        raise InputError("unknown-strategy", "strategies", message)
    root = _root(module, inputs.folder)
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
                _note_data(text, path.parent, inputs)
    return sources


def _note_data(name: str, beside: Path, inputs: Inputs) -> None:
    """Note the file `name`, if there is one beside the module or in the current folder."""
    for folder in (beside, Path.cwd()):
        if os.path.isfile(folder / name):  # noqa: PTH113
            path = inputs.use(folder / name)
            inputs.read_later[Path(name)] = inputs.read_later[path]
