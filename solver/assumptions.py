"""The sentences in which an answer says what it assumes about cards that the player cannot name."""

from stackpool.solver.deck import Deck
from stackpool.solver.position import Position
from stackpool.solver.wording import counted


def deck_assumption(deck: Deck) -> str | None:
    """What is assumed about a deck's missing or unknown cards, or None if it has neither."""
    sentences = []
    if deck.missing:
        sentences.append(_any_of(counted(deck.missing, "missing card"), "have not seen"))
    if deck.unknown:
        sentences.append(
            f"The deck holds {counted(deck.unknown, 'added card')} that you have yet to see. "
            "Each could be any of the 52 standard cards, and the interval allows for which."
        )
    return joined(*sentences)


def position_assumption(position: Position) -> str | None:
    """As `deck_assumption`, after what is assumed about any forgotten discards."""
    forgotten = position.forgotten
    return joined(
        _any_of(counted(forgotten, "forgotten discard"), "did not name") if forgotten else None,
        deck_assumption(position.deck),
    )


def joined(*sentences: str | None) -> str | None:
    """Those of the sentences that are not None, as one text. It is None if they all are."""
    return " ".join(filter(None, sentences)) or None


def _any_of(cards: str, unknown: str) -> str:
    return f"The {cards} could be any of the cards that you {unknown}, each as likely as the next."
