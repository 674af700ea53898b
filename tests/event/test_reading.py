import re

import openpyxl
import pytest

from stackpool import InputError
from stackpool.event.reading import read_event
from stackpool.event.tables import what_was_read

TOML = """
[[characters]]
name = "Zoë, the Medic"
skills = { first_aid = 4, Academic = 1, pilot = 0 }
crystals = 30
deck = { remove = "As Kd" }
told = true

[[tasks]]
name = "Cure"
task = "First Aid 10"
after = ["read, then rest", "WASH"]

[[tasks]]
name = "Read, then rest"
task = "ACADEMIC 6"

[[tasks]]
name = "Wash"
task = "academic 2"
"""
CHARACTERS = [
    'Cast, day 1\n\n"name";"skills";crystals;remove;told\n'
    "Zoë, the Medic;first aid 4 academic 1;30;As Kd;Y\nTotal;;30",
    'name,skills,crystals,remove,told\n"Zoë, the Medic","first aid 4, academic 1",30,As Kd,yes\n',
    "\ufeffName ;Crystals;First Aid;ACADEMIC;Pilot;Remove;Told;Notes;;\r\n;;;;\r\n"
    'Zoë, the Medic;30,0;4;1;;"As, Kd";TRUE;"two\r\nlines";;\r\n;;;;;;;;;\r\n',
    "ID,Player name,Character name,First aid,Academic,Total,Crystals,Remove,Told,Notes,Notes\n"
    '7,P1,"Zoe\u0308, the Medic",4,1,5,30,As Kd,yes,a,b',
    "Character\tskills\tcrystals\tdeck\ttold\t#age\n"
    "Zoë, the Medic\tFirst-Aid: 4; academic=1\t30\tm.deck\tx\t9",
]
TASKS = [
    'name,task,after\nCure,First Aid 10,"Read, then rest; Wash"\n'
    '"Read, then rest",ACADEMIC 6\nWash,academic 2,-',
    'Task;Skill;Comes after\nCure;First Aid 10;"Read, then rest; Wash"\n'
    "Read, then rest;ACADEMIC 6;\nWash;academic 2;",
    'Name;Skill;Number;After\nCure;First Aid;10;"read, then rest\nwash"\n'
    "Read, then rest;ACADEMIC;6;\nWash;academic;2.0;",
]
FROM_CSV = "characters = 'c.csv'\ntasks = 't.csv'"


def essence(event):
    (who,) = event.characters
    return who.name, who.skills, who.crystals, who.deck.deck, who.told, event.tasks


def test_names_and_skills_match_in_any_case(write):
    event = read_event(write("e.toml", TOML))
    assert event.characters[0].skills == {"FIRST AID": 4, "ACADEMIC": 1}
    assert event.tasks["Cure"].skills == ("FIRST AID",)
    assert event.chains["Cure"] == ("Read, then rest", "Wash", "Cure")


@pytest.mark.parametrize("characters", CHARACTERS)
@pytest.mark.parametrize("tasks", TASKS)
def test_a_spreadsheet_gives_the_same_event(write, characters, tasks):
    for name, text in (("c.csv", characters), ("t.csv", tasks), ("m.deck", "remove As Kd")):
        write(name, text)
    assert essence(read_event(write("csv.toml", FROM_CSV))) == essence(
        read_event(write("e.toml", TOML))
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (
            '"academic 2"',
            '"academic 2"\nafter = "Cure"',
            "loop: '(Cure|Wash)' comes after '(Cure|Wash)'",
        ),
        ('"WASH"', '"Cure"', "'Cure' comes after 'Cure'"),
        ('"WASH"', '"Wsah"', "'Cure'.*unknown Task 'Wsah'. Did you mean 'Wash'"),
        ('name = "Wash"', 'name = "cure "', "Two Tasks are named 'cure'"),
        ("pilot = 0", "academic = 2", "ACADEMIC is given twice"),
        ("pilot = 0", '"\\u001b[2J" = 1', "control character"),
        ("crystals =", "crystal =", "Medic.*Did you mean crystals"),
        ("= 30", "= -1", "Medic.*crystals"),
        ('"ACADEMIC 6"', '"6"', "Read, then rest.*a skill and a number"),
        ("told = true", "strategy = 'closet'", "Did you mean closest"),
        ("As Kd", "As As", "Medic.*Cannot remove"),
        ("[[tasks]]", "[[task]]", "Did you mean tasks"),
    ],
)
def test_a_fault_is_named(write, old, new, cause):
    with pytest.raises(InputError, match=cause):
        read_event(write("e.toml", TOML.replace(old, new)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,crystals,remvoe\nA,3,As", "c.csv, row 1, column C.*Did you mean remove"),
        ("name,crystals,academic\nA,3,high", "its rank is a whole number"),
        ("name,crystals,skills\nA,3,pilot", "with their ranks"),
        ("name,crystals,remove\nA,3,As,Kd", "'Kd' is in a column with no heading"),
        ("name,crystals\nA,3\n\na,4", "row 4.*Two characters are named 'a'"),
        ("name,pilot\nA,3", "'crystals' is missing"),
        ("name,crystals,academic,Academic\nA,1,3,4", "two columns"),
        ("Name,Character,crystals\nP1,Medic,4", "'Name' and 'Character'"),
        ("name,crystals,lost\nA,3,As Kd", "It holds cards"),
        ("name,crystals\nA,1.000", "thousands or a fraction"),
        ("name,crystals\nSaturday\nA,1", "only a name"),
        ("name,crystals,mising\nA,3,5", "Did you mean missing"),
        ("name,crystals", "Give 1 to"),
        ("A,3", "needs a row of headings"),
    ],
)
def test_a_fault_in_a_spreadsheet_is_named(write, text, cause):
    write("c.csv", text)
    write("t.csv", TASKS[0])
    with pytest.raises(InputError, match=cause):
        read_event(write("e.toml", FROM_CSV))


@pytest.fixture
def sheets(write):
    def read(characters, tasks="name,task\nFix,MECHANIC 9\nRead,ACADEMIC 9"):
        write("c.csv", characters)
        write("t.csv", tasks)
        return read_event(write("e.toml", FROM_CSV))

    return read


CAST = "id,name,crystals,mechanic\n1,Ann,30,4\n2,Bo,12,2\n3,Cy,8,1\n"


@pytest.mark.parametrize(
    "row",
    [",Total,50,7", ",Grand Total,50,7", "Total:,,50,7", ",TOTALS,99,", ",Sum,50,7", ",,50,7",
     ",Average,16.67,2.33", ",Mean,16.7,2.3", ",,16.67,2.33", ",Gesamt,50,7", ",Max,30,4", "4,,,"],
)  # fmt: skip
def test_a_row_that_sums_up_is_skipped_and_said(sheets, row):
    event = sheets(CAST + row)
    assert [each.name for each in event.characters] == ["Ann", "Bo", "Cy"]
    assert any(line.startswith("c.csv: skipped row 5") for line in what_was_read(event))


@pytest.mark.parametrize("row", ["Totals for the party,50,7", "Mean,25,3.5", "TOTAL (2 PCs),50,7"])
def test_a_summary_of_only_two_characters_is_skipped_too(sheets, row):
    event = sheets(f"name,crystals,mechanic\nAnn,20,4\nBo,30,3\n{row}")
    assert [each.name for each in event.characters] == ["Ann", "Bo"]


@pytest.mark.parametrize(
    "row", ["4,Total Recall,10,2", "4,Sum,10,2", "4,Max,30,", "4,Boss,50,", "4,None,5,1"]
)
def test_a_character_who_only_sounds_like_a_sum_is_kept(sheets, row):
    assert len(sheets(CAST + row).characters) == 4


def test_a_task_named_total_is_kept_unless_it_needs_no_skill(sheets):
    tasks = "name,skill,number,reward\nFix,MECHANIC,9,2\nTotal,MECHANIC,5,\n"
    assert list(sheets(CAST, tasks).tasks) == ["Fix", "Total"]
    assert list(sheets(CAST, tasks + "Total,,14,2").tasks) == ["Fix", "Total"]


@pytest.mark.parametrize(
    "text",
    ["mechanic 4 / academic 1", "mechanic 4 and academic 1", "Mechanic +4, Academic +1",
     "mechanic x4 & academic x1", "mechanic (4); academic (1)", "mechanic - 4, and academic-1.",
     "mechanic rank 4\nacademic:1"],
)  # fmt: skip
def test_a_list_of_skills_is_read_as_people_write_it(sheets, text):
    (who,) = sheets(f'name,crystals,skills\nAnn,3,"{text}"').characters
    assert who.skills == {"MECHANIC": 4, "ACADEMIC": 1}


@pytest.mark.parametrize("text", ["academic 1.5", "academic 1,5", "mechanic -1", "4 mechanic"])
def test_a_list_of_skills_that_is_unclear_is_refused(sheets, text):
    with pytest.raises(InputError, match=r"row 2 \('Ann'\), column C \(skills\): List skills"):
        sheets(f'name,crystals,skills\nAnn,3,"{text}"')


def test_a_skill_may_have_or_in_its_own_name_and_a_task_cannot_need_two(sheets):
    cast = "name,crystals,search or rescue,pilot,medic\nAnn,3,2,1,1"
    tasks = sheets(cast, "name,task\nA,search or rescue 4\nB,pilot/medic 4").tasks
    assert [task.skills for task in tasks.values()] == [("SEARCH OR RESCUE",), ("PILOT", "MEDIC")]
    with pytest.raises(InputError, match="cannot need both"):
        sheets(cast, "name,task\nA,pilot and medic 4")


WEEKEND = {
    "Notes": [["Bring snacks"]],
    "Who": [
        ["The cast"],
        [],
        ["Character", "Starting Crystals", "Mechanic", "Faction", "Remove", "Told?", "Traitor"],
        ["Zoë", "1,000", 4.0, "Crew", "As Kd", "✓", 1],
        ["Bo", "none", "n/a", None, "none", False, 0],
        [None, None, None, None, None, False],
        ["Total", "=SUM(B4:B5)"],
    ],
    "Tasks": [
        ["ID", "Task", "Skill", "Difficulty", "After", "Done", "Reward", "Hidden", "Room"],
        [1, "Find", "Mechanic", 6, "none", "checked", None, None, "Lab"],
        [2, "Seal", None, 7, 1, None, 5, True],
        [3, "Fix", "Mechanic", 10, "1.0; 2", "no", "n/a"],
    ],
}


@pytest.fixture
def workbook(tmp_path):
    def save(sheets):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        sheet.merge_cells("C2:C3")
        book.save(path := tmp_path / "weekend.xlsx")
        return path

    return save


def test_a_workbook_is_read_as_it_is_kept(workbook, write):
    event = read_event(workbook(WEEKEND))
    assert [(c.name, c.crystals, c.told, c.deck.deck.size) for c in event.characters] == [
        ("Zoë", 1000, True, 50),
        ("Bo", 0, False, 52),
    ]
    assert [
        (t.name, t.needs, t.after, t.done, t.reward, t.hidden) for t in event.tasks.values()
    ] == [
        ("Find", "Mechanic 6", (), True, 0, False),
        ("Seal", "Mechanic 7", ("Find",), False, 5, True),
        ("Fix", "Mechanic 10", ("Find", "Seal"), False, 0, False),
    ]
    assert list(what_was_read(event)) == [
        "2 characters and 3 Tasks, 1 of them done.",
        "Skills: MECHANIC.",
        "weekend.xlsx, sheet Who: columns that no Task uses, left out: Faction, Traitor.",
        "weekend.xlsx, sheet Who: skipped row 7 ('Total').",
        "weekend.xlsx, sheet Tasks: columns that no Task uses, left out: Room.",
        "weekend.xlsx, sheet Notes: left out.",
    ]
    named = read_event(write("e.toml", "characters = 'weekend.xlsx'\ntasks = 'weekend.xlsx'"))
    assert named.tasks == event.tasks


def test_every_error_is_listed_in_one_run_with_its_row_and_column(workbook):
    cast = [
        ["Name", "Crystals", "Mechanic", "Add", "Remove", "Told", "Strategy"],
        ["Ann", "lots", "high", "2 jokers", None, "maybe"],
        ["Bo", None, "=1+1", "Zz", "As As", None, "closet"],
        ["ann", 1.5],
    ]
    tasks = [
        ["Name", "Skill", "Number", "After", "Reward"],
        ["A", "Mechanic", 6, "B; Nope", "a key"],
        ["B", "Mechanic", None, "A"],
        ["C", "Mechanic", "hard"],
        ["D", "Mechanic"],
    ]
    with pytest.raises(InputError) as caught:
        read_event(workbook({"Characters": cast, "Tasks": tasks}))
    places = re.findall(r"sheet (\w)\w+, row (\d).*?, column (\w)", message := str(caught.value))
    assert sorted(map("".join, places)) == [
        *("C2B", "C2C", "C2D", "C2F", "C3B", "C3C", "C3D", "C3E", "C3G", "C4A", "C4B"),
        *("T2D", "T2D", "T2E", "T4C", "T5C"),
    ]
    assert "a column headed jokers" in message and "--" not in message


def test_a_formula_that_was_never_worked_out_is_named_as_that(workbook):
    cast = [["Name", "Crystals"], ["Bo", "=10+2"]]
    with pytest.raises(InputError, match=r"^weekend.xlsx, sheet Cast, row 2.*has no result yet"):
        read_event(workbook({"Cast": cast, "Tasks": WEEKEND["Tasks"]}))


def test_a_file_that_cannot_be_read_points_to_one_that_can(write, tmp_path):
    (tmp_path / "c.csv").write_bytes("name,crystals\nZoë,3".encode("cp1252"))
    write("t.csv", TASKS[0])
    for path in (write("e.toml", FROM_CSV), write("e.ods", "x"), tmp_path / "t.csv"):
        with pytest.raises(InputError, match=r"\(\.xlsx\)"):
            read_event(path)
    with pytest.raises(InputError, match="not an Excel workbook"):
        read_event(write("e.xlsx", "x"))


@pytest.mark.parametrize(("cell", "hidden"), [("yes", True), ("Ann did it", False)])
def test_a_column_headed_secret_hides_tasks_unless_it_holds_notes(write, cell, hidden):
    write("tasks.csv", f"name,task,Secret\nFind,PILOT 6,{cell}\nFly,PILOT 7,\n")
    write("people.csv", "name,crystals,pilot\nAnn,20,2\n")
    event = read_event(write("event.toml", 'characters = "people.csv"\ntasks = "tasks.csv"\n'))
    assert [task.hidden for task in event.tasks.values()] == [hidden, False]


def test_hidden_in_the_told_column_does_not_tell_the_player(write):
    write("tasks.csv", "name,task\nFind,PILOT 6\n")
    write("people.csv", "name,crystals,pilot,remove,told\nAnn,20,2,As,hidden\n")
    with pytest.raises(InputError, match="Write yes or no"):
        read_event(write("event.toml", 'characters = "people.csv"\ntasks = "tasks.csv"\n'))
