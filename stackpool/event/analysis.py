"""All that is worked out about an event, and the JSON object that holds it.

Each part is worked out when it is first asked for. The plan and its problems need only the chances
of real play, so a run that shows nothing else never solves a secret deck.
"""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from stackpool.event.attempts import Attempt, Play, Player
from stackpool.event.chains import Chains
from stackpool.event.chances import Chances
from stackpool.event.model import Event
from stackpool.event.plan import Candidates, Plan, make_plan
from stackpool.event.problems import Problem, Review
from stackpool.solver.assumptions import deck_assumption
from stackpool.solver.deck_words import describe, differences
from stackpool.solver.rules import rules_field
from stackpool.strategies.advisor.answers import SCHEMA
from stackpool.strategies.variants import estimate_note


@dataclass(frozen=True)
class Analysis:
    event: Event
    jobs: int | None = None  # The most cores to use. None means all of them.

    @cached_property
    def chances(self) -> Chances:
        return Chances(self.event.inputs, self.jobs)

    @cached_property
    def players(self) -> list[Player]:
        event = self.event
        return [Player(each, self.chances, each.rulebook(event.rules)) for each in event.characters]

    @cached_property
    def attempts(self) -> dict[Player, list[Attempt]]:
        """Each player's attempts at the open Tasks."""
        tasks = self.event.open_tasks.values()
        return {each: list(filter(None, map(each.attempt, tasks))) for each in self.players}

    def _find_chances(self, plays: Callable[[Player], Iterable[Play]]) -> None:
        """Find each player's chances by these plays, on all cores. Any chance that is not found
        ahead in this way is found by itself when it is first needed, which is slower."""
        self.chances.find(
            player.question(target, play)
            for player, attempts in self.attempts.items()
            for target in dict.fromkeys(each.target for each in attempts if each.target)
            for play in plays(player)
        )

    def find_every_play(self) -> None:
        """Find the chances by every play, and not only by real play. This solves changed decks."""
        self._find_chances(lambda player: player.styles)

    @cached_property
    def candidates(self) -> Candidates:
        self._find_chances(lambda player: [player.real_play])
        found: dict[str, dict[str, Attempt]] = {name: {} for name in self.event.open_tasks}
        for player, attempts in self.attempts.items():
            for attempt in attempts:
                found[attempt.task.name][player.name] = attempt
        return found

    @cached_property
    def plan(self) -> Plan:
        return make_plan(self.event, self.candidates)

    @cached_property
    def review(self) -> Review:
        return Review(self.plan, self.attempts, self.candidates)

    @property
    def problems(self) -> list[Problem]:
        return self.review.problems

    @cached_property
    def chains(self) -> Chains:
        self.find_every_play()
        return Chains(self.event, self.players, self.candidates)

    @cached_property
    def has_house_rules(self) -> bool:
        return any(player.rules.changes for player in self.players)

    @cached_property
    def estimate_notes(self) -> list[str]:
        """Which player the plan's estimates of the best play rest on, under its house rules."""
        notes = (
            estimate_note(player.deck(attempt.target))
            for player, attempts in self.attempts.items()
            if not player.styles[player.real_play].strategy
            for attempt in attempts
            if attempt.target and attempt.chance().basis == "estimated"
        )
        return list(dict.fromkeys(filter(None, notes)))

    def to_dict(self) -> dict[str, Any]:
        event = self.event
        return {
            "schema": SCHEMA,
            **rules_field(event.rules.changes),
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
            "characters": list(map(_character_dict, self.players)),
            "problems": [problem.to_dict() for problem in self.problems],
            **({"assumptions": self.estimate_notes} if self.estimate_notes else {}),
            "sheets": list(map(asdict, event.sheets)),
            "unused_skills": [skill for skill in event.skills if skill not in event.needed_skills],
        }


def _character_dict(player: Player) -> dict[str, Any]:
    character = player.character
    add, remove = differences(deck := character.cards)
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
        **rules_field(player.rules.changes),
    }
