"""Saying what was wrong with a swap, by naming a true difference between it and a better one.

The values say that a swap was worse, but not why. So `diagnose` compares the two Stacks in ways
that a player could check at the table, from the plainest to the finest, and reports the first that
shows a difference. What it says is true, but may not be the whole cause of the loss.

The page gives the same reasons, from stackpool/page/web/engine/mistakes.js.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Literal, NamedTuple

from stackpool.solver.cards import CARDS, JOKER, KINDS, RANK_PLURALS, RANKS, SUIT_PLURALS, Card
from stackpool.solver.plans import Plan, plans_for
from stackpool.solver.position import Position, Swap
from stackpool.solver.rules import ANY, STACK_SIZE, best_target, wins
from stackpool.solver.targets import Target
from stackpool.solver.wording import counted, in_letters, listed
from stackpool.strategies.advisor.reasons import Prospects, some

Kind = Literal[
    "missed-win",
    "dead-plan",
    "gave-up-needed",
    "left-needed",
    "fewer-outs",
    "lost-fallback",
    "other",
]
KINDS_IN_WORDS: dict[Kind, str] = {
    "missed-win": "Passing over a win",
    "dead-plan": "Playing for a hand that cannot be made",
    "gave-up-needed": "Giving up a card that was needed",
    "left-needed": "Leaving a useful card in the Pool",
    "fewer-outs": "Leaving fewer cards that help",
    "lost-fallback": "Weakening another way to win",
    "other": "Finer points",
}


class Mistake(NamedTuple):
    kind: Kind
    reason: str


class _Nearness(NamedTuple):
    """How near a Stack is to winning."""

    swaps: int  # The fewest swaps that could win, if there were Pools enough.
    helpful: int  # The unseen cards that would make it one fewer. One swap away, they are the outs.


def _nearness(position: Position, stack: Sequence[int]) -> _Nearness | None:
    """Return how near `stack` is to winning, or None if the unseen cards cannot complete it.

    It tries real hands and not plans, so a hand that would overshoot the target does not count.
    """
    goal, unseen = position.goal, position.unseen
    cards = [card for card in range(KINDS) if unseen[card]]

    def takes(kept: tuple[int, ...], taken: tuple[int, ...], first: int) -> Iterator[int]:
        """Yield the cards of each set that completes the hand, going on from `cards[first]`."""
        gaps = STACK_SIZE - len(kept) - len(taken)
        if not wins(goal, kept + taken + (ANY,) * gaps):
            return
        if not gaps:
            yield from taken
            return
        for place, card in enumerate(cards[first:], first):
            if taken.count(card) < unseen[card]:
                yield from takes(kept, (*taken, card), place)

    for swaps in range(1, STACK_SIZE + 1):
        keeps = set(combinations(sorted(stack), STACK_SIZE - swaps))
        if helpful := {card for kept in keeps for card in takes(kept, (), 0)}:
            return _Nearness(swaps, sum(unseen[card] for card in helpful))
    return None


def _plan_name(target: Target, plan: Plan) -> str:
    """Return a plan in words, such as "a flush in hearts" or "three nines with two fours"."""
    first, last = plan[0][0], plan[-1][0]
    if target == Target.FLUSH:
        return f"a flush in {SUIT_PLURALS[first]}"
    if target == Target.STRAIGHT:
        return f"a straight from {RANKS[first]} to {RANKS[last]}".replace("T", "10")
    if len(plan) == STACK_SIZE:
        return f"a run from {CARDS[first]} to {CARDS[last]}"
    return " with ".join(f"{in_letters(need)} {RANK_PLURALS[rank]}" for rank, need in plan)


def _why_dead(position: Position, swap: Swap, plan: Plan) -> str:
    """Return a clause that says why a plan cannot be filled after a swap.

    It blames the earlier discards, or the deck, if the plan was dead already. Otherwise it names
    the cards that this swap discards.
    """
    stack, discarded = position.after(swap)
    after = Prospects.of(position, stack)
    group_of = plans_for(position.goal).group_of
    short = {group for group, need in plan if after.held[group] + after.left[group] < need}
    short |= {JOKER} if position.goal.wild else set()
    name = _plan_name(position.target, plan)
    verdict = f"{name} {'is' if name.startswith('a ') else 'are'} no longer possible"

    def the(cards: Sequence[Card]) -> str:
        return listed([f"the {card}" for card in cards if group_of[card] in short])

    if Prospects.of(position, position.stack + position.pool).shortfall(plan):
        gone = the(position.discards)
        return f"{verdict}, with {gone} already discarded" if gone else f"{verdict} with this deck"
    acts = [f"taking the {swap.take} discards {lost}"] if (lost := the(discarded[:-1])) else []
    acts += [f"you gave up {given}"] if (given := the(discarded[-1:])) else []
    return f"{', and '.join(acts)}, so {verdict}"


def _missed_win(position: Position, played: Swap, best: Swap) -> str:
    """Return a clause that says how `played` missed the win that `best` makes."""
    goal, target = position.goal, position.target
    made = best_target(position.after(played)[0], wild=goal.wild, ace_low=goal.ace_low)
    if made and made > target:
        return f"that makes {made.phrase}, and a better hand does not count"
    return f"the {best.take} would have made {target.phrase} at once"


def diagnose(position: Position, played: Swap, best: Swap) -> Mistake:
    """Return the plainest way in which the swap `played` falls short of the swap `best`."""
    target, goal = position.target, position.goal
    stack, better_stack = position.after(played)[0], position.after(best)[0]
    if wins(goal, better_stack):
        return Mistake("missed-win", _missed_win(position, played, best))
    _, group_of, plans = plans_for(goal)
    mine, better = Prospects.of(position, stack), Prospects.of(position, better_stack)

    def uses(plan: Plan, card: Card) -> bool:
        return (card == JOKER and goal.wild) or group_of[card] in dict(plan)

    # What the Stack looks to be for, to a player who has not counted the cards.
    least = min(map(mine.gap, plans))
    apparent = [plan for plan in plans if mine.gap(plan) == least]
    chosen = [plan for plan in apparent if least < better.gap(plan) or uses(plan, played.take)]  # type: ignore[arg-type]
    if chosen and all(map(mine.shortfall, apparent)):
        return Mistake("dead-plan", _why_dead(position, played, chosen[0]))

    # The swap may have killed the very plan that the better swap plays for.
    aim = min(plans, key=better.promise)
    if not better.shortfall(aim) and mine.shortfall(aim):
        kind: Kind = "gave-up-needed" if uses(aim, played.discard) else "left-needed"  # type: ignore[arg-type]
        return Mistake(kind, _why_dead(position, played, aim))

    # Otherwise it may be further from a win, or as far but with fewer cards that help.
    near, nearer = _nearness(position, stack), _nearness(position, better_stack)
    if near and nearer and near.swaps > nearer.swaps:
        needed = uses(aim, played.discard) and played.discard != best.discard  # type: ignore[arg-type]
        reason = (
            f"it leaves you {some(near.swaps, 'card', 'cards')} from {target.phrase}, "
            f"when you could have been {in_letters(nearer.swaps)} away"
        )
        if near.swaps > position.pools_left:
            reason += f", with {counted(position.pools_left, 'Pool')} left"
        return Mistake("gave-up-needed" if needed else "left-needed", reason)
    if near and nearer and near.helpful < nearer.helpful:
        helping = some(near.helpful, "unseen card brings", "unseen cards bring")
        reason = f"{helping} {target.phrase} nearer, against {in_letters(nearer.helpful)}"
        return Mistake("fewer-outs", f"after it {reason} after the better swap")

    # The main plan has not suffered, so look for harm to a second one.
    if lost := [plan for plan in plans if mine.shortfall(plan) and not better.shortfall(plan)]:
        return Mistake("lost-fallback", _why_dead(position, played, min(lost, key=better.promise)))
    if weaker := [p for p in plans if not better.shortfall(p) and mine.gap(p) > better.gap(p)]:
        name = _plan_name(target, min(weaker, key=better.promise))
        return Mistake("lost-fallback", f"it holds fewer cards towards {name}")
    return Mistake(
        "other", "no one card is to blame: it is a worse fit for the Pools that may come"
    )
