"""Crew files that come with the package."""

from pathlib import Path

from stackpool.solver.bridge.reading import read_name


def example_file(name: str) -> Path:
    files = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}
    return files[read_name(name.removesuffix(".toml"), "name", "example", files)]
