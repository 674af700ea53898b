"""The page's engine under Node, for the benchmark and the tests to put questions to."""

import json
import subprocess
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from stackpool.solver.cards import CARDS
from stackpool.solver.deck import Deck
from stackpool.solver.files import write_whole
from stackpool.solver.position import Position

# Takes "module:function", or a function of engine.mjs, and the arguments for each call.
Engine = Callable[[str, Iterable[Sequence[Any]]], list[Any]]


def deck_json(deck: Deck) -> dict[str, Any]:
    seen = [str(card) for card in CARDS for _ in range(deck.seen[card])]
    rulings = {"jokers": deck.jokers, "ace_low": deck.ace_low, "missing": deck.missing}
    rulings |= deck.rules.changes
    return {"cards": list(map(str, deck.cards)), **rulings, "seen": seen, "unknown": deck.unknown}


def position_json(position: Position) -> dict[str, Any]:
    cards = {
        name: list(map(str, getattr(position, name))) for name in ("stack", "pool", "discards")
    }
    game = {"target": str(position.target), "deck": deck_json(position.deck)}
    return {**game, **cards, "forgotten": position.forgotten}


@contextmanager
def engine_of(site: Path) -> Iterator[Engine]:
    """The engine of a folder that `stackpool site` wrote.

    This writes a package.json into the folder, so that Node takes its scripts for modules.
    """
    (version,) = site.glob("page-*")
    write_whole(version / "package.json", '{"type": "module"}')
    command = ["node", str(Path(__file__).with_suffix(".mjs")), str(version)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as node:

        def call(name: str, arguments: Iterable[Sequence[Any]]) -> list[Any]:
            assert node.stdin and node.stdout
            module, _, function = name.rpartition(":")
            calls = [[module, function, *each] for each in arguments]
            print(json.dumps(calls), file=node.stdin, flush=True)
            return list(json.loads(node.stdout.readline()))

        yield call
