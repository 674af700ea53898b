"""The text that tells a reader how to follow a list, and what the words in its rules mean.

Space on a sheet is short, so a term is printed only if the lists need it, and is worded for the
deck at hand. These definitions must say just what kernels.py counts.
tests/cheat_sheet/test_words.py checks the kernels against a reader that plays from the sentences.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from stackpool.solver.cards import JOKER
from stackpool.solver.deck import Deck
from stackpool.solver.targets import Target
from stackpool.strategies.sheet.rules import RuleList
from stackpool.strategies.sheet.vocabulary import LIVE_AT, RUN_TARGETS

METHOD = (
    "Read your target's rules from the top. They choose a Pool card to take, then a Stack card to "
    "give up. Skip a rule that no card fits. If cards still tie, choose the leftmost."
)
SHORT_METHOD = "Not tracking discards? Follow it after rule 1, and count the discards as unseen."


class Term(NamedTuple):
    name: str
    meaning: str


def _uses(rules: RuleList, pattern: str) -> bool:
    """Whether a regular expression matches any rule after the first, which is always to win."""
    return any(re.search(pattern, text) for text in rules.texts[1:])


def _live_groups(lists: Sequence[RuleList]) -> str:
    """Return the meaning of a live rank or suit, or "" if no rule speaks of one."""
    targets = sorted({r.target for r in lists if r.target in LIVE_AT and _uses(r, "live|dead")})
    groups = " or ".join(sorted({"suit" if t == Target.FLUSH else "rank" for t in targets}))
    needs = ", ".join(f"{LIVE_AT[target]} for {target.phrase}" for target in targets)
    return needs and f"A {groups} is live while enough of it is in play: {needs}."


def _runs(deck: Deck, targets: set[Target]) -> str:
    """Return the meaning of a run for these targets, or "" if none of them has runs."""
    lowest = "A–5" if deck.ace_low else "2–6"
    kinds = {
        Target.STRAIGHT: f"for a straight, five ranks in a row, from {lowest} up to 10–A",
        Target.STRAIGHT_FLUSH: (
            f"for a straight flush, five in a row of one suit, from {lowest} up to 9–K"
        ),
        Target.ROYAL_FLUSH: "for a royal flush, 10–A of one suit",
    }
    if not (listed := "; ".join(text for target, text in kinds.items() if target in targets)):
        return ""
    text = f"{listed[0].upper()}{listed[1:]}. It is live if each of the five is in play."
    if Target.STRAIGHT in targets:
        text += " For a straight, a rank held twice counts once, and its own cards are in no run."
    if max(deck.counts[:JOKER]) > 1 and targets != {Target.STRAIGHT}:
        text += " A card held twice counts once, and neither copy is in a run."
    return text


def _jokers(deck: Deck) -> str:
    """Return the standing rule for jokers, or "" if the deck has none."""
    if not deck.counts[JOKER]:
        return ""
    if deck.jokers == "blank":
        return "Blank. Before rule 2: take a joker only if you must, and give one up if you can."
    return (
        "Wild. Before rule 2: take a joker if you can, and give one up only if you must. Count "
        "jokers only to judge what is live: each one in play stands in for a missing card."
    )


def terms(deck: Deck, lists: Sequence[RuleList]) -> list[Term]:
    """Return the terms that these lists need, each defined from those before it."""

    def if_used(pattern: str, meaning: str) -> str:
        return meaning if any(_uses(rules, pattern) for rules in lists) else ""

    runs = {rules.target for rules in lists if rules.target in RUN_TARGETS}
    meanings = {
        "Held": "In your Stack, counting the card you take as a sixth.",
        "Unseen": "Not dealt yet.",
        "In play": "Held or unseen. The four Pool cards you leave are lost.",
        "Single": if_used("single", "The only card of its rank that you hold."),
        "Live, dead": _live_groups(lists),
        "Run": _runs(deck, runs),
        "Strength": if_used(
            "strength|strongest|weakest",
            "The most cards held in any one of a card's live runs (0 if it has none).",
        ),
        "Best runs": if_used("best runs|outs", "A card's live runs with the most cards held."),
        "Outs": if_used("outs", "The unseen cards that fill a gap in any of a card's best runs."),
        "Score": if_used(
            "score",
            "Add up a card's live runs, fullest first: 27 if four are held, 9 if three, 3 if two, "
            "1 if one. Skip a run with more gaps than Pools to come, or whose gaps would also "
            "fill a run already added or a run without this card.",
        ),
        "Partners": if_used("partners", "The other held cards that share a live run with a card."),
        "Jokers": _jokers(deck),
        "Short list": SHORT_METHOD,
    }
    return [Term(name, meaning) for name, meaning in meanings.items() if meaning and lists]
