"""A deck in words, for a person to check: its size, how it differs from a standard one, and its
house rules."""

from stackpool.solver.cards import spell, spread, surplus
from stackpool.solver.deck import NO_CARDS, STANDARD, Deck
from stackpool.solver.knowledge import Knowledge
from stackpool.solver.rules import WRITTEN, Rules
from stackpool.solver.shorthand import in_words
from stackpool.solver.wording import in_letters, listed


def describe(deck: Deck | Knowledge) -> str:
    """A deck for a person to check: "48 cards, without 2s 3s 4s 5s"."""
    if isinstance(deck, Knowledge):  # A game's `learned` is one.
        return describe(deck.deck())
    cards = describe_cards(deck)
    return cards if deck.rules == WRITTEN else f"{cards}; house rules: {listed(deck.rules.words)}"


def rules_sentence(rules: Rules) -> str | None:
    """The sentence that names a game's house rules, or None under the written rules."""
    return None if rules == WRITTEN else f"House rules: {listed(rules.words)}."


def describe_cards(deck: Deck) -> str:
    """As `describe`, without the house rules."""

    def against(packs: int) -> str:
        """The deck as changes to this many standard decks. The shortest way to say it is used."""
        base = [packs * count for count in STANDARD.counts]
        added, removed = surplus(deck.counts, base), surplus(base, deck.counts)
        if not packs:
            return f": {in_words(added, deck.jokers)}"
        parts = [f"{in_letters(packs)} standard decks"] if packs > 1 else []
        if any(removed):
            parts.append(f"{'less' if packs > 1 else 'without'} {in_words(removed)}")
        if any(added):
            parts.append(f"plus {in_words(added, deck.jokers)}")
        return f", {'; '.join(parts)}" if parts else ", the standard deck"

    text = f"{deck.real_size} cards{min(map(against, (1, 2, 3, 0)), key=len)}"
    if deck.unknown:
        text += f"; plus {in_letters(deck.unknown)} that you have yet to see"
    if deck.missing:
        text = f"{deck.real_size} cards left of {deck.size}{text.partition(' cards')[2]}"
        text += f"; {describe_missing(deck)}"
    return text if deck.ace_low else f"{text}; no low ace"


def describe_missing(deck: Deck) -> str:
    """What is known of the cards that were pulled: "five of these seven are gone: 2c 9d ..."."""
    some, gone = in_letters(deck.missing), "is gone" if deck.missing == 1 else "are gone"
    if deck.seen == NO_CARDS:
        return f"{some} {gone}, and you do not know which"
    if sum(deck.seen) < sum(deck.candidates):
        return f"{some} {gone}, but not {in_words(deck.seen)}"
    return f"{some} of these {in_letters(sum(deck.candidates))} {gone}: {in_words(deck.candidates)}"


def differences(deck: Deck, base: Deck = STANDARD) -> tuple[str, str]:
    """The cards to add to `base`, and those to remove from it, that give `deck`."""
    added, removed = surplus(deck.counts, base.counts), surplus(base.counts, deck.counts)
    return spell(spread(added)), spell(spread(removed))
