"""A folder holds one run: it resumes that one, and turns any other away."""

import json
import re
import shutil
import tracemalloc
from contextlib import nullcontext
from itertools import product
from pathlib import Path

import pytest

import stackpool
from stackpool import InputError
from stackpool.experiments.runner import record
from stackpool.experiments.runner.loading import load
from stackpool.experiments.runner.run import remake, run, studies
from stackpool.solver import progress

FILES = {
    "config.toml": (
        "targets = 6\ngames = 100\ndecks = [{ file = 'mine.deck' }]\n"
        "strategies = [{ name = 'rules:Mine', weights = 'weights.txt' }]\n"
    ),
    "mine.deck": "euchre # 0\n",
    "weights.txt": "0",
    "listed.txt": "0",
    "named.txt": "0",
    "helper.py": "TAKE = 0\n",
    "rules.py": """
from pathlib import Path
from helper import TAKE
NAMED = int(Path(__file__).with_name("named.txt").read_text())

class Mine:
    def __init__(self, weights: Path):
        self.files = [Path(__file__).with_name("listed").with_suffix(".txt")]
        self.give = int(weights.read_text()) + int(self.files[-1].read_text()) + NAMED + 0

    def choose(self, position):
        return position.stack[self.give], position.pool[TAKE]
""",
}
PLAIN = "targets = 6\nstrategies = ['closest', 'random']\ngames = 25000\ngraded = 100\n"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("edited", FILES)
def test_an_edit_between_two_runs_is_noticed(write, tmp_path, no_figures, edited):
    for name, text in FILES.items():
        write(name, text)
    config, out = tmp_path / "config.toml", tmp_path / "out"
    run(config, out, 1)
    before = contents(out)
    # The same length, within the same second: Python's own bytecode cache would miss it.
    write(edited, FILES[edited].replace("0", "1").replace("euchre", "piquet"))
    with pytest.raises(InputError, match="games" if edited == "config.toml" else re.escape(edited)):
        run(config, out, 1)
    assert contents(out) == before
    assert run(config, out, 1, replace=True).reused == 0
    assert (out / "summary.csv").read_bytes() != before[out / "summary.csv"]


@pytest.mark.parametrize("part", ["version", "source_digest"])
def test_another_stackpool_is_noticed(summary, monkeypatch, part):
    summary(PLAIN)
    monkeypatch.setattr(record, part, lambda *_: "9.9")
    with pytest.raises(InputError, match=r"(?i)stackpool.* changed"):
        summary(PLAIN)


def test_only_lost_or_damaged_shards_are_played_again(write, tmp_path, no_figures):
    out = tmp_path / "out"
    run(write("c.toml", PLAIN), out, 1)
    before = (out / "summary.csv").read_bytes()
    lost, cut, flipped, *_ = sorted(out.glob("shards/*/1-*.npz"))
    lost.unlink()
    cut.write_bytes(cut.read_bytes()[:100])
    flipped.write_bytes(flipped.read_bytes()[:200] + b"\0\0\0" + flipped.read_bytes()[203:])
    finished = run(write("c.toml", f"# A comment changes nothing.\n{PLAIN}"), out, 1)
    assert finished.shards - finished.reused == 3
    assert (out / "summary.csv").read_bytes() == before


def test_a_row_does_not_depend_on_the_rest_of_the_grid(summary):
    alone = summary(PLAIN.replace("'closest', ", "").replace("= 6", "= [8, 6]"), "alone")
    assert alone[1] == summary(PLAIN)[1]


@pytest.mark.parametrize("name", ["summary.csv", "paired.csv", "run.json"])
def test_a_file_that_no_run_wrote_is_never_replaced(write, summary, name):
    mine = write(f"out/{name}", '{"mine": 1}')
    with pytest.raises(InputError, match=name):
        summary(PLAIN, replace=True)
    assert mine.read_text() == '{"mine": 1}'


def test_replace_deletes_the_earlier_run_and_nothing_else(write, summary, tmp_path):
    notes = write("out/notes.csv", "mine")
    summary(PLAIN)
    summary(PLAIN.replace("'closest', ", ""), replace=True)
    assert notes.read_text() == "mine" and not (tmp_path / "out/paired.csv").exists()


RAISES = """
import os
def choose(position):
    choose.calls = getattr(choose, "calls", 0) + 1
    assert choose.calls < int(os.environ["CALLS"])
    return position.swaps[0]
"""


@pytest.mark.parametrize("calls", ["1", "100"])
def test_replace_keeps_the_old_results_until_the_new_are_whole(
    write, summary, tmp_path, monkeypatch, calls
):
    def results():
        return {p.name: p.read_bytes() for p in (tmp_path / "out").iterdir() if p.is_file()}

    summary(PLAIN)
    before, config = results(), "targets = 6\nstrategies = 'raises:choose'\ngames = 50"
    write("raises.py", RAISES)
    monkeypatch.setenv("CALLS", calls)
    with pytest.raises(InputError, match="AssertionError"):
        summary(config, replace=True)
    assert results() == before
    monkeypatch.setenv("CALLS", "9999")
    assert summary(config)[0]["strategy"] == "raises:choose"
    assert "paired.csv" not in results() and len([*tmp_path.glob("out/shards/*/")]) == 1


def test_a_report_that_fails_changes_no_file(summary, tmp_path, monkeypatch):
    summary(PLAIN)
    before = (tmp_path / "out/summary.csv").read_bytes()
    monkeypatch.setattr(
        "stackpool.experiments.comparison.data.paired", lambda _: (1 / 0 for _ in "x")
    )
    with pytest.raises(ZeroDivisionError):
        summary(PLAIN + "seed = 2", replace=True)
    assert (tmp_path / "out/summary.csv").read_bytes() == before
    assert record.Record.read(tmp_path / "out").seed == 1


def test_an_empty_record_does_not_block_the_folder(write, summary):
    write("out/run.json", "")
    assert summary(PLAIN)


def test_a_second_run_is_told_of_the_first(write, summary, tmp_path):
    first = record.Record.of(load(write("config.toml", PLAIN)))
    with (
        first.claim(tmp_path / "out", replace=False),
        pytest.raises(InputError, match="Another run"),
    ):
        summary(PLAIN)


def test_a_huge_run_starts_at_once_in_little_memory(summary):
    def stop(steps):
        raise KeyboardInterrupt

    summary(PLAIN, "warm")
    watcher = progress.watched_by(lambda label, _: nullcontext(stop if label == "Running" else id))
    tracemalloc.start()
    with watcher, pytest.raises(KeyboardInterrupt):
        summary(PLAIN.replace("25000", "1e10"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6


def test_remake_runs_only_the_studies_that_are_out_of_date(cli, write, tmp_path, no_figures):
    def states():
        printed = cli("remake", tmp_path / "results", "--jobs", 1).out
        return [line.rpartition(": ")[2] for line in printed.splitlines()]

    for name in ("a", "b/c"):
        write(f"results/{name}/config.toml", PLAIN)
    write("results/d/remake.sh", 'cd "$(dirname "$0")" && stackpool --version > version.txt')
    assert states() == ["remade"] * 3
    write("results/b/c/config.toml", PLAIN + "seed = 2")
    assert states() == ["up to date", "remade", "remade"]
    assert record.Record.read(tmp_path / "results/b/c").seed == 2
    assert (tmp_path / "results/d/version.txt").read_text().startswith("stackpool")


def test_remake_mends_any_file_that_was_emptied_changed_or_lost(write, tmp_path, no_figures):
    study = write("study/config.toml", PLAIN.replace("25000", "100"))
    assert remake(study, 1)
    before = contents(study.parent)
    damages = (lambda path: path.write_bytes(b""), swap_case, Path.unlink)
    for name, damage in product(record.Record.read(study.parent).files, damages):
        damage(study.parent / name)
        assert remake(study, 1), name
        assert contents(study.parent) == before
    write("study/notes.md", "A file that the run did not write may change.")
    assert not remake(study, 1)


def swap_case(path):
    path.write_bytes(path.read_bytes().swapcase())


def test_remake_does_not_vouch_for_a_record_without_digests(write, no_figures):
    study = write("study/config.toml", PLAIN.replace("25000", "100"))
    remake(study, 1)
    written = json.loads(study.with_name("run.json").read_text())
    del written["outputs"]
    write("study/run.json", json.dumps(written))
    assert [remake(study, 1), remake(study, 1)] == [True, False]


def test_remake_skips_hidden_folders_unless_they_are_named(write, tmp_path):
    shown = write(".mine/a/config.toml", PLAIN)
    hidden = write(".mine/.old/remake.sh", "exit 1")
    write(".mine/a/.git/deep/config.toml", PLAIN)
    assert studies(tmp_path / ".mine") == [shown]
    assert studies(hidden.parent) == [hidden]


def test_the_source_digest_covers_all_that_a_study_imports(monkeypatch):
    package = Path(stackpool.__file__).parent
    imported = {
        name
        for path in (package / "experiments").rglob("*.py")
        if "benchmarks" not in path.parts
        for name in re.findall(r"from stackpool(?:\.| import )(\w+)", path.read_text("utf-8"))
    }
    read = []
    monkeypatch.setattr(Path, "read_bytes", lambda path: read.append(path) or b"")
    record.source_digest.__wrapped__()
    covered = {path.relative_to(package).parts[0].removesuffix(".py") for path in read}
    assert "bridge" in imported and imported <= covered


def test_a_record_of_format_1_opens(tmp_path, summary):
    shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "out")
    earlier = record.Record.read(tmp_path / "out")
    assert (earlier.format, earlier.seed, earlier.config["games"]) == (1, 7, 100)
    with pytest.raises(InputError, match="holds another run"):
        summary(PLAIN)
    summary(PLAIN, replace=True)
    written = json.loads((tmp_path / "out/run.json").read_text())
    assert written["config"]["games"] == 25_000 and "numpy" in written["versions"]
