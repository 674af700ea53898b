"""What an event is made of: its characters, and its Tasks with what each comes after.

A Task is *open* until the GM marks it as done. A Task's *chain* is that Task and all the open Tasks
that must be finished before it, however far back.
"""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    Field,
    PlainValidator,
    StrictBool,
    ValidationInfo,
    model_validator,
)

from stackpool.event.house_rules import Rulebook, RuleKeys
from stackpool.event.links import chains_of
from stackpool.event.purse import MOST_CRYSTALS
from stackpool.experiments.play_styles import OPTIMAL, PlayStyle, make_style, parse_style
from stackpool.experiments.runner.config import Inputs, Whole, inputs_of
from stackpool.experiments.runner.fields import STANDARD_DECK, CountedDeck
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.rules import RULE_NAMES, WRITTEN

# The longest name, in letters. It is a judgement: far more than a handout's heading has room for.
LONGEST_NAME = 200


def plain(name: str) -> str:
    """A name without its letter case and spacing, which do not tell two names apart."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("\u2019", "'").split())


def skill_name(name: str) -> str:
    """The one spelling of a skill: "first_aid" and "First-Aid" both give "FIRST AID"."""
    return plain(re.sub(r"[_-]", " ", name)).upper()


def tidy_name(name: str) -> str:
    """A name with single spaces. Raises `ValueError` for one that could not be printed."""
    if not 0 < len(name := " ".join(unicodedata.normalize("NFC", name).split())) <= LONGEST_NAME:
        raise ValueError(f"A name has from 1 to {LONGEST_NAME} characters.")
    if any(unicodedata.category(letter) == "Cc" for letter in name):
        raise ValueError("A name cannot hold a control character.")
    return name


def _skills(skills: dict[str, int]) -> dict[str, int]:
    names = [tidy_name(skill_name(name)) for name in skills]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise ValueError(f"The skill {twice} is given twice.")
    return {name: rank for name, rank in zip(names, skills.values(), strict=True) if rank}


def _style(value: object, info: ValidationInfo) -> PlayStyle:
    if not isinstance(value, dict):
        return parse_style(str(value), inputs_of(info))
    parameters = {key: each for key, each in value.items() if key != "name"}
    return make_style(str(value.get("name", "")), parameters, inputs_of(info))


Name = Annotated[str, AfterValidator(tidy_name)]
Crystals = Annotated[Whole, Field(le=MOST_CRYSTALS)]


class Character(RuleKeys):
    """A character, under the keys of an event file. Those include any house rules of their own."""

    name: Name
    # The rank in each skill. Ranks of 0 are left out.
    skills: Annotated[dict[str, Whole], AfterValidator(_skills)] = Field({})
    crystals: Crystals
    deck: CountedDeck = STANDARD_DECK
    strategy: Annotated[Any, PlainValidator(_style)] = OPTIMAL  # It is a `PlayStyle`.
    told: StrictBool = False

    @model_validator(mode="before")
    @classmethod
    def _rules_out_of_deck(cls, keys: dict[str, Any]) -> dict[str, Any]:
        """A house rule may also stand in the deck's table, as it does in an experiment."""
        if not isinstance(deck := keys.get("deck"), dict):
            return keys
        moved = {name: deck[name] for name in RULE_NAMES if name in deck}
        if twice := next((name for name in moved if name in keys), None):
            raise ValueError(f"{twice} is given both in the deck and beside it. Keep one.")
        return keys | moved | {"deck": {key: deck[key] for key in deck if key not in moved}}

    @cached_property
    def cards(self) -> Deck:
        """Their deck with its rulings, and with no house rule. `Player.deck` adds those."""
        return replace(self.deck.deck, rules=WRITTEN)

    def rulebook(self, of_event: Rulebook) -> Rulebook:
        """The event's rules, overruled by those of a deck file, and then by their own keys."""
        return of_event.overruled(self.deck.deck.rules.changes | self.given_rules)

    @cached_property
    def has_secret(self) -> bool:
        """Whether the deck's cards were changed and the player has not been told."""
        deck = self.cards
        changed = deck.counts != STANDARD.counts or deck.missing or deck.unknown
        return bool(changed) and not self.told


@dataclass(frozen=True)
class Task:
    name: str
    needs: str  # The skill and number as the GM wrote them, such as "PILOT or ACADEMIC 8".
    skills: tuple[str, ...]  # Any one of them will do.
    number: int
    after: tuple[str, ...] = ()
    done: bool = False
    reward: int = 0  # The crystals that it pays.
    hidden: bool = False


@dataclass
class SheetNotes:
    """What was made of one sheet, so that the GM can see that nothing was lost."""

    source: str  # What messages call it, such as "weekend.xlsx, sheet Tasks".
    holds: str | None  # "characters" or "tasks", or None if the whole sheet was left out
    rows: int = 0  # The number of rows that were read.
    columns_left_out: list[str] = field(default_factory=list)
    # Each is in words, such as "row 9 ('Total')".
    rows_left_out: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Event:
    title: str
    url: str
    characters: tuple[Character, ...]
    tasks: Mapping[str, Task]  # By name. Each is listed later than those that it comes after.
    inputs: Inputs
    sheets: tuple[SheetNotes, ...] = ()
    # The rules for every character who has none of their own.
    rules: Rulebook = field(default_factory=Rulebook)

    @cached_property
    def open_tasks(self) -> dict[str, Task]:
        return {name: task for name, task in self.tasks.items() if not task.done}

    @cached_property
    def waits_for(self) -> dict[str, tuple[str, ...]]:
        """For each open Task, the open Tasks that it comes directly after."""
        return {
            name: tuple(before for before in task.after if before in self.open_tasks)
            for name, task in self.open_tasks.items()
        }

    @cached_property
    def chains(self) -> dict[str, tuple[str, ...]]:
        """The chain of each open Task, which ends with the Task itself."""
        return chains_of(self.waits_for)

    @property
    def ends(self) -> list[str]:
        """The open Tasks that no open Task comes after."""
        followed = {name for earlier in self.waits_for.values() for name in earlier}
        return [name for name in self.open_tasks if name not in followed]

    @cached_property
    def skills(self) -> list[str]:
        """Every skill that some character has, in alphabetical order."""
        return sorted({skill for character in self.characters for skill in character.skills})

    @cached_property
    def needed_skills(self) -> frozenset[str]:
        """The skills of every Task, open or done."""
        return frozenset(skill for task in self.tasks.values() for skill in task.skills)
