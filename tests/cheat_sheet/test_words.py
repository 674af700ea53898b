"""The printed words are the moves: a plain reader of the text plays as the compiled rules do."""

import re
from collections import Counter

import numpy as np
import pytest

from stackpool.solver.cards import JOKER
from stackpool.solver.deck_options import make_deck
from stackpool.solver.position import Swap
from stackpool.solver.rules import wins
from stackpool.solver.targets import Target
from stackpool.strategies.sheet.entries import standard_rules
from stackpool.strategies.sheet.rules import RuleList
from stackpool.strategies.sheet.terms import shared_terms, target_terms
from stackpool.strategies.sheet.vocabulary import vocabulary
from stackpool.strategies.simulator import play, shuffles

DECKS = {
    "standard": make_deck(),
    "wild": make_deck(add="2xJk As Ks 7h 7h", remove="9c 4d", jokers="wild"),
    "blank": make_deck("double", "3xJk", "twos threes", jokers="blank", ace_low=False),
}
ENOUGH = {1: 2, 2: 3, 4: 5, 5: 2, 6: 4}


class Reader:
    """The sheet's terms, for six held cards."""

    def __init__(self, position, taken, unseen):
        self.target, deck = position.target, position.deck
        self.stack = position.stack
        self.held = Counter(map(self.key, (*position.stack, taken)))
        self.unseen = Counter(map(self.key, unseen))
        self.in_play = self.held + self.unseen
        self.wilds = self.in_play["joker"] if deck.jokers == "wild" else 0
        lows = {3: range(-deck.ace_low, 9), 7: range(-deck.ace_low, 8), 8: [8]}.get(self.target, [])
        if deck.rules.wraparound and self.target in (3, 7):
            lows = [low for low in range(13) if self.target == 3 or low != 8]
        self.runs = [
            {self.key(4 * (rank % 13) + suit) for rank in range(low, low + 5)}
            for low in lows
            for suit in range(1 if self.target == 3 else 4)
        ]
        self.live = [run for run in self.runs if len(run - set(self.in_play)) <= self.wilds]

    def key(self, card):
        if card == JOKER:
            return "joker"
        return {4: card % 4, 7: card, 8: card}.get(self.target, card // 4)

    def winning_ranks(self, given_up):
        kept = set(self.held - Counter([self.key(given_up)]))
        gaps = [run - kept for run in self.runs if len(run - kept) == 1]
        return len(set().union(*gaps) & set(self.unseen))

    def score(self, text, card):
        """Higher for a card that the sentence prefers."""
        if "winning ranks" in text:
            return max(map(self.winning_ranks, self.stack if "can leave" in text else [card]))
        key, mine = self.key(card), set(self.held)
        held, unseen, in_play = self.held[key], self.unseen[key], self.in_play[key]
        live = [run for run in self.live if key in run and held == 1]
        fullness = max((len(run & mine) for run in live), default=0)
        best = [run for run in live if len(run & mine) == fullness]
        gaps = set().union(*best) - mine
        n = int(found[0]) if (found := re.search(r"\d", text)) else 0
        alive = in_play + self.wilds >= ENOUGH.get(self.target, 0)
        counts = {
            r"(most|fewest) of\.": held,
            r"(most|fewest) unseen\.": unseen,
            r"(most|fewest) held or unseen": in_play,
            r"(most|fewest) unseen cards to fill": sum(self.unseen[gap] for gap in gaps),
            r"(most|fewest) best runs": len(best),
            r"(most|fewest) live runs": sum(len(run & mine) >= n for run in live),
            r"(most|fewest) held\.": fullness,
            r"(nearest|furthest) (to|from) an 8": -abs(card // 4 + 2 - 8),
        }
        for pattern, count in counts.items():
            if match := re.search(pattern, text):
                return count if match[1] in ("most", "nearest") else -count
        tests = {
            r"a live (rank|suit)": alive,
            r"a dead (rank|suit)": not alive,
            r"in a live run\.": bool(live),
            r"in no live run\.": not live,
            r"\d or more unseen": unseen >= n,
            r"under \d unseen|none unseen": unseen < max(n, 1),
            r"at least \d held or unseen": in_play >= n,
            r"under \d held or unseen": in_play < n,
            r"hold \d or more of": held >= n,
            r"hold (under \d|just 1) of\.": held < max(n, 2),
            r"hold at most \d of": held <= n,
            r"hold over \d of": held > n,
            r"hold exactly 2 of": held == 2,
            r"hold 2 or 3 of": held in (2, 3),
            r"just 1 of, or 3 or more": held == 1 or held >= 3,
            r"just 1 of, or 4 or more": held == 1 or held >= 4,
            r"a live run with \d or more held": fullness >= n,
            r"no live run with \d or more held": fullness < n,
        }
        (fits,) = (fits for pattern, fits in tests.items() if re.search(pattern, text))
        return fits


def read(position, rules):
    for take in position.pool:
        for give in position.stack:
            if wins(position.goal, position.after(Swap(give, take))[0]):
                return Swap(give, take)
    unseen = Counter(position.deck.cards) - Counter(position.stack + position.pool)
    unseen = list((unseen - Counter(position.discards if rules.tracks_discards else ())).elements())
    joker = 1 if position.deck.jokers == "wild" else -1

    def merit(card, taken, verb, sign):
        if card == JOKER:
            return (sign * joker,)
        reader = Reader(position, taken, unseen)
        return (0, *(reader.score(text, card) for text in rules.texts if verb in text.lower()))

    take = max(position.pool, key=lambda card: merit(card, card, "take", 1))
    return Swap(max(position.stack, key=lambda card: merit(card, take, "give up", -1)), take)


def check(deck, rules, games, rng):
    def both(batch):
        moves = rules.moves(batch)
        for row, move in enumerate(moves):
            position = batch.position(row)
            assert position.swap_of(move) == read(position, rules), (position, rules.texts)
        return moves

    return play(both, deck, rules.target, shuffles(deck.cards, games, rng)).pools.sum()


@pytest.mark.parametrize("target", Target, ids=str)
@pytest.mark.parametrize("tracks", [True, False])
def test_the_standard_lists_play_as_they_read(target, tracks):
    assert check(DECKS["standard"], standard_rules(target, tracks), 15, np.random.default_rng(1))


@pytest.mark.parametrize("target", Target, ids=str)
@pytest.mark.parametrize("deck", DECKS)
def test_every_condition_plays_as_it_reads(deck, target):
    rng, names = np.random.default_rng(2), list(vocabulary(target))
    for name in names:
        take, give = ((name, names[index]) for index in rng.integers(len(names), size=2))
        check(DECKS[deck], RuleList(target, take, give), 2, rng)


@pytest.mark.parametrize("target", Target, ids=str)
@pytest.mark.parametrize(
    "rules",
    [
        {"pool_size": 2, "may_pass": True, "or_better": True},
        {"pool_size": 7, "short_last_pool": True, "wraparound": True},
    ],
)
def test_the_standard_lists_play_as_they_read_under_house_rules(rules, target):
    assert check(make_deck(**rules), standard_rules(target), 5, np.random.default_rng(3))


def names_of_terms(deck, *lists):
    return [term.name for term in target_terms(deck, lists)]


def test_only_the_terms_in_use_are_defined():
    plain = RuleList(Target.FLUSH, ("held",), ("held",))
    winners = RuleList(Target.STRAIGHT, ("winners",), ("runs",))
    assert names_of_terms(DECKS["standard"], plain) == []
    assert names_of_terms(DECKS["standard"], plain, RuleList(Target.FLUSH, ("live",))) == ["Live"]
    assert names_of_terms(DECKS["wild"], winners) == ["Run", "Live", "Pairs", "Winning ranks"]
    assert "Jokers" not in dict(shared_terms(DECKS["standard"]))


def test_the_terms_follow_the_rulings():
    meanings = dict(target_terms(DECKS["blank"], [standard_rules(Target.STRAIGHT_FLUSH)]))
    assert "from 2–6 up to 9–K" in meanings["Run"]
    assert "A–5" not in meanings["Run"]
    assert "held twice" in meanings["Pairs"]
    assert dict(shared_terms(DECKS["blank"]))["Jokers"].startswith("Blank")


@pytest.mark.parametrize("target", Target, ids=str)
@pytest.mark.parametrize("deck", DECKS)
def test_one_card_gone_is_said_to_kill_only_where_it_does(deck, target):
    terms = target_terms(DECKS[deck], [RuleList(target, ("live",))])
    assert ("kills" in dict(terms)["Live"]) == (deck == "standard" and target >= 6)
