"""The figures that look at one Task, or one chain of Tasks, as if there were nothing else to do.

Each starts from full purses and counts no rewards, and is given for each way of playing that
attempts.py lists: the character's own, the best, careless and untold. They are for comparing
characters and ways of playing. What the weekend will come to is in plan.py.

A *safe purse* is the fewest crystals that give a 90% chance of finishing.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, get_args

import numpy as np

from stackpool.event.attempts import (
    ENDS,
    Attempt,
    Play,
    Player,
    steps_of,
    weakest_basis,
)
from stackpool.event.model import Event
from stackpool.event.plan import Candidates, all_done, chance_fields, puzzle_of, workloads_of
from stackpool.event.purse import MOST_CRYSTALS, Step, chance_on, nested_figures, safe_purse
from stackpool.event.sharing import best_sharing
from stackpool.event.sharing.puzzle import Puzzle
from stackpool.experiments.intervals import Interval
from stackpool.solver import progress
from stackpool.solver.batch import Flags, Ints
from stackpool.solver.rules import rules_field

# Chances that agree to this many decimal places are a tie, which the lower cost then breaks.
_TIE_PLACES = 4
# The chains divide one search's work among them, but each gets at least this share of it.
_LEAST_EFFORT = 0.02


class Alone(NamedTuple):
    """How a character would fare at a whole chain with no help."""

    chance: Interval
    safe_purse: int | None


_CANNOT = Alone(Interval(0.0, 0.0, 0.0), None)


@lru_cache(maxsize=65_536)
def _one_task(cost: int, win: float, purse: int) -> tuple[float, int | None]:
    """The chance of finishing one Task on a purse, and the safe purse for it."""
    return chance_on([Step(cost, win)], purse), safe_purse([Step(cost, win)])


def _best_first(attempt: Attempt) -> tuple[float, float]:
    """A sort key: the likeliest to finish on their own purse, and of those the cheapest."""
    cost, win = attempt.cost, attempt.chance("own").win
    finish = _one_task(cost, win, attempt.player.purse)[0]
    return -round(finish, _TIE_PLACES), round(cost / win, 2) if win else np.inf


@dataclass(frozen=True)
class Chains:
    event: Event
    players: Sequence[Player]
    with_rewards: Candidates

    @cached_property
    def candidates(self) -> Candidates:
        """The attempts with no rewards."""
        found = {}
        for name, attempts in self.with_rewards.items():
            task = replace(self.event.tasks[name], reward=0)
            found[name] = {who: attempt._replace(task=task) for who, attempt in attempts.items()}
        return found

    def best_person(self, task: str) -> str | None:
        able = (attempt for attempt in self.candidates.get(task, {}).values() if attempt.possible)
        best = min(able, key=_best_first, default=None)
        return best.player.name if best else None

    @cached_property
    def _nesting(self) -> tuple[Ints, Flags, Flags]:
        """`extends` and `adds` for `nested_figures`, and the Tasks in each chain, as (n, n).

        Each open Task's chain extends the longest chain that it comes directly after.
        """
        number = {name: place for place, name in enumerate(self.event.open_tasks)}
        extends, holds = np.full(len(number), -1), np.zeros((len(number),) * 2, np.bool_)
        for name, row in number.items():
            holds[row, [number[each] for each in self.event.chains[name]]] = True
            if earlier := self.event.waits_for[name]:
                extends[row] = number[max(earlier, key=lambda t: len(self.event.chains[t]))]
        return extends, holds & ~(holds[extends] & (extends >= 0)[:, None]), holds

    def _alone(self, player: Player, play: Play) -> dict[str, Alone]:
        """The player at the chain of each open Task, if they have all of that chain's skills."""
        extends, adds, holds = self._nesting
        attempts = [each.get(player.name) for each in self.candidates.values()]
        able = holds[:, [each is None for each in attempts]].sum(axis=1) == 0
        costs = np.array([each.cost if each else 0 for each in attempts], np.int64)
        chances = [each.chance(play) if each else None for each in attempts]
        finishes, safe_purses = [], []
        for bound in ENDS:  # These are a chance's `win`, `low` and `high`.
            wins = np.array([getattr(chance, bound, 0.0) for chance in chances])
            # Only the safe purse needs to look beyond the player's own.
            most = MOST_CRYSTALS if bound == "win" else player.purse
            found = nested_figures(costs, wins, extends, adds & able[:, None], player.purse, most)
            finishes.append(found[0].tolist())
            safe_purses.append(found[1].tolist())
        rows = zip(self.candidates, able, safe_purses[0], *finishes, strict=True)
        return {
            name: Alone(Interval(*finish), safe if safe >= 0 else None)
            for name, has_skills, safe, *finish in rows
            if has_skills
        }

    def rows(self) -> Iterator[dict[str, Any]]:
        """The JSON's `attempts`. They are made as they are asked for, since there may be 90,000."""
        with progress.working("Working out who can try what", len(self.players)) as advance:
            for player in self.players:
                attempts = [by[player.name] for by in self.candidates.values() if player.name in by]
                if attempts:
                    alone = {play: self._alone(player, play) for play in player.styles}
                    yield from (_row(attempt, alone) for attempt in attempts)
                advance(1)

    def to_dicts(self) -> list[dict[str, Any]]:
        """The JSON's `chains`: one for each open Task that nothing comes after."""
        ends, puzzle = self.event.ends, puzzle_of(self.event, self.candidates, "own")
        alone = {player: self._alone(player, "own") for player in self.players if ends}
        found = []
        with progress.working("Sharing out each chain", len(ends)) as advance:
            for end in ends:
                alone_by = {player: each[end] for player, each in alone.items() if end in each}
                found.append(self._chain(end, puzzle, alone_by, 1 / len(ends)))
                advance(1)
        return found

    def _chain(
        self, end: str, puzzle: Puzzle, alone_by: Mapping[Player, Alone], effort: float
    ) -> dict[str, Any]:
        """The chain that ends at `end`. `alone_by` has each player who has all of its skills."""
        tasks = self.event.chains[end]
        owners, proved = best_sharing(puzzle.only(tasks), max(effort, _LEAST_EFFORT))
        complete = len(owners) == len(tasks)
        team = [self.candidates[name][who] for name, who in owners.items() if complete]
        # The best person to do it alone is the likeliest to finish, and of those the cheapest.
        costs = {
            player: sum(puzzle.steps[name][player.name].cost for name in tasks)
            for player in alone_by
            if all(player.name in puzzle.steps[name] for name in tasks)
        }
        person = min(
            costs,
            key=lambda each: (-round(alone_by[each].chance.value, _TIE_PLACES), costs[each]),
            default=None,
        )
        alone = alone_by[person] if person else _CANNOT
        together = all_done(team, "own").value if team else 0.0
        if person and not proved and alone.chance.value > together:  # The search missed it.
            team = [self.candidates[name][person.name] for name in tasks]
        plays = {p: all_done(team, p) if team else _CANNOT.chance for p in get_args(Play)}
        basis = weakest_basis(attempt.chance("own") for attempt in team) if proved else "estimated"
        return {
            "tasks": list(tasks),
            **chance_fields(plays.pop("own"), basis),
            **{play: chance.value for play, chance in plays.items()},
            "team": [
                {
                    "character": player.name,
                    "tasks": [attempt.task.name for attempt in workload],
                    "crystals_90": safe_purse(steps_of(workload, "own")),
                }
                for player, workload in workloads_of(team).items()
            ],
            "alone_by": person.name if person else None,
            "alone": alone.chance.value,
            "alone_crystals_90": alone.safe_purse,
        }


def _figures(attempt: Attempt, play: Play, alone: Alone) -> dict[str, Any]:
    chance = attempt.chance(play)
    within_budget, safe = _one_task(attempt.cost, chance.win, attempt.player.purse)
    return {
        **chance.to_dict(),
        "win_within_budget": within_budget,
        "crystals_90": safe,
        **alone.chance.columns("alone"),
        "alone_crystals_90": alone.safe_purse,
    }


def _row(attempt: Attempt, alone: Mapping[Play, Mapping[str, Alone]]) -> dict[str, Any]:
    who, name = attempt.player.character, attempt.task.name
    plays = {play: _figures(attempt, play, alone[play].get(name, _CANNOT)) for play in alone}
    return {
        "character": who.name,
        "task": name,
        "target": attempt.target and str(attempt.target),
        "cost": attempt.cost,
        **plays["own"],
        "skill": attempt.skill,
        "rank": who.skills[attempt.skill],
        "crystals": who.crystals,
        "strategy": who.strategy.name,
        "reason": attempt.reason,
        **rules_field(attempt.rules.changes),
        "best": plays["best"],
        "careless": plays["careless"],
        "untold": plays.get("untold"),
    }
