"""What a careless player's loss is made of: the worth of each skill, and which to learn first.

strategies/skills.py has a player with four skills that can be switched on, from none (`closest`) to
all (`counting`). Each of the 16 combinations plays the same deals, and shapley.py shares the loss
among the skills. What `counting` still loses is put down to *solving*, which can only come last.

A game's loss is its regret where the solver can look up every position, as it can for the straight
flush with a tablebase. Anywhere else the loss is the best play's chance, less 1 if the game was
won. That has the same mean and more noise. The report says which it used.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from stackpool import calls
from stackpool.experiments import figures, shapley
from stackpool.experiments.comparison.grading import optimum, optimum_job
from stackpool.experiments.intervals import Interval
from stackpool.experiments.runner.config import Count, Settings
from stackpool.experiments.runner.fields import STANDARD_DECK, KnownDeck, Targets
from stackpool.experiments.runner.jobs import Job, Shard
from stackpool.experiments.runner.report import (
    Block,
    Chart,
    Heading,
    Report,
    Row,
    Table,
    tables_file,
)
from stackpool.experiments.runner.results import Results
from stackpool.solver.batch import Batch, Floats, Ints
from stackpool.solver.chance import Chance
from stackpool.solver.deck import Deck
from stackpool.solver.targets import Target
from stackpool.solver.wording import listed
from stackpool.strategies.habit import any_moves
from stackpool.strategies.methods import look_up_method
from stackpool.strategies.regret import Grader
from stackpool.strategies.simulator import deals, play
from stackpool.strategies.skills import SKILLS, Skills

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NAMES = tuple(SKILLS)  # A skill's number is its place here.
_COUNT = len(NAMES)
_ALL = (1 << _COUNT) - 1  # The combination of every skill.
# The deals in a shard. It is a judgement, for a few seconds of play by 16 players.
_SHARD_DEALS = 2_500
_CHART_LABELS = {
    "noticing": "Noticing this\nPool's discards",
    "remembering": "Remembering\nearlier discards",
    "weighing": "Weighing\nother plans",
    "timing": "Timing: the\nPools left",
    "solving": "Solving:\nall the rest",
}


class Config(Settings):
    deck: KnownDeck = STANDARD_DECK
    targets: Targets = (Target.FOUR_OF_A_KIND, Target.STRAIGHT_FLUSH, Target.ROYAL_FLUSH)
    games: Count = 20_000  # For each target and combination of skills.


def _switches(combination: int) -> dict[str, bool]:
    return {name: bool(combination >> skill & 1) for skill, name in enumerate(NAMES)}


def _by_regret(deck: Deck, target: Target) -> bool:
    return look_up_method(deck, target) is not None


def losses_by_deal(deck: Deck, target: Target, shard: Shard) -> Floats:
    """Return combinations × deals: each game's regret or, if that is unknown, 1 for a failure."""
    orders = deals(deck, shard.size, shard.rng("deals"))
    # Ties are broken by the same draws too, so two players part only where their skills differ.
    draws = shard.rng("ties").random((deck.pools, shard.size))

    def moves(skills: Skills, batch: Batch) -> Ints:
        return any_moves(skills.favourite_sets(batch), draws[batch.pools_left, batch.games])

    losses = np.empty((_ALL + 1, shard.size))
    graded = shard.size if _by_regret(deck, target) else 0
    for combination in range(_ALL + 1):
        grader = Grader(partial(moves, Skills(**_switches(combination))), graded)
        won, _ = play(grader, deck, target, orders)
        losses[combination] = grader.regrets[0] if graded else ~won
    return losses


def _sums(deck: Deck, target: Target, shard: Shard) -> dict[str, ArrayLike]:
    return vars(shapley.Losses.of(losses_by_deal(deck, target, shard)))


def _prepare(deck: Deck, target: Target) -> None:
    """Solve and compile once for all the workers."""
    if _by_regret(deck, target):
        calls.prepare(target, deck=deck)
    losses_by_deal(deck, target, Shard(seed=0, start=0, size=2))


def jobs(config: Config) -> Iterator[Job]:
    for target in config.targets:
        yield optimum_job(config.deck, target)
        game = config.deck.deck, target
        yield Job(
            target, partial(_sums, *game), config.games, _SHARD_DEALS, partial(_prepare, *game)
        )


@dataclass(frozen=True)
class _Study:
    """The figures for one target, each as a chance. A skill is given by its number."""

    target: Target
    optimum: Chance
    by_regret: bool
    losses: shapley.Losses

    @property
    def measure(self) -> str:
        return "regret" if self.by_regret else "wins"

    def loss(self, combination: int) -> Interval:
        value, low, high = self.losses.measure(shapley.loss(_COUNT, combination))
        if not self.by_regret:  # These are failures, some of which the best play has too.
            best = self.optimum
            value, low, high = value - 1 + best.win, low - 1 + best.low, high - 1 + best.high
        return Interval(value, low, high)

    def share(self, skill: int) -> Interval:
        return self.losses.measure(shapley.share(_COUNT, skill))

    def gain(self, skill: int, known: int) -> Interval:
        return self.losses.measure(shapley.gain(_COUNT, skill, known))

    def first(self, skill: int) -> Interval:
        return self.gain(skill, 0)

    def last(self, skill: int) -> Interval:
        return self.gain(skill, _ALL ^ 1 << skill)

    def steps(self) -> list[tuple[int, Interval]]:
        """Each skill in the best order of learning, with what it then gains."""
        order = self.losses.best_order()
        before = shapley.known_before(order)
        return [(s, self.gain(s, known)) for s, known in zip(order, before, strict=True)]

    def best_pair(self) -> tuple[list[str], Interval]:
        """The names of the two skills that lose least together, and what they gain."""
        pairs = (each for each in range(_ALL) if each.bit_count() == 2)
        best = min(pairs, key=lambda each: self.losses.totals[each])
        gain = self.losses.measure(shapley.loss(_COUNT, 0) - shapley.loss(_COUNT, best))
        return [name for name, on in _switches(best).items() if on], gain

    def leader(self, contrasts: Sequence[Floats]) -> int | None:
        """The skill whose contrast is clearly above every other's, if there is one."""
        for skill, own in enumerate(contrasts):
            others = (other for rival, other in enumerate(contrasts) if rival != skill)
            if all(self.losses.measure(own - other).low > 0 for other in others):
                return skill
        return None


def _points(interval: Interval) -> str:
    """Points of chance with a 95% margin, as in "2.14 ± 0.05"."""
    return f"{100 * interval.value:z.2f} ± {100 * interval.margin:.2f}".replace("-", "−")


def _finding(study: _Study) -> str:
    """Say whether the largest share, the best first step and the best order agree."""
    skills = range(_COUNT)
    largest = study.leader([shapley.share(_COUNT, skill) for skill in skills])
    first = study.leader([shapley.gain(_COUNT, skill, 0) for skill in skills])
    said = [f"{study.target.label}: with no skill, the loss is {_points(study.loss(0))} points."]
    if largest is None:
        said.append("The largest share is too close to call.")
    else:
        said.append(f"The largest share is for {NAMES[largest]}, {_points(study.share(largest))}.")
    if first is None:
        said.append("The best skill to learn first is too close to call.")
    elif first == largest:
        said.append(f"It is also the best to learn first, and gains {_points(study.first(first))}.")
    else:
        gains = _points(study.first(first))
        said.append(f"The best to learn first is {NAMES[first]}, which gains {gains}.")
    order = [skill for skill, _ in study.steps()]
    by_share = sorted(skills, key=lambda skill: -study.share(skill).value)
    best, ranked = (", ".join(NAMES[skill] for skill in each) for each in (order, by_share))
    shares = "as the shares do" if order == by_share else f"while the shares run {ranked}"
    pair, gain = study.best_pair()
    said.append(f"In these games the best order runs {best}, {shares}.")
    said.append(f"The two that did best together are {listed(pair)}, which gain {_points(gain)}.")
    return " ".join(said)


def _method(config: Config, studies: Sequence[_Study]) -> str:
    said = [
        f"Each of the {_ALL + 1} combinations of skills played the same {config.games:,} deals of"
        f" each target, on one deck ({config.deck.name}). Margins are for 95%."
    ]
    if solved := [study.target.phrase for study in studies if study.by_regret]:
        said.append(f"For {listed(solved)}, the loss is regret, with every decision solved.")
    if counted := [study.target for study in studies if not study.by_regret]:
        said.append(
            f"For {listed([target.phrase for target in counted])}, the solver could not look up"
            " every position, so the loss comes from counting wins, which is noisier."
        )
    if Target.STRAIGHT_FLUSH in counted and config.deck.deck.is_standard:
        said.append("To measure the straight flush by regret, name a tablebase with --tablebase.")
    return " ".join(said)


def _tables(studies: Sequence[_Study]) -> tuple[Table, Table, Table]:
    """The tables of the shares, of each skill learned first, and of the best order."""

    def row(heading: str, label: str, cells: Iterator[str]) -> Row:
        return {heading: label} | {s.target.label: c for s, c in zip(studies, cells, strict=True)}

    shares = [
        *(
            row("Share of the loss", name, (_points(s.share(skill)) for s in studies))
            for skill, name in enumerate(NAMES)
        ),
        row("Share of the loss", "solving", (_points(s.loss(_ALL)) for s in studies)),
        row("Share of the loss", "the whole loss", (_points(s.loss(0)) for s in studies)),
        row("Share of the loss", "measured by", (s.measure for s in studies)),
    ]
    firsts = [
        row("Learned first", name, (_points(s.first(skill)) for s in studies))
        for skill, name in enumerate(NAMES)
    ]
    steps = [
        row("Best order", str(number), (f"{NAMES[skill]}, {_points(gain)}" for skill, gain in step))
        for number, step in enumerate(zip(*(s.steps() for s in studies), strict=True), 1)
    ]
    return (
        Table(shares, "Points of chance that a player with no skill loses, by Shapley value."),
        Table(firsts, "Points gained by a player who learns this skill and no other."),
        Table(steps, "The order that loses least along the way, and the points each step gains."),
    )


def _data(studies: Sequence[_Study]) -> dict[str, list[Row]]:
    summary: list[Row] = []
    combinations: list[Row] = []
    for study in studies:
        names = {"target": str(study.target), "measure": study.measure}
        # Solving has the same worth however it is reckoned, but it cannot be learned first.
        solving, never = study.loss(_ALL), Interval(np.nan, np.nan, np.nan)
        worths = [
            (NAMES[skill], study.share(skill), study.first(skill), study.last(skill), step)
            for skill, step in study.steps()
        ]
        for number, (name, share, first, last, step) in enumerate(
            [*worths, ("solving", solving, never, solving, solving)], 1
        ):
            columns = share.columns("share") | first.columns("first") | last.columns("last")
            summary.append(
                {**names, "skill": name, **columns, "step": number} | step.columns("gain")
            )
        combinations += (
            {**names, **_switches(each), "games": study.losses.deals}
            | study.loss(each).columns("loss")
            | {"optimum": study.optimum.win, "optimum_basis": study.optimum.basis}
            for each in range(_ALL + 1)
        )
    return {"summary.csv": summary, "combinations.csv": combinations}


def _chart(studies: Sequence[_Study]) -> "Figure":
    figure, panels = figures.panels(len(studies), columns=3, height=2.9, sharex=True, sharey=True)
    skills = sorted(range(_COUNT), key=lambda skill: -sum(s.share(skill).value for s in studies))
    labels = [_CHART_LABELS[name] for name in (*(NAMES[skill] for skill in skills), "solving")]
    for axes, study in zip(panels, studies, strict=True):
        parts = [each.mapped(0, 100) for each in (*map(study.share, skills), study.loss(_ALL))]
        values, bars = [part.value for part in parts], figures.error_bars(parts)
        axes.barh(labels, values, 0.5, xerr=bars, label="Its share (Shapley value)")
        for place, (value, _, high) in enumerate(parts):
            text, end = f"{value:z.1f}".replace("-", "−"), (max(high, 0), place)
            axes.annotate(text, end, (3, 0), textcoords="offset points", va="center")
        # The two marks sit just under each bar, clear of its number.
        under = np.arange(_COUNT) + 0.4
        for worth, label, line in ((study.first, "first", 1), (study.last, "last", 2)):
            marker, colour = figures.MARKERS[line], figures.COLOURS[line]
            points = [100 * worth(skill).value for skill in skills]
            axes.plot(points, under, marker, color=colour, label=f"Its gain if learned {label}")
        axes.set_title(f"{study.target.label}\n{100 * study.loss(0).value:z.1f} points lost in all")
        axes.set(xlabel="Points of chance", ylim=(_COUNT + 0.5, -0.5), xmargin=0.15)
        axes.grid(axis="y", visible=False)
    figures.legend_below(figure)
    return figure


def report(config: Config, results: Results) -> Report:
    studies = []
    for target in config.targets:
        sums = results.total(target)
        losses = shapley.Losses(int(sums["deals"]), sums["totals"], sums["products"])
        best = optimum(config.deck, target, results)
        studies.append(_Study(target, best, _by_regret(config.deck.deck, target), losses))
    shares, firsts, steps = _tables(studies)
    meanings = "; ".join(f"{name} is to {meaning}" for name, meaning in SKILLS.items())
    findings = [_finding(study) for study in studies]
    blocks: list[Block] = [
        "A player with no skill gets as near as they can to any one plan, which is one way to make"
        f" the target. There are four skills to learn: {meanings}. What is still lost with all four"
        " is put down to solving, which is to work out the best move.",
        "A skill's share is its Shapley value: what it gains on average, over every order in which"
        " the four could be learned. The shares add up to the whole loss.",
        shares,
        Chart("skills", _chart(studies), "What each skill is worth. The bars have 95% intervals."),
        _method(config, studies),
        Heading("What to learn first"),
        *findings,
        firsts,
        steps,
    ]
    files = tables_file(blocks) | {"findings.md": "".join(f"- {each}\n" for each in findings)}
    return Report("What the loss is made of", blocks, _data(studies), files)
