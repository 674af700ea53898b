"""A deck file that learns: the player's record of their deck, kept on disk.

Each line that Stackpool adds ends in a comment that names its source, which is one game or one
`deck` command. A source only ever adds lines, or changes its own, so it cannot erase what another
has shown. The file is read afresh for each change, and every other line is kept as it is.
"""

import re
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from stackpool.solver.cards import spread, surplus
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.deck_file import LEARNED, Line, deck_file_text, read_deck_file
from stackpool.solver.deck_words import describe_missing, rules_sentence
from stackpool.solver.errors import InputError
from stackpool.solver.files import read_text, write_whole
from stackpool.solver.game import Game
from stackpool.solver.knowledge import FORGETTING, Entry, Knowledge
from stackpool.solver.shorthand import in_words
from stackpool.solver.wording import counted, sentence

_HEADING = f"{LEARNED} Each line below is one thing that you observed, oldest first."
# Release 0.2 put a summary under this heading. It is kept, as the start of the record.
_OLD_HEADING = f"{LEARNED} Stackpool rewrites everything below this line."
_OLD_SUMMARY = "# When this record began, you knew this:"
_SOURCE = re.compile(r"#\s*((?:game|deck)-\d{4}-\d\d-\d\d-\w+)")
_MARK = "\ufeff"  # The byte order mark, which some editors put first.


def source_name(kind: str) -> str:
    """A new name for a "game" or a "deck" command, to mark its lines."""
    return f"{kind}-{time.strftime('%Y-%m-%d')}-{secrets.token_hex(3)}"


def is_learning(path: Path) -> bool:
    return path.is_file() and LEARNED in read_text(path, "deck")


@dataclass(frozen=True)
class MyDeck:
    """The text of a deck file. Each change returns a new one, which `save` writes."""

    path: Path
    lines: tuple[str, ...]  # Each keeps its own line end.
    mark: str = ""

    @classmethod
    def open(cls, path: Path, start: Deck = STANDARD) -> "MyDeck":
        """The file as it stands. One that is new, or has only comments, starts from `start`."""
        text = ""
        if path.exists():
            # If the file cannot be read, this says why.
            read_text(path, "deck")
            text = path.read_bytes().decode()
        lines = tuple(text.removeprefix(_MARK).splitlines(keepends=True))
        mine = cls(path, lines, _MARK if text.startswith(_MARK) else "")
        if any(line.partition("#")[0].strip() for line in lines):
            return mine
        return mine._appending(deck_file_text(start).splitlines())

    @property
    def record(self) -> list[Line]:
        return read_deck_file("".join(self.lines), self.path)

    @property
    def known(self) -> Knowledge:
        return self.record[-1].known

    @property
    def start(self) -> Knowledge:
        """What the player's own lines say, above all that was learned."""
        return read_deck_file("".join(self.lines).partition(LEARNED)[0], self.path)[-1].known

    def source_of(self, line: Line) -> str | None:
        found = _SOURCE.search(self.lines[line.number - 1])
        return found[1] if found else None

    def adding(self, source: str, entries: Sequence[Entry]) -> "MyDeck":
        mine = self
        for at, line in enumerate(self.lines):
            if line.strip() == _OLD_HEADING:
                mine = self._replacing(at + 1, f"{_HEADING}{self._newline}{_OLD_SUMMARY}")
        heading = [] if any(LEARNED in line for line in self.lines) else ["", _HEADING]
        return mine._appending([*heading, *(f"{entry}  # {source}" for entry in entries)])

    def revised(self, source: str, old: Sequence[Entry], new: Sequence[Entry]) -> "MyDeck":
        """The file once a game's entries have gone from `old` to `new`.

        A mended entry keeps its place in the record. One that the file no longer has stays out.
        """
        own = [line for line in self.record if self.source_of(line) == source]
        mine = self
        # From the last, so that taking a line out does not move those still to be changed.
        for was, now in reversed(list(zip_longest(old, new[: len(old)]))):
            found = [at for at, line in enumerate(own) if line.entry == was]
            line = own.pop(found[-1]) if found else None
            if line and was != now:
                _, _, comment = self.lines[line.number - 1].rstrip().partition("#")
                mine = mine._replacing(line.number, now and f"{now}  #{comment}")
        for entry in new[len(old) :]:
            change = mine.change_since(source)
            if change and entry.kind == "seen" and entry not in FORGETTING:
                # One shuffle has one deck, so all its cards are from before the change.
                below = mine.lines[change.number - 1].rstrip("\r\n")
                mine = mine._replacing(change.number, f"{entry}  # {source}{self._newline}{below}")
            else:
                mine = mine.adding(source, [entry])
        return mine.adding(source, [])

    def change_since(self, source: str) -> Line | None:
        """The line that says that the GM has had the deck since a game was dealt, if one does."""
        dealt, change = False, None
        for line in self.record:
            forgets = line.entry in FORGETTING or line.entry.kind == "listed"
            if self.source_of(line) != source:
                change = change or (line if dealt and forgets else None)
            elif forgets:  # The player said in the game that the change came before it.
                dealt, change = False, None
            elif line.entry.kind == "seen":
                dealt = True
        return change

    def undoing(self) -> tuple["MyDeck", list[Entry]]:
        """The file with its latest source's lines turned into comments, and their entries."""
        sources = [(self.source_of(line), line) for line in self.record]
        last = next((source for source, _ in reversed(sources) if source), None)
        if not last:
            message = f"{self.path} has no step to undo. You can edit the lines that it has."
            raise InputError("nothing-to-undo", "undo", message)
        mine, lines = self, [line for source, line in sources if source == last]
        for number, _, _ in lines:
            mine = mine._replacing(number, f"# undone: {self.lines[number - 1].strip()}")
        return mine, [line.entry for line in lines]

    def disagreements(self) -> list[str]:
        """A sentence for each line that removes a card which a later line shows to be there."""
        record, sentences = self.record, []
        held = record[-1].known.seen
        for at, line in enumerate(record):
            cards = line.entry.text.split() if line.entry.kind == "remove" else []
            gone = [c for c in spread(surplus(held, line.known.possible)) if str(c) in cards]
            back = (each for each in record[at:] if gone and each.known.possible[gone[0]])
            if (later := next(back, None)) and later.entry.kind == "seen":
                sentences.append(
                    f"Line {line.number} removes {gone[0]}, but line {later.number} has seen it, "
                    "and the later line wins. If it has gone since, remove it on a last line."
                )
        return sentences

    def save(self) -> None:
        content = (self.mark + "".join(self.lines)).encode()
        try:
            if not self.path.exists() or self.path.read_bytes() != content:
                write_whole(self.path, content)
        except OSError as error:
            message = f"Cannot save to {self.path}: {error.strerror}."
            raise InputError("not-saved", "save", message) from None

    @property
    def _newline(self) -> str:
        return "\r\n" if self.lines and self.lines[0].endswith("\r\n") else "\n"

    def _appending(self, texts: Sequence[str]) -> "MyDeck":
        lines = list(self.lines)
        if texts and lines and not lines[-1].endswith(("\r", "\n")):
            lines[-1] += self._newline
        return replace(self, lines=(*lines, *(text + self._newline for text in texts)))

    def _replacing(self, number: int, text: str | None) -> "MyDeck":
        new = (text + self._newline).splitlines(keepends=True) if text else []
        return replace(self, lines=(*self.lines[: number - 1], *new, *self.lines[number:]))


def shown_by(game: Game, known: Knowledge) -> list[Entry]:
    """The entries for a game that was played without the deck file, which says `known`.

    They are its cards and, where the file has no word of its own, its count and its ruling.
    """
    learned = game.learned
    rest = {
        "jokers": not known.jokers and learned.jokers,
        "count": not known.count and learned.count,
        "missing": not known.count and learned.pulled > known.pulled and learned.pulled,
    }
    entries = game.observations
    since = max((at for at, entry in enumerate(entries) if entry in FORGETTING), default=-1)
    seen = [entry for entry in entries[since + 1 :] if entry.kind == "seen"]
    return [*(Entry(kind, str(text)) for kind, text in rest.items() if text), *seen]


def changes(before: Deck, after: Deck) -> list[str]:
    """Sentences for the cards that one deck lacks and has, against another."""
    gone, new = surplus(before.counts, after.counts), surplus(after.counts, before.counts)
    lists = {"Pulled": in_words(gone), "Added": in_words(new, after.jokers)}
    return [f"{verb}: {cards}." for verb, cards in lists.items() if cards]


def in_sentences(known: Knowledge) -> list[str]:
    """What is known of a deck: "47 cards. Five of these seven are gone: ..."."""
    deck, seen = known.deck(), sum(known.seen)
    size = f"{deck.real_size} cards{'' if known.count else ', not yet counted'}."
    if known.contradicted:
        size = (
            f"You have seen {seen} cards, but counted {known.count}. Either that count was wrong, "
            "or the GM has had the deck since. Count it again."
        )
    elif known.complete:
        size += " You have seen them all."
    elif deck.missing:
        size += f" {sentence(describe_missing(deck))}"
    elif seen:
        size += f" You have seen {seen} of them."
    lines = [size, *changes(STANDARD, deck)]
    if known.unknown:
        lines.append(f"You have yet to see {counted(known.unknown, 'more added card')}, at least.")
    if not deck.ace_low:
        lines.append("A-2-3-4-5 is not a straight.")
    if rules := rules_sentence(deck.rules):
        lines.append(rules)
    return lines
