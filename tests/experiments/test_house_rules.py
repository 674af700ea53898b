"""House rules in a config: grids, grading, own strategies, training and the other kinds."""

import json
import shlex
from types import SimpleNamespace

import numpy as np
import pytest

from stackpool import InputError
from stackpool.experiments import dealing
from stackpool.experiments.comparison import page
from stackpool.experiments.comparison.grading import Match
from stackpool.experiments.learning.train import train
from stackpool.experiments.runner.fields import NamedDeck
from stackpool.experiments.runner.jobs import Shard
from stackpool.experiments.runner.loading import load
from stackpool.experiments.runner.run import run
from stackpool.solver.chance import Chance
from stackpool.solver.deck_options import make_deck
from stackpool.solver.recorded import read_games
from stackpool.solver.rules import WRITTEN
from stackpool.solver.targets import Target
from stackpool.strategies.learned import Learned
from stackpool.strategies.simulator import deals

ODD = "pool_size = 3, may_pass = true, short_last_pool = true"
MINE = """
def idle(position):
    return "pass"

def last(position):
    return position.swaps[-1]

def dice(position, rng):
    def matches(swap):
        ranks = [card.rank for card in position.after(swap)[0]]
        return sum(map(ranks.count, ranks))

    return "pass" if rng.random() < 0.3 else max(position.swaps, key=matches)

class Batched:
    def start(self, deck, target, games, rng):
        return lambda batch: [batch.moves - 1] * len(batch)
"""


def decks(write, text, kind="ladder"):
    return load(write("c.toml", f"kind = '{kind}'\n{text}")).config.decks


def test_lists_make_a_deck_for_each_combination(write):
    own = "{ name = 'mine', remove = '9c', or_better = true, max_pools = [4, 6] }"
    found = decks(write, f"decks = [{{ pool_size = [3, 5], may_pass = [false, true] }}, {own}]")
    assert [deck.name for deck in found] == [
        "standard (Pools of 3)",
        "standard (Pools of 3, passing allowed)",
        "standard",
        "standard (passing allowed)",
        "mine (at most 4 Pools)",
        "mine (at most 6 Pools)",
    ]
    assert found[5].deck == make_deck(remove="9c", or_better=True, max_pools=6)


def test_a_grid_of_limits_can_include_no_limit(write):
    found = decks(write, "decks = { max_pools = [4, 'none'] }")
    assert [deck.deck for deck in found] == [make_deck(max_pools=4), make_deck()]


def test_a_ladder_names_the_player_behind_an_estimate(summary, tmp_path):
    deck = "{ deck = 'hearts 3xJk', jokers = 'blank', pool_size = 2 }"
    summary(f"kind = 'ladder'\ndecks = {deck}")
    assert "the counting player" in (tmp_path / "out/report.html").read_text("utf-8")


def test_a_comparison_names_the_player_behind_an_estimated_optimum():
    cell = SimpleNamespace(deck=NamedDeck("", make_deck(may_pass=True)))
    score = SimpleNamespace(cell=cell, optimum=Chance(0.9, 0.8, 0.95, "estimated", 7))
    assert "the learned player" in page._optimum(score)


@pytest.mark.parametrize(
    ("config", "named"),
    [
        ("kind = 'ladder'\ndecks = { pool_size = [3, 8] }", "2 to 7 cards, not 8"),
        ("kind = 'ladder'\ndecks = { pool_size = [3, 3] }", "listed twice"),
        ("kind = 'ladder'\ndecks = { may_pass = 'yes' }", "may_pass"),
        ("kind = 'ladder'\ndecks = { max_pool = 3 }", "Did you mean max_pools"),
        ("kind = 'ladder'\npool_size = 3", "goes in a deck"),
        ("kind = 'riffles'\ndeck = { pool_size = [3, 4] }", "one value for pool_size"),
        ("kind = 'single-cards'\ndeck = { wraparound = true }", "cannot follow.*--wraparound"),
        ("kind = 'learning'\ntargets = 6\ndeck = { or_better = true }", "follow.*--or-better"),
        ("kind = 'straight-flush'\nstrategies = 'random'\ndeck = { max_pools = 4 }", "--max-pools"),
        ("targets = 6\nstrategies = 'mine:idle'", "no passing"),
    ],
)
def test_what_cannot_be_served_is_refused_by_name(write, summary, config, named):
    write("mine.py", MINE)
    with pytest.raises(InputError, match=named):
        summary(config)


def test_a_grid_has_its_column_and_figure(write, summary, tmp_path, read_rows):
    grid = "decks = { pool_size = [3, 5], may_pass = false }"
    rows = summary(f"targets = 6\nstrategies = ['optimal', 'closest']\ngames = 300\n{grid}")
    assert [row["pool_size"] for row in rows] == ["3", "3", "5", "5"] and "may_pass" not in rows[0]
    assert [float(row["chance"]) for row in rows[::2]] == pytest.approx([0.93148959, 0.91895796])
    assert read_rows(tmp_path / "out/by-pool.csv")[15]["pool_size"] == "3"
    assert [path.name for path in (tmp_path / "out").glob("*.svg")] == ["rule-pool_size.svg"]


def test_an_own_strategy_passes_in_every_form(write, summary):
    write("mine.py", MINE)
    forms = "['mine:idle', 'mine:last', 'mine:Batched']"
    rows = summary(f"targets = 6\nstrategies = {forms}\ngames = 30\ndecks = {{ {ODD} }}")
    assert len({row["regret"] for row in rows}) == 1
    assert (rows[0]["wins"], rows[0]["pools"], rows[0]["regret_basis"]) == ("0", "16", "complete")


def test_files_and_commands_describe_a_variants_games(write, summary, tmp_path, read_rows, cli):
    write("mine.py", MINE)
    deck = f"decks = {{ deck = 'euchre', {ODD} }}"
    (row,) = summary(
        f"targets = 6\nstrategies = 'mine:dice'\ngames = 40\nper_decision = true\n{deck}"
    )
    decisions = read_rows(tmp_path / "out/decisions.csv")
    assert {len(each["pool_cards"].split()) for each in decisions} == {3, 1}
    games = read_games(tmp_path / "out/decisions.csv").games
    assert all(each.game.over for each in games)
    dealt_wins = 40 - len(games)
    assert sum(each.game.won for each in games) == int(row["wins"]) - dealt_wins > 0
    mistakes = read_rows(tmp_path / "out/mistakes.csv")
    assert "pass" in {mistake["played"] for mistake in mistakes}
    for mistake in mistakes:
        swaps = json.loads(cli(*shlex.split(mistake["command"])[1:], "--json").out)["swaps"]
        wins = {f"{s['discard']} {s['take']}" if s["take"] else "pass": s["win"] for s in swaps}
        assert mistake["best"] == next(iter(wins))
        lost = wins[mistake["best"]] - wins[mistake["played"]]
        assert lost == pytest.approx(float(mistake["regret"]), abs=1e-9)


def test_a_gathered_deck_has_the_last_stack_on_top():
    deck, rng = (
        make_deck(pool_size=3, may_pass=True, short_last_pool=True),
        np.random.default_rng(1),
    )
    orders, stacks = deals(deck, 50, rng), np.zeros((50, 5), np.int8)

    def player(batch):
        moves = rng.integers(batch.moves, size=len(batch))
        stacks[batch.games] = batch.after(moves).stacks
        return moves

    piles = dealing.gathered(player, deck, Target.TWO_PAIR, orders)
    played = stacks.any(axis=1)
    assert played.any() and (piles[played, :5] == stacks[played]).all()
    assert (np.sort(piles) == np.sort(orders)).all()


@pytest.mark.parametrize("rules", [ODD, "pool_size = 7, max_pools = 3, wraparound = true"])
def test_training_learns_a_variant_and_says_which(write, tmp_path, no_figures, rules):
    deck = f"{{ deck = 'piquet', {rules} }}"
    recipe = f"targets = 6\ndeck = {deck}\ngames = 260\npools = 8\nsteps = 20\nchanged = 0.1"
    train(write("train.toml", recipe), tmp_path / "own.npz", 1)
    learned, (named,) = Learned(tmp_path / "own.npz"), decks(write, f"decks = {deck}")
    assert learned.trained_under == named.deck.rules and Learned().trained_under == WRITTEN
    by_pool = Match(named.deck, Target(6), learned, 500)(Shard(7, 0, 500))["by_pool"]
    assert by_pool[3].sum() == by_pool[2].sum() and by_pool[0].sum() / 500 < 0.005

    strategies = "['learned', { name = 'learned', weights = 'own.npz', label = 'own' }]"
    config = write("c.toml", f"targets = 6\ngames = 5\ndecks = {deck}\nstrategies = {strategies}")
    caption = run(config, tmp_path / "out", 1).report.blocks[0].caption
    assert "learned was trained under the written rules" in caption and "own was" not in caption
