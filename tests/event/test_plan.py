"""Whole events: the plan, its problems, and that each cure does cure."""

import json
import re
import tomllib
from pathlib import Path
from random import Random

import pytest
from event.events import CHAIN, NO_TENS, SHORT, analyse, character, task

from stackpool.event import chances

QUADS, ROYAL = 0.918957957630, 0.644704126641
THREE = [task(name, "MECHANIC 10") for name in "ABC"]
DOCS = Path(__file__).parents[2] / "docs"


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(k)} = {as_toml(v)}" for k, v in value.items()) + "}"
    return f"[{', '.join(map(as_toml, value))}]" if isinstance(value, list) else json.dumps(value)


def cured(path, problems, crystals_fewer=0):
    """The analysis once the problems' changes are made."""
    event = tomllib.loads(path.read_text("utf-8"))
    for _, table, name, key, value in (change for each in problems for change in each.changes):
        (row,) = (row for row in event[table] if row["name"] == name)
        value = value - crystals_fewer if key == "crystals" else value
        row[key] = row[key] | value if key == "skills" else value
    new = path.with_name("cured.toml")
    new.write_text("\n".join(f"{key} = {as_toml(v)}" for key, v in event.items()), "utf-8")
    return analyse(new)


def test_one_purse_pays_for_all_of_its_owners_tasks(cli, file):
    path = file(character("Mechanic", "mechanic = 4", 6), *THREE)
    answer = json.loads(cli("event", path, "--json").out)
    plan, problems = answer["plan"], answer["problems"]
    assert [plan[key] for key in ("win", "low", "high", "basis")] == [0, 0, 0, "exact"]
    assert [(s["task"], s["character"]) for s in plan["steps"]] == [("A", "Mechanic")]
    assert plan["planned"]["win"] == plan["steps"][0]["win"] == pytest.approx(QUADS)
    assert plan["left_out"] == ["B", "C"] == [problem["task"] for problem in problems]
    # Four tries give 96.3%, and three only 77.6%.
    assert problems[0]["cure"].startswith("Give Mechanic 18 more crystals (24 in all)")
    text = cli("event", path).out
    assert "Nothing was found" not in text and text.count("Give Mechanic") == 1

    plan = analyse(file(character("Mechanic", "mechanic = 4", 24), *THREE)).to_dict()["plan"]
    assert plan["win"] == pytest.approx(QUADS**3 * (1 + 3 * (1 - QUADS)))
    assert (plan["basis"], plan["proved_best"]) == ("exact", True)
    assert plan["purses"][0]["spent"] == pytest.approx(18 + 6 * (1 - QUADS**3))


def test_the_plan_goes_by_what_each_player_knows(file):
    def found(told):
        more = f"deck = {{ remove = 'As Ks Qh Jd' }}\ntold = {told}"
        return analyse(file(character("Pilot", "pilot = 1", 6, more), task("Fly", "PILOT 7")))

    told, untold = found("true"), found("false")
    (row,) = untold.to_dict()["attempts"]
    assert told.plan.chance.value == pytest.approx(row["win"])
    assert untold.plan.chance.value == pytest.approx(row["untold"]["win"])
    assert untold.plan.chance.high < told.plan.chance.value - 0.03
    assert [problem.kind for problem in told.problems + untold.problems] == ["short-purse"] * 2


def test_a_done_task_is_free_and_opens_what_comes_after_it(file):
    cast = character("Mechanic", "mechanic = 4", 24), character("Scholar", "academic = 1")
    tasks = task("Map", "SCOUT 9"), task("Manual", "ACADEMIC 7", "Map", more="done = true")
    answer = analyse(file(*cast, *tasks, task("Engine", "MECHANIC 12", "Manual"))).to_dict()
    assert [step["task"] for step in answer["plan"]["steps"]] == ["Engine"]
    assert answer["attempts"][0]["alone"] == pytest.approx(1 - (1 - ROYAL) ** 3)
    assert [(each["kind"], each["task"]) for each in answer["problems"]] == [("no-skill", "Map")]


def test_an_event_that_is_over_says_so(cli, file, tmp_path):
    path = file(character("A", "x = 1"), task("T", "X 9", more="done = true"))
    assert "Every Task is done." in cli("event", path, "--out", tmp_path / "out").out
    answer = json.loads(cli("event", path, "--json").out)
    assert (answer["plan"]["win"], answer["plan"]["steps"], answer["problems"]) == (1, [], [])


def test_a_reward_is_earned_first_and_pays_for_what_the_purse_could_not(file):
    tasks = task("Dear", "X 10"), task("Errand", "X 5", more="reward = 10")
    found = analyse(file(character("A", "x = 4", 3), *tasks))
    assert list(found.plan.attempts) == ["Errand", "Dear"] and not found.problems
    assert found.plan.chance.value == pytest.approx(1 - (1 - QUADS) ** 2)


def test_a_task_that_succeeds_at_once_is_certain_unless_it_must_wait_for_a_risk(file):
    tasks = task("Risky", "X 10"), task("Free", "X 2"), task("Later", "X 2", "Risky")
    steps = analyse(file(character("A", "x = 4", 6), *tasks)).to_dict()["plan"]["steps"]
    found = {step["task"]: (step["win"], step["low"], step["basis"]) for step in steps}
    assert found["Free"] == (1, 1, "exact") and found["Later"][0] == pytest.approx(QUADS)


def test_a_card_that_cures_several_problems_is_named_once(cli, file):
    cast = [
        character(n, "x = 1", more="deck = { remove = 'Tc Td Th Ts' }\ntold = true") for n in "AB"
    ]
    text = cli(
        "event", file(*cast, character("C", "x = 1", 99), task("T", "X 9"), task("U", "X 10"))
    ).out
    assert text.count("is impossible for") == 4
    assert re.findall(r"Put Tc back in (\w)'s deck", text) == ["A", "B"]


def test_either_skill_will_do_and_the_better_one_is_used(file):
    cast = character("A", "pilot = 2, academic = 4"), character("B", "pilot = 3")
    rows = analyse(file(*cast, task("T", "PILOT or ACADEMIC 8"))).to_dict()["attempts"]
    assert [(row["skill"], row["cost"]) for row in rows] == [("ACADEMIC", 4), ("PILOT", 5)]


def test_what_would_spoil_it_is_pointed_out_with_its_cure(file):
    cast = (
        character("Pilot", "pilot = 1", more=f"deck = '{NO_TENS}'\ntold = true"),
        character("Poor", "medic = 1", 3),
        character("Cook", "cooking = 1", 5),
        character("Bard", "singing = 1"),
    )
    tasks = (
        *(task("Fly", "PILOT 9"), task("Cure", "MEDIC 7"), task("Sing", "SINGNG 2")),
        *(task("Feast", "COOKING 2", "Fly"), task("Soup", "COOKING 4")),
        *(task("Pie", "COOKING 4", "Soup"), task("Dig", "MINING 12")),
    )
    problems = analyse(path := file(*cast, *tasks)).problems
    assert [(p.kind, p.task or p.character) for p in problems] == [
        *[("impossible", "Fly"), ("unaffordable", "Cure"), ("no-skill", "Sing")],
        *[("blocked", "Feast"), ("chain-unaffordable", "Pie"), ("no-skill", "Dig")],
        *[("impossible-deck", "Fly"), ("idle", "Pilot"), ("idle", "Poor"), ("idle", "Bard")],
    ]
    assert "Did you mean SINGING?" in problems[2].message and "no tens" in problems[6].message
    assert (
        problems[0].cure.startswith("Make it PILOT ") and problems[2].cure == "Make it SINGING 2."
    )
    assert cured(path, problems).problems == []


def test_a_try_that_is_all_but_hopeless_is_cured_by_a_lower_number(file):
    path = file(character("A", "x = 1", 20, "strategy = 'random'"), task("T", "X 9"))
    (problem,) = analyse(path).problems
    assert problem.kind == "hopeless" and problem.cure.startswith("Make it X ")
    assert cured(path, [problem]).plan.is_sound


@pytest.mark.parametrize("seed", range(12))
def test_the_cures_make_a_sound_plan_with_no_crystal_to_spare(file, seed):
    rng = Random(seed)
    cast = [
        character(name, f"{a} = {rng.randint(1, 4)}, {b} = {rng.randint(1, 4)}", rng.randint(0, 16))
        for name, (a, b) in zip("ABC", ("xy", "yz", "zx"), strict=True)
    ]
    tasks = [
        task(n, f"{rng.choice('xyz')} {rng.randint(6, 12)}", *rng.sample("1234"[: n - 1], n > 3),
             more=f"reward = {rng.choice((0, 0, 0, 6))}")
        for n in range(1, 6)
    ]  # fmt: skip
    found = analyse(path := file(*cast, *tasks))
    problems = [problem for problem in found.problems if problem.kind != "idle"]
    assert problems and cured(path, problems).plan.is_sound
    for problem in problems:
        for change in problem.changes:
            fewer = problem._replace(changes=[change._replace(value=change.value - 1)])
            assert not cured(path, [*problems, fewer]).plan.is_sound
    # A lower number may stand in for each gift.
    instead = found.review.cures.instead_of_gifts()
    names = {player.name for player in instead}
    kept = [c for each in problems for c in each.changes if c.name not in names]
    lower = [("", "tasks", a.task.name, "task", a.task.needs) for a in instead.values()]
    assert cured(path, [problems[0]._replace(changes=kept + lower)]).plan.is_sound


def test_a_deck_with_unidentified_cards_carries_its_assumption(cli, file, write, tmp_path):
    write("d.deck", f"{SHORT}\ncount 15")
    more = "deck = { file = 'd.deck' }\ntold = true"
    path = file(character("A", "x = 1", 6, more), task("T", "X 7"))
    answer = json.loads(cli("event", path, "--json", "--out", tmp_path / "out").out)
    assumption, plan = answer["characters"][0]["assumption"], answer["plan"]
    assert "2 added cards" in assumption and answer["characters"][0]["deck"].startswith("15 cards")
    assert plan["basis"] == "estimated" and plan["low"] < plan["win"] < plan["high"]
    assert assumption in cli("event", path).out
    assert assumption in (tmp_path / "out/report.html").read_text("utf-8")
    assert "Then add: 2 cards" in (tmp_path / "out/cards.txt").read_text("utf-8")


@pytest.mark.parametrize("deck", ["{ missing = 5 }", "{ file = 'd.deck' }"])
def test_cards_pulled_or_added_unseen_are_a_secret_too(file, write, deck):
    write("d.deck", "count 57")
    found = analyse(file(character("A", "x = 1", more=f"deck = {deck}"), CHAIN))
    assert found.event.characters[0].has_secret


def test_the_guide_shows_its_event_as_it_is(cli, monkeypatch, tmp_path):
    monkeypatch.undo()  # The guide's figures come from the full number of games.
    monkeypatch.setattr(chances, "cache_folder", lambda: tmp_path)
    guide, example = (
        (DOCS / "game-masters.md").read_text("utf-8"),
        DOCS / "examples/event/derelict.toml",
    )
    assert all(each in example.read_text() for each in re.findall("```toml\n(.*?)```", guide, re.S))
    printed = " ".join(cli("event", example).out.split())
    blocks = re.findall("```text\n(.*?)```", guide, re.S)
    assert blocks and all(" ".join(block.split()) in printed for block in blocks)


def test_a_simulated_chance_agrees_with_the_exact_one_beside_it(file, monkeypatch):
    monkeypatch.setattr("stackpool.event.weekends._MOST_ROWS", 0)
    cast = character("A", "x = 4", 6), character("B", "y = 4", 16)
    plan = analyse(file(*cast, task("T", "X 10"), task("U", "Y 12"))).plan
    assert all(outcome.simulated for outcome in plan.outcomes.values())
    found = [plan.outcomes[name].done.value for name in "TU"]
    assert found == pytest.approx([QUADS, 1 - (1 - ROYAL) ** 2], abs=3e-5)
