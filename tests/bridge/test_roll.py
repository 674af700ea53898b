import json
from fractions import Fraction
from itertools import product

import pytest
from bridge.support import DATA

from stackpool import bridge
from stackpool.solver.errors import InputError

CASES = json.loads((DATA / "rolls.json").read_text())


@pytest.mark.parametrize("case", CASES)
def test_reference_rolls_in_python_and_on_the_command_line(case, cli):
    given = case["input"]
    answer = bridge.roll(**given).to_dict()
    assert {name: answer[name] for name in case["expected"]} == case["expected"]

    numbers = ("attribute", "discipline", "difficulty", "dice", "complication_range")
    arguments = [f"--{name.replace('_', '-')}={given[name]}" for name in numbers]
    arguments += [f"--{name}" for name in ("focus", "determination") if given[name]]
    arguments += [f"--assist={bridge.Pair(**helper)}" for helper in given["assists"]]
    assert json.loads(cli("bridge", "roll", *arguments, "--json").out) == answer


def score(face, attribute, discipline, focus):
    return 2 if face == 1 or (focus and face <= discipline) else int(face <= attribute + discipline)


@pytest.mark.parametrize("scoring_complicates", [True, False])
@pytest.mark.parametrize("at_cost", [True, False])
@pytest.mark.parametrize(("leader", "difficulty"), [((12, 5, True), 3), ((7, 1, False), 1)])
def test_every_face_of_an_assisted_roll(leader, difficulty, at_cost, scoring_complicates):
    helper = (15, 5, False)
    passes = momentum = troubled = complications = 0
    for faces in product(range(1, 21), repeat=3):
        scores = [
            score(face, *pair) for face, pair in zip(faces, (leader, leader, helper), strict=True)
        ]
        surplus = (sum(scores) if any(scores[:2]) else 0) - difficulty
        found = sum(
            f >= 17 and (scoring_complicates or not s) for f, s in zip(faces, scores, strict=True)
        )
        found += at_cost and surplus < 0
        passes, momentum = passes + (surplus >= 0), momentum + max(0, surplus)
        troubled, complications = troubled + (found > 0), complications + found
    odds = bridge.roll(
        *leader[:2],
        difficulty,
        focus=leader[2],
        assists=["15+5"],
        complication_range=4,
        at_cost=at_cost,
        rules={"scoring_face_complicates": scoring_complicates},
    )
    figures = (
        odds.p_success,
        odds.expected_momentum,
        odds.p_complication,
        odds.expected_complications,
    )
    assert figures == tuple(Fraction(n, 8000) for n in (passes, momentum, troubled, complications))
    assert odds.p_at_cost == (1 - odds.p_success) * at_cost


@pytest.mark.parametrize(
    ("rules", "margin"),
    [
        ({}, lambda ours, theirs: ours - 1 if theirs < 2 else (ours - 1) - (theirs - 2)),
        (
            {"acting_side_wins_ties": False},
            lambda ours, theirs: ours - 1 if theirs < 2 else (ours - 1) - (theirs - 2) or -1,
        ),
        ({"defender_sets_difficulty": True}, lambda ours, theirs: ours - 1 - theirs),
    ],
)
def test_every_face_of_an_opposed_roll(rules, margin):
    margins = [
        margin(score(a, 10, 3, True) + score(b, 10, 3, True), score(c, 9, 4, True))
        for a, b, c in product(range(1, 21), repeat=3)
    ]
    odds = bridge.roll(
        10, 3, 1, focus=True, opponent="9+4f", opponent_dice=1, opponent_difficulty=2, rules=rules
    )
    assert odds.p_success == Fraction(sum(m >= 0 for m in margins), 8000)
    assert odds.expected_momentum == Fraction(sum(m for m in margins if m > 0), 8000)


def test_succeed_at_cost_can_be_set_to_cost_more():
    dear = bridge.roll(10, 4, 2, at_cost=True, rules={"cost_complications": 2})
    assert dear.expected_complications == Fraction(2, 20) + 2 * Fraction(12, 25)


def test_a_wider_complication_range_needs_its_setting():
    wide = bridge.roll(10, 4, 2, complication_range=10, rules={"max_complication_range": 10})
    assert wide.p_complication == Fraction(3, 4)


def test_an_assist_may_be_typed_loosely():
    assert bridge.roll(10, 4, 2, assists=" 9 + 3 F") == bridge.roll(10, 4, 2, assists=["9+3f"])


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"attribute": 40}, "attribute"),
        ({"attribute": True}, "attribute"),
        ({"discipline": 6}, "discipline"),
        ({"difficulty": -1}, "difficulty"),
        ({"dice": 1}, "dice"),
        ({"dice": 6}, "dice"),
        ({"dice": 5, "determination": True}, "dice"),
        ({"complication_range": 6}, "complication_range"),
        ({"assists": ["nine"]}, "assists"),
        ({"assists": ["9+9f"]}, "assists"),
        ({"rules": {"flor": 1}}, "rules.flor"),
    ],
)
def test_an_impossible_roll_is_named(change, field):
    with pytest.raises(InputError) as raised:
        bridge.roll(**{"attribute": 10, "discipline": 4, "difficulty": 2} | change)
    assert raised.value.field == field
