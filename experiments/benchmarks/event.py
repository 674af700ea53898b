"""How long `stackpool event --out` takes, as a whole command, on large made-up events.

The first event has many secret decks, whose chances take nearly all the time. It is run from an
empty cache, and then again with other skills and purses, as a GM would. The second event is the
largest allowed.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

from stackpool.experiments.benchmarks import Baseline, Measurement, whole_command
from stackpool.solver.cards import spell
from stackpool.solver.deck import STANDARD
from stackpool.solver.files import write_whole

# The size of the first event. It is a judgement of what a large weekend has.
_CHARACTERS = 40
_DECKS = 12
_TASKS = 60
# The characters, and the Tasks, of the largest event that is allowed.
_MOST_ROWS = 300
_SKILLS = ("academic", "engineer", "mechanic", "medic", "pilot", "scout", "soldier", "trader")


def large_event(seed: int) -> str:
    """The text of the first event. The seed sets the skills and purses, and nothing else."""
    fixed, varied, tables = Random(0), Random(seed), []
    decks = [
        [spell(fixed.sample(STANDARD.cards, fixed.randint(least, 5))) for least in (1, 0)]
        for _ in range(_DECKS)
    ]
    for number in range(_CHARACTERS):
        skills = ", ".join(f"{s} = {varied.randint(1, 5)}" for s in varied.sample(_SKILLS, 3))
        remove, add = decks[number % _DECKS]
        tables.append(
            f"[[characters]]\nname = 'Character {number + 1}'\nskills = {{ {skills} }}\n"
            f"crystals = {varied.randint(10, 40)}\ndeck = {{ remove = '{remove}', add = '{add}' }}"
        )
    for number in range(_TASKS):
        earlier = range(number - number % 10, number)
        after = [
            f"Task {n + 1}" for n in fixed.sample(earlier, min(len(earlier), fixed.randint(0, 2)))
        ]
        task = f"{fixed.choice(_SKILLS).upper()} {fixed.randint(5, 13)}"
        tables.append(f"[[tasks]]\nname = 'Task {number + 1}'\ntask = '{task}'\nafter = {after}")
    return "\n\n".join(tables)


def largest_event() -> str:
    """The text of an event in which everyone has every skill, and all the Tasks are one chain."""
    rng, tables = Random(0), []
    for number in range(1, _MOST_ROWS + 1):
        skills = ", ".join(f"{skill} = {rng.randint(1, 5)}" for skill in _SKILLS)
        task = f"{rng.choice(_SKILLS).upper()} {rng.randint(5, 13)}"
        after = [f"Task {number - 1}"] if number > 1 else []
        tables += [
            f"[[characters]]\nname = 'Character {number}'\nskills = {{ {skills} }}\n"
            f"crystals = {rng.randint(10, 3_000)}",
            f"[[tasks]]\nname = 'Task {number}'\ntask = '{task}'\nafter = {after}",
        ]
    return "\n\n".join(tables)


def measure() -> Iterator[Measurement]:
    with tempfile.TemporaryDirectory() as folder:
        file, costs = Path(folder, "event.toml"), []
        for text in (large_event(1), large_event(2), largest_event()):
            write_whole(file, text)
            costs.append(whole_command("event", file, "--out", folder, cache=folder))
    first, again, largest = costs
    name = f"{_CHARACTERS} characters on {_DECKS} secret decks, {_TASKS} Tasks"
    baseline = Baseline("the first time", first.seconds)
    yield Measurement(f"{name}, the first time", first.seconds, "s")
    yield Measurement("The same with other skills and purses", again.seconds, "s", baseline)
    name = f"{_MOST_ROWS} characters who can each try all of {_MOST_ROWS} Tasks"
    yield Measurement(name, largest.seconds, "s")
    yield Measurement("Its memory", largest.megabytes, "MB")
