"""Reading the files that users write, and the only way that Stackpool writes one.

Every write is atomic. The content first goes to a *draft*, which is a hidden file in the same
folder. The draft is flushed to disk, and then renamed over the real name. So a file is never seen
half done, and old content goes only when the new is whole.

- `write_whole` and `write_together` replace what is there, for files that Stackpool owns.
- `check_free` and `write_new` are for a name that the user chose, and replace nothing unless told
  to.
- `write_numbered` finds a free name of its own.
"""

import errno
import os
import shutil
import tomllib
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from stackpool.solver.errors import InputError

Content = str | bytes | Iterable[str]  # Pieces of text are written as they come.


class WriteError(OSError):
    """A write that failed, with a message that names the user's file and not its draft."""

    def __str__(self) -> str:
        return f"Cannot write {self.filename}: {self.strerror}."


def read_text(path: Path, field: str) -> str:
    """A UTF-8 file's text, less any byte order mark. Raises InputError if it cannot be read."""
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


def write_whole(path: Path, content: Content) -> None:
    """Create or replace a file in one step. A link is followed, and stays a link."""
    if _is_stream(path):
        with _reported_as(path):
            path.write_bytes(b"".join(_pieces(content)))
    else:
        write_together({path: content})


def write_together(contents: Mapping[Path, Content]) -> None:
    """Create or replace several files, in order: all of them, or none.

    None changes until all are whole on disk. If one then cannot be replaced, as on Windows while
    another program has it open, those before it are put back.
    """
    with ExitStack() as stack:
        drafts = {}
        for path, content in contents.items():
            with _reported_as(path):
                if _is_read_only(path):
                    raise PermissionError(errno.EACCES, "it is read-only")
                drafts[path] = stack.enter_context(_draft(path, content))
        for number, (path, draft) in enumerate(drafts.items(), 1):
            with _reported_as(path):
                if number < len(drafts):
                    stack.enter_context(_restored_on_error(_real_path(path)))
                _move_into_place(draft, path)


def check_free(path: Path, force: bool = False, flag: str = "--force") -> None:
    """Refuse, before any long work, a name that `write_new` would not be able to use."""
    if path.is_dir():
        raise InputError("bad-file", "out", f"{path} is a folder. Give the file a name.")
    if _is_stream(path):
        return
    if not force and path.exists() and not _is_empty(path):
        message = f"{path} already exists. Choose another name, or replace it with {flag}."
        raise InputError("file-exists", "out", message)
    folder = next(parent for parent in _real_path(path).parents if parent.exists())
    if not folder.is_dir():
        raise InputError("bad-file", "out", f"Cannot write {path}: {folder} is not a folder.")
    if locked := next(filter(_is_read_only, (folder, path)), None):
        raise InputError("bad-file", "out", f"Cannot write {path}: {locked} is read-only.")


def write_new(path: Path, content: Content, force: bool = False) -> None:
    """Write a file that the user named, replacing one with content only if `force` is set.

    Another file may have taken the name since `check_free`. Then that file is kept, the content
    goes under a numbered name, and an InputError says where.
    """
    if force or _is_stream(path) or _is_empty(path):
        write_whole(path, content)
    elif (written := write_numbered(path, content)) != path:
        message = f"{path} already exists, and is kept. The new file is {written}."
        raise InputError("file-exists", "out", message)


def write_numbered(path: Path, content: Content) -> Path:
    """Write under the first free name of deck.txt, deck-2.txt and so on, and return it."""
    names = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
    with _reported_as(path), _draft(path, content) as draft:
        name = next(filter(_claim, names))
        _move_into_place(draft, name)
    return name


def _is_stream(path: Path) -> bool:
    """Whether it is a device or a pipe, such as /dev/stdout, which a rename must not replace."""
    return path.is_char_device() or path.is_fifo()


def _is_empty(path: Path) -> bool:
    """Whether it is an empty file, such as mktemp leaves for another program to fill."""
    return path.is_file() and not path.stat().st_size


def _is_read_only(path: Path) -> bool:
    return path.exists() and not os.access(path, os.W_OK)


def _claim(path: Path) -> bool:
    """Create an empty file if the name is free, in one step, and return whether it was."""
    try:
        _real_path(path).touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def _real_path(link: Path) -> Path:
    return Path(os.path.realpath(link))


def _pieces(content: Content) -> Iterator[bytes]:
    for piece in [content] if isinstance(content, str | bytes) else content:
        yield piece.encode() if isinstance(piece, str) else piece


@contextmanager
def _reported_as(path: Path) -> Iterator[None]:
    """Turn any OSError in the block into a WriteError that names `path`."""
    try:
        yield
    except OSError as error:
        raise WriteError(error.errno, error.strerror, str(path)) from None


@contextmanager
def _draft(path: Path, content: Content) -> Iterator[Path]:
    """Write `content` to a draft beside `path`, and yield it. If it is not moved, it is removed."""
    folder = _real_path(path).parent
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f".{uuid.uuid4().hex}.part"
    try:
        with draft.open("xb") as file:
            file.writelines(_pieces(content))
            file.flush()
            os.fsync(file.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _restored_on_error(path: Path) -> Iterator[None]:
    """Keep the file's old self under a second name, and put that back if the block fails."""
    old = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        if existed := path.exists():
            try:
                old.hardlink_to(path)
            except OSError:  # The disk has no hard links.
                shutil.copy2(path, old)
        try:
            yield
        except BaseException:
            with suppress(OSError):  # The file that could not be replaced is still its old self.
                old.replace(path) if existed else path.unlink()
            raise
    finally:
        with suppress(OSError):
            old.unlink()


def _move_into_place(draft: Path, path: Path) -> None:
    with suppress(OSError):  # There is no old file, or the disk keeps no permissions.
        shutil.copymode(path, draft)
    draft.replace(_real_path(path))
