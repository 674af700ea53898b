"""The rules: the sizes of a Stack and a Pool, the house rules, and what hand a Stack is.

A *ruling* settles what the written rules leave open: whether jokers are wild, and whether an ace
may be low. A *house rule* changes the game itself, and a game with any is a *variant*. Under the
written rules a Stack wins only if it is exactly the target, so a full house does not count as three
of a kind.

`wins` is the one definition of a hand. numba compiles this same source for the kernels, which is
why it uses only integers and their bits.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from stackpool.solver.cards import JOKER
from stackpool.solver.errors import InputError, quote, whole_number
from stackpool.solver.targets import Target
from stackpool.solver.wording import counted

STACK_SIZE = 5  # This is also the size of a hand.
# These two hold under the written rules only. Code that serves variants asks the deck or the batch.
POOL_SIZE = 5
MOVES = STACK_SIZE * POOL_SIZE
# The sizes of Pool that a house rule may set.
SMALLEST_POOL = 2
LARGEST_POOL = 7

ANY = 53  # This stands for a card still to be chosen, in questions about part of a hand.
BLANK = 54  # This stands for a card that helps nothing, even where jokers are wild.

# Sets of ranks, with bit 0 for the two and bit 12 for the ace.
_WHEEL = 0b1_0000_0000_1111  # Ace to five.
_BROADWAY = 0b1_1111_0000_0000  # Ten to ace.
_ACE = 1 << 12
# These three are straights only with wraparound.
_JACK_TO_TWO = 0b1_1110_0000_0001
_QUEEN_TO_THREE = 0b1_1100_0000_0011
_KING_TO_FOUR = 0b1_1000_0000_0111


@dataclass(frozen=True)
class Rules:
    """The house rules of a game. The defaults are the written rules; docs/rules.md defines each."""

    pool_size: int = POOL_SIZE
    max_pools: int | None = None
    may_pass: bool = False
    short_last_pool: bool = False
    or_better: bool = False
    wraparound: bool = False

    def __post_init__(self) -> None:
        size = whole_number(self.pool_size, "pool_size", SMALLEST_POOL)
        if size > LARGEST_POOL:
            message = f"A Pool has {SMALLEST_POOL} to {LARGEST_POOL} cards, not {size}."
            raise InputError("bad-number", "pool_size", message)
        # numpy's integers are welcome, but plain ones are kept, since they go into JSON.
        vars(self)["pool_size"] = size
        if self.max_pools is not None:
            vars(self)["max_pools"] = whole_number(self.max_pools, "max_pools", 1)
        for name in ("may_pass", "short_last_pool", "or_better", "wraparound"):
            if not isinstance(value := getattr(self, name), bool):
                raise InputError("bad-rule", name, f"{name} is true or false, not {quote(value)}.")

    @property
    def changes(self) -> dict[str, Any]:
        """The rules that differ from the written ones, by name."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in values if value != field.default}

    @property
    def words(self) -> list[str]:
        """A phrase for each of `changes`, such as "Pools of 3"."""
        phrases = {
            "pool_size": f"Pools of {self.pool_size}",
            "max_pools": f"at most {counted(self.max_pools or 0, 'Pool')}",
            "may_pass": "passing allowed",
            "short_last_pool": "a short last Pool",
            "or_better": "better hands allowed",
            "wraparound": "wraparound straights",
        }
        return [phrases[name] for name in self.changes]

    @property
    def flags(self) -> list[str]:
        """`changes` as the words of a command line."""
        words = []
        for name, value in self.changes.items():
            flag = "--" + name.replace("_", "-")
            words += [flag] if value is True else [flag, str(value)]
        return words

    def pool_sizes(self, cards: int) -> tuple[int, ...]:
        """The size of each Pool that is dealt from this many cards. Only the last can be short."""
        whole, left_over = divmod(cards, self.pool_size)
        last = [left_over] if self.short_last_pool and left_over else []
        return (*[self.pool_size] * whole, *last)[: self.max_pools]


WRITTEN = Rules()
RULE_NAMES = tuple(field.name for field in fields(Rules))


def rules_field(changes: Mapping[str, Any]) -> dict[str, Any]:
    """The `rules` key of an object in JSON. It is left out under the written rules."""
    return {"rules": changes} if changes else {}


class Goal(NamedTuple):
    """A target with all that decides which hands win, in values that compiled code can take."""

    target: int
    wild: bool = False
    ace_low: bool = True
    or_better: bool = False
    wraparound: bool = False


def winning_goals(goal: Goal) -> list[Goal]:
    """A goal for each target that wins, lowest first. There is one unless a better hand wins."""
    highest = Target.ROYAL_FLUSH if goal.or_better else goal.target
    return [goal._replace(target=t, or_better=False) for t in range(goal.target, highest + 1)]


def wins(goal: Goal, stack: Sequence[int]) -> bool:
    """Whether five cards are the target hand or, where the goal allows it, a better one.

    A wild joker, or ANY, counts as whichever card makes that so. Most tests below therefore ask
    only whether the other cards leave the target possible.
    """
    # `once` to `five_times` are the sets of ranks that occur at least so often, and `suits` is the
    # set of suits. `ranks` counts the different ranks, and `wilds` the wild cards.
    once = twice = thrice = four_times = five_times = suits = ranks = wilds = 0
    for card in stack:
        if card < JOKER:
            bit = 1 << (card >> 2)
            ranks += (once & bit) == 0
            five_times |= four_times & bit
            four_times |= thrice & bit
            thrice |= twice & bit
            twice |= once & bit
            once |= bit
            suits |= 1 << (card & 3)
        elif card == ANY or (card == JOKER and goal.wild):
            wilds += 1
        else:
            # A blank pairs with nothing, and spoils every flush and straight. So it counts as a
            # rank of its own, and as two suits beyond the real four.
            ranks += 1
            suits |= 0b110000
    suited = (suits & (suits - 1)) == 0
    must_be_suited = suited and wilds == 0
    one_rank_repeats = (twice & (twice - 1)) == 0  # At most one does.
    for target in range(goal.target, 9):  # The higher ones are tried only if a better hand wins.
        if target == 1:  # Two pair.
            made = ranks <= 3 and thrice == 0 and not must_be_suited
        elif target == 2:  # Three of a kind.
            made = ranks <= 3 and four_times == 0 and one_rank_repeats and not must_be_suited
        elif target == 5:  # Full house.
            made = ranks <= 2 and four_times == 0
        elif target == 6:  # Four of a kind. Five of a kind counts only as a better hand.
            made = ranks <= 2 and one_rank_repeats and (five_times == 0 or goal.or_better)
        else:
            # `royal` and `below_royal` say whether the ranks fit in such a straight. 31 × the
            # lowest rank's bit is the five ranks from that one up.
            distinct = twice == 0 and suits < 0b10000
            royal = distinct and (once & ~_BROADWAY) == 0
            wraps = goal.wraparound and (
                (once & ~_JACK_TO_TWO) == 0
                or (once & ~_QUEEN_TO_THREE) == 0
                or (once & ~_KING_TO_FOUR) == 0
            )
            below_royal = distinct and (
                (once < _ACE and once <= 31 * (once & -once))
                or (goal.ace_low and (once & ~_WHEEL) == 0)
                or wraps
            )
            if target == 3:  # Straight.
                made = (royal or below_royal) and not must_be_suited
            elif target == 4:  # Flush.
                made = suited and ranks + wilds >= 3 and (wilds > 0 or not (royal or below_royal))
            else:  # Straight flush (7) and royal flush.
                made = suited and (below_royal if target == 7 else royal)
        if made or not goal.or_better:
            return made
    return False
