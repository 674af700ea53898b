"""Finding out: configs, the runner, statistics, reports, training and benchmarks."""
