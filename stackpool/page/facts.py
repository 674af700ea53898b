"""What the page's engine takes from the library instead of repeating it.

Names, patterns, plans and thresholds are written out as the module facts.js, whose types are in
web/facts.d.ts. The straight flush's networks go in a binary file beside it.
"""

import json
import re
from collections.abc import Mapping
from typing import Any

from stackpool.solver import batch, cards, deck_file, reach, rules, shorthand, targets, wording
from stackpool.solver.deck import Deck
from stackpool.solver.deck_options import make_deck
from stackpool.solver.methods.runs.positions import ENOUGH_HELD
from stackpool.solver.methods.tables.table import MOST_POSITIONS
from stackpool.solver.plans import plans_for
from stackpool.solver.rule_lines import RULE_KINDS, rule_text
from stackpool.solver.rules import Goal
from stackpool.solver.targets import Target
from stackpool.strategies import fitted, run_values
from stackpool.strategies.advisor import grading, odds

# The weights of the player in web/engine/player.js. A gap that n unseen cards could fill
# multiplies a plan's weight by base × n^(1 + pull) / (n + 1). Each pair did best of a few tried.
_PLAYERS = {target: {"base": 0.1, "pull": 0.0} for target in Target} | {
    Target.FOUR_OF_A_KIND: {"base": 0.25, "pull": 0.75},
    Target.STRAIGHT_FLUSH: {"base": 0.4, "pull": 0.5},
    Target.ROYAL_FLUSH: {"base": 0.3, "pull": 0.75},
}
# How much better than that player the best play may do, as a share of one game's standard
# deviation. It is a judgement, and `stackpool benchmark page` measures how often it holds.
_ALLOWANCES = {target: 0.25 if target < Target.FOUR_OF_A_KIND else 0.06 for target in Target}


def deck_fact(deck: Deck) -> dict[str, Any]:
    """A deck as the engine takes it. The most Pools is the only house rule that it may have."""
    deck.check_rules("The page")
    rulings = {"jokers": deck.jokers, "ace_low": deck.ace_low, **deck.rules.changes}
    lists = {"cards": deck.counts, "seen": deck.seen}
    spelled = {name: list(map(str, cards.spread(counts))) for name, counts in lists.items()}
    return {**spelled, **rulings, "missing": deck.missing, "unknown": deck.unknown}


def _target(target: Target) -> dict[str, Any]:
    plans = (plans_for(Goal(target, ace_low=ace_low)) for ace_low in (False, True))
    return {
        "name": str(target),
        "difficulty": int(target),
        "label": target.label,
        "phrase": target.phrase,
        "spellings": [word for word, meant in targets.SPELLINGS.items() if meant == target],
        "lacks": reach.LACKS[target],
        "standard": odds.standard_odds()[target].to_dict(),
        "plans": [{"unit": p.unit, "groupOf": p.group_of, "plans": p.plans} for p in plans],
        "player": _PLAYERS[target],
        "allowance": _ALLOWANCES[target],
    }


def _typed_cards() -> dict[str, Any]:
    patterns = {
        "card": cards.CARD,
        "suit first": cards.SUIT_FIRST,
        "invisible": cards.INVISIBLE,
        "gap before suit": cards.GAP_BEFORE_SUIT,
        "in words": cards.IN_WORDS,
        "piece": cards.PIECE,
        "task": odds.TASK,
        "deck line": deck_file.LINE,
    }
    return {
        "PATTERNS": {name: each.pattern.replace("(?P<", "(?<") for name, each in patterns.items()},
        "REWRITES": [
            (old.pattern, re.sub(r"\\(\d)", r"$\1", new)) for old, new in shorthand.REWRITES
        ],
        "SYMBOLS": {chr(code): chr(code).translate(cards.SYMBOLS) for code in cards.SYMBOLS},
        "FAMILIES": {word: list(map(str, some)) for word, some in shorthand.FAMILIES.items()},
        "PRESETS": {name: deck_fact(make_deck(name)) for name in shorthand.PRESETS},
    }


def facts_module(more: Mapping[str, Any]) -> str:
    """The text of facts.js."""
    copied = {
        rules: "STACK_SIZE POOL_SIZE",
        cards: "RANKS SUITS SUIT_SYMBOLS RANK_NAMES RANK_PLURALS SUIT_NAMES SUIT_PLURALS",
        shorthand: "MAX_CARDS",
        wording: "NUMBERS",
        deck_file: "LEARNED",
        batch: "TIE POOLS_TIE",
        grading: "ERRORS SLOW_POOLS POOLS_ERROR",
    }
    facts = {
        **{name: getattr(home, name) for home, names in copied.items() for name in names.split()},
        **_typed_cards(),
        "CARDS": list(map(str, cards.CARDS)),
        "WRITTEN_RULES": {kind: rule_text(rules.WRITTEN, kind) for kind in RULE_KINDS},
        "TARGETS": list(map(_target, Target)),
        "MOST_TABLED": MOST_POSITIONS,
        "NETWORKS": {
            "firstPoolsLeft": max(fitted.fits()),
            "count": len(fitted.fits()),
            "shapes": [layer.shape for layer in fitted.fits()[max(fitted.fits())].network],
            "runs": len(run_values.RUNS),
            "spread": fitted.SPREAD,
            "floor": fitted.FLOOR,
        },
        **more,
    }
    return "".join(f"export const {name} = {json.dumps(fact)};\n" for name, fact in facts.items())


def networks_file() -> bytes:
    """The straight flush's networks, for web/engine/network.js."""
    fits = fitted.fits().values()
    parts = [
        *(layer.astype("<f4") for fit in fits for layer in fit.network),
        *(table.astype("<i2") for table in (run_values.RUN_INDEX, ENOUGH_HELD)),
        *(fit.vectors.astype("<f2") for fit in fits),
    ]
    return b"".join(part.tobytes() for part in parts)
