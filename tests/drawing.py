"""Random late positions in which every twist can meet every other."""

from dataclasses import replace

from stackpool import Deck, Position, Target
from stackpool.solver.cards import CARDS, JOKER, spread, tally
from stackpool.solver.plans import plans_for
from stackpool.solver.reach import within_reach
from stackpool.solver.rules import Rules, wins


def drawn_deck(rng, target):
    """20 to 34 cards that lie close together, so that the target has a real chance."""
    if target in (1, 2, 5, 6):
        cards = [4 * rank + suit for rank in rng.sample(range(13), 6) for suit in range(4)]
    else:
        ranks = range(5, 13) if target == 8 or rng.random() < 0.5 else [12, *range(7)]
        cards = [4 * rank + suit for rank in ranks for suit in (0, 2, 3)]
    cards = rng.sample(cards, rng.randint(20, 24))
    cards += rng.choices(cards, k=rng.choice([0, 0, 1, 3, 8]))
    cards += [JOKER] * rng.choice([0, 0, 1, 2])
    return Deck(tuple(tally(cards)), rng.choice(["blank", "wild"]), rng.random() < 0.7)


def drawn_rules(rng, ace_low=True):
    """House rules, each of which differs from the written one about a third of the time."""
    names = "may_pass", "short_last_pool", "or_better", "wraparound"
    switches = {name: rng.random() < 0.3 for name in names}
    switches["wraparound"] &= ace_low
    return Rules(rng.choice([2, 3, 4, 6, 7, *[5] * 5]), rng.choice([2, 3, *[None] * 4]), **switches)


def drawn_position(rng, deck=None, target=None, most_unseen=12, rules=None):
    """A late position with few enough cards for the oracle.

    Its deck, rulings, forgotten discards, missing cards and seen cards are drawn together, and so
    are its house rules if `rules` is `drawn_rules`. With two Pools left or more, at most
    `most_unseen` cards are really there or forgotten. Only Pools of under five leave more than two.
    """
    target = target or rng.randint(1, 8)
    while True:
        known = deck or drawn_deck(rng, target)
        known = replace(known, rules=rules(rng, known.ace_low)) if rules else known
        size = known.rules.pool_size
        cards, missing = rng.sample(known.cards, known.size), rng.choice([0, 0, 1, 2])
        there = cards[missing:]
        seen = there[: rng.choice([0, len(there) - 2, len(there) - 4, 12]) if missing else 0]
        partly = replace(known, missing=missing, seen=tuple(tally(seen)))
        rng.shuffle(there)
        pools_left = min(
            rng.choice([0, 1, 1, 1, 2, 2] if size >= 5 else [1, 2, 3]), partly.pools - 1
        )
        gone = size * (partly.pools - 1 - pools_left)
        forgotten = min(gone, rng.choice([0, 0, 1, 2, 5]))
        # The cards of one plan are kept out of the discards, and some are held, to leave hope.
        _, group_of, plans = plans_for(partly.goal(Target(target)))
        wanted = {group for group, _ in rng.choice(plans)}
        there.sort(key=lambda card: group_of[card] not in wanted)
        held, named = rng.randint(1, 3), gone - forgotten
        rest = rng.sample(there[held : len(there) - named], len(there) - named - held)
        pool = rest[5 - held :][: partly.size_of_pool(partly.pools - pools_left)]
        parts = there[:held] + rest[: 5 - held], pool, there[len(there) - named :]
        position = Position(partly, Target(target), *map(tuple, parts), forgotten).settled()
        small = pools_left < 2 or sum(position.unseen) - position.deck.missing <= most_unseen
        few_decks = pools_left < 2 or position.deck.missing < 2 or sum(position.candidates) < 6
        if small and few_decks and not position.won and (in_doubt(position) or rng.random() < 0.05):
            return position


def in_doubt(position):
    """Whether no swap wins now, and some swap leaves a chance."""
    stacks = [position.after(swap)[0] for swap in position.swaps]
    ahead = position.unseen, position.pools_left, position.deck
    return not any(wins(position.goal, stack) for stack in stacks) and any(
        within_reach(position.goal, stack, *ahead) for stack in stacks
    )


def knowledge(position):
    """The cards known to be unseen, the candidates, and the number of those that are missing."""
    if not position.deck.missing:
        return spread(position.unseen), (), 0
    sure = [position.unseen[card] - position.candidates[card] for card in CARDS]
    return spread(sure), spread(position.candidates), position.deck.missing
