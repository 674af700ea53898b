"""Hints, odds and Tasks as a person reads them in a terminal.

The `show_` functions print a whole answer, and the `_text` functions return one piece of it. Only
an exact chance is ever shown as certain, and any other comes with its interval.
"""

from dataclasses import replace

from stackpool.solver.batch import TIE
from stackpool.solver.chance import Chance
from stackpool.solver.deck import Deck
from stackpool.solver.deck_words import describe_cards, rules_sentence
from stackpool.solver.hand_words import wanted
from stackpool.solver.position import PASS
from stackpool.solver.rules import WRITTEN, Goal, Rules
from stackpool.solver.wording import counted, percent, percent_range
from stackpool.strategies.advisor.answers import Hint, Odds, RankedSwap, TaskOdds
from stackpool.terminal import out, print_table, say

_SHORT_LIST = 6  # The swaps that a hint lists without --all. It is a judgement.
_LEAST_SHOWN = 0.005  # In points or Pools. Anything less would be rounded to 0.00.
# The same in points, for a chance that is not exact. An estimate that is all but certain falls
# short of a win by its own uncertainty alone, which is no real cost. It is a judgement.
_LEAST_ESTIMATED_POINTS = 0.02


def show_deck(deck: Deck) -> None:
    """Describe the deck that was read, so that a mistake in it is seen. Nothing is printed for the
    standard deck under the written rules."""
    if not replace(deck, rules=WRITTEN).is_standard:
        say(f"Deck: {describe_cards(deck)}.")
    show_rules(deck.rules)


def show_rules(rules: Rules) -> None:
    if named := rules_sentence(rules):
        say(named)


def chance_text(chance: Chance) -> str:
    return percent(chance.win, certain=chance.basis == "exact", within=(chance.low, chance.high))


def basis_text(chance: Chance, deck_in_doubt: bool = False) -> str:
    """How far a chance can be trusted: "exact", or its basis and its interval.

    `deck_in_doubt` says that the deck may have changes which the player has not yet found.
    """
    if deck_in_doubt:
        estimate = "" if chance.basis == "exact" else f"{basis_text(chance)}, "
        return f"{estimate}if the deck has no other changes"
    if chance.basis == "exact":
        return "exact"
    if chance.low > 0.9999:
        return f"{chance.basis}, above 99.99%"
    return f"{chance.basis}, {percent_range(chance.low, chance.high)}"


def cost_text(swap: RankedSwap, best: RankedSwap) -> str:
    """What a swap gives up against the best: points of chance, or Pools if the chance hardly
    differs."""
    points, pools = 100 * (best.win - swap.win), swap.pools - best.pools
    if points >= (_LEAST_SHOWN if swap.basis == "exact" else _LEAST_ESTIMATED_POINTS):
        return f"{points:.2f} points"
    if pools >= _LEAST_SHOWN:
        return f"{pools:.2f} Pools"
    return "<0.01 points" if points > 100 * TIE else "<0.01 Pools" if pools > 1e-9 else "nothing"


def show_hint(hint: Hint, *, every_swap: bool = False, deck_in_doubt: bool = False) -> None:
    """Print the advice, its chance, and a table of the best few swaps or of every one."""
    say(hint.advice, "bold")
    if hint.status == "open":
        best = hint.swaps[0]
        if best.pools:
            say(
                f"Chance {chance_text(best)} ({basis_text(best, deck_in_doubt)}). "
                f"Expect {best.pools:.1f} more Pools, of {hint.pools_left} left."
            )
        shown = hint.swaps if every_swap else hint.swaps[:_SHORT_LIST]
        rows = [
            (
                *(("pass", "") if swap.swap == PASS else map(str, swap.swap)),
                *(chance_text(swap), f"{swap.pools:.2f}"),
                "best" if swap is best else cost_text(swap, best),
            )
            for swap in shown
        ]
        out.print()
        print_table(("Give up", "Take", "Chance", "Pools", "Costs"), rows, 2)
        if len(shown) < len(hint.swaps):
            say(f"and {len(hint.swaps) - len(shown)} more (--all lists them)", "dim")
    if hint.assumption:
        say(hint.assumption)


def show_odds(odds: Odds) -> None:
    """Print a row for each target. Any other game's odds have the standard one's beside them."""
    changed = any(row.standard for row in odds.rows)
    rows = [
        (
            f"{row.target.value} {row.target.label}",
            chance_text(row),
            f"{row.pools:.2f}",
            *((chance_text(row.standard), f"{row.standard.pools:.2f}") if row.standard else ()),
            basis_text(row),
        )
        for row in odds.rows
    ]
    standard = "Standard deck" if odds.rules == WRITTEN else "Standard game"
    beside = (standard, "Pools") if changed else ()
    print_table(("Target", "Chance", "Pools", *beside, "Basis"), rows, 1)
    for row in odds.rows:
        if row.reason:
            say(f"{row.target.label} is impossible: {row.reason}.")
    if odds.assumption:
        say(odds.assumption)


def show_task(task: TaskOdds) -> None:
    """Print a Task's target, cost and chance, and what the player's crystals can buy."""
    if task.target is None:
        say(f"Net difficulty {task.net_difficulty}: it succeeds at once and costs nothing.", "bold")
        return
    price = counted(task.cost, "crystal")
    hand = wanted(Goal(task.target, or_better=task.rules.or_better))
    say(f"Net difficulty {task.net_difficulty}: deal {hand}, at {price} a try.", "bold")
    if task.reason:
        say(f"That is impossible: {task.reason}.")
        return
    play = "" if task.strategy == "optimal" else f" with {task.strategy} play"
    chance = f"Chance {chance_text(task.chance)} a try{play} ({basis_text(task.chance)})."
    if task.expected_crystals is None:
        say(chance)
        return
    say(f"{chance} Expect to spend {task.expected_crystals:.2f} crystals.")
    if task.attempts and task.win_within_budget:
        ends = [1 - (1 - end) ** task.attempts for end in (task.low, task.high)]
        chance = percent(task.win_within_budget, certain=task.low == 1, within=ends)
        tries = counted(task.attempts, "try", "tries")
        say(
            f"With {counted(task.crystals or 0, 'crystal')}: {tries}, and a {chance} chance in all."
        )
    elif task.crystals is not None:
        say(f"With {counted(task.crystals, 'crystal')} you cannot pay for a try.")
