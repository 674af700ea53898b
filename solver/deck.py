"""A deck as a player knows it, and adding and removing cards.

A deck is kept as *counts*: for each of the 53 kinds of card, in card order, the number of copies.
"""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Flag, auto
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from stackpool.solver.cards import CARDS, JOKER, KINDS, Card, Cards, spread, tally
from stackpool.solver.errors import InputError, quote, whole_number
from stackpool.solver.rules import POOL_SIZE, STACK_SIZE, WRITTEN, Goal, Rules
from stackpool.solver.shorthand import check_size, items
from stackpool.solver.targets import Target
from stackpool.solver.wording import listed, sentence

Jokers = Literal["blank", "wild"]
NO_CARDS = (0,) * KINDS


class Twist(Flag):
    """A way in which a question goes beyond the plain game, where every card is accounted for and
    the written rules hold.

    Each method lists the twists that it supports, and is never asked a question that has another.
    """

    NONE = 0
    FORGOTTEN = auto()  # The player cannot name some of the discards.
    MISSING = auto()  # Some cards were pulled, and the player does not know which.
    SEEN = auto()  # Some cards are missing, and others are known not to be among them.
    UNKNOWN = auto()  # Some cards were added, and the player does not know what they are.
    # These are the house rules. One that can make no difference on a deck is no twist there.
    POOL_SIZE = auto()
    MAX_POOLS = auto()
    MAY_PASS = auto()
    SHORT_LAST_POOL = auto()
    OR_BETTER = auto()
    WRAPAROUND = auto()


@dataclass(frozen=True)
class Deck:
    """How many of each card a deck may hold, with the GM's rulings and house rules for it.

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
    # For each card, the copies that have been seen, and so cannot be missing.
    seen: tuple[int, ...] = NO_CARDS
    tablebase: Path | None = None  # The folder of a tablebase that may answer for this deck.
    unknown: int = 0
    rules: Rules = WRITTEN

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
        if self.rules.wraparound and not self.ace_low:
            message = "Wraparound makes A-2-3-4-5 a straight, so it cannot go with no low ace."
            raise InputError("conflicting-rules", "wraparound", message)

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
        rules, undealt = self.rules, self.real_size - STACK_SIZE - sum(self.pool_sizes)
        holding = {
            Twist.MISSING: self.missing,
            Twist.SEEN: self.uneven,
            Twist.UNKNOWN: self.unknown,
            Twist.POOL_SIZE: rules.pool_size != POOL_SIZE,
            Twist.MAX_POOLS: undealt >= (1 if rules.short_last_pool else rules.pool_size),
            Twist.MAY_PASS: rules.may_pass,
            Twist.SHORT_LAST_POOL: self.last_pool_size < rules.pool_size,
            Twist.OR_BETTER: rules.or_better,
            Twist.WRAPAROUND: rules.wraparound,
        }
        return Twist(sum(twist.value for twist, holds in holding.items() if holds))

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        """Every card, in card order."""
        return spread(self.counts)

    @cached_property
    def pool_sizes(self) -> tuple[int, ...]:
        """The size of each Pool of an attempt that runs to its end."""
        return self.rules.pool_sizes(self.real_size - STACK_SIZE)

    @cached_property
    def pools(self) -> int:
        """The most Pools that an attempt can last."""
        return len(self.pool_sizes)

    @property
    def last_pool_size(self) -> int:
        return self.size_of_pool(self.pools)

    def size_of_pool(self, number: int) -> int:
        """The cards in a Pool, counting from Pool 1. One that is never dealt has the usual size."""
        return self.pool_sizes[number - 1] if 1 <= number <= self.pools else self.rules.pool_size

    def pools_in(self, discards: int) -> int:
        """The number of Pools that leave this many discards. Each leaves one for each card."""
        return -(-discards // self.rules.pool_size)

    @property
    def is_standard(self) -> bool:
        """Whether it is the 52 cards, all known, under the written rules."""
        usual = self.counts == STANDARD.counts and self.ace_low and self.rules == WRITTEN
        return usual and not self.twists

    def goal(self, target: Target) -> Goal:
        wild = self.jokers == "wild" and self.counts[JOKER] > 0
        return Goal(int(target), wild, self.ace_low, self.rules.or_better, self.rules.wraparound)

    def under(self, **rules: Any) -> "Deck":
        """The same cards with these house rules changed, as in `deck.under(max_pools=4)`."""
        return replace(self, rules=replace(self.rules, **rules))

    def check_rules(self, purpose: str, allow: Sequence[str] = ("max_pools",)) -> None:
        """Refuse house rules other than those in `allow`. `purpose` is such as "The sheet"."""
        refused = {name: value for name, value in self.rules.changes.items() if name not in allow}
        if refused:
            rules = Rules(**refused)
            named = f"{listed(rules.words)} ({' '.join(rules.flags)})"
            which = "this house rule" if len(refused) == 1 else "these house rules"
            message = sentence(f"{purpose} cannot follow {which}: {named}")
            raise InputError("unsupported-rule", next(iter(refused)), message)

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
