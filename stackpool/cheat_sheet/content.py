"""A deck's cheat sheet, as data for programs and as the words that every format prints.

A `Sheet` has a `Section` for each target, which sets the target's lists of rules beside the best
play. `to_dict` gives the JSON. `words` gives every sentence and figure as text, so the templates
beside this file and screen.py only lay them out, and all formats say the same.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Unpack

from stackpool.cheat_sheet.learn_first import learn_first
from stackpool.experiments.sheets.cache import deck_entry
from stackpool.paper import Document
from stackpool.solver import progress
from stackpool.solver.cards import CARDS, JOKER, RANKS, SUIT_SYMBOLS, SUITS, Card
from stackpool.solver.chance import Chance
from stackpool.solver.deck import Deck
from stackpool.solver.deck_options import DeckOptions, make_deck
from stackpool.solver.deck_words import describe
from stackpool.solver.machine import on_all_cores
from stackpool.solver.rules import WRITTEN, rules_field
from stackpool.solver.shorthand import PRESETS
from stackpool.solver.targets import Target, parse_target
from stackpool.solver.wording import counted, listed, percent
from stackpool.strategies.advisor.answers import SCHEMA, TargetOdds
from stackpool.strategies.advisor.odds import target_odds
from stackpool.strategies.sheet.entries import SheetEntry, Tier
from stackpool.strategies.sheet.terms import METHOD, SHORT_LIST, Term, shared_terms, target_terms

# These two were chosen by eye, to fit the page.
_LONGEST_NAME = 110  # Characters. A deck that takes more to describe is left to the grid to show.
_MOST_BOXES = 8  # Tick boxes for one card. More copies than that are shown as a number.
_GAME = (
    "Your target's number is the Task's number minus your rank. Above 8, use 8.",
    "Deal five cards face up: your Stack. Deal five more: the Pool. Swap one Stack card for one "
    "Pool card, discard the five that you do not keep, and deal the next Pool.",
    "You win when your Stack is your target hand. A better hand does not count. You fail if the "
    "Pools run out first.",
)
_CARD = re.compile(r"\b([2-9TJQKA])([cdhs])\b")


@dataclass(frozen=True)
class Section:
    """One target's part of a sheet."""

    best: TargetOdds  # The chance under the best play.
    entry: SheetEntry | None  # None if the target is impossible.

    def terms(self, deck: Deck) -> list[Term]:
        """The words that only this target's rules use."""
        entry = self.entry
        return target_terms(deck, [entry.full.rules, entry.short.rules]) if entry else []

    def to_dict(self) -> dict[str, Any]:
        best, entry = self.best, self.entry
        return {
            "target": str(best.target),
            "difficulty": int(best.target),
            **(_tier_dict(entry.full) if entry else {"rules": [], **Chance.to_dict(best)}),
            "optimal": best.win,
            "optimum": Chance.to_dict(best),
            "short": entry and _tier_dict(entry.short),
            "example": entry and entry.example and entry.example._asdict(),
            "reason": best.reason,
        }

    def words(self, deck: Deck) -> dict[str, Any]:
        best, entry = self.best, self.entry
        terms = [term._asdict() for term in self.terms(deck)]
        heading = {"difficulty": int(best.target), "title": best.target.label, "terms": terms}
        if not entry:
            note = f"Impossible: {best.reason}."
            return heading | {"figures": note, "rules": [], "short": None, "example": None}
        full, short = entry.full, entry.short
        about = "about " if best.basis != "exact" and _percent(best)[0] not in "<>" else ""
        ideal = f"{_percent(best)} in {best.pools:.2f}"
        same = short.rules.texts == full.rules.texts
        # An estimate's Pools are too rough to show that the list really is the quicker.
        sooner = best.basis != "estimated" and round(full.chance.pools, 2) < round(best.pools, 2)
        why = ", as it waits for a surer win" if sooner else ""
        example = entry.example and entry.example._replace(
            discards=entry.example.discards or "none"
        )
        return heading | {
            "figures": f"Wins {_figures(full.chance)}; best play {about}{ideal}{why}.",
            "rules": full.rules.texts,
            "short": {
                "name": "If you do not track discards" if same else "Short list",
                "figures": _figures(short.chance),
                "rules": "Count them as unseen." if same else " ".join(short.rules.texts[1:]),
            },
            "example": example and example._asdict(),
        }

    def odds_row(self) -> list[str]:
        """The target, then the chance and the crystals of the best play and of each list."""
        entry, best = self.entry, self.best
        chances = [best, *((entry.full.chance, entry.short.chance) if entry else (best, best))]
        return [
            f"{best.target.value} {best.target.label}",
            *map(_percent, chances),
            *(_crystals(best.target.value, chance) for chance in chances),
        ]


def _tier_dict(tier: Tier) -> dict[str, Any]:
    return {"rules": tier.rules.texts, **tier.chance.to_dict(), "games": tier.games}


def _percent(chance: Chance) -> str:
    """Return a chance in percent, to as many places as its interval supports."""
    digits = 2 if chance.high - chance.low < 0.001 else 1
    return percent(chance.win, certain=chance.basis == "exact", digits=digits)


def _figures(chance: Chance) -> str:
    points = 50 * (chance.high - chance.low)
    margin = f" ± {points:.1f}" if points >= 0.05 else ""
    return f"{_percent(chance)}{margin} in {chance.pools:.2f} Pools"


def _crystals(cost: int, chance: Chance) -> str:
    """Return the mean crystals spent on a success, if each try costs `cost`."""
    if not chance.win:
        return "–"
    return f"{cost / chance.win:.1f}" if cost < 1000 * chance.win else ">999"


def _describe(deck: Deck) -> str:
    """Return the line that says which deck and which game a sheet is for."""
    cards = replace(deck, tablebase=None, rules=WRITTEN)
    name = f"Deck: {describe(cards)}"
    if preset := next((preset for preset in PRESETS if make_deck(preset) == cards), None):
        name = f"{preset.capitalize()} deck: {deck.size} cards"
    if len(name) > _LONGEST_NAME:
        rulings = [f"jokers {deck.jokers}"] if deck.counts[JOKER] else []
        if deck.missing:
            rulings.append(f"{deck.missing} of them missing")
        if not deck.ace_low:
            rulings.append("no low ace")
        name = ", ".join([f"Deck: the {deck.size} cards in the grid", *rulings])
    if house_rules := deck.rules.words:
        enough = "" if deck.pools == deck.rules.max_pools else f" The cards last for {deck.pools}."
        return f"{name}. House rule: {listed(house_rules)}.{enough}"
    return f"{name}; {counted(deck.pools, 'Pool')}."


def _grid(deck: Deck) -> dict[str, Any]:
    """Return the grid for ticking off discards, which has a box for each copy of each card."""

    def cell(card: Card) -> dict[str, Any]:
        copies = deck.counts[card]
        note = f"×{copies}" if copies > _MOST_BOXES else ""
        return {"card": str(card), "boxes": min(copies, _MOST_BOXES), "note": note}

    ranks = [rank for rank in range(len(RANKS)) if any(deck.counts[4 * rank :][:4])]
    return {
        "ranks": [RANKS[rank].replace("T", "10") for rank in ranks],
        "rows": [
            {"suit": symbol, "cells": [cell(CARDS[4 * rank + suit]) for rank in ranks]}
            for suit, symbol in enumerate(SUIT_SYMBOLS)
        ],
        "jokers": cell(CARDS[JOKER]) if deck.counts[JOKER] else None,
    }


@dataclass(frozen=True)
class Sheet:
    """A deck's cheat sheet, for one target or several."""

    deck: Deck
    sections: tuple[Section, ...]
    schema: ClassVar[int] = SCHEMA
    method: ClassVar[str] = METHOD

    @property
    def _tiers(self) -> list[Tier]:
        return [tier for s in self.sections if s.entry for tier in (s.entry.full, s.entry.short)]

    @property
    def _terms(self) -> list[Term]:
        return [*shared_terms(self.deck), SHORT_LIST] if self._tiers else []

    @property
    def terms(self) -> dict[str, str]:
        """The meaning of every term. One target's own is named like "Run (straight)"."""
        return dict(self._terms) | {
            f"{name} ({section.best.target})": meaning
            for section in self.sections
            for name, meaning in section.terms(self.deck)
        }

    @property
    def sheets(self) -> list[dict[str, Any]]:
        return [section.to_dict() for section in self.sections]

    def to_dict(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in ("schema", "method", "terms", "sheets")}
        return fields | rules_field(self.deck.rules.changes)

    def words(self) -> dict[str, Any]:
        """What the templates print. Cards are spelled as `Ah`, for each format to dress."""
        notes = ["Crystals: the mean cost of a success."]
        if (last := self.sections[-1].best).target == Target.ROYAL_FLUSH and last.win:
            notes.append(f"Above 8, best play spends {1 / last.win:.2f} a point.")
        if self._tiers:
            notes.append(f"Each list is measured on {self._tiers[0].games:,} fresh deals.")
        return {
            "deck": _describe(self.deck),
            "game": _GAME,
            "method": self.method,
            "learn_first": learn_first(self.deck, (s.best.target for s in self.sections)),
            "terms": [term._asdict() for term in self._terms],
            "sections": [section.words(self.deck) for section in self.sections],
            "odds": [section.odds_row() for section in self.sections],
            "notes": " ".join(notes),
            "grid": _grid(self.deck),
        }

    @property
    def document(self) -> Document:
        """To save as PDF, HTML or Markdown. A PDF of one target is a pocket card."""
        words = _CARD.sub(
            lambda card: card[1].replace("T", "10") + SUIT_SYMBOLS[SUITS.index(card[2])],
            json.dumps(self.words(), ensure_ascii=False),
        )
        return Document(Path(__file__).with_name("sheet"), json.loads(words))

    def page(self, back: str) -> str:
        """The HTML, with a link back to the address that it is opened from."""
        return replace(self.document, words={**self.document.words, "back": back}).html()

    def save(self, path: str | PathLike[str], paper: str = "a4", overwrite: bool = False) -> None:
        """The format follows the name's ending: .pdf, .html or .md."""
        self.document.save(path, paper, overwrite)


def _section(deck: Deck, target: Target) -> Section:
    best = target_odds(deck, target)
    if best.reason:
        return Section(best, None)
    entry = deck_entry(deck, target)
    own = entry.full.chance
    if best.basis == "estimated" and own.low > best.win:
        # An estimate of the best play that the list is seen to beat is too low.
        best = replace(best, win=own.win, low=own.low, high=max(best.high, own.high))
    return Section(best, entry)


def make_sheet(deck: Deck, targets: Sequence[Target] = tuple(Target)) -> Sheet:
    """Return a deck's sheet. It raises InputError for any house rule but the most Pools."""
    deck.check_identified("a cheat sheet")
    deck.check_rules("a cheat sheet")
    chosen = sorted(set(targets), reverse=True)  # The hard targets take longest, so they go first.
    with progress.working("Making the sheet", len(chosen)) as advance:

        def make(target: Target) -> Section:
            section = _section(deck, target)
            advance(1)
            return section

        # The standard deck's sections ship with the package, and need no threads.
        sections = list(map(make, chosen)) if deck.is_standard else on_all_cores(make, chosen)
    return Sheet(deck, tuple(reversed(sections)))


def sheet(target: str | int | None = None, **options: Unpack[DeckOptions]) -> Sheet:
    """The cheat sheet for a deck: for one target, or for all eight."""
    targets = tuple(Target) if target is None else (parse_target(target),)
    return make_sheet(make_deck(**options), targets)
