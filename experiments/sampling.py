"""Random decks, and positions as they come up in play, for measuring hints on."""

from dataclasses import replace

import numpy as np

from stackpool.solver.batch import Batch, Ints
from stackpool.solver.cards import JOKER, KINDS, RANKS, SUITS, tally
from stackpool.solver.deck import STANDARD, Deck, Jokers
from stackpool.solver.rules import LARGEST_POOL, POOL_SIZE
from stackpool.solver.targets import Target
from stackpool.strategies.careless import Slipping
from stackpool.strategies.counting import Counting
from stackpool.strategies.simulator import deals, play

DECK_KINDS = (
    "jokers",
    "duplicates",
    "nearly one suit",
    "short",
    "doubled",
    "long",
    "forgotten discards",
    "partly known",
)
# Each kind of variant changes this rule, and then each other rule with a chance of _OTHER_RULES.
VARIANT_KINDS = (
    "small Pools",
    "large Pools",
    "most Pools",
    "passing",
    "short last Pool",
    "or better",
    "wraparound",
)
_OTHER_RULES = 0.15  # The chance that a variant has each further house rule. It is a judgement.


def odd_deck(kind: str, rng: np.random.Generator) -> Deck:
    """A random deck of one of `DECK_KINDS` or `VARIANT_KINDS`, under random rulings.

    The numbers here were chosen to give a wide spread of decks, and nothing is tuned to them.
    """
    if kind in VARIANT_KINDS:
        return _variant(kind, rng)
    counts = np.array(STANDARD.counts)
    grid = counts[:JOKER].reshape(len(RANKS), len(SUITS))  # Changing this changes `counts`.
    low, missing = rng.integers(8), 0
    if kind == "jokers":
        counts[JOKER] = rng.integers(1, 4)
    elif kind == "duplicates":
        np.add.at(counts, rng.integers(JOKER, size=rng.integers(1, 7)), 1)
    elif kind == "nearly one suit":
        grid[:] = rng.binomial(grid, rng.uniform(0.03, 0.15))
        grid[:, rng.integers(len(SUITS))] = 2
    elif kind == "short":
        grid[:] = 0
        grid[low : low + 7] = rng.binomial(4, 0.29, grid[low : low + 7].shape)
        counts[JOKER] = rng.integers(2)
    elif kind == "doubled":
        grid[:] = 0
        grid[low : low + 6, : rng.integers(3, 5)] = 2
    elif kind == "long":  # The cards added are blank jokers, so that the tables stay small.
        counts[JOKER] = rng.integers(15, 60)
    elif kind == "forgotten discards":  # Cards missing at random are the same thing.
        missing = POOL_SIZE * int(rng.integers(1, 5))
        np.add.at(counts, rng.integers(KINDS, size=rng.integers(3)), 1)
    counts[:JOKER] = rng.binomial(counts[:JOKER], 1 - 0.08 * rng.random())
    jokers: Jokers = "wild" if rng.random() < 0.75 and kind != "long" else "blank"
    deck = Deck(tuple(counts.tolist()), jokers, bool(rng.random() < 0.8), missing)
    return _partly_known(deck, rng) if kind == "partly known" else deck


def _variant(kind: str, rng: np.random.Generator) -> Deck:
    """A random deck under house rules of one of `VARIANT_KINDS`. A third are the standard deck."""
    deck = STANDARD
    if rng.random() < 2 / 3:
        deck = odd_deck(str(rng.choice(["jokers", "duplicates", "short"])), rng)
    choices: dict[str, dict[str, int]] = {
        "small Pools": {"pool_size": int(rng.integers(2, POOL_SIZE))},
        "large Pools": {"pool_size": int(rng.integers(POOL_SIZE + 1, LARGEST_POOL + 1))},
        "most Pools": {"max_pools": int(rng.integers(4, 9))},
        "passing": {"may_pass": True},
        "short last Pool": {"short_last_pool": True},
        "or better": {"or_better": True},
        "wraparound": {"wraparound": True},
    }
    rules: dict[str, int] = {}
    for other, rule in choices.items():
        if other != kind and rng.random() < _OTHER_RULES:
            rules |= rule
    return replace(deck, ace_low=True).under(**rules | choices[kind])


def _partly_known(deck: Deck, rng: np.random.Generator) -> Deck:
    """The deck with up to seven cards pulled in secret, as it is known after a game or two."""
    missing, more_candidates = rng.integers(1, 8), rng.integers(2, 25)
    seen = rng.permutation(deck.cards)[missing + more_candidates :]
    return replace(deck, missing=int(missing), seen=tuple(tally(seen.tolist())))


def counting_batches(
    deck: Deck, target: Target, games: int, rng: np.random.Generator, slip: float = 0
) -> list[Batch]:
    """The positions that `counting` meets in `games` games, as a batch for each Pool.

    `slip` is the share of its swaps that it makes at random.
    """
    strategy = Slipping(Counting(), slip) if slip else Counting()
    player, batches = strategy.start(deck, target, games, rng), []

    def watched(batch: Batch) -> Ints:
        batches.append(batch)
        return player(batch)

    play(watched, deck, target, deals(deck, games, rng))
    return batches
