import io

import pytest


@pytest.fixture(autouse=True)
def games(tmp_path, monkeypatch):
    """The folder that games are saved in by default."""
    monkeypatch.setenv("STACKPOOL_GAMES", str(tmp_path / "games"))
    return tmp_path / "games"


@pytest.fixture
def play(cli, monkeypatch):
    """Run `stackpool play` on piped lines."""

    def run(lines, *arguments):
        typed = lines if isinstance(lines, bytes) else "".join(f"{x}\n" for x in lines).encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed), encoding="utf-8"))
        return cli("play", *arguments)

    return run
