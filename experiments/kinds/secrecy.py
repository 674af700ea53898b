"""What a player loses when the GM keeps the changes secret, and how soon they can learn them.

Each deal is played twice: by a player who is told the deck, and by one who takes it for the
standard deck. The difference is the cost of secrecy. A *learner* counts the deck first, and starts
each attempt from the cards that their earlier attempts showed.
"""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Annotated

import numpy as np
from pydantic import AfterValidator, Field

from stackpool.experiments import figures, intervals
from stackpool.experiments.comparison.data import with_parameters, with_rules
from stackpool.experiments.effects import PairedGames, Unit, paired_games, paired_sums, unit_for
from stackpool.experiments.intervals import Interval
from stackpool.experiments.names import NamedStrategy
from stackpool.experiments.runner.config import Count, Settings, Whole
from stackpool.experiments.runner.fields import Decks, Strategies, Targets, known
from stackpool.experiments.runner.jobs import Job, Shard
from stackpool.experiments.runner.report import (
    Block,
    Chart,
    Heading,
    Report,
    Row,
    Table,
    tables_file,
)
from stackpool.experiments.runner.results import Results
from stackpool.solver.batch import CardArray, Ints
from stackpool.solver.deck import Deck
from stackpool.solver.knowledge import Knowledge
from stackpool.solver.rules import STACK_SIZE
from stackpool.solver.targets import Target
from stackpool.strategies.misinformed import Unaware
from stackpool.strategies.simulator import Outcomes, Strategy, play, shuffles

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_Key = tuple[str, Target, str]  # The deck's name, the target and the strategy's label.
_Cells = dict[_Key, PairedGames]
_Curves = dict[_Key, list[Interval]]  # The change in chance at each attempt.


class Config(Settings):
    decks: Annotated[Decks, AfterValidator(lambda decks: tuple(map(known, decks)))]
    strategies: Strategies
    targets: Targets = tuple(Target)
    games: Count = 20_000
    searched_games: Count = 1_000  # For `optimal` on the straight flush, which searches each game.
    attempts: Annotated[Whole, Field(le=20)] = 0  # A learner's attempts, or 0 for no learners.
    learners: Annotated[Count, Field(ge=20)] = 200  # They share out the games.


def _played(
    strategy: Strategy, deck: Deck, target: Target, orders: CardArray, shard: Shard
) -> Outcomes:
    return play(strategy.start(deck, target, len(orders), shard.rng("ties")), deck, target, orders)


def _play(deck: Deck, target: Target, strategy: Strategy, shard: Shard) -> dict[str, Ints]:
    orders = shuffles(deck.cards, shard.size, shard.rng("deals", deck.counts))
    told, secret = (_played(s, deck, target, orders, shard) for s in (strategy, Unaware(strategy)))
    return {"secret": paired_sums(secret, told)}


def _learn(
    deck: Deck, target: Target, strategy: Strategy, attempts: int, games: int, shard: Shard
) -> dict[str, Ints]:
    """For each learner and attempt: the deals that only they won, and that only a told player did.

    A learner has one deal of their own at each attempt, and learns from that alone. What they know
    by then is measured on `games` other deals.
    """
    rng, apart = shard.rng("learners", deck.counts), np.zeros((shard.size, attempts, 2), np.int64)
    for learner in range(shard.size):
        learned, orders = Knowledge(count=deck.size), shuffles(deck.cards, games + 1, rng)
        told = _played(strategy, deck, target, orders, shard).won[1:]
        for attempt, own in enumerate(shuffles(deck.cards, attempts, rng)):
            orders[0] = own
            won, pools = _played(Unaware(strategy, learned), deck, target, orders, shard)
            apart[learner, attempt] = (won[1:] > told).sum(), (won[1:] < told).sum()
            dealt = STACK_SIZE + sum(deck.pool_sizes[: pools[0]])
            learned = learned.seeing(own[:dealt].tolist())
    return {"apart": apart}


def _games(config: Config, target: Target, named: NamedStrategy) -> int:
    searched = target == Target.STRAIGHT_FLUSH and named.written.name == "optimal"
    return config.searched_games if searched else config.games


def _games_each(config: Config, target: Target, named: NamedStrategy) -> int:
    return max(1, _games(config, target, named) // config.learners)


def _unit(config: Config, target: Target) -> Unit:
    """One unit for all of a target's decks, since they share its row and its panel."""
    return unit_for(target, *(each.deck for each in config.decks))


def _learned(config: Config) -> list[Target]:
    """The targets that learners play. Their curves are of chance, so it must be in doubt."""
    targets = config.targets if config.attempts else ()
    return [target for target in targets if _unit(config, target) is Unit.POINTS]


def jobs(config: Config) -> Iterator[Job]:
    for (name, deck), target, named in product(config.decks, config.targets, config.strategies):
        key, games = (name, target, named.label), _games(config, target, named)
        shard_size = 20_000 if games == config.games else 250
        yield Job(key, partial(_play, deck, target, named.strategy), games, shard_size)
        if target in _learned(config):
            sizes = config.attempts, _games_each(config, target, named)
            work = partial(_learn, deck, target, named.strategy, *sizes)
            yield Job((*key, "learners"), work, config.learners, shard_size=10)


def _curve(apart: Ints, games: int) -> Iterator[Interval]:
    """Learners differ in what they have seen, so the interval is taken over them. It is never
    narrower than that of as many separate deals."""
    for gained, lost in apart.transpose(1, 2, 0):
        changes = (gained - lost) / games
        between = intervals.mean(changes.sum(), changes @ changes, len(changes))
        within = intervals.paired(gained.sum(), lost.sum(), games * len(changes))
        yield Interval(within.value, min(between.low, within.low), max(between.high, within.high))


def _names(key: _Key) -> dict[str, object]:
    return {"deck": key[0], "target": str(key[1]), "strategy": key[2]}


def _learning(config: Config, cells: _Cells, curves: _Curves) -> list[Block]:
    def points(win_change: Interval) -> str:
        return Unit.POINTS.text(win_change.mapped(0, 100))

    rows = [
        {"Strategy": label, "Target": target.label, "Deck": deck}
        | {"Never learns": points(cells[deck, target, label].win_change)}
        | {f"Attempt {n}": points(each) for n, each in enumerate(curve, 1)}
        for (deck, target, label), curve in curves.items()
    ]
    return [
        Heading("Counting the deck and learning it"),
        "This player counts the cards first, and so knows how many are missing. They note each card"
        " that is dealt, and start the next attempt from those notes.",
        Chart("learning", _learning_chart(config, cells, curves), "With 95% bars."),
        Table(rows, "Points of chance against a player who is told, with 95% margins.", labels=3),
    ]


def report(config: Config, results: Results) -> Report:
    decks, labels = [deck.name for deck in config.decks], [s.label for s in config.strategies]
    cells: _Cells = {
        key: paired_games(results.total(key), "secret")
        for key in product(decks, config.targets, labels)
    }
    curves: _Curves = {}
    for named, target, deck in product(config.strategies, _learned(config), decks):
        apart = results.joined((deck, target, named.label, "learners"))["apart"]
        curves[deck, target, named.label] = list(_curve(apart, _games_each(config, target, named)))
    table = []
    for label, target in product(labels, config.targets):
        unit = _unit(config, target)
        effects = {deck: unit.text(unit.of(cells[deck, target, label])) for deck in decks}
        table.append({"Strategy": label, "Target": unit.heading(target)} | effects)
    blocks: list[Block] = [
        "Each deal is played twice: by a player who knows the deck, and by one who takes it for"
        " the standard deck. The second learns of an added card on seeing it, never notices that"
        " one was pulled, and counts the Pools left from the deck in mind.",
        Chart("secrecy", _chart(config, cells), "What secrecy costs, with 95% bars."),
        Table(table, "Secret less told, with 95% margins.", labels=2),
    ]
    rows: dict[str, list[Row]] = {
        "summary.csv": [
            _names(key) | cell.columns() | {"win_told": cell.win.value - cell.win_change.value}
            for key, cell in cells.items()
        ]
    }
    if curves:
        blocks += _learning(config, cells, curves)
        rows["learning.csv"] = [
            _names(key) | {"attempt": attempt} | change.columns("win_change")
            for key, curve in curves.items()
            for attempt, change in enumerate(curve, 1)
        ]
    data = {
        name: with_parameters(with_rules(each, config.decks), config.strategies)
        for name, each in rows.items()
    }
    return Report("What a secret change costs the player", blocks, data, tables_file(blocks))


def _learning_chart(config: Config, cells: _Cells, curves: _Curves) -> "Figure":
    shown = list(product(config.strategies, _learned(config)))
    figure, panels = figures.panels(len(shown), len(_learned(config)), height=2.7, sharey=True)
    attempts = np.arange(config.attempts + 1)
    for axes, (named, target) in zip(panels, shown, strict=True):
        for place, deck in enumerate(config.decks):
            key = deck.name, target, named.label
            losses = [each.mapped(0, -100) for each in (cells[key].win_change, *curves[key])]
            beside = attempts + 0.07 * (place - (len(config.decks) - 1) / 2)
            heights, bars = [loss.value for loss in losses], figures.error_bars(losses)
            axes.errorbar(
                beside, heights, bars, elinewidth=0.7, label=deck.name, **figures.line_style(place)
            )
        axes.axhline(0, color=figures.INK, linewidth=0.8)
        axes.axhline(1, color=figures.INK, linewidth=0.6, linestyle="--")
        axes.set_yscale("symlog", linthresh=2)
        axes.set_xticks(attempts, ["Never\nlearns", *map(str, attempts[1:])])
        axes.set_title(f"{target.label}\n{named.label}", fontsize="medium")
        axes.set_xlabel("Attempt")
    figure.supylabel("Points lost (linear up to 2, then log)", fontsize="medium")
    figures.legend_below(figure)
    return figure


def _chart(config: Config, cells: _Cells) -> "Figure":
    decks, count = [deck.name for deck in config.decks], len(config.strategies)
    height = 1.0 + 0.11 * count * len(decks)
    figure, panels = figures.panels(len(config.targets), height=height, sharey=True)
    for axes, target in zip(panels, config.targets, strict=True):
        unit = _unit(config, target)
        sign, cost_in_words = (1, "more Pools") if unit is Unit.POOLS else (-1, "points lost")
        for place, named in enumerate(config.strategies):
            effects = [unit.of(cells[deck, target, named.label]) for deck in decks]
            costs = [sign * effect.value for effect in effects]
            margins = [effect.margin for effect in effects]
            rows = np.arange(len(decks)) + 0.8 * (place + 0.5) / count - 0.4
            axes.barh(rows, costs, 0.8 / count, xerr=margins, label=named.label, error_kw={"lw": 1})
        axes.axvline(0, color=figures.INK, linewidth=0.8)
        axes.set_yticks(range(len(decks)), decks)
        axes.set(title=f"{target.label}: {cost_in_words}", ylim=(len(decks) - 0.5, -0.5))
        axes.grid(axis="y", visible=False)
    figures.legend_below(figure)
    return figure
