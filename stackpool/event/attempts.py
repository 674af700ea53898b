"""Who can try which Task, and how they are likely to fare."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from stackpool.event.chances import Question, answers
from stackpool.event.purse import Step, Steps, chance_on, crystals_for
from stackpool.event.reading import Character, Event, Task
from stackpool.experiments.intervals import Interval
from stackpool.experiments.play_styles import OPTIMAL, PlayStyle, parse_style
from stackpool.solver.chance import Chance
from stackpool.solver.deck import STANDARD
from stackpool.solver.reach import why_impossible
from stackpool.solver.targets import Target
from stackpool.strategies.advisor.odds import task_odds

SAFE = 0.9  # the chance that a purse should give
# The character's own strategy, the two to compare it with, and their own while the deck is secret.
Play = Literal["own", "best", "careless", "untold"]


@dataclass(frozen=True)
class Attempt:
    character: Character
    task: Task
    target: Target | None  # None if it succeeds at once
    cost: int
    chances: Mapping[Play, Chance]  # of one try
    reason: str | None  # why the deck makes it impossible

    @property
    def affordable(self) -> bool:
        return self.cost <= self.character.crystals

    @property
    def possible(self) -> bool:
        return self.affordable and not self.reason

    def step(self, play: Play = "own", end: str = "win") -> Step:
        return Step(self.cost, getattr(self.chances.get(play) or self.chances["own"], end))


Share = Sequence[Attempt]  # what one character is to do. It is empty if they lack a skill for it.


def steps(share: Share, play: Play = "own", end: str = "win") -> Steps:
    return tuple(attempt.step(play, end) for attempt in share)


def on_purse(share: Share, play: Play = "own") -> Interval:
    """The chance of finishing them all, between those that the ends of their intervals give."""
    if not share:
        return Interval(0.0, 0.0, 0.0)
    purse = share[0].character.crystals
    return Interval(*(chance_on(steps(share, play, end), purse) for end in ("win", "low", "high")))


def safe_purse(share: Share, play: Play = "own") -> int | None:
    return crystals_for(steps(share, play), SAFE) if share else None


def figures(attempt: Attempt, chain: Share, play: Play) -> dict[str, Any]:
    return {
        **attempt.chances[play].to_dict(),
        "win_within_budget": on_purse([attempt], play).value,
        "crystals_90": safe_purse([attempt], play),
        **on_purse(chain, play).columns("alone"),
        "alone_crystals_90": safe_purse(chain, play),
    }


def _styles(character: Character, careless: PlayStyle) -> dict[Play, PlayStyle]:
    styles: dict[Play, PlayStyle] = {
        "own": character.strategy,
        "best": OPTIMAL,
        "careless": careless,
    }
    if character.has_secret:
        styles["untold"] = character.strategy.untold()
    return styles


def _openings(character: Character, event: Event) -> Iterator[tuple[Task, Target | None, int]]:
    for task in event.tasks.values():
        if rank := character.skills.get(task.skill):
            odds = task_odds(STANDARD, task.task, rank)
            yield task, odds.target, odds.cost


def find_attempts(event: Event, jobs: int | None = None) -> list[Attempt]:
    careless = parse_style("careless")
    cast = [(c, _styles(c, careless), list(_openings(c, event))) for c in event.characters]
    # Where it is cheap, every target is asked about, so that a change of skills needs no more.
    asked = (
        Question(character.deck.deck, target, style)
        for character, styles, openings in cast
        for style in styles.values()
        for target in Target
        if style is OPTIMAL or style.quick or any(target == own for _, own, _ in openings)
    )
    found, attempts = answers(asked, event.inputs, jobs), []
    reasons = {
        (q.deck, q.target): why_impossible(q.deck, q.target) for q, c in found.items() if not c.high
    }
    for character, styles, openings in cast:
        deck = character.deck.deck
        for task, target, cost in openings:
            chances = {
                play: found[Question(deck, target, style)] if target else Chance.exact(0, 0.0)
                for play, style in styles.items()
            }
            reason = reasons.get((deck, target)) if target else None
            attempts.append(Attempt(character, task, target, cost, chances, reason))
    return attempts
