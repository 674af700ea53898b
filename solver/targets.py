"""The eight target hands, and reading their names as people write them.

A Task's difficulty, from 1 to 8, sets the poker hand that the Stack must become. rules.py says
which Stacks are which hand.
"""

import re
from enum import IntEnum

from stackpool.solver.errors import unknown_name


class Target(IntEnum):
    """A target hand. Its value is its difficulty, and `str` gives its name in the interface."""

    TWO_PAIR = 1
    THREE_OF_A_KIND = 2
    STRAIGHT = 3
    FLUSH = 4
    FULL_HOUSE = 5
    FOUR_OF_A_KIND = 6
    STRAIGHT_FLUSH = 7
    ROYAL_FLUSH = 8

    def __str__(self) -> str:
        return self.name.lower().replace("_", "-")

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    @property
    def label(self) -> str:
        """Its name for a heading, such as "Full house"."""
        return str(self).replace("-", " ").capitalize()

    @property
    def phrase(self) -> str:
        """Its name within a sentence, such as "a full house"."""
        return ("" if self in (1, 2, 6) else "a ") + self.label.lower()


def is_easy(target: Target) -> bool:
    """Whether the standard deck makes a target all but certain, so good play is finishing early."""
    return target <= Target.FULL_HOUSE


_OTHER_SPELLINGS = {
    Target.TWO_PAIR: "twopairs 2pair 2pairs",
    Target.THREE_OF_A_KIND: "trips set triple triples 3ofakind 3kind threekind 3oak",
    Target.FULL_HOUSE: "boat fullboat",
    Target.FOUR_OF_A_KIND: "quads quad 4ofakind 4kind fourkind 4oak",
    Target.ROYAL_FLUSH: "royal royalstraightflush",
}
# Every accepted spelling, in lower case and with no spaces or hyphens.
SPELLINGS = {
    spelling: target
    for target in Target
    for spelling in (
        str(target).replace("-", ""),
        str(target.value),
        *_OTHER_SPELLINGS.get(target, "").split(),
    )
}


def parse_target(target: object, field: str = "target") -> Target:
    """A target from its name, its difficulty or a usual spelling. Raises InputError otherwise."""
    text = str(target)[:100]
    found = SPELLINGS.get(re.sub(r"^a\s+|(?<=\w)[\s_\u2010-\u2014-]+", "", text.strip().lower()))
    if found is None:
        raise unknown_name(field, "target", target, map(str, Target))
    return found
