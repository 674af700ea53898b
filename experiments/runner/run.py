"""A whole run, from a config to a folder of results, and remaking the studies that are stale.

`run` reads the config, asks its kind for the jobs, claims the folder, has the workers do the shards
that are not yet on disk, and publishes the kind's report. `remake` does that again for a *study*,
which is a folder that holds its own config, unless its results still stand.
"""

import os
import subprocess
import sysconfig
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from stackpool.experiments.runner import workers
from stackpool.experiments.runner.loading import load
from stackpool.experiments.runner.record import SHARDS, Record
from stackpool.experiments.runner.results import Results
from stackpool.solver import progress
from stackpool.solver.errors import InputError
from stackpool.solver.files import read_text

if TYPE_CHECKING:
    from stackpool.experiments.runner.report import Report

CONFIG, SCRIPT = "config.toml", "remake.sh"


class Finished(NamedTuple):
    """What a run made."""

    report: "Report"
    files: list[Path]
    shards: int  # The number of shards in the whole run.
    reused: int  # How many of them an earlier start had finished.
    decks: list[str]  # Each changed deck in words, so that a mistake in one is seen.


def run(
    config: Path | str,
    out: Path | str,
    jobs: int | None = None,
    scheduler: str | None = None,
    *,
    replace: bool = False,
    tablebase: Path | str | None = None,
) -> Finished:
    """Run a config into the folder `out`, or carry on with it if it was stopped.

    `jobs` is the number of processes, by default one for each core. With `scheduler`, the address
    of a dask scheduler, its workers are used instead. `replace` starts afresh, and takes the place
    of the run that `out` holds once it is whole. Without it, a different run there raises
    InputError. `tablebase` serves the decks for which the config names none.
    """
    experiment, out = load(Path(config), Path(tablebase) if tablebase else None), Path(out)
    config_text, seed = read_text(Path(config), "config"), experiment.config.seed
    planned = list(experiment.kind.jobs(experiment.config))
    record = Record.of(experiment)
    total = sum(job.shard_count for job in planned)
    workplace = workers.cluster(scheduler, experiment.inputs) if scheduler else workers.local(jobs)
    with workplace as finish, record.claim(out, replace=replace) as shard_folder:
        results = Results(shard_folder, planned, seed)
        with progress.working("Running", total) as advance:
            if results.reused:
                advance(results.reused)
            for job in planned:
                if job.prepare and next(results.missing(job), None):
                    job.prepare()
            missing = (
                workers.Piece(number, job.work, shard)
                for number, job in enumerate(planned)
                for shard in results.missing(job)
            )
            for number, shard, packed in finish(missing, total - results.reused):
                results.save(planned[number].key, shard, packed)
                advance(1)

        from stackpool.experiments.figures import style
        from stackpool.experiments.runner.publish import publish

        with style():
            report = experiment.kind.report(experiment.config, results)
            title, decks = experiment.config.title or report.title, experiment.inputs.decks
            files = publish(report, title, record, out, config=config_text, decks=decks)
    return Finished(report, files, total, results.reused, decks)


def studies(root: Path) -> list[Path]:
    """The configs and scripts at or below `root`, each of which remakes the folder that it lies in.

    Hidden folders below `root` are skipped, since they hold such things as backups and other
    people's packages. Raises InputError if there is no study.
    """
    found = sorted(
        path
        for name in (CONFIG, SCRIPT)
        for path in root.rglob(name)
        if not any(part.startswith(".") for part in path.relative_to(root).parts)
    )
    if not found:
        raise InputError("bad-file", "folders", f"There is no {CONFIG} or {SCRIPT} in {root}.")
    return found


def remake(
    study: Path,
    jobs: int | None = None,
    scheduler: str | None = None,
    tablebase: Path | None = None,
) -> bool:
    """Bring a study's folder up to date, and return False if it already was.

    `study` is a path from `studies`. A script is always run, since nothing records what it depends
    on. `tablebase` is used if it covers one of the study's decks.
    """
    if study.name == SCRIPT:
        # The script finds this installation's `stackpool` before any other.
        path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
        if subprocess.run(["sh", study], env=os.environ | {"PATH": path}).returncode:
            raise ChildProcessError(f"{study} failed.")
        return True
    if tablebase:
        from stackpool.solver.methods.tablebase.lookup import open_tablebase

        serves = open_tablebase(tablebase).serves
        decks = load(study).inputs.default_tablebase_decks
        tablebase = tablebase if any(map(serves, decks)) else None
    folder, record = study.parent, Record.of(load(study, tablebase))
    held = Record.held_by(folder)
    if held and not record.changes(held) and held.is_intact(folder):
        return False
    # If this very run has shards there, it carries on from them.
    begun = (folder / SHARDS / record.fingerprint).is_dir()
    run(study, folder, jobs, scheduler, replace=not begun, tablebase=tablebase)
    return True
