"""Answering `hint`: ranking the swaps of one position, and giving a reason for the best.

methods.py supplies each move's chance. This module only orders the swaps and chooses the words.
"""

from collections.abc import Iterable
from typing import get_args

from stackpool.solver.assumptions import joined, position_assumption
from stackpool.solver.batch import POOLS_TIE, TIE, Batch
from stackpool.solver.chance import Chance
from stackpool.solver.deck import Deck
from stackpool.solver.errors import unknown_name
from stackpool.solver.hand_words import already_won, wanted
from stackpool.solver.methods import Effort
from stackpool.solver.position import PASS, Position, Swap
from stackpool.solver.reach import why_impossible
from stackpool.solver.wording import counted
from stackpool.strategies.advisor.answers import Hint, RankedSwap, Status
from stackpool.strategies.advisor.reasons import explain
from stackpool.strategies.methods import move_chances
from stackpool.strategies.variants import estimate_note

_EFFORTS: dict[str, Effort] = {effort: effort for effort in get_args(Effort)}


def parse_effort(effort: object) -> Effort:
    if (found := _EFFORTS.get(str(effort).strip().lower())) is None:
        raise unknown_name("effort", "effort", effort, _EFFORTS)
    return found


def swap_chances(position: Position, by_move: list[Chance]) -> dict[Swap, Chance]:
    """Return the moves' chances by swap. Moves that swap identical cards become one swap."""
    swaps = [Swap(discard, take) for discard in position.stack for take in position.pool]
    if position.deck.rules.may_pass:
        swaps.append(PASS)
    return dict(zip(swaps, by_move, strict=True))


def _levels(values: list[float], tie: float) -> dict[float, float]:
    """Map each value to its *level*, so that values which differ only by rounding sort as equal.

    Going up from the least, a value starts a new level if it is more than `tie` above the last one.
    """
    levels: dict[float, float] = {}
    level = -2.0  # This is below any value, since the least is a chance of 1, negated.
    for value in sorted(set(values)):
        level = levels[value] = value if value > level + tie else level
    return levels


def rank_swaps(chances: dict[Swap, Chance]) -> tuple[RankedSwap, ...]:
    """Return the swaps, best first: by chance, then by fewest Pools, then in card order.

    A pass comes after the swaps that are as good.
    """
    wins = _levels([-chance.win for chance in chances.values()], TIE)
    pools = _levels([chance.pools for chance in chances.values()], POOLS_TIE)
    ranked = sorted(
        (wins[-c.win], pools[c.pools], swap == PASS, swap, c) for swap, c in chances.items()
    )
    return tuple(
        RankedSwap(c.win, c.low, c.high, c.basis, c.pools, *swap, getattr(c, "lag_error", None))
        for _, _, _, swap, c in ranked
    )


def rests_on(deck: Deck, chances: Iterable[Chance]) -> str | None:
    """Return the sentence that names the player behind any estimates among these chances.

    It is None if they are all solved, or if the deck's rules are ones that need no such warning.
    """
    note = estimate_note(deck)
    return note if note and any(chance.basis == "estimated" for chance in chances) else None


def advise(position: Position, effort: Effort = "normal") -> Hint:
    """Return the hint for a position. It is "lost" only if no swap has any chance at all."""
    target = position.target
    status: Status
    swaps: tuple[RankedSwap, ...] = ()
    if not position.won:
        swaps = rank_swaps(swap_chances(position, move_chances(Batch.of([position]), effort)))
    if not swaps:
        status, reason = "won", already_won(position.goal, position.stack)
    elif any(swap.high for swap in swaps):
        status, reason = "open", explain(position, swaps[0].swap)
    else:
        cause = why_impossible(position.deck, target) or (
            f"the unseen cards cannot complete it in {counted(position.pools_left, 'more Pool')}"
            if position.pools_left
            else "this is the last Pool, and nothing in it completes the hand"
        )
        status, reason = "lost", f"no swap can make {wanted(position.goal)}: {cause}"
    assumption = joined(position_assumption(position), rests_on(position.deck, swaps))
    return Hint(target, status, position.pools_left, reason, swaps, assumption, position.deck.rules)
