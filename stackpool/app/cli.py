"""The `stackpool` command."""

import io
import sys
from importlib import import_module
from typing import Annotated

import typer

from stackpool.app.terminal import ProgressDisplay
from stackpool.solver import progress
from stackpool.solver.errors import InputError

# Each is a module in commands/ whose `command` is a function, or a Typer of subcommands.
COMMANDS = (
    *("hint", "odds", "task", "play", "review", "sheet", "serve"),
    *("design", "run", "train", "bridge", "benchmark", "precompute"),
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"stackpool {version('stackpool')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Optimal play and odds for the Tasks of tabletop games."""


def build(arguments: list[str]) -> typer.Typer:
    """The program, with only the command that was asked for loaded, so that it starts fast."""
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        command = import_module(f"stackpool.app.commands.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with progress.watched_by(ProgressDisplay()):
            build(arguments)(arguments, prog_name="stackpool")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(error, file=sys.stderr)
        sys.exit(1)
