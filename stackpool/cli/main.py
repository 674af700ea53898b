"""The `stackpool` command: it loads the command that was asked for, runs it, and reports errors.

The commands are in commands/, and Typer parses their options. This module also lays out the help,
and turns an error into one line and an exit status: 2 for bad input, and 1 for a failure of the
system, such as a full disk.
"""

import re
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

import stackpool
from stackpool.solver import progress
from stackpool.solver.errors import InputError
from stackpool.terminal import ProgressDisplay, adapt_to_console

Sections = dict[str, tuple[str, ...]]  # The names of commands, under their headings in the help.

# Each name is a module in commands/, whose `command` is a function or a Typer of subcommands.
_SECTIONS: Sections = {
    "For players": ("hint", "odds", "task", "play", "review", "deck", "sheet"),
    "For game masters": ("event", "design"),
    "For phones and other programs": ("serve", "site"),
    "For starship crews": ("bridge",),
    "For researchers": ("run", "fit", "remake", "train", "tablebase"),
    "For developers": ("benchmark", "precompute"),
}
# The same for each command that has subcommands.
_SUBSECTIONS: dict[str, Sections] = {
    "bridge": {
        "For one player's action": ("roll", "hit", "entries", "odds"),
        "For the whole crew": ("plan", "fight"),
        "For whoever sets up the game": ("example", "sheet"),
    }
}
COMMANDS = tuple(name for names in _SECTIONS.values() for name in names)

_VALUE_NAMES = {"int": "N", "float": "NUMBER", "str": "TEXT"}


def _value_name(shown: re.Match[str]) -> str:
    """What an option takes, for help: `N` where Typer would show `<int range>`."""
    kind = shown[1].removeprefix("list[").rstrip("]").split()[0]
    return kind if "|" in kind else _VALUE_NAMES.get(kind, kind.upper())


def _argument_name(parameter: Any) -> str:
    """An argument as the help shows it: in capitals, and in brackets if it is optional."""
    name = (parameter.metavar or parameter.name.upper()).strip("[]")
    return str(name if parameter.required else f"[{name}]")


class _Command(TyperCommand):
    """A command that refuses an option given twice, where Typer would silently keep the last value.
    It also keeps Python's types out of its help."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        # The parser's third result lists the options in the order typed, with any repeats.
        given: list[Any] = self.make_parser(ctx).parse_args(args=list(args))[2]
        for option in given:
            if given.count(option) > 1 and not (option.multiple or option.is_flag):
                message = f"{option.opts[0]} is given more than once, but it takes one value."
                raise InputError("repeated-option", option.name, message)
        return super().parse_args(ctx, args)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = (p for p in self.params if p.param_type_name == "argument")
        return ["[OPTIONS]", *map(_argument_name, arguments)]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                name = re.sub("<(.+?)>", _value_name, record[0])
                name = re.sub(r"^--(\S+) / --no-\1$", r"--[no-]\1", name)
                heading = getattr(parameter, "rich_help_panel", None) or "Options"
                if parameter.param_type_name == "argument":
                    name, heading = _argument_name(parameter), "Arguments"
                sections.setdefault(heading, []).append((name, record[1]))
        for heading, rows in sections.items():
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)


def _group_with(sections: Sections) -> type[TyperGroup]:
    """A class of command group whose help lists its commands under these headings.

    Each command gets the whole first paragraph of its own help, wrapped. Typer would cut it off at
    the end of the line.
    """

    class Group(TyperGroup):
        def format_commands(self, ctx: Any, formatter: Any) -> None:
            width = max(map(len, self.commands))  # So that all the sections line up.
            for heading, names in sections.items():
                rows = [
                    (name.ljust(width), (self.commands[name].help or "").partition("\n\n")[0])
                    for name in names
                ]
                with formatter.section(heading):
                    formatter.write_dl(rows)

    return Group


def _show_version(asked: bool) -> None:
    if asked:
        print(f"stackpool {stackpool.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Optimal play and odds for the Tasks of tabletop games."""


def build(arguments: list[str]) -> typer.Typer:
    """The program. If `arguments` begin with a command, only that one is imported, so that it
    starts fast."""
    app = typer.Typer(
        cls=_group_with(_SECTIONS),
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        command = import_module(f"stackpool.cli.commands.{name}").command
        if isinstance(command, typer.Typer):
            for subcommand in command.registered_commands:
                subcommand.cls = _Command
            app.add_typer(command, name=name, cls=_group_with(_SUBSECTIONS[name]))
        else:
            app.command(name, cls=_Command)(command)
    return app


def main(arguments: list[str] | None = None) -> None:
    """Run the program on `arguments`, which by default are those of the command line."""
    arguments = sys.argv[1:] if arguments is None else arguments
    adapt_to_console()
    try:
        with progress.watched_by(ProgressDisplay()):
            build(arguments)(arguments, prog_name="stackpool")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(error, file=sys.stderr)
        sys.exit(1)
