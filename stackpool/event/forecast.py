"""All that is worked out about an event, and the JSON object that holds it.

Each part is worked out when it is first asked for. The plan and its problems need only the chances
of real play, so a run that shows nothing else never solves a secret deck.
"""

from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from stackpool.event.attempts import Attempt, Player, find_chances
from stackpool.event.chains import Chains
from stackpool.event.chances import Chances
from stackpool.event.model import Character, Event
from stackpool.event.plan import Candidates, Plan, make_plan
from stackpool.event.problems import Problem, Review
from stackpool.event.reading import read_event
from stackpool.solver.assumptions import deck_assumption
from stackpool.solver.deck_words import describe, differences
from stackpool.strategies.advisor.answers import SCHEMA


@dataclass(frozen=True)
class Forecast:
    event: Event
    threads: int | None = None  # the most to use. None means one for each core.

    @cached_property
    def players(self) -> list[Player]:
        chances = Chances(self.event.inputs, self.threads)
        return [Player(character, chances) for character in self.event.characters]

    @cached_property
    def attempts(self) -> list[Attempt]:
        """Every attempt at an open Task, by character and then by Task."""
        tasks = self.event.open_tasks.values()
        found = list(filter(None, (each.attempt(task) for each in self.players for task in tasks)))
        find_chances(found, [None])
        return found

    @cached_property
    def candidates(self) -> Candidates:
        found: dict[str, dict[str, Attempt]] = {name: {} for name in self.event.open_tasks}
        for attempt in self.attempts:
            found[attempt.task.name][attempt.player.name] = attempt
        return found

    @cached_property
    def plan(self) -> Plan:
        return make_plan(self.event, self.candidates)

    @cached_property
    def review(self) -> Review:
        return Review(self.plan, self.players, self.candidates)

    @property
    def problems(self) -> list[Problem]:
        return self.review.problems

    @cached_property
    def chains(self) -> Chains:
        return Chains(self.event, self.players, self.candidates)

    def to_dict(self) -> dict[str, Any]:
        event = self.event
        return {
            "schema": SCHEMA,
            "attempts": list(self.chains.rows()),
            "plan": self.plan.to_dict(),
            "tasks": [
                {
                    "name": name,
                    "task": task.needs,
                    "after": list(task.after),
                    "best": self.chains.best_person(name),
                    "done": task.done,
                    "reward": task.reward,
                    "hidden": task.hidden,
                }
                for name, task in event.tasks.items()
            ],
            "chains": self.chains.to_dicts(),
            "characters": list(map(_character_dict, event.characters)),
            "problems": [problem.to_dict() for problem in self.problems],
            "sheets": list(map(asdict, event.sheets)),
            "unused_skills": [skill for skill in event.skills if skill not in event.needed_skills],
        }


def _character_dict(character: Character) -> dict[str, Any]:
    add, remove = differences(deck := character.deck.deck)
    return {
        "name": character.name,
        "skills": character.skills,
        "crystals": character.crystals,
        "strategy": character.strategy.name,
        "told": character.told,
        "deck": describe(deck),
        "remove": remove.split(),
        "add": add.split(),
        "assumption": deck_assumption(deck),
    }


def forecast(path: Path | str, jobs: int | None = None, tablebase: Path | None = None) -> Forecast:
    """The forecast for an event file or workbook. It uses `jobs` threads, or one for each core."""
    return Forecast(read_event(Path(path), tablebase), jobs)
