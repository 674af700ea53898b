"""From a strategy's name and parameters to a `Strategy`."""

import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple, cast

from pydantic import ConfigDict, TypeAdapter, ValidationError

from stackpool.experiments.runner.config import Inputs
from stackpool.solver.errors import InputError, quote, unknown_name
from stackpool.strategies.simulator import Strategy

BUILT_IN = {
    "optimal": "stackpool.strategies.optimal:Optimal",
    "learned": "stackpool.strategies.learned:Learned",
    "counting": "stackpool.strategies.counting:Counting",
    "sheet": "stackpool.experiments.sheets.named:sheet_strategy",
    "closest": "stackpool.strategies.closest:Closest",
    "random": "stackpool.strategies.chance:Random",
}


class NamedStrategy(NamedTuple):
    name: str
    parameters: dict[str, Any]  # those that tell it from others of its name
    strategy: Strategy

    @property
    def label(self) -> str:
        listed = " ".join(f"{key}={value}" for key, value in self.parameters.items())
        return f"{self.name}({listed})" if listed else self.name


def make_strategy(
    name: str, parameters: Mapping[str, Any] | None = None, inputs: Inputs | None = None
) -> Strategy:
    """A built-in strategy. A parameter that names a file is read relative to `inputs.folder`.

    Such files, and any that the strategy lists in its attribute `files`, are noted in `inputs`.
    """
    inputs = inputs or Inputs()
    if str(name) not in BUILT_IN:
        raise unknown_name("strategies", "strategy", name, BUILT_IN)
    maker = resolve_name(BUILT_IN[name])
    strategy = maker(**_checked(name, maker, parameters or {}, inputs))
    for file in getattr(strategy, "files", ()):
        inputs.use(file)
    return cast(Strategy, strategy)


def _checked(
    name: str, maker: Callable[..., Any], parameters: Mapping[str, Any], inputs: Inputs
) -> dict[str, Any]:
    known = inspect.signature(maker).parameters
    checked = {}
    for key, value in parameters.items():
        if key not in known and all(p.kind != p.VAR_KEYWORD for p in known.values()):
            raise unknown_name("strategies", f"parameter of {name}", key, known)
        with suppress(OSError):
            if isinstance(value, str) and (inputs.folder / value).is_file():
                value = str(inputs.use(value))
        if key in known and known[key].annotation is not inspect.Parameter.empty:
            loose = ConfigDict(arbitrary_types_allowed=True)
            try:
                value = TypeAdapter(known[key].annotation, config=loose).validate_python(value)
            except ValidationError as error:
                wanted = error.errors()[0]["msg"].removeprefix("Input ")
                message = f"{name}: {key} {wanted}, not {quote(value)}."
                raise InputError("bad-parameter", "strategies", message) from None
        checked[key] = inputs.use(value) if isinstance(value, Path) else value
    return checked
