"""Optimal play and odds for the Tasks of tabletop games.

>>> import stackpool
>>> print(stackpool.hint("quads", stack="Kh Ks 2h 9c 4d", pool="Kd 4s Qd 8c 8d"))
Give up the 2h, take the Kd: three kings held, one unseen.

This module only gathers the public names, which docs/api.md describes. The calls themselves are in
calls.py. docs/developing.md maps the rest of the package.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from stackpool.solver.cards import Card
from stackpool.solver.chance import Chance
from stackpool.solver.deck import Deck
from stackpool.solver.deck_options import make_deck
from stackpool.solver.deck_words import describe
from stackpool.solver.errors import InputError
from stackpool.solver.game import Game
from stackpool.solver.position import Position, Swap
from stackpool.solver.rules import Rules
from stackpool.solver.targets import Target
from stackpool.strategies.advisor.answers import Hint, Odds, RankedSwap, TargetOdds, TaskOdds

if TYPE_CHECKING:
    from stackpool.calls import fit, grade, hint, odds, prepare, review, task
    from stackpool.cheat_sheet.content import Sheet, sheet
    from stackpool.experiments.designer.design import Design
    from stackpool.experiments.designer.design import design_deck as design
    from stackpool.strategies.advisor.grading import Grade
    from stackpool.strategies.advisor.history import History
    from stackpool.strategies.advisor.review import Review
    from stackpool.strategies.inference import Fit

    __version__: str

__all__ = [
    "Card",
    "Chance",
    "Deck",
    "Design",
    "Fit",
    "Game",
    "Grade",
    "Hint",
    "History",
    "InputError",
    "Odds",
    "Position",
    "RankedSwap",
    "Review",
    "Rules",
    "Sheet",
    "Swap",
    "Target",
    "TargetOdds",
    "TaskOdds",
    "describe",
    "design",
    "fit",
    "grade",
    "hint",
    "make_deck",
    "odds",
    "prepare",
    "review",
    "sheet",
    "task",
]

# The other public names need numpy, which is slow to import, so each is loaded on first use. They
# come from calls.py, unless they are listed here.
_ELSEWHERE = {
    "design": "experiments.designer.design:design_deck",
    "Design": "experiments.designer.design:Design",
    "Fit": "strategies.inference:Fit",
    "sheet": "cheat_sheet.content:sheet",
    "Sheet": "cheat_sheet.content:Sheet",
}


def __getattr__(name: str) -> Any:
    """Load a public name on its first use. Python calls this for any name that is not yet here."""
    if name == "__version__":
        return resolve_name("importlib.metadata:version")("stackpool")
    if name not in __all__:
        raise AttributeError(f"module 'stackpool' has no attribute {name!r}")
    globals()[name] = found = resolve_name(f"stackpool.{_ELSEWHERE.get(name, f'calls:{name}')}")
    return found


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
