"""The chance of one try, for each deck, target and way of playing. They are kept on disk."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import joblib
import numpy as np

from stackpool.experiments.play_styles import GAMES, PlayStyle
from stackpool.experiments.runner.config import Inputs, digest
from stackpool.experiments.runner.record import source_digest
from stackpool.solver import progress
from stackpool.solver.chance import Chance
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.files import write_whole
from stackpool.solver.methods.tables.store import cache_folder
from stackpool.solver.targets import Target

_UNTOLD_GAMES = 20_000


class Question(NamedTuple):
    deck: Deck
    target: Target
    style: PlayStyle

    def answer(self) -> Chance:
        # Each card slipped in multiplies the decks that an untold player may have in mind.
        added = sum(np.greater(self.deck.counts, STANDARD.counts))
        games = GAMES if self.style.told else _UNTOLD_GAMES // (1 + int(added) // 8)
        return self.style.opening(self.deck, self.target, games)

    def file(self, inputs: Inputs) -> Path:
        """Named after all that the answer depends on."""
        deck, target, style = self
        tablebases = [
            d for name, d in inputs.digests.items() if deck.tablebase and "tablebase" in name
        ]
        parts = deck, int(target), style.name, style.told, style.sources, tablebases
        name = digest(repr((parts, source_digest(), np.__version__)).encode())
        return cache_folder() / "chances" / f"{name}.json"


def _kept(path: Path) -> Chance | None:
    with suppress(OSError, ValueError, TypeError):
        return Chance(**json.loads(path.read_bytes()))
    return None


def _answer(number: int, question: Question) -> tuple[int, Chance]:
    return number, question.answer()


def answers(
    questions: Iterable[Question], inputs: Inputs, jobs: int | None
) -> dict[Question, Chance]:
    kept = {question: _kept(question.file(inputs)) for question in dict.fromkeys(questions)}
    found = {question: chance for question, chance in kept.items() if chance}
    new = [question for question in kept if question not in found]
    # Starting other processes takes longer than the standard deck's few games do.
    count = (jobs or joblib.cpu_count()) if any(not q.deck.is_standard for q in new) else 1
    parallel = joblib.Parallel(count, return_as="generator_unordered", batch_size=1)
    with progress.working("Finding each deck's chances", len(new)) as advance:
        for number, chance in parallel(joblib.delayed(_answer)(*each) for each in enumerate(new)):
            found[new[number]] = chance
            with suppress(OSError):
                write_whole(new[number].file(inputs), json.dumps(chance.to_dict()))
            advance(1)
    return found
