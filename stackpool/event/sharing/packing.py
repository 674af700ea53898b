"""As many Tasks as the purses can pay for, by integer programming.

Fitting Tasks into tight purses is a generalised assignment problem, at which annealing is weak and
an integer program is quick. It is solved by HiGHS, through SciPy. Chances and rewards are left out
of it, so its answer is only a start for the annealing.
"""

import numpy as np

from stackpool.event.sharing.puzzle import Owners, Puzzle

# The most nodes of branch and bound. A limit on time would make the answer depend on the computer.
# It is a judgement: the events that were tried needed far fewer.
_MOST_NODES = 200


def most_tasks(puzzle: Puzzle) -> Owners:
    """Owners for the most Tasks that one try each can be paid for, or none if HiGHS finds none.

    There is a variable for each character at each Task, which is 1 if they are given it.
    """
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import csr_array

    pairs = [(task, who) for task, steps in puzzle.steps.items() for who in steps]
    tasks, names = (np.array(column) for column in zip(*pairs, strict=True))
    costs = np.array([puzzle.steps[task][who].cost for task, who in pairs])
    given = {task: 1 * (tasks == task) for task in puzzle.after}
    # Each is a row of coefficients, and the most that its sum may be.
    limits = [(row, 1) for row in given.values()]
    limits += [(costs * (names == who), purse) for who, purse in puzzle.purses.items()]
    limits += [(given[t] - given[before], 0) for t in puzzle.after for before in puzzle.after[t]]
    rows, most = zip(*limits, strict=True)
    found = milp(
        -np.ones(len(pairs)),
        integrality=np.ones(len(pairs), np.int64),
        bounds=Bounds(0, 1),
        constraints=LinearConstraint(csr_array(np.array(rows)), ub=most),
        # HiGHS can print a stray line while it undoes its presolve, which would spoil --json.
        options={"node_limit": _MOST_NODES, "presolve": False},
    )
    chosen = () if found.x is None else np.flatnonzero(found.x > 0.5)
    return dict(pairs[place] for place in chosen)
