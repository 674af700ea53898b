"""One module for each `kind` of config, found by its file name.

Each has a `Config` (a subclass of `Settings`), `jobs(config)` and `report(config, results)`.
"""
