"""What pulling or adding each single card does to each target, as a heat map over the deck.

Many changes have the same effect by symmetry: to four of a kind, pulling any one card is like
pulling any other. So only one change of each such set is measured. Its effect is the difference
between the two decks' odds, as `stackpool odds` gives them.

One card does little to an easy target, and an estimate of the odds is too rough to show it. So an
easy target that has no table is played instead, on nearly the same deals with both decks.
"""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, get_args

import numpy as np

from stackpool.experiments import dealing, figures
from stackpool.experiments.comparison.grading import optimum, optimum_job
from stackpool.experiments.designer.shapes import symmetry
from stackpool.experiments.effects import Unit, paired_games, paired_sums, unit_for
from stackpool.experiments.intervals import Interval
from stackpool.experiments.runner.config import Count, Settings
from stackpool.experiments.runner.fields import STANDARD_DECK, KnownDeck, NamedDeck, Targets
from stackpool.experiments.runner.jobs import Job, Shard
from stackpool.experiments.runner.report import Chart, Report, Table, tables_file
from stackpool.experiments.runner.results import Results
from stackpool.solver.batch import CardArray, Floats, Ints
from stackpool.solver.cards import CARDS, JOKER, RANKS, SUIT_SYMBOLS, Card
from stackpool.solver.chance import Basis, Chance
from stackpool.solver.deck import Deck, Jokers
from stackpool.solver.targets import Target, is_easy
from stackpool.strategies.methods import look_up_method
from stackpool.strategies.optimal import optimal_moves
from stackpool.strategies.simulator import Outcomes, play, shuffles

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Config(Settings):
    targets: Targets = tuple(Target)
    deck: KnownDeck = STANDARD_DECK
    games: Count = 100_000  # For each change that has to be played.


class Change(NamedTuple):
    verb: str  # Either "pull" or "add".
    card: Card
    deck: Deck  # The deck after the change.

    @property
    def name(self) -> str:
        return f"{self.deck.jokers} joker" if self.card == JOKER else str(self.card)


class Effect(NamedTuple):
    """What a change adds to the chance and to the mean Pools."""

    win: Interval
    pools: Interval
    basis: str

    def shown_in(self, unit: Unit) -> Interval:
        return unit.chosen(self.win, self.pools)


_Effects = dict[tuple[Target, Change], Effect]


def _changes(deck: Deck) -> list[Change]:
    """Every change of one card. If the deck has no ruling on jokers, one is added under each."""
    ruled = [deck] if deck.jokers else [replace(deck, jokers=kind) for kind in get_args(Jokers)]
    return [
        *(Change("pull", c, deck.changed(remove=[c])) for c in CARDS if deck.counts[c]),
        *(Change("add", card, deck.changed(add=[card])) for card in CARDS[:JOKER]),
        *(Change("add", CARDS[JOKER], each.changed(add="Jk")) for each in ruled),
    ]


def _representatives(deck: Deck, target: Target) -> dict[Change, Change]:
    """For each change, the first one that has the same effect by symmetry, which may be itself."""
    firsts: dict[Hashable, Change] = {}
    return {c: firsts.setdefault(symmetry(c.deck, target), c) for c in _changes(deck)}


def _split_by_method(deck: Deck, target: Target) -> tuple[list[Change], list[Change]]:
    """The representative changes in two lists: those measured by their odds, and those played."""
    changes = list(dict.fromkeys(_representatives(deck, target).values()))
    if not is_easy(target):
        return changes, []
    by_odds = [
        c for c in changes if look_up_method(deck, target) and look_up_method(c.deck, target)
    ]
    return by_odds, [change for change in changes if change not in by_odds]


def _play(deck: Deck, target: Target, changes: Sequence[Change], shard: Shard) -> dict[str, Ints]:
    """For each change, by its place in `changes` as text, the `paired_sums` against `deck`.

    Every deck plays nearly the same deals, so most of the luck cancels.
    """
    rng = shard.rng("deals", target)
    orders, places = shuffles(deck.cards, shard.size, rng), rng.random(shard.size)

    def outcomes(change: Change) -> Outcomes:
        edit = dealing.with_card if change.verb == "add" else dealing.without_card
        changed: CardArray = edit(orders, change.card, places)
        return play(optimal_moves, change.deck, target, changed)

    before = play(optimal_moves, deck, target, orders)
    return {str(n): paired_sums(outcomes(c), before) for n, c in enumerate(changes)}


def _decks(deck: Deck, changes: Sequence[Change]) -> list[NamedDeck]:
    """The unchanged deck and then each changed one, or nothing if there are no changes."""
    changed = [NamedDeck(f"{change.verb} {change.name}", change.deck) for change in changes]
    return [NamedDeck("unchanged", deck), *changed] if changes else []


def _difference(after: Chance, before: Chance) -> Effect:
    """`after` minus `before`. Its basis is the less certain of their two."""
    win = Interval.of(after).minus(Interval.of(before))
    basis = max(after.basis, before.basis, key=get_args(Basis).index)
    pools = after.pools - before.pools
    ends = pools if basis == "exact" else math.nan  # Estimated Pools come with no interval.
    return Effect(win, Interval(pools, ends, ends), basis)


def jobs(config: Config) -> Iterator[Job]:
    deck = config.deck.deck
    # The other two rules change which hands win, and so which cards are alike by symmetry.
    allowed = "pool_size", "max_pools", "may_pass", "short_last_pool"
    deck.check_rules("The study of single cards", allowed)
    for target in config.targets:
        by_odds, played = _split_by_method(deck, target)
        yield from (optimum_job(each, target) for each in _decks(deck, by_odds))
        if played:
            yield Job((target, "played"), partial(_play, deck, target, played), config.games)


def _effects(deck: Deck, target: Target, results: Results) -> _Effects:
    """The effect of every change on one target."""
    by_odds, played = _split_by_method(deck, target)
    chances = [optimum(each, target, results) for each in _decks(deck, by_odds)]
    found = {
        c: _difference(after, chances[0]) for c, after in zip(by_odds, chances[1:], strict=True)
    }
    totals = results.total((target, "played")) if played else {}
    for number, change in enumerate(played):
        compared = paired_games(totals, str(number))
        found[change] = Effect(compared.win_change, compared.pools_change, "estimated")
    return {
        (target, change): found[representative]
        for change, representative in _representatives(deck, target).items()
    }


def report(config: Config, results: Results) -> Report:
    effects: _Effects = {}
    for target in config.targets:
        effects |= _effects(config.deck.deck, target, results)
    units = {target: unit_for(target, config.deck.deck) for target in config.targets}
    blocks = (
        f"Each card is pulled from the deck ({config.deck.name}), or a copy is added. Where a"
        " target is all but certain, its effects are in Pools dealt. All are for optimal play."
        " Effects with no margin are exact. The rest are from"
        f" {config.games:,} games each up to the full house, and above it from the intervals"
        " that odds gives.",
        Table(
            [_extremes(target, units[target], effects) for target in config.targets],
            "The least and greatest effect of one card, with 95% margins.",
        ),
        Chart("heat-map", _chart(units, effects), "Red makes a target harder, and blue easier."),
    )
    rows = [
        {"target": str(target), "change": change.verb, "card": change.name, "basis": effect.basis}
        | effect.win.columns("win_change")
        | effect.pools.columns("pools_change")
        for (target, change), effect in effects.items()
    ]
    return Report("What one card does", blocks, {"summary.csv": rows}, tables_file(blocks))


def _extremes(target: Target, unit: Unit, effects: _Effects) -> dict[str, str]:
    """A row of the table: the least and greatest effect on `target` of each sort of change."""
    groups: dict[str, list[Interval]] = {}
    for (own, change), effect in effects.items():
        if own == target:
            what = change.name if change.card == JOKER else "card"
            groups.setdefault(f"{change.verb.title()} a {what}", []).append(effect.shown_in(unit))
    return {"Target": unit.heading(target)} | {
        heading: " to ".join(dict.fromkeys(unit.text(end(group)) for end in (min, max)))
        for heading, group in groups.items()
    }


def _chart(units: dict[Target, Unit], effects: _Effects) -> "Figure":
    """Two heat maps for each target, for pulling and for adding. Maps in the same unit share a
    scale of colour."""
    figure, panels = figures.panels(2 * len(units), height=1.15)
    cells = {(t, v): np.full((4, 13), np.nan) for t in units for v in ("pull", "add")}
    for (target, change), effect in effects.items():
        if change.card != JOKER:
            value = effect.shown_in(units[target]).value
            scale = 1000 if units[target] is Unit.POOLS else 1
            cells[target, change.verb][change.card.suit, change.card.rank] = scale * value
    for axes, ((target, verb), values) in zip(panels, cells.items(), strict=True):
        pools = units[target] is Unit.POOLS
        alike = [grid for (t, _), grid in cells.items() if units[t] is units[target]]
        _heat(axes, values, float(np.nanmax(np.abs(alike))), pools)
        unit = "thousandths of a Pool" if pools else "points"
        axes.set_title(f"{target.label}: {verb} ({unit})", fontsize="small")
    figure.supxlabel("Blue is easier, and red harder", fontsize="medium")
    return figure


def _heat(axes: "Axes", values: Floats, most: float, pools: bool) -> None:
    """Draw `values`, which is suits × ranks, with the deepest colours at ± `most`.

    Red is always harder, which is more if the values are in `pools`, and otherwise less.
    """
    colours = "RdBu_r" if pools else "RdBu"
    axes.pcolormesh(values, cmap=colours, vmin=-most, vmax=most)
    axes.vlines(range(1, 13), 0, 4, color="white", linewidth=0.6)
    for rank, column in enumerate(values.T):
        # Where the suits agree, one figure stands for all four.
        for place, value in [(1.5, column[0])] if np.ptp(column) == 0 else enumerate(column):
            text = f"{value:+z.{0 if pools else 1}f}".replace("-", "−")
            colour = "white" if abs(value) > 0.6 * most else figures.INK
            if not np.isnan(value):
                axes.text(
                    rank + 0.5, place + 0.5, text, ha="center", va="center", size=5.5, c=colour
                )
    axes.set_xticks(np.arange(13) + 0.5, [rank.replace("T", "10") for rank in RANKS])
    axes.set_yticks(np.arange(4) + 0.5, list(SUIT_SYMBOLS))
    axes.tick_params(length=0, labelsize="small")
    axes.spines[:].set_visible(False)
    axes.grid(visible=False)
