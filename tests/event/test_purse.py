from functools import cache

import pytest

from stackpool.event.purse import Step, chance_on, chances_by_purse, safe_purse


@cache
def try_by_try(steps, purse):
    if not steps:
        return 1.0
    cost, win, reward = steps[0]
    if cost > purse:
        return 0.0
    done = try_by_try(steps[1:], purse - cost + reward)
    return done if win == 1 else win * done + (1 - win) * try_by_try(steps, purse - cost)


CHAINS = [
    (Step(6, 0.7),),
    (Step(0, 1.0), Step(5, 0.99), Step(8, 0.3), Step(8, 0.3)),
    (Step(12, 0.02), Step(3, 0.5)),
    (Step(3, 0.5, 10), Step(8, 0.3, 2), Step(6, 0.6, 50)),
    (Step(0, 1.0, 7), Step(2, 0.4, 300), Step(8, 0.1), Step(1, 0.9)),
]


@pytest.mark.parametrize("steps", CHAINS)
def test_a_purse_gives_what_paying_try_by_try_does(steps):
    every = chances_by_purse(steps)
    for purse in (0, 3, 5, 6, 20, 21, 30, 255, 256, 600):
        expected = pytest.approx(try_by_try(steps, purse), abs=1e-12)
        assert chance_on(steps, purse) == expected
        assert every[min(purse, len(every) - 1)] == expected
    least = safe_purse(steps)
    assert try_by_try(steps, least - 1) < 0.9 <= try_by_try(steps, least)


def test_only_what_is_certain_is_1_and_what_is_hopeless_has_no_price():
    assert chance_on((Step(1, 0.999),), 100_000) < 1 == chance_on((Step(1, 1.0),), 1)
    assert safe_purse((Step(8, 0.0),)) is safe_purse((Step(8, 1e-6),)) is None
    assert safe_purse((Step(2, 0.9),)) == 2
