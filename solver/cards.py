"""Cards, and reading them as people type them.

A card is a number from 0 to 52 (see `Card`). A collection of cards is either a sequence of those,
or *counts*: a list of 53 numbers that gives the copies of each card.

Text is read in three steps. `plain_text` rewrites the rarer spellings, such as "ace of hearts" or
an emoji. `pieces` splits the result at any separator. `read_piece` reads each piece as one card, or
as several with no space between them. shorthand.py adds names for many cards at once.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from stackpool.solver.errors import InputError, quote

RANKS = "23456789TJQKA"
SUITS = "cdhs"
SUIT_SYMBOLS = "♣♦♥♠"
RANK_NAMES = (
    *("two", "three", "four", "five", "six", "seven", "eight"),
    *("nine", "ten", "jack", "queen", "king", "ace"),
)
RANK_PLURALS = tuple("sixes" if name == "six" else f"{name}s" for name in RANK_NAMES)
SUIT_NAMES = ("club", "diamond", "heart", "spade")
SUIT_PLURALS = tuple(f"{name}s" for name in SUIT_NAMES)
TEN = 8  # A rank is a place in RANKS.
ACE = 12
JOKER = 52
KINDS = 53  # The number of different cards, the joker included.


class Card(int):
    """A card as a number: 4 × rank + suit.

    So 0 is the two of clubs and 51 the ace of spades, and 52 is the joker. Compiled code gets the
    rank as `card >> 2` and the suit as `card & 3`. This is also the *card order* that settles ties.
    """

    __slots__ = ()

    @property
    def rank(self) -> int | None:
        """0 for a two, up to 12 for an ace, or None for the joker."""
        return None if self == JOKER else self >> 2

    @property
    def suit(self) -> int | None:
        """An index into `SUITS`, or None for the joker."""
        return None if self == JOKER else self & 3

    def __repr__(self) -> str:
        return "Jk" if self == JOKER else RANKS[self >> 2] + SUITS[self & 3]


CARDS = tuple(map(Card, range(KINDS)))
Cards = str | Iterable[str | Card]

_SPELLINGS = {str(card).lower(): card for card in CARDS} | {"joker": CARDS[JOKER]}
CARD = re.compile(r"joker|jk|(?:10|[2-9tjqka])[cdhs]")
SUIT_FIRST = re.compile(r"([♣♦♥♠])(10|[2-9tjqka])")
_SUIT_LETTERS = str.maketrans(SUIT_SYMBOLS, SUITS)
# Other symbols for the suits, and Unicode's playing cards, with the text that each becomes.
SYMBOLS: dict[int, int | str] = {
    **str.maketrans("♧♢♡♤❤", "♣♦♥♠♥"),
    **dict.fromkeys((0x1F0BF, 0x1F0CF, 0x1F0DF), " Jk "),
    # Unicode has a row for each suit, from the ace up, with a knight after the jack.
    **{
        0x1F0A1 + 16 * row + place: f" {rank}{suit} "
        for row, suit in enumerate("shdc")
        for place, rank in enumerate("A23456789TJ QK")
        if rank != " "
    },
}
# Marks of emoji style and of text direction, and spaces of no width, which come with pasted text.
INVISIBLE = re.compile("[\ufe0e\ufe0f\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
# The space in "A ♥", unless the symbol starts the next card, as in "♠A ♥K".
GAP_BEFORE_SUIT = re.compile(r"([0-9TJQKA]) (?=[♣♦♥♠](?![0-9TJQKA]))", re.IGNORECASE)
IN_WORDS = re.compile(
    rf"\b({'|'.join(RANK_NAMES)}|10|[{RANKS}])\s+of\s+({'|'.join(SUIT_NAMES)})s?\b", re.IGNORECASE
)
# A stretch of text between separators: spaces, commas and the like, quotes and square brackets.
PIECE = re.compile(r"""[^\s,;/|'"\[\]\u2018\u2019\u201c\u201d\u3001]+""")


def _in_letters(match: re.Match[str]) -> str:
    rank = match[1].lower()
    return (RANKS[RANK_NAMES.index(rank)] if rank in RANK_NAMES else rank) + match[2][0]


def plain_text(cards: Cards, field: str) -> str:
    """A list of cards as one text, with the rarer ways to write a card made usual.

    Here and below, `field` is the name of the user's argument, for any InputError.
    """
    if not isinstance(cards, str):
        items = list(cards) if isinstance(cards, Iterable) else [cards]
        for item in items:
            if not isinstance(item, str | Card):
                raise not_a_card(item, field)
        cards = ",".join(map(str, items))
    if not cards.isascii():
        cards = unicodedata.normalize("NFKC", INVISIBLE.sub("", cards)).translate(SYMBOLS)
        cards = GAP_BEFORE_SUIT.sub(r"\1", cards)
    return IN_WORDS.sub(_in_letters, cards) if "of" in cards.lower() else cards


def pieces(cards: Cards, field: str) -> list[str]:
    """The words of a list of cards, whatever separates them."""
    return PIECE.findall(plain_text(cards, field))


def not_a_card(piece: object, field: str) -> InputError:
    """The error for a piece that cannot be read. It names any character outside ASCII."""
    for character in str(piece).translate(_SUIT_LETTERS):
        if not character.isascii():
            name = unicodedata.name(character, "a character with no name")
            cause = f"it holds {character!r} (U+{ord(character):04X}, {name})"
            break
    else:
        cause = "write a rank (2-10, T, J, Q, K, A) and then a suit (c, d, h, s), as in Ah or 10d"
    return InputError("unreadable-card", field, f"{quote(piece)} is not a card: {cause}.")


def read_piece(piece: str, field: str) -> list[Card]:
    """The cards in a piece such as "Ah" or "AhKh10h". Anything else raises InputError."""
    text = piece.lower()
    if text in _SPELLINGS:
        return [_SPELLINGS[text]]
    if text[0] in SUIT_SYMBOLS:
        text = SUIT_FIRST.sub(r"\2\1", text)
    text = text.translate(_SUIT_LETTERS)
    found = CARD.findall(text)
    if not found or "".join(found) != text:
        raise not_a_card(piece, field)
    return [_SPELLINGS[name.replace("10", "t")] for name in found]


def parse_cards(cards: Cards, field: str = "cards") -> tuple[Card, ...]:
    """The cards that a text or a list names, in its order. A bad one raises InputError."""
    return tuple(card for piece in pieces(cards, field) for card in read_piece(piece, field))


def spell(cards: Iterable[int]) -> str:
    """Cards as text that `parse_cards` reads, such as "Ah Td Jk"."""
    return " ".join(str(CARDS[card]) for card in cards)


def tally(cards: Iterable[int]) -> list[int]:
    """The counts of `cards`: how many there are of each of the 53 kinds."""
    counts = [0] * KINDS
    for card in cards:
        counts[card] += 1
    return counts


def spread(counts: Sequence[int]) -> tuple[Card, ...]:
    """The cards that these counts stand for, in card order."""
    return tuple(card for card in CARDS for _ in range(counts[card]))


def surplus(counts: Sequence[int], base: Sequence[int]) -> list[int]:
    """For each card, the copies that `counts` has beyond those of `base`, or 0 if it has fewer."""
    return [max(0, counts[card] - base[card]) for card in CARDS]
