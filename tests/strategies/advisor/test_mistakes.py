"""Each sentence about a mistake, or for a swap, is read back, and checked by listing every hand."""

import random
import re
from collections import Counter
from itertools import combinations

import oracle
import pytest
from drawing import drawn_rules

import stackpool
from stackpool import Game, Target, make_deck
from stackpool.solver.cards import (
    JOKER,
    RANK_NAMES,
    RANK_PLURALS,
    RANKS,
    SUIT_NAMES,
    SUIT_PLURALS,
    parse_cards,
)
from stackpool.solver.position import PASS
from stackpool.solver.rules import wins
from stackpool.solver.wording import NUMBERS
from stackpool.strategies.advisor.mistakes import KINDS_IN_WORDS, diagnose
from stackpool.strategies.advisor.reasons import explain

CARD = r"\b(?:[2-9TJQKA][cdhs]|Jk)\b"
GROUPS = {
    **{
        word: range(4 * r, 4 * r + 4)
        for words in (RANK_NAMES, RANK_PLURALS)
        for r, word in enumerate(words)
    },
    **{
        word: range(s, 52, 4)
        for words in (SUIT_NAMES, SUIT_PLURALS)
        for s, word in enumerate(words)
    },
}
DECKS = [
    {"deck": "euchre", "remove": "9c 9d"},
    {"deck": "hearts aces kings 2x fives", "remove": "7h 8h 5c 5c 5d"},
    {"deck": "euchre 2xJk", "remove": "clubs", "jokers": "wild"},
    {"deck": "spades twos threes fours Jk", "jokers": "blank", "ace_low": False},
    {"deck": "2x aces kings queens 2c 2d 3c 3d 4c Jc"},
]


def number(word):
    return NUMBERS.index(word) if word in NUMBERS else int(word)


def wants(name):
    """For each card that the named hand needs, the cards that would do."""
    if found := re.fullmatch(r"a flush in (\w+)", name):
        return [range(SUIT_PLURALS.index(found[1]), 52, 4)] * 5
    if found := re.fullmatch(r"a (straight|run) from (\S+) to (\S+)", name.replace("10", "T")):
        low, top = (RANKS.index(end[0]) for end in found.groups()[1:])
        assert (top - low) % 13 == 4
        suits = range(4) if found[1] == "straight" else ["cdhs".index(found[3][1])]
        return [[4 * ((top - step) % 13) + suit for suit in suits] for step in range(5)]
    sets = [part.split() for part in name.split(" with ")]
    ranks = [RANK_PLURALS.index(rank) for count, rank in sets for _ in range(number(count))]
    return [range(4 * rank, 4 * rank + 4) for rank in ranks]


def lacks(name, cards, wild):
    cards, lacking = list(cards), 0
    for options in wants(name):
        if (card := next((card for card in cards if card in options), None)) is None:
            lacking += 1
        else:
            cards.remove(card)
    return max(0, lacking - wild * cards.count(JOKER))


def nearness(position, stack, unseen):
    hands = set(combinations(sorted([*stack, *unseen]), 5))
    takes = [Counter(hand) - Counter(stack) for hand in hands if wins(position.goal, hand)]
    fewest = min(take.total() for take in takes)
    outs = {card for take in takes if take.total() == fewest for card in take}
    return fewest, sum(card in outs for card in unseen)


def hand_named(words, position, stack):
    """Check that a winning Stack is the hand in "a flush" or "a flush (better than ...)"."""
    goal, (name, _, beaten) = position.goal, words.partition(" (better than ")
    made = oracle.targets_made(stack, goal.wild, goal.ace_low, False, goal.wraparound)
    assert beaten == ("" if position.target in made else f"{position.target.phrase})")
    if name == "five of a kind":
        assert len({card.rank for card in stack} - {None}) == 1
    else:
        assert any(Target(hand).phrase == name for hand in made if hand >= position.target)


def check(position, played, best, reason):
    unseen = list(Counter(dict(enumerate(position.unseen))).elements())
    (mine, discarded), (better, _) = position.after(played), position.after(best)
    wild, named = position.goal.wild, parse_cards(re.findall(CARD, reason))
    if found := re.search(r"(?:^|so )((?:(?!so ).)+) (?:is|are) no longer possible", reason):
        assert lacks(found[1], [*mine, *unseen], wild)
        was_open = not lacks(found[1], [*position.stack, *position.pool, *unseen], wild)
        assert was_open == (", so " in reason)
        if was_open:
            blamed = parse_cards(re.findall(CARD, reason.partition(", so ")[0]))
            blamed = blamed[1:] if reason.startswith(f"taking the {played.take} ") else blamed
            assert not Counter(blamed) - Counter(discarded)
            assert not lacks(found[1], [*mine, *unseen, *blamed], wild)
            assert reason.startswith("passing") == (played == PASS)
            assert "gave up" not in reason or blamed[-1] == played.discard
        elif "already discarded" in reason:
            gone = parse_cards(re.findall(CARD, reason.partition("possible")[2]))
            assert set(gone) <= set(position.discards)
        else:
            assert lacks(found[1], position.deck.cards, wild)
    elif found := re.search(r"you (\w+) cards? from .* been (\w+) away", reason):
        far = [nearness(position, stack, unseen)[0] for stack in (mine, better)]
        assert far == [number(word) for word in found.groups()]
    elif found := re.search(r"after it (\w+) unseen .* against (\w+)", reason):
        outs = [nearness(position, stack, unseen)[1] for stack in (mine, better)]
        assert outs == [number(word) for word in found.groups()]
    elif found := re.search("fewer cards towards (.*)", reason):
        assert lacks(found[1], mine, wild) > lacks(found[1], better, wild)
    elif found := re.search("that makes (.*), and a better", reason):
        (made,) = (target for target in Target if target.phrase == found[1])
        assert made > position.target and wins(position.deck.goal(made), mine)
        assert not position.goal.or_better
    elif "at once" in reason:
        assert named == (best.take,) and wins(position.goal, better)
        hand_named(re.search("have made (.*) at once", reason)[1], position, better)
    else:
        assert reason.startswith("no one card")


def check_explanation(position, swap):
    stack, reason = position.after(swap)[0], explain(position, swap)
    unseen = list(Counter(dict(enumerate(position.unseen))).elements())
    if wins(position.goal, stack):
        return hand_named(reason.removeprefix("that makes "), position, stack)
    if found := re.match("for (.*?), ", reason):
        assert position.goal.or_better
        assert found[1] in [target.phrase for target in Target if target > position.target]
    if found := re.search(r"(\w+) unseen cards? wins?", reason):
        keeps = list(combinations(stack, 4))
        outs = [c for c in unseen if any(wins(position.goal, (*kept, c)) for kept in keeps)]
        assert len(outs) == number(found[1].replace("no", "none"))
    if "nothing held helps yet" in reason:
        return None
    held, _, left = reason.partition(" held")
    for cards, words in ((stack, held), (unseen, left)):
        for count, noun in re.findall(rf"\b(no|{'|'.join(NUMBERS)}) ({'|'.join(GROUPS)})\b", words):
            assert sum(card in GROUPS[noun] for card in cards) == number(count.replace("no", "0"))
        assert set(parse_cards(re.findall(CARD, words))) <= set(cards)
    return None


@pytest.mark.parametrize("house_rules", [False, True])
def test_every_reason_is_true_of_any_two_swaps(house_rules):
    rng, kinds = random.Random(0), Counter()
    for seed in range(700):
        deck = make_deck(**rng.choice(DECKS))
        if house_rules:
            deck = make_deck(deck, **drawn_rules(rng, deck.ace_low).changes)
        game = Game.from_seed(deck, rng.choice(list(Target)), seed)
        for _ in range(rng.randrange(3)):
            game = game if game.over else game.play(rng.choice(game.position.swaps))
        if game.over:
            continue
        played, best = rng.sample(game.position.swaps, 2)
        if deck.rules.may_pass:
            played, best = rng.sample([game.position.swaps[0], PASS], 2)
        check_explanation(game.position, best)
        if not game.play(played).won:
            kind, reason = diagnose(game.position, played, best)
            check(game.position, played, best, reason)
            assert kind != "left-needed" or best != PASS
            assert kind != "gave-up-needed" or played != PASS
            kinds[kind] += 1
    assert set(kinds) == set(KINDS_IN_WORDS)


@pytest.mark.parametrize(
    ("target", "stack", "pool", "swap", "reason"),
    [
        (
            *("quads", "9h 9d Kc 2s 4d", "9c 9s Kd 5h 7h", "2s 9c"),
            "taking the 9c discards the 9s, so four nines are no longer possible",
        ),
        (
            *("quads", "Kh Ks Kd 9c 9d", "Jc 7h 7s 2c Ac", "Kh 7h"),
            "you gave up the Kh, so four kings are no longer possible",
        ),
        (
            *(7, "Ts Js Qs Ks 2d", "As 9s 3c 4d 7h", "2d As"),
            "that makes a royal flush, and a better hand does not count",
        ),
    ],
)
def test_a_grade_says_what_was_wrong(target, stack, pool, swap, reason):
    assert stackpool.grade(target, swap, stack=stack, pool=pool, effort="quick").reason == reason
