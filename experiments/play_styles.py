"""How well someone plays, as a GM names it, and the chances that follow.

The deck designer and the event planner both ask for the chance of some kind of player, such as
"optimal", "careless" or "memory k=10". A `PlayStyle` answers that for any deck.

It also names a *stand-in*: a strategy that plays nearly the same way, and is quick enough to try on
thousands of decks. `counting` stands in for `optimal`, `learned` and `skills` with solving, and the
standard deck's sheet for a sheet written for each deck. Any other strategy is its own stand-in.
"""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from stackpool.experiments.intervals import proportion
from stackpool.experiments.names import BUILT_IN, make_strategy
from stackpool.experiments.runner.config import Inputs, digest
from stackpool.solver.chance import Chance
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.errors import InputError, quote
from stackpool.solver.knowledge import Knowledge
from stackpool.solver.reach import why_impossible
from stackpool.solver.targets import Target
from stackpool.strategies.advisor.odds import target_odds
from stackpool.strategies.counting import Counting
from stackpool.strategies.estimates.openings import estimate_opening
from stackpool.strategies.methods import solved_opening
from stackpool.strategies.misinformed import Unaware
from stackpool.strategies.simulator import Strategy, play_out
from stackpool.strategies.unknown_cards import opening_with_unknown_cards

# The games that measure a named strategy's chance. It is a judgement, and gives a 95% interval of
# at most 0.31 points to either side.
GAMES = 100_000
# The strategy that "careless" names. It chases the nearest plan, and ignores the discards, the
# cards that it leaves in the Pool, and any second plan.
CARELESS = "closest"

_NAME = re.compile(r"\s*([^\s(]+)\s*\(?(.*?)\)?\s*")
# How many games of `counting` one game of a user's own strategy is taken to cost. It is a
# judgement.
_PYTHON_SLOWNESS = 40
# However slow a strategy is, its games are not cut below this. It is a judgement.
_FEWEST_GAMES = 5_000


@dataclass(frozen=True)
class PlayStyle:
    """A strategy, or optimal play if that is None, and the quick player that stands in for it."""

    name: str
    strategy: Strategy | None = field(compare=False)
    stand_in: Strategy = field(compare=False)
    stand_in_name: str
    slowness: int = 1  # The work of one of the stand-in's games, in games of `counting`.
    told: bool = True  # Whether the player knows how the deck was changed.
    sources: str = ""  # A digest of any code and files of the user's that it plays by.

    @property
    def quick(self) -> bool:
        """Whether this is a built-in strategy that is its own stand-in."""
        return self.strategy is self.stand_in and self.slowness == 1

    def untold(self, known: Deck = STANDARD) -> "PlayStyle":
        """Return the style of the same player if they take every deck for `known`.

        The stand-in does the playing, since each card slipped in would give the solver a new deck
        to solve.
        """
        unaware = Unaware(self.stand_in, Knowledge.of(known))
        return replace(
            self, name=self.stand_in_name, strategy=unaware, stand_in=unaware, told=False
        )

    def games(self, wanted: int) -> int:
        """Return the games to play in place of `wanted`. A slow strategy plays fewer."""
        return max(wanted // self.slowness, min(wanted, _FEWEST_GAMES))

    def chance(self, deck: Deck, target: Target, games: int, seed: int) -> Chance:
        """Return the chance from a fresh shuffle.

        A named strategy plays `games` games from `seed`. The best play is solved if it can be, and
        is otherwise estimated with an effort in proportion to `games`.
        """
        if why_impossible(deck, target):
            return Chance.exact(1, float(deck.pools))
        if deck.unknown:
            on_completion = partial(self.chance, target=target, games=games, seed=seed)
            return opening_with_unknown_cards(deck, target, on_completion)
        if self.strategy:
            won, pools = play_out(self.strategy, deck, target, games, seed)
            return Chance(*proportion(int(won.sum()), games), "estimated", float(pools.mean()))
        return solved_opening(deck, target) or estimate_opening(deck, target, games / GAMES, seed)

    def opening(self, deck: Deck, target: Target, games: int = GAMES) -> Chance:
        """Return the chance to report. For optimal play it is just what `odds` prints."""
        if self.strategy:
            return self.chance(deck, target, self.games(games), seed=0)
        return target_odds(deck, target).bare()


OPTIMAL = PlayStyle("optimal", None, Counting(), "counting")


def parse_style(text: str, inputs: Inputs | None = None) -> PlayStyle:
    """Read a strategy's name with any parameters, such as "closest" or "memory k=10"."""
    match = _NAME.fullmatch(text)
    name, words = (match[1], re.sub(r"\s*=\s*", "=", match[2])) if match else ("", "")
    parameters: dict[str, Any] = {}
    for word in words.replace(",", " ").split():
        key, sign, parameters[key] = word.partition("=")
        if not sign:
            message = f"Write a strategy's parameters as name=value, not {quote(word)}."
            raise InputError("bad-parameter", "strategy", message)
        with suppress(ValueError):
            parameters[key] = json.loads(parameters[key])
    return make_style(name, parameters, inputs)


def _style_name(name: str, parameters: dict[str, Any]) -> str:
    """Return a strategy as `parse_style` reads it, such as "memory k=10"."""
    words = [
        f"{key}={value if isinstance(value, str) else json.dumps(value, default=str)}"
        for key, value in parameters.items()
    ]
    return " ".join([name, *words])


def make_style(name: str, parameters: dict[str, Any], inputs: Inputs | None = None) -> PlayStyle:
    """Return the style for a strategy, with its stand-in. A user's files are found by `inputs`."""
    name = name if ":" in name else name.lower()
    label = stand_in_name = _style_name(name, parameters)
    if label == "optimal":
        return OPTIMAL
    name = CARELESS if name == "careless" else name
    own = Inputs(inputs.folder) if inputs else Inputs()
    strategy = stand_in = make_strategy(name, parameters, own)
    if name in ("optimal", "learned") or (name == "skills" and parameters.get("solving")):
        slip = {key: value for key, value in parameters.items() if key == "slip"}
        stand_in, stand_in_name = make_strategy("counting", slip), _style_name("counting", slip)
    elif name == "sheet" and not parameters.get("standard"):
        # Writing a sheet for each deck tried would take far longer than playing it.
        stand_in = make_strategy(name, parameters | {"standard": True})
    slowness = 1 if name in BUILT_IN else _PYTHON_SLOWNESS
    sources = digest(repr(own.digests).encode())
    return PlayStyle(label, strategy, stand_in, stand_in_name, slowness, sources=sources)
