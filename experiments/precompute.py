"""Remaking the data that the package ships for the standard deck. It is run from a checkout.

There are three parts. `networks` fits the straight flush's values to its tablebase, `tables` solves
the targets that have tables, and `odds` works out each target's chance from a fresh shuffle.
"""

import json
from dataclasses import replace

import numpy as np

from stackpool.experiments.straight_flush.fitting import fit_shipped_values
from stackpool.solver.compiled.memo import Slots, empty_slots
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.errors import InputError
from stackpool.solver.files import write_whole
from stackpool.solver.methods.tablebase.lookup import open_tablebase
from stackpool.solver.methods.tables import store
from stackpool.solver.methods.tables.table import DeckTable, deck_table
from stackpool.solver.targets import Target
from stackpool.strategies.advisor.odds import STANDARD_ODDS, standard_odds
from stackpool.strategies.estimates.openings import estimate_opening
from stackpool.strategies.methods import solved_opening
from stackpool.strategies.optimal import Optimal
from stackpool.strategies.simulator import play_out

# The games played to measure the straight flush's mean Pools. It is a judgement.
TABLEBASE_GAMES = 100_000
# The work of a shipped estimate, as a multiple of what `stackpool odds` gives a changed deck. It is
# a judgement of how long a developer will wait.
EFFORT = 30
_PROBE_EFFORT = 0.02  # The same for a `probe`, which must be quick enough for a test.


def standard_slots(table: DeckTable) -> Slots:
    """The content of a shipped table: the standard deck, solved from every opening Stack."""
    return table.solve(empty_slots(), table.openings(STANDARD)[0], thorough=True)


def probe(target: Target) -> float:
    """The mean Pools by a very short, seeded estimate.

    It is saved beside the real estimate. A test repeats it, and so notices when the estimator has
    changed and the shipped odds are stale.
    """
    return estimate_opening(STANDARD, target, _PROBE_EFFORT).pools


def _standard_row(deck: Deck, target: Target) -> dict[str, object]:
    """One target's entry in the shipped odds: solved if it can be, and otherwise estimated."""
    if solved := solved_opening(deck, target):
        if solved.basis == "bounded":  # A tablebase only estimates its Pools, so games are played.
            played = play_out(Optimal(), deck, target, TABLEBASE_GAMES, 0)
            solved = replace(solved, pools=float(played.pools.mean()))
        return {"chance": solved.to_dict()}
    if target == Target.STRAIGHT_FLUSH:  # With no tablebase, the figure already shipped is kept.
        return {"chance": standard_odds()[target].to_dict()}
    chance = estimate_opening(STANDARD, target, EFFORT)
    return {"chance": chance.to_dict(), "probe": probe(target)}


def tables(deck: Deck) -> None:
    for target in Target:
        if table := deck_table(deck, target):
            np.savez_compressed(store.SHIPPED / f"{target}.npz", slots=standard_slots(table))


def networks(deck: Deck) -> None:
    if not deck.tablebase:
        message = "The networks are fitted to the standard deck's tablebase: give --tablebase."
        raise InputError("no-tablebase", "tablebase", message)
    fit_shipped_values(open_tablebase(deck.tablebase))


def odds(deck: Deck) -> None:
    rows = {str(target): _standard_row(deck, target) for target in Target}
    write_whole(STANDARD_ODDS, json.dumps(rows, indent=1) + "\n")


# The parts by name, in the order to run them. Each takes the standard deck, which may name a
# tablebase.
PARTS = {part.__name__: part for part in (networks, tables, odds)}
