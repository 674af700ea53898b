"""Following a plan at the table: show one step, ask what was rolled, and go on from there.

A `Sitting` is the loop at the prompt, and `TableDice` asks its questions. fight_prompt.py builds on
both to follow a whole fight.
"""

import re
from collections.abc import Callable, Sequence
from copy import copy
from typing import Any, Generic, TypeVar

import typer
from rich.text import Text

from stackpool.bridge.damage import Attack, Challenge, read_challenge
from stackpool.bridge.dice import Roll
from stackpool.bridge.instructions import instruct
from stackpool.bridge.moves import Choice
from stackpool.bridge.plan import Plan
from stackpool.bridge.play import Play, Roller, read_successes, read_system
from stackpool.bridge.reading import read_number
from stackpool.bridge.rulings import cut_reroll
from stackpool.bridge.working import breach_count, difficulty_lines
from stackpool.cli.bridge.plan_text import outlook, roll_line, show_heading
from stackpool.cli.bridge.text import show, show_facts, show_notes
from stackpool.solver.errors import InputError
from stackpool.terminal import complain, out, tell

_Answer = TypeVar("_Answer")
_Played = TypeVar("_Played", bound=Play)

COMMANDS = {
    "undo": "Take back the last step, or drop the one that you are typing",
    "help": "This list",
    "quit": "Stop",
}
# These change nothing, so a step that is half typed can go on after them.
_READ_ONLY = ("help", "log", "status")
_SAME = {"q": "quit", "exit": "quit", "?": "help"}


class _CommandError(Exception):
    """A command, typed in the middle of a step."""


def read_reply(question: str) -> str:
    """Ask for a line. Each command comes back in one spelling, and "3 successes" as its number."""
    line = str(typer.prompt(question, default="", show_default=False)).strip()
    word = _SAME.get(line.casefold(), line.casefold())
    return word if word in COMMANDS else re.sub(r"(?i)^(\d+) ?success(es)?$", r"\1", line)


class TableDice(Roller):
    """Asks for each die once. `first` is a line that has already been typed."""

    def __init__(self, sitting: "Sitting[Any]", first: str) -> None:
        self.sitting, self._first = sitting, [first] if first else []

    def ask(self, question: str, read: Callable[[str], _Answer]) -> _Answer:
        while True:
            early = bool(self._first)
            line = self._first.pop() if early else read_reply(question)
            word = line.casefold().partition(" ")[0]
            try:
                if word not in self.sitting.commands:
                    return read(line)
                if word not in _READ_ONLY:
                    raise _CommandError(line)
                self.sitting.obey(line)
            except InputError as error:
                if early:  # No step has begun, so the sitting's own prompt asks again.
                    raise
                complain(error)

    def own_successes(self, roll: Roll) -> int:
        return self.ask("Successes, with assists", lambda line: read_successes(roll, line))

    def successes(self, roll: Roll) -> tuple[int, int]:
        own = self.own_successes(roll)
        if roll.opposition is None:
            return own, 0
        return own, self.ask(
            "The other side's successes", lambda n: read_number(n, "successes", 0, 20)
        )

    def challenge(self, attack: Attack) -> Challenge:
        question = f"Damage shown on {attack.dice} Challenge Dice"

        def read(line: str) -> Challenge:
            if cut_reroll(line)[1]:
                message = "Give the damage as it was first rolled. A reroll is one of the spends."
                raise InputError("bad-number", "damage", message)
            return read_challenge(attack, line, 0)

        shown = self.ask(question, read)
        if not attack.reads_effects:
            return shown
        most = min(shown.damage, 2 * attack.dice - shown.damage)
        return shown._replace(
            effects=self.ask("Effects", lambda n: read_number(n, "effects", 0, most))
        )

    def system(self, breaches: int, faces: Sequence[str]) -> str:
        question = f"{breach_count(breaches)}. The system hit, or a d20 for it"
        return self.ask(question, lambda line: read_system(line, faces))


class Sitting(Generic[_Played]):
    """The loop at the prompt, from sitting down until `quit`. This base class follows a plan.

    `past` holds the play as it was before each step, for `undo`.
    """

    commands = COMMANDS

    def __init__(self, play: _Played) -> None:
        self.play = play
        self.past: list[_Played] = []

    def run(self) -> None:
        line: str | None = None
        while line != "quit":
            choice = self.play.choice  # An error here is the file's, and ends the sitting.
            try:
                line = self.step(choice) if line is None else self.obey(line)
            except _CommandError as command:
                # To undo a step that is half typed is to drop it.
                complain("The step that you were typing is dropped.")
                line = None if str(command) == "undo" else str(command)
            except InputError as error:
                complain(error)
                line = None

    def step(self, choice: Choice | None) -> str | None:
        """Play one step, or return the line that was typed in place of its dice."""
        if choice is None:
            return "quit"
        hope = outlook(self.play.planner.goal, self.play.value)
        out.print(f"\nPool {self.play.momentum}. Outlook for the Round: {hope}.", style="dim")
        show_choice(choice)
        line = read_reply("Successes, with assists") if choice.stake.roll else ""
        if choice.stake.roll and not line.lstrip("+-").isdecimal():
            return line or None
        after = copy(self.play)
        outcome = after.take(choice, TableDice(self, line))
        self.past.append(self.play)
        self.play = after
        if choice.stake.roll:
            tell(outcome.text)
        return None

    def obey(self, line: str) -> str | None:
        """Act on a line that is not a roll. It returns "quit" to stop, and otherwise None."""
        if line == "undo":
            # A plan's steps with no roll play themselves, so they are taken back too.
            while self.past:
                self.play = self.past.pop()
                if (choice := self.play.choice) and choice.stake.roll:
                    break
        elif line == "help":
            show_facts(self.commands.items())
        else:
            complain("Type the number of successes. For other Tasks, use `stackpool bridge fight`.")
        return None


def show_choice(choice: Choice, lead: str = "") -> None:
    instruction = instruct(choice)
    tell(lead + instruction.text, "bold")
    if instruction.roll:
        rating, *others = difficulty_lines(choice)
        show(Text("\n".join([roll_line(instruction, rating), *others]), "dim"))


def follow(plan: Plan) -> None:
    show_heading(plan)
    show_notes(plan.caveats)
    (sitting := Sitting(plan.play())).run()
    score = sitting.play.score
    if sitting.play.choice:
        return
    if plan.goal.is_chance:
        out.print("\nDone." if score else "\nThe goal is out of reach this Round.")
    else:
        unit = "damage" if plan.goal.kind == "damage" else ("Breach" if score == 1 else "Breaches")
        out.print(f"\nThe Round is over: {score} {unit}.")
