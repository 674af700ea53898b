"""Whether the page grades a swap as `hint` does.

Games are played on every target by a player who takes `hint`'s advice half the time, and otherwise
swaps at random. Both then grade every swap of every position that those games meet.
"""

import random
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from stackpool.experiments.benchmarks import Measurement
from stackpool.experiments.benchmarks.page.decks import typical_deck
from stackpool.experiments.benchmarks.page.engine import Engine, position_json
from stackpool.solver.cards import CARDS, JOKER
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.deck_options import make_deck
from stackpool.solver.game import Game
from stackpool.solver.targets import Target
from stackpool.strategies.advisor.grading import Grade, judge
from stackpool.strategies.advisor.hints import advise

SEEDS = range(2000, 2008)  # One deck each. No grading was tuned on these.
_FOLLOWS = 0.5  # The share of swaps in which the player takes the advice.


class Graded(NamedTuple):
    grade: Grade  # The grade that the Python library gives.
    page_faults: bool
    weight: float  # The chance that the player makes this swap in its position.


def _deck(seed: int) -> Deck:
    """Of every four decks, one is standard, one is being learned, and two have known changes."""
    if seed % 4 == 1:
        return STANDARD
    if seed % 4 == 2:
        return make_deck(missing=3, seen=random.Random(seed).sample(CARDS[:JOKER], 35))
    return typical_deck(seed)


def graded_swaps(engine: Engine, seeds: Sequence[int]) -> Iterator[Graded]:
    for seed, target in product(seeds, Target):
        game = Game.from_seed(_deck(seed), target, len(Target) * seed + target)
        draw = random.Random(f"{seed} {target}")
        while not game.over and (hint := advise(position := game.position)).status == "open":
            (answer,) = engine("hint", [[position_json(position), True]])
            found = engine("engine/grades:judge", ((answer, s.to_dict()) for s in hint.swaps))
            for place, (swap, page) in enumerate(zip(hint.swaps, found, strict=True)):
                weight = _FOLLOWS * (place == 0) + (1 - _FOLLOWS) / len(hint.swaps)
                yield Graded(judge(position, hint, swap.swap), page["faulted"], weight)
            game = game.play(hint.swaps[0] if draw.random() < _FOLLOWS else draw.choice(hint.swaps))


def summary(swaps: Sequence[Graded]) -> Iterator[Measurement]:
    grave = [s for s in swaps if s.grade.verdict in ("mistake", "blunder")]
    name = f"Mistakes and blunders that the page leaves unmarked, of {len(grave):,}"
    yield Measurement(name, sum(not s.page_faults for s in grave), "swaps")
    differ = np.array([s.page_faults != s.grade.faulted for s in swaps])
    unclear = np.array([s.grade.verdict == "unclear" for s in swaps])
    weights = [s.weight for s in swaps]
    name = f"Played swaps that only one of the two faults, in {sum(weights):,.0f} positions"
    yield Measurement(name, 100 * float(np.average(differ, weights=weights)), "%")
    yield Measurement(f"The same over all their {len(swaps):,} swaps", 100 * differ.mean(), "%")
    name = "The same, less the swaps that `hint` calls unclear"
    yield Measurement(name, 100 * differ[~unclear].mean(), "%")


def agreement(engine: Engine) -> Iterator[Measurement]:
    return summary(list(graded_swaps(engine, SEEDS)))
