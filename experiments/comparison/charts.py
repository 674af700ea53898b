"""The figures for one deck. Each has a panel for every target."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from stackpool.experiments import figures
from stackpool.experiments.comparison.grading import races
from stackpool.experiments.comparison.scores import Score
from stackpool.experiments.intervals import Interval
from stackpool.solver.targets import Target
from stackpool.solver.wording import percent

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Grid = Mapping[Target, Sequence[Score]]  # the strategies are in the same order for each target
_BEST: dict[str, Any] = {"color": figures.INK, "linestyle": "--", "linewidth": 0.8}


def _panels(
    grid: Grid, height: float, **shared: bool
) -> "tuple[Figure, list[tuple[Axes, Target, Sequence[Score]]]]":
    figure, panels = figures.panels(len(grid), 2, height, **shared)
    for axes, target in zip(panels, grid, strict=True):
        axes.set_title(f"{target.value}  {target.label}")
    return figure, list(zip(panels, grid, grid.values(), strict=True))


def _line(place: int) -> dict[str, Any]:
    turn, index = divmod(place, len(figures.COLOURS))
    dashes = ("-", "--", ":", "-.")[turn % 4]
    return {"color": figures.COLOURS[index], "marker": figures.MARKERS[index], "linestyle": dashes}


def _errors(intervals: Sequence[Interval]) -> Any:
    values, lows, highs = np.array(intervals).T
    return np.nan_to_num([values - lows, highs - values]).clip(0)


def _finish(figure: "Figure", labels: Sequence[str]) -> None:
    """Add the legend, and the room that it takes."""
    columns = max(1, min(5, 100 // (max(map(len, labels)) + 8)))
    figure.set_figheight(figure.get_figheight() + 0.2 * -(-len(labels) // columns))
    figures.legend_below(figure, columns)


def bars(grid: Grid) -> "Figure":
    """Each strategy's chance as a bar, with that chance and its mean Pools written beside it."""
    count = len(next(iter(grid.values())))
    figure, panels = _panels(grid, 0.75 + 0.17 * count, sharey=True)
    for axes, _, scores in panels:
        wins = [score.win for score in scores]
        colours = [_line(place)["color"] for place in range(count)]
        lengths = [win.value for win in wins]
        axes.barh(range(count), lengths, 0.7, xerr=_errors(wins), color=colours, error_kw={"lw": 1})
        axes.axvline(scores[0].optimum.win, **_BEST)
        for place, score in enumerate(scores):
            figures_of = percent(score.win.value, certain=False), f"{score.pools.value:.2f}"
            for right, text in zip((1.33, 1.55), figures_of, strict=True):
                axes.text(right, place, text, ha="right", va="center", fontsize=8)
        for right, text in ((1.33, "wins"), (1.55, "Pools")):
            place_at = axes.get_xaxis_transform()
            axes.text(right, 1.02, text, transform=place_at, ha="right", fontsize=8, style="italic")
        axes.set_yticks(range(count), [score.entry.strategy.label for score in scores])
        axes.set(xlim=(0, 1.55), ylim=(count - 0.4, -0.6), xticks=(0, 0.5, 1))
        axes.spines["bottom"].set_bounds(0, 1)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="y", visible=False)
        figures.percent_axis(axes.xaxis)
    return figure


def _by_pool(
    grid: Grid, draw: "Callable[[Axes, Target, int, Score], object]", **shared: bool
) -> "Figure":
    figure, panels = _panels(grid, 2.1 if len(grid) > 2 else 3.0, **shared)
    for axes, target, scores in panels:
        for place, score in enumerate(scores):
            draw(axes, target, place, score)
        axes.set_xlabel("Pool")
        axes.locator_params(axis="x", integer=True)
    _finish(figure, [score.entry.strategy.label for score in panels[0][2]])
    return figure


def success_by_pool(grid: Grid) -> "Figure":
    def draw(axes: "Axes", target: Target, place: int, score: Score) -> None:
        won = score.endings[:, 1].cumsum() / score.entry.games
        label = score.entry.strategy.label
        axes.plot(won, label=label, markersize=3, zorder=3 - place / 1000, **_line(place))
        axes.set(ylim=(-0.03, 1.03), ylabel="Won by then")
        figures.percent_axis(axes.yaxis)

    return _by_pool(grid, draw)


def regret_by_pool(grid: Grid) -> "Figure":
    def draw(axes: "Axes", target: Target, place: int, score: Score) -> None:
        lost = score.by_pool[0] * 100 if not races(target) else score.by_pool[1]
        lost = np.where(score.by_pool[3] > 0, lost / max(1, score.entry.graded), np.nan)
        pools = np.arange(1, len(lost) + 1)
        axes.plot(pools, lost, label=score.entry.strategy.label, markersize=3, **_line(place))
        unit = "Pools lost" if races(target) else "Points of chance lost"
        axes.set(xlim=(0.6, len(lost) + 0.4), ylabel=unit)

    return _by_pool(grid, draw)


def sweeps(grid: Grid) -> "Iterator[tuple[str, Figure]]":
    """A figure for each numeric parameter that takes several values, with that parameter."""
    strategies = [score.entry.strategy for score in next(iter(grid.values()))]
    lines: dict[str, dict[str, dict[float, int]]] = {}  # by parameter, other settings and value
    for place, strategy in enumerate(strategies):
        for key, value in strategy.parameters.items():
            if isinstance(value, int | float) and not isinstance(value, bool):
                others = {k: v for k, v in strategy.parameters.items() if k != key}
                label = strategy._replace(parameters=others).label
                lines.setdefault(key, {}).setdefault(label, {})[value] = place
    for key, named in lines.items():
        if swept := {label: points for label, points in named.items() if len(points) > 1}:
            yield key, _sweep(grid, key, swept)


def _sweep(grid: Grid, key: str, lines: Mapping[str, Mapping[float, int]]) -> "Figure":
    figure, panels = _panels(grid, 2.1 if len(grid) > 2 else 3.0)
    for axes, target, scores in panels:
        for place, (label, points) in enumerate(lines.items()):
            chosen = [scores[points[value]] for value in sorted(points)]
            measured = [score.pools if races(target) else score.win for score in chosen]
            heights = [interval.value for interval in measured]
            axes.errorbar(sorted(points), heights, _errors(measured), label=label, **_line(place))
        optimum = scores[0].optimum
        axes.axhline(optimum.pools if races(target) else optimum.win, label="best play", **_BEST)
        axes.set(xlabel=key, ylabel="Mean Pools" if races(target) else "Chance of success")
        if not races(target):
            figures.percent_axis(axes.yaxis)
    _finish(figure, [*lines, "best play"])
    return figure
