"""How near to standard a deck can stay while each difficulty is harder than the last.

On the standard deck, difficulties 1 to 5 are all but certain. A *true ladder* is a deck on which
each *step*, from one difficulty to the next, lowers the chance by at least `harder_by` points. This
closes in on the fewest changes that make one, from both sides:

- The designer searches for such a deck within each limit on the number of changes.
- A bound rules out small numbers of pulls. Three of a kind is three steps below a full house in
  difficulty, so its chance must be higher by three steps' worth. Both can be solved exactly, for
  every deck that is made by pulling cards and still holds four of a kind.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from pydantic import BeforeValidator, Field

from stackpool.experiments import figures
from stackpool.experiments.designer.design import BUDGETS, MOST_CHANGES, Design, Request, design
from stackpool.experiments.designer.wishes import Step, parse_wishes, targets_of
from stackpool.experiments.intervals import Interval
from stackpool.experiments.play_styles import GAMES
from stackpool.experiments.runner.config import Count, Settings, Whole, as_list
from stackpool.experiments.runner.jobs import Job, Shard
from stackpool.experiments.runner.report import Chart, Heading, Report, Table, tables_file
from stackpool.experiments.runner.results import Results
from stackpool.solver.chance import Chance
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.deck_options import make_deck
from stackpool.solver.deck_words import differences
from stackpool.solver.methods import Effort
from stackpool.solver.targets import Target
from stackpool.solver.wording import percent, percent_range
from stackpool.strategies.methods import opening_chance

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# The two targets of the bound, and the steps between them.
_EASIER = Target.THREE_OF_A_KIND
_HARDER = Target.FULL_HOUSE
_STEPS = _HARDER - _EASIER
_Limit = Annotated[Whole, Field(le=MOST_CHANGES)]


class Config(Settings):
    changes: Annotated[list[_Limit], BeforeValidator(as_list)]  # Each limit gets a search.
    # In points. Seven steps of more than 14 would hardly fit between 100% and 0%.
    harder_by: Annotated[float, Field(gt=0, le=14)] = 0.5
    effort: Effort = "normal"
    games: Count = 400_000  # For a closer look at the steps that a search leaves in doubt.
    # The bound is found for each number of pulls up to this. The default is the first number that
    # it does not rule out, at the default `harder_by`.
    most_pulls: Annotated[Whole, Field(le=40)] = 23


def widest_gap(pulls: int) -> float:
    """The most by which the chance of three of a kind exceeds that of a full house, over all decks
    made by pulling so many cards.

    Both depend only on how many cards each rank has, and not on which rank is which, so few decks
    need solving. Decks with no whole rank are left out, since a ladder needs four of a kind to be
    possible.
    """
    gaps = []
    for ranks in combinations_with_replacement(range(5), 13):
        if sum(ranks) == STANDARD.size - pulls and 4 in ranks:
            deck = Deck((*(int(suit < held) for held in ranks for suit in range(4)), 0))
            fail = {t: 1 - opening_chance(deck, t).win for t in (_EASIER, _HARDER)}
            gaps.append(float(fail[_HARDER] - fail[_EASIER]))
    return max(gaps)


def _bound(pulls: int, _: Shard) -> dict[str, float]:
    return {"gap": widest_gap(pulls)}


def _request(config: Config, most: int) -> Request:
    return Request(parse_wishes(harder_by=config.harder_by), most, seed=config.seed)


def _search(config: Config, most: int, _: Shard) -> dict[str, str]:
    """The best design within `most` changes, as JSON. The targets of any step that is not shown to
    be met are then measured again, with more games."""
    request = _request(config, most)
    found = design(request, BUDGETS[config.effort])
    close = targets_of(wish for wish, (verdict, _) in found.verdicts.items() if verdict != "met")
    sharper = {
        target: request.style.chance(found.deck, target, config.games, seed=2)
        for target in close
        if config.games > GAMES
    }
    return {"design": json.dumps(replace(found, chances={**found.chances, **sharper}).to_dict())}


def jobs(config: Config) -> Iterator[Job]:
    for pulls in range(config.most_pulls + 1):
        yield Job(("pulls", pulls), partial(_bound, pulls))
    for most in sorted(set(config.changes)):
        yield Job(("search", most), partial(_search, config, most))


def _design(config: Config, most: int, results: Results) -> Design:
    """The design that `_search` found, read back from its JSON."""
    found: dict[str, Any] = json.loads(results.total(("search", most))["design"].item())
    chances = {
        Target(row["difficulty"]): Chance(
            *(row[k] for k in ("win", "low", "high", "basis", "pools"))
        )
        for row in found["odds"]
    }
    return Design(_request(config, most), make_deck(found["deck"]), chances, found["decks_tried"])


def _steps(found: Design) -> Iterator[dict[str, Any]]:
    """A row of summary.csv for each target: its chance, and the step from the target before it."""
    above = {w.harder: w for w in found.request.wishes if isinstance(w, Step)}
    for target, chance in found.chances.items():
        row = {"limit": found.request.most, "changes": found.changes, "target": str(target)}
        step: dict[str, Any] = dict.fromkeys(("step", "step_low", "step_high", "verdict"), "")
        if wish := above.get(target):
            easier = found.chances[wish.easier]
            sizes = easier.win - chance.win, easier.low - chance.high, easier.high - chance.low
            step = dict(zip(step, (*sizes, found.verdicts[wish][0]), strict=True))
        yield row | chance.to_dict() | step


def _readable(row: dict[str, Any]) -> dict[str, str]:
    """A row from `_steps`, as the page's table shows it."""
    exact, step = row["basis"] == "exact", row["step"] != ""
    return {
        "Target": row["target"].replace("-", " ").capitalize(),
        "Chance": percent(row["win"], certain=exact),
        "Interval": "exact" if exact else percent_range(row["low"], row["high"]),
        "Step (points)": f"{100 * row['step']:z.2f}" if step else "",
        "At least": f"{100 * row['step_low']:z.2f}" if step else "",
        "Verdict": row["verdict"],
    }


def report(config: Config, results: Results) -> Report:
    designs = [_design(config, most, results) for most in sorted(set(config.changes))]
    gaps = [results.total(("pulls", n))["gap"].item() for n in range(config.most_pulls + 1)]
    needed = _STEPS * config.harder_by / 100
    ruled_out = next((pulls for pulls, gap in enumerate(gaps) if gap >= needed), len(gaps))
    overview = [
        {"Limit": found.request.most, "Changes": found.changes, "Cards": found.deck.size}
        | {
            f"Steps {verdict}": [v for v, _ in found.verdicts.values()].count(verdict)
            for verdict in ("met", "likely", "missed")
        }
        for found in designs
    ]
    blocks: list[str | Heading | Table | Chart] = [
        f"Each difficulty must be harder than the last by {config.harder_by:g} points under optimal"
        " play, with every target still possible. A step is met if the two intervals show it, and"
        " likely if only the best estimates do.",
        Table(overview, "The best deck that the designer found within each limit.", labels=0),
        Chart("ladder", _ladders(designs), "Each deck's chances, with their intervals."),
        Heading("A bound"),
        f"Three of a kind lies {_STEPS} steps above a full house, and both can be solved. They were"
        " solved for every deck that is made by pulling cards and still holds four of a kind, as a"
        f" ladder must. That shows that no ladder takes fewer than {ruled_out} pulls. It does not"
        " cover decks with added cards.",
        Chart("bound", _bounds(gaps, needed), "Exact, over all those decks."),
    ]
    for found in designs:
        added, pulled = differences(found.deck)
        blocks += [
            Heading(f"Within {found.request.most} changes"),
            f"{found.headline} Pull: {pulled or 'nothing'}. Add: {added or 'nothing'}.",
            Table(list(map(_readable, _steps(found)))),
        ]
    data: dict[str, Any] = {
        "summary.csv": [row for found in designs for row in _steps(found)],
        "bound.csv": [{"pulls": pulls, "widest_gap": gap} for pulls, gap in enumerate(gaps)],
    }
    files = {f"deck-{found.request.most}.txt": found.file_text() for found in designs}
    return Report("A ladder that really gets harder", blocks, data, files | tables_file(blocks))


def _ladders(designs: list[Design]) -> "Figure":
    """A figure of each design's chances: all eight targets, and the first five enlarged."""
    figure, (whole, top) = figures.panels(2)
    for axes, targets in ((whole, list(Target)), (top, list(Target)[:_HARDER])):
        for found, marker in zip(designs, figures.MARKERS, strict=False):
            chances = [Interval.of(found.chances[target]) for target in targets]
            wins, bars = [chance.value for chance in chances], figures.error_bars(chances)
            label = f"{found.changes} changes ({found.verdict})"
            axes.errorbar(targets, wins, bars, marker=marker, label=label)
        axes.set(xticks=targets, xlabel="Difficulty")
        figures.percent_axis(axes.yaxis)
    whole.set(title="The whole ladder", ylabel="Chance of success", ylim=(0, 1.03))
    top.set_title("Its first five rungs")
    figures.legend_below(figure)
    return figure


def _bounds(gaps: list[float], needed: float) -> "Figure":
    """A figure of the widest gap for each number of pulls, against the gap that is `needed`."""
    figure, (axes,) = figures.panels(height=2.6)
    axes.bar(range(len(gaps)), 100 * np.array(gaps))
    axes.axhline(100 * needed, color=figures.COLOURS[1])
    axes.text(0, 100 * needed, "What a ladder needs", va="bottom", color=figures.COLOURS[1])
    axes.set(xlabel="Cards pulled", ylabel="Points", xticks=range(len(gaps)))
    axes.set_title("The most by which three of a kind can be easier than a full house")
    axes.grid(axis="x", visible=False)
    return figure
