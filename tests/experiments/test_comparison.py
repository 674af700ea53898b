"""The statistics of a run, against the exact optimum and its own per-game export."""

import json
import re
import shlex
from xml.etree import ElementTree

import numpy as np
import pytest

import stackpool
from stackpool import Target
from stackpool.experiments.comparison.page import mistake_cost
from stackpool.experiments.runner.run import run
from stackpool.solver.recorded import read_games
from stackpool.strategies.methods import appraise

CONFIG = """
title = "<b>Costs in $ and $</b>"
targets = ["trips", 6]
strategies = ["optimal", "counting", { name = "closest", label = "=1+1 <i>$x^$" }]
games = 12000
per_game = true

[[sizes]]
strategies = "counting"
games = 10500
graded = 10200
"""
CLOSEST = "'=1+1 <i>$x^$"  # as a CSV file has it
QUADS, TRIPS_POOLS = 0.918957957630, 3.240648


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("comparison")
    (folder / "config.toml").write_text(CONFIG)
    run(folder / "config.toml", folder / "out", 1)
    return folder / "out"


@pytest.fixture(scope="module")
def rows(out, read_rows):
    def number(text):
        return float(text) if re.fullmatch(r"-?\d[\d.e-]*", text) else text

    table = read_rows(out / "summary.csv")
    return {(r["target"], r["strategy"]): {k: number(v) for k, v in r.items()} for r in table}


@pytest.fixture(scope="module")
def games(out, read_rows):
    columns = {}
    for row in read_rows(out / "games.csv"):
        values = [float(row[key] or "nan") for key in ("won", "pools", "regret")]
        columns.setdefault((row["target"], row["strategy"]), []).append(values)
    return {key: np.array(values).T for key, values in columns.items()}


def test_summary_begins_with_the_promised_columns(out):
    promised = "deck,target,strategy,games,wins,win,low,high,pools,exact_share,"
    assert (out / "summary.csv").read_text().startswith(promised)


def test_summary_is_what_the_games_add_up_to(rows, games):
    assert len(rows) == 6
    for key, row in rows.items():
        won, pools, regret = games[key]
        assert (row["games"], row["wins"]) == (len(won), won.sum())
        assert row["graded_games"] == np.isfinite(regret).sum()
        assert (row["pools"], row["regret"]) == pytest.approx((pools.mean(), np.nanmean(regret)))
    sized = rows["four-of-a-kind", "counting"]
    assert (sized["games"], sized["graded_games"]) == (10_500, 10_200)
    assert sized["crystals"] == pytest.approx(6 / sized["win"])


def test_every_strategy_meets_the_same_deals(games):
    opening_wins = [games["three-of-a-kind", s][1][:10_500] == 0 for s in ("optimal", "counting")]
    assert opening_wins[0].sum() > 100 and np.array_equal(*opening_wins)


def test_regret_is_the_loss_against_the_optimum(rows):
    optimal, closest = rows["four-of-a-kind", "optimal"], rows["four-of-a-kind", CLOSEST]
    assert optimal["optimum"] == pytest.approx(QUADS)
    assert (optimal["regret"], optimal["exact_share"]) == (0, 1)
    assert closest["regret"] == pytest.approx(QUADS - 0.700, abs=0.01)
    assert closest["regret_basis"] == "complete"
    assert rows["four-of-a-kind", "counting"]["regret_tighter"] > 10


def test_regret_in_pools_is_the_delay_against_the_optimum(rows):
    closest = rows["three-of-a-kind", CLOSEST]
    assert closest["pools_regret"] == pytest.approx(closest["pools"] - TRIPS_POOLS, abs=0.05)
    assert closest["pools_regret"] > 0.5


def test_paired_differences_use_the_shared_deals(out, read_rows, games):
    pairs = read_rows(out / "paired.csv")
    assert len(pairs) == 6
    for pair in pairs:
        shared = int(pair["games"])
        first, second = (games[pair["target"], pair[k]][:, :shared] for k in ("strategy", "other"))
        won, pools, _ = first - second
        assert (int(pair["only_strategy"]), int(pair["only_other"])) == (sum(won > 0), sum(won < 0))
        high = pools.mean() + 1.9602 * pools.std(ddof=1) / shared**0.5
        assert float(pair["pools_difference_high"]) == pytest.approx(high, abs=1e-5)


def test_pools_add_up_to_the_summary(out, read_rows, rows):
    table = read_rows(out / "by-pool.csv")
    for key, row in rows.items():
        own = [each for each in table if (each["target"], each["strategy"]) == key]
        assert float(own[-1]["won_by"]) == row["win"]
        assert sum(float(each["regret"] or 0) for each in own) == pytest.approx(row["regret"])


def check_with_hint(cli, mistake):
    swaps = json.loads(cli(*shlex.split(mistake["command"])[1:], "--json").out)["swaps"]
    by_cards = {f"{swap['discard']} {swap['take']}": swap for swap in swaps}
    played, best = by_cards[mistake["played"]], by_cards[mistake["best"]]
    assert best == swaps[0] and best["basis"] == "exact"
    assert best["win"] - played["win"] == pytest.approx(float(mistake["regret"]), abs=1e-9)
    assert played["pools"] - best["pools"] == pytest.approx(
        float(mistake["pools_regret"]), abs=1e-7
    )


def test_hint_confirms_each_mistake(out, read_rows, cli):
    mistakes = read_rows(out / "mistakes.csv")
    assert {mistake["strategy"] for mistake in mistakes} == {"counting", CLOSEST}
    for mistake in mistakes:
        check_with_hint(cli, mistake)


@pytest.mark.parametrize(
    ("target", "regret", "pools", "words"),
    [
        (Target.FLUSH, 0.25, 1.5, "25.00 points and 1.50 Pools"),
        (Target.FLUSH, 1.0, 0.0, "100.00 points"),
        (Target.FLUSH, 0.25, -0.3, "25.00 points"),
        (Target.FLUSH, 1e-6, 0.2, "0.20 Pools"),
        (Target.FLUSH, 1e-6, 0.004, "under 0.01 points or Pools"),
        (Target.ROYAL_FLUSH, 1e-6, 2.0, "under 0.01 points"),
    ],
)
def test_a_mistake_never_shows_a_cost_of_nothing(target, regret, pools, words):
    assert mistake_cost(target, regret, pools) == words


def test_mistakes_carry_a_changed_deck(summary, tmp_path, read_rows, cli):
    deck = "{ deck = 'euchre', add = 'Jk As', jokers = 'wild', ace_low = false }"
    summary(f"targets = 6\nstrategies = 'random'\ngames = 50\ndecks = {deck}")
    mistakes = read_rows(tmp_path / "out" / "mistakes.csv")
    assert mistakes
    for mistake in mistakes:
        check_with_hint(cli, mistake)


def test_a_partly_solved_game_gives_only_a_lower_bound(summary):
    (row,) = summary("targets = 'flush'\nstrategies = 'random'\ngames = 500\ngraded = 20")
    assert 0.2 < float(row["exact_share"]) < 0.5
    assert (row["regret_basis"], row["regret_tighter"]) == ("lower bound", "")
    assert 0 < float(row["regret"]) < 1 - float(row["win"])
    assert (row["chance"], row["chance_measure"]) == (row["win"], "counted")


def test_a_solved_opening_is_not_enough_to_measure_by_regret(summary, monkeypatch):
    def late_only(batch, **options):
        fail, pools, solved = appraise(batch, **options)
        return fail, pools, solved & (batch.pools_left < 8)

    monkeypatch.setattr("stackpool.strategies.regret.appraise", late_only)
    (row,) = summary("targets = 6\nstrategies = 'optimal'\ngames = 500")
    assert (row["optimum_basis"], row["regret"]) == ("exact", "0")
    assert (row["chance_measure"], row["mean_pools_measure"]) == ("counted", "counted")


def test_a_lucky_count_is_not_shown_above_the_optimum(summary):
    rows = summary("targets = [6, 8]\nstrategies = 'optimal'\ngames = 50\ngraded = 0\nseed = 3")
    lucky = [row for row in rows if float(row["win"]) > float(row["optimum"])]
    assert lucky and all(row["chance"] == row["chance_high"] == row["optimum"] for row in lucky)


def test_reports_show_the_tighter_measure_and_say_which(out, rows, read_rows):
    optimal, counting = (rows["four-of-a-kind", name] for name in ("optimal", "counting"))
    assert optimal["win"] != optimal["chance"] == pytest.approx(QUADS)
    assert counting["chance"] == pytest.approx(QUADS - counting["regret"])
    assert rows["three-of-a-kind", "optimal"]["mean_pools"] == pytest.approx(TRIPS_POOLS)
    for row in rows.values():
        assert row["chance_high"] - row["chance_low"] <= row["high"] - row["low"] + 1e-11
        assert row["chance_measure"] == "regret" or row["chance"] == min(row["win"], row["optimum"])
    assert "| 91.90% |" in (out / "tables.md").read_text().splitlines()[2]
    pair = read_rows(out / "paired.csv")[3]
    assert (pair["other"], pair["chance_difference_measure"]) == ("counting", "regret")
    assert float(pair["chance_difference"]) == pytest.approx(counting["regret"], abs=1e-12)


def test_the_report_stands_alone_and_keeps_text_as_text(out):
    page = (out / "report.html").read_text()
    assert all(link.startswith("data:") for link in re.findall(r'(?:src|href)="([^"]*)', page))
    assert "<b>" not in page and "<i>" not in page and "&lt;b&gt;Costs in $ and $" in page
    assert r"| =1+1 \<i>\$x^\$ | " in (out / "tables.md").read_text()
    figures = sorted(out.glob("*.svg"))
    assert [figure.stem for figure in figures] == ["by-pool", "regret", "wins"]
    assert all(ElementTree.parse(figure).getroot().tag.endswith("svg") for figure in figures)


def test_the_least_of_runs_is_reported(write, tmp_path, read_rows):
    decks = "['Ah Kh Qh Jh Th', { deck = 'euchre', remove = 'aces' }]"
    strategies = "['optimal', { name = 'commit', slip = [0, 0.5] }]"
    run(write("c.toml", f"targets=8\ngames=1\ndecks={decks}\nstrategies={strategies}"), tmp_path, 1)
    rows = read_rows(tmp_path / "summary.csv")
    assert [(row["win"], row["crystals"]) for row in rows] == [("1", "8")] * 3 + [("0", "")] * 3
    assert (tmp_path / "sweep-slip-deck-2.svg").exists()


def test_the_ladder_finds_what_is_out_of_order(write, tmp_path, read_rows):
    finished = run(write("config.toml", "kind = 'ladder'"), tmp_path, 1)
    assert float(read_rows(tmp_path / "summary.csv")[5]["crystals"]) == pytest.approx(6 / QUADS)
    assert "straight (3) finishes sooner than three of a kind (2)" in finished.report.blocks[1]


def test_swept_parameters_follow_the_other_columns(summary, read_rows, tmp_path):
    swept = "{ name = 'memory', k = [0, 5] }, { name = 'closest', slip = 0.5 }"
    rows = summary(f"targets = 6\ngames = 20\nstrategies = [{swept}]")
    assert list(rows[0])[-3:] == ["mean_pools_measure", "k", "slip"]
    assert [(row["k"], row["slip"]) for row in rows] == [("0", ""), ("5", ""), ("", "0.5")]
    pair = read_rows(tmp_path / "out/paired.csv")[0]
    assert (pair["k"], pair["other_k"]) == ("0", "5")


def test_each_decision_is_exported_as_hint_would_grade_it(summary, read_rows, tmp_path):
    (row,) = summary(
        "targets = 6\ngames = 9\ngraded = 5\nstrategies = 'closest'\nper_decision = true"
    )
    decisions = read_rows(tmp_path / "out/decisions.csv")
    assert len(decisions) == round(9 * float(row["pools"]))
    assert {bool(d["regret"]) == (int(d["game"]) < 5) for d in decisions} == {True}
    discards = []
    for each in (d for d in decisions if d["game"] == "1"):
        swaps = stackpool.hint(6, each["stack"], each["pool_cards"], discards).swaps
        wins = {f"{swap.discard} {swap.take}": swap.win for swap in swaps}
        assert each["best"] == next(iter(wins))
        assert float(each["win"]) == pytest.approx(wins[each["played"]])
        assert float(each["regret"]) == pytest.approx(swaps[0].win - float(each["win"]), abs=1e-9)
        given, taken = each["played"].split()
        discards += [given, *(card for card in each["pool_cards"].split() if card != taken)]
    assert discards


def test_no_wins_in_a_few_games_claims_only_what_they_support(cli, write, tmp_path, no_figures):
    config = write("c.toml", "targets = 8\ngames = 200\nstrategies = 'random'")
    assert "†<1.83%" in cli("run", config, "--out", tmp_path / "out", "--jobs", 1).out


def test_decisions_are_a_table_of_recorded_games(summary, tmp_path):
    decks = "['standard', {name = 'short', remove = 'twos', add = 'Jk', jokers = 'wild'}]"
    rows = summary(
        f"targets = [6, 8]\ngames = 5\ngraded = 0\nstrategies = ['closest', 'random']\n"
        f"decks = {decks}\nper_decision = true"
    )
    games = read_games(tmp_path / "out/decisions.csv").games
    assert len(games) == 5 * len(rows)
    assert {each.deck.size for each in games if each.deck_name == "short"} == {49}
    assert sum(each.game.won for each in games) == sum(int(row["wins"]) for row in rows)


def test_a_tablebase_lets_regret_measure_the_straight_flush(cli, summary, tmp_path):
    short = "eights nines tens faces"
    assert cli("tablebase", "--out", tmp_path / "tb", "--remove", short, "--jobs", 1).status == 0
    config = "targets = 7\nstrategies = ['optimal', 'closest']\ngames = 1500\n"
    config += f"decks.remove = '{short}'"
    optimal, closest = summary(config, tablebase=tmp_path / "tb")
    assert (optimal["graded_games"], optimal["chance_measure"]) == ("1500", "regret")
    assert float(optimal["chance"]) == pytest.approx(0.51576, abs=1e-5)
    assert float(closest["low"]) < float(closest["chance"]) < float(closest["high"])
    assert (optimal["optimum_basis"], optimal["mean_pools_measure"]) == ("bounded", "counted")


def test_a_tablebase_that_serves_only_one_deck_leaves_the_others_alone(cli, summary, tmp_path):
    short = "eights nines tens faces"
    assert cli("tablebase", "--out", tmp_path / "tb", "--remove", short, "--jobs", 1).status == 0
    config = f"""
        targets = [6]
        strategies = ["closest"]
        decks = ["standard", {{ remove = "{short}" }}]
        games = 50
    """
    rows = summary(config, tablebase=tmp_path / "tb")
    assert [row["regret_basis"] for row in rows] == ["complete", "complete"]
