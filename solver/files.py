"""Reading the files that users write, and writing files that are never seen half done."""

import tomllib
import uuid
from pathlib import Path
from typing import Any

from stackpool.solver.errors import InputError


def read_text(path: Path, field: str) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError("bad-file", field, f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError("bad-file", field, f"{path} is not UTF-8. Save it as UTF-8.") from None


def read_toml(path: Path, field: str) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, field))
    except tomllib.TOMLDecodeError as error:
        raise InputError("bad-file", field, f"{path} is not valid TOML: {error}.") from None


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, so that a crash or a second writer leaves no mixture."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
