"""Fingerprints of source code, so that nothing cached outlives the code that made it."""

import hashlib
import re
from functools import cache
from pathlib import Path

_IMPORT = re.compile(r"^from stackpool\.([\w.]+) import (\w+(?:, \w+)*)?", re.MULTILINE)


@cache
def _imports(path: Path, root: Path) -> list[Path]:
    found = []
    for module, names in _IMPORT.findall(path.read_text(encoding="utf-8")):
        base = root.joinpath(*module.split("."))
        found += [base.with_suffix(".py"), *(base / f"{name}.py" for name in names.split(", "))]
    return [candidate for candidate in found if candidate.is_file()]


@cache
def fingerprint(path: Path) -> str:
    """A digest of a source file and of all the project's files that it imports, however deep."""
    root = Path(__file__).parent.parent
    files = [path]
    for file in files:
        files += [found for found in dict.fromkeys(_imports(file, root)) if found not in files]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]
