"""Making a deck's *entries*. An entry is all that the cheat sheet says of one target: its full and
short lists of rules, how well each plays, and a worked example."""

from functools import lru_cache

from stackpool.experiments.sheets.examples import worked_example
from stackpool.experiments.sheets.measuring import measure
from stackpool.experiments.sheets.search import search
from stackpool.solver.deck import Deck
from stackpool.solver.reach import why_impossible
from stackpool.solver.targets import Target
from stackpool.strategies.methods import look_up_method
from stackpool.strategies.sheet.entries import SheetEntry, Tier, standard_rules
from stackpool.strategies.sheet.rules import RuleList

GAMES = 100_000  # Behind each printed figure. At worst they give its chance to ±0.3 points.


@lru_cache(maxsize=256)
def deck_rules(deck: Deck, target: Target, tracks_discards: bool) -> RuleList:
    """Return a deck's full list, or its short list if discards are not tracked.

    The standard deck's ship with the package. For another deck, or a game with fewer Pools, a list
    is searched for, and must play better than the shipped one to replace it.
    """
    standard = standard_rules(target, tracks_discards)
    blank = RuleList(target, tracks_discards=tracks_discards)
    if deck.is_standard:
        return standard
    if not deck.pools or why_impossible(deck, target):
        return blank
    if method := look_up_method(deck, target):
        method.prepare(deck, target)  # Solving it all at once is quicker than by batches.
    return search(deck, blank, rivals=[standard])


def measured_entry(deck: Deck, full: RuleList, short: RuleList, games: int) -> SheetEntry:
    """Return the entry for these two lists, with each one's chance measured over `games` games."""
    first, second = (Tier(rules, measure(deck, rules, games), games) for rules in (full, short))
    return SheetEntry(first, second, worked_example(deck, full))


def make_entry(deck: Deck, target: Target) -> SheetEntry:
    full, short = (deck_rules(deck, target, tracks) for tracks in (True, False))
    return measured_entry(deck, full, short, GAMES)
