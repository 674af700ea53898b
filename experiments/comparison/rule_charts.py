"""The figures of a grid of house rules: one for each rule that the decks vary.

A list of values in a config makes one deck for each. So a rule *varies* wherever two decks have the
same cards and differ in that rule alone, whether or not they came from one list.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from stackpool.experiments import figures
from stackpool.experiments.comparison import charts
from stackpool.experiments.comparison.scores import Score
from stackpool.experiments.intervals import Interval
from stackpool.experiments.runner.fields import NamedDeck
from stackpool.experiments.runner.report import Chart
from stackpool.solver.chance import Chance
from stackpool.solver.deck import Deck
from stackpool.solver.deck_words import describe
from stackpool.solver.rules import RULE_NAMES, WRITTEN, Rules
from stackpool.solver.targets import Target
from stackpool.solver.wording import listed

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Optima = Mapping[NamedDeck, Mapping[Target, Chance]]
# Decks of the same cards: by the other rules that they have, and then by the varied rule's value.
_Series = dict[Rules, dict[int | None, NamedDeck]]
_DASHES = ("-", "--", ":", "-.")  # These tell apart the settings of the other rules.


def _varied(decks: Sequence[NamedDeck], rule: str) -> Iterator[tuple[Deck, _Series]]:
    """Each set of cards on which `rule` varies, with its decks."""
    by_cards: dict[Deck, _Series] = {}
    for named in decks:
        cards, rules = replace(named.deck, rules=WRITTEN), named.deck.rules
        others = replace(rules, **{rule: getattr(WRITTEN, rule)})
        by_cards.setdefault(cards, {}).setdefault(others, {})[getattr(rules, rule)] = named
    for cards, series in by_cards.items():
        if varied := {others: each for others, each in series.items() if len(each) > 1}:
            yield cards, varied


def _tick(value: int | None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "no limit" if value is None else str(value)


def _best_play(axes: "Axes", best: Mapping[int, Chance], pools: bool, **style: Any) -> None:
    """Draw the best play's line. `best` is by place on the axis. Its Pools have no interval."""
    points = [
        Interval(*[each.pools] * 3) if pools else Interval(each.win, each.low, each.high)
        for each in best.values()
    ]
    heights, bars = [point.value for point in points], figures.error_bars(points)
    axes.errorbar(list(best), heights, bars, color=figures.INK, lw=0.8, marker="_", **style)


def _figure(rule: str, series: _Series, optima: Optima, scores: Sequence[Score]) -> "Figure":
    """A panel for each target, with a line for each strategy and setting of the other rules."""
    values = sorted({v for decks in series.values() for v in decks}, key=lambda v: (v is None, v))
    targets = list(next(iter(optima.values())))
    by_key = {score.cell.key: score for score in scores}
    names = list(dict.fromkeys(score.cell.strategy.label for score in scores))
    figure, panels = charts.target_panels(targets, charts.line_height(len(targets)))
    for axes, target in zip(panels, targets, strict=True):
        shown = (optima[deck][target] for decks in series.values() for deck in decks.values())
        pools = charts.in_pools(target, *shown)
        for number, (others, by_value) in enumerate(series.items()):
            decks = {x: by_value[value] for x, value in enumerate(values) if value in by_value}
            setting = f", {listed(others.words)}" if len(series) > 1 and others.words else ""
            dashes = {"linestyle": _DASHES[number % len(_DASHES)]}
            for place, name in enumerate(names):
                keys = {x: (deck.name, str(target), name) for x, deck in decks.items()}
                if line := {x: by_key[key] for x, key in keys.items() if key in by_key}:
                    style = figures.line_style(place) | dashes
                    charts.plot_scores(axes, line, pools, label=name + setting, **style)
            best = {x: optima[deck][target] for x, deck in decks.items()}
            _best_play(axes, best, pools, label=charts.BEST_PLAY + setting, zorder=4, **dashes)
        axes.set_xticks(range(len(values)), list(map(_tick, values)))
        charts.label_axes(axes, rule, pools)
    charts.add_legend(figure, charts.HOLLOW_NOTE if scores else "")
    return figure


def rule_charts(optima: Optima, scores: Sequence[Score] = ()) -> Iterator[Chart]:
    """A chart for each rule that varies. Without `scores`, they show only the best play."""
    for rule in RULE_NAMES:
        for number, (cards, series) in enumerate(_varied(list(optima), rule), 1):
            caption = f"The effect of {rule}, with 95% intervals, on {describe(cards)}."
            if len(series) == 1 and (others := next(iter(series)).words):
                caption += f" Every game also has {listed(others)}."
            name = f"rule-{rule}-{number}" if number > 1 else f"rule-{rule}"
            yield Chart(name, _figure(rule, series, optima, scores), caption)
