"""An event's tables, for the terminal and the report alike."""

from stackpool.event.attempts import Attempt, Play, on_purse, safe_purse
from stackpool.event.forecast import Chain, Forecast
from stackpool.event.reading import Character, Event
from stackpool.experiments.intervals import Interval
from stackpool.experiments.runner.report import Table
from stackpool.solver.cards import JOKER
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.deck_words import describe, differences
from stackpool.solver.shorthand import in_words
from stackpool.solver.wording import counted, percent

NOTHING = "–"


def shown(chance: Interval) -> str:
    value, low, high = chance
    return percent(value, certain=low == high, digits=1, within=(low, high))


def a_try(attempt: Attempt, play: Play = "own") -> str:
    chance = attempt.chances.get(play)
    return shown(Interval(chance.win, chance.low, chance.high)) if chance else NOTHING


def hand(attempt: Attempt) -> str:
    return attempt.target.label if attempt.target else "Succeeds at once"


def _crystals(number: int | None) -> str:
    return NOTHING if number is None else f"{number:,}"


def _plays(event: Event) -> dict[str, Play]:
    """By their headings. Best play needs no column where everyone plays so."""
    plays: dict[str, Play] = {"Best play": "best", "Careless": "careless", "Not told": "untold"}
    if not any(character.strategy.strategy for character in event.characters):
        del plays["Best play"]
    if not any(character.has_secret for character in event.characters):
        del plays["Not told"]
    return plays


def _figures(attempt: Attempt | None, event: Event) -> dict[str, str]:
    headings = ("Hand", "Cost", "A try", *_plays(event), "On purse", "For 90%")
    if not attempt:
        return dict.fromkeys(headings, NOTHING)
    tries = (a_try(attempt, play) for play in _plays(event).values())
    purse = shown(on_purse([attempt])), _crystals(safe_purse([attempt]))
    cells = hand(attempt), str(attempt.cost), a_try(attempt), *tries, *purse
    return dict(zip(headings, cells, strict=True))


def key(event: Event) -> str:
    meanings = {
        "A try": "the chance of one try, by the character's strategy, if they know their deck",
        "Careless": "the same for a player who never counts cards",
        "Not told": "the same while the player takes a secret deck for the standard one",
        "On purse": "the chance of success before their crystals run out",
        "For 90%": "the crystals that make that chance 90%",
    }
    if "Not told" not in _plays(event):
        del meanings["Not told"]
    return " ".join(f"{heading}: {meaning}." for heading, meaning in meanings.items())


def best_people(forecast: Forecast) -> Table:
    rows = []
    for name, task in forecast.event.tasks.items():
        best = next(iter(forecast.able[name]), None)
        who = best.character.name if best else "nobody"
        rows.append(
            {"Task": name, "Needs": task.task, "Best person": who} | _figures(best, forecast.event)
        )
    return Table(rows, key(forecast.event), labels=4)


def attempts(forecast: Forecast) -> Table:
    rows = []
    for attempt in forecast.attempts:
        chain = forecast.chain_for(attempt.character, attempt.task.name)
        names = {"Character": attempt.character.name, "Task": attempt.task.name}
        alone = {"Alone": shown(on_purse(chain)) if chain else NOTHING}
        rows.append(names | _figures(attempt, forecast.event) | alone)
    caption = "Alone: the chance of finishing the Task and all that it comes after, with no help."
    return Table(rows, caption, labels=3)


def _chain_row(chain: Chain, event: Event) -> dict[str, str]:
    tasks, team, alone = chain
    shares = (f"{who} ({len(share)})" for who, share in team.shares.items())
    return {
        "Chain to": tasks[-1],
        "Team (Tasks)": ", ".join(shares) or "nobody",
        "Best alone": alone[0].character.name if alone else "nobody",
        "Team": shown(team.chance()),
        **{heading: shown(team.chance(play)) for heading, play in _plays(event).items()},
        "Alone": shown(on_purse(alone)) if alone else NOTHING,
        "For 90%": _crystals(safe_purse(alone)),
    }


def chains(forecast: Forecast) -> Table:
    rows = [_chain_row(chain, forecast.event) for chain in forecast.chains if chain.tasks[1:]]
    caption = (
        "The chance of finishing a whole chain on full purses: shared out as well as was found, "
        "and by one character alone, with the crystals that would give them 90%."
    )
    return Table(rows, caption, labels=3)


def teams(forecast: Forecast) -> Table:
    rows = [
        {
            "Chain to": tasks[-1],
            "Character": who,
            "Does": ", ".join(sorted((each.task.name for each in share), key=tasks.index)),
            "Purse": _crystals(share[0].character.crystals),
            "On purse": shown(on_purse(share)),
            "For 90%": _crystals(safe_purse(share)),
        }
        for tasks, team, _ in forecast.chains
        if tasks[1:]
        for who, share in team.shares.items()
    ]
    caption = (
        "Each team member's share. To spare the best person's purse, a Task may go to another."
    )
    return Table(rows, caption, labels=3)


def decks(event: Event) -> Table:
    rows = [
        {
            "Character": each.name,
            "Deck": describe(each.deck.deck),
            "Told": "yes" if each.told else "no",
        }
        for each in event.characters
        if not each.deck.deck.is_standard
    ]
    return Table(
        rows, "Everyone else has the standard deck." * (len(rows) < len(event.characters)), 3
    )


def _instructions(character: Character, deck: Deck) -> list[str]:
    added, pulled = differences(deck)
    spared = f", but not {in_words(deck.seen)}" if any(deck.seen) else ""
    lines = {
        "Pull": pulled,
        "Add": added,
        "Then pull": deck.missing and f"{counted(deck.missing, 'card')} at random{spared}",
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
        deck = character.deck.deck
        lines += [
            "",
            character.name,
            *(["  No change."] if deck.is_standard else _instructions(character, deck)),
        ]
    return "\n".join(lines) + "\n"
