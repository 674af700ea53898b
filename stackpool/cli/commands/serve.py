"""`stackpool serve`: starts the server in stackpool/service/."""

from typing import Annotated

import typer

from stackpool.cli.options import with_deck_and_tablebase
from stackpool.solver.deck import Deck
from stackpool.solver.methods.tablebase import check_tablebase


@with_deck_and_tablebase
def command(
    deck: Deck,
    host: Annotated[
        str, typer.Option(metavar="H", help="The address to listen on. 0.0.0.0 lets phones in.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 picks a free one.")
    ] = 8000,
    origins: Annotated[
        list[str] | None,
        typer.Option("--origin", metavar="URL", help="A site whose pages may call the API, or *."),
    ] = None,
    max_effort: Annotated[
        str, typer.Option(metavar="normal|deep", help="The most effort that a hint may ask for.")
    ] = "normal",
) -> None:
    """Hints over HTTP, and a page for a phone.

    The deck options set the deck for the page, and for any request that gives no `deck`.
    """
    from stackpool.service.server import serve
    from stackpool.strategies.advisor.hints import parse_effort

    serve(check_tablebase(deck), host, port, origins or (), parse_effort(max_effort))
