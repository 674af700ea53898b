"""A deck from the options that every command and call shares, or from a deck file."""

import re
from pathlib import Path
from typing import NamedTuple, cast

from stackpool.solver.cards import CARDS, Cards, spell
from stackpool.solver.deck import STANDARD, Deck, Jokers, change, count_cards
from stackpool.solver.errors import InputError, quote
from stackpool.solver.files import read_text

DeckSource = Deck | Cards | Path | None

_LINE = re.compile(
    r"(?:(?P<key>add|remove|jokers|ace[-_ ]?low)\b\s*[:=]?|"
    r"(?P<sign>[-+\u2212\u2013]))?(?P<rest>.*)",
    re.IGNORECASE,
)
_ANSWERS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


class _Draft(NamedTuple):
    """A deck that further options may still complete."""

    counts: tuple[int, ...]
    jokers: str | None = None
    ace_low: bool = True


def make_deck(
    deck: DeckSource = None,
    add: Cards = "",
    remove: Cards = "",
    jokers: str | None = None,
    ace_low: bool | None = None,
) -> Deck:
    """The deck that the options describe. A string is cards; only a `Path` is read as a file.

    `jokers` and `ace_low`, when given, overrule those of a `Deck` or a file.
    """
    base = STANDARD if deck is None else deck
    if isinstance(base, Deck):
        if not (add or remove) and jokers is None and ace_low is None:
            return base
        draft = _Draft(base.counts, base.jokers, base.ace_low)
    elif isinstance(base, Path):
        draft = _read(base)
    else:
        draft = _Draft(count_cards(base))
    if isinstance(jokers, str):
        jokers = jokers.strip().lower()
    return Deck(
        change(draft.counts, add or "", remove or ""),
        cast(Jokers | None, draft.jokers if jokers is None else jokers),
        draft.ace_low if ace_low is None else ace_low,
    )


def _read(path: Path) -> _Draft:
    lines = []
    for number, line in enumerate(read_text(path, "deck").splitlines(), 1):
        match = _LINE.match(line.partition("#")[0].strip())
        if match and match[0]:
            key = (match["key"] or {None: "", "+": "add"}.get(match["sign"], "remove")).lower()
            key = "ace-low" if key.startswith("ace") else key
            lines.append((number, key, match["rest"].strip()))
    if not lines:
        raise InputError("bad-file", "deck", f"{path} lists no cards and no changes.")
    listed = next((key for _, key, _ in lines if key in ("", "add", "remove")), None) == ""
    draft = _Draft(count_cards("" if listed else "standard"))
    changed, ruled = False, set[str]()
    for number, key, rest in lines:
        try:
            if changed and not key:
                message = "cards after a change are unclear. Begin the line with add or remove."
                raise InputError("bad-file", "deck", message)
            if key in ruled:
                raise InputError("bad-file", "deck", f"{key} is set twice.")
            changed |= key in ("add", "remove")
            ruled |= {key} & {"jokers", "ace-low"}
            draft = _apply(draft, key, rest)
        except InputError as error:
            raise InputError(error.code, "deck", f"{path}, line {number}: {error}") from None
    return draft


def _apply(draft: _Draft, key: str, rest: str) -> _Draft:
    if key in ("", "add"):
        return draft._replace(counts=change(draft.counts, add=rest))
    if key == "remove":
        return draft._replace(counts=change(draft.counts, remove=rest))
    word = rest.strip("\"'").lower()
    if key == "jokers" and word in ("blank", "wild"):
        return draft._replace(jokers=word)
    if key != "jokers" and word in _ANSWERS:
        return draft._replace(ace_low=_ANSWERS[word])
    choices = "blank or wild" if key == "jokers" else "yes or no"
    raise InputError("bad-file", "deck", f"{key} is {choices}, not {quote(rest)}.")


def differences(deck: Deck, base: Deck = STANDARD) -> tuple[str, str]:
    """The cards to add to `base`, and those to remove from it, that give `deck`."""
    more = [deck.counts[card] - base.counts[card] for card in CARDS]
    added = spell(card for card in CARDS for _ in range(more[card]))
    return added, spell(card for card in CARDS for _ in range(-more[card]))


def deck_file_text(deck: Deck) -> str:
    """A deck file that reads back as `deck`."""
    added, removed = differences(deck)
    ace_low = "" if deck.ace_low else "no"
    lines = {"add": added, "remove": removed, "jokers": deck.jokers, "ace-low": ace_low}
    return "standard\n" + "".join(f"{key} {value}\n" for key, value in lines.items() if value)
