"""House rules in an event: where they are written, the chances under them, and the handouts."""

import csv
import json
from random import Random

import pytest
from event.events import SHORT, analyse, character, task
from pypdf import PdfReader

import stackpool
from stackpool.event.chances import _relabelled
from stackpool.event.handouts import handouts
from stackpool.event.reading import read_event
from stackpool.solver.deck_options import make_deck
from stackpool.solver.errors import InputError
from stackpool.solver.rules import Rules
from stackpool.solver.targets import Target

URL = "https://example.com/"
LADDER = "max_pools = [1, 2, 2, 3, 3, 4, 6, 'none']\n"
TASKS = task("Quads", "X 7") + task("Royal", "X 9") + task("Easy", "X 1")


def ann(more=""):
    return character("Ann", "x = 1", more=more)


def win(target, **options):
    return stackpool.odds(target, **options).odds[0].win


def rulebooks(path):
    event = read_event(path)
    return [each.rulebook(event.rules) for each in event.characters]


def test_each_chance_is_under_its_own_rules_whatever_is_in_the_cache(file):
    bo = character("Bo", "x = 1", more="deck = { max_pools = 2 }")
    analyse(file(ann(), TASKS)).to_dict()
    found = analyse(file(LADDER, ann(), bo, TASKS)).to_dict()
    rows = {(row["character"], row["task"]): row for row in found["attempts"]}
    assert rows["Ann", "Quads"]["win"] == pytest.approx(win("quads", max_pools=4))
    assert rows["Ann", "Royal"]["win"] == pytest.approx(win("royal"))
    assert rows["Bo", "Royal"]["win"] == pytest.approx(win("royal", max_pools=2))
    assert rows["Ann", "Quads"]["careless"]["win"] < 0.2
    assert [row.get("rules") for row in rows.values()][:4] == [
        *({"max_pools": 4}, None, None),
        {"max_pools": 2},
    ]
    assert found["rules"] == {"max_pools": [1, 2, 2, 3, 3, 4, 6, None]}
    assert [each["rules"] for each in found["characters"]] == [found["rules"], {"max_pools": 2}]


def test_the_written_rules_are_never_named(cli, file):
    path = file("may_pass = false\n", ann("max_pools = 'none'"), TASKS)
    assert "rules" not in cli("event", path, "--json").out + cli("event", path).out


def test_every_place_for_a_rule_gives_the_same_rules(file, write):
    expected = Rules(pool_size=3, max_pools=4, may_pass=True)
    keys = "pool_size = 3\nmax_pools = 4\nmay_pass = true\n"
    write("my.deck", "pool-size 3\nmax-pools 4\nmay-pass")
    write(
        "c.csv", "name,crystals,x,Pool size,Most Pools,may_pass,or better\nAnn,9,1,3,4 Pools,✓,no"
    )
    events = [
        keys + ann(),
        ann(keys),
        ann("deck = { pool_size = 3, max_pools = 4, may_pass = true }"),
        "max_pools = 9\n" + ann("deck = { file = 'my.deck' }"),
        f"or_better = true\n{LADDER}characters = 'c.csv'\n",
    ]
    for text in events:
        (rules,) = rulebooks(file(text, TASKS))
        assert {rules[target] for target in Target} == {expected}
    write("c.csv", 'name,crystals,x,max_pools\nAnn,9,1,"1, 2, 2, 3, 3, 4, 6, all"')
    assert rulebooks(file("characters = 'c.csv'\n", TASKS)) == rulebooks(file(LADDER, ann(), TASKS))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("max_pools = [1, 2]\n" + ann(), "one for each difficulty, not 2"),
        ("max_pools = 0\n" + ann(), "1 or more"),
        (ann("deck = { max_pools = true }"), "1 or more"),
        ("pool_size = 9\n" + ann(), "2 to 7 cards"),
        ("may_pass = 'yes'\n" + ann(), "may_pass"),
        ("wraparound = true\n" + ann("deck = { ace_low = false }"), "'Ann'.*no low ace"),
        (ann("may_pass = true\ndeck = { may_pass = false }"), "'Ann'.*both in the deck and"),
    ],
)
def test_a_bad_rule_is_named(file, text, words):
    with pytest.raises(InputError, match=words):
        read_event(file(text, TASKS))


def test_where_a_better_hand_wins_no_rank_is_renamed():
    rng = Random(0)
    for target in range(1, 8):
        deck = make_deck(rng.sample(make_deck().cards, 30), or_better=True)
        suits = [
            sorted(each.counts[suit:52:4] for suit in range(4))
            for each in (deck, _relabelled(deck, Target(target)))
        ]
        assert suits[0] == suits[1]


def test_a_handout_has_a_link_for_each_limit_and_keeps_the_deck_secret(file):
    def page(more):
        return handouts(analyse(file(LADDER, ann(more), TASKS)), URL).words["pages"][0]

    plain = page("")
    assert page(f"deck = '{SHORT}'") == plain
    assert [each["link"] for each in plain["links"]] == [
        f"{URL}#max_pools=4",
        f"{URL}#deck=standard",
    ]
    assert plain["tasks"][0][2:6] == ["Four of a kind", "4", "6", f"{win(6, max_pools=4):.1%}"]
    assert len(plain["lists"]) == 2
    told = page("deck = { remove = '2c' }\ntold = true")
    assert told["links"][0]["link"] == f"{URL}#remove=2c&max_pools=4"


def test_a_player_with_only_hidden_tasks_is_still_given_the_limit(file):
    path = file("max_pools = 3\n", ann(), task("Plot", "X 7", more="hidden = true"))
    (page,) = handouts(analyse(path), URL).words["pages"]
    assert page["house_rules"] == "A try fails after 3 Pools."
    assert [each["link"] for each in page["links"]] == [f"{URL}#max_pools=3"]


def test_the_address_printed_on_a_handout_has_the_limit(file, tmp_path):
    told = ann("deck = { remove = '2c' }\ntold = true")
    path = file("max_pools = 3\n", told, task("Plot", "X 7", more="hidden = true"))
    handouts(analyse(path), URL).save(tmp_path / "handouts.pdf")
    (page,) = PdfReader(tmp_path / "handouts.pdf").pages
    assert f"{URL}#max_pools=3" in page.extract_text().split()


def test_the_files_name_the_rules_and_leave_out_advice_that_would_be_wrong(cli, file, tmp_path):
    bo = character("Bo", "x = 1", more="may_pass = true")
    path = file("max_pools = 3\n", ann(), bo, task("Quads", "X 7"))
    shown = cli("event", path, "--out", tmp_path, "--url", URL).out
    for text in (shown, (tmp_path / "report.html").read_text(encoding="utf-8")):
        assert "Bo: at most 3 Pools and passing allowed." in text
        assert "Everyone else: at most 3 Pools." in text
    rows = list(csv.DictReader((tmp_path / "attempts.csv").read_text().splitlines()))
    assert [(row["max_pools"], row["may_pass"].lower()) for row in rows] == [
        ("3", "false"),
        ("3", "true"),
    ]
    own, passing = (
        " ".join(page.extract_text().split()) for page in PdfReader(tmp_path / "handouts.pdf").pages
    )
    assert URL in own and "How to follow a list" in own
    assert URL not in passing and "How to follow a list" not in passing
    assert "You may pass" in passing and "no cheat sheet and no link to the page" in passing
    assert json.loads(cli("event", path, "--json").out)["rules"] == {"max_pools": 3}


def test_a_characters_own_tablebase_may_be_for_their_limit(cli, file, tmp_path):
    short = "eights nines tens faces"
    cli("tablebase", "--out", tmp_path / "base", "--remove", short, "--max-pools", 3)
    deck = f"told = true\ndeck = {{ remove = '{short}', tablebase = 'base' }}"
    run = task("Run", "X 8")
    solved = win(7, remove=short, max_pools=3, tablebase=tmp_path / "base")
    for tables in (
        ["max_pools = [1, 1, 1, 1, 1, 1, 3, 1]\n", ann(deck)],
        [ann(deck + "\nmax_pools = 3")],
        [ann(deck.replace(" }", ", max_pools = 3 }"))],
    ):
        found = analyse(file(*tables, run))
        ((attempt,),) = found.attempts.values()
        assert (attempt.chance().basis, attempt.chance().win) == ("bounded", pytest.approx(solved))
    for rule, cause in (("max_pools = 2", "at most 3 Pools"), ("may_pass = true", "may-pass")):
        with pytest.raises(InputError, match=f"Ann.*{cause}"):
            read_event(file(rule + "\n", ann(deck), run))
