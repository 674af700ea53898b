"""The page as static files, for `site` to write and for `serve` to send.

All but three of them lie in a folder named for their content, so no cache can mix two versions.
"""

import hashlib
import json
import re
import shutil
from functools import cache
from pathlib import Path

from stackpool.cheat_sheet.content import Sheet, make_sheet
from stackpool.page.deck_cards import DeckCards
from stackpool.page.facts import facts_module, networks_file
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.errors import InputError
from stackpool.solver.files import write_whole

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
    files, decks = dict(_common_files()), {"standard": STANDARD}
    if not served and not deck.is_standard:
        files |= _sheets("house", deck)
        decks["house"] = deck
    facts = {
        "HOUSE_DECK": DeckCards.of(deck).to_dict(),
        "SHEETS": {name: DeckCards.of(each).to_dict() for name, each in decks.items()},
        "SERVED": served,
        "SHARED_ADDRESS": address,
    }
    files["facts.js"] = facts_module(facts).encode()
    version = f"page-{hashlib.sha256(b''.join(files.values())).hexdigest()[:12]}"
    top = {name: files.pop(name).replace(b'"page/', f'"{version}/'.encode()) for name in AT_THE_TOP}
    files = {f"{version}/{name}": content for name, content in files.items()}
    constants = {"VERSION": version, "FILES": ["./", "manifest.json", *files], "SERVED": served}
    head = "".join(f"const {name} = {json.dumps(value)};\n" for name, value in constants.items())
    top["offline.js"] = head.encode() + top["offline.js"]
    return files | top


def _versions(folder: Path) -> list[Path]:
    return [path for path in folder.glob("page-*") if _VERSION.fullmatch(path.name)]


def check_folder(folder: Path, force: bool) -> None:
    """Refuse to replace files that an earlier `site` did not write."""
    if blocker := next((p for p in (folder, *folder.parents) if p.is_file()), None):
        raise InputError("bad-file", "out", f"{blocker} is a file. --out names a folder.")
    index, versions = folder / "index.html", _versions(folder)
    own = any(not index.exists() or path.name.encode() in index.read_bytes() for path in versions)
    taken = [name for name in AT_THE_TOP if (folder / name).exists()]
    if taken and not own and not force:
        message = f"{folder / taken[0]} exists. Choose another folder, or replace it with --force."
        raise InputError("file-exists", "out", message)


def write_site(folder: Path, files: dict[str, bytes]) -> None:
    """A visitor gets the old page until the new one is whole."""
    for name, content in files.items():
        write_whole(folder / name, content)
    for path in _versions(folder):
        if f"{path.name}/facts.js" not in files:
            shutil.rmtree(path)
    if QR_CODE not in files:  # an earlier one may carry another deck
        (folder / QR_CODE).unlink(missing_ok=True)
