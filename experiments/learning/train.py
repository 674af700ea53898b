"""`stackpool train`: from a config to a weights file.

Each target is trained on its own, so several can run in separate processes. Training takes minutes,
so the config and the place of the output are both checked before it starts.
"""

import tempfile
from contextlib import suppress
from pathlib import Path

import joblib

from stackpool.experiments.learning.recipe import read_recipe
from stackpool.experiments.learning.training import Training
from stackpool.solver import progress
from stackpool.solver.errors import InputError
from stackpool.solver.files import check_free, read_text, write_new
from stackpool.solver.machine import cores
from stackpool.solver.targets import Target
from stackpool.strategies.learned.policy import Policy
from stackpool.strategies.learned.weights import read_weights, weights_file


def train(
    config: Path | str, out: Path | str, jobs: int | None = None, *, replace: bool = False
) -> list[Target]:
    """Train the config's targets, `jobs` at a time, and write their weights to the file `out`."""
    config, out = Path(config), Path(out)
    trainings, text = read_recipe(config).trainings(), read_text(config, "config")
    _check_free(out, replace=replace)
    policies = _run_all(trainings, min(jobs or cores(), len(trainings)))
    policies.sort(key=lambda policy: policy.target)
    content = weights_file(policies, text, trainings[0].deck.rules)
    write_new(out, content, replace and _holds_weights(out))
    return [training.target for training in trainings]


def _run_all(trainings: list[Training], processes: int) -> list[Policy]:
    """Return the trained policies, in the order in which they finish."""
    if processes == 1:
        return [training.run() for training in trainings]  # Each shows its own progress.
    parallel, policies = joblib.Parallel(processes, return_as="generator_unordered"), []
    with progress.working(f"Learning {len(trainings)} targets", len(trainings)) as advance:
        advance(0)
        for policy in parallel(joblib.delayed(training.run)() for training in trainings):
            policies.append(policy)
            advance(1)
    return policies


def _holds_weights(path: Path) -> bool:
    with suppress(InputError):
        return bool(read_weights(path))
    return False


def _check_free(out: Path, *, replace: bool) -> None:
    """Raise InputError unless `out` can be written. Only a weights file is ever replaced."""
    if out.is_file() and not _holds_weights(out):
        message = f"{out} is in the way, and is not a weights file. Choose another --out."
        raise InputError("file-exists", "out", message)
    check_free(out, replace, "--replace")
    try:  # A folder that cannot be written should fail now, and not after the training.
        out.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out.parent).close()
    except OSError as error:
        raise InputError("bad-file", "out", f"Cannot write {out}: {error.strerror}.") from None
