"""The plan as a picture: a row for each Task, with lines from those that it comes after.

It is drawn as a version control log is. The rows are ordinary text, so they wrap on a phone and
break across pages. Beside them run narrow *rails*: a Task's dot starts a line down its rail, which
branches into the dot of each Task that comes after it. Tasks that lines join make one *story*.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from stackpool.event.links import chains_of, linked_groups
from stackpool.event.plan import Plan
from stackpool.event.purse import SAFE
from stackpool.event.wording import shown, some_of

# The most rails that leave room for text on a phone. A story that needs more is drawn with no
# lines, and each row's own words still say what it comes after.
_MOST_RAILS = 8


class Track(NamedTuple):
    """The lines in one row. Each number is a rail, from 0 at the left."""

    dot: int
    joining: Sequence[int]  # The rails whose lines run from the top of the row into the dot.
    passing: Sequence[int]  # The rails whose lines run from the top of the row to its foot.
    leaving: bool  # Whether a line goes on from the dot.


class Row(NamedTuple):
    name: str
    needs: str
    after: str
    state: str  # "safe", "risky", "left-out" or "done"
    who: str
    chance: str
    track: Track


class Story(NamedTuple):
    rails: int
    rows: list[Row]


def tracks(after: Mapping[str, Sequence[str]]) -> list[Track]:
    """The lines for Tasks in this order, given those that each is to be joined to."""
    last_joined = {before: name for name, earlier in after.items() for before in earlier}
    rails: dict[str, int] = {}  # The rail of each Task whose line is still running.
    found = []
    for name, earlier in after.items():
        joining = [rails[before] for before in earlier]
        ending = [rails.pop(before) for before in earlier if last_joined[before] == name]
        free = next(rail for rail in range(len(rails) + 1) if rail not in rails.values())
        dot = min(ending, default=free)
        found.append(Track(dot, joining, list(rails.values()), name in last_joined))
        if name in last_joined:
            rails[name] = dot
    return found


def _row(plan: Plan, name: str, after: Sequence[str], track: Track) -> Row:
    task = plan.event.tasks[name]
    state, who, chance = ("done", "", "done") if task.done else ("left-out", "", "left out")
    if name in plan.attempts:
        done = plan.outcomes[name].done
        state = "safe" if done.value >= SAFE else "risky"
        who, chance = plan.attempts[name].player.name, shown(done)
    needs = f"{task.needs}, hidden" if task.hidden else task.needs
    return Row(name, needs, some_of(after), state, who, chance, track)


def picture(plan: Plan) -> list[Story]:
    """The stories, and last the Tasks that stand alone."""
    tasks = plan.event.tasks
    chains = chains_of({name: task.after for name, task in tasks.items()})
    # A line that other lines imply is left out.
    after = {}
    for name, task in tasks.items():
        implied = {each for before in task.after for each in chains[before][:-1]}
        after[name] = [before for before in task.after if before not in implied]
    groups = linked_groups({name: [name, *earlier] for name, earlier in after.items()})
    alone = [group[0] for group in groups if len(group) == 1]
    followed = {before for earlier in after.values() for before in earlier}
    stories = []
    for group in filter(None, [*(group for group in groups if len(group) > 1), alone]):
        # Finishing one chain before starting the next keeps few lines running.
        order = dict.fromkeys(each for end in group if end not in followed for each in chains[end])
        lines = tracks({name: after[name] for name in order})
        if (rails := 1 + max(track.dot for track in lines)) > _MOST_RAILS:
            rails, lines = 1, tracks(dict.fromkeys(order, ()))
        rows = [
            _row(plan, name, after[name], each) for name, each in zip(order, lines, strict=True)
        ]
        stories.append(Story(rails, rows))
    return stories
