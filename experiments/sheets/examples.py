"""The cheat sheet's worked examples: choosing a position, and telling how the rules play it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stackpool.experiments.sheets.measuring import Deals
from stackpool.experiments.sheets.samples import regrets
from stackpool.solver.batch import Batch, CardArray, Ints
from stackpool.solver.cards import JOKER, spell
from stackpool.solver.deck import Deck
from stackpool.strategies.sheet import kernels
from stackpool.strategies.sheet.entries import Example
from stackpool.strategies.sheet.rules import BEST, WORST, RuleList
from stackpool.strategies.sheet.vocabulary import Condition
from stackpool.strategies.simulator import deals, play

_GAMES = 2_000  # The example is the best of the positions in this many games. It is a judgement.


class _Step(NamedTuple):
    """The choice of a card to take, or to give up, in each row."""

    verb: str
    first_rule: int
    conditions: list[Condition]
    cards: CardArray
    counts: kernels.Counts
    alive: Ints  # before the first rule and after each, by row: a bit for each card


def _steps(rules: RuleList, batch: Batch) -> Iterator[_Step]:
    takes = None
    for verb, first, names, cards, sign in (
        ("take", 2, rules.take, batch.pools, BEST),
        ("give up", 2 + len(rules.take), rules.give, batch.stacks, WORST),
    ):
        counts, conditions = kernels.count_cards(batch, takes), rules.conditions(names)
        alive = [
            kernels.survivors(counts, kernels.encode(conditions[:used]), sign)
            for used in range(len(names) + 1)
        ]
        yield _Step(verb, first, conditions, cards, counts, np.array(alive))
        takes = kernels.choose(counts, conditions, sign)


def _sentence(step: _Step) -> str:
    places = [[place for place in range(5) if bits >> place & 1] for bits in step.alive[:, 0]]
    clauses = ["the jokers' rule applies"] * (len(places[0]) < 5)
    for index, condition in enumerate(step.conditions):
        if (left := places[index + 1]) != places[index]:
            count = condition.shown.format(step.counts[0, condition.counted, left[0]])
            outcome = f"leaves {spell(step.cards[0, left])}" if len(left) > 1 else "decides"
            clauses.append(f"rule {step.first_rule + index} {outcome}{count and f' ({count})'}")
    if len(places[-1]) > 1:
        clauses.append("the leftmost wins the tie")
    text = f"{', '.join(clauses)}: {step.verb} {spell(step.cards[0, places[-1][:1]])}."
    return text[0].upper() + text[1:]


def work(rules: RuleList, batch: Batch) -> Example:
    """How the rules play the first row, which has no winning swap."""
    cards = batch.stacks[0], batch.pools[0], sorted(batch.discards[0])
    stack, pool, discards = map(spell, cards)
    return Example(stack, pool, discards, " ".join(map(_sentence, _steps(rules, batch))))


def worked_example(deck: Deck, rules: RuleList) -> Example | None:
    """An early position that the rules play well, with many of them and the discards mattering."""
    met = []

    def watch(batch: Batch) -> Ints:
        if (unwon := kernels.winning_moves(batch) == kernels.NO_WIN).any():
            met.append(batch.rows(unwon))
        return rules.moves(batch)

    play(watch, deck, rules.target, deals(deck, _GAMES, Deals.EXAMPLE.rng(rules.target)))
    if not met:
        return None
    batch = met[:2][-1]
    moves = rules.moves(batch)
    # The weights only set an order of priorities: the rules' swap is the best one, no joker shows,
    # each choice ends with one card, the discards matter, and many rules narrow the choice.
    merit = 100.0 * (regrets(batch)[np.arange(len(batch)), moves] < 1e-9)
    merit += 10 * ((batch.stacks != JOKER) & (batch.pools != JOKER)).all(axis=1)
    merit += 1.5 * (moves != replace(rules, tracks_discards=False).moves(batch))
    for step in _steps(rules, batch):
        left = np.bitwise_count(step.alive)
        merit += (left[1:] < left[:-1]).sum(axis=0) + 3 * (left[-1] == 1) - left[1:].sum(0) / 100
    return work(rules, batch.rows(np.array([merit.argmax()])))
