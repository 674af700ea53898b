"""The chances of one try, and the figures that look at one Task or chain by itself."""

import json
import math
import os
from itertools import combinations, product
from random import Random

import pytest
from event.events import CHAIN, SHORT, analyse, character, task

import stackpool
from stackpool.event import chances
from stackpool.event.attempts import on_purse
from stackpool.event.plan import all_done
from stackpool.solver.cards import spell
from stackpool.solver.deck import STANDARD
from stackpool.solver.deck_options import make_deck
from stackpool.solver.rules import wins
from stackpool.solver.targets import Target


def test_each_attempt_agrees_with_task_and_a_chain_with_arithmetic(cli, file):
    cast = (
        character("Mechanic", "mechanic = 4, academic = 1", 22),
        character("Hand", "Mechanic = 12"),
    )
    answer = json.loads(cli("event", file(*cast, CHAIN), "--json").out)
    manual, engine, free = answer["attempts"]
    for row, same in ((manual, stackpool.task(7, 1, 22)), (engine, stackpool.task(12, 4, 22))):
        for key in ("target", "cost", "win", "low", "high", "basis", "win_within_budget"):
            assert row[key] == pytest.approx(same.to_dict()[key])
    # 22 crystals pay for one try of each, and one more of either.
    p, q = manual["win"], engine["win"]
    assert engine["alone"] == pytest.approx(p * q * (1 + (1 - p) + (1 - q)))
    assert engine["crystals_90"] == 8 * math.ceil(math.log(0.1) / math.log(1 - q))
    assert manual["careless"]["high"] < manual["win"] - 0.15
    assert (free["target"], free["cost"], free["win"], free["alone"]) == (None, 0, 1, 0)
    assert [each["best"] for each in answer["tasks"]] == ["Mechanic", "Hand"]
    assert answer["chains"][0]["win"] == pytest.approx(manual["win_within_budget"])
    assert answer["problems"] == []


def test_a_chain_is_shared_out_as_well_as_it_can_be(file):
    cast = (
        character("A", "x = 2, y = 2", 16),
        character("B", "x = 1, z = 2", 15),
        character("C", "y = 1, z = 3", 9),
    )
    tasks = task("1", "X 8"), task("2", "Y 8", "1"), task("3", "Z 10", "2"), task("4", "X 9", "3")
    found = analyse(file(*cast, *tasks))
    (chain,) = found.to_dict()["chains"]
    team = [found.candidates[t][each["character"]] for each in chain["team"] for t in each["tasks"]]
    every = product(*(attempts.values() for attempts in found.candidates.values()))
    assert len(team) == 4 and chain["win"] == pytest.approx(all_done(team).value)
    assert chain["win"] == pytest.approx(max(all_done(each).value for each in every))


def test_alone_counts_each_task_of_a_branching_chain_once(file):
    rng = Random(1)
    tasks = [
        task(n, f"X {rng.randint(1, 10)}", *map(str, rng.sample(range(n), min(n, 2))))
        for n in range(9)
    ]
    found = analyse(file(character("A", "x = 2", 45), *tasks))
    for row in found.chains.rows():
        chain = [found.candidates[name]["A"] for name in found.event.chains[row["task"]]]
        for figures, play in ((row, "own"), (row["careless"], "careless")):
            alone = figures["alone"], figures["alone_low"], figures["alone_high"]
            assert alone == pytest.approx(on_purse(chain, play), abs=1e-12)


@pytest.fixture
def asked(monkeypatch, tmp_path):
    """The questions that get worked out, from an empty cache."""
    questions, answer = [], chances.Question.answer
    monkeypatch.setattr(chances, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(chances.Question, "answer", lambda q: questions.append(q) or answer(q))
    return questions


def test_a_plan_asks_only_for_real_play_and_once_for_decks_that_are_alike(cli, file, asked):
    cast = [
        character(card, "x = 1", more=f"deck = {{ remove = '{card}' }}") for card in ("As", "2h")
    ]
    cli("event", file(*cast, task("T", "X 7")))
    assert [(q.target, q.style.told) for q in asked] == [(Target.FOUR_OF_A_KIND, False)]
    cli("event", file(*cast, task("U", "X 7"), task("V", "X 7")))
    assert len(asked) == 1


@pytest.mark.parametrize("target", Target)
def test_relabelling_a_deck_keeps_its_winning_hands(target):
    rng = Random(int(target))
    assert chances._relabelled(STANDARD, target) == STANDARD
    for copies in (1, 2):
        cards = rng.sample([c for c in STANDARD.cards if c >= 28] * copies, 15)
        deck = make_deck(spell([*cards, 52]), jokers="wild")
        counts = [
            sum(wins(deck.goal(target), hand) for hand in combinations(each.cards, 5))
            for each in (deck, chances._relabelled(deck, target))
        ]
        assert counts[0] == counts[1]


def test_the_answer_is_the_same_for_any_number_of_threads(file, tmp_path, monkeypatch):
    cast = [character(n, "x = 1", 20, f"deck = '{SHORT} {n}c {n}d'") for n in "2KA"]
    path, answers = file(*cast, task("T", "X 7"), task("U", "X 9"), task("V", "X 3")), []
    monkeypatch.setattr("stackpool.solver.machine.cores", lambda: 4)
    for threads in (1, 4):
        monkeypatch.setattr(chances, "cache_folder", lambda: tmp_path / str(threads))  # noqa: B023
        answers.append(analyse(path, threads).to_dict())
    assert answers[0] == answers[1]


def test_an_edited_strategy_is_not_answered_from_the_cache(file, tmp_path):
    found = set()
    for move in "09":
        (tmp_path / "mine.py").write_text(f"def choose(p): return p.swaps[{move}]")
        more = f"deck = '{SHORT}'\ntold = true\nstrategy = 'mine:choose'"
        found.add(
            analyse(file(character("A", "academic = 6", more=more), CHAIN))
            .plan.attempts["Manual"]
            .chance()
        )
    assert len(found) == 2


def test_a_users_own_strategy_runs_in_other_processes_with_the_same_result(
    file, tmp_path, monkeypatch
):
    (tmp_path / "mine.py").write_text(
        "import os, pathlib\n"
        "class Mine:\n"
        "    def start(self, deck, target, games, rng):\n"
        f"        pathlib.Path({str(tmp_path)!r}, f'{{os.getpid()}}.pid').touch()\n"
        "        return lambda batch: rng.integers(25, size=len(batch))\n"
    )
    monkeypatch.undo()  # Other processes play the full number of games, so this one must too.
    more = f"deck = '{SHORT}'\ntold = true\nstrategy = 'mine:Mine'"
    path = file(character("A", "x = 1", 99, more), task("T", "X 2"), task("U", "X 4"))

    def plan(jobs):
        monkeypatch.setattr(chances, "cache_folder", lambda: tmp_path / str(jobs))
        return analyse(path, jobs).plan.to_dict()

    in_workers = plan(2)
    assert list(tmp_path.glob("*.pid")) and not (tmp_path / f"{os.getpid()}.pid").exists()
    assert in_workers == plan(1)
