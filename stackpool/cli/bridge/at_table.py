"""One step at a time as the table rolls: a whole fight, or the plan for one Round."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import Any, Generic, TypeVar

import typer

from stackpool.bridge.catalogue import ENTRIES
from stackpool.bridge.changes import SAVED_FORMAT, changed, read_steps
from stackpool.bridge.damage import Attack, Challenge, read_challenge
from stackpool.bridge.dice import Roll
from stackpool.bridge.fight import FEWEST_FIGHTS, MOST_ROUNDS, Fight, FightOdds
from stackpool.bridge.instructions import instruct
from stackpool.bridge.moves import Choice, Wish
from stackpool.bridge.plan import Plan
from stackpool.bridge.play import Play, read_successes, read_system
from stackpool.bridge.reading import read_number
from stackpool.bridge.rules import MOST_TASKS
from stackpool.bridge.scene import Scene
from stackpool.bridge.typed import read_wish
from stackpool.cli.bridge.plan_text import outlook, roll_line, show_heading
from stackpool.cli.bridge.text import show_facts, show_notes
from stackpool.solver.errors import InputError
from stackpool.solver.files import write_numbered, write_whole
from stackpool.solver.wording import counted, listed, percent, percent_range
from stackpool.terminal import complain, out, tell

_Answer = TypeVar("_Answer")
_Played = TypeVar("_Played", bound=Play)

_COMMANDS = {
    "undo": "Take back the last step, or drop the one that you are typing",
    "help": "This list",
    "quit": "Stop",
}
_SAME = {"q": "quit", "exit": "quit", "?": "help"}
_FIGHT_HELP = """\
Type the number of successes to take the Task that is shown. If another was taken, name it first:
  Gunner fire phasers, 2 extra power, buy 2     Pilot evasive, determination die
  Gunner fire buy 1 for 1 threat                Captain direct Gunner fire
  Pilot assist Gunner      Pilot pass           keep initiative      enemy power management
Words may be cut short. After a roll, Enter agrees with the spend that is shown, or type yours:
  2 damage, 1 penetration, devastating, swift   nothing              a number from the list
"""


class _CommandError(Exception):
    """A command, typed in the middle of a step."""


def _line(question: str) -> str:
    """Each command comes back in one spelling, and "3 successes" as its number."""
    line = str(typer.prompt(question, default="", show_default=False)).strip()
    word = _SAME.get(line.casefold(), line.casefold())
    return word if word in _COMMANDS else re.sub(r"(?i)^(\d+) ?success(es)?$", r"\1", line)


class _TableDice:
    """Asks for each die once. `first` is a line that has already been typed."""

    def __init__(self, sitting: "_Sitting[Any]", first: str) -> None:
        self.sitting, self._first = sitting, [first] * bool(first)

    def _ask(self, question: str, read: Callable[[str], _Answer]) -> _Answer:
        while True:
            line = self._first.pop() if self._first else _line(question)
            if line == "help":
                self.sitting.obey(line)
                continue
            if line.casefold().partition(" ")[0] in self.sitting.commands:
                raise _CommandError(line)
            try:
                return read(line)
            except InputError as error:
                complain(error)

    def successes(self, roll: Roll) -> tuple[int, int]:
        own = self._ask("Successes, with assists", lambda line: read_successes(roll, line))
        if roll.opposition is None:
            return own, 0
        return own, self._ask(
            "The other side's successes", lambda n: read_number(n, "successes", 0, 20)
        )

    def challenge(self, attack: Attack) -> Challenge:
        question = f"Damage shown on {attack.dice} Challenge Dice"
        shown = self._ask(question, lambda line: read_challenge(attack, line, 0))
        if not attack.reads_effects:
            return shown
        most = min(shown.damage, 2 * attack.dice - shown.damage)
        return shown._replace(
            effects=self._ask("Effects", lambda n: read_number(n, "effects", 0, most))
        )

    def system(self, breaches: int, faces: Sequence[str]) -> str:
        question = f"{counted(breaches, 'Breach', 'Breaches')}. The system hit, or a d20 for it"
        return self._ask(question, lambda line: read_system(line, faces))

    def wish(
        self, choice: Choice, fresh: int | None, advice: str, check: Callable[[Wish], object]
    ) -> Wish | None:
        play = self.sitting.play
        if not isinstance(play, Fight):
            return None
        results, attack = play.results(choice, fresh), choice.stake.passed.attack is not None
        if len(results) == 1 and (fresh is None or not (attack or choice.order.hurried)):
            return None
        for number, result in enumerate(results if len(results) > 1 else (), 1):
            out.print(f"  {number}. {result.words or 'spend nothing'}", style="dim")
        lead = "Expected" if choice.order.kind == "enemy" else "Advice"
        tell(f"{lead}: {advice or 'spend nothing'}.", "bold")

        def read(line: str) -> Wish:
            check(wish := read_wish(line, len(results), attack))
            return wish

        return self._ask("Enter to agree, or what was spent", lambda n: read(n) if n else None)


class _Sitting(Generic[_Played]):
    """The loop at the table. As it stands, it follows a plan."""

    commands = _COMMANDS

    def __init__(self, play: _Played) -> None:
        self.play = play
        self.past: list[_Played] = []

    def run(self) -> None:
        line: str | None = None
        while line != "quit":
            choice = self.play.choice  # A fault here is the file's, and ends the sitting.
            try:
                line = self._step(choice) if line is None else self.obey(line)
            except _CommandError as command:
                # To undo a step that is half typed is to drop it.
                complain("The step that you were typing is dropped.")
                line = None if str(command) == "undo" else str(command)
            except InputError as error:
                complain(error)
                line = None

    def _step(self, choice: Choice | None) -> str | None:
        """Play one step, or return the line that was typed in place of its dice."""
        line = self.prompt(choice)
        if choice is None or not (line.lstrip("+-").isdecimal() if choice.stake.roll else not line):
            return line or None
        after = copy(self.play)
        said = after.take(choice, _TableDice(self, line))
        self.past.append(self.play)
        self.play = after
        self.taken(choice, said)
        return None

    def prompt(self, choice: Choice | None) -> str:
        play = self.play
        if choice is None:
            return "quit"
        hope = outlook(play.planner.goal, play.value)
        out.print(f"\nPool {play.momentum}. Outlook for the Round: {hope}.", style="dim")
        _show_choice(choice)
        return _line("Successes, with assists") if choice.stake.roll else ""

    def taken(self, choice: Choice | None, said: str) -> None:
        if choice and choice.stake.roll:
            tell(said)

    def obey(self, line: str) -> str | None:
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


def _show_choice(choice: Choice, lead: str = "") -> None:
    instruction = instruct(choice)
    tell(lead + instruction.text, "bold")
    if instruction.roll:
        tell(roll_line(instruction), "dim")


def follow(plan: Plan) -> None:
    show_heading(plan)
    show_notes(plan.caveats)
    (sitting := _Sitting(plan.play())).run()
    score = sitting.play.score
    if sitting.play.choice:
        return
    if plan.goal.is_chance:
        out.print("\nDone." if score else "\nThe goal is out of reach this Round.")
    else:
        unit = "damage" if plan.goal.kind == "damage" else "Breach" + "es" * (score != 1)
        out.print(f"\nThe Round is over: {score} {unit}.")


class _FightSitting(_Sitting[Fight]):
    """`steps` holds the crew file as it read at the start, and after each step."""

    commands = {  # noqa: RUF012
        **_COMMANDS,
        "set": "Correct any key of the file: set power=3; threat=12; turn=enemy",
        "odds": "The chance of winning from here, by simulated fights",
    }

    def __init__(self, steps: list[dict[str, Any]], path: Path) -> None:
        super().__init__(Fight(changed(steps[-1], {})))
        self.steps, self.path, self._declared = steps, path, False
        self._shown: object = None

    def prompt(self, choice: Choice | None) -> str:
        if not self._declared and self._shown is not self.play.standing:
            show_ships(self.play)
        self._shown = self.play.standing
        if choice is None:
            return _line("Enter to leave, or undo") or "quit"
        lead = "Advice (an estimate). " if choice.order.kind in ("own", "keep") else "Expected. "
        _show_choice(choice, "" if self._declared or choice.order.kind == "recoil" else lead)
        return _line(
            "Successes, with assists, or another Task"
            if choice.stake.roll
            else "Enter to agree, or another Task"
        )

    def taken(self, choice: Choice | None, said: str) -> None:
        tell(said)
        self._declared = False
        self.steps.append(self.play.tables())
        self.save()

    def save(self) -> None:
        write_whole(
            self.path, json.dumps({"format": SAVED_FORMAT, "steps": self.steps}, default=str)
        )

    def obey(self, line: str) -> str | None:
        word, _, rest = line.partition(" ")
        match word.casefold():
            case "undo" if rest:
                complain("Type undo alone, once for each step.")
            case "undo" if self._declared:
                self.play.declare(None)
                self._declared = False
            case "undo" if len(self.steps) == 1:
                complain("There is nothing to take back.")
            case "undo":
                self.steps.pop()
                self.play = self.past.pop() if self.past else Fight(changed(self.steps[-1], {}))
                self.play.declare(None)
                self.save()
            case "set":
                keys = _corrections(rest, self.play.scenario.target.name)
                corrected = Fight(changed(self.play.tables(), {"set": keys}))
                corrected.planner.choose(corrected.standing)  # to find any fault before it is saved
                self.past.append(self.play)
                self.play = corrected
                self.taken(None, "Set.")
            case "odds":
                show_forecast(self.play.simulate(FEWEST_FIGHTS))
            case "help":
                tell(_FIGHT_HELP)
                show_facts(self.commands.items())
            case "save":
                tell(f"Each step is saved in {self.path}.")
            case _:
                self.play.declare(line)
                self._declared = True
        return None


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


def fight(source: Path, changes: dict[str, Any], save: Path | None, new: bool) -> None:
    """Begin a fight, or go on with the one that is saved."""
    steps, resumed = read_steps(source), source.suffix.lower() == ".json"
    path = save or (source if resumed else source.with_suffix(".fight.json"))
    if path.suffix.lower() != ".json":
        raise InputError("bad-file", "save", f"End the name of {path} with .json.")
    if changes or new:
        start = changed(steps[0 if new else -1], changes).source
        steps = [*steps, start] if resumed and not new else [start]
    saved = read_steps(path) if path.exists() and not new and path != source else []
    if len(saved) > 1:  # With no step taken, there is no fight to lose.
        if saved[: len(steps)] != json.loads(json.dumps(steps, default=str)):
            message = (
                f"{path} holds a fight that began otherwise than this one. Go on with"
                f" `stackpool bridge fight {path}`, or begin again with --new."
            )
            raise InputError("file-exists", "save", message)
        steps = saved
    sitting = _FightSitting(steps, path)
    if new and path.exists():
        tell(f"The earlier fight is kept as {write_numbered(path, path.read_bytes())}.")
    sitting.save()
    title = f"{sitting.play.scenario.title}. " * bool(sitting.play.scenario.title)
    going = "Going on from" if len(steps) > 1 else "Each step is saved in"
    tell(f"{title}{going} {path}. Type help at any time.")
    show_notes(sitting.play.planner.caveats())
    with suppress(typer.Abort):
        sitting.run()
    tell(f"\nSaved in {path}." + " For another fight, add --new." * bool(sitting.play.result))


def show_ships(fight: Fight) -> None:
    (stage, scene, pool), scenario = fight.standing, fight.scenario
    ship, target = scenario.ship, scenario.target

    def state(side: Scene, full: int | None, scale: int) -> str:
        parts = [f"Shields {side.shields}{f' of {full}' * bool(full)}", f"Power {side.power}"]
        for fault in (fault for fault in side.faults if fault.breaches):
            how = [fault.state(scale).title()] * (fault.state(scale) != "working")
            how += ["repaired"] * fault.repaired + ["to restore"] * fault.disrupted
            said = counted(fault.breaches, "Breach", "Breaches")
            said += "" if side.is_enemy else f" in {fault.system.title()}"
            parts.append(f"{said} ({listed(how)})" if how else said)
        effects = sorted(effect for effect in side.effects if effect[0] in ENTRIES)
        return ", ".join(
            parts + [f"{ENTRIES[name].name}{f' {level}' * (level > 1)}" for name, level in effects]
        )

    duties = list(zip(scenario.officers, stage.duties, strict=True))
    waiting = [o.name for o, duty in duties if not duty.turn_taken and duty.tasks_used < MOST_TASKS]
    waiting += [counted(scene.other.turns, "enemy Turn")] * bool(scene.other.turns)
    pools = f"Momentum {pool}, Threat {scene.other.threat}"
    out.print(f"\nRound {fight.round}. {pools}, {scene.range_name} range.")
    show_facts(
        [
            (ship.name or "Our ship", state(scene, ship.full_shields, ship.scale)),
            (target.name or "The enemy", state(scene.turned(), target.full_shields, target.scale)),
            ("Still to act", ", ".join(waiting) * (not fight.result)),
        ]
    )
    if fight.result:
        tell(f"The fight is {fight.result}.", "bold")


def show_forecast(forecast: FightOdds) -> None:
    chance, bounds = (
        percent(forecast.win, certain=False, digits=0),
        percent_range(forecast.low, forecast.high, 0),
    )
    out.print(f"The crew wins about {chance} of the time ({bounds}).", style="bold")
    means = {"Rounds": forecast.rounds, "Breaches suffered": forecast.breaches}
    show_facts(
        (name, f"{mean:.1f} on average ({low:.1f} to {high:.1f})")
        for name, (mean, low, high) in means.items()
    )
    undecided = (
        f" {forecast.undecided} were still open after {MOST_ROUNDS} Rounds, and count as not won."
    )
    method = f"From {forecast.fights:,} simulated fights, played as advised, with 95% intervals."
    show_notes([method + undecided * bool(forecast.undecided)])
