"""The runner, which does seeded work in parallel, resumably, and with the same result every time.

It knows nothing of what an experiment is about: a *kind* (see kinds/) supplies that. The kind lists
*jobs*, each a number of like trials, and the runner cuts them into *shards*. A shard's random
numbers depend only on the seed and on its place in its job, so it does not matter which process
does it, or when. Each is saved when it is done, and the kind's report is made from the saved
shards.

- run.py is the whole course of a run, and the place to start reading.
- loading.py reads a config and finds its kind. config.py checks its keys, and fields.py has the
  types of those that many kinds share.
- jobs.py defines jobs and shards, workers.py does them, and results.py saves and adds them up.
- report.py defines what a kind hands back, and publish.py writes it out with report.html.
- record.py notes what the results were made from, and guards their folder.
"""
