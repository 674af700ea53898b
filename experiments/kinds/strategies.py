"""The default kind: strategies against each other and against the best play, on the same deals.

There is a job for each cell of the grid, which is each combination of deck, target and strategy.
Each recorded player has a cell too, wherever they have games. There is another job for the best
play's chance on each deck and target. This module declares the keys and lists the jobs, and
comparison/ does the work. docs/experiments.md explains the keys.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import product
from typing import Annotated

from pydantic import BeforeValidator, StrictBool

from stackpool.experiments.comparison import data, page
from stackpool.experiments.comparison.grading import SHARD_GAMES, Match, optimum, optimum_job
from stackpool.experiments.comparison.players import (
    RecordedGames,
    RecordedPlayer,
    Replay,
    Roster,
    opening_job,
)
from stackpool.experiments.comparison.rule_charts import rule_charts
from stackpool.experiments.comparison.scores import Cell, add_up, compare
from stackpool.experiments.names import NamedStrategy
from stackpool.experiments.runner.config import Count, Keys, Settings, Whole, as_list
from stackpool.experiments.runner.fields import STANDARD_DECK, Decks, NamedDeck, Strategies, Targets
from stackpool.experiments.runner.jobs import Job, Shard
from stackpool.experiments.runner.report import Block, Heading, Report, Row
from stackpool.experiments.runner.results import Results
from stackpool.solver.errors import InputError, quote, unknown_name
from stackpool.solver.recorded.rows import COLUMNS
from stackpool.solver.targets import Target, is_easy
from stackpool.strategies.methods import look_up_method

# The games that are graded by default, where grading may mean a long search. It is a judgement.
SEARCHED_GAMES = 1_000
# Two games, which each strategy plays before the work starts.
_REHEARSAL = Shard(seed=0, start=0, size=2)


class Size(Keys):
    """One [[sizes]] table: other numbers of games for part of the grid."""

    targets: Targets = tuple(Target)
    strategies: Annotated[tuple[str, ...], BeforeValidator(as_list)] = ()
    games: Count | None = None
    graded: Whole | None = None

    def covers(self, target: Target, strategy: NamedStrategy) -> bool:
        """Whether it applies to this cell. If it lists no strategies, it applies to all."""
        named = {strategy.written.name, strategy.name, strategy.label} & {*self.strategies}
        return target in self.targets and bool(named or not self.strategies)


class Config(Settings):
    decks: Decks = (STANDARD_DECK,)
    targets: Targets
    strategies: Strategies
    players: RecordedGames | None = None
    games: Count = 100_000
    graded: Whole | None = None
    sizes: tuple[Size, ...] = ()
    per_game: StrictBool = False
    per_decision: StrictBool = False

    @cached_property
    def roster(self) -> Roster | None:
        return Roster.of(self.players, self.decks, self.targets) if self.players else None


def _cells(config: Config) -> Iterator[Cell]:
    """Every cell, by deck and then target. Recorded players follow the strategies."""
    known = dict.fromkeys(n for each in config.strategies for n in (each.name, each.label))
    may_be_sized = known | dict.fromkeys(each.written.name for each in config.strategies)
    for name in (name for size in config.sizes for name in size.strategies):
        if name not in may_be_sized:
            raise unknown_name("sizes", "strategy in sizes", name, may_be_sized)
    players = config.roster.players if config.roster else {}
    for deck, target in product(config.decks, config.targets):
        yield from (_sized(config, deck, target, strategy) for strategy in config.strategies)
        for player in players.get((deck, target), ()):
            if player.label in known:
                message = f"{quote(player.label)} is a player's label. Give the strategy another."
                raise InputError("bad-value", "strategies", message)
            yield Cell(deck, target, player, len(player.games), len(player.games))


def _sized(config: Config, deck: NamedDeck, target: Target, strategy: NamedStrategy) -> Cell:
    """A strategy's cell, with its numbers of games. A later `Size` overrules an earlier."""
    games, graded = config.games, config.graded
    for size in config.sizes:
        if size.covers(target, strategy):
            games, graded = size.games or games, graded if size.graded is None else size.graded
    if graded is None:
        graded = games if is_easy(target) or look_up_method(deck.deck, target) else SEARCHED_GAMES
    return Cell(deck, target, strategy, games, min(games, graded))


def _prepare(match: Match) -> None:
    """Solve and compile once for all the workers, and find a strategy's errors before they
    start."""
    if match.graded and (method := look_up_method(match.deck, match.target)):
        method.prepare(match.deck, match.target)
    match(_REHEARSAL)


def jobs(config: Config) -> Iterator[Job]:
    yield from (optimum_job(*pair) for pair in product(config.decks, config.targets))
    yield from (opening_job(*pair) for pair in (config.roster.players if config.roster else ()))
    extras = config.per_game, config.per_decision
    for cell in _cells(config):
        deck, who = cell.deck.deck, cell.strategy
        if isinstance(who, RecordedPlayer):
            yield Job(cell.key, Replay(deck, who.games, *extras), cell.games, SHARD_GAMES)
        else:
            match = Match(deck, cell.target, who.strategy, cell.graded, *extras)
            yield Job(cell.key, match, cell.games, SHARD_GAMES, partial(_prepare, match))


def report(config: Config, results: Results) -> Report:
    cells = list(_cells(config))
    optima = {d: {t: optimum(d, t, results) for t in config.targets} for d in config.decks}
    scores = [add_up(cell, optima[cell.deck][cell.target], results) for cell in cells]
    notes = [*page.training_notes(cells), *(config.roster.notes() if config.roster else ())]
    notes += page.luck_notes(scores)
    blocks: list[Block] = [page.overview(scores, notes)]
    if by_rule := list(rule_charts(optima, scores)):
        blocks += [Heading("House rules"), *by_rule]
    differences, tables = [], {}
    for number, deck in enumerate(config.decks, 1):
        grid = {
            target: [s for s in scores if (s.cell.deck, s.cell.target) == (deck, target)]
            for target in config.targets
        }
        pairs = [p for row in grid.values() for p in compare(row, results)]
        prefix, suffix = (
            (f"{deck.name}: ", f"-deck-{number}") if len(config.decks) > 1 else ("", "")
        )
        blocks += page.deck_blocks(grid, pairs, prefix, suffix)
        tables[f"tables{suffix}.md"] = page.markdown(grid)
        differences += pairs
    files: dict[str, Iterable[Row]] = {
        "summary.csv": data.summary(scores),
        "by-pool.csv": data.by_pool(scores),
    }
    if differences:
        files["paired.csv"] = data.paired(differences)
    if any(score.mistakes for score in scores):
        files["mistakes.csv"] = data.mistakes(scores)
    if config.per_game:
        files["games.csv"] = data.games(cells, results)
    if config.per_decision:
        files["decisions.csv"] = data.decisions(cells, results)
    files = {
        name: data.with_parameters(
            data.with_rules(rows, config.decks),
            config.strategies,
            # A parameter such as `count` must not be read back as part of the games' deck.
            reserved=COLUMNS if name == "decisions.csv" else (),
        )
        for name, rows in files.items()
    }
    return Report("Strategies compared", blocks, files, tables)
