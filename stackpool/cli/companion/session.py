"""What a game with a real deck and a practice game share: the prompt, undo and saving.

A session reads one line at a time. A line is a command such as "undo", or else the answer to the
prompt. Each step replaces the session's game with the next moment, and saves it.
"""

import io
import os
import re
import shlex
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from stackpool.cli.companion.saving import KeptFile
from stackpool.cli.companion.views import show_review, show_unseen
from stackpool.cli.display import show_deck, show_hint, show_rules
from stackpool.solver.cards import spell
from stackpool.solver.errors import InputError
from stackpool.solver.game import Game
from stackpool.solver.game_file import game_text
from stackpool.solver.methods import Effort
from stackpool.solver.moment import Deal, Recall
from stackpool.solver.position import PASS, Swap, swap_text
from stackpool.solver.reach import why_impossible
from stackpool.solver.rule_lines import JOINED_KINDS, usual_kind
from stackpool.solver.rules import WRITTEN
from stackpool.solver.wording import counted
from stackpool.strategies.advisor.answers import Hint
from stackpool.strategies.advisor.grading import game_advice
from stackpool.strategies.advisor.hints import rests_on
from stackpool.strategies.advisor.review import outcome, review_game
from stackpool.terminal import complain, say, styled, tell

QUIT = ("q", "quit", "exit")
_OTHER_NAMES = {
    **{"u": "undo", "all": "hint", "seen": "cards", "discards": "cards"},
    **{"?": "help", "h": "help"},
    **dict.fromkeys(QUIT, "quit"),
    **dict.fromkeys(("out", "empty", "rest", "left"), "end"),
}


def open_console() -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    with suppress(ImportError):  # Windows edits lines by itself
        import readline  # noqa: F401


def ask(prompt: str) -> str:
    try:
        line = input(f"{styled(prompt).plain}> ").lstrip("\ufeff").strip()
    except (EOFError, KeyboardInterrupt):
        print()
        raise
    if not sys.stdin.isatty():
        # Nothing else echoes a piped line.
        print(line if line.isprintable() else repr(line), flush=True)
    return line


class Command(NamedTuple):
    """A word that can be typed at any prompt.

    A command with an `example` of its argument is run with the rest of the line. An example in
    brackets means that the argument may be left out.
    """

    about: str
    run: Callable[..., None]
    example: str = ""


class Earlier(NamedTuple):
    """A moment that undo can return to."""

    game: Game
    then: str  # What was done next, in words.


def step_name(moment: Game) -> str:
    match moment.step:
        case Deal() as deal:
            return f"{deal.name} ({spell(deal.cards)})"
        case Swap() as swap:
            return "the pass" if swap == PASS else f"the swap ({swap_text(swap)})"
        case Recall(cards):
            return f"naming the discards {spell(cards)}"
    return "the change to the deck"


class Session(ABC):
    instructions: str
    resume_options = ""

    def __init__(self, game: Game, file: KeptFile, effort: Effort) -> None:
        self.game, self.file, self.effort = game, file, effort
        self.past = [Earlier(moment.moments[-2], step_name(moment)) for moment in game.undoable]
        # The moment that the file holds. A game that has yet to begin leaves no file.
        self.saved = None if game.stack else game
        self.done = self.warned = self.noted = False

    @abstractmethod
    def show(self) -> None:
        """The game as it now stands."""

    @abstractmethod
    def prompt(self) -> str: ...

    @abstractmethod
    def answer(self, line: str) -> None:
        """Act on a line that is not a command."""

    def commands(self) -> dict[str, Command]:
        return {
            "undo": Command("take back the last step", self.undo),
            "hint": Command("rank every swap", self.rank_swaps),
            "cards": Command(
                "show the discards and the unseen cards", lambda: show_unseen(self.game)
            ),
            "review": Command("show the luck and the errors so far", self.show_review),
            "save": Command("keep the game in this file from now on", self.save_as, "game.txt"),
            "help": Command("show this list", self.help),
            "quit": Command("stop; the game can be resumed", self.quit),
        }

    @property
    def hint(self) -> Hint:
        return game_advice(self.game, self.effort)

    @property
    def finished(self) -> bool:
        return outcome(self.game, self.effort) != "unfinished"

    def run(self) -> None:
        finished = False
        try:
            self.save()
            self.greet()
            self.show()
            with suppress(EOFError):
                while not self.done:
                    line = ask(self.prompt())
                    try:
                        self.obey(line)
                    except InputError as error:
                        complain(error)
            if finished := self.finished:
                print()
                self.show_review()
        finally:
            self.part(resumable=not (finished or self.game.over))

    def greet(self) -> None:
        deck, target = self.game.deck, self.game.target
        standard = replace(deck, rules=WRITTEN).is_standard
        cards = "the standard deck" if standard else f"a deck of {deck.real_size} cards"
        say(f"{target.label}, with {cards}: at most {counted(deck.pools, 'Pool')}.", "bold")
        show_deck(deck)
        if reason := why_impossible(deck, target):
            say(f"That is impossible: {reason}.")
        say(f"{self.instructions}\nType help for undo and other commands.", "dim")

    def note_estimates(self, hint: Hint) -> None:
        """Say whose play the estimates under house rules rest on, the first time one is used."""
        if not self.noted and (note := rests_on(self.game.deck, hint.swaps)):
            say(note, "dim")
            self.noted = True

    def obey(self, line: str) -> None:
        # The name of a rule may be typed as several words, as in "pool size 3".
        line = re.sub(rf"(?i)^(?:{JOINED_KINDS})\b", lambda name: usual_kind(name[0]), line)
        first, *rest = line.split(maxsplit=1) or [""]
        word, commands = first.lower().rstrip(":"), self.commands()
        argument = "".join(rest)
        name = word if argument and word in commands else _OTHER_NAMES.get(word, word)
        if name not in commands:
            try:
                self.answer(line)
            except InputError as error:
                close = error.code == "unreadable-card" and get_close_matches(
                    word[:20], commands, 1
                )
                complain(f"{error} Did you mean {close[0]}?" if close else error)
        elif bool(argument) != bool(commands[name].example) and "[" not in commands[name].example:
            usage = f'as in "{name} {commands[name].example}"' if not argument else "by itself"
            complain(f"Type {name} {usage}.")
        else:
            commands[name].run(*rest)

    def advance(self, game: Game, how: str) -> None:
        self.past.append(Earlier(self.game, how))
        self.game = game
        self.save()

    def save(self) -> None:
        try:
            if self.saved is not self.game:
                self.file.save(game_text(self.game))
            self.saved, self.warned = self.game, False
        except InputError as error:
            if not self.warned:
                complain(f'{error} To keep the game elsewhere, type "save" and a file name.')
            self.warned = True

    def part(self, *, resumable: bool) -> None:
        """Say how to come back. A game that could not be saved is printed instead."""
        self.save()
        if self.saved is not self.game:
            tell("\nThe game is not saved. Copy the lines below into a file to keep it.\n", "bold")
            tell(game_text(self.game))
        elif self.file.content is not None:
            command = "play --resume" if resumable else "review"
            path = shlex.quote(str(self.file.path))
            tell(f"\nSaved. To {'go on' if resumable else 'see it again'}:", "dim")
            tell(f"stackpool {command} {path}{self.resume_options if resumable else ''}")

    def undo(self) -> None:
        if not self.past:
            raise InputError("nothing-to-undo", "game", "There is nothing to undo.")
        self.game, how = self.past.pop()
        self.save()
        say(f"Undid {how}.")
        self.show()

    def rank_swaps(self) -> None:
        show_hint(self.hint, every_swap=True, deck_in_doubt=self.game.deck_in_doubt)
        show_rules(self.game.deck.rules)

    def show_review(self) -> None:
        show_review(review_game(self.game, self.effort))

    def save_as(self, name: str) -> None:
        path = Path(os.path.expanduser(name.strip("\"'")))  # noqa: PTH111 (it never raises)
        file = self.file if path == self.file.path else KeptFile(path)
        file.save(game_text(self.game))
        self.file, self.saved = file, self.game
        tell(f"Saved to {file.path}.")

    def help(self) -> None:
        say(self.instructions)
        for name, command in self.commands().items():
            tell(f"  {f'{name} {command.example}':<22}{command.about}")
        tell(f"Every step is saved to {self.file.path}.")

    def quit(self) -> None:
        self.done = True
