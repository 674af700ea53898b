"""Remakes the standard deck's tables and odds: `python -m stackpool.experiments.precompute`."""

import json

import numpy as np

from stackpool.solver.deck import STANDARD
from stackpool.solver.exact import opening_value
from stackpool.solver.files import write_whole
from stackpool.solver.memo import Slots, empty_slots
from stackpool.solver.tables import store
from stackpool.solver.tables.table import Table, deck_table
from stackpool.solver.targets import Target
from stackpool.strategies.answers import Chance
from stackpool.strategies.estimates import estimate_opening
from stackpool.strategies.odds import STANDARD_ODDS

GAMES = 4_000_000


def standard_slots(table: Table) -> Slots:
    held, unseen, _ = table.openings(STANDARD)
    return table.solve(empty_slots(), held, unseen, STANDARD.pools, thorough=True)


def probe(target: Target) -> float:
    """The mean Pools of a short run of the same games, which a test can repeat."""
    return estimate_opening(STANDARD, target, 20_000).pools


def standard_row(target: Target) -> dict[str, object]:
    if value := opening_value(STANDARD, target):
        return {"chance": Chance.exact(*value).to_dict()}
    chance = estimate_opening(STANDARD, target, GAMES)
    return {"chance": chance.to_dict(), "games": GAMES, "probe": probe(target)}


def main() -> None:
    rows = {}
    for target in Target:
        print(f"Solving {target.phrase}", flush=True)
        if table := deck_table(STANDARD, target):
            store.SHIPPED.mkdir(exist_ok=True)
            np.savez_compressed(store.SHIPPED / f"{target}.npz", slots=standard_slots(table))
        rows[str(target)] = standard_row(target)
    write_whole(STANDARD_ODDS, json.dumps(rows, indent=1) + "\n")


if __name__ == "__main__":
    main()
