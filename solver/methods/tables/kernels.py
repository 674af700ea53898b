"""The search over grouped positions (expectimax).

    fail(position) = mean over Pools of the least fail(position after a swap)

A Pool is just a number of cards from each group. Pools that differ only by exchanging alike groups
are visited once, with their total weight. A Pool that holds an out is a win, so it is not visited
unless the search is *thorough*: that is, unless it should also value the swaps that pass up a win.

On a partly known deck, with C candidates of which m are missing and n cards really left, a given
Pool that holds j candidates has the chance

    choose(C − m, j) / choose(C, j) / choose(n, the size of a Pool)

The first ratio is the chance that those j are all there. The remaining candidates are then alike
again, so the recurrence is unchanged.

compiled/search.py explains the list of pending positions and the bursts. Here a *visit* to a
position stops at the first Pool that leads to an unsolved one, and later goes on from that Pool.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stackpool.solver.batch import CardArray, CountArray, Floats, Ints
from stackpool.solver.compiled.dealing import Dealing
from stackpool.solver.compiled.kernel import in_place_kernel, inner
from stackpool.solver.compiled.memo import Slots, empty_slots, find
from stackpool.solver.compiled.search import BURST, store
from stackpool.solver.compiled.stacks import CHOOSE, best_of, swapped
from stackpool.solver.methods.tables.grouping import JUNK, Grouping
from stackpool.solver.methods.tables.lookup import (
    Cards,
    look_up,
    stack_after,
    stage_key,
    value_after,
)
from stackpool.solver.rules import BLANK, LARGEST_POOL, STACK_SIZE, Goal, wins

inner(stack_after)
inner(stage_key)
inner(value_after)
inner(look_up)

# A pending position is a row of numbers: the cards held in each group, the cards unseen in each,
# the candidates in each, and the Pools left. It is unpacked into one of these for each group.
_GROUP = np.dtype(
    [
        ("held", np.int64),
        ("unseen", np.int64),
        ("candidates", np.int64),
        ("left", np.int64),  # The last index into `Grouping.keys`, less the Pool at hand.
        ("wins", np.int64),  # Bit g is set if taking from this group and giving up from g wins.
        ("place", np.int64),  # The place in the Stack of one of its cards.
        ("trait", np.int64),  # A number that is equal for alike groups.
    ]
)
# The groups that a Pool may draw on stand in an order, with alike ones together as a *block*.
_SOURCE = np.dtype(
    [
        ("group", np.int64),
        ("follows", np.bool_),  # Whether the source before it is in the same block.
        ("end", np.int64),  # The place just past its block.
    ]
)
# A Pool is built in steps, each of which draws some cards from one source.
_STEP = np.dtype(
    [
        ("source", np.int64),
        ("cards", np.int64),
        ("candidates", np.int64),  # How many of those cards are candidates.
        ("repeats", np.int64),  # The steps in a row, up to this one, that draw alike from a block.
        ("key", np.int64),  # The groups' part of the key before this step.
        ("take_key", np.int64),  # What taking one of its cards adds to the key, for the memo.
        ("ways", np.float64),  # The ways to draw the steps before this one.
    ]
)
# How far a visit has got.
_PROGRESS = np.dtype(
    [
        ("key", np.int64),  # The position's key, or 0 if no visit is under way.
        ("holders", np.int64),  # The number of holders in use,
        ("sources", np.int64),  # and of sources.
        ("steps", np.int64),  # The steps in the Pool at hand, or 0 once there are no more Pools.
        ("cards", np.int64),  # The cards that those steps draw,
        ("candidates", np.int64),  # and the candidates among them.
        ("fail", np.float64),  # The sums over the Pools so far, each times its weight.
        ("pools", np.float64),
        ("weight", np.float64),  # The weight of all Pools together.
    ]
)
# What follows from a Pool's holding each number of candidates, from 0 up to its size.
_DRAWN = np.dtype(
    [
        ("present", np.float64),  # The chance that all of them are there.
        ("stage_key", np.int64),  # For the position after that Pool.
    ]
)
_MOST_GROUPS = 32  # A royal flush with every card doubled has the most: 22.
# It is multiplied into a key to make an unrelated one. Any odd number would do.
_NEWCOMER = 0x2545F491
# The weights of a partly known deck's Pools add up to 1 only to about this. A chance of failing
# that is nearer to 1 is taken for a lost cause, so that a hint can say so.
_ROUNDING = 1e-14


class Visit(NamedTuple):
    """What the search works out for the position at hand.

    One visit can be under way for each number of Pools left. So `new_visits` makes these arrays
    with a row for each, and `burst` picks out one row of each.
    """

    progress: NDArray[Any]  # One _PROGRESS.
    groups: NDArray[Any]  # A _GROUP for each.
    sources: NDArray[Any]  # Of _SOURCE.
    steps: NDArray[Any]  # Of _STEP. One more follows the last, to hold the Pool's key and ways.
    drawn: NDArray[Any]  # Of _DRAWN.
    holders: Ints  # The groups that have a card in the Stack.


class Choices(NamedTuple):
    """Room to choose a swap in."""

    fails: Floats  # The values of the takes from one Pool and of the pass,
    pools: Floats
    discard_fails: Floats  # and of the discards after one take.
    discard_pools: Floats
    # A memo of the best discard from six cards. A new entry overwrites an old one. Many Pools lead
    # to the same six cards, so it saves most of the look-ups in the table.
    memo: Slots


def new_visits(most_pools: int) -> Visit:
    rows = most_pools + 1
    return Visit(
        progress=np.zeros((rows, 1), _PROGRESS),
        groups=np.zeros((rows, _MOST_GROUPS), _GROUP),
        sources=np.zeros((rows, _MOST_GROUPS), _SOURCE),
        steps=np.zeros((rows, LARGEST_POOL + 1), _STEP),
        drawn=np.zeros((rows, LARGEST_POOL + 1), _DRAWN),
        holders=np.zeros((rows, STACK_SIZE), np.int64),
    )


def new_choices(positions: float) -> Choices:
    """Room for a search of at most this many positions."""
    # It was timed: a memo larger than this misses the processor's cache more than it saves.
    memo = empty_slots(1 << min(max(int(positions).bit_length() + 1, 10), 17))
    fails, pools, discard_fails, discard_pools = np.zeros((4, LARGEST_POOL + 1))
    return Choices(fails, pools, discard_fails, discard_pools, memo)


@inner
def _unpack(grouping: Grouping, position: Ints, groups: NDArray[Any]) -> tuple[int, int, int]:
    """Fill `groups`, with those that no longer matter moved into junk.

    Returns the groups' part of the key, the number of unseen cards, and that of candidates.
    """
    size = len(grouping.kinds)
    key = all_unseen = all_candidates = 0
    for number in range(size):
        held, unseen = position[number], position[size + number]
        candidates, group = position[2 * size + number], groups[number]
        all_unseen += unseen
        all_candidates += candidates
        group["held"] = group["unseen"] = group["candidates"] = 0
        if held + unseen < grouping.least[number]:
            group = groups[JUNK]
        group["held"] += held
        group["unseen"] += unseen
        group["candidates"] += candidates
    for number in range(size):
        group = groups[number]
        group["left"] = group["unseen"] + grouping.steps[number] * group["candidates"]
        key += grouping.keys[number, group["held"], group["left"]]
    return key, all_unseen, all_candidates


@inner
def _find_wins(goal: Goal, grouping: Grouping, visit: Visit) -> int:
    """Fill in `holders` and each group's `wins`. Returns the number of holders, or 0 if the Stack
    has already won."""
    stack, place, holders = (BLANK, BLANK, BLANK, BLANK, BLANK), 0, 0
    for number in range(len(grouping.kinds)):
        group = visit.groups[number]
        for copy in range(group["held"]):
            stack = swapped(stack, place, grouping.stand_ins[number, copy])
            group["place"], visit.holders[holders] = place, number
            place += 1
        holders += group["held"] > 0
    for taken in range(len(grouping.kinds)):
        group = visit.groups[taken]
        group["wins"] = 0
        for holder in range(holders if group["unseen"] and group["held"] < STACK_SIZE else 0):
            given, card = visit.holders[holder], grouping.stand_ins[taken, group["held"]]
            if given != taken and wins(goal, swapped(stack, visit.groups[given]["place"], card)):
                group["wins"] |= 1 << given
    return 0 if wins(goal, stack) else holders


@inner
def _order_sources(grouping: Grouping, thorough: bool, visit: Visit) -> int:
    """Fill in `sources`, and return their number. Junk comes last, to make up any Pool."""
    groups, sources, count = visit.groups, visit.sources, 0
    for number in range(len(grouping.kinds)):
        group = groups[number]
        group["trait"] = ((grouping.kinds[number] * 8 + group["held"]) << 8) + group["left"]
        if group["unseen"] and (thorough or not group["wins"]):
            place = count
            while place and groups[sources[place - 1]["group"]]["trait"] < group["trait"]:
                sources[place]["group"] = sources[place - 1]["group"]
                place -= 1
            sources[place]["group"] = number
            count += 1
    start, trait = 0, -1
    for place in range(count):
        source = sources[place]
        source["follows"] = groups[source["group"]]["trait"] == trait
        start, trait = start if source["follows"] else place, groups[source["group"]]["trait"]
        for earlier in range(start, place + 1):
            sources[earlier]["end"] = place + 1
    return count


@inner
def _next_size(dealing: Dealing, pools_left: int) -> int:
    """The cards in the next Pool."""
    return dealing.last_size if pools_left == 1 else dealing.size


@inner
def _weigh_pools(
    dealing: Dealing,
    grouping: Grouping,
    unseen: int,
    candidates: int,
    pools_left: int,
    visit: Visit,
) -> float:
    """Fill in `drawn`, and return the weight of the Pools that hold no out."""
    sure_losers = candidate_losers = 0
    for number in range(len(grouping.kinds)):
        group = visit.groups[number]
        if not group["wins"]:
            sure_losers += group["unseen"] - group["candidates"]
            candidate_losers += group["candidates"]
    weight, missing, size = 0.0, grouping.missing, _next_size(dealing, pools_left)
    for count in range(size + 1):
        drawn = visit.drawn[count]
        drawn["present"] = 0
        if count <= candidates - missing:
            drawn["present"] = CHOOSE[candidates - missing, count] / CHOOSE[candidates, count]
            drawn["stage_key"] = stage_key(
                dealing, unseen - size, candidates - count, missing, pools_left - 1
            )
            ways = CHOOSE[sure_losers, size - count] * CHOOSE[candidate_losers, count]
            weight += ways * drawn["present"]
    return weight


@inner
def _next_pool(size: int, grouping: Grouping, visit: Visit) -> None:
    """Move `steps` on to the next Pool of `size` cards, as an odometer turns.

    Within a block the steps go in order, and none draws more than the step before. So each Pool
    stands for all those that exchanging alike groups would give, and its ways count them all.
    """
    progress, keys = visit.progress[0], grouping.keys
    depth, doubtful = progress["steps"] - 1, progress["candidates"]
    room = size - progress["cards"]  # The cards that the Pool still lacks.
    sources = progress["sources"]
    while depth >= 0:
        step = visit.steps[depth]
        if step["source"] == sources:
            depth -= 1
            continue
        source, before = visit.sources[step["source"]], visit.steps[depth - 1]
        number = source["group"]
        group, candidate_step = visit.groups[number], grouping.steps[number]
        sure = group["unseen"] - group["candidates"]
        whole = group["unseen"] + candidate_step * group["candidates"]

        # Take back this step's draw and move on to its next: first one more candidate, and then
        # one more card. The last source must fill the Pool, so it skips the smaller draws.
        cards, candidates = step["cards"], step["candidates"]
        room, doubtful = room + cards, doubtful - candidates
        if candidates < cards and candidates < group["candidates"]:
            candidates += 1
        else:
            must_fill = not cards and step["source"] == sources - 1
            cards = room if must_fill else cards + 1
            candidates = cards - sure if cards > sure else 0
        # This is positive if the draw is larger than the one before, and 0 if they are the same.
        excess = 8 * (cards - before["cards"]) + candidates - before["candidates"]
        if cards > group["unseen"] or cards > room or (source["follows"] and excess > 0):
            step["source"], step["cards"], step["candidates"] = source["end"], 0, 0
            group["left"] = whole
            continue
        step["cards"], step["candidates"] = cards, candidates
        room, doubtful = room - cards, doubtful + candidates
        if grouping.missing and not visit.drawn[doubtful]["present"]:
            continue

        group["left"] = whole - cards - candidate_step * candidates
        step["repeats"] = before["repeats"] + 1 if source["follows"] and not excess else 1
        ways = CHOOSE[sure, cards - candidates]
        if candidates:
            ways *= CHOOSE[group["candidates"], candidates]
        ways *= step["ways"] * (source["end"] - step["source"])
        held = group["held"]
        part, with_one_more = (
            keys[number, held, group["left"]],
            keys[number, held + 1, group["left"]],
        )
        # The card just taken cannot be given up. That matters only if its group is new to the
        # Stack, and then the memo's key says which group that is.
        step["take_key"] = with_one_more - part + (0 if held else 1 + _NEWCOMER * with_one_more)
        after = visit.steps[depth + 1]
        after["source"], after["cards"], after["candidates"] = step["source"] + 1, 0, 0
        after["key"] = step["key"] + part - keys[number, held, whole]
        after["ways"] = ways / step["repeats"] if step["repeats"] > 1 else ways
        if not room:
            break
        depth += 1
    progress["steps"], progress["cards"], progress["candidates"] = depth + 1, size - room, doubtful


@inner
def _write_successor(visit: Visit, taken: int, given: int, row: Ints) -> None:
    """Write into `row` the groups' counts after the Pool at hand and this swap."""
    size = len(row) // 3
    for number in range(size):
        group = visit.groups[number]
        row[number] = group["held"] + (number == taken) - (number == given)
        row[size + number], row[2 * size + number] = group["unseen"], group["candidates"]
    for depth in range(visit.progress[0]["steps"]):
        step = visit.steps[depth]
        number = visit.sources[step["source"]]["group"]
        row[size + number] -= step["cards"]
        row[2 * size + number] -= step["candidates"]


@inner
def _add_pool(
    may_pass: bool, keys: Ints, slots: Slots, visit: Visit, choices: Choices, unsolved: Ints
) -> int:
    """Add the value of the best swap from the Pool at hand to the visit's sums.

    If some swaps lead to unsolved positions it adds nothing, but writes those into the rows of
    `unsolved`, and returns their number.
    """
    progress, found = visit.progress[0], 0
    pool, drawn = visit.steps[progress["steps"]], visit.drawn[progress["candidates"]]
    key = pool["key"] + drawn["stage_key"]
    options, holders = progress["steps"], progress["holders"]
    for depth in range(options):
        memo_key = key + visit.steps[depth]["take_key"]
        best = choices.memo[memo_key & len(choices.memo) - 1]
        if best["key"] != memo_key:
            taken = visit.sources[visit.steps[depth]["source"]]["group"]
            held, left = visit.groups[taken]["held"], visit.groups[taken]["left"]
            with_six = key + keys[taken, held + 1, left] - keys[taken, held, left]
            for holder in range(holders):
                given = visit.holders[holder]
                fail = pools = 0.0
                if not visit.groups[taken]["wins"] >> given & 1:
                    had, rest = visit.groups[given]["held"], visit.groups[given]["left"]
                    after = with_six + keys[given, had - 1, rest] - keys[given, had, rest]
                    slot = slots[find(slots, key if given == taken else after)]
                    fail, pools = slot["fail"], slot["pools"]
                    if not slot["key"]:
                        _write_successor(visit, taken, given, unsolved[found])
                        found += 1
                choices.discard_fails[holder], choices.discard_pools[holder] = fail, pools
            if found:
                return found
            fail, pools = best_of(choices.discard_fails, choices.discard_pools, holders)
            best["key"], best["fail"], best["pools"] = memo_key, fail, pools
        choices.fails[depth], choices.pools[depth] = best["fail"], best["pools"]
    if may_pass:
        kept = slots[find(slots, key)]
        if not kept["key"]:
            _write_successor(visit, JUNK, JUNK, unsolved[0])  # Junk for junk changes nothing.
            return 1
        choices.fails[options], choices.pools[options] = kept["fail"], kept["pools"]
        options += 1
    fail, pools = best_of(choices.fails, choices.pools, options)
    weight = pool["ways"] * drawn["present"]
    progress["fail"] += weight * fail
    progress["pools"] += weight * pools
    return 0


@inner
def _begin(
    goal: Goal,
    dealing: Dealing,
    grouping: Grouping,
    thorough: bool,
    slots: Slots,
    position: Ints,
    visit: Visit,
) -> bool:
    """Set up a visit with no Pool drawn. Returns False if the position is solved or has won."""
    groups_key, unseen, candidates = _unpack(grouping, position, visit.groups)
    key = groups_key + stage_key(dealing, unseen, candidates, grouping.missing, position[-1])
    if slots[find(slots, key)]["key"]:
        return False
    progress, first = visit.progress[0], visit.steps[0]
    progress["holders"] = _find_wins(goal, grouping, visit)
    if not progress["holders"]:
        return False
    size = _next_size(dealing, position[-1])
    progress["key"], progress["weight"] = key, CHOOSE[unseen - grouping.missing, size]
    progress["fail"] = _weigh_pools(dealing, grouping, unseen, candidates, position[-1], visit)
    progress["pools"] = progress["steps"] = progress["cards"] = progress["candidates"] = 0
    if position[-1] > 1:  # At the last Pool the sums are already right, since only an out wins.
        progress["fail"], progress["steps"] = 0, 1
        progress["sources"] = _order_sources(grouping, thorough, visit)
        first["source"] = first["cards"] = first["candidates"] = 0
        first["key"], first["ways"] = groups_key, 1
    return True


@in_place_kernel
def burst(
    goal: Goal,
    dealing: Dealing,
    grouping: Grouping,
    thorough: bool,
    visits: Visit,
    choices: Choices,
    slots: Slots,
    pending: Ints,
    count: int,
) -> tuple[int, int]:
    """One burst of a `Search`."""
    solved = 0
    while count and solved < BURST:
        left = pending[count - 1, -1]
        visit = Visit(
            visits.progress[left],
            visits.groups[left],
            visits.sources[left],
            visits.steps[left],
            visits.drawn[left],
            visits.holders[left],
        )
        progress, unsolved = visit.progress[0], 0
        position = pending[count - 1]
        if not (
            progress["key"] or _begin(goal, dealing, grouping, thorough, slots, position, visit)
        ):
            count -= 1
            continue
        while progress["steps"]:
            if progress["cards"]:
                unsolved = _add_pool(
                    dealing.may_pass, grouping.keys, slots, visit, choices, pending[count:]
                )
            if unsolved:
                break
            _next_pool(dealing.size, grouping, visit)
        for row in range(count, count + unsolved):
            pending[row, -1] = left - 1
        count += unsolved
        if not unsolved:
            fail = progress["fail"] / progress["weight"]
            fail = 1.0 if grouping.missing and fail > 1 - _ROUNDING else fail
            store(slots, progress["key"], fail, 1 + progress["pools"] / progress["weight"])
            progress["key"], count, solved = 0, count - 1, solved + 1
    return count, solved


@in_place_kernel
def look_up_rows(
    goal: Goal,
    dealing: Dealing,
    grouping: Grouping,
    slots: Slots,
    stacks: CardArray,
    pools: CardArray,
    unseen: CountArray,
    candidates: CountArray,
    pools_left: int,
    held: Ints,
    left: Ints,
    values: Floats,
) -> bool:
    """`look_up` for each row of a batch, into `values`, which is 2 × rows × moves."""
    complete = True
    for row in range(len(stacks)):
        cards = Cards(stacks[row], pools[row], unseen[row], candidates[row], pools_left)
        complete &= look_up(
            goal, dealing, grouping, slots, cards, held, left, values[0, row], values[1, row]
        )
    return complete
