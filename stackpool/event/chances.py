"""The chance of one try, for a deck, a target and a way of playing.

These take nearly all the time of a first run. So each is found only when something asks for it, is
shared by the decks that come to the same thing, and is kept on disk for later runs.
"""

import json
import threading
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import joblib
import numpy as np

from stackpool.experiments.play_styles import GAMES, PlayStyle
from stackpool.experiments.runner.config import Inputs, digest
from stackpool.experiments.runner.record import source_digest
from stackpool.solver import progress
from stackpool.solver.cards import JOKER, RANKS, SUITS, TEN
from stackpool.solver.chance import Chance
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.files import write_whole
from stackpool.solver.machine import cores, on_all_cores
from stackpool.solver.methods.tables.store import cache_folder
from stackpool.solver.methods.tables.table import deck_table
from stackpool.solver.targets import Target

# The games that measure a player who is not told. They give a chance to within 0.7 points.
_UNTOLD_GAMES = 20_000
# Each card slipped in multiplies the decks that such a player may have in mind, and so the time
# of a game. For every so many cards, the games are divided by one more. It is a judgement.
_ADDED_CARDS_A_DIVISION = 8
# The strategies that see cards only as the target does. Others may prefer high cards or a suit.
_EVEN_HANDED = {"careless", "closest", "commit", "counting", "memory", "random", "switch"}


def _relabelled(deck: Deck, target: Target) -> Deck:
    """The deck with its cards renamed in a fixed way that makes no difference to the target.

    Decks that the target cannot tell apart give the same result: for four of a kind, so do all that
    have lost one card. A standard deck stays itself, so this suits a player who is not told too.
    """
    cards = list(zip(deck.counts, deck.seen, strict=True))
    suits = [cards[suit : JOKER : len(SUITS)] for suit in range(len(SUITS))]
    # Where a better hand wins, a straight flush always does, and only the suits can be renamed.
    if deck.rules.or_better and target != Target.ROYAL_FLUSH:
        target = Target.STRAIGHT_FLUSH
    if target in (Target.FULL_HOUSE, Target.FOUR_OF_A_KIND):
        ranks = sorted(sorted(rank) for rank in zip(*suits, strict=True))
    elif target in (Target.TWO_PAIR, Target.THREE_OF_A_KIND):
        # Suits matter only where a second copy of a card lets these hands be a flush.
        alike = max(deck.counts[:JOKER]) <= 1 and not deck.unknown
        ranks = sorted(sorted(r) if alike else list(r) for r in zip(*suits, strict=True))
    elif target == Target.ROYAL_FLUSH:
        royals = sorted(sorted(suit[TEN:]) for suit in suits)
        ranks = [sorted(cards[: TEN * len(SUITS)]), *map(list, zip(*royals, strict=True))]
    else:
        ranks = list(map(list, zip(*sorted(suits), strict=True)))
    counts, seen = zip(*(card for rank in ranks for card in rank), cards[JOKER], strict=True)
    return replace(deck, counts=counts, seen=seen, tablebase=None)


class Question(NamedTuple):
    deck: Deck
    target: Target
    style: PlayStyle

    @property
    def runs_users_code(self) -> bool:
        return self.style.slowness > 1

    def shared(self) -> "Question":
        """The one question that stands for all those with the same answer.

        Optimal play keeps its own deck, so that its figure is just what `stackpool task` prints.
        """
        if self.style.name.split()[0] in _EVEN_HANDED:
            return self._replace(deck=_relabelled(self.deck, self.target))
        return self

    def answer(self) -> Chance:
        added = int(np.greater(self.deck.counts, STANDARD.counts).sum())
        untold_games = _UNTOLD_GAMES // (1 + added // _ADDED_CARDS_A_DIVISION)
        return self.style.opening(
            self.deck, self.target, GAMES if self.style.told else untold_games
        )


def _queues(questions: Iterable[Question]) -> list[list[Question]]:
    """The questions in lists that one thread each should answer, the slowest lists first."""
    queues: dict[Hashable, list[Question]] = {}
    for question in questions:
        deck, target, style = question
        key: Hashable = question
        if not style.quick and not deck.is_standard and deck_table(deck, target):
            # A target has one table of solved positions, which each deck extends for the next.
            key = target
        queues.setdefault(key, []).append(question)
    for queue in queues.values():
        # Two decks share positions only if their sizes differ by whole Pools.
        queue.sort(
            key=lambda q: (q.deck.size % q.deck.rules.pool_size, sorted(_rank_sizes(q.deck))[::-1]),
            reverse=True,
        )
    return sorted(queues.values(), key=lambda queue: (queue[0].style.quick, -len(queue)))


def _rank_sizes(deck: Deck) -> list[int]:
    sizes: list[int] = np.reshape(deck.counts[:JOKER], (len(RANKS), -1)).sum(axis=1).tolist()
    return sizes


@dataclass
class Chances:
    """The answers for one event. `jobs` is the most cores to use, and None means all of them."""

    inputs: Inputs
    jobs: int | None = None
    _known: dict[Question, Chance] = field(default_factory=dict)

    def __getitem__(self, question: Question) -> Chance:
        if question not in self._known:
            self.find([question])
        return self._known[question]

    def find(self, questions: Iterable[Question]) -> None:
        """Answer many questions side by side, so that looking them up takes no more time."""
        asked = {q: q.shared() for q in dict.fromkeys(questions) if q not in self._known}
        new = [q for q in dict.fromkeys(asked.values()) if not self._recall(q)]
        with progress.working("Finding each deck's chances", len(new)) as advance:
            self._answer_in_processes([q for q in new if q.runs_users_code], advance)
            self._answer_in_threads([q for q in new if not q.runs_users_code], advance)
        self._known |= {question: self._known[shared] for question, shared in asked.items()}

    def _answer_in_processes(self, questions: list[Question], advance: progress.Advance) -> None:
        """A user's own strategy is plain Python, which threads would not make any quicker."""
        if questions:
            count = min(self.jobs or cores(), len(questions))
            work = map(joblib.delayed(Question.answer), questions)
            answers = joblib.Parallel(count, return_as="generator", batch_size=1)(work)
            for question, chance in zip(questions, answers, strict=True):
                self._keep(question, chance)
                advance(1)

    def _answer_in_threads(self, questions: list[Question], advance: progress.Advance) -> None:
        turns, stopped = threading.Semaphore(self.jobs or cores()), threading.Event()

        def answer_all(queue: list[Question]) -> None:
            with turns:
                for question in queue:
                    if not stopped.is_set():
                        self._keep(question, question.answer())
                        advance(1)

        try:
            on_all_cores(answer_all, _queues(questions))
        finally:
            stopped.set()  # After an error or Ctrl-C, no thread begins another question.

    def _recall(self, question: Question) -> bool:
        """Whether the answer is known, from this run or from the disk."""
        with suppress(OSError, ValueError, TypeError):
            if question not in self._known:
                self._known[question] = Chance(**json.loads(self._file(question).read_bytes()))
        return question in self._known

    def _keep(self, question: Question, chance: Chance) -> None:
        self._known[question] = chance
        with suppress(OSError):
            write_whole(self._file(question), json.dumps(chance.to_dict()))

    def _file(self, question: Question) -> Path:
        """The answer's file, named after all that the answer depends on."""
        deck, target, style = question
        digests = self.inputs.digests.items()
        tablebases = [each for name, each in digests if deck.tablebase and "tablebase" in name]
        parts = deck, int(target), style.name, style.told, style.sources, tablebases
        name = digest(repr((parts, source_digest(), np.__version__)).encode())
        return cache_folder() / "chances" / f"{name}.json"
