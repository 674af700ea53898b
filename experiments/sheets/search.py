"""The search for a cheat sheet's list of rules.

Summed over the positions that a player meets, the regret of its moves is its loss against the
best play. So each round samples positions from the play of the last round's list, and fits a new
list to them. The lists of all the rounds are the *finalists*: they play whole games, and the best
of them is kept.

*Mirrored* lists, which take and give up by the same conditions, join the finalists too. They are
easier to learn. And where moves cannot be solved they are grown by playing whole games, so they do
not share the faults of the forecasts that the rounds were fitted to.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import product

import numpy as np

from stackpool.experiments.sheets.measuring import Deals, measure
from stackpool.experiments.sheets.samples import POOL_COST, Sample, sample
from stackpool.solver import progress
from stackpool.solver.batch import Floats
from stackpool.solver.deck import Deck
from stackpool.solver.targets import is_easy
from stackpool.strategies.counting import Counting
from stackpool.strategies.methods import look_up_method
from stackpool.strategies.sheet.choosing import choose
from stackpool.strategies.sheet.counts import Counts, rows_of
from stackpool.strategies.sheet.rules import RuleList
from stackpool.strategies.sheet.vocabulary import WINNERS, Step, vocabulary

Names = tuple[str, ...]  # The conditions of one step, in order, by their names in the vocabulary.

# These three are judgements of how many rules a player can be asked to follow.
MOST_RULES = 8  # In a full list, with the rule to make a winning swap.
MOST_SHORT_RULES = 4  # In a short list, which ignores the discards.
_MOST_IN_STEP = 4  # For taking, or for giving up.
# These sizes are judgements too, made to keep the wait for a changed deck's sheet short.
_ROUNDS = 3  # The times that positions are sampled and a list is fitted to them.
_POSITIONS = 14_000  # The positions that one round fits to.
_GAMES = 40_000  # The games that those are drawn from, and that each finalist plays.
_TRIAL_GAMES = 8_000  # The games for each list tried by `_mirrored`.
# Targets 6 to 8 need only one in this many of those games. Most of their games reach the late
# Pools, and where their moves are solved, the regret compares two lists with little noise.
_HARD_TARGET_DIVISOR = 4
# What a rule must save to be worth learning. It is a share of a game's cost when finalists are
# compared, and of the regret with no rules in a fit. It is a judgement.
_RULE_PRICE = 6e-4
# The chance that the laborious condition `WINNERS` must gain to be used. It is a judgement. In a
# game of four Pools that condition gains over a point, and in a whole game next to nothing.
_LABOUR_PRICE = 0.005


def _easy_conditions(blank: RuleList) -> Names:
    """Return the target's conditions but for the laborious one, with the simplest first."""
    return tuple(name for name in vocabulary(blank.target) if name != WINNERS.name)


def _insertions(names: Names, known: Names) -> Iterator[Names]:
    """Every list that has one more of the `known` rules, in any place."""
    for name, place in product(known, range(len(names), -1, -1)):
        if name not in names:
            yield (*names[:place], name, *names[place:])


def _best_by_length(
    regret: Callable[[Names], float], known: Names, most: int
) -> dict[Names, float]:
    """Return a good list of each length up to `most`, with its regret.

    This is a local search: add the best rule, then replace or move rules while that helps.
    """
    names: Names = ()
    found = {names: regret(names)}
    for _ in range(min(most, len(known))):
        names = min(_insertions(names, known), key=regret)
        while True:
            shorter = (names[:place] + names[place + 1 :] for place in range(len(names)))
            best = min((new for rest in shorter for new in _insertions(rest, known)), key=regret)
            settled, names = regret(best) >= regret(names), best
            if settled:
                break
        found[names] = regret(names)
    return found


def _scorer(blank: RuleList, counts: Counts, regrets: Floats, step: Step) -> Callable[..., float]:
    """Return a function that gives the total regret of any rules for one step.

    `regrets` is positions × 5: the regret of choosing each card.
    """
    floor = regrets.min(axis=1)
    matters = np.flatnonzero(regrets.max(axis=1) > floor)
    counts, excess = rows_of(counts, matters), (regrets - floor[:, None])[matters].ravel()
    starts = 5 * np.arange(len(matters))

    @cache
    def regret(names: Names) -> float:
        total = excess[starts + choose(counts, blank.conditions(names), step)].sum()
        return float(f"{total:.9g}")  # Rounding errors must not decide between equal lists.

    return regret


def fit(positions: Sample, start: RuleList, most_rules: int) -> RuleList:
    """Return the list with the least regret on `positions`, counting the price of its rules.

    The rules for taking are fitted first, on the assumption that cards are given up as `start`
    would, or perfectly if it has no rules for that. The rules for giving up are fitted to them.
    """
    pool_counts, stack_counts, regrets = positions
    known, most = _easy_conditions(start), min(_MOST_IN_STEP, most_rules - 2)
    rows = np.arange(len(regrets))
    if start.give:
        given = choose(stack_counts, start.conditions(start.give), "give up").reshape(-1, 5, 1)
        by_take = np.take_along_axis(regrets, given, axis=2)[:, :, 0]
    else:
        by_take = regrets.min(axis=2)
    takes = _best_by_length(_scorer(start, pool_counts, by_take, "take"), known, most)
    taken = choose(pool_counts, start.conditions(min(takes, key=takes.__getitem__)), "take")
    by_give = _scorer(
        start, rows_of(stack_counts, 5 * rows + taken), regrets[rows, taken], "give up"
    )
    gives = _best_by_length(by_give, known, most)
    price = _RULE_PRICE * regrets[:, 0, 0].sum()
    lists = [replace(start, take=take, give=give) for take, give in product(takes, gives)]
    return min(
        (rules for rules in lists if len(rules) <= most_rules),
        key=lambda rules: takes[rules.take] + gives[rules.give] + price * len(rules),
    )


def _played_cost(deck: Deck, games: int, deals: Deals, rules: RuleList) -> float:
    """A list's cost in whole games, from its failures, its Pools and the price of its rules."""
    chance = measure(deck, rules, games, deals)
    cost = (1 - chance.win + POOL_COST * chance.pools) * (1 + _RULE_PRICE * len(rules))
    return round(cost + _LABOUR_PRICE * (WINNERS.name in rules.take), 9)


def _mirrored(blank: RuleList, first: str, cost: Callable[[RuleList], float]) -> RuleList:
    """Return a list that takes and gives up by the same conditions, grown from the one `first`."""
    others = _easy_conditions(blank)
    rules = replace(blank, take=(first,), give=(first,))
    while len(rules) + 2 <= MOST_RULES:
        longer = ((*rules.take, name) for name in others if name not in rules.take)
        best = min((rules, *(replace(blank, take=both, give=both) for both in longer)), key=cost)
        if best == rules:
            break
        rules = best
    return rules


def search(
    deck: Deck, blank: RuleList, *, effort: int = 1, rivals: Iterable[RuleList] = ()
) -> RuleList:
    """Return the best list found, or one of the `rivals` if that plays better.

    `blank` is a list with no rules, which gives the target and says whether discards are tracked.
    `effort` multiplies the numbers of games and positions. The finalists' games are multiplied by
    it twice, since a longer search leaves them closer together.
    """
    rng = Deals.SEARCH.rng(blank.target)
    most_rules = MOST_RULES if blank.tracks_discards else MOST_SHORT_RULES
    games, size = effort * _GAMES, effort * _POSITIONS
    sampled_games = games if is_easy(blank.target) else games // _HARD_TARGET_DIVISOR
    solved = look_up_method(deck, blank.target) is not None
    rules, found = blank, [*rivals]
    # The first round's positions come from a rival list if there is one, since that is quicker.
    player = found[0].moves if found else Counting().start(deck, blank.target, games, rng)
    with progress.working(f"Searching for rules for {blank.target.phrase}", _ROUNDS + 1) as advance:
        for _ in range(_ROUNDS):
            if positions := sample(player, blank, deck, sampled_games, size, rng):
                rules = fit(positions, rules, most_rules)
            player = rules.moves
            found.append(rules)
            advance(1)
        # A rule for giving up that mirrors one for taking is next to nothing more to learn.
        if len(mirror := replace(rules, give=rules.take)) <= most_rules:
            found.append(mirror)
        if blank.tracks_discards and not solved:
            # Unsolved moves are valued by forecasts, whose faults whole games do not share.
            trial = partial(_played_cost, deck, effort * _TRIAL_GAMES, Deals.SEARCH)
            found.append(plain := _mirrored(blank, _easy_conditions(blank)[0], cache(trial)))
            if WINNERS.name in vocabulary(blank.target) and trial(plain) > 2 * _LABOUR_PRICE:
                # The list fails often enough to leave room for that gain. Failures are a noisier
                # measure than Pools, so these trials take more games.
                trial = partial(_played_cost, deck, games, Deals.SEARCH)
                found.append(_mirrored(blank, WINNERS.name, cache(trial)))
        finalists = sorted(dict.fromkeys(found), key=len)
        if len(finalists) == 1:
            return rules
        final_games = effort * (sampled_games if solved else games)
        return min(finalists, key=partial(_played_cost, deck, final_games, Deals.FINAL))
