"""The docs' examples run, and their links lead somewhere."""

import re
import shlex
import textwrap
from pathlib import Path

import numpy as np
import pytest

import stackpool
from stackpool.event.tables import _MODELS
from stackpool.experiments.names import BUILT_IN
from stackpool.solver.batch import Batch

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    *sorted(ROOT.glob("docs/*.md")),
    *sorted(ROOT.glob("results/**/README.md")),
]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def test_the_readme_shows_what_its_first_command_prints(cli):
    assert cli(*shlex.split(blocks("README.md", "sh")[0])[1:]).out == blocks("README.md", "text")[0]


@pytest.mark.parametrize("page", ["README.md", "docs/hint.md", "docs/api.md"])
def test_python_examples_print_what_their_comments_say(page, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("".join(blocks(page, "python")), {})
    printed = capsys.readouterr().out
    claims = re.findall(r"^print.*  # (.*?)\.*$", "".join(blocks(page, "python")), re.MULTILINE)
    assert claims
    assert [claim for claim in claims if claim not in printed] == []


def test_the_api_page_names_everything_public():
    page = (ROOT / "docs/api.md").read_text("utf-8")
    assert [name for name in stackpool.__all__ if not re.search(rf"`{name}\b", page)] == []
    assert all(getattr(stackpool, name) for name in dir(stackpool))


def test_links_lead_somewhere():
    links = [
        page.parent / link
        for page in PAGES
        for link in re.findall(r'(?:\]\(|src="|href=")(?!http)([^)#"]+)', page.read_text("utf-8"))
    ]
    assert len(links) > 50
    assert [link for link in links if not link.exists()] == []


def test_every_built_in_strategy_is_described():
    page = (ROOT / "docs/experiments.md").read_text("utf-8")
    assert [name for name in BUILT_IN if f"| `{name}`" not in page or name not in _MODELS] == []


def test_the_example_strategy_for_developers_takes_a_win():
    exec(textwrap.dedent(blocks("docs/developing.md", "python")[0]), names := {})
    position = stackpool.Position.parse(None, 6, "Kh Ks Kd 2c 3c", "4d 5d Kc 6d 4h")
    player = names["Lowest"]().start(position.deck, position.target, 1, np.random.default_rng(0))
    assert player(Batch.of([position]))[0] in (17, 22)
