"""A game at one moment, and the single steps that lead from one moment to the next.

A moment never changes. Each step returns a new one, which points back at the moment before, so a
game is also its own history. Users meet this class as `Game`, in game.py, which adds whole actions
such as undoing, mending and saving.
"""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from stackpool.solver.cards import (
    CARDS,
    JOKER,
    Card,
    Cards,
    parse_cards,
    spell,
    spread,
    surplus,
    tally,
)
from stackpool.solver.deck import Deck
from stackpool.solver.deck_options import DeckSource, knowledge_of
from stackpool.solver.errors import InputError, whole_number
from stackpool.solver.hand_words import made
from stackpool.solver.knowledge import Entry, Knowledge
from stackpool.solver.position import Position, Swap, check_dealt, check_discards, unseen_after
from stackpool.solver.rules import STACK_SIZE, wins
from stackpool.solver.targets import Target, parse_target
from stackpool.solver.wording import counted

MOST_SEED = 2**63 - 1


class Deal(NamedTuple):
    """The Stack or a Pool was laid on the table."""

    number: int  # 0 for the Stack, then each Pool's
    cards: tuple[Card, ...]
    surprise: bool = False  # Whether the player vouched for cards that the deck should not hold.

    @property
    def name(self) -> str:
        return f"Pool {self.number}" if self.number else "the Stack"


@dataclass(frozen=True)
class Correction:
    """The player learned something about the deck."""

    entries: tuple[Entry, ...]


@dataclass(frozen=True)
class Recall:
    """The player remembered some discards that they had forgotten."""

    cards: tuple[Card, ...]


# A step that is a `Knowledge` is not the player's doing: the game took up what its deck file says.
Step = Deal | Swap | Correction | Recall | Knowledge


class Link(NamedTuple):
    """The deck file that learns from a game, and the name that marks the game's lines in it."""

    path: Path
    name: str


@dataclass(frozen=True)
class Moment:
    """The table, what is known of the deck, and how the game came to stand so."""

    deck: Deck
    target: Target
    # What `deck` is made from. The cards of this game are left out unless one was a surprise.
    known: Knowledge = field(repr=False)
    # The shuffle. It is empty at a real table.
    order: tuple[Card, ...] = field(default=(), repr=False)
    seed: int | None = field(default=None, compare=False)
    stack: tuple[Card, ...] = ()
    pool: tuple[Card, ...] = ()  # It is empty unless a Pool waits for its swap.
    discards: tuple[Card, ...] = ()
    forgotten: int = 0
    link: Link | None = field(default=None, repr=False)
    player: str = field(default="", repr=False)  # The name of whoever plays, if it was given.
    step: Step | None = field(default=None, repr=False)  # The step that led here.
    before: Self | None = field(default=None, repr=False)
    # What a saved game notes about that step.
    comments: tuple[str, ...] = field(default=(), repr=False)

    @classmethod
    def from_table(
        cls, deck: DeckSource, target: str | int, discards: Cards = "", forgotten: int = 0
    ) -> Self:
        """A game with a real deck, waiting for its Stack. With discards, it is joined midway."""
        known = knowledge_of(deck).summarised()
        deck = deck if isinstance(deck, Deck) else known.deck()
        gone = parse_cards(discards or "", "discards")
        game = cls(
            deck, parse_target(target), known, forgotten=whole_number(forgotten, "forgotten")
        )
        if gone or forgotten:
            check_discards(deck, len(gone), forgotten)
        return game._discarding(gone)

    @property
    def moments(self) -> list[Self]:
        """Every moment, from the start to now."""
        moments = [self]
        while earlier := moments[-1].before:
            moments.append(earlier)
        return moments[::-1]

    @property
    def opening(self) -> Self:
        """The last moment before the Stack was dealt."""
        return next(moment for moment in reversed(self.moments) if not moment.stack)

    @property
    def dealt(self) -> tuple[Card, ...]:
        """The cards that the player has seen in this game, and can name."""
        return self.stack + self.pool + self.discards

    @property
    def new_cards(self) -> tuple[Card, ...]:
        """Those of `dealt` that the latest step named."""
        if isinstance(self.step, Deal | Recall):
            return self.step.cards
        return () if self.before else self.discards

    @property
    def pools_dealt(self) -> int:
        """The Pools whose swap or pass has been made."""
        return self.deck.pools_in(len(self.discards) + self.forgotten)

    @property
    def laid(self) -> int:
        """The number of cards that have left the deck, the forgotten discards included."""
        return len(self.dealt) + self.forgotten

    @property
    def size_due(self) -> int:
        """The number of cards that are to be laid next: the Stack's, or the next Pool's."""
        return self.deck.size_of_pool(self.pools_dealt + 1) if self.stack else STACK_SIZE

    @property
    def short_pool_laid(self) -> bool:
        """Whether a short last Pool has been laid, which proves that no card is left."""
        return bool(self.stack) and (self.laid - STACK_SIZE) % self.deck.rules.pool_size > 0

    @property
    def closed(self) -> bool:
        """Whether the game is over, and would be even if the deck proved to hold more cards."""
        at_limit = self.pools_dealt == self.deck.rules.max_pools
        return self.won or at_limit or (self.over and self.short_pool_laid)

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
            raise out_of_turn("A swap needs a Pool first.")
        cards = self.stack, self.pool, self.discards
        return Position(self.deck, self.target, *cards, self.forgotten).settled()

    @cached_property
    def learned(self) -> Knowledge:
        """What the next game with this deck can start from."""
        return self.known.seeing(self.dealt)

    @property
    def deck_in_doubt(self) -> bool:
        """Whether the deck has proved wrong or is being learned, and may hold more surprises."""
        known, first = self.known, self.opening.known
        corrected = (known.possible, known.missing) != (first.possible, first.missing)
        learning = known.count is not None or (any(known.seen) and not known.missing)
        doubted = corrected or learning or known.unchecked
        return doubted and not self.order and not self.learned.complete

    def strangers(self, cards: Sequence[Card]) -> tuple[Card, ...]:
        """Those of `cards` that the named cards of the deck cannot supply, after those dealt."""
        return tuple((Counter((*self.dealt, *cards)) - Counter(self.deck.cards)).elements())

    def surprises(self, cards: Cards) -> list[str]:
        """Why the deck, as it is known, could not deal these cards next. Empty if it could."""
        cards, deck = parse_cards(cards), self.deck
        strangers = self.strangers(cards)
        if len(strangers) > deck.unknown or (JOKER in strangers and not deck.jokers):
            return [self._why_strange(card) for card in dict.fromkeys(strangers)]
        seen = sum(map(max, deck.seen, tally((*self.dealt, *cards))))
        if deck.missing:
            seen = max(seen, self.laid + len(cards))
        too_many = f"That makes {seen} cards seen, in a deck of {deck.real_size}."
        return [too_many] if seen > deck.real_size else []

    def could_lay(self, size: int) -> bool:
        """Whether the next deal could have `size` cards, in this deck or in a larger one."""
        rules = self.deck.rules
        if self.stack and rules.short_last_pool:
            return (1 if self.over else self.size_due) <= size <= rules.pool_size
        return size == self.size_due

    def deal(self, cards: Cards, *, vouched: bool = False) -> Self:
        """The game once the Stack, or the next Pool, is laid.

        Cards that are `surprises` are refused unless the player has `vouched` for them. They then
        show that the deck is not what was thought, and they can reopen a game that had run out.
        """
        if self.closed or not vouched:
            self._check_open()
        if self.pool:
            lack = " or pass" if self.deck.rules.may_pass else ", and there is no passing"
            raise out_of_turn(f"Pool {self.pools_dealt + 1} has no swap{lack}.")
        laid = parse_cards(cards)
        surprises = self.surprises(laid)
        if not (vouched and surprises and self.could_lay(len(laid))):
            check_dealt(laid, "pool" if self.stack else "stack", self.size_due)
        if self.order and sorted(laid) != sorted(due := self._due()):
            dealer = "The order" if self.seed is None else f"Seed {self.seed}"
            name = self._as_deal(due).name
            message = f"{dealer} deals {spell(due)} as {name}, not {spell(laid)}."
            raise InputError("wrong-deal", "cards", message)
        if surprises and not vouched:
            raise InputError("card-not-in-deck", "cards", surprises[0])
        now = self._laid(laid, surprise=bool(surprises))
        if now.pool:
            now._check_open()
        return now

    def swapped(self, swap: Swap) -> Self:
        stack, discarded = self.position.after(swap)
        return self._after(swap, stack=stack, pool=(), discards=self.discards + discarded)

    def recalling(self, cards: Cards) -> Self:
        """The game once the player names some of the discards that they had forgotten."""
        named = parse_cards(cards, "discards")
        if not 0 < len(named) <= self.forgotten:
            forgotten = counted(self.forgotten, "forgotten discard")
            message = f"There are {forgotten} to name, but you gave {len(named)}."
            raise InputError("bad-count", "discards", message)
        return self._after(Recall(named), forgotten=self.forgotten - len(named))._discarding(named)

    def corrected(self, *entries: Entry) -> Self:
        """The game once these entries are added to the player's record of the deck."""
        # An entry means something else on a deck that is wholly known, which this game may show.
        known = (self.learned if self.learned.complete else self.known).after(*entries)
        if self.order and known != self.known:
            raise out_of_turn("The deck of a practice game cannot change once it is dealt.")
        # A deck file must hear of every entry, since it may know otherwise than this game does.
        if not entries or (known in (self.known, self.learned) and not self.link):
            return self
        lacking = surplus(tally(self.dealt), known.possible)
        if absent := [card for card in self.dealt if lacking[card]]:
            message = f"Cannot remove {absent[0]}: it has already been dealt."
            raise InputError("card-was-dealt", "remove", message)
        least = max(self.laid, sum(known.seeing(self.dealt).seen))
        if least > known.real_size:
            message = f"The deck cannot have only {known.real_size} cards: {least} are known."
            raise InputError("bad-count", "missing", message)
        self._check_pools_stand(known)
        if self.stack or self.link:
            return self._after(Correction(entries))._knowing(known)
        return self._knowing(known.summarised())

    def informed(self, known: Knowledge) -> Self:
        """The game once it takes up what its deck file now says, if that is news.

        It keeps its own house rules, since its Pools were dealt under them. And once a short last
        Pool has shown every card, no file can know the deck better.
        """
        if self.short_pool_laid:
            return self
        rules = self.deck.rules
        known = replace(
            known.seeing(self.dealt).summarised(),
            jokers=known.jokers or self.known.jokers,
            ace_low=known.ace_low or rules.wraparound,
            rules=rules,
        )
        return self if known == self.learned.summarised() else self._after(known)._knowing(known)

    def shuffled(self, seed: int) -> Self:
        """The same start, as a practice game. The seed also picks any missing or unknown cards."""
        seed = whole_number(abs(seed) if isinstance(seed, int) else seed, "seed")
        # `random()` is the one stream that Python promises never to change.
        draw, deck = random.Random(seed).random, self.deck
        cards = [*deck.cards, *(CARDS[int(draw() * JOKER)] for _ in range(deck.unknown))]
        if deck.missing:
            for card in sorted(spread(deck.candidates), key=lambda _: draw())[: deck.missing]:
                cards.remove(card)
        order = tuple(sorted(cards, key=lambda _: draw()))
        return replace(self, order=order, seed=seed if seed <= MOST_SEED else None)

    def arranged(self, order: tuple[Card, ...]) -> Self:
        """The same start, as a practice game that deals these cards."""
        deck, copies = self.deck, tally(order)
        lacks, extra = sum(surplus(deck.seen, copies)), sum(surplus(copies, deck.counts))
        if len(order) != deck.real_size or lacks or extra > deck.unknown:
            raise InputError("bad-order", "order", "The order must list each card of the deck.")
        return replace(self, order=order)

    def dealt_on(self) -> Self:
        """The game at its next choice, if the program holds the cards."""
        game = self
        while game.order and not (game.pool or game.over):
            game = game._laid(game._due())
        return game

    def _due(self) -> tuple[Card, ...]:
        return self.order[len(self.dealt) :][: self.size_due]

    def _as_deal(self, cards: tuple[Card, ...], surprise: bool = False) -> Deal:
        return Deal(self.pools_dealt + 1 if self.stack else 0, cards, surprise)

    def _laid(self, cards: tuple[Card, ...], surprise: bool = False) -> Self:
        row = "pool" if self.stack else "stack"
        now = self._after(self._as_deal(cards, surprise), **{row: cards})
        if not surprise and not (self.deck.unknown and self.strangers(cards)):
            return now
        known, laid = now.learned, now.laid
        if laid > known.real_size:  # Forgotten discards show the deck's size, but name no card.
            known = known.after(known.sized(laid))
        elif laid < known.real_size and now.short_pool_laid:
            # No card is left, so the surprise has taken the place of another.
            known = known.after(*known.running_out(laid)).seeing(now.dealt)
        return now._knowing(known)

    def _check_pools_stand(self, known: Knowledge) -> None:
        """Refuse a correction under which the Pools so far could not have been dealt."""
        rules, pools = known.rules, self.pools_dealt + bool(self.pool)
        if pools and rules.pool_size != self.deck.rules.pool_size:
            field, fault = "pool_size", f"Pool 1 had {self.deck.size_of_pool(1)} cards"
        elif rules.max_pools and rules.max_pools < pools:
            field, fault = "max_pools", f"{pools} Pools have been dealt"
        elif self.short_pool_laid and not rules.short_last_pool:
            field, fault = "short_last_pool", f"Pool {pools} was short"
        elif self.short_pool_laid and known.real_size != self.laid:
            field, fault = "count", f"Pool {pools} was short, so the deck has {self.laid} cards"
        else:
            return
        message = f"That does not fit this game: {fault}. If that was a typo, undo it first."
        raise InputError("conflicts-with-game", field, message)

    def _discarding(self, cards: tuple[Card, ...]) -> Self:
        """This moment with more named discards. Any strangers must be among the unknown cards."""
        now = replace(self, discards=self.discards + cards)
        if 0 < len(self.strangers(cards)) <= self.deck.unknown:
            now = now._knowing(now.learned)
        unseen_after(now.deck, discards=now.dealt)
        return now

    def _after(self, step: Step, **cards: Any) -> Self:
        return replace(self, step=step, before=self, comments=(), **cards)

    def _knowing(self, known: Knowledge) -> Self:
        return replace(self, known=known, deck=known.checked().deck(self.deck.tablebase))

    def _why_strange(self, card: Card) -> str:
        held = self.deck.counts[card]
        if not held:
            return f"{card} is not in the deck."
        holders = (moment.step for moment in self.moments if card in moment.new_cards)
        where = " and ".join(s.name if isinstance(s, Deal) else "the discards" for s in holders)
        fault = f"was already dealt in {where}" if where else "is repeated"
        return f"{card} {fault}, and the deck has only {held}."

    def _check_open(self) -> None:
        if not self.over:
            return
        deck, pools = self.deck, counted(self.deck.pools, "Pool")
        if self.won:
            cause = f"{spell(self.stack)} is {made(deck.goal(self.target), self.stack)}"
        elif deck.pools == deck.rules.max_pools:
            cause = f"the house rules allow at most {pools}"
        else:
            cause = f"a deck of {deck.real_size} cards has {pools}"
        raise InputError("game-over", "swap", f"The game is over: {cause}.")


def out_of_turn(message: str) -> InputError:
    return InputError("out-of-turn", "game", message)
