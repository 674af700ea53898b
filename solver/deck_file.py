"""Reading and writing a deck file, whose format docs/decks.md gives.

A deck file is a record (see knowledge.py) with one entry on each line. The player writes the first
part. Below a comment that begins with `LEARNED`, Stackpool adds what their games and counts show.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from stackpool.solver.cards import parse_cards, spell
from stackpool.solver.deck import NO_CARDS, Deck
from stackpool.solver.errors import InputError
from stackpool.solver.knowledge import Entry, Knowledge
from stackpool.solver.rule_lines import JOINED_KINDS, RULE_KINDS, usual_kind
from stackpool.solver.rules import STACK_SIZE
from stackpool.solver.shorthand import items

LEARNED = "# Learned at the table."
_SET_ONCE = {"jokers", "ace-low", "missing", "count", *RULE_KINDS}
# A line is a bullet or a sign, the kind of entry, and the rest. Any of them may be absent. The word
# "jokers" alone, or with a number of copies, means the cards and not the ruling.
LINE = re.compile(
    r"(?:(?P<dash>[-\u2212\u2013])|(?P<plus>\+)|[*\u2022]\s|[0-9]+[.)]\s)?\s*"
    r"(?:(?P<key>add|remove|jokers(?!\s*(?:$|[x×(,]))|missing|seen|count|listed|changed"
    rf"|{JOINED_KINDS})\b\s*[:=]?)?\s*(?P<rest>.*)",
    re.IGNORECASE,
)


class Line(NamedTuple):
    """A line that holds an entry, and what is known once it has been read."""

    number: int
    entry: Entry
    known: Knowledge


@contextmanager
def on_line(source: object, number: int, field: str) -> Iterator[None]:
    """Bad input within is blamed on a line of a file."""
    try:
        yield
    except InputError as error:
        raise InputError(error.code, field, f"{source}, line {number}: {error}") from None


def _deck_lines(raw: list[str]) -> Iterator[tuple[int, tuple[str, str]]]:
    """By line number, the kind of entry (or nothing, for cards alone) and the rest of the line."""
    heading = ""  # A word such as "add:" on a line of its own, which governs the list under it.
    for number, line in enumerate(raw, 1):
        match = LINE.match(line.partition("#")[0].strip())
        if not (match and match[0]):
            continue
        if key := usual_kind(match["key"] or ""):
            heading = key if key in ("add", "remove", "seen") and not match["rest"] else ""
        else:
            key = "add" if match["plus"] else heading or ("remove" if match["dash"] else "")
        yield number, (key, match["rest"])


def read_deck_file(text: str, source: Path) -> list[Line]:
    """The entries in the text of a deck file. The last line's `known` is what the file says."""
    raw = [line.strip() for line in text.splitlines()]
    lines = dict(_deck_lines(raw))
    if not lines:
        raise InputError("bad-file", "deck", f"{source} lists no cards and no changes.")
    _check_dashes(raw, lines, source)
    own_lines = next((at for at, line in enumerate(raw) if line.startswith(LEARNED)), len(raw))
    listed = next((key for key, _ in lines.values() if key in ("", "add", "remove")), None) == ""
    known, read = Knowledge(NO_CARDS) if listed else Knowledge(), []
    kinds = set[str]()
    for number, (kind, rest) in lines.items():
        with on_line(source, number, "deck"):
            if not kind and kinds & {"add", "remove"}:
                message = "cards after a change are unclear. Begin the line with add or remove."
                raise InputError("bad-file", "deck", message)
            if kind in _SET_ONCE & kinds and number <= own_lines:
                raise InputError("bad-file", "deck", f"{kind} is set twice.")
            kinds.add(kind)
            try:
                entry = known.read(kind or "add", rest)
            except InputError as error:
                # What was learned still stands if a line above it has since removed the same card.
                if error.code != "card-not-in-deck" or number <= own_lines:
                    raise
                entry = Entry(kind, spell(parse_cards(rest)))
            read.append(Line(number, entry, known := known.after(entry)))
    return read


def _check_dashes(raw: list[str], lines: dict[int, tuple[str, str]], source: Path) -> None:
    """A dash removes cards, but it is also how people list them."""
    of_cards = {n: text for n, (key, text) in lines.items() if key in ("", "add", "remove")}
    bullet = re.compile(r"[-\u2212\u2013]\s++(?!add|remove)", re.IGNORECASE)
    if len(of_cards) < 2 or not all(bullet.match(raw[number - 1]) for number in of_cards):
        return
    try:
        found = [item for text in of_cards.values() for item in items(text, "deck")]
    except InputError:
        return  # Reading the line will say what is wrong with it.
    if sum(len(item.cards) for item in found if not item.family) < STACK_SIZE:
        return
    message = (
        f"{source} is ambiguous: its dashes could list the whole deck, or the cards to remove. "
        'For a list, take the dashes out. To remove the cards, make "standard" the first line.'
    )
    raise InputError("ambiguous-cards", "deck", message)


def deck_file_text(deck: Deck) -> str:
    """A deck file that reads back as `deck`."""
    return "".join(f"{line}\n" for line in ("standard", *Knowledge.of(deck).summary()))
