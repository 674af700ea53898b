"""`stackpool sheet`: makes a sheet with stackpool/cheat_sheet/, and shows or saves it."""

from pathlib import Path
from typing import Annotated

import typer

from stackpool.cli.display import show_deck
from stackpool.cli.options import TARGET_HELP, target_name, with_deck
from stackpool.paper import check_out, paper_size
from stackpool.solver.deck import Deck
from stackpool.solver.targets import Target, parse_target
from stackpool.terminal import AsJson, out, print_json


@with_deck
def command(
    deck: Deck,
    target: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[TARGET]", help=f"{TARGET_HELP} It makes a pocket card. Default: all eight."
        ),
    ] = None,
    path: Annotated[
        Path | None,
        typer.Option(
            "--out", metavar="FILE", help="A .pdf, .html or .md file. Default: the screen."
        ),
    ] = None,
    paper: Annotated[
        str, typer.Option(metavar="a4|letter", help="A pocket card is A6, or 4 by 6 inches.")
    ] = "a4",
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    as_json: AsJson = False,
) -> None:
    """A cheat sheet for this deck: a few ranked rules for each target, with what they cost."""
    from stackpool.cheat_sheet.content import make_sheet
    from stackpool.cheat_sheet.screen import show_sheet

    targets = [parse_target(target_name(target))] if target else list(Target)
    paper_size(paper)  # A bad size is refused now, and not after the long search.
    if path:
        check_out(path := path.expanduser(), force)
    sheet = make_sheet(deck, targets)
    if path:
        sheet.save(path, paper, force)
    if as_json:
        print_json(sheet.to_dict())
    elif path:
        show_deck(deck)
        out.print(f"Wrote {path}.", soft_wrap=True)
    else:
        show_sheet(sheet)
