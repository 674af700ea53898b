"""A table of recorded games: turning its rows into games, and games into rows.

A game is the rows that share a player, a target and a `game` cell, in the order of their Pools. It
is played again row by row, so a card that was typed twice or a swap that was not possible is found
at its own row. A run's decisions.csv is such a table too, and writes its cells with the functions
here. docs/real-players.md describes the columns.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import filterfalse, pairwise
from pathlib import Path

from stackpool.solver import progress
from stackpool.solver.cards import parse_cards, spell
from stackpool.solver.deck import Deck, count_cards
from stackpool.solver.errors import InputError, quote
from stackpool.solver.game import Game
from stackpool.solver.knowledge import Entry, Knowledge
from stackpool.solver.position import Swap, read_swap
from stackpool.solver.recorded.games import RecordedGame, name_key
from stackpool.solver.recorded.rows import DECK_COLUMNS, ENTRY_COLUMNS, Row, bad_table, read_rows
from stackpool.solver.rule_lines import RULE_KINDS, rule_text
from stackpool.solver.targets import parse_target
from stackpool.solver.wording import listed

_DeckCells = frozenset[tuple[str, str]]  # The cells that describe a deck, each with its column.

# A spreadsheet may show the number 3 as 3.0, and a person may type "Pool 3".
_WHOLE = re.compile(r"(?:pool\s*)?([0-9]{1,4})(?:[.,]0*)?", re.IGNORECASE)


def played_text(swap: Swap) -> str:
    """A swap as a table holds it: the card given up and then the card taken, or "pass"."""
    return "pass" if swap.take is None else f"{swap.discard} {swap.take}"


def deck_columns(decks: Iterable[Deck]) -> dict[Deck, dict[str, str]]:
    """Return, for each deck, the cells that describe it with its rulings and house rules.

    Each is given as changes to the standard deck. All have the same columns, which are only those
    that some deck needs.
    """
    entries = {deck: dict(Knowledge.of(deck).summary()) for deck in dict.fromkeys(decks)}
    kinds = {kind for texts in entries.values() for kind in texts}
    used = {column: kind for column, kind in ENTRY_COLUMNS.items() if kind in kinds}
    return {
        deck: {"deck_cards": "standard"}
        | {column: texts.get(kind, "") for column, kind in used.items()}
        for deck, texts in entries.items()
    }


def table_rows(games: Sequence[RecordedGame]) -> Iterator[dict[str, object]]:
    """Yield a row for each swap of each game. `read_table` gets the same positions back."""
    positions = [position for each in games for position, _ in each.decisions]
    decks = deck_columns(position.deck for position in positions)
    any_joined_midway = not all(each.whole for each in games)
    # Two games with one name would be read back as one. A run's games on two decks are like that.
    uses = Counter[object]()
    for each in games:
        uses[key := (each.player, each.target, name_key(each.name))] += 1
        name = each.name if uses[key] == 1 else f"{each.name} ({uses[key]})"
        for pool, (position, swap) in enumerate(
            each.decisions, each.game.moments[0].pools_dealt + 1
        ):
            gone = {"discards": spell(position.discards), "forgotten": position.forgotten}
            yield {
                "player": each.player,
                "target": str(each.target),
                "game": name,
                "pool": pool,
                "stack": spell(position.stack),
                "pool_cards": spell(position.pool),
                "played": played_text(swap),
                **decks[position.deck],
                **(gone if any_joined_midway else {}),
            }


def _number(row: Row, column: str) -> int:
    with row.blamed(column):
        if not (found := _WHOLE.fullmatch(text := row.cells.get(column, ""))):
            fault = f"{quote(text)} is not a whole number" if text else "The cell is empty"
            mend = " It is the Pool's number in its game, from 1." if column == "pool" else ""
            raise bad_table(f"{fault}.{mend}")
    return int(found[1])


def _needed(row: Row, column: str) -> str:
    if column not in row.cells:
        mend = " If the player stopped here, delete the row." * (column == "played")
        raise bad_table(f"The cell is empty.{mend}")
    return row.cells[column]


def _deck_cells(row: Row) -> dict[str, str]:
    return {column: row.cells[column] for column in DECK_COLUMNS if column in row.cells}


@lru_cache(maxsize=256)  # Most rows of a table describe the same deck.
def _described(deck_cells: _DeckCells) -> Knowledge:
    """The deck that these cells describe. Beside `deck_cards`, the `deck` cell is only a name."""
    cells = dict(deck_cells)
    try:
        known = Knowledge(count_cards(cells.get("deck_cards") or cells.get("deck", "standard")))
    except InputError as error:
        mend = 'A deck is a preset or a list of cards. To keep a name under "deck", put those under'
        raise InputError(error.code, error.field, f'{error} {mend} "deck_cards".') from None
    for column, kind in ENTRY_COLUMNS.items():
        if column in cells:
            known = known.after(known.read(kind, cells[column]))
    return known.checked()


def _started(row: Row, known: Knowledge) -> Game:
    """The game as it stands before the Pool of its first row."""
    forgotten = _number(row, "forgotten") if "forgotten" in row.cells else 0
    with row.blamed("discards"):
        game = Game.from_table(known, row.cells["target"], row.cells.get("discards", ""), forgotten)
    with row.blamed("stack"):
        return _dealt(game, _needed(row, "stack"))


def _continued(game: Game, row: Row) -> Game:
    """The game once it is checked against what a later row says of the Stack and the discards."""
    with row.blamed("stack"):
        stack = parse_cards(row.cells.get("stack", ""))
        if stack and sorted(stack) != sorted(game.stack):
            message = f"The swap before this one left {spell(game.stack)}, not {spell(stack)}."
            raise bad_table(message)
    with row.blamed("discards"):
        recalled = Counter(parse_cards(row.cells.get("discards", ""))) - Counter(game.discards)
        return game.recalling(list(recalled.elements())) if recalled else game


def _check_turn(game: Game, row: Row, earlier: Row | None) -> None:
    """Raise InputError unless this row's Pool is the next one of the game."""
    pool, due = _number(row, "pool"), game.pools_dealt + 1
    if pool == due:
        return
    whose = f"{quote(row.cells['player'])} in game {quote(row.cells['game'])} ({game.target})"
    if pool > due:
        message = f"No row has Pool {due} for {whose}, and this is Pool {pool}."
        if not earlier:
            message += ' If the record begins midway, fill in "discards" or "forgotten".'
    elif earlier:
        message = f"Row {earlier.number} already has Pool {pool} for {whose}."
    else:
        message = f"This game's first Pool must have the number {due}, not {pool}."
    with row.blamed("pool"):
        raise bad_table(message)


def _replayed(rows: Sequence[Row]) -> RecordedGame:
    """The game that these rows make. They are in the order of their Pools."""
    game: Game | None = None
    deck_cells: dict[str, str] = {}
    for earlier, row in zip([None, *rows], rows, strict=False):
        # A deck need only be typed once for a game. A row with `deck_cards` describes it afresh.
        before, own = deck_cells, _deck_cells(row)
        deck_cells = own if "deck_cards" in own else before | own
        with row.blamed():
            known = _described(frozenset(deck_cells.items()))
            if game and known != _described(frozenset(before.items())):
                game = _redescribed(game, known)
        if game:
            _check_turn(game, row, earlier)
            game = _continued(game, row)
        else:
            _check_turn(game := _started(row, known), row, None)
        with row.blamed("pool_cards"):
            game = _dealt(game, _needed(row, "pool_cards"))
        with row.blamed("played"):
            game = game.swapped(read_swap(_needed(row, "played"), game.position))
    assert game
    first = rows[0].cells
    return RecordedGame(
        " ".join(first["player"].split()), first["game"], game, first.get("deck", "")
    )


def _redescribed(game: Game, known: Knowledge) -> Game:
    """The game once a later row describes its deck, or its house rules, differently."""
    game = game.informed(known)  # This keeps the game's own house rules.
    if game.deck.rules == known.rules:
        return game
    rules = [Entry(kind, rule_text(known.rules, kind)) for kind in RULE_KINDS]
    # The old rules may have had wraparound, which kept the ace low whatever the row said.
    return game.corrected(*rules, Entry("ace-low", "yes" if known.ace_low else "no"))


def _dealt(game: Game, cards: str) -> Game:
    try:
        return game.deal(cards)
    except InputError as error:
        if error.code != "card-not-in-deck":
            raise
        mend = 'If the card is right, name it in a column headed "add".'
        if not game.pools_dealt and set(game.stack) & set(parse_cards(cards)):
            mend = f'Under "stack" goes the Stack before the swap. {mend}'
        raise InputError(error.code, error.field, f"{error} {mend}") from None


def _won_at_once(rows: Sequence[Row]) -> bool:
    """Whether a game is one row with only its opening Stack, and that Stack wins."""
    first, *later = rows
    if later or {"pool_cards", "played"} & first.cells.keys():
        return False
    with first.blamed():
        known = _described(frozenset(_deck_cells(first).items()))
    return _started(first, known).won


def _check_deck_is_clear(first: Row, earlier_game: Sequence[Row]) -> None:
    """Refuse a game whose first row leaves out a deck cell that the game before it has, if an empty
    cell elsewhere in that row means "the same as above". This one may well mean that too."""
    own = _deck_cells(first)
    if not first.dittos or own.keys() & {"deck", "deck_cards"}:
        return
    for column, cell in _deck_cells(earlier_game[0]).items():
        if column not in own and cell.lower() != "standard":
            mend = f"If so, type it again. If not, fill in this row's {listed(first.dittos)}."
            with first.blamed(column):
                raise bad_table(f"Does {quote(cell)} hold for this game too? {mend}")


def _by_game(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Yield the rows of each game in the order of their Pools, and games in order of first row.

    A game that its opening Stack won is left out, since it has no swap.
    """
    games: dict[object, list[Row]] = {}
    for row in rows:
        with row.blamed("target"):
            target = parse_target(row.cells["target"])
        key = name_key(row.cells["player"]), target, name_key(row.cells["game"])
        games.setdefault(key, []).append(row)
    for earlier, found in pairwise(games.values()):
        _check_deck_is_clear(found[0], earlier)
    for found in filterfalse(_won_at_once, games.values()):
        found.sort(key=lambda row: _number(row, "pool"))
        on_deck: dict[_DeckCells, list[Row]] = {}
        for row in found:
            on_deck.setdefault(frozenset(_deck_cells(row).items()), []).append(row)
        # A run uses the same game numbers on each of its decks, and then each deck has a Pool 1.
        several = all(_number(first, "pool") == 1 for first, *_ in on_deck.values())
        yield from on_deck.values() if several else [found]


def read_table(path: Path) -> list[RecordedGame]:
    """Return the games in a table. An InputError names the row, the column and the cause."""
    rows, games = read_rows(path), []
    with progress.working("Reading games", len(rows)) as advance:
        for of_game in _by_game(rows):
            games.append(_replayed(of_game))
            advance(len(of_game))
    return games
