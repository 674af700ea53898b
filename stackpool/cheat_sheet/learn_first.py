"""The sheet's advice on which skill to learn first, and what it is worth.

The figures come from the study in results/skills, which does not ship with the package. They are in
whole points of chance, and tests/cheat_sheet/test_learn_first.py holds them to that study's data.
It measured the standard deck under the written rules, so no other sheet prints them.
"""

from collections.abc import Iterable

from stackpool.solver.deck import Deck
from stackpool.solver.targets import Target

# For each target studied: the skill that gains most if it is the only one learned, and that gain.
BEST_FIRST = {
    Target.FOUR_OF_A_KIND: ("remembering", 13),
    Target.STRAIGHT_FLUSH: ("weighing", 15),
    Target.ROYAL_FLUSH: ("remembering", 6),
}
# Each of these is the least over those targets.
LOST_WITH_NO_SKILL = 16
GAINED_WITH_NO_MEMORY = 12  # By noticing and weighing together.

_IN_WORDS = {"remembering": "remember the discards", "weighing": "keep cards for a second plan"}


def learn_first(deck: Deck, targets: Iterable[Target]) -> list[str]:
    """Return the advice as paragraphs. There are none unless the study covers a target here."""
    studied = [(target, *BEST_FIRST[target]) for target in targets if target in BEST_FIRST]
    if not deck.is_standard or not studied:
        return []
    cures = "; ".join(
        f"for {target.phrase}, {_IN_WORDS[skill]} (about {points} points)"
        for target, skill, points in studied
    )
    return [
        "On difficulties 6 to 8, a player who only chases the nearest hand loses "
        f"{LOST_WITH_NO_SKILL} or more percentage points of chance. The one skill that wins back "
        f"most: {cures}.",
        "Cannot track discards? Keep a second plan, and notice that the cards you leave in each "
        f"Pool are gone. Together those win back about {GAINED_WITH_NO_MEMORY} points or more.",
    ]
