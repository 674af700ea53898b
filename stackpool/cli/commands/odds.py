"""`stackpool odds`: prints what the Python call `stackpool.odds` returns."""

from typing import Annotated

import typer

from stackpool.calls import odds
from stackpool.cli.display import show_deck, show_odds
from stackpool.cli.options import TARGET_HELP, target_name, with_deck_and_tablebase
from stackpool.solver.deck import Deck
from stackpool.terminal import AsJson, print_json


@with_deck_and_tablebase
def command(
    deck: Deck,
    target: Annotated[
        list[str] | None, typer.Argument(metavar="[TARGET]", help=f"{TARGET_HELP} Default: all.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """The chance of each target from a fresh shuffle, under the best play."""
    answer = odds(target_name(target) if target else None, deck=deck)
    if as_json:
        print_json(answer.to_dict())
    else:
        show_deck(deck)
        show_odds(answer)
