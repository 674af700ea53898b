"""From a config to a weights file."""

import tempfile
from pathlib import Path

import joblib

from stackpool.experiments.learning.recipe import read_recipe
from stackpool.experiments.learning.training import Training
from stackpool.solver import progress
from stackpool.solver.errors import InputError
from stackpool.solver.files import read_text, write_whole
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
    policies = _run_all(trainings, min(jobs or joblib.cpu_count(), len(trainings)))
    _check_free(out, replace=replace)
    write_whole(out, weights_file(sorted(policies, key=lambda policy: policy.target), text))
    return [training.target for training in trainings]


def _run_all(trainings: list[Training], processes: int) -> list[Policy]:
    if processes == 1:
        return [training.run() for training in trainings]  # each shows its own progress
    parallel, policies = joblib.Parallel(processes, return_as="generator_unordered"), []
    with progress.working(f"Learning {len(trainings)} targets", len(trainings)) as advance:
        advance(0)
        for policy in parallel(joblib.delayed(training.run)() for training in trainings):
            policies.append(policy)
            advance(1)
    return policies


def _check_free(out: Path, *, replace: bool) -> None:
    """Only a weights file is ever replaced, and a folder that cannot be written fails early."""
    if out.is_dir():
        message = f"{out} is a folder. --out takes a file, such as {out / 'weights.npz'}."
        raise InputError("file-exists", "out", message)
    if out.exists():
        try:
            read_weights(out)
        except InputError:
            message = f"{out} is in the way, and is not a weights file. Choose another --out."
            raise InputError("file-exists", "out", message) from None
        if not replace:
            message = f"{out} exists. Choose another --out, or pass --replace."
            raise InputError("file-exists", "out", message)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out.parent).close()
    except OSError as error:
        raise InputError("bad-file", "out", f"Cannot write {out}: {error.strerror}.") from None
