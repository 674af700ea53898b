"""What each house rule does to the targets, and which rules make a ladder that gets harder.

Two players are measured: the best one, and a careless one. The *worth of skill* is the gap between
their chances. A *step* is the fall in a player's chance from one difficulty to the next. Rules
*work* if the intervals show every step, for both players, to be at least `harder_by` points.

The study looks for the smallest change that works. It tries each variant that the config lists, and
each limit on the Pools, with all difficulties alike. It then lets the limit differ by difficulty,
which is still a change of one rule, and picks the limits that keep the most Pools in the game.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from pydantic import Field

from stackpool.experiments import figures
from stackpool.experiments.intervals import Interval
from stackpool.experiments.play_styles import OPTIMAL, parse_style
from stackpool.experiments.runner.config import Count, Settings
from stackpool.experiments.runner.fields import Decks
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
from stackpool.solver.chance import Chance
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.targets import Target
from stackpool.solver.wording import listed, percent
from stackpool.strategies.variants import estimating_player

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_WRITTEN = "As written"
_LIMITS = range(1, STANDARD.pools + 1)  # The last of these is no limit at all.
_WIDEST_STEP = 14  # In points. Seven wider steps would hardly fit between 100% and 0%.
_HARD_TARGETS = tuple(target for target in Target if target >= Target.FOUR_OF_A_KIND)


class Config(Settings):
    variants: Decks  # Each is a deck with house rules.
    harder_by: Annotated[float, Field(gt=0, le=_WIDEST_STEP)] = 2  # In points.
    games: Count = 100_000  # For each chance that is not solved. It sets an estimate's effort too.


class Players(NamedTuple):
    """The two players' chances at one target."""

    best: Chance
    careless: Chance


Ladder = Sequence[Players]  # The chances under one set of rules, at each difficulty in order.


def least_step(easier: Players, harder: Players) -> float:
    """The step that the intervals show for both players. It is negative if either may be a rise."""
    return min(above.low - below.high for above, below in zip(easier, harder, strict=True))


def longest_limits(by_limit: dict[int, Ladder], step: float) -> list[int] | None:
    """The limit for each difficulty that works and keeps the most Pools in all.

    `by_limit` has the chances under each limit. Returns None if no limits make every step at least
    `step`. It keeps the best limits so far for each limit of the difficulty at hand, which is all
    that the next step depends on (dynamic programming).
    """
    best = {limit: [limit] for limit in by_limit}
    for easier, harder in pairwise(range(len(Target))):
        extended = {}
        for limit, ladder in by_limit.items():
            fitting = [
                limits
                for last, limits in best.items()
                if least_step(by_limit[last][easier], ladder[harder]) >= step
            ]
            if fitting:
                extended[limit] = [*max(fitting, key=sum), limit]
        best = extended
    return max(best.values(), key=sum, default=None)


def widest_step(by_limit: dict[int, Ladder]) -> float | None:
    """The largest step, to a tenth of a point, for which some limits work."""
    steps = (tenths / 1000 for tenths in range(10 * _WIDEST_STEP, -1, -1))
    return next((step for step in steps if longest_limits(by_limit, step)), None)


def _decks(config: Config) -> dict[str, Deck]:
    """Every game to measure, by name: the written rules, the variants, and then the limits."""
    variants = {variant.name: variant.deck for variant in config.variants}
    limits = {_limit_name(limit): STANDARD.under(max_pools=limit) for limit in _LIMITS[:-1]}
    return {_WRITTEN: STANDARD} | variants | limits


def _limit_name(limit: int) -> str:
    if limit == _LIMITS[-1]:
        return _WRITTEN
    return STANDARD.under(max_pools=limit).rules.words[0].replace("at most", "At most")


def _measure(config: Config, deck: Deck, target: Target, _: Shard) -> dict[str, list[Any]]:
    """Each field of a `Chance`, for the best play and then for the careless player."""
    # The standard deck's odds are shipped, and the study should show the same figures as `odds`.
    best = (
        OPTIMAL.opening(deck, target)
        if deck.is_standard
        else OPTIMAL.chance(deck, target, config.games, config.seed)
    )
    careless = parse_style("careless").chance(deck, target, config.games, config.seed)
    chances = best.to_dict(), careless.to_dict()
    return {field: [chance[field] for chance in chances] for field in chances[0]}


def jobs(config: Config) -> Iterator[Job]:
    for name, deck in _decks(config).items():
        for target in Target:
            yield Job((name, target), partial(_measure, config, deck, target))


def _ladder(results: Results, name: str) -> Ladder:
    def players(target: Target) -> Players:
        found = results.joined((name, target))
        return Players(*(Chance(**{f: found[f][who].item() for f in found}) for who in range(2)))

    return [players(target) for target in Target]


def _summary_rows(name: str, deck: Deck, ladder: Ladder) -> Iterator[Row]:
    for target, (best, careless) in zip(Target, ladder, strict=True):
        yield {
            "rules": name,
            "target": str(target),
            **{f"best_{field}": value for field, value in best.to_dict().items()},
            "best_rests_on": estimating_player(deck) if best.basis == "estimated" else "",
            **{f"careless_{field}": value for field, value in careless.to_dict().items()},
            **Interval.of(best).minus(Interval.of(careless)).columns("skill"),
        }


def _shown(chance: Chance) -> str:
    """A chance for a table, marked with † if it is estimated."""
    text = percent(chance.win, certain=chance.basis == "exact", digits=1)
    return f"{text}†" if chance.basis == "estimated" else text


def _effects(ladders: dict[str, Ladder]) -> list[Block]:
    """A table each for the best play, careless play, the worth of skill, and the Pools."""
    cells: dict[str, Callable[[Players], str]] = {
        "The best play's chance. A figure with † is estimated.": lambda p: _shown(p.best),
        "The careless player's chance, all estimated.": lambda p: _shown(p.careless).rstrip("†"),
        "The worth of skill, in points.": lambda p: f"{100 * (p.best.win - p.careless.win):z.1f}",
        "The best play's mean Pools.": lambda p: f"{p.best.pools:.1f}",
    }
    return [
        Table(
            [
                {"Rules": name} | {str(n): cell(players) for n, players in enumerate(ladder, 1)}
                for name, ladder in ladders.items()
            ],
            f"{caption} The columns are difficulties.",
        )
        for caption, cell in cells.items()
    ]


def _worst_step(name: str, ladder: Ladder) -> Row:
    steps = [least_step(easier, harder) for easier, harder in pairwise(ladder)]
    worst = steps.index(min(steps))
    return {"rules": name, "from_difficulty": worst + 1, "least_step": steps[worst]}


def _recommendation(config: Config, ladders: dict[str, Ladder]) -> tuple[list[Block], list[Row]]:
    """The blocks on limits that differ by difficulty, and the rows of ladder.csv."""
    by_limit = {limit: ladders[_limit_name(limit)] for limit in _LIMITS}
    widest = widest_step(by_limit)
    at_best = "No limits show every difficulty to be harder than the last."
    if widest is not None:
        at_best = f"At best, limits show every step to be {100 * widest:.1f} points or more."
    if (limits := longest_limits(by_limit, config.harder_by / 100)) is None:
        return [f"A limit on the Pools for each difficulty does not do it. {at_best}"], []
    ladder = [by_limit[limit][place] for place, limit in enumerate(limits)]
    steps = [None, *(least_step(easier, harder) for easier, harder in pairwise(ladder))]
    rows: list[Row] = []
    shown: list[Row] = []
    for target, limit, (best, careless), step in zip(Target, limits, ladder, steps, strict=True):
        rows.append(
            {"target": str(target), "max_pools": limit, "best": best.win}
            | {"careless": careless.win, "least_step": "" if step is None else step}
        )
        shown.append(
            {
                "Target": f"{target.value} {target.label}",
                "Most Pools": "no limit" if limit == _LIMITS[-1] else limit,
                "Best play": _shown(best),
                "Careless": _shown(careless).rstrip("†"),
                "Step of at least": "" if step is None else f"{100 * step:.1f}",
            }
        )
    return [
        "A limit on the Pools for each difficulty does it. Of the limits that do, these keep"
        f" the most Pools in all. {at_best}",
        Table(
            shown,
            "A step is in points, and is the lesser of the two players'. A figure with † is"
            " estimated, as are all the careless player's.",
        ),
        Chart("ladder", _ladder_figure(ladders[_WRITTEN], ladder, limits)),
    ], rows


def report(config: Config, results: Results) -> Report:
    decks = _decks(config)
    ladders = {name: _ladder(results, name) for name in decks}
    worst = [_worst_step(name, ladder) for name, ladder in ladders.items()]
    working = [
        name
        for name, ladder in ladders.items()
        if all(least_step(*pair) >= config.harder_by / 100 for pair in pairwise(ladder))
    ]
    recommended, ladder_rows = _recommendation(config, ladders)
    variants = {name: ladders[name] for name in (_WRITTEN, *(v.name for v in config.variants))}
    blocks: list[Block] = [
        Heading("A ladder that gets harder"),
        f"Each difficulty must be at least {config.harder_by:g} points harder than the last, by the"
        " intervals, both for the best play and for a careless player. Of the"
        f" {len(ladders)} sets of rules below, each the same for all difficulties, "
        + (f"that holds for {listed(working)}." if working else "that holds for none."),
        *recommended,
        Heading("Each rule's effect"),
        Chart("effects", _effects_figure(variants), "A bar's length is the worth of skill."),
        *_effects(ladders),
    ]
    summary = [row for name in decks for row in _summary_rows(name, decks[name], ladders[name])]
    data = {"summary.csv": summary, "steps.csv": worst, "ladder.csv": ladder_rows}
    return Report("House rules", blocks, data, tables_file(blocks))


def _ladder_figure(written: Ladder, limited: Ladder, limits: list[int]) -> "Figure":
    """Both players' chances at each difficulty, before and after the limits."""
    figure, panels = figures.panels(2, sharey=True)
    for axes, ladder in zip(panels, (written, limited), strict=True):
        for place, label in enumerate(("Best play", "Careless")):
            wins = [players[place].win for players in ladder]
            axes.plot(list(Target), wins, label=label, **figures.line_style(place))
        axes.set(xticks=list(Target), ylim=(0, 1.03))
        figures.percent_axis(axes.yaxis)
    panels[0].set(title=_WRITTEN, xlabel="Difficulty", ylabel="Chance of success")
    panels[1].set(title="With a limit for each difficulty", xlabel="Difficulty (most Pools)")
    labels = [f"{target.value}\n({limit})" for target, limit in zip(Target, limits, strict=True)]
    panels[1].set_xticklabels(labels)
    figures.legend_below(figure)
    return figure


def _effects_figure(ladders: dict[str, Ladder]) -> "Figure":
    """For each hard target and each variant, a bar from the careless chance to the best."""
    figure, panels = figures.panels(3, 3, height=1.2 + 0.24 * len(ladders), sharey=True)
    for axes, target in zip(panels, _HARD_TARGETS, strict=True):
        chances = [ladder[target - 1] for ladder in ladders.values()]
        best, careless = ([players[place].win for players in chances] for place in range(2))
        axes.hlines(list(ladders), careless, best, color=figures.FAINT, linewidth=2)
        for place, (label, wins) in enumerate({"Best play": best, "Careless": careless}.items()):
            style = figures.line_style(place)
            axes.scatter(
                wins,
                list(ladders),
                18,
                style["color"],
                marker=style["marker"],
                label=label,
                zorder=3,
            )
            axes.axvline(wins[0], color=figures.COLOURS[place], linewidth=0.6, linestyle=":")
        title = f"{target.value} {target.label}"
        axes.set(title=title, xlim=(0, 1.04), xticks=[0, 0.5, 1], xlabel="Chance of success")
        figures.percent_axis(axes.xaxis)
    panels[0].invert_yaxis()
    figures.legend_below(figure)
    return figure
