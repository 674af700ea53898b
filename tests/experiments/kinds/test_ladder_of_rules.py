import random
from itertools import pairwise, product

import pytest

from stackpool.experiments.kinds.house_rules import Players, least_step, longest_limits
from stackpool.solver.chance import Chance


def players(best, careless, margin=0.0):
    return Players(*(Chance(p, p - margin, p + margin, "estimated", 1) for p in (best, careless)))


def test_a_step_is_the_lesser_players_by_the_ends_of_the_intervals():
    assert least_step(players(0.9, 0.7, 0.01), players(0.5, 0.6, 0.02)) == pytest.approx(0.07)
    assert least_step(players(0.9, 0.6), players(0.5, 0.7)) == pytest.approx(-0.1)


def test_the_limits_keep_as_many_pools_as_any_that_make_a_ladder():
    rng, found = random.Random(25), []
    for _ in range(12):
        by_limit = {
            limit: [players(*(1 - 0.1 * d - rng.uniform(0, 0.2) for _ in "ab")) for d in range(8)]
            for limit in (2, 3, 9)
        }

        def works(limits, by_limit=by_limit):
            ladder = [by_limit[limit][place] for place, limit in enumerate(limits)]
            return all(least_step(*pair) >= 0.05 for pair in pairwise(ladder))

        most = max(map(sum, filter(works, product(by_limit, repeat=8))), default=None)
        limits = longest_limits(by_limit, 0.05)
        assert most is None if limits is None else works(limits) and sum(limits) == most
        found.append(limits is not None)
    assert any(found) and not all(found)
