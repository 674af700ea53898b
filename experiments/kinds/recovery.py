"""How many games `stackpool fit` needs to recover a habit, and how often it is confidently wrong.

No human data goes into this. Simulated players, whose habits are known, play some games at one
target. Each is then fitted just as a real player would be, and the verdict and the intervals are
held against the truth.

A strategy that is none of the fitted habits is an *outsider*. It stands for a real person, who
matches no model exactly. The right verdict on it is the habit that explains all its games best.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field

from stackpool.experiments import figures, intervals
from stackpool.experiments.names import NamedStrategy
from stackpool.experiments.runner.config import Count, Settings, as_list
from stackpool.experiments.runner.fields import STANDARD_DECK, KnownDeck, Strategies, Targets
from stackpool.experiments.runner.jobs import Arrays, Job, Shard
from stackpool.experiments.runner.report import Block, Chart, Heading, Report, Table, tables_file
from stackpool.experiments.runner.results import Results
from stackpool.solver.batch import Batch, Ints
from stackpool.solver.deck import Deck
from stackpool.solver.errors import InputError
from stackpool.solver.rules import STACK_SIZE
from stackpool.solver.targets import Target
from stackpool.strategies.careless import Slipping
from stackpool.strategies.inference.evidence import HABITS, Evidence, weigh
from stackpool.strategies.inference.verdict import MOSTLY_SLIPS, PlayerFit
from stackpool.strategies.simulator import Strategy, have_won, play, shuffles

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# A habit counts as recovered once this share of players get the right confident verdict. It is the
# power that studies are usually planned for.
_RECOVERED = 0.8
# The simulated players in a shard. It is a judgement, for shards of a few seconds.
_SHARD_PLAYERS = 10

# Spare deals, to replace those that are won at once. Any number works, since more are dealt if
# these run out.
_SPARE_DEALS = 1_000

# The limit is a judgement: it is far beyond what anyone records, and keeps a shard's memory small.
_Games = Annotated[Count, Field(le=2_000)]


class Config(Settings):
    targets: Targets
    strategies: Strategies
    deck: KnownDeck = STANDARD_DECK
    # The numbers of games that a player is fitted on. Each player plays the greatest number once,
    # and is then fitted on their first 5 games, their first 10, and so on.
    games: Annotated[
        list[_Games], BeforeValidator(as_list), AfterValidator(lambda games: sorted(set(games)))
    ] = Field([5, 10, 20, 50, 100])
    players: Count = 50  # For each strategy and target.


def true_parameters(named: NamedStrategy) -> dict[str, Any] | None:
    """The parameters that `fit` should find for a strategy, or None if it is an outsider."""
    habit, given = named.written
    if habit not in HABITS or not set(given) <= {"k", "slip"}:
        return None
    strategy, slip = named.strategy, 0.0
    if isinstance(strategy, Slipping):
        slip, strategy = strategy.rate, strategy.strategy
    if habit == "memory":
        return {"k": vars(strategy)["k"], "slip": slip}
    return {} if habit == "random" else {"slip": slip}


def simulated_evidence(
    strategy: Strategy, deck: Deck, target: Target, games: int, rng: np.random.Generator
) -> Evidence:
    """The evidence in this many games. None is won by its opening Stack, since a record of real
    games has no swap to show for such a one."""
    orders = shuffles(deck.cards, 0, rng)
    while len(orders) < games:
        dealt = shuffles(deck.cards, games + _SPARE_DEALS, rng)
        unwon = dealt[~have_won(deck.goal(target), dealt[:, :STACK_SIZE].copy())]
        if not len(unwon) or not deck.pools:
            raise InputError("no-game", "deck", f"No {target} game on this deck has a swap.")
        orders = np.vstack([orders, unwon])[:games]
    player, decisions = strategy.start(deck, target, games, rng), []

    def watched(batch: Batch) -> Ints:
        decisions.append((batch, moves := np.asarray(player(batch))))
        return moves

    play(watched, deck, target, orders)
    return weigh(decisions, games)


def _holds(interval: Sequence[Any], value: float) -> bool:
    low, high = interval
    return bool(low <= value and (high is None or value <= high))


def _findings(fit: PlayerFit, habit: str, truth: dict[str, Any]) -> dict[str, Any]:
    """What one fit says. "first", "named" and "ruled_out" have a flag for each of `HABITS`."""
    held = {key: _holds(fit.fits[habit].intervals[key], value) for key, value in truth.items()}
    first, *_ = candidates = fit.candidates
    named = {"clear": first, "unexplained": "random"}.get(fit.status)
    if first == "counting" and held.get("k"):
        # A verdict of counting says which long memories would look the same. This player's is one
        # of them, so the verdict is credited to their true habit.
        named = habit if named else None
        candidates = (*candidates, habit)
    return {
        "first": [each == first for each in HABITS],
        "named": [each == named for each in HABITS],
        "ruled_out": [each not in candidates for each in HABITS],
        "alike": fit.status == "alike",
        "slip_held": held.get("slip", False),
        "k_held": held.get("k", False),
    }


def _fit_players(
    deck: Deck, target: Target, named: NamedStrategy, games: Sequence[int], shard: Shard
) -> Arrays:
    """Sum the `_findings` over the shard's players, with a row for each number of games.

    "gains" has each habit's held-out score on all of their games together.
    """
    rng, truth = shard.rng(target, named.label), true_parameters(named) or {}
    evidence = simulated_evidence(named.strategy, deck, target, shard.size * games[-1], rng)
    found = [
        [
            _findings(PlayerFit("", evidence.part(slice(at, at + n))), named.written.name, truth)
            for n in games
        ]
        for at in range(0, len(evidence), games[-1])
    ]
    sums = {key: np.sum([[f[key] for f in fits] for fits in found], axis=0) for key in found[0][0]}
    together = PlayerFit("", evidence).fits
    return sums | {"gains": np.array([together[habit].held_out_gain for habit in HABITS])}


def jobs(config: Config) -> Iterator[Job]:
    for target, named in product(config.targets, config.strategies):
        work = partial(_fit_players, config.deck.deck, target, named, config.games)
        yield Job((target, named.label), work, config.players, _SHARD_PLAYERS)


@dataclass(frozen=True)
class _Tally:
    """How the players of one strategy fared at one target, on one number of games."""

    target: Target
    label: str
    truth: dict[str, Any] | None  # As `true_parameters` gives it.
    habit: str  # The one that should come first.
    games: int
    players: int
    # The rest count players.
    first: int  # The habit came first.
    right: int  # The verdict was confident and true.
    wrong: int  # It was confident and false.
    alike: int
    ruled_out: int  # The habit was ruled out, whatever the verdict.
    held: dict[str, int]  # By parameter: its interval held the truth.

    def row(self) -> dict[str, object]:
        counts = ("games", "players", "first", "right", "wrong", "alike", "ruled_out")
        return {
            "target": str(self.target),
            "strategy": self.label,
            "outsider": self.truth is None,
            "habit": self.habit,
            **{name: getattr(self, name) for name in counts},
            **intervals.proportion(self.right, self.players).columns("recovered"),
            **{f"{key}_held": self.held.get(key) for key in ("slip", "k")},
        }


def _tallies(config: Config, results: Results) -> Iterator[_Tally]:
    for target, named in product(config.targets, config.strategies):
        sums, truth = results.total((target, named.label)), true_parameters(named)
        habit = HABITS[sums["gains"].argmax()] if truth is None else named.written.name
        # "No habit explains these swaps" is filed under random. It is true of many slips too.
        hopeless = bool(truth and truth["slip"] > MOSTLY_SLIPS)
        true = np.array([each == habit or (hopeless and each == "random") for each in HABITS])
        for at, games in enumerate(config.games):
            yield _Tally(
                target,
                named.label,
                truth,
                habit,
                games,
                config.players,
                first=int(sums["first"][at, HABITS.index(habit)]),
                right=int(sums["named"][at, true].sum()),
                wrong=int(sums["named"][at, ~true].sum()),
                alike=int(sums["alike"][at]),
                ruled_out=int(sums["ruled_out"][at, HABITS.index(habit)]),
                held={key: int(sums[f"{key}_held"][at]) for key in truth or ()},
            )


def _games_needed(series: Sequence[_Tally]) -> str:
    """The fewest games from which the habit is recovered. `series` has the fewest games first."""
    recovered = [each.right >= _RECOVERED * each.players for each in series]
    if recovered[-1]:
        return str(next(each.games for at, each in enumerate(series) if all(recovered[at:])))
    return "alike" if 2 * series[-1].alike > series[-1].players else f"over {series[-1].games}"


def _series(tallies: Iterable[_Tally], label: str, target: Target) -> list[_Tally]:
    return [each for each in tallies if (each.label, each.target) == (label, target)]


def _needed_table(config: Config, tallies: Sequence[_Tally]) -> Table:
    rows = [
        {"Player": label}
        | {
            target.label: _games_needed(_series(tallies, label, target))
            for target in config.targets
        }
        for label in dict.fromkeys(each.label for each in tallies)
    ]
    caption = (
        f"The games needed for {_RECOVERED:.0%} of {config.players} players to get the right "
        'confident verdict. "alike": most were told that some habits hardly differ at this target.'
    )
    return Table(rows, caption)


def _out_of(count: int, total: int) -> str:
    return f"{count:,} of {total:,}"


def _errors_table(config: Config, tallies: Sequence[_Tally], caption: str) -> Table:
    rows = []
    for games in config.games:
        those = [each for each in tallies if each.games == games]
        players, wrong = sum(t.players for t in those), sum(t.wrong for t in those)
        rows.append(
            {
                "Games": games,
                "Right habit first": f"{sum(t.first for t in those) / players:.0%}",
                "Confident verdicts that were wrong": _out_of(
                    wrong, wrong + sum(t.right for t in those)
                ),
                "Right habit ruled out": _out_of(sum(t.ruled_out for t in those), players),
            }
        )
    return Table(rows, caption)


def _coverage_table(config: Config, tallies: Sequence[_Tally]) -> Table:
    """A row for each true value of each parameter, and a column for each number of games."""
    pooled: dict[tuple[str, float], list[_Tally]] = {}
    for each in tallies:
        for key, value in (each.truth or {}).items():
            pooled.setdefault((key, value), []).append(each)
    rows = []
    for (key, value), those in sorted(pooled.items()):
        players = sum(each.players for each in those) // len(config.games)
        row = {"Truth": f"{key} = {value:g}", "Players": f"{players:,}"}
        for games in config.games:
            held = sum(each.held[key] for each in those if each.games == games)
            row[f"{games} games"] = f"{held / players:.1%}"
        rows.append(row)
    return Table(rows, "How often the right habit's interval held the true value.")


def _figure(config: Config, tallies: Sequence[_Tally]) -> "Figure":
    labels = list(dict.fromkeys(each.label for each in tallies))
    figure, panels = figures.panels(len(labels), 3, height=1.45, sharex=True, sharey=True)
    for axes, label in zip(panels, labels, strict=True):
        for place, target in enumerate(config.targets):
            shares = [each.right / each.players for each in _series(tallies, label, target)]
            axes.plot(config.games, shares, label=target.label, **figures.line_style(place))
        axes.axhline(_RECOVERED, color=figures.FAINT, linestyle="--", zorder=1)
        axes.set(title=label, xscale="log", ylim=(-0.06, 1.06), yticks=[0, 0.5, 1])
        axes.set_xticks(config.games, map(str, config.games))
        axes.minorticks_off()
        figures.percent_axis(axes.yaxis)
    for axes in panels[-3:]:
        axes.set_xlabel("Games recorded")
    figure.supylabel("Simulated players with the right confident verdict", fontsize="medium")
    figures.legend_below(figure)
    return figure


def _errors_in_words(tallies: Sequence[_Tally]) -> str:
    wrong = sum(each.wrong for each in tallies)
    text = f"{_out_of(wrong, wrong + sum(each.right for each in tallies))} confident verdicts were"
    if not wrong:
        return f"{text} wrong."
    worst = max(tallies, key=lambda each: each.wrong)
    return (
        f"{text} wrong. The worst case was {worst.label} on {worst.games} games for "
        f"{worst.target.phrase}, where {_out_of(worst.wrong, worst.players)} players got one."
    )


def report(config: Config, results: Results) -> Report:
    tallies = list(_tallies(config, results))
    modelled = [each for each in tallies if each.truth is not None]
    outsiders = [each for each in tallies if each.truth is None]
    blocks: list[Block] = [
        "Every player here is simulated, and no human data ships with Stackpool. This shows what "
        "stackpool fit can find if people play as its habits do. It does not show that they do. A "
        "verdict is confident if it names one habit, or says that none does much better than "
        "chance. A verdict of counting also says which long memories would look the same, so it is "
        "taken to be right for a player whose memory is one of those."
    ]
    if modelled:
        blocks += [
            _needed_table(config, modelled),
            Chart("recovery", _figure(config, modelled), f"The dashes mark {_RECOVERED:.0%}."),
            Heading("Wrong verdicts"),
            _errors_in_words(modelled),
            _errors_table(config, modelled, "Players who have one of the habits."),
        ]
    if any(each.truth for each in modelled):
        blocks += [Heading("Intervals"), _coverage_table(config, modelled)]
    if outsiders:
        blocks += [
            Heading("Players who have none of the habits"),
            "The right habit for such a player is taken to be the one that best explains all the "
            f"games of all the players like them. {_errors_in_words(outsiders)}",
            _errors_table(config, outsiders, "Players who have none of the habits."),
        ]
    rows = [each.row() for each in tallies]
    title = "How many games recover a habit?"
    return Report(title, blocks, {"summary.csv": rows}, tables_file(blocks))
