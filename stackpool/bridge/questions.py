"""The calls that users make, from Python or through the commands of the same names.

Each reads and checks its arguments here, so that the modules behind it can trust what they get.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from stackpool.bridge.catalogue import ENTRIES, Entry
from stackpool.bridge.changes import Source, changed
from stackpool.bridge.damage import Attack, HitOdds, hit_odds, read_challenge, read_qualities
from stackpool.bridge.dice import (
    ATTRIBUTE_LIMITS,
    DISCIPLINE_LIMITS,
    Opposition,
    Pair,
    Roll,
    RollOdds,
    read_pair,
    roll_odds,
)
from stackpool.bridge.fight import Fight
from stackpool.bridge.odds import EntryRequest, Odds, declare, task_odds
from stackpool.bridge.plan import Plan
from stackpool.bridge.planner import Habit
from stackpool.bridge.reading import read_assignments, read_flag, read_list, read_name, read_number
from stackpool.bridge.rules import FREE_DICE, MOST_DICE, USUAL_RULES, Rules
from stackpool.bridge.scenario import MOST_CHALLENGE_DICE, Scenario
from stackpool.bridge.size import SIZE_LIMIT
from stackpool.solver.errors import InputError

MOST_ASSISTS = 20  # This is a limit on input, far above what any table has.

# What a repeatable option takes. Its keyword is the option's name, or the plural of that.
Several: TypeAlias = str | Mapping[str, Any] | Sequence[Any]


def roll(
    attribute: int,
    discipline: int,
    difficulty: int,
    *,
    focus: bool = False,
    dice: int = FREE_DICE,
    determination: bool = False,
    complication_range: int = 1,
    assists: Several = (),
    assist: Several = (),
    at_cost: bool = False,
    opponent: str | Pair | None = None,
    opponent_dice: int = FREE_DICE,
    opponent_difficulty: int = 1,
    rules: Mapping[str, Any] | None = None,
    rule: Several = (),
) -> RollOdds:
    """One roll. `dice` counts the leader's rolled d20s, and an assist is written like "9+3f"."""
    settings = _rules(rules, rule)
    determination = read_flag(determination, "determination")
    helpers = _joined(assists, assist)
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
    qualities: Several = (),
    quality: Several = (),
    extra_damage: int = 0,
    momentum: int = 0,
    goal: str = "damage",
    damage: int | None = None,
    effects: int = 0,
    rules: Mapping[str, Any] | None = None,
    rule: Several = (),
) -> HitOdds:
    """Challenge Dice against Resistance and Shields, with `momentum` spent to best effect.

    Give `damage` and `effects` once the dice are rolled, to learn what to buy.
    """
    attack = Attack(
        dice=read_number(dice, "dice", 1, MOST_CHALLENGE_DICE + 5),
        qualities=read_qualities(_joined(qualities, quality), "qualities"),
        resistance=read_number(resistance, "resistance", 0, 30),
        flat=read_number(extra_damage, "extra_damage", 0, 30),
        rules=_rules(rules, rule),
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
    assists: Several = (),
    assist: Several = (),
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
            crew.find_officer(officer, "officer")
        return Odds(asked, ways)
    determination = read_flag(determination, "determination")
    helpers = [*read_list(assists), *read_list(assist)]
    read_number(len(helpers), "The number of assists", 0, MOST_ASSISTS)
    request = EntryRequest(
        asked, ways, officer, by, helpers, determination, weapon, extra_power, salvo, repair
    )
    return task_odds(declare(crew, request), ways, _dice(dice, determination), determination)


def plan(
    scenario: Source, /, *, habit: Habit | None = None, limit: int = SIZE_LIMIT, **changes: Any
) -> Plan:
    """The best play for the rest of the Round."""
    return Plan(changed(scenario, changes), habit, limit)


def fight(scenario: Source, /, **changes: Any) -> Fight:
    """A fight against an enemy that acts, with advice for winning it."""
    return Fight(changed(scenario, changes))


def _joined(*lists: Several) -> list[Any]:
    return [part for each in lists for item in read_list(each) for part in read_list(item)]


def _rules(rules: Mapping[str, Any] | None, rule: Several) -> Rules:
    given = read_assignments(rules or {}) | read_assignments(rule)
    return Rules.read(given, "rules") if given else USUAL_RULES


def _dice(dice: int, determination: bool) -> int:
    if determination and dice == MOST_DICE:
        message = f"The Determination die counts toward the cap of {MOST_DICE}, so roll 4 at most."
        raise InputError("bad-number", "dice", message)
    return read_number(dice, "dice", FREE_DICE, MOST_DICE - determination)
