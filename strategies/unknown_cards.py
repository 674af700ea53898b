"""Chances on a deck that holds cards which the player has yet to see.

A count of 57 shows that five cards were slipped in, but not which. Each is taken to be any of the
52 standard cards. A *completion* is one guess at all of them, and makes an ordinary deck.

Answering the question for every completion would take too long. So the learned player forecasts it
for a sample of completions, and only three get a full answer: the worst, a typical one and the
best. Those answers show how far the forecasts are out, and correct them. The chance is the mean
over the sample, and the interval runs from its worst completion to its best.

Each completion is played as if the player were told it. A real player learns of a card only on
seeing it, and so does a little worse.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from stackpool.solver.batch import Batch, CardArray, CountArray, Floats, count_unseen
from stackpool.solver.cards import JOKER, KINDS
from stackpool.solver.chance import Chance
from stackpool.solver.deck import Deck
from stackpool.solver.machine import on_all_cores
from stackpool.solver.reach import why_impossible, within_reach
from stackpool.solver.rules import STACK_SIZE
from stackpool.solver.targets import Target
from stackpool.strategies.learned import shipped_forecaster
from stackpool.strategies.simulator import shuffles

# Completions in the sample. The true one lies between the worst and the best of n others with a
# chance of (n - 1) / (n + 1), which is 99% here. That leaves room for forecasts that rank
# them wrongly.
_COMPLETIONS = 200
# Opening Stacks forecast for each completion. On a deck of 53, the royal flush's mean over all
# completions is 60.80%. With 16, 128 and 512 of them this gave 62.74%, 61.58% and 60.97%.
_OPENINGS = 512
# Added at each end of the interval, as a share of its width. It is a judgement, and allows for a
# player who is not told the cards.
_MARGIN = 0.05
# The least doubt in a chance: some completion outside the sample may always matter.
_LEAST_DOUBT = 1e-6


def moves_with_unknown_cards(batch: Batch, answer: Callable[[Batch], list[Chance]]) -> list[Chance]:
    """The chance after each move of a batch of one row. `answer` gives those on a completion."""
    deck, unseen = batch.deck, batch.unseen[0]
    # A card that has been dealt is likelier to have had a second copy, by Bayes' rule.
    weights = (np.array(deck.counts) + 1) / (unseen + 1.0)
    cards = _draw(deck, weights)
    sample = replace(
        batch.rows(np.zeros(len(cards), np.int64)),
        deck=deck.identifying(cards[0].tolist()),
        unseen=unseen + _counts(cards),
    )
    forecasts = 1 - shipped_forecaster(batch.goal).values(sample, every=True).fail

    def answer_for(row: int) -> list[Chance]:
        return answer(
            replace(sample.rows(slice(row, row + 1)), deck=deck.identifying(cards[row].tolist()))
        )

    chances = _corrected(forecasts, answer_for)
    ahead = unseen.tolist(), batch.pools_left, deck
    for move, stack in enumerate(batch.stacks_after()[0].tolist()):
        if within_reach(batch.goal, stack, unseen.tolist(), 0):
            chances[move] = Chance.exact(0, 0.0)
        elif not within_reach(batch.goal, stack, *ahead):
            chances[move] = Chance.exact(1, float(batch.pools_left))
    return chances


def opening_with_unknown_cards(
    deck: Deck, target: Target, answer: Callable[[Deck], Chance]
) -> Chance:
    """The chance from a fresh shuffle. `answer` gives that on a completion."""
    completions = [deck.identifying(cards) for cards in _draw(deck, np.ones(KINDS)).tolist()]
    stacks, unseen = [], []
    for completion in completions:
        # The unknown cards come last in the list, so the same draws give much the same Stacks.
        listed = [
            *deck.cards,
            *np.repeat(range(KINDS), np.subtract(completion.counts, deck.counts)),
        ]
        stacks.append(shuffles(listed, _OPENINGS, np.random.default_rng(0))[:, :STACK_SIZE])
        unseen.append(count_unseen(completion, stacks[-1]))
    opened = Batch.opening(completions[0], target, np.vstack(stacks), np.vstack(unseen))
    fails = shipped_forecaster(opened.goal).values(opened, every=True).fail[:, 0]
    forecasts = 1 - fails.reshape(len(completions), -1).mean(axis=1, keepdims=True)

    def answer_for(row: int) -> list[Chance]:
        if why_impossible(completions[row], target):
            return [Chance.exact(1, float(deck.pools))]
        return [answer(completions[row])]

    return _corrected(forecasts, answer_for)[0]


def _draw(deck: Deck, weights: Floats) -> CardArray:
    """The sample, as completions × unknown cards. `weights` has one entry for each kind of card."""
    shares = weights[:JOKER] / weights[:JOKER].sum()
    drawn = np.random.default_rng(0).choice(JOKER, (_COMPLETIONS, deck.unknown), p=shares)
    return drawn.astype(np.int8)


def _counts(cards: CardArray) -> CountArray:
    """Each row of cards as counts: rows × 53."""
    return np.asarray((cards[:, :, None] == np.arange(KINDS)).sum(axis=1), np.uint8)


def _corrected(forecasts: Floats, answer_for: Callable[[int], list[Chance]]) -> list[Chance]:
    """A chance for each column of `forecasts`, which holds chances of success by completion."""
    means = forecasts.mean(axis=0)
    overall = forecasts.sum(axis=1)
    typical = int(((forecasts - means) ** 2).sum(axis=1).argmin())
    rows = list(dict.fromkeys([typical, int(overall.argmin()), int(overall.argmax())]))
    answers = on_all_cores(answer_for, rows)
    chances = []
    for column, found in enumerate(zip(*answers, strict=True)):
        forecast = forecasts[:, column]
        errors_below = [chance.low - forecast[row] for chance, row in zip(found, rows, strict=True)]
        errors_above = [
            chance.high - forecast[row] for chance, row in zip(found, rows, strict=True)
        ]
        win = found[0].win + means[column] - forecast[typical]
        win = min(max(win, _LEAST_DOUBT / 2), 1 - _LEAST_DOUBT / 2)
        low = min(win, forecast.min() + min(errors_below))
        high = max(win, forecast.max() + max(errors_above))
        if not forecast.any():  # No completion in the sample has a chance, but a rare one may.
            high = max(high, 1 / _COMPLETIONS)
        margin = _MARGIN * (high - low) + _LEAST_DOUBT
        ends = float(max(0.0, low - margin)), float(min(1.0, high + margin))
        chances.append(Chance(float(win), *ends, "estimated", found[0].pools))
    return chances
