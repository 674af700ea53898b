"""Reading the Gamemaster's word for one roll out of a typed line, such as "fire with advantage".

Each phrase that is understood is cut out of the line, and typed.py reads what is left as a Task.
"""

import re
from typing import Any

from stackpool.bridge.reading import read_number
from stackpool.bridge.rules import SYSTEMS
from stackpool.solver.errors import InputError
from stackpool.solver.wording import NUMBERS

# The ways to name a system. "Engineer" is not one of them.
_SYSTEM = r"(?:comms|commu\w*|compu\w*|engines?|sensors?|struc\w*|weapons?)\b"

# Each row is a field of tasks.Ruling, a phrase whose group is its number, and that number's sign. A
# phrase with no number counts 1. Earlier rows are tried first.
_PHRASES = (
    ("complication_range", r"complication range(?: of|\s*=)?\s*(\d+)", 1),
    ("complications", r"(?:(\d+) )?complications?", 1),
    ("advantages", r"(?:(\d+) )?advantages?", 1),
    ("strength", r"strength\s*=?\s*(\d+)", 1),
    ("modifier", r"(?:diff[a-z]*|modifier)\s*=?\s*([+-]\d+)", 1),
    ("modifier", r"([+-]\d+)(?: diff[a-z]*|(?=\s*(?:,|$)))", 1),
    ("modifier", r"modifier\s*=?\s*(\d+)", 1),
    ("modifier", r"(?:(\d+) )?harder", 1),
    ("modifier", r"(?:(\d+) )?easier", -1),
    ("difficulty", r"diff[a-z]*(?: of| is|\s*=)?\s*(\d+)", 1),
)
_LIMITS = {"complication_range": (1, 19), "strength": (1, 20), "modifier": (-20, 20)}
# These add up if a line gives them twice. For the other fields, the last number stands.
_CUMULATIVE = ("complications", "advantages", "modifier")
_DIGITS = {word: str(number) for number, word in enumerate(NUMBERS) if number}


def in_digits(text: str) -> str:
    """The text in lower case, with "two" as "2" and so on."""
    return re.sub(r"\w+", lambda word: _DIGITS.get(word[0], word[0]), text.casefold())


def cut_system(text: str, lead: str) -> tuple[str, str | None]:
    """The text without `lead` and the system that follows it, and that system's full name."""
    found = re.search(rf"\b(?:{lead}) (?:the |its |their |our )?({_SYSTEM})", text)
    if not found:
        return text, None
    system = next(system for system in SYSTEMS if system.startswith(found[1][:4]))
    return text.replace(found[0], " "), system


def cut_ruling(text: str) -> tuple[str, dict[str, Any]]:
    """The line without its rulings, and the fields of a Ruling that they give."""
    text = " ".join(in_digits(text).replace("−", "-").replace(":", " ").split())
    # The name of this entry holds a ruling's word. What it helps is asked once it has passed.
    text = re.sub(r"\bcre\w*[ _-](?:an? )?adv\w*(?: (?:for|on|to help) [^,]*)?", "create", text)
    text, aim = cut_system(text, r"(?:aim\w* )?at|target\w*|choos\w*")
    fields: dict[str, Any] = {"aim": aim} if aim else {}
    for name, phrase, sign in _PHRASES:
        # A number that follows "buy" counts dice, as in "buy 2 harder".
        pattern = rf"(?<!buy )(?<!\w){phrase}\b"
        for found in re.finditer(pattern, text):
            number = read_number(found[1] or 1, name, *_LIMITS.get(name, (0, 20)))
            fields[name] = sign * number + (fields.get(name, 0) if name in _CUMULATIVE else 0)
        text = re.sub(pattern, " ", text)
    return text, fields


def cut_reroll(text: str) -> tuple[str, str]:
    """The line without its mention of a reroll, and that mention, such as "after a free reroll"."""
    text = in_digits(text)
    found = re.search(
        r"\b(?:(?:with|and|then|after) )?(?:an? )?(?:free |det\w* )?re-?roll\w*"
        r"(?: (?:with|for|using) det\w*| (?:for )?free| (?:the |\d )?(?:dice|die|damage))?",
        text,
    )
    return (text.replace(found[0], "").strip(" ,"), found[0]) if found else (text, "")


def read_report(text: str) -> tuple[str, int] | None:
    """The successes and complications in a line such as "5 with complication", if it is one."""
    text = in_digits(text)
    if re.fullmatch(r"\d+ compl\w*", text):
        message = "Give the successes and then the complications, as in: 3 with 1 complication."
        raise InputError("bad-number", "successes", message)
    found = re.fullmatch(
        r"([+-]?\d+)(?: ?success(?:es)?)?"
        r"(?:(?:,| with| and| plus| ?\+)+ ?(?:an? |(\d{1,3}) )?(compl\w*))?",
        text,
    )
    return (found[1], int(found[2] or 1) if found[3] else 0) if found else None
