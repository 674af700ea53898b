"""A plan for a terminal: as numbered steps, or one step at a time as the table rolls."""

from fractions import Fraction

import typer
from rich.text import Text

from stackpool.app.bridge.step_text import branch_lines, roll_line
from stackpool.app.bridge.text import chance, mean, show, show_table
from stackpool.app.terminal import err, out
from stackpool.solver.bridge.exact import ratio
from stackpool.solver.bridge.instructions import Instruction
from stackpool.solver.bridge.plan import Plan
from stackpool.solver.bridge.play import Play, Simulation
from stackpool.solver.bridge.reading import read_number
from stackpool.solver.bridge.rules import SWIFT_PRICE
from stackpool.solver.bridge.scenario import Goal
from stackpool.solver.bridge.steps import Step
from stackpool.solver.errors import InputError
from stackpool.solver.wording import counted, percent, percent_range

SCREENFUL = 100
OPENINGS = 5


def _figure(goal: Goal, value: Fraction) -> str:
    return chance(value) if goal.entry else mean(value)


def _outlook(goal: Goal, value: Fraction) -> str:
    if goal.entry:
        return f"{goal.entry.name} passes {chance(value)} of the time"
    return f"{mean(value)} {'damage' if goal.kind == 'damage' else 'Breaches'} on average"


def _show_heading(plan: Plan) -> None:
    title = f"{plan.scenario.title}. " * bool(plan.scenario.title)
    out.print(f"{title}With the best play, {_outlook(plan.goal, plan.value)}.", style="bold")
    out.print(f"Exactly {ratio(plan.value)}", style="dim", soft_wrap=True)
    if plan.pays_for_swift and plan.scenario.acting is not None:
        name = plan.scenario.officers[plan.scenario.acting].name
        out.print(f"\nFirst, {name} pays {SWIFT_PRICE} Momentum for a Swift Task.", style="bold")


def show_plan(plan: Plan, every_step: bool, check: Simulation | None) -> None:
    _show_heading(plan)
    if not plan.steps:
        out.print("\nNothing that the crew can still do this Round reaches the goal.")
    shown = _show_steps(plan.steps, every_step)
    footnotes = ["Momentum after a roll is all of it: pooled, fresh and bonus."] * bool(shown)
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
    costs += [f"{mean(plan.expected_threat)} Threat added"] * bool(plan.expected_threat)
    costs += [f"{mean(plan.expected_recoil)} damage to your own ship"] * bool(plan.expected_recoil)
    show(Text(f"On average the plan also brings {', '.join(costs)}."))
    for note in plan.notes:
        show(Text(f"Not used: {note}"))
    if check:
        show(Text(_checked(plan.goal, check)))


def _show_steps(steps: tuple[Step, ...], every_step: bool) -> tuple[Step, ...]:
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


def _checked(goal: Goal, check: Simulation) -> str:
    if goal.entry:
        found, interval = percent(check.mean, certain=False), percent_range(check.low, check.high)
    else:
        found, interval = f"{check.mean:.2f}", f"{check.low:.2f} to {check.high:.2f}"
    return f"{check.rounds:,} Rounds of simulated dice gave {found} (95% interval {interval})."


def _likeliest(steps: tuple[Step, ...]) -> list[Step]:
    course = [steps[0]]
    while following := [steps[b.next - 1] for b in course[-1].branches if b.next]:
        course.append(max(following, key=lambda step: step.chance))
    return course


def follow(plan: Plan) -> None:
    _show_heading(plan)
    play = plan.play()
    while instruction := play.instruction:
        outlook = f"Pool {play.momentum}. Outlook for the Round: {_outlook(plan.goal, play.value)}."
        out.print(f"\n{outlook}", style="dim")
        out.print(instruction.text, style="bold")
        if instruction.roll:
            out.print(roll_line(instruction), style="dim")
            out.print(_ask(play, instruction))
        else:
            play.record()
    if plan.goal.entry:
        out.print("\nDone." if play.score else "\nThe goal is out of reach this Round.")
    else:
        unit = "damage" if plan.goal.kind == "damage" else "Breach" + "es" * (play.score != 1)
        out.print(f"\nThe Round is over: {play.score} {unit}.")


def _ask(play: Play, instruction: Instruction) -> str:
    def number(question: str, field: str) -> int:
        return read_number(typer.prompt(question), field, 0, 99)

    while True:
        try:
            successes = number("Successes, with assists", "successes")
            opposed = instruction.roll and instruction.roll.opposition
            opposing = number("The other side's successes", "successes") if opposed else 0
            attack = play.attack(successes, opposing)
            if attack is None:
                return play.record(successes, opposing=opposing)
            damage = number(f"Damage shown on {attack.dice} Challenge Dice", "damage")
            effects = number("Effects", "effects") if attack.reads_effects else 0
            return play.record(successes, opposing=opposing, damage=damage, effects=effects)
        except InputError as error:
            err.print(error)
