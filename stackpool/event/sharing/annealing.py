"""A good sharing of many Tasks, by simulated annealing with ruin-and-recreate moves.

It starts from a greedy sharing, or from `packing`'s if purses are tight. Each move takes a few
Tasks away from a few characters who compete for them, and gives those Tasks out again greedily,
along with some that nobody has. A move that leaves fewer Tasks given out is never kept. One that
lowers the score is sometimes kept, less often as time goes on.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from random import Random

from stackpool.event.sharing.packing import most_tasks
from stackpool.event.sharing.puzzle import Judge, Merit, Owners, Workload
from stackpool.solver import progress

# These were chosen by judgement, and then compared with a few other values on ten random events
# of 25 to 300 Tasks with tight purses. Only `_AIMED` and `_TASKS_AT_STAKE` mattered much.
# The most characters that one move takes Tasks from.
_MOST_RUINED = 4
# A move takes one Task from each of those characters, and up to this many more.
_MOST_FREED = 3
# The most Tasks that nobody has which one move tries to give out.
_MOST_WAITING = 6
# The most characters who are offered a Task in one move, besides those that it took Tasks from.
_MOST_CANDIDATES = 12
# The share of moves that also change the order of the rewarded Tasks.
_REORDERING = 0.1
# The share of moves that start from a risky workload, and not from any Task.
_AIMED = 0.7
# How much a move's order of giving out departs at random from the order of cost, in crystals.
_COST_NOISE = 4
# The greatest thrift of a move. See `_Draft.give`.
_MOST_THRIFT = 0.3
# The share of the search in which moves may be thrifty. The rest goes to the chance alone.
_THRIFTY_PART = 0.7
# The temperature at the start: a typical fall in score that is still kept.
_HOT = 0.2
# The temperature at the end.
_COLD = 0.01
# A score is the log of a chance, so in a plan that is nearly sure every score is tiny, and those
# temperatures would accept any move. They are therefore multiplied by how far this many average
# Tasks lower the best plan's score, where that is less than 1.
_TASKS_AT_STAKE = 3
# Copying and checking a draft counts as the weighing of one workload for every so many Tasks.
_TASKS_A_WEIGHING = 4
# The work that an integer program is reckoned at, for each of its variables and links. It is a
# judgement. `_MOST_SEARCH_WORK`, in __init__.py, then allows 5,000 of them, which took 3.5 s.
_WORK_A_VARIABLE = 200
# The search stops early if it has every Task and less than this chance of failing.
_RISK_WORTH_SEARCHING = 1e-5


@dataclass
class _Draft:
    """A sharing that the search is working on."""

    judge: Judge
    rewarded: list[str]  # The Tasks that pay a reward, in the order of play.
    places: dict[str, int]  # Each Task's place in the order of play.
    owners: Owners = field(default_factory=dict)  # Unlike other `Owners`, these are in no order.
    workloads: dict[str, Workload] = field(default_factory=dict)
    # The score of each character's workload.
    scores: dict[str, float] = field(default_factory=dict)

    def copy(self) -> "_Draft":
        parts = self.owners.copy(), self.workloads.copy(), self.scores.copy()
        return _Draft(self.judge, self.rewarded.copy(), self.places, *parts)

    @property
    def merit(self) -> Merit:
        return len(self.owners), math.fsum(self.scores.values())

    def _in_order(self, tasks: Iterable[str]) -> Workload:
        return tuple(sorted(tasks, key=self.places.__getitem__))

    def take(self, who: str, tasks: Sequence[str]) -> None:
        """Take these Tasks from a character, and any that they then cannot pay for, as happens
        when a reward has gone."""
        before = self.workloads.get(who, ())
        workload = self._in_order(task for task in before if task not in tasks)
        while (score := self.judge.score(who, workload)) == -math.inf:
            workload = workload[:-1]
        for task in set(before).difference(workload):
            del self.owners[task]
        self.workloads[who], self.scores[who] = workload, score

    def give(self, task: str, candidates: Iterable[str], thrift: float) -> bool:
        """Give a Task to the candidate whose score falls least, and say whether any could pay.

        `thrift` is what each crystal of a try's cost counts against a candidate. Sparing the
        purses leaves room for more Tasks.
        """
        best_gain, choice = -math.inf, None
        for who in candidates:
            workload = self._in_order((*self.workloads.get(who, ()), task))
            score, cost = self.judge.score(who, workload), self.judge.puzzle.steps[task][who].cost
            if (gain := score - self.scores.get(who, 0.0) - thrift * cost) > best_gain:
                best_gain, choice = gain, (who, workload, score)
        if choice:
            who, workload, score = choice
            self.owners[task], self.workloads[who], self.scores[who] = who, workload, score
        return choice is not None

    def can_start(self, task: str) -> bool:
        return all(before in self.owners for before in self.judge.puzzle.after[task])

    def drop_unreachable(self) -> None:
        """Take out every Task that comes after one that nobody has."""
        while len(self.owners) < len(self.places) and (
            unreachable := [task for task in self.owners if not self.can_start(task)]
        ):
            for task in unreachable:
                if task in self.owners:
                    self.take(self.owners[task], [task])

    def move_a_reward(self, rng: Random) -> None:
        moved = self.rewarded.pop(rng.randrange(len(self.rewarded)))
        self.rewarded.insert(rng.randint(0, len(self.rewarded)), moved)
        self.places = self.judge.places(self.rewarded)
        # Taking nothing puts each workload in the new order, and scores it again.
        for who in self.workloads:
            self.take(who, ())


def _recreate(
    draft: _Draft, tasks: Iterable[str], thrift: float, rng: Random, ruined: Sequence[str] = ()
) -> None:
    """Give out these Tasks in turn, each after any of its chain that nobody has.

    After a ruin, a Task that many can do is offered only to the `ruined` and to a sample.
    """
    unpaid = set()
    for wanted in tasks:
        for task in draft.judge.chains[wanted]:
            if task in draft.owners:
                continue
            able = list(steps := draft.judge.puzzle.steps[task])
            if ruined and len(able) > _MOST_CANDIDATES:
                able = [who for who in ruined if who in steps] + rng.sample(able, _MOST_CANDIDATES)
            if task in unpaid or not draft.give(task, able, thrift):
                unpaid.add(task)
                break
    draft.drop_unreachable()


def _starts(judge: Judge, work: float, rng: Random) -> Iterator[_Draft]:
    """Sharings to start from. Each later one is for when those before have left Tasks out.

    Giving out the scarce and dear Tasks first gets the best chance. Thriftily giving out the
    cheapest chains first may fit more in, and an integer program more still.
    """
    steps, costs = judge.puzzle.steps, judge.least_costs
    empty = _Draft(judge, judge.rewarded, judge.places(judge.rewarded))
    scarce_first = sorted(steps, key=lambda task: (len(steps[task]), -costs[task]))
    cheap_first = sorted(steps, key=lambda task: sum(costs[each] for each in judge.chains[task]))
    for tasks, thrift in ((scarce_first, 0), (cheap_first, 1)):
        _recreate(draft := empty.copy(), [*judge.rewarded, *tasks], thrift, rng)
        yield draft
    links = sum(map(len, judge.puzzle.after.values()))
    if _WORK_A_VARIABLE * (sum(map(len, steps.values())) + links) <= work:
        draft = empty.copy()
        for task, who in most_tasks(judge.puzzle).items():
            draft.give(task, [who], 0)
        _recreate(draft, cheap_first, 1, rng)  # Rewards may pay for more.
        yield draft


def _best_start(judge: Judge, work: float, rng: Random) -> _Draft:
    drafts = []
    for draft in _starts(judge, work, rng):
        drafts.append(draft)
        if len(draft.owners) == len(draft.places):
            break
    return max(drafts, key=attrgetter("merit"))


def _starting_task(draft: _Draft, rng: Random) -> str:
    """The Task whose owner a move starts from: any Task, or one from a workload that is picked in
    proportion to its risk."""
    risks = [-score for score in draft.scores.values()]
    if rng.random() < _AIMED and sum(risks) > 0:
        return rng.choice(draft.workloads[rng.choices(list(draft.scores), risks)[0]])
    return rng.choice(list(draft.places))


def _neighbour(current: _Draft, thrift: float, rng: Random) -> _Draft:
    """The sharing after one move."""
    draft, judge = current.copy(), current.judge
    if len(draft.rewarded) > 1 and rng.random() < _REORDERING:
        draft.move_a_reward(rng)
    # Each character after the first could take over a Task from the one before.
    task, ruined = _starting_task(current, rng), []
    for _ in range(rng.randint(1, _MOST_RUINED)):
        ruined.append(who := draft.owners.get(task) or rng.choice(list(judge.puzzle.steps[task])))
        workload = draft.workloads.get(who, ())
        task = rng.choice(workload or judge.tasks_of[who])
        draft.take(
            who, [task, *rng.sample(workload, min(len(workload), rng.randint(0, _MOST_FREED)))]
        )
    waiting = [t for t in draft.places if t not in current.owners and current.can_start(t)]
    tasks = [task for task in current.owners if task not in draft.owners]
    tasks += rng.sample(waiting, min(len(waiting), _MOST_WAITING))
    # The dearest go first, or they go in no order, or the cheapest go first.
    direction = rng.choice((-1, 0, 1))
    tasks.sort(key=lambda task: direction * judge.least_costs[task] + _COST_NOISE * rng.random())
    _recreate(draft, tasks, thrift, rng, ruined)
    return draft


def search(judge: Judge, work: float) -> Owners:
    """The owners in the best sharing found. Making the start does not count against `work`."""
    rng, size = Random(0), len(judge.puzzle.after)
    with progress.working("Sharing out the Tasks", work) as advance:
        current = best = _best_start(judge, work, rng)
        judge.work = 0
        while (work_before := judge.work) < work and best.merit < (size, -_RISK_WORTH_SEARCHING):
            elapsed = work_before / work
            thrifty = len(current.owners) < size and elapsed < _THRIFTY_PART
            draft = _neighbour(current, thrifty * _MOST_THRIFT * rng.random(), rng)
            risk = min(1, -best.merit[1] * _TASKS_AT_STAKE / max(size, _TASKS_AT_STAKE))
            temperature = _HOT * (_COLD / _HOT) ** elapsed * risk
            tasks, score = current.merit
            if draft.merit >= (tasks, score - temperature * rng.expovariate(1)):
                current, best = draft, max(best, draft, key=attrgetter("merit"))
            judge.work += size // _TASKS_A_WEIGHING
            advance(judge.work - work_before)
    return {task: best.owners[task] for task in best.places if task in best.owners}
