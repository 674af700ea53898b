"""The deck designer's benchmark: how long a design takes, and how good its search is.

The search is tested on *planted* problems. It is asked for the exact odds of a known deck, so an
answer is sure to exist. The baseline tries random decks for as long as the search took.
"""

import time
from collections.abc import Iterator
from random import Random

from stackpool.experiments.benchmarks import Baseline, Measurement
from stackpool.experiments.designer.changes import Changes
from stackpool.experiments.designer.design import BUDGETS, Request, design, find
from stackpool.experiments.designer.wishes import Want, parse_wishes
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.targets import Target
from stackpool.strategies.methods import opening_chance

# The cards that are pulled to make each planted deck.
_PLANTED = ("Ac Kd 9h 9s", "Th Jh Qs 2c 2d 5s 7h", "Ac Ad Kh 3c 3d 3h 8s 9s")
_SOLVED = (Target.FOUR_OF_A_KIND, Target.ROYAL_FLUSH)  # Their odds are exact on such decks.
_WITHIN = 0.001  # How near a chance must come to the planted one: 0.1 point.


def _win(deck: Deck, target: Target) -> float:
    return opening_chance(deck, target).win


def _fits(deck: Deck | None, wants: list[Want]) -> bool:
    """Whether there is a deck, and its chances are all within the wanted ranges."""
    return bool(deck and all(w.least <= _win(deck, w.target) <= w.most for w in wants))


def _drawn_in_time(wants: list[Want], seconds: float, rng: Random) -> bool:
    """Whether drawing random decks of up to ten changes finds one that fits within `seconds`."""
    end, changes = time.perf_counter() + seconds, Changes(STANDARD)
    while time.perf_counter() < end:
        if _fits(changes.fresh(10, rng), wants):
            return True
    return False


def measure() -> Iterator[Measurement]:
    start = time.perf_counter()
    design(
        Request(parse_wishes(["quads=85%", "straight-flush=70%", "royal=50%"])), BUDGETS["quick"]
    )
    took = time.perf_counter() - start
    yield Measurement("Design and confirm a deck for three targets, quick effort", took, "s")

    searched = drawn = 0
    for seed, pulled in enumerate(_PLANTED):
        wins = {target: _win(STANDARD.changed(remove=pulled), target) for target in _SOLVED}
        wants = [Want(target, win - _WITHIN, win + _WITHIN) for target, win in wins.items()]
        start = time.perf_counter()
        budget = BUDGETS["quick"]._replace(work=2e6)
        searched += _fits(find(Request(wants, seed=seed), budget)[0], wants)
        drawn += _drawn_in_time(wants, time.perf_counter() - start, Random(seed))
    name = f"Planted odds matched to 0.1 point, of {len(_PLANTED)}"
    yield Measurement(name, searched, "decks", Baseline("random decks for the same time", drawn))
