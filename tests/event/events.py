"""Pieces of event files, for the tests of this folder."""

from stackpool.event.analysis import Analysis
from stackpool.event.reading import read_event

# Every target is solved at once on these.
NO_TENS = "9s Js Qs Ks As 9h Jh Qh Kh Ah 9c 9d"
SHORT = "9s Ts Js Qs Ks As 9h Th Jh Qh Kh Ah 9c"


def analyse(path, jobs=None):
    return Analysis(read_event(path), jobs)


def character(name, skills, crystals=30, more=""):
    return (
        f"[[characters]]\nname = '{name}'\nskills = {{ {skills} }}\ncrystals = {crystals}\n{more}\n"
    )


def task(name, needs, *after, more=""):
    return f"[[tasks]]\nname = '{name}'\ntask = '{needs}'\nafter = {list(after)}\n{more}\n"


CHAIN = task("Manual", "ACADEMIC 7") + task("Engine", "MECHANIC 12", "Manual")
