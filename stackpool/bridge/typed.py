"""Reading what the table says was really done: a Task, or how its Momentum was spent.

There is no grammar of Tasks. Every choice that the rules allow is put into words, as
instructions.py would print it, and those that have all the typed words are kept. Of those the
plainest is taken: no Override, no extra Power and no dice, unless the line asks for them.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from stackpool.bridge.catalogue import BREAK_FREE, ENTRIES, Entry
from stackpool.bridge.damage import Spend
from stackpool.bridge.instructions import instruct
from stackpool.bridge.moves import Choice, Payoff, Stake, Wish
from stackpool.bridge.planner import Planner, Standing
from stackpool.bridge.play import Play
from stackpool.bridge.reading import read_line, read_name, read_number, slug
from stackpool.bridge.rulings import cut_ruling, cut_system, in_digits
from stackpool.bridge.scenario import Officer, Scenario
from stackpool.bridge.tasks import Ruling, Task, attempts
from stackpool.bridge.turns import Crew, Order, split_trigger
from stackpool.solver.errors import InputError, quote
from stackpool.solver.wording import listed

# These words are ignored, and those of _SAME are replaced by the ones that instructions use.
_FILLER = {"a", "an", "and", "at", "by", "dice", "die", "for", "on", "the", "then", "to", "with"}
_SAME = {
    **dict.fromkeys(("shoot", "shoots", "attacks"), "fire"),
    **dict.fromkeys(("evade", "evades"), "evasive"),
    **dict.fromkeys(("trigger", "triggers", "triggered"), "readied"),
    **dict.fromkeys(("skip", "skips"), "give"),
    **dict.fromkeys(("escape", "escapes"), "break"),
    **dict.fromkeys(("passes", "wait", "waits"), "pass"),
    **dict.fromkeys(("repair", "repairs"), "damage control"),
    "manoeuvre": "maneuver",
    "readies": "ready",
}


def _plainly(text: str) -> str:
    text = in_digits(slug(text).replace("-", " "))
    return re.sub(r"\w+", lambda word: _SAME.get(word[0], word[0]), text)


@lru_cache(maxsize=1 << 13)
def _words(text: str) -> tuple[str, ...]:
    """The words that matter. Each number is joined to what it counts: "buy2", "power1"."""
    text = re.sub(r"restore \w+, then|no extra dice|\btakes? ", " ", _plainly(text))
    text = re.sub(
        r"(?:\b(?:buys?|bought) ?)?(\d+) ?(?:extra|more) (?:die|dice|d20s?)", r"buy\1", text
    )
    text = re.sub(r"\b(?:buys?|bought) ?(\d+)", r" buy\1 ", text)
    text = re.sub(r"(\d+) ?(?:extra )?(power(?! man)|threat|momentum)\b", r" \2\1 ", text)
    return tuple(word for word in re.findall(r"\w+", text) if word not in {*_FILLER, "buy0"})


def _possible_tasks(scenario: Scenario, officer: Officer) -> Iterator[Task]:
    """Every Task that the officer may take, and that the file has the numbers for."""
    for task in attempts(scenario, officer, (*ENTRIES.values(), BREAK_FREE)):
        with suppress(InputError):
            officer.check_override(task.entry)
            if task.entry.rolled:
                task.roll(scenario.scene, 0)
            yield task


def _open_choices(
    planner: Planner, standing: Standing, ruling: Ruling, restores: str | None
) -> Iterator[Choice]:
    """Every choice that the table may name. Menus and the Threat allowance bind only the advice.

    A Task that is barred is included with a stake that has no roll, so that the table can be told
    why.
    """
    (stage, scene, pool), scenario = standing, planner.scenario
    tasks = [
        [replace(task, ruling=ruling) for task in _possible_tasks(scenario, officer)]
        for officer in scenario.officers
    ]
    crew = Crew(scenario, planner.goal, tasks)
    stage = crew.stage(stage.duties, stage.acting, stage.swift, stage.turn)
    forced, orders = planner.open_orders(stage, scene)
    if forced and forced.order.kind == "recoil":
        return
    nothing = Payoff(None, scene)
    if forced and planner.enemy:
        for task in (*(replace(each, ruling=ruling) for each in planner.enemy.tasks), None):
            barred = Choice(
                replace(forced.order, task=task), Stake(nothing, nothing, scene.turned())
            )
            yield from planner.enemy.choices(task, forced.order.then, scene) or [barred]
    # An officer who passes keeps the Turn, so long as somebody else has one to take first.
    idle = [order for order in orders if order.opens_turn and not (order.task or order.ally)]
    waits = [
        Order(order.officer, crew.stage(stage.duties, turn=order.then.turn), kind="wait")
        for order in idle
        if not restores and (scene.other.turns or len(idle) > 1)
    ]
    for order in (*waits, *orders, *crew.interruptions(stage)):
        order = replace(order, restores=restores) if restores else order
        stakes = planner.moves.stakes(order, scene, any_threat=True)
        stakes = stakes or (Stake(nothing, nothing, scene),)
        yield from (Choice(order, stake) for stake in stakes if stake.momentum <= pool)


def read_choice(play: Play, text: str) -> Choice:
    """The plainest choice whose instruction has these words, or words that begin with them.

    A line that holds nothing but rulings applies them to the choice that `play` shows.
    """
    planner, standing = play.planner, play.standing
    line, trigger = split_trigger(text) if re.search(r"(?i)\bread(y|ies)\b", text) else (text, "")
    line, ruled = cut_ruling(_without_target(line, planner.scenario))
    ruling = Ruling(**ruled)
    if ruled and not _words(line) and (shown := play.choice):
        line = cut_ruling(instruct(shown).text)[0]
        ruling = shown.order.task.ruling._replace(**ruled) if shown.order.task else ruling
    line, restores = cut_system(line, "restores?")
    typed = [word for word in _words(line) if word != "ready"]
    readies = len(typed) < len(_words(line))

    choices = _open_choices(planner, standing, ruling, restores)
    best = _plainest((c for c in choices if not readies or _may_be_readied(c.order)), typed)
    if not best:
        message = f"Nothing that can be done now reads like {quote(text)}. "
        raise InputError("unknown-task", "task", message + _whose_turn(planner, standing))
    order, stake = choice = next(iter(best.values()))
    task = order.task
    # What bars a Task now may be gone by the time that its trigger comes.
    if task and task.entry.rolled and not stake.roll and not readies:
        poor = f"{task.name} costs {task.threat} Threat, and there is too little."
        raise task.obstacle(stake.scene) or InputError("unmet-precondition", "threat", poor)
    if len(best) > 1:
        raise InputError(
            "ambiguous-task", "task", "\n  ".join(["Which of these?", *list(best)[:12]])
        )
    if task and readies:
        order = order.then.crew.readying(standing.stage, order, read_line(task.name + trigger))
        choice = Choice(order, *planner.moves.stakes(order, standing.scene))
    if problem := _unused_words(choice, ruling, restores):
        raise InputError("bad-ruling", "task", problem)
    return choice


def _without_target(line: str, scenario: Scenario) -> str:
    """The line without "at the enemy", since there is only one. "At its engines" is kept."""
    names = "|".join(re.escape(in_digits(name)) for name in ("enemy", scenario.target.name) if name)
    return re.sub(rf"\b(?:at|on) (?:the )?(?:{names})(?:['\u2019]s)?\b", "at", in_digits(line))


def _plainest(choices: Iterable[Choice], typed: list[str]) -> dict[str, Choice]:
    """The choices that have the typed words and rank lowest, each under its instruction."""
    ranked = [(rank, choice) for choice in choices if (rank := _rank(choice, typed))]
    lowest = min((rank for rank, _ in ranked), default=None)
    return {instruct(choice).text: choice for rank, choice in ranked if rank == lowest}


def _unused_words(choice: Choice, ruling: Ruling, restores: str | None) -> str | None:
    """A message, if a ruling or a Restore was typed that the choice would silently ignore."""
    task, restored = choice.order.task, choice.stake.restores
    if ruling != Ruling() and not (task and choice.stake.roll):
        return "A ruling is for a roll. Give it when one is made."
    if ruling.aim and not (task and task.weapon):
        return "Only a weapon can be aimed at a system."
    if ruling.strength and not (task and "strength" in task.entry.inputs):
        return "Only a Tractor Beam or jamming has a strength."
    if restores and not choice.order.opens_turn:
        return "A Restore comes only at the start of a Turn."
    if restores and not (restored and restored.system == restores):
        return f"{restores.title()} has no impact to Restore."
    return None


def _may_be_readied(order: Order) -> bool:
    plain = not (order.directed or order.swift or order.determination_die)
    return plain and order.task is not None and order.kind == "own"


def _rank(choice: Choice, typed: list[str]) -> tuple[object, ...] | None:
    """None if the choice lacks one of the typed words. Otherwise, the lower the plainer."""
    (order, stake), task = choice, choice.order.task
    names = [*_words(order.officer.name)]
    names += ["enemy"] if order.kind == "enemy" else order.officer.station
    entry = _words(task.entry.name) if task else ()
    words = [*_words(instruct(choice).text), *entry, *names]
    if task and stake.roll is None:  # Its dice do not matter if it is barred.
        words += [word for word in typed if re.fullmatch(r"buy[1-3]|(threat|momentum)\d", word)]
    if not (typed and all(any(_fits(word, known) for known in words) for word in typed)):
        return None
    # Each line below is a way to be less plain, and outweighs all those after it.
    return (
        order.directed,
        not any(_fits(typed[0], name) for name in names),  # Its officer is not named first.
        bool(task and not task.officer.owns(task.entry)),  # It is an Override.
        order.kind == "readied",
        order.kind != "wait" and "pass" in typed,  # It gives up a Turn that could be kept.
        bool(set(entry) - set(typed)),  # Some of the entry's name was left out.
        (task.extra_power, task.salvo) if task else (0, False),
        bool(task and task.obstacle(stake.scene)),
        order.determination_die,
        stake.bought,
        stake.momentum if "threat" in typed else -stake.momentum,  # "With Threat" means all of it.
    )


def _whose_turn(planner: Planner, standing: Standing) -> str:
    if (acting := standing.stage.acting) is not None:
        return (
            f"The Turn is still {planner.scenario.officers[acting].name}'s: type end to close it."
        )
    if planner.open_orders(*standing[:2])[0]:
        return "The enemy is next: keep initiative, or set turn=crew."
    return "An officer who is still to act is next, or set turn=enemy. Type help for examples."


def _fits(typed: str, word: str) -> bool:
    """Whether what was typed is the word, its plural, or at least its first three letters."""
    begins = len(typed) > 2 and word.startswith(typed) and not typed[-1].isdigit()
    return begins or typed in (word, f"{word}s")


def read_entry(text: str, scenario: Scenario) -> Entry:
    """The rolled entry that these words name, such as "fire", "scan" or a weapon's name."""
    typed, rolled = _words(text), [entry for entry in ENTRIES.values() if entry.rolled]
    people = [word for officer in scenario.officers for word in _words(officer.name)]
    weapons = [word for weapon in scenario.weapons for word in _words(weapon.name)]
    for ignored in ([], people):  # "Gunner fire" names the entry as "fire" does.
        wanted = [word for word in typed if word not in ignored]
        fitting = [
            entry
            for entry in rolled
            for words in [[*_words(entry.name), *(weapons if entry.id == "fire-weapon" else ())]]
            if wanted and all(any(_fits(word, known) for known in words) for word in wanted)
        ]
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            names = listed([entry.name for entry in fitting], "or")
            raise InputError("ambiguous-task", "task", f"Which of these? {names}.")
    return ENTRIES[read_name(text, "task", "entry", [entry.id for entry in rolled])]


def read_wish(text: str, results: Sequence[str], is_attack: bool) -> Wish:
    """How the table spent a roll's Momentum. `results` has the words of each that it may choose.

    It is typed as in "2 damage, 1 penetration, devastating, swift". A result is given by its number
    in the list, or by the words that it begins with, as in "spend 2".
    """
    known = ["nothing", "swift"]
    if is_attack:
        known += ["damage", "penetration", "devastating"]
    bought, result = Counter[str](), 1
    for part in re.sub(r"^(spend )?(0|no|none)$", "nothing", _plainly(text)).split(","):
        if not is_attack and (named := _named_result(part.strip(), results)):
            result = named
            continue
        part = re.sub(r"\b(spend|attack|task|and|extra|on)\b|×", " ", part)
        tokens = re.findall(r"\d+|[^\W\d]+", part)
        numbers = [token for token in tokens if token.isdecimal()]
        words = [next((k for k in known if _fits(t, k)), t) for t in tokens if t not in numbers]
        names = [read_name(word, "spend", "spend", known) for word in words]
        counted = [name for name in names if name in ("damage", "penetration")]
        if numbers and len(numbers) != (len(counted) if is_attack else 1):
            message = "Give each spend its own number, as in: 2 damage, 1 penetration."
            raise InputError("bad-spend", "spend", message if is_attack else "Give one number.")
        for name in names:
            bought[name] += (
                read_number(numbers.pop(0), name, 0, 99) if numbers and name in counted else 1
            )
        result = read_number(numbers[0], "The number", 1, len(results)) if numbers else result
    spend = Spend(bought["damage"], bought["penetration"], bool(bought["devastating"]))
    return Wish(spend, result - 1, bool(bought["swift"]))


def _named_result(typed: str, results: Sequence[str]) -> int | None:
    """The number, from 1, of the one result that begins with the typed words, if there is one."""
    fits = [n for n, said in enumerate(results, 1) if f"{_plainly(said)} ".startswith(f"{typed} ")]
    if typed and len(fits) == 1:
        return fits[0]
    # In "spend 2" the number is a price, and must not be read as a place in the list.
    if re.match(r"spend \d", typed):
        message = "Give a number from the list, its words, or one of swift and nothing."
        raise InputError("bad-spend", "spend", message)
    return None
