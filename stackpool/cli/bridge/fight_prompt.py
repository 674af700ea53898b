"""A whole fight at the prompt.

The loop is the one in at_table.py, which follows a plan. A fight adds to it: any Task may be named
in place of the advice, anything may be corrected with `set`, and each step is saved with its
working. fight_dice.py asks the questions within a step.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from copy import copy

import typer
from rich.text import Text

from stackpool.bridge.changes import changed
from stackpool.bridge.fight import FEWEST_FIGHTS, Fight
from stackpool.bridge.moves import Choice
from stackpool.bridge.reading import read_number
from stackpool.bridge.rulings import cut_reroll, read_report
from stackpool.bridge.working import difficulty_lines
from stackpool.cli.bridge.at_table import COMMANDS, Sitting, read_reply, show_choice
from stackpool.cli.bridge.fight_dice import FightDice
from stackpool.cli.bridge.fight_file import FightFile
from stackpool.cli.bridge.fight_text import show_fight_odds, show_log, show_status, step_name
from stackpool.cli.bridge.text import show, show_facts, show_notes
from stackpool.solver.errors import InputError
from stackpool.terminal import complain, tell

_HELP = {
    "The Task shown": "Type its successes: 3 | 3 with complication | reroll",
    "Another Task": "Gunner fire phasers, 2 extra power, buy 2\nGunner fire buy 1 for 1 threat\n"
    "Pilot evasive, determination die\nCaptain direct Gunner fire | Pilot assist Gunner\n"
    "keep initiative | enemy power management",
    "For one roll": "After a Task, or alone for the one shown:\nwith advantage | difficulty 2"
    " | 1 harder | at engines\ncomplication range 3",
    "Waiting": "Pilot pass keeps the Turn for later, and Pilot skip gives it up\n"
    "Gunner ready fire holds a Task, and trigger rolls it",
    "A second Task": "Enter or n declines it, and ends the Turn",
    "After a roll": "Enter agrees with the spend shown. Or type yours:\n2 damage, 1 penetration,"
    " devastating, swift\nreroll | advantage | nothing | a number from the list",
}
_ENDS_TURN = ("n", "no", "end", "done")


class _FightSitting(Sitting[Fight]):
    """The loop at the prompt for a fight, which saves each step in `file`.

    `_declared` is whether the table has named the Task that is shown, in place of the advice.
    `_shown` is the standing whose status is on the screen, so that it is printed only once.
    """

    commands = {  # noqa: RUF012
        **COMMANDS,
        "log": "Every step with its working. log 3 gives the last three",
        "status": "Both ships again",
        "set": "Correct any key of the file: set power=3; threat=12; turn=enemy",
        "odds": "The chance of winning from here, by simulated fights",
    }

    def __init__(self, file: FightFile) -> None:
        super().__init__(Fight(changed(file.fight.steps[-1], {})))
        self.file, self._declared = file, False
        self._shown: object = None

    def step(self, choice: Choice | None) -> str | None:
        """Play one step, or return the line that was typed in place of its dice."""
        line, play = self._prompt(choice), self.play
        if choice is None or line.casefold().partition(" ")[0] in self.commands:
            return line
        rest, reroll = cut_reroll(line)
        if play.standing.stage.acting is not None and (
            line.casefold() in _ENDS_TURN or (not line and self._optional(choice))
        ):
            play.declare("end turn")
            line = ""
        elif reroll and rest and not read_report(rest):  # The line names a Task as well.
            self.obey(rest)
            line = reroll
        elif not ((reroll or read_report(line)) if choice.stake.roll else not line):
            return line or None
        self._take(line)
        return None

    def _optional(self, choice: Choice) -> bool:
        """Whether the advice is a second Task for Determination, which Enter declines."""
        return choice.order.is_determination_task and not self._declared

    def _prompt(self, choice: Choice | None) -> str:
        if not self._declared and self._shown is not self.play.standing:
            show_status(self.play)
        self._shown = self.play.standing
        if choice is None:
            return read_reply("Enter to leave, or undo") or "quit"
        lead = "Expected. " if choice.order.from_enemy else "Advice (an estimate). "
        show_choice(choice, "" if self._declared or choice.order.kind == "recoil" else lead)
        if not choice.stake.roll:
            return read_reply("Enter to agree, or another Task")
        if self._optional(choice):
            return read_reply("Successes, another Task, or Enter to end the Turn")
        return read_reply("Successes, with assists, or another Task")

    def _take(self, first: str) -> None:
        after, choice = copy(self.play), self.play.choice
        assert choice is not None
        dice = FightDice(self, first, choice)
        outcome = after.take(choice, dice)
        name, *working = after.working
        # The Difficulty was on the screen before the roll.
        for line in working[len(list(difficulty_lines(choice))) :]:
            show(Text(line))
        dice.settle_rulings(outcome, after)
        for note in dice.notes:
            show(Text(note))
        lines = [f"Round {self.play.round}. {name}", *working, *dice.notes]
        self._go_on(_corrected(after, dice.changes) if dice.changes else after, lines)

    def _go_on(self, after: Fight, lines: list[str]) -> None:
        self.file.add(after.tables(), lines)
        self.past.append(self.play)
        self.play, self._declared = after, False

    def obey(self, line: str) -> str | None:
        word, _, rest = line.partition(" ")
        match word.casefold():
            case "undo" if rest:
                complain("Type undo alone, once for each step.")
            case "undo":
                self._undo()
            case "set":
                keys = _corrections(rest, self.play.scenario.target.name)
                self._go_on(_corrected(self.play, {"set": keys}), [f"Set {'; '.join(keys)}"])
                tell("Set.")
            case "log":
                log = self.file.fight.log
                show_log(log, read_number(rest or len(log), "The number of steps", 1, 10**6))
            case "status":
                show_status(self.play)
            case "odds":
                show_fight_odds(self.play.simulate(FEWEST_FIGHTS))
            case "help":
                show_facts([*_HELP.items(), *self.commands.items()])
                show_notes(["Words may be cut short."])
            case "save":
                tell(self.file.whereabouts)
            case "quit":
                return "quit"
            case _:
                self.play.declare(line)
                self._declared = True
        return None

    def _undo(self) -> None:
        steps = self.file.fight.steps
        if self._declared and (instruction := self.play.instruction):
            tell(f"Took back: {instruction.text}")
        elif len(steps) == 1:
            complain("There is nothing to take back.")
        else:
            self.play = self.past.pop() if self.past else Fight(changed(steps[-2], {}))
            tell(f"Took back: {step_name(self.file.take_back())}")
        self.play.declare(None)
        self._declared = False


def _corrected(fight: Fight, changes: Mapping[str, object]) -> Fight:
    corrected = Fight(changed(fight.tables(), changes))
    corrected.planner.choose(corrected.standing)  # This finds any error before it is saved.
    return corrected


def _corrections(text: str, enemy: str) -> list[str]:
    """KEY=VALUE texts, in which things may be named as the screen names them."""
    # A comma parts two corrections only where a key follows, and no table is open.
    parts = re.split(r";|,(?=[^,=]+=)(?![^{]*\})", text)
    names = "|".join(re.escape(name) for name in ("enemy", enemy) if name)
    keys = []
    for part in filter(None, map(str.strip, parts)):
        key = part if "=" in part else "=".join(part.rsplit(None, 1))
        key = re.sub(rf"(?i)^({names})[. ]+(?=\w)", "target.", key)
        # The Threat on show is the Gamemaster's, and not the crew's allowance.
        keys.append(re.sub(r"(?i)^threat\b", "target.threat", key))
    if not keys:
        raise InputError("bad-change", "set", "Say what to change, as in: set power=3; threat=12")
    return keys


def sit(file: FightFile) -> None:
    """Follow the fight until the table leaves."""
    sitting = _FightSitting(file)
    file.begin()
    title, steps = sitting.play.scenario.title, len(file.fight.steps) - 1
    opening = f"{title}. " if title else ""
    if steps:
        opening += f"Going on from step {steps}. "
    tell(f"{opening}{file.whereabouts} Type help at any time.")
    show_notes(sitting.play.planner.caveats())
    with suppress(typer.Abort):
        sitting.run()
    another = " For another fight, add --new." if sitting.play.result else ""
    tell(f"\n{file.whereabouts}{another}")
