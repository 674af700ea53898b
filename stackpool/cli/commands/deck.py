"""`stackpool deck`."""

from pathlib import Path
from typing import Annotated

import typer

from stackpool.cli.options import cards_option
from stackpool.solver.cards import spell, spread
from stackpool.solver.deck import STANDARD, count_cards
from stackpool.solver.deck_options import DeckNotes, differences
from stackpool.solver.errors import InputError
from stackpool.solver.game import Game
from stackpool.terminal import AsJson, print_json, tell


def command(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="Your deck's file. It is kept up to date."),
    ] = None,
    count: Annotated[
        int | None, typer.Option(metavar="N", help="You counted this many cards.")
    ] = None,
    cards: Annotated[
        list[str] | None, cards_option("--cards", "You went through the deck, and it holds these.")
    ] = None,
    game: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Learn from a saved game.")
    ] = None,
    jokers: Annotated[
        str | None, typer.Option(metavar="blank|wild", help="What a joker is.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Accept a lower count, and forget the cards seen.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """What you know of your own deck, and what the GM has changed in it."""
    from stackpool.cli.companion.my_deck import MyDeck, changes, knowledge, pooled
    from stackpool.terminal import say

    news = count is not None or cards or game or jokers
    if not (file or news):
        raise InputError("no-deck", "file", "Name your deck's file, or give --cards or --count.")
    mine = MyDeck.open(file) if file and news else None
    known = mine.notes if mine else DeckNotes.of(file)
    notes = known.overruled(jokers)
    for path in game or ():
        if (played := Game.load(path)).order:
            raise InputError(
                "bad-file", "game", f"{path} is a practice game, not one with your deck."
            )
        notes = pooled(notes, played.learned)
    if cards:
        notes = notes.listed(count_cards(cards, "cards"))
        if count not in (None, notes.count):
            message = f"You counted {count} cards, but listed {notes.count}."
            raise InputError("bad-count", "cards", message)
    elif count is not None:
        seen, notes = notes.seen, notes.recounted(count)
        if notes.seen != seen and not force:
            message = (
                f"The deck had more than {count} cards. If the GM has changed it again, any card "
                "that you have seen may be gone: --force forgets them."
            )
            raise InputError("bad-count", "count", message)
    deck = notes.deck()
    before = known.overruled(jokers).deck()
    if mine:
        mine.keep(notes)
    if as_json:
        added, pulled = differences(deck, before if cards else STANDARD)
        candidates = spell(spread(deck.candidates)) if deck.missing else ""
        seen_cards = spell(spread(notes.seen))
        lists = {"candidates": candidates, "added": added, "pulled": pulled, "seen": seen_cards}
        sizes = {"size": notes.count or deck.real_size, "missing": deck.missing}
        print_json({"schema": 1, **sizes, **{key: text.split() for key, text in lists.items()}})
        return
    for line in knowledge(notes):
        say(line)
    if cards and (before.counts != STANDARD.counts or before.counts == deck.counts):
        say(f"Against what you knew before: {' '.join(changes(before, deck)) or 'no change.'}")
    if mine:
        tell(f"Saved to {mine.file.path}.", "dim")
