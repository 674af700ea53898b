import base64
import csv
import json
import math
import os
import re
from itertools import product
from pathlib import Path

import pytest

import stackpool
from stackpool.event import chances
from stackpool.event.attempts import on_purse
from stackpool.event.forecast import forecast
from stackpool.event.handouts import handouts
from stackpool.event.picture import _lines, layout
from stackpool.event.reading import read_event
from stackpool.event.tables import teams
from stackpool.experiments.benchmarks.event import large_event
from stackpool.solver.chance import Chance
from stackpool.solver.reach import why_impossible

# Every target is solved at once on these.
NO_TENS = "9s Js Qs Ks As 9h Jh Qh Kh Ah 9c 9d"
SHORT = "9s Ts Js Qs Ks As 9h Th Jh Qh Kh Ah 9c"


def character(name, skills, crystals=30, more=""):
    return (
        f"[[characters]]\nname = '{name}'\nskills = {{ {skills} }}\ncrystals = {crystals}\n{more}\n"
    )


def task(name, needs, *after):
    return f"[[tasks]]\nname = '{name}'\ntask = '{needs}'\nafter = {list(after)}\n"


CHAIN = task("Manual", "ACADEMIC 7") + task("Engine", "MECHANIC 12", "Manual")


@pytest.fixture(autouse=True)
def _few_games(monkeypatch):
    monkeypatch.setattr(chances, "GAMES", 2_000)
    monkeypatch.setattr(chances, "_UNTOLD_GAMES", 200)


@pytest.fixture
def file(tmp_path):
    def file(*tables):
        (tmp_path / "event.toml").write_text("".join(tables), encoding="utf-8")
        return tmp_path / "event.toml"

    return file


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
    found = forecast(file(*cast, *tasks), 1)

    def chance(chosen):
        shares = ([each for each in chosen if each.character.name == name] for name in "ABC")
        return math.prod(on_purse(share).value for share in shares if share)

    (chain,) = found.chains
    does = {row["Character"]: row["Does"].split(", ") for row in teams(found).rows}
    by_task = {
        a.task.name: a for a in found.attempts if a.task.name in does.get(a.character.name, ())
    }
    assert len(by_task) == 4 and chance(by_task.values()) == pytest.approx(
        chain.team.chance().value
    )
    assert chain.team.proved_best
    assert chain.team.chance().value == pytest.approx(
        max(map(chance, product(*found.able.values())))
    )


def test_what_would_spoil_it_is_pointed_out(file):
    cast = (
        character("Pilot", "pilot = 1", more=f"deck = '{NO_TENS}'"),
        character("Poor", "medic = 1", 3),
        character("Cook", "cooking = 1", 5),
        character("Bard", "singing = 1"),
    )
    tasks = (
        *(task("Fly", "PILOT 9"), task("Cure", "MEDIC 7"), task("Sing", "SINGNG 2")),
        *(
            task("Feast", "COOKING 2", "Fly"),
            task("Soup", "COOKING 4"),
            task("Pie", "COOKING 4", "Soup"),
        ),
    )
    problems = forecast(file(*cast, *tasks), 1).problems
    assert [(p.kind, p.task or p.character) for p in problems] == [
        *[("impossible", "Fly"), ("unaffordable", "Cure"), ("no-skill", "Sing")],
        *[("blocked", "Feast"), ("chain-unaffordable", "Pie"), ("impossible-deck", "Fly")],
        *[("idle", "Pilot"), ("idle", "Poor"), ("idle", "Bard")],
    ]
    assert "Did you mean SINGING?" in problems[2].message and "no tens" in problems[5].message


def test_two_secret_decks_give_the_same_handout_as_no_secret(file):
    def pdf(more):
        found = forecast(
            file(character("Mechanic", "mechanic = 4, academic = 1", more=more), CHAIN), 1
        )
        return handouts(found, "https://example.com/").pdf()

    first, second = (
        f"deck = '{NO_TENS}'",
        f"deck = {{ name = 'x', deck = '{SHORT} Jk', jokers = 'wild', ace_low = false }}",
    )
    assert pdf(first) == pdf(second) == pdf("")
    assert len({pdf(""), pdf(f"{first}\ntold = true"), pdf(f"{second}\ntold = true")}) == 3


def test_cards_pulled_at_random_are_a_secret_too(file):
    event = read_event(file(character("A", "x = 1", more="deck = { missing = 5 }"), CHAIN))
    assert event.characters[0].has_secret


def test_a_change_of_skills_plays_no_games(file, monkeypatch):
    deck = f"deck = '{SHORT}'\nstrategy = 'memory k=5'"
    forecast(file(character("A", "academic = 1", more=deck), CHAIN), 1)
    monkeypatch.delattr(chances.Question, "answer")
    assert forecast(file(character("A", "mechanic = 9", 5, deck), CHAIN), 1).rows[0]["untold"]


def test_an_edited_strategy_is_not_answered_from_the_cache(file, tmp_path):
    wins = set()
    for move in "09":
        (tmp_path / "mine.py").write_text(f"def choose(p): return p.swaps[{move}]")
        more = f"deck = '{SHORT}'\ntold = true\nstrategy = 'mine:choose'"
        wins.add(forecast(file(character("A", "academic = 6", more=more), CHAIN), 1).rows[0]["win"])
    assert len(wins) == 2


def test_out_writes_four_files_in_which_names_stay_text(cli, file, tmp_path):
    name, out = "=<b>Zoë</b> #x $y$", tmp_path / "out"
    event = file(character(name, "academic = 1", more=f"deck = '{NO_TENS}'"), CHAIN)
    command = "event", event, "--out", out, "--jobs", 1
    assert name in cli(*command).out
    page = (out / "report.html").read_text(encoding="utf-8")
    assert "<b>" not in page and "&lt;b&gt;Zoë" in page
    assert b"Engine" in base64.b64decode(re.search(r'base64,([^"]+)', page)[1])
    with (out / "attempts.csv").open(encoding="utf-8-sig") as table:
        assert [row["character"] for row in csv.DictReader(table)] == [f"'{name}"]
    assert "Pull: 2c 2d" in (out / "cards.txt").read_text(encoding="utf-8")
    assert (out / "handouts.pdf").read_bytes().startswith(b"%PDF")

    assert cli(*command).status == 0
    (out / "cards.txt").write_text("my notes")
    refused = cli(*command)
    assert refused.status == 2 and "cards.txt" in refused.err and "--force" in refused.err
    assert (out / "cards.txt").read_text() == "my notes"


def test_in_the_picture_no_boxes_overlap_and_every_arrow_points_down(file):
    event = read_event(file(large_event(1)))
    places = layout(event)
    assert len(places) == 60
    for (name, (x, y)), (other, (other_x, other_y)) in product(places.items(), repeat=2):
        assert name == other or y != other_y or abs(x - other_x) >= 1
        assert other not in event.tasks[name].after or other_y < y


def test_a_name_is_cut_to_fit_its_box_in_any_script():
    assert _lines("Fix the engine", 2) == ["Fix the engine"]
    assert _lines("x" * 50, 1) == ["x" * 20 + "…"]
    assert _lines("機" * 50, 2) == ["機" * 10, "機" * 9 + "…"]


def test_the_guide_shows_its_event_as_it_is(cli, monkeypatch):
    docs = Path(__file__).parents[2] / "docs"
    guide, example = (
        (docs / "game-masters.md").read_text("utf-8"),
        docs / "examples/event/derelict.toml",
    )
    assert all(
        block in example.read_text() for block in re.findall("```toml\n(.*?)```", guide, re.S)
    )
    # What spoils it depends only on which hands are impossible, so the solving is left out.
    monkeypatch.setattr(chances, "cache_folder", lambda: Path(os.devnull))
    monkeypatch.setattr(
        chances.Question, "answer", lambda q: Chance.exact(bool(why_impossible(*q[:2])), 1)
    )
    assert re.findall("```text\n(.*?)```", guide, re.S)[0] in cli("event", example, "--jobs", 1).out
