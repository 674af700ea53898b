"""The odds ladder: how hard each target really is, under the best play.

The rules number the targets from 1 to 8 by difficulty, like the rungs of a ladder. This finds each
target's chance and mean Pools on each deck, as `stackpool odds` does, and names the pairs in which
the higher number is really the easier.
"""

import math
from collections.abc import Iterator, Mapping
from itertools import combinations, product
from typing import TYPE_CHECKING

from stackpool.experiments import figures
from stackpool.experiments.comparison.data import with_rules
from stackpool.experiments.comparison.grading import optimum, optimum_job
from stackpool.experiments.comparison.rule_charts import rule_charts
from stackpool.experiments.intervals import Interval
from stackpool.experiments.runner.config import Settings
from stackpool.experiments.runner.fields import STANDARD_DECK, Decks
from stackpool.experiments.runner.jobs import Job
from stackpool.experiments.runner.report import Block, Chart, Report, Table, tables_file
from stackpool.experiments.runner.results import Results
from stackpool.solver.chance import Chance
from stackpool.solver.targets import Target
from stackpool.solver.wording import percent, percent_range
from stackpool.strategies.advisor.hints import rests_on

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Ladders = Mapping[str, Mapping[Target, Chance]]  # By the deck's name, and then by target.

# A target counts as finishing sooner only by more Pools than this. Estimated Pools have no
# interval, so it is a judgement of their noise.
_POOLS_NOISE = 0.02


class Config(Settings):
    decks: Decks = (STANDARD_DECK,)


def jobs(config: Config) -> Iterator[Job]:
    return (optimum_job(deck, target) for deck, target in product(config.decks, Target))


def _figure(ladders: Ladders) -> "Figure":
    figure, (left, right) = figures.panels(2, height=3.3, sharey=True)
    for place, (name, ladder) in enumerate(ladders.items()):
        look = figures.line_style(place)
        wins = [chance.win for chance in ladder.values()]
        bars = figures.error_bars([Interval.of(chance) for chance in ladder.values()])
        left.errorbar(wins, list(ladder), xerr=bars, elinewidth=0.8, label=name, **look)
        right.plot([chance.pools for chance in ladder.values()], list(ladder), label=name, **look)
    if len(ladders) > 1:
        figures.legend_below(figure, 3)
    left.set_yticks(list(Target), [f"{target.label}  {target.value}" for target in Target])
    left.set_title("Chance of success")
    right.set_title("Mean Pools dealt")
    figures.percent_axis(left.xaxis)
    return figure


def _out_of_order(name: str, ladder: Mapping[Target, Chance]) -> str:
    """A sentence that lists each target which is clearly easier or quicker than a lower one."""
    found = [
        f"{higher.label.lower()} ({higher.value}) {how} than {lower.label.lower()} ({lower.value})"
        for (lower, easy), (higher, hard) in combinations(ladder.items(), 2)
        for how, holds in (
            ("succeeds more often", hard.low > easy.high),
            ("finishes sooner", hard.pools < easy.pools - _POOLS_NOISE),
        )
        if holds
    ]
    return f"Out of order on {name}: {'; '.join(found) or 'nothing'}."


def report(config: Config, results: Results) -> Report:
    optima = {deck: {t: optimum(deck, t, results) for t in Target} for deck in config.decks}
    ladders = {deck.name: ladder for deck, ladder in optima.items()}
    rows, shown = [], []
    for name, ladder in ladders.items():
        for target, chance in ladder.items():
            crystals = target / chance.win if chance.win else math.nan
            named = {"deck": name, "target": str(target), "difficulty": target.value}
            rows.append(named | chance.to_dict() | {"crystals": crystals})
            exact = chance.basis == "exact"
            shown.append(
                {
                    "Deck": name,
                    "Target": f"{target.value}  {target.label}",
                    "Basis": chance.basis,
                    "Chance": percent(chance.win, certain=exact),
                    "Interval": "" if exact else percent_range(chance.low, chance.high),
                    "Pools": f"{chance.pools:.3f}",
                    "Crystals per success": f"{crystals:.2f}" if chance.win else "never",
                }
            )
    chart = Chart("ladder", _figure(ladders), "A line that doubles back is out of order.")
    notes = [_out_of_order(name, ladder) for name, ladder in ladders.items()]
    for deck, ladder in optima.items():
        if note := rests_on(deck.deck, ladder.values()):
            notes.append(f'Deck "{deck.name}": {note}')
    table = Table(shown, labels=3)
    blocks: list[Block] = [chart, *notes, *rule_charts(optima), table]
    data = {"summary.csv": with_rules(rows, config.decks)}
    return Report("The odds ladder", blocks, data, tables_file([table]))
