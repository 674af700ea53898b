"""Fingerprints of source code, so that nothing cached outlives the code that made it.

Compiled kernels, solved tables and cheat sheets are cached on disk. Each is stored under the
*fingerprint* of the module that makes it: a hash of that file and of every file of the project that
it imports. Import statements and blank lines are left out of the hash, so a module can be moved
without making everything again.
"""

import ast
import hashlib
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parent.parent


def _file(module: str) -> Path | None:
    """The source file of a module of this project, or None for any other name."""
    base = _ROOT.joinpath(*module.split(".")[1:])
    found = (path for path in (base.with_suffix(".py"), base / "__init__.py") if path.is_file())
    return next(found, None) if module.startswith("stackpool.") else None


@cache
def _read(path: Path) -> tuple[bytes, set[Path]]:
    """A digest of a file's lines other than imports, and the project's files that it imports."""
    lines: list[bytes] = path.read_bytes().splitlines()
    modules = []
    for node in ast.walk(ast.parse(b"\n".join(lines))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            base = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            modules += [base.rstrip("."), *(base + alias.name for alias in node.names)]
            for line in range(node.lineno - 1, node.end_lineno or 0):
                lines[line] = b""
    digest = hashlib.sha256(b"\n".join(filter(None, lines))).digest()
    return digest, set(filter(None, map(_file, modules)))


@cache
def fingerprint(path: Path) -> str:
    """A hash of a file and of all the project's files that it imports, directly or not."""
    files = [path]
    for file in files:
        files += _read(file)[1].difference(files)
    return hashlib.sha256(b"".join(sorted(_read(file)[0] for file in files))).hexdigest()[:16]
