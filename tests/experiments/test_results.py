"""The committed results still describe today's strategies."""

import math
from pathlib import Path

import pytest

import stackpool
from stackpool import Target
from stackpool.experiments.comparison.grading import Match
from stackpool.experiments.runner.jobs import Shard
from stackpool.experiments.runner.loading import load
from stackpool.experiments.runner.record import Record
from stackpool.solver.files import read_toml
from stackpool.strategies.advisor.odds import target_odds

RESULTS = Path(__file__).parents[2] / "results"


@pytest.mark.parametrize("name", ["strategies", "memory", "slips", "odds-ladder"])
def test_a_folder_is_what_its_config_makes(name):
    record = Record.read(RESULTS / name)
    assert record.config == read_toml(RESULTS / name / "config.toml", "config")
    assert all((RESULTS / name / file).is_file() for file in record.files)


def test_the_comparison_is_not_stale(read_rows):
    config = load(RESULTS / "strategies/config.toml").config
    table = read_rows(RESULTS / "strategies/summary.csv")
    rows = {(row["target"], row["strategy"]): row for row in table}
    assert len(rows) == len(config.targets) * len(config.strategies)
    for target in config.targets:
        games = 300 if target == Target.STRAIGHT_FLUSH else 1_500
        for named in config.strategies:
            outcomes = Match(config.decks[0].deck, target, named.strategy, 0)(Shard(1, 0, games))
            row = rows[str(target), named.label]
            for column, values in (
                ("win", outcomes["outcomes"] & 1),
                ("pools", outcomes["outcomes"] >> 1),
            ):
                margin = 4 * values.std() / math.sqrt(games) + 10 / games
                assert abs(values.mean() - float(row[column])) < margin, (target, named.label)


def test_the_ladder_is_not_stale(read_rows):
    (standard, *_) = load(RESULTS / "odds-ladder/config.toml").config.decks
    for target, row in zip(Target, read_rows(RESULTS / "odds-ladder/summary.csv"), strict=False):
        odds = target_odds(standard.deck, target)
        assert (row["basis"], float(row["win"])) == (odds.basis, pytest.approx(odds.win, abs=2e-4))


def test_the_index_quotes_the_tables_and_links_every_folder():
    index = (RESULTS / "README.md").read_text(encoding="utf-8")
    assert (RESULTS / "strategies/tables.md").read_text(encoding="utf-8").split("\n\n")[0] in index
    for folder in filter(Path.is_dir, RESULTS.iterdir()):
        assert f"({folder.name}/)" in index


def test_the_citation_names_this_version():
    assert f"\nversion: {stackpool.__version__}\n" in (RESULTS.parent / "CITATION.cff").read_text()
