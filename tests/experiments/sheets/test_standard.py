"""The shipped entries are still true, and as good as promised."""

from pathlib import Path

import numpy as np
import pytest

from stackpool.experiments.intervals import proportion
from stackpool.experiments.sheets.examples import work
from stackpool.experiments.sheets.named import sheet_strategy
from stackpool.solver.batch import Batch
from stackpool.solver.deck import STANDARD
from stackpool.solver.position import Position
from stackpool.solver.targets import Target
from stackpool.strategies.advisor.odds import target_odds
from stackpool.strategies.sheet.entries import standard_entry, standard_rules
from stackpool.strategies.simulator import play, shuffles

RESULTS = Path(__file__).parents[3] / "results" / "sheet"
GAMES = 40_000
each_target = pytest.mark.parametrize("target", Target, ids=str)


@each_target
def test_each_list_is_short_and_near_the_best_play(target):
    entry, best = standard_entry(target), target_odds(STANDARD, target)
    assert len(entry.short.rules) <= min(4, len(entry.full.rules))
    assert len(entry.full.rules.texts) <= 8
    points = {6: 0.3, 7: 1.5, 8: 0.3}.get(target, 0.01)
    assert 100 * (best.win - entry.full.chance.low) < points
    assert entry.full.chance.pools - best.pools < 0.1


@each_target
@pytest.mark.parametrize("tier", ["full", "short"])
def test_the_sheet_strategy_wins_as_often_as_printed(target, tier):
    printed, rng = getattr(standard_entry(target), tier).chance, np.random.default_rng(7)
    player = sheet_strategy(tier).start(STANDARD, target, GAMES, rng)
    won, pools = play(player, STANDARD, target, shuffles(STANDARD.cards, GAMES, rng))
    seen = proportion(won.sum(), GAMES, tail=0.0005)
    assert seen.low <= printed.high and printed.low <= seen.high
    assert pools.mean() == pytest.approx(printed.pools, abs=4 * pools.std() / GAMES**0.5)


@each_target
def test_each_example_is_what_the_rules_do(target):
    example, rules = standard_entry(target).example, standard_rules(target)
    position = Position.parse(STANDARD, target, *example[:3])
    batch = Batch.of([position])
    assert work(rules, batch) == example
    give, take = divmod(rules.moves(batch)[0], 5)
    assert f"take {position.pool[take]}." in example.working
    assert example.working.endswith(f"give up {position.stack[give]}.")


def test_the_committed_sheet_is_current(cli, tmp_path):
    cli("sheet", "--out", tmp_path / "sheet.md")
    assert (tmp_path / "sheet.md").read_bytes() == (RESULTS / "sheet.md").read_bytes()
