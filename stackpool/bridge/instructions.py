"""A choice in words for the table, such as "Gunner: Fire Phasers, buy 1 die for 1 Momentum."

typed.py reads what the table types by matching it against these same sentences, so any instruction
can be typed back as it is printed.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from stackpool.bridge.dice import Roll, ratio, roll_odds
from stackpool.bridge.moves import Choice, helped
from stackpool.solver.wording import counted


@dataclass(frozen=True)
class Instruction:
    """`officer` has the Turn, and `leader` rolls. `momentum` and `threat` are what it costs."""

    text: str
    officer: str
    entry: str
    leader: str | None = None
    roll: Roll | None = None
    bought: int = 0
    momentum: int = 0
    threat: int = 0
    bonus: int = 0
    challenge_dice: int = 0

    @property
    def p_success(self) -> Fraction | None:
        return roll_odds(self.roll).p_success if self.roll else None

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "roll"} | {
            "difficulty": self.roll.difficulty if self.roll else None,
            "determination_die": bool(self.roll and self.roll.determination),
            "p_success": None if self.p_success is None else ratio(self.p_success),
        }


def instruct(choice: Choice) -> Instruction:
    order, stake = choice
    name, task = order.officer.name, order.task
    first = f"Restore {stake.restores.system.title()}, then " if stake.restores else ""
    if order.kind == "keep":
        text = f"Keep the initiative, for {stake.momentum} Momentum."
        return Instruction(text, name, choice.entry, momentum=stake.momentum)
    if order.kind == "recoil" and (attack := stake.passed.attack):
        return Instruction(
            "The rammer takes its share.", name, "recoil", challenge_dice=attack.dice
        )
    if order.ally:
        return Instruction(f"{name}: {first}Assist {order.ally.name}.", name, "assist")
    if order.kind == "wait":
        return Instruction(f"{name}: Pass, and keep the Turn for later.", name, "pass")
    second = "Swift Task" if order.swift else "Determination for a second Task"
    second = "readied" if order.kind == "readied" else second
    who = name if order.opens_turn else f"{name} ({second})"
    if order.kind == "ready":
        held = order.then.duties[order.then.crew.officers.index(order.officer)].readied
        return Instruction(f"{who}: {first}Ready {held}.", name, "ready")
    if task is None:
        idle = "Pass, and give up the Turn" if order.opens_turn else "end the Turn"
        return Instruction(f"{name}: {first}{idle}.", name, "pass")
    what = task.name + (f" at {task.ruling.aim.title()}" if task.ruling.aim else "")
    if order.directed:
        what = f"Direct {task.officer.name} to {'' if task.weapon else 'take '}{what}"
    what = first + what
    if not task.officer.owns(task.entry):
        what += " by Override"
    if stake.roll is None:
        return Instruction(f"{who}: {what}.", name, task.entry.id)
    paid = [(stake.momentum, "Momentum"), (stake.threat - task.threat, "Threat")]
    price = " and ".join(f"{amount} {coin}" for amount, coin in paid if amount)
    dice = [f"buy {counted(stake.bought, 'die', 'dice')} for {price}"] if stake.bought else []
    if order.determination_die:
        dice.append("add the Determination die")
    return Instruction(
        text=f"{who}: {what}, {', '.join(dice) or 'no extra dice'}.",
        officer=name,
        entry=task.entry.id,
        leader=task.officer.name,
        roll=helped(stake, order.helpers),
        bought=stake.bought,
        momentum=stake.momentum,
        threat=stake.threat,
        bonus=stake.passed.bonus,
        challenge_dice=stake.passed.attack.dice if stake.passed.attack else 0,
    )
