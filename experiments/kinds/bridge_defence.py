"""A study of when defence is worth a Turn, and how a fight's advice compares with simpler play.

One crew fights each enemy many times in each way of playing that CREWS lists. Fight number n draws
on the same dice however it is played, so each way is compared with the advice fight by fight, which
narrows the intervals.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from pydantic import BeforeValidator

from stackpool import bridge
from stackpool.bridge.habits import HABITS
from stackpool.bridge.lookahead import Lookahead, RoundByRound
from stackpool.experiments import figures, intervals
from stackpool.experiments.runner.config import Count, InputFile, Settings, as_list
from stackpool.experiments.runner.jobs import Job, Shard
from stackpool.experiments.runner.report import Chart, Report, Table
from stackpool.experiments.runner.results import Results

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DEFENCES = ("evasive-action", "modulate-shields", "regenerate-shields", "damage-control")
ADVICE = "The advice"


def _without(*entries: str) -> bridge.Habit:
    """The habit of never taking these entries."""
    return lambda choices: [choice for choice in choices if choice.entry not in entries]


def _always(entry: str) -> bridge.Habit:
    """The habit of opening a Turn with this entry whenever somebody can."""

    def habit(choices: Sequence[bridge.Choice]) -> Sequence[bridge.Choice]:
        opening = (c for c in choices if c.order.opens_turn and not c.order.directed)
        return [choice for choice in opening if choice.entry == entry] or choices

    return habit


CREWS: dict[str, Callable[[bridge.Scenario], Lookahead]] = {
    ADVICE: Lookahead,
    "No defence at all": partial(Lookahead, habit=_without(*DEFENCES)),
    **{
        f"Never {bridge.ENTRIES[e].name}": partial(Lookahead, habit=_without(e))
        for e in DEFENCES[2:]
    },
    **{
        f"{bridge.ENTRIES[e].name} every Round": partial(Lookahead, habit=_always(e))
        for e in DEFENCES[:2]
    },
    "The plan for a Round's damage": RoundByRound,
    **{f"That plan, {name}": partial(RoundByRound, habit=habit) for name, habit in HABITS.items()},
}


class Config(Settings):
    crew: InputFile
    enemies: Annotated[list[dict[str, Any]], BeforeValidator(as_list)]
    fights: Count = 200


def _play(config: Config, enemy: int, crew: str, shard: Shard) -> dict[str, list[int]]:
    scenario = bridge.load(config.crew, target=config.enemies[enemy])
    fight = bridge.Fight(scenario, CREWS[crew](scenario))
    # Each enemy has fights of other numbers, and so other dice, which lets their results be pooled.
    first = enemy * config.fights + shard.start
    endings = list(fight.endings(shard.seed, range(first, first + shard.size)))
    counts = {entry: [ending.entries[entry] for ending in endings] for entry in DEFENCES}
    return counts | {
        key: [getattr(e, key) for e in endings] for key in ("won", "rounds", "breaches")
    }


def jobs(config: Config) -> Iterator[Job]:
    for enemy, target in enumerate(config.enemies):
        bridge.fight(config.crew, target=target)  # An error in it is found before any work.
        for crew in CREWS:
            yield Job((enemy, crew), partial(_play, config, enemy, crew), config.fights, 1000)


def _rows(results: Results, name: str, enemies: Sequence[int]) -> Iterator[dict[str, Any]]:
    """A row of summary.csv for each way of playing, over the fights against these enemies.

    `gap` is its chance of winning less that of the advice.
    """

    def fights(crew: str) -> dict[str, Any]:
        parts = [results.joined((enemy, crew)) for enemy in enemies]
        return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}

    advised = fights(ADVICE)["won"]
    for crew in CREWS:
        found = fights(crew)
        won = found.pop("won")
        win = intervals.proportion(won.sum(), len(won))
        gap = intervals.paired((won & ~advised).sum(), (advised & ~won).sum(), len(won))
        yield {
            "enemy": name,
            "crew": crew,
            **dict(
                zip(("win", "low", "high", "gap", "gap_low", "gap_high"), (*win, *gap), strict=True)
            ),
            **{key: float(values.mean()) for key, values in found.items()},
        }


def report(config: Config, results: Results) -> Report:
    names = [bridge.load(config.crew, target=target).target.name for target in config.enemies]
    groups = [(name or f"Enemy {enemy + 1}", [enemy]) for enemy, name in enumerate(names)]
    if len(names) > 1:
        groups.append(("All enemies", list(range(len(names)))))
    studies = [list(_rows(results, *group)) for group in groups]
    wins = [
        {"Crew": rows[0]["crew"]} | {row["enemy"]: f"{row['win']:.0%}" for row in rows}
        for rows in zip(*studies, strict=True)
    ]
    uses = [
        {"Enemy": row["enemy"]} | {bridge.ENTRIES[e].name: f"{row[e]:.2f}" for e in DEFENCES}
        for row, *_ in studies
    ]
    blocks = (
        f"Each crew fights each enemy {config.fights:,} times. For any one fight, every crew and"
        " its enemy draw their dice from the same two streams, so the gaps are paired.",
        Chart(
            "gaps",
            _chart(studies),
            "Points of winning chance, against the advice. Bars are 95% intervals.",
        ),
        Table(wins, "Fights won."),
        Table(uses, "How many times in a fight the advice takes each defence, on average."),
    )
    every = [row for rows in studies for row in rows]
    return Report("When is defence worth a Turn?", blocks, {"summary.csv": every})


def _chart(studies: list[list[dict[str, Any]]]) -> "Figure":
    figure, panels = figures.panels(len(studies), height=2.9, sharex=True, sharey=True)
    for axes, (advised, *rows) in zip(panels, studies, strict=True):
        gaps = [[100 * row[end] for end in ("gap", "gap_low", "gap_high")] for row in rows]
        crews, bars = [row["crew"] for row in rows], figures.error_bars(gaps)
        axes.errorbar([gap for gap, _, _ in gaps], crews, xerr=bars, fmt="o")
        axes.axvline(0, color=figures.INK, linewidth=0.8)
        axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel="Points against the advice")
        axes.set_title(f"{advised['enemy']}: advice wins {advised['win']:.0%}")
    return figure
