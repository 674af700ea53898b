"""How an event's chances and names read in a sentence or a table."""

from collections.abc import Sequence

from stackpool.experiments.intervals import Interval
from stackpool.solver.rules import Rules
from stackpool.solver.targets import Target
from stackpool.solver.wording import listed, percent

NOTHING = "–"
# The most names that one sentence lists. It is a judgement.
_MOST_NAMED = 4


def shown(chance: Interval) -> str:
    value, low, high = chance
    return percent(value, certain=low == high, digits=1, within=(low, high))


def hand(target: Target | None, rules: Rules) -> str:
    if not target:
        return "Succeeds at once"
    return f"{target.label} or better" if rules.or_better and target < max(Target) else target.label


def most_pools(target: Target | None, rules: Rules) -> str:
    """A cell of a column that gives each Task's limit on the Pools."""
    return str(rules.max_pools or "all") if target else NOTHING


def some_of(names: Sequence[str], most: int = _MOST_NAMED) -> str:
    """The names as a list in words, or the first few and "5 more"."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return listed(names)


def quoted(names: Sequence[str]) -> str:
    return some_of([f'"{name}"' for name in names])
