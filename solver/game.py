"""One attempt: dealt from a shuffle that the program holds, or followed at a real table."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from stackpool.solver.cards import Card, Cards, parse_cards, spell, spread, tally
from stackpool.solver.deck import Deck
from stackpool.solver.deck_options import DeckNotes, DeckSource, make_deck
from stackpool.solver.errors import InputError, whole_number
from stackpool.solver.files import write_whole
from stackpool.solver.position import (
    Position,
    Swap,
    SwapSource,
    check_discards,
    check_five,
    parse_swap,
    unseen_after,
)
from stackpool.solver.rules import POOL_SIZE, STACK_SIZE, wins
from stackpool.solver.targets import Target, parse_target
from stackpool.solver.wording import counted

MOST_SEED = 2**63 - 1


class Deal(NamedTuple):
    number: int  # 0 for the Stack, then each Pool's
    cards: tuple[Card, ...]

    @property
    def name(self) -> str:
        return f"Pool {self.number}" if self.number else "the Stack"


Step = Deal | Swap | DeckNotes  # notes are a correction: the deck as it is known from then on


@dataclass(frozen=True)
class Game:
    """An attempt at one moment. Each step returns the next moment and leaves this one as it is.

    Start one with `from_seed`, `from_order`, `from_table` or `load`.
    """

    deck: Deck
    target: Target
    notes: DeckNotes = field(repr=False)  # `deck`, with what has no bearing on the odds yet
    order: tuple[Card, ...] = field(default=(), repr=False)  # empty at a real table
    seed: int | None = field(default=None, compare=False)
    stack: tuple[Card, ...] = ()
    pool: tuple[Card, ...] = ()  # only while it waits for its swap
    discards: tuple[Card, ...] = ()
    forgotten: int = 0
    step: Step | None = field(default=None, repr=False)  # what led here
    before: "Game | None" = field(default=None, repr=False)
    comments: tuple[str, ...] = field(default=(), repr=False)  # on that step, in a saved game

    @classmethod
    def from_table(
        cls, deck: DeckSource, target: str | int, discards: Cards = "", forgotten: int = 0
    ) -> "Game":
        """A game with a real deck, waiting for its Stack. With discards, it is joined midway."""
        notes = DeckNotes.of(deck)
        deck = deck if isinstance(deck, Deck) else notes.deck()
        gone = parse_cards(discards or "", "discards")
        forgotten = whole_number(forgotten, "forgotten")
        if gone or forgotten:
            check_discards(deck, len(gone), forgotten)
            unseen_after(deck, discards=gone)
        return cls(deck, parse_target(target), notes, discards=gone, forgotten=forgotten)

    @classmethod
    def from_order(cls, deck: DeckSource, target: str | int, order: Cards) -> "Game":
        cards = parse_cards(order, "order")
        return cls.from_table(make_deck(deck), target).arranged(cards).dealt_on()

    @classmethod
    def from_seed(cls, deck: DeckSource, target: str | int, seed: int) -> "Game":
        return cls.from_table(make_deck(deck), target).shuffled(seed).dealt_on()

    @classmethod
    def load(cls, path: str | Path, tablebase: str | Path | None = None) -> "Game":
        from stackpool.solver.game_file import read_game

        return read_game(Path(path), tablebase)

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        """Write a saved game. Only this same game, at another moment, is replaced unasked."""
        from stackpool.solver.game_file import game_text, holds_another

        if not overwrite and holds_another(Path(path), self):
            message = f"{path} holds something else. Choose another name, or pass overwrite=True."
            raise InputError("file-exists", "path", message)
        write_whole(Path(path), game_text(self))

    @property
    def moments(self) -> list["Game"]:
        """From the start to now."""
        moments = [self]
        while earlier := moments[-1].before:
            moments.append(earlier)
        return moments[::-1]

    @property
    def dealt(self) -> tuple[Card, ...]:
        """The cards that the player has seen in this game, and can name."""
        return self.stack + self.pool + self.discards

    @property
    def pools_dealt(self) -> int:
        """The Pools whose swap has been made."""
        return (len(self.discards) + self.forgotten) // POOL_SIZE

    @cached_property
    def won(self) -> bool:
        return bool(self.stack) and wins(self.deck.goal(self.target), self.stack)

    @property
    def over(self) -> bool:
        return self.won or (bool(self.stack) and self.pools_dealt >= self.deck.pools)

    @property
    def choosing(self) -> bool:
        """Whether a Pool waits for its swap."""
        return bool(self.pool) and not self.over

    @cached_property
    def position(self) -> Position:
        """The choice that the player faces."""
        self._check_open()
        if not self.pool:
            raise _out_of_turn("A swap needs a Pool first.")
        cards = self.stack, self.pool, self.discards
        return Position(self.deck, self.target, *cards, self.forgotten).settled()

    @property
    def learned(self) -> DeckNotes:
        """What the next game with this deck can start from."""
        return self.notes.learn(self.dealt)

    @property
    def deck_in_doubt(self) -> bool:
        """Whether the deck has proved wrong or is being learned, and may hold more surprises."""
        notes, first = self.notes, self.moments[0].notes
        corrected = (notes.counts, notes.missing) != (first.counts, first.missing)
        learning = notes.count is not None or (any(notes.seen) and not notes.missing)
        return (corrected or learning) and not self.learned.complete

    def surprises(self, cards: Cards) -> list[str]:
        """Why the deck, as it is known, could not deal these cards next. Empty if it could."""
        cards = parse_cards(cards)
        strangers = dict.fromkeys(self.strangers(cards))
        known = sum(map(max, self.deck.seen, tally((*self.dealt, *cards))))
        if self.deck.missing:
            known = max(known, len(self.dealt) + self.forgotten + len(cards))
        if not strangers and known > self.deck.real_size:
            return [f"That makes {known} cards seen, in a deck of {self.deck.real_size}."]
        return [self._why_strange(card) for card in strangers]

    def strangers(self, cards: Sequence[Card]) -> tuple[Card, ...]:
        """Those of `cards` that the rest of the deck cannot supply."""
        return tuple((Counter((*self.dealt, *cards)) - Counter(self.deck.cards)).elements())

    def deal(self, cards: Cards) -> "Game":
        """The game once the Stack, or the next Pool, is laid."""
        self._check_open()
        if self.pool:
            raise _out_of_turn(f"Pool {self.pools_dealt + 1} has no swap, and there is no passing.")
        laid = parse_cards(cards)
        check_five(laid, "pool" if self.stack else "stack")
        if self.order and sorted(laid) != sorted((due := self._due()).cards):
            dealer = "The order" if self.seed is None else f"Seed {self.seed}"
            message = f"{dealer} deals {spell(due.cards)} as {due.name}, not {spell(laid)}."
            raise InputError("wrong-deal", "cards", message)
        if surprises := self.surprises(laid):
            raise InputError("card-not-in-deck", "cards", surprises[0])
        return self._laid(laid)

    def play(self, swap: SwapSource) -> "Game":
        """The game after a swap. Unless it is at a real table, the next Pool is dealt too."""
        return self.swapped(parse_swap(swap, self.position)).dealt_on()

    def undo(self) -> "Game":
        """The game before its last step or, unless it is at a real table, its last swap."""
        for moment in reversed(self.moments):
            if moment.before and (not self.order or isinstance(moment.step, Swap)):
                return moment.before
        raise InputError("nothing-to-undo", "game", "There is nothing to undo.")

    def correct(
        self,
        add: Cards = "",
        remove: Cards = "",
        jokers: str | None = None,
        ace_low: bool | None = None,
        missing: int | None = None,
        seen: Cards = "",
        count: int | None = None,
    ) -> "Game":
        """The game once the player learns more of the deck. `count` is its number of cards."""
        notes = self.notes.overruled(jokers, ace_low, missing).changed(add, remove, seen)
        return self.corrected(notes if count is None else notes.recounted(count))

    def end(self, left: Cards | int | None = None) -> "Game":
        """The game once the deck has run out. `left` is the cards left over, or their number."""
        if not self.stack:
            raise _out_of_turn("The deck cannot run out before the Stack is dealt.")
        laid = len(self.dealt) + self.forgotten
        if left is None:
            most = laid + POOL_SIZE - 1
            if self.won or self.deck.real_size <= most:
                return self
            return self.corrected(replace(self.notes.recounted(most), count=None))
        if isinstance(left, int):
            return self.correct(count=laid + whole_number(left, "left"))
        cards = parse_cards(left, "left")
        return self.corrected(self.notes.recounted(laid + len(cards)).learn(self.dealt + cards))

    def mend(self, wrong: str | Card, right: str | Card) -> "Game":
        """The same game, had `right` been typed where `wrong` was last dealt."""
        if len(cards := parse_cards((wrong, right))) != 2:
            raise InputError("bad-count", "cards", "Name the card typed, and then the real one.")
        typed, real = cards
        moments = self.moments
        holders = [moment for moment in moments if typed in moment._new_cards]
        if not holders:
            raise InputError("card-not-dealt", "cards", f"{typed} has not been dealt.")

        def laid(moment: Game) -> tuple[Card, ...]:
            cards = list(moment._new_cards)
            if moment is holders[-1]:
                cards[cards.index(typed)] = real
            return tuple(cards)

        now = replace(moments[0], discards=laid(moments[0]))
        unseen_after(now.deck, discards=now.discards)
        for moment in moments[1:]:
            match moment.step:
                case Deal():
                    now = now.deal(laid(moment))
                case Swap(discard, take):
                    discard = discard if discard in now.stack else real
                    now = now.swapped(Swap(discard, take if take in now.pool else real))
                case DeckNotes() as notes:
                    now = now.corrected(notes)
            now = replace(now, comments=moment.comments)
        return now

    # The single steps below are for the saved game and the companion.

    def shuffled(self, seed: int) -> "Game":
        seed = whole_number(abs(seed) if isinstance(seed, int) else seed, "seed")
        # `random()` is the one stream that Python promises never to change.
        draw, deck = random.Random(seed).random, self.deck
        deck.check_identified("a practice game")
        cards = list(deck.cards)
        if deck.missing:
            for card in sorted(spread(deck.candidates), key=lambda _: draw())[: deck.missing]:
                cards.remove(card)
        order = tuple(sorted(cards, key=lambda _: draw()))
        return replace(self, order=order, seed=seed if seed <= MOST_SEED else None)

    def arranged(self, order: tuple[Card, ...]) -> "Game":
        limits = zip(self.deck.seen, tally(order), self.deck.counts, strict=True)
        if len(order) != self.deck.real_size or not all(a <= n <= b for a, n, b in limits):
            raise InputError("bad-order", "order", "The order must list each card of the deck.")
        return replace(self, order=order)

    def dealt_on(self) -> "Game":
        """The game at its next choice, if the program holds the cards."""
        game = self
        while game.order and not (game.pool or game.over):
            game = game._laid(game._due().cards)
        return game

    def swapped(self, swap: Swap) -> "Game":
        stack, discarded = self.position.after(swap)
        return self._after(swap, stack=stack, pool=(), discards=self.discards + discarded)

    def corrected(self, notes: DeckNotes) -> "Game":
        if notes == self.notes:
            return self
        if self.order:
            raise _out_of_turn("The deck of a practice game cannot change once it is dealt.")
        now = self._after(notes) if self.stack else self
        now = replace(now, deck=notes.deck(self.deck.tablebase), notes=notes)
        if absent := now.strangers(()):
            message = f"Cannot remove {absent[0]}: it has already been dealt."
            raise InputError("card-was-dealt", "remove", message)
        if (laid := len(self.dealt) + self.forgotten) > now.deck.real_size or now.surprises(()):
            known = max(laid, sum(now.learned.seen))
            message = f"The deck cannot have only {now.deck.real_size} cards: {known} are known."
            raise InputError("bad-count", "missing", message)
        return now

    def making_room(self, cards: Sequence[Card]) -> DeckNotes:
        """The least change to the notes that lets these cards be dealt."""
        notes = self.notes.learn((*self.dealt, *cards))
        if (short := len(self.dealt) + self.forgotten + len(cards) - notes.real_size) > 0:
            notes = replace(notes, missing=max(0, notes.missing - short), count=None)
        return replace(notes, seen=tuple(map(min, notes.seen, self.notes.seen)))

    @property
    def _new_cards(self) -> tuple[Card, ...]:
        if isinstance(self.step, Deal):
            return self.step.cards
        return () if self.before else self.discards

    def _due(self) -> Deal:
        size = POOL_SIZE if self.stack else STACK_SIZE
        return self._as_deal(self.order[len(self.dealt) :][:size])

    def _as_deal(self, cards: tuple[Card, ...]) -> Deal:
        return Deal(self.pools_dealt + 1 if self.stack else 0, cards)

    def _laid(self, cards: tuple[Card, ...]) -> "Game":
        return self._after(self._as_deal(cards), **{"pool" if self.stack else "stack": cards})

    def _after(self, step: Step, **cards: Any) -> "Game":
        return replace(self, step=step, before=self, comments=(), **cards)

    def _why_strange(self, card: Card) -> str:
        held = self.deck.counts[card]
        if not held:
            return f"{card} is not in the deck."
        holders = (moment.step for moment in self.moments if card in moment._new_cards)
        where = " and ".join(s.name if isinstance(s, Deal) else "the discards" for s in holders)
        fault = f"was already dealt in {where}" if where else "is repeated"
        return f"{card} {fault}, and the deck has only {held}."

    def _check_open(self) -> None:
        if self.over:
            pools = f"a deck of {self.deck.real_size} cards has {counted(self.deck.pools, 'Pool')}"
            cause = f"{spell(self.stack)} is {self.target.phrase}" if self.won else pools
            raise InputError("game-over", "swap", f"The game is over: {cause}.")


def _out_of_turn(message: str) -> InputError:
    return InputError("out-of-turn", "game", message)
