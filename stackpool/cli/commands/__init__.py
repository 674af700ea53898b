"""The commands, one to a module. Each must be listed under a heading in main.py's `_SECTIONS`.

Each module defines `command`. Typer makes options from its parameters, and help from its docstring,
whose first paragraph is shown in `stackpool --help`. That help imports every module here, so a
command imports anything slow inside its function.
"""
