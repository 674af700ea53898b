"""The conditions that a rule may use, each with its words.

Every condition counts something about one card, which a person at the table could count too. It
then either ranks the cards by that count, or tests whether the count lies in a span. A higher
count, or passing the test, is always better. So the same condition picks the best card of the Pool
to take, and the worst card of the Stack to give up.

terms.py defines the words, and kernels.py does the counting.
"""

from functools import cache
from typing import NamedTuple

from stackpool.solver.plans import plans_for
from stackpool.solver.rules import Goal
from stackpool.solver.targets import Target

# These number the counts in `kernels.Counts`. A target uses either the first four or the next
# eight, so the two sets share their numbers.
#
# Where a plan is made of ranks or of a suit, these are counted for the card's own group.
HELD = 0  # Its cards in the Stack, with the card taken as a sixth.
LIVE = 1  # 1 if enough of it is in play to serve the target, and otherwise 0.
UNSEEN = 2  # Its unseen cards.
KEPT = 3  # Its cards in play, which are those held and those unseen.

# Where a plan is a run of five ranks, these are counted over the live runs through the card.
STRENGTH = 0  # The most cards held in any one of them.
BEST_RUNS = 1  # How many of them hold that many.
OUTS = 2  # The unseen cards that fill a gap in one of those best runs, whether or not they win.
PARTNERS = 3  # The other held cards that lie in any of them.
MIDDLE = 4  # How near the card's rank is to an eight.
SCORE = 5  # Their points, which are more for a fuller run.
SUIT_RUNS = 6  # All the live runs of the card's suit, through the card or not.
RUNS = 7  # The first of four counts. RUNS + k is the runs with more than k cards held.

JOKER_WORTH = RUNS + 4  # 0 for a blank joker, 1 for a plain card, and 2 for a wild joker.
COUNTS = JOKER_WORTH + 1

MOST = 127  # The top of a span that has no upper limit.
RUN_TARGETS = tuple(target for target in Target if plans_for(Goal(target)).least == 1)
# The cards, held or unseen, that keep a rank or suit live.
LIVE_AT = {target: plans_for(Goal(target)).least for target in Target if target not in RUN_TARGETS}


class Condition(NamedTuple):
    """Ranks cards by a count or, given a `span`, by whether the count lies in it."""

    name: str  # What a stored list calls it.
    counted: int  # The number of its count, from those above.
    take: str  # The words that follow "take".
    give: str  # The words that follow "give up".
    shown: str = ""  # How a worked example quotes the count.
    span: tuple[int, int] | None = None  # The least and the greatest count that pass.


def _group_conditions(group: str) -> list[Condition]:
    """Return the conditions that ranks and suits share. `group` is "rank" or "suit"."""
    return [
        Condition(
            "held",
            HELD,
            f"a card of the {group} you would hold most of",
            f"a card of the {group} you hold fewest of",
            "{} held",
        ),
        Condition(
            "unseen",
            UNSEEN,
            f"a card of the {group} with most unseen",
            f"a card of the {group} with fewest unseen",
            "{} unseen",
        ),
        Condition(
            "live",
            LIVE,
            f"a card of a live {group}",
            f"a card of a dead {group}",
            span=(1, MOST),
        ),
        Condition(
            "kept",
            KEPT,
            f"a card of the {group} with most in play",
            f"a card of the {group} with fewest in play",
            "{} in play",
        ),
        *(
            Condition(
                f"unseen-{least}",
                UNSEEN,
                f"a card of a {group} with {least} or more unseen",
                f"a card of a {group} with {f'under {least}' if least > 1 else 'none'} unseen",
                span=(least, MOST),
            )
            for least in ((1, 2) if group == "rank" else (3, 4, 5, 6))
        ),
        *(
            Condition(
                f"held-{least}",
                HELD,
                f"a card of a {group} you would hold {least} or more of",
                f"a card of a {group} you hold {f'under {least}' if least > 2 else 'just one'} of",
                span=(least, MOST),
            )
            for least in (2, 3)
        ),
    ]


_RANK_CONDITIONS = [
    Condition(
        "pair",
        HELD,
        "a card that makes exactly a pair",
        "a single, or one of three or more of a rank",
        span=(2, 2),
    ),
    Condition(
        "pair-or-three",
        HELD,
        "a card that makes a pair or a triple",
        "a single, or one of four or more of a rank",
        span=(2, 3),
    ),
    *(
        Condition(
            f"at-most-{most}",
            HELD,
            f"a card of a rank you would hold at most {most} of",
            f"a card of a rank you hold over {most} of",
            span=(0, most),
        )
        for most in (2, 3)
    ),
    Condition(
        "kept-3",
        KEPT,
        "a card of a rank with 3 or more in play",
        "a card of a rank with under 3 in play",
        span=(3, MOST),
    ),
]

_RUN_CONDITIONS = [
    Condition(
        "strength",
        STRENGTH,
        "the strongest card",
        "a card in no live run, or else the weakest",
        "strength {}",
    ),
    Condition("live", STRENGTH, "a card in a live run", "a card in no live run", span=(1, MOST)),
    Condition("outs", OUTS, "the card with most outs", "the card with fewest outs", "outs: {}"),
]

# These matter only where a card can lie in several runs, so the royal flush has none of them.
_OVERLAP_CONDITIONS = [
    Condition(
        "runs", RUNS, "the card in most live runs", "the card in fewest live runs", "runs: {}"
    ),
    Condition(
        "best-runs",
        BEST_RUNS,
        "the card with most best runs",
        "the card with fewest best runs",
        "best runs: {}",
    ),
    Condition(
        "partners",
        PARTNERS,
        "the card with most partners",
        "the card with fewest partners",
        "partners: {}",
    ),
    Condition(
        "middle",
        MIDDLE,
        "the card nearest to an 8 (ace high)",
        "the card furthest from an 8 (ace high)",
    ),
    *(
        Condition(
            f"runs-{held}",
            RUNS + held - 1,
            f"the card in most live runs with {held} or more held",
            f"the card in fewest live runs with {held} or more held",
            "runs: {}",
        )
        for held in (2, 3, 4)
    ),
    *(
        Condition(
            f"strength-{least}",
            STRENGTH,
            f"a card of strength {least} or more",
            f"a card of strength under {least}",
            span=(least, MOST),
        )
        for least in (2, 3, 4)
    ),
]

_SUITED_CONDITIONS = [
    Condition(
        "suit-runs",
        SUIT_RUNS,
        "a card of the suit with most live runs",
        "a card of the suit with fewest live runs",
        "suit's runs: {}",
    ),
    Condition(
        "score", SCORE, "the card with the top score", "the card with the lowest score", "score {}"
    ),
]


@cache
def vocabulary(target: Target) -> dict[str, Condition]:
    """Return a target's conditions by name, the easiest to follow first."""
    if target in RUN_TARGETS:
        conditions = _RUN_CONDITIONS + _OVERLAP_CONDITIONS * (target != Target.ROYAL_FLUSH)
        conditions += _SUITED_CONDITIONS * (target == Target.STRAIGHT_FLUSH)
    elif target == Target.FLUSH:
        conditions = _group_conditions("suit")
    else:
        conditions = _group_conditions("rank") + _RANK_CONDITIONS
    return {condition.name: condition for condition in conditions}
