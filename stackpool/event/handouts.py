"""A page for each player, which holds only what is meant for them.

That is so by construction. A page is made from a `_Briefing` and nothing else, and a briefing is
made from the Tasks that the player may see and the deck that they know of. It has no secret deck,
no hidden Task, no skill that its Tasks do not need, and nothing of the plan, which depends on all
of those. House rules are no secret, so every briefing has its player's.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from stackpool.event.analysis import Analysis
from stackpool.event.attempts import ENDS, Attempt, Player
from stackpool.event.chances import Question
from stackpool.event.house_rules import Rulebook
from stackpool.event.purse import Step, chance_on
from stackpool.event.wording import hand, most_pools, shown
from stackpool.experiments.intervals import Interval
from stackpool.experiments.play_styles import OPTIMAL
from stackpool.page.links import page_link
from stackpool.paper import Document, qr_code
from stackpool.solver.chance import Chance
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.deck_words import describe
from stackpool.solver.rules import WRITTEN, Rules
from stackpool.solver.targets import Target
from stackpool.solver.wording import counted
from stackpool.strategies.sheet.entries import standard_rules
from stackpool.strategies.sheet.terms import METHOD, shared_terms, target_terms
from stackpool.strategies.variants import estimate_note


class _Line(NamedTuple):
    """A row of a handout. Tasks that need just the same share one."""

    tasks: list[str]
    needs: str
    target: Target | None
    cost: int
    rules: Rules
    # The chance of one try under the best play, on the deck that the player knows of.
    chance: Chance


class _Briefing(NamedTuple):
    name: str
    skills: Mapping[str, int]
    purse: int
    told_deck: Deck | None
    rules: Rulebook
    lines: Sequence[_Line]

    @property
    def has_advice(self) -> bool:
        """Whether the sheet and the page apply. They follow no house rule but the most Pools."""
        return self.rules.common == WRITTEN


def _question(player: Player, target: Target) -> Question:
    """The best play of a target, on the deck that the player knows of and under their rules."""
    deck = player.character.cards if player.character.told else STANDARD
    return Question(replace(deck, rules=player.rules[target]), target, OPTIMAL)


def _briefing(player: Player, attempts: Sequence[Attempt]) -> _Briefing:
    character, lines, needed = player.character, {}, set[str]()
    for attempt in (each for each in attempts if not each.task.hidden):
        _, task, _, target, cost = attempt
        if (key := (task.skills, task.number)) not in lines:
            chance = player.chances[_question(player, target)] if target else attempt.chance()
            lines[key] = _Line([], task.needs, target, cost, attempt.rules, chance)
        lines[key].tasks.append(task.name + (f" (reward {task.reward:,})" if task.reward else ""))
        needed.update(task.skills)
    skills = {skill: rank for skill, rank in character.skills.items() if skill in needed}
    told_deck = character.cards if character.told else None
    return _Briefing(
        player.name, skills, player.purse, told_deck, player.rules, list(lines.values())
    )


def _cells(line: _Line, purse: int, pools_vary: bool) -> list[str]:
    steps = ([Step(line.cost, getattr(line.chance, end))] for end in ENDS)
    return [
        "; ".join(line.tasks),
        line.needs,
        hand(line.target, line.rules),
        *([most_pools(line.target, line.rules)] if pools_vary else []),
        str(line.cost),
        shown(Interval.of(line.chance)),
        shown(Interval(*(chance_on(each, purse) for each in steps))),
    ]


def _rule_sentences(rulebook: Rulebook) -> list[str]:
    """What a player does differently under each of their house rules."""
    limit = counted(rulebook.limits[0] or 0, "Pool")
    if rulebook.varies:
        limit = "the most Pools for its Task, which depends on the hand"
    sentences = {
        "pool_size": f"Each Pool is {rulebook.common.pool_size} cards.",
        "max_pools": f"A try fails after {limit}.",
        "may_pass": "You may pass: keep your Stack, and discard the whole Pool.",
        "short_last_pool": "Any cards left over are dealt as one last, smaller Pool.",
        "or_better": "A better hand than the one listed wins too.",
        "wraparound": "A straight may wrap around, as Q-K-A-2-3 does.",
    }
    return [sentences[name] for name in rulebook.changes]


def _links(briefing: _Briefing, url: str) -> list[dict[str, str]]:
    """A link to the page for each limit on the Pools that the player's Tasks have.

    A link holds one limit, so where there are several, each is labelled with its own. A player with
    no game listed gets a link for every limit.
    """
    every_limit = set(briefing.rules.limits)
    limits = {line.rules.max_pools for line in briefing.lines if line.target} or every_limit
    links = []
    for limit in sorted(limits, key=lambda limit: limit or math.inf):
        deck = briefing.told_deck
        if any(every_limit):
            deck = (deck or STANDARD).under(max_pools=limit)
        link = page_link(url, deck)
        label = f"At most {counted(limit, 'Pool')}" if limit else "All Pools"
        # The printed address is for typing, so it leaves out the cards. But it keeps the limit,
        # without which the page would advise on a longer game.
        typed = page_link(url, STANDARD.under(max_pools=limit) if limit else None)
        links.append({"link": link, "typed": typed, "qr": qr_code(link), "label": label})
    return links


def _notes(briefing: _Briefing, url: str) -> Iterator[str]:
    """The sentences under the table of Tasks that depend on the house rules."""
    common, deck = briefing.rules.common, briefing.told_deck or STANDARD
    if not common.or_better:
        yield "Deal that very hand: a better one does not count."
    estimated = (line.rules for line in briefing.lines if line.chance.basis == "estimated")
    notes = (estimate_note(replace(deck, rules=rules)) for rules in estimated)
    yield from filter(None, dict.fromkeys(notes))
    if not briefing.has_advice:
        left_out = "no cheat sheet and no link to the page" if url else "no cheat sheet"
        yield f"This handout has {left_out}, since that advice is wrong under these house rules."


def _page(briefing: _Briefing, url: str) -> dict[str, Any]:
    """The words of one handout, as handouts.typ takes them."""
    name, skills, purse, deck, rulebook, lines = briefing
    targets = sorted({line.target for line in lines if line.target and line.chance.high})
    lists = list(map(standard_rules, targets)) if briefing.has_advice else []
    return {
        "name": name,
        "skills": ", ".join(f"{skill} {rank}" for skill, rank in skills.items()),
        "purse": counted(purse, "crystal"),
        "deck": f"{describe(deck)}."
        if deck
        else "The GM may have changed it. The chances below are for a standard deck.",
        "house_rules": " ".join(_rule_sentences(rulebook)),
        "pools_vary": rulebook.varies,
        "tasks": [_cells(line, purse, rulebook.varies) for line in lines],
        "notes": " ".join(_notes(briefing, url)),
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
        "links": _links(briefing, url) if url and briefing.has_advice else [],
    }


def handouts(analysis: Analysis, url: str = "") -> Document:
    """Every player's handout. `url` is the address of the page, for a QR code on each."""
    analysis.chances.find(
        _question(player, attempt.target)
        for player, attempts in analysis.attempts.items()
        for attempt in attempts
        if attempt.target and not attempt.task.hidden
    )
    pages = [_page(_briefing(player, own), url) for player, own in analysis.attempts.items()]
    words = {"title": analysis.event.title, "pages": pages}
    return Document(Path(__file__).with_name("handouts"), words)
