"""A fight at the prompt: the working, the Gamemaster's word, and the file that it is saved in."""

import io
import json
import re
from random import Random

import pytest
from bridge.support import DATA, EXAMPLES

from stackpool import bridge
from stackpool.bridge.changes import read_fight
from stackpool.cli.bridge import fight_prompt
from stackpool.cli.bridge.fight_file import FightFile

SAVE = "duel.fight.json"
# Short menus make the advice quick, and bind nothing that is typed.
MENUS = [f"--set={name}.menu=pass" for name in ("Captain", "Pilot", "Scientist", "Engineer")]


@pytest.fixture
def table(cli, monkeypatch, tmp_path):
    """Sit down to the duel, with these settings, and type these lines."""
    (tmp_path / "duel.toml").write_bytes((EXAMPLES / "duel.toml").read_bytes())
    monkeypatch.chdir(tmp_path)

    def sit(*lines, options=(), file="duel.toml", **settings):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        changes = [f"--set={key}={value}" for key, value in settings.items()]
        return cli("bridge", "fight", file, *MENUS * (file == "duel.toml"), *changes, *options)

    return sit


def said(sitting):
    return " ".join(sitting.out.split())


def saved():
    return bridge.load(SAVE)


def test_a_sitting_is_saved_resumed_and_undone(table):
    shot = ("gunner fire", 3, 99, 10, "9 damage", "1 damage")
    first = table("help", *shot, "set power=2; Threat=3")
    assert (first.status, "Captain direct Gunner fire" in first.out) == (0, True)
    assert "from 0 to 14, not 99" in first.err and "too little Momentum" in first.err
    scene = saved().scene
    assert (scene.target_shields, scene.power, scene.enemy.threat) == (9, 2, 3)

    second = table("undo", "undo", "undo", "quit")
    assert "Going on from step 2" in second.out and "nothing to take back" in second.err
    assert re.findall("Took back: (.*)", second.out) == [
        "Set power=2; target.threat=3",
        "Round 1. Gunner: Fire Phasers, no extra dice.",
    ]
    assert saved().scene.target_shields == 14


def test_a_step_as_people_type_it(table):
    shot = ("3 successes", "?", "status", 9, 2, "none", "struct")
    assert table("pilot pass", "", *shot, "exit", "set power=1").err == ""
    scene = saved().scene
    assert (scene.shields, scene.fault("structure").breaches, scene.power) == (5, 1, 9)


def test_corrections_as_people_type_them(table):
    lines = ("set momentum 3", "set enemy.power=4, Cruiser shields = 5;", "set")
    sitting = table(*lines, "set damage={engines=1, sensors=2}, threat=7")
    scene, enemy = saved().scene, saved().scene.enemy
    assert (saved().situation.momentum, enemy.power, enemy.threat) == (3, 4, 7)
    assert (scene.target_shields, len(scene.faults)) == (5, 2)
    assert sitting.err.startswith("Say what to change")


def test_the_working_is_shown_and_can_be_read_back(table, tmp_path):
    ours = ("gunner fire buy 1", 5, 9, "1 damage, 1 penetration, devastating")
    theirs = ("enemy fire", 3, 12, 2, "1 penetration", 4)
    hurt = {"damage": "{sensors=2, structure=2}", "shields": 6}
    shown = said(table(*ours, *theirs, **hurt))
    log = read_fight(tmp_path / SAVE).log
    assert log[1:] == [
        [
            "Round 1. Gunner: Fire Phasers, buy 1 die for 1 Momentum.",
            "Difficulty 3 = 2 base + 1 Damaged Sensors",
            "5 successes against Difficulty 3. Passed: spend 4 on the hit (Devastating Attack,"
            " Penetration ×1, +1 damage).",
            "Our Power 8 = 9 − 1 for the Task",
            "Damage 10 = 9 rolled + 1 bought",
            "Resistance 4 = 6 − 2 Penetration",
            "Hit: 10 − 4 Resistance = 6. Its Shields 14 → 8. 1 Breach: 5 or more damage.",
            "Devastating Attack, at half damage: 5 − 4 Resistance = 1. Its Shields 8 → 7."
            " No Breach.",
            "Its Breaches 0 → 1: 2 Power lost at once; one Turn fewer next Round. Power 10 → 8.",
            "Momentum 0 = 1 − 1 for dice + 2 from the roll + 2 bonus − 4 spent",
        ],
        [
            "Round 1. Cruiser: Fire Disruptors, no extra dice.",
            "Difficulty 2 (base)",
            "3 successes against Difficulty 2. Passed: spend 1 on the hit (Penetration ×1).",
            "Its Power 7 = 8 − 1 for the Task",
            "Damage 14 = 12 rolled + 2 Vicious",
            "Resistance 1 = 4 − 1 Damaged Structure − 2 Penetration",
            "Hit: 14 − 1 Resistance = 13. Our Shields 6 → 0. 2 Breaches: 5 or more damage,"
            " Shields at 0.",
            "Breaches in Engines 0 → 2: 2 Power lost at once; its Tasks and any that need Power"
            " +1 Difficulty and +1 complication range, until a Restore. Power 8 → 6.",
            "Damaged Engines: its Tasks +2 Difficulty; 1 Power lost each Round; repair at"
            " Difficulty 3.",
            "Threat 10 = 10 + 1 from the roll − 1 spent",
        ],
    ]
    assert all(line in shown for lines in log for line in lines[1:])
    read_back = said(table("log", file=SAVE))
    assert all(line in read_back for lines in log for line in lines)
    assert "1. Round 1" not in table("log 1", file=SAVE).out


def test_a_ruling_lasts_for_one_roll_and_what_lasts_is_on_show(table):
    lines = ("captain direct gunner fire with advantage", 0, "set turn=crew", "gunner fire")
    shown = said(table(*lines, "undo", "set fire-weapon.modifier=1", **{"Pilot.determination": 2}))
    assert re.search(r"Difficulty 1 = 2 base − 1 Advantage;.*Difficulty 2 \(base\);", shown)
    assert "Rulings fire-weapon.modifier=1 Determination Pilot 2 Direct used Captain" in shown


@pytest.mark.parametrize(
    ("answer", "threat", "in_play", "modifier"),
    [("", 12, 0, 0), ("keep", 10, 1, 0), ("phasers", 10, 0, 1), ("A console sparks", 10, 0, 0)],
)
def test_a_complication(table, answer, threat, in_play, modifier):
    assert table("gunner fire", "1 with complication", answer).err == ""
    now = saved()
    found = now.target.threat, now.situation.complications, now.inputs("fire-weapon").modifier
    assert found == (threat, in_play, modifier)


def test_the_enemy_pays_threat_for_its_complications(table):
    sitting = table("2 complications", "0, 2 complications", "", "", turn="enemy")
    assert (saved().target.threat, "Give the successes" in sitting.err) == (6, True)


@pytest.mark.parametrize(
    ("lines", "left"),
    [
        (("gunner fire", "reroll", "", 2), 0),
        (("gunner fire", "0 then reroll", "free", 2), 1),
        (("gunner fire", "2 after a free reroll"), 1),
        (("gunner fire with a reroll", "", 2), 0),
    ],
)
def test_a_reroll_of_the_d20s(table, lines, left):
    assert table(*lines, 8, "nothing", **{"Gunner.determination": 1}).err == ""
    assert (saved().duties[2].determination, saved().target.shields) == (left, 12)


def test_a_reroll_of_the_damage_costs_a_point(table):
    sitting = table("gunner fire", 2, 1, *["reroll", 3] * 3, "reroll", "free reroll", 9, "")
    assert sitting.err.count("too little Momentum") == 1
    assert "Momentum 0 = 1 + 2 bonus" + " − 1 for a reroll" * 3 in said(sitting)
    assert (saved().situation.momentum, saved().target.shields) == (0, 11)


def test_an_advantage_helps_the_task_that_is_named(table):
    sitting = table("Captain create advantage", 3, "advantage", "nothing", "Gunner fire", "scan")
    assert "Which Task does the Advantage help?" in sitting.out
    assert bridge.odds(SAVE, "fire-weapon").difficulty.value == 1
    assert bridge.odds(SAVE, "scan-for-weakness").difficulty.value == 1
    assert saved().situation.momentum == 0


@pytest.mark.parametrize("key", ["", "n"])
def test_one_key_declines_a_second_task(table, key):
    sitting = table("gunner fire", 0, key, **{"Gunner.determination": 1})
    assert "Determination for a second Task): Fire" in sitting.out
    now = saved()
    assert (now.acting, now.situation.turn, now.duties[2].determination) == (None, "enemy", 1)


def test_a_fight_with_no_step_gives_way_to_a_changed_file(table):
    table()
    assert (table(power=1).status, saved().scene.power) == (0, 1)


def test_no_saved_fight_is_lost(table, tmp_path):
    table("pilot pass", "")
    before = (tmp_path / SAVE).read_bytes()
    assert table(power=1).status == 2
    assert table(options=["--new"]).status == 0
    assert (tmp_path / "duel.fight-2.json").read_bytes() == before
    (tmp_path / SAVE).write_text("mine")
    assert table().status == 2
    assert table(options=["--new"]).status == 0
    assert (tmp_path / "duel.fight-3.json").read_text() == "mine"


def test_terminals_that_share_a_fight_never_erase_each_others_steps(table, tmp_path, capsys):
    """Random steps and undos in several terminals, against a list of steps for each."""
    table("set power=1")
    rng, terminals = Random(1), []
    for number in range(60):
        if number % 10 == 0:
            terminals.append(file := FightFile(tmp_path / SAVE, {}, None, False))
            file.begin()
        file, on_disk = rng.choice(terminals), {p: read_fight(p) for p in tmp_path.glob("*.json")}
        stale = on_disk[old_path := file.path] != file.fight
        if len(file.fight.steps) > 1 and rng.random() < 0.3:
            file.take_back()
        else:
            file.add({"title": str(number)}, [str(number)])
        assert read_fight(file.path) == file.fight
        assert all(read_fight(path) == was for path, was in on_disk.items() if path != file.path)
        if stale and on_disk[old_path] != file.fight:
            assert file.path not in on_disk
            assert "something else has changed it" in capsys.readouterr().err
    assert len({file.path for file in terminals}) > 2


def test_set_leaves_a_saved_fight_as_it_is(table, tmp_path):
    table("pilot pass", "")
    before = (tmp_path / SAVE).read_bytes()
    assert "Resistance 1," in table(file=SAVE, **{"target.resistance": 1}).out
    assert list(tmp_path.glob("*.json")) == [tmp_path / SAVE]
    assert "duel.fight-2.json" in table(0, file=SAVE, **{"target.resistance": 1}).err
    assert (tmp_path / SAVE).read_bytes() == before
    assert bridge.load("duel.fight-2.json").target.resistance == 1


def test_json_says_which_file_it_read(table):
    def files(file):
        answer = json.loads(table(options=["--json"], file=file).out)
        return answer["read"], answer["not_read"], answer["scenario"]["situation"]["power"]

    assert files("duel.toml") == ("duel.toml", None, 9)
    table("set power=1")
    assert (files("duel.toml"), files(SAVE)) == (("duel.toml", SAVE, 9), (SAVE, None, 1))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"steps": [{}],}', "line 1"),
        ("[]", "no list of steps"),
        ('{"format": 2, "steps": [{}]}', "has 2"),
    ],
)
def test_a_file_that_is_no_saved_fight_is_refused_with_the_cause(table, tmp_path, text, words):
    (tmp_path / SAVE).write_text(text)
    assert words in table(file=SAVE).err
    assert (tmp_path / SAVE).read_text() == text


def test_a_fight_saved_with_no_log_goes_on(table, tmp_path):
    (tmp_path / SAVE).write_bytes(before := (DATA / "format-1.fight.json").read_bytes())
    shown = said(table("log", file=SAVE))
    assert "Shields 0 of 12, Resistance 4, Power 4, 2 Breaches in Engines, 1 Breach in" in shown
    assert (tmp_path / SAVE).read_bytes() == before
    assert table("undo", "set power=1", file=SAVE).err == ""
    assert read_fight(tmp_path / SAVE).steps[:-1] == json.loads(before)["steps"][:-1]
    assert not saved().scene.fault("structure").disrupted


LINES = """
gunner fire|fire with advantage|difficulty 1|at sensors|gunner ready fire|trigger|pilot pass|skip
pilot skip|captain create advantage|captain direct gunner fire|enemy fire|keep initiative|undo|n
3 with complication|reroll|advantage|keep|fire|structure|2|3|4|9|0|swift|||||||||
"""


def test_whatever_is_typed_the_file_follows_and_undo_leads_back(table, tmp_path, monkeypatch):
    """Random lines, against a stack of the states that the sitting has been in."""
    rng, states, prompt = Random(1), [], fight_prompt._FightSitting._prompt

    def checked(sitting, choice):
        steps, log = read_fight(tmp_path / SAVE)
        now = json.loads(json.dumps(sitting.play.tables()))
        assert len(log) == len(steps) and (len(steps) == 1 or steps[-1] == now)
        states[len(steps) :] = []
        states.extend([now] * (len(steps) - len(states)))
        assert states[-1] == now
        return prompt(sitting, choice)

    monkeypatch.setattr(fight_prompt._FightSitting, "_prompt", checked)
    lines = rng.choices(re.split(r"[|\n]", LINES), k=120)
    assert table(*lines, **{"Gunner.determination": 3, "target.shields": 60}).status == 0
    assert len(states) > 3
    table(*["undo"] * len(states), file=SAVE)
    assert len(states) == 1
