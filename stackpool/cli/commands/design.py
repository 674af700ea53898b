"""`stackpool design`: runs the search in experiments/designer/, and saves the deck as a file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from stackpool.cli.display import basis_text, chance_text, show_deck
from stackpool.cli.options import with_deck
from stackpool.solver.deck import Deck
from stackpool.solver.deck_words import differences
from stackpool.solver.files import check_free, write_new, write_numbered
from stackpool.solver.wording import counted
from stackpool.terminal import AsJson, out, print_json, print_table, say

if TYPE_CHECKING:
    from stackpool.experiments.designer.design import Design

_WANT = 'A chance for a target: "quads=80%", "royal=30-40%" or "flush<=99%". Repeat it for more.'


@with_deck
def command(
    deck: Deck,
    want: Annotated[list[str] | None, typer.Option(metavar="TARGET=CHANCE", help=_WANT)] = None,
    within: Annotated[
        str, typer.Option(metavar="POINTS", help="How near to a wanted chance is near enough.")
    ] = "1",
    harder_by: Annotated[
        str | None,
        typer.Option(metavar="POINTS", help="Make each difficulty this much harder than the last."),
    ] = None,
    over: Annotated[
        str | None,
        typer.Option(metavar="TARGETS", help="The difficulties for --harder-by. Default: 1-8."),
    ] = None,
    changes: Annotated[
        int, typer.Option(metavar="N", help="The most cards to pull and add, in all.")
    ] = 10,
    only: Annotated[
        Literal["add", "remove"] | None, typer.Option(help="Make just one kind of change.")
    ] = None,
    keep_size: Annotated[
        bool,
        typer.Option(
            "--keep-size", help="Add as many cards as are pulled, so that a count shows nothing."
        ),
    ] = False,
    not_told: Annotated[
        bool, typer.Option("--not-told", help="Aim at a player who is not told of the changes.")
    ] = False,
    allow_impossible: Annotated[
        bool, typer.Option("--allow-impossible", help="Let other targets become impossible.")
    ] = False,
    strategy: Annotated[
        str, typer.Option(metavar="NAME", help='How the players play: "sheet", "closest", ...')
    ] = "optimal",
    effort: Annotated[
        Literal["quick", "normal", "deep"], typer.Option(help="How long to search.")
    ] = "normal",
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed, another search.")] = 1,
    path: Annotated[
        Path | None,
        typer.Option("--out", metavar="FILE", help="The deck file. Default: a new designed*.txt."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite the --out file.")] = False,
    as_json: AsJson = False,
) -> None:
    """Find the fewest changes to a deck that give the odds you want.

    The deck options give the deck to start from. With --jokers, jokers may be added too.
    """
    from stackpool.experiments.designer.design import design_deck

    if path:
        check_free(path, force)
    found = design_deck(
        want or (),
        within=within,
        harder_by=harder_by,
        over=over,
        changes=changes,
        only=only,
        keep_size=keep_size,
        allow_impossible=allow_impossible,
        strategy=strategy,
        told=not not_told,
        effort=effort,
        seed=seed,
        deck=deck,
    )
    written = None
    try:
        if path:
            write_new(path, found.file_text(), force)
        written = str(path or write_numbered(Path("designed.txt"), found.file_text()))
    finally:  # It is saved first and always shown, so no full disk or closed pipe loses the search.
        if as_json:
            print_json({**found.to_dict(), "file": written})
        else:
            _show(found)
    if not as_json:
        out.print(f"Wrote {written}. Any command takes it as --deck-file.", soft_wrap=True)


def _show(found: "Design") -> None:
    """Print the changes, the odds that they give, and whether each wish was met."""
    from stackpool.solver.reach import why_impossible
    from stackpool.strategies.advisor.odds import standard_odds

    request, deck = found.request, found.deck
    show_deck(request.base)
    say(found.headline, "bold")
    added, pulled = differences(deck, request.base)
    for verb, cards in (("Pull", pulled), ("Add", added)):
        if cards:
            say(f"{verb}: {cards}")
    say(f"That makes {deck.real_size} cards, and up to {counted(deck.pools, 'Pool')}.\n")

    say(f"Odds for {found.play}, confirmed apart from the search:")
    beside = {} if request.style.strategy else standard_odds()
    rows = [
        (
            f"{target.value} {target.label}",
            chance_text(chance),
            *([chance_text(beside[target])] if beside else ()),
            basis_text(chance),
        )
        for target, chance in found.chances.items()
    ]
    usual = "Standard deck, written rules" if deck.rules.changes else "Standard deck"
    print_table(("Target", "Chance", *([usual] if beside else ()), "Basis"), rows, 1)
    if found.assumption:
        say(found.assumption)
    for target in found.chances:
        if reason := why_impossible(deck, target):
            say(f"{target.label} is impossible: {reason}.")

    say("")
    words = {"met": "met", "likely": "met by the best estimate; its interval leaves doubt"}
    verdicts = [
        (str(wish), words.get(verdict) or f"missed by {max(0.01, 100 * miss):.2f} points")
        for wish, (verdict, miss) in found.verdicts.items()
    ]
    print_table(("Wanted", "Result"), verdicts, 2)
    say("")
    if found.verdict == "missed":
        say(
            f"Tried {counted(found.tried, 'deck')}. More --changes, looser wishes, another --seed "
            "or --effort deep may find one."
        )
