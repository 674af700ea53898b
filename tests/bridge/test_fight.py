import csv
import json
import re
from copy import copy
from random import Random

import pytest
from bridge.support import EXAMPLES, example, officer

from stackpool import bridge
from stackpool.bridge.damage import Spend
from stackpool.bridge.fight import Ending, FightOdds
from stackpool.bridge.lookahead import RoundByRound
from stackpool.bridge.moves import Wish
from stackpool.bridge.play import Outcome, RandomDice
from stackpool.bridge.typed import read_wish
from stackpool.solver.errors import InputError

# The Pilot and the Gunner alone, so that advice is quick.
PAIR = example("duel") | {"officers": example("duel")["officers"][1:3]}


def fight(**changes):
    return bridge.fight(PAIR, **changes)


def take(fight, task, *successes, **dice):
    fight.declare(task)
    return fight.record(*successes, **dice)


def test_a_hit_on_the_crew_lands_on_a_system():
    duel = fight(turn="enemy", shields=3)
    take(duel, "enemy fire", 2, damage=9, effects=0, systems=[6])
    scene = duel.standing.scene
    assert (scene.shields, scene.power, scene.enemy.power, scene.enemy.turns) == (0, 7, 9, 5)
    assert str(scene.fault("engines")) == "Engines 2 (to restore)"
    duel.declare("pilot maneuver")
    assert duel.instruction.text.startswith("Pilot: Restore Engines, then Maneuver")


def test_a_disrupted_system_bars_a_directed_task():
    damage = {"weapons": {"breaches": 1, "disrupted": True}}
    with pytest.raises(InputError, match="Weapons restored"):
        fight(damage=damage, **{"Pilot.station": "command"}).declare("pilot direct gunner fire")


def test_broken_engines_lose_power_as_the_round_ends():
    duel = fight(damage={"engines": 4}, done="Pilot", **{"target.turns_left": 0})
    take(duel, "gunner power management", 2)
    assert (duel.round, duel.standing.scene.power) == (2, 9 + 1 - 2)
    assert duel.working[-1] == "The Round ends. Our Power 8 = 10 − 2 lost by the Engines"


def test_the_table_may_say_what_is_restored():
    impact = {"breaches": 1, "disrupted": True}
    duel = fight(damage={"engines": impact, "sensors": impact})
    duel.declare("gunner restore sensors, then fire")
    assert duel.instruction.text.startswith("Gunner: Restore Sensors, then Fire")
    assert duel.instruction.roll.difficulty == 3


def test_what_makes_the_enemys_tasks_harder():
    def rating(**changes):
        duel = fight(turn="enemy", **changes)
        duel.declare("enemy fire")
        return duel.instruction.roll.difficulty

    harder = [{"effect": "evasive-action"}, {"target.effects.tactical": 1}, {"target.breaches": 3}]
    assert [rating(**change) for change in ({}, *harder)] == [2, 3, 3, 4]


def test_everything_carries_into_the_next_round():
    duel = fight(target_shields=0, **{"target.turns": 2, "Gunner.determination": 2})
    take(duel, "pilot evasive buy 1 for 1 threat", 1)
    take(duel, "enemy fire", 0)
    take(duel, "gunner fire determination die", 3, damage=7)
    take(duel, "gunner end")
    assert (duel.round, duel.standing.scene.enemy.turns) == (1, 1)
    take(duel, "enemy fire", 0)
    scene, hull = duel.standing.scene, duel.standing.scene.enemy.fault("hull")
    assert (duel.round, scene.power, scene.level("evasive-action"), scene.threat) == (2, 7, 1, 0)
    assert (hull.breaches > 0, scene.enemy.turns, scene.enemy.power) == (True, 1, 6)
    assert scene.enemy.threat == 5
    assert [duty[:3] for duty in duel.standing.stage.duties] == [(False, 0, 0), (False, 0, 1)]


def test_a_typed_task_leaves_what_the_advised_one_would():
    duel = fight()
    advised = duel.choice.stake.passed.scene
    duel.declare(duel.instruction.text)
    assert duel.choice.stake.passed.scene == advised


def test_the_enemys_evasive_action_ends_with_the_next_round():
    duel, levels = fight(**{"target.turns": 1}), []
    for theirs in (("enemy evasive", 1), ("enemy fire", 0)):
        for step in (("pilot skip",), theirs, ("gunner pass",)):
            take(duel, *step)
        levels.append((duel.round, duel.standing.scene.enemy.level("evasive-action")))
    assert levels == [(2, 1), (3, 0)]


def test_the_initiative_is_kept_once():
    duel = fight(momentum=6)
    for task in ("pilot pass", "keep initiative", "gunner skip"):
        take(duel, task)
    assert (duel.momentum, duel.instruction.officer) == (4, "Cruiser")
    with pytest.raises(InputError):
        duel.declare("keep initiative")


def test_a_rammer_takes_its_share_on_either_side():
    duel = fight(range="close", momentum=0)
    take(duel, "pilot ram", 2, damage=0)
    duel.record(damage=8, effects=0)
    assert duel.standing.scene.shields == 12 - (8 - 4)
    take(duel, "enemy ram", 2, damage=7, effects=1, systems=[])
    assert duel.standing.scene.target_shields == 14 - (7 + 1 - 6)


def test_how_a_fight_ends():
    won = fight(target_shields=0, **{"target.breaches": 5})
    take(won, "gunner fire", 2, damage=9)
    lost = fight(turn="enemy", shields=0, damage={"structure": 4})
    take(lost, "enemy fire", 4, damage=5, systems="structure, structure")
    assert (won.result, won.instruction, lost.result) == ("won", None, "lost")


def test_the_tables_of_a_fight_say_exactly_where_it_stands():
    crew = {"Gunner.determination": 2, "Pilot.menu": "attack-pattern, ram, assist", "threat": 3}
    start = fight(**crew)
    for seed in range(2):
        duel, dice = bridge.Fight(start.scenario, start.planner), RandomDice(Random(seed))
        while choice := duel.choice:
            duel.take(choice, dice)
            stored = bridge.load(json.loads(json.dumps(duel.tables())))
            again = bridge.Fight(stored, start.planner)
            assert (again.standing, again.round) == (duel.standing, duel.round)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("fire", "Gunner: Fire Phasers, no extra dice."),
        (
            "GUNNER fires phasers, 2 power, buys 1",
            "Gunner: Fire Phasers with 2 extra Power, buy 1 die for 1 Momentum.",
        ),
        ("tactical fire buy 2", "Gunner: Fire Phasers, buy 2 dice for 1 Momentum and 2 Threat."),
        ("gunner fire-weapon", "Gunner: Fire Phasers, no extra dice."),
        ("gunner shoots, one extra die", "Gunner: Fire Phasers, buy 1 die for 1 Momentum."),
        ("fire buy two dice with threat", "Gunner: Fire Phasers, buy 2 dice for 3 Threat."),
        ("Pilot passes", "Pilot: Pass, and keep the Turn for later."),
        ("fire at the Cruiser's engines", "Gunner: Fire Phasers at Engines, no extra dice."),
        ("fire at enemy sensors", "Gunner: Fire Phasers at Sensors, no extra dice."),
        ("pilot evades", "Pilot: Evasive Action, no extra dice."),
        ("pilot fire", "Pilot: Fire Phasers by Override, no extra dice."),
        ("gunner assist pilot", "Gunner: Assist Pilot."),
    ],
)
def test_a_task_as_typed(typed, meant):
    duel = fight()
    for text in (typed, meant):
        duel.declare(text)
        assert duel.instruction.text == meant


def test_a_number_in_a_name_counts_nothing():
    duel = fight(**{"Gunner.name": "Seven of Nine"})
    duel.declare("seven of nine power management")
    assert duel.instruction.text.startswith("Seven of Nine: Power Management")


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("pilot", "Which of these"),
        ("dance", "Nothing"),
        ("fire buy 4", "Nothing"),
        ("fire 2 power", "needs 3 Power"),
        ("gunner damage control", "nothing needs repair"),
        ("gunner repair engines", "nothing needs repair"),
        ("gunner restore comms, then fire", "Communications has no impact"),
        ("fire strength 3", "has a strength"),
        ("gunner ready fire with advantage", "A ruling is for a roll"),
        ("pilot evade at engines", "Only a weapon"),
        ("pilot pass with advantage", "A ruling is for a roll"),
        ("pilot break free", "needs a Tractor Beam"),
    ],
)
def test_a_task_that_cannot_be(typed, words):
    with pytest.raises(InputError, match=words):
        fight(power=2).declare(typed)


@pytest.mark.parametrize(
    "typed",
    [
        "2 damage, 1 penetration, devastating",
        "dev damage 2 pen 1",
        "two extra damage and 1 penetration and devastating",
        "Devastating Attack, Penetration ×1, +2 damage",
    ],
)
def test_a_spend_as_typed(typed):
    assert read_wish(typed, [""], is_attack=True) == Wish(Spend(2, 1, True))


def test_a_result_is_chosen_by_its_place_or_by_its_words():
    def wish(typed):
        offers = ["", "spend 1 for +2 Power in all", "spend 2 for +3 Power in all"]
        return read_wish(typed, offers, is_attack=False)

    assert wish("3") == wish("Spend two") == wish("spend 2 for +3 Power in all") == Wish(result=2)
    assert wish("3 swift") == wish("spend 2, swift") == Wish(result=2, swift=True)
    assert wish("spend 0") == wish("spend nothing") == Wish()
    for typed in ("spend 3", "spend 2 on swift"):
        with pytest.raises(InputError, match="from the list"):
            wish(typed)


@pytest.mark.parametrize(
    ("typed", "difficulty"),
    [
        ("fire with advantage", 1),
        ("fire with two advantages", 0),
        ("fire difficulty 4", 4),
        ("Gunner fire at the cruiser, Difficulty: 1", 1),
        ("pilot fire at difficulty 2", 2),
        ("fire difficulty -1", 1),
        ("fire +2 difficulty", 4),
        ("fire +1", 3),
        ("fire buy 1 harder", 3),
        ("fire, 2 easier", 0),
        ("fire with a complication", 3),
        ("fire at engines", 3),
        ("fire targeting their weapons with advantage", 2),
    ],
)
def test_a_ruling_is_for_one_roll(typed, difficulty):
    duel = fight(**{"target.turns_left": 0})
    duel.declare(typed)
    assert duel.instruction.roll.difficulty == difficulty
    duel.record(0, damage=0)
    assert bridge.odds(duel.tables(), "fire-weapon").difficulty.value == 2


def test_rulings_alone_go_to_the_task_that_is_shown():
    duel = fight()
    for typed in ("fire buy 1 at sensors", "advantage", "complication range 3"):
        duel.declare(typed)
    assert duel.instruction.text == "Gunner: Fire Phasers at Sensors, buy 1 die for 1 Momentum."
    assert (duel.instruction.roll.difficulty, duel.instruction.roll.complication_range) == (2, 3)


def test_only_the_main_hit_goes_where_the_enemy_aims():
    duel = fight(turn="enemy", shields=0)
    take(duel, "enemy fire at sensors", 5, damage=12, systems=["structure"])
    assert [fault[:2] for fault in duel.standing.scene.faults] == [("sensors", 2), ("structure", 1)]


def test_a_pass_keeps_the_turn_while_anyone_else_has_one():
    duel = fight(**{"target.turns": 1})
    take(duel, "pilot pass")
    take(duel, "enemy fire", 0)
    take(duel, "pilot pass")
    take(duel, "gunner skip")
    assert (duel.round, [duty.turn_taken for duty in duel.standing.stage.duties]) == (1, [0, 1])
    take(duel, "pilot pass")
    assert duel.round == 2


def test_a_readied_task_interrupts_and_play_resumes():
    duel = fight()
    take(duel, "Gunner ready fire, 1 extra power, when it fires")
    assert (duel.standing.scene.power, duel.instruction.officer) == (9, "Cruiser")
    duel = bridge.fight(json.loads(json.dumps(duel.tables())))
    take(duel, "gunner fire buy 1", 2, damage=7)
    scene = duel.standing.scene
    assert (scene.power, scene.target_shields < 14, scene.enemy.turns) == (7, True, 6)
    assert duel.instruction.officer == "Cruiser"
    with pytest.raises(InputError, match="Nothing"):
        duel.declare("trigger")


def test_a_readied_task_lasts_until_its_holders_next_turn():
    duel = fight(done="Pilot", **{"target.turns": 0})
    take(duel, "gunner ready tractor beam")  # The range does not allow it yet.
    with pytest.raises(InputError, match="Close range"):
        duel.declare("trigger")
    assert (duel.round, duel.standing.stage.duties[1].readied) == (2, "Tractor Beam")
    take(duel, "gunner fire", 0)
    assert duel.standing.stage.duties[1].readied == ""


def test_readying_as_a_second_task_says_what_it_costs():
    duel = fight(acting="Gunner", first_task="failed", **{"Gunner.determination": 1})
    take(duel, "gunner ready fire")
    assert duel.working == ["Gunner (Determination for a second Task): Ready Fire Phasers."]
    assert duel.standing.stage.duties[1].determination == 0


@pytest.mark.parametrize(
    ("task", "successes", "line"),
    [
        ("gunner power management", 0, "Our Power 10 = 9 + 1 gained"),
        ("gunner regenerate", 2, "Our Shields 11 → 12."),
        ("gunner repair sensors", 4, "The penalties for Sensors end, until its next Breach."),
        ("gunner tractor strength 2", 2, "The target is held until it passes Break Free, at Dif"),
        ("enemy regenerate", 1, "Its Shields 3 → 5."),
        ("enemy maneuver", 0, "Range 0 → 1 zone: Medium."),
    ],
)
def test_the_working_shows_what_a_task_gains(task, successes, line):
    hurt = {"shields": 11, "target_shields": 3, "target.full_shields": 9, "damage.sensors": 2}
    duel = fight(range="close", momentum=0, turn="enemy" if "enemy" in task else "crew", **hurt)
    take(duel, task, successes)
    assert line in "\n".join(duel.working)


def test_a_tractor_beam_holds_the_enemy_until_it_breaks_free():
    duel = fight(range="close", done="Pilot")
    take(duel, "gunner tractor beam strength 3", 2)
    assert (duel.instruction.entry, duel.instruction.roll.difficulty) == ("break-free", 3)
    duel.record(2)
    for move in ("enemy maneuver", "enemy warp 2", "enemy ram"):
        with pytest.raises(InputError, match="Tractor Beam holds"):
            duel.declare(move)
    take(duel, "enemy break free", 4)
    take(duel, "enemy maneuver", 1)
    assert (duel.standing.scene.zones, duel.standing.scene.level("tractor-beam")) == (1, 0)


def test_the_crew_can_be_held_too():
    duel = fight(range="close", **{"target.effects.tractor-beam": 2})
    with pytest.raises(InputError, match="Tractor Beam holds"):
        duel.declare("pilot impulse")
    take(duel, "pilot break free", 2)
    assert not duel.standing.scene.held


def test_regenerating_stops_at_full():
    duel = fight(turn="enemy", target_shields=9, **{"target.full_shields": 14})
    duel.declare("enemy regenerate")
    offers = duel.results(Outcome(duel.choice, duel.standing, fresh=3))
    assert [offer.words[-18:] for offer in offers] == [
        "",
        " +4 Shields in all",
        " +5 Shields in all",
    ]


def test_a_hit_that_has_won_buys_nothing():
    duel = fight(target_shields=0, momentum=4, **{"target.breaches": 5})
    assert take(duel, "gunner fire", 3, damage=7) == "Passed."
    assert (duel.result, duel.momentum) == ("won", 5)


def test_a_second_task_is_advised_only_where_it_is_worth_determination():
    def advised(name, **changes):
        turn = {"acting": name, "first_task": "failed", f"{name}.determination": 1}
        return fight(
            officers=example("duel")["officers"][1::3] + PAIR["officers"][1:], **turn, **changes
        ).instruction.entry

    assert advised("Gunner", momentum=4) == "fire-weapon"
    assert advised("Engineer") == advised("Pilot", effect="attack-pattern") == "pass"


def test_the_advice_rams_only_if_a_menu_names_it_and_counts_its_own_share():
    def advice(*menu, **changes):
        helm = [officer("Pilot", "helm", *menu)]
        return fight(officers=helm, range="close", **{"target.resistance": 4}, **changes)

    assert "ramming-speed" not in {task.entry.id for task in advice().planner.crew.rolled[0]}
    frail = {"shields": 0, "damage": {"structure": 3}}
    assert advice("ram", **frail, **{"ship.resistance": 20}).instruction.entry == "ramming-speed"
    assert advice("ram", **frail, **{"ship.resistance": 0}).instruction.entry == "pass"


def test_a_ram_that_wins_still_hurts():
    duel = fight(range="close", target_shields=0, shields=0, **{"target.breaches": 5})
    take(duel, "pilot ram", 2, damage=9)
    assert duel.result is None
    duel.record(damage=5, systems="sensors")
    assert (duel.result, duel.standing.scene.fault("sensors").breaches) == ("won", 1)


def test_every_sum_in_the_working_adds_up():
    crew = {"Gunner.determination": 2, "Pilot.menu": "attack-pattern, ram", "threat": 3}
    start, sums = fight(**crew), 0
    for seed in range(2):
        duel, dice = copy(start), RandomDice(Random(seed))
        while choice := duel.choice:
            duel.take(choice, dice)
            scene, working = duel.standing.scene, "\n".join(duel.working)
            for total, terms in re.findall(r"(?m)^[\w ]+ (\d+) = (\d+ .*)", working):
                signed = re.findall(r"([+−]) (\d+)", f"+ {terms}")
                found = sum(int(n) * (-1 if sign == "−" else 1) for sign, n in signed)
                assert int(total) == (0 if "stops at 0" in terms else found)
                sums += 1
            for whose, shields in (("Our", scene.shields), ("Its", scene.target_shields)):
                assert re.findall(rf"{whose} Shields \d+ → (\d+)", working)[-1:] in (
                    [],
                    [str(shields)],
                )
            # Only a full pool may leave Momentum unaccounted for.
            assert "limit" not in working or "Momentum 6 =" in working
    assert sums > 40


def test_a_fight_needs_an_enemy(cli):
    assert "example duel" in cli("bridge", "fight", EXAMPLES / "c.toml").err


def test_the_advice_repairs_and_finds_power():
    def advice(**changes):
        return bridge.fight(
            example("duel"), done=["Captain=2", "Pilot=2", "Scientist=2"], **changes
        ).instruction.entry

    assert advice(damage={"weapons": 2}, momentum=3) == "damage-control"
    assert advice(power=0) == "power-management"


def test_the_baseline_opens_as_the_exact_plan_does():
    scenario = bridge.load(PAIR)
    plan = bridge.plan(PAIR, goal="damage", **{"target.crew": "none"})
    assert (
        bridge.Fight(scenario, RoundByRound(scenario)).instruction.text
        == plan.steps[0].instruction.text
    )


def test_a_forecast_is_set_by_its_seed_and_follows_the_enemy():
    weak = {"target.scale": 2, "target.shields": 4}
    duel = fight(**weak)
    forecast = duel.simulate(50, seed=1)
    assert forecast == fight(**weak).simulate(50, seed=1) != duel.simulate(50, seed=2)
    assert forecast.low > fight().simulate(50).high


def test_the_interval_for_breaches_holds_where_they_are_rare():
    rng, held = Random(1), 0
    for _ in range(400):
        endings = [Ending(True, False, 1, 4 * (rng.random() < 0.02), {}) for _ in range(50)]
        _, low, high = FightOdds.of(endings, 0).breaches
        held += low <= 4 * 0.02 <= high
    assert held >= 380


def test_the_study_runs(cli, tmp_path):
    (tmp_path / "crew.toml").write_bytes((EXAMPLES / "c.toml").read_bytes())
    weapon = "{ type = 'energy', dice = 4, range = 'close' }"
    enemy = f"[[enemies]]\ncrew = 'basic'\nweapons = [{weapon}]"
    (tmp_path / "study.toml").write_text(
        f"kind = 'bridge-defence'\ncrew = 'crew.toml'\nfights = 2\n{enemy}\nscale = 1\n"
        f"{enemy}\nscale = 2"
    )
    assert cli("run", tmp_path / "study.toml", "--out", tmp_path / "out", "--jobs", 1).status == 0
    with (tmp_path / "out" / "summary.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 3 * 11
    first, second, pooled = (float(row["rounds"]) for row in rows[::11])
    assert (rows[-1]["enemy"], pooled) == ("All enemies", (first + second) / 2)
    assert (rows[0]["crew"], float(rows[0]["gap"])) == ("The advice", 0)
