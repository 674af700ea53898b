"""The strategy that a config calls `sheet`: a player who follows the printed rules."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from stackpool.experiments.sheets.making import deck_rules
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.errors import InputError
from stackpool.solver.targets import Target
from stackpool.strategies.simulator import Player, Strategy


def _check_rules(deck: Deck) -> None:
    """Refuse a variant for which no sheet can be made, and say what to use instead."""
    try:
        deck.check_rules("a cheat sheet")
    except InputError as error:
        advice = 'To play the standard rules anyway, give "sheet" the parameter standard=true.'
        raise InputError(error.code, error.field, f"{error} {advice}") from None


@dataclass(frozen=True)
class _Sheet:
    tracks_discards: bool
    standard: bool

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        if not self.standard:
            _check_rules(deck)
        return deck_rules(STANDARD if self.standard else deck, target, self.tracks_discards).moves


def sheet_strategy(tier: Literal["full", "short"] = "full", standard: bool = False) -> Strategy:
    """Plays the rules that `stackpool sheet` prints for the deck.

    The "short" tier does not track discards. With `standard`, it plays the standard deck's rules
    whatever the deck, while still knowing which cards the deck holds. Those rules can be followed
    under any house rule, by a player who never passes.
    """
    return _Sheet({"full": True, "short": False}[tier], standard)
