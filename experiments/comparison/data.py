"""The rows of each CSV file. docs/experiment-output.md describes their columns."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, count, repeat

from stackpool.experiments.comparison.scores import Difference, Entry, Score
from stackpool.experiments.intervals import Interval
from stackpool.experiments.runner.report import Row
from stackpool.experiments.runner.results import Results
from stackpool.solver.cards import spell


def _names(entry: Entry) -> dict[str, object]:
    return dict(zip(("deck", "target", "strategy"), entry.key, strict=True))


def _spread(name: str, interval: Interval) -> dict[str, float]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), interval, strict=True))


def summary(scores: Iterable[Score]) -> Iterator[Row]:
    for score in scores:
        yield {
            **_names(score.entry),
            "games": score.entry.games,
            "wins": score.wins,
            **dict(zip(("win", "low", "high"), score.win, strict=True)),
            "pools": score.pools.value,
            "exact_share": score.exact_share,
            **_spread("pools", score.pools),
            **_spread("crystals", score.crystals),
            "optimum": score.optimum.win,
            "optimum_basis": score.optimum.basis,
            "graded_games": score.entry.graded,
            **_spread("regret", score.regret),
            "regret_basis": score.regret_basis,
            "regret_tighter": score.tighter,
            **_spread("pools_regret", score.pools_regret),
        }


def by_pool(scores: Iterable[Score]) -> Iterator[Row]:
    for score in scores:
        graded = score.entry.graded
        for pool, sums in enumerate([(0, 0, 0, 0), *score.by_pool.T.tolist()]):
            regret, pools_regret, decisions, solved = sums
            yield {
                **_names(score.entry),
                "pool": pool,
                "wins": score.endings[pool, 1],
                **_spread("won_by", score.won_by(pool)),
                "decisions": int(decisions),
                "exact_decisions": int(solved),
                "regret": regret / graded if solved else math.nan,
                "pools_regret": pools_regret / graded if solved else math.nan,
            }


def paired(differences: Iterable[Difference]) -> Iterator[Row]:
    for difference in differences:
        yield {
            **_names(difference.first),
            "other": difference.second.strategy.label,
            "games": difference.games,
            "only_strategy": difference.only_first,
            "only_other": difference.only_second,
            **_spread("win_difference", difference.win),
            **_spread("pools_difference", difference.pools),
        }


def mistakes(scores: Iterable[Score]) -> Iterator[Row]:
    for score in scores:
        for mistake in score.mistakes:
            yield {
                **_names(score.entry),
                "game": mistake.game,
                "pool": mistake.pool,
                "regret": mistake.regret,
                "pools_regret": mistake.pools_regret,
                "played": spell(mistake.played),
                "best": spell(mistake.best),
                "command": mistake.command,
            }


def games(entries: Iterable[Entry], results: Results) -> Iterator[Row]:
    for entry in entries:
        names, numbers = _names(entry), count()
        for shard in results.shards(entry.key, "outcomes", "regrets"):
            regrets = chain(shard["regrets"].T.tolist(), repeat((None, None)))
            for outcome, (regret, delay) in zip(shard["outcomes"].tolist(), regrets, strict=False):
                played = {"game": next(numbers), "won": outcome & 1, "pools": outcome >> 1}
                yield {**names, **played, "regret": regret, "pools_regret": delay}
