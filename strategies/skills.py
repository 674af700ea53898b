"""One player whose skills can be switched on one by one, from `closest` up to the best play.

A plan is one way to make the target, such as four nines (see solver/plans.py). With no skill, the
player takes a win if there is one, and otherwise gets as near as they can to any one plan. They
play as if no card had ever been discarded. That is `closest`. `SKILLS` lists the four things that
they can learn, in any combination, and with all four they are `counting`.

Noticing and remembering change which cards the player believes are still to come. Weighing and
timing change how they judge a Stack, given that belief: closest.py judges it without weighing, and
counting.py with it.

A last skill, *solving*, is to work out the best move as `optimal` does. It includes the other four.
"""

from dataclasses import dataclass, replace

import numpy as np

from stackpool.solver.batch import Batch, CardArray, CountArray, Ints
from stackpool.solver.compiled.kernel import in_place_kernel
from stackpool.solver.errors import InputError, whole_number
from stackpool.strategies.closest import nearest_sets
from stackpool.strategies.counting import scores
from stackpool.strategies.habit import Habit, top_sets
from stackpool.strategies.optimal import optimal_moves

# The skills that can be combined freely. Each has its meaning, as advice to a player.
SKILLS = {
    "noticing": "see that the cards you leave in this Pool, and the one you give up, are gone",
    "remembering": "remember the cards that were discarded at earlier Pools",
    "weighing": "keep cards for other plans too, where you would look only at the nearest",
    "timing": "drop a plan that lacks more cards than there are Pools left",
}


@in_place_kernel
def _rule_out(unseen: CountArray, cards: CardArray) -> None:
    """Take each row of `cards` out of that row's counts in `unseen`, which is rows × 53.

    `count_unseen` does the same without numba, which a hint must not load. This runs at every
    decision of a study, where the compiled loop is much the quicker.
    """
    for row in range(len(cards)):
        for place in range(cards.shape[1]):
            unseen[row, cards[row, place]] -= 1


@dataclass(frozen=True)
class Skills(Habit):
    """A player with the skills that are switched on. Ties between moves go at random."""

    noticing: bool = False
    remembering: bool = False
    weighing: bool = False
    timing: bool = False
    k: int | None = None  # If this is given, remembering reaches only the last k discards.
    solving: bool = False

    def __post_init__(self) -> None:
        if self.k is not None:
            whole_number(self.k, "k")
            if self.solving or not self.remembering:
                message = "k limits remembering, so it needs remembering on, and solving off."
                raise InputError("bad-parameter", "k", message)

    def _recalled(self, batch: Batch) -> CardArray:
        """Return rows × the earlier discards that the player knows to be gone."""
        made = batch.discards.shape[1]
        recalled = 0 if not self.remembering else made if self.k is None else min(made, self.k)
        return batch.discards[:, made - recalled :]

    def favourite_sets(self, batch: Batch) -> Ints:
        if self.solving:
            return np.asarray(1 << optimal_moves(batch))
        recalled = self._recalled(batch)
        if not self.weighing:
            return nearest_sets(batch, recalled, noticing=self.noticing, timing=self.timing)
        # Each card that is not known to be gone or held seems still to come.
        placed = (
            [batch.stacks, recalled, batch.pools] if self.noticing else [batch.stacks, recalled]
        )
        unseen = np.tile(np.array(batch.deck.counts, np.uint8), (len(batch), 1))
        _rule_out(unseen, np.hstack(placed, dtype=np.int8))
        believed = replace(batch, unseen=unseen)
        return top_sets(scores(believed, noticing=self.noticing, timing=self.timing))


def closest() -> Skills:
    """Return the player with no skill, who gets as near as they can to any one plan."""
    return Skills()


def memory(k: int = 10) -> Skills:
    """Return a player who plays as `counting`, but recalls only the last `k` discards."""
    return Skills(noticing=True, remembering=True, weighing=True, timing=True, k=k)
