import csv
import json
import tomllib
from pathlib import Path

import pytest

from stackpool.experiments.designer.design import BUDGETS, Budget
from stackpool.experiments.kinds.true_ladder import widest_gap
from stackpool.experiments.play_styles import parse_style
from stackpool.experiments.runner.loading import load
from stackpool.experiments.runner.run import run
from stackpool.solver.deck import STANDARD
from stackpool.solver.deck_options import make_deck
from stackpool.solver.targets import Target
from stackpool.strategies.methods import opening_chance

RESULTS = Path(__file__).parents[3] / "results"


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def study(tmp_path):
    def rows(text):
        (tmp_path / "config.toml").write_text(text)
        run(tmp_path / "config.toml", tmp_path / "out", jobs=1)
        return rows_of(tmp_path / "out" / "summary.csv")

    return rows


def holds(row, name, value):
    return float(row[f"{name}_low"]) - 1e-9 <= value <= float(row[f"{name}_high"]) + 1e-9


def royal_change(**change):
    decks = STANDARD, STANDARD.changed(**change)
    before, after = (1 - opening_chance(deck, Target.ROYAL_FLUSH).win for deck in decks)
    return before - after


def test_the_heat_map_gives_each_card_its_own_effect(study):
    rows = study('kind = "single-cards"\ntargets = ["flush", "royal"]\ngames = 2000')
    found = {(row["target"], row["change"], row["card"]): row for row in rows}
    assert len(found) == 2 * (52 + 52 + 2)
    assert holds(found["royal-flush", "pull", "Qh"], "win_change", royal_change(remove="Qh"))
    assert holds(found["royal-flush", "add", "4s"], "win_change", royal_change(add="4s"))
    assert float(found["flush", "add", "wild joker"]["pools_change_high"]) < 0


def test_secrecy_costs_something_only_if_there_is_a_secret(study):
    same, changed = study(
        'kind = "secrecy"\ntargets = 8\nstrategies = "optimal"\ngames = 4000\n'
        'decks = ["standard", { remove = "Ac Ad" }]'
    )
    assert float(same["win_change"]) == float(same["pools_change_high"]) == 0
    assert float(changed["win_change_high"]) < 0


def test_a_player_who_counts_and_learns_closes_in_on_one_who_is_told(cli, write, tmp_path):
    config = write(
        "c.toml",
        'kind = "secrecy"\ntargets = 8\nstrategies = ["counting", "closest"]\ngames = 2000\n'
        'attempts = 12\nlearners = 20\ndecks = { remove = "Ac Ad Ah", add = "Ks" }',
    )
    printed = cli("run", config, "--out", tmp_path / "out", "--jobs", 1).out
    assert "counting" in printed and "closest" in printed
    first, *_, last = (
        r for r in rows_of(tmp_path / "out/learning.csv") if r["strategy"] == "counting"
    )
    assert float(first["win_change_high"]) < -0.05 < float(last["win_change_low"])


def test_one_riffle_of_a_sorted_deck_is_far_from_uniform_and_seven_are_near(study):
    one, seven = study(
        'kind = "riffles"\ntargets = "flush"\nstarts = "sorted"\nmost_riffles = 1\n'
        "games = 2000\ngames_at_seven = 2000"
    )
    assert float(one["pools_change_high"]) < -0.3
    assert abs(float(seven["pools_change"])) < 0.1


@pytest.mark.parametrize(
    "config",
    [
        'kind = "riffles"\nmost_riffles = 1\ngames_at_seven = 500\ndeck = DECK',
        'kind = "secrecy"\nstrategies = "counting"\ndecks = ["standard", DECK]',
        'kind = "single-cards"\ndeck = DECK',
    ],
)
@pytest.mark.parametrize(("pools", "unit"), [(2, "points"), (9, "Pools")])
def test_an_easy_target_is_shown_in_points_once_it_is_made_hard(
    study, tmp_path, config, pools, unit
):
    deck = f'{{ name = "limited", max_pools = {pools} }}'
    study(f'targets = "two pair"\ngames = 500\n{config.replace("DECK", deck)}')
    assert f"Two pair ({unit})" in (tmp_path / "out" / "tables.md").read_text(encoding="utf-8")


def test_a_label_does_not_change_which_habit_a_player_has(study):
    careless, odd = study(
        'kind = "recovery"\ntargets = 6\ngames = 5\nplayers = 2\nstrategies = ['
        '{ name = "closest", label = "Ann" }, { name = "counting", pull = 1, label = "counting" }]'
    )
    assert (careless["habit"], careless["outsider"]) == ("closest", "False")
    assert odd["outsider"] == "True"


def test_sizes_may_name_a_strategy_that_has_a_label(study):
    (row,) = study(
        'targets = 6\ngames = 10\nstrategies = { name = "closest", label = "Ann" }\n'
        '[[sizes]]\nstrategies = "closest"\ngames = 30'
    )
    assert row["games"] == "30"


@pytest.mark.parametrize("most_pools", [3, 5, 6])
def test_enough_short_games_give_a_verdict_on_a_player_who_counts(study, most_pools):
    (row,) = study(
        'kind = "recovery"\ntargets = 7\ngames = 400\nplayers = 1\nstrategies = "counting"\n'
        f"deck = {{ max_pools = {most_pools} }}"
    )
    assert row["right"] == "1"


def test_an_untold_player_is_named_for_the_strategy_that_really_plays():
    untold = [parse_style(name).untold().name for name in ("skills solving=true slip=0.1", "sheet")]
    assert untold == ["counting slip=0.1", "sheet"]


def test_the_ladder_study_reports_a_miss_as_a_miss(study, tmp_path, monkeypatch):
    monkeypatch.setitem(BUDGETS, "normal", Budget(1e5, 1_000))
    rows = study('kind = "true-ladder"\nchanges = 0\ngames = 1000\nmost_pulls = 0')
    assert [rows[step]["verdict"] for step in (1, 4, 5, 7)] == ["missed", "missed", "met", "met"]
    assert make_deck(tmp_path / "out" / "deck-0.txt") == STANDARD


@pytest.mark.parametrize("name", ["single-cards", "true-ladder", "secret-changes", "riffles"])
def test_each_shipped_config_is_the_one_that_was_run(name):
    path = RESULTS / name / "config.toml"
    recorded = json.loads((RESULTS / name / "run.json").read_text(encoding="utf-8"))
    assert recorded["config"] == tomllib.loads(path.read_text(encoding="utf-8"))
    assert list(load(path).kind.jobs(load(path).config))


def test_the_shipped_ladder_deck_still_has_the_odds_in_its_table():
    folder = RESULTS / "true-ladder"
    deck = make_deck(folder / "deck-28.txt")
    rows = [row for row in rows_of(folder / "summary.csv") if row["limit"] == "28"]
    assert [row["verdict"] for row in rows[1:]] == ["met"] * 7
    for target, row in zip(Target, rows, strict=True):
        if row["basis"] == "exact":
            assert float(row["win"]) == pytest.approx(opening_chance(deck, target).win)
        else:
            played = parse_style("counting").chance(deck, target, 20_000, seed=1)
            assert played.low < float(row["win"]) < played.high + 0.05


def test_the_shipped_bound_and_heat_map_are_current():
    assert float(rows_of(RESULTS / "true-ladder" / "bound.csv")[0]["widest_gap"]) == pytest.approx(
        widest_gap(0)
    )
    rows = rows_of(RESULTS / "single-cards" / "summary.csv")
    (row,) = (
        r for r in rows if (r["target"], r["change"], r["card"]) == ("royal-flush", "pull", "Ac")
    )
    assert holds(row, "win_change", royal_change(remove="Ac"))


def test_confident_verdicts_are_right_and_come_with_more_games(study):
    rows = study(
        'kind = "recovery"\ntargets = 6\ngames = [3, 40]\nplayers = 10\nstrategies = ['
        '{ name = "closest", slip = 0.1 }, { name = "skills", noticing = true }]'
    )
    few, many, *outsiders = rows
    assert (few["right"], few["wrong"], many["wrong"]) == ("0", "0", "0")
    assert int(many["right"]) >= 8 <= int(many["slip_held"])
    assert {(row["outsider"], row["slip_held"]) for row in outsiders} == {("True", "")}
