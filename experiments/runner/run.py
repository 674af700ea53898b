"""A whole run: from a config to a folder of results."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from stackpool.experiments.runner import workers
from stackpool.experiments.runner.config import load
from stackpool.experiments.runner.record import Record
from stackpool.experiments.runner.results import Results
from stackpool.solver import progress
from stackpool.solver.files import read_text

if TYPE_CHECKING:
    from stackpool.experiments.runner.report import Report


class Finished(NamedTuple):
    report: "Report"
    files: list[Path]
    shards: int
    reused: int  # shards that an earlier start had finished


def run(
    config: Path | str,
    out: Path | str,
    jobs: int | None = None,
    scheduler: str | None = None,
    *,
    replace: bool = False,
) -> Finished:
    """Run a config into the folder `out`, or carry on with it if it was stopped.

    `jobs` is the number of processes, by default one for each core. `replace` first deletes the
    run that `out` holds; without it, a different run there is an error.
    """
    experiment, out = load(Path(config)), Path(out)
    config_text, seed = read_text(Path(config), "config"), experiment.config.seed
    planned = list(experiment.kind.jobs(experiment.config))
    record = Record.of(experiment)
    shards = [(job, shard) for job in planned for shard in job.shards(seed)]
    with workers.cluster(scheduler) if scheduler else workers.local(jobs) as finish:
        record.claim(out, replace=replace)
        results = Results(record.shard_folder(out), planned, seed)
        missing = [(job, shard) for job, shard in shards if not results.has(job.key, shard)]
        reused = len(shards) - len(missing)
        for job in {job.key: job for job, _ in missing}.values():
            if job.prepare:
                job.prepare()
        with progress.working("Running", len(shards)) as advance:
            if reused:
                advance(reused)
            for job, shard, packed in finish(missing):
                results.save(job.key, shard, packed)
                advance(1)

    from stackpool.experiments.figures import style
    from stackpool.experiments.runner.publish import publish

    with style():
        report = experiment.kind.report(experiment.config, results)
        files = publish(report, experiment.config.title or report.title, config_text, record, out)
    return Finished(report, files, len(shards), reused)
