"""One step of a plan, as lines for a terminal."""

from collections.abc import Iterator, Sequence
from itertools import count, groupby, product
from string import ascii_uppercase

from rich.text import Text

from stackpool.app.bridge.text import chance
from stackpool.solver.bridge.instructions import Instruction
from stackpool.solver.bridge.steps import GOAL_MET, Branch, Step

# A line's indent below the step's number, and its text.
Line = tuple[int, Text]

# A chart's row: the letter of the action for each damage that the dice can show.
_Row = dict[int, str]


def roll_line(instruction: Instruction) -> str:
    roll = instruction.roll
    if roll is None or instruction.p_success is None:
        return ""
    assists = f", assists at {', '.join(str(p.target) for p in roll.assists)}" * bool(roll.assists)
    bonus = f"; {instruction.bonus} bonus Momentum" * bool(instruction.bonus)
    dice = f"{roll.dice}d20 at {roll.leader.target}{assists}"
    return f"Difficulty {roll.difficulty}; {dice}; passes {chance(instruction.p_success)}{bonus}"


def branch_lines(step: Step) -> Iterator[Line]:
    instruction = step.instruction
    may_fail = any(branch.outcome == "fail" for branch in step.branches)
    failure = "At Cost" if instruction.roll and instruction.roll.at_cost else "On a failure"
    for outcome, group in groupby(step.branches, key=lambda branch: branch.outcome):
        branches = list(group)
        if any(branch.dice for branch in branches):
            yield from _chart(branches, instruction.challenge_dice)
            continue
        lead = {"pass": "On a pass", "fail": failure, "done": "Then"}[outcome]
        for branch in branches:
            condition = lead
            if amount := _momentum(branch):
                condition = f"{lead} with" if may_fail else "With"
                condition += f" {amount} Momentum".replace("With 0 ", "With no ")
            yield 0, Text(f"{condition}: {_action(branch)}")


def _momentum(branch: Branch) -> str:
    least, most = branch.least, branch.most
    if most is None:
        return "" if least is None else f"{least}+"
    return _span(least or 0, most)


def _action(branch: Branch) -> str:
    if branch.action == GOAL_MET:
        return f"{GOAL_MET}."
    onward = f"go to {branch.next}." if branch.next else "stop."
    return f"{branch.action}, then {onward}" if branch.action else onward


def _span(least: int, most: int) -> str:
    return str(least) if least == most else f"{least}–{most}"


def _chart(branches: Sequence[Branch], dice: int) -> Iterator[Line]:
    """Like a blackjack card: a letter for each Momentum and each result of the dice."""
    names = ("".join(name) for size in count(1) for name in product(ascii_uppercase, repeat=size))
    letters = dict(zip(dict.fromkeys(map(_action, branches)), names, strict=False))
    by_effects = any(effects is not None for branch in branches for _, effects in branch.dice)
    labels, rows = [], []
    for amount, group in groupby(branches, key=_momentum):
        *special, usual = group
        chosen = {shown: letters[_action(branch)] for branch in special for shown in branch.dice}
        full_rows = [
            {
                damage: chosen.get(
                    (damage, effects if by_effects else None), letters[_action(usual)]
                )
                for damage in range(effects, 2 * dice - effects + 1)
            }
            for effects in range(dice + 1 if by_effects else 1)
        ]
        for place, (span, row) in enumerate(_merged(full_rows)):
            labels.append([(amount or "any") * (place == 0), *[span] * by_effects])
            rows.append(row)

    by_damage = [
        {n: row[damage] for n, row in enumerate(rows) if damage in row}
        for damage in range(2 * dice + 1)
    ]
    spans, columns = zip(*_merged(by_damage), strict=True)
    cells = [[*("Momentum", "Effects")[: 1 + by_effects], *spans]]
    cells += [[*label, *(c.get(n, "") for c in columns)] for n, label in enumerate(labels)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    yield 0, Text("On a pass, look up your Momentum and, along the top, the damage rolled:")
    for n, line in enumerate(cells):
        text = " ".join(cell.center(width + 1) for cell, width in zip(line, widths, strict=True))
        yield 2, Text(text.rstrip(), "" if n else "dim", no_wrap=True)
    for action, letter in letters.items():
        yield 2, Text.assemble((letter, "bold"), f"  {action}")


def _merged(rows: Sequence[_Row]) -> Iterator[tuple[str, _Row]]:
    """Neighbours that agree wherever both have a letter, as one row with the span of its places."""
    first, merged = 0, rows[0]
    for place, row in enumerate(rows):
        if any(merged.get(key, letter) != letter for key, letter in row.items()):
            yield _span(first, place - 1), merged
            first, merged = place, {}
        merged = merged | row
    yield _span(first, len(rows) - 1), merged
