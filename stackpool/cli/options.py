"""The options that several commands share, above all those that describe a deck.

Typer makes a command's options from its signature. The deck options are written once, as the
signature of `_deck`, and the decorator `with_deck` adds them to a command's own. The command then
receives one finished `Deck`.
"""

import functools
import inspect
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from stackpool.solver.cards import parse_cards
from stackpool.solver.deck import Deck
from stackpool.solver.deck_options import make_deck
from stackpool.solver.errors import InputError
from stackpool.solver.shorthand import PRESETS

TARGET_HELP = "A name such as flush or full-house, or a difficulty from 1 to 8."


def cards_option(name: str, about: str) -> Any:
    """An option that takes cards. It may be repeated, so that no cards are silently dropped."""
    return typer.Option(name, metavar="CARDS", help=about, show_default=False)


EffortName = Annotated[str, typer.Option(metavar="quick|normal|deep", help="How hard to search.")]
Discards = Annotated[list[str] | None, cards_option("--discards", "The cards discarded so far.")]
Forgotten = Annotated[int, typer.Option(metavar="N", help="Further discards that you cannot name.")]
Tablebase = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A folder made by `stackpool tablebase`.")
]


def target_name(words: list[str]) -> str:
    """The name of a target that was typed as several words, such as `full house`.

    Raises InputError if a later word is a card, since it has strayed from a list without quotes.
    """
    for word in words[1:]:
        with suppress(InputError):
            parse_cards(word)
            break
    else:
        return " ".join(words)
    message = f'{word} stands alone. Put quotes round a list of cards: --stack "Ah 7h 2h 9c Kd".'
    raise InputError("unquoted-cards", "target", message)


def _deck(
    deck: Annotated[
        list[str] | None, cards_option("--deck", f"All the cards, or one of {', '.join(PRESETS)}.")
    ] = None,
    deck_file: Annotated[Path | None, typer.Option(metavar="FILE", help="A deck file.")] = None,
    add: Annotated[
        list[str] | None, cards_option("--add", 'Cards to add, such as "As 2xJk".')
    ] = None,
    remove: Annotated[
        list[str] | None, cards_option("--remove", 'Cards to remove, such as "9c twos hearts".')
    ] = None,
    jokers: Annotated[
        str | None, typer.Option(metavar="blank|wild", help="What a joker is.")
    ] = None,
    no_ace_low: Annotated[
        bool, typer.Option("--no-ace-low", help="A-2-3-4-5 is not a straight.")
    ] = False,
    missing: Annotated[
        int | None,
        typer.Option(metavar="N", help="Further cards were pulled, and you do not know which."),
    ] = None,
    seen: Annotated[
        list[str] | None, cards_option("--seen", "Cards known not to be among the missing.")
    ] = None,
    tablebase: Tablebase = None,
) -> Deck:
    """The deck that the options describe."""
    if deck and deck_file:
        raise InputError("two-decks", "deck", "Give --deck or --deck-file, not both.")
    ace_low = False if no_ace_low else None
    return make_deck(
        deck_file or deck, add or "", remove or "", jokers, ace_low, missing, seen or "", tablebase
    )


def with_deck(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the deck options, except --tablebase. It receives the deck as `deck`."""
    return _with_options(command, without="tablebase")


def with_deck_and_tablebase(command: Callable[..., None]) -> Callable[..., None]:
    """As `with_deck`, for a command that can also use --tablebase."""
    return _with_options(command)


def _with_options(command: Callable[..., None], without: str = "") -> Callable[..., None]:
    """`command`, with its parameter `deck` replaced by all those of `_deck` but `without`."""
    own = [p for p in inspect.signature(command).parameters.values() if p.name != "deck"]
    shared = [p for p in inspect.signature(_deck).parameters.values() if p.name != without]

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        deck = _deck(**{p.name: arguments.pop(p.name) for p in shared})
        command(deck=deck, **arguments)

    # As keywords, parameters with and without defaults may come in any order.
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared)]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run
