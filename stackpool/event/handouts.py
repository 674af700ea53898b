"""A page for each player. It is made from the deck that they know of, never from a secret one."""

from pathlib import Path
from typing import Any

from stackpool.event.attempts import Attempt, on_purse
from stackpool.event.forecast import Forecast
from stackpool.event.reading import Character
from stackpool.event.tables import a_try, hand, shown
from stackpool.page.links import page_link
from stackpool.paper import Document, qr_code
from stackpool.solver.chance import Chance
from stackpool.solver.deck import STANDARD
from stackpool.solver.deck_words import describe
from stackpool.solver.wording import counted
from stackpool.strategies.advisor.odds import standard_odds
from stackpool.strategies.sheet.entries import standard_rules
from stackpool.strategies.sheet.terms import METHOD, SHORT_METHOD, terms


def _as_known(attempt: Attempt) -> Attempt:
    """The attempt under the best play, on the standard deck unless the player is told."""
    who, target = attempt.character, attempt.target
    if who.told:
        chance, reason = attempt.chances["best"], attempt.reason
    else:
        chance, reason = standard_odds()[target] if target else Chance.exact(0, 0.0), None
    return Attempt(who, attempt.task, target, attempt.cost, {"own": chance}, reason)


def _page(character: Character, forecast: Forecast, url: str) -> dict[str, Any]:
    attempts = [_as_known(each) for each in forecast.attempts if each.character is character]
    deck = character.deck.deck if character.told else STANDARD
    targets = sorted({each.target for each in attempts if each.target and not each.reason})
    lists = list(map(standard_rules, targets))
    link = url and page_link(url, deck if character.told else None)
    return {
        "name": character.name,
        "skills": ", ".join(f"{skill} {rank}" for skill, rank in character.skills.items())
        or "none",
        "purse": counted(character.crystals, "crystal"),
        "deck": f"{describe(deck)}."
        if character.told
        else "The GM may have changed it. The chances below are for a standard deck.",
        "tasks": [
            [
                each.task.name,
                each.task.task,
                hand(each),
                str(each.cost),
                a_try(each),
                shown(on_purse([each])),
            ]
            for each in attempts
        ],
        "lists": [{"title": rules.target.label, "rules": rules.texts} for rules in lists],
        "method": METHOD,
        "terms": [term._asdict() for term in terms(deck, lists) if term.meaning != SHORT_METHOD],
        "link": link,
        "qr": link and qr_code(link),
    }


def handouts(forecast: Forecast, url: str = "") -> Document:
    pages = [_page(character, forecast, url) for character in forecast.event.characters]
    return Document(
        Path(__file__).with_name("handouts"), {"title": forecast.event.title, "pages": pages}
    )
