"""The rows of a comparison's CSV files. docs/experiment-output.md describes their columns.

Each function is named after its file. They yield rows one at a time, since games.csv and
decisions.csv may be larger than memory.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, repeat

import numpy as np

from stackpool.experiments.comparison.scores import Cell, Difference, Score
from stackpool.experiments.names import NamedStrategy
from stackpool.experiments.runner.fields import NamedDeck
from stackpool.experiments.runner.report import Row
from stackpool.experiments.runner.results import Results
from stackpool.solver.cards import CARDS
from stackpool.solver.position import PASS
from stackpool.solver.recorded.table import deck_columns, played_text
from stackpool.solver.rules import RULE_NAMES, STACK_SIZE


def _names(cell: Cell) -> dict[str, object]:
    """The columns that begin every row, and say which cell it is about."""
    return dict(zip(("deck", "target", "strategy"), cell.key, strict=True))


def summary(scores: Iterable[Score]) -> Iterator[Row]:
    for score in scores:
        yield {
            **_names(score.cell),
            "games": score.cell.games,
            "wins": score.wins,
            **dict(zip(("win", "low", "high"), score.win, strict=True)),
            "pools": score.pools.value,
            "exact_share": score.exact_share,
            **score.pools.columns("pools"),
            **score.crystals(score.win).columns("crystals"),
            "optimum": score.optimum.win,
            "optimum_basis": score.optimum.basis,
            "graded_games": score.cell.graded,
            **score.regret.columns("regret"),
            "regret_basis": score.regret_basis,
            "regret_tighter": score.tighter,
            **score.pools_regret.columns("pools_regret"),
            "pools_regret_basis": score.pools_regret_basis,
            **score.chance.columns("chance"),
            **score.mean_pools.columns("mean_pools"),
        }


def by_pool(scores: Iterable[Score]) -> Iterator[Row]:
    for score in scores:
        graded, forecast = score.graded_deals, score.pools_regret_basis == "forecast"
        # Pool 0 is the opening Stack, which may win but needs no decision.
        for pool, sums in enumerate([(0, 0, 0, 0), *np.transpose(score.by_pool).tolist()]):
            regret, pools_regret, decisions, solved = sums
            yield {
                **_names(score.cell),
                "pool": pool,
                "wins": score.endings[pool, 1],
                **score.won_by(pool).columns("won_by"),
                "decisions": int(decisions),
                "exact_decisions": int(solved),
                "regret": regret / graded if solved else math.nan,
                "pools_regret": pools_regret / graded
                if solved or (forecast and decisions)
                else math.nan,
            }


def paired(differences: Iterable[Difference]) -> Iterator[Row]:
    for difference in differences:
        yield {
            **_names(difference.first),
            "other": difference.second.strategy.label,
            "games": difference.games,
            "only_strategy": difference.only_first,
            "only_other": difference.only_second,
            **difference.win.columns("win_difference"),
            **difference.pools.columns("pools_difference"),
            **difference.chance.columns("chance_difference"),
            **difference.mean_pools.columns("mean_pools_difference"),
        }


def mistakes(scores: Iterable[Score]) -> Iterator[Row]:
    for score in scores:
        for mistake in score.mistakes:
            yield {
                **_names(score.cell),
                "game": score.cell.game_name(mistake.game),
                "pool": mistake.pool,
                "regret": mistake.regret,
                "pools_regret": mistake.pools_regret,
                "played": played_text(mistake.played),
                "best": played_text(mistake.best),
                "command": mistake.command,
            }


def games(cells: Iterable[Cell], results: Results) -> Iterator[Row]:
    for cell in cells:
        names, numbers = _names(cell), map(cell.game_name, count())
        for shard in results.shards(cell.key, "outcomes", "regrets"):
            # Only the first games are graded, and the rest get empty cells.
            regrets = chain(shard["regrets"].T.tolist(), repeat((None, None)))
            for outcome, (regret, pools_regret) in zip(
                shard["outcomes"].tolist(), regrets, strict=False
            ):
                played = {"game": next(numbers), "won": outcome & 1, "pools": outcome >> 1}
                yield {**names, **played, "regret": regret, "pools_regret": pools_regret}


def decisions(cells: Sequence[Cell], results: Results) -> Iterator[Row]:
    """These rows are also a table of recorded games, so they describe any changed deck."""
    names, decks = list(map(str, CARDS)), deck_columns(cell.deck.deck for cell in cells)

    def swap(move: int, stack: list[str], dealt: list[str]) -> str:
        give, take = divmod(move, len(dealt))
        if give == STACK_SIZE:
            return played_text(PASS)
        return "" if move < 0 else f"{stack[give]} {dealt[take]}"

    for cell in cells:
        for shard in results.shards(cell.key, "decisions"):
            for game, pool, move, *cards, best, win, regret, pools_regret in shard[
                "decisions"
            ].tolist():
                stack, dealt = ([names[card] for card in each if card >= 0] for each in cards)
                yield {
                    **_names(cell),
                    "game": cell.game_name(game),
                    "pool": pool,
                    "stack": " ".join(stack),
                    "pool_cards": " ".join(dealt),
                    "played": swap(move, stack, dealt),
                    "best": swap(best, stack, dealt),
                    "win": win,
                    "regret": regret,
                    "pools_regret": pools_regret,
                    "player": cell.strategy.label,
                    **decks[cell.deck.deck],
                }


def with_rules(rows: Iterable[Row], decks: Sequence[NamedDeck]) -> Iterator[Row]:
    """Each row, followed by a column for each house rule that any of the decks has.

    A row names its deck under "deck". The values are written as in a config.
    """
    used = [rule for rule in RULE_NAMES if any(rule in each.deck.rules.changes for each in decks)]
    cells: dict[object, dict[str, object]] = {}
    for named in decks:
        values = {rule: getattr(named.deck.rules, rule) for rule in used}
        cells[named.name] = {k: str(v).lower() if type(v) is bool else v for k, v in values.items()}
    return ({**row, **cells[row["deck"]]} for row in rows)


def with_parameters(
    rows: Iterable[Row], strategies: Sequence[NamedStrategy], reserved: Sequence[str] = ()
) -> Iterator[Row]:
    """Each row, followed by a column for each parameter in the strategies' labels.

    A row about two strategies gets the second's parameters too, as other_NAME. A name that the row
    has already, or that is `reserved`, becomes parameter_NAME.
    """
    by_label = {strategy.label: strategy.parameters for strategy in strategies}
    keys = dict.fromkeys(key for parameters in by_label.values() for key in parameters)
    for row in rows:
        more = {}
        for column, prefix in (("strategy", ""), ("other", "other_")):
            for key in keys if column in row else ():
                if (name := prefix + key) in row or name in reserved:
                    name = f"parameter_{name}"
                more[name] = by_label.get(str(row[column]), {}).get(key)
        yield {**row, **more}
