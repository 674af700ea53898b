"""Answers as a person reads them in a terminal."""

from stackpool.solver.batch import TIE
from stackpool.solver.chance import Chance
from stackpool.solver.deck import Deck
from stackpool.solver.deck_words import describe
from stackpool.solver.wording import counted, percent, percent_range
from stackpool.strategies.advisor.answers import Hint, Odds, RankedSwap, TaskOdds
from stackpool.terminal import out, print_table, say

_SHORT_LIST = 6


def show_deck(deck: Deck) -> None:
    """Name the deck that was read, so that a slip in it is seen. The default needs no naming."""
    if not deck.is_standard:
        say(f"Deck: {describe(deck)}.")


def chance_text(chance: Chance) -> str:
    return percent(chance.win, certain=chance.basis == "exact", within=(chance.low, chance.high))


def basis_text(chance: Chance, deck_in_doubt: bool = False) -> str:
    if deck_in_doubt:
        estimate = "" if chance.basis == "exact" else f"{basis_text(chance)}, "
        return f"{estimate}if the deck has no other changes"
    if chance.basis == "exact":
        return "exact"
    if chance.low > 0.9999:
        return f"{chance.basis}, above 99.99%"
    return f"{chance.basis}, {percent_range(chance.low, chance.high)}"


def cost_text(swap: RankedSwap, best: RankedSwap) -> str:
    """What a swap gives up: points of chance, or Pools where the chance hardly differs."""
    points, pools = 100 * (best.win - swap.win), swap.pools - best.pools
    # An estimate that is all but certain differs from a win only by its own doubt.
    if points >= (0.005 if swap.basis == "exact" else 0.02):
        return f"{points:.2f} points"
    if pools >= 0.005:
        return f"{pools:.2f} Pools"
    return "<0.01 points" if points > 100 * TIE else "<0.01 Pools" if pools > 1e-9 else "nothing"


def show_hint(hint: Hint, *, every_swap: bool = False, deck_in_doubt: bool = False) -> None:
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
                *(str(swap.discard), str(swap.take), chance_text(swap), f"{swap.pools:.2f}"),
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
    beside = ("Standard deck", "Pools") if changed else ()
    print_table(("Target", "Chance", "Pools", *beside, "Basis"), rows, 1)
    for row in odds.rows:
        if row.reason:
            say(f"{row.target.label} is impossible: {row.reason}.")
    if odds.assumption:
        say(odds.assumption)


def show_task(task: TaskOdds) -> None:
    if task.target is None:
        say(f"Net difficulty {task.net_difficulty}: it succeeds at once and costs nothing.", "bold")
        return
    price = counted(task.cost, "crystal")
    say(
        f"Net difficulty {task.net_difficulty}: deal {task.target.phrase}, at {price} a try.",
        "bold",
    )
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
