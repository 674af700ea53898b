import io
import json
import re
import shlex

import pytest
from bridge.support import CREW, EXAMPLES, ROOT, example, officer

from stackpool import bridge
from stackpool.bridge.rules import Rules
from stackpool.bridge.scenario import Officer, Situation, TargetShip, TaskInputs

AWKWARD = '#bold[x] <b>&"$1$ *a* | [/red]'


def test_odds_say_why_and_what_each_die_adds(cli):
    shown = cli("bridge", "odds", EXAMPLES / "a.toml", "transporters", "--dice", "3").out
    assert "Passes 44.96% on 3 dice" in shown
    assert "+1 no pad at the origin" in shown
    assert re.search(r"^4 +3 +68.09% +\+23.12 +0.73 +22.62%$", shown, re.MULTILINE)


def test_json_is_what_python_gives(cli):
    flags = ["--range", "long", "--effect", "attack-pattern", "--set", "choose_system=true"]
    for arguments, answer in [
        (
            ["odds", CREW, "direct", "Fire Weapon", *flags],
            bridge.odds(
                CREW,
                "fire-weapon",
                via="direct",
                range="long",
                choose_system=True,
                effects={"attack-pattern": True},
            ),
        ),
        (["plan", EXAMPLES / "c.toml"], bridge.plan(EXAMPLES / "c.toml")),
        (["hit", "--dice", "5", "--quality", "spread"], bridge.hit(5, qualities=["Spread"])),
        (["sheet", CREW, "helm"], bridge.sheet(CREW, "helm")),
    ]:
        assert json.loads(cli("bridge", *arguments, "--json").out) == answer.to_dict()


@pytest.mark.parametrize("name", bridge.ENTRIES)
def test_every_entry_is_described_and_has_odds(name, cli):
    assert bridge.ENTRIES[name].name in cli("bridge", "entries", name).out
    state = ["--set", "damage.engines=2", "--range", "close", "--target-shields", "0"]
    shields = ["--shields", int(name != "transporters")]
    outcome = cli("bridge", "odds", CREW, name, *state, *shields)
    assert ("Passes" if bridge.ENTRIES[name].rolled else "no roll") in outcome.out


def test_an_example_is_saved_as_it_is_printed_and_replaces_no_file_unasked(cli, tmp_path):
    path = tmp_path / "crew.toml"
    assert cli("bridge", "example", "a", "--out", path).status == 0
    assert cli("bridge", "example", "b", "--out", path).status == 2
    assert path.read_text("utf-8") == cli("bridge", "example", "a").out
    assert cli("bridge", "example", "b", "--out", path, "--force").status == 0
    assert path.read_bytes() == (EXAMPLES / "b.toml").read_bytes()


def test_each_option_is_a_keyword():
    assert bridge.roll(10, 4, 2, assist=["9+3f"]) == bridge.roll(10, 4, 2, assists="9+3f")
    assert bridge.hit(5, quality="Spread", rule="halve_before_resistance=no") == bridge.hit(
        5, qualities=["Spread"], rules={"halve_before_resistance": False}
    )
    assert len(bridge.odds(CREW, "rally", assist="Pilot").chosen.roll.assists) == 1
    crew = bridge.load(
        CREW, done="Pilot=2", effect="plot-course=2", target_shields=3, set="power=1"
    )
    assert crew.duties[1].tasks_used == crew.scene.level("plot-course") == 2
    assert (crew.scene.target_shields, crew.scene.power) == (3, 1)


def test_following_a_plan(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("many\n9\n4\n0\n4\n"))
    outcome = cli("bridge", "plan", EXAMPLES / "a.toml", "--follow")
    said = ["pay 2 for a Swift Task", "Failed.", "buy 2 dice for 3 Momentum", "the goal is met"]
    assert re.search(".*".join(said), outcome.out, re.DOTALL)
    assert "from 0 to 4, not 9" in outcome.err


def test_following_a_plan_has_undo(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("0\nundo\n4\nquit\n"))
    shown = cli("bridge", "plan", EXAMPLES / "a.toml", "--follow").out
    assert shown.count("Captain: Rally") == 2
    assert "pay 2 for a Swift Task" in shown


def test_following_an_attack(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("2\n12\n"))
    shown = cli("bridge", "plan", EXAMPLES / "c.toml", "--follow", "--done", "Helm").out
    assert "spend 2 on the hit (Penetration ×1, +1 damage)" in shown
    assert "The Round is over: 12 damage." in shown


def test_a_long_plan_is_cut_unless_all_is_asked_for(cli):
    arguments = ["bridge", "plan", EXAMPLES / "c.toml", "--effect", "scan-for-weakness"]
    steps = bridge.plan(example("c"), effects={"scan-for-weakness": True}).steps
    assert "--all" in cli(*arguments).out
    assert len(re.findall(r"^\d+\. ", cli(*arguments, "--all").out, re.MULTILINE)) == len(steps)


def test_a_sheet_has_the_crews_numbers():
    [page] = bridge.sheet(CREW, "navigator").pages
    card = next(card for card in page.cards if card.title == "Plot Course")
    chance = bridge.roll(9, 5, 3, dice=4, assists=["10+3f"]).p_success
    assert card.subtitle == "Reason + Conn 14/1, ship 13/3"
    assert card.grid.rows[2][card.grid.marked] == f"{float(chance):.0%}"


def test_one_page_a_station_however_many_weapons():
    weapons = [example("c")["weapons"][0] | {"name": f"Bank {n}", "dice": 2} for n in range(15)]
    assert len(re.findall(rb"/Type ?/Page\b", bridge.sheet(CREW, weapons=weapons).pdf())) == 8


def test_names_stay_text(cli, tmp_path):
    sheets = bridge.sheet({"officers": [officer(AWKWARD, "sensors")]})
    assert "&lt;b&gt;" in sheets.html() and "<b>" not in sheets.html()
    assert r"\<b\>" in sheets.markdown() and r"\*a\*" in sheets.markdown()
    assert sheets.pdf().startswith(b"%PDF")
    assert (
        AWKWARD
        in cli("bridge", "plan", EXAMPLES / "a.toml", "--set", f"Captain.name={AWKWARD}").out
    )


def test_a_sheet_replaces_no_file_unasked(cli, tmp_path):
    path = tmp_path / "sheets.md"
    path.write_text("mine")
    assert cli("bridge", "sheet", CREW, "helm", "--out", path).status == 2
    assert path.read_text() == "mine"
    assert cli("bridge", "sheet", CREW, "helm", "--out", path, "--force").status == 0
    assert path.read_text().startswith("# Helm: Pilot")


def test_the_docs_list_every_setting_entry_and_input():
    rules, file = ((ROOT / "docs" / f"bridge-{n}.md").read_text("utf-8") for n in ("rules", "file"))
    for name, default in vars(Rules()).items():
        assert (
            name == "hit_locations"
            or f"| `{name}` | {json.dumps(default).replace('{}', 'none')} |" in rules
        )
    assert [name for name in bridge.ENTRIES if f"`{name}`" not in rules] == []
    keys = [*TaskInputs.model_fields, *Situation.model_fields]
    keys += Officer.model_fields
    idle = ("talents", "traits", "values", "species", "rank")
    keys += [f"target.{name}" for name in TargetShip.model_fields if name not in idle]
    assert [key for key in keys if not re.search(rf"`\[*{key}\]*`", file)] == []


@pytest.mark.parametrize("page", ["bridge.md", "bridge-fight.md"])
def test_the_manual_shows_what_the_commands_print(page, cli, monkeypatch, tmp_path):
    (tmp_path / "crew.toml").write_text(cli("bridge", "example").out)
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    monkeypatch.chdir(tmp_path)
    manual = (ROOT / "docs" / page).read_text("utf-8")
    examples = re.findall(r"```console\n\$ stackpool (.*?)\n(.*?)```", manual, re.DOTALL)
    assert len(examples) >= 2
    for command, printed in examples:
        shown = " ".join(cli(*shlex.split(command)).out.split())
        for part in printed.split("...\n"):
            assert " ".join(part.split()) in shown
    [code] = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    exec(code, {})
