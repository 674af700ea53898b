"""A position: everything that a player knows when a Pool lies on the table.

That is the deck, the target, the Stack, the Pool and the discards so far. A card that is in none of
the last three is *unseen*. A `Position` checks itself when it is made, so any that exists is legal.
This module also reads a swap as people write it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, NamedTuple, Protocol

from stackpool.solver.cards import CARDS, JOKER, Card, Cards, parse_cards, spread, surplus, tally
from stackpool.solver.deck import Deck, Twist, jokers_unruled, not_held, too_many_missing
from stackpool.solver.deck_options import DeckSource, make_deck
from stackpool.solver.errors import InputError, whole_number
from stackpool.solver.rules import POOL_SIZE, STACK_SIZE, Goal, wins
from stackpool.solver.targets import Target, parse_target
from stackpool.solver.wording import counted

_TAKE = re.compile(r"\b(?:take|took)\b", re.IGNORECASE)
_GIVE = re.compile(r"\b(?:give|gave|discard|drop)\b", re.IGNORECASE)
_FILLER = re.compile(r"\b(?:swap|up|the|for|and|with|to)\b|[-=>:.→]", re.IGNORECASE)
_LOTS = {2: "twos", 3: "threes", 4: "fours", 5: "fives", 6: "sixes", 7: "sevens"}
_PASS = re.compile(r"\W*(?:i\s+)?pass(?:ed)?\W*", re.IGNORECASE)


class Swap(NamedTuple):
    """The card given up and the card taken. A pass has neither."""

    discard: Card | None
    take: Card | None


PASS = Swap(None, None)


class _HoldsSwap(Protocol):
    @property
    def swap(self) -> Swap: ...


SwapSource = Cards | Swap | _HoldsSwap


@dataclass(frozen=True)
class Position:
    """A legal position. Making one that is not raises InputError.

    `forgotten` is the number of discards that the player cannot name. Those cards still count as
    unseen, but they shorten the game.
    """

    deck: Deck
    target: Target
    stack: tuple[Card, ...]
    pool: tuple[Card, ...]
    discards: tuple[Card, ...] = ()
    forgotten: int = 0
    unseen: tuple[int, ...] = field(init=False, repr=False, compare=False)  # Counts, by card.

    def __post_init__(self) -> None:
        check_dealt(self.stack, "stack")
        check_dealt(self.pool, "pool", self.deck.size_of_pool(self.pool_number))
        check_discards(self.deck, len(self.discards), self.forgotten)
        unseen = unseen_after(self.deck, stack=self.stack, pool=self.pool, discards=self.discards)
        object.__setattr__(self, "unseen", unseen)
        if self.deck.missing and self.deck.missing > sum(self.candidates):
            raise too_many_missing(self.deck.missing, sum(self.candidates))

    @classmethod
    def parse(
        cls,
        deck: DeckSource,
        target: str | int,
        stack: Cards,
        pool: Cards,
        discards: Cards = "",
        forgotten: int = 0,
    ) -> "Position":
        """A position from a user's words for each of its parts."""
        deck, target = make_deck(deck), parse_target(target)
        dealt = (
            parse_cards(stack, "stack"),
            parse_cards(pool, "pool"),
            parse_cards(discards or "", "discards"),
        )
        if deck.unknown:
            # A card that the deck's list cannot supply must be one of its unknown ones.
            surprises = spread(surplus(tally(chain(*dealt)), deck.counts))
            deck = deck.identifying(surprises[: deck.unknown])
        return cls(deck, target, *dealt, whole_number(forgotten, "forgotten")).settled()

    def settled(self) -> "Position":
        """This position, on a fully known deck if the cards dealt show which ones are missing."""
        if not self.deck.missing:
            return self
        deck = self.deck.having_dealt(self.stack + self.pool + self.discards)
        return self if deck.missing else replace(self, deck=deck)

    @property
    def candidates(self) -> tuple[int, ...]:
        """For each card, the unseen copies that could be among the deck's missing ones."""
        return tuple(map(min, self.unseen, self.deck.candidates))

    @property
    def goal(self) -> Goal:
        return self.deck.goal(self.target)

    @property
    def pool_number(self) -> int:
        """Which Pool is on the table, counting from 1."""
        return 1 + (len(self.discards) + self.forgotten) // self.deck.rules.pool_size

    @property
    def pools_left(self) -> int:
        """The most Pools that can follow this one."""
        return self.deck.pools - self.pool_number

    @property
    def won(self) -> bool:
        return wins(self.goal, self.stack)

    @property
    def swaps(self) -> list[Swap]:
        """Every different swap in card order, and then the pass if the rules allow one."""
        takes = sorted(set(self.pool))
        swaps = [Swap(discard, take) for discard in sorted(set(self.stack)) for take in takes]
        return [*swaps, PASS] if self.deck.rules.may_pass else swaps

    def move(self, swap: Swap) -> int:
        """A swap as a number, which is called a *move*.

        With n cards in the Pool, it is n × the discard's place in the Stack + the take's place in
        the Pool, and the pass is 5 × n. Raises InputError if the swap is not legal.
        """
        if swap == PASS:
            if not self.deck.rules.may_pass:
                message = "There is no passing, unless the house rules allow it (--may-pass)."
                raise InputError("illegal-swap", "swap", message)
            return STACK_SIZE * len(self.pool)
        for card, cards, name in zip(swap, (self.stack, self.pool), ("Stack", "Pool"), strict=True):
            if card not in cards:
                raise InputError("illegal-swap", "swap", f"{card} is not in the {name}.")
        return len(self.pool) * self.stack.index(swap[0]) + self.pool.index(swap[1])

    def swap_of(self, move: int) -> Swap:
        """The swap that a legal move stands for."""
        give, take = divmod(move, len(self.pool))
        return PASS if give == STACK_SIZE else Swap(self.stack[give], self.pool[take])

    def after(self, swap: Swap) -> tuple[tuple[Card, ...], tuple[Card, ...]]:
        """The new Stack, and the cards that the swap discards, the one given up last."""
        give, take = divmod(self.move(swap), len(self.pool))
        if swap == PASS:
            return self.stack, self.pool
        stack = (*self.stack[:give], self.pool[take], *self.stack[give + 1 :])
        return stack, (*self.pool[:take], *self.pool[take + 1 :], self.stack[give])


def read_swap(text: str, position: Position) -> Swap:
    """The swap that `text` names. Raises InputError unless it is legal in `position`.

    The text is two cards, or words such as "give up the 9c, take the 3h". With verbs, the cards are
    reversed if it starts with "take". Without, they are read in the order that better fits the
    Stack and the Pool. A pass is the word "pass".
    """
    if _PASS.fullmatch(text):
        position.move(PASS)  # This raises if there is no passing.
        return PASS
    text = _FILLER.sub(" ", text).strip()
    bare, verbs = re.subn(f"{_TAKE.pattern}|{_GIVE.pattern}", " ", text, flags=re.IGNORECASE)
    cards = _two(parse_cards(bare, "swap"))
    swap, reverse = Swap(*cards), Swap(cards[1], cards[0])

    def fit(swap: Swap) -> int:
        return (swap.discard in position.stack) + (swap.take in position.pool)

    if _TAKE.match(text) if verbs else fit(reverse) > fit(swap):
        swap = reverse
    position.move(swap)  # This raises if the swap is not legal.
    return swap


def swap_text(swap: Swap) -> str:
    return "pass" if swap == PASS else f"give up {swap.discard}, take {swap.take}"


def parse_swap(swap: SwapSource, position: Position) -> Swap:
    """A legal swap from words, from a pair (discard, take), or from one of a hint's swaps."""
    if isinstance(swap, str):
        return read_swap(swap, position)
    pair: Any = getattr(swap, "swap", swap)
    passes = isinstance(pair, tuple | list) and tuple(pair) == PASS
    found = PASS if passes else Swap(*_two(parse_cards(pair, "swap")))
    position.move(found)
    return found


def _two(cards: tuple[Card, ...]) -> tuple[Card, ...]:
    if len(cards) != 2:
        message = f"A swap is 2 cards, one given up and one taken, but you gave {len(cards)}."
        raise InputError("bad-count", "swap", message)
    return cards


def check_discards(deck: Deck, named: int, forgotten: int) -> None:
    """Raise InputError for a number of discards that no Pool could follow."""
    size = deck.rules.pool_size
    if (gone := named + forgotten) % size:
        more = f" and {forgotten} forgotten" if forgotten else ""
        message = (
            f"Discards come in {_LOTS[size]}, but you gave {named}{more}. "
            "Count any that you cannot name with --forgotten."
        )
        raise InputError("bad-count", "discards", message)
    if gone > (most := size * (deck.pools - 1)):
        allowed = f"at most {counted(most, 'discard')} before a Pool, not {gone}"
        game = f"A deck of {deck.real_size} cards"
        if Twist.MAX_POOLS in deck.twists:
            game = f"A game of at most {counted(deck.pools, 'Pool')}"
        message = f"{game} allows {allowed if deck.pools else 'no Pool'}."
        raise InputError("bad-count", "forgotten", message)


def check_dealt(cards: Sequence[Card], name: str, size: int = STACK_SIZE) -> None:
    """Raise InputError unless there are `size` cards. `name` is "stack" or "pool"."""
    if len(cards) != size:
        which = "A" if size == POOL_SIZE else "Under these house rules, this"
        message = (
            f"{which} {name.capitalize()} is {counted(size, 'card')}, but you gave {len(cards)}."
        )
        raise InputError("bad-count", name, message)


def unseen_after(deck: Deck, **seen: Sequence[Card]) -> tuple[int, ...]:
    """The deck's counts less the cards `seen`.

    Raises InputError for a card that the deck cannot supply. The error's field is the keyword under
    which that card was passed.
    """
    unseen = list(deck.counts)
    for name, cards in seen.items():
        for card in cards:
            unseen[card] -= 1
            if unseen[card] < 0:
                raise _not_in_deck(deck, CARDS[card], name)
    return tuple(unseen)


def _not_in_deck(deck: Deck, card: Card, name: str) -> InputError:
    if card == JOKER and not deck.jokers:
        error = jokers_unruled()
        return InputError(error.code, error.field, f"{error} Add it to the deck with --add Jk.")
    return not_held(card, deck.counts, name)
