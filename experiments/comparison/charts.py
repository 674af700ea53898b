"""The figures of a comparison, for one deck. Each has a panel for every target.

A target that is a race is all but certain to be won, so its regret and its sweeps are shown in
Pools. Those of the other targets are shown in chance. Sizes are in inches, and are judgements.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from stackpool.experiments import figures
from stackpool.experiments.comparison.measures import COUNTED_MARK, Measured
from stackpool.experiments.comparison.scores import Score
from stackpool.experiments.figures import line_style
from stackpool.experiments.intervals import Interval
from stackpool.solver.batch import Floats
from stackpool.solver.targets import Target, races

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# One deck's scores. The strategies are in the same order for each target.
Grid = Mapping[Target, Sequence[Score]]
HOLLOW_NOTE = "A hollow point was counted from the games, and a filled one comes from regret."
_BEST_PLAY = "best known play"
_BEST_PLAY_LINE: dict[str, Any] = {"color": figures.INK, "linestyle": "--", "linewidth": 0.8}
_MOST_NUMBERS = 10  # The most Pools whose regrets fit across a panel as numbers.
# In the bar chart, the right edges of the two columns of text, on the axis where 1 is certainty.
_WINS_EDGE = 1.42
_POOLS_EDGE = 1.68


def _panels(
    grid: Grid, height: float, **shared: bool
) -> "tuple[Figure, list[tuple[Axes, Target, Sequence[Score]]]]":
    """A figure, and for each target its titled panel, the target and its scores."""
    figure, panels = figures.panels(len(grid), 2, height, **shared)
    for axes, target in zip(panels, grid, strict=True):
        axes.set_title(f"{target.value}  {target.label}")
    return figure, list(zip(panels, grid, grid.values(), strict=True))


def _error_bars(intervals: Sequence[Interval]) -> Any:
    """How far each interval reaches below and above its value, with shape (2, intervals)."""
    values, lows, highs = np.array(intervals).T
    return np.nan_to_num([values - lows, highs - values]).clip(0)


def _add_legend(figure: "Figure", labels: Sequence[str]) -> None:
    """Add the legend, and the room that it takes."""
    # About 88 letters fit across the page, and an entry's sample of its line takes about 8.
    columns = max(1, min(5, 88 // (max(map(len, labels)) + 8)))
    figure.set_figheight(figure.get_figheight() + 0.2 * -(-len(labels) // columns))
    figures.legend_below(figure, columns)


def _add_note(figure: "Figure", note: str) -> None:
    """Add a line of small print, and the room that it takes. A figure is also used on its own,
    away from the report's caption."""
    figure.set_figheight(figure.get_figheight() + 0.2)
    figure.supxlabel(note, fontsize=7.5, style="italic")


def bars(grid: Grid) -> "Figure":
    """Each strategy's chance as a bar, with that chance and its mean Pools written beside it."""
    count = len(next(iter(grid.values())))
    figure, panels = _panels(grid, 0.75 + 0.17 * count, sharey=True)
    for axes, _, scores in panels:
        wins = [score.chance.interval for score in scores]
        colours = [line_style(place)["color"] for place in range(count)]
        lengths = [win.value for win in wins]
        axes.barh(
            range(count), lengths, 0.7, xerr=_error_bars(wins), color=colours, error_kw={"lw": 1}
        )
        axes.axvline(scores[0].optimum.win, **_BEST_PLAY_LINE)
        for place, score in enumerate(scores):
            texts = score.chance.percent(), score.mean_pools.pools()
            for right, text in zip((_WINS_EDGE, _POOLS_EDGE), texts, strict=True):
                axes.text(right, place, text, ha="right", va="center", fontsize=8)
        for right, text in ((_WINS_EDGE, "chance"), (_POOLS_EDGE, "Pools")):
            place_at = axes.get_xaxis_transform()
            axes.text(right, 1.02, text, transform=place_at, ha="right", fontsize=8, style="italic")
        axes.set_yticks(range(count), [score.cell.strategy.label for score in scores])
        axes.set(xlim=(0, _POOLS_EDGE), ylim=(count - 0.4, -0.6), xticks=(0, 0.5, 1))
        axes.spines["bottom"].set_bounds(0, 1)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="y", visible=False)
        figures.percent_axis(axes.xaxis)
    _add_note(figure, f"{COUNTED_MARK} Counted from the games. The other numbers come from regret.")
    return figure


def success_by_pool(grid: Grid) -> "Figure":
    """A line for each strategy: the share of its games that were won by each Pool."""
    figure, panels = _panels(grid, 2.1 if len(grid) > 2 else 3.0)
    for axes, _, scores in panels:
        for place, score in enumerate(scores):
            won = score.endings[:, 1].cumsum() / score.cell.games
            label = score.cell.strategy.label
            axes.plot(won, label=label, markersize=3, zorder=3 - place / 1000, **line_style(place))
        axes.set(ylim=(-0.03, 1.03), xlabel="Pool", ylabel="Won by then")
        axes.locator_params(axis="x", integer=True)
        figures.percent_axis(axes.yaxis)
    _add_legend(figure, [score.cell.strategy.label for score in panels[0][2]])
    return figure


def graded_decisions(score: Score) -> Floats:
    """For each Pool, the number of decisions whose regret is known in the target's own unit."""
    return score.by_pool.decisions if races(score.cell.target) else score.by_pool.solved


def regret_by_pool(grid: Grid) -> "Figure":
    """A shaded table of strategies by Pools, since regrets differ too much to share an axis."""
    count = len(next(iter(grid.values())))
    figure, panels = _panels(grid, 0.85 + 0.17 * count, sharey=True)
    for axes, target, scores in panels:
        games = np.array([[max(1, score.cell.graded)] for score in scores])
        if races(target):
            lost = np.array([score.by_pool.pools_regret for score in scores]) / games
        else:
            lost = 100 * (np.array([score.by_pool.regret for score in scores]) / games)
        lost[np.array([graded_decisions(score) for score in scores]) == 0] = np.nan
        # The square root keeps small regrets visible beside large ones.
        shades = np.sqrt(lost.clip(0) / max(1e-3, np.nanmax(lost)))
        pools = np.arange(1, lost.shape[1] + 1)
        edges = np.arange(len(pools) + 1) + 0.5, np.arange(count + 1) - 0.5
        axes.pcolormesh(*edges, shades, cmap="Oranges", vmin=0, vmax=1.6, edgecolor="white", lw=0.5)
        if len(pools) <= _MOST_NUMBERS:
            axes.set_xticks(pools)
            for row, column in np.argwhere(~np.isnan(lost)):
                text = f"{lost[row, column]:z.{1 if lost[row, column] >= 9.995 else 2}f}"
                axes.text(column + 1, row, text, ha="center", va="center_baseline", fontsize=6.5)
        axes.set_yticks(range(count), [score.cell.strategy.label for score in scores])
        axes.set(xlabel="Pool", ylim=(count - 0.5, -0.5), frame_on=False)
        unit = "Pools lost" if races(target) else "points lost"
        axes.set_title(unit, loc="right", fontsize=8, style="italic", weight="normal")
        axes.tick_params(length=0)
        axes.grid(visible=False)
    return figure


def sweeps(grid: Grid) -> "Iterator[tuple[str, Figure]]":
    """For each numeric parameter that takes several values, its name and a figure of its effect."""
    strategies = [score.cell.strategy for score in next(iter(grid.values()))]
    # Each strategy's place in the grid: by parameter, then by the label of the rest of the
    # strategy, and then by the parameter's value.
    lines: dict[str, dict[str, dict[float, int]]] = {}
    for place, strategy in enumerate(strategies):
        for key, value in strategy.parameters.items():
            if isinstance(value, int | float) and not isinstance(value, bool):
                others = {k: v for k, v in strategy.parameters.items() if k != key}
                label = strategy._replace(parameters=others).label
                lines.setdefault(key, {}).setdefault(label, {})[value] = place
    for key, named in lines.items():
        if swept := {label: points for label, points in named.items() if len(points) > 1}:
            yield key, _sweep(grid, key, swept)


def _plot(
    axes: "Axes", xs: Sequence[float], points: Sequence[Measured], label: str, style: dict[str, Any]
) -> None:
    """Draw a line of estimates with their intervals. The points that were counted are hollow."""
    intervals = [point.interval for point in points]
    heights = np.array([interval.value for interval in intervals])
    axes.errorbar(xs, heights, _error_bars(intervals), label=label, **style)
    counted = np.array([point.measure == "counted" for point in points])
    hollow = style | {"linestyle": "none", "markerfacecolor": "white", "zorder": 3}
    axes.plot(np.array(xs)[counted], heights[counted], **hollow)


def _sweep(grid: Grid, key: str, lines: Mapping[str, Mapping[float, int]]) -> "Figure":
    """The effect of the parameter `key`. `lines` maps each line's label to its points, and each
    point is a value of the parameter with its strategy's place in the grid."""
    figure, panels = _panels(grid, 2.1 if len(grid) > 2 else 3.0)
    for axes, target, scores in panels:
        for place, (label, points) in enumerate(lines.items()):
            chosen = [scores[points[value]] for value in sorted(points)]
            measured = [score.mean_pools if races(target) else score.chance for score in chosen]
            _plot(axes, sorted(points), measured, label, line_style(place))
        optimum = scores[0].optimum
        axes.axhline(
            optimum.pools if races(target) else optimum.win, label=_BEST_PLAY, **_BEST_PLAY_LINE
        )
        axes.set(xlabel=key, ylabel="Mean Pools" if races(target) else "Chance of success")
        if not races(target):
            figures.percent_axis(axes.yaxis)
    _add_legend(figure, [*lines, _BEST_PLAY])
    figure.legends[0].set_title(HOLLOW_NOTE, {"size": 7.5, "style": "italic"})
    figure.set_figheight(figure.get_figheight() + 0.2)
    return figure
