"""One attempt: dealt from a shuffle that the program holds, or followed at a real table.

`Game` is the public face of `Moment`. It adds the actions that take several steps or rewrite
earlier ones, and saving and loading.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from stackpool.solver.cards import Card, Cards, parse_cards, spell, spread, surplus
from stackpool.solver.deck import change, count_cards, count_held
from stackpool.solver.deck_options import DeckSource, RuleOptions, make_deck, rule_entries
from stackpool.solver.errors import InputError, whole_number
from stackpool.solver.files import write_whole
from stackpool.solver.game_file import game_text, parse_game
from stackpool.solver.knowledge import FORGETTING, NONE_SEEN, Entry, Knowledge
from stackpool.solver.moment import Correction, Deal, Link, Moment, Recall, out_of_turn
from stackpool.solver.position import PASS, Swap, SwapSource, parse_swap


class Game(Moment):
    """An attempt at one moment. Each step returns the next moment and leaves this one as it is.

    Start one with `from_seed`, `from_order`, `from_table` or `load`.
    """

    @classmethod
    def from_order(cls, deck: DeckSource, target: str | int, order: Cards) -> "Game":
        cards = parse_cards(order, "order")
        return cls.from_table(make_deck(deck), target).arranged(cards).dealt_on()

    @classmethod
    def from_seed(cls, deck: DeckSource, target: str | int, seed: int) -> "Game":
        return cls.from_table(make_deck(deck), target).shuffled(seed).dealt_on()

    @classmethod
    def load(cls, path: str | Path, tablebase: str | Path | None = None) -> "Game":
        try:
            content = Path(path).read_bytes()
        except OSError as error:
            raise InputError("bad-file", "file", f"Cannot read {path}: {error.strerror}.") from None
        return parse_game(cls, content, str(path)).with_tablebase(tablebase)

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        """Write a saved game. Only this same game, at another moment, is replaced unasked."""
        if not overwrite and self._would_replace_another(Path(path)):
            message = f"{path} holds something else. Choose another name, or pass overwrite=True."
            raise InputError("file-exists", "path", message)
        write_whole(Path(path), game_text(self))

    def play(self, swap: SwapSource) -> "Game":
        """The game after a swap or a pass. Unless it is at a real table, the next Pool follows."""
        return self.swapped(parse_swap(swap, self.position)).dealt_on()

    @property
    def undoable(self) -> list["Game"]:
        """The moments whose step is the player's own, which `undo` takes back from the last."""
        own = Swap if self.order else (Swap, Deal, Correction, Recall)
        return [moment for moment in self.moments if isinstance(moment.step, own)]

    def undo(self) -> "Game":
        """The game before its last step or, unless it is at a real table, its last swap."""
        if steps := self.undoable:
            return steps[-1].moments[-2]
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
        **rules: Unpack[RuleOptions],
    ) -> "Game":
        """The game once the player learns more of the deck or of the house rules.

        `count` is the deck's number of cards.
        """
        # A `Deck` checks each of these as every other call does.
        ruled = make_deck(jokers=jokers, ace_low=ace_low)
        held, added = self.known.cards, count_cards(add, "add")
        left = change(held, add, remove)
        removed = surplus([a + b for a, b in zip(held, added, strict=True)], left)
        texts = {
            "jokers": ruled.jokers,
            "ace-low": ace_low is not None and ("yes" if ace_low else "no"),
            "add": spell(spread(added)),
            "remove": spell(spread(removed)),
            "missing": missing is not None and str(whole_number(missing, "missing")),
            "seen": spell(spread(count_held(left, seen, "seen"))),
        }
        entries = [Entry(kind, text) for kind, text in texts.items() if text]
        entries += rule_entries(rules)
        if count is not None:
            entries += self.learned.after(*entries).recounting(count)
        return self.corrected(*entries)

    def end(self, left: Cards | int | None = None) -> "Game":
        """The game once the deck has run out. `left` is the cards left over, or their number.

        Where the house rules have a short last Pool, the cards left over are dealt as that Pool.
        """
        if not self.stack:
            raise out_of_turn("The deck cannot run out before the Stack is dealt.")
        laid, rules = self.laid, self.deck.rules
        if left is None:
            most = laid if rules.short_last_pool else laid + rules.pool_size - 1
            if self.over or self.deck.real_size <= most:
                return self
            return self.corrected(*self.learned.running_out(most))
        if isinstance(left, int):
            return self.correct(count=laid + whole_number(left, "left"))
        cards = parse_cards(left, "left")
        seen = Entry("seen", spell(sorted(self.dealt + cards)))
        game = self.corrected(*self.learned.after(seen).recounting(laid + len(cards)), seen)
        is_last_pool = len(cards) < rules.pool_size and not (game.over or game.pool)
        return game.deal(cards) if is_last_pool else game

    def mend(self, wrong: str | Card, right: str | Card) -> "Game":
        """The same game, had `right` been typed where `wrong` was last dealt."""
        if len(cards := parse_cards((wrong, right))) != 2:
            raise InputError("bad-count", "cards", "Name the card typed, and then the real one.")
        typed, real = cards
        first, *later = moments = self.moments
        holders = [moment for moment in moments if typed in moment.new_cards]
        if not holders:
            raise InputError("card-not-dealt", "cards", f"{typed} has not been dealt.")

        def mended(cards: tuple[Card, ...], due: bool) -> tuple[Card, ...]:
            at = cards.index(typed) if due and typed in cards else None
            return cards if at is None else (*cards[:at], real, *cards[at + 1 :])

        def mended_entry(entry: Entry, number: int) -> Entry:
            """The entry that `end` makes lists every card of the game, the typo included."""
            if entry.kind != "seen" or entry == NONE_SEEN:
                return entry
            listed, holder = parse_cards(entry.text), holders[-1]
            # It follows the typo, unless the typo is in the short last Pool that `end` deals.
            due = number >= len(holder.moments) or (
                holder.short_pool_laid and sorted(listed) == sorted(holder.dealt)
            )
            return Entry("seen", spell(sorted(mended(listed, due))))

        now = replace(first, discards=())._discarding(mended(first.discards, first is holders[-1]))
        for number, moment in enumerate(later, 1):
            laid = mended(moment.new_cards, moment is holders[-1])
            match moment.step:
                case Deal(surprise=surprise):
                    now = now.deal(laid, vouched=surprise or real not in laid)
                case Recall():
                    now = now.recalling(laid)
                case Swap() if moment.step == PASS:
                    now = now.swapped(PASS)
                case Swap(discard, take):
                    discard = discard if discard in now.stack else real
                    now = now.swapped(Swap(discard, take if take in now.pool else real))
                case Correction(entries):
                    now = now.corrected(*(mended_entry(entry, number) for entry in entries))
                case Knowledge() as known:
                    now = now.informed(known)
            now = replace(now, comments=moment.comments)
        return now

    @property
    def observations(self) -> list[Entry]:
        """What this game adds to the record of its deck, in order."""
        entries: list[Entry] = []
        for moment in self.moments:
            shown = set(moment.new_cards)
            if isinstance(moment.step, Correction):
                entries += moment.step.entries
                if FORGETTING & set(moment.step.entries):
                    shown = set(moment.dealt)  # The cards on the table are still there.
            # Every copy that the game has shown is named, since two entries may mean one card.
            if cards := sorted(card for card in moment.dealt if card in shown):
                entries.append(Entry("seen", spell(cards)))
        return entries

    def linked(self, link: Link | None) -> "Game":
        """The same game, with the deck file that learns from it."""
        return self._throughout(link=link)

    def played_by(self, player: str) -> "Game":
        """The same game, under this player's name."""
        return self._throughout(player=" ".join(player.split()))

    def with_tablebase(self, folder: str | Path | None) -> "Game":
        """The same game, answered by the tablebase in `folder` wherever that covers its deck."""
        return self._throughout(tablebase=folder) if folder else self

    def _throughout(self, tablebase: str | Path | None = None, **fields: Any) -> "Game":
        game: Game | None = None
        for moment in self.moments:
            deck = make_deck(moment.deck, tablebase=tablebase)
            game = replace(moment, before=game, deck=deck, **fields)
        return game or self

    def _would_replace_another(self, path: Path) -> bool:
        """Whether a file holds anything but this game: the same target and first Stack and, if the
        program deals, the same house rules."""
        if not path.is_file() or not path.stat().st_size:
            return False
        try:
            saved = Game.load(path)
        except InputError:
            return True
        stacks = {next((m.stack for m in each.moments if m.stack), ()) for each in (saved, self)}
        if self.order and saved.deck.rules != self.deck.rules:
            return True
        return saved.target != self.target or (len(stacks) > 1 and bool(saved.stack))
