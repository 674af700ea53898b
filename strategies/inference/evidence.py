"""How likely each game's swaps are under each habit, for any rate of slips.

The *ratio* of a swap is the chance that a habit makes it, divided by the chance that a random
player does. A slip is a random swap, so with a slip rate s the ratio r becomes (1 − s) × r + s. The
ratio of a whole game is the product of those, which is a polynomial in s:

    the sum over j of  terms[j] × s^j × (1 − s)^(n − j)

Here `terms[j]` gathers the ways in which just j of the n swaps were slips. So the habits are asked
about each position once, and after that any slip rate costs only a dot product. A shorter game is
padded with swaps of ratio 1, which change nothing, so that all games have the same n.

`commit` and `switch` follow a plan that an observer cannot see. For them a game is a hidden Markov
model, and the forward algorithm carries one polynomial for each plan that the player may hold.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import Batch, Flags, Floats, Ints, tied_for_best
from stackpool.solver.progress import Advance
from stackpool.strategies.commit import Commit, Switch
from stackpool.strategies.counting import Counting
from stackpool.strategies.instinct import Instinct
from stackpool.strategies.methods import Appraisal, appraise
from stackpool.strategies.skills import closest, memory

# The habits that are compared. Where two score just the same, the earlier one is listed first.
HABITS = ("random", "instinct", "closest", "commit", "switch", "counting", "memory", "optimal")


@dataclass(frozen=True)
class Evidence:
    """All that the fitting needs to know about one player's games."""

    # By habit: versions × games × (n + 1), the terms of each game's polynomial. `memory` has a
    # version for each k from 0 to the most discards that any position had. The others have one.
    terms: dict[str, Floats]
    swaps: Ints  # For each game, its number of swaps.
    by_chance: Floats  # For each game, the log of the chance that a random player makes its swaps.
    discards: Ints  # For each game, the most discards that the player could have recalled.
    # For each game, the discards that it would have at its last Pool but one. At the last Pool only
    # a win matters, so no memory of more than these could show.
    useful_discards: Ints
    estimated: Ints  # For each game, the swaps at which the best move was only an estimate.

    def __len__(self) -> int:
        return len(self.swaps)

    def part(self, games: slice) -> "Evidence":
        """The evidence of some of the games, as if the others had not been recorded."""
        terms = {habit: each[:, games] for habit, each in self.terms.items()}
        terms["memory"] = terms["memory"][: self.discards[games].max() + 1]
        return Evidence(
            terms,
            self.swaps[games],
            self.by_chance[games],
            self.discards[games],
            self.useful_discards[games],
            self.estimated[games],
        )


class _Played(NamedTuple):
    """A batch of positions, with the swap that was made in each."""

    batch: Batch
    moves: Flags  # Rows × moves: those that make that swap. Duplicate cards give more than one.

    @classmethod
    def of(cls, batch: Batch, moves: Ints) -> "_Played":
        # Each move is labelled by its two cards, which are below 64. The pass keeps the label -1.
        pairs = 64 * batch.stacks.astype(np.int64)[:, :, None] + batch.pools[:, None, :]
        labels = np.full((len(batch), batch.moves), -1)
        labels[:, : pairs[0].size] = pairs.reshape(len(batch), -1)
        return cls(batch, labels == labels[np.arange(len(batch)), moves, None])

    def ratios(self, favourites: Flags) -> Floats:
        """Return the swap's ratio, for a player who makes each favourite move with equal chance.

        `favourites` is rows × moves, or rows × plans × moves. The result lacks the last axis.
        """
        moves = self.moves if favourites.ndim == 2 else self.moves[:, None]
        chance = (favourites & moves).sum(axis=-1) / favourites.sum(axis=-1)
        return np.asarray(chance / moves.mean(axis=-1))


def _best_moves(appraisal: Appraisal, counting: Flags) -> Flags:
    """Return rows × moves: whether a move is as good as any, in chance and then in Pools.

    The `optimal` player settles such ties by card order, which no person should be held to. Some
    positions cannot be valued in bulk, such as those on a deck with unknown cards. There the best
    guess is `counting`, the favourite moves of that habit.
    """
    fail, pools, _ = appraisal
    return np.where(np.isnan(fail).any(axis=1, keepdims=True), counting, tied_for_best(fail, pools))


def _plain_ratios(played: _Played, appraisal: Appraisal, longest: int) -> dict[str, Floats]:
    """Return versions × rows of ratios, for each habit that hides nothing from an observer."""
    batch, discards = played.batch, played.batch.discards.shape[1]
    counting = Counting().favourites(batch)
    recalling = [played.ratios(memory(k).favourites(batch)) for k in range(discards + 1)]
    return {
        "random": np.ones((1, len(batch))),
        "instinct": played.ratios(Instinct().favourites(batch))[None],
        "closest": played.ratios(closest().favourites(batch))[None],
        "counting": played.ratios(counting)[None],
        # A longer memory than there are discards makes no difference.
        "memory": np.array(recalling + recalling[-1:] * (longest - discards)),
        "optimal": played.ratios(_best_moves(appraisal, counting))[None],
    }


def _with_swap(terms: Floats, ratios: Floats | float) -> Floats:
    """Return the polynomials after one more swap: either the habit made it, or it was a slip.

    The terms lie along the last axis, whose last entry must still be unused.
    """
    after: Floats = terms * np.asarray(ratios)[..., None]
    after[..., 1:] += terms[..., :-1]
    return after


def _hidden_plan_terms(habit: Commit, decisions: Sequence[_Played], fresh: Floats) -> Floats:
    """Return each game's terms by the forward algorithm. `fresh` has those of no swap at all."""
    terms = fresh.copy()
    by_plan: dict[int, Floats] = {}  # By game: plans × terms, where the last plan is to have none.
    for played in decisions:
        keeps, picks, favourites = habit.by_plan(played.batch)
        held = np.zeros((*keeps.shape, terms.shape[1]))
        for row, game in enumerate(played.batch.games.tolist()):
            if len(by_plan.get(game, ())) == keeps.shape[1]:
                held[row] = by_plan[game]
            else:  # The game has just begun, or a new ruling has changed which plans there are.
                held[row, -1] = terms[game]
        leaving = (held * ~keeps[..., None]).sum(axis=1, keepdims=True)
        held = held * keeps[..., None] + leaving * picks[..., None]
        held = _with_swap(held, played.ratios(favourites))
        by_plan.update(zip(played.batch.games.tolist(), held, strict=True))
        terms[played.batch.games] = held.sum(axis=1)
    return terms


def weigh(
    batches: Iterable[tuple[Batch, Ints]], games: int, advance: Advance = lambda _: None
) -> Evidence:
    """Return the evidence in `games` games, from batches of positions and the move made in each.

    `Batch.games` numbers the games from 0, and each game's positions must come in order.
    """
    decisions = [_Played.of(batch, moves) for batch, moves in batches]
    swaps, discards, useful_discards, estimated = np.zeros((4, games), np.int64)
    by_chance = np.zeros(games)
    for batch, moves in decisions:
        swaps[batch.games] += 1
        discards[batch.games] = batch.discards.shape[1]
        useful_discards[batch.games] = sum(batch.deck.pool_sizes[:-2])
        by_chance[batch.games] += np.log(moves.mean(axis=1))
    fresh = np.zeros((games, swaps.max() + 1))
    fresh[:, 0] = 1
    terms = {
        "commit": _hidden_plan_terms(Commit(), decisions, fresh)[None],
        "switch": _hidden_plan_terms(Switch(), decisions, fresh)[None],
    }
    for played in decisions:
        appraisal = appraise(played.batch, guess=True)
        estimated[played.batch.games] += ~appraisal.solved
        for habit, ratios in _plain_ratios(played, appraisal, discards.max()).items():
            if habit not in terms:
                terms[habit] = np.tile(fresh, (len(ratios), 1, 1))
            rows = played.batch.games
            terms[habit][:, rows] = _with_swap(terms[habit][:, rows], ratios)
        advance(len(played.batch))
    for made in range(swaps.max()):
        for each in terms.values():
            each[:, swaps <= made] = _with_swap(each[:, swaps <= made], 1.0)
    in_order = {habit: terms[habit] for habit in HABITS}
    return Evidence(in_order, swaps, by_chance, discards, useful_discards, estimated)
