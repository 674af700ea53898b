"""What would spoil an event, judged by its plan, and the cure for each such problem.

A plan is sound if it holds every open Task and they all get done with a `SAFE` chance. Otherwise
there is a problem for each Task that is left out or hopeless, and for each purse that falls short.
Two lesser kinds leave a plan sound: a deck that rules a Task out for one player, and a player with
nothing to do.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from stackpool.event.attempts import Attempt, Player, on_purse
from stackpool.event.cures import Cures, find_cures, is_hopeless, possible_number, similar_skill
from stackpool.event.model import Task
from stackpool.event.plan import Candidates, Plan, puzzle_of
from stackpool.event.purse import SAFE
from stackpool.event.sharing import best_sharing
from stackpool.event.sharing.puzzle import Puzzle
from stackpool.event.wording import quoted, shown
from stackpool.experiments.intervals import Interval
from stackpool.solver.deck import Deck
from stackpool.solver.deck_options import make_deck
from stackpool.solver.deck_words import differences
from stackpool.solver.reach import why_impossible
from stackpool.solver.targets import Target
from stackpool.solver.wording import counted, listed, sentence

# The effort of each sharing that asks whether one chain could be paid for if nothing else were.
_CHAIN_EFFORT = 0.02


class Change(NamedTuple):
    """One edit of the event: the new value of a key of a character or a Task."""

    words: str  # The change as the report says it, such as "make it PILOT 8".
    table: str  # "characters" or "tasks"
    name: str
    key: str
    value: object


class Problem(NamedTuple):
    kind: str
    message: str
    task: str | None
    character: str | None = None
    cure: str = ""
    changes: Sequence[Change] = ()  # The cure as edits to the event, where it can be put that way.

    def to_dict(self) -> dict[str, Any]:
        edits = [dict(zip(Change._fields[1:], each[1:], strict=True)) for each in self.changes]
        return self._asdict() | {"changes": edits}


class _Found(NamedTuple):
    """A problem that has no cure yet."""

    problem: Problem
    receivers: list[Player]  # Their gifts, if they get any, will be part of its cure.


def _gift(player: Player, crystals: int) -> Change:
    more, total = counted(crystals, "more crystal"), player.purse + crystals
    words = f"give {player.name} {more} ({total:,} in all)"
    return Change(words, "characters", player.name, "crystals", total)


def _new_needs(task: str, needs: str, subject: str | None) -> Change:
    """`subject` is the Task that the problem is about, which the cure can call "it"."""
    words = f"make {'it' if task == subject else quoted([task])} {needs}"
    return Change(words, "tasks", task, "task", needs)


@lru_cache(maxsize=4096)
def _card_to_put_back(deck: Deck, target: Target) -> str | None:
    """A pulled card that would by itself make the target possible, if there is one."""
    pulled = differences(deck)[1].split()
    return next((c for c in pulled if not why_impossible(make_deck(deck, add=c), target)), None)


@dataclass(frozen=True)
class Review:
    """Finds the problems of one plan."""

    plan: Plan
    attempts: Mapping[Player, Sequence[Attempt]]  # Every Task that each player could try.
    candidates: Candidates

    @cached_property
    def cures(self) -> Cures:
        return find_cures(self.plan, list(self.attempts))

    @cached_property
    def problems(self) -> list[Problem]:
        """Those that make the plan unsound come first."""
        ruled_out = (each for own in self.attempts.values() for each in own if each.reason)
        return [
            *self._plan_problems,
            *map(self._deck_problem, ruled_out),
            *filter(None, map(self._idleness, self.attempts)),
        ]

    @cached_property
    def _undoable(self) -> set[str]:
        """The Tasks left out at which nobody can pay for a try that can succeed."""
        left_out = self.plan.left_out
        return {t for t in left_out if not any(a.possible for a in self.candidates[t].values())}

    def _stuck_at(self, task: str) -> list[str]:
        """The Tasks of its chain that nobody can do."""
        return [name for name in self.plan.event.chains[task] if name in self._undoable]

    @cached_property
    def _plan_problems(self) -> list[Problem]:
        """The problems that make the plan unsound, each with its cure.

        A *gift* is the crystals that the cures give to one player. The GM reads the cures problem
        by problem, so each gift must be named in at least one of them.
        """
        if self.plan.is_sound:
            return []
        found = [
            _Found(problem, [self.cures.attempts[name].player])
            for name, task in self.plan.event.open_tasks.items()
            if (problem := self._task_problem(task))
        ]
        named = {player for each in found for player in each.receivers}
        unnamed = [player for player in self.cures.gifts if player not in named]

        # A gift that no Task's cure names is usually there because its receiver's purse is short.
        at_risk = self._chances_at_risk()
        short = [p for p in unnamed if p in at_risk] if self.plan.chance.value < SAFE else []
        for player in sorted(short, key=at_risk.__getitem__):
            found.append(_Found(self._short_purse(player), [player]))

        # Otherwise it pays someone to take a Task over, and joins the cure of the first problem.
        # If there is none yet, that problem is the shortest purse.
        if not found:
            found.append(_Found(self._short_purse(min(at_risk, key=at_risk.__getitem__)), []))
        found[0].receivers.extend(player for player in unnamed if player not in short)
        return [self._cured(each.problem, each.receivers) for each in found]

    def _task_problem(self, task: Task) -> Problem | None:
        """The problem, with no cure yet, of a Task that is left out or hopeless. Otherwise None."""
        attempt = self.plan.attempts.get(task.name)
        if attempt is None:
            return Problem(*self._why_left_out(task), task.name)
        return Problem(*self._why_hopeless(task), task.name) if is_hopeless(attempt) else None

    def _chances_at_risk(self) -> dict[Player, Interval]:
        """For each player whose purse may run out: their chance of finishing all their Tasks."""
        chances = {player: on_purse(workload) for player, workload in self.plan.workloads.items()}
        return {player: chance for player, chance in chances.items() if chance.value < 1}

    def _short_purse(self, player: Player) -> Problem:
        names = [attempt.task.name for attempt in self.plan.workloads[player]]
        message = (
            f"On {counted(player.purse, 'crystal')}, {player.name}'s chance of finishing "
            f"{quoted(names)} is {shown(on_purse(self.plan.workloads[player]))}."
        )
        return Problem("short-purse", message, names[0] if len(names) == 1 else None, player.name)

    @cached_property
    def _instead_of_gifts(self) -> dict[Player, Attempt]:
        return self.cures.instead_of_gifts()

    def _cured(self, problem: Problem, players: Sequence[Player]) -> Problem:
        """The problem with its cure: any change to its Task, and any gifts to these `players`."""
        cures, task, changes = self.cures, problem.task, []
        if task in cures.new_needs:
            changes.append(_new_needs(task, cures.new_needs[task], task))
        if task and (taught := cures.new_skills.get(cures.attempts[task].skill)):
            words = f"give {taught.character} {taught.skill} {taught.rank}"
            skills = {taught.skill: taught.rank}
            changes.append(Change(words, "characters", taught.character, "skills", skills))
        receivers = [player for player in players if player in cures.gifts]
        changes += [_gift(player, cures.gifts[player]) for player in receivers]
        cure = listed([change.words for change in changes])
        if len(changes) == len(receivers) == 1 and receivers[0] in self._instead_of_gifts:
            easier = self._instead_of_gifts[receivers[0]].task
            # Several Tasks that are left out may share one gift, so none of them is "it".
            subject = task if problem.kind == "short-purse" else None
            cure += f", or {_new_needs(easier.name, easier.needs, subject).words}"
        cure = sentence(cure or "the other cures are enough")
        return problem._replace(cure=cure, changes=changes)

    def _why_hopeless(self, task: Task) -> tuple[str, str]:
        name, attempt = task.name, self.plan.attempts[task.name]
        chance = shown(Interval.of(attempt.chance()))
        price = f"a try costs {attempt.player.name} {counted(attempt.cost, 'crystal')}"
        return "hopeless", f'"{name}" is all but hopeless: {price}, and its chance is {chance}.'

    def _why_left_out(self, task: Task) -> tuple[str, str]:
        """The kind of problem, and its message."""
        name, attempts = task.name, list(self.candidates[task.name].values())
        if not attempts:
            meant = similar_skill(task, self.plan.event.skills)
            cause = f"no character has {listed(task.skills, 'or')}."
            cause += f" Did you mean {meant}?" if meant else ""
            return "no-skill", f'Nobody can attempt "{name}": {cause}'
        if not (hopeful := [attempt for attempt in attempts if not attempt.reason]):
            return (
                "impossible",
                f'Nobody can finish "{name}": every deck that may try rules it out.',
            )
        if name in self._undoable:
            nearest = min(hopeful, key=lambda each: each.cost - each.player.purse)
            player = nearest.player
            price = f"a try costs {player.name} {counted(nearest.cost, 'crystal')}"
            return (
                "unaffordable",
                f'Nobody can afford "{name}": {price}, and they have {player.purse}.',
            )
        if stuck := self._stuck_at(name):
            return "blocked", f'Nobody can reach "{name}": it comes after {quoted(stuck)}.'
        if name in self._ends:
            chain = self._puzzle.only(self.plan.event.chains[name])
            owners, proved = best_sharing(chain, _CHAIN_EFFORT / len(self._ends))
            if len(owners) < len(chain.after):
                claim = f'{_cannot_pay(proved)} for "{name}"'
                return "chain-unaffordable", f"{claim} and all that it comes after."
        if waiting := [t for t in self.plan.event.waits_for[name] if t not in self.plan.attempts]:
            return "left-out", f'"{name}" is left out, since it comes after {quoted(waiting)}.'
        claim = f'{_cannot_pay(self.plan.proved_best)} for "{name}"'
        return "left-out", f"{claim} as well as the Tasks in the plan."

    @cached_property
    def _ends(self) -> set[str]:
        """The Tasks left out that nothing comes after."""
        return set(self.plan.event.ends).intersection(self.plan.left_out)

    @cached_property
    def _puzzle(self) -> Puzzle:
        return puzzle_of(self.plan.event, self.candidates)

    def _deck_problem(self, attempt: Attempt) -> Problem:
        player, task, _, target, _ = attempt
        assert target  # A Task that succeeds at once is never impossible.
        message = f'"{task.name}" is impossible for {player.name}: {attempt.reason}.'
        problem = Problem("impossible-deck", message, task.name, player.name)
        for other in self._plan_problems:
            if (other.kind, other.task) == ("impossible", task.name):
                return problem._replace(cure=other.cure, changes=other.changes)
        if card := _card_to_put_back(player.deck(target), target):
            return problem._replace(cure=f"Put {card} back in {player.name}'s deck.")
        return problem._replace(cure=f'Make "{task.name}" {possible_number(attempt).task.needs}.')

    def _idleness(self, player: Player) -> Problem | None:
        """The problem of a player who can do no Task, or None if they can do one."""
        attempts = self.attempts[player]
        skills, tasks = list(player.character.skills), self.plan.event.tasks.values()
        # Someone whose Tasks are done has had something to do.
        if player in self.plan.workloads or any(t.done and {*t.skills} & {*skills} for t in tasks):
            return None
        if any(each.possible and not self._stuck_at(each.task.name) for each in attempts):
            return None
        changes, cure = [], f"write an easier Task for {listed(skills, 'or')}"
        if not skills:
            cause, cure = "they have no skill", "give them a skill that some Task needs"
        elif not attempts:
            cause = f"no Task needs {listed(skills, 'or')}"
            cure = "write a Task for them, or give them a skill that some Task needs"
        elif not any(attempt.affordable for attempt in attempts):
            cause = "they cannot afford a try at any Task"
            if costs := [attempt.cost for attempt in attempts if not attempt.reason]:
                changes = [_gift(player, self.cures.gifts.get(player, min(costs) - player.purse))]
                cure = changes[0].words
        else:
            cause = "each Task that they can afford is impossible or out of reach"
            cure = "cure the problems with those Tasks"
        message = f"{player.name} has nothing to do: {cause}."
        return Problem("idle", message, None, player.name, sentence(cure), changes)


def _cannot_pay(proved: bool) -> str:
    return "The purses cannot pay" if proved else "No way was found to pay"
