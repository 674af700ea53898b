"""Answering `odds` and `task`: the chances from a fresh shuffle.

The standard deck's chances under the written rules ship in a file, so they need no solving. Any
other game's come from methods.py. A Task, such as "MECHANIC 10", is first turned into a target by
the character's rank.
"""

import json
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path

from stackpool.solver.assumptions import deck_assumption, joined
from stackpool.solver.chance import Chance
from stackpool.solver.deck import Deck
from stackpool.solver.errors import InputError, quote, whole_number
from stackpool.solver.machine import on_all_cores
from stackpool.solver.reach import why_impossible
from stackpool.solver.rules import WRITTEN
from stackpool.solver.targets import Target
from stackpool.strategies.advisor.answers import Odds, TargetOdds, TaskOdds
from stackpool.strategies.advisor.hints import rests_on
from stackpool.strategies.methods import opening_chance

STANDARD_ODDS = Path(__file__).parents[1] / "data" / "standard_odds.json"
MOST_CRYSTALS = 10**9  # A limit on input, chosen to be far beyond any real purse.

# The difficulties in the order of how long they usually take on a changed deck, as timed. Starting
# the slowest first keeps every core busy to the end.
_SLOWEST_FIRST = (7, 5, 2, 8, 6, 3, 1, 4)

# A skill and then a number, with the punctuation that people put around it: "Mechanic (10)".
TASK = re.compile(r"(?P<skill>[^\d]*?)[\s:#=(]*(?P<number>-?\d{1,6})[\s.)]*")


@cache
def standard_odds() -> dict[Target, Chance]:
    rows = json.loads(STANDARD_ODDS.read_text(encoding="utf-8"))
    return {target: Chance(**rows[str(target)]["chance"]) for target in Target}


@lru_cache(maxsize=1024)
def target_odds(deck: Deck, target: Target) -> TargetOdds:
    """Return one target's chance on a deck, with the reason if it is impossible."""
    standard = standard_odds()[target]
    if deck.is_standard:
        return TargetOdds(**standard.to_dict(), target=target)
    if not deck.twists and replace(deck, rules=WRITTEN).is_standard:
        # Its house rules can make no difference, as with a limit of 9 Pools or more.
        return TargetOdds(**standard.to_dict(), target=target, standard=standard)
    reason = why_impossible(deck, target)
    chance = Chance.exact(1, float(deck.pools)) if reason else opening_chance(deck, target)
    return TargetOdds(**chance.to_dict(), target=target, reason=reason, standard=standard)


def deck_odds(deck: Deck, targets: Sequence[Target] = tuple(Target)) -> Odds:
    """Return the chances of several targets, which are worked out side by side on all cores."""
    if deck.is_standard:
        return Odds(tuple(target_odds(deck, target) for target in targets))
    in_order = sorted(targets, key=_SLOWEST_FIRST.index)
    rows = dict(zip(in_order, on_all_cores(partial(target_odds, deck), in_order), strict=True))
    assumption = joined(deck_assumption(deck), rests_on(deck, rows.values()))
    return Odds(tuple(rows[target] for target in targets), assumption, deck.rules)


def task_odds(deck: Deck, task: str | int, rank: int, crystals: int | None = None) -> TaskOdds:
    """Return the chance and the cost of a Task, for a character with `rank` in its skill.

    It raises InputError if the Task cannot be read, or if a rank of 0 forbids trying it.
    """
    match = TASK.fullmatch(unicodedata.normalize("NFKC", str(task)[:200]).strip())
    if not match:
        message = f'A Task is a skill and a number, such as "MECHANIC 10", not {quote(task)}.'
        raise InputError("unreadable-task", "task", message)
    skill, number = match["skill"].strip(" -").upper(), int(match["number"])
    # A dash that touches the skill, as in MECHANIC-10, is not a minus sign.
    number = (
        abs(number) if match["skill"] and match.end("skill") == match.start("number") else number
    )
    if number < 0:
        raise InputError("unreadable-task", "task", f"A Task's number cannot be {number}.")
    if whole_number(rank, "rank") == 0:
        message = f"Rank 0 means that the character lacks the skill, so may not try {quote(task)}."
        raise InputError("no-skill", "rank", message)
    if crystals is not None and (crystals := whole_number(crystals, "crystals")) > MOST_CRYSTALS:
        raise InputError("bad-number", "crystals", f"crystals can be at most {MOST_CRYSTALS:,}.")
    net = number - int(rank)
    if net <= 0:
        return TaskOdds(skill, net, None, Chance.exact(0, 0.0), crystals, rules=deck.rules)
    row = target_odds(deck, Target(min(net, max(Target))))
    chance = row.bare()
    answer = TaskOdds(skill, net, row.target, chance, crystals, row.reason)
    assumption = joined(deck_assumption(deck), rests_on(deck, [chance]))
    return replace(answer, assumption=assumption, rules=deck.rules)
