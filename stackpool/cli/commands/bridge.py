"""`stackpool bridge` and its subcommands.

Each passes its options, as keywords, to the Python call of the same name, and prints the answer.
Imports are inside the functions so that `--help` starts quickly.
"""

import gc
from pathlib import Path
from typing import Annotated, Any

import typer

from stackpool.solver.errors import InputError
from stackpool.solver.files import check_free, write_new
from stackpool.terminal import AsJson, complain, out, print_json

command = typer.Typer(
    help="The 2d20 starship Tasks: odds, station sheets, the plan for a Round, and fights.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@command.callback()
def _collect_seldom() -> None:
    # Plans make millions of tuples and no garbage, so the collector's usual pace is wasted.
    gc.set_threshold(100_000)


def _number(text: str, *names: str) -> Any:
    return typer.Option(*names, help=text, metavar="N", show_default=False)


File = Annotated[Path, typer.Argument(help="The crew, ship and situation, in TOML.")]
Dice = Annotated[int, typer.Option(help="The leader's rolled d20s, bought ones included.")]
Determination = Annotated[bool, typer.Option("--determination", help="Add a die fixed at 1.")]
Settings = Annotated[
    list[str] | None, typer.Option("--rule", metavar="NAME=VALUE", help="Change a rule setting.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]
Momentum = Annotated[int | None, _number("The Momentum in the pool.")]
Threat = Annotated[int | None, _number("How much Threat the crew will still add.")]
Power = Annotated[int | None, _number("The ship's Power.")]
Shields = Annotated[int | None, _number("The ship's Shields.")]
TargetShields = Annotated[int | None, _number("The target's Shields.")]
Range = Annotated[
    str | None, typer.Option("--range", metavar="RANGE", help="close, medium, long or extreme.")
]
Effects = Annotated[
    list[str] | None,
    typer.Option("--effect", metavar="ENTRY[=N]", help="An effect in play, as in plot-course=2."),
]
Changes = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change any key of the file, for this call."),
]


def _asked(context: typer.Context, *others: str) -> dict[str, Any]:
    """The options that were given, less `others`. Each is a keyword of the Python call too."""
    unwanted = ("file", "as_json", *others)
    return {k: v for k, v in context.params.items() if k not in unwanted and v not in (None, ())}


@command.command()
def roll(
    context: typer.Context,
    attribute: Annotated[int, _number("The leader's attribute.")],
    discipline: Annotated[int, _number("The leader's discipline.")],
    difficulty: Annotated[int, _number("The successes needed.")],
    focus: Annotated[bool, typer.Option("--focus", help="The leader has a focus.")] = False,
    dice: Dice = 2,
    determination: Determination = False,
    complication_range: Annotated[int, typer.Option(help="How many faces complicate.")] = 1,
    assist: Annotated[
        list[str] | None,
        typer.Option(metavar="9+3f", help="A helper's die; f marks a focus, which a ship has."),
    ] = None,
    at_cost: Annotated[bool, typer.Option("--at-cost", help="It may Succeed at Cost.")] = False,
    opponent: Annotated[str | None, typer.Option(metavar="9+2", help="Oppose the Task.")] = None,
    opponent_dice: Annotated[int, typer.Option(help="The opponent's d20s.")] = 2,
    opponent_difficulty: Annotated[int, typer.Option(help="The opponent's Difficulty.")] = 1,
    rule: Settings = None,
    as_json: AsJson = False,
) -> None:
    """The exact odds of one roll."""
    from stackpool.bridge import questions
    from stackpool.cli.bridge.text import show_roll

    answer = questions.roll(**_asked(context))
    print_json(answer.to_dict()) if as_json else show_roll(answer)


@command.command()
def hit(
    context: typer.Context,
    dice: Annotated[int, _number("The Challenge Dice.")],
    resistance: Annotated[int, typer.Option(help="The target's Resistance.")] = 0,
    shields: Annotated[int, typer.Option(help="The target's Shields.")] = 0,
    quality: Annotated[
        list[str] | None, typer.Option(help='A weapon quality, such as "Piercing 2" or Spread.')
    ] = None,
    extra_damage: Annotated[int, typer.Option(help="Flat damage, as from a scan.")] = 0,
    momentum: Annotated[int, typer.Option(help="Momentum to spend on the hit.")] = 0,
    goal: Annotated[str, typer.Option(help="Spend it for damage or breaches.")] = "damage",
    damage: Annotated[int | None, _number("The damage shown, once the dice are rolled.")] = None,
    effects: Annotated[int, typer.Option(help="The Effects shown.")] = 0,
    rule: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Challenge Dice against a target, and what to buy on the hit."""
    from stackpool.bridge import questions
    from stackpool.cli.bridge.text import show_hit

    answer = questions.hit(**_asked(context))
    print_json(answer.to_dict()) if as_json else show_hit(answer, rolled=damage is not None)


@command.command()
def entries(
    name: Annotated[str | None, typer.Argument(metavar="[ENTRY]", help="Default: all.")] = None,
    as_json: AsJson = False,
) -> None:
    """The 36 bridge actions, or one of them in full."""
    from stackpool.bridge import questions
    from stackpool.bridge.catalogue import ENTRIES
    from stackpool.cli.bridge.text import show_catalogue, show_entry

    listed = [questions.entry(name)] if name else list(ENTRIES.values())
    if as_json:
        print_json({"schema": 1, "entries": [entry.to_dict() for entry in listed]})
    else:
        show_entry(listed[0]) if name else show_catalogue(listed)


@command.command()
def odds(
    context: typer.Context,
    file: File,
    names: Annotated[
        list[str],
        typer.Argument(
            metavar="[WAY]... ENTRY",
            help="An entry, after any ways to take it: direct fire-weapon.",
        ),
    ],
    officer: Annotated[str | None, typer.Option(help="Who rolls. Default: its station.")] = None,
    by: Annotated[str | None, typer.Option(help="Who gives the order, in a Direct.")] = None,
    assist: Annotated[
        list[str] | None, typer.Option(help="A helper: an officer's name, or a pair like 9+3f.")
    ] = None,
    dice: Dice = 2,
    determination: Determination = False,
    weapon: Annotated[str | None, typer.Option(help="Default: the file's first.")] = None,
    extra_power: Annotated[int, typer.Option(help="For an energy weapon or warp.")] = 0,
    salvo: Annotated[bool, typer.Option("--salvo", help="Fire a torpedo salvo.")] = False,
    repair: Annotated[str | None, typer.Option(help="The system, for damage-control.")] = None,
    difficulty: Annotated[
        int | None, _number("The base Difficulty, if the Gamemaster sets it.")
    ] = None,
    modifier: Annotated[int | None, _number("The Gamemaster's change to the Difficulty.")] = None,
    power: Power = None,
    shields: Shields = None,
    target_shields: TargetShields = None,
    range: Range = None,
    effect: Effects = None,
    set: Changes = None,
    as_json: AsJson = False,
) -> None:
    """An entry's Difficulty and why, its odds, and what each die adds."""
    from stackpool.bridge import questions
    from stackpool.cli.bridge.text import show_odds

    answer = questions.odds(file, names[-1], via=names[:-1], **_asked(context, "names"))
    print_json(answer.to_dict()) if as_json else show_odds(answer)


@command.command()
def plan(
    context: typer.Context,
    file: File,
    goal: Annotated[
        str | None, typer.Option(help='damage, breaches, disable, no-breach or "succeed ENTRY".')
    ] = None,
    done: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME[=TASKS]", help="An officer whose Turn is over; 1 Task by default."
        ),
    ] = None,
    momentum: Momentum = None,
    threat: Threat = None,
    power: Power = None,
    shields: Shields = None,
    target_shields: TargetShields = None,
    range: Range = None,
    effect: Effects = None,
    set: Changes = None,
    every_step: Annotated[bool, typer.Option("--all", help="List every step.")] = False,
    follow: Annotated[
        bool, typer.Option("--follow", help="Give one step at a time, and ask what was rolled.")
    ] = False,
    simulate: Annotated[int | None, _number("Check the plan on N Rounds of random dice.")] = None,
    seed: Annotated[int, typer.Option(help="For --simulate.")] = 0,
    limit: Annotated[int | None, _number("The largest size of Round to take on.")] = None,
    as_json: AsJson = False,
) -> None:
    """The best play for a Round, from its start or its middle."""
    from stackpool.bridge import questions
    from stackpool.cli.bridge import plan_text

    if follow and (as_json or simulate is not None):
        message = "--follow asks questions as you roll, so it goes without --json and --simulate."
        raise InputError("bad-option", "follow", message)
    best = questions.plan(file, **_asked(context, "every_step", "follow", "simulate", "seed"))
    check = None if simulate is None else best.simulate(simulate, seed)
    if as_json:
        print_json(best.to_dict() | ({"simulation": check.to_dict()} if check else {}))
    elif follow:
        from stackpool.cli.bridge.at_table import follow as follow_plan

        follow_plan(best)
    else:
        plan_text.show_plan(best, every_step, check)


@command.command()
def fight(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A crew file with an enemy, or a saved fight.")],
    set: Changes = None,
    save: Annotated[
        Path | None, typer.Option(help="Default: NAME.fight.json, by the file.")
    ] = None,
    new: Annotated[bool, typer.Option("--new", help="Begin again. The old fight is kept.")] = False,
    simulate: Annotated[int | None, _number("Play N fights with random dice, and sum up.")] = None,
    seed: Annotated[int, typer.Option(help="For --simulate.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Follow a whole fight at the table with advice, or simulate it."""
    from stackpool.bridge import questions
    from stackpool.cli.bridge import fight_prompt, fight_text
    from stackpool.cli.bridge.fight_file import FightFile, save_path
    from stackpool.cli.bridge.text import show_notes

    changes = _asked(context, "save", "new", "simulate", "seed")
    if simulate is None and not as_json:
        fight_prompt.sit(FightFile(file, changes, save, new))
        return
    begun, saved = questions.fight(file, **changes), save_path(file, save)
    unread = saved if saved.exists() and not saved.samefile(file) else None
    simulated = None if simulate is None else begun.simulate(simulate, seed)
    if as_json:
        files = {"read": str(file), "not_read": unread and str(unread)}
        print_json((simulated or begun).to_dict() | files)
    elif simulated:
        fight_text.show_fight_odds(simulated)
        show_notes(begun.scenario.notes)
    if unread:
        complain(f"This is from {file}. For the fight that is saved, name {unread} in its place.")


@command.command()
def sheet(
    file: File,
    stations: Annotated[
        list[str] | None, typer.Argument(metavar="[STATION]...", help="Default: all with crew.")
    ] = None,
    path: Annotated[
        Path | None, typer.Option("--out", help="A .pdf, .html or .md file. Default: the screen.")
    ] = None,
    paper: Annotated[str, typer.Option(help="a4 or letter.")] = "a4",
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """One page a station, with this crew's numbers."""
    from stackpool.bridge import sheets
    from stackpool.cli.bridge.text import show_notes, show_sheets
    from stackpool.solver.wording import counted

    pages = sheets.sheet(file, stations or ())
    if path:
        pages.save(path, paper=paper, overwrite=force)
    if as_json:
        print_json(pages.to_dict())
    elif path:
        out.print(f"Wrote {counted(len(pages.pages), 'page')} to {path}.", soft_wrap=True)
    else:
        show_sheets(pages.pages)
    show_notes(() if as_json else pages.notes)


@command.command()
def example(
    name: Annotated[str, typer.Argument(help="crew, duel, evade, a, b, c or five.")] = "crew",
    path: Annotated[Path | None, typer.Option("--out", help="Save it in this file.")] = None,
    force: Force = False,
) -> None:
    """A whole crew file, to save and edit."""
    from stackpool.bridge.changes import example_file

    text = example_file(name).read_text(encoding="utf-8")
    if path:
        check_free(path, force)
        write_new(path, text, force)
    print(f"Wrote {path}.\n" if path else text, end="")
