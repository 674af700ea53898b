"""The `coverage` kind: how good the estimates are, when forced onto cases that can be solved.

It asks three things. Do the intervals hold the true chance, and is the advice the best swap? How
far out are the forecasts that grade the straight and the flush in Pools? And does any simpler
strategy beat `optimal` on an odd deck?
"""

from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np

from stackpool.experiments.names import make_strategy
from stackpool.experiments.runner.config import Count, Settings
from stackpool.experiments.runner.jobs import Job, Shard
from stackpool.experiments.runner.report import Report, Row, Table, tables_file
from stackpool.experiments.runner.results import Results
from stackpool.experiments.sampling import DECK_KINDS, VARIANT_KINDS, counting_batches, odd_deck
from stackpool.experiments.solved_cases import SHORT_STRAIGHT_FLUSH, solved_deck, solved_position
from stackpool.solver.batch import Batch, Floats
from stackpool.solver.deck import STANDARD
from stackpool.solver.methods import Effort
from stackpool.solver.reach import why_impossible
from stackpool.solver.rules import MOVES
from stackpool.solver.targets import Target
from stackpool.strategies.advisor.hints import rank_swaps, swap_chances
from stackpool.strategies.estimates import Estimates
from stackpool.strategies.estimates.openings import estimate_opening
from stackpool.strategies.estimates.rollouts import Rollouts
from stackpool.strategies.learned import shipped_forecaster
from stackpool.strategies.methods import appraise, look_up_method
from stackpool.strategies.simulator import play_out

_EFFORTS: tuple[Effort, ...] = ("normal", "quick")
_CHECKED_IN_POOLS = (Target.STRAIGHT, Target.FLUSH, Target.FULL_HOUSE)
_TRUTH_ROLLOUTS = 200  # From each swap, where no table gives its Pools.
_DECK_KINDS_FOR_HINTS = (*DECK_KINDS, *VARIANT_KINDS)
# No fresh shuffle is solved for a target that these two rules change.
_UNSOLVED_VARIANTS = ("or better", "wraparound")
_DECK_KINDS_FOR_ODDS = (
    *DECK_KINDS,
    SHORT_STRAIGHT_FLUSH,
    *(kind for kind in VARIANT_KINDS if kind not in _UNSOLVED_VARIANTS),
)
_PLAYERS: tuple[tuple[str, dict[str, bool]], ...] = (
    ("optimal", {}),
    ("learned", {}),
    ("counting", {}),
    ("sheet", {"standard": True}),
)
_CLOSE = 0.3  # A swap is close if it is under this many Pools behind the best one.
_ROUGH = 0.15  # The `odds` that rivals are held to get this share of the usual work.
_POOLS_CAPTION = (
    f"Errors in the Pools that a swap costs. A close swap costs under {_CLOSE} Pools. Coverage here"
    " checks one end only: it is how often the chance was not below its interval."
)


class Config(Settings):
    positions: Count = 100  # The hints for each kind of deck,
    decks: Count = 10  # and the fresh shuffles.
    races: Count = 100  # The positions for each target whose Pools are checked.
    rival_decks: Count = 40  # The decks on which other strategies play against `optimal`,
    games: Count = 3_000  # and the games of each strategy on each.


def judge(batch: Batch, truth: Floats, effort: Effort) -> list[float]:
    """Estimate one position, whose moves have the chances in `truth`.

    Returns the swaps estimated, those whose interval held, the worst miss of an interval, the
    chance that the advised swap gives up, and the width of its interval.
    """
    position = batch.position(0)
    swaps = rank_swaps(swap_chances(position, Estimates().chances(batch, effort)))
    true = {swap: truth[position.move(swap.swap)] for swap in swaps}
    misses = [max(s.low - true[s], true[s] - s.high, 0) for s in swaps if s.basis != "exact"]
    first = swaps[0]
    held = misses.count(0)
    return [len(misses), held, max(misses), truth.max() - true[first], first.high - first.low]


def _hints(kind: str, shard: Shard) -> dict[str, list[list[float]]]:
    rng = shard.rng("hints", kind)
    cases = [solved_position(kind, rng) for _ in range(shard.size)]
    return {effort: [judge(*case, effort) for case in cases] for effort in _EFFORTS}


def _odds(kind: str, shard: Shard) -> dict[str, list[list[float]]]:
    """As `judge`, for one fresh shuffle. The estimate's error stands in for the loss."""
    deck, target, solved = solved_deck(kind, shard.rng("odds", kind))
    found = Estimates().opening(deck, target)
    miss = max(found.low - solved.win, solved.win - found.high, 0)
    return {"odds": [[1, miss == 0, miss, abs(found.win - solved.win), found.high - found.low]]}


def _errors_in_pools(target: Target, shard: Shard) -> dict[str, Floats]:
    """For each swap: the error in the Pools that it is said to cost, whether its chance is at or
    above its interval's lower end, and the Pools that it truly costs.

    The truth is the table's if there is one, and else the mean of many games on shared deals.
    """
    rng, rows = shard.rng("races", target), []
    for _ in range(shard.size):
        pulled = [
            STANDARD.cards[card] for card in rng.permutation(STANDARD.size)[: rng.integers(6)]
        ]
        batches = counting_batches(STANDARD.changed(remove=pulled), target, 1, rng, slip=0.2)
        if not (batches := [batch for batch in batches if batch.pools_left > 2]):
            continue
        one = batches[rng.integers(len(batches))]
        forecast = Estimates().values(one)
        if not forecast.fail.min():
            continue  # The position has a winning swap.
        moves = np.array([forecast.fail.argmin(), *rng.integers(MOVES, size=3)])
        if look_up_method(one.deck, target):
            fail, pools = np.array(appraise(one)[:2])[:, 0, moves]
        else:
            rollouts = Rollouts(shipped_forecaster(one.goal), rng, lambda work: None)
            waiting = one.rows(np.zeros(len(moves) * _TRUTH_ROLLOUTS, int))
            seeds = np.tile(rollouts.seeds(_TRUTH_ROLLOUTS), len(moves))
            played = rollouts.play(waiting.after(moves.repeat(_TRUTH_ROLLOUTS)), seeds)
            fail, pools = played[:2].reshape(2, len(moves), -1).mean(axis=2)
        errors, chances = forecast.pools[0, moves] - pools, Estimates().chances(one, "normal")
        held = [chances[move].low <= 1 - lost for move, lost in zip(moves, fail, strict=True)]
        rows += np.column_stack([errors - errors[0], held, pools - pools[0]])[1:].tolist()
    return {"swaps": np.reshape(rows, (-1, 3))}


def _rivals(games: int, shard: Shard) -> dict[str, Floats]:
    """By target that has no table, and rival: its lead over `optimal` and over the top of a rough
    `odds`, in standard errors."""
    rng, rows = shard.rng("rivals"), []
    deck = odd_deck(DECK_KINDS[shard.start % len(DECK_KINDS)], rng)
    for target in Target:
        if look_up_method(deck, target) or why_impossible(deck, target):
            continue
        seed = int(rng.integers(1 << 62))
        top = estimate_opening(deck, target, _ROUGH, seed).high
        best, *rivals = (
            play_out(make_strategy(*named), deck, target, games, seed).won for named in _PLAYERS
        )
        for won in rivals:
            lead, apart = int(won.sum()) - int(best.sum()), np.count_nonzero(won != best)
            over = (won.mean() - top) * games / np.sqrt(games * top * (1 - top) + 1)
            rows.append([lead / np.sqrt(apart + 1), over])
    return {"leads": np.reshape(rows, (-1, 2))}


def jobs(config: Config) -> Iterator[Job]:
    yield from (
        Job(target, partial(_errors_in_pools, target), config.races, 20)
        for target in _CHECKED_IN_POOLS
    )
    yield Job("rivals", partial(_rivals, config.games), config.rival_decks, 1)
    for kind in _DECK_KINDS_FOR_HINTS:
        yield Job(("hint", kind), partial(_hints, kind), config.positions, 5)
    for kind in _DECK_KINDS_FOR_ODDS:
        yield Job(("odds", kind), partial(_odds, kind), config.decks, 1)


def _row(question: str, kind: str, cases: Floats) -> Row:
    rows, held, miss, loss, width = cases.T
    return {
        "question": question,
        "decks": kind,
        "cases": len(cases),
        "rows": int(rows.sum()),
        "coverage": held.sum() / rows.sum(),
        "worst_miss": miss.max(),
        "mean_loss": loss.mean(),
        "worst_loss": loss.max(),
        "mean_width": width.mean(),
    }


def _pools_row(target: Target, swaps: Floats) -> Row:
    errors, held, delays = swaps.T
    return {
        "target": str(target),
        "swaps": len(swaps),
        "mean_error": errors.mean(),
        "typical_error": np.sqrt(np.mean(errors**2)),
        "error_95": np.percentile(abs(errors), 95),
        "error_95_close": np.percentile(abs(errors[delays < _CLOSE]), 95),
        "coverage": held.mean(),
    }


def report(config: Config, results: Results) -> Report:
    rows = [
        _row(f"hint, {effort}", kind, results.joined(("hint", kind))[effort])
        for effort, kind in product(_EFFORTS, _DECK_KINDS_FOR_HINTS)
    ]
    rows += [
        _row("odds", kind, results.joined(("odds", kind))["odds"]) for kind in _DECK_KINDS_FOR_ODDS
    ]
    points = ("worst_miss", "mean_loss", "worst_loss", "mean_width")
    shown = [
        {"Question": row["question"], "Decks": row["decks"], "Rows": row["rows"]}
        | {"Held": f"{row['coverage']:.1%}"}
        | {name.replace("_", " ").capitalize(): f"{row[name]:.3%}"[:-1] for name in points}
        for row in rows
    ]
    caption = "In points. Loss and width are the advised swap's. For odds, the loss is the error."
    in_pools = [_pools_row(target, results.joined(target)["swaps"]) for target in _CHECKED_IN_POOLS]
    leads = results.joined("rivals")["leads"]
    rivals: list[Row] = [
        {
            "against": name,
            "pairs": len(lead),
            "largest_lead": lead.max(),
            "over_3": (lead > 3).sum(),
        }
        for name, lead in zip(("optimal", "top of odds"), leads.T, strict=True)
    ]
    tables = [
        Table(shown, caption),
        Table(_rounded(in_pools), _POOLS_CAPTION),
        Table(_rounded(rivals), "The leads of other strategies, in standard errors."),
    ]
    data = {"summary.csv": rows, "pools.csv": in_pools, "rivals.csv": rivals}
    return Report("Coverage of estimates", [*tables], {**data}, tables_file(tables))


def _rounded(rows: list[Row]) -> list[Row]:
    return [
        {
            name.replace("_", " ").capitalize(): f"{value:.3f}"
            if isinstance(value, float)
            else value
            for name, value in row.items()
        }
        for row in rows
    ]
