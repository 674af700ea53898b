"""A deck's cheat sheet, as data for programs and as the words that every format prints."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Unpack

from stackpool.experiments.sheets.cache import deck_entry
from stackpool.paper import Document
from stackpool.solver import progress
from stackpool.solver.cards import CARDS, JOKER, RANKS, SUIT_SYMBOLS, SUITS, Card
from stackpool.solver.chance import Chance
from stackpool.solver.deck import Deck
from stackpool.solver.deck_options import DeckOptions, make_deck
from stackpool.solver.deck_words import describe
from stackpool.solver.machine import on_all_cores
from stackpool.solver.shorthand import PRESETS
from stackpool.solver.targets import Target, parse_target
from stackpool.solver.wording import counted, percent
from stackpool.strategies.advisor.answers import SCHEMA, TargetOdds
from stackpool.strategies.advisor.odds import target_odds
from stackpool.strategies.sheet.entries import SheetEntry, Tier
from stackpool.strategies.sheet.terms import METHOD, Term, terms

_LONGEST_NAME = 110  # for the deck; beyond that, the grid shows it
_MOST_BOXES = 8  # for one card
_GAME = (
    "Your target's number is the Task's number minus your rank. Above 8, use 8.",
    "Deal five cards face up: your Stack. Deal five more: the Pool. Swap one Stack card for one "
    "Pool card, discard the five that you do not keep, and deal the next Pool.",
    "You win when your Stack is your target hand. A better hand does not count.",
)
_KEY = (
    "Unseen means not dealt yet. Live means that enough cards are held or unseen, and dead that "
    "too few are. A short list needs no track of the discards. More words are explained below."
)
_CARD = re.compile(r"\b([2-9TJQKA])([cdhs])\b")


@dataclass(frozen=True)
class Section:
    best: TargetOdds
    entry: SheetEntry | None  # None if the target is impossible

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

    def words(self) -> dict[str, Any]:
        best, entry = self.best, self.entry
        heading = {"difficulty": int(best.target), "title": best.target.label}
        if not entry:
            note = f"Impossible: {best.reason}."
            return heading | {"figures": note, "rules": [], "short": None, "example": None}
        full, short = entry.full, entry.short
        about = "about " * (best.basis != "exact" and _percent(best)[0] not in "<>")
        ideal = f"{_percent(best)} in {best.pools:.2f}"
        same = short.rules.texts == full.rules.texts
        sooner = round(full.chance.pools, 2) < round(best.pools, 2)
        why = ", as it waits for a surer win" * sooner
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
    """To as many places as the interval supports."""
    digits = 2 if chance.high - chance.low < 0.001 else 1
    return percent(chance.win, certain=chance.basis == "exact", digits=digits)


def _figures(chance: Chance) -> str:
    points = 50 * (chance.high - chance.low)
    margin = f" ± {points:.1f}" if points >= 0.05 else ""
    return f"{_percent(chance)}{margin} in {chance.pools:.2f} Pools"


def _crystals(cost: int, chance: Chance) -> str:
    if not chance.win:
        return "–"
    return f"{cost / chance.win:.1f}" if cost < 1000 * chance.win else ">999"


def _describe(deck: Deck) -> str:
    preset = next(
        (name for name in PRESETS if make_deck(name) == replace(deck, tablebase=None)), None
    )
    name = f"{preset.capitalize()} deck: {deck.size} cards" if preset else f"Deck: {describe(deck)}"
    if len(name) > _LONGEST_NAME:
        rulings = [f"jokers {deck.jokers}"] * bool(deck.counts[JOKER])
        rulings += [f"{deck.missing} of them missing"] * bool(deck.missing)
        rulings += ["no low ace"] * (not deck.ace_low)
        name = ", ".join([f"Deck: the {deck.size} cards in the grid", *rulings])
    return f"{name}; {counted(deck.pools, 'Pool')}."


def _grid(deck: Deck) -> dict[str, Any]:
    """A box for each copy of each card, with their number where there are too many."""

    def cell(card: Card) -> dict[str, Any]:
        copies = deck.counts[card]
        note = f"×{copies}" * (copies > _MOST_BOXES)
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
    deck: Deck
    sections: tuple[Section, ...]
    schema: ClassVar[int] = SCHEMA
    method: ClassVar[str] = METHOD

    @property
    def _tiers(self) -> list[Tier]:
        return [tier for s in self.sections if s.entry for tier in (s.entry.full, s.entry.short)]

    @property
    def _terms(self) -> list[Term]:
        return terms(self.deck, [tier.rules for tier in self._tiers])

    @property
    def terms(self) -> dict[str, str]:
        return dict(self._terms)

    @property
    def sheets(self) -> list[dict[str, Any]]:
        return [section.to_dict() for section in self.sections]

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("schema", "method", "terms", "sheets")}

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
            "key": _KEY if self._terms else "",
            "terms": [term._asdict() for term in self._terms],
            "sections": [section.words() for section in self.sections],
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
    deck.check_identified("a cheat sheet")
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
