"""The figures of a comparison, for one deck. Each has a panel for every target.

Where success is all but certain, regret and the effects of parameters are shown in Pools. Elsewhere
they are shown in chance. Sizes are in inches, and are judgements.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from stackpool.experiments import figures
from stackpool.experiments.comparison.measures import COUNTED_MARK
from stackpool.experiments.comparison.scores import Score
from stackpool.experiments.effects import ALL_BUT_CERTAIN
from stackpool.experiments.figures import error_bars, line_style
from stackpool.experiments.names import NamedStrategy
from stackpool.solver.batch import Floats
from stackpool.solver.chance import Chance
from stackpool.solver.targets import Target, is_easy

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# One deck's scores. The strategies are in the same order for each target. Recorded players follow
# them, on the targets that they played.
Grid = Mapping[Target, Sequence[Score]]
HOLLOW_NOTE = "A hollow point was counted from the games, and a filled one comes from regret."
BEST_PLAY = "best known play"
_BEST_PLAY_LINE: dict[str, Any] = {"color": figures.INK, "linestyle": "--", "linewidth": 0.8}
_SMALL_PRINT: Any = {"size": 7.5, "style": "italic"}
_MOST_NUMBERS = 10  # The most Pools whose regrets fit across a panel as numbers.
# In the bar chart, the right edges of the two columns of text, on the axis where 1 is certainty.
_WINS_EDGE = 1.42
_POOLS_EDGE = 1.68


def in_pools(target: Target, *optima: Chance) -> bool:
    """Whether strategies are told apart by their Pools, and not by their chance.

    That is so on the five easy targets, unless a deck or a house rule makes one hard.
    """
    return is_easy(target) and all(optimum.win >= ALL_BUT_CERTAIN for optimum in optima)


def places(grid: Grid) -> dict[str, int]:
    """Each label's place, which sets its row and its colour in every panel."""
    scores = sorted((s for row in grid.values() for s in row), key=lambda s: s.cell.recorded)
    labels = dict.fromkeys(score.cell.strategy.label for score in scores)
    return {label: place for place, label in enumerate(labels)}


def line_height(targets: int) -> float:
    """The height of a panel of lines, in a figure of so many targets."""
    return 2.1 if targets > 2 else 3.0


def target_panels(
    targets: Collection[Target], height: float, **shared: bool
) -> "tuple[Figure, list[Axes]]":
    """A figure, and a titled panel for each target."""
    figure, panels = figures.panels(len(targets), 2, height, **shared)
    for axes, target in zip(panels, targets, strict=True):
        axes.set_title(f"{target.value}  {target.label}")
    return figure, panels


def add_legend(figure: "Figure", note: str = "") -> None:
    """Add the legend, with any `note` above it, and the room that they take."""
    labels = {label for axes in figure.axes for label in axes.get_legend_handles_labels()[1]}
    # About 88 letters fit across the page, and an entry's sample of its line takes about 8.
    columns = max(1, min(5, 88 // (max(map(len, labels), default=0) + 8)))
    figure.set_figheight(figure.get_figheight() + 0.2 * (-(-len(labels) // columns) + bool(note)))
    figures.legend_below(figure, columns)
    figure.legends[0].set_title(note, _SMALL_PRINT)


def plot_scores(axes: "Axes", scores: Mapping[Any, Score], pools: bool, **style: Any) -> None:
    """Draw a line through the scores, each at its key, with 95% intervals.

    It shows mean Pools if `pools`, or else chance. The points that were counted are hollow.
    """
    points = [score.mean_pools if pools else score.chance for score in scores.values()]
    intervals, xs = [point.interval for point in points], np.array(list(scores))
    heights = np.array([interval.value for interval in intervals])
    axes.errorbar(xs, heights, error_bars(intervals), **style)
    counted = np.array([point.measure == "counted" for point in points])
    style.update(label="_nolegend_", linestyle="none", markerfacecolor="white", zorder=3)
    axes.plot(xs[counted], heights[counted], **style)


def label_axes(axes: "Axes", varied: str, pools: bool) -> None:
    """Label a panel of lines from `plot_scores`."""
    axes.set(xlabel=varied, ylabel="Mean Pools" if pools else "Chance of success")
    if not pools:
        figures.percent_axis(axes.yaxis)


def bars(grid: Grid) -> "Figure":
    """Each strategy's chance as a bar, with that chance and its mean Pools written beside it."""
    place_of = places(grid)
    figure, panels = target_panels(grid, 0.75 + 0.17 * len(place_of), sharey=True)
    for axes, scores in zip(panels, grid.values(), strict=True):
        rows = [place_of[score.cell.strategy.label] for score in scores]
        chances = [score.chance.interval for score in scores]
        colours, lengths = [line_style(row)["color"] for row in rows], [c.value for c in chances]
        axes.barh(rows, lengths, 0.7, xerr=error_bars(chances), color=colours, error_kw={"lw": 1})
        axes.axvline(scores[0].optimum.win, **_BEST_PLAY_LINE)
        for row, score in zip(rows, scores, strict=True):
            texts = score.chance.percent(), score.mean_pools.pools()
            for right, text in zip((_WINS_EDGE, _POOLS_EDGE), texts, strict=True):
                axes.text(right, row, text, ha="right", va="center", fontsize=8)
        for right, text in ((_WINS_EDGE, "chance"), (_POOLS_EDGE, "Pools")):
            place_at = axes.get_xaxis_transform()
            axes.text(right, 1.02, text, transform=place_at, ha="right", fontsize=8, style="italic")
        axes.set_yticks(range(len(place_of)), list(place_of))
        axes.set(xlim=(0, _POOLS_EDGE), ylim=(len(place_of) - 0.4, -0.6), xticks=(0, 0.5, 1))
        axes.spines["bottom"].set_bounds(0, 1)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="y", visible=False)
        figures.percent_axis(axes.xaxis)
    # A figure is also used on its own, away from the report's caption.
    note = f"{COUNTED_MARK} Counted from the games, up to the optimum. The rest come from regret."
    figure.set_figheight(figure.get_figheight() + 0.2)
    figure.supxlabel(note, **_SMALL_PRINT)
    return figure


def success_by_pool(grid: Grid) -> "Figure":
    """A line for each strategy: the share of its games that were won by each Pool.

    A recorded player's line has its 95% band, since it may rest on very few games.
    """
    place_of, (figure, panels) = places(grid), target_panels(grid, line_height(len(grid)))
    for axes, scores in zip(panels, grid.values(), strict=True):
        for score in scores:
            pools, label = range(len(score.endings)), score.cell.strategy.label
            won, low, high = np.transpose([score.won_by(pool) for pool in pools])
            style = line_style(place_of[label])
            axes.plot(won, label=label, markersize=3, zorder=3 - place_of[label] / 1000, **style)
            if score.cell.recorded:
                axes.fill_between(pools, low, high, color=style["color"], alpha=0.12, linewidth=0)
        axes.set(ylim=(-0.03, 1.03), xlabel="Pool", ylabel="Won by then, counted")
        axes.locator_params(axis="x", integer=True)
        figures.percent_axis(axes.yaxis)
    add_legend(figure)
    return figure


def regrets(score: Score) -> Floats:
    """For each Pool, the mean regret in Pools or in points, or NaN if no decision there has one."""
    if in_pools(score.cell.target, score.optimum):
        lost, known = score.by_pool.pools_regret, score.by_pool.decisions
    else:
        lost, known = 100 * score.by_pool.regret, score.by_pool.solved
    return np.where(known > 0, lost / max(1, score.graded_deals), np.nan)


def regret_by_pool(grid: Grid) -> "Figure":
    """A shaded table of strategies by Pools, since regrets differ too much to share an axis."""
    count = len(place_of := places(grid))
    figure, panels = target_panels(grid, 0.85 + 0.17 * count, sharey=True)
    for axes, (target, scores) in zip(panels, grid.items(), strict=True):
        lost = np.full((count, scores[0].cell.deck.deck.pools), np.nan)
        for score in scores:
            lost[place_of[score.cell.strategy.label]] = regrets(score)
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
        else:
            axes.locator_params(axis="x", integer=True)
        axes.set_yticks(range(count), list(place_of))
        axes.set(xlabel="Pool", ylim=(count - 0.5, -0.5), frame_on=False)
        unit = "Pools lost" if in_pools(target, scores[0].optimum) else "points lost"
        axes.set_title(unit, loc="right", fontsize=8, style="italic", weight="normal")
        axes.tick_params(length=0)
        axes.grid(visible=False)
    return figure


def sweeps(grid: Grid) -> "Iterator[tuple[str, Figure]]":
    """For each numeric parameter that takes several values, its name and a figure of its effect."""
    # Each strategy's place in the grid: by parameter, then by the label of the rest of the
    # strategy, and then by the parameter's value.
    lines: dict[str, dict[str, dict[float, int]]] = {}
    for place, score in enumerate(next(iter(grid.values()))):
        if not isinstance(strategy := score.cell.strategy, NamedStrategy):
            continue
        for key, value in strategy.parameters.items():
            if isinstance(value, int | float) and not isinstance(value, bool):
                others = {k: v for k, v in strategy.parameters.items() if k != key}
                label = strategy._replace(parameters=others).label
                lines.setdefault(key, {}).setdefault(label, {})[value] = place
    for key, named in lines.items():
        if swept := {label: points for label, points in named.items() if len(points) > 1}:
            yield key, _sweep(grid, key, swept)


def _sweep(grid: Grid, key: str, lines: Mapping[str, Mapping[float, int]]) -> "Figure":
    """The effect of the parameter `key`. `lines` maps each line's label to its points, and each
    point is a value of the parameter with its strategy's place in the grid.

    A recorded player has no such parameter, and so is a level line within a 95% band.
    """
    place_of, (figure, panels) = places(grid), target_panels(grid, line_height(len(grid)))
    first_player = sum(not score.cell.recorded for score in next(iter(grid.values())))
    for axes, (target, scores) in zip(panels, grid.items(), strict=True):
        optimum = scores[0].optimum
        pools = in_pools(target, optimum)
        for place, (label, points) in enumerate(lines.items()):
            chosen = {value: scores[points[value]] for value in sorted(points)}
            plot_scores(axes, chosen, pools, label=label, **line_style(place))
        for score in scores[first_player:]:
            level, low, high = (score.mean_pools if pools else score.chance).interval
            label = score.cell.strategy.label
            colour = line_style(len(lines) + place_of[label] - first_player)["color"]
            axes.axhline(level, label=label, color=colour)
            axes.axhspan(low, high, color=colour, alpha=0.12, linewidth=0)
        axes.axhline(optimum.pools if pools else optimum.win, label=BEST_PLAY, **_BEST_PLAY_LINE)
        label_axes(axes, key, pools)
    add_legend(figure, HOLLOW_NOTE)
    return figure
