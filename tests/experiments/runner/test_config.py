"""Configs as people write them, good and bad."""

from types import SimpleNamespace

import pytest

from stackpool import InputError, Target, make_deck
from stackpool.experiments.runner.loading import load
from stackpool.solver.deck import STANDARD

GOOD = {"targets": "[6]", "strategies": "['closest']", "games": "10"}


def config(**changes):
    return "".join(f"{key} = {value}\n" for key, value in (GOOD | changes).items() if value)


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"gmaes": "5"}, "'gmaes'. Did you mean games?"),
        ({"targets": "", "target": "[6]"}, "'target'. Did you mean targets?"),
        ({"strategies": ""}, "'strategies' is missing"),
        ({"kind": "'lader'"}, "Did you mean ladder?"),
        ({"games": "0"}, "games: should be greater than or equal to 1"),
        ({"games": "2.5"}, "games"),
        ({"games": "true"}, "games"),
        ({"games": "100,000"}, "line 3"),
        ({"games": "1e30"}, "games"),
        ({"seed": "-1"}, "seed"),
        ({"targets": "[]"}, "targets: The list is empty"),
        ({"targets": "['flsh']"}, "Did you mean flush?"),
        ({"targets": "[6, 'quads']"}, "'four-of-a-kind' is listed twice"),
        ({"strategies": "['optimall']"}, "'optimall'. Did you mean optimal?"),
        ({"strategies": "['closest', 'closest']"}, "listed twice"),
        ({"strategies": "[{ k = 3 }]"}, "needs a name"),
        ({"strategies": "[{ name = 'memory', kk = 3 }]"}, "memory: Unknown parameter 'kk'"),
        ({"strategies": "[{ name = 'memory', k = -1 }]"}, "memory: k must be"),
        ({"strategies": "[{ name = 'memory', k = 'ten' }]"}, "memory: k should be"),
        ({"strategies": "[{ name = 'memory', k = true }]"}, "memory: k should be"),
        ({"strategies": "[{ name = 'counting', pull = nan }]"}, "counting: pull"),
        ({"strategies": "[{ name = 'closest', slip = 5 }]"}, "slip is a chance from 0 to 1"),
        ({"strategies": "['nowhere:Greedy']"}, "No module 'nowhere'"),
        ({"decks": "[{ remvoe = 'As' }]"}, "Did you mean remove?"),
        ({"decks": "[{ add = 'Jk' }]"}, "Say what a joker is"),
        ({"decks": "[{ file = 'lost.deck' }]"}, "lost.deck"),
        ({"decks": "['mine.deck']"}, "{ file = 'mine.deck' }"),
        ({"decks": "['Ah Kx']"}, "'Kx' is not a card"),
        ({"sizes": "[{ game = 5 }]"}, "Did you mean games?"),
        ({"sizes": "[{ strategies = 'optimal', games = 5 }]"}, "'optimal'"),
    ],
)
def test_a_bad_config_is_named_before_any_work(cli, write, tmp_path, changes, named):
    outcome = cli("run", write("config.toml", config(**changes)), "--out", tmp_path / "out")
    assert outcome.status == 2 and named in outcome.err and outcome.err.count("\n") == 1
    assert not (tmp_path / "out").exists()


def test_four_keys_are_a_whole_config(cli, write, tmp_path, no_figures):
    text = 'targets = ["four-of-a-kind"]\nstrategies = ["optimal"]\ngames = 200\nseed = 1\n'
    outcome = cli("run", write("config.toml", text), "--out", tmp_path / "out", "--jobs", 1)
    assert outcome.status == 0 and "Four of a kind" in outcome.out and "summary.csv" in outcome.out


def test_a_changed_deck_is_shown_as_it_was_read(cli, write, tmp_path, no_figures):
    text = 'targets = 8\nstrategies = "closest"\ngames = 9\ngraded = 0\n'
    config = write(
        "config.toml", text + 'decks = { name = "low", remove = "2s, 3s, Ah, Ad, Ac, As" }'
    )
    out = cli("run", config, "--out", tmp_path / "out", "--jobs", 1).out
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert 'Deck "low": 46 cards, without aces, 2s 3s' in out and "46 cards, without aces" in page


def test_a_config_saved_on_windows_reads_the_same(tmp_path):
    text = config(targets="'Full House'", games="1e6", strategies="'Closest'")
    (tmp_path / "c.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    read = load(tmp_path / "c.toml").config
    assert (read.targets, read.games) == ((Target.FULL_HOUSE,), 1_000_000)
    assert [strategy.label for strategy in read.strategies] == ["closest"]


def test_lists_of_parameters_make_a_grid(write):
    grid = "[{name = 'memory', k = [0, 5], slip = [0, 0.1]}, {name = 'memory', k=9, label = 'me'}]"
    strategies = load(write("c.toml", config(strategies=grid))).config.strategies
    labels = [f"memory(k={k} slip={slip})" for k in (0, 5) for slip in (0, 0.1)]
    assert [strategy.label for strategy in strategies] == [*labels, "me"]


def test_decks_are_presets_changes_or_files_beside_the_config(write):
    write("study/ada.deck", "remove twos\n")
    decks = "['piquet', { file = 'ada.deck' }, { add = 'Jk', jokers = 'wild' }]"
    assert dict(load(write("study/c.toml", config(decks=decks))).config.decks) == {
        "piquet": make_deck("piquet"),
        "ada": make_deck(remove="twos"),
        "standard plus Jk (wild jokers)": make_deck(add="Jk", jokers="wild"),
    }


def test_decks_take_missing_and_seen(write):
    config = write("c.toml", "kind = 'ladder'\ndecks = { missing = 2, seen = 'aces' }")
    ((name, deck),) = load(config).config.decks
    assert (name, deck.real_size) == ("standard less 2 unknown (aces seen)", 50)


def test_a_tablebase_goes_to_the_decks_and_must_serve_one(write, tmp_path, monkeypatch):
    def decks(text, given=None):
        return [
            d.deck for d in load(write("c.toml", f"kind = 'ladder'\n{text}"), given).config.decks
        ]

    folder = write("tb/tablebase.json", "{}").parent
    opened = SimpleNamespace(deck=STANDARD, serves=lambda deck: deck.is_standard)
    monkeypatch.setattr(
        "stackpool.solver.methods.tablebase.lookup.open_tablebase", lambda _: opened
    )
    assert decks("", folder)[0].tablebase == decks("tablebase = 'tb'")[0].tablebase == folder
    assert [d.tablebase for d in decks("decks = ['piquet', { tablebase = 'tb' }]")] == [
        None,
        folder,
    ]
    assert decks("tablebase = 'tb'\ndecks = ['piquet', 'standard']")
    for text in ("tablebase = 'tb'\ndecks = 'piquet'", "decks = { add = 'As', tablebase = 'tb' }"):
        with pytest.raises(InputError, match="for another deck"):
            decks(text)


def test_a_file_on_another_drive_is_noted_by_its_full_name(write, monkeypatch):
    def no_way(path, start):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    deck = write("my.deck", "piquet")
    config = write("c.toml", "kind = 'ladder'\ndecks = { file = 'my.deck' }")
    with monkeypatch.context() as patch:
        patch.setattr("os.path.relpath", no_way)
        assert list(load(config).inputs.digests) == [deck.as_posix()]
