"""`stackpool task`: prints what the Python call `stackpool.task` returns."""

from typing import Annotated

import typer

from stackpool.calls import task
from stackpool.cli.display import show_deck, show_task
from stackpool.cli.options import with_deck_and_tablebase
from stackpool.solver.deck import Deck
from stackpool.terminal import AsJson, print_json, say


@with_deck_and_tablebase
def command(
    deck: Deck,
    words: Annotated[list[str], typer.Argument(metavar="TASK", help='Such as "MECHANIC 10".')],
    rank: Annotated[int, typer.Option(metavar="N", help="The character's rank in the skill.")],
    crystals: Annotated[int | None, typer.Option(metavar="N", help="Crystals to spend.")] = None,
    strategy: Annotated[
        str, typer.Option(metavar="NAME", help='How the player plays: "sheet", "closest", ...')
    ] = "optimal",
    as_json: AsJson = False,
) -> None:
    """A Task's target, cost and chance."""
    answer = task(" ".join(words), rank, crystals, strategy=strategy, deck=deck)
    if as_json:
        print_json(answer.to_dict())
    else:
        show_task(answer)
        show_deck(deck)
        if answer.assumption:
            say(answer.assumption)
