"""Printing a game, a grade, a review and a history of games in the terminal.

A chance is shown in percent, and a change of chance in percentage points.
"""

import math
from collections import Counter

from stackpool.cli.display import basis_text, chance_text
from stackpool.solver.batch import TIE
from stackpool.solver.cards import CARDS, JOKER, RANKS, SUIT_PLURALS, spell
from stackpool.solver.chance import Chance
from stackpool.solver.game import Game
from stackpool.solver.position import PASS, Position, swap_text
from stackpool.solver.recorded.games import UNNAMED
from stackpool.solver.wording import counted, listed, sentence
from stackpool.strategies.advisor.answers import Hint, RankedSwap
from stackpool.strategies.advisor.grading import NEGLIGIBLE, Grade
from stackpool.strategies.advisor.history import History
from stackpool.strategies.advisor.review import Review, Turn
from stackpool.terminal import out, print_table, say, tell


def show_cards(game: Game | Position) -> None:
    if game.stack:
        say(f"Stack  {spell(game.stack)}")
    if game.pool:
        say(f"Pool   {spell(game.pool)}")


def show_advice(hint: Hint, in_doubt: bool) -> None:
    say(hint.advice, "bold")
    if hint.status == "open" and (best := hint.swaps[0]).pools:
        basis = basis_text(best, in_doubt)
        say(f"Chance {chance_text(best)} ({basis}). Expect {best.pools:.1f} more Pools.")


def show_unseen(game: Game) -> None:
    unseen = Counter(game.deck.cards) - Counter(game.dealt)
    say(f"Discards  {spell(game.discards) or 'none'}")
    rows = [
        (suit, *(str(unseen[card] or ".") for card in CARDS[index:52:4]))
        for index, suit in enumerate(SUIT_PLURALS)
    ]
    print_table((f"{unseen.total()} unseen", *(r.replace("T", "10") for r in RANKS)), rows, 1)
    if jokers := unseen[CARDS[JOKER]]:
        say(f"and {counted(jokers, f'{game.deck.jokers} joker')}")
    if absent := game.deck.missing + game.forgotten:
        say(f"{absent} of these will not be dealt: they are missing, or were discarded.")


def _points(chance: float) -> str:
    return "under 0.01 points" if 100 * chance < 0.005 else f"{100 * chance:.2f} points"


def _range(least: float, most: float) -> str:
    """Rounded outward, so that it still holds the loss."""
    return f"{math.floor(1e4 * least) / 100:.2f} to {math.ceil(1e4 * most) / 100:.2f}"


def _cost(grade: Grade) -> str:
    about = "" if grade.exact else "about "
    if grade.verdict == "slow" or (grade.exact and grade.loss <= TIE):
        pools = f"{about}{grade.delay:.2f}" if grade.delay >= 0.005 else "under 0.01"
        return f"{pools} Pools"
    if grade.exact:
        return _points(grade.loss)
    span = _range(grade.loss_low, grade.loss_high)
    if 100 * grade.loss < 0.005:
        return f"{span} points"
    return f"about {_points(grade.loss)} ({span})"


def _grade_text(grade: Grade, hint: Hint) -> str:
    better = f"{swap_text(grade.best.swap)}: {hint.reason}."
    match grade.verdict:
        case "best":
            return "Best."
        case "advised":
            return "Best, as far as the estimates can tell."
        case "moot":
            return "No swap left any chance."
    lead = "Better to" if grade.bettered else "The advice was to"
    why = f"{sentence(grade.reason)}\n" if grade.reason else ""
    return f"{grade.verdict.capitalize()}: it costs {_cost(grade)}.\n{why}{lead} {better}"


def show_grade(grade: Grade, hint: Hint) -> None:
    say(_grade_text(grade, hint), "yellow" if grade.faulted else "")


def _change(start: Chance, end: Chance) -> int:
    """In hundredths of a point between rounded chances, so that the printed figures add up."""
    return round(1e4 * end.win) - round(1e4 * start.win)


def _mark(*chances: Chance) -> str:
    """The sign that goes before a figure made from these chances: "~" if any is estimated."""
    return "~" if any(chance.basis == "estimated" for chance in chances) else ""


def _chance(chance: Chance) -> str:
    return _mark(chance) + chance_text(chance)


def _moved(start: Chance, end: Chance) -> str:
    change = _change(start, end)
    return f"{_mark(start, end)}{change / 100:+.2f}" if change else "."


def _swap(swap: RankedSwap) -> str:
    return "pass" if swap.swap == PASS else f"{swap.discard}>{swap.take}"


def _row(turn: Turn) -> tuple[str, ...]:
    words = ("", "", "")
    if grade := turn.grade:
        better = _swap(grade.best) if grade.bettered else ""
        words = (_swap(grade.played), grade.verdict, better)
    luck, error = _moved(turn.before, turn.best), _moved(turn.best, turn.after)
    return str(turn.number), *words, _chance(turn.before), luck, error, _chance(turn.after)


def _show_totals(review: Review) -> None:
    error = sum(_change(turn.after, turn.best) for turn in review.turns)
    luck = _change(review.start, review.result) + error
    chances = [chance for turn in review.turns for chance in (turn.best, turn.after)]
    mark = _mark(review.start, *chances)
    say(
        f"Start {_chance(review.start)}, luck {mark}{luck / 100:+.2f}, "
        f"error {_mark(*chances)}{-error / 100:.2f}: result {_chance(review.result)}.",
        "bold",
    )
    if review.outdated:
        say("The deck has been corrected since. The next Pool will take that into account.")
    elif any(turn.position.deck.rules != review.rules for turn in review.turns):
        say("The house rules were corrected in mid-game. Each figure is for those of its time.")
    elif review.deck_in_doubt:
        say("These figures rest on what was known of the deck at the time, not on the real one.")
    if review.outcome == "won" and review.start.low > 1 - NEGLIGIBLE:
        # Where success is all but certain, speed is what tells one game from another.
        expected = f"{_mark(review.start)}{review.start.pools:.2f}"
        say(f"It took {counted(len(review.turns), 'Pool')}; the best play expects {expected}.")
    if slow := [grade for grade in review.grades if grade.verdict == "slow"]:
        about = "" if all(grade.exact for grade in slow) else "about "
        say(f"Slow swaps cost {about}{sum(grade.delay for grade in slow):.2f} Pools.")
    if mark:
        say("~ marks a figure that is not exact.", "dim")
    if review.assumption:
        say(review.assumption, "dim")
    if any(grade.loss >= NEGLIGIBLE and not grade.exact for grade in review.grades):
        least = sum(grade.loss_low for grade in review.grades)
        most = sum(grade.loss_high for grade in review.grades)
        say(f"The estimates put the error at {_range(least, most)} points.", "dim")


def show_review(review: Review) -> None:
    passes = sum(grade.played.swap == PASS for grade in review.grades)
    swaps = counted(len(review.grades) - passes, "swap")
    if passes:
        swaps += f" and {counted(passes, 'pass', 'passes')}"
    say(f"{review.target.label}: {review.outcome} after {swaps}.", "bold")
    rows = [_row(turn) for turn in review.turns]
    if review.closing_luck:
        last, result = review.last_chance, review.result
        cause = "deck" if rows else "deal"
        rows.append((cause, "", "", "", _chance(last), _moved(last, result), ".", _chance(result)))
    if rows:
        out.print()
        print_table(
            ("Pool", "Swap", "Grade", "Better", "Before", "Luck", "Error", "After"), rows, 4
        )
    for turn in review.turns:
        if turn.grade and (turn.grade.faulted or turn.grade.verdict == "unclear"):
            stack, pool = spell(turn.position.stack), spell(turn.position.pool)
            swap = turn.grade.played
            say(f"\nPool {turn.number}: {pool}, with Stack {stack}", "bold")
            passed = swap.swap == PASS
            say("You passed." if passed else f"You gave up {swap.discard} for {swap.take}.")
            show_grade(turn.grade, turn.hint)
    out.print()
    _show_totals(review)


def show_history(history: History) -> None:
    for place, own in enumerate(history.players):
        if place:
            out.print()
        if own.player != UNNAMED or len(own.games) < len(history.games):
            tell(own.player, "bold underline")
        _show_player(own)
    for cause in history.skipped:
        tell(f"Left out: {cause}", "yellow")


def _show_player(history: History) -> None:
    games, won = len(history.games), sum(game.outcome == "won" for game in history.games)
    mark = "" if history.exact else "~"
    say(f"{counted(games, 'game')}, {won} won. {history.verdict}", "bold")
    for rules, count in Counter(game.rules for game in history.games).items():
        if rules.changes:
            say(f"House rules in {counted(count, 'game')}: {listed(rules.words)}.")
    for note in dict.fromkeys(game.assumption for game in history.games if game.assumption):
        say(note, "dim")
    out.print()
    rows = [
        (
            f"{span.first} to {span.last}" if span.last > span.first else str(span.first),
            *(str(span.won), str(span.swaps), str(span.mistakes)),
            *(f"{mark}{100 * span.error:.2f}", f"{mark}{span.delay:.2f}"),
        )
        for span in history.trend
    ]
    print_table(("Games", "Won", "Swaps", "Mistakes", "Points lost a game", "Pools lost"), rows, 1)
    if history.mistakes:
        out.print()
        kinds = [
            (kind.name, str(kind.count), f"{mark}{100 * kind.loss:.2f}", f"{mark}{kind.delay:.2f}")
            for kind in history.mistakes
        ]
        print_table(("Kind of mistake", "Times", "Points lost", "Pools lost"), kinds, 1)
        out.print()
    for kind in history.mistakes[:3]:
        game = f"game {kind.file}" if kind.file.isdigit() else kind.file
        tell(f"{kind.name}: see {game}, Pool {kind.pool}.")
        say(f"  {sentence(kind.reason)}")
    for rules, count in Counter(game.rules for game in history.games).items():
        if rules.changes:
            say(f"House rules in {counted(count, 'game')}: {listed(rules.words)}.")
    for note in dict.fromkeys(filter(None, (game.assumption for game in history.games))):
        say(note, "dim")
