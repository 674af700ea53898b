"""What a target sees of a deck, so that decks which it cannot tell apart are measured once."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import groupby

from stackpool.solver.cards import ACE, JOKER, TEN
from stackpool.solver.deck import Deck
from stackpool.solver.targets import Target

Counts = tuple[int, ...]


def _lines(deck: Deck, target: Target) -> list[Counts]:
    """Each suit's counts along the ranks that the target's windows cover, low to high."""
    aces = deck.counts[4 * ACE : JOKER]
    high = () if target == Target.STRAIGHT_FLUSH else aces  # ten to ace is a royal
    counts = aces * deck.ace_low + deck.counts[: 4 * ACE] + high
    return [counts[suit::4] for suit in range(4)]


def _either_way(line: Sequence[int]) -> Counts:
    return min(tuple(line), tuple(reversed(line)))


def _rulings(deck: Deck) -> Hashable:
    return deck.size, deck.counts[JOKER], deck.jokers, deck.ace_low


def symmetry(deck: Deck, target: Target) -> Hashable:
    """Equal for decks that differ only by renaming suits or, where the target allows it, by
    reading the ranks backwards. Their optimal odds are the same."""
    lines = _lines(deck, target)
    mirrored = lines if target == Target.ROYAL_FLUSH else [line[::-1] for line in lines]
    return _rulings(deck), min(tuple(sorted(lines)), tuple(sorted(mirrored)))


@lru_cache(maxsize=4096)
def shape(deck: Deck, target: Target) -> Hashable:
    """Equal for decks with the same optimal odds, but for the rare Stack that overshoots the
    target by being suited or in sequence."""
    counts = deck.counts
    wilds = counts[JOKER] if deck.jokers == "wild" else 0
    parts: list[Counts]
    match target:
        case Target.STRAIGHT:
            parts = [_either_way(list(map(sum, zip(*_lines(deck, target), strict=True))))]
        case Target.FLUSH:
            parts = [(sum(counts[suit:JOKER:4]),) for suit in range(4)]
        case Target.STRAIGHT_FLUSH:
            lines = _lines(deck, target)
            if not wilds:
                lines = [tuple(run) for ln in lines for held, run in groupby(ln, bool) if held]
            parts = [_either_way(line) for line in lines if len(line) >= 5]
        case Target.ROYAL_FLUSH:
            royals = (tuple(sorted(counts[4 * TEN + suit : JOKER : 4])) for suit in range(4))
            parts = [royal for royal in royals if royal.count(0) <= wilds]
        case _:
            least = (4 if target == Target.FOUR_OF_A_KIND else 2) - wilds
            sizes = (sum(counts[card : card + 4]) for card in range(0, JOKER, 4))
            parts = [(size,) for size in sizes if size >= least]
    return target, _rulings(deck), tuple(sorted(parts))
