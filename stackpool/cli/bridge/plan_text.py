"""Printing a plan in a terminal, as numbered steps.

Below each step, a line for each outcome says what to spend and where to go next. Where that turns
on the Challenge Dice as well as the Momentum, the lines would be too many, and a chart takes their
place.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count, groupby, product
from string import ascii_uppercase

from rich.text import Text

from stackpool.bridge.dice import ratio
from stackpool.bridge.instructions import Instruction
from stackpool.bridge.plan import Plan
from stackpool.bridge.play import Simulation
from stackpool.bridge.rules import SWIFT_PRICE
from stackpool.bridge.scenario import RoundGoal
from stackpool.bridge.steps import GOAL_MET, Branch, PlanStep
from stackpool.cli.bridge.text import chance, mean, show, show_notes, show_table
from stackpool.solver.wording import counted, percent, percent_range
from stackpool.terminal import out

# Without --all, a plan is cut after about this many lines. This and the next are judgements.
SCREENFUL = 100
# So many first moves are compared below the plan.
OPENINGS = 5


def _figure(goal: RoundGoal, value: Fraction) -> str:
    return chance(value) if goal.is_chance else mean(value)


def outlook(goal: RoundGoal, value: Fraction) -> str:
    if not goal.is_chance:
        return f"{mean(value)} {'damage' if goal.kind == 'damage' else 'Breaches'} on average"
    if goal.entry:
        return f"{goal.entry.name} passes {chance(value)} of the time"
    met = "the target is disabled" if goal.kind == "disable" else "the ship suffers no Breach"
    return f"{met} {chance(value)} of the time"


def show_heading(plan: Plan) -> None:
    title = f"{plan.scenario.title}. " if plan.scenario.title else ""
    out.print(f"{title}With the best play, {outlook(plan.goal, plan.value)}.", style="bold")
    out.print(f"Exactly {ratio(plan.value)}", style="dim", soft_wrap=True)
    if plan.pays_for_swift and plan.scenario.acting is not None:
        name = plan.scenario.officers[plan.scenario.acting].name
        out.print(f"\nFirst, {name} pays {SWIFT_PRICE} Momentum for a Swift Task.", style="bold")


def show_plan(plan: Plan, every_step: bool, check: Simulation | None) -> None:
    show_heading(plan)
    if not plan.steps:
        verb = "changes that" if plan.value else "reaches the goal"
        out.print(f"\nNothing that the crew can still do this Round {verb}.")
    shown = _show_steps(plan.steps, every_step)
    footnotes = ["Momentum after a roll is all of it: pooled, fresh and bonus."] if shown else []
    if any("on the hit" in branch.action for step in shown for branch in step.branches):
        footnotes.append("What to buy on a hit depends on its dice: ask --follow or `bridge hit`.")
    if footnotes:
        out.print()
        show(Text("\n".join(footnotes), "dim"))
    if len(plan.openings) > 1 and plan.steps:
        out.print()
        rows = [(i.text, _figure(plan.goal, value)) for i, value in plan.openings[:OPENINGS]]
        show_table(("Openings compared", "Worth"), rows)
    out.print()
    costs = [f"{mean(plan.expected_complications)} complications"]
    if plan.expected_threat:
        costs.append(f"{mean(plan.expected_threat)} Threat added")
    if plan.expected_recoil:
        costs.append(f"{mean(plan.expected_recoil)} damage to your own ship")
    show(Text(f"On average the plan also brings {', '.join(costs)}."))
    for note in plan.notes:
        show(Text(f"Not used: {note}"))
    show_notes(plan.caveats)
    if check:
        show(Text(_checked(plan.goal, check)))


def _show_steps(steps: tuple[PlanStep, ...], every_step: bool) -> tuple[PlanStep, ...]:
    """Print as many steps as there is room for, and return those."""
    room, width = SCREENFUL, len(f"{len(steps)}. ")
    for done, step in enumerate(steps):
        lines = list(branch_lines(step))
        room -= 3 + len(lines)
        if room < 0 and done and not every_step:
            rest = counted(len(steps) - done, "more step")
            out.print(f"\n{rest}: --all lists them, and --follow leads you through as you roll.")
            out.print("\nThe likeliest course:")
            for likely in _likeliest(steps):
                show(Text(f"{likely.number:>{width}}. {likely.instruction.text}"))
            return steps[:done]
        number = f"{step.number}.".ljust(width)
        out.print(f"\n{number}{step.instruction.text}", style="bold", soft_wrap=True)
        if step.instruction.roll:
            show(Text(roll_line(step.instruction), "dim"), width)
        for indent, line in lines:
            if line.no_wrap:
                out.print(Text(" " * (width + indent)) + line, soft_wrap=True)
            else:
                show(line, width + indent)
    return steps


def _checked(goal: RoundGoal, check: Simulation) -> str:
    if goal.is_chance:
        found, interval = percent(check.mean, certain=False), percent_range(check.low, check.high)
    else:
        found, interval = f"{check.mean:.2f}", f"{check.low:.2f} to {check.high:.2f}"
    return f"{check.rounds:,} Rounds of simulated dice gave {found} (95% interval {interval})."


def _likeliest(steps: tuple[PlanStep, ...]) -> list[PlanStep]:
    """One path through the plan, which always goes on to the step that is reached most often."""
    course = [steps[0]]
    while following := [steps[b.next - 1] for b in course[-1].branches if b.next]:
        course.append(max(following, key=lambda step: step.chance))
    return course


# A line's indent below the step's number, and its text.
Line = tuple[int, Text]

# A chart's row: the letter of the action for each damage that the dice can show.
_Row = dict[int, str]


def roll_line(instruction: Instruction, rating: str = "") -> str:
    """The roll in one line. `rating` may give the Difficulty with its parts."""
    roll = instruction.roll
    if roll is None or instruction.p_success is None:
        return ""
    assists = ""
    if roll.assists:
        assists = f", assists at {', '.join(str(p.target) for p in roll.assists)}"
    bonus = f"; {instruction.bonus} bonus Momentum" if instruction.bonus else ""
    fixed = " and 2 successes for Determination" if roll.determination else ""
    dice = f"{roll.dice}d20 at {roll.leader.target}{fixed}{assists}"
    rating = rating or f"Difficulty {roll.difficulty}"
    return f"{rating}; {dice}; passes {chance(instruction.p_success)}{bonus}"


def branch_lines(step: PlanStep) -> Iterator[Line]:
    instruction = step.instruction
    may_fail = any(branch.outcome == "fail" for branch in step.branches)
    failure = "At Cost" if instruction.roll and instruction.roll.at_cost else "On a failure"
    for outcome, group in groupby(step.branches, key=lambda branch: branch.outcome):
        branches = list(group)
        if any(branch.dice for branch in branches):
            yield from _chart(branches, instruction.challenge_dice)
            continue
        lead = {"pass": "On a pass", "fail": failure, "done": "Then"}[outcome]
        for before, branch in zip([None, *branches], branches, strict=False):
            condition = lead
            if amount := _momentum(branch):
                condition = f"{lead} with" if may_fail else "With"
                condition += f" {amount} Momentum".replace("With 0 ", "With no ")
            if branch.when or (before and before.when and _momentum(before) == amount):
                result = f"if that leaves {branch.when}" if branch.when else "otherwise"
                condition = f"{condition}, {result}" if amount else result[0].upper() + result[1:]
            yield 0, Text(f"{condition}: {_action(branch)}")


def _momentum(branch: Branch) -> str:
    least, most = branch.least, branch.most
    if most is None:
        return "" if least is None else f"{least}+"
    return _span(least or 0, most)


def _action(branch: Branch) -> str:
    if branch.action.endswith(GOAL_MET):
        return f"{branch.action}."
    onward = f"go to {branch.next}." if branch.next else "stop."
    return f"{branch.action}, then {onward}" if branch.action else onward


def _span(least: int, most: int) -> str:
    return str(least) if least == most else f"{least}–{most}"


def _chart(branches: Sequence[Branch], dice: int) -> Iterator[Line]:
    """A table with a letter for each Momentum and each result of the dice, and a key to those."""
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
            heading = (amount or "any") if place == 0 else ""
            labels.append([heading, span] if by_effects else [heading])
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
