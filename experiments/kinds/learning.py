"""How well the learned player learns: its learning curves, and what each set of features adds.

It trains as `stackpool train` does, in rounds, and then measures the policy after each round
against a *yardstick*. Where the solver has a table for the game, the yardstick is the best play and
the loss is exact regret. Elsewhere it is the `counting` strategy, on the same deals. Exact values
are used only to grade, and never to train. To see what features add, it trains again with other
sets of them (an ablation).
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BeforeValidator

from stackpool.experiments import figures, intervals
from stackpool.experiments.comparison.grading import Match
from stackpool.experiments.comparison.measures import regret_interval
from stackpool.experiments.effects import Unit, unit_for
from stackpool.experiments.figures import error_bars
from stackpool.experiments.intervals import Interval
from stackpool.experiments.learning.recipe import FeatureSets, Recipe
from stackpool.experiments.learning.training import Training
from stackpool.experiments.runner.config import Count, Settings, as_list
from stackpool.experiments.runner.jobs import Job, Shard
from stackpool.experiments.runner.report import Block, Chart, Report, Row, Table
from stackpool.experiments.runner.results import Results
from stackpool.strategies.counting import Counting
from stackpool.strategies.learned.features import FEATURE_SETS
from stackpool.strategies.methods import look_up_method

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Config(Recipe, Settings):
    graded: Count = 20_000  # The games that measure a policy against the best play.
    paired: Count = 100_000  # The games that measure one against `counting`.
    # Other choices of feature sets to train with. Only their last round is measured.
    feature_sets: Annotated[tuple[FeatureSets, ...], BeforeValidator(as_list)] = ()


class Point(NamedTuple):
    """How much worse one round's policy is than the yardstick."""

    training: Training
    games: int  # The games played in training so far.
    decisions: int  # The decisions made in those games.
    loss: Interval  # It is in the training's `_unit`.


def _trainings(config: Config) -> Iterator[Training]:
    """A training for each target and each set of features."""
    for training in config.trainings():
        for features in dict.fromkeys((config.features, *config.feature_sets)):
            yield replace(training, features=features)


def _yardstick(training: Training) -> str:
    """The name of the strategy that this training's policies are measured against."""
    return "optimal" if look_up_method(training.deck, training.target) else "counting"


def _unit(training: Training) -> Unit:
    return unit_for(training.target, training.deck)


def _train_and_measure(training: Training, every_round: bool, shard: Shard) -> dict[str, ArrayLike]:
    """Train, and then measure the policy of every round, or of only the last.

    It returns `effort`, (rounds, 2): the games and decisions of training so far; `sums`, (rounds,
    2): the sum of the games' losses, and of their squares; and `count`, the games in each sum. A
    loss is in Pools if that is the training's unit, and otherwise in chance.
    """
    deck, target = training.deck, training.target
    exact = _yardstick(training) == "optimal"
    in_pools = _unit(training) is Unit.POOLS
    row = int(in_pools)  # Regret in chance is in row 0, and regret in Pools in row 1.
    rounds = list(training.rounds())[0 if every_round else -1 :]
    played = [Match(deck, target, r.policy, shard.size * exact, True)(shard) for r in rounds]
    if exact:
        losses = np.array([np.asarray(games["regrets"])[row] for games in played])
    else:
        played.append(Match(deck, target, Counting(), 0)(shard))
        outcomes = np.array([games["outcomes"] for games in played], np.int64)
        # An outcome is 2 × the Pools dealt, plus 1 for a win. The last row is that of `counting`.
        costs = outcomes >> 1 if in_pools else -(outcomes & 1)
        losses = costs[:-1] - costs[-1]
    return {
        "effort": [(r.games, r.decisions) for r in rounds],
        "sums": np.column_stack([losses.sum(axis=1), (losses**2).sum(axis=1)]),
        "count": shard.size,
    }


def jobs(config: Config) -> Iterator[Job]:
    for training in _trainings(config):
        games = config.graded if _yardstick(training) == "optimal" else config.paired
        work = partial(_train_and_measure, training, training.features == config.features)
        yield Job(training, work, games, games)  # It has one shard, so that it trains only once.


def _mean_loss(training: Training, total: float, squares: float, games: int) -> Interval:
    """The mean loss, in Pools or in points. A good policy loses in few games, so the interval
    allows for rare ones that these may not have shown."""
    if _unit(training) is Unit.POOLS:
        most = training.deck.pools
        return intervals.mean_with_rare(total, squares, games, fall=most, rise=most)
    if _yardstick(training) == "optimal":
        return regret_interval(total, squares, games).mapped(0, 100)
    return intervals.mean_with_rare(total, squares, games, fall=1, rise=1).mapped(0, 100)


def _curve(training: Training, results: Results) -> list[Point]:
    """A point for each round that was measured, in order."""
    found = results.total(training)
    return [
        Point(training, games, decisions, _mean_loss(training, total, squares, int(found["count"])))
        for (games, decisions), (total, squares) in zip(
            found["effort"].tolist(), found["sums"], strict=True
        )
    ]


def _features_label(training: Training) -> str:
    lacking = [each for each in FEATURE_SETS if each not in training.features]
    if len(lacking) > 1:
        return f"only {' and '.join(training.features)}"
    return f"without {lacking[0]}" if lacking else "all"


def _loss_label(training: Training) -> str:
    return f"{_unit(training).value.capitalize()} behind {_yardstick(training)}"


def _values_and_bars(points: list[Point]) -> tuple[list[float], ArrayLike]:
    return [point.loss.value for point in points], error_bars([point.loss for point in points])


def _choose_scale(set_scale: Callable[..., None], points: list[Point]) -> None:
    """If one bad policy would flatten all the rest, make the axis logarithmic away from 0.

    The thresholds are judgements.
    """
    sizes = [abs(point.loss.value) + point.loss.margin for point in points]
    if max(sizes) > max(10, 20 * min(sizes)):
        set_scale("symlog", linthresh=10 ** math.ceil(math.log10(max(0.01, min(sizes)))))


def _curves_figure(curves: list[list[Point]]) -> "Figure":
    figure, panels = figures.panels(len(curves), height=2.0)
    for axes, points in zip(panels, curves, strict=True):
        training = points[0].training
        _choose_scale(axes.set_yscale, points)
        axes.axhline(0, color=figures.FAINT, linewidth=1)
        axes.errorbar([point.games for point in points], *_values_and_bars(points), marker="o")
        axes.set(xscale="log", title=training.target.label, ylabel=_loss_label(training))
    figure.supxlabel("Games played in training", fontsize=9)
    return figure


def _features_figure(by_target: list[list[Point]]) -> "Figure":
    height = 0.9 + 0.2 * len(by_target[0])
    figure, panels = figures.panels(len(by_target), 3, height, sharey=True)
    for axes, points in zip(panels, by_target, strict=True):
        training, (losses, bars) = points[0].training, _values_and_bars(points)
        _choose_scale(axes.set_xscale, points)
        axes.axvline(0, color=figures.FAINT, linewidth=1)
        axes.errorbar(losses, [_features_label(p.training) for p in points], xerr=bars, fmt="o")
        axes.set(title=training.target.label, xlabel=_loss_label(training))
    panels[0].invert_yaxis()
    return figure


def _row(point: Point) -> Row:
    """A point as a row of a CSV file."""
    training = point.training
    return {
        "target": str(training.target),
        "features": " ".join(training.features),
        "training_games": point.games,
        "training_decisions": point.decisions,
        "against": _yardstick(training),
        "unit": _unit(training).value.lower(),
        **point.loss.columns("loss"),
    }


def _shown(point: Point) -> Row:
    """A point as a row of the page's table."""
    return {
        "Target": point.training.target.label,
        "Features": _features_label(point.training),
        "Measure": _loss_label(point.training),
        "Loss": point.loss.with_ends(4),
    }


def report(config: Config, results: Results) -> Report:
    curves = [_curve(training, results) for training in _trainings(config)]
    ends = [points[-1] for points in curves]
    whole = [points for points in curves if points[0].training.features == config.features]
    caption = "Lower is better. The 95% intervals cover the deals, and not the seed of training."
    blocks: list[Block] = [
        Table([_shown(point) for point in ends], caption, labels=3),
        Chart("curves", _curves_figure(whole), "Each point is the policy after one round."),
    ]
    if len(ends) > len(whole):
        by_target = [[p for p in ends if p.training.target == t] for t in config.targets]
        blocks.append(Chart("features", _features_figure(by_target), caption))
    rows = {"summary.csv": map(_row, ends), "curves.csv": (_row(p) for c in whole for p in c)}
    return Report("Learning to play", blocks, rows)
