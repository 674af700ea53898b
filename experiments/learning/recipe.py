"""Reading and checking the config of `stackpool train`, which is called a *recipe* here."""

from pathlib import Path
from typing import Annotated

from pydantic import Field, PlainValidator

from stackpool.experiments.learning.training import Training
from stackpool.experiments.runner.config import (
    Count,
    Inputs,
    Keys,
    Whole,
    as_list,
    checked,
    prefixed_with,
)
from stackpool.experiments.runner.fields import STANDARD_DECK, OneDeck, Targets
from stackpool.solver.errors import InputError, unknown_name
from stackpool.solver.files import read_toml
from stackpool.solver.reach import why_impossible
from stackpool.solver.rules import RULE_NAMES
from stackpool.strategies.learned.features import FEATURE_SETS


def _feature_sets(value: object) -> tuple[str, ...]:
    """Read the key `features`, and return the sets of features that it names, in a fixed order."""
    names = [str(name).strip().lower() for name in as_list(value)]
    for name in names:
        if name not in (*FEATURE_SETS, "all"):
            raise unknown_name("features", "feature group", name, FEATURE_SETS)
    return tuple(each for each in FEATURE_SETS if each in names or "all" in names)


FeatureSets = Annotated[tuple[str, ...], PlainValidator(_feature_sets)]


class Recipe(Keys):
    """The keys of the config, which docs/learning.md explains.

    The defaults are those that the shipped networks were trained with. The upper limits are
    judgements, which refuse a config that would take far too long.
    """

    targets: Targets
    deck: OneDeck = STANDARD_DECK
    seed: Whole = 1
    games: Annotated[Count, Field(le=200_000)] = 24_000
    pools: Annotated[Count, Field(le=1_000)] = 24
    steps: Annotated[Count, Field(le=10_000)] = 300
    changed: Annotated[float, Field(ge=0, le=1, strict=True)] = 0.5
    features: FeatureSets = FEATURE_SETS

    def trainings(self) -> list[Training]:
        """Return a training for each target.

        Raises InputError for a target that the deck cannot make, or a rule that cannot be learned.
        """
        deck = self.deck.deck
        # A network's features describe one target's hands, so they cannot see a better hand come.
        deck.check_rules("Training", allow=[rule for rule in RULE_NAMES if rule != "or_better"])
        for target in self.targets:
            if reason := why_impossible(deck, target):
                message = f"{target.label} is impossible, so there is nothing to learn: {reason}."
                raise InputError("impossible-target", "targets", message)
        sizes = self.games, self.pools, self.steps, self.changed
        return [Training(each, deck, self.seed, *sizes, self.features) for each in self.targets]


def read_recipe(path: Path) -> Recipe:
    written = read_toml(path, "config")
    with prefixed_with(path):
        return checked(Recipe, written, Inputs(path.absolute().parent))
