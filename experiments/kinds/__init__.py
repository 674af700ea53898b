"""The kinds of experiment. Each module here answers one sort of question, and a config picks it by
giving its file name as `kind`.

Each defines `Config` (a subclass of `Settings` that declares its keys), `jobs(config)` (the work)
and `report(config, results)` (what to make of it). docs/experiment-kinds.md shows how to write one,
which may also lie beside its config.
"""
