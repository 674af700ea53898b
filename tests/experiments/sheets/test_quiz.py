"""The reading test asks fair questions, and marks them as the printed rules would."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from stackpool.experiments.sheets import quiz
from stackpool.solver.batch import Batch
from stackpool.solver.deck import STANDARD
from stackpool.solver.errors import InputError
from stackpool.solver.position import Position
from stackpool.solver.targets import Target, parse_target
from stackpool.strategies.sheet.choosing import NO_WIN, first_wins
from stackpool.strategies.sheet.entries import standard_rules

# The nine would make a third, and the dead 2 and 5 tie to be given up.
QUADS = {
    "number": "1",
    "target": "four-of-a-kind",
    "stack": "9c 9d 2h 5h Ks",
    "pool": "Qd 9h 3c 4c 6c",
    "discards": "2c 5c 7c 8c Tc",
}


def verdict(take, give_up):
    (row,) = quiz.marked([QUADS], [{"number": "1", "take": take, "give_up": give_up}])
    return row["right"]


def test_any_swap_that_the_rules_leave_tied_is_right_and_no_other():
    assert [verdict("9h", card) for card in ("2h", "5♥", "Ks", "9c")] == ["yes", "yes", "no", "no"]
    assert verdict("Qd", "2h") == verdict("2h", "9h") == verdict("", "") == "no"


@pytest.mark.parametrize(
    ("numbers", "take", "cause"),
    [("11", "9h", "twice"), ("2", "9h", "not in the quiz"), ("1", "9h Kd", "not one card")],
)
def test_a_faulty_answer_is_refused(numbers, take, cause):
    answers = [{"number": number, "take": take, "give_up": "2h"} for number in numbers]
    with pytest.raises(InputError, match=cause):
        list(quiz.marked([QUADS], answers))


def test_questions_are_seeded_and_few_of_their_swaps_are_right():
    target = Target.STRAIGHT_FLUSH
    positions = quiz.draw_positions(target, 1)
    assert positions == quiz.draw_positions(target, 1) != quiz.draw_positions(target, 2)
    batches = [Batch.of([position]) for position in positions]
    assert sum(first_wins(batch)[0] != NO_WIN for batch in batches) == 3
    right = [quiz.right_swaps(standard_rules(target), batch).sum() for batch in batches]
    assert min(right) >= 1 and max(right) <= 4
    assert np.ptp([position.pools_left for position in positions]) >= 5


def test_the_rules_own_swaps_get_full_marks(tmp_path):
    questions, answers = tmp_path / "quiz.csv", tmp_path / "answers.csv"
    CliRunner().invoke(quiz.app, ["draw", str(questions)], catch_exceptions=False)
    heading, *rows = (line.split(",") for line in questions.read_text().splitlines())
    assert heading == list(QUADS)
    lines = ["number,take,give_up"]
    for number, target, *cards in rows[:-1]:
        position = Position.parse(STANDARD, parse_target(target), *cards)
        (move,) = standard_rules(position.target).moves(Batch.of([position]))
        give_up, take = position.swap_of(move)
        lines.append(f"{number}, {take}, {give_up}")
    answers.write_text("\n".join(lines))
    report = CliRunner().invoke(quiz.app, ["mark", str(questions), str(answers)]).output
    *whole, last = report.splitlines()
    assert whole == [f"{target}: 30 of 30" for target in list(Target)[:-1]]
    assert last == "royal-flush: 29 of 30, with 1 unanswered"


def test_the_recorded_readers_still_pass():
    path = Path(__file__).parents[3] / "results" / "sheet" / "wording-check.csv"
    answers = quiz.read_rows(path, ["number", "take", "give_up"])
    rows = quiz.marked(quiz.read_rows(path, list(QUADS)), answers)
    right = Counter(row["target"] for row in rows if row["right"] == "yes")
    assert all(right[str(target)] >= 27 for target in Target)
