"""The public calls, such as `hint` and `odds`. The commands and the service are built on them.

Each takes input as people give it: cards as text, a target by any of its names, and a deck as
options. It turns those into a `Position` or a `Deck`, or raises `InputError`. The work itself is
done below, mostly in strategies/advisor/, on checked input alone. docs/api.md describes each call.
"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack, overload

from stackpool.solver.assumptions import deck_assumption
from stackpool.solver.cards import Cards
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.deck_options import DeckOptions, make_deck
from stackpool.solver.errors import InputError
from stackpool.solver.game import Game
from stackpool.solver.hand_words import already_won
from stackpool.solver.methods.tablebase import check_tablebase
from stackpool.solver.position import Position, SwapSource, parse_swap
from stackpool.solver.reach import why_impossible
from stackpool.solver.recorded import read_games
from stackpool.solver.rules import RULE_NAMES
from stackpool.solver.spreadsheet import is_spreadsheet
from stackpool.solver.targets import Target, parse_target
from stackpool.solver.wording import sentence
from stackpool.strategies.advisor.answers import Hint, Odds, TaskOdds
from stackpool.strategies.advisor.grading import Grade, game_advice, grade_swap
from stackpool.strategies.advisor.hints import advise, parse_effort
from stackpool.strategies.advisor.history import History, review_games
from stackpool.strategies.advisor.odds import deck_odds, task_odds
from stackpool.strategies.advisor.review import Review, review_game
from stackpool.strategies.methods import look_up_method

if TYPE_CHECKING:
    from stackpool.strategies.inference import Fit

Subject = str | int | Position | Game


def _targets(target: str | int | None) -> tuple[Target, ...]:
    return tuple(Target) if target is None else (parse_target(target),)


def _deck(options: DeckOptions) -> Deck:
    return check_tablebase(make_deck(**options))


def _position(
    target: Subject,
    stack: Cards | None,
    pool: Cards | None,
    discards: Cards,
    forgotten: int,
    options: DeckOptions,
) -> Position | Game:
    if not isinstance(target, Position | Game):
        if stack is None or pool is None:
            field = "stack" if stack is None else "pool"
            message = f"None is not a card: give a {field}, or else a Position or a Game."
            raise InputError("unreadable-card", field, message)
        return Position.parse(_deck(options), target, stack, pool, discards, forgotten)
    given = {"stack": stack, "pool": pool, "discards": discards, "forgotten": forgotten}
    for name, value in (given | options).items():
        is_given = value is not None if name in RULE_NAMES else value or value is False
        if is_given and name != "tablebase":
            message = f"A {type(target).__name__} has its own cards and deck: leave out {name}."
            raise InputError("conflicting-arguments", name, message)
    tablebase = options.get("tablebase")
    if isinstance(target, Game):
        return _with_tablebase(target, tablebase)
    deck = check_tablebase(make_deck(target.deck, tablebase=tablebase))
    return target if deck is target.deck else replace(target, deck=deck)


def _with_tablebase(game: Game, tablebase: str | Path | None) -> Game:
    game = game.with_tablebase(tablebase)
    if tablebase:
        check_tablebase(game.deck)
    return game


def hint(
    target: Subject,
    stack: Cards | None = None,
    pool: Cards | None = None,
    discards: Cards = "",
    forgotten: int = 0,
    effort: str = "normal",
    **options: Unpack[DeckOptions],
) -> Hint:
    """Rank every swap, best first. Give a target with its cards, or a `Position` or a `Game` alone.

    `discards` are the cards discarded so far, and `forgotten` counts further ones that the player
    cannot name. `effort` is "quick", "normal" or "deep". Bad input raises `InputError`.
    """
    asked = _position(target, stack, pool, discards, forgotten, options)
    if isinstance(asked, Game):
        return game_advice(asked, parse_effort(effort))
    return advise(asked, parse_effort(effort))


def grade(
    target: Subject,
    swap: SwapSource,
    *,
    stack: Cards | None = None,
    pool: Cards | None = None,
    discards: Cards = "",
    forgotten: int = 0,
    effort: str = "normal",
    **options: Unpack[DeckOptions],
) -> Grade:
    """What a swap gives up against the best one, and why. The position is given as for `hint`."""
    asked = _position(target, stack, pool, discards, forgotten, options)
    position = asked.position if isinstance(asked, Game) else asked
    if position.won:
        message = sentence(already_won(position.goal, position.stack))
        raise InputError("game-over", "stack", message)
    return grade_swap(position, parse_swap(swap, position), parse_effort(effort))


@overload
def review(game: Game, effort: str = ..., tablebase: str | Path | None = ...) -> Review: ...
@overload
def review(
    game: str | Path, effort: str = ..., tablebase: str | Path | None = ...
) -> Review | History: ...
def review(
    game: Game | str | Path, effort: str = "normal", tablebase: str | Path | None = None
) -> Review | History:
    """The luck and the errors in a game or a saved game; for a folder or a table of games, each
    player's trend and commonest mistakes."""
    if isinstance(game, Game):
        return review_game(_with_tablebase(game, tablebase), parse_effort(effort))
    if Path(game).is_dir() or is_spreadsheet(Path(game)):
        return review_games(read_games(Path(game), tablebase), parse_effort(effort))
    return review_game(_with_tablebase(Game.load(game), tablebase), parse_effort(effort))


def fit(source: str | Path, tablebase: str | Path | None = None) -> "Fit":
    """Which habit best explains each player's swaps, in a table or a folder of saved games."""
    from stackpool.strategies.inference import fit_players  # This loads scipy and numba.

    return fit_players(read_games(Path(source), tablebase))


def odds(target: str | int | None = None, **options: Unpack[DeckOptions]) -> Odds:
    """The chance of one target, or of all eight, from a fresh shuffle under the best play."""
    return deck_odds(_deck(options), _targets(target))


def task(
    task: str | int,
    rank: int,
    crystals: int | None = None,
    *,
    strategy: str = "optimal",
    **options: Unpack[DeckOptions],
) -> TaskOdds:
    """The target, cost and chance of a Task such as "MECHANIC 10", at a rank in its skill.

    `strategy` is how the player plays, such as "closest" or "memory k=10".
    """
    deck = _deck(options)
    if strategy == "optimal":
        return task_odds(deck, task, rank, crystals)
    from stackpool.experiments.play_styles import parse_style

    style = parse_style(strategy)
    # The target and the cost are the same on any deck, and the standard one needs no solving.
    answer = task_odds(STANDARD, task, rank, crystals)
    answer = replace(answer, strategy=style.name, rules=deck.rules)
    if not (target := answer.target):
        return answer
    chance, reason = style.opening(deck, target), why_impossible(deck, target)
    return replace(answer, chance=chance, reason=reason, assumption=deck_assumption(deck))


def prepare(target: str | int | None = None, **options: Unpack[DeckOptions]) -> None:
    """Do a deck's solving and compiling now, for one target or all, so that hints need not wait."""
    chosen = _deck(options)
    # Any cards will do for the unknown ones, since the same code answers for them all.
    chosen = chosen.identifying([0] * chosen.unknown)
    for each in _targets(target) if chosen.pools else ():
        if method := look_up_method(chosen, each):
            method.prepare(chosen, each)
            continue
        # Hints at the first Pool and the last two between them load every kernel.
        game = Game.from_seed(chosen, each, 0)
        while not game.over:
            if game.pools_dealt in (0, chosen.pools - 2, chosen.pools - 1):
                advise(game.position, "quick")
            game = game.play(game.position.swaps[0])
