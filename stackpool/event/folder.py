"""The folder that `stackpool event --out` fills: the report, the CSV, the cards and the handouts.

All are replaced or none is. Beside them lies a digest of each as it was written, from which a later
run can tell its own files from ones that the GM has edited.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from stackpool.event import tables
from stackpool.event.analysis import Analysis
from stackpool.event.handouts import handouts
from stackpool.event.picture import picture
from stackpool.experiments.runner.config import digest
from stackpool.experiments.runner.report import Row
from stackpool.paper import Document
from stackpool.solver.files import check_free, write_together
from stackpool.solver.rules import RULE_NAMES, Rules
from stackpool.solver.spreadsheet import csv_for_excel

FILES = ("report.html", "attempts.csv", "cards.txt", "handouts.pdf")
_DIGESTS = ".stackpool-event.json"
# The most attempts that the report lists. It is a judgement: about three pages of A4.
_MOST_ATTEMPTS = 120
# The most problems that it lists. That is enough for one with every Task and every purse.
_MOST_PROBLEMS = 600
_OTHER_PLAYS = ("best", "careless", "untold")
_FIGURES_OF_OTHER_PLAYS = ("win", "low", "high", "win_within_budget", "crystals_90", "alone")


def check_folder(folder: Path, force: bool) -> None:
    """Only what this command wrote, and nobody has edited since, is replaced without `force`."""
    written: Any = ()
    with suppress(OSError, ValueError, TypeError):
        written = list(json.loads((folder / _DIGESTS).read_bytes()))
    for path in (folder / name for name in FILES):
        check_free(path, force or (path.is_file() and digest(path.read_bytes()) in written))


def report(analysis: Analysis) -> str:
    short = sum(map(len, analysis.attempts.values())) <= _MOST_ATTEMPTS
    event, plan, problems = analysis.event, analysis.plan, analysis.problems
    words = {
        "title": event.title or "The event",
        "verdict": tables.verdict(plan),
        "what_cures_do": tables.what_cures_do(analysis),
        "problems": tables.problem_groups(problems[:_MOST_PROBLEMS]),
        "more_problems": tables.more_problems(problems, _MOST_PROBLEMS),
        "picture": picture(plan),
        "steps": tables.steps(plan),
        "purses": tables.purses(analysis),
        "house_rules": list(tables.house_rules(analysis)),
        "how_they_play": tables.how_they_play(event),
        "decks": tables.decks(event),
        "attempts": short and tables.attempts(analysis),
        "what_was_read": tables.what_was_read(event),
    }
    return Document(Path(__file__).with_name("report"), words).html()


def _flat(row: dict[str, Any], rule_names: list[str]) -> Row:
    """An attempt of the JSON as a row of the CSV, with columns such as `careless_win`.

    Each house rule in `rule_names` gets a column too.
    """
    rules = Rules(**row.pop("rules", {}))
    row |= {name: getattr(rules, name) for name in rule_names}
    for play in _OTHER_PLAYS:
        figures = row.pop(play)
        row |= {f"{play}_{key}": figures and figures[key] for key in _FIGURES_OF_OTHER_PLAYS}
    return row


def write_folder(analysis: Analysis, folder: Path, url: str, paper: str, force: bool) -> None:
    used = [name for name in RULE_NAMES if any(name in p.rules.changes for p in analysis.players)]
    contents = [
        report(analysis).encode(),
        csv_for_excel(_flat(row, used) for row in analysis.chains.rows()),
        tables.pull_list(analysis.event).encode(),
        handouts(analysis, url).pdf_in_parts("pages", paper),
    ]
    check_folder(folder, force)
    files = dict(zip(FILES, contents, strict=True))
    files[_DIGESTS] = json.dumps(list(map(digest, contents))).encode()
    write_together({folder / name: content for name, content in files.items()})
