"""The `sheet` strategy."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from stackpool.experiments.sheets.making import deck_rules
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.targets import Target
from stackpool.strategies.simulator import Player, Strategy


@dataclass(frozen=True)
class _Sheet:
    tracks_discards: bool
    standard: bool

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        return deck_rules(STANDARD if self.standard else deck, target, self.tracks_discards).moves


def sheet_strategy(tier: Literal["full", "short"] = "full", standard: bool = False) -> Strategy:
    """Plays the rules that `stackpool sheet` prints for the deck.

    The "short" tier does not track discards. With `standard`, it plays the standard deck's rules
    whatever the deck, while still knowing which cards the deck holds.
    """
    return _Sheet({"full": True, "short": False}[tier], standard)
