"""`stackpool site`."""

from pathlib import Path
from typing import Annotated

import typer

from stackpool.cli.display import show_deck
from stackpool.cli.options import with_deck
from stackpool.solver.deck import Deck
from stackpool.strategies.advisor.answers import SCHEMA
from stackpool.terminal import AsJson, out, print_json


@with_deck
def command(
    deck: Deck,
    folder: Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder to write.")],
    url: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Where you will publish it, for a QR code."),
    ] = None,
    force: Annotated[
        bool,
        typer.Option("--force", help="Replace files that were edited, or are not Stackpool's."),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """The page for a phone, as files for any web host. After one visit it works offline.

    Every visitor can read the deck, so give only what the players are told. Of the house rules,
    the page follows only --max-pools.
    """
    from stackpool.page import site
    from stackpool.page.links import page_link
    from stackpool.paper import qr_code

    link = None if url is None else page_link(url, None if deck.is_standard else deck)
    extras = {site.QR_CODE: qr_code(link).encode()} if link else {}
    site.check_folder(folder := folder.expanduser(), force, bool(link))
    files = site.site_files(deck)
    # The folder is checked again, since a changed deck's sheet takes a while.
    site.check_folder(folder, force, bool(link))
    site.write_site(folder, files | extras)
    size = sum(map(len, files.values()))
    if as_json:
        print_json({"schema": SCHEMA, "folder": str(folder), "bytes": size, "link": link})
        return
    show_deck(deck)
    out.print(f"Wrote the page to {folder} ({size / 1e6:.1f} MB).", soft_wrap=True)
    out.print("Copy that folder to a web host with HTTPS.")
    if link:
        out.print(f"{folder / site.QR_CODE} is a QR code for {link}", soft_wrap=True)
