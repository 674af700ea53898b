"""The folder that --out writes: the report, the CSV, the cards and the handouts."""

import csv
import html
import io
import json
import re
from pathlib import Path
from random import Random

import pytest
from event.events import CHAIN, NO_TENS, SHORT, analyse, character, task
from openpyxl import Workbook
from pypdf import PdfReader

from stackpool.event.handouts import handouts
from stackpool.event.picture import tracks

MECHANIC = "Mechanic", "mechanic = 4, academic = 1"


def test_two_secret_decks_give_the_same_handout_as_no_secret(file):
    def pdf(more):
        found = analyse(file(character(*MECHANIC, more=more), CHAIN))
        return handouts(found, "https://example.com/").pdf()

    first = f"deck = '{NO_TENS}'"
    second = f"deck = {{ name = 'x', deck = '{SHORT} Jk', jokers = 'wild', ace_low = false }}"
    assert pdf(first) == pdf(second) == pdf("")
    assert len({pdf(""), pdf(f"{first}\ntold = true"), pdf(f"{second}\ntold = true")}) == 3


@pytest.mark.parametrize("key", ["hidden", "done"])
def test_a_hidden_or_done_task_leaves_no_trace_on_a_handout(file, key):
    plain = handouts(analyse(file(character(*MECHANIC), CHAIN))).words
    spy = character("Mechanic", "poison = 3, mechanic = 4, academic = 1")
    plot = task("Poison the soup", "POISON 6", more=f"{key} = true\nreward = 5")
    assert handouts(analyse(file(spy, plot, CHAIN))).words == plain


def test_no_extra_column_changes_a_handout(write):
    rng = Random(0)
    headings = ["Traitor", "Spades lost", "Aces", "Phone", "Deck size", "Cards pulled", "Motive"]

    def words(extra):
        def sheet(name, rows):
            for heading in rng.sample(headings, extra):
                place, values = rng.randint(0, len(rows[0])), rng.choice(("123", "yn", "9?"))
                for row in rows:
                    row.insert(place, heading if row is rows[0] else rng.choice(values))
            write(name, "\n".join(map(",".join, rows)))

        sheet("c.csv", [["name", "crystals", "pilot"], ["Ann", "9", "2"], ["Bo", "7", ""]])
        sheet("t.csv", [["name", "task"], ["Fly", "PILOT 8"]])
        found = analyse(write("e.toml", "characters = 'c.csv'\ntasks = 't.csv'"))
        assert [len(each.columns_left_out) for each in found.event.sheets] == [extra] * 2
        return handouts(found).words

    headings += ["".join(rng.choices("bcfghpqvwxz", k=6)) for _ in range(9)]
    clean = words(0)
    assert clean["pages"][0]["skills"] == "PILOT 2"
    assert all(words(rng.randint(1, 6)) == clean for _ in range(30))


def test_many_handouts_are_set_in_parts_and_none_is_lost(file, monkeypatch):
    monkeypatch.setattr("stackpool.paper._MOST_ITEMS_WHOLE", 2)
    names = [f"Player{letter}" for letter in "ABCDEF"]
    document = handouts(analyse(file(*(character(name, "academic = 6") for name in names), CHAIN)))
    pages = PdfReader(io.BytesIO(document.pdf_in_parts("pages"))).pages
    assert [page.extract_text().split()[0] for page in pages] == names


def test_out_writes_four_files_in_which_names_stay_text(cli, file, tmp_path):
    name, out = "=<b>Zoë</b> #x $y$", tmp_path / "out"
    event = file(character(name, "academic = 6", more=f"deck = '{NO_TENS}'"), CHAIN)
    command = "event", event, "--out", out, "--all"
    assert name in cli(*command).out
    page = (out / "report.html").read_text(encoding="utf-8")
    assert "<b>Zo" not in page and "&lt;b&gt;Zoë" in page
    with (out / "attempts.csv").open(encoding="utf-8-sig") as table:
        assert [row["character"] for row in csv.DictReader(table)] == [f"'{name}"]
    assert "Pull: 2c 2d" in (out / "cards.txt").read_text(encoding="utf-8")
    assert name in PdfReader(out / "handouts.pdf").pages[0].extract_text()

    assert cli(*command).status == 0
    (out / "cards.txt").write_text("my notes")
    refused = cli(*command)
    assert refused.status == 2 and "cards.txt" in refused.err and "--force" in refused.err
    assert (out / "cards.txt").read_text() == "my notes"


def test_the_csv_has_every_play_however_many_decks_are_secret(cli, file, tmp_path):
    cast = [character(rank, "x = 1", more=f"deck = '{SHORT} {rank}d'") for rank in "2JQK"]
    path = file(*cast, task("T", "X 7"))
    cli("event", path, "--out", tmp_path)
    rows = list(csv.DictReader((tmp_path / "attempts.csv").read_text().splitlines()))
    attempts = json.loads(cli("event", path, "--json").out)["attempts"]
    assert len(rows) == 4
    for row, attempt in zip(rows, attempts, strict=True):
        assert float(row["win"]) == pytest.approx(attempt["win"])
        for play in ("best", "careless", "untold"):
            assert float(row[f"{play}_win"]) == pytest.approx(attempt[play]["win"])


def test_a_workbooks_file_name_is_on_no_handout(tmp_path):
    book = Workbook()
    for title, rows in {
        "Characters": [("name", "crystals", "pilot"), ("Ann", 9, 2)],
        "Tasks": [("name", "task"), ("Fly", "PILOT 8")],
    }.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path := tmp_path / "the traitor is Ann.xlsx")
    words = json.dumps(handouts(analyse(path)).words)
    assert "Fly" in words and "traitor" not in words


def test_if_one_file_cannot_be_replaced_then_none_is(cli, file, tmp_path, monkeypatch):
    out, replace = tmp_path / "out", Path.replace
    cli("event", file(character(*MECHANIC), CHAIN), "--out", out)
    before = {path.name: path.read_bytes() for path in out.iterdir()}

    def held_open(draft, target):
        if target.name == "attempts.csv":
            raise PermissionError(13, "Another program has it open")
        return replace(draft, target)

    changed = file(character(*MECHANIC, 9), CHAIN)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", held_open)
        assert "attempts.csv" in cli("event", changed, "--out", out).err
    assert {path.name: path.read_bytes() for path in out.iterdir()} == before
    assert cli("event", changed, "--out", out).status == 0


def test_the_picture_the_table_and_the_terminal_show_one_plan(cli, file, tmp_path):
    """The Scholar is the best person for the manual, but must save their purse for the sleeper."""
    cast = character(*MECHANIC, 18), character("Scholar", "academic = 4, medic = 1", 12)
    path = file(*cast, task("Manual", "ACADEMIC 6"), task("Sleeper", "MEDIC 7", "Manual"))
    answer = json.loads(cli("event", path, "--json", "--out", tmp_path / "out").out)
    plan = [(step["task"], step["character"]) for step in answer["plan"]["steps"]]
    assert plan == [("Manual", "Mechanic"), ("Sleeper", "Scholar")]
    assert answer["tasks"][0]["best"] == "Scholar"
    page = html.unescape((tmp_path / "out/report.html").read_text("utf-8"))
    assert re.findall(r'"what"><b>(\w+).*?"who"><span>(\w+)', page, re.S) == plan
    assert re.findall(r'"Task"[^>]*>(\w+)</td><td data-heading="Who"[^>]*>(\w+)', page) == plan
    assert re.findall(r"^(Manual|Sleeper) +(\w+)", cli("event", path).out, re.M) == plan


@pytest.mark.parametrize("seed", range(20))
def test_each_line_of_the_picture_leads_from_the_right_task(seed):
    rng = Random(seed)
    after = {n: rng.sample(range(n), min(n, rng.randint(0, 2))) for n in range(15)}
    running = {}  # the Task whose line is in each rail
    for name, track in zip(after, tracks(after), strict=True):
        assert [running[rail] for rail in track.joining] == after[name]
        assert track.dot not in track.passing
        running = {rail: running[rail] for rail in track.passing}
        running |= {track.dot: name} if track.leaving else {}
    assert not running
