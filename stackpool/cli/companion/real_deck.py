"""Following a game with a real deck: the player types the cards, and is advised.

If the game is linked to a deck file, each step is recorded there at once. The game then takes up
whatever else that file has come to say, so the file is the one place where knowledge is kept.
"""

import shlex
from functools import partial

from stackpool.cli.companion.my_deck import MyDeck, changes, in_sentences
from stackpool.cli.companion.saving import KeptFile
from stackpool.cli.companion.session import Command, Session, step_name
from stackpool.cli.companion.views import show_advice, show_cards, show_grade
from stackpool.solver.cards import JOKER, Card, parse_cards, spell, surplus
from stackpool.solver.deck_words import rules_sentence
from stackpool.solver.errors import InputError
from stackpool.solver.game import Game
from stackpool.solver.hand_words import made
from stackpool.solver.knowledge import card_count
from stackpool.solver.methods import Effort
from stackpool.solver.position import PASS, read_swap
from stackpool.solver.rule_lines import RULE_KINDS
from stackpool.solver.rules import SMALLEST_POOL
from stackpool.solver.wording import counted, in_letters
from stackpool.strategies.advisor.grading import grade_swap
from stackpool.terminal import complain, say, tell

_YES, _NO = ("y", "yes", "ok", "add"), ("", "n", "no", "u", "undo")


class RealDeck(Session):
    instructions = (
        "Type the Stack, then each Pool, as in Ah 7h 2h 9c Kd. After the advice, press\n"
        "Enter if you followed it, or type the two cards that you swapped.\n"
        "If the deck runs out early, type end."
    )

    def __init__(self, game: Game, file: KeptFile, effort: Effort) -> None:
        super().__init__(game, file, effort)
        # The cards just typed that the deck cannot supply as it stands.
        self.doubted: tuple[Card, ...] = ()
        self.queried: Game | None = None  # A correction that must be typed again before it counts.
        self.recorded = game.observations  # This game's entries, as its deck file last heard them.
        # Why the deck file has not heard the latest ones.
        self.unrecorded: InputError | None = None
        self.mine: MyDeck | None = None  # That file, as it stood after the latest step.
        if game.link:
            self.resume_options = f" --learn {shlex.quote(str(game.link.path))}"

    def commands(self) -> dict[str, Command]:
        def correction(key: str, about: str, example: str) -> dict[str, Command]:
            return {key: Command(about, partial(self.correct, key), example)}

        return {
            "fix": Command("mend an earlier typo: the 7h was really the 7d", self.fix, "7h 7d"),
            "end": Command("the deck has run out, with these cards left over", self.end, "[8c 2d]"),
            **correction("add", "the deck also holds these cards", "8s"),
            **correction("remove", "the deck lacks these cards", "9c"),
            **correction("count", "the whole deck has this many cards", "47"),
            "miscounted": Command("an earlier count was wrong", self.miscounted, "47"),
            **correction("changed", "the GM had the deck before this game", ""),
            **correction("missing", "this many unknown cards were pulled", "5"),
            **correction("seen", "these cards are not among the missing", "As"),
            **correction("jokers", "rule that jokers are wild, or blank", "wild"),
            **correction("ace-low", "rule whether A-2-3-4-5 is a straight", "no"),
            **correction("pool-size", "house rule: the cards in a Pool", "3"),
            **correction("max-pools", "house rule: the most Pools, or none", "4"),
            **correction("may-pass", "house rule: you may type pass in place of a swap", "[no]"),
            **correction("short-last-pool", "house rule: the last cards make a Pool", "[no]"),
            **correction("or-better", "house rule: a better hand wins too", "[no]"),
            **correction("wraparound", "house rule: Q-K-A-2-3 is a straight", "[no]"),
            "deck": Command("show what is known of the deck", self.show_knowledge),
            **super().commands(),
        }

    def greet(self) -> None:
        super().greet()
        if self.game.link and not self.game.known.count:
            say('Count your cards first, and type the number, as in "count 47".')
        if self.mine and self.game.link and self.mine.change_since(self.game.link.name):
            say(
                "The deck has been changed or listed since this game began, so the game's cards no "
                'longer count as seen. If the GM had it before the game, type "changed".',
                "yellow",
            )

    def show(self) -> None:
        game = self.game
        print()
        show_cards(game)
        if game.won:
            say(f"That is {made(game.deck.goal(game.target), game.stack)}. You win.", "bold green")
        elif game.pools_dealt == game.deck.rules.max_pools:
            say("That was the last Pool that the house rules allow. The attempt fails.", "bold")
        elif game.over:
            say("No Pool is left. The attempt fails.", "bold")
        elif game.pool:
            show_advice(self.hint, game.deck_in_doubt)
            self.note_estimates(self.hint)

    def save(self) -> None:
        try:
            self.record()
            self.unrecorded = None
        except InputError as error:
            self.unrecorded = error
        super().save()

    def record(self) -> None:
        """Tell the deck file what this game has shown, and take up what it knows besides."""
        if link := self.game.link:
            entries = self.game.observations
            mine = MyDeck.open(link.path, self.game.moments[0].deck)
            mine = mine.revised(link.name, self.recorded, entries)
            mine.save()
            self.mine, self.recorded, self.game = mine, entries, self.game.informed(mine.known)

    def part(self, *, resumable: bool) -> None:
        self.save()
        if self.unrecorded:
            later = "To add this game later, use stackpool deck FILE --game GAME."
            complain(f"{self.unrecorded} {later}")
        elif self.game.link:
            tell(f"\nYour deck, in {self.game.link.path}:", "bold")
            self.show_knowledge()
        super().part(resumable=resumable)

    @property
    def _joker_unruled(self) -> bool:
        return JOKER in self.doubted and not self.game.deck.jokers

    def prompt(self) -> str:
        game = self.game
        if self.doubted:
            if not (strangers := game.strangers(self.doubted)):
                return "Is the deck larger than you thought? [y/N]"
            choices = "[blank/wild/No]" if self._joker_unruled else "[y/N]"
            return f"Add {spell(strangers)} to the deck? {choices}"
        if self.finished:
            return "Enter to finish, or undo"
        if game.pool:
            best = self.hint.swaps[0]
            advised = "pass" if best.swap == PASS else f"{best.discard} for {best.take}"
            return f"Swap [{advised}]"
        if not game.stack:
            return "Stack"
        short = game.size_due < game.deck.rules.pool_size
        size = f" ({counted(game.size_due, 'card')})" if short else ""
        return f"Pool {game.pools_dealt + 1} of {game.deck.pools}{size}"

    def obey(self, line: str) -> None:
        word, before = line.lower(), self.game
        if not self.doubted:
            super().obey(line)
        elif word in (("blank", "wild") if self._joker_unruled else _YES):
            self.accept_doubted(word if self._joker_unruled else None)
        elif word in _YES:
            complain("Type blank (no rank, no suit), wild (any card), or no.")
        elif word in _NO:
            cards = f"{in_letters(len(self.doubted))} cards" if self.doubted[1:] else "card"
            self.doubted = ()
            say(f"The deck is as it was. Type the {cards} again.")
        else:
            # Retyped cards replace the doubted ones; a command may make them fit.
            doubted = self.doubted
            super().obey(line)
            if self.doubted is doubted and self.game is not before:
                self.deal(doubted)

    def answer(self, line: str) -> None:
        if not line and self.finished:
            self.quit()
        elif self.game.choosing:
            self.swap(line)
        elif line:
            self.deal(parse_cards(line))

    def deal(self, cards: tuple[Card, ...]) -> None:
        game, self.doubted = self.game, ()
        fits = game.could_lay(len(cards))
        if len(cards) < game.size_due and not fits and game.stack and not game.closed:
            pool = "A Pool" if game.size_due == game.deck.rules.pool_size else "The last Pool"
            fault = f"{pool} is {game.size_due} cards, but you gave {len(cards)}."
            mend = f'If the deck has run out, type "end {spell(cards)}".'
            if not game.pools_dealt and len(cards) >= SMALLEST_POOL:
                mend += f' If that is your house rule, type "pool-size {len(cards)}".'
            raise InputError("bad-count", "pool", f"{fault} {mend}")
        # Even after the last Pool: another one can only mean that the deck was larger.
        if fits and not game.closed and (surprises := game.surprises(cards)):
            for surprise in surprises:
                say(surprise, "yellow")
            if earlier := [card for card in game.strangers(cards) if card in game.dealt]:
                say(f"If the earlier one was a typo, type fix {earlier[0]} and the right card.")
            elif game.known.count and any(game.known.seen):
                say('If the GM has had the deck since you last played, type "changed".')
            self.doubted = cards
        else:
            self.advance(game := game.deal(cards), step_name(game))
            self.show()

    def accept_doubted(self, jokers: str | None) -> None:
        cards, self.doubted = self.doubted, ()
        game = self.game.correct(jokers=jokers).deal(cards, vouched=True)
        self.change_deck(game, f"{step_name(game)}, and the change to the deck")

    def swap(self, line: str) -> None:
        position, hint = self.game.position, self.hint
        try:
            swap = hint.swaps[0].swap if line.lower() in ("", *_YES) else read_swap(line, position)
        except InputError as error:
            if error.code == "bad-count":
                mend = "Press Enter for the advised swap, or undo to retype the Pool."
            elif error.code == "illegal-swap" and "pass" in line.lower():
                mend = 'If yours do, type "may-pass".'
            else:
                raise
            raise InputError(error.code, error.field, f"{error}\n{mend}") from None
        game = self.game.swapped(swap)
        self.advance(game, step_name(game))
        if swap != hint.swaps[0].swap:
            show_grade(grade_swap(position, swap, self.effort), hint)
        self.show()

    def correct(self, kind: str, text: str = "") -> None:
        entry = self.game.learned.read(kind, text)
        if self.mine and kind in ("ace-low", "wraparound"):
            # These two can conflict, and the file's house rules need not be this game's.
            self.mine.known.after(entry).deck()
        if kind == "count":
            self.change_deck(self.confirmed(self.game.correct(count=int(entry.text))))
        elif kind in RULE_KINDS:
            self.change_rules(self.game.corrected(entry))
        else:
            self.change_deck(self.game.corrected(entry))

    def miscounted(self, text: str) -> None:
        self.change_deck(self.game.corrected(self.game.learned.read("count", text)))

    def end(self, left: str = "") -> None:
        if self.game.closed and not left:
            return self.quit()
        number = card_count(left)
        game = self.confirmed(self.game.end(left or None if number is None else number))
        self.doubted = ()
        return self.change_deck(game, "the end of the deck")

    def confirmed(self, game: Game) -> Game:
        """A count that would cost what earlier games have shown must be typed twice."""
        forgets = any(surplus(self.game.learned.seen, game.learned.seen))
        if game == self.queried or not forgets:
            return game
        self.queried = game
        size = game.deck.real_size
        message = (
            f"That leaves {size} cards, and forgets the cards seen before this game, since any of "
            "them may be gone. If you are sure, type it again."
        )
        if size >= sum(self.game.learned.seen):
            message += f' If the earlier count was wrong, type "miscounted {size}".'
        raise InputError("bad-count", "count", message)

    def change_deck(self, game: Game, how: str = "the change to the deck") -> None:
        before = self.game
        self.advance(game, how)
        deck = self.game.deck
        for line in changes(before.deck, deck):
            say(line)
        gone = f", with {deck.missing} unknown ones missing" if deck.missing else ""
        say(
            f"The deck now has {deck.real_size} cards{gone}: at most {counted(deck.pools, 'Pool')}."
        )
        if self.game.learned.contradicted:
            say(in_sentences(self.game.learned)[0], "yellow")
        self.show()

    def change_rules(self, game: Game) -> None:
        self.advance(game, "the change to the rules")
        deck = self.game.deck
        say(rules_sentence(deck.rules) or "The written rules hold.")
        say(f"The game has at most {counted(deck.pools, 'Pool')}.")
        self.show()

    def show_knowledge(self) -> None:
        # The game counts its own cards as seen, even if the GM has had the deck since it was dealt.
        known = self.mine.known if self.mine and not self.unrecorded else self.game.learned
        for line in in_sentences(known):
            say(line)

    def fix(self, text: str) -> None:
        cards = parse_cards(text)
        if len(cards) != 2:
            message = 'Name the card that you typed and then the real one, as in "fix 7h 7d".'
            raise InputError("bad-count", "cards", message)
        wrong, right = cards
        try:
            game = self.game.mend(wrong, right)
        except InputError as error:
            raise InputError(error.code, error.field, f"Cannot fix that. {error}") from None
        self.advance(game, f"changing {wrong} to {right}")
        say(f"Changed {wrong} to {right}.")
        self.show()
