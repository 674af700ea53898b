"""The study that grades strategies with a tablebase."""

from pathlib import Path

import pytest

from stackpool import InputError, Target
from stackpool.experiments.runner.run import run
from stackpool.strategies.advisor.odds import standard_odds

RESULTS = Path(__file__).parents[2] / "results" / "straight-flush"
SHORT = "eights nines tens faces"


def test_the_study_grades_every_pool_of_a_short_deck(cli, tmp_path, read_rows):
    config = tmp_path / "config.toml"
    config.write_text(
        f"kind = 'straight-flush'\ndeck = {{ remove = '{SHORT}' }}\n"
        "strategies = ['optimal', 'random']\ngames = 300"
    )
    with pytest.raises(InputError, match="needs a tablebase"):
        run(config, tmp_path / "out", 1)
    cli("tablebase", "--out", tmp_path / "base", "--remove", SHORT)
    run(config, tmp_path / "out", 1, tablebase=tmp_path / "base")
    optimal, random = read_rows(tmp_path / "out" / "summary.csv")
    assert float(optimal["win"]) == pytest.approx(0.515764, abs=1e-4)
    # No regret in 300 games does not prove that there is none.
    assert float(optimal["regret_high"]) == pytest.approx(5.8 / 300, abs=2e-4)
    assert float(random["win"]) < 0.1
    assert all(float(random[f"regret_pool_{pool}"]) > 0 for pool in (1, 2, 3))
    kinds = read_rows(tmp_path / "out" / "openings.csv")
    won = 12 / 98_280  # three windows in each suit, of all Stacks
    assert won + sum(float(kind["share"]) for kind in kinds) == pytest.approx(1)
    assert kinds[0]["held"] == "4" and float(kinds[0]["best_win"]) > 0.9


def test_the_shipped_odds_are_those_of_the_study(read_rows):
    (row,), shipped = read_rows(RESULTS / "optimum.csv"), standard_odds()[Target.STRAIGHT_FLUSH]
    assert shipped.basis == row["basis"] == "bounded"
    assert shipped.win == pytest.approx(float(row["win"]), abs=1e-9)
    assert shipped.win == pytest.approx(0.91979, abs=2e-5)  # from an independent solver
