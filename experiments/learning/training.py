"""Training one target's policy by fitted value iteration, with no help from any exact value.

A policy has a network for each number of Pools left. Training goes in *rounds*. Each plays games
with the last round's policy to find Stacks, and then fits the networks from the end of the game
backwards. A Stack's label is the mean, over sampled Pools, of the best swap's cost. That cost comes
from the network for one Pool fewer, which has just been fitted.

Early rounds are small, since they only have to find the Stacks that good play meets.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from stackpool.experiments.learning.exploring import (
    Examples,
    changed_at_random,
    explore,
    lengthened_at_random,
)
from stackpool.experiments.learning.fitting import blank_network, fit
from stackpool.solver import progress
from stackpool.solver.deck import Deck
from stackpool.solver.targets import Target
from stackpool.strategies.learned.features import set_of_each_feature
from stackpool.strategies.learned.lookahead import look_ahead
from stackpool.strategies.learned.network import Network
from stackpool.strategies.learned.policy import Policy

# These are judgements, and the shipped networks were trained with them.
GROWTH = 4  # Each round plays this many times the games of the one before.
_FEWEST_GAMES = 50  # No earlier round is added that would play fewer games than this.
_GAMES_A_DECK = 32  # The games on each randomly changed deck.
_FEWEST_DECKS = 8  # Even a small round spreads its changed games over this many decks.
_LONG_SHARE = 8  # The games of the last round for each game on a long deck.
_EARLY_STEPS = 100  # The most steps of L-BFGS in an early round, or for long decks.


class Round(NamedTuple):
    """The policy after a round, and what it has taken so far."""

    games: int  # The games played in this round and all before it.
    decisions: int  # The decisions simulated for labels, in the same rounds.
    policy: Policy


@dataclass(frozen=True)
class Training:
    """The training of one target. `run` does it all, and `rounds` shows each round's policy."""

    target: Target
    deck: Deck
    seed: int
    games: int  # The games in the last round.
    pools: int  # The Pools sampled for each label.
    steps: int  # The steps of L-BFGS for each network of the last round.
    changed: float  # The share of games that are played on randomly changed decks.
    features: Sequence[str]  # The sets of features that the networks may use.

    @property
    def horizon(self) -> int:
        """The number of networks that the rounds train.

        A swap leaves at most one Pool fewer than the deck has, so two are spare for longer decks.
        """
        return self.deck.pools + 1

    @property
    def sizes(self) -> list[int]:
        """The games in each round."""
        sizes = [self.games]
        while sizes[0] // GROWTH >= _FEWEST_GAMES:
            sizes.insert(0, sizes[0] // GROWTH)
        return sizes

    def decks(self, games: int) -> list[tuple[Deck, int]]:
        """Return the decks of the round of `games` games, each with the games to play on it."""
        rng = np.random.default_rng([self.seed, games])
        changed = round(games * self.changed)
        shares = np.bincount(
            np.arange(changed) % max(_FEWEST_DECKS, changed // _GAMES_A_DECK)
        ).tolist()
        others = [(changed_at_random(self.deck, rng), share) for share in shares]
        return [(self.deck, games - changed), *others]

    def rounds(self) -> Iterator[Round]:
        policy, games, decisions = None, 0, 0
        with progress.working(f"Learning {self.target.phrase}", sum(self.sizes)) as advance:
            advance(0)
            for size in self.sizes:
                rng = np.random.default_rng([self.seed, self.target, size])
                found = [
                    examples
                    for deck, share in self.decks(size)
                    for examples in explore(policy, deck, self.target, share, self.horizon, rng)
                ]
                steps = self.steps if size == self.games else min(self.steps, _EARLY_STEPS)
                networks: list[Network] = []
                for _ in range(self.horizon):
                    networks.append(self._next_network(networks, found, steps, rng))
                    advance(size / self.horizon)
                policy = Policy(self.target, tuple(networks))
                games += size
                decisions += self.pools * sum(len(examples.features) for examples in found)
                yield Round(games, decisions, policy)

    def run(self) -> Policy:
        policy = list(self.rounds())[-1].policy
        return self.lengthen(policy) if self.changed else policy

    def lengthen(self, policy: Policy) -> Policy:
        """Return the policy with more networks, for decks up to three times as long."""
        rng, horizon = np.random.default_rng([self.seed, self.target]), 3 * self.horizon
        # The spare networks have seen too few long decks to build on, so they are trained anew.
        found, networks = [], list(policy.networks[: max(1, self.deck.pools - 1)])
        kept = len(networks)
        for _ in range(self.games // (_LONG_SHARE * _GAMES_A_DECK)):
            deck = lengthened_at_random(self.deck, rng)
            found += explore(policy, deck, self.target, _GAMES_A_DECK, horizon, rng)
        deepest = max((waiting.pools_left for waiting, _ in found), default=0)
        with progress.working(f"Learning {self.target.phrase} on long decks", deepest) as advance:
            while len(networks) < deepest:
                steps = min(self.steps, _EARLY_STEPS)
                networks.append(self._next_network(networks, found, steps, rng))
                advance(deepest / (deepest - kept))
        return Policy(self.target, (*networks, *policy.networks[len(networks) :]))

    def _next_network(
        self, later: list[Network], found: list[Examples], steps: int, rng: np.random.Generator
    ) -> Network:
        """Return the network for one more Pool left than the networks in `later` cover.

        The fit starts from the last of them, which is returned as it is if `found` has no such
        Stack.
        """
        used = np.isin(set_of_each_feature(self.target), self.features)
        chosen = [examples for examples in found if examples.waiting.pools_left == len(later) + 1]
        start = later[-1] if later else blank_network(used, rng)
        if not chosen:
            return start
        policy = Policy(self.target, tuple(later))
        # Rival swaps in one game meet the same Pools, so that luck drops out of their difference.
        values = [
            look_ahead(policy, waiting, self.pools, waiting.games + rng.integers(1 << 62))
            for waiting, _ in chosen
        ]
        features = np.concatenate([examples.features for examples in chosen])
        # More threads would add up in another order, and give other weights.
        with threadpool_limits(1):
            return fit(start, features, used, np.hstack(values), steps, rng)
