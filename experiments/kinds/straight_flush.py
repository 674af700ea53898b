"""The study of the straight flush, which needs a tablebase. It reports four things:

- The optimum: the chance of the best play from a fresh shuffle.
- Each strategy's loss. A swap's *regret* is the chance that it gives up beside the best swap. A
  game's regrets add up, on average, to what the strategy loses in all, and vary far less than wins
  do.
- The best and worst opening Stacks.
- How near the fitted values, which give hints without a tablebase, come to the true ones.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from stackpool.experiments import figures
from stackpool.experiments.comparison.measures import regret_interval
from stackpool.experiments.runner.config import Count, Settings
from stackpool.experiments.runner.fields import STANDARD_DECK, KnownDeck, Strategies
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
from stackpool.experiments.sampling import counting_batches
from stackpool.experiments.straight_flush.fitting import kept_out
from stackpool.experiments.straight_flush.openings import opening_kinds
from stackpool.solver.batch import Batch, Ints
from stackpool.solver.chance import Chance
from stackpool.solver.deck import Deck
from stackpool.solver.errors import InputError
from stackpool.solver.methods.runs.values import move_positions
from stackpool.solver.methods.tablebase.lookup import Tablebase, open_tablebase
from stackpool.solver.rules import MOVES
from stackpool.solver.targets import Target
from stackpool.solver.wording import percent_range
from stackpool.strategies.fitted import Fitted, half_widths
from stackpool.strategies.regret import Graded, Grader
from stackpool.strategies.simulator import Strategy, deals, play
from stackpool.strategies.solved import opening

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TARGET = Target.STRAIGHT_FLUSH


class Config(Settings):
    deck: KnownDeck = STANDARD_DECK
    strategies: Strategies
    games: Count = 20_000  # For each strategy, and again for the fitted values.


def _tablebase(deck: Deck) -> Tablebase:
    if not deck.tablebase:
        message = "This study needs a tablebase. Make one, and name it with --tablebase."
        raise InputError("no-tablebase", "tablebase", message)
    return open_tablebase(deck.tablebase)


def _losses(deck: Deck, strategy: Strategy, shard: Shard) -> dict[str, ArrayLike]:
    """Play a shard's games, in which the strategy has no tablebase and is graded by one.

    Returns the summed regret at each Pool, and the sum of the squares of each game's total regret.
    """
    unaided, by_pool = replace(deck, tablebase=None), np.zeros(deck.pools)
    player = strategy.start(unaided, TARGET, shard.size, shard.rng("play"))

    def note(graded: Graded) -> None:
        by_pool[deck.pools - 1 - graded.batch.pools_left] = graded.regrets[0].sum()

    def moves(batch: Batch) -> Ints:
        return player(replace(batch, deck=unaided))

    grader = Grader(moves, shard.size, note)
    play(grader, deck, TARGET, deals(deck, shard.size, shard.rng("deals")))
    return {"by_pool": by_pool, "squares": np.square(grader.regrets[0]).sum()}


def _fit_errors(deck: Deck, shard: Shard) -> dict[str, ArrayLike]:
    """Compare the fitted values with the tablebase. Returns sums, as an array of Pools × 6.

    The six are: the hints; the regret of the advised swap; the width of its interval; the share of
    each hint's intervals that hold; the positions kept out of the fit; and those of them whose
    intervals hold.
    """
    sums = np.zeros((deck.pools, 6))
    for pool, batch in enumerate(counting_batches(deck, TARGET, shard.size, shard.rng("hints"))):
        if len(batch := batch.rows(Fitted().covers(batch, "quick"))):
            positions, fitted = move_positions(batch), Fitted().values(batch).fail
            solved = _tablebase(deck).fails(positions).reshape(-1, MOVES)
            advised, halves = (np.arange(len(batch)), fitted.argmin(axis=1)), half_widths(fitted)
            holds, is_test = np.abs(fitted - solved) <= halves, kept_out(positions)
            sums[pool] = (
                *(len(batch), (solved[advised] - solved.min(axis=1)).sum()),
                *(2 * halves[advised].sum(), holds.sum() / MOVES),
                *(is_test.sum(), holds.ravel()[is_test].sum()),
            )
    return {"sums": sums}


def jobs(config: Config) -> Iterator[Job]:
    deck = config.deck.deck
    deck.check_rules("The study of the straight flush", allow=())
    _tablebase(deck)
    yield Job("fit", partial(_fit_errors, deck), config.games, 5_000)
    for named in config.strategies:
        yield Job((named.label,), partial(_losses, deck, named.strategy), config.games, 2_000)


def _figure(by_pool: dict[str, list[float]]) -> "Figure":
    figure, (axes,) = figures.panels(height=4)
    for place, (label, regrets) in enumerate(by_pool.items()):
        shown = [100 * regret or np.nan for regret in regrets]
        axes.plot(range(1, len(shown) + 1), shown, label=label, **figures.line_style(place))
    axes.set(xlabel="Pool", ylabel="Points lost", yscale="log", title="Where each strategy loses")
    figures.legend_below(figure, 4)
    return figure


def _strategies(config: Config, results: Results, best: Chance) -> tuple[list[Block], list[Row]]:
    """The report's blocks on each strategy's loss, and the rows of summary.csv."""
    by_pool: dict[str, list[float]] = {}
    rows: list[Row] = []
    shown = []
    for named in config.strategies:
        sums = results.total((named.label,))
        loss = regret_interval(sums["by_pool"].sum(), float(sums["squares"]), config.games)
        win = max(0, best.win - loss.value)
        regrets = by_pool[named.label] = (sums["by_pool"] / config.games).tolist()
        rows.append(
            {"strategy": named.label, "games": config.games, "win": win}
            | loss.columns("regret")
            | {f"regret_pool_{pool}": regret for pool, regret in enumerate(regrets, 1)}
        )
        digits = 4 if loss.value < 1e-4 else 2  # Two digits would show such a loss as 0.00.
        shown.append(
            {"Strategy": named.label, "Chance": f"{win:.{min(digits, 3)}%}"}
            | {"Points lost": loss.mapped(0, 100).with_ends(digits)}
            | {str(pool): f"{100 * each:.{digits}f}" for pool, each in enumerate(regrets, 1)}
        )
    caption = (
        f"Points lost in all and at each of the Pools, over the same {config.games:,} deals. The "
        "95% intervals allow for rare blunders that these deals may not have shown."
    )
    return [Table(shown, caption), Chart("regret", _figure(by_pool))], rows


def _fit(results: Results) -> tuple[list[Block], list[Row]]:
    """The report's blocks on the fitted values, and the rows of fitted.csv."""
    rows = [
        {"pool": pool, "hints": int(hints), "regret": regret / hints, "width": width / hints}
        | {"holding": holding / hints, "kept_out_holding": tests_holding / max(tests, 1)}
        for pool, (hints, regret, width, holding, tests, tests_holding) in enumerate(
            results.total("fit")["sums"].tolist(), 1
        )
        if hints
    ]
    shown = [
        {
            "Pool": row["pool"],
            "Mean regret, points": f"{100 * row['regret']:.4f}",
            "Advised swap's interval, points wide": f"{100 * row['width']:.2f}",
            "Intervals that hold": f"{row['holding']:.2%}",
            "Of positions barred from the fit": f"{row['kept_out_holding']:.2%}",
        }
        for row in rows
    ]
    table = Table(
        shown, "All 25 swaps of each position that the counting strategy meets on fresh deals."
    )
    return [Heading("Hints without a tablebase"), table] if rows else [], [*rows]


def report(config: Config, results: Results) -> Report:
    deck = config.deck.deck
    best, kinds = opening(_tablebase(deck), deck), opening_kinds(_tablebase(deck), deck)
    (strategies, summary), (fit, errors) = _strategies(config, results, best), _fit(results)
    openings = [
        {
            "Best": f"{kind.best} ({kind.best_win:.2%})",
            "Worst": f"{kind.worst} ({kind.worst_win:.2%})",
            "Held in one window": kind.held,
            "Share of deals": f"{kind.share:.2%}",
            "Mean chance": f"{kind.win:.2%}",
        }
        for kind in kinds
    ]
    blocks: list[Block] = [
        f"The best play makes a straight flush {best.win:.3%} of the time. Rounding leaves it "
        f"certain to be from {percent_range(best.low, best.high, 3)}.",
        *strategies,
        Heading("Opening Stacks"),
        Table(
            openings, "Every opening that has not won, by the most that it holds of one window.", 2
        ),
        *fit,
    ]
    data: dict[str, Sequence[Row]] = {
        "summary.csv": summary,
        "optimum.csv": [{name: getattr(best, name) for name in ("win", "low", "high", "basis")}],
        "openings.csv": [kind._asdict() for kind in kinds],
    }
    data |= {"fitted.csv": errors} if errors else {}
    return Report("The straight flush, solved", blocks, data, tables_file(blocks))
