"""An event's sentences and tables, for the terminal and the report alike."""

from collections.abc import Iterator, Sequence

from stackpool.event.analysis import Analysis
from stackpool.event.attempts import Attempt, Play, on_purse, steps_of
from stackpool.event.model import Character, Event
from stackpool.event.plan import Plan
from stackpool.event.problems import Problem
from stackpool.event.purse import safe_purse
from stackpool.event.weekends import WEEKENDS
from stackpool.event.wording import NOTHING, hand, most_pools, shown, some_of
from stackpool.experiments.intervals import Interval
from stackpool.experiments.runner.report import Table
from stackpool.solver.assumptions import deck_assumption
from stackpool.solver.cards import JOKER
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.deck_words import describe, differences
from stackpool.solver.shorthand import in_words
from stackpool.solver.wording import counted, listed, percent

# What each modelled player does, by the strategy's name. results/memory and results/strategies
# measure them.
_CLOSEST = (
    "keeps the most cards toward one way of making the hand, has no second plan, and takes no "
    "notice of the discards or even of the Pool cards left behind"
)
_MODELS = {
    "optimal": "makes the best swap every time, and remembers every card",
    "counting": "remembers every card, and weighs each way of making the hand by the cards to come",
    "memory": "weighs each way of making the hand by the cards to come, but recalls only the last "
    "k discards",
    "skills": "chases the nearest way of making the hand, with any skills that are switched on",
    "careless": _CLOSEST,
    "closest": _CLOSEST,
    "commit": "picks one way of making the hand at the first Pool, and sticks to it",
    "switch": "sticks to one way of making the hand until it has died, and then picks another",
    "sheet": "follows the rules of a cheat sheet",
    "learned": "swaps as a trained network would",
    "instinct": "goes for the best ordinary poker hand, whatever the target",
    "random": "swaps at random",
}


def _a_try(attempt: Attempt, play: Play | None = None) -> str:
    return shown(Interval.of(attempt.chance(play)))


def _crystals(number: int | None) -> str:
    return NOTHING if number is None else f"{number:,}"


def verdict(plan: Plan) -> str:
    """The plan in a sentence or two."""
    planned, left_out = len(plan.attempts), len(plan.left_out)
    if not left_out:
        if not planned:
            return "Every Task is done."
        tasks = f"all {planned} open Tasks get" if planned > 1 else "the one open Task gets"
        return f"The chance that {tasks} done is {shown(plan.chance)}."
    if not planned:
        return "No open Task can be done."
    claim = (
        "Not everything can be done" if plan.proved_best else "No way was found to do everything"
    )
    those = "they all get" if planned > 1 else "it gets"
    return (
        f"{claim}. The plan has {planned} of the {planned + left_out} open Tasks, and the chance "
        f"that {those} done is {shown(plan.chance)}."
    )


def problem_groups(problems: Sequence[Problem]) -> list[tuple[list[str], str]]:
    """Each cure, after the messages of all the problems that it cures."""
    groups: dict[object, tuple[list[str], str]] = {}
    for problem in problems:
        # The same words may be two cures, where they speak of "it" or of "them".
        key = problem.cure, repr(problem.changes or problem.character)
        groups.setdefault(key, ([], problem.cure))[0].append(problem.message)
    return list(groups.values())


def more_problems(problems: Sequence[Problem], most: int) -> str:
    """What to say when only the first so many are listed. It is empty if there are no more."""
    return f"--all lists {len(problems) - most:,} more." if len(problems) > most else ""


def what_cures_do(analysis: Analysis) -> str:
    """What all the cures come to. It is empty if the plan is sound."""
    if analysis.plan.is_sound:
        return ""
    chance = percent(analysis.review.cures.chance, certain=False, digits=1)
    return f"With these cures there is a plan that gets everything done with a chance of {chance}."


def steps(plan: Plan) -> Table:
    rewards, rows = any(each.task.reward for each in plan.attempts.values()), []
    limited = any(each.rules.max_pools for each in plan.attempts.values())
    for name, attempt in plan.attempts.items():
        row = {"Task": name, "Who": attempt.player.name, "Needs": attempt.task.needs}
        row |= {"Hand": hand(attempt.target, attempt.rules)}
        row |= {"Most Pools": most_pools(attempt.target, attempt.rules)} if limited else {}
        row |= {"Cost": str(attempt.cost)}
        row |= {"Reward": _crystals(attempt.task.reward or None)} if rewards else {}
        rows.append(row | {"A try": _a_try(attempt), "Gets done": shown(plan.outcomes[name].done)})
    caption = (
        "In the order of play. Cost: the crystals for each try. A try: its chance, as that player "
        "really plays. Gets done: the chance that the Task is reached, and won before the purse "
        "runs out."
    )
    if any(outcome.simulated for outcome in plan.outcomes.values()):
        caption += f" That column comes from {WEEKENDS:,} simulated weekends."
    caption += (
        " With these chances for a try, no other sharing is better."
        if plan.proved_best
        else " This is the best sharing that a bounded search found."
    )
    return Table(rows, caption, labels=4)


def purses(analysis: Analysis) -> Table:
    plan = analysis.plan
    rows = [
        {
            "Character": player.name,
            "Tasks": str(len(workload)),
            "Purse": _crystals(player.purse),
            "Likely to spend": f"{plan.likely_spending(workload):,.1f}",
            "Finishes": shown(on_purse(workload)),
            "For 90%": _crystals(safe_purse(steps_of(workload))),
        }
        for player in analysis.players
        if (workload := plan.workloads.get(player))
    ]
    caption = (
        "Likely to spend: the average over all weekends. Finishes: the chance that the purse lasts "
        "for all of their Tasks. For 90%: the purse that makes that chance 90%."
    )
    if any(attempt.task.reward for attempt in plan.attempts.values()):
        caption += " Rewards can be spent too, so someone may spend more than their purse."
    if spare := [player.name for player in analysis.players if player not in plan.workloads]:
        caption += f" The plan has no Task for {some_of(spare, 10)}."
    return Table(rows, caption)


def attempts(analysis: Analysis) -> Table:
    """Who can try what. It needs the chances of every play, and so solves every changed deck."""
    rows = []
    analysis.find_every_play()
    for player, own in analysis.attempts.items():
        for attempt in own:
            row = {
                "Character": player.name,
                "Task": attempt.task.name,
                "Hand": hand(attempt.target, attempt.rules),
                "Cost": str(attempt.cost),
                "A try": _a_try(attempt),
                "On purse": shown(on_purse([attempt])),
                "Best play": _a_try(attempt, "best"),
                "Careless": _a_try(attempt, "careless"),
            }
            rows.append(row)
    caption = (
        "Each as if there were nothing else to do. A try: its chance, as that player really plays. "
        "On purse: the chance if the whole purse may go on that Task. Best play and Careless: one "
        f"try by someone who knows the deck. The first {_MODELS['optimal']}. The second {_CLOSEST}."
    )
    return Table(rows, caption, labels=3)


def how_they_play(event: Event) -> Iterator[str]:
    """A sentence for each way of playing that the plan assumes."""
    groups: dict[tuple[str, bool], list[str]] = {}
    for each in event.characters:
        style = each.strategy.untold() if each.has_secret else each.strategy
        groups.setdefault((style.name, each.has_secret), []).append(each.name)
    for (style, secret), names in groups.items():
        model = _MODELS.get(style.split()[0], "follows that strategy's own code")
        label = f"{style}, not told" if secret else style
        text = f"{some_of(names)} ({label}): the player {model}."
        if "slip=" in style:
            text += " Some of their swaps are slips, made at random."
        if secret:
            text += " They take their secret deck for a standard one."
        yield text


def house_rules(analysis: Analysis) -> Iterator[str]:
    """A sentence for each set of rules in use. There are none if all play by the written rules."""
    if not analysis.has_house_rules:
        return
    names: dict[str, list[str]] = {}
    for player in analysis.players:
        names.setdefault(player.rules.words or "the written rules", []).append(player.name)
    usual = analysis.event.rules.words or "the written rules"
    for words in sorted(names, key=lambda words: words == usual):
        who = "Everyone else" if words == usual else listed(names[words])
        yield f"{who if len(names) > 1 else 'Everyone'}: {words}."
    yield from analysis.estimate_notes


def decks(event: Event) -> Table:
    changed = [each for each in event.characters if not each.cards.is_standard]
    rows = [
        {"Character": c.name, "Deck": describe(c.cards), "Told": "yes" if c.told else "no"}
        for c in changed
    ]
    owners: dict[str, list[str]] = {}
    for each in changed:
        if assumption := deck_assumption(each.cards):
            owners.setdefault(assumption, []).append(each.name)
    sentences = [f"Assumed for {some_of(names)}: {text}" for text, names in owners.items()]
    if len(changed) < len(event.characters):
        sentences.append("Anyone who is not listed has the standard deck.")
    return Table(rows, " ".join(sentences), labels=3)


def what_was_read(event: Event) -> Iterator[str]:
    """Sentences from which the GM can see that nothing was misread or lost."""
    done = len(event.tasks) - len(event.open_tasks)
    counts = (
        f"{counted(len(event.characters), 'character')} and {counted(len(event.tasks), 'Task')}"
    )
    yield f"{counts}{f', {done} of them done' if done else ''}."
    if used := [skill for skill in event.skills if skill in event.needed_skills]:
        yield f"Skills: {', '.join(used)}."
    columns = {column.upper() for sheet in event.sheets for column in sheet.columns_left_out}
    if unused := [s for s in event.skills if s not in event.needed_skills and s not in columns]:
        yield f"Skills that no Task needs, and so no handout names: {', '.join(unused)}."
    for sheet in event.sheets:
        if not sheet.holds:
            yield f"{sheet.source}: left out."
        if sheet.columns_left_out:
            headings = ", ".join(sheet.columns_left_out)
            yield f"{sheet.source}: columns that no Task uses, left out: {headings}."
        if sheet.rows_left_out:
            yield f"{sheet.source}: skipped {listed(sheet.rows_left_out)}."


def _instructions(character: Character, deck: Deck) -> list[str]:
    added, pulled = differences(deck)
    spared = f", but not {in_words(deck.seen)}" if any(deck.seen) else ""
    lines = {
        "Pull": pulled,
        "Add": added,
        "Then pull": deck.missing and f"{counted(deck.missing, 'card')} at random{spared}",
        "Then add": deck.unknown and f"{counted(deck.unknown, 'card')} that its file does not name",
        "Jokers": deck.counts[JOKER] and deck.jokers,
        "Ace low": not deck.ace_low and "no",
        "Count": f"{deck.real_size} cards",
        "Told": "yes" if character.told else "no, keep it secret",
    }
    return [f"  {verb}: {text}" for verb, text in lines.items() if text]


def pull_list(event: Event) -> str:
    """What the GM does to each character's standard deck."""
    lines = [f"Cards to pull from and add to a standard deck of {STANDARD.size}. For the GM only."]
    for character in event.characters:
        deck = character.cards
        changes = ["  No change."] if deck.is_standard else _instructions(character, deck)
        lines += ["", character.name, *changes]
    return "\n".join(lines) + "\n"
