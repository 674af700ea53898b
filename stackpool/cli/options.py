"""The options that several commands share, above all those that describe a deck.

Typer makes a command's options from its signature. The deck options are written once, as the
signatures of `_deck` and `_rules`, and the decorator `with_deck` adds them to a command's own. The
command then receives one finished `Deck`.
"""

import functools
import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, cast

import typer

from stackpool.solver.cards import parse_cards
from stackpool.solver.deck import Deck
from stackpool.solver.deck_options import NO_LIMIT, RuleOptions, make_deck
from stackpool.solver.errors import InputError
from stackpool.solver.rule_lines import rule_value
from stackpool.solver.rules import LARGEST_POOL, RULE_NAMES, SMALLEST_POOL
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


def _of_deck(*names: str, **settings: Any) -> Any:
    """An option that the help lists among the deck's."""
    return typer.Option(*names, **settings, show_default=False, rich_help_panel="The deck")


def _of_rules(**settings: Any) -> Any:
    """An option that the help lists among the house rules."""
    return typer.Option(**settings, show_default=False, rich_help_panel="House rules")


def _deck_cards(name: str, about: str) -> Any:
    return _of_deck(name, metavar="CARDS", help=about)


def _rules(
    pool_size: Annotated[
        int | None,
        _of_rules(metavar="N", help=f"The cards in a Pool: {SMALLEST_POOL} to {LARGEST_POOL}."),
    ] = None,
    max_pools: Annotated[
        str | None, _of_rules(metavar="N|none", help="The attempt fails after this many Pools.")
    ] = None,
    may_pass: Annotated[
        bool | None, _of_rules(help="You may keep the Stack, and discard the whole Pool.")
    ] = None,
    short_last_pool: Annotated[
        bool | None, _of_rules(help="The cards left over are dealt as a last Pool.")
    ] = None,
    or_better: Annotated[bool | None, _of_rules(help="A better hand wins too.")] = None,
    wraparound: Annotated[
        bool | None, _of_rules(help="A straight may wrap, as Q-K-A-2-3 does.")
    ] = None,
) -> RuleOptions:
    """The house rules that were given. Each overrules a deck file, whether it is on or off."""
    most = None if max_pools is None else rule_value("max-pools", max_pools)
    limit = NO_LIMIT if max_pools and most is None else most
    given = pool_size, limit, may_pass, short_last_pool, or_better, wraparound
    named = zip(RULE_NAMES, given, strict=True)
    return cast(RuleOptions, {name: value for name, value in named if value is not None})


def rules_given(options: Mapping[str, Any]) -> RuleOptions:
    """The house rules among the values of a command's options."""
    return _rules(**{name: options[name] for name in RULE_NAMES})


def _deck(
    deck: Annotated[
        list[str] | None, _deck_cards("--deck", f"All the cards, or one of {', '.join(PRESETS)}.")
    ] = None,
    deck_file: Annotated[Path | None, _of_deck(metavar="FILE", help="A deck file.")] = None,
    add: Annotated[
        list[str] | None, _deck_cards("--add", 'Cards to add, such as "As 2xJk".')
    ] = None,
    remove: Annotated[
        list[str] | None, _deck_cards("--remove", 'Cards to remove, such as "9c twos hearts".')
    ] = None,
    jokers: Annotated[str | None, _of_deck(metavar="blank|wild", help="What a joker is.")] = None,
    ace_low: Annotated[
        bool | None, _of_deck(help="Whether A-2-3-4-5 is a straight. By default it is.")
    ] = None,
    missing: Annotated[
        int | None,
        _of_deck(metavar="N", help="Further cards were pulled, and you do not know which."),
    ] = None,
    seen: Annotated[
        list[str] | None, _deck_cards("--seen", "Cards known not to be among the missing.")
    ] = None,
    tablebase: Tablebase = None,
    *,
    rules: RuleOptions,
) -> Deck:
    """The deck that the options describe."""
    if deck and deck_file:
        raise InputError("two-decks", "deck", "Give --deck or --deck-file, not both.")
    cards = deck_file or deck, add or "", remove or ""
    return make_deck(*cards, jokers, ace_low, missing, seen or "", tablebase, **rules)


def with_deck(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the deck options, except --tablebase. It receives the deck as `deck`."""
    return _with_options(command, "deck", with_rules(_deck), without="tablebase")


def with_deck_and_tablebase(command: Callable[..., None]) -> Callable[..., None]:
    """As `with_deck`, for a command that can also use --tablebase."""
    return _with_options(command, "deck", with_rules(_deck))


def with_rules(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command the house rules alone. It receives those that were given as `rules`."""
    return _with_options(command, "rules", _rules)


def _with_options(
    command: Callable[..., Any], name: str, make: Callable[..., Any], without: str = ""
) -> Callable[..., Any]:
    """`command`, with its parameter `name` replaced by all those of `make` but `without`.

    What `make` returns for their values is passed in their place.
    """
    own = [p for p in inspect.signature(command).parameters.values() if p.name != name]
    shared = [p for p in inspect.signature(make).parameters.values() if p.name != without]

    @functools.wraps(command)
    def run(**arguments: Any) -> Any:
        made = make(**{p.name: arguments.pop(p.name) for p in shared})
        return command(**{name: made}, **arguments)

    # As keywords, parameters with and without defaults may come in any order.
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared)]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run
