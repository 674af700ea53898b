"""Random positions and decks whose true values are known, for testing the estimator's intervals.

Each case is drawn at random, and drawn again until it can be solved exactly and its outcome is
still open. The study of coverage then asks the estimator about it, and counts how often the
interval holds the true value.
"""

from itertools import combinations

import numpy as np

from stackpool.experiments.sampling import counting_batches, odd_deck
from stackpool.solver.batch import Batch, Flags, Floats, Ints
from stackpool.solver.cards import spread, tally
from stackpool.solver.chance import Chance
from stackpool.solver.compiled.stacks import CHOOSE
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.methods import hands
from stackpool.solver.reach import why_impossible
from stackpool.solver.rules import POOL_SIZE, STACK_SIZE, Goal, wins
from stackpool.solver.targets import Target
from stackpool.strategies.estimates import Estimates
from stackpool.strategies.methods import appraise, look_up_method, solved_opening

# A kind of deck for fresh shuffles only: one short enough for its straight flush to be solved.
SHORT_STRAIGHT_FLUSH = "short, straight flush"
# The targets are drawn from these lists. The first leans to those that have no table, and the
# second holds those that stay estimated on a partly known deck.
_TARGETS = (1, 1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 7, 8)
_PARTLY_KNOWN_TARGETS = (1, 2, 3, 3, 4, 4, 5, 7, 7)
_SEARCH_WORK = 40_000_000  # This gives the search over hands about half a second.
_GAMES = 100  # Enough are played that some last to the late Pools.
_SLIP = 0.3  # The share of swaps made at random, so that poor positions come up too.
# Most positions are nearly settled. This share of those is kept, in case the forecast is wrong.
_SETTLED_SHARE = 0.05


def solved_position(kind: str, rng: np.random.Generator) -> tuple[Batch, Floats]:
    """An open position from careless play, and the true chance after each of its moves.

    It is at any Pool where a table covers the game, and elsewhere as early as can be solved.
    """
    while True:
        deck = odd_deck(kind, rng)
        target = Target(rng.choice(_PARTLY_KNOWN_TARGETS if deck.uneven else _TARGETS))
        if not _rule_matters(kind, target):
            continue
        batches = counting_batches(deck, target, _GAMES, rng, _SLIP)
        batches = [batch for batch in batches if batch.pools_left >= 3 - bool(deck.missing)]
        tabled = look_up_method(deck, target)
        if not (batches := batches if tabled else batches[-3:]):
            continue
        one = batches[rng.integers(len(batches))].rows(slice(1))
        in_doubt = 1e-3 < Estimates().values(one).fail.min() < 0.99
        if not in_doubt and rng.random() > _SETTLED_SHARE:
            continue
        fail = _partly_known_fails(one) if deck.uneven else _fails(one, bool(tabled))
        if fail is not None and 0 < fail.min() < 1:
            return one, 1 - fail


def _rule_matters(kind: str, target: Target) -> bool:
    """False if a variant of this kind would be the usual game for this target."""
    if kind == "wraparound":
        return target in (Target.STRAIGHT, Target.FLUSH, Target.STRAIGHT_FLUSH)
    return not (kind == "or better" and target == Target.ROYAL_FLUSH)


def _fails(one: Batch, tabled: bool) -> Floats | None:
    if hands.Hands().values(one, "quick"):
        return None  # A hint would never estimate it.
    found = appraise(one).fail if tabled else hands.search(one, _SEARCH_WORK)
    return None if found is None else np.asarray(found[0])


def _partly_known_fails(one: Batch) -> Floats | None:
    position = one.position(0)
    if not position.settled().deck.missing or position.unseen == position.candidates:
        return None  # The cards dealt have made it an ordinary position.
    if (found := appraise(one, "normal")).solved[0]:
        return np.asarray(found.fail[0])
    if one.pools_left > 2:
        return None
    cards = spread(position.unseen)
    candidates = np.array([position.candidates[card] for card in cards], bool)
    unseen = cards, candidates, one.deck.missing
    return np.array([_two_pools(one.goal, s, *unseen) for s in one.stacks_after()[0].tolist()])


def _two_pools(
    goal: Goal, stack: list[int], cards: tuple[int, ...], candidates: Flags, missing: int
) -> float:
    """The least chance of failing with two Pools left, by listing every first Pool.

    `cards` are unseen and all different, and `missing` of the `candidates` among them are gone.
    """
    if wins(goal, stack):
        return 0.0

    def swaps(held: list[int], card: int) -> list[list[int]]:
        return [[*held[:place], card, *held[place + 1 :]] for place in range(STACK_SIZE)]

    def outs(held: list[int]) -> list[bool]:
        return [any(wins(goal, after) for after in swaps(held, card)) for card in cards]

    def chance_of(drawn: Ints, of: Ints) -> Floats:
        """The chance that `drawn` given candidates, out of `of`, are all there."""
        return CHOOSE[np.maximum(of - missing, 0), drawn] / np.maximum(CHOOSE[of, drawn], 1)

    pools = np.array(list(combinations(np.flatnonzero(~np.array(outs(stack))), POOL_SIZE)))
    if not len(pools):
        return 0.0
    left = ~(pools[:, :, None] == np.arange(len(cards))).any(axis=1)  # Pools × cards.
    # Cards taken × places given up × cards: whether each card would then fail to win.
    losers = ~np.array([[outs(after) for after in swaps(stack, card)] for card in cards])
    losing = losers[pools] & left[:, None, None]
    sure, doubtful = (losing & ~candidates).sum(axis=-1), (losing & candidates).sum(axis=-1)
    candidates_left = (left & candidates).sum(axis=1)
    last_pools = sum(
        CHOOSE[sure, POOL_SIZE - drawn]
        * CHOOSE[doubtful, drawn]
        * chance_of(np.array(drawn), candidates_left)[:, None, None]
        for drawn in range(POOL_SIZE + 1)
    )
    weights = chance_of(candidates[pools].sum(axis=1), candidates.sum())
    there = len(cards) - missing
    every_deal = CHOOSE[there, POOL_SIZE] * CHOOSE[there - POOL_SIZE, POOL_SIZE]
    return min(1.0, float(weights @ np.min(last_pools, axis=(1, 2)) / every_deal))


def solved_deck(kind: str, rng: np.random.Generator) -> tuple[Deck, Target, Chance]:
    """A deck and a target whose chance from a fresh shuffle is solved, and is under 99.9%."""
    while True:
        if kind == SHORT_STRAIGHT_FLUSH:
            # It is 31 to 35 of the cards from two to jack.
            cards = rng.permutation(STANDARD.cards[:40])[: rng.integers(31, 36)]
            deck, target = Deck(tuple(tally(cards.tolist()))), Target.STRAIGHT_FLUSH
        else:
            deck, target = odd_deck(kind, rng), Target(rng.choice([5, 6, 8]))
        solved = None if why_impossible(deck, target) else solved_opening(deck, target)
        if solved and solved.win < 0.999:
            return deck, target, solved
