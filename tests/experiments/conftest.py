import csv

import pytest

from stackpool.experiments.runner.run import run


@pytest.fixture(scope="session")
def read_rows():
    def read_rows(path):
        with path.open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    return read_rows


@pytest.fixture
def no_figures(monkeypatch):
    """Drawing takes most of the time of a small run."""
    monkeypatch.setattr("stackpool.experiments.comparison.page.deck_blocks", lambda *_: [])


@pytest.fixture
def summary(write, read_rows, tmp_path, no_figures):
    """Run a config in this process, and return the rows of its summary."""

    def summary(config, out="out", **options):
        run(write("config.toml", config), tmp_path / out, 1, **options)
        return read_rows(tmp_path / out / "summary.csv")

    return summary
