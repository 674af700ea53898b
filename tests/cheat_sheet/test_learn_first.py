"""The sheet's advice says what the study in results/skills found, and only where that holds."""

import csv
from pathlib import Path

import pytest

from stackpool.cheat_sheet import learn_first as advice
from stackpool.cheat_sheet.content import make_sheet
from stackpool.solver.deck import STANDARD
from stackpool.solver.targets import Target, parse_target

STUDY = Path(__file__).parents[2] / "results" / "skills"
SKILLS = ("noticing", "remembering", "weighing", "timing")


def rows(name):
    return list(csv.DictReader((STUDY / name).read_text(encoding="utf-8").splitlines()))


def test_each_first_skill_and_its_worth_are_the_studys():
    found = {
        parse_target(row["target"]): (row["skill"], pytest.approx(100 * float(row["first"]), abs=1))
        for row in rows("summary.csv")
        if row["step"] == "1"
    }
    assert found == advice.BEST_FIRST


def test_the_least_loss_and_the_least_gain_are_the_studys():
    def losses(*learned):
        return [
            100 * float(row["loss"])
            for row in rows("combinations.csv")
            if all(row[skill] == str(skill in learned) for skill in SKILLS)
        ]

    gains = [none - two for none, two in zip(losses(), losses("noticing", "weighing"), strict=True)]
    assert int(min(losses())) == advice.LOST_WITH_NO_SKILL
    assert round(min(gains)) == advice.GAINED_WITH_NO_MEMORY


def test_it_is_printed_only_for_the_game_that_was_studied():
    assert "## What to learn first" in make_sheet(STANDARD).document.markdown()
    assert "learn first" not in make_sheet(STANDARD, [Target.FLUSH]).document.markdown()
    for deck in STANDARD.changed(remove="9c"), STANDARD.under(max_pools=4):
        assert advice.learn_first(deck, Target) == []
