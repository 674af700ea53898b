"""The page as static files, for `site` to write and for `serve` to send.

All but three of them lie in a folder named for their content, so no cache can mix two versions.
"""

import base64
import hashlib
import json
import re
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path

from stackpool.cheat_sheet.content import Sheet, make_sheet
from stackpool.page.facts import deck_fact, facts_module, networks_file
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.errors import InputError
from stackpool.solver.files import write_together

PAGE = Path(__file__).with_name("web")
TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".bin": "application/octet-stream",
}
QR_CODE = "stackpool-qr.svg"
AT_THE_TOP = ("manifest.json", "index.html", "offline.js")
_WRITTEN = ".stackpool-site.json"  # This holds a digest of each file, as it was written.
_VERSION = re.compile(r"page-[0-9a-f]{12}")


def _icon(pixels: int) -> bytes:
    import typst

    # A phone rounds or crops the corners itself.
    page = f'#set page(width: {pixels}pt, height: {pixels}pt, margin: 0pt, fill: rgb("0b1f1c"))'
    picture = "#image(bytes(sys.inputs.icon), width: 100%)"
    icon = {"icon": (PAGE / "icon.svg").read_text(encoding="utf-8")}
    source = f"{page}\n{picture}".encode()
    return typst.compile(source, sys_inputs=icon, format="png", ppi=72, ignore_system_fonts=True)


def _sheets(name: str, deck: Deck) -> dict[str, bytes]:
    whole = make_sheet(deck)
    sheets = {"all": whole} | {str(s.best.target): Sheet(deck, (s,)) for s in whole.sections}
    return {
        f"sheets/{name}-{target}.html": sheet.page(back="../../").encode()
        for target, sheet in sheets.items()
    }


@cache
def _common_files() -> dict[str, bytes]:
    written = (path for path in sorted(PAGE.rglob("*")) if path.suffix in TYPES)
    return {
        **{path.relative_to(PAGE).as_posix(): path.read_bytes() for path in written},
        **{f"icon-{pixels}.png": _icon(pixels) for pixels in (192, 512)},
        **_sheets("standard", STANDARD),
        "networks.bin": networks_file(),
    }


def site_files(deck: Deck, *, served: bool = False, address: str | None = None) -> dict[str, bytes]:
    """Each file by its path, in the order to write them.

    A page that is `served` asks for its deck's sheet when that is wanted. `address` is for links
    made on the computer that serves it.
    """
    house_deck = deck_fact(deck)  # This refuses most house rules, so it comes before the long work.
    files, decks = dict(_common_files()), {"standard": STANDARD}
    # A sheet needs every card named, so a deck with unknown cards has none.
    if not served and not deck.is_standard and not deck.unknown:
        files |= _sheets("house", deck)
        decks["house"] = deck
    facts = {
        "HOUSE_DECK": house_deck,
        "SHEETS": {name: deck_fact(each) for name, each in decks.items()},
        "SERVED": served,
        "SHARED_ADDRESS": address,
    }
    files["facts.js"] = facts_module(facts).encode()
    version = f"page-{hashlib.sha256(b''.join(files.values())).hexdigest()[:12]}"
    top = {name: files.pop(name).replace(b'"page/', f'"{version}/'.encode()) for name in AT_THE_TOP}
    start = files.pop("start.js").replace(b"\r\n", b"\n")
    files = {f"{version}/{name}": content for name, content in files.items()}
    constants = {"VERSION": version, "FILES": ["./", "manifest.json", *files], "SERVED": served}
    head = "".join(f"const {name} = {json.dumps(value)};\n" for name, value in constants.items())
    top["offline.js"] = head.encode() + top["offline.js"]
    start = f"const FILES = {json.dumps(['manifest.json', *files])};\n".encode() + start
    # The page's security policy lets a script within it run only if it is named by its hash.
    name = b"sha256-" + base64.b64encode(hashlib.sha256(start).digest())
    top["index.html"] = top["index.html"].replace(b"START-HASH", name).replace(b"START", start)
    return files | top


def _versions(folder: Path) -> list[Path]:
    return [path for path in folder.glob("page-*") if _VERSION.fullmatch(path.name)]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _unedited(folder: Path) -> set[Path]:
    """The files that an earlier `site` wrote, and that nobody has changed since."""
    with suppress(OSError, ValueError, AttributeError):
        written = json.loads((folder / _WRITTEN).read_bytes())
        found = {folder / name: digest for name, digest in written.items()}
        return {p for p in found if p.is_file() and _digest(p.read_bytes()) == found[p]}
    # Release 0.2 kept no digests. Its site is known by the folder that its index names.
    index = folder / "index.html"
    if any(not index.exists() or v.name.encode() in index.read_bytes() for v in _versions(folder)):
        return set(_replaced(folder))
    return set()


def _replaced(folder: Path) -> list[Path]:
    """The files that writing a site replaces or deletes."""
    within = (path for version in _versions(folder) for path in sorted(version.rglob("*")))
    paths = (*(folder / name for name in (*AT_THE_TOP, QR_CODE)), *within)
    return [path for path in paths if path.is_file() and not path.name.startswith(".")]


def check_folder(folder: Path, force: bool, qr_code: bool) -> None:
    """Refuse to lose what `site` did not write, or a QR code that is not being made again."""
    if blocker := next((p for p in (folder, *folder.parents) if p.is_file()), None):
        raise InputError("bad-file", "out", f"{blocker} is a file. --out names a folder.")
    if force:
        return
    own = _unedited(folder)
    if taken := next((path for path in _replaced(folder) if path not in own), None):
        message = (
            f"{taken} is not as Stackpool wrote it. Choose another folder, or replace it with "
            "--force."
        )
        raise InputError("file-exists", "out", message)
    if not qr_code and (folder / QR_CODE).exists():
        message = (
            f"{folder / QR_CODE} may be for another deck now. Give --url to make it again, or "
            "--force to delete it."
        )
        raise InputError("file-exists", "url", message)


def write_site(folder: Path, files: dict[str, bytes]) -> None:
    """Write the site in place of any earlier one. A visitor gets the old page until it is whole."""
    digests = json.dumps({name: _digest(content) for name, content in files.items()})
    write_together(
        {folder / name: content for name, content in files.items()}
        | {folder / _WRITTEN: digests.encode()}
    )
    for path in _versions(folder):
        if f"{path.name}/facts.js" not in files:
            shutil.rmtree(path)
    if QR_CODE not in files:
        (folder / QR_CODE).unlink(missing_ok=True)
