"""What an event's Tasks and chains are likely to come to, and what would spoil it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, get_args

from stackpool.event.attempts import (
    Attempt,
    Share,
    figures,
    find_attempts,
    on_purse,
    safe_purse,
)
from stackpool.event.reading import Character, Event, Task, read_event
from stackpool.event.teams import Team, best_team, promise
from stackpool.solver.chance import Basis
from stackpool.solver.deck_words import describe, differences
from stackpool.solver.wording import counted, listed
from stackpool.strategies.advisor.answers import SCHEMA


class Problem(NamedTuple):
    kind: str
    message: str
    task: str | None = None
    character: str | None = None


class Chain(NamedTuple):
    tasks: tuple[str, ...]  # the last comes after all the others
    team: Team
    alone: Share  # the likeliest to finish it with no help, or else the one who needs least


@dataclass(frozen=True)
class Forecast:
    event: Event
    attempts: Sequence[Attempt]

    @cached_property
    def _by_task(self) -> dict[str, dict[str, Attempt]]:
        found: dict[str, dict[str, Attempt]] = {name: {} for name in self.event.tasks}
        for attempt in self.attempts:
            found[attempt.task.name][attempt.character.name] = attempt
        return found

    @cached_property
    def able(self) -> dict[str, list[Attempt]]:
        """For each Task, those who can pay for a try that can succeed, the best person first."""
        return {
            name: sorted((attempt for attempt in found.values() if attempt.possible), key=promise)
            for name, found in self._by_task.items()
        }

    def chain_for(self, character: Character, task: str) -> Share:
        found = [self._by_task[name].get(character.name) for name in self.event.chains[task]]
        return list(filter(None, found)) if all(found) else []

    @cached_property
    def chains(self) -> list[Chain]:
        chains = []
        for end in self.event.ends:
            tasks = self.event.chains[end]
            efforts = filter(None, (self.chain_for(each, end) for each in self.event.characters))
            alone: Share = min(
                (share for share in efforts if not any(attempt.reason for attempt in share)),
                key=lambda share: (-round(on_purse(share).value, 4), sum(a.cost for a in share)),
                default=[],
            )
            chains.append(
                Chain(tasks, best_team([self.able[name] for name in tasks], alone), alone)
            )
        return chains

    def stuck_at(self, task: str) -> list[str]:
        """The Tasks of its chain that nobody can do."""
        return [name for name in self.event.chains[task] if not self.able[name]]

    @cached_property
    def problems(self) -> list[Problem]:
        return [
            *filter(None, map(self._task_problem, self.event.tasks.values())),
            *self._chain_problems(),
            *self._deck_problems(),
            *filter(None, map(self._idleness, self.event.characters)),
        ]

    def _task_problem(self, task: Task) -> Problem | None:
        name, tried = task.name, list(self._by_task[task.name].values())
        if not tried:
            skills = {skill for character in self.event.characters for skill in character.skills}
            near = "".join(
                f" Did you mean {s}?" for s in get_close_matches(task.skill, sorted(skills), 1, 0.8)
            )
            return Problem(
                "no-skill",
                f'Nobody can attempt "{name}": no character has {task.skill}.{near}',
                name,
            )
        if not (hopeful := [attempt for attempt in tried if not attempt.reason]):
            return Problem(
                "impossible",
                f'Nobody can finish "{name}": every deck that may try rules it out.',
                name,
            )
        if not self.able[name]:
            nearest = min(hopeful, key=lambda attempt: attempt.cost - attempt.character.crystals)
            who, price = nearest.character, counted(nearest.cost, "crystal")
            cause = f"a try costs {who.name} {price}, and they have {who.crystals}"
            return Problem("unaffordable", f'Nobody can afford "{name}": {cause}.', name)
        if stuck := self.stuck_at(name):
            return Problem(
                "blocked", f'Nobody can reach "{name}": it comes after {_quoted(stuck)}.', name
            )
        return None

    def _chain_problems(self) -> Iterator[Problem]:
        for tasks, team, _ in self.chains:
            if not team.shares and not self.stuck_at(tasks[-1]):
                claim = "The purses cannot pay" if team.proved_best else "No way was found to pay"
                message = f'{claim} for "{tasks[-1]}" and all that it comes after.'
                yield Problem("chain-unaffordable", message, tasks[-1])

    def _deck_problems(self) -> Iterator[Problem]:
        for attempt in self.attempts:
            if attempt.reason:
                who, name = attempt.character.name, attempt.task.name
                message = f'"{name}" is impossible for {who}: {attempt.reason}.'
                yield Problem("impossible-deck", message, name, who)

    def _idleness(self, character: Character) -> Problem | None:
        own = [attempt for attempt in self.attempts if attempt.character is character]
        if any(attempt.possible and not self.stuck_at(attempt.task.name) for attempt in own):
            return None
        if not own:
            skills = listed(list(character.skills), "or")
            cause = f"no Task needs {skills}" if skills else "they have no skill"
        elif not any(attempt.affordable for attempt in own):
            cause = "they cannot afford a try at any Task"
        else:
            cause = "each Task that they can afford is impossible or out of reach"
        return Problem(
            "idle", f"{character.name} has nothing to do: {cause}.", None, character.name
        )

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """The attempts, as the JSON has them."""
        return list(map(self._row, self.attempts))

    def _row(self, attempt: Attempt) -> dict[str, Any]:
        who, task = attempt.character, attempt.task
        chain = self.chain_for(who, task.name)
        plays = {play: figures(attempt, chain, play) for play in attempt.chances}
        return {
            "character": who.name,
            "task": task.name,
            "target": attempt.target and str(attempt.target),
            "cost": attempt.cost,
            **plays["own"],
            "skill": task.skill,
            "rank": who.skills[task.skill],
            "crystals": who.crystals,
            "strategy": who.strategy.name,
            "reason": attempt.reason,
            "best": plays["best"],
            "careless": plays["careless"],
            "untold": plays.get("untold"),
        }

    def to_dict(self) -> dict[str, Any]:
        best = {name: able[0].character.name for name, able in self.able.items() if able}
        return {
            "schema": SCHEMA,
            "attempts": self.rows,
            "tasks": [
                {"name": name, "task": task.task, "after": list(task.after), "best": best.get(name)}
                for name, task in self.event.tasks.items()
            ],
            "chains": list(map(_chain_dict, self.chains)),
            "characters": list(map(_character_dict, self.event.characters)),
            "problems": [problem._asdict() for problem in self.problems],
        }


def _quoted(names: Sequence[str]) -> str:
    return listed([f'"{name}"' for name in names])


def _chain_dict(chain: Chain) -> dict[str, Any]:
    tasks, team, alone = chain
    win, low, high = team.chance()
    bases = [
        "exact",
        *(each.chances["own"].basis for share in team.shares.values() for each in share),
    ]
    return {
        "tasks": list(tasks),
        "win": win,
        "low": low,
        "high": high,
        "basis": max(bases, key=get_args(Basis).index) if team.proved_best else "estimated",
        "best": team.chance("best").value,
        "careless": team.chance("careless").value,
        "untold": team.chance("untold").value,
        "team": [
            {
                "character": who,
                "tasks": [a.task.name for a in share],
                "crystals_90": safe_purse(share),
            }
            for who, share in team.shares.items()
        ],
        "alone_by": alone[0].character.name if alone else None,
        "alone": on_purse(alone).value,
        "alone_crystals_90": safe_purse(alone),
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
    }


def forecast(path: Path | str, jobs: int | None = None, tablebase: Path | None = None) -> Forecast:
    """Read an event file and work out its chances, in `jobs` processes or one for each core."""
    event = read_event(Path(path), tablebase)
    return Forecast(event, find_attempts(event, jobs))
