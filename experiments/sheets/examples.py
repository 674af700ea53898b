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
from stackpool.strategies.sheet.choosing import NO_WIN, choose, first_wins, still_tied
from stackpool.strategies.sheet.counts import Counts, count_cards
from stackpool.strategies.sheet.entries import Example
from stackpool.strategies.sheet.rules import RuleList
from stackpool.strategies.sheet.vocabulary import Condition, Step
from stackpool.strategies.simulator import deals, play

_GAMES = 2_000  # The example is the best of the positions in this many games. It is a judgement.


class _Choice(NamedTuple):
    """The choice of a card to take, or to give up, in each row."""

    step: Step
    first_rule: int  # The printed number of the first of `conditions`.
    conditions: list[Condition]
    cards: CardArray  # Rows × 5: the cards to choose among.
    counts: Counts
    tied: Ints  # (1 + rules) × rows: the set of cards tied before any rule, and after each.


def _choices(rules: RuleList, batch: Batch) -> Iterator[_Choice]:
    takes, first_take_rule = None, 2  # Rule 1 is always to win.
    steps: list[tuple[Step, int, tuple[str, ...], CardArray]] = [
        ("take", first_take_rule, rules.take, batch.pools),
        ("give up", first_take_rule + len(rules.take), rules.give, batch.stacks),
    ]
    for step, first_rule, names, cards in steps:
        counts, conditions = count_cards(batch, takes), rules.conditions(names)
        tied = [still_tied(counts, conditions[:used], step) for used in range(len(names) + 1)]
        yield _Choice(step, first_rule, conditions, cards, counts, np.array(tied))
        takes = choose(counts, conditions, step)


def _sentence(choice: _Choice) -> str:
    """Tell how the choice is made in the first row, naming each rule that narrows it."""
    places = [[place for place in range(5) if tied >> place & 1] for tied in choice.tied[:, 0]]
    clauses = ["the jokers' rule applies"] if len(places[0]) < 5 else []
    for index, condition in enumerate(choice.conditions):
        if (left := places[index + 1]) != places[index]:
            count = choice.counts[condition.counted][0, left[0]]
            shown = condition.shown.format(count)
            if condition.counted == "fullness" and not count:
                shown = "in no live run"
            outcome = f"leaves {spell(choice.cards[0, left])}" if len(left) > 1 else "decides"
            clauses.append(f"rule {choice.first_rule + index} {outcome}{shown and f' ({shown})'}")
    if len(places[-1]) > 1:
        clauses.append("the leftmost wins the tie")
    text = f"{', '.join(clauses)}: {choice.step} {spell(choice.cards[0, places[-1][:1]])}."
    return text[0].upper() + text[1:]


def work(rules: RuleList, batch: Batch) -> Example:
    """Return the first row as a worked example. It must have no winning swap."""
    cards = batch.stacks[0], batch.pools[0], sorted(batch.discards[0])
    stack, pool, discards = map(spell, cards)
    return Example(stack, pool, discards, " ".join(map(_sentence, _choices(rules, batch))))


def worked_example(deck: Deck, rules: RuleList) -> Example | None:
    """Return an early position that shows the rules well, or None if no game leaves a choice."""
    met = []

    def watch(batch: Batch) -> Ints:
        if (unwon := first_wins(batch) == NO_WIN).any():
            met.append(batch.rows(unwon))
        return rules.moves(batch)

    play(watch, deck, rules.target, deals(deck, _GAMES, Deals.EXAMPLE.rng(rules.target)))
    if not met:
        return None
    batch = met[:2][-1]  # The second Pool, if there is one: it has discards, but only five.
    moves = rules.moves(batch)
    # A good example scores, from most to least: the rules' swap is the best one, no joker shows,
    # each choice ends with one card, the discards matter, and each rule that narrows a choice.
    merit = 100.0 * (regrets(batch)[np.arange(len(batch)), moves] < 1e-9)
    merit += 10 * ((batch.stacks != JOKER) & (batch.pools != JOKER)).all(axis=1)
    merit += 1.5 * (moves != replace(rules, tracks_discards=False).moves(batch))
    for choice in _choices(rules, batch):
        left = np.bitwise_count(choice.tied)
        merit += 3 * (left[-1] == 1) + (left[1:] < left[:-1]).sum(axis=0)
        merit -= left[1:].sum(axis=0) / 100  # Among equals, fewer cards make a shorter sentence.
    return work(rules, batch.rows(np.array([merit.argmax()])))
