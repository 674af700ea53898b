"""A whole fight at the prompt.

The loop is the one in at_table.py, which follows a plan. A fight adds to it: any Task may be named
in place of the advice, Momentum is spent as the table says, and the Gamemaster has the last word.
A ruling for one roll goes with its Task. One that lasts, such as an Advantage, is a change to the
crew file, as if it had been typed with `set`.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import copy

import typer
from rich.text import Text

from stackpool.bridge.catalogue import Entry
from stackpool.bridge.changes import changed
from stackpool.bridge.dice import Roll
from stackpool.bridge.fight import FEWEST_FIGHTS, Fight
from stackpool.bridge.moves import Choice, Wish
from stackpool.bridge.play import ADVANTAGE, REROLL, Extra, Outcome, read_successes
from stackpool.bridge.reading import read_line, read_number
from stackpool.bridge.rules import COMPLICATION_THREAT
from stackpool.bridge.rulings import cut_reroll, read_report
from stackpool.bridge.typed import read_entry, read_wish
from stackpool.bridge.working import difficulty_lines
from stackpool.cli.bridge.at_table import COMMANDS, Sitting, TableDice, read_reply, show_choice
from stackpool.cli.bridge.fight_file import FightFile
from stackpool.cli.bridge.fight_text import show_forecast, show_log, show_status, step_name
from stackpool.cli.bridge.text import show, show_facts, show_notes
from stackpool.solver.errors import InputError
from stackpool.terminal import complain, out, tell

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


class _FightDice(TableDice):
    """Also takes the table's spends and rulings.

    `rerolled` is whether the leader paid Determination to reroll, and `notes` are for the log.
    """

    def __init__(self, sitting: "_FightSitting", first: str, choice: Choice) -> None:
        super().__init__(sitting, first)
        self.fight, self.choice = sitting.play, choice
        self.complications, self.rerolled = 0, False
        self.notes: list[str] = []

    def own_successes(self, roll: Roll) -> int:
        def read(line: str) -> int | None:
            """None asks again, for the successes after a reroll."""
            line, reroll = cut_reroll(line)
            number, complications = read_report(line) or (line, 0)
            successes = read_successes(roll, number) if line or not reroll else None
            self.complications = read_number(complications, "complications", 0, len(roll.rolled))
            if reroll:
                self._pay_for_reroll(free="free" in reroll)
            return None if reroll and "after" not in reroll else successes

        question = "Successes, with assists"
        while (successes := self.ask(question, read)) is None:
            question = "Successes after the reroll, with assists"
        return successes

    def _pay_for_reroll(self, free: bool) -> None:
        """A leader with no Determination to spend is taken to have a talent that allows it."""
        order = self.choice.order
        assert order.task is not None
        leader, officers = order.task.officer, self.fight.scenario.officers
        able = not order.from_enemy and order.then.duties[officers.index(leader)].determination
        question = f"Enter if {leader.name} pays 1 Determination for the reroll, or type free"

        def pays(line: str) -> bool:
            if line.casefold() not in ("", "y", "yes", "free", "n", "no"):
                raise InputError("bad-spend", "reroll", "Press Enter, or type free.")
            return line.casefold() in ("", "y", "yes")

        paid = bool(able) and not (free or self.rerolled) and self.ask(question, pays)
        self.rerolled |= paid
        self.notes.append(f"The d20s were rerolled, {'for 1 Determination' if paid else 'free'}.")

    def wish(
        self, outcome: Outcome, advice: str, check: Callable[[Wish], object]
    ) -> Wish | Extra | None:
        (order, stake), passed = outcome.choice, outcome.fresh is not None
        results, attack = self.fight.results(outcome), stake.passed.attack is not None
        if len(results) == 1 and not (passed and (attack or order.hurried)):
            return None
        for number, result in enumerate(results if len(results) > 1 else (), 1):
            out.print(f"  {number}. {result.words or 'spend nothing'}", style="dim")
        lead = "Expected" if order.from_enemy else "Advice"
        coin = "Momentum and Threat" if order.from_enemy else "Momentum"
        tell(f"{lead}: {advice or 'spend nothing'}. In hand: {outcome.in_hand} {coin}.", "bold")

        def read(line: str) -> Wish | Extra:
            rest, reroll = cut_reroll(line)
            if not (reroll or re.search(r"\badv", rest)):
                check(wish := read_wish(line, len(results), attack))
                return wish
            extra = REROLL._replace(price=0) if "free" in reroll else REROLL
            extra = extra if reroll else ADVANTAGE
            if not re.fullmatch("" if reroll else r"(cre\w* )?(an |1 )?adv\w*", rest):
                message = f"Ask for {extra.name} on a line of its own. The other spends come next."
                raise InputError("bad-spend", "spend", message)
            if reroll and not attack:
                message = (
                    "To reroll the d20s, type undo, and then reroll in place of the successes."
                )
                raise InputError("bad-spend", "spend", message)
            if extra.price > outcome.in_hand * passed:
                message = f"There is too little Momentum: {extra.name} costs {extra.price}."
                raise InputError("bad-spend", "spend", message)
            return extra

        return self.ask("Enter to agree, or what was spent", lambda n: read(n) if n else None)

    def lasting(self, outcome: Outcome, after: Fight) -> dict[str, int]:
        """Ask what the step's Advantages and complications do, as changes to the crew file."""
        order, scenario = outcome.choice.order, after.scenario
        changes: dict[str, int] = {}

        def add(key: str, now: int, change: int, note: str) -> None:
            changes[key] = changes.get(key, now) + change
            self.notes.append(note)

        def helped(line: str) -> Entry | None:
            return read_entry(line, scenario) if line else None

        def hindered(line: str) -> Entry | str:
            """A Task of the crew's, or else the table's own words."""
            with suppress(InputError):
                if line and not order.from_enemy:
                    return read_entry(line, scenario)
            return read_line(line)

        if self.rerolled and order.task:
            leader = order.task.officer
            left = after.standing.stage.duties[scenario.officers.index(leader)].determination
            changes[f"officers.{leader.name}.determination"] = left - 1
        if after.result:
            return changes

        created = outcome.choice.entry == "create-advantage" and outcome.fresh is not None
        for _ in range((created + outcome.extras.count(ADVANTAGE)) * (not order.from_enemy)):
            if entry := self.ask("Which Task does the Advantage help? Enter for none", helped):
                note = f"The Advantage makes {entry.name} easier from now on."
                add(f"tasks.{entry.id}.advantages", scenario.inputs(entry.id).advantages, 1, note)
                changes["effects.create-advantage"] = outcome.before.scene.level("create-advantage")

        others = "" if order.from_enemy else "keep to leave it in play, a Task it makes harder, "
        for _ in range(self.complications):
            # The crew is rid of a complication by adding Threat, and the enemy by spending it.
            threat = changes.get("target.threat", after.standing.scene.other.threat)
            traded = max(0, threat + COMPLICATION_THREAT * (-1 if order.from_enemy else 1))
            question = (
                f"Complication. Enter for Threat {threat} → {traded}, {others}or what happens"
            )
            answer = self.ask(question, hindered)
            if isinstance(answer, Entry):
                note = f"A complication makes {answer.name} 1 harder from now on."
                add(f"tasks.{answer.id}.modifier", scenario.inputs(answer.id).modifier, 1, note)
            elif answer.casefold() == "keep" and not order.from_enemy:
                note = "A complication stays in play, which makes flying 1 harder."
                add("complications", scenario.situation.complications, 1, note)
            elif answer:
                self.notes.append(f"A complication, which changes no figure here: {answer}")
            else:
                note = f"A complication is traded for Threat: {threat} → {traded}."
                add("target.threat", threat, traded - threat, note)
        return changes


class _FightSitting(Sitting[Fight]):
    """`past` spares the advice from being set up again when a step of this sitting is undone."""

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
        dice = _FightDice(self, first, choice)
        outcome = after.take(choice, dice)
        name, *working = after.working
        # The Difficulty was on the screen before the roll.
        for line in working[len(list(difficulty_lines(choice))) :]:
            show(Text(line))
        changes = dice.lasting(outcome, after)
        for note in dice.notes:
            show(Text(note))
        lines = [f"Round {self.play.round}. {name}", *working, *dice.notes]
        self._go_on(_corrected(after, changes) if changes else after, lines)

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
                show_forecast(self.play.simulate(FEWEST_FIGHTS))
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
    opening = f"{title}. " * bool(title) + f"Going on from step {steps}. " * bool(steps)
    tell(f"{opening}{file.whereabouts} Type help at any time.")
    show_notes(sitting.play.planner.caveats())
    with suppress(typer.Abort):
        sitting.run()
    tell(f"\n{file.whereabouts}" + " For another fight, add --new." * bool(sitting.play.result))
