"""A study of what a crew's habits cost, against the best play of the same Round.

Each scenario is planned exactly, once freely and once within each habit of
stackpool/bridge/habits.py. Each plan is then played with random dice, as a check on its value.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from stackpool.bridge import questions
from stackpool.bridge.dice import ratio
from stackpool.bridge.habits import HABITS
from stackpool.bridge.plan import goal_of
from stackpool.bridge.reading import read_name
from stackpool.bridge.scenario import COUNTED
from stackpool.experiments import figures
from stackpool.experiments.runner.config import Count, InputFile, Settings, as_list
from stackpool.experiments.runner.jobs import Job, Shard
from stackpool.experiments.runner.report import Chart, Report, Table
from stackpool.experiments.runner.results import Results
from stackpool.solver.errors import InputError
from stackpool.solver.wording import percent

if TYPE_CHECKING:
    from matplotlib.figure import Figure

OPTIMAL = "optimal"

_Habit = Annotated[str, AfterValidator(lambda name: read_name(name, "habits", "habit", HABITS))]
_Once = AfterValidator(lambda items: list(dict.fromkeys(items)))
_Row = dict[str, Any]


class Config(Settings):
    scenarios: Annotated[list[InputFile], BeforeValidator(as_list), _Once]
    habits: Annotated[list[_Habit], BeforeValidator(as_list), _Once] = Field(list(HABITS))
    rounds: Annotated[Count, Field(ge=100)] = 20_000


def _play(path: Path, habit: str, rounds: int, shard: Shard) -> dict[str, str | float]:
    plan = questions.plan(path, habit=None if habit == OPTIMAL else HABITS[habit])
    check = plan.simulate(rounds, seed=int(shard.rng(path.name, habit).integers(2**62)))
    return {
        "exact": ratio(plan.value),
        "opening": plan.steps[0].instruction.text if plan.steps else "",
        "simulated": check.mean,
        "low": check.low,
        "high": check.high,
    }


def jobs(config: Config) -> Iterator[Job]:
    for path in config.scenarios:
        try:
            goal_of(questions.load(path))
        except InputError as error:
            raise InputError(error.code, "scenarios", f"{path.name}: {error}") from None
        for habit in (OPTIMAL, *config.habits):
            yield Job(key=(path, habit), work=partial(_play, path, habit, config.rounds))


def report(config: Config, results: Results) -> Report:
    studies = [_rows(path, config, results) for path in config.scenarios]
    table = [
        {"Scenario": rows[0]["scenario"], "Goal": rows[0]["goal"]}
        | {_label(row["habit"]): _figure(row) for row in rows}
        for rows in studies
    ]
    every = [row for rows in studies for row in rows]
    inside = sum(row["low"] <= row["value"] <= row["high"] for row in every)
    blocks = (
        "A habit rules out some choices, and the planner makes all the others. So a crew that"
        " keeps a habit and judges the rest by eye loses this much or more.",
        Table(table, "The goal's expectation, rounded from exact fractions.", labels=2),
        Chart("habits", _chart(studies), "Each habit beside the best play."),
        f"Each plan was also played for {config.rounds:,} Rounds with random dice. The exact"
        f" value lies in the 95% interval for {inside} of the {len(every)}.",
    )
    return Report("What bridge habits cost", blocks, {"summary.csv": every})


def _rows(path: Path, config: Config, results: Results) -> list[_Row]:
    scenario = questions.load(path)
    found = {
        habit: {name: value.item() for name, value in results.total((path, habit)).items()}
        for habit in (OPTIMAL, *config.habits)
    }
    best = Fraction(found[OPTIMAL]["exact"])
    return [
        {
            "scenario": scenario.title or path.stem,
            "file": path.name,
            "goal": str(scenario.goal),
            "habit": habit,
            "value": float(Fraction(row["exact"])),
            "share_of_best": float(Fraction(row["exact"]) / best) if best else 1.0,
            **row,
        }
        for habit, row in found.items()
    ]


def _label(habit: str) -> str:
    return "Best play" if habit == OPTIMAL else habit.replace("-", " ").capitalize()


def _figure(row: _Row) -> str:
    return f"{row['value']:.2f}" if row["goal"] in COUNTED else percent(row["value"], digits=1)


def _chart(studies: list[list[_Row]]) -> "Figure":
    figure, panels = figures.panels(len(studies), height=0.8 + 0.28 * len(studies[0]), sharey=True)
    for axes, rows in zip(panels, studies, strict=True):
        bars = axes.barh(
            [_label(row["habit"]) for row in rows],
            [row["value"] for row in rows],
            color=[
                figures.COLOURS[0] if row["habit"] == OPTIMAL else figures.FAINT for row in rows
            ],
        )
        axes.bar_label(bars, list(map(_figure, rows)), padding=3)
        axes.set(xlim=(0, 1.2 * (rows[0]["value"] or 1)), ylim=(len(rows) - 0.4, -0.6))
        axes.set_title(rows[0]["scenario"])
        axes.grid(axis="y", visible=False)
        kind, _, entry = rows[0]["goal"].partition(" ")
        if kind not in COUNTED:
            met = f"{questions.entry(entry).name} passes" if entry else f"the goal {kind} is met"
            axes.set_xlabel(f"Chance that {met}")
            axes.set_xlim(right=min(1.12, axes.get_xlim()[1]))
            figures.percent_axis(axes.xaxis)
        else:
            axes.set_xlabel(f"Mean {kind}")
    return figure
