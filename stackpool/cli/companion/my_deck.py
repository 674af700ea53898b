"""A deck file that learns. The player's own lines stay, and what was learned goes below them."""

import textwrap
from dataclasses import dataclass, replace
from pathlib import Path

from stackpool.cli.companion.saving import KeptFile
from stackpool.solver.cards import spread, surplus
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.deck_options import (
    LEARNED,
    DeckNotes,
    deck_file_text,
    describe_missing,
    read_notes,
)
from stackpool.solver.files import read_text
from stackpool.solver.shorthand import in_words
from stackpool.solver.wording import counted, sentence


def changes(before: Deck, after: Deck) -> list[str]:
    """The cards that one deck lacks and has, against another."""
    gone, new = surplus(before.counts, after.counts), surplus(after.counts, before.counts)
    lists = {"Pulled": in_words(gone), "Added": in_words(new, after.jokers)}
    return [f"{verb}: {cards}." for verb, cards in lists.items() if cards]


def knowledge(notes: DeckNotes) -> list[str]:
    """What is known, in sentences: "47 cards. Five of these seven are gone: ..."."""
    deck, seen = notes.deck(), sum(notes.seen)
    size = f"{notes.count} cards." if notes.count else f"{deck.real_size} cards, not yet counted."
    if notes.complete:
        size += " You have seen them all."
    elif deck.missing:
        size += f" {sentence(describe_missing(deck))}"
    elif seen:
        size += f" You have seen {seen} of them."
    lines = [size, *changes(STANDARD, deck)]
    if notes.unnamed:
        lines.append(f"You have yet to see {counted(notes.unnamed, 'more added card')}, at least.")
    return lines if deck.ace_low else [*lines, "A-2-3-4-5 is not a straight."]


def pooled(notes: DeckNotes, other: DeckNotes) -> DeckNotes:
    """`notes`, with the cards seen and the count of other notes on the same deck."""
    known = replace(notes, jokers=notes.jokers or other.jokers, count=notes.count or other.count)
    if not known.count:
        known = replace(known, missing=max(known.missing, other.missing))
    return known.learn(spread(other.seen))


@dataclass
class MyDeck:
    file: KeptFile
    own_text: str
    notes: DeckNotes

    @classmethod
    def open(cls, path: Path, start: Deck = STANDARD) -> "MyDeck":
        """The file as it stands or, if there is none yet, one that starts from `start`."""
        if not path.exists():
            return cls(KeptFile(path), deck_file_text(start), DeckNotes.of(start))
        text = read_text(path, "deck")
        own, mark, learned = text.partition(LEARNED)
        if not any(line.partition("#")[0].strip() for line in own.splitlines()):
            own += "\n" * (own[-1:] not in "\n") + deck_file_text(start)
        return cls(KeptFile(path, path.read_bytes()), own, read_notes(own + mark + learned, path))

    @property
    def start(self) -> DeckNotes:
        """What the player's own lines say."""
        return read_notes(self.own_text, self.file.path)

    def keep(self, notes: DeckNotes) -> None:
        said = [f"# {line}" for each in knowledge(notes) for line in textwrap.wrap(each, 90)]
        lines = [f"{key} {text}" for key, text in notes.lines(self.start)]
        self.file.save("\n".join([self.own_text.rstrip(), "", LEARNED, *said, *lines, ""]))
        self.notes = notes


def is_learning(path: Path) -> bool:
    return LEARNED in read_text(path, "deck")
