"""The sheet's advice on which skill to learn first."""

from stackpool.solver.deck import Deck


def learn_first(deck: Deck) -> list[str]:
    return []
