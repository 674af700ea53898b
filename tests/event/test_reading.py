import pytest

from stackpool import InputError
from stackpool.event.reading import read_event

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
    assert event.tasks["Cure"].skill == "FIRST AID"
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
        ('"WASH"', '"Wsah"', "'Cure' comes after an unknown Task 'Wsah'"),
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
        ("name,crystals,remvoe\nA,3,As", "c.csv, row 2.*Did you mean remove"),
        ("name,crystals,pilot\nA,3,high", "its rank is a whole number"),
        ("name,crystals,skills\nA,3,pilot", "with their ranks"),
        ("name,crystals,remove\nA,3,As,Kd", "'Kd' is in a column with no heading"),
        ("name,crystals\nA,3\n\na,4", "row 4.*Two characters are named 'a'"),
        ("name,pilot\nA,3", "'crystals' is missing"),
        ("name,pilot,Pilot\nA,3,4", "two columns"),
        ("Name,Character,crystals\nP1,Medic,4", "'Name' and 'Character'"),
        # Taken for skills, these would be printed on the handout.
        ("name,crystals,Deck size\nA,3,47", "Unknown column 'deck size'"),
        ("name,crystals,cards_pulled\nA,3,5", "Unknown column 'cards pulled'"),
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
