"""The text and tables of a comparison's report.

The page begins with the `overview` of every cell, and then has the `deck_blocks` of each deck.
Numbers are shown to no more digits than their intervals support.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from stackpool.experiments.comparison import charts
from stackpool.experiments.comparison.charts import Grid
from stackpool.experiments.comparison.measures import COUNTED_MARK, MARK_NOTE
from stackpool.experiments.comparison.scores import Cell, CostlySwap, Difference, Score
from stackpool.experiments.intervals import Interval
from stackpool.experiments.runner.report import Block, Chart, Command, Folded, Heading, Row, Table
from stackpool.solver.deck_words import rules_sentence
from stackpool.solver.position import PASS
from stackpool.solver.rules import Rules
from stackpool.solver.targets import Target, is_easy
from stackpool.solver.wording import listed, percent, percent_range
from stackpool.strategies.careless import Slipping
from stackpool.strategies.variants import estimate_note

MISTAKES_SHOWN = 2  # For each strategy and target. mistakes.csv has the rest.
NOTHING = "–"  # What a table shows where there is no value.


def _number(value: float, spec: str) -> str:
    return NOTHING if math.isnan(value) else format(value, spec)


def _with_margin(interval: Interval, scale: float = 1, sign: str = "") -> str:
    """An interval times `scale`, as "value ± margin", to about two digits of the margin.

    The margin is that of the interval's longer side. A `sign` of "+" puts a plus before a gain.
    """
    if math.isnan(interval.value):
        return NOTHING
    margin = scale * max(interval.high - interval.value, interval.value - interval.low)
    if margin == interval.value == 0:
        return "0"
    digits = min(4, max(1, 1 - math.floor(math.log10(margin)))) if margin > 0 else 2
    return f"{scale * interval.value:{sign}z.{digits}f} ± {_number(margin, f'.{digits}f')}"


def _regret(score: Score) -> str:
    """The regret in points. It begins with ≥ if it is a lower bound, and with < if it is small and
    too uncertain to give more than the upper end of its interval."""
    value, low, high = score.regret
    if score.regret_basis == "lower bound":
        return f"≥ {_with_margin(Interval(value, low, value), 100) if low else 0}"
    if high - low >= 0.1:  # So few games give too lopsided an interval for a ±.
        return f"{100 * value:.1f} ({math.floor(100 * low)}–{math.ceil(100 * high)})"
    return f"< {100 * high:.2g}" if value < high / 2 else _with_margin(score.regret, 100)


def _names(score: Score, *, deck: bool = False) -> dict[str, str]:
    names = {"Target": score.cell.target.label, "Strategy": score.cell.strategy.label}
    return {"Deck": score.cell.deck.name} | names if deck else names


def _range(interval: Interval, digits: int = 2) -> str:
    return percent_range(interval.low, interval.high, digits).replace("% to ", "–")


def overview(scores: Sequence[Score], notes: Iterable[str]) -> Table:
    """The main results, with a row for each cell. The `notes` end its caption."""
    decks = len({score.cell.deck.name for score in scores}) > 1
    rows = [
        {
            **_names(score, deck=decks),
            "Games": f"{score.cell.games:,}",
            "Chance": score.chance.percent(),
            "95% interval": _range(score.chance.interval),
            "Pools": score.mean_pools.pools(3),
            "Regret": _regret(score),
        }
        for score in scores
    ]
    caption = (
        "Every strategy played the same deals. Regret is the chance given up in a game against the "
        "best play, in percentage points; after < stands the upper end of its interval. "
        "With ≥ it is a lower bound: only some decisions could be "
        f"solved, so a regret of 0 does not prove a strategy optimal. {MARK_NOTE}"
    )
    return Table(rows, " ".join([caption, *notes]), 2 + decks)


def training_notes(cells: Iterable[Cell]) -> Iterator[str]:
    """A sentence for each learned player that meets rules which it was not trained under."""
    strangers: dict[str, Rules] = {}
    for cell in cells:
        strategy = getattr(cell.strategy, "strategy", None)
        strategy = strategy.strategy if isinstance(strategy, Slipping) else strategy
        trained = getattr(strategy, "trained_under", None)
        if isinstance(trained, Rules) and trained != cell.deck.deck.rules:
            strangers[cell.strategy.label] = trained
    for label, trained in strangers.items():
        rules = f"with {listed(trained.words)}" if trained.words else "under the written rules"
        yield f"{label} was trained {rules}, and here plays under rules that differ."


def luck_notes(scores: Iterable[Score]) -> Iterator[str]:
    """A sentence for each recorded player who won clearly more often than the best play does."""
    for score in scores:
        if (cell := score.cell).recorded and score.win.low > score.optimum.high:
            yield (
                f"{cell.strategy.label} won {score.wins:,} of {cell.games:,} games of "
                f"{cell.target}, which the best play seldom would. Check that the lost games were "
                "recorded too, and that no swap was taken back."
            )


def _chance_to_paste(score: Score) -> str:
    """A recorded player's chance comes with its interval, since it may rest on a single game."""
    if not score.cell.recorded:
        return score.chance.percent()
    interval = score.chance.interval
    return score.chance.marked(f"{interval.value:.0%} ({_range(interval, digits=0)})")


def markdown(grid: Grid) -> str:
    """Strategies by targets, as two tables to paste: the chance of success, then mean Pools."""

    def table(corner: str, cell: Callable[[Score], str]) -> str:
        rows = {
            label: {corner: label} | {target.label: NOTHING for target in grid}
            for label in charts.places(grid)
        }
        for target, scores in grid.items():
            for score in scores:
                rows[score.cell.strategy.label][target.label] = cell(score)
        return Table(list(rows.values())).markdown()

    chances = table("Chance", _chance_to_paste)
    pools = table("Mean Pools", lambda score: score.mean_pools.pools())
    named = rules_sentence(next(iter(grid.values()))[0].cell.deck.deck.rules)
    house_rules = f"\n{named}\n" if named else ""
    return f"{chances}\n{pools}\n{MARK_NOTE}\n{house_rules}"


def _crystals(score: Score) -> str:
    crystals = score.crystals(score.chance.interval).value
    return NOTHING if math.isnan(crystals) else score.chance.marked(f"{crystals:,.2f}")


def _details(scores: Sequence[Score]) -> Table:
    """The cost and regret of each strategy on one target, with the notes that apply to them."""
    rows = [
        {
            "Strategy": score.cell.strategy.label,
            "Crystals per success": _crystals(score),
            "Games graded": f"{score.cell.graded:,}",
            "Decisions solved": percent(score.exact_share, digits=1)
            if score.cell.graded
            else NOTHING,
            "Regret (points)": _regret(score),
            **(
                {"Regret (Pools)": _with_margin(score.pools_regret)}
                if is_easy(score.cell.target)
                else {}
            ),
            "Tighter than counting wins": _number(score.tighter, ",.1f")
            + ("×" if score.regret_basis == "complete" else ""),
        }
        for score in scores
    ]
    notes = {
        "Regret in points covers the solved decisions only.": any(
            s.exact_share < 1 for s in scores
        ),
        "Regret in Pools is the learned player's forecast for the others.": any(
            score.pools_regret_basis == "forecast" for score in scores
        ),
        "Regret in Pools is below 0 for a strategy that finishes sooner by taking a risk.": any(
            is_easy(score.cell.target) and score.pools_regret.high < 0 for score in scores
        ),
    }
    return Table(rows, " ".join(note for note, applies in notes.items() if applies))


def _differences_from(differences: Sequence[Difference], baseline: str) -> Table:
    """Each other strategy minus the one whose label is `baseline`."""
    rows: list[Row] = []
    for pair in differences:
        first, second = pair.first.strategy.label, pair.second.strategy.label
        if baseline in (first, second):
            other, sign = (second, -1) if first == baseline else (first, 1)
            chance, pools = (
                each.marked(_with_margin(each.interval.mapped(0, sign), scale, "+"))
                for each, scale in ((pair.chance, 100), (pair.mean_pools, 1))
            )
            row = {"Strategy": other, "Shared deals": f"{pair.games:,}"}
            rows.append(row | {"Chance (points)": chance, "Pools": pools})
    caption = (
        f"Differences from {baseline}. One marked {COUNTED_MARK} was counted deal by deal, and the "
        "others are differences of mean regret."
    )
    return Table(rows, caption)


def mistake_cost(target: Target, regret: float, pools_regret: float) -> str:
    """What a mistake gave up, in words. An amount that rounds to nothing is left out."""
    amounts = {"points": 100 * regret}
    if is_easy(target):
        amounts["Pools"] = pools_regret
    costs = [f"{amount:.2f} {unit}" for unit, amount in amounts.items() if amount >= 0.005]
    return " and ".join(costs) or f"under 0.01 {' or '.join(amounts)}"


def _mistake(label: str, mistake: CostlySwap) -> Command:
    """A mistake in words, with the command that shows its position."""
    played, best = (f"{swap.discard} for {swap.take}" for swap in (mistake.played, mistake.best))
    choice = f"gave {played}, not {best}"
    if mistake.played == PASS:
        choice = f"passed instead of giving {best}"
    elif mistake.best == PASS:
        choice = f"gave {played} instead of passing"
    cost = mistake_cost(mistake.position.target, mistake.regret, mistake.pools_regret)
    caption = f"{label}, Pool {mistake.pool}: {choice}, at a cost of {cost}."
    return Command(mistake.command, caption)


def _optimum(score: Score) -> str:
    """What the best play achieves on the score's deck and target, in words."""
    best = score.optimum
    chance = percent(best.win, certain=best.basis == "exact")
    if best.basis == "exact":
        return f"The best play wins {chance} (exact), in {best.pools:.3f} Pools on average."
    stated = f"The best play wins {chance} ({best.basis}, {percent_range(best.low, best.high)})."
    doubt = (
        "No solver covers the whole game here, so the strategy named optimal is not proved to be."
    )
    if best.basis != "estimated":
        return stated
    return " ".join(filter(None, (stated, doubt, estimate_note(score.cell.deck.deck))))


def deck_blocks(
    grid: Grid, differences: Sequence[Difference], prefix: str, suffix: str
) -> Iterator[Block]:
    """One deck's part of the page. `prefix` begins its headings, and `suffix` ends the names of its
    figures, to tell them from another deck's."""
    yield Heading(f"{prefix}Chance of success")
    caption = f"Whiskers are 95% intervals, and the dashed line is the best known play. {MARK_NOTE}"
    yield Chart(f"wins{suffix}", charts.bars(grid), caption)
    for number, (key, figure) in enumerate(charts.sweeps(grid)):
        name = key if re.fullmatch(r"[a-z0-9_]{1,40}", key) else number
        caption = f"The effect of {key}, with 95% intervals. {charts.HOLLOW_NOTE}"
        yield Chart(f"sweep-{name}{suffix}", figure, caption)
    caption = "The share of games won by each Pool, all counted. Pool 0 is the opening Stack."
    yield Chart(f"by-pool{suffix}", charts.success_by_pool(grid), caption)
    graded = {
        target: scores
        for target, scores in grid.items()
        if any(np.isfinite(charts.regrets(score)).any() for score in scores)
    }
    if graded:
        yield Heading(f"{prefix}Where the loss comes from")
        caption = "Regret in a game, by the Pool of the decision. Blank where none was graded."
        yield Chart(f"regret{suffix}", charts.regret_by_pool(graded), caption)
    for target, scores in grid.items():
        labels = [score.cell.strategy.label for score in scores]
        yield from (Heading(f"{prefix}{target.label}"), _optimum(scores[0]), _details(scores))
        if pairs := [pair for pair in differences if pair.first.target == target]:
            yield _differences_from(pairs, "optimal" if "optimal" in labels else labels[0])
        mistakes = [
            _mistake(label, mistake)
            for label, score in zip(labels, scores, strict=True)
            for mistake in score.mistakes[:MISTAKES_SHOWN]
        ]
        if mistakes:
            yield Folded("Costliest mistakes, to paste into a shell", mistakes)
