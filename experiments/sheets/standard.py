"""Remaking the standard deck's entries, which ship in strategies/sheet/standard.json.

    python -m stackpool.experiments.sheets.standard [--tablebase DIR] [--keep-rules] [TARGET ...]

They are made as any deck's are, but with more games, since no user waits for them. With a
tablebase, the straight flush's lists are fitted and measured by exact regret. Without one they are
fitted to estimates, and measured by counting wins.
"""

import json
from pathlib import Path
from typing import Annotated

import typer

from stackpool.experiments.sheets.making import measured_entry
from stackpool.experiments.sheets.search import search
from stackpool.solver.deck_options import make_deck
from stackpool.solver.files import write_whole
from stackpool.solver.methods.tablebase import check_tablebase
from stackpool.solver.targets import Target, parse_target
from stackpool.strategies.sheet.entries import STANDARD_ENTRIES, standard_rules
from stackpool.strategies.sheet.rules import RuleList

# Both are judgements.
EFFORT = 4  # The search uses this many times the games and positions that it gives another deck.
GAMES = 1_000_000  # Behind each printed figure. At worst they give its chance to ±0.1 points.


def main(
    names: Annotated[list[str] | None, typer.Argument(help="Targets. Default: all.")] = None,
    tablebase: Annotated[Path | None, typer.Option(help="The standard deck's.")] = None,
    keep_rules: Annotated[bool, typer.Option(help="Measure the shipped lists again.")] = False,
) -> None:
    deck = check_tablebase(make_deck(tablebase=tablebase))
    entries = json.loads(STANDARD_ENTRIES.read_bytes()) if names else {}
    for target in map(parse_target, names) if names else Target:
        print(f"Making the entry for {target.phrase}", flush=True)
        full, short = (
            standard_rules(target, tracks)
            if keep_rules
            else search(deck, RuleList(target, tracks_discards=tracks), effort=EFFORT)
            for tracks in (True, False)
        )
        entries[str(target)] = measured_entry(deck, full, short, GAMES).to_dict()
    write_whole(STANDARD_ENTRIES, json.dumps(entries, indent=1) + "\n")


if __name__ == "__main__":
    typer.run(main)
