"""`stackpool hint`: prints what the Python call `stackpool.hint` returns."""

from typing import Annotated

import typer

from stackpool.calls import hint
from stackpool.cli.display import show_deck, show_hint
from stackpool.cli.options import (
    TARGET_HELP,
    Discards,
    EffortName,
    Forgotten,
    cards_option,
    target_name,
    with_deck_and_tablebase,
)
from stackpool.solver.deck import Deck
from stackpool.terminal import AsJson, print_json


@with_deck_and_tablebase
def command(
    deck: Deck,
    target: Annotated[list[str], typer.Argument(metavar="TARGET", help=TARGET_HELP)],
    stack: Annotated[list[str], cards_option("--stack", "The five cards that you hold.")],
    pool: Annotated[list[str], cards_option("--pool", "The cards just dealt.")],
    discards: Discards = None,
    forgotten: Forgotten = 0,
    effort: EffortName = "normal",
    every_swap: Annotated[bool, typer.Option("--all", help="List every swap.")] = False,
    as_json: AsJson = False,
) -> None:
    """The best swap in a position, and what each other swap costs."""
    answer = hint(target_name(target), stack, pool, discards or "", forgotten, effort, deck=deck)
    if as_json:
        print_json(answer.to_dict())
    else:
        show_hint(answer, every_swap=every_swap)
        show_deck(deck)
