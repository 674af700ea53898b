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
from stackpool.solver.hand_words import better_hand, made, wanted
from stackpool.solver.position import PASS, Position, Swap
from stackpool.solver.rules import ANY, STACK_SIZE, wins
from stackpool.solver.targets import Target
from stackpool.solver.wording import counted, in_letters, listed
from stackpool.strategies.advisor.prospects import Aim, Prospects, aims_for
from stackpool.strategies.advisor.reasons import some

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

    It tries real hands and not plans, so a better hand counts only if the rules let it win.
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


def _aim_name(aim: Aim) -> str:
    """Return an aim in words, such as "a flush in hearts" or "three nines with two fours"."""
    plan = aim.plan
    first, last = plan[0][0], plan[-1][0]
    if aim.hand == Target.FLUSH:
        return f"a flush in {SUIT_PLURALS[first]}"
    if aim.hand == Target.STRAIGHT:
        return f"a straight from {RANKS[first]} to {RANKS[last]}".replace("T", "10")
    if len(plan) == STACK_SIZE:
        return f"a run from {CARDS[first]} to {CARDS[last]}"
    return " with ".join(f"{in_letters(need)} {RANK_PLURALS[rank]}" for rank, need in plan)


def _why_dead(position: Position, swap: Swap, aim: Aim) -> str:
    """Return a clause that says why an aim cannot be reached after a swap or a pass.

    It blames the earlier discards, or the deck, if the aim was dead already. Otherwise it names the
    cards that this swap discards.
    """
    stack, discarded = position.after(swap)
    held, left = Prospects(position, stack).counts[aim.hand]
    short = {group for group, need in aim.plan if held[group] + left[group] < need}
    short |= {JOKER} if position.goal.wild else set()
    name = _aim_name(aim)
    verdict = f"{name} {'is' if name.startswith('a ') else 'are'} no longer possible"

    def the(cards: Sequence[Card]) -> str:
        return listed([f"the {card}" for card in cards if aim.group_of[card] in short])

    if Prospects(position, position.stack + position.pool).shortfall(aim):
        gone = the(position.discards)
        return f"{verdict}, with {gone} already discarded" if gone else f"{verdict} with this deck"
    if swap == PASS:
        return f"passing discards {the(discarded)}, so {verdict}"
    # `discarded` has the rest of the Pool, and then the card that was given up.
    acts = [f"taking the {swap.take} discards {lost}"] if (lost := the(discarded[:-1])) else []
    acts += [f"you gave up {given}"] if (given := the(discarded[-1:])) else []
    return f"{', and '.join(acts)}, so {verdict}"


def _missed_win(position: Position, played: Swap, best: Swap) -> str:
    """Return a clause that says how `played` missed the win that `best` makes."""
    goal = position.goal
    # Under "or better" this finds nothing, since such a Stack would have won.
    if overshot := better_hand(goal, position.after(played)[0]):
        return f"that makes {overshot.phrase}, and a better hand does not count"
    return f"the {best.take} would have made {made(goal, position.after(best)[0])} at once"


def diagnose(position: Position, played: Swap, best: Swap) -> Mistake:
    """Return the plainest way in which `played` falls short of `best`. Either may be a pass."""
    goal = position.goal
    stack, better_stack = position.after(played)[0], position.after(best)[0]
    if wins(goal, better_stack):
        return Mistake("missed-win", _missed_win(position, played, best))
    aims = aims_for(goal)
    mine, better = Prospects(position, stack), Prospects(position, better_stack)

    def uses(aim: Aim, card: Card | None) -> bool:
        if card is None:
            return False
        return (card == JOKER and goal.wild) or aim.group_of[card] in dict(aim.plan)

    # What the Stack looks to be for, to a player who has not counted the cards.
    least = min(map(mine.gap, aims))
    apparent = [aim for aim in aims if mine.gap(aim) == least]
    # The player is taken to have chosen such an aim if their swap ends nearer to it than the better
    # swap does, or takes a card for it.
    chosen = [aim for aim in apparent if least < better.gap(aim) or uses(aim, played.take)]
    if chosen and all(map(mine.shortfall, apparent)):
        return Mistake("dead-plan", _why_dead(position, played, chosen[0]))

    # The swap may have killed the very plan that the better swap plays for.
    aim = min(aims, key=better.promise)
    if not better.shortfall(aim) and mine.shortfall(aim):
        kind: Kind = "gave-up-needed" if uses(aim, played.discard) else "left-needed"
        return Mistake(kind, _why_dead(position, played, aim))

    # Otherwise it may be further from a win, or as far but with fewer cards that help.
    near, nearer = _nearness(position, stack), _nearness(position, better_stack)
    if near and nearer and near.swaps > nearer.swaps:
        # If passing was better, the Pool had nothing to offer, and the harm is the card given up.
        needed = best == PASS or (uses(aim, played.discard) and played.discard != best.discard)
        reason = (
            f"it leaves you {some(near.swaps, 'card', 'cards')} from {wanted(goal)}, "
            f"when you could have been {in_letters(nearer.swaps)} away"
        )
        if near.swaps > position.pools_left:
            reason += f", with {counted(position.pools_left, 'Pool')} left"
        return Mistake("gave-up-needed" if needed else "left-needed", reason)
    if near and nearer and near.helpful < nearer.helpful:
        helping = some(near.helpful, "unseen card brings", "unseen cards bring")
        reason = f"{helping} {wanted(goal)} nearer, against {in_letters(nearer.helpful)}"
        other = "a pass" if best == PASS else "the better swap"
        return Mistake("fewer-outs", f"after it {reason} after {other}")

    # The main plan has not suffered, so look for harm to a second one.
    if lost := [aim for aim in aims if mine.shortfall(aim) and not better.shortfall(aim)]:
        return Mistake("lost-fallback", _why_dead(position, played, min(lost, key=better.promise)))
    if weaker := [a for a in aims if not better.shortfall(a) and mine.gap(a) > better.gap(a)]:
        name = _aim_name(min(weaker, key=better.promise))
        return Mistake("lost-fallback", f"it holds fewer cards towards {name}")
    return Mistake(
        "other", "no one card is to blame: it is a worse fit for the Pools that may come"
    )
