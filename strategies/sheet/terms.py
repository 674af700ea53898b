"""The text that tells a reader how to follow a list, and what the words in its rules mean.

The words that every target uses are printed once, before the lists. Those of one target are printed
beside its rules, so that a player need not look elsewhere. Space is short, so a term is printed
only if the lists need it, and is worded for the deck at hand.

These definitions must say just what counts.py counts. tests/cheat_sheet/test_words.py checks that
against a program that plays from the sentences.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from stackpool.solver.cards import JOKER, RANKS, SUITS
from stackpool.solver.deck import Deck
from stackpool.solver.targets import Target
from stackpool.strategies.sheet.rules import RuleList
from stackpool.strategies.sheet.vocabulary import LIVE_AT

METHOD = (
    "Follow your target's rules in order, to choose a Pool card to take, then a Stack card to give "
    "up. A rule that no card fits leaves them tied. In a final tie, choose the leftmost."
)


class Term(NamedTuple):
    name: str
    meaning: str


_HELD = Term(
    "Hold, held",
    "Always count six cards, even when choosing what to give up: your Stack, and the one Pool card "
    "that you would take.",
)
_UNSEEN = Term(
    "Unseen, gone",
    "Unseen means not dealt yet. The discards are gone, and so are the four Pool cards that you "
    "would leave.",
)
SHORT_LIST = Term(
    "Short list",
    "Less to learn, and no memory: follow it after rule 1, and count the discards as unseen.",
)
# This is the easiest thing to overlook, so it is spelled out wherever it is true.
_ONE_KILLS = "So one card gone kills it, even one that you leave in this Pool."
_JOKERS = {
    "blank": "Blank. Before any other rule to take or give up: take a joker only if you must, and "
    "give one up if you can.",
    "wild": "Wild. Before any other rule to take or give up: take a joker if you can, and give one "
    "up only if you must. Count jokers only to judge what is live: each one held or unseen stands "
    "in for a card that is gone.",
}


def shared_terms(deck: Deck) -> list[Term]:
    """Return the terms that hold for every target, with the standing rule for any jokers."""
    jokers = [Term("Jokers", _JOKERS[deck.jokers])] if deck.jokers and deck.counts[JOKER] else []
    return [_HELD, _UNSEEN, *jokers]


def _live_group(deck: Deck, target: Target) -> Term:
    group, least = "suit" if target == Target.FLUSH else "rank", LIVE_AT[target]
    meaning = f"A {group} is live if at least {least} of it are held or unseen, and dead if not."
    if group == "rank" and not deck.goal(target).wild:
        sizes = {sum(deck.counts[len(SUITS) * rank :][: len(SUITS)]) for rank in range(len(RANKS))}
        if max(sizes) == least:
            meaning += f" {_ONE_KILLS}"
    return Term("Live", meaning)


def _run_terms(deck: Deck, target: Target) -> list[Term]:
    """Return the meanings of a run, of a live one, and of a card held twice if one can be."""
    lowest = "A–5" if deck.ace_low else "2–6"
    run = {
        Target.STRAIGHT: f"Five ranks in a row, from {lowest} up to 10–A.",
        Target.STRAIGHT_FLUSH: f"Five in a row of one suit, from {lowest} up to 9–K (not 10–A).",
        Target.ROYAL_FLUSH: "The 10, J, Q, K and A of one suit.",
    }[target]
    if target != Target.ROYAL_FLUSH:
        run += f" Runs overlap: a 3 is in {'A–5, ' if deck.ace_low else ''}2–6 and 3–7."
    has_copies = max(deck.counts[:JOKER]) > 1
    if target == Target.STRAIGHT:
        live = "A run is live if each of its ranks has a card held or unseen."
        pairs = (
            "Treat any card of a rank held twice or more as in no live run. In others' runs, the "
            "rank counts as one held."
        )
    else:
        live = "A run is live if each of its cards is held or unseen."
        if not has_copies and not deck.goal(target).wild:
            live += f" {_ONE_KILLS}"
        pairs = (
            "Treat every copy of a card held twice or more as in no live run. In others' runs, it "
            "counts as one held."
        )
    terms = [Term("Run", run), Term("Live", live)]
    if target == Target.STRAIGHT or has_copies:
        terms.append(Term("Pairs", pairs))
    return terms


def target_terms(deck: Deck, lists: Sequence[RuleList]) -> list[Term]:
    """Return the terms that one target's lists need, each defined from those before it."""
    target = lists[0].target
    # The first rule is always to win, and uses no term.
    text = " ".join(sentence for rules in lists for sentence in rules.texts[1:])
    if target in LIVE_AT:
        return [_live_group(deck, target)] if re.search("live|dead", text) else []
    terms = _run_terms(deck, target) if text else []
    if "best run" in text:
        terms.append(Term("Best runs", "Of the live runs that a card is in, those with most held."))
    if "winning ranks" in text:
        meaning = (
            "The ranks, each with a card unseen, that would fill the only gap in a run. For these, "
            "count only the five cards that you keep, and ignore the rule for pairs."
        )
        terms.append(Term("Winning ranks", meaning))
    return terms
