"""The conditions that a rule may use, each with its words.

Every condition counts one thing about one card: something that a person can see on the table or in
the grid of discards, and count on their fingers. None weighs one count against another, since
readers could not follow a sum of points. A condition either ranks the cards by its count, or tests
whether the count lies in a span. A higher count, or passing the test, always makes a card better to
hold. So the same condition picks the best card of the Pool to take, and the worst card of the Stack
to give up.

terms.py defines the words, and counts.py does the counting.
"""

from functools import cache
from typing import Literal, NamedTuple

from stackpool.solver.plans import plans_for
from stackpool.solver.rules import Goal
from stackpool.solver.targets import Target

Step = Literal["take", "give up"]  # The two choices that make a swap.

_NO_LIMIT = 255  # The top of a span that has no upper limit. No count can be higher.
RUN_TARGETS = tuple(target for target in Target if plans_for(Goal(target)).least == 1)
# For each other target, the cards of a rank or suit, held or unseen, that keep it live.
LIVE_AT = {target: plans_for(Goal(target)).least for target in Target if target not in RUN_TARGETS}


class Condition(NamedTuple):
    """Ranks cards by a count or, given a `span`, by whether the count lies in it."""

    name: str  # What a stored list calls it.
    counted: str  # The name of its count, which is a field of `GroupCounts` or `RunCounts`.
    take: str  # The words that follow "take".
    give: str  # The words that follow "give up".
    shown: str = ""  # How a worked example quotes the count.
    span: tuple[int, int] | None = None  # The least and the greatest count that pass.


# Every list begins with this, so it is printed once among the terms and not as a numbered rule.
JOKER_RULE = Condition("joker", "joker", "", "")


def _group_conditions(group: str) -> list[Condition]:
    """Return the conditions that ranks and suits share. `group` is "rank" or "suit"."""
    return [
        Condition(
            "held",
            "held",
            f"a card of the {group} you would hold most of",
            f"a card of the {group} you hold fewest of",
            "{} held",
        ),
        Condition(
            "unseen",
            "unseen",
            f"a card of the {group} with most unseen",
            f"a card of the {group} with fewest unseen",
            "{} unseen",
        ),
        Condition(
            "live",
            "live",
            f"a card of a live {group}",
            f"a card of a dead {group}",
            span=(1, _NO_LIMIT),
        ),
        Condition(
            "held-or-unseen",
            "held_or_unseen",
            f"a card of the {group} with most held or unseen",
            f"a card of the {group} with fewest held or unseen",
            "{} held or unseen",
        ),
        *(
            Condition(
                f"unseen-{least}",
                "unseen",
                f"a card of a {group} with {least} or more unseen",
                f"a card of a {group} with {f'under {least}' if least > 1 else 'none'} unseen",
                span=(least, _NO_LIMIT),
            )
            for least in ((1, 2) if group == "rank" else (3, 4, 5, 6))
        ),
        *(
            Condition(
                f"held-{least}",
                "held",
                f"a card of a {group} you would hold {least} or more of",
                f"a card of a {group} you hold {f'under {least}' if least > 2 else 'just 1'} of",
                span=(least, _NO_LIMIT),
            )
            for least in (2, 3)
        ),
    ]


_RANK_CONDITIONS = [
    Condition(
        "pair",
        "held",
        "a card of a rank you would hold exactly 2 of",
        "a card of a rank you hold just 1 of, or 3 or more",
        span=(2, 2),
    ),
    Condition(
        "pair-or-three",
        "held",
        "a card of a rank you would hold 2 or 3 of",
        "a card of a rank you hold just 1 of, or 4 or more",
        span=(2, 3),
    ),
    *(
        Condition(
            f"at-most-{most}",
            "held",
            f"a card of a rank you would hold at most {most} of",
            f"a card of a rank you hold over {most} of",
            span=(0, most),
        )
        for most in (2, 3)
    ),
    Condition(
        "held-or-unseen-3",
        "held_or_unseen",
        "a card of a rank with at least 3 held or unseen",
        "a card of a rank with under 3 held or unseen",
        span=(3, _NO_LIMIT),
    ),
]

_FULLEST = Condition(
    "fullest",
    "fullness",
    "the card in the live run with most held",
    "a card in no live run, or else the card whose best run has fewest held",
    "{} held in a run",
)
_IN_LIVE_RUN = Condition(
    "live", "fullness", "a card in a live run", "a card in no live run", span=(1, _NO_LIMIT)
)

# These matter only where a card can lie in several runs, so the royal flush has none of them.
_OVERLAP_CONDITIONS = [
    Condition(
        "best-runs",
        "best_runs",
        "the card that has the most best runs",
        "the card that has the fewest best runs",
        "best runs: {}",
    ),
    Condition(
        "runs",
        "runs",
        "the card in the most live runs",
        "the card in the fewest live runs",
        "live runs: {}",
    ),
    Condition(
        "middle",
        "middle",
        "the card nearest to an 8 (ace high)",
        "the card furthest from an 8 (ace high)",
    ),
    *(
        Condition(
            f"runs-{held}",
            f"runs_of_{held}",
            f"the card in the most live runs with {held} or more held",
            f"the card in the fewest live runs with {held} or more held",
            "such runs: {}",
        )
        for held in (2, 3, 4)
    ),
    *(
        Condition(
            f"fullest-{held}",
            "fullness",
            f"a card in a live run with {held} or more held",
            f"a card in no live run with {held} or more held",
            span=(held, _NO_LIMIT),
        )
        for held in (2, 3, 4)
    ),
]

# This guards an open-ended draw, which the other conditions may break up. But a player must picture
# each swap to apply it, so it is a last resort: see `search`.
WINNERS = Condition(
    "winners",
    "winners",
    "the card that can leave your new Stack with the most winning ranks",
    "the card that leaves your new Stack with the most winning ranks",
)

# For a royal flush a card is in one run at most, which makes the words simpler.
_ROYAL_CONDITIONS = [
    _FULLEST._replace(give="a card in no live run, or else the card whose run has fewest held"),
    _IN_LIVE_RUN,
    # No other target has this one. Over several runs, it would be a long addition.
    Condition(
        "fillers",
        "fillers",
        "the card whose live run has most unseen cards to fill its gaps",
        "a card in no live run, or else one whose run has fewest unseen cards to fill its gaps",
        "{} unseen",
    ),
]


@cache
def vocabulary(target: Target) -> dict[str, Condition]:
    """Return a target's conditions by name, the easiest to follow first."""
    match target:
        case Target.STRAIGHT:
            conditions = [_FULLEST, _IN_LIVE_RUN, *_OVERLAP_CONDITIONS, WINNERS]
        case Target.STRAIGHT_FLUSH:
            conditions = [_FULLEST, _IN_LIVE_RUN, *_OVERLAP_CONDITIONS]
        case Target.ROYAL_FLUSH:
            conditions = _ROYAL_CONDITIONS
        case Target.FLUSH:
            conditions = _group_conditions("suit")
        case _:
            conditions = [*_group_conditions("rank"), *_RANK_CONDITIONS]
    return {condition.name: condition for condition in conditions}
