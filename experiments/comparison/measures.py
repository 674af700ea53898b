"""The two ways to measure a strategy, and the choice between them.

One *measure* is to count: the share of the games that were won, or their mean Pools. The other
starts from the best play's solved value and allows for the strategy's mean regret. Both estimate
the same number without bias, but regret leaves out the luck of the cards. So it is far tighter for
a good strategy, and it can never put one above the best play. For a strategy that nearly always
fails, counting is the tighter.

Regret is a sound measure only if every decision of the graded games was solved, which is for the
caller to check. Reports show whichever sound measure has the narrower interval.
"""

from typing import Literal, NamedTuple

from stackpool.experiments import intervals
from stackpool.experiments.intervals import Interval
from stackpool.solver.chance import Chance

# The regret, as a chance, that an interval allows for in a rare blunder. A game thrown away costs
# about 1. The rest pays for choosing the narrower of two intervals, which favours a sample that has
# too few blunders: in simulations, the worst coverage was 93.9% with 1, and 94.8% with this.
_BLUNDER = 1.5
COUNTED_MARK = "†"  # It stands before a number, so that the digits of a column still line up.
# Every table and figure that shows both measures has this note.
MARK_NOTE = (
    f"A number marked {COUNTED_MARK} was counted from the games, and if luck took a chance above "
    "the solved optimum, it is lowered to that. The others come from the best play's solved value "
    "and the mean regret, which leaves out the luck of the cards."
)


class Measured(NamedTuple):
    """An estimate, and the measure that it came from."""

    interval: Interval
    measure: Literal["counted", "regret"]

    def columns(self, name: str) -> dict[str, object]:
        """The interval's three columns of a CSV row, and `name`_measure."""
        return {**self.interval.columns(name), f"{name}_measure": self.measure}

    def marked(self, text: str) -> str:
        """`text`, which shows this estimate, with the mark that tells its measure."""
        return f"{COUNTED_MARK}{text}" if self.measure == "counted" else text

    def percent(self) -> str:
        return self.marked(self.interval.percent())

    def pools(self, digits: int = 2) -> str:
        return self.marked(f"{self.interval.value:.{digits}f}")


def tighter_of(counted: Interval, from_regret: Interval | None) -> Measured:
    """The estimate with the narrower interval. `from_regret` is None where it is not sound."""
    if from_regret and from_regret.margin < counted.margin:
        return Measured(from_regret, "regret")
    return Measured(counted, "counted")


def regret_interval(total: float, squares: float, games: int) -> Interval:
    """The mean regret of a game, from the sum of the games' regrets and the sum of their squares.

    The sample may lack rare games of two sorts: those that are thrown away, and those with no
    regret at all, as when a hopeless player is dealt a winning Stack.
    """
    found = intervals.mean_with_rare(total, squares, games, fall=total / games, rise=_BLUNDER)
    # One game's regret can exceed 1, since luck may give back what a mistake gave up. So can the
    # mean of a few games, though the true mean cannot.
    return found.within(0, max(1, found.value))


def chance_from_regret(optimum: Chance, regret: Interval) -> Interval:
    """A strategy's chance, as the best play's less its mean regret.

    A tablebase's rounding is allowed for by the ends of the optimum's own interval.
    """
    ends = optimum.low - regret.high, optimum.high - regret.low
    return Interval(optimum.win - regret.value, *ends).within(0, 1)


def at_most(chance: Interval, optimum: float) -> Interval:
    """A chance that is known not to exceed the best play's, as only luck can make a count do.

    An estimate above the optimum is lowered to it, and takes its lower end down just as far. If the
    interval were only cut off, the luckiest games would claim the most: it could shrink to a point.
    """
    return chance.mapped(min(0, optimum - chance.value), 1).within(0, optimum)


def difference(first: Interval | None, second: Interval | None) -> Interval | None:
    """`first` minus `second`, or None if either is."""
    return None if first is None or second is None else first.minus(second)
