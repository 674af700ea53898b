"""Practice: the companion deals, the player chooses, and the choice is graded.

A drill is practice on single positions, taken from the player's own past mistakes.
"""

from collections import deque
from contextlib import suppress

from stackpool.cli.companion.session import QUIT, Session, ask, step_name
from stackpool.cli.companion.views import show_cards, show_grade
from stackpool.cli.display import show_deck
from stackpool.solver.cards import spell
from stackpool.solver.deck import Deck
from stackpool.solver.errors import InputError
from stackpool.solver.position import Position, Swap, read_swap
from stackpool.solver.wording import counted
from stackpool.strategies.advisor.grading import grade_swap, judge
from stackpool.strategies.advisor.history import FaultySwap
from stackpool.terminal import complain, say

_HOW = "Type the card to give up and the card to take, as in 9c 3h."


def _swap_prompt(deck: Deck) -> str:
    return "Swap or pass" if deck.rules.may_pass else "Swap"


class Practice(Session):
    instructions = _HOW

    def greet(self) -> None:
        super().greet()
        if self.game.seed is not None:
            say(f"--seed {self.game.seed} deals these cards again.", "dim")

    def show(self) -> None:
        game = self.game
        print()
        if game.pool:
            say(f"Pool {game.pools_dealt + 1} of {game.deck.pools}", "bold")
        show_cards(game)
        if self.finished:
            self.quit()
            if game.pool:
                say(self.hint.advice)

    def prompt(self) -> str:
        return _swap_prompt(self.game.deck)

    def answer(self, line: str) -> None:
        position, hint = self.game.position, self.hint
        swap = read_swap(line, position)
        swapped = self.game.swapped(swap)
        self.advance(swapped.dealt_on(), step_name(swapped))
        show_grade(grade_swap(position, swap, self.effort), hint)
        self.note_estimates(hint)
        self.show()


def _ask_swap(position: Position) -> Swap | None:
    while (line := ask(_swap_prompt(position.deck))).lower() != "skip":
        if line.lower() in QUIT:
            raise EOFError
        try:
            return read_swap(line, position)
        except InputError as error:
            complain(error)
    return None


def _pose(position: Position) -> None:
    say(f"\n{position.target.label}, Pool {position.pool_number} of {position.deck.pools}", "bold")
    show_deck(position.deck)
    unnamed = f" and {position.forgotten} forgotten" if position.forgotten else ""
    say(f"Gone   {spell(sorted(position.discards)) or 'none'}{unnamed}")
    show_cards(position)


def drill(mistakes: list[FaultySwap]) -> None:
    """Pose each position that the player got wrong. One that they miss again comes back."""
    waiting = deque({mistake.turn.position: mistake.turn for mistake in mistakes}.values())
    say(f"{counted(len(waiting), 'position')} that you got wrong, the costliest first.", "bold")
    say(f"{_HOW} You can also type skip or quit.", "dim")
    first_tries: dict[Position, bool] = {}
    with suppress(EOFError):
        while waiting:
            turn = waiting.popleft()
            _pose(turn.position)
            if swap := _ask_swap(turn.position):
                show_grade(grade := judge(turn.position, turn.hint, swap), turn.hint)
                first_tries.setdefault(turn.position, not grade.faulted)
                if grade.faulted:
                    waiting.append(turn)
    say(f"\nRight at the first try: {sum(first_tries.values())} of {len(first_tries)}.", "bold")
