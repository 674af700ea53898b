import pytest

from stackpool.event import chances


@pytest.fixture(autouse=True)
def _few_games(monkeypatch):
    monkeypatch.setattr(chances, "GAMES", 2_000)
    monkeypatch.setattr(chances, "_UNTOLD_GAMES", 1_000)


@pytest.fixture
def file(write):
    return lambda *tables: write("event.toml", "".join(tables))
