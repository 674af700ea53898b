"""Reading a GM's wishes as they are typed, and judging whether chances meet them."""

import pytest

from stackpool.experiments.designer.wishes import Step, Want, judge, parse_want, parse_wishes
from stackpool.solver.chance import Chance
from stackpool.solver.errors import InputError
from stackpool.solver.targets import Target

QUADS, STRAIGHT_FLUSH, ROYAL = map(Target, (6, 7, 8))


@pytest.mark.parametrize(
    ("text", "least", "most"),
    [
        ("quads=80%", 0.79, 0.81),
        ("Four of a Kind 80 %", 0.79, 0.81),
        ("4 of a kind: 80", 0.79, 0.81),
        ("6 = 0.8", 0.79, 0.81),
        ("6 80", 0.79, 0.81),
        ("four-of-a-kind=80,5%", 0.795, 0.815),
        ("quads=0.8%", 0, 0.018),
        ("quads=70–80%", 0.7, 0.8),
        ("quads 80% to 70%", 0.7, 0.8),
        ("quads=.7-.8", 0.7, 0.8),
        ("quads<=50%", 0, 0.5),
        ("quads ≥ 95", 0.95, 1),
        ("quads=100%", 0.99, 1),
        ("quads=0%", 0, 0),
    ],
)
def test_a_want_reads_as_people_type_it(text, least, most):
    assert parse_want(text, 0.01) == Want(QUADS, least, most)


@pytest.mark.parametrize(
    ("wishes", "cause"),
    [
        ({}, "Say what you want"),
        ({"want": ["quads"]}, "needs a target and a chance"),
        ({"want": ["quads=-5%"]}, "needs a target and a chance"),
        ({"want": ["quads=1"]}, "1% or 100%"),
        ({"want": ["quads=120%"]}, "at most 100%"),
        ({"want": ["quads<70-80%"]}, "not a range"),
        ({"want": ["quads=80% royal=30%"]}, "one to each --want"),
        ({"want": ["flash=80%"]}, "Did you mean flush"),
        ({"want": ["quads=80%", "quads=70%"]}, "contradict"),
        ({"want": ["quads=50%", "royal=45%"], "harder_by": 5}, "contradict"),
        ({"harder_by": 15}, "contradict"),
        ({"harder_by": "nan"}, "percentage points"),
        ({"harder_by": 1, "over": "6"}, "two targets"),
        ({"want": ["quads=80%"], "over": "6-8"}, "needs harder-by"),
    ],
)
def test_bad_wishes_are_refused_with_the_cause(wishes, cause):
    with pytest.raises(InputError, match=cause):
        parse_wishes(**wishes)


@pytest.mark.parametrize("over", ["6-8", "8 7 6", "royal, quads, straight flush"])
def test_a_ladder_is_a_step_between_each_pair_of_neighbours(over):
    steps = Step(QUADS, STRAIGHT_FLUSH, 0.02), Step(STRAIGHT_FLUSH, ROYAL, 0.02)
    assert parse_wishes(harder_by="2%", over=over) == steps


@pytest.mark.parametrize(
    ("win", "high", "verdict", "miss"),
    [(0.70, 0.75, "met", 0), (0.74, 0.76, "likely", 0), (0.78, 0.79, "missed", 0.03)],
)
def test_a_step_is_met_only_if_the_intervals_show_it(win, high, verdict, miss):
    chances = {
        QUADS: Chance.exact(0.2, 7),
        STRAIGHT_FLUSH: Chance(win, win - 0.01, high, "estimated", 7),
    }
    assert judge(Step(QUADS, STRAIGHT_FLUSH, 0.05), chances) == (verdict, pytest.approx(miss))
