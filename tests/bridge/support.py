import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "docs" / "examples" / "bridge"
DATA = Path(__file__).parent / "data"
CREW = DATA / "format-1.toml"


def example(name):
    return tomllib.loads((EXAMPLES / f"{name}.toml").read_text(encoding="utf-8"))


def officer(name, station, *menu, **more):
    plain = {"name": name, "station": station, "pair": "10+4f", "ship_pair": "9+2"}
    return plain | ({"menu": list(menu)} if menu else {}) | more


PHASERS = {"name": "Phasers", "type": "energy", "dice": 3, "range": "close"}
TORPEDOES = {"name": "Torpedoes", "type": "torpedo", "dice": 2, "range": "long"}
