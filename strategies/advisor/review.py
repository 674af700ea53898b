"""What was luck and what was error in a game.

The chance moves twice at each Pool: when the cards fall, which is luck, and when the player swaps,
which can only lose some. So the opening chance, plus the luck, less the error, is the result.
"""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from stackpool.solver import progress
from stackpool.solver.cards import Card
from stackpool.solver.chance import Chance
from stackpool.solver.errors import InputError
from stackpool.solver.game import Game
from stackpool.solver.methods import Effort
from stackpool.solver.position import Position, Swap
from stackpool.solver.rules import WRITTEN, Rules
from stackpool.solver.targets import Target
from stackpool.strategies.advisor.answers import Answer, Hint, RankedSwap
from stackpool.strategies.advisor.grading import Grade, advice, judge
from stackpool.strategies.advisor.hints import rests_on
from stackpool.strategies.advisor.odds import target_odds

Outcome = Literal["won", "lost", "unfinished"]


@dataclass(frozen=True)
class Turn(Answer):
    """One Pool of a game: the chance before it, with its best swap, and with the swap made."""

    JSON = (
        *("number", "stack", "pool", "before", "luck"),
        *("best", "reason", "error", "after", "grade"),
    )

    position: Position
    hint: Hint
    before: Chance  # The chance before the Pool was dealt.
    grade: Grade | None  # None while the Pool waits for its swap

    @property
    def number(self) -> int:
        return self.position.pool_number

    @property
    def stack(self) -> tuple[Card, ...]:
        return self.position.stack

    @property
    def pool(self) -> tuple[Card, ...]:
        return self.position.pool

    @property
    def best(self) -> RankedSwap:
        return self.hint.swaps[0]

    @property
    def reason(self) -> str:
        return self.hint.reason

    @property
    def after(self) -> Chance:
        return (self.grade.played if self.grade else self.best).bare()

    @property
    def luck(self) -> float:
        return self.best.win - self.before.win

    @property
    def error(self) -> float:
        return self.best.win - self.after.win


@dataclass(frozen=True)
class Review(Answer):
    """A whole game, as its opening chance and its turns. docs/play.md explains each figure."""

    JSON = (
        *("schema", "target", "outcome", "start", "luck", "error", "result"),
        *("outdated", "deck_in_doubt", "rules", "assumption", "turns", "closing_luck"),
    )
    OPTIONAL = ("rules", "assumption")

    target: Target
    outcome: Outcome
    start: Chance
    turns: tuple[Turn, ...]
    result: Chance  # 1 or 0, or the chance that an unfinished game stands at
    outdated: bool  # Whether the deck was corrected after that chance was worked out.
    deck_in_doubt: bool  # Whether the chances rest on a deck that proved wrong, or may yet.
    rules: Rules = WRITTEN  # The rules as they stood at the end.
    assumption: str | None = None  # Under house rules, it says whose play the estimates rest on.

    @property
    def last_chance(self) -> Chance:
        return self.turns[-1].after if self.turns else self.start

    @property
    def closing_luck(self) -> float:
        """What no Pool brought: the opening Stack, or a corrected deck, settled the game."""
        return self.result.win - self.last_chance.win

    @property
    def luck(self) -> float:
        return sum(turn.luck for turn in self.turns) + self.closing_luck

    @property
    def error(self) -> float:
        return sum((turn.error for turn in self.turns), 0.0)

    @property
    def grades(self) -> list[Grade]:
        return [turn.grade for turn in self.turns if turn.grade]


def outcome(game: Game, effort: Effort = "normal") -> Outcome:
    """A game is lost once its Pools run out, or no swap leaves any chance."""
    if game.over:
        return "won" if game.won else "lost"
    hopeless = game.choosing and advice(game.position, effort).status == "lost"
    return "lost" if hopeless else "unfinished"


def review_game(game: Game, effort: Effort = "normal") -> Review:
    """The review of a game so far. Each swap is judged on the deck as the player knew it then."""
    moments = game.moments
    choices: list[tuple[Game, Swap | None]] = [
        (earlier, moment.step)
        for earlier, moment in pairwise(moments)
        if isinstance(moment.step, Swap)
    ]
    if game.choosing:
        choices.append((game, None))
    # House rules that the player gave after the Stack, but before any choice, held from the start.
    opening, rules = game.opening.deck, (choices[0][0] if choices else game).deck.rules
    opening = replace(opening, ace_low=opening.ace_low or rules.wraparound, rules=rules)
    ending = Chance.exact(float(not game.won), 0.0)
    turns: list[Turn] = []
    with progress.working("Reviewing", len(choices) + 1) as advance:
        if not moments[0].pools_dealt:
            start = target_odds(opening, game.target).bare()
        elif choices:
            # The game was joined midway, so the luck before its first Pool is not on record.
            start = advice(choices[0][0].position, effort).swaps[0].bare()
        elif game.over:
            start = ending
        else:
            raise InputError("out-of-turn", "game", "There is nothing to review before a Pool.")
        advance(1)
        for moment, swap in choices:
            position, before = moment.position, turns[-1].after if turns else start
            hint = advice(position, effort)
            turns.append(Turn(position, hint, before, swap and judge(position, hint, swap)))
            advance(1)
    result = ending if game.over else turns[-1].after if turns else start
    decks = [opening, *(moment.deck for moment, _ in choices)]
    outdated = not game.over and decks[-1] != game.deck
    in_doubt = game.deck_in_doubt or any(deck != game.deck for deck in decks)
    ended = outcome(game, effort)
    notes = [rests_on(turn.position.deck, turn.hint.swaps) for turn in turns]
    note = next(filter(None, (rests_on(opening, [start]), *notes)), None)
    return Review(
        game.target, ended, start, tuple(turns), result, outdated, in_doubt, game.deck.rules, note
    )
