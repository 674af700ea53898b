"""A deck from the options that every command and call shares, or from deck lines.

Deck lines are the same in a deck file, in a saved game and at the companion's prompt.
"""

import operator
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypedDict, cast

from stackpool.solver.cards import JOKER, Cards, spell, spread, surplus, tally
from stackpool.solver.deck import (
    NO_CARDS,
    STANDARD,
    Deck,
    Jokers,
    change,
    count_cards,
    count_held,
)
from stackpool.solver.errors import InputError, quote, whole_number
from stackpool.solver.files import read_text
from stackpool.solver.rules import STACK_SIZE
from stackpool.solver.shorthand import check_size, in_words, items
from stackpool.solver.wording import NUMBERS, in_letters

DECK_KEYS = ("add", "remove", "jokers", "ace-low", "missing", "seen", "count")
LEARNED = "# Learned at the table. Stackpool rewrites everything below this line."
_SET_ONCE = {"jokers", "ace-low", "missing", "count"}
_LINE = re.compile(
    r"(?:(?P<dash>[-\u2212\u2013])|(?P<plus>\+)|[*\u2022]\s|[0-9]+[.)]\s)?\s*"
    r"(?:(?P<key>add|remove|jokers(?!\s*(?:$|[x×(,]))|ace[-_ ]?low|missing|seen|count)\b\s*[:=]?)?"
    r"\s*(?P<rest>.*)",
    re.IGNORECASE,
)
_ANSWERS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


@dataclass(frozen=True)
class DeckNotes:
    """What a player has noted about a deck. It need only make sense once `deck` is asked for.

    It keeps what a `Deck` drops as having no bearing on the odds yet: that the deck was counted,
    and the cards seen while none is thought to be missing.
    """

    counts: tuple[int, ...] = STANDARD.counts
    jokers: str | None = None
    ace_low: bool = True
    missing: int = 0
    seen: tuple[int, ...] = NO_CARDS
    count: int | None = None  # the cards that the player counted, which settles `missing`

    def __post_init__(self) -> None:
        if self.count is not None:
            check_size(self.count, "count")
            object.__setattr__(self, "missing", max(0, sum(self.counts) - self.count))

    @classmethod
    def of(cls, deck: "DeckSource") -> "DeckNotes":
        if isinstance(deck, DeckNotes):
            return deck
        if isinstance(deck, Deck):
            count = deck.real_size if deck.unknown else None
            return cls(deck.counts, deck.jokers, deck.ace_low, deck.missing, deck.seen, count)
        if isinstance(deck, Path):
            return read_notes(read_text(deck, "deck"), deck)
        return cls() if deck is None else cls(count_cards(deck))

    def deck(self, tablebase: Path | None = None) -> Deck:
        jokers = cast(Jokers | None, self.jokers)
        known = self.counts, jokers, self.ace_low, self.missing, self.seen
        return Deck(*known, tablebase, self.unnamed)

    @property
    def real_size(self) -> int:
        return sum(self.counts) - self.missing + self.unnamed

    @property
    def unnamed(self) -> int:
        """The cards that a count shows to have been slipped in, and that are yet to be seen."""
        return max(0, (self.count or 0) - sum(self.counts))

    @property
    def complete(self) -> bool:
        """Whether every card has been seen."""
        return sum(self.seen) == self.count

    def overruled(
        self, jokers: str | None = None, ace_low: bool | None = None, missing: int | None = None
    ) -> "DeckNotes":
        return replace(
            self,
            jokers=self.jokers if jokers is None else str(jokers).strip().lower(),
            ace_low=self.ace_low if ace_low is None else ace_low,
            missing=self.missing if missing is None else whole_number(missing, "missing"),
            count=self.count if missing is None else None,
        )

    def recounted(self, count: int) -> "DeckNotes":
        """The notes after a count. If the deck has shrunk, any card seen before may be gone."""
        shrunk = whole_number(count, "count") < max(self.count or 0, sum(self.seen))
        return replace(self, seen=NO_CARDS if shrunk else self.seen, count=count)

    def listed(self, counts: tuple[int, ...]) -> "DeckNotes":
        """The notes of a player who has been through the whole deck."""
        return replace(self, counts=counts, seen=counts, count=sum(counts))

    def changed(self, add: Cards = "", remove: Cards = "", seen: Cards = "") -> "DeckNotes":
        counts = change(self.counts, add, remove)
        if self.complete and self.counts == self.seen:
            return self.listed(counts)
        still_seen = map(min, self.seen, counts)
        now_seen = tuple(map(max, still_seen, count_held(counts, seen, "seen")))
        return replace(self, counts=counts, seen=now_seen)

    def learn(self, dealt: Iterable[int]) -> "DeckNotes":
        """The notes once these cards have come out of one shuffle.

        Each is now seen, and one that the deck could not supply was slipped in. In a deck that was
        counted, every card slipped in means one more missing. Cards seen outrank a count. A new
        card in a deck that was wholly known means that it was changed again: learning starts over.
        """
        now = tuple(tally(dealt))
        seen = tuple(map(max, self.seen, now))
        if self.complete and seen != self.seen:
            return replace(self, counts=seen, seen=now, count=None, missing=0)
        counts = tuple(map(max, self.counts, seen))
        count = self.count and max(self.count, sum(seen))
        if count == sum(seen):
            return self.listed(seen)
        missing = min(self.missing, sum(counts) - sum(seen))
        return replace(self, counts=counts, seen=seen, count=count, missing=missing)

    def then(self, key: str, text: str) -> "DeckNotes":
        """The notes after one more deck line."""
        word = text.strip("\"'").lower()
        if key == "seen" and word in ("all", "none"):
            return replace(self, seen=self.counts if word == "all" else NO_CARDS)
        if key in ("add", "remove", "seen"):
            return self.changed(**{key: text})
        if key == "jokers" and word in ("blank", "wild"):
            return replace(self, jokers=word)
        if key == "ace-low" and word in _ANSWERS:
            return replace(self, ace_low=_ANSWERS[word])
        number = card_count(word)
        if key == "missing" and number is not None:
            return replace(self, missing=number, count=None)
        if key == "count" and number is not None:
            return replace(self, count=number)
        choices = {"jokers": "blank or wild", "ace-low": "yes or no"}.get(key, "a number of cards")
        raise InputError("bad-ruling", key, f"{key} is {choices}, not {quote(text)}.")

    def lines(self, base: "DeckNotes") -> list[tuple[str, str]]:
        """The lines that turn `base` into these notes."""
        added, removed = _differences(self.counts, base.counts)
        base = base.changed(added, removed)
        kept = base.seen
        forgets = any(map(operator.lt, self.seen, kept))
        named = spell(card for card in spread(self.seen) if forgets or self.seen[card] > kept[card])
        sized = (self.missing, None) != (base.missing, base.count)
        texts = {
            "add": added,
            "remove": removed,
            "jokers": self.jokers != base.jokers and self.jokers,
            "ace-low": self.ace_low != base.ace_low and ("yes" if self.ace_low else "no"),
            "missing": self.count is None and sized and str(self.missing),
            "count": self.count not in (None, base.count) and str(self.count),
        }
        lines = [*texts.items(), ("seen", forgets and "none")]
        lines.append(("seen", "all" if named and self.seen == self.counts else named))
        return [(key, text) for key, text in lines if text]

    def finished(self) -> "DeckNotes":
        """These notes, refused in the words of deck lines unless they make a deck."""
        if self.counts[JOKER] and not self.jokers:
            message = 'Say what a joker is first: "jokers blank" or "jokers wild".'
            raise InputError("jokers-unruled", "jokers", message)
        self.deck()
        return self


DeckSource = Deck | DeckNotes | Cards | Path | None


class DeckOptions(TypedDict, total=False):
    """The arguments of `make_deck`, for calls that pass them on."""

    deck: DeckSource
    add: Cards
    remove: Cards
    jokers: str | None
    ace_low: bool | None
    missing: int | None
    seen: Cards
    tablebase: str | Path | None


def make_deck(
    deck: DeckSource = None,
    add: Cards = "",
    remove: Cards = "",
    jokers: str | None = None,
    ace_low: bool | None = None,
    missing: int | None = None,
    seen: Cards = "",
    tablebase: str | Path | None = None,
) -> Deck:
    """The deck that the options describe. A string is cards; only a `Path` is read as a file.

    `jokers`, `ace_low`, `missing` and `tablebase` overrule those of a `Deck` or a file.
    """
    base = STANDARD if deck is None else deck
    if isinstance(base, Deck):
        if not (add or remove or seen or tablebase) and (jokers, ace_low, missing) == (None,) * 3:
            return base
        tablebase = tablebase or base.tablebase
    counted = DeckNotes.of(base).overruled(jokers, ace_low, missing)
    notes = replace(counted, count=None).changed(add or "", remove or "", seen or "")
    found = notes.deck(Path(tablebase).expanduser().absolute() if tablebase else None)
    return replace(found, unknown=counted.unnamed)


def card_count(text: str) -> int | None:
    """The number in "47", "3 cards", "five" or "none"."""
    word = re.sub(r"\s*cards?$", "", text.lower())
    if re.fullmatch("[0-9]{1,4}", word):
        return int(word)
    return NUMBERS.index(word) if word in NUMBERS else None


@contextmanager
def on_line(source: object, number: int, field: str) -> Iterator[None]:
    """Bad input within is blamed on a line of a file."""
    try:
        yield
    except InputError as error:
        raise InputError(error.code, field, f"{source}, line {number}: {error}") from None


def _deck_lines(raw: list[str]) -> Iterator[tuple[int, tuple[str, str]]]:
    """By line number, one of `DECK_KEYS` (or nothing, for cards alone) and the rest of the line."""
    heading = ""  # such as "add:" on a line of its own, over a list
    for number, line in enumerate(raw, 1):
        match = _LINE.match(line.partition("#")[0].strip())
        if not (match and match[0]):
            continue
        if key := re.sub("^ace.*", "ace-low", (match["key"] or "").lower()):
            heading = key if key in ("add", "remove", "seen") and not match["rest"] else ""
        else:
            key = "add" if match["plus"] else heading or ("remove" if match["dash"] else "")
        yield number, (key, match["rest"])


def read_notes(text: str, source: Path) -> DeckNotes:
    """The text of a deck file."""
    raw = [line.strip() for line in text.splitlines()]
    lines = dict(_deck_lines(raw))
    if not lines:
        raise InputError("bad-file", "deck", f"{source} lists no cards and no changes.")
    _check_dashes(raw, lines, source)
    listed = next((key for key, _ in lines.values() if key in ("", "add", "remove")), None) == ""
    notes, changed = DeckNotes(NO_CARDS if listed else STANDARD.counts), False
    settings = set[tuple[str, bool]]()  # what was learned may overrule what stands above it
    for number, (key, rest) in lines.items():
        setting = key, LEARNED in raw[:number]
        with on_line(source, number, "deck"):
            if changed and not key:
                message = "cards after a change are unclear. Begin the line with add or remove."
                raise InputError("bad-file", "deck", message)
            if key in _SET_ONCE and setting in settings:
                raise InputError("bad-file", "deck", f"{key} is set twice.")
            settings.add(setting)
            changed |= key in ("add", "remove")
            notes = notes.then(key or "add", rest)
    return notes


def _check_dashes(raw: list[str], lines: dict[int, tuple[str, str]], source: Path) -> None:
    """A dash removes cards, but it is also how people list them."""
    of_cards = {n: text for n, (key, text) in lines.items() if key in ("", "add", "remove")}
    bullet = re.compile(r"[-\u2212\u2013]\s++(?!add|remove)", re.IGNORECASE)
    if len(of_cards) < 2 or not all(bullet.match(raw[number - 1]) for number in of_cards):
        return
    try:
        found = [item for text in of_cards.values() for item in items(text, "deck")]
    except InputError:
        return  # reading the line will say what is wrong with it
    if sum(len(item.cards) for item in found if not item.family) < STACK_SIZE:
        return
    message = (
        f"{source} is ambiguous: its dashes could list the whole deck, or the cards to remove. "
        'For a list, take the dashes out. To remove the cards, make "standard" the first line.'
    )
    raise InputError("ambiguous-cards", "deck", message)


def describe(deck: Deck) -> str:
    """A deck for a person to check: "48 cards, without 2s 3s 4s 5s"."""

    def against(packs: int) -> str:
        base = [packs * count for count in STANDARD.counts]
        added, removed = surplus(deck.counts, base), surplus(base, deck.counts)
        if not packs:
            return f": {in_words(added, deck.jokers)}"
        parts = [f"{in_letters(packs)} standard decks"] * (packs > 1)
        parts += [f"{'less' if packs > 1 else 'without'} {in_words(removed)}"] * any(removed)
        parts += [f"plus {in_words(added, deck.jokers)}"] * any(added)
        return f", {'; '.join(parts)}" if parts else ", the standard deck"

    text = f"{deck.real_size} cards{min(map(against, (1, 2, 3, 0)), key=len)}"
    if deck.unknown:
        text += f"; plus {in_letters(deck.unknown)} that you have yet to see"
    if deck.missing:
        text = f"{deck.real_size} cards left of {deck.size}{text.partition(' cards')[2]}"
        text += f"; {describe_missing(deck)}"
    return text if deck.ace_low else f"{text}; no low ace"


def describe_missing(deck: Deck) -> str:
    """What is known of the cards that were pulled: "five of these seven are gone: 2c 9d ..."."""
    some, gone = in_letters(deck.missing), "is gone" if deck.missing == 1 else "are gone"
    if deck.seen == NO_CARDS:
        return f"{some} {gone}, and you do not know which"
    if sum(deck.seen) < sum(deck.candidates):
        return f"{some} {gone}, but not {in_words(deck.seen)}"
    return f"{some} of these {in_letters(sum(deck.candidates))} {gone}: {in_words(deck.candidates)}"


def _differences(counts: Sequence[int], base: Sequence[int]) -> tuple[str, str]:
    return spell(spread(surplus(counts, base))), spell(spread(surplus(base, counts)))


def differences(deck: Deck, base: Deck = STANDARD) -> tuple[str, str]:
    """The cards to add to `base`, and those to remove from it, that give `deck`."""
    return _differences(deck.counts, base.counts)


def deck_file_text(deck: Deck) -> str:
    """A deck file that reads back as `deck`."""
    lines = DeckNotes.of(deck).lines(DeckNotes())
    return "standard\n" + "".join(f"{key} {text}\n" for key, text in lines)
