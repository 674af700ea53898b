"""Making a `Strategy` from its name and parameters, as a config or an option gives them.

A name is either built in, or is `module:attribute` for a researcher's own code. Their code may be a
function that chooses one swap, a class with a method `choose`, or a whole strategy with a method
`start` (see docs/experiments.md). Either way, parameters are checked against its annotations before
any game is played, and whatever it raises is reported with its own file and line.
"""

import inspect
import math
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple, cast

import numpy as np
from pydantic import PydanticUserError, TypeAdapter, ValidationError

from stackpool.experiments import own_code
from stackpool.experiments.runner.config import Inputs
from stackpool.solver.batch import Batch, Ints
from stackpool.solver.deck import Deck
from stackpool.solver.errors import InputError, quote, unknown_name
from stackpool.solver.targets import Target
from stackpool.strategies.careless import Slipping
from stackpool.strategies.plain import Plain
from stackpool.strategies.simulator import Player, Strategy

# Each is imported only when it is named, since some are slow to load.
BUILT_IN = {
    "optimal": "stackpool.strategies.optimal:Optimal",
    "learned": "stackpool.strategies.learned:Learned",
    "counting": "stackpool.strategies.counting:Counting",
    "sheet": "stackpool.experiments.sheets.named:sheet_strategy",
    "memory": "stackpool.strategies.skills:memory",
    "skills": "stackpool.strategies.skills:Skills",
    "switch": "stackpool.strategies.commit:Switch",
    "closest": "stackpool.strategies.skills:closest",
    "commit": "stackpool.strategies.commit:Commit",
    "instinct": "stackpool.strategies.instinct:Instinct",
    "random": "stackpool.strategies.careless:Random",
}
_OWN = re.compile(r"(?P<module>\w[\w-]*(?:\.\w[\w-]*)*?)(?:\.py)?:(?P<attribute>\w+(?:\.\w+)*)")


class Written(NamedTuple):
    """What a strategy was made from: the name and the parameters that a config gives."""

    name: str
    parameters: dict[str, Any]


class NamedStrategy(NamedTuple):
    """A strategy, with what its rows in a report are called.

    A config may give it any label. So to learn which strategy it really is, look at `written`.
    """

    name: str  # The config's label for it, if there is one.
    parameters: dict[str, Any]  # Only those that tell it from others of the same name.
    strategy: Strategy
    written: Written

    @property
    def label(self) -> str:
        listed = " ".join(f"{key}={value}" for key, value in self.parameters.items())
        return f"{self.name}({listed})" if listed else self.name


@dataclass(frozen=True)
class OwnStrategy:
    """A researcher's `module:attribute`, in a form that can be sent to a worker process.

    It carries the module's source and not its objects, so each worker loads the same code.
    """

    name: str
    module: own_code.OwnModule
    attribute: str
    parameters: Mapping[str, Any]

    def find(self) -> Any:
        """Load the module, and return the attribute."""
        module = self.module.load()
        try:
            return attrgetter(self.attribute)(module)
        except AttributeError:
            public = [key for key, value in vars(module).items() if callable(value)]
            raise unknown_name("strategies", "attribute", self.attribute, public) from None

    def build(self) -> Any:
        """Return an instance if the attribute is a class, and otherwise the attribute itself."""
        found = self.find()
        return found(**self.parameters) if inspect.isclass(found) else found

    def _chooser(self, found: Any) -> Callable[..., Any]:
        """Return the function that chooses one game's swaps. A class is made anew each time."""
        made, given = (
            (found(**self.parameters), {}) if inspect.isclass(found) else (found, self.parameters)
        )
        choose: Any = getattr(made, "choose", made)
        return partial(choose, **given)

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        with own_code.blamed_on(self.name, "strategies"):
            found = self.find()
            batched = hasattr(found, "start") and not hasattr(found, "choose")
            strategy = self.build() if batched else Plain(partial(self._chooser, found))
            own_player = strategy.start(deck, target, games, rng)

        def player(batch: Batch) -> Ints:
            with own_code.blamed_on(self.name, "strategies"):
                # It gets copies, so that it cannot change the game.
                moves = np.asarray(own_player(batch.rows(np.arange(len(batch)))))
                whole = moves.dtype.kind in "iu" and moves.shape == (len(batch),)
                if not whole or moves.min() < 0 or moves.max() >= batch.moves:
                    wanted = f"give 0 to {batch.moves - 1} for each row"
                    message = f"Illegal moves {quote(moves.tolist())}: {wanted}."
                    raise InputError("illegal-swap", "strategies", message)
            return moves

        return player


def make_strategy(
    name: str, parameters: Mapping[str, Any] | None = None, inputs: Inputs | None = None
) -> Strategy:
    """Return a built-in strategy, or `module:attribute`. A bad name or parameter raises InputError.

    Any strategy takes the parameter `slip`, its chance of swapping at random at each Pool.

    Modules, and parameters that name files, are looked for in `inputs.folder`. They are noted in
    `inputs`, with any paths that the strategy lists in its attribute `files`.
    """
    given, inputs = dict(parameters or {}), inputs or Inputs()
    slip = given.pop("slip", 0)
    if isinstance(slip, bool) or not isinstance(slip, int | float) or not 0 <= slip <= 1:
        message = f"{name}: slip is a chance from 0 to 1, not {quote(slip)}."
        raise InputError("bad-parameter", "strategies", message)
    own = _OWN.fullmatch(name)
    if not own and name not in BUILT_IN:
        error = unknown_name("strategies", "strategy", name, BUILT_IN)
        raise InputError(error.code, error.field, f"{error} Name your own as module:attribute.")
    strategy: Any
    with own_code.blamed_on(name, "strategies"):
        if own:
            place = name, own_code.gather(own["module"], inputs, "strategies"), own["attribute"]
            maker = OwnStrategy(*place, {}).find()
            strategy = OwnStrategy(*place, _checked(maker, given, inputs, later=True))
            made = strategy.build()
            if not (callable(made) or hasattr(made, "choose") or hasattr(made, "start")):
                message = "Name a function or a class. A class needs a method choose(position)."
                raise InputError("bad-strategy", "strategies", message)
            files = getattr(made, "files", ())
        else:
            maker = resolve_name(BUILT_IN[name])
            strategy = maker(**_checked(maker, given, inputs, later=False))
            files = getattr(strategy, "files", ())
        for file in [files] if isinstance(files, str | Path) else files:
            inputs.use(file, later=bool(own))  # A built-in strategy carries what it has read.
    return Slipping(strategy, slip) if slip else cast(Strategy, strategy)


def _checked(
    maker: Any, given: Mapping[str, Any], inputs: Inputs, *, later: bool
) -> dict[str, Any]:
    """Return the parameters as `maker`'s annotations want them, with files found and noted.

    `later` says that the strategy may read those files during the run, and not only as it is made.
    """
    known = dict(inspect.signature(maker).parameters) if callable(maker) else {}
    with suppress(NameError, TypeError):  # Some names are imported for a type checker alone.
        known = dict(inspect.signature(maker, eval_str=True).parameters)
    checked = {}
    for key, value in given.items():
        if key not in known and all(p.kind != p.VAR_KEYWORD for p in known.values()):
            raise unknown_name("strategies", "parameter", key, [*known, "slip", "label"])
        with suppress(OSError):
            if isinstance(value, str) and (inputs.folder / value).is_file():
                value = str(inputs.use(value, later=later))
        if isinstance(value, float) and math.isnan(value):
            raise InputError("bad-parameter", "strategies", f"{key} should be a number, not nan.")
        try:
            if key in known:
                adapter = TypeAdapter(known[key].annotation)
                # Strict for true and false, which would otherwise pass for numbers.
                value = adapter.validate_python(value, strict=isinstance(value, bool))
        except PydanticUserError:
            pass  # It has no annotation, or none that can be checked.
        except ValidationError as error:
            wanted = error.errors()[0]["msg"].removeprefix("Input ")
            message = f"{key} {wanted}, not {quote(value)}."
            raise InputError("bad-parameter", "strategies", message) from None
        checked[key] = inputs.use(value, later=later) if isinstance(value, Path) else value
    return checked
