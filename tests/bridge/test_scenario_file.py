import pytest
from bridge.support import CREW, EXAMPLES, example, officer

from stackpool import bridge
from stackpool.solver.errors import InputError

VALUE = bridge.plan(example("c")).value
TEXT = (EXAMPLES / "c.toml").read_text()


def test_a_file_of_format_1_keeps_its_meaning():
    crew = bridge.load(CREW)
    assert (crew.scene.power, crew.scene.shields, crew.ship.resistance) == (9, 12, 4)
    assert bridge.odds(crew, "fire-weapon").chosen.odds == bridge.roll(
        11, 5, 2, focus=True, assists=["9+3f"]
    )


@pytest.mark.parametrize(
    "edits",
    [
        {"\n": "\r\n", "# Attack": "\ufeff# Attack"},
        {"attack-pattern": "Attack Pattern", "fire-weapon": "FIRE_WEAPON", '"helm"': '" Helm "'},
        {"ship_pair": "ship-pair", "momentum": "Momentum", "[target]": "[Target]"},
        {"11+4f": "11 + 4 F", "power = 3": 'power = "3"', "dice = 7": "dice = 7.0"},
        {'["Versatile 2"]': '"versatile-2"', '["fire-weapon"]': '"fire-weapon, swift-task"'},
        {
            'pair = "10+4f"': 'pair = "10+4"\nfocus = true',
            "swift_task = true": 'swift_task = "yes"',
        },
        {'pair = "10+4f"': 'pair = "7+1"\npairs = { fire-weapon = "10+4f" }'},
    ],
)
def test_files_as_people_type_them(edits, tmp_path):
    text = TEXT
    for old, new in edits.items():
        assert old in text
        text = text.replace(old, new)
    (tmp_path / "crew.toml").write_bytes(text.encode())
    assert bridge.plan(tmp_path / "crew.toml").value == VALUE


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            '["fire-weapon"]',
            '["fire-wepon"]',
            "officers.Tactical.menu: Unknown entry 'fire-wepon'. Did you mean fire-weapon?",
        ),
        ("11+4f", "11+9f", "officers.Helm.pair: 9 is an impossible rating"),
        (
            'pair = "11+4f"',
            "attributes = { daring = 31 }",
            "attributes.daring must be a whole number from 1 to 15",
        ),
        ('pair = "11+4f"', "attributes = { daring = 11 }", "Helm needs a rating in Conn"),
        ('ship_pair = "9+3"', "", "ship's Weapons rating"),
        ("momentum = 1", "momentum = 7", "situation.momentum must be a whole number from 0 to 6"),
        ("momentum = 1", "momentun = 1", "Did you mean momentum?"),
        ("momentum = 1", "momentum = 1\nMomentum = 2", "given twice"),
        ('["attack-pattern"]', '["rally"]', "Helm cannot take Rally"),
        ('name = "Helm"', 'name = "tactical"', "Two officers"),
        ("[[weapons]]", "[weapons]", "[[weapons]]"),
        ("dice = 7\n", "", "weapons.Phasers.dice is missing"),
        ("Versatile 2", "Versatil 2", "Did you mean versatile?"),
        ('goal = "damage"', "", "needs a goal"),
        ('goal = "damage"', "format = 2", "format 1"),
        ('goal = "damage"', "goal = damage", "not valid TOML"),
        ("[target]", "[tasks.rally]\ncodes = true\n[target]", "tasks.rally.codes"),
    ],
)
def test_a_fault_is_named(old, new, words, tmp_path, cli):
    assert old in TEXT
    (tmp_path / "crew.toml").write_text(TEXT.replace(old, new))
    outcome = cli("bridge", "plan", tmp_path / "crew.toml", "--json")
    assert (outcome.status, outcome.out) == (2, "")
    assert words in outcome.err


def test_a_character_sheet_is_accepted_with_a_word_on_what_plays_no_part():
    tables = example("duel")
    tables["officers"] = [
        officer("Pilot", "conn", pair="11+4", focuses=["Helm Operations", "Evasive Action"]),
        officer("Chief", "Ops", "power-management", talents=["Jury-Rig"]),
        officer("Doctor", "medical", "assist", focus="Xenobiology"),
    ]
    tables["target"] = {"crew": "basic", "weapons": tables["target"]["weapons"]}
    tables["target"]["systems"] = {"engines": 7, "structure": 11, "weapons": 12}
    tables["target"]["departments"] = {"security": 4}
    crew = bridge.load(tables, turn="enemy")
    assert [each.station for each in crew.officers[:2]] == [
        ("helm", "navigator"),
        ("systems", "sensors"),
    ]
    assert bridge.odds(crew, "evasive-action").chosen.roll.leader.focus
    assert not bridge.odds(crew, "maneuver").chosen.roll.leader.focus
    assert (crew.target.power, crew.target.shields) == (7, 15)
    fight = bridge.fight(crew)
    assert fight.instruction.roll.assists == ((12, 4, True),)
    for notes in (
        fight.to_dict()["caveats"],
        bridge.odds(crew, "warp").notes,
        bridge.sheet(crew).notes,
    ):
        for words in ("Helm Operations", "Chief's talents", "Xenobiology", "medical", "systems"):
            assert words in " ".join(notes)


def test_a_focus_may_be_an_entrys_plural():
    crew = bridge.load({"officers": [officer("Gunner", "tactical", focus=["Tractor Beams"])]})
    assert (crew.officers[0].focus, crew.notes) == ({"tractor-beam"}, [])


def test_every_error_is_named_in_one_run():
    tables = example("duel") | {"titel": "Duel"}
    tables["situation"] |= {"rnage": 1, "power": -1}
    tables["ship"]["systems"] |= {"engnes": 9, "sensrs": 9}
    tables["officers"][0] |= {"pair": "ten", "talnts": [], "focus": ["fire-wepon"]}
    tables["officers"][3] |= {"station": "galley", "menu": ["scna", "sweeep"]}
    del tables["target"]["weapons"][0]["dice"]
    with pytest.raises(InputError) as raised:
        bridge.load(tables)
    slips = (
        "titel rnage situation.power engnes sensrs ten talnts fire-wepon galley scna sweeep dice"
    )
    lines = raised.value.message.splitlines()
    assert len(lines) == 12 and all(slip in raised.value.message for slip in slips.split())


def places(table):
    for key, value in table.items() if isinstance(table, dict) else enumerate(table):
        yield table, key
        if isinstance(value, dict | list):
            yield from places(value)


@pytest.mark.parametrize("odd", [[], {}, [[1]], {"a": 1}, -1, 1.5, float("inf"), True, "", "²"])
def test_no_value_in_any_place_is_a_crash(odd):
    tables = example("a") | {"weapons": example("c")["weapons"], "rules": {"difficulty_floor": 0}}
    tables["situation"] |= {"damage": {"engines": {"breaches": 1}}, "effects": {"plot-course": 1}}
    refused = 0
    for table, key in list(places(tables)):
        usual, table[key] = table[key], odd
        try:
            bridge.odds(tables, "transporters")
        except InputError:
            refused += 1
        table[key] = usual
    assert refused > 10


def test_changes_leave_the_source_alone_and_find_names_with_dots():
    tables = {"officers": [officer("Lt. Cmdr. Helm", "helm")]}
    changed = bridge.load(tables, **{"lt. cmdr. helm.determination": 2, "target.shields": 5})
    assert (changed.duties[0].determination, changed.scene.target_shields) == (2, 5)
    assert tables == {"officers": [officer("Lt. Cmdr. Helm", "helm")]}


@pytest.mark.parametrize(
    "key", ["pwoer", "officers.Nobody.menu", "officers.Helm", "title.x", "Helm.menu.x", "Helm"]
)
def test_a_change_that_fits_nowhere(key):
    with pytest.raises(InputError):
        bridge.load(example("c"), **{key: 1})
