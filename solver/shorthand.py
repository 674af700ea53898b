"""Shorthand for many cards, as users write it to describe a deck: "faces, 2x As, both jokers".

Besides single cards, a list may name a *preset*, which is a whole deck, or a *family*, which is a
whole rank, a whole suit, the face cards or the jokers. Any name may have a number of copies before
or after it.

`items` reads such a list. It first rewrites the many ways of giving a number into three, and then
pairs each number with its name. Text that could mean two things, such as "2 hearts", is refused
with both meanings. `in_words` goes the other way, from counts to a short text.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stackpool.solver import cards as names
from stackpool.solver.cards import CARDS, JOKER, Card, Cards, pieces, plain_text, read_piece
from stackpool.solver.errors import InputError, quote
from stackpool.solver.wording import NUMBERS, counted

MAX_CARDS = 162  # The largest deck allowed: three standard decks with two jokers each.

PRESETS = {
    "standard": CARDS[:52],
    "double": CARDS[:52] * 2,
    "six-plus": CARDS[16:52],
    "piquet": CARDS[20:52],
    "euchre": CARDS[28:52],
    "pinochle": CARDS[28:52] * 2,
}
_RANKS = {word: CARDS[4 * rank : 4 * rank + 4] for rank, word in enumerate(names.RANK_PLURALS)}
_SUITS = {word: CARDS[suit:52:4] for suit, word in enumerate(names.SUIT_PLURALS)}
# The cards of each family, under each of its spellings: "nines" or "9*", "hearts" or "*h".
FAMILIES = (
    {
        spelling: cards
        for letter, (word, cards) in zip(names.RANKS.lower(), _RANKS.items(), strict=True)
        for spelling in (word, f"{letter}*", f"{letter.replace('t', '10')}*")
    }
    | {
        spelling: cards
        for suit, (word, cards) in enumerate(_SUITS.items())
        for spelling in (word, f"*{names.SUITS[suit]}", f"*{names.SUIT_SYMBOLS[suit]}")
    }
    | {"faces": CARDS[36:48], "jokers": (CARDS[JOKER],) * 2}
)

# Each rewrites a way of writing as `2x` before a name, `x2` after it, or a bare number. The page
# uses these patterns too, so none has a lookbehind, which Safari lacked before 16.4.
REWRITES = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        # "9's" is the rank.
        (r"\b(10|[2-9tjqka])['\u2019]s\b", r"\1*"),
        (r"\bface\s+cards\b", "faces"),
        (r"\b(?:both|(?:a\s+)?pair\s+of)\b", " 2 "),
        (r"\b(?:and|plus)\b|[&+]", ","),
        # The last rewrite split "six-plus", so join it again.
        (r"\bsix-,", "six-plus"),
        # A full stop ends a phrase.
        (r"([a-z♣♦♥♠])\.(?!\S)", r"\1,"),
        # Words that add nothing, as in "the red joker" and "all hearts".
        (r"\b(?:the|cop(?:y|ies)\s+of)(?=\s+\S)|\b(?:red|black)(?=\s+joker\b)", " "),
        (r"\ball(?=\s+\S)(?!\s+(?:10|[2-9tjqka])s\b)|\ba(?=\s+joker)", " "),
        # Numbers of copies, in turn: "(2)", "2 x As", "As x 2", "As*2" and "2As".
        (r"\(\s*[x×]?\s*([0-9]{1,4})\s*[x×]?\s*\)", r" x\1 "),
        (r"(^|[^\w×*])([0-9]{1,4})(?:\s*[x×]|\s+\*\s|\*(?=[0-9a-z]+[cdhs♣♦♥♠]\b|j))", r"\1\2x "),
        (r"(^|[^0-9])[x×]\s*([0-9]{1,4})(?![\w*♣♦♥♠])", r"\1 x\2 "),
        (r"([a-z♣♦♥♠])\*([0-9]{1,4})(?![\w*♣♦♥♠])", r"\1 x\2 "),
        (r"\b([0-9]{1,4})(?=joker|jk|[tjqka][cdhs])", r"\1 "),
    )
]
# "All 9s" could be the nines, or every copy of the nine of spades.
_ALL_OF_A_SPADE = re.compile(r"\ball\s+((?:10|[2-9tjqka])s)\b", re.IGNORECASE)
_COPIES = re.compile(r"x?(?P<number>[0-9]{1,4})x?")


class Item(NamedTuple):
    """One name from a list, as the cards that it stands for, with all their copies."""

    cards: tuple[Card, ...]
    family: bool  # Whether it names a family, and gives no number of copies.


def check_size(size: int, field: str) -> None:
    if size > MAX_CARDS:
        message = f"That is more than {MAX_CARDS} cards, the most that a deck may hold."
        raise InputError("deck-too-large", field, message)


def _number(word: str) -> int | None:
    """The number that a word such as "2", "2x", "x2" or "two" gives, or None."""
    match = _COPIES.fullmatch(word.lower())
    spelled = NUMBERS.index(word.lower()) if word.lower() in NUMBERS[1:] else None
    return int(match["number"]) if match else spelled


def _is_bare(number: str) -> bool:
    """Whether it is a number with no "x", which could also be meant as a rank."""
    return number.isdigit() or number.lower() in NUMBERS


def _ambiguous(words: Sequence[str], one: str, other: str, field: str) -> InputError:
    message = f"{quote(' '.join(words))} could mean {one}, or {other}. Write the one that you mean."
    return InputError("ambiguous-cards", field, message)


def _of_family(word: str, name: str, number: int, field: str) -> int:
    """The copies of each card that a bare number before a family means.

    "4 nines" is the whole family once. Any other number is ambiguous, and raises InputError.
    """
    family = FAMILIES[name.lower()]
    if number == len(family):
        return 1
    if name.lower() in _SUITS and 2 <= number <= 10:
        some = f"the card {family[number - 2]}"
    else:
        some = f"some of them, such as {names.spell(family[: min(number, 4)])}"
    raise _ambiguous((word, name), some, f"{number} of each: {number}x {name}", field)


def _with_copies(cards: Cards, field: str) -> list[tuple[str, int | None]]:
    """Each name in a list, with the number of copies written beside it, or None."""
    text = plain_text(cards, field)
    for pattern, replacement in REWRITES:
        text = pattern.sub(replacement, text)
    if spade := _ALL_OF_A_SPADE.search(text):
        rank = names.RANK_PLURALS[read_piece(spade[1], field)[0] >> 2]
        raise _ambiguous(spade[0].split(), f"the card {spade[1]}", f"the rank: {rank}", field)
    phrases = [words for phrase in re.split("[,;\n]", text) if (words := pieces(phrase, field))]
    named: list[tuple[str, int | None]] = []
    waiting = ""  # A number whose name is still to come.
    for words in phrases:
        for place, word in enumerate(words):
            number, last_lacks_number = _number(word), bool(named) and named[-1][1] is None
            if number is None:
                number = _number(waiting)
                if number and _is_bare(waiting) and not word.lower().startswith(("joker", "jk")):
                    if word.lower() in FAMILIES:
                        number = _of_family(waiting, word, number, field)
                    elif last_lacks_number and place > 1:
                        last = named[-1][0]
                        one, other = f"'{last} x{number}, {word}'", f"'{last}, {number}x {word}'"
                        raise _ambiguous((last, waiting, word), one, other, field)
                named.append((word, number))
                waiting = ""
            elif waiting:
                raise names.not_a_card(waiting, field)
            elif last_lacks_number and (
                word[0] in "xX" or (word[-1] in "xX" and 0 < place == len(words) - 1)
            ):
                named[-1] = (named[-1][0], number)
            else:
                waiting = word
        if _is_bare(waiting):  # It is a card with no suit, as in "9 and 10 of hearts".
            raise names.not_a_card(waiting, field)
    if waiting:
        message = f"{quote(waiting)} needs a card after it. Write 2x As, or As x2."
        raise InputError("unreadable-card", field, message)
    return named


def items(cards: Cards, field: str) -> Iterator[Item]:
    """The items of a list in shorthand. Raises InputError if it is unreadable or too large."""
    size = 0
    for name, copies in _with_copies(cards, field):
        word = "joker" if name.lower() == "jokers" and copies is not None else name.lower()
        named = FAMILIES.get(word) or PRESETS.get(word)
        named = named or tuple(read_piece(word if word == "joker" else name, field))
        times = 1 if copies is None else copies
        size += len(named) * times
        check_size(size, field)
        yield Item(named * times, copies is None and word in FAMILIES)


def in_words(counts: Sequence[int], jokers: str | None = None) -> str:
    """Cards for a person to check, with whole ranks and suits by name: "twos, 9c Kd, 2x As"."""
    parts = []
    for copies in sorted(set(counts[:JOKER]) - {0}):
        cards = {card for card in CARDS[:JOKER] if counts[card] == copies}
        suits = {word: family for word, family in _SUITS.items() if cards.issuperset(family)}
        ranks = {word: family for word, family in _RANKS.items() if cards.issuperset(family)}
        whole = suits if len(suits) == len(_SUITS) else ranks | suits
        singles = sorted(cards.difference(*whole.values()))
        times = f"{copies}x " if copies > 1 else ""
        parts += [times + word for word in whole]
        parts += [f"{times}{card}" for card in singles] if times else [names.spell(singles)]
    if counts[JOKER]:
        parts.append(counted(counts[JOKER], f"{jokers or ''} joker".strip()))
    return ", ".join(filter(None, parts))
