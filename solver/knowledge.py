"""What a player knows of their own deck, worked out from a record of what they observed.

The *record* is a list of entries in the order that they were made: a count, the cards of a game, a
card that the GM told them of, a ruling, a house rule, "the GM has had the deck". `Knowledge.after`
takes in one entry, and nothing else changes what is known. So taking an entry out of the record
takes back all that followed from it.

Observations are kept apart from conclusions. A player who counts 47 cards and has seen 47 knows
that the other five are gone, but only `Knowledge.deck` draws that conclusion, and it is never
stored. If the count proves wrong, a second count therefore puts everything right.

The page follows the same model, in stackpool/page/web/engine/knowledge.js.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, cast

from stackpool.solver.cards import JOKER, Cards, parse_cards, spell, spread, surplus, tally
from stackpool.solver.deck import NO_CARDS, STANDARD, Deck, Jokers, change, count_cards
from stackpool.solver.errors import InputError, quote, whole_number
from stackpool.solver.rule_lines import ANSWERS, RULE_KINDS, rule_lines, rule_text, with_rule
from stackpool.solver.rules import WRITTEN, Rules
from stackpool.solver.shorthand import check_size, items
from stackpool.solver.wording import NUMBERS

KINDS = (
    *("add", "remove", "jokers", "ace-low", "missing", "seen", "count", "listed", "changed"),
    *RULE_KINDS,
)


class Entry(NamedTuple):
    """One observation, as a line of a deck file spells it. docs/decks.md lists the kinds.

    `text` is in its plainest form, with every card named, so an entry means the same wherever it
    stands in a record. `Knowledge.read` makes one from what a person typed.
    """

    kind: str
    text: str = ""

    def __str__(self) -> str:
        return f"{self.kind} {self.text}".strip()


CHANGED = Entry("changed")  # The GM has had the deck.
NONE_SEEN = Entry("seen", "none")
FORGETTING = {CHANGED, NONE_SEEN}  # After one of these, no card seen before is sure to be there.


@dataclass(frozen=True)
class Knowledge:
    """What a record amounts to. It need only make a legal deck once `deck` is called.

    Tuples have a number of copies for each of the 53 kinds of card.
    """

    # Every card that the deck may hold: those that it began with, and those added or seen since,
    # less those that the player was told are gone.
    possible: tuple[int, ...] = STANDARD.counts
    # The most copies of each card that one shuffle has shown, since the GM last had the deck. A
    # card that is removed stays here, so that adding it back loses nothing. See `seen`.
    shown: tuple[int, ...] = NO_CARDS
    count: int | None = None  # The latest count of the whole deck.
    pulled: int = 0  # How many cards are said to be missing from a deck that is not counted.
    unchecked: bool = False  # Whether the GM has had the deck since it was last counted.
    jokers: str | None = None
    ace_low: bool = True
    rules: Rules = WRITTEN
    # The counts that would be no news: each one that has stood beside the cards now seen, since
    # going back to one corrects a miscount, and any that follows from what the player was told.
    counts_made: frozenset[int] = field(default=frozenset(), compare=False)

    @classmethod
    def of(cls, deck: Deck) -> "Knowledge":
        count = deck.real_size if deck.unknown else None
        pulled = 0 if deck.unknown else deck.missing
        cards = cls(deck.counts, deck.seen, count, pulled)
        return replace(cards, jokers=deck.jokers, ace_low=deck.ace_low, rules=deck.rules)

    @property
    def seen(self) -> tuple[int, ...]:
        """The cards that are known to be there."""
        return tuple(map(min, self.shown, self.possible))

    @property
    def complete(self) -> bool:
        """Whether the player has seen just as many cards as they counted."""
        return sum(self.seen) == self.count

    @property
    def contradicted(self) -> bool:
        """Whether they have seen more: the count was wrong, or the GM has had the deck since."""
        return self.count is not None and sum(self.seen) > self.count

    @property
    def cards(self) -> tuple[int, ...]:
        """The cards that are not ruled out. Those seen outrank a count that is too low."""
        return self.seen if self.complete or self.contradicted else self.possible

    @property
    def missing(self) -> int:
        """How many of `cards` are gone, though the player cannot say which."""
        if self.count is None:
            return self.pulled
        return max(0, sum(self.cards) - max(self.count, sum(self.seen)))

    @property
    def unknown(self) -> int:
        """How many cards a count shows beyond `cards`. They have yet to be seen."""
        return max(0, (self.count or 0) - sum(self.possible))

    @property
    def real_size(self) -> int:
        return sum(self.cards) - self.missing + self.unknown

    def deck(self, tablebase: Path | None = None) -> Deck:
        """The deck to play on. It raises `InputError` if there is no such deck."""
        rulings = cast(Jokers | None, self.jokers), self.ace_low
        return Deck(
            self.cards, *rulings, self.missing, self.seen, tablebase, self.unknown, self.rules
        )

    def checked(self) -> "Knowledge":
        """This knowledge if it makes a deck. If not, it is refused in the words of deck lines."""
        if self.cards[JOKER] and not self.jokers:
            message = 'Say what a joker is first: "jokers blank" or "jokers wild".'
            raise InputError("jokers-unruled", "jokers", message)
        self.deck()
        return self

    def after(self, *entries: Entry) -> "Knowledge":
        """What is known once these entries are added to the record."""
        known = self
        for entry in entries:
            known = known._taking_in(entry)
        return known

    def seeing(self, cards: Iterable[int]) -> "Knowledge":
        """What is known once these cards have come out of one shuffle.

        A card that the deck could not supply was slipped in. In a counted deck, that means one
        unknown card fewer, or else one more missing.
        """
        copies = tally(cards)
        possible = tuple(map(max, self.possible, copies))
        known = replace(self, possible=possible, shown=tuple(map(max, self.shown, copies)))
        return replace(known, pulled=min(self.pulled, sum(possible) - sum(known.seen)))

    def _taking_in(self, entry: Entry) -> "Knowledge":
        match entry:
            case "seen", "none":
                return replace(self, shown=NO_CARDS)
            case "seen", cards:
                return self.seeing(parse_cards(cards))
            case "add", cards:
                return self._told(tally(parse_cards(cards)))
            case "remove", cards:
                return self._told([-copies for copies in tally(parse_cards(cards))])
            case "count", number:
                made = frozenset([int(number), *(self.counts_made if any(self.seen) else ())])
                return replace(self, count=int(number), pulled=0, unchecked=False, counts_made=made)
            case "missing", number:
                return replace(self, count=None, pulled=int(number))
            case "listed", cards:
                listed = parse_cards(cards)
                counted = self.after(CHANGED, Entry("count", str(len(listed))))
                return counted.seeing(listed)
            case "changed", _:
                # The GM may have put back what they had pulled, so no conclusion is kept. The size
                # stays as it was, as a guess until the next count.
                pulled = max(0, sum(self.possible) - self.real_size)
                return Knowledge(
                    self.possible,
                    pulled=pulled,
                    unchecked=True,
                    jokers=self.jokers,
                    ace_low=self.ace_low,
                    rules=self.rules,
                )
            case "jokers", word:
                return replace(self, jokers=word)
            case "ace-low", answer:
                return replace(self, ace_low=ANSWERS[answer])
        return replace(self, rules=with_rule(self.rules, *entry))

    def _told(self, more: list[int]) -> "Knowledge":
        """What is known once the player is told of `more` copies of each card, or of fewer.

        That leaves a count as it was, since the cards may have been there, or gone, all along. But
        a deck whose every card has been seen has no room for that: it has grown or shrunk.
        """

        def moved(counts: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(max(0, held + extra) for held, extra in zip(counts, more, strict=True))

        if not self.complete:
            # If they did come or go just now, the next count is no sign of a secret change.
            expected = self.counts_made | ({self.count + sum(more)} if self.count else set())
            return replace(self, possible=moved(self.possible), counts_made=expected)
        seen = moved(self.seen)
        possible = map(max, seen, map(min, self.possible, moved(self.possible)))
        return replace(self, possible=tuple(possible), shown=seen, count=sum(seen))

    def read(self, kind: str, typed: Cards = "") -> Entry:
        """The entry for one of `KINDS` and what was typed after it.

        A whole rank or suit is spelled out as the cards that it means in this deck.
        """
        word = typed.strip().strip("\"'").lower() if isinstance(typed, str) else None
        if kind == "seen" and word in ("all", "none"):
            return Entry(kind, spell(spread(self.cards))) if word == "all" else NONE_SEEN
        if kind in ("add", "remove", "seen", "listed"):
            return Entry(kind, spell(spread(self._meant(kind, typed))))
        if kind == "jokers" and word in ("blank", "wild"):
            return Entry(kind, word)
        if kind == "ace-low" and word in ANSWERS:
            return Entry(kind, "yes" if ANSWERS[word] else "no")
        if kind in RULE_KINDS:
            return Entry(kind, rule_text(with_rule(self.rules, kind, str(typed)), kind))
        if kind in ("count", "missing") and (number := card_count(word or "")) is not None:
            check_size(number if kind == "count" else 0, "count")
            return Entry(kind, str(number))
        if kind == "changed" and not word:
            return CHANGED
        wanted = {"jokers": "blank or wild", "ace-low": "yes or no", "changed": "a word by itself"}
        message = f"{kind} is {wanted.get(kind, 'a number of cards')}, not {quote(typed)}."
        raise InputError("bad-ruling", kind, message)

    def _meant(self, kind: str, typed: Cards) -> Sequence[int]:
        if kind == "remove":
            return surplus(self.possible, change(self.possible, remove=typed))
        if kind != "seen":
            return count_cards(typed, "cards" if kind == "listed" else kind)
        found, held = list(items(typed, kind)), self.cards
        named = tally(card for item in found if not item.family for card in item.cards)
        whole = {card for item in found if item.family for card in item.cards}
        return [max(copies, held[card] * (card in whole)) for card, copies in enumerate(named)]

    def recounting(self, count: int) -> tuple[Entry, ...]:
        """The entries for a count. They begin with `CHANGED` if the deck must have shrunk.

        Any card seen before may then be gone. A return to an earlier count is no such sign: it
        corrects a miscount.
        """
        entry = self.read("count", str(whole_number(count, "count")))
        lower = count < (self.count or 0) and count not in self.counts_made and any(self.seen)
        return (CHANGED, entry) if lower or count < sum(self.seen) else (entry,)

    def sized(self, size: int) -> Entry:
        """The entry that makes the deck `size` cards, by saying how many are missing."""
        return Entry("missing", str(max(0, sum(self.possible) - size)))

    def running_out(self, most: int) -> tuple[Entry, ...]:
        """The entries for a deck that ran out early, and so has at most `most` cards.

        The deck was not counted, so its size is not recorded as a count.
        """
        *forgetting, _ = self.recounting(most)
        return *forgetting, self.sized(most)

    def summary(self) -> list[Entry]:
        """The shortest record that gives this deck and these cards seen, from the standard deck."""
        texts = {
            "add": spell(spread(surplus(self.possible, STANDARD.counts))),
            "remove": spell(spread(surplus(STANDARD.counts, self.possible))),
            "jokers": self.jokers,
            "ace-low": "" if self.ace_low else "no",
            **rule_lines(self.rules),
            "missing": self.pulled,
            "count": self.count,
            "seen": spell(spread(self.seen)),
        }
        entries = [Entry(kind, str(text)) for kind, text in texts.items() if text]
        return [CHANGED, *entries] if self.unchecked else entries

    def summarised(self) -> "Knowledge":
        """This knowledge as it reads back from its `summary`."""
        return replace(self, shown=self.seen)


def card_count(text: str) -> int | None:
    """The number in "47", "3 cards", "five" or "none". None if it is not a number of cards."""
    word = re.sub(r"\s*cards?$", "", text.lower())
    if re.fullmatch("[0-9]{1,4}", word):
        return int(word)
    return NUMBERS.index(word) if word in NUMBERS else None
