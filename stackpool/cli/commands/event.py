"""`stackpool event`, which plans a game master's event. The work is in `stackpool.event`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stackpool.cli.commands.run import Tablebase, processes, show_table
from stackpool.paper import paper_size, qr_code
from stackpool.solver.wording import listed
from stackpool.terminal import AsJson, out, print_json, tell

if TYPE_CHECKING:
    from stackpool.event.analysis import Analysis
    from stackpool.experiments.runner.report import Table

# The most problems shown without --all. It is a judgement: about two screens of them.
_MOST_PROBLEMS = 25
# The width that every table needs, in letters. A narrower terminal drops the columns named below.
_WIDE = 110
_SPARE_COLUMNS = ("Needs", "Hand")


def command(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="The characters and Tasks, in TOML or an .xlsx workbook."
        ),
    ],
    folder: Annotated[
        Path | None,
        typer.Option(
            "--out",
            metavar="DIR",
            help="Write a report, a CSV, the cards to pull and the handouts.",
        ),
    ] = None,
    url: Annotated[
        str,
        typer.Option(metavar="ADDRESS", help="The page's address, for a QR code on each handout."),
    ] = "",
    paper: Annotated[str, typer.Option(metavar="a4|letter", help="For the handouts.")] = "a4",
    every: Annotated[
        bool,
        typer.Option(
            "--all", help="List who can try what by every way of playing, and every problem."
        ),
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace files in DIR that were edited.")
    ] = False,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="Cores to use. Default: all of them.")
    ] = None,
    tablebase: Tablebase = None,
    as_json: AsJson = False,
) -> None:
    """Plan a whole event: who does what, at what chance and cost, and what would spoil it."""
    from stackpool.event.analysis import Analysis
    from stackpool.event.folder import FILES, check_folder, write_folder
    from stackpool.event.reading import read_event
    from stackpool.page.links import page_link

    event = read_event(file, tablebase)
    # Whatever would stop the writing is refused before the long work.
    paper_size(paper)
    if url := url or event.url:
        qr_code(page_link(url))
    if folder:
        check_folder(folder := folder.expanduser(), force)
    # Each figure is worked out when it is first asked for, so the long work comes below.
    analysis = Analysis(event, processes(jobs))
    if folder:
        write_folder(analysis, folder, url, paper, force)
    if as_json:
        print_json(analysis.to_dict())
        return
    _show(analysis, every)
    if folder:
        out.print(
            f"\nWrote {listed(FILES)} in {folder}. Only the handouts are for players.",
            soft_wrap=True,
        )


def _show_table(heading: str, table: "Table") -> None:
    if table.rows:
        out.print(f"\n{heading}", style="bold")
        show_table(table, _SPARE_COLUMNS if out.is_terminal and out.width < _WIDE else ())
        if table.caption:
            tell(table.caption, "dim")


def _show_sentences(heading: str, sentences: Iterable[str]) -> None:
    out.print(heading, style="bold")
    for sentence in sentences:
        tell(f"- {sentence}")


def _show(analysis: "Analysis", every: bool) -> None:
    """The verdict comes last, where the eye rests when the command ends."""
    from stackpool.event import tables

    event, plan, problems = analysis.event, analysis.plan, analysis.problems
    _show_sentences("What was read", tables.what_was_read(event))
    _show_table("Changed decks", tables.decks(event))
    if analysis.has_house_rules:
        _show_sentences("\nHouse rules", tables.house_rules(analysis))
    _show_sentences("\nHow they play", tables.how_they_play(event))
    if every:
        _show_table("Who can try what", tables.attempts(analysis))
    _show_table("The plan", tables.steps(plan))
    _show_table("Purses", tables.purses(analysis))
    tell(f"\n{tables.verdict(plan)}\n", "bold")
    tell("What would spoil it" if problems else "Nothing was found that would spoil it.", "bold")
    most = len(problems) if every else _MOST_PROBLEMS
    for messages, cure in tables.problem_groups(problems[:most]):
        for message in messages:
            tell(f"- {message}")
        tell(f"  Cure: {cure}")
    for sentence in (tables.more_problems(problems, most), tables.what_cures_do(analysis)):
        if sentence:
            tell(sentence)
