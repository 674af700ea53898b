"""A page for each player, which holds only what is meant for them.

That is so by construction. A page is made from a `_Briefing` and nothing else, and a briefing is
made from the Tasks that the player may see and the deck that they know of. It has no secret deck,
no hidden Task, no skill that its Tasks do not need, and nothing of the plan, which depends on all
of those.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from stackpool.event.analysis import Analysis
from stackpool.event.attempts import ENDS, Attempt, Player
from stackpool.event.plan import interval_of
from stackpool.event.purse import Step, chance_on
from stackpool.event.wording import hand, shown
from stackpool.experiments.intervals import Interval
from stackpool.page.links import page_link
from stackpool.paper import Document, qr_code
from stackpool.solver.chance import Chance
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.deck_words import describe
from stackpool.solver.targets import Target
from stackpool.solver.wording import counted
from stackpool.strategies.advisor.odds import standard_odds
from stackpool.strategies.sheet.entries import standard_rules
from stackpool.strategies.sheet.terms import METHOD, shared_terms, target_terms


class _Line(NamedTuple):
    """A row of a handout. Tasks that need just the same share one."""

    tasks: list[str]
    needs: str
    target: Target | None
    cost: int
    chance: Chance  # of one try under the best play, on the deck that the player knows of


class _Briefing(NamedTuple):
    name: str
    skills: Mapping[str, int]
    purse: int
    told_deck: Deck | None
    lines: Sequence[_Line]


def _briefing(player: Player, attempts: Sequence[Attempt]) -> _Briefing:
    character, lines, needed = player.character, {}, set[str]()
    for attempt in (each for each in attempts if not each.task.hidden):
        _, task, _, target, cost = attempt
        if (key := (task.skills, task.number)) not in lines:
            known = standard_odds()[target] if target and not character.told else None
            lines[key] = _Line([], task.needs, target, cost, known or attempt.chance("best"))
        lines[key].tasks.append(task.name + (f" (reward {task.reward:,})" if task.reward else ""))
        needed.update(task.skills)
    skills = {skill: rank for skill, rank in character.skills.items() if skill in needed}
    told_deck = character.deck.deck if character.told else None
    return _Briefing(player.name, skills, player.purse, told_deck, list(lines.values()))


def _cells(line: _Line, purse: int) -> list[str]:
    steps = ([Step(line.cost, getattr(line.chance, end))] for end in ENDS)
    return [
        "; ".join(line.tasks),
        line.needs,
        hand(line.target),
        str(line.cost),
        shown(interval_of(line.chance)),
        shown(Interval(*(chance_on(each, purse) for each in steps))),
    ]


def _page(briefing: _Briefing, url: str) -> dict[str, Any]:
    """The words of one handout, as handouts.typ takes them."""
    name, skills, purse, deck, lines = briefing
    targets = sorted({line.target for line in lines if line.target and line.chance.high})
    lists = list(map(standard_rules, targets))
    link = url and page_link(url, deck)
    return {
        "name": name,
        "skills": ", ".join(f"{skill} {rank}" for skill, rank in skills.items()),
        "purse": counted(purse, "crystal"),
        "deck": f"{describe(deck)}."
        if deck
        else "The GM may have changed it. The chances below are for a standard deck.",
        "tasks": [_cells(line, purse) for line in lines],
        "lists": [
            {
                "title": rules.target.label,
                "terms": [term._asdict() for term in target_terms(deck or STANDARD, [rules])],
                "rules": rules.texts,
            }
            for rules in lists
        ],
        "method": METHOD,
        "terms": [term._asdict() for term in shared_terms(deck or STANDARD)],
        "link": link,
        "qr": link and qr_code(link),
    }


def handouts(analysis: Analysis, url: str = "") -> Document:
    """Every player's handout. `url` is the address of the page, for a QR code on each."""
    pages = [_page(_briefing(player, own), url) for player, own in analysis.attempts.items()]
    words = {"title": analysis.event.title, "pages": pages}
    return Document(Path(__file__).with_name("handouts"), words)
