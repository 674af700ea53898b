"""`stackpool sheet`: what each format prints, and that it fits its paper."""

import json
import re
from dataclasses import replace

import pytest

import stackpool
from stackpool.cheat_sheet.content import Sheet, make_sheet
from stackpool.experiments.sheets import making
from stackpool.solver.deck import STANDARD
from stackpool.solver.deck_options import make_deck
from stackpool.solver.errors import InputError
from stackpool.solver.rules import RULE_NAMES
from stackpool.solver.targets import Target
from stackpool.strategies.sheet.entries import standard_rules
from stackpool.strategies.sheet.vocabulary import vocabulary

SMALL = ("--deck", "aces kings queens 2c 3d 4h")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("STACKPOOL_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def sheets(cli, *arguments):
    status, out, _ = cli("sheet", *arguments, "--json")
    assert status == 0
    return json.loads(out)["sheets"]


def pages(sheet, paper):
    drawn = sheet.document.typeset(paper, format="svg")
    return drawn if isinstance(drawn, list) else [drawn]


def test_json_gives_each_target_beside_the_optimum(cli):
    odds = json.loads(cli("odds", "--json").out)["odds"]
    for sheet, best, target in zip(sheets(cli), odds, Target, strict=True):
        assert (sheet["target"], sheet["optimal"]) == (best["target"], best["win"])
        assert sheet["rules"] == standard_rules(target).texts
        assert sheet["low"] <= sheet["win"] <= sheet["high"]
        assert sheet["short"]["pools"] > sheet["pools"] > 1


@pytest.mark.parametrize("name", ["sheet.html", "sheet.MD", None])
def test_every_format_prints_every_rule(cli, tmp_path, name):
    outcome = cli("sheet", *(("--out", tmp_path / name) if name else ()))
    text = (tmp_path / name).read_text(encoding="utf-8") if name else outcome.out
    text = " ".join(re.sub(r"</?b>|\*", "", text).split())
    for target in Target:
        assert all(rule in text for rule in standard_rules(target).texts)
    assert "91.90%" in text


def test_the_page_needs_no_other_file():
    page = make_sheet(STANDARD, [Target.FLUSH]).document.html()
    assert page.count('type="checkbox"') == 52
    assert not re.search(r"https?:|src=|@import", page)


def test_it_opens_with_the_game_and_explains_its_odd_figures_in_place():
    text = make_sheet(STANDARD).document.markdown()
    opening = ("minus your rank", "Deal five cards", "Follow your target's", "**Unseen, gone.**")
    marks = (*opening, "## 1 Two pair", "## 7", "Five in a row of one suit", "## 8")
    assert sorted(marks, key=text.index) == list(marks)
    assert "waits for a surer win" in text.partition("## 5")[2].partition("\n1. ")[0]
    assert "If you do not track discards" in text.partition("## 8")[2]


def test_each_copy_of_a_card_has_a_box():
    sheet = Sheet(make_deck(add="3xAs"), make_sheet(STANDARD, [Target.FLUSH]).sections)
    assert sheet.document.html().count('aria-label="A♠"') == 4


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_the_standard_sheet_fits_two_sides_and_a_pocket_card_one(paper):
    assert len(pages(make_sheet(STANDARD), paper)) == 2
    for target in Target:
        assert len(pages(make_sheet(STANDARD, [target]), paper)) == 1


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_the_wordiest_sheet_fits_too(paper):
    def wordy(tier, takes, gives):
        known = vocabulary(tier.rules.target)
        names = sorted(known, key=lambda name: -len(known[name].give)) * 2
        rules = replace(tier.rules, take=tuple(names[:takes]), give=tuple(names[:gives]))
        return replace(tier, rules=rules)

    def lengthened(entry):
        example = entry.example._replace(working=entry.example.working * 2)
        tiers = {"full": wordy(entry.full, 3, 4), "short": wordy(entry.short, 1, 2)}
        return replace(entry, example=example, **tiers)

    deck = make_deck(add="2xJk 4xAs 2h 2h", remove="9c 4d", jokers="wild", ace_low=False)
    sections = [replace(s, entry=lengthened(s.entry)) for s in make_sheet(STANDARD).sections]
    assert len(pages(Sheet(deck, tuple(sections)), paper)) == 2
    assert all(len(pages(Sheet(deck, (section,)), paper)) <= 2 for section in sections)


def test_an_impossible_target_says_why(cli, tmp_path):
    arguments = ("royal", "--remove", "aces", "--out", tmp_path / "card.pdf")
    (sheet,) = sheets(cli, *arguments)
    assert (sheet["rules"], sheet["win"], sheet["reason"]) == ([], 0, "the deck has no aces")
    assert (tmp_path / "card.pdf").read_bytes().startswith(b"%PDF")


def test_a_deck_with_no_pool_has_only_its_opening_chance(cli):
    (sheet,) = sheets(cli, "quads", "--deck", "aces 2c 3d")
    assert sheet["optimal"] == pytest.approx(2 / 6)
    assert sheet["win"] == pytest.approx(2 / 6, abs=0.01)
    assert (len(sheet["rules"]), sheet["example"]) == (1, None)


def test_a_changed_deck_is_searched_once_and_a_damaged_copy_is_remade(cli, cache, monkeypatch):
    first = sheets(cli, "quads", *SMALL)
    assert first[0]["optimal"] - 0.02 < first[0]["win"] <= first[0]["optimal"]
    (kept,) = (cache / "sheets").iterdir()
    kept.write_bytes(kept.read_bytes()[:50])
    assert sheets(cli, "quads", *SMALL) == first
    monkeypatch.delattr(making, "make_entry")
    assert sheets(cli, "quads", *SMALL) == first


def test_a_shorter_game_gets_its_own_figures_and_is_named(cache):
    deck = make_deck("aces kings queens jacks 2c 3d 4h 5s 6c")
    whole, short = (make_sheet(each, [Target(6)]) for each in (deck, deck.under(max_pools=2)))
    (before,), (after,) = whole.sheets, short.sheets
    assert after["optimal"] - 0.015 < after["win"] <= after["optimal"] < before["win"] - 0.1
    assert after["pools"] <= 2
    assert len(list((cache / "sheets").iterdir())) == 2
    assert "House rule: at most 2 Pools." in short.document.markdown()
    assert short.to_dict()["rules"] == {"max_pools": 2}
    assert "rules" not in whole.to_dict()


@pytest.mark.parametrize("rule", [name for name in RULE_NAMES if name != "max_pools"])
def test_any_other_house_rule_is_refused_by_name(rule):
    with pytest.raises(InputError, match="--" + rule.replace("_", "-")):
        stackpool.sheet("quads", max_pools=4, **{rule: 3 if rule == "pool_size" else True})


def test_a_file_is_replaced_only_when_forced(cli, tmp_path):
    (path := tmp_path / "notes.md").write_text("mine")
    status, _, err = cli("sheet", "--out", path)
    assert (status, path.read_text()) == (2, "mine")
    assert "--force" in err
    (link := tmp_path / "link.md").symlink_to(path)
    assert cli("sheet", "--out", link, "--force").status == 0
    assert link.is_symlink()
    assert path.read_bytes().startswith(b"# Stackpool")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(("--out", "sheet.docx"), ".pdf"), (("--paper", "a3"), "letter"), (("flsh",), "flush")],
)
def test_bad_input_is_refused(cli, arguments, cause):
    status, out, err = cli("sheet", *arguments)
    assert (status, out) == (2, "")
    assert cause in err


def test_only_a_solved_best_play_is_said_to_wait():
    (solved,) = make_sheet(STANDARD, [Target.FULL_HOUSE]).sections
    estimated = replace(solved, best=replace(solved.best, basis="estimated"))
    assert "waits" in solved.words(STANDARD)["figures"]
    assert "waits" not in estimated.words(STANDARD)["figures"]
