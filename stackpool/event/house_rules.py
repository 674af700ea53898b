"""An event's house rules, which may be set for everyone and then overruled for one character.

One game has one `Rules` (solver/rules.py). An event has eight targets, and the most Pools may
differ among them, so a character has a *rulebook*: the `Rules` for each target. House rules are
never a secret, since nobody could play without knowing them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import AfterValidator, PlainValidator, StrictBool

from stackpool.experiments.runner.config import Keys, Whole
from stackpool.solver.errors import quote
from stackpool.solver.rules import RULE_NAMES, WRITTEN, Rules
from stackpool.solver.targets import Target
from stackpool.solver.wording import listed

Limits = tuple[int | None, ...]  # The most Pools at each difficulty, or None for no limit.


def _limits(value: object) -> Limits:
    """The limits that `max_pools` gives. One value holds at every difficulty."""
    values = value if isinstance(value, list) else [value] * len(Target)
    if len(values) != len(Target):
        raise ValueError(
            f"Give one number, or {len(Target)} with one for each difficulty, not {len(values)}."
        )
    limits: list[Any] = [None if str(each).strip().lower() == "none" else each for each in values]
    for limit in limits:
        if limit is not None and (type(limit) is not int or limit < 1):
            raise ValueError(f'The most Pools is 1 or more, or "none", not {quote(limit)}.')
    return tuple(limits)


def _pool_size(size: int) -> int:
    return Rules(pool_size=size).pool_size


class RuleKeys(Keys):
    """The house rules, as keys of an event file or of one character. None is a key not given."""

    pool_size: Annotated[Whole, AfterValidator(_pool_size)] | None = None
    max_pools: Annotated[Limits | None, PlainValidator(_limits)] = None
    may_pass: StrictBool | None = None
    short_last_pool: StrictBool | None = None
    or_better: StrictBool | None = None
    wraparound: StrictBool | None = None

    @property
    def given_rules(self) -> dict[str, Any]:
        return {name: value for name in RULE_NAMES if (value := getattr(self, name)) is not None}


@dataclass(frozen=True)
class Rulebook:
    """The rules at every difficulty. Index it by a target."""

    common: Rules = WRITTEN  # Every rule but the most Pools.
    limits: Limits = (None,) * len(Target)

    def __getitem__(self, target: Target) -> Rules:
        return replace(self.common, max_pools=self.limits[target - 1])

    def overruled(self, rules: Mapping[str, Any]) -> "Rulebook":
        """The rulebook with these rules set. `max_pools` is one number, or `Limits`."""
        others = dict(rules)
        limits = others.pop("max_pools", self.limits)
        if isinstance(limits, int):
            limits = (limits,) * len(Target)
        return Rulebook(replace(self.common, **others), limits)

    @property
    def varies(self) -> bool:
        """Whether the most Pools differs by difficulty."""
        return len(set(self.limits)) > 1

    @property
    def changes(self) -> dict[str, Any]:
        """The rules that differ from the written ones. A `max_pools` that varies is a list."""
        if self.varies:
            return self.common.changes | {"max_pools": list(self.limits)}
        return self[min(Target)].changes

    @property
    def words(self) -> str:
        """`changes` as a phrase, which is empty under the written rules."""
        if not self.varies:
            return listed(self[min(Target)].words)
        limits = ", ".join(str(limit or "no limit") for limit in self.limits)
        return listed([*self.common.words, f"a limit on the Pools by difficulty ({limits})"])
