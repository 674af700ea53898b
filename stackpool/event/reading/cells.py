"""One cell of a spreadsheet, read as people fill it in: a number, a tick, or a list of skills.

Each reader takes the cell's text, and raises `ValueError` with a message for the GM.
"""

import re
import unicodedata

from stackpool.event.model import plain
from stackpool.solver.deck import count_cards
from stackpool.solver.errors import InputError, quote

_NOTHING = {"", "-", "--", "\u2013", "\u2014", "none", "n/a", "n.a.", "na", "nil", "nothing"}
_YES = {"yes", "y", "true", "1", "x", "checked", *"✓✔☑☒✅"}
_NO = {"no", "n", "false", "0", "unchecked", "open", "not yet", *"☐✗✘❌"}
# A point before three digits is refused: 1.000 is a thousand in some places and one in others.
_WHOLE_NUMBER = re.compile(r"\+?(\d{1,9}|[1-9]\d{0,2}(?:[, ']\d{3}){1,2})(?:[.,]0{1,2})?")
_SKILL_AND_RANK = re.compile(
    r"""[\s,;/|&+]* (?:and\s+)?                    # what parts it from the skill before
    (?P<skill>[^\W\d_][^\d,;:=(\n]*?)
    (?: \s*[:=]\s*\+? | \s*\(\+? | \s*\+ | \s+(?:x|×|rank|level)\s* | \s+[-\u2013]\s+ | \s* )
    (?P<rank>\d{1,9}) \)? (?![.,]?\d) [\s,;.]*""",
    re.VERBOSE | re.IGNORECASE,
)


def is_nothing(text: str) -> bool:
    """Whether a cell is empty, or says so."""
    return plain(text) in _NOTHING


def is_unticked(text: str) -> bool:
    """Whether a cell is empty, or holds the "no" or 0 that a spreadsheet puts in a spare row."""
    return is_nothing(text) or plain(text) in _NO


def is_cards(text: str) -> bool:
    """Whether a cell names cards. A bare 5 is taken for a count, and not for the fives."""
    try:
        return not text.isdigit() and any(count_cards(text))
    except InputError:
        return False


def as_whole_number(text: str) -> int | None:
    match = _WHOLE_NUMBER.fullmatch(plain(text))
    return int(re.sub(r"\D", "", match[1])) if match else None


def as_any_number(text: str) -> float | None:
    """Also a number with a fraction, such as a row of averages has."""
    if (whole := as_whole_number(text)) is not None:
        return whole
    return float(text.replace(",", ".")) if re.fullmatch(r"[0-9]+[.,][0-9]+", text) else None


def whole_number(text: str) -> int:
    """A count of something. "None" is 0, and a unit such as "crystals" may follow the number."""
    number = 0 if is_nothing(text) else as_whole_number(re.sub(r"(?i)\s*crystals?$", "", text))
    if number is None and text.startswith("="):
        raise ValueError(
            f"The formula {quote(text)} has no result yet. Open the file in a spreadsheet program, "
            "and save it again."
        )
    if number is None and re.fullmatch(r"\d{1,3}\.\d{3}", text):
        raise ValueError(f"{quote(text)} may be thousands or a fraction. Write it with no point.")
    if number is None:
        raise ValueError(f"Write a whole number, 0 or more, not {quote(text)}.")
    return number


def pool_limits(text: str) -> int | str | list[int | str]:
    """The most Pools: one limit, or a list with one for each difficulty. "All" is no limit."""
    words = re.findall(r"[^\s,;/\[\]\"']+", re.sub(r"\s*pools?$", "", plain(text)))
    limits: list[int | str] = [
        "none" if word in ("all", "none") else whole_number(word) for word in words
    ]
    return limits[0] if len(limits) == 1 else limits


def rank(text: str) -> int:
    if (number := 0 if is_nothing(text) else as_whole_number(text)) is None:
        raise ValueError(
            f"A Task needs this skill, so its rank is a whole number, not {quote(text)}."
        )
    return number


def is_tick(text: str, *own_words: str) -> bool:
    """Whether a cell says yes or no, as `tick` reads it."""
    return _tick_word(text) in (*_YES, *own_words) or is_unticked(_tick_word(text))


def tick(text: str, own_word: str = "yes") -> bool:
    """Whether a cell says yes. It may do so with its column's `own_word`, such as "done"."""
    if not is_tick(text, own_word):
        raise ValueError(f"Write yes or no, not {quote(text)}.")
    return not is_unticked(_tick_word(text))


def _tick_word(text: str) -> str:
    return plain(text).removesuffix("\ufe0f")  # That mark asks for a sign to be drawn in colour.


def skill_list(text: str) -> list[tuple[str, int]]:
    """Each skill with its rank, from "mechanic 4, academic 1" or "Mechanic +4 / Academic (1)"."""
    text = unicodedata.normalize("NFKC", text)
    skills = [(match["skill"], int(match["rank"])) for match in _SKILL_AND_RANK.finditer(text)]
    # A last word with no letter is a stray sign, such as the minus in "mechanic -1".
    stray = any(not re.search(r"[^\W_]", skill.split()[-1]) for skill, _ in skills)
    if stray or _SKILL_AND_RANK.sub("", text):
        message = 'List skills with their ranks, which are whole numbers: "mechanic 4, academic 1"'
        raise ValueError(f"{message}, not {quote(text)}.")
    return skills
