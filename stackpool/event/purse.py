"""What a purse can pay for, when its owner tries each of their Tasks until it succeeds.

A *step* is one Task as its owner meets it. The *need* of a list of steps is the least purse that
would have seen the owner through them all. It is random, since it depends on how many tries fail,
and its distribution gives the chance of finishing on every purse at once. It is built from the last
step backward:

    need = cost × tries + max(0, need of the later steps − reward)

where `tries` is geometric. Without rewards this is a plain sum, so the order does not matter.

A distribution is held as the least possible need, and an array whose entry n is the chance that the
need is n crystals more than that.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import Flags, Floats, Ints
from stackpool.solver.compiled.kernel import kernel

# The largest purse or reward, in crystals. It is a judgement, and bounds the arrays' length.
MOST_CRYSTALS = 100_000
# The chance that a purse should give, and below which a plan is a problem. It is a judgement.
SAFE = 0.9  # The key "crystals_90", in the JSON, is named for it.
# A distribution's tail is cut off where it holds less chance than a float can show beside 1.
_NEGLIGIBLE = 1e-17
# More than the rounding error in a sum of chances, so that a chance of just 90% counts as 90%.
_ROUNDING = 1e-13
# The float next below 1. A risk too small to show must still not read as certainty.
_ALL_BUT_CERTAIN = 1 - 2**-53


class Step(NamedTuple):
    cost: int  # The crystals that one try costs.
    win: float  # The chance that one try succeeds.
    reward: int = 0  # The crystals that success pays.


@kernel
def _with_failed_tries(chances: Floats, cost: int, win: float, most_entries: int) -> Floats:
    """The distribution once the crystals lost on one more Task's failed tries are added to it."""
    if win >= 1 or most_entries <= 0:
        return chances[: max(0, most_entries)]
    if win <= 0:
        return chances[:0]
    failures = min(np.log(_NEGLIGIBLE) / np.log1p(-win), most_entries)
    after = np.zeros(min(len(chances) + cost * int(failures), most_entries))
    for extra in range(len(after)):
        # The first try succeeds, or else it is lost and the same situation comes again.
        if extra < len(chances):
            after[extra] = win * chances[extra]
        if extra >= cost:
            after[extra] += (1 - win) * after[extra - cost]
    entries, tail, negligible = len(after), 0.0, _NEGLIGIBLE * after.sum()
    while entries > 1 and tail + after[entries - 1] < negligible:
        entries -= 1
        tail += after[entries]
    return after[:entries]


@kernel
def _need(steps: Floats, most: int) -> tuple[int, Floats]:
    """The distribution of the need, as far as `most` crystals. `steps` has a `Step` in each row."""
    # Rewards on the way can bring a greater need of the later steps back within `most`.
    least, chances, limit = 0, np.ones(1), most + int(steps[:, 2].sum())
    for row in range(len(steps) - 1, -1, -1):
        cost, win, reward = int(steps[row, 0]), steps[row, 1], int(steps[row, 2])
        if reward > least and len(chances):
            # The reward pays for all the later steps, in each of these cases.
            covered = min(reward - least, len(chances) - 1)
            paid_for = chances[: covered + 1].sum()
            chances = chances[covered:].copy()
            chances[0] = paid_for
        least, limit = max(0, least - reward) + cost, limit - reward
        chances = _with_failed_tries(chances, cost, win, limit - least + 1)
    return least, chances


@kernel
def _first_reaching(chances: Floats, wanted: float) -> int:
    """The first entry at which the running sum reaches `wanted`, or -1 if it never does."""
    total = 0.0
    for entry in range(len(chances)):
        total += chances[entry]
        if total >= wanted - _ROUNDING:
            return entry
    return -1


def _as_rows(steps: Sequence[Step]) -> Floats:
    return np.array([number for step in steps for number in step], np.float64).reshape(-1, 3)


def can_pay(steps: Sequence[Step], purse: int) -> bool:
    """Whether the purse is enough if every first try succeeds."""
    for cost, _, reward in steps:
        if cost > purse:
            return False
        purse += reward - cost
    return True


def chance_on(steps: Sequence[Step], purse: int) -> float:
    """The chance of finishing all the steps, in their order, on this purse."""
    if not can_pay(steps, purse):
        return 0.0
    if all(step.win == 1 for step in steps):
        return 1.0
    return min(float(_need(_as_rows(steps), purse)[1].sum()), _ALL_BUT_CERTAIN)


def chances_by_purse(steps: Sequence[Step]) -> Floats:
    """`chance_on` for each purse from 0. Any purse beyond the last gives as much as the last."""
    least, chances = _need(_as_rows(steps), MOST_CRYSTALS)
    return np.concatenate([np.zeros(min(least, MOST_CRYSTALS + 1)), chances.cumsum()])


def safe_purse(steps: Sequence[Step]) -> int | None:
    """The least purse that gives a `SAFE` chance, or None if `MOST_CRYSTALS` would not."""
    least, chances = _need(_as_rows(steps), MOST_CRYSTALS)
    extra = _first_reaching(chances, SAFE)
    return least + extra if extra >= 0 else None


@kernel
def nested_figures(
    costs: Ints, wins: Floats, extends: Ints, adds: Flags, purse: int, most: int
) -> tuple[Floats, Ints]:
    """`chance_on` and `safe_purse` for n lists of steps that grow out of one another.

    There are n steps too, with no rewards: `costs` and `wins` are (n,). List i holds the steps of
    the earlier list `extends[i]`, or of none if that is -1, and those marked in row i of `adds`,
    which is (n, n). Both results are (n,). A safe purse is -1 if it is more than `most`.
    """
    finish, safe = np.zeros(len(costs)), np.full(len(costs), -1)
    # Each list's need and whether it has any risk. The first entry is for the empty list.
    needs = [(0, np.ones(1), False)]
    for row in range(len(costs)):
        least, chances, risky = needs[extends[row] + 1]
        for step in np.flatnonzero(adds[row]):
            least, risky = least + costs[step], risky or wins[step] < 1
            chances = _with_failed_tries(chances, costs[step], wins[step], most - least + 1)
        needs.append((least, chances, risky))
        within = chances[: max(0, purse - least + 1)].sum()
        finish[row] = min(within, _ALL_BUT_CERTAIN) if risky else within
        extra = _first_reaching(chances, SAFE)
        safe[row] = least + extra if extra >= 0 else -1
    return finish, safe
