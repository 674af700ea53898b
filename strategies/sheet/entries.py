"""A target's *entry* on the sheet: its two lists of rules, their chances, and a worked example.

Finding an entry takes a search, so entries are stored as JSON. The standard deck's ship in
standard.json, and experiments/sheets/cache.py keeps those of other decks.
"""

import json
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from stackpool.solver.chance import Chance
from stackpool.solver.targets import Target
from stackpool.strategies.sheet.rules import RuleList

STANDARD_ENTRIES = Path(__file__).with_name("standard.json")


@dataclass(frozen=True)
class Tier:
    """One of an entry's two lists, with the chance of a player who follows it."""

    rules: RuleList
    chance: Chance
    games: int  # The number of games that measured the chance.


class Example(NamedTuple):
    """A position, in the text that is printed. `working` says how the rules choose its swap."""

    stack: str
    pool: str
    discards: str
    working: str


@dataclass(frozen=True)
class SheetEntry:
    full: Tier
    short: Tier  # Fewer rules, for a player who does not track discards.
    example: Example | None  # None if the deck never leaves a choice.

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "SheetEntry":
        def tier(rules: dict[str, Any], chance: dict[str, Any], games: int) -> Tier:
            steps = tuple(rules["take"]), tuple(rules["give"])
            listed = RuleList(Target(rules["target"]), *steps, rules["tracks_discards"])
            return Tier(listed, Chance(**chance), games)

        example = stored["example"] and Example(*stored["example"])
        return cls(tier(**stored["full"]), tier(**stored["short"]), example)


@cache
def standard_entry(target: Target) -> SheetEntry:
    return SheetEntry.from_dict(
        json.loads(STANDARD_ENTRIES.read_text(encoding="utf-8"))[str(target)]
    )


def standard_rules(target: Target, tracks_discards: bool = True) -> RuleList:
    """Return the standard deck's full list, or its short list if discards are not tracked."""
    entry = standard_entry(target)
    return (entry.full if tracks_discards else entry.short).rules
