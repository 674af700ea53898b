"""`stackpool deck`: adding to the record in a deck file, and showing what it amounts to."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stackpool.cli.options import cards_option, with_rules
from stackpool.solver.cards import spell, spread
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.deck_options import RuleOptions, knowledge_of, make_deck, rule_entries
from stackpool.solver.deck_words import differences
from stackpool.solver.errors import InputError
from stackpool.solver.game import Game
from stackpool.solver.knowledge import CHANGED, Entry, Knowledge
from stackpool.solver.rules import rules_field
from stackpool.terminal import AsJson, print_json, say, tell

if TYPE_CHECKING:
    from stackpool.cli.companion.my_deck import MyDeck


def _from_game(path: Path, mine: "MyDeck", known: Knowledge) -> list[Entry]:
    from stackpool.cli.companion.my_deck import shown_by

    if (game := Game.load(path)).order:
        raise InputError("bad-file", "game", f"{path} is a practice game, not one with your deck.")
    name = game.link and game.link.name
    recorded = {line.entry for line in mine.record if name and mine.source_of(line) == name}
    # What the file has of this game keeps its place: the GM may have had the deck since.
    return [entry for entry in shown_by(game, known) if entry not in recorded]


def _counting(known: Knowledge, count: int, force: bool, miscounted: bool) -> tuple[Entry, ...]:
    entries, seen = known.recounting(count), sum(known.seen)
    if force and count < (known.count or 0):
        return CHANGED, entries[-1]
    if CHANGED not in entries or force:
        return entries
    if miscounted and count >= seen:
        return entries[-1:]
    message = (
        f"The deck had more than {count} cards. If the GM has changed it again, any card that you "
        "have seen may be gone: add --changed to forget them. "
    )
    if count >= seen:
        message += "If the earlier count was wrong, add --miscounted."
    else:
        message += f"If not, one of the {seen} cards seen was a typo: --undo takes back a step."
    raise InputError("bad-count", "count", message)


def _print_json(known: Knowledge, base: Deck) -> None:
    deck = known.deck()
    added, pulled = differences(deck, base)
    candidates = spell(spread(deck.candidates)) if deck.missing else ""
    seen = spell(spread(known.seen))
    lists = {"candidates": candidates, "added": added, "pulled": pulled, "seen": seen}
    sizes = {"size": deck.real_size, "missing": deck.missing, "unknown": deck.unknown}
    cards = {key: text.split() for key, text in lists.items()}
    print_json({"schema": 1, **sizes, **cards, **rules_field(deck.rules.changes)})


@with_rules
def command(
    rules: RuleOptions,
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
    changed: Annotated[
        bool, typer.Option("--changed", help="The GM has had the deck. Forget the cards seen.")
    ] = False,
    miscounted: Annotated[
        bool, typer.Option("--miscounted", help="With --count: the earlier count was wrong.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Accept a lower count, and forget the cards seen.")
    ] = False,
    undo: Annotated[
        bool, typer.Option("--undo", help="Take back the last command or game.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """What you know of your own deck, and what the GM has changed in it."""
    from stackpool.cli.companion.my_deck import MyDeck, changes, in_sentences, source_name

    news = count is not None or cards or game or jokers or changed or rules
    if not file and (undo or not news):
        raise InputError("no-deck", "file", "Name your deck's file, or give --cards or --count.")
    if miscounted and (count is None or changed or force):
        message = "--miscounted needs --count, and goes with neither --changed nor --force."
        raise InputError("deck-conflict", "miscounted", message)
    if file and not news:
        knowledge_of(file)  # This refuses a file that is empty or is not there.
    mine = MyDeck.open(file) if file else MyDeck(Path(), ("standard\n",))
    mine, undone = mine.undoing() if undo else (mine, [])
    entries = [Entry("jokers", str(make_deck(jokers=jokers).jokers))] if jokers else []
    entries += rule_entries(rules)
    before = mine.known.after(*entries)
    if changed:
        entries.append(CHANGED)
    for path in game or ():
        entries += _from_game(path, mine, mine.known.after(*entries))
    if cards:
        entries.append(before.read("listed", cards))
        if count not in (None, listed := before.after(*entries).count):
            message = f"You counted {count} cards, but listed {listed}."
            raise InputError("bad-count", "cards", message)
    elif count is not None:
        entries += _counting(mine.known.after(*entries), count, force, miscounted)
    known = mine.known.after(*entries)
    deck = known.deck()
    if saving := file and (news or undo):
        mine.adding(source_name("deck"), entries).save()
    if as_json:
        return _print_json(known, before.deck() if cards else STANDARD)
    for entry in undone:
        say(f"Undid: {entry}.", "dim")
    for line in in_sentences(known):
        say(line)
    if cards and (before.cards != STANDARD.counts or before.cards == deck.counts):
        found = " ".join(changes(before.deck(), deck)) or "no change."
        say(f"Against what you knew before: {found}")
    elif count not in (None, before.real_size) and any(map(min, before.seen, known.seen)):
        say("The cards seen before are kept. If the GM has had the deck since, add --changed.")
    for line in mine.disagreements():
        say(line, "yellow")
    if saving:
        tell(f"Saved to {file}.{' --undo takes this back.' if entries else ''}", "dim")
    return None
