"""Each of the 36 entries: its numbers, and what it does."""

from fractions import Fraction

import pytest
from bridge.support import CREW, PHASERS, TORPEDOES, officer

from stackpool import bridge
from stackpool.bridge.damage import Qualities
from stackpool.bridge.effects import begin_turn, end_turn, results
from stackpool.bridge.rules import STATIONS
from stackpool.bridge.tasks import difficulty
from stackpool.solver.errors import InputError

BRIDGE = bridge.load(
    {
        "officers": [officer(station, station, determination=1) for station in STATIONS],
        "weapons": [PHASERS, TORPEDOES],
        "ship": {"scale": 4, "shields": 10},
        "target": {"scale": 3},
        "situation": {"power": 5, "shields": 0},
    }
)

# id, attribute and discipline, system and department, Difficulty, Power
TABLE = """
attack-pattern daring conn weapons conn 2 1
evasive-action daring conn structure conn 1 1
impulse control conn engines conn 0 1
maneuver control conn engines conn 0 0
ramming-speed daring conn engines conn 2 1
warp control conn engines conn 0 2
chart-hazard reason conn sensors conn 3 0
plot-course reason conn computers conn 3 0
damage-control presence engineering - - 3 0
power-management control engineering - - 2 0
regenerate-shields control engineering structure engineering 1 1
transporters control engineering sensors engineering 2 1
damage-report insight command communications engineering 1 0
hail control engineering communications engineering 0 0
intercept insight engineering communications security 2 0
respond-to-hail control engineering communications engineering 0 0
signals-jamming control engineering communications security 1 1
deploy-security presence security - - 1 0
containment-fields reason security structure security 2 0
internal-sensors reason security sensors security 1 0
rally presence command - - 0 0
fire-weapon control security weapons security 2 1
modulate-shields control security structure engineering 2 1
tractor-beam control security structure security 2 0
scan-for-weakness control science sensors security 1 0
sensor-sweep reason science sensors science 0 0
"""


def ask(name, **changes):
    return bridge.odds(BRIDGE, name, **changes)


def rating(name, **changes):
    return ask(name, **changes).difficulty.value


def outcomes_of(name, momentum=0, **changes):
    """The price and scene of each way that the Task can pass."""
    task = ask(name, **changes).declared.task
    paid = task.paid(task.scenario.scene)
    return [(result.price, result.scene) for result in results(task, paid, momentum)]


def after(name, momentum=0, **changes):
    return outcomes_of(name, momentum, **changes)[-1][1]


def rating_in(scene, name, **changes):
    return difficulty(ask(name, **changes).declared.task, scene).value


def refusal(name, **changes):
    with pytest.raises(InputError) as raised:
        ask(name, **changes)
    return raised.value.message


def turn_of(station, scene, **rules):
    scenario = bridge.load(BRIDGE, **rules)
    return begin_turn(scene, scenario.officers[STATIONS.index(station)], scenario.rules)


@pytest.mark.parametrize("row", TABLE.strip().splitlines())
def test_the_table(row):
    name, attribute, discipline, system, department, base, power = row.split()
    crew = bridge.load(
        CREW, range="close", damage={"computers": 2} if name == "damage-control" else {}
    )
    open_to = {"shields": 0, "target.shields": 0} if name == "transporters" else {}
    odds = bridge.odds(crew, name, range="medium" if name == "fire-weapon" else "close", **open_to)
    task = odds.declared.task
    assert task.officer.owns(task.entry)
    assert task.leader[:2] == (task.officer.ratings[attribute], task.officer.ratings[discipline])
    assert task.rated_by(task.officer) == (attribute, discipline)
    assert (task.system or "-", task.department or "-") == (system, department)
    if task.ship:
        assert task.ship == (crew.ship.ratings[system], crew.ship.ratings[department], True)
    assert (odds.difficulty.value, task.power) == (int(base), int(power))


def test_all_36_answer_and_have_a_test_here():
    assert len(bridge.ENTRIES) == 36
    for name in bridge.ENTRIES:
        answer = ask(name, shields=int(name != "transporters"), damage={"engines": 2}).to_dict()
        assert 0 < Fraction(answer["p_success"]) <= 1
        assert f"test_{name.replace('-', '_')}" in globals()


def test_assist():
    helped = ask("rally", via="assist", assists=["helm"])
    assert helped.chosen.odds == bridge.roll(10, 4, 0, focus=True, assists=["10+4f"])
    assert ask("rally", **{"command.assisted_by": ["helm"]}).chosen == helped.chosen
    assert "helper" in refusal("rally", via="assist")
    assert "cannot assist" in refusal("rally", assists=["command"])


def test_a_helper_rolls_their_own_ratings_in_the_tasks_pair():
    assert bridge.odds(CREW, "fire-weapon", assists=["Pilot"]).to_dict()["assists"][1] == "11+3"


def test_create_advantage():
    assert rating("create-advantage") == 2
    assert ask("create-advantage").chosen.roll.assists == ()
    assert ask("create-advantage", system="sensors", department="science").chosen.roll.assists
    assert rating("plot-course", advantages=1) == 2
    assert rating("plot-course", advantages=1, advantage_reduction=2) == 1


def test_determination_task():
    assert rating("plot-course", via="determination-task") == 3
    assert "Determination" in refusal("plot-course", via="determination-task", determination=True)
    assert "Determination" in refusal(
        "rally", via="determination-task", **{"command.determination": 0}
    )


def test_the_determination_die_can_raise_the_price():
    def prices(**rules):
        return [o.price for o in ask("rally", **rules).options if o.roll.determination]

    assert (prices(), prices(determination_raises_price=True)) == ([0, 1, 3], [0, 2, 5])


def test_granted_task():
    granted = ask("plot-course", via="granted-task", **{"navigator.turn_taken": True})
    assert granted.declared.helpers == (("command", (10, 4, True)),)
    assert "both" in refusal(
        "plot-course", via="granted-task", officer="navigator", **{"navigator.tasks_used": 2}
    )


def test_swift_task():
    assert rating("plot-course", via="swift-task") == 4
    assert rating("plot-course", via=["swift-task", "direct"]) == 4


def test_override():
    assert rating("plot-course", officer="helm") == rating("plot-course", via="override") == 4
    assert "command" in refusal("rally", officer="helm")
    assert "another station" in refusal("plot-course", via="override", officer="navigator")


def test_pass():
    assert (ask("pass").p_success, ask("pass").expected_momentum) == (1, 0)
    assert "no way to take" in refusal("rally", via="pass")


def test_ready():
    assert ask("fire-weapon", via="ready").options == ask("fire-weapon").options


def test_attack_pattern():
    scene = after("attack-pattern")
    assert rating_in(scene, "fire-weapon") == rating_in(scene, "ramming-speed") == 1
    easy = ask("fire-weapon", modifier=-1, effects={"attack-pattern": True}).difficulty
    assert (easy.value, easy.bonus) == (1, 1)
    assert rating_in(turn_of("tactical", scene), "fire-weapon") == 1
    assert rating_in(turn_of("helm", scene), "fire-weapon") == 2


def test_evasive_action():
    scene = after("evasive-action")
    assert (rating_in(scene, "fire-weapon"), rating_in(scene, "tractor-beam")) == (3, 2)
    assert rating_in(turn_of("helm", scene), "fire-weapon") == 2


def ranges(name, **changes):
    return sorted(scene.zones for _, scene in outcomes_of(name, **changes))


def test_impulse():
    assert ranges("impulse", range="extreme") == [1, 2, 3]
    assert (after("impulse").power, rating("impulse", complications=2)) == (4, 2)


def test_maneuver():
    assert (ranges("maneuver", range="medium"), after("maneuver").power) == ([0, 1, 2], 5)


def test_warp():
    assert ranges("warp", range=5, extra_power=2) == [1, 2, 3, 4, 5]
    assert after("warp", extra_power=2).power == 1
    assert "needs 2 Power, and the ship has 1" in refusal("warp", power=1)


def test_ramming_speed():
    ram = ask("ramming-speed", range="long")
    collision = Qualities(vicious=1, spread=True, devastating=True)
    assert (ram.difficulty.value, ram.attack[:3]) == (4, (6, collision, 3))
    assert ram.declared.task.recoil(BRIDGE.scene)[:3] == (3, collision, 4)
    assert after("ramming-speed", range="long").zones == 0
    flat = ask("ramming-speed", ramming_rolls_dice=False).attack
    assert (flat.dice, flat.flat) == (0, 6)
    assert "Long range or nearer" in refusal("ramming-speed", range="extreme")


def test_chart_hazard():
    scene = after("chart-hazard")
    assert rating_in(scene, "impulse", modifier=3, avoids_hazard=True) == 1
    assert rating_in(scene, "impulse", modifier=3) == 3
    assert after("chart-hazard", momentum=5).level("chart-hazard") == 3
    assert "hazard" in refusal("chart-hazard", possible=False)


def test_plot_course():
    levels = [
        (price, s.level("plot-course")) for price, s in outcomes_of("plot-course", momentum=5)
    ]
    assert levels == [(0, 1), (2, 2), (4, 3)]
    plotted = {"effects": {"plot-course": 3}}
    assert (rating("attack-pattern", **plotted), rating("fire-weapon", **plotted)) == (0, 2)
    assert rating("attack-pattern", difficulty_floor=1, **plotted) == 1
    assert after("plot-course", **plotted).level("plot-course") == 3
    assert after("maneuver", **plotted).level("plot-course") == 0


def test_damage_control():
    assert rating("fire-weapon", damage={"weapons": 1}) == 2
    damaged = ask("fire-weapon", damage={"weapons": 2})
    assert (damaged.difficulty.value, damaged.chosen.roll.complication_range) == (4, 1)
    assert "Disabled" in refusal("fire-weapon", damage={"weapons": 4})
    hard = ask("damage-control", damage={"weapons": {"breaches": 4, "devastating": True}})
    assert (hard.difficulty.value, hard.chosen.roll.complication_range) == (5, 1)
    assert rating("damage-control", damage={"engines": 2}, repair_modifier={"engines": 2}) == 5
    mended = after("damage-control", damage={"weapons": 2})
    assert (rating_in(mended, "fire-weapon"), mended.fault("weapons").breaches) == (2, 2)
    assert "Destroyed" in refusal("damage-control", damage={"weapons": 5}, repair="weapons")
    assert "has none" in refusal("damage-control")


def test_communications_may_be_given_damage_control():
    asked = {"officer": "communications", "damage": {"weapons": 2}}
    assert rating("damage-control", **asked) == 4
    assert rating("damage-control", communications_repairs=True, **asked) == 3
    officer = bridge.load(BRIDGE, communications_repairs=True).officers[
        STATIONS.index("communications")
    ]
    assert bridge.ENTRIES["damage-control"] in officer.menu


def test_power_management():
    assert [scene.power for _, scene in outcomes_of("power-management", momentum=2)] == [6, 7, 8]
    odds = ask("power-management").chosen.odds
    assert odds.p_at_cost == 1 - odds.p_success > 0


def test_regenerate_shields():
    def shields(**rules):
        return [s.shields for _, s in outcomes_of("regenerate-shields", 2, shields=5, **rules)]

    assert (shields(), shields(shields_capped=False)) == ([7, 9, 10], [7, 9, 11])
    assert (rating("regenerate-shields"), rating("regenerate-shields", shields=1)) == (2, 1)


def test_transporters():
    rough = {"origin_pad": False, "destination_pad": False, "interference": 1}
    assert rating("transporters", officer="systems", **rough) == 5
    assert rating("transporters", officer="transporter-room", **rough) == 4
    assert "ship's are at 3" in refusal("transporters", shields=3)
    assert "target's are at 2" in refusal("transporters", **{"target.shields": 2})
    assert "Close" in refusal("transporters", range="medium")
    assert after("transporters", range="long", aboard=True, **{"target.shields": 2}).power == 4


def test_damage_report():
    broken = {"damage": {"engines": 2, "weapons": 2}}
    found = {
        (price, tuple(rating_in(s, "damage-control", repair=r, **broken) for r in broken["damage"]))
        for price, s in outcomes_of("damage-report", momentum=2, **broken)
    }
    assert found == {(0, (3, 3)), (0, (2, 3)), (0, (3, 2)), (1, (2, 2)), (2, (1, 3)), (2, (3, 1))}


def test_hail():
    assert (ask("hail").p_success, after("hail").level("hail")) == (1, 1)
    assert rating("hail", interference=1, encryption=2, jamming=3) == 6


def test_intercept():
    assert (rating("intercept", difficulty=4), rating("intercept", difficulty=4, codes=True)) == (
        4,
        3,
    )
    assert (
        bridge.odds(CREW, "intercept", codes=True).declared.task.ratings == "Control + Engineering"
    )
    assert "assumed" in ask("intercept").difficulty.terms[0].reason
    assert "Long" in refusal("intercept", range="extreme")


def test_respond_to_hail():
    assert rating("respond-to-hail", jamming=2) == 2
    assert "a hail to answer" in refusal("respond-to-hail", possible=False)


def test_signals_jamming():
    scene = after("signals-jamming", strength=3)
    assert rating("signals-jamming", strength=3) == scene.level("signals-jamming") == 3
    assert turn_of("communications", scene) == scene
    assert not turn_of("communications", scene, jamming_lasts_scene=False).effects
    assert "1 to 3" in refusal("signals-jamming", strength=4)
    assert "Medium" in refusal("signals-jamming", range="long")


def test_deploy_security():
    opposed = ask("deploy-security", intruders="11+3f", intruder_dice=3, intruder_difficulty=2)
    assert opposed.chosen.odds == bridge.roll(
        10, 4, 1, focus=True, opponent="11+3f", opponent_dice=3, opponent_difficulty=2
    )
    assert rating("deploy-security", defender_sets_difficulty=True) == 0


def test_containment_fields():
    escapes = [s.level("containment-fields") for _, s in outcomes_of("containment-fields", 2)]
    assert (escapes, rating("containment-fields", difficulty=5)) == ([1, 2, 3], 5)


def test_internal_sensors():
    assert after("internal-sensors").level("internal-sensors") == 1
    assert rating("internal-sensors", damage={"sensors": 2}) == 3


def test_direct():
    def helper(**changes):
        return bridge.odds(CREW, "fire-weapon", via="direct", **changes).declared.helpers

    assert helper() == (("Captain", (11, 5, True)),)
    assert helper(**{"direct.attribute": "reason"}) == (("Captain", (8, 5, True)),)
    assert "once a scene" in refusal("hail", via="direct", **{"command.direct_used": True})
    assert "bridge" in refusal("transporters", via="direct", officer="transporter-room")
    assert "another officer" in refusal("rally", via="direct")


def test_rally():
    assert (ask("rally").p_success, ask("rally").expected_momentum) == (1, Fraction(9, 5))
    assert outcomes_of("rally", momentum=6) == [(0, BRIDGE.scene)]


def test_fire_weapon():
    boosted = ask("fire-weapon", extra_power=2, range="long", choose_system=True)
    assert (boosted.difficulty.value, boosted.attack.dice, boosted.declared.task.power) == (5, 5, 3)
    single, salvo = (ask("fire-weapon", weapon="torpedoes", range="long", salvo=s) for s in (0, 1))
    assert [single.to_dict()[key] for key in ("difficulty", "power", "threat")] == [3, 0, 1]
    assert (salvo.declared.task.threat, salvo.attack[:2]) == (3, (3, Qualities(spread=True)))
    assert "Power" in refusal("fire-weapon", extra_power=2, power=2)
    assert "torpedo" in refusal("fire-weapon", salvo=True)
    assert "weapon" in refusal("fire-weapon", weapons=[])


def test_modulate_shields():
    scene = after("modulate-shields", momentum=2, shields=4)
    assert ask("ramming-speed").declared.task.recoil(scene).modulation == 3
    assert "Shields above 0" in refusal("modulate-shields")


def test_tractor_beam():
    assert after("tractor-beam", strength=3).level("tractor-beam") == 3
    assert "Close" in refusal("tractor-beam", range="medium")


def test_launch_probe():
    probe = {"effects": {"launch-probe": True}, "range": "extreme"}
    assert ask("launch-probe").chosen is None
    assert rating("sensor-sweep", interference=3, **probe) == 1
    assert rating("scan-for-weakness", **probe) == 1
    assert rating("scan-for-weakness", **probe, **{"launch-probe.probe_range": "medium"}) == 2


def test_scan_for_weakness():
    def attack(**changes):
        found = ask("fire-weapon", dice=4, effects={"scan-for-weakness": True}, **changes).attack
        return found.dice, found.flat, found.qualities.piercing

    elsewhere = {"scan-for-weakness.other_target": True}
    assert rating("scan-for-weakness", range="long") == 3
    assert (attack(), attack(scan_adds_dice=True)) == ((3, 2, 2), (5, 0, 2))
    assert (attack(**elsewhere), attack(scan_any_target=True, **elsewhere)) == (
        (3, 0, 0),
        (3, 2, 2),
    )
    assert not after("fire-weapon", effects={"scan-for-weakness": True}).effects
    scene = after("scan-for-weakness")
    assert end_turn(turn_of("helm", scene)) == scene
    assert turn_of("sensors", scene).level("scan-for-weakness")
    assert not end_turn(turn_of("sensors", scene)).effects


def test_sensor_sweep():
    assert (rating("sensor-sweep"), rating("sensor-sweep", interference=2)) == (0, 2)
    assert after("sensor-sweep").level("sensor-sweep") == 1
