"""The reading test: can someone who has only the printed sheet find the swap that its rules make?

    python -m stackpool.experiments.sheets.quiz draw quiz.csv --seed 1
    python -m stackpool.experiments.sheets.quiz mark quiz.csv answers.csv

`draw` writes numbered positions from games that the standard deck's full lists play, with no
answers. The reader writes a file with the columns `number`, `take` and `give_up`, and `mark` scores
it. Where the rules leave cards tied, any of them is right, so the sheet's tie-break is not tested.
"""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from stackpool.experiments.sheets.measuring import Deals
from stackpool.solver.batch import Batch, Flags, Ints
from stackpool.solver.cards import Card, parse_cards, spell
from stackpool.solver.deck import STANDARD
from stackpool.solver.errors import InputError, quote
from stackpool.solver.files import write_new
from stackpool.solver.position import Position
from stackpool.solver.spreadsheet import csv_lines, read_sheets
from stackpool.solver.targets import Target, parse_target
from stackpool.strategies.sheet.choosing import NO_WIN, first_wins, still_tied
from stackpool.strategies.sheet.counts import count_cards
from stackpool.strategies.sheet.entries import standard_rules
from stackpool.strategies.sheet.rules import RuleList
from stackpool.strategies.simulator import deals, have_won, play

Row = dict[str, str]

# These are judgements of what makes a fair test.
POSITIONS = 30  # For each target.
WINNING = 3  # Those of them in which a swap wins at once, which tests the first rule.
MOST_RIGHT = 4  # Of a position's 25 swaps. With more right answers, a guess would too often do.
_GAMES = 1_000  # The games that each target's positions are drawn from.

_QUESTION = ("number", "target", "stack", "pool", "discards")
_ANSWER = ("number", "take", "give_up")
_BY_SUIT = (Target.FLUSH, Target.STRAIGHT_FLUSH, Target.ROYAL_FLUSH)

app = typer.Typer(help="The reading test of the standard deck's cheat sheet.", add_completion=False)


def right_swaps(rules: RuleList, batch: Batch) -> Flags:
    """Return whether the rules allow each swap, as rows × Stack places × Pool places."""
    right = np.zeros((len(batch), 5, 5), np.bool_)
    seen = rules.view(batch)
    takes = still_tied(count_cards(seen), rules.conditions(rules.take), "take")
    for take in range(5):
        counts = count_cards(seen, np.full(len(batch), take))
        gives = still_tied(counts, rules.conditions(rules.give), "give up")
        right[:, :, take] = (gives * (takes >> take & 1))[:, None] >> np.arange(5) & 1
    wins = have_won(batch.goal, batch.stacks_after().reshape(-1, 5)).reshape(-1, 5, 5)
    return np.where(wins.any(axis=(1, 2), keepdims=True), wins, right)


def draw_positions(target: Target, seed: int) -> list[Position]:
    """Return one target's positions, drawn evenly from the decisions that make fair questions."""
    rules, rng = standard_rules(target), Deals.QUIZ.rng(target, seed)
    winning: list[tuple[Batch, int]] = []
    others: list[tuple[Batch, int]] = []

    def watch(batch: Batch) -> Ints:
        wins = first_wins(batch) != NO_WIN
        fair = right_swaps(rules, batch).sum(axis=(1, 2)) <= MOST_RIGHT
        winning.extend((batch, row) for row in np.flatnonzero(fair & wins).tolist())
        if batch.pools_left:  # At the last Pool, nothing but a win matters.
            others.extend((batch, row) for row in np.flatnonzero(fair & ~wins).tolist())
        return rules.moves(batch)

    play(watch, STANDARD, target, deals(STANDARD, _GAMES, rng))
    positions = []
    for met, count in (winning, WINNING), (others, POSITIONS - WINNING):
        for index in rng.choice(len(met), count, replace=False):
            batch, row = met[index]
            positions.append(batch.position(row))
    return [positions[index] for index in rng.permutation(POSITIONS)]


def questions(seed: int) -> Iterator[Row]:
    """Yield the quiz's rows. The discards are sorted, as the sheet's grid would show them."""
    positions = (position for target in Target for position in draw_positions(target, seed))
    for number, position in enumerate(positions, 1):
        discards = sorted(position.discards)
        if position.target in _BY_SUIT:
            discards.sort(key=attrgetter("suit"))
        cards = map(spell, (position.stack, position.pool, discards))
        yield dict(zip(_QUESTION, (str(number), str(position.target), *cards), strict=True))


def _card(answer: Row, column: str) -> Card:
    place = f"The {column} of answer {answer['number']}"
    try:
        cards = parse_cards(answer[column], column)
    except InputError as error:
        raise InputError(error.code, column, f"{place}: {error}") from None
    if len(cards) != 1:
        raise InputError("bad-answer", column, f"{place} is not one card: {quote(answer[column])}.")
    return cards[0]


def marked(quiz: Sequence[Row], answers: Iterable[Row]) -> Iterator[Row]:
    """Yield each question with its answer, whether that is `right`, and the rules' own swap.

    A question with no answer is wrong. An answer to no question, or a second one, is refused.
    """
    numbers, by_number = {question["number"] for question in quiz}, {}
    for answer in answers:
        if (number := answer["number"]) in by_number or number not in numbers:
            fault = "is answered twice" if number in by_number else "is not in the quiz"
            raise InputError("bad-answer", "number", f"Number {quote(number)} {fault}.")
        by_number[number] = answer
    for question in quiz:
        target = parse_target(question["target"])
        cards = question["stack"], question["pool"], question["discards"]
        position = Position.parse(STANDARD, target, *cards)
        rules, batch = standard_rules(target), Batch.of([position])
        allowed = [
            (position.pool[take], position.stack[give])
            for give, take in np.argwhere(right_swaps(rules, batch)[0])
        ]
        answer = by_number.get(question["number"], {"take": "", "give_up": ""})
        swap = None
        if answer["take"] or answer["give_up"]:
            swap = _card(answer, "take"), _card(answer, "give_up")
        yield question | {
            "take": answer["take"],
            "give_up": answer["give_up"],
            "right": "yes" if swap in allowed else "no",
            "rules": " or ".join(f"{take} for {give}" for take, give in allowed),
        }


def read_rows(path: Path, columns: Sequence[str]) -> list[Row]:
    """Return these columns of a table. It raises InputError unless they head its first row."""

    def is_heading(cells: Sequence[str]) -> bool:
        return set(columns) <= set(cells)

    rows = read_sheets(path, "answers", is_heading)[0].rows
    if not rows or not is_heading(rows[0]):
        message = f"{path} must begin with the headings {','.join(columns)}."
        raise InputError("bad-file", "answers", message)
    by_heading = (dict(zip(rows[0], cells, strict=False)) for cells in rows[1:] if any(cells))
    return [{name: row.get(name, "") for name in columns} for row in by_heading]


@app.command()
def draw(
    quiz: Annotated[Path, typer.Argument(help="The CSV file to write.")],
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Write a quiz of 30 positions for each target, with no answers."""
    write_new(quiz, "".join(csv_lines(questions(seed))))


@app.command()
def mark(
    quiz: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    answers: Annotated[
        list[Path],
        typer.Argument(exists=True, dir_okay=False, help="CSV files of number, take and give_up."),
    ],
    out: Annotated[Path | None, typer.Option(help="Write the marked quiz to this file.")] = None,
) -> None:
    """Print each wrong answer, and each target's score."""
    given = [answer for path in answers for answer in read_rows(path, _ANSWER)]
    rows = list(marked(read_rows(quiz, _QUESTION), given))
    for row in rows:
        if row["right"] == "no" and row["take"]:
            print("{number}: {take} for {give_up}, but the rules take {rules}.".format_map(row))
    answered = Counter(row["target"] for row in rows if row["take"])
    right = Counter(row["target"] for row in rows if row["right"] == "yes")
    for target, asked in Counter(row["target"] for row in rows).items():
        blank = asked - answered[target]
        unanswered = f", with {blank} unanswered" if blank else ""
        print(f"{target}: {right[target]} of {asked}{unanswered}")
    if out:
        write_new(out, "".join(csv_lines(rows)))


if __name__ == "__main__":
    try:
        app()
    except InputError as refusal:
        print(refusal, file=sys.stderr)
        sys.exit(2)
