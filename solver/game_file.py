"""The saved game: a line of text for each step. docs/play.md describes the format.

A file is read by playing its steps again under the rules, so a fault is found at its own line. The
*head* is the part that sets the game up, before any step.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.parse import unquote

from stackpool.solver.cards import parse_cards, spell
from stackpool.solver.deck import count_cards
from stackpool.solver.deck_file import on_line
from stackpool.solver.errors import InputError, quote, unknown_name
from stackpool.solver.knowledge import KINDS, Entry, Knowledge
from stackpool.solver.moment import MOST_SEED, Correction, Deal, Link, Moment, Recall
from stackpool.solver.position import Swap, read_swap, swap_text
from stackpool.solver.rule_lines import JOINED_KINDS, RULE_KINDS, usual_kind
from stackpool.solver.targets import parse_target

FORMAT = 3

_Game = TypeVar("_Game", bound=Moment)

_VERSION = re.compile(r"game\s+([0-9]{1,9})", re.IGNORECASE)
_LINE = re.compile(
    rf"(?P<key>{JOINED_KINDS}|[^\s:=0-9]*)"
    r"(?:\s*(?P<pool>[0-9]{1,9})\s*:|\s*[:=]?)(?P<text>.*)",
    re.IGNORECASE | re.DOTALL,
)
_HEAD_KEYS = ("player", "target", "seed", "order", "deck", "discards", "forgotten", "learn")
_PLAY_KEYS = ("stack", "pool", "swap", "recall")
# A game is written in the oldest format that has all its lines, so that more releases open it.
_FORMATS = {
    **dict.fromkeys(("order", "discards", "forgotten", "missing", "seen", "count"), 2),
    **dict.fromkeys(("learn", "known", "recall", "changed", "listed", "player", *RULE_KINDS), 3),
}
_SURPRISE = "(surprise)"


def _step_lines(moment: Moment) -> list[tuple[str, str]]:
    """The key and the text of each line for the step that led to a moment, or for the head."""
    match moment.step:
        case Deal(number, cards, surprise):
            text = f"{spell(cards)} {_SURPRISE}" if surprise else spell(cards)
            return [(f"pool {number}" if number else "stack", text)]
        case Swap() as swap:
            return [("swap", swap_text(swap))]
        case Recall(cards):
            return [("recall", spell(cards))]
        case Correction(entries):
            return [*entries]
        case Knowledge() as known:
            return [("known", "standard"), *known.summary()]
    link = moment.link and f"{moment.link.name} {_escaped(moment.link.path)}"
    rest = {"discards": spell(moment.discards), "forgotten": moment.forgotten, "learn": link}
    shuffle = {"order": spell(moment.order)} if moment.seed is None else {"seed": str(moment.seed)}
    return [
        *([("player", _escaped(moment.player))] if moment.player else []),
        ("target", str(moment.target)),
        *((key, text) for key, text in shuffle.items() if text),
        ("deck", "standard"),
        *moment.known.summary(),
        *((key, str(text)) for key, text in rest.items() if text),
    ]


def _escaped(text: Path | str) -> str:
    """Text with anything that would end its line, or begin a comment, written as in a URL."""
    return re.sub(r"[%#\r\n]| $", lambda found: f"%{ord(found[0]):02X}", str(text))


def game_text(game: Moment) -> str:
    lines, version = [], 1
    for moment in game.moments:
        if isinstance(moment.step, Deal | Correction | Knowledge):
            lines.append("")
        for key, text in _step_lines(moment):
            lines.append(f"{key}: {text}" if text else key)
            version = max(version, 3 if text.endswith(_SURPRISE) else _FORMATS.get(key, 1))
        lines += moment.comments
    return "\n".join([f"stackpool game {version}", *lines, ""])


class _Line(NamedTuple):
    source: str
    number: int
    key: str
    pool: str | None  # The number after the key, as in "pool 3:".
    text: str
    comments: list[str]
    after_gap: bool = False  # Whether an empty line comes before it.

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Bad input within is reported as a fault of this line."""
        with on_line(self.source, self.number, "file"):
            try:
                yield
            except InputError as error:
                if error.code != "card-not-in-deck" or self.key not in _PLAY_KEYS:
                    raise
                mend = 'If the card is right, put "add:" and the card on the line before.'
                raise InputError(error.code, error.field, f"{error} {mend}") from None


def _bad(message: str) -> InputError:
    return InputError("bad-file", "file", message)


def _lines(text: str, source: str) -> list[_Line]:
    """The lines that say something, each with the comments that follow it."""
    lines: list[_Line] = []
    comments: list[str] = []
    gap = False
    for number, raw in enumerate(re.split(r"\r\n?|\n", text), 1):
        content, mark, comment = raw.partition("#")
        if (match := _LINE.match(content.strip())) and match[0]:
            key, rest = usual_kind(match["key"]), match["text"].strip()
            if key == "pass" and not rest:
                key, rest = "swap", "pass"
            comments = [] if lines else comments
            lines.append(_Line(source, number, key, match["pool"], rest, comments, gap))
        gap = not raw.strip()
        if mark:
            comments.append(mark + comment.rstrip())
    return lines or [_Line(source, 1, "", None, "", comments)]


def _check_version(line: _Line) -> None:
    match = _VERSION.fullmatch(line.text)
    if line.key != "stackpool" or not match:
        raise _bad('This is not a saved game, which begins "stackpool game 1".')
    if not 1 <= int(match[1]) <= FORMAT:
        mend = " Upgrade Stackpool." if int(match[1]) > FORMAT else ""
        raise _bad(f"This game is in format {match[1]}; this release reads 1 to {FORMAT}.{mend}")


def _check_key(line: _Line) -> None:
    if line.key not in (keys := (*_HEAD_KEYS, "known", *KINDS, *_PLAY_KEYS)):
        raise unknown_name("file", "line", line.key or line.text, keys)
    if line.pool and line.key != "pool":
        raise _bad(f'Only a Pool has a number: write "{line.key}:".')


def _number(line: _Line) -> int:
    if not re.fullmatch("[0-9]{1,19}", line.text) or int(line.text) > MOST_SEED:
        raise _bad(f"{line.key} is a whole number from 0 to {MOST_SEED}, not {quote(line.text)}.")
    return int(line.text)


def _entries(known: Knowledge, lines: list[_Line]) -> list[Entry]:
    entries = []
    for line in lines:
        with line.blamed():
            entries.append(known.read(line.key, line.text))
        known = known.after(entries[-1])
    return entries


def _described(lines: list[_Line]) -> Knowledge:
    """A whole deck: its cards, if a first line gives them, and then entries."""
    known = Knowledge()
    for at, line in enumerate(lines):
        with line.blamed():
            if line.key in KINDS:
                known = known.after(known.read(line.key, line.text))
            elif any(earlier.key in ("add", "remove", "seen", "listed") for earlier in lines[:at]):
                raise _bad("The deck line comes before the cards added and removed.")
            else:
                known = replace(known, possible=count_cards(line.text))
    for line in lines[-1:]:
        with line.blamed():
            known.checked()
    return known


def _start(kind: type[_Game], version: _Line, head: list[_Line]) -> _Game:
    given: dict[str, _Line] = {}
    for line in head:
        if line.key in _HEAD_KEYS and given.setdefault(line.key, line) is not line:
            with line.blamed():
                raise _bad(f"Line {given[line.key].number} already gave the {line.key}.")
    with given.get("target", version).blamed():
        if "target" not in given:
            raise _bad('A line such as "target: flush" must follow, before the Stack.')
        target = parse_target(given["target"].text)
    known = _described([line for line in head if line.key in ("deck", *KINDS)])
    discards, forgotten = given.get("discards"), given.get("forgotten")
    with (forgotten or discards or version).blamed():
        gone = discards.text if discards else "", _number(forgotten) if forgotten else 0
        game = kind.from_table(known, target, *gone)
    for line in (given[key] for key in ("seed", "order") if key in given):
        with line.blamed():
            if game.order or game.pools_dealt:
                raise _bad(f"A game with a {line.key} takes no other order, and no discards.")
            seeded = line.key == "seed"
            game = game.shuffled(_number(line)) if seeded else game.arranged(parse_cards(line.text))
    if "player" in given:
        game = replace(game, player=unquote(given["player"].text))
    if "learn" in given:
        name, _, path = given["learn"].text.partition(" ")
        game = replace(game, link=Link(Path(unquote(path.strip())), name))
    return _commented(game, [version, *head])


def _corrections(game: _Game, lines: list[_Line]) -> _Game:
    """The game after a run of deck lines. An empty line ends a step, if the deck is legal there."""
    first = 0
    for end in range(1, len(lines)):
        if lines[end].key == "known":
            game, first = _corrected(game, lines[first:end]), end
        elif lines[end].after_gap:
            with suppress(InputError):
                game, first = _corrected(game, lines[first:end]), end
    return _corrected(game, lines[first:])


def _corrected(game: _Game, lines: list[_Line]) -> _Game:
    if lines[0].key == "known":
        return _commented(game.informed(_described(lines)), lines)
    entries = _entries(game.known, lines)
    with lines[-1].blamed():
        return _commented(game.corrected(*entries), lines)


def _played(game: _Game, line: _Line) -> _Game:
    if line.key in _HEAD_KEYS:
        raise _bad(f"The {line.key} line belongs before the Stack.")
    if line.key == "recall":
        return game.recalling(line.text)
    if (line.key == "stack") == bool(game.stack):
        raise _bad("The Stack is already dealt." if game.stack else "The Stack must come first.")
    if line.key == "swap":
        return game.swapped(read_swap(line.text, game.position))
    if line.pool and not game.pool and int(line.pool) != game.pools_dealt + 1:
        raise _bad(f"Pool {game.pools_dealt + 1} comes next, not Pool {line.pool}.")
    cards = line.text.lower().removesuffix(_SURPRISE)
    return game.deal(line.text[: len(cards)], vouched=len(cards) < len(line.text))


def _commented(game: _Game, lines: list[_Line]) -> _Game:
    return replace(game, comments=(*game.comments, *(c for line in lines for c in line.comments)))


def parse_game(kind: type[_Game], content: bytes, source: str) -> _Game:
    """A saved game, as an instance of `kind`. An error names `source`, the line and the cause."""
    try:
        version, *lines = _lines(content.decode("utf-8-sig"), source)
    except UnicodeDecodeError as error:
        number = error.object.count(b"\n", 0, error.start) + 1
        raise _bad(f"{source}, line {number}: This is not UTF-8. Save it as UTF-8.") from None
    with version.blamed():
        _check_version(version)
    for line in lines:
        with line.blamed():
            _check_key(line)
    steps = (at for at, line in enumerate(lines) if line.key in (*_PLAY_KEYS, "known"))
    first = next(steps, len(lines))
    # Deck lines below "learn:" are the game's own steps, even before the Stack.
    first = next((at + 1 for at, line in enumerate(lines[:first]) if line.key == "learn"), first)
    game = _start(kind, version, lines[:first])
    for of_deck, group in groupby(lines[first:], lambda line: line.key in ("known", *KINDS)):
        if of_deck:
            game = _corrections(game, list(group))
            continue
        for line in group:
            with line.blamed():
                game = _commented(_played(game, line), [line])
    return game.dealt_on()
