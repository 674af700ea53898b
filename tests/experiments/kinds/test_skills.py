"""The study of skills: what it reports, and that the committed run is today's."""

from pathlib import Path

import pytest

from stackpool import Target
from stackpool.experiments import shapley
from stackpool.experiments.kinds.skills import NAMES, losses_by_deal
from stackpool.experiments.runner.jobs import Shard
from stackpool.experiments.runner.run import run
from stackpool.solver.deck import STANDARD

STUDY = Path(__file__).parents[3] / "results" / "skills"


def test_the_shares_add_up_and_a_run_without_a_tablebase_says_so(write, read_rows, tmp_path):
    config = write("config.toml", 'kind = "skills"\ntargets = [7, 8]\ngames = 30')
    run(config, tmp_path / "out", 1)
    shares, losses = (read_rows(tmp_path / "out" / f) for f in ("summary.csv", "combinations.csv"))
    for target, measure in (("straight-flush", "wins"), ("royal-flush", "regret")):
        rows = [row for row in shares if row["target"] == target]
        whole = next(float(row["loss"]) for row in losses if row["target"] == target)
        assert {row["measure"] for row in rows} == {measure}
        assert sum(float(row["share"]) for row in rows) == pytest.approx(whole)
        assert sum(float(row["gain"]) for row in rows) == pytest.approx(whole)
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert "For a straight flush, the solver could not look up" in page and "--tablebase" in page
    assert "too close to call" in page


@pytest.mark.parametrize("target", [Target(6), Target(7), Target(8)])
def test_the_committed_shares_are_not_stale(read_rows, target):
    losses = shapley.Losses.of(losses_by_deal(STANDARD, target, Shard(seed=3, start=0, size=800)))
    rows = [row for row in read_rows(STUDY / "summary.csv") if row["target"] == str(target)]
    for skill, name in enumerate(NAMES):
        (committed,) = (float(row["share"]) for row in rows if row["skill"] == name)
        share = losses.measure(shapley.share(len(NAMES), skill))
        assert abs(share.value - committed) < 2 * share.margin


@pytest.mark.parametrize("target", [Target(6), Target(7), Target(8)])
def test_the_readme_says_what_the_committed_run_shows(read_rows, target):
    rows, combinations = (
        [row for row in read_rows(STUDY / name) if row["target"] == str(target)]
        for name in ("summary.csv", "combinations.csv")
    )
    share, first, last = (
        {row["skill"]: float(row[column]) for row in rows[:-1]}
        for column in ("share", "first", "last")
    )
    loss = {
        tuple(name for name in NAMES if row[name] == "True"): float(row["loss"])
        for row in combinations
    }
    by_share = sorted(share, key=share.get, reverse=True)
    orders = f"| {target.label} | {', '.join(share)} | {', '.join(by_share)} |"
    assert orders in (STUDY / "README.md").read_text(encoding="utf-8")
    assert max(first, key=first.get) == by_share[0]
    assert last["remembering"] < first["remembering"] / (1 if target == 8 else 2)
    assert abs(share["timing"]) < 0.001 and loss[NAMES] < 0.01
    without_memory = loss["noticing", "weighing"]
    assert without_memory < loss[()] / 3
    if target != Target.STRAIGHT_FLUSH:
        assert without_memory == min(loss[pair] for pair in loss if len(pair) == 2)
        assert loss[()] - without_memory > first["noticing"] + first["weighing"]
