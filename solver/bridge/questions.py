"""The calls that users make. Each checks its arguments, so that the model need not."""

from collections.abc import Mapping, Sequence
from typing import Any

from stackpool.solver.bridge.catalogue import ENTRIES, Entry
from stackpool.solver.bridge.changes import Source, changed
from stackpool.solver.bridge.damage import Attack
from stackpool.solver.bridge.declaration import Request, declare, find_officer
from stackpool.solver.bridge.dice import Opposition, Pair, Roll, RollOdds, roll_odds
from stackpool.solver.bridge.hits import HitOdds, hit_odds
from stackpool.solver.bridge.odds import Odds, task_odds
from stackpool.solver.bridge.plan import Plan
from stackpool.solver.bridge.play import read_challenge
from stackpool.solver.bridge.reading import (
    ATTRIBUTE_LIMITS,
    DISCIPLINE_LIMITS,
    read_flag,
    read_list,
    read_name,
    read_number,
    read_pair,
    read_qualities,
)
from stackpool.solver.bridge.rules import FREE_DICE, MOST_DICE
from stackpool.solver.bridge.scenario import Scenario
from stackpool.solver.bridge.scenario_file import MOST_CHALLENGE_DICE, read_rules
from stackpool.solver.bridge.search import Habit
from stackpool.solver.bridge.size import SIZE_LIMIT
from stackpool.solver.errors import InputError

MOST_ASSISTS = 20


def roll(
    attribute: int,
    discipline: int,
    difficulty: int,
    *,
    focus: bool = False,
    dice: int = FREE_DICE,
    determination: bool = False,
    complication_range: int = 1,
    assists: Sequence[str | Pair | Mapping[str, Any]] = (),
    at_cost: bool = False,
    opponent: str | Pair | None = None,
    opponent_dice: int = FREE_DICE,
    opponent_difficulty: int = 1,
    rules: Mapping[str, Any] | None = None,
) -> RollOdds:
    """One roll. `dice` counts the leader's rolled d20s, and an assist is written like "9+3f"."""
    settings = read_rules(rules or {})
    determination = read_flag(determination, "determination")
    helpers = read_list(assists)
    read_number(len(helpers), "The number of assists", 0, MOST_ASSISTS)
    opposition = None
    if opponent is not None:
        opposition = Opposition(
            read_pair(opponent, "opponent"),
            read_number(opponent_dice, "opponent_dice", 1, MOST_DICE),
            read_number(opponent_difficulty, "opponent_difficulty", 0, 50),
        )
    return roll_odds(
        Roll(
            leader=Pair(
                read_number(attribute, "attribute", *ATTRIBUTE_LIMITS),
                read_number(discipline, "discipline", *DISCIPLINE_LIMITS),
                read_flag(focus, "focus"),
            ),
            difficulty=read_number(difficulty, "difficulty", 0, 50),
            dice=_dice(dice, determination),
            determination=determination,
            assists=tuple(read_pair(helper, "assists") for helper in helpers),
            complication_range=read_number(
                complication_range, "complication_range", 1, settings.max_complication_range
            ),
            at_cost=read_flag(at_cost, "at_cost"),
            opposition=opposition,
            rules=settings,
        )
    )


def hit(
    dice: int,
    *,
    resistance: int = 0,
    shields: int = 0,
    qualities: str | Sequence[str] = (),
    extra_damage: int = 0,
    momentum: int = 0,
    goal: str = "damage",
    damage: int | None = None,
    effects: int = 0,
    rules: Mapping[str, Any] | None = None,
) -> HitOdds:
    """Challenge Dice against Resistance and Shields, with `momentum` spent to best effect.

    Give `damage` and `effects` once the dice are rolled, to learn what to buy.
    """
    attack = Attack(
        dice=read_number(dice, "dice", 1, MOST_CHALLENGE_DICE + 5),
        qualities=read_qualities(qualities, "qualities"),
        resistance=read_number(resistance, "resistance", 0, 30),
        flat=read_number(extra_damage, "extra_damage", 0, 30),
        rules=read_rules(rules or {}),
    )
    return hit_odds(
        attack,
        read_number(shields, "shields", 0, 60),
        read_number(momentum, "momentum", 0, 30),
        read_name(goal, "goal", "goal", ("damage", "breaches")),
        read_challenge(attack, damage, effects) if damage is not None or effects else None,
    )


def entry(name: str) -> Entry:
    """One entry of the catalogue, by its id or name."""
    return ENTRIES[read_name(name, "entry", "entry", ENTRIES)]


def load(scenario: Source, /, **changes: Any) -> Scenario:
    """Read and check a scenario once, to ask many questions of it."""
    return changed(scenario, changes)


def odds(
    scenario: Source,
    name: str,
    /,
    *,
    via: str | Sequence[str] = (),
    officer: str | None = None,
    by: str | None = None,
    assists: Sequence[str | Pair] = (),
    dice: int = FREE_DICE,
    determination: bool = False,
    weapon: str | None = None,
    extra_power: int = 0,
    salvo: bool = False,
    repair: str | None = None,
    **changes: Any,
) -> Odds:
    """One entry's odds. `via` names how it is taken, such as "direct" or "swift-task"."""
    asked, ways = entry(name), tuple(map(entry, read_list(via)))
    for way in ways:
        if not way.carries:
            carriers = ", ".join(e.id for e in ENTRIES.values() if e.carries)
            message = f"{way.name} is no way to take another Task. These are: {carriers}."
            raise InputError("bad-option", "via", message)
    crew = changed(scenario, changes, asked)
    if not crew.inputs(asked.id).possible:
        raise InputError("unmet-precondition", "entry", f"{asked.name} needs {asked.needs}.")
    if not asked.rolled:
        if officer is not None:
            find_officer(crew, officer, "officer")
        return Odds(asked, ways)
    determination = read_flag(determination, "determination")
    helpers = read_list(assists)
    read_number(len(helpers), "The number of assists", 0, MOST_ASSISTS)
    request = Request(
        asked, ways, officer, by, helpers, determination, weapon, extra_power, salvo, repair
    )
    return task_odds(declare(crew, request), ways, _dice(dice, determination), determination)


def plan(
    scenario: Source, /, *, habit: Habit | None = None, limit: int = SIZE_LIMIT, **changes: Any
) -> Plan:
    """The best play for the rest of the Round."""
    return Plan(changed(scenario, changes), habit, limit)


def _dice(dice: int, determination: bool) -> int:
    if determination and dice == MOST_DICE:
        message = f"The Determination die counts toward the cap of {MOST_DICE}, so roll 4 at most."
        raise InputError("bad-number", "dice", message)
    return read_number(dice, "dice", FREE_DICE, MOST_DICE - determination)
