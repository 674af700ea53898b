"""One Round against an enemy that acts."""

from fractions import Fraction

import pytest
from bridge import oracle
from bridge.support import PHASERS, example, officer

from stackpool import bridge
from stackpool.solver.errors import InputError


def test_the_worked_case():
    """Its value was found by listing every face."""
    plan = bridge.plan(example("evade"))
    assert plan.value == Fraction(5997437, 6912000)
    assert [step.instruction.roll.difficulty for step in plan.steps] == [1, 3, 2]


@pytest.mark.parametrize("seed", [1, 6, 7, 8, 9, 13, 14, 15, 17, 18, 19, 21, 23, 25, 28, 30, 32])
def test_the_planner_agrees_with_a_plain_search(seed):
    scenario = bridge.load(oracle.random_fight(seed))
    assert bridge.plan(scenario).value == oracle.solve(scenario) > 0


@pytest.mark.parametrize("seed", [6, 7, 9, 18, 28])
def test_a_plan_played_with_dice_gets_its_value(seed):
    plan = bridge.plan(oracle.random_fight(seed))
    check = plan.simulate(1000, seed=1)
    assert abs(check.mean - plan.value) < check.high - check.low


@pytest.mark.parametrize(
    ("seed", "changes"),
    [
        (7, {"damage": {"sensors": {"breaches": 1, "disrupted": True}}, "ship.scale": 2}),
        (9, {"damage": {"structure": 1, "sensors": 3}, "ship.scale": 2, "ship.resistance": 1}),
        (8, {"Main.menu": "tractor-beam", "range": 0, "target.turns": 2, "target.power": 3}),
    ],
)
def test_they_agree_on_a_damaged_ship_and_a_held_enemy(seed, changes):
    tables = oracle.random_fight(seed)
    tables["target"]["weapons"] = [PHASERS | {"dice": 2, "range": "medium"}]
    tables["rules"] = {"hit_locations": {"sensors": 8, "engines": 4, "structure": 8}}
    scenario = bridge.load(tables, **changes)
    assert bridge.plan(scenario).value == oracle.solve(scenario) > 0


def test_each_defence_is_worth_taking():
    for station, entry in (("tactical", "modulate-shields"), ("systems", "regenerate-shields")):
        plan = bridge.plan(example("evade"), officers=[officer("One", station, entry)], shields=2)
        [(best, value), (_, idle)] = plan.openings
        assert (best.entry, value > idle) == (entry, True)


def test_a_shuttle_is_destroyed_only_once():
    shuttle = {"scale": 1, "resistance": 0, "shields": 0}
    assert bridge.plan(example("c"), goal="breaches", target=shuttle).value > 5
    crewed = shuttle | {"crew": "basic", "weapons": [PHASERS | {"dice": 1}]}
    lone = {"goal": "breaches", "done": "Helm", "target": crewed}
    assert 1 < bridge.plan(example("c"), **lone).value < 2


def test_disabling_needs_no_enemy_crew():
    target = {"scale": 1, "resistance": 0, "shields": 0}
    gunner = {"officers": [officer("Gunner", "tactical", "fire-weapon")], "weapons": [PHASERS]}
    plan = bridge.plan(gunner, goal="disable", target=target, power=1, swift_task=False)
    hits = bridge.roll(10, 4, 2, focus=True, assist="9+2f").momentum
    # With no Momentum to add damage, three blank dice do nothing.
    assert plan.value == sum(hits) - hits[0] * Fraction(1, 3) ** 3


def test_without_a_crew_the_enemys_keys_change_nothing():
    idle = {f"target.{key}": value for key, value in example("evade")["target"].items()}
    plan = bridge.plan(example("c"), **idle | {"target.crew": "none"})
    assert plan.value == bridge.plan(example("c")).value


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"target.crew": "none"}, "needs an enemy that acts"),
        ({"target.crew": "talentd"}, "Did you mean talented?"),
        ({"target.weapons": []}, "needs a weapon"),
        ({"target.weapons": [{"type": "energy"}]}, "target.weapons.1.dice is missing"),
        ({"hit_locations": {"engines": 19}}, "add up to 20"),
        ({"target.turns": 9, "target.power": 9, "limit": 1000}, "bridge fight"),
    ],
)
def test_a_fault_is_named(changes, words):
    with pytest.raises(InputError, match=words):
        bridge.plan(example("evade"), **changes)
