"""Whether seven shuffles are enough: the odds after so many riffles, against a uniform shuffle.

The deck starts in an order that is far from random: sorted by suit or by rank, or *gathered*, which
is as it was picked up after an earlier attempt. It is riffled by the Gilbert-Shannon-Reeds model,
and played. Each game is paired with one on a uniform shuffle from the same random numbers, so that
much of the luck cancels in their difference. dealing.py makes the deals.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Annotated, Literal

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field

from stackpool.experiments import dealing, figures
from stackpool.experiments.effects import PairedGames, Unit, paired_games, paired_sums, unit_for
from stackpool.experiments.names import NamedStrategy, Written
from stackpool.experiments.runner.config import Count, Settings, as_list
from stackpool.experiments.runner.fields import STANDARD_DECK, KnownDeck, Strategies, Targets
from stackpool.experiments.runner.jobs import Job, Shard
from stackpool.experiments.runner.report import Chart, Report, Table, tables_file
from stackpool.experiments.runner.results import Results
from stackpool.solver.batch import CardArray, Ints
from stackpool.solver.cards import JOKER
from stackpool.solver.deck import Deck
from stackpool.solver.targets import Target
from stackpool.strategies.counting import Counting
from stackpool.strategies.simulator import Outcomes, Player, play, shuffles

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Start = Literal["sorted", "by-rank", "gathered"]
LABELS = {"sorted": "Sorted by suit", "by-rank": "Sorted by rank", "gathered": "Gathered"}
RULE_RIFFLES = 7  # The riffles that the rules ask for.

_WITHOUT_REPEATS = AfterValidator(lambda starts: list(dict.fromkeys(starts)))
_Paired = dict[tuple[Start, Target, int], PairedGames]  # By start, target and riffles.
_COUNTING = NamedStrategy("counting", {}, Counting(), Written("counting", {}))


def _only_one(strategies: Sequence[NamedStrategy]) -> Sequence[NamedStrategy]:
    if len(strategies) > 1:
        raise ValueError("Name just one strategy.")
    return strategies


class Config(Settings):
    targets: Targets = tuple(Target)
    deck: KnownDeck = STANDARD_DECK
    strategy: Annotated[Strategies, AfterValidator(_only_one)] = (_COUNTING,)
    starts: Annotated[list[Start], BeforeValidator(as_list), _WITHOUT_REPEATS] = Field(
        ["sorted", "gathered"]
    )
    most_riffles: Annotated[Count, Field(le=16)] = 10
    games: Count = 20_000  # For each start, target and number of riffles.
    games_at_seven: Count = 100_000  # Seven riffles are the question, so they get more.


def _sorted(deck: Deck, start: Start) -> list[int]:
    """The deck's cards in order. By suit, each suit runs from ace to king, and jokers are last."""
    if start == "by-rank":
        return list(deck.cards)
    return sorted(deck.cards, key=lambda card: (card == JOKER, card & 3, (card // 4 + 1) % 13))


def _play(
    deck: Deck,
    named: NamedStrategy,
    start: Start,
    target: Target,
    riffle_counts: Sequence[int],
    shard: Shard,
) -> dict[str, Ints]:
    """For each number of riffles, as text, the `paired_sums` against a uniform shuffle."""
    rng = shard.rng("deals", start, target, *riffle_counts)

    def player(*names: str) -> Player:
        return named.strategy.start(deck, target, shard.size, shard.rng("ties", *names))

    before: CardArray = np.tile(np.array(_sorted(deck, start), np.int8), (shard.size, 1))
    if start == "gathered":
        earlier = shuffles(deck.cards, shard.size, rng)
        before = dealing.gathered(player("earlier"), deck, target, earlier)
    draws = rng.random(before.shape)

    def after(riffles: int | None) -> Outcomes:
        return play(player(), deck, target, dealing.riffled(before, draws, riffles))

    uniform = after(None)
    return {str(riffles): paired_sums(after(riffles), uniform) for riffles in riffle_counts}


def _series(config: Config) -> dict[tuple[int, ...], int]:
    """The numbers of riffles that are played together in one job, with that job's games."""
    others = tuple(
        riffles for riffles in range(1, config.most_riffles + 1) if riffles != RULE_RIFFLES
    )
    return {others: config.games, (RULE_RIFFLES,): config.games_at_seven}


def jobs(config: Config) -> Iterator[Job]:
    for start, target in product(config.starts, config.targets):
        for riffle_counts, games in _series(config).items():
            work = partial(
                _play, config.deck.deck, config.strategy[0], start, target, riffle_counts
            )
            yield Job((start, target, riffle_counts), work, games)


def report(config: Config, results: Results) -> Report:
    paired: _Paired = {}
    for start, target, riffle_counts in product(config.starts, config.targets, _series(config)):
        totals = results.total((start, target, riffle_counts))
        paired |= {(start, target, n): paired_games(totals, str(n)) for n in riffle_counts}
    paired = dict(sorted(paired.items()))

    def at_seven(target: Target) -> dict[str, str]:
        unit = unit_for(target, config.deck.deck)
        return {"Target": unit.heading(target)} | {
            LABELS[start]: unit.text(unit.of(paired[start, target, RULE_RIFFLES]))
            for start in config.starts
        }

    blocks = (
        f"The deck ({config.deck.name}) starts sorted, or as gathered after an attempt at the same"
        " target with the last Stack on top. It gets Gilbert-Shannon-Reeds riffles and no cut. The"
        f" player is {config.strategy[0].label}, who tracks no cards through a shuffle.",
        Table(
            [at_seven(target) for target in config.targets],
            "After seven riffles, less a uniform shuffle, with 95% margins.",
        ),
        Chart(
            "riffles",
            _chart(config, paired),
            "The change from a uniform shuffle, with 95% bars.",
        ),
    )
    rows = [
        {"start": start, "target": str(target), "riffles": riffles, **games.columns()}
        for (start, target, riffles), games in paired.items()
    ]
    return Report("Are seven shuffles enough?", blocks, {"summary.csv": rows}, tables_file(blocks))


def _chart(config: Config, paired: _Paired) -> "Figure":
    figure, panels = figures.panels(len(config.targets), height=1.9, sharex=True)
    riffle_counts = sorted({riffles for _, _, riffles in paired})
    for axes, target in zip(panels, config.targets, strict=True):
        unit = unit_for(target, config.deck.deck)
        for place, start in enumerate(config.starts):
            effects = [unit.of(paired[start, target, n]) for n in riffle_counts]
            values, bars = [effect.value for effect in effects], figures.error_bars(effects)
            beside = np.add(riffle_counts, 0.12 * (place - (len(config.starts) - 1) / 2))
            axes.errorbar(beside, values, bars, marker=figures.MARKERS[place], label=LABELS[start])
        axes.axhline(0, color=figures.INK, linewidth=0.8)
        axes.axvline(RULE_RIFFLES, color=figures.FAINT, linestyle="--", zorder=1)
        axes.set_yscale("symlog", linthresh=0.1 if unit is Unit.POOLS else 1)
        axes.margins(y=0.1)
        axes.yaxis.set_major_formatter(lambda value, _: f"{value:g}".replace("-", "−"))
        axes.set(title=unit.heading(target), xticks=riffle_counts)
    for axes in panels[-2:]:
        axes.set_xlabel("Riffles")
    figure.supylabel("Change from a uniform shuffle (linear near 0, then log)", fontsize="medium")
    figures.legend_below(figure)
    return figure
