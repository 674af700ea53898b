"""A deck as a player knows it, and adding and removing cards.

A deck is kept as *counts*: for each of the 53 kinds of card, in card order, the number of copies.
"""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Flag, auto
from functools import cached_property
from pathlib import Path
from typing import Literal

from stackpool.solver.cards import CARDS, JOKER, KINDS, Card, Cards, spread, tally
from stackpool.solver.errors import InputError, quote, whole_number
from stackpool.solver.rules import POOL_SIZE, STACK_SIZE, Goal
from stackpool.solver.shorthand import check_size, items
from stackpool.solver.targets import Target

Jokers = Literal["blank", "wild"]
NO_CARDS = (0,) * KINDS


class Twist(Flag):
    """A way in which a question goes beyond the plain game, where every card is accounted for.

    Each method lists the twists that it supports, and is never asked a question that has another.
    """

    NONE = 0
    FORGOTTEN = auto()  # The player cannot name some of the discards.
    MISSING = auto()  # Some cards were pulled, and the player does not know which.
    SEEN = auto()  # Some cards are missing, and others are known not to be among them.
    UNKNOWN = auto()  # Some cards were added, and the player does not know what they are.


@dataclass(frozen=True)
class Deck:
    """How many of each card a deck may hold, with the GM's rulings for it.

    `missing` of those cards were pulled, and the player does not know which. The candidates are
    the cards not `seen`, and each set of them is as likely as the next. Equal knowledge makes an
    equal `Deck`: once the missing cards are certain, they are simply removed.

    `unknown` is the opposite case: a count showed that many cards beyond those in `counts`, and
    the player has yet to see them.
    """

    counts: tuple[int, ...] = (1,) * 52 + (0,)
    jokers: Jokers | None = None
    ace_low: bool = True
    missing: int = 0
    seen: tuple[int, ...] = NO_CARDS  # a count for each card
    tablebase: Path | None = None  # the folder of one that may answer for this deck
    unknown: int = 0

    def __post_init__(self) -> None:
        if self.missing or self.seen != NO_CARDS:
            self._settle()
        if self.real_size < STACK_SIZE:
            message = f"A deck needs at least {STACK_SIZE} cards; this one has {self.real_size}."
            raise InputError("deck-too-small", "deck", message)
        check_size(self.size + whole_number(self.unknown, "unknown"), "deck")
        if self.jokers not in (None, "blank", "wild"):
            message = f"Jokers are blank or wild, not {quote(self.jokers)}."
            raise InputError("bad-jokers", "jokers", message)
        if self.counts[JOKER] and not self.jokers:
            raise jokers_unruled()
        if not isinstance(self.ace_low, bool):
            message = f"ace_low is true or false, not {quote(self.ace_low)}."
            raise InputError("bad-ace-low", "ace_low", message)

    def _settle(self) -> None:
        candidates, missing = self.candidates, whole_number(self.missing, "missing")
        if min(candidates) < 0:
            raise not_held(CARDS[candidates.index(min(candidates))], self.counts, "seen")
        if missing > sum(candidates):
            raise too_many_missing(missing, sum(candidates))
        if missing in (0, sum(candidates)) or max(candidates) == sum(candidates):
            counts = (n - min(missing, k) for n, k in zip(self.counts, candidates, strict=True))
            vars(self).update(counts=tuple(counts), missing=0, seen=NO_CARDS)

    @cached_property
    def size(self) -> int:
        """The number of cards in `counts`. It includes the missing ones, and no unknown one."""
        return sum(self.counts)

    @property
    def real_size(self) -> int:
        """What a count of the deck would give."""
        return self.size - self.missing + self.unknown

    @property
    def candidates(self) -> tuple[int, ...]:
        """For each card, the copies that could be among the missing."""
        return tuple(map(operator.sub, self.counts, self.seen))

    @property
    def uneven(self) -> bool:
        """Whether some cards are likelier than others to be there."""
        return self.seen != NO_CARDS

    @cached_property
    def twists(self) -> Twist:
        twists = Twist.MISSING if self.missing else Twist.NONE
        twists |= Twist.SEEN if self.uneven else Twist.NONE
        return twists | (Twist.UNKNOWN if self.unknown else Twist.NONE)

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        """Every card, in card order."""
        return spread(self.counts)

    @property
    def pools(self) -> int:
        """The most Pools that an attempt can last."""
        return (self.real_size - STACK_SIZE) // POOL_SIZE

    @property
    def is_standard(self) -> bool:
        return self.counts == STANDARD.counts and self.ace_low and not self.twists

    def goal(self, target: Target) -> Goal:
        return Goal(int(target), self.jokers == "wild" and self.counts[JOKER] > 0, self.ace_low)

    def changed(self, add: Cards = "", remove: Cards = "") -> "Deck":
        counts = change(self.counts, add, remove)
        return replace(self, counts=counts, seen=tuple(map(min, self.seen, counts)))

    def having_dealt(self, cards: Iterable[int]) -> "Deck":
        """The deck once these cards, from one shuffle, count as seen."""
        return replace(self, seen=tuple(map(max, self.seen, tally(cards))))

    def identifying(self, cards: Sequence[int]) -> "Deck":
        """The deck once these cards have turned out to be among its unknown ones."""
        added = tuple(tally(cards))
        return replace(
            self,
            counts=tuple(map(operator.add, self.counts, added)),
            seen=tuple(map(operator.add, self.seen, added)) if self.missing else self.seen,
            unknown=self.unknown - len(cards),
        )

    def check_identified(self, purpose: str) -> None:
        """Refuse a deck with unknown cards. `purpose` is what needs them, such as "a sheet"."""
        if self.unknown:
            message = (
                f"This deck was counted at {self.real_size} cards but names only "
                f"{self.real_size - self.unknown}, and {purpose} needs them all. Name the others "
                'with --add, or take the "count" line out of its file.'
            )
            raise InputError("unknown-cards", "deck", message)


def jokers_unruled() -> InputError:
    message = "Say what a joker is: --jokers blank (no rank, no suit) or --jokers wild (any card)."
    return InputError("jokers-unruled", "jokers", message)


def not_held(card: Card, counts: Sequence[int], field: str) -> InputError:
    """The error for one more of a card than the deck holds."""
    fault = (
        f"{card} appears {held + 1} times, but the deck has {held}. If it really has another"
        if (held := counts[card])
        else f"{card} is not in the deck. If it really is"
    )
    return InputError("card-not-in-deck", field, f"{fault}, use --add {card}.")


def too_many_missing(missing: int, candidates: int) -> InputError:
    message = (
        f"Too many cards are missing: {missing}, of only {candidates} that have not been seen."
    )
    return InputError("too-many-missing", "missing", message)


def _named_and_whole(cards: Cards, field: str) -> tuple[list[int], set[Card]]:
    """The counts of the cards that a list names, and the cards of its whole ranks and suits."""
    found = list(items(cards, field))
    whole = {card for item in found if item.family for card in item.cards}
    return tally(card for item in found if not item.family for card in item.cards), whole


def count_cards(cards: Cards, field: str = "deck") -> tuple[int, ...]:
    """The counts of a list that may use presets, whole ranks and suits, and `2x`."""
    return tuple(tally(card for item in items(cards, field) for card in item.cards))


def count_held(counts: Sequence[int], cards: Cards, field: str) -> tuple[int, ...]:
    """The counts of a list of a deck's own cards. A rank or suit is all that it holds of them."""
    named, whole = _named_and_whole(cards, field)
    for card in CARDS:
        if named[card] > counts[card]:
            raise not_held(card, counts, field)
    return tuple(counts[card] if card in whole else named[card] for card in CARDS)


def change(counts: Iterable[int], add: Cards = "", remove: Cards = "") -> tuple[int, ...]:
    """`counts` with cards added and removed. A rank or suit that is removed goes entirely."""
    pulled, cleared = _named_and_whole(remove, "remove")
    before, added = list(counts), count_cards(add, "add")
    after = []
    for card in range(KINDS):
        if pulled[card] > (held := before[card] + added[card]):
            asked = f"{pulled[card]} of {CARDS[card]}" if pulled[card] > 1 else CARDS[card]
            message = f"Cannot remove {asked}: the deck has {held or 'none'}."
            raise InputError("card-not-in-deck", "remove", message)
        left = before[card] - pulled[card]
        after.append(added[card] + (min(0, left) if card in cleared else left))
    return tuple(after)


STANDARD = Deck()
